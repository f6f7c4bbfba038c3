"""Redrawing: the output `image`."""

import math

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from ustk.data.dataset import Example
from ustk.runtimes.resize import Frame, resize
from ustk.runtimes.runner import Tensors
from ustk.tasks.base import Task
from ustk.tasks.facts import Agreement

BEST_PSNR = 100  # of equal images


def psnr_db(expected: Tensors, actual: Tensors) -> float:
    """NaN for two black images, which would agree whatever the conversion did."""
    if not (expected["image"].any() or actual["image"].any()):
        return math.nan
    error = np.mean((expected["image"] - actual["image"]).astype(np.float64) ** 2) / 255**2
    return -10 * math.log10(max(error, 10 ** (-BEST_PSNR / 10))) if np.isfinite(error) else 0


def overall_db(values: ArrayLike) -> float:
    """The PSNR of all frames together. In a plain mean, those left alone would hide the others."""
    return float(-10 * np.log10(np.nanmean(10 ** (np.asarray(values) / -10))))


def redrawn(outputs: Tensors, frame: Frame) -> Image.Image:
    grey = np.nan_to_num(resize(outputs["image"][0, 0], frame.shape))
    return Image.fromarray(np.rint(grey).astype(np.uint8))


class ImageTask(Task):
    def agreement(self, expected: Tensors, actual: Tensors, example: Example) -> Agreement:
        return {"psnr_db": [psnr_db(expected, actual)]}

    def layers(self, outputs: Tensors, frame: Frame) -> dict[str, Image.Image]:
        return {"image": redrawn(outputs, frame)}
