"""What every model family offers, and the table of families."""

from dataclasses import dataclass
from importlib import import_module
from typing import Protocol

from torch import Tensor, nn

from ustk.export.pipeline import Stage
from ustk.runtimes.errors import choose

FAMILIES = {"segmenter": "ustk.families.segmenter.family"}


@dataclass(frozen=True)
class Schedule:
    """How a size trains, unless the user says otherwise."""

    steps: int
    batch: int
    learning_rate: float


class Family(Protocol):
    """A family is a module with these members."""

    TASK: str
    PHANTOM: str
    INPUT_SHAPE: tuple[int, int, int, int]
    OUTPUTS: tuple[str, ...]
    PROBES: tuple[str, ...]
    SCHEDULES: dict[str, Schedule]

    def build(self, size: str, *, pretrained: bool = False) -> nn.Module: ...

    def loss(self, size: str, head: Tensor, targets: Tensor) -> Tensor: ...

    def stages(self, size: str, network: nn.Module, threshold: float) -> tuple[Stage, ...]: ...


def family_for(name: str) -> Family:
    return import_module(choose(FAMILIES, name, "model family"))
