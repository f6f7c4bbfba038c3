"""What every model family offers, and the table of families."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Protocol

import torch
from torch import Tensor, nn

from ustk.data.dataset import Example
from ustk.export.pipeline import Stage
from ustk.families.config import ModelConfig, Recipe
from ustk.runtimes.errors import choose

FAMILIES = {
    "segmenter": "ustk.families.segmenter.family",
    "hourglass": "ustk.families.hourglass.family",
    "tisa": "ustk.families.tisa.family",
    "controlnet": "ustk.families.tisa.family",
}

SIDE = 256
INPUT_SHAPE = (1, 1, SIDE, SIDE)


@dataclass(frozen=True)
class Schedule:
    """How a size trains, unless the user says otherwise."""

    steps: int
    batch: int
    learning_rate: float


@dataclass(frozen=True)
class Assembly:
    """A family's part of a `Pipeline`, which explains the fields."""

    task: str
    stages: tuple[Stage, ...]
    outputs: tuple[str, ...]
    probes: tuple[str, ...]
    picks: tuple[str, ...] = ()


class Family(Protocol):
    """A family is a module with these members."""

    SCHEDULES: dict[str, Schedule]

    def build(self, config: ModelConfig, *, pretrained: bool = False) -> nn.Module: ...

    def batch_loss(
        self,
        config: ModelConfig,
        model: nn.Module,
        examples: Sequence[Example],
        device: torch.device,
    ) -> Tensor: ...

    def assemble(self, config: ModelConfig, network: nn.Module, recipe: Recipe) -> Assembly: ...


def family_for(name: str) -> Family:
    return import_module(choose(FAMILIES, name, "model family"))
