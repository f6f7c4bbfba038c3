"""Post-training calibration: what one stage's tensors do on real inputs, for every target.

It takes two passes. The first finds each channel's extremes, from which the graph is equalized.
The second takes histograms of the equalized tensors, and the moments of each layer's inputs.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import permutations
from typing import Any

import numpy as np
import onnx
import onnx_ir as ir

from ustk.calibration.equalization import Equalization, Spread, equalize
from ustk.calibration.gptq import InputMoments, Rounded, round_layer
from ustk.calibration.intermediates import showing
from ustk.calibration.placement import (
    CORE_ML,
    ONNX_RUNTIME,
    OPENVINO,
    activated,
    place,
    rounds_result,
)
from ustk.calibration.ranges import BINS, LEVELS, RULES, Counts, Ranges, count_into, range_of
from ustk.calibration.weighted import Floats, Weighted, constant, sole_reader, weighted_layers
from ustk.runtimes.errors import CheckFailed
from ustk.runtimes.runner import Tensors

PATCHES, LEAST_PATCHES = 192, 4096  # of each layer's input: in one call, and over all frames
ENOUGH_VALUES = 1 << 15  # of one tensor in one call
# Only a map with this many places is clipped. On a small one, a single value can be the answer.
LARGE_MAP = 512
FLAT_OUTSIDE = {"HardSwish": (-3, np.inf), "HardSigmoid": (-3, 3)}


@dataclass(frozen=True, eq=False)
class Calibration:
    layers: dict[str, Weighted]  # as the float graph has them
    equalization: Equalization
    ranges: dict[str, Ranges]  # by rule, of the equalized tensors
    moments: dict[str, InputMoments]
    # By rule, of the smoothed tensors that no layer reads, for a runtime that leaves them uneven.
    unsmoothed: dict[str, Ranges]
    _rounded: dict[tuple[Weighted, bool], Rounded] = field(default_factory=dict)

    def rounded(self, layer: Weighted, *, pair_safe: bool) -> Rounded:
        """The weights that read the layer's equalized input. Its result has its folded gain."""
        if (layer, pair_safe) not in self._rounded:
            equalized = self.equalization.smoothed_into(self.equalization.folded_into(layer))
            narrowest = min(np.ptp(ranges[layer.input]) for ranges in self.ranges.values())
            self._rounded[layer, pair_safe] = round_layer(
                equalized, self.moments[layer.name], float(narrowest) / LEVELS, pair_safe=pair_safe
            )
        return self._rounded[layer, pair_safe]


def _flat_outside(value: ir.Value) -> tuple[float, float] | None:
    """Where a tensor's only reader cannot tell its values apart, they need no range."""
    if (reader := sole_reader(value)) is None:
        return None
    if reader.op_type == "Clip" and len(ends := [constant(v) for v in reader.inputs[1:]]) == 2:
        low, high = ends
        return None if low is None or high is None else (low.item(), high.item())
    usual = abs(reader.attributes.get_float("alpha", 1 / 6) - 1 / 6) < 1e-6
    return FLAT_OUTSIDE.get(reader.op_type) if usual else None


def _rectified_addends(graph: ir.Graph) -> Iterator[tuple[str, str]]:
    """In relu(a + b), any a that the largest b cannot lift above zero is as good as another."""
    for node in graph:
        if node.op_type == "Add" and activated(node.outputs[0]) is not node.outputs[0]:
            for a, b in permutations(node.inputs):
                if a and b and a is not b and a.shape == b.shape and sole_reader(a):
                    yield str(a.name), str(b.name)


def _places(value: ir.Value) -> int:
    return math.prod(value.shape.numpy()[2:]) if value.shape and len(value.shape) > 3 else 0


def _sample(values: Floats) -> Floats:
    """Some places of [batch, channels, places], with the channels last."""
    stride = values.size // ENOUGH_VALUES | 1  # odd, so that it meets every row and column
    return values[..., ::stride].mT


def _not_finite(name: str) -> CheckFailed:
    return CheckFailed(f"the model's tensor {name!r} is not finite during calibration")


