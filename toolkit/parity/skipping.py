"""What skipping stages changes, in the reference and so apart from any conversion."""

import numpy as np

from ustk.data.samples import Example
from ustk.export.pipeline import Pipeline
from ustk.parity.comparison import Comparison, compare
from ustk.parity.report import SkipCost
from ustk.runtimes.runner import Tensors


class Skipping:
    def __init__(self, reference: Pipeline) -> None:
        self._reference, self._frames = reference, list[Comparison]()
        # A probe is in the pool only if its stage ran.
        self._runs = {
            stage.name: (probe, list[bool]())
            for stage in reference.stages
            for probe in stage.outputs[:1]
            if stage.skip_if and probe in reference.probes
        }

    def observe(self, example: Example, whole: Tensors, shipped: Tensors) -> None:
        self._frames.append(compare(self._reference, example, whole, shipped))
        for probe, runs in self._runs.values():
            runs.append(probe in shipped)

    def cost(self) -> SkipCost | None:
        if not (frames := self._frames):
            return None
        values = {
            name: np.ma.masked_invalid([frame.agreement[name] for frame in frames])
            for name in frames[0].agreement
        }
        labelled = [frame.label_metric for frame in frames if frame.label_metric]
        return SkipCost(
            stages_run={name: float(np.mean(runs)) for name, (_, runs) in self._runs.items()},
            agreement={name: float(each.mean()) for name, each in values.items() if each.count()},
            flips=float(np.mean([frame.flipped for frame in frames])),
            label_metric=np.mean(labelled, axis=0).tolist() if labelled else None,
        )
