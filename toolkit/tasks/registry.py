"""The table of tasks."""

from typing import Any, Protocol

from ustk.runtimes.errors import BadInput, choose
from ustk.runtimes.manifest import Input
from ustk.tasks.base import Task
from ustk.tasks.classes import ClassTask
from ustk.tasks.image import ImageTask
from ustk.tasks.landmarks import LandmarkTask
from ustk.tasks.mask import MaskTask
from ustk.tasks.metrics import GENERAL, Metric
from ustk.tasks.multiclass import MultiClassTask
from ustk.tasks.regression import RegressionTask
from ustk.tasks.scores import ScoreTask
from ustk.tasks.tensors import TensorTask


class Described(Protocol):
    """A manifest or a pipeline."""

    @property
    def task(self) -> str: ...
    @property
    def input(self) -> Input: ...
    @property
    def recipe(self) -> dict[str, Any]: ...


TASKS: dict[str, type[Task]] = {
    "mask": MaskTask,
    "multiclass": MultiClassTask,
    "landmarks": LandmarkTask,
    "class": ClassTask,
    "scores": ScoreTask,
    "image": ImageTask,
    "regression": RegressionTask,
    "tensors": TensorTask,
}


def task_for(model: Described, **settings: Any) -> Task:
    return choose(TASKS, model.task, "task")(model.input, model.recipe | settings)


def metrics() -> dict[str, Metric]:
    """Every metric that the gate knows, by name."""
    return {m.name: m for own in (*(t.METRICS for t in TASKS.values()), GENERAL) for m in own}


def metric_of(name: str) -> Metric:
    """Of a name such as `mask_dice`, `output_error.angle` or `flips (no skips)`."""
    try:
        return choose(metrics(), name.partition(" (")[0].partition(".")[0], "limit")
    except BadInput as error:
        raise BadInput(f"{error}. One value's own is value_error.NAME.") from None
