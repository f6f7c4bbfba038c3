"""Reading labels.csv as people and spreadsheets save it."""

import csv
import io
import math
import re
from dataclasses import dataclass
from pathlib import Path

from ustk.runtimes.errors import BadInput

MAX_BYTES = 64 << 20
HEADER_SEARCH_ROWS = 20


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
            value = float(self.cells[column].replace(",", "."))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise self.error(f"{column} is {self.cells[column]!r}, which is not a number")
        return value


def column_name(cell: str) -> str:
    return re.sub(r"[\W_]+", "_", cell.lower()).strip("_")


def read_table(path: Path, key: str) -> list[Row]:
    """The rows below the header, which is the first line with a column named `key`."""
    if path.stat().st_size > MAX_BYTES:
        raise BadInput(f"{path} is larger than the limit of {MAX_BYTES >> 20} MiB")
    try:
        text = path.read_text(encoding="utf-8-sig")
        for delimiter in ",;\t|":
            if (rows := _rows(text, delimiter, key, path)) is not None:
                return rows
    except UnicodeDecodeError:
        raise BadInput(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8'.") from None
    except csv.Error as error:
        raise BadInput(f"{path} is not a readable table: {error}") from None
    raise BadInput(f"{path} has no column named {key!r} in its first {HEADER_SEARCH_ROWS} rows")


def _rows(text: str, delimiter: str, key: str, path: Path) -> list[Row] | None:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    for cells in reader:
        header = [column_name(cell) for cell in cells]
        if key in header:
            break
        if reader.line_num >= HEADER_SEARCH_ROWS:
            return None
    else:
        return None
    if repeated := [name for name in header if name and header.count(name) > 1]:
        raise BadInput(f"{path} has two columns named {repeated[0]!r}")

    rows, columns = [], tuple(filter(None, header))
    for cells in reader:
        filled = {n: c.strip() for n, c in zip(header, cells, strict=False) if n and c.strip()}
        row = Row(path, reader.line_num, filled, columns)
        if any(cell.strip() for cell in cells[len(header) :]):
            raise row.error(f"more cells than the header has. Quote any that holds {delimiter!r}.")
        if filled:
            rows.append(row)
    return rows
