"""Two models or bundles on the same frames: a paired test of non-inferiority, and their speed."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ustk.bounds import CONFIDENCE, difference_bound
from ustk.data.copies import Signature, joined_subjects, signature
from ustk.data.dataset import Dataset
from ustk.data.samples import Example, Sample, check_readable
from ustk.data.variants import at_most
from ustk.progress import track
from ustk.runtimes.errors import BadInput
from ustk.runtimes.manifest import Evidence, Record
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import Tensors
from ustk.runtimes.selftest import relative_error
from ustk.runtimes.timing import race
from ustk.tasks.base import Agreement, Scores, Task
from ustk.tasks.metrics import FLIPS, FP32_ERROR, OUTPUT_ERROR, SUBJECTS, rms
from ustk.tasks.registry import Described, metric_of, task_for

POINTS = 100  # in a metric of 0 to 1
TIMED_FRAMES = 8


@dataclass(frozen=True)
class Contender:
    """A model in PyTorch, or a bundle."""

    name: str
    run: Callable[[Frame], Tensors]
    described: Described
    runtime: str = "pytorch"
    evidence: Evidence = "executed"

    @cached_property
    def task(self) -> Task:
        return task_for(self.described, **getattr(self.described, "task_settings", {}))


class Side(Record):
    model: str
    runtime: str
    evidence: Evidence
    score: float | None = None  # the label metric
    accepted: float | None = None  # share of the frames
    ms: float | None = None


class Difference(Record):
    """Of the labelled frames. B less A, in points, so that below zero B is worse."""

    frames: int
    subjects: int
    a: float
    b: float
    difference: float
    bound: float | None  # one-sided, from below


class Group(Difference):
    name: str
    passed: bool


class Verdict(Record):
    passed: bool
    reasons: list[str]  # for which it did not
    task: str
    metric: str | None
    margin: float
    confidence: float = CONFIDENCE
    split: str
    frames: int
    subjects: int
    a: Side
    b: Side
    agreement: dict[str, float | None]
    labels: Difference | None
    by: str | None
    groups: list[Group]
    speedup: float | None  # of B over A


class Reading(NamedTuple):
    """One frame through both."""

    agreement: Agreement
    accepted: tuple[bool | None, ...]
    scores: tuple[Scores | None, ...]
    finite: bool  # whether B's outputs are
    same: bool  # whether their outputs differ by no more than float32's rounding
    signature: Signature  # by which near-copies count as one subject


def _agreement(task: Task, example: Example, first: Tensors, second: Tensors) -> Agreement:
    found = task.agreement(first, second, example)
    for name, values in task.arrays(first).items():
        alike = second[name].shape == values.shape and values.any()
        error = rms(second[name] - values) / rms(values) if alike else math.nan
        found[f"{OUTPUT_ERROR.name}.{name}"] = [error]
    if task.accepts(first) is not None:
        found[FLIPS.name] = [float(task.accepts(first) != task.accepts(second))]
    return found


def _same(first: Tensors, second: Tensors) -> bool:
    alike = ((first[name], second[name]) for name in first.keys() & second.keys())
    return all(a.shape == b.shape and relative_error(b, a) <= FP32_ERROR.limit for a, b in alike)


def read(a: Contender, b: Contender, samples: Sequence[tuple[Sample, Sample]]) -> list[Reading]:
    """Each side has its own samples, since one may read colour, or number classes otherwise."""
    readings = []
    for pair in track(samples, "Comparing"):
        ours, theirs = (sample.load() for sample in pair)
        first, second = a.run(ours.frame), b.run(theirs.frame)
        restated = a.task.restated(second, b.task, like=first)
        readings.append(
            Reading(
                _agreement(a.task, ours, first, restated),
                (a.task.accepts(first), b.task.accepts(second)),
                (a.task.assess(first, ours), b.task.assess(second, theirs)),
                all(np.isfinite(values).all() for values in second.values()),
                _same(first, restated),
                signature(ours.frame),
            )
        )
    return readings


def _number(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


def mean_agreement(readings: Sequence[Reading]) -> dict[str, float | None]:
    """By the gate's metrics. Where one has several things, the worst counts."""
    means = {}
    for name in readings[0].agreement:
        metric, things = metric_of(name), np.array([each.agreement[name] for each in readings]).T
        errors = [np.nanmean(metric.error(each)) for each in things if not np.isnan(each).all()]
        means[name] = _number(metric.value(max(errors))) if errors else None
    return means


def _shares(scores: Sequence[Any]) -> NDArray[np.float64]:
    """A value for each frame, whose plain mean is the weighted one (the delta method)."""
    values, weights = np.array([(each["score"], each["weight"]) for each in scores], float).T
    if not np.ptp(weights):
        return values
    mean = np.average(values, weights=weights)
    return mean + weights * (values - mean) / weights.mean()


