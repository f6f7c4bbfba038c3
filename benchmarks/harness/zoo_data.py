"""The zoo's datasets: the public ones, and four that are made from them."""

import csv
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter

from harness import public

# Of one luma, so that a frame turned grey holds nothing of its class.
TOWARDS, AWAY = (230, 55, 30), (30, 116, 240)

Cells = dict[str, str]


def rows_of(folder: Path) -> list[Cells]:
    with (folder / "labels.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def _linked(name: str, folder: Path) -> Iterator[Cells]:
    """A public set's rows, as seen from `folder`."""
    (folder / name).unlink(missing_ok=True)
    (folder / name).symlink_to(public(name).resolve())
    for row in rows_of(public(name)):
        yield row | {column: f"{name}/{row[column]}" for column in ("image", "mask", "subject")}


def _only(row: Cells, *columns: str) -> Cells:
    return {column: row[column] for column in ("image", "split", "subject", *columns)}


def lesions(folder: Path) -> Iterator[Cells]:
    for name in ("breast", "busi", "uclm"):
        yield from (_only(row, "mask", "label") | {"set": name} for row in _linked(name, folder))


def findings(folder: Path) -> Iterator[Cells]:
    yield from (_only(row, "label") for row in _linked("busi", folder))
    yield from (_only(row) | {"label": "normal"} for row in _linked("breast-normal", folder))


def head_size(folder: Path) -> Iterator[Cells]:
    """The circumference of the ellipse that has the mask's moments."""
    for row in _linked("hc18", folder):
        inside = np.asarray(Image.open(folder / row["mask"])).nonzero()
        a, b = 2 * np.sqrt(np.linalg.eigvalsh(np.cov(inside))) * float(row["spacing_mm"])
        length = np.pi * (3 * (a + b) - np.sqrt((3 * a + b) * (a + 3 * b)))
        yield _only(row) | {"circumference_mm": f"{length:.1f}"}


def doppler(folder: Path) -> Iterator[Cells]:
    """`busi` under simulated flow of both directions. The class is the one that has more."""
    random = np.random.default_rng(0)
    for index, row in enumerate(rows_of(public("busi"))):
        pixels = np.array(Image.open(public("busi") / row["image"]).convert("RGB"))
        flow = gaussian_filter(random.standard_normal(pixels.shape[:2]), 6, mode="wrap")
        flow = flow / flow.std() + random.choice((-1, 1)) * random.uniform(0.05, 0.4)
        shown = np.abs(flow) > np.quantile(np.abs(flow), 0.9)
        pixels[shown] = np.where(flow[shown, None] > 0, TOWARDS, AWAY)
        Image.fromarray(pixels).save(folder / f"{index}.png", compress_level=1)
        label = "towards" if np.sign(flow[shown]).sum() > 0 else "away"
        yield _only(row) | {"image": f"{index}.png", "label": label}


MADE = {"lesions": lesions, "findings": findings, "head-size": head_size, "doppler": doppler}


def dataset(name: str, work: Path) -> Path:
    """Its folder, which is made in `work` the first time if it is not a public set."""
    if name not in MADE:
        return public(name)
    if not (table := work / name / "labels.csv").exists():
        table.parent.mkdir(parents=True, exist_ok=True)
        rows = list(MADE[name](table.parent))
        with table.open("w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
    return table.parent
