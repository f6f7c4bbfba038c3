"""Landmarks: outputs `points`, `present`, `uncertainty` and `accepted`."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image, ImageChops, ImageDraw

from ustk.data.dataset import Dataset
from ustk.data.landmarks import with_landmarks
from ustk.data.samples import Example, Points, Sample
from ustk.measurements.curvature import sweeps
from ustk.runtimes.errors import BadInput
from ustk.runtimes.manifest import Input
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import Tensors
from ustk.tasks.base import DECIDED, Agreement, Measured, Result, Scores, Sweeps, Task
from ustk.tasks.drawing import add_verdict, colour_of
from ustk.tasks.metrics import Metric, Rate

HIT_PX, MISSED_PX, SPURIOUS_PX = 10, 20, 10  # the paper's, in the frame's own pixels
HEATMAP = (64, 64)  # its width and height, unless a pipeline says otherwise
CELL = 4  # of an aligner's readings, which stay in its network's pixels
FARTHEST = 5  # cells, so that a jump between two equal peaks does not swamp the mean


def tally(found: Points, truth: Points) -> Scores:
    """The paper's scoring. A point found too far away is a false positive, and not also a miss."""
    is_found, is_there = np.isfinite(found[:, 0]), np.isfinite(truth[:, 0])
    distance = np.linalg.norm(found - truth, axis=1)
    hits, missed = np.sum(distance <= HIT_PX), np.sum(is_there & ~is_found)
    spurious = np.sum(is_found & ~is_there)
    weight = hits + is_found.sum() + missed
    scores = {
        "score": 2 * hits / weight if weight else 1,
        "weight": weight,  # makes the weighted mean of frames' F1 the F1 of all their landmarks
        "landmarks": len(truth),
        "hits": hits,
        "false": is_found.sum() - hits,
        "missed": missed,
        "matched": np.sum(is_found & is_there),
        "distance": np.nansum(distance),
        "penalty": MISSED_PX * missed + SPURIOUS_PX * spurious,
    }
    return {name: float(value) for name, value in scores.items()}


def _compare(expected: Tensors, actual: Tensors, cell: Any) -> Agreement:
    """Distances are of the landmarks that both sides have."""
    before, after = expected["present"][0] > 0.5, actual["present"][0] > 0.5
    cells = (np.abs(expected["points"] - actual["points"])[0] / cell).max(axis=1)[before & after]
    return {
        "presence": [float(np.mean(before == after))],
        "within_cell": [float(np.mean(cells <= 1)) if cells.size else math.nan],
        "point_error": [min(float(cells.max()), FARTHEST) if cells.size else math.nan],
    }


