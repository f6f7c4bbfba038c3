"""A folder of results: pictures or videos, and results.jsonl with a line for each frame."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
from PIL import Image
from typing_extensions import Self

from ustk.data.frames import SUFFIXES
from ustk.data.listing import INDEX
from ustk.folders import make_folder, new_file
from ustk.inference.inputs import Shot
from ustk.runtimes.errors import BadInput
from ustk.runtimes.runner import Tensors
from ustk.tasks.base import Result

LINE_START = b'{"input": '
ARRAYS = "tensors"  # among a line's pictures
MAX_STEM_BYTES = 200  # leaves room for a frame's number and a layer's name

Key = tuple[str, int, int]  # a file, its frame, and the view of that


class ResultFolder:
    """Running a frame again replaces that frame's results. No other file is ever overwritten.

    It remembers only what earlier runs wrote, so a long clip does not fill the memory.
    """

    def __init__(self, folder: Path) -> None:
        make_folder(folder)
        self._folder, self._index = folder.resolve(), folder / INDEX
        self._inputs, self._superseded = set[str](), False
        self._video = ExitStack()  # holds the one that is being written
        self._earlier = {key: names for key, names, _ in self._lines()}
        if self._index.exists():
            self._tidy()

    def _lines(self) -> Iterator[tuple[Key, dict[str, str], int]]:
        """Each line's frame, its pictures, and where it starts."""
        if not self._index.exists():
            return
        try:
            with self._index.open("rb") as lines:
                for line in lines:
                    if line.startswith(LINE_START) and not line.endswith(b"\n"):
                        break  # a kill or a full disk cut it short
                    result = json.loads(line)
                    names = {layer: Path(name).name for layer, name in result["pictures"].items()}
                    yield (
                        (str(result["source"]), int(result["frame"]), int(result.get("view", 0))),
                        names,
                        lines.tell() - len(line),
                    )
        except (ValueError, KeyError, TypeError, AttributeError):
            raise BadInput(
                f"{self._index} was not written by ustk run. Move it, or write elsewhere with -o."
            ) from None

    def protect(self, inputs: Iterable[Path]) -> None:
        """An earlier result that is now an input is no longer free to be replaced."""
        self._inputs = {p.name for p in map(Path.resolve, inputs) if p.parent == self._folder}

    def add(
        self, shot: Shot, result: Result, layers: Mapping[str, Image.Image], arrays: Tensors
    ) -> Result:
        page = f".{shot.index:04d}" if shot.index else ""
        view = f".view{shot.view}" if shot.view else ""
        endings = {layer: f"{layer}.png" for layer in layers}
        names = self._names(
            shot, page + view, endings | ({ARRAYS: "tensors.npz"} if arrays else {})
        )
        if arrays:
            _save_arrays(arrays, self._folder / names[ARRAYS])
        for layer, picture in layers.items():
            picture.save(self._folder / names[layer], "PNG", compress_level=1)
        return self._record(shot, result, names)

    def add_to_video(self, shot: Shot, result: Result, overlay: Image.Image) -> Result:
        """The views of a dual screen share one picture."""
        from ustk.inference.video import overlay_video

        if not shot.index and not shot.view:
            self._video.close()
            self._video_names = self._names(shot, "", {"video": "overlay.mp4"})
            path = self._folder / self._video_names["video"]
            self._film = self._video.enter_context(
                overlay_video(path, overlay.size, shot.scan.aspect)
            )
        if not shot.view:
            self._screen = overlay
        else:
            x, y, width, height = shot.region
            self._screen.paste(overlay.crop((x, y, x + width, y + height)), (x, y))
        if shot.view == shot.views - 1:
            self._film(self._screen, shot.time_s)
            if shot.last:
                self._video.close()
        return self._record(shot, result, self._video_names)

    def _names(self, shot: Shot, part: str, endings: Mapping[str, str]) -> dict[str, str]:
        """Those that this frame had before, or else ones that no file has."""
        names = self._earlier.get(_key(shot), {})
        if names.keys() == endings.keys() and self._inputs.isdisjoint(names.values()):
            return names
        # A DICOM file is often named by dotted numbers, the last of which is no suffix.
        name = shot.path.name
        suffix = next((suffix for suffix in SUFFIXES if name.lower().endswith(suffix)), "")
        stem = name[: len(name) - len(suffix)].encode(errors="replace")[:MAX_STEM_BYTES]
        first = stem.decode(errors="ignore") + part
        stems = (f"{first}-{number}" if number > 1 else first for number in count(1))
        options = ({layer: f"{stem}.{end}" for layer, end in endings.items()} for stem in stems)
        return next(
            names
            for names in options
            if not any((self._folder / name).exists() for name in names.values())
        )

    def _record(self, shot: Shot, result: Result, names: dict[str, str]) -> Result:
        key = _key(shot)
        self._superseded |= key in self._earlier
        result = result | {"source": key[0], "pictures": names}
        with self._index.open("a", encoding="utf-8") as lines:
            lines.write(json.dumps(result) + "\n")
        return result

    def _tidy(self) -> None:
        """Drop the lines that newer ones replaced."""
        newest = {key: start for key, _, start in self._lines()}
        with (
            new_file(self._index) as draft,
            draft.open("wb") as kept,
            self._index.open("rb") as lines,
        ):
            for start in newest.values():
                lines.seek(start)
                kept.write(lines.readline())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self._video.__exit__(*error)  # an interrupted video does not replace a whole one
        if self._superseded:
            self._tidy()


def _save_arrays(arrays: Tensors, path: Path) -> None:
    """As `np.savez` does, whose keywords could not name a tensor `file`."""
    with ZipFile(path, "w") as archive:
        for name, values in arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, values, allow_pickle=False)


def _key(shot: Shot) -> Key:
    return str(shot.path.resolve()), shot.index, shot.view
