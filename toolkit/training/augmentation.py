"""Augmentation. It draws on torch's random state alone, so a seed fixes it. Frames are 0 to 1."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import affine_grid, avg_pool2d, grid_sample, interpolate

from ustk.data.samples import Example
from ustk.models.config import INPUT_SHAPE
from ustk.runtimes.resize import Frame, to_input

NO_CONTACT_SHARE = 0.04
UNCHANGED_SHARE = 0.1
PIXELS = (2, 3)


def stack_frames(examples: Sequence[Example], device: torch.device) -> Tensor:
    """Resized exactly as a bundle would get them."""
    frames = np.concatenate([to_input(example.frame, INPUT_SHAPE) for example in examples])
    return torch.from_numpy(frames).to(device) / 255


def uniform(like: Tensor, low: float, high: float) -> Tensor:
    """One draw for each frame of a batch."""
    return like.new_empty(len(like), 1, 1, 1).uniform_(low, high)


def _stretch(coarse: Tensor, like: Tensor) -> Tensor:
    return interpolate(coarse, like.shape[2:], mode="bilinear", align_corners=True)


def _blurred(x: Tensor, width: int | tuple[int, int]) -> Tensor:
    return interpolate(avg_pool2d(x, width), x.shape[2:], mode="bilinear")


def lift_probe(frames: Tensor) -> Tensor:
    """Turn a few frames into a probe in air, in place, and say which.

    Labelled sets hold only good scans, and a model that sees no others finds anatomy in air.
    """
    lifted = torch.rand(len(frames), device=frames.device) < NO_CONTACT_SHARE
    if lifted.any():
        frames[lifted] = _no_contact(frames[lifted])
    return lifted


def _no_contact(like: Tensor) -> Tensor:
    """Reverberation bands and noise, with captions and a border."""
    down = torch.linspace(0, 1, like.shape[2], device=like.device)[:, None]
    across = torch.linspace(0, 1, like.shape[3], device=like.device)

    def sometimes(high: float) -> Tensor:
        return uniform(like, -high, high).relu()

    bands = (1 + torch.sin(down * uniform(like, 40, 400))) * sometimes(0.6)
    x = sometimes(0.8) ** 2 + sometimes(0.5) * (1 - down) + sometimes(0.2) * torch.randn_like(like)
    x = x + bands * torch.exp(-down / uniform(like, 0.03, 0.3))
    places, strokes = (
        _stretch(like.new_empty(len(like), 1, n, n).uniform_(), like) for n in (8, 96)
    )
    x = x + sometimes(1.5) * (places > 0.8) * (strokes > 0.55)
    from_edge = torch.minimum(0.5 - (down - 0.5).abs(), 0.5 - (across - 0.5).abs())
    return torch.where(from_edge < sometimes(0.15), uniform(like, 0, 0.6), x).clamp(0, 1)


@dataclass(frozen=True)
class Moves:
    """The limits of a random flip, zoom, tilt and shift. Never upside down: the beam is above."""

    zoom: float
    aspect: float
    tilt: float
    shift: float
    flip: bool = True

    def draw(self, like: Tensor) -> Tensor:
        """For each frame, the 2x3 matrix from a moved position to its source, both -1 to 1."""

        def within(limit: float) -> Tensor:
            return uniform(like, -limit, limit)

        zoom = (within(self.zoom) - self.zoom / 4).exp()
        aspect = within(self.aspect).exp()
        angle = within(self.tilt)
        flip = within(1).sign() if self.flip else 1
        cos = zoom * angle.cos()
        sin = zoom * angle.sin()
        across = (flip * aspect * cos, within(self.tilt / 2) - sin, within(self.shift))
        down = (flip * sin, cos / aspect, within(self.shift))
        return torch.cat([*across, *down], dim=1).view(-1, 2, 3)


def move(maps: Tensor, matrix: Tensor, *, warp: float = 0, padding: str = "zeros") -> Tensor:
    knots = affine_grid(matrix, [len(maps), 1, 5, 5], align_corners=True).permute(0, 3, 1, 2)
    grid = _stretch(knots + warp * torch.randn_like(knots), maps).permute(0, 2, 3, 1)
    return grid_sample(maps, grid, padding_mode=padding, align_corners=True)


def refocus(x: Tensor) -> Tensor:
    """Blur or sharpen."""
    return x + uniform(x, -1, 1) * (x - avg_pool2d(x, 3, stride=1, padding=1))


def vary_intensity(x: Tensor, *, haze: float = 0.08) -> Tensor:
    """Vary what a scanner's settings vary: sharpness, grey map, gain, depth gain and noise."""
    x = refocus(x).clamp(1e-4, 1) ** uniform(x, -0.5, 0.4).exp() * uniform(x, -0.3, 0.35).exp()
    x = x * (1 + 0.12 * _stretch(x.new_empty(len(x), 1, 4, 3).normal_(), x))
    x = x + uniform(x, -haze, haze) + uniform(x, 0, haze / 2) * torch.randn_like(x[:1])
    return x.clamp(0, 1)


