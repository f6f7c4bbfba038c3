"""Reading the table that lists a dataset's frames."""

import re
from dataclasses import replace
from pathlib import Path, PurePath

from ustk.data.listing import say_unlisted, subjects_of
from ustk.data.region import Region
from ustk.data.samples import Sample
from ustk.data.splits import SHARES
from ustk.data.table import Row, read_table
from ustk.runtimes.errors import BadInput

LABELS = "labels.csv"
TABLES, UNREAD_TABLES = (LABELS, "labels.tsv", "labels.xlsx"), ("labels.xls", "labels.ods")
SPLIT_SPELLINGS = {"training": "train", "valid": "val", "validation": "val", "testing": "test"}
CROP_COLUMNS = ("crop_left", "crop_top", "crop_width", "crop_height")
# The first of these that a table has is its subject.
SUBJECT_COLUMNS = (
    "subject",
    r"(subject|patient|participant|pat|pt)_?(id|no|nr|number|code)",
    r"patients?|participants?|subjects|pid|mrn|patient_?name|case_?id",
)
FRAME_NUMBER = re.compile(r"(\d{1,9})([.,]0*)?")


def labels_file(folder: Path) -> Path | None:
    present = {path.name.lower(): path for path in sorted(folder.iterdir(), reverse=True)}
    found = next((present[name] for name in (*TABLES, *UNREAD_TABLES) if name in present), None)
    if found and found.name.lower() in UNREAD_TABLES:
        raise BadInput(f"{found} is in a format that ustk does not read. Save it as xlsx or CSV.")
    return found


def listed(labels: Path) -> list[Sample]:
    """A sample for each row."""
    rows = read_table(labels, key="image")
    if not rows:
        raise BadInput(f"{labels} lists no frames")
    found = (c for name in SUBJECT_COLUMNS for c in rows[0].columns if re.fullmatch(name, c))
    if (column := next(found, None)) and column != "subject":
        for row in (row for row in rows if column in row.cells):
            row.cells["subject"] = row.cells[column]
    samples = [_sample(row, labels.parent) for row in rows]
    if not column and samples[0].split is None:
        subjects = subjects_of([PurePath(sample.subject) for sample in samples])
        samples = [
            replace(s, subject=subject) for s, subject in zip(samples, subjects, strict=True)
        ]
    by_subject: dict[str, Sample] = {}
    by_image: dict[tuple[Path, int | None], Sample] = {}
    for sample in samples:
        if (sample.split is None) != (samples[0].split is None):
            raise BadInput(f"{sample.source}: give every row a split, or none")
        if (twin := by_image.setdefault((sample.image, sample.index), sample)) is not sample:
            raise BadInput(f"{sample.source}: {sample.name} is listed already, at {twin.source}")
        if (first := by_subject.setdefault(sample.subject, sample)).split != sample.split:
            raise BadInput(
                f"{sample.source}: subject {sample.subject!r} is in {sample.split}, "
                f"but also in {first.split} at {first.source}"
            )
    say_unlisted(labels, (path for s in samples for path in (s.image, s.mask) if path))
    return samples


def _sample(row: Row, folder: Path) -> Sample:
    paths = {c: row.cells[c].replace("\\", "/") for c in ("image", "mask") if c in row.cells}
    if "image" not in paths:
        raise row.error("the 'image' cell is empty")
    for column, name in paths.items():
        if not (folder / name).is_file():
            raise row.error(f"the {column} {name!r} is not a file in {folder}")

    split = row.cells.get("split", "").lower()
    split = SPLIT_SPELLINGS.get(split, split)
    if split and split not in SHARES:
        raise row.error(f"the split is {split!r}, but must be train, val or test")
    spacing = row.number("spacing_mm")
    if spacing is not None and spacing <= 0:
        raise row.error(f"spacing_mm is {spacing}, but must be above zero")
    if (bits := row.number("bits")) not in (None, *range(8, 17)):
        raise row.error(f"bits is {bits:g}, but must be from 8 to 16")

    traced = None
    first, last = row.number("label_x0"), row.number("label_x1")
    if first is not None or last is not None:
        if first is None or last is None or not 0 <= first <= last:
            raise row.error("label_x0 and label_x1 must both be columns, the smaller first")
        traced = (int(first), int(last))
    return Sample(
        name=paths["image"],
        image=folder / paths["image"],
        subject=(" ".join(row.cells.get("subject", "").split()) or paths["image"]).casefold(),
        split=split or None,
        mask=folder / paths["mask"] if "mask" in paths else None,
        spacing_mm=spacing,
        traced_columns=traced,
        row=row,
        crop=_crop(row),
        bits=int(bits) if bits else None,
        index=int(digits[1])
        if (digits := FRAME_NUMBER.fullmatch(row.cells.get("frame", "")))
        else None,
    )


def _crop(row: Row) -> Region | None:
    given = [int(number) for number in map(row.number, CROP_COLUMNS) if number is not None]
    if given and (len(given) < len(CROP_COLUMNS) or min(given) < 0 or 0 in given[2:]):
        raise row.error(f"a crop needs all of {', '.join(CROP_COLUMNS)}, in pixels, and an area")
    return Region(*given) if given else None
