"""Landmark labels: a pair of columns, <name>_x and <name>_y, for each."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ustk.data.dataset import Dataset
from ustk.data.samples import Sample

LAMINAE = ("left_outer", "left_inner", "right_inner", "right_outer")


def landmark_names(dataset: Dataset) -> tuple[str, ...]:
    columns = dataset.columns
    return tuple(c[:-2] for c in columns if c.endswith("_x") and f"{c[:-2]}_y" in columns)


def with_landmarks(dataset: Dataset, names: Sequence[str]) -> Dataset:
    """The dataset labelled by these landmarks, or unlabelled if it lacks a column of theirs."""
    listed = set(names) <= set(landmark_names(dataset))
    samples = [
        replace(s, mask=None, points=np.array([_point(s, n) for n in names]) if listed else None)
        for s in dataset.samples
    ]
    columns = ", ".join(f"{name}_x, {name}_y" for name in names)
    return Dataset(dataset.folder, samples, "landmarks", f"the columns {columns}")


def _point(sample: Sample, name: str) -> tuple[float, float]:
    x, y = sample.number(f"{name}_x"), sample.number(f"{name}_y")
    assert sample.row
    if (x, y) == (0, 0):  # far more often a mark for an absent one than the frame's corner
        raise sample.row.error(f"{name} is at 0, 0. Leave both cells empty if it is absent.")
    if x is not None and y is not None:
        return x, y
    if (x, y) != (None, None):
        raise sample.row.error(f"give both {name}_x and {name}_y, or neither if it is absent")
    return math.nan, math.nan


def mirror_order(names: Sequence[str]) -> list[int] | None:
    """Which landmark each becomes in a mirror, if the words left and right in the names say."""
    other = {"left": "right", "right": "left"}
    twins = [re.sub(r"(?<![a-z])(left|right)(?![a-z])", lambda m: other[m[0]], n) for n in names]
    known = twins != list(names) and set(twins) == set(names)
    return [names.index(twin) for twin in twins] if known else None
