"""Intima-media thickness: the mean distance between a band's two boundaries."""

from typing import NamedTuple

import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import NDArray

DEGREE = 4
MIN_COLUMNS = 16
TAPER = 0.08  # the share of the band, at each end, where a mask fades out

Line = NDArray[np.floating]  # a row of x, y for each vertex


class Run(NamedTuple):
    """Consecutive rows of one column, and the largest chain of touching runs that ends in them."""

    column: int
    top: int
    end: int
    area: int
    previous: "Run | None"


def largest_band(mask: NDArray[np.bool_]) -> NDArray[np.int_]:
    """Column, top row and end row along the largest connected band. Stray blobs are left out."""
    edges = np.diff(mask.T, axis=1, prepend=False, append=False)
    by_column: dict[int, list[Run]] = {}
    for column, top, _, end in np.argwhere(edges).reshape(-1, 4).tolist():
        touching = [r for r in by_column.get(column - 1, []) if r.top <= end and top <= r.end]
        previous = max(touching, key=lambda run: run.area, default=None)
        area = end - top + (previous.area if previous else 0)
        by_column.setdefault(column, []).append(Run(column, top, end, area, previous))

    runs = (run for column in by_column.values() for run in column)
    run, band = max(runs, key=lambda run: run.area, default=None), []
    while run:
        band.append(run[:3])
        run = run.previous
    return np.array(band[::-1], int).reshape(-1, 3)


def polyline_distance(first: Line, second: Line) -> float:
    """The CUBS measure: the mean, over both lines' vertices, of the distance to the other line."""

    def distances(vertices: Line, line: Line) -> Line:
        offsets, segments = vertices[:, None] - line[:-1], np.diff(line, axis=0)
        along = ((offsets * segments).sum(-1) / (segments**2).sum(-1)).clip(0, 1)
        return np.linalg.norm(offsets - along[..., None] * segments, axis=-1).min(axis=1)

    return float(np.concatenate([distances(first, second), distances(second, first)]).mean())


def thickness_mm(mask: NDArray[np.bool_], pixel_mm: tuple[float, float]) -> float | None:
    """`pixel_mm` is a mask pixel's width and height. None if the band is too short to measure."""
    band = largest_band(mask)
    if len(band) < MIN_COLUMNS:
        return None
    trim = round(TAPER * len(band))
    columns, *boundaries = band[trim:-trim].T
    at = np.linspace(columns[0], columns[-1], 64)
    # The fit also removes the pixels' staircase, whose corners would shorten every distance.
    lines = (np.c_[at, Polynomial.fit(columns, rows, DEGREE)(at)] * pixel_mm for rows in boundaries)
    return polyline_distance(*lines)
