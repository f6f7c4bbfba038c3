"""Each frame of each input through a bundle."""

import math
from collections.abc import Iterator, Sequence
from contextlib import closing, nullcontext
from pathlib import Path

import numpy as np
from PIL import Image

from ustk.data.region import Region
from ustk.data.samples import Example
from ustk.inference.clips import ClipSummaries
from ustk.inference.folder import ResultFolder
from ustk.inference.inputs import Shot, find_samples, shots
from ustk.models.config import FAMILIES, ModelConfig, config_type
from ustk.runtimes.bundle import Bundle, in_order
from ustk.runtimes.errors import BadInput, UstkError, require
from ustk.runtimes.manifest import Manifest
from ustk.runtimes.runner import Tensors
from ustk.tasks.base import Result
from ustk.tasks.registry import task_for

MAX_PRINTED_VALUES = 64
# A line's own keys, which a user's tensor of the same name must not take.
OWN_KEYS = (
    *("input", "frame", "view", "time_s", "spacing_mm", "spacing_x_mm", "roi", "warning"),
    *("clip", "best", "source", "pictures"),
)
LOST_COLOUR = (
    "its colour was dropped. The model reads colour, but the bundle was gated on grey frames, "
    "and takes only those. Export it with data that has colour."
)


def run(
    bundle: Bundle,
    inputs: Sequence[Path],
    output: Path | None = None,
    *,
    spacing_mm: float | None = None,
    region: Region | None = None,
    bits: int | None = None,
    video: bool = False,
) -> Iterator[Result | UstkError]:
    """A result for each frame. A file that cannot be read yields its error, and the rest go on."""
    manifest = bundle.manifest
    if region and manifest.input.fixed_shape:
        raise BadInput(f"{bundle.folder} has its crop built in. Drop --roi.")
    if video and not output:
        raise BadInput("--video needs -o: the folder to write it in")
    if video:
        require("video")

    def infer(shot: Shot | UstkError) -> tuple[Shot | UstkError, Tensors]:
        wanted = None if output else manifest.outputs
        return shot, bundle.pool(shot.part, keep=wanted) if isinstance(shot, Shot) else {}

    with ResultFolder(output) if output else nullcontext() as folder:
        samples = find_samples(inputs, region, spacing_mm, bits)
        if folder:
            folder.protect(sample.image for sample in samples)
        task = task_for(manifest)
        sweeps, clips = task.SWEEPS(samples), ClipSummaries(task)
        with closing(shots(samples, manifest)) as frames:
            for shot, pool in in_order(infer, frames, bundle.streams):
                if isinstance(shot, UstkError):
                    yield shot
                    continue
                result = _result(manifest, shot, pool)
                result |= sweeps.after(shot.place, result, in_clip=shot.in_clip)
                result |= clips.after(shot, pool, result) if shot.in_sequence else {}
                if folder and video and shot.in_sequence:
                    overlay = _put_back("overlay", task.overlay(pool, shot.part), shot)
                    result = folder.add_to_video(shot, result, overlay)
                elif folder:
                    result = folder.add(
                        shot, result, _pictures(manifest, shot, pool), task.arrays(pool)
                    )
                yield result


def _result(manifest: Manifest, shot: Shot, pool: Tensors) -> Result:
    scan = shot.scan
    result: Result = {"input": str(shot.path), "frame": shot.index}
    if shot.views > 1:
        result["view"] = shot.view
    result |= {"time_s": shot.time_s and round(shot.time_s, 6), "spacing_mm": scan.spacing_mm}
    if scan.spacing_mm and not math.isclose(scan.aspect, 1, rel_tol=1e-4):
        result["spacing_x_mm"] = scan.spacing_mm * scan.aspect
    if shot.part.shape != shot.whole.shape:
        result["roi"] = list(shot.region)
    if warnings := [*filter(None, [scan.doubt, LOST_COLOUR if shot.lost_colour else ""])]:
        result["warning"] = " ".join(warnings)
    trusted = None if scan.doubt else scan.spacing_mm
    example = Example("", "", shot.part, spacing_mm=trusted, aspect=scan.aspect)
    result |= _small({name: pool[name] for name in manifest.outputs})
    return result | task_for(manifest).readings(pool, example, shot.region[:2])


def _pictures(manifest: Manifest, shot: Shot, pool: Tensors) -> dict[str, Image.Image]:
    layers = task_for(manifest).layers(pool, shot.part)
    family = manifest.recipe.get("family")
    config = config_type(family) if family in FAMILIES else ModelConfig
    layers |= config.layers(pool, shot.part)
    pictures = {name: _put_back(name, layer, shot) for name, layer in layers.items()}
    return pictures | config.sheets(manifest, pool, layers)


def _put_back(name: str, layer: Image.Image, shot: Shot) -> Image.Image:
    """A picture of the region, in the whole frame's pixels."""
    around = np.zeros_like(shot.whole) if name == "mask" or shot.on_screen else shot.whole
    whole = Image.fromarray(around).convert(layer.mode)
    whole.paste(layer, shot.region[:2])
    return whole


def _small(outputs: Tensors) -> Result:
    """The outputs that fit on a line, without their batch axis. JSON has null for NaN."""
    return {
        name: np.ma.masked_invalid(values[0] if values.shape[:1] == (1,) else values).tolist()
        for name, values in outputs.items()
        if values.size <= MAX_PRINTED_VALUES and name not in OWN_KEYS
    }
