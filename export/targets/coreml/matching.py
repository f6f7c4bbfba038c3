"""Which ops and tensors of a MIL program are which of the stage's ONNX graph."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import onnx_ir as ir

from ustk.calibration.layers import Layer, layers_of
from ustk.calibration.placement import biased, operands_of
from ustk.calibration.weighted import Floats, Weighted, sole_reader, weighted_layers
from ustk.export.tracing import TracedStage
from ustk.runtimes.backends.coreml_runtime import HEAVY_OPS

COMPARED = 16  # filters, which are enough to tell two layers apart
# The ops between layers that can be bracketed, by their names in ONNX and in MIL.
COUNTERPARTS = {
    "Add": ("add",),
    "AveragePool": ("avg_pool",),
    "Clip": ("clip", "relu6"),
    "Concat": ("concat",),
    "HardSigmoid": ("sigmoid_hard",),
    "LeakyRelu": ("leaky_relu",),
    "MaxPool": ("max_pool",),
    "Relu": ("relu",),
    "Resize": ("upsample_bilinear", "upsample_nearest_neighbor"),
    "Sigmoid": ("sigmoid",),
    "Tanh": ("tanh",),
}


def twins(function: Any, traced: TracedStage) -> list[tuple[Any, Layer]]:
    """The layers of the ONNX graph that Core ML has too, each after its op there.

    The converters split, fuse and reorder differently, so a layer is known by its weights.
    """
    weighted, pairs = weighted_layers(ir.from_proto(traced.fp32).graph), []
    left = [op for op in function.operations if op.op_type in HEAVY_OPS]
    for twin in layers_of(traced.fp32):
        if layer := weighted.get(twin.name):
            filters = layer.weights.swapaxes(0, layer.filter_axis)
            alike = {op: _likeness(op, filters) for op in left if _shape(op) == filters.shape}
        else:
            alike = {op: 0 for op in left if op.outputs[0].shape == twin.shape and not _shape(op)}
        if alike:  # of equals, the first
            left.remove(op := max(alike, key=alike.__getitem__))
            pairs.append((op, twin))
    return pairs


def _filter_axis(op: Any) -> int:
    return int(
        op.op_type == "conv_transpose" or (op.op_type == "matmul" and not op.transpose_y.val)
    )


def _shape(op: Any) -> tuple[int, ...]:
    """Of its weights with the filters first, if they are constant."""
    weights = _weights_of(op)
    if weights.rank < 2 or not (weights.op and weights.op.op_type.startswith("const")):
        return ()
    first, second, *rest = weights.shape
    return (second, first, *rest) if _filter_axis(op) else (first, second, *rest)


def _likeness(op: Any, filters: Floats) -> float:
    """1 if its filters are these, each times a gain that Core ML may have folded in."""
    weights = _weights_of(op)
    stored = weights.op.quantized_data.val if weights.val is None else weights.val
    ours, theirs = (
        each[:COMPARED].reshape(-1, each[0].size).astype(float)
        for each in (stored.swapaxes(0, _filter_axis(op)), filters)
    )
    most = np.linalg.norm(ours, axis=1) @ np.linalg.norm(theirs, axis=1)
    return round(np.abs(np.vecdot(ours, theirs)).sum() / most, 3) if most else 0


def _weights_of(op: Any) -> Any:
    return op.y if op.op_type == "matmul" else op.weight


def own(op: Any, twin: Weighted) -> Weighted:
    """The twin with this layer's weights, into which Core ML may have folded more."""
    bias = None if getattr(op, "bias", None) is None else op.bias.val.astype(np.float32)
    weights = _weights_of(op).val.astype(np.float32)
    kind = "Gemm" if twin.op == "MatMul" else twin.op  # any of its products can be given a bias
    return replace(twin, op=kind, weights=weights, bias=bias, filter_axis=_filter_axis(op))


def _is_unchanged(layer: Weighted, twin: Weighted) -> bool:
    """Whether Core ML has folded nothing into it, so that it has its twin's result."""
    biases = [0 if each.bias is None else each.bias for each in (layer, twin)]
    alike = partial(np.allclose, rtol=2e-3, atol=1e-6)  # as far as fp16 can be
    return alike(layer.filters, twin.filters) and (layer.bias is None or alike(*biases))


def _neighbours(value: ir.Value, var: Any) -> Iterator[tuple[ir.Value, Any]]:
    """The tensors of its writer and of its one reader, if those are the same op in both."""
    reader = var.child_ops[0] if len(var.child_ops) == 1 else None
    for node, op in ((value.producer(), var.op), (sole_reader(value), reader)):
        if node and op and op.op_type in COUNTERPARTS.get(node.op_type, ()):
            operands = op.values if op.op_type == "concat" else (op.x, getattr(op, "y", None))
            yield node.outputs[0], op.outputs[0]
            yield from zip(operands_of(node), operands, strict=False)


def tensor_names(
    graph: ir.Graph, layers: Sequence[tuple[Any, Weighted]], originals: Mapping[str, Weighted]
) -> dict[Any, str]:
    """The ONNX name of each MIL tensor that can be traced from a layer's input or result."""
    nodes, names = {node.name: node for node in graph}, dict[Any, str]()
    left: list[tuple[Any, Any]] = []
    for op, layer in layers:
        node = nodes[layer.name]
        left.append((node.inputs[0], op.x))
        if _is_unchanged(layer, originals[layer.name]):
            result = node.outputs[0] if op.op_type == "matmul" else biased(node)
            left.append((result, op.outputs[0]))
    while left:
        value, var = left.pop()
        if var not in names and tuple(value.shape or ()) == var.shape:
            names[var] = value.name
            left.extend(_neighbours(value, var))
    return names
