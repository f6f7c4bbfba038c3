"""A new network, for a teacher whose own cannot be opened or made fast enough."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import avg_pool2d, interpolate

from ustk.families.layers import PlainUNet, kaiming_conv

WIDTHS = (64, 128, 192, 256, 256)  # at a share of 1
SIDE = 128  # about which it reads, unless it is given a scale


def _layer(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Module:
    return nn.Sequential(kaiming_conv(inputs, outputs, kernel, stride), nn.ReLU())


class Head(nn.Module):
    """It starts at the mean of the teacher's answers, and in their scale."""

    def __init__(self, widths: Sequence[int], answers: Tensor) -> None:
        super().__init__()
        self.shape = answers.shape[1:]
        self.dense = len(self.shape) == 4 and min(self.shape[2:]) > 1
        columns = answers[:, 0].movedim(1, -1).flatten(0, 2) if self.dense else answers.flatten(1)
        count = columns.shape[1]
        self.layer = (
            nn.Conv2d(widths[0], count, 3, padding=1)
            if self.dense
            else nn.Linear(widths[-1], count)
        )
        assert self.layer.bias is not None
        self.layer.weight.data *= columns.std(0).view(-1, *[1] * (self.layer.weight.ndim - 1))
        self.layer.bias.data = columns.mean(0)

    def forward(self, finest: Tensor, deepest: Tensor) -> Tensor:
        if self.dense:
            return interpolate(self.layer(finest), self.shape[2:], mode="bilinear")
        return self.layer(deepest.mean((2, 3))).reshape(self.shape)


class Fresh(PlainUNet):
    """Dense convolutions and ReLU alone, which every target runs in int8."""

    def __init__(
        self, share: float, scale: float | None, inputs: Tensor, answers: Sequence[Tensor]
    ) -> None:
        """`inputs` and `answers` are the teacher's, a frame to a row."""
        super().__init__()
        widths = tuple(8 * math.ceil(width * math.sqrt(share) / 8) for width in WIDTHS)
        self.pooled = round(1 / scale) if scale else min(inputs.shape[3:]) // SIDE
        self.mean, self.std = inputs.mean().item(), inputs.std().item() or 1
        self.stem = nn.Sequential(_layer(inputs.shape[2], widths[0], 8, 4), _layer(*widths[:1] * 2))
        self.add_levels(widths, _layer)
        self.heads = nn.ModuleList(Head(widths, each) for each in answers)

    def forward(self, x: Tensor) -> Tensor | tuple[Tensor, ...]:
        x = avg_pool2d(x, self.pooled) if self.pooled > 1 else x
        x, skips = self.stem((x - self.mean) / self.std), []
        for down in self.down:
            skips.append(x)
            x = down(x)
        deepest = x
        # By size and not by a factor, since a user's sides need not halve evenly.
        for reduce, fuse, skip in zip(self.reduce, self.fuse, skips[::-1], strict=True):
            x = fuse(torch.cat([skip, interpolate(reduce(x), skip.shape[2:])], 1))
        results = tuple(head(x, deepest) for head in self.heads)
        return results if len(results) > 1 else results[0]
