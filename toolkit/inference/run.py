"""Each frame of each input through a bundle."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing, nullcontext
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image
from typing_extensions import Self

from ustk.data.dataset import labels_file, open_dataset
from ustk.data.pictures import find_pictures, read_frames
from ustk.folders import refuse_inside_bundle
from ustk.inference.results import Result, ResultFolder
from ustk.runtimes.bundle import Bundle
from ustk.runtimes.errors import BadInput
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import Tensors
from ustk.tasks.contract import task_for

MAX_PRINTED_VALUES = 64


class Region(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @classmethod
    def parse(cls, text: str) -> Self:
        if not re.fullmatch(r"(\d+,){2}0*[1-9]\d*,0*[1-9]\d*", text.replace(" ", "")):
            raise BadInput(f"--roi is {text!r}, but must be X,Y,W,H in pixels, like 40,20,512,400")
        return cls(*map(int, text.replace(" ", "").split(",")))

    def crop(self, frame: Frame, path: Path) -> Frame:
        part = frame[self.y : self.y + self.height, self.x : self.x + self.width]
        if part.shape != (self.height, self.width):
            raise BadInput(
                f"{path} is {frame.shape[1]}x{frame.shape[0]}, and --roi is not inside it"
            )
        return part

    def put_back(self, name: str, layer: Image.Image, frame: Frame) -> Image.Image:
        """A picture of the region, in the whole frame's pixels."""
        whole = Image.fromarray(frame if name == "overlay" else np.zeros_like(frame))
        whole = whole.convert(layer.mode)
        whole.paste(layer, (self.x, self.y))
        return whole


def run(
    bundle: Bundle,
    inputs: Sequence[Path],
    output: Path | None = None,
    *,
    spacing_mm: float | None = None,
    region: Region | None = None,
) -> Iterator[Result | BadInput]:
    """A result for each frame. A file that cannot be read yields its error, and the rest go on."""
    task = task_for(bundle.manifest.task)
    if output:
        refuse_inside_bundle(output, bundle.folder)
    with closing(ResultFolder(output)) if output else nullcontext() as folder:
        for path, listed_spacing in _files(inputs, folder.pictures() if folder else set()).items():
            spacing = spacing_mm or listed_spacing
            try:
                for index, frame in enumerate(read_frames(path)):
                    box = region or Region(0, 0, *frame.shape[::-1])
                    part = box.crop(frame, path)
                    outputs = bundle(part)
                    result = {"input": str(path), "frame": index, "spacing_mm": spacing}
                    result |= _small(outputs) | task.measurements(outputs, part, spacing)
                    if folder:
                        layers = task.layers(outputs, part).items()
                        whole = {name: box.put_back(name, layer, frame) for name, layer in layers}
                        result = folder.add(path, result, whole)
                    yield result
            except BadInput as error:
                yield error


def _files(inputs: Sequence[Path], earlier_results: set[Path]) -> dict[Path, float | None]:
    """Each file to read, with its spacing where a dataset lists one."""
    files: dict[Path, float | None] = {}
    for path in inputs:
        if not path.is_dir():
            files[path] = None
        elif labels_file(path):
            files |= {sample.image: sample.spacing_mm for sample in open_dataset(path).samples}
        else:
            files |= {p: None for p in find_pictures(path) if p.resolve() not in earlier_results}
    return files


def _small(outputs: Tensors) -> Result:
    """The outputs that fit on a line, without their batch axis. JSON has null for NaN."""
    return {
        name: np.ma.masked_invalid(values).tolist()[0]
        for name, values in outputs.items()
        if values.size <= MAX_PRINTED_VALUES
    }