class Angles(Sweeps):
    """Gathers the spine's centre from each frame, and reports a sweep's angle with its last."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        self._ending = {sweep.frames[-1]: sweep for sweep in sweeps(samples)}
        self._centres = [math.nan] * len(samples)

    def after(self, place: int, result: Result, *, in_clip: bool) -> Result:
        if result["accepted"]:
            self._centres[place] = np.array(result["points"], float)[:, 0].mean()
        if not (sweep := self._ending.get(place)):
            return {}
        angle = sweep.angle(self._centres)
        return {"sweep": sweep.name, "curvature_deg": angle and round(angle, 2)}


class LandmarkTask(Task):
    OUTPUTS = {"points": (1, "K", 2), "present": (1, "K"), **DECIDED}
    METRICS = (
        Rate("within_cell", 0.95, "points within a heatmap cell"),
        Rate("presence", 0.98, "points found by both or neither", gross=0.5),
        Metric("point_error", 0.4, "farthest move, in heatmap cells", gross=FARTHEST - 1),
    )
    DECODER = "ustk.families.imported.decoders:Landmarks"
    NAMES = "landmarks", "present"
    SWEEPS = Angles
    metric = "f1"

    def __init__(self, input: Input, recipe: dict[str, Any]) -> None:
        super().__init__(input, recipe)
        self._names = recipe.get("landmarks", [])
        self._size = np.array(input.shape[:1:-1])
        read = recipe["roi"][2:] if "roi" in recipe else self._size
        self._cell = np.divide(read, recipe.get("heatmap", HEATMAP))

    def points_at(self, outputs: Tensors, frame: Frame) -> Points:
        """In the frame's own pixels, and NaN where absent."""
        points = (outputs["points"][0] + 0.5) * frame.shape[1::-1] / self._size - 0.5
        return np.where(outputs["present"][0, :, None] > 0.5, points, np.nan)

    def labelled(self, dataset: Dataset) -> Dataset:
        return with_landmarks(dataset, self._names)

    def assess(self, outputs: Tensors, example: Example) -> Scores | None:
        if example.points is None:
            return None
        found = self.points_at(outputs, example.frame)
        centre = float(found[:, 0].mean()) if outputs["accepted"].item() else math.nan
        scores = tally(found, example.points) | {"centre_x": centre}
        if example.spacing_mm and math.isclose(example.aspect, 1, rel_tol=0.01):
            scores["error_mm"] = (scores["distance"] + scores["penalty"]) * example.spacing_mm
        return scores

    def relabelled(self, example: Example, outputs: Tensors) -> Example:
        return replace(example, points=self.points_at(outputs, example.frame))

    def summarise(self, scores: Sequence[Scores]) -> dict[str, float | None]:
        total = {
            name: sum(f.get(name, math.nan) for f in scores) for name in (*scores[0], "error_mm")
        }

        def ratio(part: float, whole: float) -> float | None:
            return part / whole if whole and math.isfinite(part) else None

        hits, count = total["hits"], total["landmarks"]
        return {
            "accuracy": ratio(count - total["false"] - total["missed"], count),
            "precision": ratio(hits, hits + total["false"]),
            "recall": ratio(hits, hits + total["missed"]),
            "mean_error_px": ratio(total["distance"] + total["penalty"], count),
            "mean_error_mm": ratio(total["error_mm"], count),
            "found_error_px": ratio(total["distance"], total["matched"]),
        }

    def measured(
        self, samples: Sequence[Sample], scores: Sequence[Scores]
    ) -> dict[str, list[Measured]]:
        centres, pairs = [frame["centre_x"] for frame in scores], []
        for sweep in sweeps(samples):
            given = (samples[index].number("curvature_deg") for index in sweep.frames)
            truths = {angle for angle in given if angle is not None}
            if len(truths) > 1:
                raise BadInput(
                    f"{samples[sweep.frames[0]].source}: this sweep has more than one "
                    "curvature_deg. Tell a subject's sweeps apart in a 'sweep' column."
                )
            pairs += [Measured(sweep.angle(centres), truth) for truth in truths]
        return {"curvature_deg": pairs} if pairs else {}

    def agreement(self, expected: Tensors, actual: Tensors, example: Example) -> Agreement:
        return _compare(expected, actual, self._cell)

    def restated(self, outputs: Tensors, source: Task, like: Tensors) -> Tensors:
        restated = super().restated(outputs, source, like)
        scale = self._size / source.input.shape[:1:-1]
        return restated | {"points": (restated["points"] + 0.5) * scale - 0.5}

    def among_readings(
        self, final: Agreement, readings: Sequence[tuple[Tensors, Tensors]], example: Example
    ) -> Agreement:
        """The readings count together, since each has few landmarks."""
        if not readings:
            return final
        each = np.ma.masked_invalid([[*_compare(*pair, CELL).values()] for pair in readings])
        means = each.mean(axis=(0, 2)).filled(np.nan).tolist()
        return {name: [*row, mean] for (name, row), mean in zip(final.items(), means, strict=True)}

    def tolerances(self, outputs: Tensors, limits: Mapping[str, float]) -> dict[str, float]:
        moved = limits["point_error"] * self._cell.max() * math.sqrt(outputs["present"].mean())
        own = {"points": moved, "present": math.sqrt(1 - limits["presence"])}
        return super().tolerances(outputs, limits) | own

    def readings(
        self, outputs: Tensors, example: Example, origin: tuple[int, int]
    ) -> dict[str, Any]:
        points = np.round(self.points_at(outputs, example.frame) + origin, 2)
        return {"points": np.ma.masked_invalid(points).tolist()}

    def findings(self, result: Result, numbers: Sequence[str]) -> list[str]:
        found = (f"({x:.1f}, {y:.1f})" if x is not None else "absent" for x, y in result["points"])
        parts = [*super().findings(result, numbers), f"points {' '.join(found)}"]
        if "sweep" in result and result["curvature_deg"] is None:
            parts.append("too few frames of this sweep were accepted for an angle")
        return parts

    def _rings(self, outputs: Tensors, frame: Frame) -> Image.Image:
        rings = Image.new("L", frame.shape[1::-1])
        radius, draw = max(rings.width / 80, 2), ImageDraw.Draw(rings)
        for x, y in self.points_at(outputs, frame):
            if math.isfinite(x):
                draw.circle((x, y), radius, outline=255, width=round(radius / 2))
        return rings

    def difference(self, expected: Tensors, actual: Tensors, frame: Frame) -> Image.Image:
        return ImageChops.difference(self._rings(expected, frame), self._rings(actual, frame))

    def layers(self, outputs: Tensors, frame: Frame) -> dict[str, Image.Image]:
        overlay = Image.fromarray(frame).convert("RGB")
        overlay.paste(colour_of(outputs), mask=self._rings(outputs, frame))
        add_verdict(overlay, outputs)
        return {"overlay": overlay}
