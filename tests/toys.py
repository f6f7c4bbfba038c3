"""Tiny networks and data that take the real export path in a second or two."""

import csv
import json

import numpy as np
import torch
from PIL import Image, ImageDraw
from torch import nn

from ustk.export.pipeline import Pipeline, Stage
from ustk.families.rejector import DetectorNetwork
from ustk.families.segmenter import family
from ustk.families.segmenter.decode import Decode, geometric_score
from ustk.runtimes.manifest import Input

SIDE = 32


def blob(seed):
    """A dark disc in noise, and its mask."""
    rng = np.random.default_rng(seed)
    rows, columns = np.mgrid[:SIDE, :SIDE]
    mask = np.hypot(rows - rng.uniform(12, 20), columns - rng.uniform(12, 20)) < rng.uniform(6, 10)
    frame = 150 - rng.uniform(70, 120) * mask + rng.normal(0, rng.uniform(3, 25), mask.shape)
    return frame.clip(0, 255).astype(np.uint8), mask


def write_blobs(folder, count):
    folder.mkdir(exist_ok=True)
    with (folder / "labels.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["image", "mask", "subject"])
        for index in range(count):
            frame, mask = blob(index)
            Image.fromarray(frame).save(folder / f"patient{index}.png")
            Image.fromarray(mask).save(folder / f"outline{index}.png")
            table.writerow([f"patient{index}.png", f"outline{index}.png", f"person{index}"])
    return folder


def scene(seed):
    """A dark disc under a bright bar, and their class numbers."""
    rng, label = np.random.default_rng(seed), blob(seed)[1].astype(np.uint8)
    left, width = rng.integers(2, 10), rng.integers(12, 22)
    label[(top := rng.integers(0, 24)) : top + 6, left : left + width] = 2
    shades = np.array([130, 30, 230]) + rng.uniform(-10, 10, 3)
    frame = shades[label] + rng.normal(0, rng.uniform(5, 22), label.shape)
    return frame.clip(0, 255).astype(np.uint8), label


def write_scenes(folder, count):
    lines = ["image,mask,Area (px),shade"]
    for index in range(count):
        frame, label = scene(index)
        Image.fromarray(frame).save(folder / f"scene{index}.png")
        Image.fromarray(label).save(folder / f"classes{index}.png")
        lines.append(
            f"scene{index}.png,classes{index}.png,{np.sum(label == 1)},{frame.mean() / 255}"
        )
    (folder / "labels.csv").write_text("\n".join(lines))
    return folder


def three_shades():
    """The logits of a scene's classes, from a frame of 0 to 1."""
    layer = nn.Conv2d(1, 3, 1)
    layer.weight.data = torch.tensor([0.0, -30, 30]).view(3, 1, 1, 1)
    layer.bias.data = torch.tensor([0.0, 9.4, -21.2])
    return layer


class Scale(nn.Module):
    def __init__(self, factor, offset=0.0):
        super().__init__()
        self.factor, self.offset = factor, offset

    def forward(self, x):
        return x * self.factor + self.offset


def blob_network():
    torch.manual_seed(0)
    network = nn.Sequential(
        Scale(1 / 64, -1.5),
        *(nn.Conv2d(1, 8, 3, padding=1), nn.ReLU()),
        *(nn.Conv2d(8, 8, 3, padding=1), nn.ReLU()),
        nn.Conv2d(8, 4, 1),
    )
    frames, masks = zip(*map(blob, range(1000, 1024)), strict=True)
    frames, masks = (torch.tensor(np.array(x))[:, None].float() for x in (frames, masks))
    optimizer = torch.optim.Adam(network.parameters(), 1e-2)
    for _ in range(80):
        optimizer.zero_grad()
        family.loss("edge", network(frames), torch.cat([masks, 0 * masks], 1)).backward()
        optimizer.step()
    return network


def segmenter(network, threshold=0.5):
    decode = Decode(nn.Identity(), geometric_score, threshold)
    return Pipeline(
        model="toy",
        task="mask",
        input=Input(shape=(1, 1, SIDE, SIDE)),
        stages=(
            Stage("network", network, ("frame",), ("head",)),
            Stage("decode", decode, ("head", "frame"), family.OUTPUTS, always_fp32=True),
        ),
        outputs=family.OUTPUTS,
        probes=("head",),
        threshold=threshold,
        phantom="lesion",
    )


def overflowing(network):
    """The same answers in fp32, by way of values that fp16 cannot hold."""
    up, down = nn.Conv2d(4, 4, 1, bias=False), nn.Conv2d(4, 4, 1, bias=False)
    up.weight.data = torch.eye(4)[..., None, None] * 2.0**15
    down.weight.data = torch.eye(4)[..., None, None] * 2.0**-15
    return nn.Sequential(network, up, down)


class Start(nn.Module):
    def forward(self, frame):
        return frame / 255, (frame.mean((1, 2, 3)) > 128).float()


def control_flow():
    """Doubles a dark frame three times over, and skips that for a bright one."""
    return Pipeline(
        model="flow",
        task="mask",
        input=Input(shape=(1, 1, 4, 6)),
        stages=(
            Stage("start", Start(), ("frame",), ("value", "bright"), always_fp32=True),
            Stage("double", Scale(2.0), ("value",), ("value",), repeat=3, skip_if="bright"),
        ),
        outputs=("value",),
        probes=(),
        threshold=1,
        phantom="lesion",
    )


class TinySegmenter(DetectorNetwork, nn.Sequential):
    """Stands in for the edge size, at the real input size."""

    HEAD = (64, 64)
    features = 8

    def __init__(self, pretrained=False, structures=1):
        layers = nn.Conv2d(1, 8, 4, stride=4), nn.ReLU(), nn.Conv2d(8, structures + 3, 1)
        super().__init__()
        self.extend(nn.Sequential(Scale(1 / 64, -1.5), *layers))

    def look(self, frame):
        features = self[2](self[1](self[0](frame)))
        return self[3](features), [features]


def frames_without_tissue():
    rng, shape = np.random.default_rng(0), (300, 400)
    for grey in (0, 20, 128):
        for noise in (0, 10, 40):
            yield rng.normal(grey, noise, shape).clip(0, 255)
    caption = Image.new("L", shape[::-1])
    ImageDraw.Draw(caption).text((5, 5), "LEFT BREAST 12 MHz\nGain 50", fill=255, font_size=28)
    yield np.asarray(caption)
    yield np.pad(np.zeros((240, 340)), 30, constant_values=90)
    rows = np.arange(300)[:, None]
    yield (120 + 80 * np.sin(rows)) * (rows < 30) * np.ones(shape)


def random_state(listing):
    def tensor(name, shape):
        if len(shape) > 1:
            return (torch.rand(shape) - 0.5) * 3 / torch.Size(shape[1:]).numel() ** 0.5
        offset = 0.5 if name.endswith(("weight", "running_var")) else -0.5
        return torch.rand(shape) + offset if shape else torch.tensor(1)

    torch.manual_seed(0)
    return {n: tensor(n, shape) for n, shape in json.loads(listing.read_text())["keys"].items()}