def difference(readings: Sequence[Reading], subjects: Sequence[str]) -> Difference | None:
    labelled = [(r.scores, s) for r, s in zip(readings, subjects, strict=True) if all(r.scores)]
    if not labelled:
        return None
    pairs, subjects = zip(*labelled, strict=True)
    first, second = map(_shares, zip(*pairs, strict=True))
    bound = difference_bound(first, second, subjects)
    # No sample shows that two classifiers never differ, but equal numbers show that they are one.
    if all(reading.same for reading in readings) and (first == second).all():
        bound = 0
    return Difference(
        frames=len(pairs),
        subjects=len(set(subjects)),
        a=first.mean(),
        b=second.mean(),
        difference=POINTS * (second - first).mean(),
        bound=_number(0 - POINTS * bound),
    )


def _reasons(labels: Difference | None, metric: str, margin: float) -> list[str]:
    if not metric:
        return ["this task has no labels to be scored against, so only agreement is known"]
    if not labels:
        return ["no frame has a label, so only agreement is known. Give --data with labels."]
    if labels.subjects < SUBJECTS.limit or labels.bound is None:
        return [
            f"the labelled frames are of {labels.subjects} subjects, and a bound needs "
            f"{SUBJECTS.limit:g}. Near-copies count as one."
        ]
    if labels.difference < -margin:
        return [f"B's {metric} is {-labels.difference:.2f} points lower, past the margin"]
    if labels.bound < -margin:
        return [
            f"B's {metric} may be {-labels.bound:.2f} points lower, past the margin. "
            "More subjects would narrow the bound."
        ]
    return []


def _require_alike(a: Contender, b: Contender) -> None:
    if (first := a.described.task) != (second := b.described.task):
        raise BadInput(f"{a.name} has the task {first}, and {b.name} the task {second}")
    if set(a.task.keys) != set(b.task.keys):
        raise BadInput(
            f"{a.name} answers with {', '.join(a.task.keys)}, and {b.name} with "
            f"{', '.join(b.task.keys)}. They need the same labels, in any order."
        )


def _next(contender: Contender, own: Iterator[Frame], _: Frame) -> Tensors:
    """Each has its own copies of the frames, since one may read colour."""
    return contender.run(next(own))


def _ms(contenders: Sequence[Contender], pairs: Sequence[Sequence[Sample]]) -> dict[int, float]:
    """Median latency, in turns on the same frames. A simulator has none."""
    frames = [[pair[side].load().frame for pair in at_most(pairs, TIMED_FRAMES)] for side in (0, 1)]
    runners = {
        side: partial(_next, contender, cycle(frames[side]))
        for side, contender in enumerate(contenders)
        if contender.evidence == "executed"
    }
    return race(runners, frames[0], rounds=3)


def compare(
    a: Contender,
    b: Contender,
    dataset: Dataset,
    split: str,
    margin: float,
    column: str | None,
    places: Mapping[str, Sequence[int]],
) -> Verdict:
    """B passes if the bound on its loss, and each group's mean loss, are within the margin.

    `places` has those of each group's samples in the split, which `column` divided.
    """
    _require_alike(a, b)
    own = [each.task.labelled(dataset).read_by(each.task.input).split(split) for each in (a, b)]
    for contender, samples in zip((a, b), own, strict=True):
        if shape := contender.task.input.fixed_shape:
            check_readable(samples, shape)
    pairs = list(zip(*own, strict=True))
    readings = read(a, b, pairs)
    subjects = joined_subjects([s.subject for s in own[0]], [r.signature for r in readings])

    labels, groups = difference(readings, subjects), []
    reasons = _reasons(labels, a.task.metric, margin)
    for name, members in places.items():
        if found := difference([readings[i] for i in members], [subjects[i] for i in members]):
            groups.append(Group(**dict(found), name=name, passed=found.difference >= -margin))
    reasons += [
        f"where {column} is {group.name}, B is {-group.difference:.2f} points lower"
        for group in groups
        if not group.passed
    ]
    if broken := sum(not reading.finite for reading in readings):
        reasons.append(f"B answers {broken} frames with a NaN or an infinity")
    accepted = np.array([reading.accepted for reading in readings], float).mean(0)
    if accepted[0] and accepted[1] == 0:
        reasons.append("B rejects every frame")

    ms = _ms((a, b), pairs)
    first, second = (
        Side(
            model=each.name,
            runtime=each.runtime,
            evidence=each.evidence,
            score=labels and (labels.a, labels.b)[side],
            accepted=_number(accepted[side]),
            ms=ms.get(side),
        )
        for side, each in enumerate((a, b))
    )
    return Verdict(
        passed=not reasons,
        reasons=reasons,
        task=a.described.task,
        metric=a.task.metric or None,
        margin=margin,
        split=split.lower(),
        frames=len(readings),
        subjects=len(set(subjects)),
        a=first,
        b=second,
        agreement=mean_agreement(readings),
        labels=labels,
        by=column,
        groups=groups,
        speedup=ms[0] / ms[1] if len(ms) == 2 else None,
    )
