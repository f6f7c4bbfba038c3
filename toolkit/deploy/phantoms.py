"""The data that an export uses when the user gives none."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from ustk.data.dataset import Dataset, open_dataset
from ustk.data.region import Region
from ustk.data.variants import COUNTS
from ustk.models.config import Recipe
from ustk.phantoms.synth import DATASETS, phantom, write_phantoms
from ustk.progress import status
from ustk.runtimes.resize import Frame, resize

STYLES = ("cart", "cart", "cart", "handheld")


def on_screen(scan: Frame, frame_size: tuple[int, int], roi: Region | None) -> Frame:
    """The frame of a scanner that shows `scan` in its region, and black around it."""
    roi = roi or Region(0, 0, *frame_size)
    frame = np.zeros((*frame_size[::-1], *scan.shape[2:]), np.uint8)
    frame[roi.slices] = np.rint(resize(scan, (roi.height, roi.width)))
    return frame


@contextmanager
def phantom_dataset(kind: str, recipe: Recipe) -> Iterator[Dataset]:
    status.print(f"No --data: simulating {COUNTS.phantoms} {kind} phantoms")
    with TemporaryDirectory(prefix="ustk-") as scratch:
        folder = Path(scratch, "phantoms")
        if recipe.frame_size:
            folder.mkdir()
            for index, style in zip(range(COUNTS.phantoms), cycle(STYLES)):
                scan = phantom(kind, (DATASETS, 0, index), style)[0]
                frame = on_screen(scan, recipe.frame_size, recipe.roi)
                Image.fromarray(frame).save(folder / f"{kind}-{index:04d}.png")
        else:
            write_phantoms(kind, folder, count=COUNTS.phantoms, styles=STYLES)
        yield open_dataset(folder)
