"""Phantoms by kind and seed, in memory or as a dataset folder."""

import csv
from collections.abc import Callable, Sequence
from itertools import cycle
from pathlib import Path

import numpy as np
from PIL import Image

from ustk.data.dataset import LABELS, SHARES, divide
from ustk.folders import new_folder
from ustk.phantoms.acoustics import Tissue, scan
from ustk.phantoms.lesion import breast
from ustk.phantoms.styles import STYLES
from ustk.progress import track
from ustk.runtimes.errors import choose
from ustk.runtimes.resize import Frame

KINDS: dict[str, Callable[[np.random.Generator], Tissue]] = {"lesion": breast}

# Each use draws from a stream of its own, so that no model is judged on a phantom it trained on.
DATASETS, TRAINING, GOLDEN = range(3)


def phantom(kind: str, seed: Sequence[int], style: str = "cart") -> tuple[Frame, Tissue]:
    """One seed gives the same anatomy and speckle in every style."""
    rng = np.random.default_rng(seed)
    tissue = choose(KINDS, kind, "phantom")(rng)
    return choose(STYLES, style, "style")(scan(tissue, rng), rng), tissue


def write_phantoms(
    kind: str, folder: Path, *, count: int, seed: int = 0, styles: Sequence[str] = ("cart",)
) -> None:
    """Write images/, masks/ and labels.csv. The frames take the styles in turn."""
    subjects = [f"{kind}-{seed}-{index:04d}" for index in range(count)]
    splits = divide(set(subjects), SHARES)
    with (
        new_folder(folder) as draft,
        (draft / LABELS).open("w", newline="", encoding="utf-8") as file,
    ):
        (draft / "images").mkdir()
        (draft / "masks").mkdir()
        table = csv.writer(file)
        table.writerow(["image", "mask", "split", "subject", "spacing_mm", "style"])
        for index, style in zip(track(range(count), "Phantoms"), cycle(styles)):
            frame, tissue = phantom(kind, (DATASETS, seed, index), style)
            subject = subjects[index]
            image, mask = f"images/{subject}.png", f"masks/{subject}.png"
            Image.fromarray(frame).save(draft / image)
            Image.fromarray(tissue.mask).convert("L").save(draft / mask)
            table.writerow([image, mask, splits[subject], subject, tissue.spacing_mm, style])
