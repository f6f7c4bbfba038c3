"""A model of the time that a layer takes, which is fitted to a target's own where it can be."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import nnls

LANES, DEPTH = 16, 4  # kernels work on this many filters, and input channels, at once
TRUST = 0.3  # in the usual rates, beside one measured layer


class Work(NamedTuple):
    """What a layer does, or the milliseconds that each of those takes."""

    products: float
    values: float  # read and written
    weights: float
    calls: float

    def ms(self, rates: "Work") -> float:
        return sum(amount * rate for amount, rate in zip(self, rates, strict=True))


USUAL = Work(products=1.9e-9, values=5e-8, weights=2e-8, calls=6e-3)  # int8, on one x86 core


def layer_work(inputs: int, filters: int, taps: int, read: int, written: int, slid: int) -> Work:
    """`read` and `written` count its maps' places, and `slid` those at which its kernel is put."""
    weights = -(-inputs // DEPTH) * DEPTH * -(-filters // LANES) * LANES * taps
    return Work(weights * slid, inputs * read + max(filters, LANES) * written, weights, 1)


def fitted_rates(timed: Sequence[tuple[Work, float]]) -> Work:
    """By non-negative least squares, drawn towards the usual rates where the layers cannot tell."""
    timed = [(work, ms) for work, ms in timed if ms > 0]
    if not timed:
        return USUAL
    parts, times = np.array([work for work, _ in timed]) * USUAL, np.array([ms for _, ms in timed])
    scale = float(np.median(times / parts.sum(1)))
    rows = np.vstack([scale * parts / times[:, None], TRUST * np.eye(len(USUAL))])
    factors, _ = nnls(rows, np.concatenate([np.ones(len(times)), np.full(len(USUAL), TRUST)]))
    return Work(*map(float, scale * factors.clip(0.1) * USUAL))
