"""From raw maps to a mask, one uncertainty between 0 and 1, and a decision."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from ustk.families.evidential import Evidence
from ustk.runtimes.resize import resize

Score = Callable[[Tensor, Evidence], Tensor]

MAP = (1, 2, 3)
BLANK_BELOW = 2.0  # mean distance from the frame's mean, in grey levels
FINITE_BELOW = 1e30


def min_max_score(logit: Tensor, evidence: Evidence) -> Tensor:
    """TISA's score: uncertainty scaled to its own range, then averaged inside the mask."""
    uncertainty, inside = evidence.uncertainty, (logit > 0).float()
    above_least = uncertainty - uncertainty.amin(MAP, keepdim=True)
    scaled = above_least / above_least.amax(MAP, keepdim=True).clamp(min=1e-12)
    return (scaled * inside).sum(MAP) / inside.sum(MAP).clamp(min=1.0)


def geometric_score(logit: Tensor, evidence: Evidence) -> Tensor:
    """The geometric mean of U / (1 + U) inside the mask, weighted by confidence.

    No single cell can move it far, so it survives int8. One extra cell of uncertainty 1
    makes it rise smoothly to 1 as the mask fades.
    """
    uncertainty, weight = evidence.uncertainty, torch.tanh(logit / 2).relu()
    logarithm = torch.log(uncertainty / (1 + uncertainty))
    return torch.exp((logarithm * weight).sum(MAP) / (weight.sum(MAP) + 1))


class BestCandidate(nn.Module):
    """Lifts a faint peak, so that a doubtful frame shows a region and not a stray pixel or two.

    Uncertainty is scored before the lift, so such a frame is no more likely to be accepted.
    """

    NOTHING_BELOW, LIFTED_TO = -3.0, 3.0

    def forward(self, logit: Tensor) -> Tensor:
        peak = logit.amax(MAP, keepdim=True)
        return logit + (self.LIFTED_TO - peak).relu() * (peak > self.NOTHING_BELOW).float()


class Enlarge(nn.Module):
    """Bilinear upsampling as two matrix products, which OpenVINO runs ten times as fast."""

    def __init__(self, source: int, target: int) -> None:
        super().__init__()
        weights = resize(np.eye(source), (target, source))
        self.down = nn.Buffer(torch.from_numpy(weights))
        self.across = nn.Buffer(torch.from_numpy(weights.T.copy()))

    def forward(self, x: Tensor) -> Tensor:
        return self.down @ x @ self.across


class Decode(nn.Module):
    """Fails closed: a blank frame or a non-finite head empties the mask, which is rejected."""

    def __init__(self, refine: nn.Module, score: Score, threshold: float) -> None:
        super().__init__()
        self.refine, self.score, self.threshold = refine, score, threshold

    def forward(self, head: Tensor, frame: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        logit = head[:, :1]
        contrast = (frame - frame.mean(MAP, keepdim=True)).abs().mean(MAP, keepdim=True)
        finite = head.abs().sum(MAP, keepdim=True) < FINITE_BELOW
        # Floats stand in for booleans, which not every target can combine.
        mask = (self.refine(logit) > 0).float() * (
            (contrast > BLANK_BELOW).float() * finite.float()
        )

        score = self.score(logit, Evidence.from_raw(head[:, 1:]))
        uncertainty = torch.where(mask.sum(MAP) > 0, score, torch.ones_like(score))
        return mask, uncertainty, (uncertainty < self.threshold).float()
