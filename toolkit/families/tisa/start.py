"""Where each candidate's sampler starts: a noised frame and, for a ControlNet, a threshold mask."""

import torch
from torch import Tensor, nn
from torch.nn.functional import max_pool2d

from ustk.families.config import PURE_NOISE, Sampling, View
from ustk.families.contract import SIDE
from ustk.families.evidential import MAP
from ustk.families.layers import Resize
from ustk.families.tisa.diffusion import amplitudes


def threshold_mask(frames: Tensor, cut: Tensor) -> Tensor:
    """What is brighter than `cut`, opened with a 3x3 square."""
    eroded = -max_pool2d(-(frames > cut).float(), 3, stride=1, padding=1)
    return max_pool2d(eroded, 3, stride=1, padding=1)


def start_noise(sampling: Sampling, seed: int, *, shared: bool) -> Tensor:
    """Drawn once and stored, so that a frame gives the same answer in every runtime."""
    shape = (len(sampling.conditions), sampling.runs, SIDE, SIDE)
    noise = torch.randn(shape, generator=torch.Generator().manual_seed(seed))
    return (noise[:, :1].expand(shape) if shared else noise).reshape(-1, 1, SIDE, SIDE)


def first_timesteps(sampling: Sampling) -> Tensor:
    """One for each candidate."""
    return torch.tensor(sampling.timesteps).repeat_interleave(sampling.runs)


def start_amplitudes(sampling: Sampling, first: Tensor) -> tuple[Tensor, Tensor]:
    signal, sigma = amplitudes(first)
    return (0 * signal, 1 + 0 * sigma) if sampling.start == PURE_NOISE else (signal, sigma)


def seen(frame: Tensor, view: View) -> Tensor:
    """A frame of 0 to 1, as one run sees it."""
    frame = frame.flip(3) if view.mirrored else frame
    frame = frame.roll((-view.shift, -view.shift), (2, 3)) if view.shift else frame
    return frame if view.gamma == 1 else frame**view.gamma


def unseen(maps: Tensor, view: View) -> Tensor:
    """A run's maps, of any resolution, back where the frame has them."""
    shifts = [view.shift * side // SIDE for side in maps.shape[2:]]
    maps = maps.roll(shifts, (2, 3)) if view.shift else maps
    return maps.flip(3) if view.mirrored else maps


class NoisedFrame(nn.Module):
    def __init__(self, sampling: Sampling, noise: Tensor) -> None:
        super().__init__()
        self.views, self.conditions = sampling.views, len(sampling.conditions)
        signal, sigma = start_amplitudes(sampling, first_timesteps(sampling))
        self.gain, self.offset = nn.Buffer(2 * signal), nn.Buffer(sigma * noise - signal)

    def forward(self, frame: Tensor) -> Tensor:
        if len(set(self.views)) == 1:
            return self.gain * (frame / 255) + self.offset
        runs = [seen(frame / 255, view) for view in self.views]
        return self.gain * torch.cat(runs * self.conditions) + self.offset


class ThresholdMasks(nn.Module):
    """`native` is the size of a frame that is thresholded first, and resized after."""

    def __init__(self, sampling: Sampling, native: tuple[int, ...] | None) -> None:
        super().__init__()
        self.ratios = nn.Buffer(torch.tensor(sampling.conditions)[:, None, None, None])
        self.resize = Resize(native, (SIDE, SIDE)) if native else nn.Identity()

    def forward(self, frame: Tensor) -> Tensor:
        # A cut between two whole greys is the same number in every runtime.
        cut = (self.ratios * frame.amax(MAP, keepdim=True) + 1e-3).floor() + 0.51
        return self.resize(threshold_mask(frame, cut))
