"""Redrawing: the output `image`."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops

from ustk.data.samples import Example
from ustk.runtimes.resize import Frame, resize
from ustk.runtimes.runner import Tensors
from ustk.tasks.base import Agreement, Result, Task
from ustk.tasks.metrics import Decibels

BEST_PSNR = 100  # of equal images
DIFFERENCE_GAIN = 16


def psnr_db(expected: NDArray[Any], actual: NDArray[Any]) -> float:
    """NaN for two black images, which would agree whatever the conversion did."""
    if not (expected.any() or actual.any()):
        return math.nan
    error = np.mean((expected - actual).astype(np.float64) ** 2) / 255**2
    return -10 * math.log10(max(error, 10 ** (-BEST_PSNR / 10))) if np.isfinite(error) else 0


PSNR = Decibels("psnr_db", 38, "likeness to PyTorch's picture", gross=25, measure=psnr_db)


def redrawn(outputs: Tensors, frame: Frame) -> Image.Image:
    grey = np.nan_to_num(resize(outputs["image"][0, 0], frame.shape))
    return Image.fromarray(np.rint(grey).astype(np.uint8))


class ImageTask(Task):
    OUTPUTS = {"image": (1, 1, "H", "W")}
    METRICS = (PSNR,)
    DECODER = "ustk.families.imported.decoders:Picture"
    UNSCORED = "only redraws frames. Join it to their reader with ustk pair."

    def agreement(self, expected: Tensors, actual: Tensors, example: Example) -> Agreement:
        return {PSNR.name: [psnr_db(expected["image"], actual["image"])]}

    def tolerances(self, outputs: Tensors, limits: Mapping[str, float]) -> dict[str, float]:
        return {"image": PSNR.tolerance(limits[PSNR.name])}

    def difference(self, expected: Tensors, actual: Tensors, frame: Frame) -> Image.Image:
        gap = ImageChops.difference(redrawn(expected, frame), redrawn(actual, frame))
        return gap.convert("L").point(lambda grey: DIFFERENCE_GAIN * grey)

    def findings(self, result: Result, numbers: Sequence[str]) -> list[str]:
        return ["redrawn"]

    def layers(self, outputs: Tensors, frame: Frame) -> dict[str, Image.Image]:
        return {"image": redrawn(outputs, frame)}
