"""The alignment benchmark's frozen detector: a small U-Net, as a third party might train one."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn.functional import avg_pool2d, binary_cross_entropy_with_logits, pixel_shuffle

from harness import public
from ustk.data.dataset import open_dataset
from ustk.data.samples import Example
from ustk.families.imported.building import Description
from ustk.families.imported.job import import_network
from ustk.families.layers import PlainUNet, conv_bn_relu
from ustk.families.segmenter.family import augmented
from ustk.models.config import CONFIG, SIDE
from ustk.models.sources import SourceName
from ustk.runtimes.resize import resize
from ustk.training.loop import learning_rate_share
from ustk.training.sampling import CPU, draw, read
from ustk.training.soap import Soap

BATCH, RATE = 8, 0.04
STEPS = {"muscle": 300, "busi": 600, "uclm": 600}


class SmallUNet(PlainUNet):
    """From a frame of 128 pixels and 0 to 1, a logit for each pixel."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(conv_bn_relu(1, 16, 5, stride=2), conv_bn_relu(16, 16))
        self.add_levels((16, 32, 48, 64, 64), conv_bn_relu)
        self.head = nn.Conv2d(16, 4, 1)

    def forward(self, frame: Tensor) -> Tensor:
        return pixel_shuffle(2 * self.head(self.through_levels(self.stem(frame))) - 2, 2)


def _resized(example: Example) -> Example:
    frame = np.rint(resize(example.frame, (SIDE, SIDE))).astype(np.uint8)
    mask = resize(np.asarray(example.label, np.uint8), (SIDE, SIDE)) > 0.5
    return replace(example, frame=frame, label=mask.astype(np.int8))


def _trained(name: str, seed: int) -> SmallUNet:
    examples = [*map(_resized, read(open_dataset(public(name)).split("train")))]
    torch.manual_seed(seed)
    network = SmallUNet().to(memory_format=torch.channels_last)
    optimizer, steps = Soap(network), STEPS[name.partition("-")[0]]
    for step in range(steps):
        frames, maps = augmented("lesion", draw(examples, (), BATCH), CPU, augment="geometric")
        with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
            logits = network(avg_pool2d(frames, 2) / 255).float()
        truth, found = avg_pool2d(maps[:, :1], 2), logits.sigmoid()
        dice = (2 * (found * truth).sum((2, 3)) + 1) / ((found + truth).sum((2, 3)) + 1)
        optimizer.param_groups[0]["lr"] = RATE * learning_rate_share(step / steps)
        optimizer.zero_grad()
        (binary_cross_entropy_with_logits(logits, truth) - dice.mean()).backward()
        optimizer.step()
    return network


def detector(work: Path, name: str, seed: int) -> Path:
    """The folder of an imported model that knows this set alone. It is trained unless it exists."""
    if not ((folder := work / f"{name}-{seed}") / CONFIG).exists():
        state = {key: each.contiguous() for key, each in _trained(name, seed).state_dict().items()}
        save_file(state, weights := folder.with_suffix(".safetensors"))
        source, told = SourceName(Path(__file__), "SmallUNet"), Description("mask", (128, 128))
        import_network(source, weights, told, open_dataset(public(name)), folder)
    return folder
