"""Datasets: a folder with labels.csv, or a plain folder of frames, split by subject."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from ustk.data.frames import count_frames, kind_of, open_clip
from ustk.data.labels import LABELS, labels_file, listed
from ustk.data.listing import find_frames, subjects_of
from ustk.data.samples import Sample, read_by
from ustk.data.splits import of_split, with_splits
from ustk.progress import track
from ustk.runtimes.errors import BadInput, UstkError
from ustk.runtimes.manifest import Input

MOST_OF_A_CLIP = 200  # frames. Its neighbours are near-copies.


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


def open_dataset(folder: Path, *, whole: bool = False) -> Dataset:
    """`whole` is for a model with its crop built in, which takes a scanner's frame as it is."""
    if not folder.is_dir():
        raise BadInput(f"{folder} is not a folder. Give a folder of frames, or one with {LABELS}.")
    if labels := labels_file(folder):
        samples = [sample for row in listed(labels) for sample in _each_mask(row)]
    else:
        samples = _unlisted(folder)
    views = with_splits(list(_each_view(samples)))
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
