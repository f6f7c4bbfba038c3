"""Evidential stacked hourglasses.

Each maps a frame of 0 to 255 to raw maps of a quarter its side: K heatmaps, then K each of v,
alpha and beta. In training, every stack's maps are returned, one after the other along the batch.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate, max_pool2d, pixel_shuffle

from ustk.families.layers import conv_bn_relu
from ustk.families.rejector import DetectorNetwork

STACKS = 2


class Bottleneck(nn.Module):
    """A pre-activation residual block."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        middle = outputs // 2
        self.branch = nn.Sequential()
        for source, target, kernel in (
            (inputs, middle, 1),
            (middle, middle, 3),
            (middle, outputs, 1),
        ):
            conv = nn.Conv2d(source, target, kernel, padding=kernel // 2)
            self.branch.extend(nn.Sequential(nn.BatchNorm2d(source), nn.ReLU(), conv))
        self.shortcut = nn.Conv2d(inputs, outputs, 1) if inputs != outputs else nn.Identity()

    def forward(self, x: Tensor) -> Tensor:
        return self.branch(x) + self.shortcut(x)


class Hourglass(nn.Module):
    def __init__(self, depth: int, width: int) -> None:
        super().__init__()
        self.up, self.low1, self.low3 = (Bottleneck(width, width) for _ in range(3))
        self.low2 = Hourglass(depth - 1, width) if depth > 1 else Bottleneck(width, width)

    def forward(self, x: Tensor) -> Tensor:
        low = self.low3(self.low2(self.low1(max_pool2d(x, 2, stride=2))))
        return self.up(x) + interpolate(low, scale_factor=2)


class PaperHourglass(DetectorNetwork):
    """TISA's landmark detector."""

    def __init__(self, landmarks: int, width: int = 256) -> None:
        super().__init__()
        self.landmarks = landmarks
        half = width // 2
        quarter = width // 4
        self.stem = nn.Sequential(
            nn.Conv2d(1, quarter, 7, 2, 3), nn.BatchNorm2d(quarter), nn.ReLU(), nn.MaxPool2d(2, 2)
        )
        self.entry = nn.Sequential(*map(Bottleneck, (quarter, half, half), (half, half, width)))
        self.stacks = nn.ModuleList(
            nn.Sequential(
                Hourglass(4, width),
                Bottleneck(width, width),
                nn.Conv2d(width, width, 1),
                nn.BatchNorm2d(width),
                nn.ReLU(),
            )
            for _ in range(STACKS)
        )
        self.heads = nn.ModuleList(nn.Conv2d(width, 4 * landmarks, 1) for _ in range(STACKS))
        self.merge_heatmaps = nn.Conv2d(landmarks, width, 1)
        self.merge_features = nn.Conv2d(width, width, 1)
        self.features = width

    def look(self, frame: Tensor) -> tuple[Tensor, list[Tensor]]:
        x = self.entry(self.stem(frame / 127.5 - 1))
        features = self.stacks[0](x)
        first = self.heads[0](features)
        x = x + self.merge_heatmaps(first[:, : self.landmarks]) + self.merge_features(features)
        last = self.heads[1](self.stacks[1](x))
        return torch.cat([first, last]) if self.training else last, [features]


class PlainHourglass(nn.Module):
    def __init__(self, width: int, lower: int, *lowest: int) -> None:
        super().__init__()
        self.low = nn.Sequential(
            conv_bn_relu(width, lower, stride=2),
            PlainHourglass(lower, *lowest) if lowest else conv_bn_relu(lower, lower),
            conv_bn_relu(lower, width, 1),
        )
        self.fuse = conv_bn_relu(2 * width, width)

    def forward(self, x: Tensor) -> Tensor:
        return self.fuse(torch.cat([x, interpolate(self.low(x), scale_factor=2)], dim=1))


class EdgeHourglass(DetectorNetwork):
    """Two plain hourglasses at an eighth of the frame's side. Heads unfold each cell into four."""

    def __init__(self, landmarks: int, widths: tuple[int, ...] = (48, 64, 80, 96)) -> None:
        super().__init__()
        self.stem = nn.Sequential(
            nn.AvgPool2d(2),
            conv_bn_relu(1, 24, 5, stride=2),
            conv_bn_relu(24, widths[0], stride=2),
            conv_bn_relu(widths[0], widths[0]),
        )
        self.stacks = nn.ModuleList(PlainHourglass(*widths) for _ in range(STACKS))
        heads = [nn.Conv2d(widths[0], 16 * landmarks, 1) for _ in range(STACKS)]
        for head in heads:
            assert head.bias is not None
            nn.init.constant_(head.bias[: 4 * landmarks], -4)  # most of a heatmap is background
        self.heads = nn.ModuleList(heads)
        self.features = 2 * widths[0]

    def look(self, frame: Tensor) -> tuple[Tensor, list[Tensor]]:
        stem = self.stem(frame / 64 - 1)
        first = self.stacks[0](stem)
        last = self.heads[1](self.stacks[1](first))
        maps = torch.cat([self.heads[0](first), last]) if self.training else last
        return pixel_shuffle(maps, 2), [stem, first]