class Calibrator:
    """Each pass is a graph, which takes the stage's place in its pipeline."""

    def __init__(self, model: onnx.ModelProto) -> None:
        self._graph = graph = ir.from_proto(model).graph
        self._layers = weighted_layers(graph)
        placements = (place(graph, self._layers, profile) for profile in (ONNX_RUNTIME, OPENVINO))
        tensors = [value for each in placements for value in each.tensors]
        # Those that only a bracket rounds get a range, but no say in the equalization.
        self._evened = {str(value.name) for value in tensors}
        tensors += place(graph, self._layers, CORE_ML).tensors
        axes = defaultdict[str, set[int]](set)
        for layer in self._layers.values():
            axes[layer.input].add(layer.axis)
        for node in graph:
            if node.name in self._layers and rounds_result(node):
                axes[str(activated(node.outputs[0]).name)].add(1)
        self._smoothable = {name: min(found) for name, found in axes.items() if len(found) == 1}
        self._axes = {str(v.name): self._smoothable.get(str(v.name), 1) for v in tensors}
        self._flat: dict[str, tuple[Any, Any]] = {
            str(v.name): ends for v in tensors if (ends := _flat_outside(v))
        }
        self._large = {str(v.name) for v in tensors if _places(v) >= LARGE_MAP}
        self._addends = [pair for pair in _rectified_addends(graph) if self._evened >= set(pair)]
        self._run = showing(model, self._axes)
        self._ports = [port.name for port in model.graph.output]

        self._extremes: dict[str, Floats] = {}
        self._sums = defaultdict[str, Any](float)
        self._equalization, self._patches = Equalization(), 0
        self._counts: dict[str, Counts] = defaultdict(lambda: np.zeros(BINS, np.intp))
        self._unsmoothed: dict[str, Counts] = {}
        self._moments = {name: InputMoments(layer) for name, layer in self._layers.items()}

    @staticmethod
    def _by_channel(values: Floats, axis: int) -> Floats:
        """[batch, channels, places]"""
        if axis == -1 or values.ndim < 2:
            return values.reshape(1, -1, values.shape[-1]).mT
        return values.reshape(*values.shape[:2], -1)

    def _live(self, name: str, values: Floats) -> Floats:
        return values.clip(*self._flat[name]) if name in self._flat else values

    def first_pass(self, inputs: Tensors) -> Tensors:
        tensors = inputs | self._run(inputs)
        for name, axis in self._axes.items():
            values = self._by_channel(tensors[name], axis)
            ends = np.stack([values.min((0, 2)), values.max((0, 2))])
            if not np.isfinite(ends).all():
                raise _not_finite(name)
            ends = np.concatenate([self._live(name, ends), self._extremes.get(name, ends[:0])])
            self._extremes[name] = np.stack([ends.min(0), ends.max(0)])
            sample = _sample(values).astype(float)
            self._sums[name] += np.stack([np.mean(sample**power, (0, 1)) for power in range(3)])
        return {port: tensors[port] for port in self._ports}

    def equalize(self, frames: int) -> None:
        """End the first pass. The second will have this many frames."""
        highest = {name: ends[1] for name, ends in self._extremes.items()}
        for name, other in self._addends:
            if self._axes.get(name) == self._axes.get(other) == 1:
                self._flat[name] = -highest[other].clip(0), np.inf
                self._extremes[name] = self._live(name, self._extremes[name])
        spreads = {}
        for name, (calls, values, squares) in self._sums.items():
            variance = (squares / calls - (values / calls) ** 2).clip(0)
            low, high = self._extremes[name]
            spreads[name] = Spread(low, high, np.sqrt(variance).astype(np.float32))
        spreads = {name: spread for name, spread in spreads.items() if name in self._evened}
        self._equalization = equalize(self._graph, self._layers, spreads, self._smoothable)
        unread = self._equalization.smoothed.keys() - {each.input for each in self._layers.values()}
        self._unsmoothed = {name: np.zeros(BINS, np.intp) for name in unread}
        self._patches = max(PATCHES, LEAST_PATCHES // frames)
        for name, ends in self._extremes.items():  # which a sample would miss
            self._count(name, ends)

    def _count(self, name: str, values: Floats) -> None:
        count_into(self._counts[name], self._equalization.stored(name, values))
        if name in self._unsmoothed:
            count_into(self._unsmoothed[name], values * self._equalization.folded.get(name, 1))

    def second_pass(self, inputs: Tensors) -> Tensors:
        tensors, stored = inputs | self._run(inputs), self._equalization.stored
        for name, axis in self._axes.items():
            if not np.isfinite(sample := _sample(self._by_channel(tensors[name], axis))).all():
                raise _not_finite(name)
            self._count(name, self._live(name, sample))
        for name, layer in self._layers.items():
            values = tensors[layer.input]
            values = values if layer.axis == 1 else self._by_channel(values, -1)
            self._moments[name].observe(values, self._patches, partial(stored, layer.input))
        return {port: tensors[port] for port in self._ports}

    def _ranges(self, histograms: dict[str, Counts]) -> dict[str, Ranges]:
        return {
            rule: {
                name: range_of(counts, rule if name in self._large else "extremes")
                for name, counts in histograms.items()
            }
            for rule in RULES
        }

    def calibration(self) -> Calibration:
        ranges, unsmoothed = self._ranges(self._counts), self._ranges(self._unsmoothed)
        return Calibration(self._layers, self._equalization, ranges, self._moments, unsmoothed)
