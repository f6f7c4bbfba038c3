"""int8 graphs: a float graph, equalized, with Q/DQ pairs and rounded weights."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import onnx
import onnx_ir as ir
from numpy.typing import NDArray
from onnx_ir.passes.common import RemoveUnusedNodesPass

from ustk.calibration.equalization import Smoothing
from ustk.calibration.gptq import LARGEST, Rounded
from ustk.calibration.hoisting import round_before_moving
from ustk.calibration.layers import before, layers_of
from ustk.calibration.placement import (
    Placement,
    Profile,
    activated,
    computed_by,
    joint_ranges,
    place,
    rounds_result,
    shared_ranges,
)
from ustk.calibration.ranges import DEFAULT_RULE, LEVELS, Range, Ranges
from ustk.calibration.statistics import Calibration
from ustk.calibration.weighted import Floats, Weighted, bias_port, constant
from ustk.runtimes.backends.onnx_runtime import OnnxSession

Q, DQ = "QuantizeLinear", "DequantizeLinear"
INT32, FP16 = np.iinfo(np.int32), np.finfo(np.float16)


def _in_fp16(scales: NDArray[Any]) -> Floats:
    """Not its subnormal values, which have few digits, and which a processor may take for zero."""
    return np.array(scales.clip(FP16.smallest_normal, FP16.max), np.float16).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Plan:
    """How one stage becomes int8. Layers go by their nodes' names."""

    profile: Profile
    calibration: Calibration
    in_float: frozenset[str]
    rule: str = DEFAULT_RULE

    @cached_property
    def int8(self) -> dict[str, Weighted]:
        return {n: layer for n, layer in self.calibration.layers.items() if n not in self.in_float}

    @cached_property
    def _unsmoothed(self) -> Ranges:
        return self.calibration.unsmoothed[self.rule] if self.profile.fuses_pairs else {}

    @cached_property
    def smoothed(self) -> Mapping[str, Smoothing]:
        every = self.calibration.equalization.smoothed
        return {name: each for name, each in every.items() if name not in self._unsmoothed}

    def placement(self, graph: ir.Graph) -> Placement:
        return place(graph, self.int8, self.profile, self.smoothed)

    def grids(self, placement: Placement) -> dict[str, tuple[NDArray[Any], NDArray[Any]]]:
        """The scale and zero point of each of its tensors."""
        share = joint_ranges if self.profile.fuses_pairs else shared_ranges
        ranges = share(placement, self.calibration.ranges[self.rule] | self._unsmoothed)
        return {name: _grid(ends, self.profile) for name, ends in ranges.items()}

    def rounded(self, layer: Weighted) -> Rounded:
        rounded = self.calibration.rounded(layer, pair_safe=self.profile.pair_safe)
        if not self.profile.fp16:
            return rounded
        scales = _in_fp16(rounded.scales)
        others = [axis for axis in range(rounded.steps.ndim) if axis != layer.filter_axis]
        # Only a scale that fp16 cannot hold changes any step.
        steps = np.rint(rounded.steps * np.expand_dims(rounded.scales / scales, others))
        return Rounded(steps.astype(np.int8), scales, rounded.bias)


def int8_share(model: onnx.ModelProto, plan: Plan) -> float:
    layers = layers_of(model)
    quantized = sum(layer.work for layer in layers if layer.name not in plan.in_float)
    return quantized / max(sum(layer.work for layer in layers), 1)


def _grid(ends: Range, profile: Profile) -> tuple[NDArray[Any], NDArray[Any]]:
    """A scale and a zero point."""
    low, high = ends
    if profile.symmetric:
        step = np.array(max(-low, high) / LARGEST, np.float32)
        return _in_fp16(step) if profile.fp16 else step, np.array(0, np.int8)
    scale = (high - low) / LEVELS
    return np.array(scale, np.float32), np.array(round(-low / scale), np.uint8)


def _writes_int8(node: ir.Node, plan: Plan) -> bool:
    return plan.profile.rounds_results and node.name in plan.int8 and rounds_result(node)


def _result_smoothing(node: ir.Node, plan: Plan) -> Smoothing | None:
    """A convolution that writes 8 bits must apply the gain of its result itself."""
    if _writes_int8(node, plan):
        return plan.smoothed.get(str(activated(node.outputs[0]).name))
    return None


