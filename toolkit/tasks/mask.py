"""Segmentation: outputs `mask`, `uncertainty` and `accepted`."""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from ustk.data.dataset import UNKNOWN, Label
from ustk.runtimes.resize import Frame, resize
from ustk.runtimes.runner import Tensors

METRIC = "dice"

# Blue and orange stay apart for colour-blind readers.
COLOURS = {"accepted": (60, 200, 255), "rejected": (255, 140, 0)}

Mask = NDArray[np.bool_]


def dice(first: Mask, second: Mask, *, if_empty: float) -> float:
    area = np.count_nonzero(first) + np.count_nonzero(second)
    return float(2 * np.count_nonzero(first & second) / area) if area else if_empty


def mask_at(outputs: Tensors, shape: tuple[int, ...]) -> Mask:
    """The mask in the pixels of a frame of this shape."""
    return resize(outputs["mask"][0, 0], shape) > 0.5


def label_metric(outputs: Tensors, label: Label) -> float:
    return dice(mask_at(outputs, label.shape) & (label != UNKNOWN), label == 1, if_empty=1)


def agreement(expected: Tensors, actual: Tensors) -> dict[str, float]:
    # Two empty masks would agree whatever the conversion did, so they earn no credit.
    return {"mask_dice": dice(expected["mask"] > 0.5, actual["mask"] > 0.5, if_empty=math.nan)}


def measurements(
    outputs: Tensors, frame: Frame, spacing_mm: float | None
) -> dict[str, float | None]:
    if not outputs["accepted"].item():
        return {"area_px": None, "area_mm2": None}
    pixels = int(np.count_nonzero(mask_at(outputs, frame.shape)))
    return {"area_px": pixels, "area_mm2": spacing_mm and round(pixels * spacing_mm**2, 3)}


def layers(outputs: Tensors, frame: Frame) -> dict[str, Image.Image]:
    mask = Image.fromarray(mask_at(outputs, frame.shape)).convert("L")
    verdict = "accepted" if outputs["accepted"].item() else "rejected"
    colour = COLOURS[verdict]

    outline = ImageChops.difference(mask, mask.filter(ImageFilter.BoxBlur(1)))
    overlay = Image.fromarray(frame).convert("RGB")
    overlay.paste(colour, mask=mask.point(lambda inside: inside // 7))
    overlay.paste(colour, mask=outline.point(lambda edge: 255 * (edge > 0)))
    ImageDraw.Draw(overlay).text(
        (6, overlay.height - 6),
        f"{verdict}, uncertainty {outputs['uncertainty'].item():.3f}",
        fill=colour,
        anchor="ld",
        font_size=max(overlay.width / 24, 8),
        stroke_width=2,
        stroke_fill="black",
    )
    return {"mask": mask, "overlay": overlay}
