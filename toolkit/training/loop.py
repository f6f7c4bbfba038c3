"""A run of the optimiser that can be stopped and resumed. Every family shares it."""

import math
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Any, ClassVar

import numpy as np
import torch
from pydantic import Field
from rich.progress import Progress
from torch import Tensor, nn
from torch.optim import Optimizer

from ustk.data.samples import Example
from ustk.folders import refuse_foreign_files
from ustk.models.card import Origin
from ustk.models.config import CARD, CONFIG, WEIGHTS, ModelConfig
from ustk.models.store import Model, NetworkT, round_to_fp16
from ustk.progress import status
from ustk.runtimes.errors import BadInput, CheckFailed, Unavailable
from ustk.runtimes.manifest import Record
from ustk.training.checkpoint import Checkpoint
from ustk.training.sampling import TrainingData, draw, fingerprint

WARM_UP = 0.05
WEIGHT_DECAY = 0.05
CHECKPOINT_SECONDS = 15
CHECKS_SHARE = 0.15

# Of a model, on a batch of this size that the function draws.
BatchLoss = Callable[[nn.Module, int, torch.device], Tensor]


def adamw(network: nn.Module) -> Optimizer:
    return torch.optim.AdamW(network.parameters(), weight_decay=WEIGHT_DECAY)


@dataclass(frozen=True)
class Schedule:
    """How a size trains, unless the user says otherwise."""

    steps: int
    batch: int
    learning_rate: float
    optimizer: Callable[[nn.Module], Optimizer] = adamw


class RunOptions(Record):
    """Each field is an option on the command line. None leaves a choice to the schedule."""

    SHARED: ClassVar[Sequence[str]] = ()  # besides the seed, those that a resumed run must share

    seed: int = 0
    steps: int | None = None
    batch: int | None = None
    minutes: float | None = None
    credit: str = Field("", exclude=True)
    resume: bool = Field(False, exclude=True)


@dataclass(frozen=True)
class Validation:
    """How to choose the weights to keep, among those at even intervals of a run."""

    loss: Callable[[torch.device], float]
    checks: int = 20
    patience: float = math.inf  # stop after more checks than this with no better loss

    def is_due(self, before: float, done: float) -> bool:
        return int(done * self.checks) > int(before * self.checks)

    @torch.no_grad()
    def of(self, network: nn.Module, device: torch.device) -> float:
        network.eval()
        loss = self.loss(device)
        network.train()
        return loss


def learning_rate_share(done: float) -> float:
    """A linear warm-up, then a cosine to zero."""
    return min(0.04 + done / WARM_UP, (1 + math.cos(math.pi * done)) / 2)


@contextmanager
def downloading(what: str, advice: str = "") -> Iterator[None]:
    try:
        with redirect_stdout(sys.stderr):  # torch announces a download where JSON belongs
            yield
    except OSError as error:
        raise Unavailable(f"{what} could not be downloaded{advice}: {error}") from None


