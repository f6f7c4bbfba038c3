"""The mixed-precision search: which of a pipeline's int8 layers must go back to float."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ustk.calibration.qdq import Plan
from ustk.runtimes.runner import Graph, Step, Tensors, run_stages
from ustk.runtimes.selftest import relative_error

Plans = Mapping[int, Plan]  # by the stage's place


class Site(NamedTuple):
    stage: int
    layer: str


def in_float(plans: Plans, sites: Iterable[Site]) -> Plans:
    changed = dict(plans)
    for stage, layer in sites:
        changed[stage] = replace(changed[stage], in_float=changed[stage].in_float | {layer})
    return changed


class ProbeError:
    """The squared relative error that some stages leave in a pipeline's probes."""

    def __init__(
        self, steps: Sequence[Step], frames: Sequence[Tensors], probes: Sequence[str]
    ) -> None:
        self._steps, self._frames, self._probes = steps, frames, probes
        self._expected = self._run({})

    def _run(self, graphs: Mapping[int, Graph]) -> list[Tensors]:
        steps = [(wiring, graphs.get(i, graph)) for i, (wiring, graph) in enumerate(self._steps)]
        return [run_stages(steps, frame, skips=False, keep=self._probes) for frame in self._frames]

    def __call__(self, graphs: Mapping[int, Graph]) -> float:
        """Each graph stands in for the stage at its place."""
        pools = self._run(graphs), self._expected
        # Over all frames at once: one whose logits are near zero must not outweigh the rest.
        stacks = (
            [np.stack([pool[name] for pool in side]) for side in pools] for name in self._probes
        )
        return sum(relative_error(actual, expected) ** 2 for actual, expected in stacks)


def fewest(errors: Mapping[Site, float], most: float) -> frozenset[Site]:
    """The layers to put in float, so that the errors of the rest add up to no more than `most`.

    It is the shortest start of `errors` that will do, less any member that it can spare.
    """
    ranked = list(errors)
    count = next(n for n in range(len(ranked) + 1) if sum(errors[s] for s in ranked[n:]) <= most)
    left = {site: errors[site] for site in ranked[count:]}
    for site in reversed(ranked[:count]):
        if sum(left.values()) + errors[site] <= most:
            left[site] = errors[site]
    return frozenset(errors.keys() - left.keys())
