"""int8 weights and activations in a MIL program, from the ranges that every target shares.

coremltools' own activation quantizer has to predict, which it can only do on a Mac.
"""

from typing import Any

import numpy as np

from ustk.calibration.layers import Layer, layers_of
from ustk.calibration.qdq import Plan
from ustk.calibration.weights import LARGEST, round_kernels
from ustk.export.tracing import TracedStage
from ustk.runtimes.coreml_runtime import HEAVY_OPS, coremltools
from ustk.runtimes.errors import CheckFailed

mil = coremltools().converters.mil
mb = mil.Builder

LEAST_SCALE = np.finfo(np.float16).smallest_normal


def twins(function: Any, traced: TracedStage) -> list[tuple[Any, Layer]]:
    """Each layer with its twin in the ONNX graph, or none at all if they do not match up."""
    # Both converters keep the order in which PyTorch runs the layers.
    ours, theirs = (
        [op for op in function.operations if op.op_type in HEAVY_OPS],
        layers_of(traced.fp32),
    )
    alike = [op.outputs[0].shape for op in ours] == [twin.shape for twin in theirs]
    return list(zip(ours, theirs, strict=True)) if alike else []


def quantize_program(program: Any, traced: TracedStage, plan: Plan) -> None:
    """Put a Q/DQ pair ahead of each int8 layer, and store its weights in 8 bits."""
    block = program.functions["main"]
    if not (pairs := twins(block, traced)) and layers_of(traced.fp32):
        raise CheckFailed(
            f"the layers of stage {traced.stage.name!r} differ between ONNX and Core ML, "
            "so its int8 ranges do not carry over. Export it in fp16."
        )
    for layer, twin in pairs:
        if twin.name not in plan.in_float:
            # The converter wants every op to say which PyTorch op it came from.
            origin = [
                mil.mil.scope.ScopeInfo(source, data)
                for source, data in layer.scopes.items()
                if source.name.startswith("EXIR")
            ]
            with block, mb.scope(*origin):
                _quantize_operands(layer, [plan.ranges.get(name) for name in twin.node.input])
                if (shift := plan.bias_shifts.get(twin.name)) is not None:
                    bias = shift + (0 if layer.bias is None else layer.bias.val)
                    layer.set_inputs(bias=mb.const(val=bias.astype(np.float16), before_op=layer))


def _quantize_operands(layer: Any, ranges: list[Any]) -> None:
    operands = (layer.x, layer.y if layer.op_type == "matmul" else layer.weight)
    for operand, extremes in zip(operands, ranges, strict=False):
        if operand.op is not None and "dequantize" in operand.op.op_type:
            continue  # an earlier layer reads it too
        if operand.val is None:
            quantized = _activation(operand, extremes, layer)
        else:
            quantized = _weights(operand.val, layer)
        # A later residual sum then reads the same 8 bits, and the float copy can go.
        layer.enclosing_block.replace_uses_of_var_after_op(
            quantized.op, operand, quantized, force_replace=True
        )


def _scale(largest: Any) -> Any:
    return np.maximum(np.asarray(largest) / LARGEST, LEAST_SCALE).astype(np.float16)


def _activation(operand: Any, extremes: tuple[float, float], layer: Any) -> Any:
    scale = _scale(np.abs(extremes).max())
    quantized = mb.quantize(input=operand, scale=scale, output_dtype="int8", before_op=layer)
    return mb.dequantize(input=quantized, scale=scale, before_op=layer)


def _weights(values: Any, layer: Any) -> Any:
    axis = {"conv_transpose": 1, "matmul": values.ndim - 1}.get(layer.op_type, 0)
    others = tuple(index for index in range(values.ndim) if index != axis)
    values = values.astype(np.float32)
    scale = _scale(np.abs(values).max(others, keepdims=True))
    steps = round_kernels(values / scale) if layer.op_type == "conv" else np.rint(values / scale)
    return mb.constexpr_affine_dequantize(
        quantized_data=steps.clip(-LARGEST, LARGEST).astype(np.int8),
        zero_point=np.int8(0),
        scale=scale.ravel(),
        axis=np.int32(axis),
        before_op=layer,
    )
