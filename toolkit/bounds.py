"""One-sided confidence bounds. A subject's frames are alike, so subjects are what is sampled."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.stats import beta, rankdata, t

from ustk.stats import rank_correlation

CONFIDENCE = 0.95
RESAMPLES = 2000

Values = NDArray[np.float64]


def _by_subject(values: ArrayLike, subjects: Sequence[str]) -> tuple[Values, Values]:
    """Each subject's sum and number of frames, leaving out NaN."""
    known = np.isfinite(values := np.asarray(values, float))
    groups = np.unique(np.asarray(subjects)[known], return_inverse=True)[1]
    return np.bincount(groups, values[known]).astype(float), np.bincount(groups).astype(float)


def _mean_and_error(sums: Values, counts: Values) -> tuple[Values, Values]:
    """The mean over frames and its standard error, of the subjects along the last axis."""
    n, frames = sums.shape[-1], counts.sum(-1)
    mean = sums.sum(-1) / frames
    residuals = sums - np.asarray(mean)[..., None] * counts
    return mean, np.sqrt(n / (n - 1) * np.square(residuals).sum(-1)) / frames


def mean_bound(values: ArrayLike, subjects: Sequence[str], confidence: float = CONFIDENCE) -> float:
    """An upper bound on a mean, by the bootstrap-t, since errors are skewed. NaN of one subject."""
    sums, counts = _by_subject(values, subjects)
    if (n := len(sums)) < 2:
        return math.nan
    mean, error = _mean_and_error(sums, counts)
    if not error:
        return float(mean)
    draws = np.random.default_rng(0).integers(n, size=(min(RESAMPLES, 1 + (1 << 23) // n), n))
    means, errors = _mean_and_error(sums[draws], counts[draws])
    # A draw of subjects that all agree has no spread, and would make the bound infinite.
    shortfalls = (mean - means) / np.maximum(errors, error / n)
    # A sample seldom holds its tail's fair share, so Student's bound counts the worst one twice.
    twice = np.append(np.arange(n), np.argmax(sums - mean * counts))
    padded, spread = _mean_and_error(sums[twice], counts[twice])
    student = padded + t.ppf(confidence, n - 1) * spread
    return float(max(mean + np.quantile(shortfalls, confidence) * error, student))


def rate_bound(events: ArrayLike, subjects: Sequence[str], confidence: float = CONFIDENCE) -> float:
    """An upper bound on a share, even of no events: Jeffreys's, at the effective sample size."""
    sums, counts = _by_subject(events, subjects)
    if (n := len(sums)) < 2:
        return math.nan
    rate, error = (float(each) for each in _mean_and_error(sums, counts))
    # A few events cannot show how they cluster, so one more is supposed to take a whole subject.
    whole = np.square(counts).sum() / counts.sum() ** 2
    padded = rate + (1 - rate) / (n + 1)
    size = min(padded * (1 - rate + 1 / n) / (error**2 + whole / (n + 1)), counts.sum())
    return float(beta.ppf(confidence, size * rate + 0.5, size * (1 - rate) + 0.5))


def difference_bound(
    before: ArrayLike, after: ArrayLike, subjects: Sequence[str], confidence: float = CONFIDENCE
) -> float:
    """An upper bound on the mean of `before - after`, which are paired."""
    drops = np.subtract(before, after, dtype=float)
    if not np.isin(np.append(before, after), (0, 1)).all():
        return mean_bound(drops, subjects, confidence)
    # Answers that are right or wrong: the bounds on losses and on gains, added in quadrature.
    lost, gained = drops > 0, drops < 0
    more_lost = rate_bound(lost, subjects, confidence) - lost.mean()
    fewer_gained = max(gained.mean() - rate_bound(gained, subjects, 1 - confidence), 0)
    return float(drops.mean() + math.hypot(more_lost, fewer_gained))


def rank_bound(
    first: ArrayLike, second: ArrayLike, subjects: Sequence[str], confidence: float = CONFIDENCE
) -> float:
    """A lower bound on Spearman's correlation, whose shortfall from 1 is a mean over frames."""
    if math.isnan(correlation := rank_correlation(first, second)):
        return math.nan
    gaps = np.square(rankdata(first) - rankdata(second))
    if not gaps.any():
        return mean_bound(gaps, subjects) + 1
    return max(1 - (1 - correlation) * mean_bound(gaps / gaps.mean(), subjects, confidence), -1)
