"""The bounds hold about as often as they claim. benchmarks/bounds.py has more kinds and draws."""

import numpy as np
import pytest
from scipy.stats import norm

from ustk.bounds import mean_bound, rate_bound


@pytest.mark.parametrize(
    ("bound", "shape", "truth"),
    [
        (mean_bound, lambda z: np.exp(z / 2), np.exp(1 / 8)),
        (rate_bound, lambda z: z > norm.isf(0.15), 0.15),
    ],
)
def test_a_bound_holds_in_95_of_100_draws_of_subjects_whose_frames_are_alike(bound, shape, truth):
    rng, subjects = np.random.default_rng(0), np.repeat(np.arange(40), 5)
    draws = (0.8 * rng.normal(size=40)[subjects] + 0.6 * rng.normal(size=200) for _ in range(400))
    held = np.mean([bound(shape(draw), subjects) >= truth for draw in draws])
    assert 0.925 <= held <= 0.985
