"""The statistics that evaluation and the gate share."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import spearmanr

RESAMPLES = 2000


def rank_correlation(first: ArrayLike, second: ArrayLike) -> float:
    """Spearman's. NaN where either side is constant or not finite."""
    pair = np.array([first, second], dtype=float)
    if not np.isfinite(pair).all() or (pair == pair[:, :1]).all(axis=1).any():
        return math.nan
    return float(spearmanr(*pair).statistic)


def mean_interval(values: ArrayLike, subjects: Sequence[str]) -> tuple[float, float]:
    """A 95% bootstrap interval of the mean. It resamples subjects, whose frames are alike."""
    groups = np.unique(subjects, return_inverse=True)[1]
    sums, counts = np.bincount(groups, np.asarray(values, float)), np.bincount(groups)
    rng = np.random.default_rng(0)
    draws = (rng.integers(len(sums), size=len(sums)) for _ in range(RESAMPLES))
    low, high = np.percentile(
        [sums[draw].sum() / counts[draw].sum() for draw in draws], (2.5, 97.5)
    )
    return float(low), float(high)


def show(value: object) -> str:
    """A metric or an interval, as people read it."""
    if isinstance(value, tuple | list):
        return " to ".join(map(show, value))
    if isinstance(value, float):
        return f"{value:.3f}"
    return "not defined" if value is None else str(value)
