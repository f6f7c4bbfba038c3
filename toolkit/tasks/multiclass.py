"""Segmentation into several classes: `mask` of class numbers, `uncertainty` and `accepted`."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ustk.data.class_masks import MAX_CLASSES, with_class_masks
from ustk.data.classes import BACKGROUND, class_name
from ustk.data.dataset import Dataset
from ustk.data.samples import UNKNOWN, Example, Label, Sample
from ustk.data.table import column_name
from ustk.runtimes.errors import BadInput
from ustk.runtimes.resize import Frame, resize
from ustk.runtimes.runner import Tensors
from ustk.tasks.base import Agreement, Measured, Result, Scores, Task
from ustk.tasks.drawing import add_verdict, caption, outline
from ustk.tasks.mask import MaskTask

# Okabe and Ito's, which colour-blind readers can tell apart, less the orange that means rejected.
COLOURS = ((86, 180, 233), (240, 228, 66), (204, 121, 167), (0, 158, 115), (213, 94, 0))
TIE = 1e-4  # by which an earlier class leads, so that rounding never settles a pixel midway
COUNTS = ("both", "found", "true")  # pixels of a class


def classes_at(outputs: Tensors, shape: tuple[int, ...]) -> Label:
    """In the pixels of a frame of this shape. Between classes 0 and 2 there is no class 1."""
    mask = np.rint(np.nan_to_num(outputs["mask"][0, 0])).clip(0, MAX_CLASSES - 1).astype(np.int8)
    if mask.shape == shape[:2]:
        return mask
    numbers = np.flatnonzero(np.bincount(mask.ravel()))
    votes = [resize((mask == n).view(np.uint8), shape[:2]) - TIE * n for n in numbers]
    return numbers.astype(np.int8)[np.argmax(votes, axis=0)]


def _counts(found: Label, truth: Label, classes: int) -> NDArray[np.intp]:
    """`COUNTS`, for each class but the background."""
    traced = truth != UNKNOWN
    sets = found[found == truth], found[traced], truth[traced]
    return np.array([np.bincount(each, minlength=classes)[1:classes] for each in sets])


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else math.nan


def _dice(counts: NDArray[np.intp]) -> list[float]:
    """NaN for a class that neither side has."""
    return [_ratio(2 * both, found + true) for both, found, true in counts.T]


class MultiClassTask(MaskTask):
    DECODER = "ustk.families.imported.decoders:ClassMask"
    NAMES = "classes", None
    key = staticmethod(column_name)

    @classmethod
    def names(cls, model: str, given: Sequence[str], count: int | None) -> list[str]:
        """The background comes first, and may be left out where the count is known."""
        if not 2 <= (count := count or len(given)) <= MAX_CLASSES:
            raise BadInput(f"{model} needs labels for 2 to {MAX_CLASSES} classes, background first")
        given = given or [str(number) for number in range(1, count)]
        if len(given) == count - 1 and class_name(given[0]) != BACKGROUND:
            given = [BACKGROUND, *given]
        return super().names(model, given, count)

    @property
    def _is_wall(self) -> bool:
        return False

    @property
    def classes(self) -> list[str]:
        return self.recipe["classes"]

    def labelled(self, dataset: Dataset) -> Dataset:
        return with_class_masks(dataset, self.classes)

    def assess(self, outputs: Tensors, example: Example) -> Scores | None:
        """The score is the mean Dice of the classes that the result or the label has."""
        if (label := example.label) is None:
            return None
        counts = _counts(classes_at(outputs, label.shape), label, len(self.classes))
        overlaps = _dice(counts)
        scores = {"score": float(np.nanmean(overlaps)) if counts.any() else 1, "weight": 1}
        for key, overlap, own in zip(self.keys[1:], overlaps, counts.T.tolist(), strict=True):
            scores[f"dice.{key}"] = overlap
            scores |= {f"{kind}.{key}": pixels for kind, pixels in zip(COUNTS, own, strict=True)}
        return scores

    def relabelled(self, example: Example, outputs: Tensors) -> Example:
        return replace(example, label=classes_at(outputs, example.frame.shape))

    def distributions(self, scores: Sequence[Scores]) -> dict[str, list[float]]:
        columns = {key: [frame[f"dice.{key}"] for frame in scores] for key in self.keys[1:]}
        return {key: [v for v in column if not math.isnan(v)] for key, column in columns.items()}

    def summarise(self, scores: Sequence[Scores]) -> dict[str, float | None]:
        """Dice and IoU are means over frames, and precision and recall are of all their pixels."""
        figures: dict[str, float | None] = {}
        means = []
        for key, overlaps in self.distributions(scores).items():
            both, found, true = (sum(f[f"{kind}.{key}"] for f in scores) for kind in COUNTS)
            means.append(_ratio(sum(overlaps), len(overlaps)))
            figures |= {
                f"{key}_dice": means[-1],
                f"{key}_iou": _ratio(sum(each / (2 - each) for each in overlaps), len(overlaps)),
                f"{key}_precision": _ratio(both, found),
                f"{key}_recall": _ratio(both, true),
            }
        worst = min((mean for mean in means if not math.isnan(mean)), default=None)
        return {"worst_class_dice": worst} | figures

    def measured(
        self, samples: Sequence[Sample], scores: Sequence[Scores]
    ) -> dict[str, list[Measured]]:
        return {}

    def agreement(self, expected: Tensors, actual: Tensors, example: Example) -> Agreement:
        count, mask = len(self.classes), expected["mask"]
        before, after = (classes_at(each, mask.shape[2:]) for each in (expected, actual))
        if before.max() >= count or (abs(mask - before) > 0.01).any():
            raise BadInput(
                f"the model's mask must hold the numbers 0 to {count - 1}, for "
                f"{', '.join(self.classes)}. Give a label for each class, background first."
            )
        # A number that is no class would otherwise pass for background.
        stray = (after >= count).any() or (abs(actual["mask"] - after) > 0.01).any()
        overlaps = [0.0] * (count - 1) if stray else _dice(_counts(after, before, count))
        pairs = zip(self.keys[1:], overlaps, strict=True)
        return {f"mask_dice.{key}": [overlap] for key, overlap in pairs}

    def restated(self, outputs: Tensors, source: Task, like: Tensors) -> Tensors:
        numbers = np.array([self.keys.index(key) for key in source.keys], np.float32)
        mask = numbers.take(classes_at(outputs, like["mask"].shape[2:]), mode="clip")
        return outputs | {"mask": mask[None, None]}

    def tolerances(self, outputs: Tensors, limits: Mapping[str, float]) -> dict[str, float]:
        """A pixel that leaves a class for the background is off by that class's number."""
        squares = 0.0
        for number, key in enumerate(self.keys):
            changed = 2 * (1 - limits.get(f"mask_dice.{key}", limits["mask_dice"]))
            squares += changed * number**2 * float(np.mean(outputs["mask"] == number))
        return Task.tolerances(self, outputs, limits) | {"mask": math.sqrt(squares)}

    def readings(
        self, outputs: Tensors, example: Example, origin: tuple[int, int]
    ) -> dict[str, Any]:
        if not outputs["accepted"].item():
            nothing = dict.fromkeys(self.classes[1:])
            return {"area_px": None, "area_mm2": None, "areas_px": nothing, "areas_mm2": nothing}
        mask = classes_at(outputs, example.frame.shape)
        counts = np.bincount(mask.ravel(), minlength=len(self.classes)).tolist()
        areas = dict(zip(self.classes[1:], counts[1:], strict=False))
        return {
            "area_px": sum(areas.values()),
            "area_mm2": example.area_mm2(sum(areas.values())),
            "areas_px": areas,
            "areas_mm2": {name: example.area_mm2(pixels) for name, pixels in areas.items()},
        }

    def series(self, result: Result) -> dict[str, dict[str, float | None]]:
        return {key: result[key] for key in ("areas_px", "areas_mm2")}

    def findings(self, result: Result, numbers: Sequence[str]) -> list[str]:
        parts = super().findings(result, [each for each in numbers if not each.startswith("area")])
        for name, pixels in result["areas_px"].items():
            if pixels:
                area = result["areas_mm2"][name]
                parts.append(f"{name} {pixels} px" if area is None else f"{name} {area:.5g} mm2")
        return parts

    def layers(self, outputs: Tensors, frame: Frame) -> dict[str, Image.Image]:
        mask, overlay = classes_at(outputs, frame.shape), Image.fromarray(frame).convert("RGB")
        shown = {}
        for number, name in enumerate(self.classes[1:], start=1):
            if (inside := mask == number).any():
                shown[name] = COLOURS[(number - 1) % len(COLOURS)]
                outline(overlay, Image.fromarray(inside).convert("L"), shown[name])
        for line, (name, colour) in enumerate(shown.items()):
            caption(overlay, name, colour, top=True, line=line)
        add_verdict(overlay, outputs)
        return {"mask": Image.fromarray(mask.view(np.uint8)), "overlay": overlay}
