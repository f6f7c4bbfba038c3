"""Choosing the few frames of a gate that an emulator has the time for."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import islice

import numpy as np

from ustk.data.samples import Example
from ustk.parity.comparison import Comparison
from ustk.parity.yardstick import Yardstick

CLEAR = 0.2  # the least distance of an uncertainty from the threshold, as a share of it
REJECTED_SHARE = 0.25
SPARES = 3  # frames drawn for each that is wanted


def _drawn(places: Sequence[int], count: int) -> list[int]:
    """The middle of each of `count` equal parts, and then spares from either side of those."""
    steps = np.arange(SPARES * count).reshape(count, SPARES).T[np.roll(np.arange(SPARES), -1)]
    ranks = (steps.ravel() + 0.5) * len(places) / max(SPARES * count, 1)
    return list(dict.fromkeys(places[int(rank)] for rank in ranks))


def typical(
    frames: Sequence[Comparison],
    examples: Iterable[Example],
    count: int,
    *,
    threshold: float,
    yardstick: Yardstick,
    is_stable: Callable[[Example], bool],
) -> list[Example]:
    """Frames from the best simulated to the worst, so that their mean stands for the whole.

    Among so few, one toss-up would decide the verdict. So those are the last to be taken.
    """

    def is_clear(frame: Comparison) -> bool:
        doubt = frame.uncertainty
        near = doubt is not None and math.isclose(doubt.expected, threshold, rel_tol=CLEAR)
        return frame.same_answer and not (near or frame.flipped or frame.tied)

    def has_result(frame: Comparison) -> bool:
        accepted = frame.accepted is None or frame.accepted.expected
        return bool(accepted) and not all(np.isnan(row).all() for row in frame.agreement.values())

    ranked = sorted(range(len(frames)), key=lambda p: yardstick.in_limits(frames[p].agreement))
    results = [p for p in ranked if has_result(frames[p])]
    others = [p for p in ranked if not has_result(frames[p])]
    few = min(len(others), max(int(REJECTED_SHARE * count), count - len(results)))
    groups = []
    for places, wanted in ((results, min(count - few, len(results))), (others, few)):
        clear = [p for p in places if is_clear(frames[p])]
        groups.append((_drawn(clear if len(clear) >= wanted else places, wanted), wanted))
    needed = {place for places, _ in groups for place in places}
    kept = {place: example for place, example in enumerate(examples) if place in needed}
    chosen = []
    for places, wanted in groups:
        stable = islice((place for place in places if is_stable(kept[place])), wanted)
        chosen += [*dict.fromkeys([*stable, *places])][:wanted]
    return [kept[place] for place in chosen]
