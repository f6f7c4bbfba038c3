"""One frame through a reference and a candidate, boiled down to a few numbers."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

import numpy as np

from ustk.data.samples import Example
from ustk.export.pipeline import Pipeline
from ustk.runtimes.runner import Tensors
from ustk.runtimes.selftest import relative_error
from ustk.tasks.base import Agreement, Task
from ustk.tasks.metrics import OUTPUT_ERROR, rms
from ustk.tasks.registry import metric_of, task_for

NEAR_TIE = 0.2  # between two uncertainties


class Pair(NamedTuple):
    expected: float
    actual: float


class Step(NamedTuple):
    """From one frame of a clip to the next, on each side."""

    decided: Pair  # 1 where the decision changed
    expected: Agreement
    actual: Agreement


@dataclass(frozen=True)
class Comparison:
    origin: int  # the place of its sample
    variant: str
    subject: str
    finite: bool
    error: float  # the largest relative error of any tensor that precedes a threshold
    agreement: Agreement
    uncertainty: Pair | None = None
    accepted: Pair | None = None
    label_metric: Pair | None = None
    final: Agreement = field(default_factory=dict)  # of the outputs alone
    levels: Mapping[str, float] = field(default_factory=dict)
    output_error: float = 0  # the largest relative error of any output
    answer: Hashable | None = None  # the reference's, of a task that has few
    same_answer: bool = True
    drift: float = 0
    tied: bool = False  # whether the two sides picked different readings, by a near tie
    firm: bool = False  # whether the reference's decision is far from its threshold
    copy: bool = False  # whether its sample is a near-copy of an earlier one
    step: Step | None = None
    stale: Agreement | None = None  # the reference's, with its own answer to another subject

    @property
    def flipped(self) -> bool:
        return self.accepted is not None and self.accepted.expected != self.accepted.actual

    @property
    def original(self) -> bool:
        return not (self.variant or self.copy)


def task_of(reference: Pipeline) -> Task:
    return task_for(reference, **reference.task_settings)


def _extras(reference: Pipeline, task: Task) -> dict[str, str]:
    """The outputs that have no metric of their own, by the name of their check."""
    gated = {*task.OUTPUTS, *reference.picks, *reference.probe_metrics}
    return {f"{OUTPUT_ERROR.name}.{name}": name for name in reference.outputs if name not in gated}


def agreement(reference: Pipeline, example: Example, first: Tensors, second: Tensors) -> Agreement:
    """How closely the outputs of two pools agree."""
    task = task_of(reference)
    found = task.agreement(first, second, example)
    # A heatmap of another class, say, is rightly another heatmap.
    comparable = task.answer(first) == task.answer(second)
    for check, name in _extras(reference, task).items():
        found[check] = [rms(second[name] - first[name]) if comparable else math.nan]
    for probe, name in reference.probe_metrics.items():
        measure, ran = metric_of(name).measure, probe in first and probe in second
        found[name] = [measure(first[probe], second[probe]) if measure and ran else math.nan]
    return found


def _readings(reference: Pipeline, pool: Tensors) -> list[Tensors]:
    stacks = ({name: pool[stack] for name, stack in each.items()} for each in reference.readings)
    return [
        dict(zip(stack, row, strict=True))
        for stack in stacks
        for row in zip(*(values[:, None] for values in stack.values()), strict=True)
    ]


def _is_near_tie(doubts: Pair, early_thresholds: Sequence[float]) -> bool:
    """Between the two sides' readings, or between stopping early and going on."""
    pairs = (doubts, *product(doubts, early_thresholds))
    return any(math.isclose(one, other, rel_tol=NEAR_TIE) for one, other in pairs)


def compare(
    reference: Pipeline,
    example: Example,
    expected: Tensors,
    actual: Tensors,
    *,
    whole: bool = False,
) -> Comparison:
    """Only a `whole` run, with no stage skipped, has every reading on both sides."""
    task, pools = task_of(reference), (expected, actual)
    before, after = (task.assess(pool, example) for pool in pools)
    accepted, accepts = map(task.accepts, pools)
    # A probe that only the reference wrote, because the other skipped its stage, shows as a flip.
    shared = [n for n in (*reference.probes, *reference.outputs) if n in expected and n in actual]
    errors = {name: relative_error(actual[name], expected[name]) for name in shared}

    final = every = agreement(reference, example, expected, actual)
    if reference.readings:
        sides = (_readings(reference, pool) if whole else [] for pool in pools)
        every = task.among_readings(dict(final), list(zip(*sides, strict=True)), example)
        final = task.among_readings(final, [], example)
    levels = {check: rms(expected[name]) for check, name in _extras(reference, task).items()}

    doubts = (
        Pair(*(p["uncertainty"].item() for p in pools)) if "uncertainty" in task.OUTPUTS else None
    )
    repicked = any(errors[name] for name in reference.picks if name not in task.OUTPUTS)
    return Comparison(
        origin=example.origin,
        variant=example.variant,
        subject=example.subject,
        finite=all(np.isfinite(pool[name]).all() for pool in pools for name in shared),
        error=max((errors[name] for name in shared if name in reference.probes), default=0),
        agreement=every,
        uncertainty=doubts,
        accepted=None if accepted is None or accepts is None else Pair(accepted, accepts),
        label_metric=Pair(before["score"], after["score"]) if before and after else None,
        final=final,
        levels=task.levels(expected) | levels,
        output_error=max(
            (errors[name] for name in reference.outputs if name not in reference.picks), default=0
        ),
        answer=task.answer(expected),
        same_answer=task.answer(expected) == task.answer(actual),
        drift=task.drift(expected, actual),
        tied=bool(repicked and doubts and _is_near_tie(doubts, reference.early_thresholds)),
        firm=task.is_firm(expected, reference.threshold),
    )
