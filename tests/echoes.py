"""Models whose results are their frames, so that a test can ask for any mask or points."""

from collections import ChainMap

import numpy as np
import pytest
import torch
from scipy.ndimage import gaussian_filter
from torch import nn

from ustk.data.samples import Example
from ustk.export.pipeline import Pipeline, Stage
from ustk.runtimes.manifest import Input
from ustk.tasks.mask import mask_at
from ustk.tasks.multiclass import classes_at
from ustk.tasks.registry import task_for

SHAPE = (48, 80)
RECIPES = {
    "mask": {"anatomy": "carotid"},
    "multiclass": {"classes": ["background", "nerve", 'größe "x"', "never"]},
    "landmarks": {"landmarks": ["a", "b", "c", "d"]},
}


class Echo(nn.Module):
    """It rejects a frame whose first pixel is white."""

    def __init__(self, task):
        super().__init__()
        self.task = task

    def forward(self, frame):
        first = frame[:, 0, 0, 0]
        decided = first / 256, (first < 255).float()
        if self.task == "landmarks":
            points = frame[:, 0, 10:14, 20:22] / 4
            return points, (frame[:, 0, 20, 10:70:15] > 128).float(), *decided
        steps = (128,) if self.task == "mask" else (100, 140)
        return torch.stack([(frame > step).float() for step in steps]).sum(0), *decided


def pipeline(task):
    found = ("points", "present") if task == "landmarks" else ("mask",)
    outputs = (*found, "uncertainty", "accepted")
    return Pipeline(
        model="echo",
        task=task,
        input=Input(shape=(1, 1, *SHAPE)),
        stages=(Stage("echo", Echo(task), ("frame",), outputs, always_fp32=True),),
        outputs=outputs,
        probes=(),
        threshold=1,
        phantom="carotid",
        recipe=RECIPES[task],
    )


def scene(seed, shape, *, rejected=False):
    """A curved band among blobs."""
    rng, (y, x) = (
        np.random.default_rng(seed),
        np.mgrid[0 : 1 : shape[0] * 1j, 0 : 1 : shape[1] * 1j],
    )
    band = abs(y - 0.6 - 0.15 * np.sin(rng.uniform(2, 6) * x)) < rng.uniform(0.02, 0.1)
    blobs = gaussian_filter(rng.normal(size=shape), np.divide(shape, 25))
    frame = (95 + 45 * blobs / (blobs.std() + 1e-9) + 90 * band).clip(0, 254).astype(np.uint8)
    if rejected:
        frame[: shape[0] // 8, : shape[1] // 8] = 255
    return frame


def require_pythons(found, model, frame, width_mm=None, height_mm=None):
    """Another runner's `mask`, `points` and `measurements`, against those of `ustk run`."""
    task, outputs = task_for(model), model(frame)
    aspect = width_mm / height_mm if height_mm else 1
    example = Example("", "", frame, spacing_mm=height_mm, aspect=aspect)
    readings = task.readings(outputs, example, (0, 0))
    if points := readings.pop("points", None):
        expected = [[] if None in point else pytest.approx(point, abs=0.01) for point in points]
        assert found["points"] == expected
    else:
        mask = (mask_at if model.task == "mask" else classes_at)(outputs, frame.shape)
        assert found["mask"] == mask.astype(np.uint8).tobytes()
    columns = ChainMap(
        *(
            {f"{kind}.{name}": each for name, each in value.items()}
            if isinstance(value, dict)
            else {kind: value}
            for kind, value in readings.items()
        )
    )
    expected = {name: value for name, value in columns.items() if value is not None}
    assert found["measurements"] == pytest.approx(expected, abs=0.000501)
