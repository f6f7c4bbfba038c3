"""Dividing samples by a column of their table, such as the scanner that made them."""

from collections import defaultdict
from collections.abc import Sequence

from ustk.data.labels import LABELS
from ustk.data.samples import Sample
from ustk.data.table import column_name
from ustk.runtimes.errors import BadInput

DEFAULT_COLUMN, NO_COLUMN = "scanner", "none"
UNNAMED = "(empty)"
MOST_GROUPS = 200


def column_for(samples: Sequence[Sample], asked: str | None) -> str | None:
    """The column that `--by` names, or else `scanner` if there is one."""
    columns = row.columns if (row := samples[0].row) else ()
    column = column_name(asked or DEFAULT_COLUMN)
    if column in columns:
        return column
    if asked and column != NO_COLUMN:
        where = f"{row.file} has only {', '.join(columns)}" if row else f"there is no {LABELS}"
        raise BadInput(f"--by {asked} needs a column of that name, but {where}")
    return None


def groups_of(samples: Sequence[Sample], column: str) -> dict[str, list[int]]:
    """The places of each group's samples. Letter case and spaces do not part a group."""
    names, groups = dict[str, str](), defaultdict[str, list[int]](list)
    for place, sample in enumerate(samples):
        name = " ".join(sample.row.cells.get(column, "").split()) if sample.row else ""
        groups[names.setdefault(name.casefold(), name or UNNAMED)].append(place)
    if len(groups) > MOST_GROUPS:
        raise BadInput(
            f"the column {column!r} makes {len(groups)} groups, and at most {MOST_GROUPS} can be "
            f"judged. Give --by another column, or {NO_COLUMN}."
        )
    return dict(sorted(groups.items()))