def vary_scanner(x: Tensor) -> Tensor:
    """Beyond one scanner's settings: its smoothing, its contrast and how deep it sees too."""
    x = x.lerp(avg_pool2d(x, 3, stride=1, padding=1), uniform(x, -1, 1).relu())
    mean = x.mean((2, 3), keepdim=True)
    x = (mean + (x - mean) * uniform(x, -0.2, 0.6).exp()).clamp(0, 1)
    depth = torch.linspace(0, 1, x.shape[2], device=x.device)[:, None]
    faded = uniform(x, -1.5, 1.3).clamp(0, 1) * (8 * (depth - uniform(x, 0.4, 0.9))).sigmoid()
    return vary_intensity(x * (1 - faded))


def grey_ranks(frames: Sequence[Frame]) -> NDArray[np.float64]:
    """For each grey level, the share of these frames' pixels that are darker."""
    counts = np.sum([np.bincount(frame.ravel(), minlength=256) for frame in frames], axis=0)
    return (np.cumsum(counts) - counts / 2) / counts.sum()


def match_histogram(frame: Frame, ranks: NDArray[np.float64], share: float = 1) -> Frame:
    """Moves each grey level this share of the way to the one of equal rank."""
    levels = np.arange(256)
    matched = np.interp(grey_ranks([frame]), ranks, levels)
    return np.rint((1 - share) * levels + share * matched).astype(np.uint8)[frame]


def _standardised(x: Tensor) -> Tensor:
    x = x - x.mean(PIXELS, keepdim=True)
    return x * (x.square().mean(PIXELS, keepdim=True) + 1e-4).rsqrt()


def restyle(frames: Tensor) -> Tensor:
    """As some other scanner might show them. It goes far beyond what one scanner's settings vary.

    Milder changes taught an aligner half as much about real scanners.
    """

    def between(low: float, high: float) -> Tensor:
        return uniform(frames, low, high)

    def field(rows: int, columns: int) -> Tensor:
        knots = frames.new_empty(len(frames), 1, rows, columns).normal_()
        return _stretch(knots, frames if columns > 1 else frames[..., :1])

    # Resolution and filtering: a gain for each band of detail, and a wider beam.
    fine, medium, coarse = (_blurred(frames, width) for width in (2, 4, 16))
    x = coarse + between(-0.5, 0.6).exp() * (medium - coarse)
    x += between(-0.8, 0.9).exp() * (fine - medium) + between(-1.2, 0.9).exp() * (frames - fine)
    x = x.lerp(_blurred(x, (1, 8)), between(-1, 1).relu())

    # Speckle of another grain, which is wider than it is tall and grows with the echo.
    rows = int(frames.shape[2] / 2 ** (2.2 * torch.rand(())))
    grain = field(rows, max(int(rows / 2 ** (2.5 * torch.rand(()))), 2))
    echo = (coarse / coarse.mean(PIXELS, keepdim=True).clamp(min=1e-3)).clamp(min=1e-3)
    strength = between(-0.4, 0.9).relu() * frames.std(PIXELS, keepdim=True)
    x += strength * echo ** between(0, 1) * grain

    # Dynamic range, gain and haze by depth, and a grey map that saturates.
    x = x.clamp(min=1e-3) ** between(-0.7, 0.6).exp()
    x *= (0.3 * field(5, 1) + 0.1 * field(4, 4)).exp()
    x = _standardised(x / x.mean(PIXELS, keepdim=True)) + 0.3 * field(4, 1)
    x = _standardised((x * between(0.1, 0.7)).tanh())
    level = between(0.13, 0.5)
    x = (level + x * (level.sqrt() * between(0.18, 0.42))).clamp(0, 1)
    return torch.where(between(0, 1) < UNCHANGED_SHARE, frames, x)
