"""Evidential U-Nets. Each maps a frame of 0 to 255 to raw maps: logit, v, alpha and beta."""

import timm
import torch
from torch import Tensor, nn
from torch.nn.functional import avg_pool2d, interpolate, max_pool2d

HEAD_CHANNELS = 4


def conv_bn_relu(inputs: int, outputs: int, kernel: int = 3) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, padding=kernel // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(),
    )


def double_conv(inputs: int, outputs: int, first_kernel: int = 3) -> nn.Sequential:
    return nn.Sequential(
        *conv_bn_relu(inputs, outputs, first_kernel), *conv_bn_relu(outputs, outputs)
    )


class PaperUNet(nn.Module):
    """TISA's segmenter: five levels, transposed convolutions, and a head at full resolution."""

    def __init__(self, widths: tuple[int, ...] = (64, 128, 256, 512, 1024)) -> None:
        super().__init__()
        narrow = widths[-2::-1]
        self.down = nn.ModuleList(map(double_conv, (1, *widths), widths))
        self.up = nn.ModuleList(nn.ConvTranspose2d(2 * w, w, 2, stride=2) for w in narrow)
        self.fuse = nn.ModuleList(double_conv(2 * w, w) for w in narrow)
        self.head = nn.Conv2d(widths[0], HEAD_CHANNELS, 1)

    def forward(self, frame: Tensor) -> Tensor:
        x, skips = frame / 127.5 - 1, []
        for level, block in enumerate(self.down):
            x = block(max_pool2d(x, 2, stride=2) if level else x)  # Core ML needs the stride
            skips.append(x)
        for up, fuse, skip in zip(self.up, self.fuse, skips[-2::-1], strict=True):
            x = fuse(torch.cat([skip, up(x)], dim=1))
        return self.head(x)


class EdgeUNet(nn.Module):
    """Three stages of ResNet-18 on a halved frame, and a head at a quarter of its resolution.

    Dense convolutions, ReLU and nearest upsampling only: every target has int8 kernels for them.
    """

    ENCODER = "resnet18.tv_in1k"
    STRIDE = 4

    def __init__(self, *, pretrained: bool = False) -> None:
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
        self.head = nn.Conv2d(32, HEAD_CHANNELS, 1)
        assert self.head.bias is not None
        nn.init.constant_(self.head.bias[:1], -2.5)  # most of a frame is background

    def forward(self, frame: Tensor) -> Tensor:
        *skips, x = self.encoder(avg_pool2d(frame, 2) / 64 - 1.5)
        for reduce, fuse, skip in zip(self.reduce, self.fuse, skips[::-1], strict=True):
            x = fuse(torch.cat([skip, interpolate(reduce(x), scale_factor=2)], dim=1))
        return self.head(x)
