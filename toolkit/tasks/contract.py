"""The table of tasks."""

from typing import Any, Protocol

from ustk.runtimes.errors import choose
from ustk.runtimes.manifest import Input
from ustk.tasks.base import Task
from ustk.tasks.classes import ClassTask
from ustk.tasks.image import ImageTask
from ustk.tasks.landmarks import LandmarkTask
from ustk.tasks.mask import MaskTask
from ustk.tasks.scores import ScoreTask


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
    "landmarks": LandmarkTask,
    "image": ImageTask,
    "class": ClassTask,
    "scores": ScoreTask,
}


def task_for(model: Described) -> Task:
    return choose(TASKS, model.task, "task")(model.input, model.recipe)
