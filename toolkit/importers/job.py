"""The table of layouts, and writing any of them as a dataset."""

import csv
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ustk.data.copies import joined_subjects
from ustk.data.dataset import open_dataset
from ustk.data.labels import LABELS
from ustk.folders import new_folder
from ustk.importers import authors, breast, carotid, hc18
from ustk.importers.cases import Case, Cases, Skipped, Source
from ustk.importers.splitting import signature, splits_of
from ustk.progress import track
from ustk.runtimes.errors import BadInput, choose

LAYOUTS: dict[str, Callable[[Source], Cases]] = {
    "breast": breast.breast,
    "busi": breast.busi,
    "uclm": breast.uclm,
    "bus-uclm": breast.uclm,
    "hc18": hc18.hc18,
    "carotid": carotid.cyprus,
    "cyprus": carotid.cyprus,
    "cubs": carotid.cubs,
    "tisa": authors.tisa,
    "trust": authors.trust,
}


def _plain(name: str) -> str:
    """A name that no spreadsheet reads as a formula, and that every file system takes."""
    return re.sub(r"^\W|[^\w ().-]", "_", name)[:100]


def _shrunk(case: Case, max_side: int) -> Case:
    if (scale := max_side / max(case.frame.shape)) >= 1:
        return case
    before = case.frame.shape[::-1]
    size = (max(round(before[0] * scale), 1), max(round(before[1] * scale), 1))

    def resized(values: Any) -> Any:
        return np.asarray(Image.fromarray(values).resize(size, Image.Resampling.BILINEAR))

    scales, traced = np.divide(size, before), case.traced_columns
    return replace(
        case,
        frame=resized(case.frame),
        mask=None if case.mask is None else resized(case.mask.astype(np.float32)) > 0.5,
        spacing_mm=case.spacing_mm and case.spacing_mm / scales[1],
        landmarks={name: (point + 0.5) * scales - 0.5 for name, point in case.landmarks.items()},
        traced_columns=traced
        and (int(np.ceil(traced[0] * scales[0])), int(traced[1] * scales[0]) - 1),
    )


def _write(case: Case, name: str, folder: Path) -> dict[str, str]:
    """Returns its row. Pictures are written anew, and so carry none of the source's metadata."""
    row = {"image": f"images/{name}.png"}
    Image.fromarray(case.frame).save(folder / row["image"])
    if case.mask is not None:
        row["mask"] = f"masks/{name}.png"
        (folder / "masks").mkdir(exist_ok=True)
        Image.fromarray(255 * case.mask.astype(np.uint8)).save(folder / row["mask"])
    numbers = {"spacing_mm": case.spacing_mm, "imt_mm": case.imt_mm}
    numbers |= zip(("label_x0", "label_x1"), case.traced_columns or (), strict=False)
    for landmark, (x, y) in case.landmarks.items():
        numbers |= {f"{landmark}_x": x, f"{landmark}_y": y}
    cells = {k: "" if np.isnan(v) else f"{v:.6g}" for k, v in numbers.items() if v is not None}
    return (
        row | {"split": "", "subject": ""} | ({"label": case.label} if case.label else {}) | cells
    )


def import_set(
    layout: str, source: Path, folder: Path, *, max_side: int | None, lesions_only: bool
) -> dict[str, Any]:
    cases, rows = choose(LAYOUTS, layout, "set")(Source(source)), []
    names, subjects, given, signatures, skipped = set[str](), [], [], [], []
    with new_folder(folder) as draft:
        (draft / "images").mkdir()
        for case in track(cases, "Importing"):
            if isinstance(case, Skipped):
                skipped.append({"input": str(case.path), "reason": case.reason})
            elif not (lesions_only and case.label == "normal"):
                options = (_plain(case.name) + (f"-{n}" if n > 1 else "") for n in count(1))
                name = next(option for option in options if option.lower() not in names)
                names.add(name.lower())
                rows.append(_write(_shrunk(case, max_side) if max_side else case, name, draft))
                subjects.append(_plain(case.subject).casefold())
                given.append(case.split)
                signatures.append(signature(case.frame))
        if not rows:
            raise BadInput(f"{source} holds no labelled frame in the layout of {layout}")
        joined = joined_subjects(subjects, signatures, mirrored=False)
        for row, subject, split in zip(rows, joined, splits_of(joined, given), strict=True):
            row |= {"split": split, "subject": subject}
        with (draft / LABELS).open("w", newline="", encoding="utf-8") as labels:
            table = csv.DictWriter(labels, list({column: None for row in rows for column in row}))
            table.writeheader()
            table.writerows(rows)
        open_dataset(draft)  # a value that a dataset may not hold stops the import
    return {
        "data": str(folder),
        "set": layout,
        "frames": len(rows),
        "subjects": len(set(joined)),
        "joined_by_near_copies": len(set(subjects)) - len(set(joined)),
        "splits": dict(Counter(row["split"] for row in rows)),
        "skipped": skipped,
    }
