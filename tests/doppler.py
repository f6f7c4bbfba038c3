"""A classifier that only colour can serve: flow towards the probe and away are equally bright."""

import numpy as np
import torch
import toys
from PIL import Image
from torch import nn

from ustk import custom

SIZE = (toys.SIDE, toys.SIDE)
FLOWS = {"towards": (200, 40, 40), "away": (20, 92, 242)}
SCALE = {"mean": (0.5, 0.4, 0.5), "std": (0.25, 0.2, 0.25)}


def scan(seed):
    """An RGB frame, and its class."""
    (grey, vessel), label = toys.blob(seed), list(FLOWS)[seed % 2]
    return np.where(vessel[..., None], FLOWS[label], grey[..., None]).astype(np.uint8), label


def write_scans(folder, count):
    folder.mkdir(exist_ok=True)
    rows = ["image,label,subject"]
    for index in range(count):
        frame, label = scan(index)
        Image.fromarray(frame).save(folder / f"{index}.png")
        rows.append(f"{index}.png,{label},person{index}")
    (folder / "labels.csv").write_text("\n".join(rows))
    return folder


def network():
    """How much redder than blue a frame is, and how much bluer than red."""
    layer = nn.Conv2d(3, 2, 2, stride=2)
    layer.weight.data = torch.tensor([[1.0, 0, -1], [-1, 0, 1]])[..., None, None].repeat(1, 1, 2, 2)
    nn.init.zeros_(layer.bias)
    return nn.Sequential(layer, nn.ReLU(), nn.AdaptiveAvgPool2d(1), nn.Flatten())


def classifier(**options):
    return custom.from_module(
        network(), "class", name="doppler", size=SIZE, labels=FLOWS, **SCALE, **options
    )
