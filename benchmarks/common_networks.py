"""Three networks that users commonly bring, each trained briefly on `busi`, through int8 export.

It downloads their weights, and needs the `benchmarks` extra and USTK_DATA:
python benchmarks/common_networks.py [NAME...] [--work DIR]
Weights that are in DIR already are not trained again.
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import timm
import torch
from harness import public, run, save
from safetensors.torch import load_file, save_file
from segmentation_models_pytorch import Unet
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from transformers import Dinov2Model

from ustk import CheckFailed, custom
from ustk.data.classes import with_classes
from ustk.data.dataset import open_dataset
from ustk.export.pipeline import Pipeline
from ustk.families.imported.decoders import Colours
from ustk.parity.limits import agreement_of
from ustk.parity.report import Report
from ustk.runtimes.resize import resize

MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
CLASSES = ("benign", "malignant")
TARGETS = ("onnx", "openvino")
BATCH, LEAST_INT8_SHARE = 8, 0.9


class LinearProbe(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.backbone = Dinov2Model.from_pretrained("facebook/dinov2-small").requires_grad_(False)
        self.head = nn.Linear(self.backbone.config.hidden_size, len(CLASSES))

    def forward(self, picture: Tensor) -> Tensor:
        return self.head(self.backbone(picture).pooler_output)


def unet() -> nn.Module:
    return Unet("tu-resnet18.a1_in1k", encoder_weights=True)


class Network(NamedTuple):
    build: Callable[[], nn.Module]
    task: str
    side: int
    steps: int
    rate: float


NETWORKS = {
    "unet": Network(unet, "mask", 128, 400, 1e-3),
    "unet-longer": Network(unet, "mask", 128, 1000, 1e-3),
    "mobilenet": Network(
        lambda: timm.create_model("mobilenetv3_small_100.lamb_in1k", True, num_classes=2),
        *("class", 224, 300, 5e-4),
    ),
    "dinov2": Network(LinearProbe, "class", 224, 100, 3e-3),
}


def train(module: nn.Module, network: Network, data: Path) -> None:
    dataset, shape = open_dataset(data), (network.side, network.side)
    masks = network.task == "mask"
    examples = [
        s.load() for s in (dataset if masks else with_classes(dataset, CLASSES)).split("train")
    ]
    frames = Colours(MEAN, STD)(
        torch.tensor(np.array([[resize(e.frame, shape)] for e in examples]))
    )
    truths: list[Any] = [e.label if masks else e.classes for e in examples]
    labels = torch.tensor(np.array([[resize(t, shape)] if masks else t[0] for t in truths]))
    optimizer = torch.optim.AdamW(module.train().parameters(), network.rate)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, network.rate, network.steps)
    for step in range(network.steps):
        batch = torch.randint(len(frames), (BATCH,))
        x, y = frames[batch], labels[batch]
        if step % 2:
            x, y = x.flip(3), y.flip(3) if masks else y
        logits = module(x)
        if masks:
            overlap = 2 * (logits.sigmoid() * y).sum() / (logits.sigmoid().sum() + y.sum())
            loss = binary_cross_entropy_with_logits(logits, y) - overlap
        else:
            loss = cross_entropy(logits, y)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()


def trained(name: str, data: Path, work: Path) -> Pipeline:
    torch.manual_seed(0)
    network, weights = NETWORKS[name], work / f"{name}.safetensors"
    module = network.build()
    if not weights.exists():
        train(module, network, data)
        save_file(module.state_dict(), weights)
    module.load_state_dict(load_file(weights))
    size, labels = (network.side, network.side), CLASSES if network.task == "class" else ()
    return custom.from_module(
        module, network.task, name=name, size=size, mean=MEAN, std=STD, labels=labels
    )


def row_of(output: Path, name: str, target: str) -> dict[str, Any]:
    """From the report, which a failure leaves too."""
    [path] = output.glob(f"{name}-{target}-int8.*.json")
    report = Report.model_validate_json(path.read_bytes())
    check, gain = agreement_of(report.checks), report.int8
    assert check and gain
    return {
        "passed": report.passed,
        "metric": check.name,
        "agreement": check.value,
        "int8_share": gain.share,
        "speed_up": gain.speed_up,
        "layers_to_float": len(report.rescue.to_float) if report.rescue else 0,
    }


def main(names: list[str], work: Path) -> None:
    data, missed = public("busi"), []
    for name in names:
        model = trained(name, data, work)
        with TemporaryDirectory() as output:
            with suppress(CheckFailed):
                custom.export(model, TARGETS, data=data, precision="int8", output=output)
            rows = {f"{name} {target}": row_of(Path(output), name, target) for target in TARGETS}
        print(rows, flush=True)
        save("common-networks", rows)
        missed += [
            f"{key} failed its gate, or has under {LEAST_INT8_SHARE:.0%} of its work in int8"
            for key, row in rows.items()
            if not row["passed"] or row["int8_share"] < LEAST_INT8_SHARE
        ]
    sys.exit("\n".join(missed) or None)


if __name__ == "__main__":
    run(main, NETWORKS, __doc__)
