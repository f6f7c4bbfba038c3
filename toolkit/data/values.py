"""Numbers as labels: a column for each value that a model measures."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ustk.data.dataset import Dataset
from ustk.data.samples import Values
from ustk.data.table import Row, column_name
from ustk.progress import printable, status

MISSING = {"", "-", "na", "n/a", "nan", "null", "none", "#n/a"}
# Both 1,234 and 1.234 are a thousand times more in one country than in another.
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
DECIMAL = re.compile(r"[+-]?\d*([.,])\d+([eE][+-]?\d+)?")


def _column(rows: Sequence[Row], column: str) -> list[float]:
    """NaN where a cell is empty. The column as a whole must say what a comma or a point means."""
    cells = [row.cells.get(column, "") for row in rows]
    sure = (DECIMAL.fullmatch(cell) for cell in cells if not GROUPED.fullmatch(cell))
    hundreds = any(re.fullmatch(r"[+-]?\d{3}", cell) for cell in cells)  # as in 987 beside 1.234
    decimal_mark = {match[1] for match in sure if match} or ({""} if hundreds else {"."})
    numbers = []
    for row, cell in zip(rows, cells, strict=True):
        if (grouped := GROUPED.fullmatch(cell)) and grouped[1] not in decimal_mark:
            raise row.error(
                f"{column} is {cell!r}, in which {grouped[1]!r} may mark thousands or decimals. "
                "Write no thousands separator, and one decimal mark throughout."
            )
        number = None if cell.casefold() in MISSING else row.number(column)
        numbers.append(math.nan if number is None else number)
    return numbers


def _range(truths: NDArray[np.float64]) -> float:
    """Of the middle 95%, so that one mistyped cell does not make every error look small."""
    if not truths.size:
        return math.nan
    return float(np.ptp(np.percentile(truths, (2.5, 97.5), method="nearest")) or np.ptp(truths))


def with_values(dataset: Dataset, names: Sequence[str]) -> Dataset:
    """The dataset labelled by these columns, or unlabelled if it has none of them."""
    columns = [column_name(name) for name in names]
    rows = [sample.row for sample in dataset.samples if sample.row]
    samples = dataset.without_masks().samples
    if not set(columns).isdisjoint(dataset.columns):
        if absent := [column for column in columns if column not in dataset.columns]:
            note = f"{rows[0].file} has no column {', '.join(absent)}, so that goes unscored"
            status.print(printable(note))
        truths = np.array([_column(rows, column) for column in columns]).T
        ranges = np.array([_range(column[np.isfinite(column)]) for column in truths.T])
        samples = [
            replace(sample, values=None if np.isnan(own).all() else Values(own, ranges))
            for sample, own in zip(samples, truths, strict=True)
        ]
    return Dataset(dataset.folder, samples, "value", f"the columns {', '.join(columns)}")
