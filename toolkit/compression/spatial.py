"""Spatial factorization: a convolution as a tall one with few filters, and then a wide one.

A convolution first gathers a column of each channel, and then slides along rows. Neighbours in a
column are alike, so those gathered values have a low rank even where the channels do not.
"""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import pad
from torch.nn.grad import conv2d_input

from ustk.compression.graphs import Layer, with_weights

MOST_COLUMNS = 1536  # values at one place, whose moments take that squared


@dataclass(eq=False)
class Columns:
    """What a convolution gathers at each place, channel by channel."""

    height: int
    places: int
    tall: nn.Conv2d  # these two only say how each factor slides
    wide: nn.Conv2d

    @classmethod
    def of(cls, layer: Layer, read: tuple[int, ...], written: tuple[int, ...]) -> "Columns | None":
        if not isinstance(layer, nn.Conv2d) or min(layer.kernel_size) == 1:
            return None
        height = layer.kernel_size[0]
        if isinstance(layer.padding, str) or height * layer.in_channels > MOST_COLUMNS:
            return None
        (down, across), (above, beside), (dy, dx) = layer.stride, layer.padding, layer.dilation
        tall = nn.Conv2d(1, 1, 1, (down, 1), (above, 0), (dy, 1), device="meta")
        wide = nn.Conv2d(1, 1, 1, (1, across), (0, beside), (1, dx), device="meta")
        return cls(height, math.prod((read[0], written[2], read[3])), tall, wide)

    def observed(self, weight: Tensor, x: Tensor, gradient: Tensor) -> tuple[Tensor, Tensor]:
        """The columns and their gradient, from the layer's input and its result's gradient."""
        down, above, apart = self.tall.stride[0], int(self.tall.padding[0]), self.tall.dilation[0]
        padded = pad(x.movedim(1, -1), (0, 0, 0, 0, above, above))
        windows = padded.unfold(1, apart * (self.height - 1) + 1, down)[..., ::apart]
        columns = windows.flatten(3).movedim(-1, 1)
        weight = along_rows(weight).contiguous(memory_format=torch.channels_last)
        slide = self.wide.stride, self.wide.padding, self.wide.dilation
        return columns, conv2d_input(columns.shape, weight, gradient, *slide)

    def gatherer(self, encode: Tensor) -> Layer:
        """The tall factor, which multiplies each place's columns by this matrix."""
        return with_weights(self.tall, encode.reshape(len(encode), -1, self.height, 1), None)


def along_rows(weight: Tensor) -> Tensor:
    """A convolution's weights, as those of a wide one that reads its columns."""
    return weight.flatten(1, 2)[:, :, None]
