"""Augmented training batches. They draw on torch's random state alone, so a seed fixes them."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import affine_grid, avg_pool2d, grid_sample, interpolate

from ustk.data.dataset import UNKNOWN, Example
from ustk.runtimes.resize import resize, to_input

PHANTOM_SHARE = 0.25
NO_CONTACT_SHARE = 0.04


def stack(examples: Sequence[Example], shape: tuple[int, ...]) -> tuple[Tensor, Tensor]:
    """Frames exactly as a bundle would get them, and two target maps: inside, and untraced."""
    frames = np.concatenate([to_input(example.frame, shape) for example in examples])
    targets = np.array(
        [
            [resize(np.asarray(e.label == v, np.uint8), shape[2:]) for v in (1, UNKNOWN)]
            for e in examples
        ]
    )
    return torch.from_numpy(frames), torch.from_numpy(targets)


def draw(real: Sequence[Example], phantoms: Sequence[Example], count: int) -> list[Example]:
    sources = [
        phantoms if phantoms and torch.rand(()) < PHANTOM_SHARE else real for _ in range(count)
    ]
    return [source[int(torch.randint(len(source), ()))] for source in sources]


def augment(frames: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
    maps = torch.cat([frames / 255, targets], dim=1)
    # Labelled sets hold only good scans, and a model that sees no others finds a lesion in air.
    lifted = torch.rand(len(maps)) < NO_CONTACT_SHARE
    if lifted.any():
        maps[lifted] = 0
        maps[lifted, :1] = _no_contact(maps[lifted, :1])
    moved = _move(maps)
    return 255 * _relight(moved[:, :1]), moved[:, 1:]


def _uniform(like: Tensor, low: float, high: float) -> Tensor:
    return like.new_empty(len(like), 1, 1, 1).uniform_(low, high)


def _stretch(coarse: Tensor, like: Tensor) -> Tensor:
    return interpolate(coarse, like.shape[2:], mode="bilinear", align_corners=True)


def _no_contact(like: Tensor) -> Tensor:
    """A probe in air: reverberation bands and noise, with captions and a border."""
    down = torch.linspace(0, 1, like.shape[2], device=like.device)[:, None]
    across = torch.linspace(0, 1, like.shape[3], device=like.device)

    def sometimes(high: float) -> Tensor:
        return _uniform(like, -high, high).relu()

    bands = (1 + torch.sin(down * _uniform(like, 40, 400))) * sometimes(0.6)
    x = sometimes(0.8) ** 2 + sometimes(0.5) * (1 - down) + sometimes(0.2) * torch.randn_like(like)
    x = x + bands * torch.exp(-down / _uniform(like, 0.03, 0.3))
    places, strokes = (
        _stretch(like.new_empty(len(like), 1, n, n).uniform_(), like) for n in (8, 96)
    )
    x = x + sometimes(1.5) * (places > 0.8) * (strokes > 0.55)
    from_edge = torch.minimum(0.5 - (down - 0.5).abs(), 0.5 - (across - 0.5).abs())
    return torch.where(from_edge < sometimes(0.15), _uniform(like, 0, 0.6), x).clamp(0, 1)


def _move(maps: Tensor) -> Tensor:
    """Flip, zoom, tilt, shift and warp. Never upside down: the beam comes from above."""

    def within(limit: float) -> Tensor:
        return _uniform(maps, -limit, limit)

    zoom, aspect, angle = (within(0.4) - 0.1).exp(), within(0.2).exp(), within(0.2)
    flip, cos, sin = within(1).sign(), zoom * angle.cos(), zoom * angle.sin()
    across = (flip * aspect * cos, within(0.1) - sin, within(0.25))
    down = (flip * sin, cos / aspect, within(0.25))
    matrix = torch.cat([*across, *down], dim=1).view(-1, 2, 3)

    knots = affine_grid(matrix, [len(maps), 1, 5, 5], align_corners=True).permute(0, 3, 1, 2)
    grid = _stretch(knots + 0.035 * torch.randn_like(knots), maps).permute(0, 2, 3, 1)
    # Black padding teaches that a scanner's margins are no lesion.
    padding = "reflection" if torch.rand(()) < 0.5 else "zeros"
    return grid_sample(maps, grid, padding_mode=padding, align_corners=True)


def _relight(x: Tensor) -> Tensor:
    """Vary what a scanner's settings vary: sharpness, grey map, gain, depth gain and noise."""
    x = x + _uniform(x, -1, 1) * (x - avg_pool2d(x, 3, stride=1, padding=1))
    x = x.clamp(1e-4, 1) ** _uniform(x, -0.5, 0.4).exp() * _uniform(x, -0.3, 0.35).exp()
    x = x * (1 + 0.12 * _stretch(x.new_empty(len(x), 1, 4, 3).normal_(), x))
    x = x + _uniform(x, -0.08, 0.08) + _uniform(x, 0, 0.04) * torch.randn_like(x[:1])
    return x.clamp(0, 1)