class _Quantizer:
    def __init__(self, model: onnx.ModelProto, plan: Plan) -> None:
        self.model, self._plan = ir.from_proto(model), plan
        self._graph, self._equalization = self.model.graph, plan.calibration.equalization
        self._int8 = plan.int8
        self._placement = plan.placement(self._graph)
        # What leads to a float layer reads float, or that layer would gain little.
        self._exact = before(list(model.graph.node), plan.in_float) | plan.in_float
        if plan.profile.rounds_results:  # nothing there is fused with a DequantizeLinear
            self._exact |= {node.name for node in model.graph.node}
        self._exact -= {join.name for join in self._placement.joins}
        if plan.profile.brackets:  # which no float tensor leaves
            self._exact = set()
        self._writing_int8 = {node for node in self._graph if _writes_int8(node, plan)}
        self._writing_int8 |= set(self._placement.joins if plan.profile.rounds_results else ())
        self._grids = plan.grids(self._placement)
        self._shared: dict[tuple[float, int], tuple[ir.Value, ir.Value]] = {}  # by those values

    def _constant(self, name: str, values: NDArray[Any]) -> ir.Value:
        tensor = ir.tensor(np.asarray(values), name=name)
        value = ir.val(name, tensor.dtype, values.shape, const_value=tensor)
        self._graph.register_initializer(value)
        return value

    def _op(self, op: str, name: str, *inputs: ir.Value, **settings: int) -> ir.Value:
        self._graph.append(node := ir.node(op, inputs, settings, name=f"{name}.{op}"))
        node.outputs[0].name = name
        return node.outputs[0]

    def _by_channel(self, op: str, name: str, x: ir.Value, values: Floats, axis: int) -> ir.Value:
        trailing = len(x.shape or ()) - 2 if axis == 1 else 0
        operand = self._constant(f"{name}.by", values.reshape(-1, *[1] * trailing))
        result = self._op(op, name, x, operand)
        result.shape, result.type = x.shape, x.type
        return result

    def _dequantized(self, name: str, steps: NDArray[Any], scales: Floats, axis: int) -> ir.Value:
        zeros = np.zeros(len(scales), steps.dtype)
        grid = self._constant(f"{name}.scale", scales), self._constant(f"{name}.zero", zeros)
        if self._plan.profile.symmetric:  # TensorRT wants float weights, and a pair on them
            others = [other for other in range(steps.ndim) if other != axis]
            floats = self._constant(f"{name}.float", steps * np.expand_dims(scales, others))
            stored = self._op(Q, f"{name}.int8", floats, *grid, axis=axis)
        else:
            stored = self._constant(f"{name}.{steps.dtype}", steps)
        return self._op(DQ, name, stored, *grid, axis=axis)

    def _float_layer(self, node: ir.Node, layer: Weighted) -> tuple[ir.Value, ir.Value | None]:
        bias = None if layer.bias is None else self._constant(f"{node.name}.bias", layer.bias)
        return self._constant(f"{node.name}.weight", layer.weights), bias

    def _int8_layer(self, node: ir.Node, layer: Weighted) -> tuple[ir.Value, ir.Value | None]:
        profile = self._plan.profile
        steps, scales, bias = self._plan.rounded(layer)
        if smoothing := _result_smoothing(node, self._plan):
            assert bias is not None
            bias = bias if smoothing.shift is None else bias - smoothing.shift
            scales, bias = scales * smoothing.gain, bias * smoothing.gain
        weights = self._dequantized(f"{node.name}.weight", steps, scales, layer.filter_axis)
        if bias is None:
            return weights, None
        if layer.op == "MatMul" and (rank := len(node.outputs[0].shape or ())) > 2:
            # ONNX Runtime would fuse a bias of one axis into a Gemm, which then runs in float.
            return weights, self._constant(f"{node.name}.bias", bias[(None,) * (rank - 1)])
        if not profile.rounds_results or (layer.op == "Conv" and node not in self._writing_int8):
            return weights, self._constant(f"{node.name}.bias", bias)
        step = scales * self._grids[layer.input][0]
        whole = np.rint(bias / step.astype(np.float64)).clip(INT32.min, INT32.max).astype(np.int32)
        return weights, self._dequantized(f"{node.name}.bias", whole, step, 0)

    def write_weights(self) -> None:
        """Each layer gets weights of its own, where the float graph may share them."""
        layers = self._plan.calibration.layers
        for node in [node for node in self._graph if node.name in layers]:
            layer, port = layers[str(node.name)], bias_port(node)
            if node.name in self._int8:
                weights, bias = self._int8_layer(node, layer)
            elif (folded := self._equalization.folded_into(layer)) is not layer:
                weights, bias = self._float_layer(node, folded)
            else:
                continue
            node.replace_input_with(1, weights)
            if bias is not None and port:
                reader, index = port
                reader.resize_inputs(max(len(reader.inputs), index + 1))
                reader.replace_input_with(index, bias)

    def _pair(self, value: ir.Value) -> None:
        name, uses, writer = str(value.name), list(value.uses()), computed_by(value)
        smoothing, source = self._plan.smoothed.get(name), value
        scale, zero = self._grids[name]
        written_in_int8 = writer in self._writing_int8
        if writer and written_in_int8 and zero == 0:
            source = writer.outputs[0]  # ahead of any ReLU, whose work the range does
        if smoothing and not written_in_int8:
            if smoothing.shift is not None:
                source = self._by_channel(
                    "Add", f"{name}.centred", source, -smoothing.shift, smoothing.axis
                )
            source = self._by_channel("Mul", f"{name}.even", source, smoothing.gain, smoothing.axis)
        if (key := (scale.item(), zero.item())) not in self._shared:
            self._shared[key] = (
                self._constant(f"{name}.scale", scale),
                self._constant(f"{name}.zero", zero),
            )
        grid = self._shared[key]
        stored = source
        if self._plan.profile.activations:
            steps = self._op(Q, f"{name}.int8", source, *grid)
            stored = self._op(DQ, f"{name}.rounded", steps, *grid)
            stored.shape, stored.type = value.shape, value.type

        # Other readers take the same 8 bits, so that no float copy need be kept.
        plain = stored
        if smoothing and written_in_int8:
            plain = self._by_channel(
                "Mul", f"{name}.uneven", stored, np.reciprocal(smoothing.gain), 1
            )
            if smoothing.shift is not None:
                plain = self._by_channel("Add", f"{name}.restored", plain, smoothing.shift, 1)
        elif smoothing:
            plain = value
        for reader, port in uses:
            if reader.name in self._int8 and port == 0:
                reader.replace_input_with(port, stored)
            elif written_in_int8 or reader.name not in self._exact:
                reader.replace_input_with(port, plain)
        bracketed = self._plan.profile.brackets and not smoothing and writer is not None
        if (written_in_int8 or bracketed) and value.is_graph_output():
            value.name, plain.name, plain.type = f"{name}.exact", name, value.type
            self._graph.outputs[self._graph.outputs.index(value)] = plain

    def write_pairs(self) -> None:
        for value in self._placement.tensors:
            self._pair(value)

    def shield_float_layers(self) -> None:
        """ONNX Runtime quantizes, with one scale, the weights of a layer between two pairs.

        So such a layer reads its input doubled, with its weights halved, which is exact.
        """
        for node in [n for n in self._graph if n.name in self._plan.in_float]:
            x, weights = node.inputs[0], constant(node.inputs[1])
            if x and weights is not None and (writer := x.producer()) and writer.op_type == DQ:
                two = self._constant(f"{node.name}.two", np.array(2, np.float32))
                node.replace_input_with(0, self._op("Mul", f"{node.name}.doubled", x, two))
                node.replace_input_with(1, self._constant(f"{node.name}.halved", weights / 2))


