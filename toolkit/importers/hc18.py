"""HC18: fetal heads, each with the outline of an ellipse."""

import numpy as np
from numpy.typing import NDArray

from ustk.data.samples import Points
from ustk.data.table import read_table
from ustk.importers.cases import Case, Cases, Skipped, Source, by_stem, with_masks
from ustk.runtimes.errors import BadInput


def _filled(outline: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Between its ends in each row or column, which also closes one that the frame's edge cuts."""

    def between_ends(axis: int) -> NDArray[np.bool_]:
        behind = np.flip(np.flip(outline, axis).cumsum(axis), axis)
        return (outline.cumsum(axis) > 0) & (behind > 0)

    return between_ends(0) | between_ends(1)


def _extremes(outline: NDArray[np.bool_]) -> dict[str, Points]:
    points = np.argwhere(outline)[:, ::-1]
    x, y = points.T
    ends = {
        "left": x == x.min(),
        "top": y == y.min(),
        "right": x == x.max(),
        "bottom": y == y.max(),
    }
    return {name: points[at_end].mean(axis=0) for name, at_end in ends.items()}


def hc18(source: Source) -> Cases:
    tables = source.ending(".csv")
    table = source.one(
        "CSV of the training set", [t for t in tables if "test" not in t.name.lower()]
    )
    images = by_stem(source.inside("training_set") or source.pictures)
    for row in read_table(table, key="filename"):
        stem = row.cells.get("filename", "").lower().removesuffix(".png")
        if not {stem, f"{stem}_annotation"} <= images.keys():
            raise row.error(f"the download lacks {stem!r}, or its annotation")
        image, annotation = images[stem], images[f"{stem}_annotation"]
        frame, outline = with_masks(image, [annotation])
        if not outline.any():
            raise BadInput(f"{annotation} holds no outline")
        spacing, subject = row.number("pixel_size_mm"), stem.partition("_")[0]
        yield Case(image.stem, subject, frame, _filled(outline), None, spacing, _extremes(outline))
    yield from (Skipped(path, "the test set has no labels") for path in source.inside("test_set"))
