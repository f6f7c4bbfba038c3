"""From raw maps to a mask, one uncertainty between 0 and 1, and a decision."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from ustk.families.evidential import EVIDENCE_MAPS, MAP, Evidence, is_sound

Score = Callable[[Tensor, Evidence], Tensor]

BACKGROUND_FIRST = (0, 0, 0, 0, 1, 0)  # the padding that gives it its logit of zero
SURE = 1e-6  # the nearest that a probability comes to 0 or 1


def min_max_score(logit: Tensor, evidence: Evidence) -> Tensor:
    """TISA's score: uncertainty scaled to its own range, then averaged inside the mask."""
    uncertainty = evidence.uncertainty
    inside = (logit > 0).float()
    above_least = uncertainty - uncertainty.amin(MAP, keepdim=True)
    scaled = above_least / above_least.amax(MAP, keepdim=True).clamp(min=1e-12)
    return (scaled * inside).sum(MAP) / inside.sum(MAP).clamp(min=1.0)


def geometric_score(logit: Tensor, evidence: Evidence) -> Tensor:
    """The geometric mean of U / (1 + U) inside the mask, weighted by confidence.

    No single cell can move it far, so it survives int8. One extra cell of uncertainty 1
    makes it rise smoothly to 1 as the mask fades.
    """
    uncertainty = evidence.uncertainty
    weight = torch.tanh(logit / 2).relu()
    logarithm = torch.log(uncertainty / (1 + uncertainty))
    return torch.exp((logarithm * weight).sum(MAP) / (weight.sum(MAP) + 1))


def strongest(logits: Tensor) -> Tensor:
    return logits if logits.shape[1] == 1 else logits.amax(1, keepdim=True)


def class_numbers(logits: Tensor) -> Tensor:
    """From a logit for each structure, against the background's zero. A tie goes to the first."""
    if logits.shape[1] == 1:
        return (logits > 0).float()
    return pad(logits, BACKGROUND_FIRST).argmax(1, keepdim=True).float()


def worst_class(score: Score, logits: Tensor, evidence: Evidence) -> Tensor:
    """The highest score of any class of one frame, or a large, sure class would hide the others.

    A class counts by W / (W + 1) for its weight of W cells, so that a speck fades in smoothly.
    """
    odds = (pad(logits, BACKGROUND_FIRST) - strongest(logits).relu()).exp()
    shares = (odds[:, 1:] / odds.sum(1, keepdim=True)).transpose(0, 1).clamp(SURE, 1 - SURE)
    weight = (2 * shares - 1).relu().sum(MAP)
    own = score(shares.log() - (1 - shares).log(), evidence)
    return (own * weight / (weight + 1)).amax(0, keepdim=True)


class BestCandidate(nn.Module):
    """Lifts a faint peak, so that a doubtful frame shows a region and not a stray pixel or two.

    Uncertainty is scored before the lift, so such a frame is no more likely to be accepted.
    """

    NOTHING_BELOW = -3.0
    LIFTED_TO = 3.0

    def forward(self, logit: Tensor) -> Tensor:
        peak = logit.amax(MAP, keepdim=True)
        return logit + (self.LIFTED_TO - peak).relu() * (peak > self.NOTHING_BELOW).float()


class Decode(nn.Module):
    """Fails closed: a blank frame or a non-finite head empties the mask, which is rejected."""

    def __init__(self, refine: nn.Module, score: Score, threshold: float) -> None:
        super().__init__()
        self.refine = refine
        self.score = score
        self.threshold = threshold

    def forward(self, head: Tensor, frame: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        structures = head.shape[1] - EVIDENCE_MAPS
        logits = head[:, :structures]
        mask = class_numbers(self.refine(logits)) * is_sound(head, frame)
        evidence = Evidence.from_raw(head[:, structures:])
        score = self.score(strongest(logits), evidence)
        if structures > 1:
            score = torch.maximum(score, worst_class(self.score, logits, evidence))
        uncertainty = torch.where(mask.sum(MAP) > 0, score, torch.ones_like(score))
        return mask, uncertainty, (uncertainty < self.threshold).float()