class Run:
    def __init__(self, folder: Path, options: RunOptions, command: str, **settings: Any) -> None:
        """Refuses at once to overwrite earlier work. A resumed run must share the `settings`."""
        from ustk.training.distributed import (
            Processes,  # accelerate is not installed just to load a model
        )

        self.folder = folder
        self.name = folder.resolve().name
        self.options = options
        self.command = command
        self.settings = settings | options.model_dump(include={"seed", *options.SHARED})
        self.processes = Processes()
        self.start = "random weights"
        self.steps = 0  # behind the weights that were kept
        self.step, self.done = 0, 0.0  # the step being taken, and the share of the run before it
        self.checkpoint = path = folder.resolve().with_name(f"{self.name}.checkpoint")
        self.resumed = path.exists()
        if self.resumed and not options.resume:
            raise BadInput(f"{path} exists. Carry on with --resume, or write elsewhere with -o.")
        if options.resume and (folder / CONFIG).exists() and not self.resumed:
            raise BadInput(f"{folder} cannot be resumed, because {path} is missing")
        refuse_foreign_files(folder, (CONFIG, WEIGHTS, CARD) if self.resumed else ())

    def initialised(
        self, build: Callable[..., NetworkT], config: ModelConfig, *, pretrained: bool = False
    ) -> NetworkT:
        """A new network, which the seed fixes."""
        torch.manual_seed(self.options.seed)
        if pretrained:
            self.start = "an ImageNet-pretrained encoder"
        if self.resumed or not pretrained:
            return build(config)
        with downloading("the pretrained encoder"):
            return build(config, pretrained=True)

    def model(self, config: ModelConfig, network: nn.Module) -> Model:
        return Model(self.name, config.but(steps=self.steps), network.eval())

    def origin(self, data: str, method: str | None = None) -> Origin:
        method = method or f"{self.steps} steps, from {self.start}"
        return Origin(data, self.options.credit, method, self.command, self.folder)

    def fit(
        self,
        network: nn.Module,
        data: TrainingData,
        loss: Callable[[nn.Module, Sequence[Example], torch.device], Tensor],
        schedule: Schedule,
        validation: Validation | None = None,
    ) -> None:
        """`optimize`, on batches that are drawn from the data at random."""

        def batch_loss(model: nn.Module, size: int, device: torch.device) -> Tensor:
            return loss(model, draw(data.real, data.phantoms, size), device)

        self.optimize(network, batch_loss, schedule, validation, data=fingerprint(data.real))

    def optimize(
        self,
        network: nn.Module,
        batch_loss: BatchLoss,
        schedule: Schedule,
        validation: Validation | None = None,
        **settings: Any,
    ) -> None:
        """Train in place, from the checkpoint if there is one.

        The learning rate follows the steps or the clock, whichever is further on, so a run that
        its time budget ends has still annealed.
        """
        processes = self.processes
        is_main = processes.is_main_process
        minutes = self.options.minutes
        steps = self.options.steps or schedule.steps
        checkpoint = Checkpoint(self.checkpoint, self.settings | settings)
        best = checkpoint.best
        network.to(processes.device).train()
        optimizer = schedule.optimizer(network)
        step = checkpoint.restore(network, optimizer) if self.resumed else 0
        processes.require_alike(checkpoint.settings, "their data or options")
        processes.require_alike(step, f"their checkpoint. Copy {checkpoint.path} to every machine")
        network.to(memory_format=torch.channels_last)
        model, stepper = processes.prepare(network, optimizer)

        done = begun = step / steps
        next_save = checking = 0.0
        start = monotonic()
        hidden = not (is_main and status.is_terminal)
        with Progress(console=status, transient=True, disable=hidden) as bar:
            task = bar.add_task("Training", total=1)
            while done < 1:
                # Seeding each step makes a resumed run draw what an unbroken one would.
                draws = np.random.SeedSequence((self.options.seed, step, processes.process_index))
                torch.manual_seed(int(draws.generate_state(1)[0]))
                optimizer.param_groups[0]["lr"] = schedule.learning_rate * learning_rate_share(done)
                self.step, self.done = step, done
                loss = batch_loss(model, self.options.batch or schedule.batch, processes.device)
                processes.backward(loss)
                step += 1
                if not processes.clip_grad_norm_(model.parameters(), 1.0).isfinite():
                    raise CheckFailed(f"training diverged at step {step}: a gradient is not finite")
                stepper.step()
                stepper.zero_grad()

                seconds = monotonic() - start
                by_clock = begun + (1 - begun) * seconds / (60 * minutes) if minutes else 0
                before = done
                done = max(step / steps, by_clock)
                # Against the clock, checks on `val` must not crowd out the steps between them.
                affordable = done >= 1 or not minutes or checking < CHECKS_SHARE * seconds
                if is_main and affordable and validation and validation.is_due(before, done):
                    best.consider(network, validation.of(network, processes.device), step)
                    done = 1 if best.misses > validation.patience else done
                    checking += monotonic() - start - seconds
                done = processes.from_main(done)
                bar.update(task, completed=done)
                if is_main and (seconds >= next_save or done >= 1):
                    began_saving = monotonic()
                    checkpoint.save(network, optimizer, step)
                    status.print(f"step {step}, {min(done, 1):.0%}, loss {loss.item():.3f}")
                    saving = monotonic() - began_saving
                    next_save = seconds + max(CHECKPOINT_SECONDS, 50 * saving)

        processes.unwrap_model(model, keep_fp32_wrapper=False)
        processes.keep_main_only()
        network.to("cpu", memory_format=torch.contiguous_format)  # type: ignore[call-overload]
        if best.weights:
            status.print(f"Keeping step {best.step}, whose loss on val is {best.loss:.3f}")
            network.load_state_dict(best.weights)
        self.steps = best.step if best.weights else step
        round_to_fp16(network)  # so that thresholds and metrics are those of the weights as stored
