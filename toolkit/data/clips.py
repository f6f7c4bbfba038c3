"""What every kind of file is read as: 8-bit grey frames, and where it says that the scan lies."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ustk.data.region import Region
from ustk.runtimes.errors import BadInput
from ustk.runtimes.resize import Frame

MAX_PIXELS, MAX_FRAMES = 50_000_000, 1_000_000


@dataclass(frozen=True)
class Scan:
    """A part of the frame, and the size of its pixels."""

    region: Region | None = None  # None is the whole frame
    spacing_mm: float | None = None  # a pixel's height
    aspect: float = 1  # its width over its height
    doubt: str = ""  # why nothing may be measured with this spacing


@dataclass(frozen=True)
class Clip:
    path: Path
    count: int | None  # of frames. A video's header cannot be relied on for it.
    frames: Callable[[], Iterator[Frame]]  # decodes them one at a time
    scans: tuple[Scan, ...] = ()  # the largest first
    expected: int | None = None  # what a video's header says, which is enough for a progress bar

    def scan(self, region: Region | None = None, spacing_mm: float | None = None) -> Scan:
        """The region asked for, or the file's own. The spacing is the file's, if it gives one."""
        own = next((scan for scan in self.scans if _holds(scan.region, region)), Scan())
        region = region or own.region
        if spacing_mm and (own.spacing_mm is None or own.doubt):
            return Scan(region, spacing_mm)
        return Scan(region, own.spacing_mm, own.aspect, own.doubt)


def _holds(outer: Region | None, inner: Region | None) -> bool:
    """Whether the centre of one lies in the other."""
    if outer is None or inner is None:
        return True
    x, y = inner.x + inner.width / 2 - outer.x, inner.y + inner.height / 2 - outer.y
    return 0 <= x < outer.width and 0 <= y < outer.height


def check_size(path: Path, width: int, height: int, frames: int = 1) -> None:
    if width * height > MAX_PIXELS:
        raise BadInput(f"{path} is larger than the limit of {MAX_PIXELS:,} pixels")
    if frames > MAX_FRAMES:
        raise BadInput(f"{path} is longer than the limit of {MAX_FRAMES:,} frames")


def top_byte(values: NDArray[Any], bits: int) -> Frame:
    """Exact for 8-bit greys that were widened, whether by scaling or by shifting."""
    if bits < 8:
        return np.rint(values * (255 / (2**bits - 1))).astype(np.uint8)
    return (values >> (bits - 8)).astype(np.uint8)


def check_scale(path: Path, values: NDArray[Any], bits: int) -> None:
    """A frame that is all but black may be one of fewer bits than its file says."""
    unused = 0 < values.max() < 2 ** (bits - 4)
    if bits > 8 and unused and (values % 257).any():
        raise BadInput(
            f"{path} is {bits}-bit, but its brightest pixel is {values.max()} of {2**bits - 1}, so "
            f"its scale is ambiguous. Save it as 8-bit, or with white at {2**bits - 1}."
        )


def luminance(colours: NDArray[np.uint8]) -> Frame:
    return np.asarray(Image.fromarray(colours).convert("L"))
