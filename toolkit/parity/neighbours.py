"""Comparing a frame's answer with those of earlier frames: of its clip, and of another subject."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ustk.data.copies import ALIKE, Signature
from ustk.data.samples import Example, Sample
from ustk.export.pipeline import Pipeline
from ustk.parity.comparison import Comparison, Pair, Step, agreement, task_of
from ustk.runtimes.runner import Tensors

CLIP_COLUMNS = ("sweep", "clip", "video", "curvature_deg")
RELATED = 0.5  # the least correlation of one subject's signatures, for frames of one clip


class _Seen(NamedTuple):
    example: Example
    expected: Tensors
    actual: Tensors


def _clip_of(sample: Sample) -> Hashable | None:
    if sample.index is not None:
        return sample.image, sample.view
    cells = [sample.row.cells.get(column) for column in CLIP_COLUMNS] if sample.row else []
    return (sample.subject, *cells) if any(cells) else None


class Neighbours:
    """It is shown one candidate's frames in order, and keeps only the last few."""

    def __init__(
        self, reference: Pipeline, samples: Sequence[Sample], signatures: Sequence[Signature]
    ) -> None:
        self._reference, self._task = reference, task_of(reference)
        self._samples, self._signatures = samples, signatures
        self._last_of_view: dict[int, _Seen] = {}  # a dual screen's halves take turns
        self._last: _Seen | None = None
        self._other: _Seen | None = None

    def placed(
        self, frame: Comparison, example: Example, expected: Tensors, actual: Tensors
    ) -> Comparison:
        """The comparison, with its `step` and `stale`."""
        seen, step, stale = _Seen(example, expected, actual), None, None
        if not example.variant:
            view = self._samples[example.origin].view
            before, self._last_of_view[view] = self._last_of_view.get(view), seen
            if before and self._follows(before.example.origin, example.origin):
                step = self._step(before, seen)
        # A blank frame's empty answer would make any other answer look varied.
        if self._task.finds(expected):
            if self._last and (not self._other or self._last.example.subject != example.subject):
                self._other = self._last
            if self._other:
                other = self._other.expected
                own = self._task.agreement(expected, other, example)
                stale = own or agreement(self._reference, example, expected, other)
            self._last = seen
        return replace(frame, step=step, stale=stale)

    def _follows(self, before: int, after: int) -> bool:
        first, second = self._samples[before], self._samples[after]
        if _clip_of(first) or _clip_of(second):
            return _clip_of(first) == _clip_of(second)
        alike = (self._signatures[before] * self._signatures[after]).sum()
        return bool(alike > (RELATED if first.subject == second.subject else ALIKE))

    def _step(self, before: _Seen, after: _Seen) -> Step:
        def decision(pool: Tensors) -> tuple[object, ...]:
            return self._task.accepts(pool), self._task.answer(pool)

        sides = (before.expected, after.expected), (before.actual, after.actual)
        results = [agreement(self._reference, after.example, *side) for side in sides]
        if self._reference.readings:
            results = [self._task.among_readings(each, [], after.example) for each in results]
        return Step(Pair(*(decision(one) != decision(two) for one, two in sides)), *results)
