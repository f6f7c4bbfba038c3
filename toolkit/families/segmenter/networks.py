"""Evidential U-Nets. Each maps a frame of 0 to 255 to raw maps.

Those are a logit for each structure, against the background's zero, and then v, alpha and beta.
"""

import timm
import torch
from torch import Tensor, nn
from torch.nn.functional import avg_pool2d, interpolate, max_pool2d

from ustk.families.evidential import EVIDENCE_MAPS
from ustk.families.layers import PlainUNet, conv_bn_relu
from ustk.families.rejector import DetectorNetwork


def sparse_head(inputs: int, structures: int) -> nn.Conv2d:
    """It starts out knowing that most of a frame is background."""
    head = nn.Conv2d(inputs, structures + EVIDENCE_MAPS, 1)
    assert head.bias is not None
    nn.init.constant_(head.bias[:structures], -2.5)
    return head


def double_conv(
    inputs: int, outputs: int, first_kernel: int = 3, *, middle: int | None = None
) -> nn.Sequential:
    middle = middle or outputs
    return nn.Sequential(
        *conv_bn_relu(inputs, middle, first_kernel), *conv_bn_relu(middle, outputs)
    )


class PaperUNet(DetectorNetwork):
    """TISA's segmenter: five levels, and a head at full resolution."""

    def __init__(
        self,
        widths: tuple[int, ...] = (64, 128, 256, 512, 1024),
        *,
        bilinear: bool = False,
        structures: int = 1,
    ) -> None:
        super().__init__()
        narrow = widths[-2::-1]
        if bilinear:  # upsampling keeps the channels, so each block before it halves them
            widths = (*widths[:-1], narrow[0])
            halved = (*narrow[1:], narrow[-1])
            up: list[nn.Module] = [nn.UpsamplingBilinear2d(scale_factor=2) for _ in narrow]
        else:
            up = [nn.ConvTranspose2d(2 * w, w, 2, stride=2) for w in narrow]
            halved = narrow
        self.down = nn.ModuleList(map(double_conv, (1, *widths), widths))
        self.up = nn.ModuleList(up)
        self.fuse = nn.ModuleList(
            double_conv(2 * w, outputs, middle=w) for w, outputs in zip(narrow, halved, strict=True)
        )
        self.head = nn.Conv2d(widths[0], structures + EVIDENCE_MAPS, 1)
        self.features = widths[-1]

    def look(self, frame: Tensor) -> tuple[Tensor, list[Tensor]]:
        x = frame / 127.5 - 1
        skips = []
        for level, block in enumerate(self.down):
            x = block(max_pool2d(x, 2, stride=2) if level else x)  # Core ML needs the stride
            skips.append(x)
        for up, fuse, skip in zip(self.up, self.fuse, skips[-2::-1], strict=True):
            x = fuse(torch.cat([skip, up(x)], dim=1))
        return self.head(x), skips[-1:]


class EdgeUNet(DetectorNetwork):
    """Three stages of ResNet-18 on a halved frame, and a head at a quarter of its resolution.

    Dense convolutions, ReLU and nearest upsampling only: every target has int8 kernels for them.
    """

    ENCODER = "resnet18.tv_in1k"
    HEAD = (64, 64)

    def __init__(self, *, pretrained: bool = False, structures: int = 1) -> None:
        super().__init__()
        self.encoder = timm.create_model(
            self.ENCODER, pretrained, features_only=True, out_indices=(0, 1, 2, 3), in_chans=1
        )
        self.reduce = nn.ModuleList(
            [conv_bn_relu(256, 96, 1), conv_bn_relu(96, 64, 1), conv_bn_relu(64, 32, 1)]
        )
        self.fuse = nn.ModuleList(
            [conv_bn_relu(128 + 96, 96), conv_bn_relu(64 + 64, 64), double_conv(64 + 32, 32, 1)]
        )
        self.head = sparse_head(32, structures)
        self.features = 256

    def look(self, frame: Tensor) -> tuple[Tensor, list[Tensor]]:
        *skips, deepest = self.encoder(avg_pool2d(frame, 2) / 64 - 1.5)
        x = deepest
        for reduce, fuse, skip in zip(self.reduce, self.fuse, skips[::-1], strict=True):
            x = fuse(torch.cat([skip, interpolate(reduce(x), scale_factor=2)], dim=1))
        return self.head(x), [deepest]

    def pool(self, maps: Tensor) -> Tensor:
        return avg_pool2d(maps, 2, stride=2)  # to 4x4


class BandUNet(DetectorNetwork, PlainUNet):
    """For a layer a few pixels thick: its head has twice as many rows as columns."""

    HEAD = (128, 64)

    def __init__(
        self, widths: tuple[int, ...] = (16, 32, 48, 64, 80), *, structures: int = 1
    ) -> None:
        super().__init__()
        top = widths[0]
        self.stem = nn.Sequential(
            nn.Conv2d(1, top, (6, 3), (2, 1), (2, 1), bias=False),
            nn.BatchNorm2d(top),
            nn.ReLU(),
            conv_bn_relu(top, top),
        )
        self.add_levels(widths, conv_bn_relu)
        self.head = sparse_head(top, structures)
        self.features = sum(widths[-2:])

    def look(self, frame: Tensor) -> tuple[Tensor, list[Tensor]]:
        # The root spreads the dark greys, in which a faint intima lies.
        x = (avg_pool2d(frame, (1, 4), (1, 4)) + 4).sqrt() / 4 - 1.5
        if self.training:
            return self.read(x)
        # A few dozen frames teach an unsteady reader, and a second look steadies it.
        both, features = self.read(torch.cat([x, x.flip(3)]))
        straight, mirrored = both.chunk(2)
        return (straight + mirrored.flip(3)) / 2, features

    def read(self, x: Tensor) -> tuple[Tensor, list[Tensor]]:
        levels = self.rising(self.stem(x))
        return self.head(levels[-1]), levels[:2]
