"""Classification: outputs `probabilities` and `accepted`."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ustk.data.classes import with_classes
from ustk.data.dataset import Dataset
from ustk.data.samples import Example
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import Tensors
from ustk.tasks.base import Agreement, Choices, Result, Scores, Task
from ustk.tasks.drawing import caption, colour_of
from ustk.tasks.metrics import PROBABILITY_ERROR, Rate


def _top(outputs: Tensors) -> int:
    return int(outputs["probabilities"].argmax())


def logit_drift(before: NDArray[Any], after: NDArray[Any]) -> float:
    """The largest change in the log odds of any two classes, from their probabilities."""
    return float(np.ptp(np.diff(np.log(np.maximum([before, after], 1e-6)), axis=0)))


class ClassTask(Task):
    OUTPUTS = {"probabilities": (1, "C"), "accepted": (1,)}
    METRICS = (
        # Where margins are spread evenly, a class changes as often as its probability moves.
        Rate(
            "top_class",
            0.98,
            "frames with the same class",
            margin=1,
            foretold_by=PROBABILITY_ERROR.name,
        ),
        PROBABILITY_ERROR,
    )
    DECODER = "ustk.families.imported.decoders:Classes"
    NAMES = "classes", "probabilities"
    metric = "accuracy"

    @property
    def classes(self) -> list[str]:
        return self.recipe["classes"]

    def labelled(self, dataset: Dataset) -> Dataset:
        return with_classes(dataset, self.classes)

    def assess(self, outputs: Tensors, example: Example) -> Scores | None:
        if example.classes is None:
            return None
        [truth], answer = example.classes, _top(outputs)
        probabilities = {
            f"p{index}": float(p) for index, p in enumerate(outputs["probabilities"][0])
        }
        return {
            "score": answer == truth,
            "weight": 1,
            "truth": truth,
            "answer": answer,
        } | probabilities

    def choices(self, scores: Sequence[Scores]) -> dict[str, Choices]:
        places = range(len(self.classes))
        probabilities = [[frame[f"p{index}"] for index in places] for frame in scores]
        return {
            "": Choices([(f["truth"], f["answer"]) for f in scores], len(places), probabilities)
        }

    def agreement(self, expected: Tensors, actual: Tensors, example: Example) -> Agreement:
        telling = expected["accepted"].item()
        moved = abs(expected["probabilities"] - actual["probabilities"]).max().item()
        return {
            "top_class": [float(_top(expected) == _top(actual)) if telling else math.nan],
            PROBABILITY_ERROR.name: [moved if telling else math.nan],
        }

    def drift(self, expected: Tensors, actual: Tensors) -> float:
        return logit_drift(expected["probabilities"], actual["probabilities"])

    def tolerances(self, outputs: Tensors, limits: Mapping[str, float]) -> dict[str, float]:
        # A change moves probability between two of the classes.
        moved = limits[PROBABILITY_ERROR.name] * math.sqrt(2 / max(len(self.classes), 2))
        return super().tolerances(outputs, limits) | {"probabilities": moved}

    def clearance(self, outputs: Tensors, thresholds: Iterable[float]) -> float:
        return float(abs(outputs["probabilities"] - 0.5).min())

    def answer(self, outputs: Tensors) -> Hashable | None:
        return _top(outputs) if outputs["accepted"].item() else None

    def rank(self, outputs: Tensors) -> tuple[float, ...]:
        return (outputs["probabilities"].max().item(),)

    def readings(
        self, outputs: Tensors, example: Example, origin: tuple[int, int]
    ) -> dict[str, Any]:
        if not outputs["accepted"].item():
            return {"class": None, "probability": None}
        top = _top(outputs)
        return {"class": self.classes[top], "probability": outputs["probabilities"][0, top].item()}

    def findings(self, result: Result, numbers: Sequence[str]) -> list[str]:
        if not result["accepted"]:
            return ["rejected"]
        return ["accepted", f"{result['class']} {result['probability']:.0%}"]

    def layers(self, outputs: Tensors, frame: Frame) -> dict[str, Image.Image]:
        overlay = Image.fromarray(frame).convert("RGB")
        text = f"{self.classes[_top(outputs)]}, {outputs['probabilities'].max():.0%}"
        caption(
            overlay, text if outputs["accepted"].item() else "rejected", colour_of(outputs), False
        )
        return {"overlay": overlay}
