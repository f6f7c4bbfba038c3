"""A run of the optimiser that writes a model folder, and can be stopped and resumed."""

import hashlib
import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from torch import nn

from ustk.data.dataset import Example
from ustk.families.contract import Schedule
from ustk.folders import refuse_foreign_files
from ustk.models.config import CARD, CONFIG, WEIGHTS
from ustk.models.store import halve
from ustk.runtimes.errors import BadInput
from ustk.training.checkpoint import Checkpoint
from ustk.training.loop import BatchLoss, Validation, optimize
from ustk.training.team import Team


@dataclass(frozen=True)
class Budget:
    seed: int = 0
    steps: int | None = None
    batch: int | None = None
    minutes: float | None = None

    def applied_to(self, schedule: Schedule) -> Schedule:
        steps, batch = self.steps or schedule.steps, self.batch or schedule.batch
        return replace(schedule, steps=steps, batch=batch)


class Run:
    def __init__(self, folder: Path, budget: Budget, *, resume: bool) -> None:
        """Refuses at once to overwrite earlier work."""
        self.name, self.budget, self.team = folder.resolve().name, budget, Team()
        self.checkpoint = path = folder.resolve().with_name(f"{self.name}.checkpoint")
        if path.exists() and not resume:
            raise BadInput(f"{path} exists. Carry on with --resume, or write elsewhere with -o.")
        if resume and (folder / CONFIG).exists() and not path.exists():
            raise BadInput(f"{folder} cannot be resumed, because {path} is missing")
        self.resumed = path.exists()
        refuse_foreign_files(folder, (CONFIG, WEIGHTS, CARD) if self.resumed else ())

    def optimize(
        self,
        network: nn.Module,
        loss: BatchLoss,
        schedule: Schedule,
        settings: dict[str, Any],
        validation: Validation | None = None,
    ) -> int:
        """`settings` are those that a resumed run must share."""
        seed, minutes = self.budget.seed, self.budget.minutes
        checkpoint = Checkpoint(self.checkpoint, settings | {"seed": seed})
        steps = optimize(
            network,
            loss,
            schedule,
            checkpoint,
            self.team,
            seed=seed,
            minutes=minutes,
            validation=validation,
        )
        halve(network)  # so that thresholds and metrics are those of the weights as stored
        return steps


def fingerprint(examples: Sequence[Example]) -> str:
    digest = hashlib.sha256()
    for example in examples:
        digest.update(example.frame.tobytes())
    return digest.hexdigest()[:12]


def command(*words: object, **options: object) -> str:
    """A command line for a card. Of a folder it gives the name alone, and no path."""

    def spelt(value: object) -> str:
        if isinstance(value, tuple):
            return ",".join(f"{number:g}" for number in value)
        return value.resolve().name if isinstance(value, Path) else str(value)

    line = ["ustk", *map(spelt, words)]
    for name, value in options.items():
        flag = "-o" if name == "output" else f"--{name.replace('_', '-')}"
        if isinstance(value, list):
            line += [word for item in value for word in (flag, spelt(item))]
        elif value is not None and value is not False:
            line += [flag] if value is True else [flag, spelt(value)]
    if (processes := os.environ.get("WORLD_SIZE", "1")) != "1":
        line[:0] = ["accelerate", "launch", "--multi_gpu", "--num_processes", processes, "-m"]
    return shlex.join(line)
