"""The paper-size evidential U-Net, trained on frames small enough for a CPU.

python -m harness.paper_unet FOLDER leaves FOLDER/paper-unet.safetensors, and prints Dice on val.
"""

import sys
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from harness import public
from ustk import custom
from ustk.data.dataset import open_dataset
from ustk.export.pipeline import Pipeline, Stage
from ustk.families.segmenter.decode import Decode, min_max_score
from ustk.families.segmenter.family import OUTPUTS, PAPER_THRESHOLD, loss
from ustk.families.segmenter.networks import PaperUNet
from ustk.runtimes.resize import resize
from ustk.training.augmentation import Moves, move

NAME, SETS = "paper-unet", ("breast", "busi", "uclm")
SIDE, STEPS, BATCH, RATE = 64, 1200, 8, 6e-4


def _maps(split: str) -> Tensor:
    """Each frame, its mask, and where it is untraced, which is nowhere."""
    examples = (s.load() for name in SETS for s in open_dataset(public(name)).split(split))
    planes = ((e.frame, np.asarray(e.label), np.zeros_like(e.frame)) for e in examples)
    return torch.tensor(np.array([[resize(p, (SIDE, SIDE)) for p in each] for each in planes]))


@torch.no_grad()
def _dice(network: nn.Module, maps: Tensor) -> float:
    found = torch.cat([network.eval()(part[:, :1])[:, 0] > 0 for part in maps.split(BATCH)])
    truth = maps[:, 1] > 0.5
    return float((2 * (found & truth).sum((1, 2)) / (found.sum((1, 2)) + truth.sum((1, 2)))).mean())


def train(path: Path) -> None:
    torch.manual_seed(0)
    network, maps, val = (
        PaperUNet().to(memory_format=torch.channels_last),
        *map(_maps, ("train", "val")),
    )
    assert network.head.bias is not None
    nn.init.constant_(network.head.bias[:1], -2.5)  # most of a frame is background
    optimizer = torch.optim.AdamW(network.parameters(), RATE, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, RATE, STEPS, pct_start=0.1)
    for step in range(1, STEPS + 1):
        batch = maps[torch.randint(len(maps), (BATCH,))]
        batch = move(batch, Moves(0.25, 0.1, 0.1, 0.15).draw(batch), padding="reflection")
        with torch.autocast("cpu", torch.bfloat16):
            head = network.train()(batch[:, :1])
        optimizer.zero_grad()
        loss("edge", head.float(), batch[:, 1:]).backward()
        optimizer.step()
        schedule.step()
        if step % 150 == 0:
            with torch.autocast("cpu", torch.bfloat16):
                print(f"step {step}: Dice {_dice(network, val):.3f} on val", flush=True)
            save_file({k: v.contiguous() for k, v in network.state_dict().items()}, path)


def pipeline(folder: Path) -> Pipeline:
    if not (path := folder / f"{NAME}.safetensors").exists():
        train(path)
    network = PaperUNet()
    network.load_state_dict(load_file(path))
    decode = Decode(nn.Identity(), min_max_score, PAPER_THRESHOLD)
    stages = [
        Stage("network", network, ("frame",), ("head",)),
        Stage("decode", decode, ("head", "frame"), OUTPUTS, always_fp32=True),
    ]
    return custom.from_stages(
        stages, "mask", name=NAME, size=(SIDE, SIDE), threshold=PAPER_THRESHOLD
    )


if __name__ == "__main__":
    pipeline(Path(sys.argv[1]))
