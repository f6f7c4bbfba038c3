"""A model or bundle against labels."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ustk.data.dataset import Sample
from ustk.progress import track
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import Tensors
from ustk.stats import mean_interval, rank_correlation
from ustk.tasks.contract import Task


def evaluate(
    model: Callable[[Frame], Tensors], task: Task, samples: Sequence[Sample]
) -> dict[str, Any]:
    """The task's metric in each frame's own pixels. Rejected frames count, with their candidate."""
    rows = []
    for sample in track(samples, "Evaluating"):
        example = sample.load()
        assert example.label is not None
        outputs = model(example.frame)
        metric = task.label_metric(outputs, example.label)
        rows.append((metric, outputs["uncertainty"].item(), outputs["accepted"].item()))

    metrics, uncertainties, accepted = np.array(rows).T
    subjects = [sample.subject for sample in samples]
    correlation = rank_correlation(uncertainties, metrics)
    name = task.METRIC
    return {
        "frames": len(samples),
        "subjects": len(set(subjects)),
        name: float(metrics.mean()),
        f"{name}_interval": mean_interval(metrics, subjects),
        "accepted": float(accepted.mean()),
        f"{name}_of_accepted": float(metrics[accepted > 0].mean()) if accepted.any() else None,
        f"uncertainty_{name}_correlation": None if math.isnan(correlation) else correlation,
    }
