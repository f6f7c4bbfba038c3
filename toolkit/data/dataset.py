"""Datasets: a folder with labels.csv, or a plain folder of frames, split by subject."""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ustk.data.clips import Clip
from ustk.data.copies import joined_subjects, signature
from ustk.data.frames import count_frames, frame_at, kind_of, open_clip
from ustk.data.listing import find_frames, say_unlisted, subjects_of
from ustk.data.masks import read_mask
from ustk.data.region import Region
from ustk.data.table import Row, read_table
from ustk.progress import track
from ustk.runtimes.errors import BadInput, UstkError
from ustk.runtimes.manifest import Input
from ustk.runtimes.resize import Frame, require_shape

LABELS = "labels.csv"
TABLES, UNREAD_TABLES = (LABELS, "labels.tsv", "labels.xlsx"), ("labels.xls", "labels.ods")
SHARES = {"train": 0.5, "val": 0.2, "test": 0.3}
SPLIT_SPELLINGS = {"training": "train", "valid": "val", "validation": "val", "testing": "test"}
MOST_OF_A_CLIP = 200  # frames. Its neighbours are near-copies.

CROP_COLUMNS = ("crop_left", "crop_top", "crop_width", "crop_height")
# The first of these that a table has is its subject.
SUBJECT_COLUMNS = (
    "subject",
    r"(subject|patient|participant|pat|pt)_?(id|no|nr|number|code)",
    r"patients?|participants?|subjects|pid|mrn|patient_?name|case_?id",
)
FRAME_NUMBER = re.compile(r"(\d{1,9})([.,]0*)?")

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


@dataclass(frozen=True)
class Dataset:
    folder: Path
    samples: list[Sample]
    label: str = "mask"
    label_columns: str = "a 'mask' column"

    @property
    def columns(self) -> tuple[str, ...]:
        return row.columns if (row := self.samples[0].row) else ()

    def read_by(self, model: Input) -> "Dataset":
        return replace(self, samples=read_by(model, self.samples))

    def without_masks(self) -> "Dataset":
        """For reading frames alone: only a task knows how many classes a mask may have."""
        return replace(self, samples=[replace(sample, mask=None) for sample in self.samples])

    def title(self, split: str) -> str:
        return f"{self.folder.resolve().name}, {split.lower()}"

    def split(self, name: str, *, labelled: bool = False) -> list[Sample]:
        """The samples of `train`, `val`, `test` or `all`. There is at least one."""
        if not (samples := of_split(self.samples, name)):
            raise BadInput(
                f"{self.folder} has no frames in its {name.lower()!r} split. Add frames from "
                f"more subjects (near-copies count as one), or set the 'split' column of {LABELS}."
            )
        unlabelled = next((sample for sample in samples if not sample.labelled), None)
        if labelled and unlabelled:
            raise BadInput(
                f"{unlabelled.source if unlabelled.row else self.folder}: {unlabelled.name} has "
                f"no {self.label}. This command needs {LABELS} to give that for each frame, in "
                f"{self.label_columns}."
            )
        return samples


def of_split(samples: Sequence[Sample], name: str) -> list[Sample]:
    name = name.lower()
    if name not in (*SHARES, "all"):
        raise BadInput(f"there is no split {name!r}. Choose from: train, val, test, all")
    return [sample for sample in samples if name in (sample.split, "all")]


def read_by(model: Input, samples: Sequence[Sample]) -> list[Sample]:
    """The samples, to be loaded in colour if the model takes it."""
    return [replace(sample, colour=model.colour) for sample in samples]


def check_readable(samples: Sequence[Sample], shape: tuple[int, ...] | None = None) -> None:
    """Meet an unreadable file, or one of the wrong size, now and not after minutes of work."""
    for sample in track(samples, "Reading"):
        frame = sample.load().frame
        if shape:
            require_shape(frame, shape, str(sample.image))


def labels_file(folder: Path) -> Path | None:
    present = {path.name.lower(): path for path in sorted(folder.iterdir(), reverse=True)}
    found = next((present[name] for name in (*TABLES, *UNREAD_TABLES) if name in present), None)
    if found and found.name.lower() in UNREAD_TABLES:
        raise BadInput(f"{found} is in a format that ustk does not read. Save it as xlsx or CSV.")
    return found


