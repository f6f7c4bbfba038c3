"""What every task offers, and the table of tasks."""

from typing import Protocol

from PIL import Image

from ustk.data.dataset import Label
from ustk.runtimes.errors import choose
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import Tensors
from ustk.tasks import mask


class Task(Protocol):
    """A task is a module with these members."""

    METRIC: str

    def label_metric(self, outputs: Tensors, label: Label) -> float:
        """How well one frame's outputs match its label, from 0 to 1."""

    def agreement(self, expected: Tensors, actual: Tensors) -> dict[str, float]:
        """One frame's agreement, by the name of its limit. NaN where the frame cannot tell."""

    def measurements(
        self, outputs: Tensors, frame: Frame, spacing_mm: float | None
    ) -> dict[str, float | None]:
        """None where the frame is rejected, or a length has no scale."""

    def layers(self, outputs: Tensors, frame: Frame) -> dict[str, Image.Image]:
        """Pictures of the result by name, each the size of the frame."""


TASKS: dict[str, Task] = {"mask": mask}


def task_for(name: str) -> Task:
    return choose(TASKS, name, "task")
