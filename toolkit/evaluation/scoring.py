"""A model or bundle against labels."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ustk.data.samples import Sample, read_by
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
    def negatives(self) -> list[bool]:
        """The decision on each frame whose label says that there is nothing to find."""
        return [bool(frame["accepted"]) for frame in self.scores if frame.get("negative")]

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
            metrics |= negative_metrics({"": self.negatives})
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
        negative = {"negative": 1} if "accepted" in doubts and example.is_negative else {}
        scores.append(assessed | negative | {name: outputs[name].item() for name in doubts})
    return Evaluation(task, samples, scores)


def decisions(
    model: Callable[[Frame], Tensors], task: Task, samples: Sequence[Sample]
) -> list[bool]:
    """Whether each frame is accepted. It needs no labels."""
    frames = (sample.load().frame for sample in track(read_by(task.input, samples), "Evaluating"))
    return [bool(task.accepts(model(frame))) for frame in frames]


def negative_metrics(accepted: Mapping[str, Sequence[bool]]) -> dict[str, float]:
    """From the decisions on each set of negatives. Of several sets, each has its own share too."""
    sets = {name: each for name, each in accepted.items() if each}
    pooled = [decision for each in sets.values() for decision in each]
    if not pooled:
        return {}
    metrics = {"negatives": len(pooled), "negatives_accepted": float(np.mean(pooled))}
    if len(sets) > 1:
        metrics |= {f"negatives_accepted.{name}": float(np.mean(sets[name])) for name in sets}
    return metrics
