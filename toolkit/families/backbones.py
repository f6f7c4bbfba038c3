"""ImageNet networks by name."""

from typing import Any

import timm
import torch
from timm.data import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD
from torch import Tensor, nn

from ustk.runtimes.errors import BadInput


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
