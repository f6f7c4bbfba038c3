"""What a layout's reader yields, and how it finds its files."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ustk.data.frames import PICTURES, read_frame
from ustk.data.masks import ANY, read_mask
from ustk.data.samples import Points
from ustk.runtimes.errors import BadInput
from ustk.runtimes.resize import Frame


@dataclass(frozen=True)
class Case:
    name: str
    subject: str
    frame: Frame
    mask: NDArray[np.bool_] | None = None
    label: str | None = None
    spacing_mm: float | None = None
    landmarks: dict[str, Points] = field(default_factory=dict)  # x and y, or NaN where absent
    traced_columns: tuple[int, int] | None = None
    imt_mm: float | None = None
    split: str | None = None  # only where the layout has its own


@dataclass(frozen=True)
class Skipped:
    path: Path
    reason: str


Cases = Iterator[Case | Skipped]


class Source:
    """An unpacked download. Files are found at any depth and in any letter case."""

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise BadInput(f"{folder} is not a folder. Unpack the download, and give its folder.")
        self.folder = folder
        self.files = sorted(
            path
            for path in folder.rglob("*")
            if path.is_file()
            and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        )
        self.pictures = self.ending(*PICTURES)

    def ending(self, *endings: str) -> list[Path]:
        return [path for path in self.files if path.name.lower().endswith(endings)]

    def inside(self, *folders: str) -> list[Path]:
        """The pictures in folders of these names."""
        return [path for path in self.pictures if path.parent.name.lower() in folders]

    def one(self, what: str, paths: list[Path]) -> Path:
        if len(paths) != 1:
            raise BadInput(f"{self.folder} must hold one {what}, and holds {len(paths)}")
        return paths[0]


def by_stem(paths: list[Path]) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for path in paths:
        if (twin := found.setdefault(path.stem.lower(), path)) != path:
            raise BadInput(f"{path} and {twin} have the same name. Give a folder with one of them.")
    return found


def with_masks(image: Path, masks: list[Path]) -> tuple[Frame, NDArray[np.bool_]]:
    """A frame, and all that any of its masks marks."""
    frame = read_frame(image)
    union = np.zeros(frame.shape, bool)
    for path in masks:
        if (mask := read_mask(path, ANY)).shape != frame.shape:
            raise BadInput(
                f"{path} is {mask.shape[1]}x{mask.shape[0]} pixels, "
                f"but its image is {frame.shape[1]}x{frame.shape[0]}"
            )
        union |= mask
    return frame, union