def open_dataset(folder: Path, *, whole: bool = False) -> Dataset:
    """`whole` is for a model with its crop built in, which takes a scanner's frame as it is."""
    if not folder.is_dir():
        raise BadInput(f"{folder} is not a folder. Give a folder of frames, or one with {LABELS}.")
    if labels := labels_file(folder):
        samples = [sample for row in listed(labels) for sample in _each_mask(row)]
    else:
        samples = _unlisted(folder)
    views = _with_splits(list(_each_view(samples)))
    if whole:
        return Dataset(folder, [replace(each, whole=True) for each in views if not each.view])
    return Dataset(folder, views)


def _unlisted(folder: Path) -> list[Sample]:
    names = [path.relative_to(folder) for path in find_frames(folder)]
    samples = []
    for name, subject in zip(track(names, "Listing"), subjects_of(names), strict=True):
        file = Sample(name.as_posix(), folder / name, subject)
        if (clip := open_clip(file.image)).count == 1:
            samples.append(file)
        else:
            count = count_frames(clip)
            samples += _frames(file, range(0, count, -(-count // MOST_OF_A_CLIP)))
    return samples


def _frames(file: Sample, indices: range) -> list[Sample]:
    return [replace(file, name=f"{file.name} frame {index}", index=index) for index in indices]


def _each_mask(row: Sample) -> list[Sample]:
    """A row that names no frame, and has a mask of each, is all of them."""
    with suppress(UstkError):  # loading it will name the fault
        if row.mask and row.index is None and row.mask.suffix.lower() != ".png":
            count = open_clip(row.mask).count or 1
            if count > 1 and count == count_frames(open_clip(row.image)):
                return _frames(row, range(count))
    return [row]


def _each_view(samples: Sequence[Sample]) -> Iterator[Sample]:
    """Both halves of a dual screen."""

    @cache
    def count_views(image: Path) -> int:
        with suppress(UstkError):  # loading it will name the fault
            if kind_of(image) == "dicom":
                return len(open_clip(image).views())
        return 1

    for sample in samples:
        yield sample
        for view in range(1, 1 if sample.crop else count_views(sample.image)):
            yield replace(sample, name=f"{sample.name} view {view}", view=view)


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


def _with_splits(samples: list[Sample]) -> list[Sample]:
    """Divide the subjects that have no split. A missing `val` is taken from `train`."""
    if samples[0].split is None:
        dealt, shares = samples, SHARES
    elif all(sample.split != "val" for sample in samples):
        dealt, shares = [s for s in samples if s.split == "train"], {"train": 0.8, "val": 0.2}
    else:
        return samples
    joined = _joined_by_copies(dealt)
    splits = divide(set(joined.values()), shares)
    if len(splits) == 1 and "test" in shares:
        splits = dict.fromkeys(splits, "test")  # where the gate can say what is wrong with it
    return [
        replace(sample, subject=(subject := joined[sample.subject]), split=splits[subject])
        if sample.subject in joined
        else sample
        for sample in samples
    ]


def _joined_by_copies(samples: Sequence[Sample]) -> dict[str, str]:
    """Each subject's name, once those that share a near-copy are one."""
    subjects, signatures = [], []
    for sample in track(samples, "Finding near-copies"):
        with suppress(UstkError):  # loading it will name the fault
            signatures.append(signature(replace(sample, mask=None).load().frame))
            subjects.append(sample.subject)
    joined = joined_subjects(subjects, signatures) if subjects else []
    return {s.subject: s.subject for s in samples} | dict(zip(subjects, joined, strict=True))


def divide(subjects: set[str], shares: dict[str, float]) -> dict[str, str]:
    """Deal subjects into splits, in an order that depends on their names alone."""
    order = sorted(subjects, key=lambda name: hashlib.sha256(ascii(name).encode()).digest())
    ends = np.cumsum(list(shares.values())) * len(order)
    places = np.searchsorted(ends, np.arange(len(order)) + 0.5)
    return {subject: list(shares)[place] for subject, place in zip(order, places, strict=True)}
