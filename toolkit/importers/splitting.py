"""Splits in which a subject's frames, and near-copies of them, stay together."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.ndimage import gaussian_filter

from ustk.data.splits import divide
from ustk.runtimes.resize import Frame

SHARES = {"train": 0.65, "val": 0.12, "test": 0.23}
SIDE, BLUR = 32, 3


def signature(frame: Frame) -> NDArray[np.float32]:
    """A thumbnail less its shading, which all scans share, and of length 1 whatever the gain.

    It is coarser than a near-copy's, so that two pictures of one lesion are alike too.
    """
    small = np.asarray(
        Image.fromarray(frame).resize((SIDE, SIDE), Image.Resampling.BOX), np.float32
    )
    detail = (small - gaussian_filter(small, BLUR)).ravel()
    return detail / max(np.linalg.norm(detail), 1)


def splits_of(subjects: Sequence[str], given: Sequence[str | None]) -> list[str]:
    """A layout's own splits are kept, but a subject that straddles them goes to the earliest."""
    if not all(given):
        dealt = divide(set(subjects), SHARES)
        return [dealt[subject] for subject in subjects]
    order, earliest = list(SHARES), dict[str, str]()
    for subject, split in zip(subjects, map(str, given), strict=True):
        earliest[subject] = min(earliest.get(subject, split), split, key=order.index)
    # A layout with no test split reports its results on the other, so that is its test.
    renamed = {} if "test" in given else {"val": "test"}
    return [renamed.get(earliest[subject], earliest[subject]) for subject in subjects]
