"""Reading a table of labels, as people and spreadsheets save it."""

import csv
import io
import math
import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from ustk.runtimes.errors import BadInput

MAX_BYTES = 64 << 20
HEADER_SEARCH_ROWS = 20
ENCODINGS = ["utf-8", "windows-1252"]  # of text with no byte order mark

Lines = Iterator[tuple[int, list[str]]]  # the number and the cells of each


@dataclass(frozen=True)
class Row:
    """One line's filled cells, by lower-case column name."""

    file: Path
    line: int
    cells: dict[str, str]
    columns: tuple[str, ...]  # all that the header names, in its order

    @property
    def source(self) -> str:
        return f"{self.file}, line {self.line}"

    def error(self, cause: str) -> BadInput:
        return BadInput(f"{self.source}: {cause}")

    def number(self, column: str) -> float | None:
        if column not in self.cells:
            return None
        try:
            value = float(self.cells[column].replace(",", ".").replace("\N{MINUS SIGN}", "-"))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise self.error(f"{column} is {self.cells[column]!r}, which is not a number")
        return value


def column_name(name: str) -> str:
    return re.sub(r"[\W_]+", "_", name.lower()).strip("_")


def read_table(path: Path, key: str) -> list[Row]:
    """The rows below the header, which is the first line with a column named `key`."""
    _check_size(path, path.stat().st_size)
    try:
        for lines in _sheets(path) if path.suffix.lower() == ".xlsx" else _readings(path):
            if (rows := _rows(lines, key, path)) is not None:
                return rows
    except csv.Error as error:
        raise BadInput(f"{path} is not a readable table: {error}") from None
    raise BadInput(f"{path} has no column named {key!r} in its first {HEADER_SEARCH_ROWS} rows")


def _check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise BadInput(f"{path} is larger than the limit of {MAX_BYTES >> 20} MiB")


def _readings(path: Path) -> Iterator[Lines]:
    """The text, parted by each separator in turn."""
    from bs4.dammit import UnicodeDammit

    text = UnicodeDammit(path.read_bytes(), user_encodings=ENCODINGS).unicode_markup
    for delimiter in ",;\t|":
        yield _lines(text or "", delimiter)


def _lines(text: str, delimiter: str) -> Lines:
    reader = csv.reader(io.StringIO(text, None), delimiter=delimiter, skipinitialspace=True)
    return ((reader.line_num, cells) for cells in reader)


def _sheets(path: Path) -> list[Lines]:
    from openpyxl import load_workbook

    try:
        with ZipFile(path) as parts:
            _check_size(path, sum(part.file_size for part in parts.infolist()))
        with (
            warnings.catch_warnings(record=True),  # about styles, which do not matter here
            closing(load_workbook(path, read_only=True, data_only=True)) as book,
        ):
            return [_cells(sheet) for sheet in book.worksheets]
    except BadInput:
        raise
    except Exception as error:  # a workbook's zip and XML layers each have errors of their own
        raise BadInput(f"{path} cannot be read as a workbook: {error}") from None


def _cells(sheet: Any) -> Lines:
    sheet.reset_dimensions()  # some programs write them wrongly
    lines = [
        (number, ["" if cell is None else str(cell) for cell in line])
        for number, line in enumerate(sheet.values, start=1)
        if line
    ]
    # A note beside the table is in a column with no name, and has moved no other cell.
    width = max((len(cells) for _, cells in lines), default=0)
    return ((number, cells + [""] * (width - len(cells))) for number, cells in lines)


def _rows(lines: Lines, key: str, path: Path) -> list[Row] | None:
    for number, cells in lines:
        header = [column_name(cell) for cell in cells]
        if key in header:
            break
        if number >= HEADER_SEARCH_ROWS:
            return None
    else:
        return None
    if repeated := [name for name in header if name and header.count(name) > 1]:
        raise BadInput(f"{path} has two columns named {repeated[0]!r}")

    rows, columns = [], tuple(filter(None, header))
    for number, cells in lines:
        filled = {n: c.strip() for n, c in zip(header, cells, strict=False) if n and c.strip()}
        row = Row(path, number, filled, columns)
        if any(cell.strip() for cell in cells[len(header) :]):
            raise row.error("more cells than the header has. Quote any that holds the separator.")
        if filled:
            rows.append(row)
    return rows
