"""A model or bundle against labels."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ustk.data.dataset import Sample, read_by
from ustk.evaluation.metrics import area_under_roc, figures_of, roc
from ustk.progress import track
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import Tensors
from ustk.stats import bland_altman, mean_interval, rank_correlation, weighted_mean
from ustk.tasks.base import Measured, Scores, Task


@dataclass(frozen=True)
class Evaluation:
    """In each frame's own pixels. Rejected frames count, with their candidate."""

    task: Task
    samples: Sequence[Sample]
    scores: Sequence[Scores]

    def column(self, name: str) -> NDArray[np.float64]:
        return np.array([frame[name] for frame in self.scores], float)

    @property
    def score(self) -> float:
        return weighted_mean(self.column("score"), self.column("weight"))

    @property
    def measured(self) -> dict[str, list[Measured]]:
        return self.task.measured(self.samples, self.scores)

    @property
    def roc(self) -> list[list[float]] | None:
        main = self.task.choices(self.scores).get("")
        return roc(main) if main else None

    @property
    def metrics(self) -> dict[str, Any]:
        name, subjects = self.task.metric, [sample.subject for sample in self.samples]
        values, weights = map(self.column, ("score", "weight"))
        metrics = {
            "frames": len(subjects),
            "subjects": len(set(subjects)),
            name: self.score,
            f"{name}_interval": mean_interval(values, subjects, weights) if weights.any() else None,
            **self.task.summarise(self.scores),
        }
        if "accepted" in self.scores[0]:
            metrics["accepted"] = float((accepted := self.column("accepted")).mean())
            metrics[f"{name}_of_accepted"] = weighted_mean(values, weights * accepted)
        if "uncertainty" in self.scores[0]:
            correlation = rank_correlation(self.column("uncertainty"), values)
            metrics[f"uncertainty_{name}_correlation"] = correlation
        for choice, choices in self.task.choices(self.scores).items():
            found = figures_of(choices) | ({} if choice else area_under_roc(choices, subjects))
            metrics |= {f"{choice}_{key}".lstrip("_"): value for key, value in found.items()}
        for measurement, pairs in self.measured.items():
            figures = bland_altman([(value, truth) for value, truth in pairs if value is not None])
            figures = {"labelled": len(pairs)} | figures
            metrics |= {f"{measurement}_{figure}": value for figure, value in figures.items()}
        return {
            key: None if isinstance(value, float) and math.isnan(value) else value
            for key, value in metrics.items()
        }


def evaluate(
    model: Callable[[Frame], Tensors], task: Task, samples: Sequence[Sample]
) -> Evaluation:
    scores = []
    for sample in track(read_by(task.input, samples), "Evaluating"):
        example = sample.load()
        outputs = model(example.frame)
        assessed = task.assess(outputs, example)
        assert assessed is not None
        doubts = outputs.keys() & {"uncertainty", "accepted"}
        scores.append(assessed | {name: outputs[name].item() for name in doubts})
    return Evaluation(task, samples, scores)