def quantize(model: onnx.ModelProto, plan: Plan) -> onnx.ModelProto:
    """A Q/DQ copy of `model`."""
    quantizer = _Quantizer(model, plan)
    quantizer.write_weights()
    quantizer.write_pairs()
    if plan.profile.rounds_results:
        quantizer.shield_float_layers()
    quantizer.model.graph.sort()
    RemoveUnusedNodesPass()(quantizer.model)
    quantized = ir.to_proto(quantizer.model)
    if plan.profile.rounds_early:
        round_before_moving(quantized.graph)
    return quantized


def simulator(quantized: onnx.ModelProto) -> OnnxSession:
    """Every Q/DQ pair rounds as it is written, and sums are in float, on any processor."""
    return OnnxSession(quantized.SerializeToString(), int8_kernels=False)


def result_scalings(model: onnx.ModelProto, plan: Plan) -> Floats:
    """A gain and an offset for each filter of each layer with weights, in graph order.

    Inside the int8 graph, a layer's result is the float graph's times the gain, plus the offset.
    """
    equalization, rows = plan.calibration.equalization, [np.empty((0, 2))]
    for node in ir.from_proto(model).graph:
        if (layer := plan.calibration.layers.get(str(node.name))) is None:
            continue
        gain = np.ones(layer.width) * equalization.folded.get(layer.output, 1)
        offset, before = np.zeros(layer.width), equalization.smoothed.get(layer.input)
        if after := _result_smoothing(node, plan):
            gain *= after.gain
            offset -= 0 if after.shift is None else after.shift * after.gain
        # A MatMul's bias, which makes up for a shifted input, is added by the next node.
        shift = before.shift if before and layer.name not in plan.in_float else None
        if layer.op == "MatMul" and shift is not None:
            offset -= shift @ layer.weights
        rows.append(np.stack([gain, offset], axis=1))
    return np.concatenate(rows).astype(np.float32)
