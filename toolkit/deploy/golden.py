"""A bundle's self-test: phantoms, PyTorch's outputs on them, and a tolerance for each tensor."""

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ustk.data.colour import with_flow
from ustk.deploy.phantoms import on_screen
from ustk.export.tracing import TracedPipeline
from ustk.models.config import Recipe
from ustk.parity.gate import Candidate
from ustk.phantoms.synth import GOLDEN, phantom
from ustk.runtimes.errors import CheckFailed
from ustk.runtimes.manifest import Expected, Golden, Precision
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import Step, Tensors, run_stages, skip_modes
from ustk.runtimes.selftest import relative_error, stack_pools, thinned
from ustk.tasks.registry import task_for

FOLDER = "golden"
SIZE = (400, 300)  # not a model's own, so that the self-test covers the resize too
PHANTOMS, DRAWN = 6, 12
MOST_VALUES = 1 << 16  # of one tensor, for each frame
INPUT_VALUES = 1 << 11  # enough to tell its channels apart


def golden_frames(traced: TracedPipeline) -> Frame:
    """The phantoms whose decision is furthest from flipping, and a blank frame."""
    pipeline = traced.pipeline
    task, thresholds = task_for(pipeline), (pipeline.threshold, *pipeline.early_thresholds)

    def clearance(frame: Frame) -> float:
        return min(task.clearance(pool, thresholds) for pool in traced.reference(frame).values())

    drawn = (
        phantom(pipeline.phantom, (GOLDEN, index), pipeline.style)[0] for index in range(DRAWN)
    )
    if pipeline.input.colour:
        rng = np.random.default_rng(GOLDEN)
        drawn = (with_flow(scan, rng) for scan in drawn)
    recipe = Recipe.of(pipeline.recipe)
    frames = [on_screen(scan, recipe.frame_size or SIZE, recipe.roi) for scan in drawn]
    clearest = sorted(frames, key=clearance, reverse=True)[:PHANTOMS]
    return np.stack([*clearest, np.zeros_like(frames[0])])


def tolerance(error: float, precision: Precision, *, probe: bool) -> float:
    """Room for another processor, from the error that this one makes.

    Rounding to int8 costs about the same everywhere, so a probe's error, an average over
    thousands of values, barely moves. Float errors are far smaller, but depend on how a device
    accumulates. An output rests on a few values or on a threshold, and needs the most room.
    """
    if not probe:
        return 2 * error + 0.02
    return (1.25 if precision == "int8" else 4) * error + 1e-4


def write_golden(
    traced: TracedPipeline,
    frames: Frame,
    candidates: Sequence[Candidate],
    precision: Precision,
    folder: Path,
) -> Golden:
    pipeline = traced.pipeline

    def reference(frame: Frame, *, skips: bool) -> Tensors:
        return traced.reference(frame)[skips]

    def pool(steps: Sequence[Step], frame: Frame, *, skips: bool) -> Tensors:
        return run_stages(steps, pipeline.inputs(frame), skips=skips)

    (folder / FOLDER).mkdir()
    modes: dict[bool, dict[str, Expected]] = {False: {}, True: {}}
    for skips in skip_modes(pipeline.steps):
        names = [n for n in (*pipeline.probes, *pipeline.outputs) if n not in pipeline.picks]
        # A network may care too little for colour to show a runner that mixes up the channels.
        names += [pipeline.input.name] if pipeline.input.colour and skips else []
        expected = stack_pools(reference, frames, names, skips=skips)
        runs = [stack_pools(partial(pool, c.steps), frames, names, skips=skips) for c in candidates]
        for name, values in expected.items():
            most = INPUT_VALUES if name == pipeline.input.name else MOST_VALUES
            stride = -(-values[0].size // most) | 1  # odd, so that it meets every column
            values = thinned(values, stride)
            error = max(
                relative_error(thinned(run[name], stride), values) if name in run else math.inf
                for run in runs
            )
            if not math.isfinite(error):
                raise CheckFailed(f"{pipeline.model}: {name!r} is not finite on a self-test frame")
            modes[skips][name] = Expected(
                file=_save(values, folder, f"{'shipped' if skips else 'unskipped'}-{name}"),
                tolerance=tolerance(error, precision, probe=name in pipeline.probes),
                stride=stride,
            )
    return Golden(
        frames=_save(frames, folder, "frames"), unskipped=modes[False], shipped=modes[True]
    )


def _save(values: NDArray[Any], folder: Path, name: str) -> str:
    file = f"{FOLDER}/{name}.npy"
    binary = np.isin(values, (0, 1)).all()
    stored = np.ascontiguousarray(values, np.uint8 if binary else None)
    np.save(folder / file, stored, allow_pickle=False)
    return file
