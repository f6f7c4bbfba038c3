"""The optimisation loop that every family shares."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic

import numpy as np
import torch
from rich.progress import Progress
from torch import Tensor, nn

from ustk.families.contract import Schedule
from ustk.progress import status
from ustk.runtimes.errors import CheckFailed
from ustk.training.checkpoint import Checkpoint
from ustk.training.team import Team

WARM_UP = 0.05
WEIGHT_DECAY = 0.05
CHECKPOINT_SECONDS = 15
CHECKS_SHARE = 0.15

BatchLoss = Callable[[nn.Module, torch.device], Tensor]


@dataclass(frozen=True)
class Validation:
    """How to choose the weights to keep, among those at even intervals of a run."""

    loss: Callable[[torch.device], float]
    checks: int = 20
    patience: float = math.inf  # stop after more checks than this with no better loss

    @torch.no_grad()
    def of(self, network: nn.Module, device: torch.device) -> float:
        network.eval()
        loss = self.loss(device)
        network.train()
        return loss


def learning_rate_share(done: float) -> float:
    """A linear warm-up, then a cosine to zero."""
    return min(0.04 + done / WARM_UP, (1 + math.cos(math.pi * done)) / 2)


def optimize(
    network: nn.Module,
    batch_loss: BatchLoss,
    schedule: Schedule,
    checkpoint: Checkpoint,
    team: Team,
    *,
    seed: int,
    minutes: float | None,
    validation: Validation | None = None,
) -> int:
    """Train in place, from the checkpoint if there is one. Returns the steps behind the weights.

    The learning rate follows the steps or the clock, whichever is further on, so a run that
    its time budget ends has still annealed.
    """
    leads = team.is_main_process
    network.to(team.device).train()
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=WEIGHT_DECAY)
    step = checkpoint.restore(network, optimizer) if checkpoint.path.exists() else 0
    team.require_alike(checkpoint.settings, "their data or options")
    team.require_alike(step, f"their checkpoint. Copy {checkpoint.path} to every machine")
    network.to(memory_format=torch.channels_last)
    model, stepper = team.prepare(network, optimizer)

    best = checkpoint.best
    done = begun = step / schedule.steps
    start, next_save, checking = monotonic(), 0.0, 0.0
    with Progress(
        console=status, transient=True, disable=not (leads and status.is_terminal)
    ) as bar:
        task = bar.add_task("Training", total=1)
        while done < 1:
            # Seeding each step makes a resumed run draw what an unbroken one would.
            draws = np.random.SeedSequence((seed, step, team.process_index))
            torch.manual_seed(int(draws.generate_state(1)[0]))
            optimizer.param_groups[0]["lr"] = schedule.learning_rate * learning_rate_share(done)
            loss = batch_loss(model, team.device)
            team.backward(loss)
            if not team.clip_grad_norm_(model.parameters(), 1.0).isfinite():
                raise CheckFailed(f"training diverged at step {step + 1}: a gradient is not finite")
            stepper.step()
            stepper.zero_grad()

            step, seconds = step + 1, monotonic() - start
            by_clock = begun + (1 - begun) * seconds / (60 * minutes) if minutes else 0
            before, done = done, max(step / schedule.steps, by_clock)
            due = (
                leads
                and validation
                and int(done * validation.checks) > int(before * validation.checks)
            )
            # Against the clock, checks on `val` must not crowd out the steps between them.
            if (
                validation
                and due
                and (done >= 1 or not minutes or checking < CHECKS_SHARE * seconds)
            ):
                best.consider(network, validation.of(network, team.device), step)
                done = 1 if best.misses > validation.patience else done
                checking += monotonic() - start - seconds
            done = team.leaders(done)
            bar.update(task, completed=done)
            if leads and (seconds >= next_save or done >= 1):
                began_saving = monotonic()
                checkpoint.save(network, optimizer, step)
                status.print(f"step {step}, {min(done, 1):.0%}, loss {loss.item():.3f}")
                saving = monotonic() - began_saving
                next_save = seconds + max(CHECKPOINT_SECONDS, 50 * saving)

    team.unwrap_model(model, keep_fp32_wrapper=False)
    team.dismiss_helpers()
    network.to("cpu", memory_format=torch.contiguous_format)  # type: ignore[call-overload]
    if not best.weights:
        return step
    status.print(f"Keeping step {best.step}, whose loss on val is {best.loss:.3f}")
    network.load_state_dict(best.weights)
    return best.step
