"""Regression: outputs `values` and `accepted`."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ustk.data.dataset import Dataset
from ustk.data.samples import Example, Sample, Values
from ustk.data.table import column_name
from ustk.data.values import with_values
from ustk.runtimes.errors import BadInput
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import Tensors
from ustk.tasks.base import Agreement, Measured, Result, Scores, Task
from ustk.tasks.drawing import caption, colour_of
from ustk.tasks.metrics import MORE_PRECISION, Metric, rms

MAX_VALUES = 256
TAIL = 5  # per cent, at each end


def spread(values: NDArray[Any]) -> float:
    """The standard deviation, winsorised: one wild frame must not excuse errors on the rest."""
    values = np.asarray(values, float)
    return float(values.clip(*np.percentile(values, (TAIL, 100 - TAIL))).std() or values.std())


VALUE_ERROR = Metric(
    "value_error",
    0.05,
    "its error, over its spread",
    f"{MORE_PRECISION} Or say what error you allow, in its own unit: --limit value_error.NAME=X.",
    gross=0.5,
    scale=spread,
)


class RegressionTask(Task):
    OUTPUTS = {"values": (1, "N"), "accepted": (1,)}
    METRICS = (VALUE_ERROR,)
    DECODER = "ustk.families.imported.decoders:Values"
    NAMES = "values", "values"
    metric = "closeness"
    key = staticmethod(column_name)

    @classmethod
    def names(cls, model: str, given: Sequence[str], count: int | None) -> list[str]:
        assert count
        if count > MAX_VALUES:
            raise BadInput(
                f"{model} returns {count:,} values, and a regression has at most {MAX_VALUES}. "
                "The task 'tensors' takes any number."
            )
        unnamed = [f"value_{index}" for index in range(count)] if count > 1 else ["value"]
        return super().names(model, given or unnamed, count)

    def _values(self, outputs: Tensors) -> NDArray[np.float64]:
        """NaN for a rejected frame."""
        return np.where(outputs["accepted"], outputs["values"][0], np.nan).astype(float)

    def labelled(self, dataset: Dataset) -> Dataset:
        return with_values(dataset, self.recipe["values"])

    def assess(self, outputs: Tensors, example: Example) -> Scores | None:
        """The score is 1 less the mean error, as a share of the labels' range."""
        if example.values is None:
            return None
        (truths, ranges), values = example.values, self._values(outputs)
        scales = np.where(ranges > 0, ranges, np.where(truths, abs(truths), 1))
        closeness = np.fmax(1 - abs(values - truths) / scales, 0)
        scores = {"score": float(closeness[np.isfinite(truths)].mean()), "weight": 1}
        for key, value, truth in zip(self.keys, values.tolist(), truths.tolist(), strict=True):
            scores |= {f"value.{key}": value, f"truth.{key}": truth}
        return scores

    def relabelled(self, example: Example, outputs: Tensors) -> Example:
        values = outputs["values"][0].astype(float)
        ranges = example.values.ranges if example.values else np.zeros_like(values)
        return replace(example, values=Values(values, ranges))

    def measured(
        self, samples: Sequence[Sample], scores: Sequence[Scores]
    ) -> dict[str, list[Measured]]:
        measured: dict[str, list[Measured]] = {}
        for key in self.keys:
            for value, truth in ((f[f"value.{key}"], f[f"truth.{key}"]) for f in scores):
                if not math.isnan(truth):
                    pair = Measured(value if math.isfinite(value) else None, truth)
                    measured.setdefault(key, []).append(pair)
        return measured

    def summarise(self, scores: Sequence[Scores]) -> dict[str, float | None]:
        figures: dict[str, float | None] = {}
        for key, measured in self.measured((), scores).items():
            pairs = [pair for pair in measured if pair.value is not None]
            values, truths = np.array(pairs, float).reshape(-1, 2).T
            error = rms(values - truths) if pairs else math.nan
            figures[f"{key}_rmse"] = error
            varied = pairs and np.ptp(truths)
            figures[f"{key}_r2"] = float(1 - error**2 / truths.var()) if varied else None
        return figures

    def levels(self, outputs: Tensors) -> dict[str, float]:
        names = (f"{VALUE_ERROR.name}.{key}" for key in self.keys)
        return dict(zip(names, self._values(outputs).tolist(), strict=True))

    def agreement(self, expected: Tensors, actual: Tensors, example: Example) -> Agreement:
        pairs = zip(self.levels(expected).items(), actual["values"][0].tolist(), strict=True)
        return {name: [abs(after - before)] for (name, before), after in pairs}

    def tolerances(self, outputs: Tensors, limits: Mapping[str, float]) -> dict[str, float]:
        allowed = [limits[f"{VALUE_ERROR.name}.{key}"] for key in self.keys]
        return super().tolerances(outputs, limits) | {"values": rms(allowed)}

    def rank(self, outputs: Tensors) -> tuple[float, ...]:
        return ()  # no frame is better than another

    def readings(
        self, outputs: Tensors, example: Example, origin: tuple[int, int]
    ) -> dict[str, Any]:
        values = (float(f"{v:.7g}") if math.isfinite(v) else None for v in self._values(outputs))
        return {"measurements": dict(zip(self.recipe["values"], values, strict=True))}

    def series(self, result: Result) -> dict[str, dict[str, float | None]]:
        return {"measurements": result["measurements"]}

    def findings(self, result: Result, numbers: Sequence[str]) -> list[str]:
        found = result["measurements"].items()
        return super().findings(result, [f"{name} {v:.5g}" for name, v in found if v is not None])

    def layers(self, outputs: Tensors, frame: Frame) -> dict[str, Image.Image]:
        overlay = Image.fromarray(frame).convert("RGB")
        pairs = zip(self.recipe["values"], outputs["values"][0], strict=True)
        lines = [f"{name} {value:.5g}" for name, value in pairs]
        text = "\n".join(lines) if outputs["accepted"].item() else "rejected"
        caption(overlay, text, colour_of(outputs), top=True)
        return {"overlay": overlay}
