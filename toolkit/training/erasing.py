"""Negatives of the right organ, made from labelled frames."""

from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter, maximum_filter

from ustk.data.samples import Example

NARROWEST_TISSUE = 0.12  # of a frame's width
STRETCH = (1, 1.8)
SPREAD_SHARE, SPREAD = 0.15, (3, 8)  # stretched this far, it is plain layers, as muscle is


def erased(example: Example, rng: np.random.Generator, *, twin: bool = False) -> Example | None:
    """What the mask marks is covered by the tissue beside it. None if there is too little.

    Its `twin` keeps what is marked and covers all else. It has the same seams and mirrored tissue,
    so that nothing can tell a negative by those.
    """
    assert example.label is not None
    side = example.label.shape[1]
    margin = round(side * rng.uniform(0.03, 0.06))
    covered = maximum_filter(example.label != 0, 2 * margin + 1)
    taken = np.flatnonzero(np.r_[True, covered.any(0), True])
    widest = np.diff(taken).argmax()
    first, width = taken[widest], taken[widest + 1] - taken[widest] - 1
    if width < NARROWEST_TISSUE * side:
        return None

    # To and fro across the free columns, so that each layer of tissue keeps its depth.
    spread = not twin and rng.random() < SPREAD_SHARE
    walked = np.arange(side) / rng.uniform(*SPREAD if spread else STRETCH)
    walked += rng.uniform(0, 2 * width)
    columns = first + abs(walked % (2 * width - 2) - (width - 1))
    left = np.minimum(columns.astype(int), side - 2)
    share = columns - left
    tissue = example.frame[:, left] * (1 - share) + example.frame[:, left + 1] * share
    if rng.random() < 0.7:  # with the shadow or the enhancement behind it
        covered = np.maximum.accumulate(covered, axis=0)
    cover = gaussian_filter((covered | spread).astype(np.float32), margin / 2.5, truncate=2.5)
    if twin:
        cover = 1 - cover
    frame = np.rint(cover * tissue + (1 - cover) * example.frame).astype(np.uint8)
    return replace(example, frame=frame, label=example.label * np.int8(twin))
