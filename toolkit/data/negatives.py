"""Negatives: frames in which nothing should be found. They need no labels."""

from collections.abc import Sequence
from pathlib import Path

from ustk.data.dataset import open_dataset
from ustk.data.samples import Sample
from ustk.data.splits import of_split
from ustk.progress import printable, status

TAKEN = LABELLED, ERASED = "data", "erased"  # names for the negatives that no folder holds


def open_negatives(folders: Sequence[Path], *, whole: bool = False) -> dict[str, list[Sample]]:
    """Each folder's frames, without their masks, under a name that gives no path away."""
    sets: dict[str, list[Sample]] = {}
    for folder in {folder.resolve(): folder for folder in folders}.values():
        name = folder.resolve().name
        name = f"{name}-{len(sets) + 1}" if name in (*sets, *TAKEN) else name
        sets[name] = open_dataset(folder, whole=whole).without_masks().samples
    return sets


def in_split(sets: dict[str, list[Sample]], split: str) -> dict[str, list[Sample]]:
    """A set that is too small to divide, such as one clip, serves whole."""
    chosen = {}
    for name, samples in sets.items():
        chosen[name] = of_split(samples, split)
        if not chosen[name]:
            status.print(printable(f"{name} has no {split!r} split, so all its frames are used"))
            chosen[name] = samples
    return chosen
