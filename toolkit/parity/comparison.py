"""One frame through a reference and a candidate, boiled down to a few numbers."""

import hashlib
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ustk.data.dataset import Example
from ustk.export.pipeline import Pipeline
from ustk.runtimes.runner import Tensors
from ustk.runtimes.selftest import relative_error
from ustk.tasks.contract import task_for
from ustk.tasks.facts import Agreement


class Pair(NamedTuple):
    expected: float
    actual: float


@dataclass(frozen=True)
class Comparison:
    name: str
    variant: str
    subject: str
    digest: str  # of an original frame, so that copies count once; empty for a variant
    finite: bool
    error: float  # the largest relative error of any tensor that precedes a threshold
    agreement: Agreement
    uncertainty: Pair
    accepted: Pair
    label_metric: Pair | None

    @property
    def flipped(self) -> bool:
        return self.accepted.expected != self.accepted.actual


def compare(
    reference: Pipeline, example: Example, expected: Tensors, actual: Tensors
) -> Comparison:
    task = task_for(reference)
    before, after = task.assess(expected, example), task.assess(actual, example)
    # A probe that only the reference wrote, because the other skipped its stage, shows as a flip.
    shared = [n for n in (*reference.probes, *reference.outputs) if n in expected and n in actual]
    continuous = [name for name in shared if name in reference.probes]

    def scalars(name: str) -> Pair:
        return Pair(expected[name].item(), actual[name].item())

    return Comparison(
        name=example.name,
        variant=example.variant,
        subject=example.subject,
        digest="" if example.variant else hashlib.sha256(example.frame.tobytes()).hexdigest(),
        finite=all(np.isfinite(pool[name]).all() for pool in (expected, actual) for name in shared),
        error=max(relative_error(actual[name], expected[name]) for name in continuous),
        agreement=task.agreement(expected, actual, example),
        uncertainty=scalars("uncertainty"),
        accepted=scalars("accepted"),
        label_metric=Pair(before["score"], after["score"]) if before and after else None,
    )
