"""Tiny networks for `ustk import model`, with a frame of 64 by 64."""

import torch
import toys
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, interpolate


class UNet(nn.Module):
    def __init__(self, inputs=1, outputs=1):
        super().__init__()
        torch.manual_seed(0)
        self.top = nn.Conv2d(inputs, 16, 3, padding=1)
        self.low = nn.Sequential(
            *(nn.Conv2d(16, 32, 3, 2, 1), nn.BatchNorm2d(32), nn.ReLU()),
            *(nn.Conv2d(32, 32, 3, padding=1), nn.ReLU()),
        )
        self.head = nn.Conv2d(48, outputs, 1)

    def forward(self, x):
        top = self.top(4 * x - 2).relu()
        return self.head(torch.cat([top, interpolate(self.low(top), top.shape[2:])], 1))


def unet():
    network, pairs = UNet(), [toys.blob(seed) for seed in range(1000, 1004)]
    frames, masks = (
        interpolate(torch.stack([*map(torch.tensor, each)])[:, None].float(), 64, mode="bilinear")
        for each in zip(*pairs, strict=True)
    )
    optimizer = torch.optim.Adam(network.parameters(), 1e-2)
    for _ in range(25):
        optimizer.zero_grad()
        binary_cross_entropy_with_logits(network(frames / 255), masks).backward()
        optimizer.step()
    return network


def three_maps():
    return UNet(outputs=3)


def one_map():
    return UNet()


def colour():
    return UNet(inputs=3)


def two_numbers():
    return nn.Sequential(UNet(outputs=32), nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(32, 2))


class Both(nn.Module):
    def __init__(self):
        super().__init__()
        self.map, self.numbers = UNet(), two_numbers()

    def forward(self, x):
        return {"map": self.map(x), "numbers": self.numbers(x)}


def transformer():
    from timm.models import VisionTransformer

    return VisionTransformer(64, 8, 1, 2, embed_dim=96, depth=2, num_heads=3)
