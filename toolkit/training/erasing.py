"""Negatives of the right organ, and more frames with a finding, made from labelled frames."""

from dataclasses import replace

import numpy as np
from scipy.ndimage import affine_transform, center_of_mass, gaussian_filter, maximum_filter

from ustk.data.samples import Example

NARROWEST_TISSUE = 0.12  # of a frame's width
STRETCH = (1, 1.8)
SPREAD_SHARE, SPREAD = 0.15, (3, 8)  # stretched this far, it is plain layers, as muscle is
ZOOM = (-0.9, 0.3)  # in logarithms
LEAST_SIZE, MOST_SIZE = 0.06, 0.5  # of a pasted finding, as shares of a frame's side
CENTRES = (0.175, 0.15), (0.6, 0.85)  # its highest and leftmost place, and its lowest and rightmost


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


def pasted(example: Example, onto: Example, rng: np.random.Generator) -> Example:
    """Copy-paste augmentation: what the mask marks, with its rim, at another size and place."""
    assert example.label is not None
    marked, side = example.label != 0, len(example.label)
    if not (size := np.sqrt(marked.mean())):
        return example
    zoom = np.clip(np.exp(rng.uniform(*ZOOM)), min(1, LEAST_SIZE / size), MOST_SIZE / size)
    offset = center_of_mass(marked) - side * rng.uniform(*CENTRES) / zoom
    cover = gaussian_filter(maximum_filter(marked, side // 13).astype(np.float32), side / 80)
    frame, cover, label = (
        affine_transform(each, [1 / zoom] * 2, offset, order=order)
        for each, order in ((example.frame, 1), (cover, 1), (example.label, 0))
    )
    rim = cover * (label == 0)
    gain = np.clip(((onto.frame * rim).sum() + 1) / ((frame * rim).sum() + 1), 0.6, 1.6)
    blend = cover * np.minimum(gain * frame, 255) + (1 - cover) * onto.frame
    return replace(example, frame=np.rint(blend).astype(np.uint8), label=label)
