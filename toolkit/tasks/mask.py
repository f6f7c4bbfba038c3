"""Segmentation: outputs `mask`, `uncertainty` and `accepted`."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ustk.data.samples import UNKNOWN, Example, Sample
from ustk.measurements.thickness import thickness_mm
from ustk.runtimes.errors import BadInput
from ustk.runtimes.resize import Frame, resize
from ustk.runtimes.runner import Tensors
from ustk.tasks.base import DECIDED, Agreement, Measured, Scores, Task
from ustk.tasks.drawing import add_verdict, colour_of, outline
from ustk.tasks.metrics import LOOK, Metric, Share

NOMINAL_DEPTH_MM = 40  # gives the gate, and only the gate, a scale for a frame that has none

Mask = NDArray[np.bool_]


def dice(first: Mask, second: Mask, *, if_empty: float) -> float:
    area = np.count_nonzero(first) + np.count_nonzero(second)
    return float(2 * np.count_nonzero(first & second) / area) if area else if_empty


def mask_at(outputs: Tensors, shape: tuple[int, ...]) -> Mask:
    """The mask in the pixels of a frame of this shape."""
    return resize(outputs["mask"][0, 0], shape) > 0.5


def _overlap(expected: Tensors, actual: Tensors) -> float:
    # Two empty masks would agree whatever the conversion did, so they earn no credit.
    before, after = expected["mask"], actual["mask"]
    area = np.count_nonzero(before > 0.5) + np.count_nonzero(after > 0.5)
    alike = (before > 0.5) & (after > 0.5) & (abs(before - after) < 0.5)
    return float(2 * np.count_nonzero(alike) / area) if area else math.nan


def _thickness(outputs: Tensors, example: Example, within: Mask | None = None) -> float | None:
    if (spacing_mm := example.spacing_mm) is None:
        return None
    mask = outputs["mask"][0, 0] > 0.5
    if within is not None:
        mask &= resize(within.astype(np.uint8), mask.shape) > 0.5
    height, width = spacing_mm * np.divide(example.frame.shape[:2], mask.shape)
    return thickness_mm(mask, (width * example.aspect, height))


class MaskTask(Task):
    OUTPUTS = {"mask": (1, 1, "H", "W"), **DECIDED}
    METRICS = (
        Share("selected_dice", 0.95, "overlap of the chosen masks", LOOK, gross=0.5),
        Share("mask_dice", 0.98, "overlap with PyTorch's mask", gross=0.5),
        Metric("thickness_mm", 0.02, "change in thickness"),
    )
    DECODER = "ustk.families.imported.decoders:Mask"
    metric = "dice"

    @property
    def _is_wall(self) -> bool:
        return self.recipe.get("anatomy") == "carotid"

    def assess(self, outputs: Tensors, example: Example) -> Scores | None:
        if (label := example.label) is None:
            return None
        traced = label != UNKNOWN
        score = dice(mask_at(outputs, label.shape) & traced, label == 1, if_empty=1)
        scores = {"score": score, "weight": 1}
        if self._is_wall and outputs["accepted"].item():
            imt = _thickness(outputs, example, traced)
            scores |= {"imt_mm": imt} if imt else {}
        return scores

    def relabelled(self, example: Example, outputs: Tensors) -> Example:
        return replace(example, label=mask_at(outputs, example.frame.shape).astype(np.int8))

    def summarise(self, scores: Sequence[Scores]) -> dict[str, float | None]:
        return {"iou": float(np.mean([f["score"] / (2 - f["score"]) for f in scores]))}

    def measured(
        self, samples: Sequence[Sample], scores: Sequence[Scores]
    ) -> dict[str, list[Measured]]:
        pairs = []
        for sample, frame in zip(samples, scores, strict=True):
            if self._is_wall and (truth := sample.number("imt_mm")) is not None:
                if sample.spacing_mm is None and sample.load().spacing_mm is None:
                    raise BadInput(f"{sample.source}: a frame with an imt_mm needs a spacing_mm")
                pairs.append(Measured(frame.get("imt_mm"), truth))
        return {"imt_mm": pairs} if pairs else {}

    def agreement(self, expected: Tensors, actual: Tensors, example: Example) -> Agreement:
        overlap = _overlap(expected, actual)
        # On a rejected frame a decoder may show its best guess, or just miss doing so.
        if not overlap and not (self.accepts(expected) or self.accepts(actual)):
            overlap = overlap if expected["mask"].any() and actual["mask"].any() else math.nan
        agreement = {"mask_dice": [overlap]}
        if self._is_wall:
            spacing = example.spacing_mm or NOMINAL_DEPTH_MM / len(example.frame)
            scaled = replace(example, spacing_mm=spacing)
            # A thickness that one side lacks is wholly lost.
            before, after = (_thickness(each, scaled) or 0 for each in (expected, actual))
            agreement["thickness_mm"] = [abs(after - before) if before or after else math.nan]
        return agreement

    def among_readings(
        self, final: Agreement, readings: Sequence[tuple[Tensors, Tensors]], example: Example
    ) -> Agreement:
        """Rounding can change the pick to a near tie, so the result has a limit of its own."""
        each = {"mask_dice": [_overlap(*pair) for pair in readings]} if readings else {}
        return each | {"selected_dice": final.pop("mask_dice")} | final

    def tolerances(self, outputs: Tensors, limits: Mapping[str, float]) -> dict[str, float]:
        changed = 2 * (1 - limits["mask_dice"]) * outputs["mask"].mean()
        return super().tolerances(outputs, limits) | {"mask": math.sqrt(changed)}

    def difference(self, expected: Tensors, actual: Tensors, frame: Frame) -> Image.Image:
        gap = resize(abs(expected["mask"] - actual["mask"])[0, 0], frame.shape[:2])
        return Image.fromarray(gap > 0.25).convert("L")

    def readings(
        self, outputs: Tensors, example: Example, origin: tuple[int, int]
    ) -> dict[str, Any]:
        accepted, readings = outputs["accepted"].item(), dict.fromkeys(("area_px", "area_mm2"))
        if accepted:
            pixels = int(np.count_nonzero(mask_at(outputs, example.frame.shape)))
            readings = {"area_px": pixels, "area_mm2": example.area_mm2(pixels)}
        if self._is_wall:
            imt = _thickness(outputs, example) if accepted else None
            readings["imt_mm"] = imt and round(imt, 3)
        return readings

    def layers(self, outputs: Tensors, frame: Frame) -> dict[str, Image.Image]:
        mask = Image.fromarray(mask_at(outputs, frame.shape)).convert("L")
        overlay = Image.fromarray(frame).convert("RGB")
        outline(overlay, mask, colour_of(outputs))
        add_verdict(overlay, outputs)
        return {"mask": mask, "overlay": overlay}
