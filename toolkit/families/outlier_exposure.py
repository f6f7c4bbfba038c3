"""Outlier exposure: fitting a rejector, on a frozen detector's features of augmented frames."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import dropout1d, softplus

from ustk.data.samples import Example
from ustk.families.rejector import ERASED, OTHER, Rejector
from ustk.progress import track
from ustk.runtimes.errors import BadInput
from ustk.training.augmentation import (
    Moves,
    grey_ranks,
    match_histogram,
    move,
    stack_frames,
    vary_scanner,
)
from ustk.training.erasing import erased, pasted
from ustk.training.sampling import CPU, draw

BATCH = 16
TWIN_SHARE = 0.2
# Brightness and depth must not give another organ away, or a new scanner's would pass.
MATCHED, CROPPED = (0.5, 1.0), (0.55, 1.0)
MOVES = (0.4, 0.25, 0.15, 0.15)  # at full strength
# A new scanner's good frames must fall on the side of the detector's own, so those vary most.
OWN_STRENGTH, OTHER_STRENGTH = (0.3, 1.0), (0.0, 0.7)
UNFOUND_WEIGHT = 0.1  # of another organ's frame in which the detector finds nothing anyway
STEPS, ROWS, LEARNING_RATE, DECAY, DROPOUT = 2000, 64, 3e-3, 0.1, 0.25
# Another organ is told surely, so its logit counts steeply once it is clear, but not so that int8's
# noise in it could flip a firm decision. Tissue with nothing in it is a matter of degree.
GAIN, MARGIN = {OTHER: 2.5, ERASED: 0.3}, {OTHER: 1.0, ERASED: 0.0}
SURELY = 1.5  # past the margin

Look = Callable[[Tensor], tuple[Tensor, Tensor]]  # frames to pooled features and uncertainties


@dataclass(frozen=True)
class Seen:
    features: Tensor
    weights: Tensor

    def rows(self) -> Tensor:
        return self.features[torch.multinomial(self.weights, ROWS, replacement=True)]


def _one(examples: Sequence[Example]) -> Example:
    return draw(examples, (), 1)[0]


def _joined(*parts: Seen | None) -> Seen:
    found = [part for part in parts if part]
    return Seen(torch.cat([p.features for p in found]), torch.cat([p.weights for p in found]))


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


def _in_greys_of(example: Example, other: Example, rng: np.random.Generator) -> Example:
    frame = match_histogram(example.frame, grey_ranks([other.frame]), rng.uniform(*MATCHED))
    return replace(example, frame=frame)


def _shallower(example: Example, rng: np.random.Generator) -> Example:
    share = rng.uniform(*CROPPED)
    height, width = (round(share * side) for side in example.frame.shape)
    top, left = rng.uniform((0, 0), (0.25, 1)) * np.subtract(example.frame.shape, (height, width))
    return replace(example, frame=example.frame[int(top) :, int(left) :][:height, :width])


def _fitted(contrasts: dict[int, tuple[Seen, Seen]]) -> Rejector:
    """For each kind, from the frames to keep and its negatives."""
    every = torch.cat([each.features[::4] for pair in contrasts.values() for each in pair])
    mean, spread = every.mean((0, 1)), every.std((0, 1)) + 0.01
    rejector = Rejector(len(mean))
    optimizer = torch.optim.AdamW(rejector.parameters(), LEARNING_RATE, weight_decay=DECAY)
    annealing = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, STEPS)
    for _ in range(STEPS):
        for kind, (kept, negatives) in contrasts.items():
            chosen = torch.randint(len(kept.features), (ROWS,))
            rows = torch.cat([kept.features[chosen], negatives.rows()])
            rows = dropout1d(((rows - mean) / spread).mT, DROPOUT).mT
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
    """On about `count` frames of each sort. Each set of `others` counts alike."""
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)

    def own() -> Example | None:
        [example] = draw(real, phantoms, 1)
        twin = erase and rng.random() < TWIN_SHARE and erased(example, rng, twin=True)
        return twin or example

    def emptied() -> Example | None:
        return erased(_one(real), rng)

    def moved() -> Example | None:
        onto = emptied()
        return onto and pasted(_one(real), onto, rng)

    def foreign() -> Example:
        return _one(others[int(rng.integers(len(others)))])

    kept = _joined(_seen(look, own, count, OWN_STRENGTH))
    contrasts = {}
    if erase:
        if not (seen := _seen(look, emptied, count, OWN_STRENGTH)):
            raise BadInput(
                "the masks leave too little tissue beside them to erase them with. Drop --erase. "
                "--resume keeps any steps that were taken."
            )
        contrasts[ERASED] = kept, Seen(seen.features, torch.ones_like(seen.weights))
        if others:
            kept = _joined(kept, seen, _seen(look, moved, count, OWN_STRENGTH))
    if not others:
        return _fitted(contrasts)

    def mildly(pick: Callable[[], Example], count: int) -> Seen:
        return _joined(_seen(look, pick, count, OTHER_STRENGTH))

    sets = [mildly(partial(_one, each), -(-count // len(others))) for each in others]
    as_other = mildly(lambda: _in_greys_of(_one(real), foreign(), rng), count // 2)
    as_own = mildly(lambda: _in_greys_of(_shallower(foreign(), rng), _one(real), rng), count)
    rejector = _fitted(contrasts | {OTHER: (_joined(kept, as_other), _joined(*sets, as_own))})
    logits = (rejector.logits(each.features, len(each.features))[:, OTHER] for each in sets)
    if all(each.median() > SURELY for each in logits):
        return rejector
    # A set may differ by its greys alone, as scans of a wrong gain do. Then nothing is disguised.
    return _fitted(contrasts | {OTHER: (kept, _joined(*sets))})
