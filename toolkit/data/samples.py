"""A frame and its labels, on disk and in memory."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ustk.data.clips import Clip
from ustk.data.frames import frame_at, open_clip
from ustk.data.masks import read_mask
from ustk.data.region import Region
from ustk.data.table import Row
from ustk.progress import track
from ustk.runtimes.errors import BadInput
from ustk.runtimes.manifest import Input
from ustk.runtimes.resize import Frame, require_shape

UNKNOWN = -1
Label = NDArray[np.int8]  # 0 outside, 1 or a class's number inside, UNKNOWN where nobody traced
Points = NDArray[np.floating]  # a row of x, y for each landmark, NaN where it is absent


class Values(NamedTuple):
    truths: NDArray[np.float64]  # NaN where nobody measured
    ranges: NDArray[np.float64]  # of each over its dataset


@dataclass(frozen=True)
class Example:
    """A frame in memory."""

    name: str
    subject: str
    frame: Frame
    label: Label | None = None
    points: Points | None = None
    spacing_mm: float | None = None
    variant: str = ""  # how it differs from the file, if it does
    classes: tuple[int, ...] | None = None
    aspect: float = 1  # a pixel's width over its height, which is `spacing_mm`
    values: Values | None = None
    origin: int = 0  # the place of its sample, among those that it is varied with

    @property
    def labels(self) -> tuple[Any, ...]:
        return self.label, self.points, self.classes, self.values

    @property
    def is_negative(self) -> bool:
        """Whether its mask and landmarks say that there is nothing to find."""
        if self.points is not None and not np.isnan(self.points).all():
            return False
        return self.points is not None if self.label is None else not self.label.any()

    def area_mm2(self, pixels: int) -> float | None:
        return self.spacing_mm and round(pixels * self.spacing_mm**2 * self.aspect, 3)


@dataclass(frozen=True)
class Sample:
    """A frame on disk."""

    name: str
    image: Path
    subject: str
    split: str | None = None
    mask: Path | None = None
    spacing_mm: float | None = None
    traced_columns: tuple[int, int] | None = None
    points: Points | None = None
    row: Row | None = None  # of labels.csv
    classes: tuple[int, ...] | None = None
    crop: Region | None = None
    index: int | None = None  # of the frame, in a file that holds several
    whole: bool = False  # whether to pass over the file's own region
    view: int = 0  # which half of a dual screen
    bits: int | None = None  # that its pixels use, where it stores more
    colour: bool = False  # whether it is read as RGB, if it is stored in colour
    legend: Callable[[Path, int | None], Label] | None = None  # reads a mask of several classes
    values: Values | None = None

    @property
    def source(self) -> str:
        return self.row.source if self.row else str(self.image)

    @property
    def labelled(self) -> bool:
        labels = self.mask, self.points, self.classes, self.values
        return any(label is not None for label in labels)

    @property
    def mask_value(self) -> str | None:
        return self.row.cells.get("mask_value") if self.row else None

    def number(self, column: str) -> float | None:
        return self.row.number(column) if self.row else None

    def load(self) -> Example:
        clip = open_clip(self.image, self.bits, colour=self.colour)
        if self.index is None and not _is_still(clip):
            raise BadInput(
                f"{self.source}: {self.name} holds several frames. Say which in a 'frame' column, "
                "counting from 0."
            )
        frame, _ = frame_at(clip, self.index or 0)
        views = [clip.whole()] if self.whole and not self.crop else clip.views(self.crop)
        scan = views[self.view].or_spacing(self.spacing_mm)
        height, width = frame.shape[:2]
        if (
            self.points is not None
            and ((self.points <= -1) | (self.points > (width, height))).any()
        ):
            raise BadInput(
                f"{self.source}: a landmark lies outside the {width}x{height} image. "
                "Leave both cells of an absent landmark empty."
            )
        label = self._label(self.mask, frame) if self.mask else None
        points = self.points
        if crop := scan.region:
            if not crop.is_inside(width, height):
                raise BadInput(f"{self.source}: the crop is not inside the {width}x{height} image")
            frame, label = frame[crop.slices], None if label is None else label[crop.slices]
            points = None if points is None else points - crop[:2]
            if points is not None and len(views) > 1:  # those of the other half are absent
                points[((points <= -1) | (points > crop[2:])).any(axis=1)] = np.nan
        return Example(
            self.name,
            self.subject,
            frame,
            label,
            points,
            None if scan.doubt else scan.spacing_mm,
            classes=self.classes,
            aspect=scan.aspect,
            values=self.values,
        )

    def _label(self, mask: Path, frame: Frame) -> Label:
        if self.legend:
            label = self.legend(mask, self.index)
        else:
            label = read_mask(mask, self.mask_value, self.index).astype(np.int8)
        if label.shape != frame.shape[:2]:
            raise BadInput(
                f"{self.source}: the mask is {label.shape[1]}x{label.shape[0]} pixels, "
                f"but its image is {frame.shape[1]}x{frame.shape[0]}"
            )
        if self.traced_columns:
            first, last = self.traced_columns
            label[:, :first] = label[:, last + 1 :] = UNKNOWN
        return label


def _is_still(clip: Clip) -> bool:
    """Some sets keep a grey frame's red, green and blue as three slices."""
    if clip.count != 3:
        return clip.count == 1
    first, *rest = clip.frames()
    return all(np.array_equal(first, other) for other in rest)


def read_by(model: Input, samples: Sequence[Sample]) -> list[Sample]:
    """The samples, to be loaded in colour if the model takes it."""
    return [replace(sample, colour=model.colour) for sample in samples]


def check_readable(samples: Sequence[Sample], shape: tuple[int, ...] | None = None) -> None:
    """Meet an unreadable file, or one of the wrong size, now and not after minutes of work."""
    for sample in track(samples, "Reading"):
        frame = sample.load().frame
        if shape:
            require_shape(frame, shape, str(sample.image))
