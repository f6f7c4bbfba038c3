"""Outlier exposure: fitting a rejector, on a frozen detector's features of augmented frames."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import dropout, softplus

from ustk.data.samples import Example
from ustk.families.rejector import ERASED, OTHER, Rejector
from ustk.progress import track
from ustk.runtimes.errors import BadInput
from ustk.training.augmentation import Moves, move, stack_frames, vary_scanner
from ustk.training.erasing import erased
from ustk.training.sampling import CPU, draw

BATCH = 16
TWIN_SHARE = 0.2
MOVES = (0.4, 0.25, 0.15, 0.15)  # at full strength
# A new scanner's good frames must fall on the side of the detector's own, so those vary most.
OWN_STRENGTH, OTHER_STRENGTH = (0.3, 1.0), (0.0, 0.7)
UNFOUND_WEIGHT = 0.1  # of another organ's frame in which the detector finds nothing anyway
STEPS, ROWS, LEARNING_RATE, DECAY, DROPOUT = 2000, 64, 3e-3, 0.1, 0.2
# Another organ is told surely, so its logit counts steeply once it is clear. Tissue with nothing
# in it is a matter of degree, which the detector's own uncertainty knows as well.
GAIN, MARGIN = {OTHER: 4.0, ERASED: 0.3}, {OTHER: 2.5, ERASED: 0.0}

Look = Callable[[Tensor], tuple[Tensor, Tensor]]  # frames to pooled features and uncertainties


@dataclass(frozen=True)
class Seen:
    features: Tensor
    weights: Tensor

    def rows(self) -> Tensor:
        return self.features[torch.multinomial(self.weights, ROWS, replacement=True)]


def _seen(
    look: Look, pick: Callable[[], Example | None], count: int, strengths: tuple[float, float]
) -> Seen | None:
    """Of about so many augmented frames. None if nothing could be picked."""
    batches = []
    for _ in track(range(-(-count // BATCH)), "Fitting the rejector"):
        if examples := [example for _ in range(BATCH) if (example := pick())]:
            x, strength = stack_frames(examples, CPU), float(torch.empty(()).uniform_(*strengths))
            zoom, aspect, tilt, shift = (strength * limit for limit in MOVES)
            matrix = Moves(zoom, aspect, tilt, shift).draw(x)
            padding = "reflection" if torch.rand(()) < 0.5 else "zeros"
            x = move(x, matrix, warp=0.02 * strength, padding=padding)
            batches.append(look(255 * x.lerp(vary_scanner(x), strength)))
    if not batches:
        return None
    features, uncertainties = map(torch.cat, zip(*batches, strict=True))
    return Seen(features, torch.where(uncertainties < 1, 1, UNFOUND_WEIGHT))


def _fitted(contrasts: dict[int, tuple[Tensor, Seen]]) -> Rejector:
    """For each kind, from the features of the frames to keep and those of its negatives."""
    every = torch.cat([each for kept, seen in contrasts.values() for each in (kept, seen.features)])
    mean, spread = every.mean(0), every.std(0) + 0.01
    rejector = Rejector(len(mean))
    optimizer = torch.optim.AdamW(rejector.parameters(), LEARNING_RATE, weight_decay=DECAY)
    annealing = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, STEPS)
    for _ in range(STEPS):
        for kind, (kept, negatives) in contrasts.items():
            rows = torch.cat([kept[torch.randint(len(kept), (ROWS,))], negatives.rows()])
            rows = dropout((rows - mean) / spread, DROPOUT)
            good, bad = rejector.logits(rows, len(rows))[:, kind].chunk(2)
            (softplus(good) + softplus(-bad)).mean().backward()
        optimizer.step()
        optimizer.zero_grad()
        annealing.step()
    with torch.no_grad():
        rejector.hidden.weight /= spread
        rejector.hidden.bias.sub_(rejector.hidden.weight @ mean)
        for kind in contrasts:
            rejector.gain[kind] = GAIN[kind]
            rejector.bias[kind] -= MARGIN[kind]
    return rejector


def fit_rejector(
    look: Look,
    real: Sequence[Example],
    phantoms: Sequence[Example],
    others: Sequence[Sequence[Example]],
    *,
    erase: bool,
    count: int,
    seed: int,
) -> Rejector:
    """On `count` frames of each sort. Each set of `others` counts alike, whatever its size."""
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)

    def own() -> Example | None:
        [example] = draw(real, phantoms, 1)
        twin = erase and rng.random() < TWIN_SHARE and erased(example, rng, twin=True)
        return twin or example

    def emptied() -> Example | None:
        return erased(draw(real, (), 1)[0], rng)

    def other() -> Example:
        return draw(others[int(rng.integers(len(others)))], (), 1)[0]

    kept = _seen(look, own, count, OWN_STRENGTH)
    assert kept
    contrasts, organ = {}, kept.features
    if erase:
        if not (seen := _seen(look, emptied, count, OWN_STRENGTH)):
            raise BadInput(
                "the masks leave too little tissue beside them to erase them with. Drop --erase. "
                "--resume keeps any steps that were taken."
            )
        contrasts[ERASED] = organ, Seen(seen.features, torch.ones_like(seen.weights))
        organ = torch.cat([organ, seen.features])
    if others and (seen := _seen(look, other, count, OTHER_STRENGTH)):
        contrasts[OTHER] = organ, seen
    return _fitted(contrasts)
