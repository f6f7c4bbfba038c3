"""int8 weights and activations in a MIL program, from the calibration that every target shares.

coremltools' own activation quantizer has to predict, which it can only do on a Mac.
"""

from itertools import starmap
from typing import Any

import numpy as np
import onnx_ir as ir

from ustk.calibration.equalization import Smoothing
from ustk.calibration.gptq import Rounded
from ustk.calibration.qdq import Plan
from ustk.calibration.weighted import Floats, Weighted
from ustk.export.targets.coreml.matching import own, tensor_names, twins
from ustk.export.tracing import TracedStage
from ustk.runtimes.backends.coreml_runtime import coremltools
from ustk.runtimes.errors import CheckFailed

mil = coremltools().converters.mil
mb = mil.Builder


def quantize_program(program: Any, traced: TracedStage, plan: Plan) -> None:
    """Equalize it, put Q/DQ pairs where the plan's ONNX graph has them, and round its weights."""
    block, calibration = program.functions["main"], plan.calibration
    pairs = [(op, calibration.layers.get(twin.name)) for op, twin in twins(block, traced)]
    layers = [(op, own(op, twin)) for op, twin in pairs if twin is not None]
    if len(layers) < len(calibration.layers):
        raise CheckFailed(
            f"the layers of stage {traced.stage.name!r} differ between ONNX and Core ML, "
            "so its int8 calibration does not carry over. Export it in fp16."
        )
    graph = ir.from_proto(traced.fp32).graph
    steps = {name: scale for name, (scale, _) in plan.grids(plan.placement(graph)).items()}
    names = tensor_names(graph, layers, calibration.layers)
    for op, layer in layers:
        with block, _scope(op):
            if layer.name in plan.int8 and (smoothing := plan.smoothed.get(layer.input)):
                op.set_inputs(x=_smoothed(op, smoothing))
    if plan.profile.activations:
        # Of a smoothed tensor, only the copy that its layers read is rounded.
        inputs = {op.x: layer.input for op, layer in layers if layer.name in plan.int8}
        plain = {var: name for var, name in names.items() if name not in plan.smoothed}
        _round(block, {var: steps[name] for var, name in (plain | inputs).items() if name in steps})
    for op, layer in layers:
        with block, _scope(op):
            if layer.name in plan.int8:
                rounded = plan.rounded(layer)
                _set_weights(op, _int8_weights(rounded, layer, op), rounded.bias)
            elif (folded := calibration.equalization.folded_into(layer)) is not layer:
                _set_weights(op, _half(folded.weights, op), folded.bias)


def _scope(op: Any) -> Any:
    """The converter wants every op to say which PyTorch op it came from."""
    origin = ((source, data) for source, data in op.scopes.items() if source.name[:4] == "EXIR")
    return mb.scope(*starmap(mil.mil.scope.ScopeInfo, origin))


def _half(values: Floats, op: Any) -> Any:
    return mb.const(val=values.astype(np.float16), before_op=op)


def _smoothed(op: Any, smoothing: Smoothing) -> Any:
    x, shape = op.x, (-1, *[1] * (op.x.rank - 2 if smoothing.axis == 1 else 0))
    if smoothing.shift is not None:
        x = mb.sub(x=x, y=_half(smoothing.shift.reshape(shape), op), before_op=op)
    return mb.mul(x=x, y=_half(smoothing.gain.reshape(shape), op), before_op=op)


def _round(block: Any, scales: dict[Any, Floats]) -> None:
    """One pair for each of these tensors, which all its readers share."""
    for op in list(block.operations):
        for x in op.get_flattened_inputs():
            if x in scales:
                scale = np.float16(scales.pop(x))
                with block, _scope(op):
                    stored = mb.quantize(input=x, scale=scale, output_dtype="int8", before_op=op)
                    rounded = mb.dequantize(input=stored, scale=scale, before_op=op)
                    block.replace_uses_of_var_after_op(rounded.op, x, rounded, force_replace=True)


def _int8_weights(rounded: Rounded, layer: Weighted, op: Any) -> Any:
    return mb.constexpr_affine_dequantize(
        quantized_data=rounded.steps,
        zero_point=np.int8(0),
        scale=rounded.scales.astype(np.float16),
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
