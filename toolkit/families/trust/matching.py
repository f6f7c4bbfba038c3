"""Attention that gives a frame the brightness and texture of its style tokens. It has no weights.

One known device never shows a network what another's tokens would mean, so a learned path alone
ignores them. Through this one, the frames of any device set the style.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import avg_pool2d

from ustk.families.layers import Resize
from ustk.models.config import SIDE

PATCH = 16
GRID = SIDE // PATCH
KEYS, VALUES = 2, 2  # of a token: relative brightness and depth; grey level and texture
# The unit of each key, which is about how far a token looks.
BRIGHTNESS_REACH = 2.0  # deviations among a frame's patches
DEPTH_REACH = 0.12  # of a frame's height
GREY_LEVEL = 1 / 255
MOST_GAIN = 8.0


def _attend(queries: Tensor, tokens: Tensor, log_counts: Tensor | None = None) -> Tensor:
    """A softmax of minus half the squared distance to each key, less the query's own term."""
    keys = tokens[..., :KEYS]
    scores = queries @ keys.mT - (keys * keys).sum(-1).unsqueeze(-2) / 2
    scores = scores if log_counts is None else scores + log_counts
    return scores.softmax(-1) @ tokens[..., KEYS:]


class Matching(nn.Module):
    """Each patch attends to the style tokens and to its own frame's, and takes the ratio as gains.

    So a frame that is its own style stays as it is, and so does what sets a patch apart from those
    around it, which is anatomy. Frames are 0 to 1.
    """

    def __init__(self) -> None:
        super().__init__()
        self.enlarge = Resize((GRID, GRID), (SIDE, SIDE))
        depth = (torch.arange(GRID)[:, None] + 0.5) / GRID / DEPTH_REACH
        self.depth = nn.Buffer(depth.repeat(1, 1, 1, GRID), persistent=False)
        self.nearby = nn.Buffer((-((depth - depth.T) ** 2) / 2).softmax(1), persistent=False)

    def _split(self, frames: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The patches' grey levels, the detail that those leave out, and a token for each."""
        level = avg_pool2d(frames, PATCH, PATCH)
        detail = frames - self.enlarge(level)
        texture = avg_pool2d(detail.abs(), PATCH, PATCH)
        relative = level - (self.nearby @ level).mean(3, keepdim=True)  # to its depth's usual level
        spread = ((relative * relative).mean((2, 3), keepdim=True) + 1e-4).sqrt()
        keys = relative / (BRIGHTNESS_REACH * spread), self.depth.expand_as(level)
        return level, detail, torch.cat([*keys, level, texture], dim=1).flatten(2).mT

    def tokens(self, frames: Tensor) -> Tensor:
        return self._split(frames)[2]

    def forward(self, frames: Tensor, style: Tensor, log_counts: Tensor | None = None) -> Tensor:
        level, detail, own = self._split(frames)
        wanted = _attend(own[..., :KEYS], style, log_counts) + GREY_LEVEL
        found = _attend(own[..., :KEYS], own) + GREY_LEVEL
        gains = (wanted / found).clamp(max=MOST_GAIN).mT.unflatten(2, (GRID, GRID))
        level_gain, detail_gain = gains.chunk(2, dim=1)
        matched = self.enlarge(level * level_gain) + detail * self.enlarge(detail_gain)
        return matched.clamp(0.0, 1.0)
