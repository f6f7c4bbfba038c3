"""Layers that several families use, and ImageNet networks by name."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
import timm
import torch
from timm.data import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD
from torch import Tensor, nn
from torch.nn.functional import interpolate
from typing_extensions import Self

from ustk.runtimes.errors import BadInput
from ustk.runtimes.resize import resize


def kaiming_conv(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Conv2d:
    conv = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - stride + 1) // 2)
    nn.init.kaiming_normal_(conv.weight, nonlinearity="relu")
    return conv


def conv_bn_relu(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(),
    )


class Frozen(nn.Module):
    """A network that gradients pass through and training leaves alone, its statistics included."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network.requires_grad_(False).eval()

    def train(self, mode: bool = True) -> Self:
        return self

    def forward(self, x: Tensor) -> Any:
        return self.network(x)


class PlainUNet(nn.Module):
    """A base with the levels of a U-Net: strided convolutions down, and nearest upsampling back."""

    def add_levels(self, widths: tuple[int, ...], layer: Callable[..., nn.Module]) -> None:
        pairs = list(pairwise(widths))
        self.down = nn.ModuleList(
            nn.Sequential(layer(upper, lower, stride=2), layer(lower, lower))
            for upper, lower in pairs
        )
        self.reduce = nn.ModuleList(layer(lower, upper, 1) for upper, lower in pairs[::-1])
        self.fuse = nn.ModuleList(layer(2 * upper, upper) for upper, _ in pairs[::-1])

    def rising(self, x: Tensor) -> list[Tensor]:
        """The lowest level's maps, and then each level's on the way back up."""
        skips = []
        for down in self.down:
            skips.append(x)
            x = down(x)
        levels = [x]
        for reduce, fuse in zip(self.reduce, self.fuse, strict=True):
            x = fuse(torch.cat([skips.pop(), interpolate(reduce(x), scale_factor=2)], dim=1))
            levels.append(x)
        return levels

    def through_levels(self, x: Tensor) -> Tensor:
        return self.rising(x)[-1]


class Resize(nn.Module):
    """The host's bilinear resize as two matrix products, which OpenVINO runs ten times as fast."""

    def __init__(self, source: tuple[int, ...], target: tuple[int, ...]) -> None:
        super().__init__()
        down, across = (resize(np.eye(s), (t, s)) for s, t in zip(source, target, strict=True))
        self.down = nn.Buffer(torch.from_numpy(down), persistent=False)
        self.across = nn.Buffer(torch.from_numpy(across.T.copy()), persistent=False)

    def forward(self, x: Tensor) -> Tensor:
        return self.down @ x @ self.across


def require_backbone(name: str, *, pretrained: bool = False) -> Any:
    """timm's description of a network that it knows without asking any hub."""
    if name not in (*timm.list_models(), *timm.list_pretrained()):
        raise BadInput(f"timm has no network named {name!r}. Try resnet18.tv_in1k.")
    published = timm.models.get_pretrained_cfg(name) or timm.models.PretrainedCfg()
    if pretrained and not published.hf_hub_id:
        raise BadInput(f"timm has no pretrained weights for {name} on huggingface.co")
    return published


def feature_maps(name: str, *, pretrained: bool, **options: Any) -> Any:
    """A network that returns a list of NCHW maps, from fine to coarse."""
    require_backbone(name, pretrained=pretrained)
    try:
        network = timm.create_model(name, pretrained, features_only=True, **options)
    except RuntimeError as error:
        raise BadInput(f"{name} gives no feature maps: {error}") from None
    if getattr(network, "output_fmt", "NCHW") != "NCHW":
        raise BadInput(
            f"{name} gives its feature maps channels last. Name a convolutional network."
        )
    return network


class ImageNetColours(nn.Module):
    """A grey or colour picture of 0 to 1, as the three channels that ImageNet networks know."""

    def __init__(self) -> None:
        super().__init__()
        self.mean, self.std = (
            nn.Buffer(torch.tensor(values).view(1, 3, 1, 1), persistent=False)
            for values in (IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD)
        )

    def forward(self, pictures: Tensor) -> Tensor:
        return (pictures - self.mean) / self.std
