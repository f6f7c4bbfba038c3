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
from ustk.runtimes.manifest import Input

FAMILIES = {
    "segmenter": "ustk.families.segmenter.family",
    "hourglass": "ustk.families.hourglass.family",
    "tisa": "ustk.families.tisa.family",
    "controlnet": "ustk.families.tisa.family",
    "classifier": "ustk.families.classifier",
    "trust": "ustk.families.trust.family",
    "ddh": "ustk.families.ddh.family",
}

SIDE, CAM_SIDE = 256, 32
INPUT_SHAPE = (1, 1, SIDE, SIDE)
INPUT = Input.model_validate({"shape": INPUT_SHAPE})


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

    def assemble(self, config: ModelConfig, network: nn.Module, recipe: Recipe) -> Assembly: ...

    def batch_loss(
        self,
        config: ModelConfig,
        model: nn.Module,
        examples: Sequence[Example],
        device: torch.device,
    ) -> Tensor:
        """Only of a family that has no training module of its own."""

    def targets(self, examples: Sequence[Example], device: torch.device) -> Tensor:
        """Only of a family that can be downstream of TRUST: the labels, as a loss takes them."""


def family_for(name: str) -> Family:
    return import_module(choose(FAMILIES, name, "model family"))
