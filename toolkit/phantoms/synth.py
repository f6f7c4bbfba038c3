"""Phantoms by kind and seed, in memory or as a dataset folder."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import cycle
from pathlib import Path

import numpy as np
from PIL import Image

from ustk.data.classes import VERDICTS
from ustk.data.labels import LABELS
from ustk.data.landmarks import LAMINAE
from ustk.data.splits import SHARES, divide
from ustk.folders import new_folder
from ustk.phantoms import carotid, hip, lesion, spine
from ustk.phantoms.acoustics import Tissue, scan
from ustk.phantoms.styles import STYLES
from ustk.progress import track
from ustk.runtimes.errors import choose
from ustk.runtimes.resize import Frame

Draw = Callable[[np.random.Generator], Iterable[Tissue]]  # the frames of one subject

KINDS: dict[str, Draw] = {
    "lesion": lambda rng: [lesion.breast(rng)],
    "carotid": lambda rng: [carotid.artery(rng)],
    "spine": lambda rng: [spine.back(rng)],
    "spine-sweep": spine.sweep,
    "hip": lambda rng: [hip.joint(rng)],
}

# Each use draws from a stream of its own, so that no model is judged on a phantom it trained on.
DATASETS, TRAINING, GOLDEN = range(3)


def subject(kind: str, seed: Sequence[int], style: str = "cart") -> Iterator[tuple[Frame, Tissue]]:
    """One seed gives the same anatomy and speckle in every style."""
    rng, restyle = np.random.default_rng(seed), choose(STYLES, style, "style")
    scans = [(scan(tissue, rng), tissue) for tissue in choose(KINDS, kind, "phantom")(rng)]
    return ((restyle(frame, rng), tissue) for frame, tissue in scans)


def phantom(kind: str, seed: Sequence[int], style: str = "cart") -> tuple[Frame, Tissue]:
    return next(subject(kind, seed, style))


def write_phantoms(
    kind: str, folder: Path, *, count: int, seed: int = 0, styles: Sequence[str] = ("cart",)
) -> int:
    """Write `count` subjects, which take the styles in turn. Returns the number of frames."""
    names = [f"{kind}-{seed}-{index:04d}" for index in range(count)]
    splits, rows = divide(set(names), SHARES), []
    with new_folder(folder) as draft:
        for index, style in zip(track(range(count), "Phantoms"), cycle(styles)):
            name, scans = names[index], list(subject(kind, (DATASETS, seed, index), style))
            for number, (frame, tissue) in enumerate(scans):
                file = f"{name}-{number:02d}.png" if len(scans) > 1 else f"{name}.png"
                row: dict[str, object] = {"image": _save(frame, draft, f"images/{file}")}
                if tissue.mask is not None:
                    row["mask"] = _save(255 * tissue.mask.astype(np.uint8), draft, f"masks/{file}")
                row |= {"split": splits[name], "subject": name}
                rows.append(
                    row | {"spacing_mm": tissue.spacing_mm, "style": style} | _cells(tissue)
                )
        with (draft / LABELS).open("w", newline="", encoding="utf-8") as labels:
            table = csv.DictWriter(labels, list(rows[0]))
            table.writeheader()
            table.writerows(rows)
    return len(rows)


def _save(picture: Frame, folder: Path, name: str) -> str:
    (folder / name).parent.mkdir(exist_ok=True)
    Image.fromarray(picture).save(folder / name)
    return name


def _cells(tissue: Tissue) -> dict[str, str]:
    if tissue.classes:
        scores = {member: f"{points:g}" for member, points in tissue.truth.items()}
        return scores | {"label": VERDICTS[tissue.classes[-1]]}
    numbers = dict(tissue.truth)
    if tissue.points is not None:
        for name, (x, y) in zip(LAMINAE, tissue.points, strict=True):
            numbers |= {f"{name}_x": x, f"{name}_y": y}
    return {name: "" if np.isnan(value) else f"{value:.3f}" for name, value in numbers.items()}
