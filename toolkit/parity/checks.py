"""Judging frame-by-frame comparisons. One that could not have failed does not pass."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ustk.bounds import difference_bound, mean_bound, rank_bound, rate_bound
from ustk.parity.comparison import Comparison, Pair
from ustk.parity.limits import CONFIDENCE, MIN_ORIGINALS
from ustk.parity.report import GateCheck
from ustk.parity.yardstick import Yardstick, worst_error
from ustk.stats import rank_correlation
from ustk.tasks import metrics as known
from ustk.tasks.metrics import Floor, Metric
from ustk.tasks.registry import metric_of

BORDERLINE = 0.05  # distance from the threshold, as a share of it
MAX_BORDERLINE_SHARE = 0.1
LEAST_STEPS = 10
FULL_CLIP = 100  # steps. Fewer count as this many, or one stray frame would fail a short clip.

# These limits cannot be changed.
ORIGINALS = Floor(
    "originals",
    MIN_ORIGINALS,
    "different pictures",
    "Near-copies count once. Give --data with more, and more varied, frames in this split.",
)
NON_FINITE = Metric(
    "non_finite",
    0,
    "frames with a NaN or infinity",
    "Export in fp32, or find the overflow with --keep-failed and ustk explain.",
)
ANSWERS = Floor(
    "answers",
    2,
    "PyTorch's answer depends on the frame",
    "PyTorch gives every frame one answer, so no comparison could fail. Check the input's scaling "
    "and that the model returns logits, or give --data that draws other answers too.",
)


def fixed_check(metric: Metric, value: float, note: str = "") -> GateCheck:
    return GateCheck.of(metric, value, metric.limit, note=note)


def finite_check(frames: Iterable[Comparison]) -> GateCheck:
    return fixed_check(NON_FINITE, sum(not frame.finite for frame in frames))


def count_originals(frames: Iterable[Comparison]) -> int:
    return sum(frame.original for frame in frames)


def _subjects(frames: Iterable[Comparison]) -> list[str]:
    return [frame.subject for frame in frames]


@dataclass(frozen=True)
class Judge:
    yardstick: Yardstick
    threshold: float
    min_originals: int = MIN_ORIGINALS
    confidence: float | None = None  # at which each bound must meet its limit too

    @property
    def _level(self) -> float:
        return self.confidence or CONFIDENCE

    def check(
        self, metric: Metric, value: float, bound: float | None = None, note: str = ""
    ) -> GateCheck:
        limit, strict = self.yardstick.limits[metric.name], self.confidence is not None
        return GateCheck.of(metric, value, limit, bound, note, strict=strict)

    def __call__(self, frames: Sequence[Comparison], *, fp32: bool = False) -> list[GateCheck]:
        originals = GateCheck.of(ORIGINALS, count_originals(frames), self.min_originals)
        checks = [originals, finite_check(frames)]
        if fp32:
            # An output may follow a threshold, which rounding can cross on a few frames.
            usual = float(np.median([frame.output_error for frame in frames]))
            checks.append(self.check(known.FP32_ERROR, max(usual, *(f.error for f in frames))))
        return [*checks, *self.agreements(frames), *self._answers(frames)]

    def agreements(self, frames: Sequence[Comparison], few: bool = False) -> list[GateCheck]:
        """With `few` originals, only the checks that compare each frame with itself."""
        checks = self._results(frames)
        if frames[0].uncertainty:
            checks += [] if few else [self._rank(frames)]
            checks.append(self._uncertainty(frames))
        if frames[0].accepted:
            checks.append(self._flips(frames))
        if len(stepped := [frame for frame in frames if frame.step]) >= LEAST_STEPS:
            checks += [self._decision_flicker(stepped), self._result_flicker(stepped)]
        if not few and (labelled := [frame for frame in frames if frame.label_metric]):
            checks.append(self._label_drop(labelled))
        return checks

    def _results(self, frames: Sequence[Comparison]) -> list[GateCheck]:
        """A class that neither side ever finds is left out, so long as another is compared."""
        names = list(frames[0].agreement)
        telling = {
            name: [f for f in frames if not np.isnan(f.agreement[name]).all()] for name in names
        }
        enough = {
            metric_of(name).name
            for name in names
            if count_originals(telling[name]) >= self.min_originals
        }
        return [
            self._result(name, telling[name], len(frames), metric_of(name).name in enough)
            for name in names
            if telling[name] or metric_of(name).name not in enough
        ]

    def _result(
        self, name: str, frames: Sequence[Comparison], total: int, enough: bool
    ) -> GateCheck:
        metric, yardstick = metric_of(name), self.yardstick
        limit, unit = yardstick.limits[name], yardstick.unit(name)
        if not enough:
            note = (
                f"{count_originals(frames)} original frames have a result to compare, and "
                f"{self.min_originals} are needed"
            )
            advice = "Give --data with more frames in which the model finds something."
            check = GateCheck.of(metric, math.nan, limit, note=note)
            return check.model_copy(update={"name": name, "advice": advice})
        errors = metric.error(np.array([frame.agreement[name] for frame in frames])) / unit
        things = [column for column in errors.T if not np.isnan(column).all()]
        bound = rate_bound if metric.COUNTS_EVENTS else mean_bound
        with np.errstate(invalid="ignore"):
            means = [np.nanmean(column) for column in things]
            bounds = [bound(column, _subjects(frames), self._level) for column in things]
        empty = total - len(frames)
        return GateCheck.of(
            metric,
            metric.value(np.max(means)),
            limit,
            metric.value(np.max(bounds)),
            f"frames left out, with nothing to compare: {empty}" if empty else "",
            strict=self.confidence is not None,
            name=name,
            default=metric.limit * yardstick.scale(name) / unit,
        )

    def _answers(self, frames: Sequence[Comparison]) -> list[GateCheck]:
        if answers := {frame.answer for frame in frames} - {None}:
            return [fixed_check(ANSWERS, len(answers))]
        if not (stale := [frame.stale for frame in frames if frame.stale]):
            return []  # it finds nothing, which its results' checks say

        def tells_apart(name: str) -> bool:
            """Whether the answers of other subjects would miss this metric's default limit."""
            metric, errors = metric_of(name), [worst_error(name, each[name]) for each in stale]
            allowed = metric.error(metric.limit) * self.yardstick.scale(name)
            return bool(np.nansum(errors) > allowed * np.isfinite(errors).sum())

        return [fixed_check(ANSWERS, 1 + any(map(tells_apart, stale[0])))]

    def _rank(self, frames: Sequence[Comparison]) -> GateCheck:
        sides = np.array([frame.uncertainty for frame in frames], float).T
        correlation = rank_correlation(*sides)
        note = "uncertainty is constant or not finite" if math.isnan(correlation) else ""
        bound = rank_bound(sides[0], sides[1], _subjects(frames), self._level)
        return self.check(known.UNCERTAINTY_RANK, correlation, bound, note)

    def _uncertainty(self, frames: Sequence[Comparison]) -> GateCheck:
        before, after = np.nan_to_num(np.array([frame.uncertainty for frame in frames], float)).T
        # Far below the threshold, a change matters less than its ratio says.
        floor = 0.01 * self.threshold
        errors = abs(after - before) / np.maximum(np.maximum(abs(before), abs(after)), floor)
        bound = mean_bound(errors, _subjects(frames), self._level)
        return self.check(known.UNCERTAINTY_ERROR, errors.mean(), bound)

    def _flips(self, frames: Sequence[Comparison]) -> GateCheck:
        def distance(frame: Comparison) -> float:
            doubt = frame.uncertainty
            return abs(doubt.expected / self.threshold - 1) if doubt else math.inf

        nearest = sorted(frames, key=distance)
        most = int(MAX_BORDERLINE_SHARE * len(frames))
        apart = min(sum(distance(frame) <= BORDERLINE for frame in frames), most)
        note = (
            f"frames within {BORDERLINE:.0%} of the threshold, counted apart: {apart}, "
            f"of which {sum(frame.flipped for frame in nearest[:apart])} flipped"
        )
        flips = [frame.flipped for frame in nearest[apart:]]
        bound = rate_bound(flips, _subjects(nearest[apart:]), self._level)
        return self.check(known.FLIPS, float(np.mean(flips)), bound, note if apart else "")

    def _decision_flicker(self, frames: Sequence[Comparison]) -> GateCheck:
        before, after = np.array([frame.step.decided for frame in frames if frame.step], float).T
        note = (
            f"in {len(frames)} steps: {after.sum():.0f} changes, and {before.sum():.0f} in PyTorch"
        )
        added = (after - before).sum() / max(len(frames), FULL_CLIP)
        bound = max(difference_bound(after, before, _subjects(frames), self._level), added)
        return self.check(known.DECISION_FLICKER, added, bound, note)

    def _result_flicker(self, frames: Sequence[Comparison]) -> GateCheck:
        """How much more a result changes from frame to frame, in multiples of its limit."""
        steps, found = [frame.step for frame in frames if frame.step], [(0.0, 0.0)]
        for name in (n for n in steps[0].expected if not metric_of(n).COUNTS_EVENTS):
            sides = [[worst_error(name, e[name]) for e in (s.expected, s.actual)] for s in steps]
            added = np.diff(np.nan_to_num(sides))[:, 0] / self.yardstick.allowed(name)
            found.append((added.mean(), mean_bound(added, _subjects(frames), self._level)))
        value, bound = np.max(found, axis=0)
        return self.check(known.RESULT_FLICKER, value, bound)

    def _label_drop(self, frames: Sequence[Comparison]) -> GateCheck:
        before, after = np.array([frame.label_metric for frame in frames], float).T
        bound = difference_bound(before, after, _subjects(frames), self._level)
        note = f"{before.mean():.4f} in PyTorch, and {after.mean():.4f} here"
        return self.check(known.LABEL_DROP, float(np.mean(before - after)), bound, note)

    def label_gain(self, scores: Pair) -> GateCheck:
        note = "it scores {:.3f}, and one answer for every frame scores {:.3f}".format(*scores)
        return self.check(known.LABEL_GAIN, scores.expected - scores.actual, note=note)
