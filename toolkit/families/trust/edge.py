"""The edge generator: matching to the style tokens, then a U-Net around TRUST's transformer."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate

from ustk.families.layers import Resize, conv_bn_relu
from ustk.families.trust.matching import GRID, KEYS, VALUES, Matching
from ustk.families.trust.networks import Drawer, Shape, Styled
from ustk.models.config import SIDE

SHAPE = Shape(width=64, heads=2, hidden=128, layers=1, tokens=64, prompts=16, dropout=0)
WIDTHS = (32, 32, 48, SHAPE.width)  # from a quarter of the frame's side down to the tokens


class Pyramid(nn.Module):
    """A token for each 32x32 patch, and then every map from those to the frame, for the decoder."""

    def __init__(self, widths: tuple[int, ...]) -> None:
        super().__init__()
        top = widths[0]
        stem = nn.Sequential(nn.Conv2d(1, top, 8, 4, 2, bias=False), nn.BatchNorm2d(top), nn.ReLU())
        entries = [stem, *(conv_bn_relu(*pair, stride=2) for pair in pairwise(widths))]
        self.levels = nn.ModuleList(
            nn.Sequential(entry, conv_bn_relu(width, width))
            for entry, width in zip(entries, widths, strict=True)
        )

    def forward(self, frames: Tensor) -> list[Tensor]:
        x, maps = 4 * frames - 1, [frames]
        for level in self.levels:
            maps.insert(0, x := level(x))
        return maps


class PyramidDecoder(nn.Module):
    """Draws a smooth gain and offset, which leave the speckle the frame's own.

    Given one for each pixel, training draws a grid of dots that only the downstream model can read.
    """

    def __init__(self, widths: tuple[int, ...]) -> None:
        super().__init__()
        pairs = list(pairwise(widths[::-1]))
        self.reduce = nn.ModuleList(conv_bn_relu(lower, upper, 1) for lower, upper in pairs)
        self.fuse = nn.ModuleList(conv_bn_relu(upper, upper) for _, upper in pairs)
        self.head = nn.Conv2d(widths[0], 2, 1)
        for weights in self.head.parameters():  # it starts by changing nothing
            nn.init.zeros_(weights)
        self.enlarge = Resize((SIDE // 4, SIDE // 4), (SIDE, SIDE))

    def forward(self, x: Tensor, *maps: Tensor) -> Tensor:
        *skips, frames = maps
        for reduce, fuse, skip in zip(self.reduce, self.fuse, skips, strict=True):
            x = fuse(skip + interpolate(reduce(x), scale_factor=2))
        gain, offset = self.enlarge(self.head(x)).chunk(2, dim=1)
        return frames + frames * gain + offset / 4


class EdgeGenerator(Styled):
    """Matching sets the style, and the drawer learns what else the downstream model needs."""

    def __init__(self, style_frames: int, downstream: nn.Module | None = None) -> None:
        drawer = Drawer(Pyramid(WIDTHS), SHAPE, PyramidDecoder(WIDTHS))
        super().__init__(drawer, (style_frames, GRID**2, KEYS + VALUES), downstream)
        self.matching = Matching()
        self.style_embed = nn.Linear(KEYS + VALUES, SHAPE.width)

    def encode_style(self, frames: Tensor) -> Tensor:
        with torch.autocast(frames.device.type, enabled=False):
            return self.matching.tokens(frames)

    def matched(self, frames: Tensor, tokens: Tensor) -> Tensor:
        with torch.autocast(frames.device.type, enabled=False):  # bf16 has too few grey levels
            return self.matching(frames, tokens)

    def memory(self, tokens: Tensor) -> Tensor:
        return self.style_embed(tokens)
