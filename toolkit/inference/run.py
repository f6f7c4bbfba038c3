"""Each frame of each input through a bundle."""

from collections.abc import Iterator, Sequence
from contextlib import closing, nullcontext
from pathlib import Path

import numpy as np
from PIL import Image

from ustk.data.dataset import Sample, labels_file, open_dataset
from ustk.data.pictures import find_pictures, holds_several, read_frames
from ustk.data.region import Region
from ustk.folders import refuse_inside_bundle
from ustk.inference.results import Result, ResultFolder
from ustk.inference.sheet import candidate_sheet
from ustk.inference.sweeps import SUMMARIES
from ustk.runtimes.bundle import Bundle
from ustk.runtimes.errors import BadInput
from ustk.runtimes.resize import Frame, require_shape
from ustk.runtimes.runner import Tensors
from ustk.tasks.contract import task_for
from ustk.tasks.image import redrawn

MAX_PRINTED_VALUES = 64


def run(
    bundle: Bundle,
    inputs: Sequence[Path],
    output: Path | None = None,
    *,
    spacing_mm: float | None = None,
    region: Region | None = None,
) -> Iterator[Result | BadInput]:
    """A result for each frame. A file that cannot be read yields its error, and the rest go on."""
    manifest, task = bundle.manifest, task_for(bundle.manifest)
    if region and manifest.input.fixed_shape:
        raise BadInput(f"{bundle.folder} has its crop built in. Drop --roi.")
    if output:
        refuse_inside_bundle(output, bundle.folder)
    with closing(ResultFolder(output)) if output else nullcontext() as folder:
        samples = _samples(inputs, folder.pictures() if folder else set())
        summary = (
            SUMMARIES[manifest.task](samples, spacing_mm) if manifest.task in SUMMARIES else None
        )
        for place, sample in enumerate(samples):
            path, spacing = sample.image, spacing_mm or sample.spacing_mm
            try:
                in_clip = summary is not None and holds_several(path)
                for index, frame in enumerate(read_frames(path)):
                    box = region or sample.crop or Region(0, 0, *frame.shape[::-1])
                    part = box.crop(frame, path)
                    require_shape(part, manifest.input.fixed_shape or part.shape, str(path))
                    pool = bundle.pool(part) if folder else bundle(part)
                    result = {"input": str(path), "frame": index, "spacing_mm": spacing}
                    result |= _small({name: pool[name] for name in manifest.outputs})
                    result |= task.readings(pool, part, spacing, box[:2])
                    result |= summary.after(place, result, in_clip=in_clip) if summary else {}
                    if folder:
                        layers = task.layers(pool, part)
                        if "image" in pool:
                            layers["image"] = redrawn(pool, part)
                        pictures = {n: _put_back(n, layers[n], frame, box) for n in layers}
                        if "chosen" in pool:
                            pictures["candidates"] = candidate_sheet(
                                manifest, pool, layers["overlay"]
                            )
                        result = folder.add(path, result, pictures)
                    yield result
            except BadInput as error:
                yield error


def _samples(inputs: Sequence[Path], earlier_results: set[Path]) -> list[Sample]:
    """Each file to read, once, with its row where a dataset lists it."""
    samples: list[Sample] = []
    for path in inputs:
        if not path.is_dir():
            samples.append(Sample(path.name, path, path.name))
        elif labels_file(path):
            samples += open_dataset(path).samples
        else:
            pictures = (p for p in find_pictures(path) if p.resolve() not in earlier_results)
            samples += [Sample(picture.name, picture, picture.name) for picture in pictures]
    return list({sample.image: sample for sample in samples}.values())


def _put_back(name: str, layer: Image.Image, frame: Frame, region: Region) -> Image.Image:
    """A picture of the region, in the whole frame's pixels."""
    whole = Image.fromarray(np.zeros_like(frame) if name == "mask" else frame)
    whole = whole.convert(layer.mode)
    whole.paste(layer, region[:2])
    return whole


def _small(outputs: Tensors) -> Result:
    """The outputs that fit on a line, without their batch axis. JSON has null for NaN."""
    return {
        name: np.ma.masked_invalid(values).tolist()[0]
        for name, values in outputs.items()
        if values.size <= MAX_PRINTED_VALUES
    }
