"""The lines of `run` as a CSV file, with a column for each number."""

import csv
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from ustk.folders import new_file, refuse_foreign_file
from ustk.tasks.base import Result

FIRST = ("input", "frame", "time_s")
FORMULA = ("=", "+", "-", "@", "\t", "\r")  # a spreadsheet would run text that starts so


def _cells(value: Any, column: str = "") -> Iterator[tuple[str, Any]]:
    """What is nested gets a dotted name, such as `areas_px.nerve` or `points.0.1`."""
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _cells(inner, f"{column}.{key}" if column else str(key))
    else:
        yield column, f"'{value}" if isinstance(value, str) and value.startswith(FORMULA) else value


@contextmanager
def result_table(path: Path) -> Iterator[Callable[[Result], None]]:
    """A function that adds a row. Rows wait on disk, since any of them may bring a column."""
    refuse_foreign_file(path, ",".join(FIRST), "a table of ustk run")
    columns = dict.fromkeys(FIRST)
    with new_file(path) as draft, TemporaryFile("w+", dir=draft.parent) as rows:

        def add(result: Result) -> None:
            row = dict(_cells(result))
            columns.update(dict.fromkeys(row))
            rows.write(json.dumps(row) + "\n")

        yield add
        rows.seek(0)
        # Excel takes text for UTF-8 only after a byte order mark.
        with draft.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
            table = csv.DictWriter(file, columns)
            table.writeheader()
            table.writerows(map(json.loads, rows))
