"""int8 weights and activations in a MIL program, from the calibration that every target shares.

coremltools' own activation quantizer has to predict, which it can only do on a Mac.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import onnx_ir as ir

from ustk.calibration.gptq import LARGEST, Rounded
from ustk.calibration.layers import Layer, layers_of
from ustk.calibration.qdq import Plan
from ustk.calibration.weighted import Floats, Weighted, weighted_layers
from ustk.export.tracing import TracedStage
from ustk.runtimes.backends.coreml_runtime import HEAVY_OPS, coremltools
from ustk.runtimes.errors import CheckFailed

mil = coremltools().converters.mil
mb = mil.Builder

LEAST_SCALE = np.finfo(np.float16).smallest_normal
COMPARED = 16  # filters, which are enough to tell two layers apart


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


def quantize_program(program: Any, traced: TracedStage, plan: Plan) -> None:
    """Equalize it, put a Q/DQ pair ahead of each int8 layer, and store its weights in 8 bits."""
    block, calibration = program.functions["main"], plan.calibration
    pairs = [(op, calibration.layers.get(twin.name)) for op, twin in twins(block, traced)]
    if sum(twin is not None for _, twin in pairs) < len(calibration.layers):
        raise CheckFailed(
            f"the layers of stage {traced.stage.name!r} differ between ONNX and Core ML, "
            "so its int8 calibration does not carry over. Export it in fp16."
        )
    for op, twin in pairs:
        if twin is None:
            continue
        # The converter wants every op to say which PyTorch op it came from.
        origin = [
            mil.mil.scope.ScopeInfo(source, data)
            for source, data in op.scopes.items()
            if source.name.startswith("EXIR")
        ]
        layer = _own(op, twin)
        with block, mb.scope(*origin):
            if layer.name not in plan.in_float:
                _quantize_input(op, layer, plan)
                rounded = calibration.rounded(layer, pair_safe=False)
                _set_weights(op, _int8_weights(rounded, layer, op), rounded.bias)
            elif (folded := calibration.equalization.folded_into(layer)) is not layer:
                _set_weights(op, _half(folded.weights, op), folded.bias)


def _weights_of(op: Any) -> Any:
    return op.y if op.op_type == "matmul" else op.weight


def _own(op: Any, twin: Weighted) -> Weighted:
    """The twin with this layer's weights, into which Core ML may have folded more."""
    bias = None if getattr(op, "bias", None) is None else op.bias.val.astype(np.float32)
    weights = _weights_of(op).val.astype(np.float32)
    kind = "Gemm" if twin.op == "MatMul" else twin.op  # any of its products can be given a bias
    return replace(twin, op=kind, weights=weights, bias=bias, filter_axis=_filter_axis(op))


def _half(values: Floats, op: Any) -> Any:
    return mb.const(val=values.astype(np.float16), before_op=op)


def _scale(values: Any) -> Any:
    return np.maximum(values, LEAST_SCALE).astype(np.float16)


def _quantize_input(op: Any, layer: Weighted, plan: Plan) -> None:
    if op.x.op is not None and op.x.op.op_type == "dequantize":
        return  # an earlier layer reads it too
    x, smoothing = op.x, plan.calibration.equalization.smoothed.get(layer.input)
    if smoothing:
        shape = (-1, *[1] * (x.rank - 2 if smoothing.axis == 1 else 0))
        if smoothing.shift is not None:
            x = mb.sub(x=x, y=_half(smoothing.shift.reshape(shape), op), before_op=op)
        x = mb.mul(x=x, y=_half(smoothing.gain.reshape(shape), op), before_op=op)
    scale = _scale(np.abs(plan.calibration.ranges[plan.rule][layer.input]).max() / LARGEST)
    stored = mb.quantize(input=x, scale=scale, output_dtype="int8", before_op=op)
    rounded = mb.dequantize(input=stored, scale=scale, before_op=op)
    if smoothing:
        op.set_inputs(x=rounded)
    else:  # A later residual sum then reads the same 8 bits, and the float copy can go.
        op.enclosing_block.replace_uses_of_var_after_op(rounded.op, x, rounded, force_replace=True)


def _int8_weights(rounded: Rounded, layer: Weighted, op: Any) -> Any:
    scales = _scale(rounded.scales)
    others = [axis for axis in range(rounded.steps.ndim) if axis != layer.filter_axis]
    # Only a scale that fp16 cannot hold changes any step.
    steps = np.rint(rounded.steps * np.expand_dims(rounded.scales / scales, others))
    return mb.constexpr_affine_dequantize(
        quantized_data=steps.astype(np.int8),
        zero_point=np.int8(0),
        scale=scales,
        axis=np.int32(layer.filter_axis),
        before_op=op,
    )


def _set_weights(op: Any, weights: Any, bias: Floats | None) -> None:
    if op.op_type != "matmul":
        op.set_inputs(weight=weights, **({} if bias is None else {"bias": _half(bias, op)}))
        return
    assert bias is not None
    product = mb.matmul(x=op.x, y=weights, transpose_y=op.transpose_y, before_op=op)
    result = mb.add(x=product, y=_half(bias, op), before_op=op)
    op.enclosing_block.replace_uses_of_var_after_op(op, op.outputs[0], result, force_replace=True)
    op.enclosing_block.remove_ops([op])
