"""Networks that users commonly bring. Each factory serves `ustk import model zoo.py:FACTORY`.

A factory imports its own library, since each takes seconds. harness/zoo_training.py trains them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from torch import Tensor, nn

IMAGENET = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
GREY = (0.25,), (0.25,)
FINDINGS = ("benign", "malignant", "normal")


def unet(pretrained: bool = False) -> nn.Module:
    from segmentation_models_pytorch import Unet

    return Unet("tu-resnet18.a1_in1k", encoder_weights=pretrained or None)


def deeplab(pretrained: bool = False) -> nn.Module:
    from segmentation_models_pytorch import DeepLabV3Plus

    return DeepLabV3Plus("tu-resnet18.a1_in1k", encoder_weights=pretrained or None)


def dynunet(pretrained: bool = False) -> nn.Module:
    from monai.networks.nets import DynUNet

    return DynUNet(2, 1, 3, [3] * 5, [1, 2, 2, 2, 2], [2] * 4, filters=[16, 32, 64, 128, 256])


def segresnet(pretrained: bool = False) -> nn.Module:
    from monai.networks.nets import SegResNet

    return SegResNet(2, init_filters=16, in_channels=1, out_channels=3)


def _timm(name: str, pretrained: bool, outputs: int = len(FINDINGS)) -> nn.Module:
    from timm import create_model

    module = create_model(name, pretrained)
    module.reset_classifier(outputs)  # `num_classes` can start a small head far too large
    return module


def mobilenet(pretrained: bool = False) -> nn.Module:
    return _timm("mobilenetv3_large_100.ra_in1k", pretrained)


def efficientnet(pretrained: bool = False) -> nn.Module:
    return _timm("efficientnet_b0.ra_in1k", pretrained)


def convnext(pretrained: bool = False) -> nn.Module:
    return _timm("convnext_atto.d2_in1k", pretrained)


class LinearProbe(nn.Module):
    def __init__(self, backbone: Any) -> None:
        super().__init__()
        self.backbone, self.head = backbone, nn.Linear(backbone.config.hidden_size, len(FINDINGS))

    def features(self, picture: Tensor) -> Tensor:
        return self.backbone(picture).pooler_output

    def forward(self, picture: Tensor) -> Tensor:
        return self.head(self.features(picture))


def dinov2(pretrained: bool = False) -> nn.Module:
    from transformers import Dinov2Config, Dinov2Model

    if pretrained:
        return LinearProbe(Dinov2Model.from_pretrained("facebook/dinov2-small"))
    small = Dinov2Config(hidden_size=384, num_attention_heads=6, image_size=518)
    return LinearProbe(Dinov2Model(small))


class Circumference(nn.Module):
    """In millimetres."""

    def __init__(self, backbone: nn.Module) -> None:
        super().__init__()
        self.backbone = backbone

    def forward(self, picture: Tensor) -> Tensor:
        return 175 + 65 * self.backbone(picture).float()


def head_size(pretrained: bool = False) -> nn.Module:
    return Circumference(_timm("resnet18.a1_in1k", pretrained, outputs=1))


def doppler(pretrained: bool = False) -> nn.Module:
    layers: list[nn.Module] = []
    for before, after in ((3, 16), (16, 32), (32, 64), (64, 128)):
        layers += [nn.Conv2d(before, after, 3, padding="same"), nn.BatchNorm2d(after), nn.ReLU()]
        layers += [nn.MaxPool2d(3, 2, ceil_mode=True)]
    return nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(128, 2))


@dataclass(frozen=True)
class Network:
    title: str
    build: Callable[..., nn.Module]
    task: str
    data: str
    steps: int  # at the full rate, unless the score on val stops rising first
    rate: float = 1e-3
    labels: tuple[str, ...] = ()
    size: tuple[int, int] = (128, 128)
    scale: tuple[tuple[float, ...], tuple[float, ...]] = IMAGENET  # mean and std


NETWORKS = {
    network.build.__name__: network
    for network in (
        Network("smp U-Net, ResNet-18", unet, "mask", "lesions", 3000),
        Network("smp DeepLabV3+, ResNet-18", deeplab, "mask", "lesions", 3000),
        Network(
            *("MONAI DynUNet", dynunet, "multiclass", "psfhs", 3000, 3e-3),
            labels=("background", "symphysis", "head"),
            scale=GREY,
        ),
        Network(
            *("MONAI SegResNet", segresnet, "multiclass", "nerve", 400, 3e-3),
            labels=("background", "nerve", "vessel"),
            size=(96, 96),
            scale=GREY,
        ),
        Network("timm MobileNetV3", mobilenet, "class", "findings", 100, 3e-4, FINDINGS),
        Network("timm EfficientNet-B0", efficientnet, "class", "findings", 100, 3e-4, FINDINGS),
        Network("timm ConvNeXt-Atto", convnext, "class", "findings", 100, 1e-4, FINDINGS),
        Network("DINOv2-small", dinov2, "class", "findings", 1000, 1e-3, FINDINGS, (112, 112)),
        Network(
            *("Head size, ResNet-18", head_size, "regression", "head-size", 200),
            labels=("circumference_mm",),
            size=(128, 96),
        ),
        Network(
            *("Colour Doppler CNN", doppler, "class", "doppler", 200, 2e-3),
            labels=("away", "towards"),
            size=(96, 96),
        ),
    )
}
