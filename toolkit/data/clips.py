"""What every kind of file is read as: 8-bit frames, and where it says that the scan lies."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ustk.data.region import Region
from ustk.runtimes.errors import BadInput, Unavailable, require
from ustk.runtimes.resize import Frame

MAX_PIXELS, MAX_FRAMES = 50_000_000, 1_000_000
SLACK = 2  # pixels, by which scanners and people get a region's edge wrong
NO_ONE_SCALE = (
    "no one ultrasound region holds all that is read, so nothing is measured in millimetres. "
    "Keep the crop inside a region, or give --spacing."
)

Timed = tuple[Frame, float | None]  # with its seconds from the first frame, if the file says


@dataclass(frozen=True)
class Scan:
    """A part of the frame, and the size of its pixels."""

    region: Region | None = None  # None is the whole frame
    spacing_mm: float | None = None  # a pixel's height
    aspect: float = 1  # its width over its height
    doubt: str = ""  # why nothing may be measured with this spacing

    def or_spacing(self, spacing_mm: float | None) -> "Scan":
        """A user's spacing counts only where the file has none that can be used."""
        if spacing_mm and (self.spacing_mm is None or self.doubt):
            return replace(self, spacing_mm=spacing_mm, doubt="")
        return self


@dataclass(frozen=True)
class Clip:
    path: Path
    count: int | None  # of frames. A video's header cannot be relied on for it.
    timed: Callable[[], Iterator[Timed]]  # decodes them one at a time
    scans: tuple[Scan, ...] = (Scan(),)  # the main one first
    expected: int | None = None  # what a video's header says, which is enough for a progress bar
    traces: tuple[tuple[str, Region], ...] = ()  # M-mode and spectral Doppler
    colour: bool = False  # whether frames that are stored in colour are read as RGB

    def frames(self) -> Iterator[Frame]:
        return (frame for frame, _ in self.timed())

    def views(self, crop: Region | None = None) -> list[Scan]:
        """What to read of each frame: the crop, or else each scan. A dual screen has two."""
        if crop:
            return [self._cropped(crop)]
        views: list[Scan] = []
        for scan in self.scans:
            if not any(_coincide(scan.region, view.region) for view in views):
                views.append(scan)
        return views

    def whole(self, crop: Region | None = None) -> Scan:
        """For a model that crops for itself. The scale is its crop's, or one that views share."""
        if crop and (scan := self._cropped(crop)).doubt != NO_ONE_SCALE:
            return replace(scan, region=None)
        return _shared(self.views(), None)

    def _cropped(self, crop: Region) -> Scan:
        boxed = [(scan.region, scan) for scan in self.scans if scan.region]
        if not boxed:
            return replace(self.scans[0], region=crop)
        holders = [pair for pair in boxed if pair[0].grown(SLACK).overlap(crop) == crop.area]
        if holders:
            return replace(min(holders, key=lambda pair: pair[0].area)[1], region=crop)
        for kind, region in self.traces:
            if region.grown(-SLACK).overlap(crop):
                raise BadInput(f"{self.path}: the crop takes in {kind}, which is not a 2D scan")
        if not (touched := [scan for region, scan in boxed if region.overlap(crop)]):
            raise BadInput(f"{self.path}: the crop lies outside every ultrasound region")
        return Scan(crop, None, _shared(touched, crop).aspect, NO_ONE_SCALE)


def _coincide(first: Region | None, second: Region | None) -> bool:
    """Whether one lies mostly in the other, as a colour box or an inset does."""
    return not (first and second) or 2 * first.overlap(second) > min(first.area, second.area)


def _shared(scans: Sequence[Scan], region: Region | None) -> Scan:
    first, *rest = scans
    aspect = first.aspect if all(math.isclose(s.aspect, first.aspect) for s in rest) else 1
    if all((s.spacing_mm, s.aspect) == (first.spacing_mm, aspect) for s in rest):
        return replace(first, region=region)
    return Scan(region, None, aspect, NO_ONE_SCALE)


def aspect_of(width: float | None, height: float | None) -> float:
    """Of a pixel, from its sides in any one unit. It is square unless the file gives both."""
    if width and height and 0 < float(width) / float(height) < math.inf:
        return float(width) / float(height)
    return 1


def check_size(path: Path, width: int, height: int, frames: int = 1) -> None:
    if width * height > MAX_PIXELS:
        raise BadInput(f"{path} is larger than the limit of {MAX_PIXELS:,} pixels")
    if frames > MAX_FRAMES:
        raise BadInput(f"{path} is longer than the limit of {MAX_FRAMES:,} frames")


def require_for(path: Path, what: str, extra: str) -> None:
    try:
        require(extra)
    except Unavailable as error:
        raise Unavailable(f"{path} is {what}: {error}") from None
