"""Selection against a plain NumPy statement of each rule."""

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from ustk.families.tisa import Sampling
from ustk.families.tisa.selection import SelectLandmarks, SelectMask

cases = given(seed=st.integers(0, 2**31), m=st.integers(1, 4), n=st.integers(1, 4))
T_MODEL = 0.47


def picked(kind, m, n, spread, paper, *arrays):
    sampling = Sampling(
        conditions=(50,) * m, runs=n, steps=1, spread_threshold=spread, quorum=0 if paper else 0.75
    )
    tensors = (torch.tensor(a, dtype=torch.float32).flatten(0, 1) for a in arrays)
    results = kind(None, sampling, T_MODEL, paper).pick(*tensors)
    return {name: value[0].numpy() for name, value in zip(kind.OUTPUTS, results, strict=False)}


def eligible(model, prediction, spread):
    passing = [c for c in range(len(model)) if model[c] < T_MODEL and prediction[c] < spread]
    return bool(passing), passing or list(range(len(model)))


@pytest.mark.parametrize("paper", [True, False])
@settings(max_examples=200)
@cases
def test_masks(paper, seed, m, n):
    rng = np.random.default_rng(seed)
    masks = rng.random((m, n, 1, 4, 4)) < rng.choice([0, 0.8, 0.95, 1], (m, 1, 1, 1, 1))
    scores = np.where(masks.any((2, 3, 4)), rng.integers(1, 8, (m, n)) / 8, 1)  # with ties

    prediction = [1 - runs.all(0).sum() / max(runs.any(0).sum(), 1) for runs in masks]
    accepted, conditions = eligible(scores.mean(1), prediction, 0.31)
    c = min(conditions, key=lambda c: prediction[c] if paper else c)
    run = scores[c].argmin()

    actual = picked(SelectMask, m, n, 0.31, paper, masks, scores)
    assert (actual["accepted"], actual["chosen"]) == (accepted, c * n + run)
    assert (actual["uncertainty"] < T_MODEL) == accepted
    np.testing.assert_array_equal(actual["mask"], masks[c, run])


def test_an_averaged_mask_is_that_of_the_runs_mean_once_they_are_mirrored_back():
    def decode(head, frame):
        return (head > 0).float(), head.mean((1, 2, 3)).sigmoid(), None

    heads = torch.randn(4, 1, 6, 6, generator=torch.Generator().manual_seed(0))
    heads[:2] += 9  # too uncertain, by this decoder
    sampling = Sampling(conditions=(10, 50), runs=2, steps=1, averaged=True)
    mask, _, accepted, chosen, *_ = SelectMask(decode, sampling, 0.9, False)(heads, None)
    assert accepted and chosen >= 2
    assert mask[0].bool().equal(heads[2] + heads[3].flip(2) > 0)


@pytest.mark.parametrize("paper", [True, False])
@settings(max_examples=200)
@cases
def test_landmarks(paper, seed, m, n):
    rng = np.random.default_rng(seed)
    present = (rng.random((m, 1, 4)) < 0.7) ^ (rng.random((m, n, 4)) < 0.04)
    points = (100 + rng.normal(0, 4, (m, n, 4, 2))) * present[..., None]
    scores = np.where(present.any(2), rng.uniform(0, 0.8, (m, n)), 1)

    distance = np.linalg.norm(points - points.mean(1, keepdims=True), axis=3)
    backed = present & (paper | (present.mean((0, 1)) >= 0.75))
    always = backed.all(1)
    prediction = [
        distance[c][:, always[c]].mean()
        if always[c].any() and (always[c] == backed[c].any(0)).all()
        else np.inf
        for c in range(m)
    ]
    accepted, conditions = eligible(scores.mean(1), prediction, 4)
    c = min(conditions, key=lambda c: -always[c].sum() if paper else scores[c].mean())
    nearest = (distance[c] + 1e-3 * np.arange(n)[:, None]).argmin(0)  # the first of near ties

    actual = picked(SelectLandmarks, m, n, 4, paper, points, present, scores)
    assert (actual["accepted"], actual["chosen"] // n) == (accepted, c)
    assert (actual["uncertainty"] < T_MODEL) == accepted
    np.testing.assert_array_equal(actual["present"], always[c])
    expected = points[c, nearest, range(4)] * always[c, :, None]
    np.testing.assert_allclose(actual["points"], expected, atol=1e-4)
