"""What every task offers, and the table of tasks."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from PIL import Image

from ustk.data.dataset import Dataset, Example, Sample
from ustk.runtimes.errors import choose
from ustk.runtimes.manifest import Input
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import Tensors
from ustk.tasks.facts import Agreement, Facts, Measured
from ustk.tasks.landmarks import LandmarkTask
from ustk.tasks.mask import MaskTask


class Task(Protocol):
    metric: str

    def labelled(self, dataset: Dataset) -> Dataset:
        """The dataset with this task's kind of label, where it has them."""

    def assess(self, outputs: Tensors, example: Example) -> Facts | None:
        """One frame against its label, if it has one: a `score` of 0 to 1, and its `weight`."""

    def relabelled(self, example: Example, outputs: Tensors) -> Example:
        """The frame, with a model's outputs as its label."""

    def summarise(self, facts: Sequence[Facts]) -> dict[str, float | None]:
        """Figures for a whole set, besides the metric."""

    def measured(
        self, samples: Sequence[Sample], facts: Sequence[Facts]
    ) -> dict[str, list[Measured]]:
        """Each measurement whose true values the labels give."""

    def agreement(self, expected: Tensors, actual: Tensors, example: Example) -> Agreement:
        """How closely two pools for one frame agree."""

    def readings(
        self, outputs: Tensors, frame: Frame, spacing_mm: float | None, origin: tuple[int, int]
    ) -> dict[str, Any]:
        """What `run` reports of a frame cut out at `origin`. A rejected one has no measurement."""

    def layers(self, outputs: Tensors, frame: Frame) -> dict[str, Image.Image]:
        """Pictures of the result by name, each the size of the frame."""


class Described(Protocol):
    """A manifest or a pipeline."""

    @property
    def task(self) -> str: ...
    @property
    def input(self) -> Input: ...
    @property
    def recipe(self) -> dict[str, Any]: ...


TASKS: dict[str, Callable[[Input, dict[str, Any]], Task]] = {
    "mask": MaskTask,
    "landmarks": LandmarkTask,
}


def task_for(model: Described) -> Task:
    return choose(TASKS, model.task, "task")(model.input, model.recipe)
