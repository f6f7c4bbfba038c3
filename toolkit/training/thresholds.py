"""Fitting a model's rejection thresholds on frames from the scanner that it knows."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import t as student

from ustk.data.samples import Sample, read_by
from ustk.data.variants import with_variants
from ustk.export.pipeline import Pipeline
from ustk.progress import track

ACCEPTED_SHARE = 0.9
LEAST_THRESHOLD = 1e-6
FEW_SUBJECTS = 20


def uncertainties(
    pipeline: Pipeline, samples: Sequence[Sample], names: Sequence[str] = ("uncertainty",)
) -> list[list[float]]:
    """For each frame in which it finds something, the least value of each of these tensors."""
    examples = with_variants(read_by(pipeline.input, samples), paint=False)
    pools = (pipeline.pool(e.frame) for e in track(examples, "Fitting thresholds"))
    rows = ([float(pool[name].min()) for name in names] for pool in pools)
    return [row for row in rows if row[0] < 1]


def bound(values: Sequence[float], samples: Sequence[Sample], share: float) -> float:
    """A value that this share of new frames should stay below."""
    if not values:  # a model that finds nothing on `val` has earned no trust
        return LEAST_THRESHOLD
    logarithms = np.log(np.maximum(values, LEAST_THRESHOLD))
    found = np.quantile(logarithms, share)
    subjects = len({sample.subject for sample in samples})
    if 2 < subjects < FEW_SUBJECTS:
        # The next subject often lies beyond the worst of a few, so take a prediction bound.
        reach = student.ppf(share, subjects - 1) * np.sqrt((subjects + 1) / (subjects - 1))
        found = max(found, logarithms.mean() + reach * logarithms.std())
    return float(np.exp(found))
