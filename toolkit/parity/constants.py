"""Whether the reference reads its labels better than an answer that never changes."""

from collections.abc import Hashable, Sequence

import numpy as np

from ustk.data.samples import Sample
from ustk.data.variants import at_most
from ustk.parity.comparison import Comparison, Pair
from ustk.parity.provenance import label_hash
from ustk.runtimes.runner import Tensors
from ustk.tasks.base import Task

MOST_CLASSES, MOST_RESULTS, MOST_FRAMES = 64, 5, 200


class Constants:
    """A few of the reference's own answers, each of which is then given to every frame."""

    def __init__(self, task: Task, outputs: Sequence[str]) -> None:
        self._task, self._outputs = task, outputs
        self._kept: dict[tuple[Hashable, str], Tensors] = {}

    def offer(self, pool: Tensors, subject: str) -> None:
        discrete = (answer := self._task.answer(pool)) is not None
        if len(self._kept) < (MOST_CLASSES if discrete else MOST_RESULTS):
            outputs = {name: pool[name] for name in self._outputs}
            self._kept.setdefault((answer, "" if discrete else subject), outputs)

    def scores(self, frames: Sequence[Comparison], samples: Sequence[Sample]) -> Pair | None:
        """The reference's and the best constant's. None if the labels are too few or too alike."""
        labelled = [frame for frame in frames if frame.original and frame.label_metric]
        own, fixed, labels = [], [], set()
        for frame in at_most(labelled, MOST_FRAMES) if labelled else ():
            example = samples[frame.origin].load()
            assessed = [self._task.assess(outputs, example) for outputs in self._kept.values()]
            own.append(frame.label_metric.expected if frame.label_metric else 0)
            fixed.append([scores["score"] if scores else 0 for scores in assessed])
            labels.add(label_hash(example))
        # A set of normal frames, or of one class, cannot tell a model from a constant.
        if len(labels) < 2:
            return None
        return Pair(float(np.mean(own)), float(np.mean(fixed, axis=0).max()))
