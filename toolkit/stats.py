"""The statistics that evaluation and the gate share."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import spearmanr

RESAMPLES = 2000

Interval = tuple[float, float]


def rank_correlation(first: ArrayLike, second: ArrayLike) -> float:
    """Spearman's. NaN where either side is constant or not finite."""
    pair = np.array([first, second], dtype=float)
    if not np.isfinite(pair).all() or (pair == pair[:, :1]).all(axis=1).any():
        return math.nan
    return float(spearmanr(*pair).statistic)


def weighted_mean(values: ArrayLike, weights: ArrayLike) -> float:
    return float(np.average(values, weights=weights)) if np.any(weights) else math.nan  # type: ignore[arg-type]


def bootstrap(figure: Callable[[Any], float], subjects: Sequence[str]) -> Interval | None:
    """A 95% interval of a figure of weighted frames. It resamples subjects, so one has none."""
    names, groups = np.unique(subjects, return_inverse=True)
    if len(names) < 2:
        return None
    rng = np.random.default_rng(0)
    draws = (rng.integers(len(names), size=len(names)) for _ in range(RESAMPLES))
    values = [figure(np.bincount(draw, minlength=len(names))[groups]) for draw in draws]
    low, high = np.nanpercentile(values, (2.5, 97.5))
    return float(low), float(high)


def mean_interval(
    values: ArrayLike, subjects: Sequence[str], weights: ArrayLike = 1
) -> Interval | None:
    own = np.asarray(values, float), np.asarray(weights)
    return bootstrap(lambda drawn: weighted_mean(own[0], drawn * own[1]), subjects)


def bland_altman(pairs: Sequence[tuple[float, float]]) -> dict[str, Any]:
    """How measured values agree with true ones. A figure is None where there are too few."""
    values, truths = np.reshape(pairs, (-1, 2)).T
    errors, several = values - truths, len(pairs) > 1
    limits = errors.mean() + np.array([-1.96, 1.96]) * errors.std(ddof=1) if several else None
    varied = len(pairs) > 2 and np.ptp(values) and np.ptp(truths)
    return {
        "measured": len(pairs),
        "mean_error": float(np.abs(errors).mean()) if pairs else None,
        "correlation": float(np.corrcoef(values, truths)[0, 1]) if varied else None,
        "bias": float(errors.mean()) if pairs else None,
        "limits_of_agreement": None if limits is None else limits.tolist(),
    }


def show(value: object) -> str:
    """A metric or an interval, as people read it."""
    if isinstance(value, tuple | list):
        return " to ".join(map(show, value))
    if isinstance(value, float):
        return f"{value:.3f}"
    return "not defined" if value is None else str(value)
