"""int8 graphs: which ops to quantize, and the Q/DQ pairs that ONNX Runtime's quantizer places."""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import onnx
from onnx.numpy_helper import from_array, to_array
from onnxruntime.quantization import CalibrationMethod, QDQQuantizer, QuantType
from onnxruntime.quantization.calibrate import TensorsData

from ustk.calibration.ranges import Ranges
from ustk.calibration.weights import on_int8_grid

HEAVY_OPS = ("Conv", "ConvTranspose", "Gemm", "MatMul")


@dataclass(frozen=True)
class Profile:
    """Where a runtime wants Q/DQ pairs, and of which type. Weights are always per-channel int8."""

    activations: QuantType
    ops: tuple[str, ...]
    options: dict[str, Any] = field(default_factory=dict)


INPUTS_ONLY = {"OpTypesToExcludeOutputQuantization": list(HEAVY_OPS)}

# ONNX Runtime's integer kernels need a pair on every tensor from one heavy op to the next.
ONNX_RUNTIME = Profile(QuantType.QUInt8, (*HEAVY_OPS, "Add", "Concat", "MaxPool", "Relu", "Resize"))
# The others fuse a residual sum into its convolution, and so spare it a rounding.
OPENVINO = Profile(QuantType.QUInt8, HEAVY_OPS, INPUTS_ONLY)
TENSORRT = Profile(
    QuantType.QInt8,
    HEAVY_OPS,
    INPUTS_ONLY | {"ActivationSymmetric": True, "QuantizeBias": False, "AddQDQPairToWeight": True},
)


class HeavyOp(NamedTuple):
    node: onnx.NodeProto
    shape: tuple[int, ...]  # of its result
    work: int  # multiply-accumulates


def heavy_ops(model: onnx.ModelProto) -> list[HeavyOp]:
    """The convolutions and matrix products, in graph order."""
    graph = onnx.shape_inference.infer_shapes(model).graph
    shapes = {tensor.name: tuple(tensor.dims) for tensor in graph.initializer} | {
        tensor.name: tuple(dim.dim_value for dim in tensor.type.tensor_type.shape.dim)
        for tensor in (*graph.input, *graph.value_info, *graph.output)
    }

    def measured(node: onnx.NodeProto) -> HeavyOp:
        data, weight, result = (shapes[name] for name in (*node.input[:2], node.output[0]))
        depth = data[-1] if node.op_type in ("Gemm", "MatMul") else math.prod(weight[1:])
        positions = math.prod(data if node.op_type == "ConvTranspose" else result)
        return HeavyOp(node, result, positions * depth)

    return [measured(node) for node in graph.node if node.op_type in HEAVY_OPS]


def sensitive_nodes(model: onnx.ModelProto) -> set[str]:
    """The first and last heavy ops and all beyond them, where 8 bits cost most and save least.

    And attention, whose mean weight is less than one 8-bit step.
    """

    def short_of_a_heavy_op(nodes: list[onnx.NodeProto], source: str, sink: str) -> set[str]:
        beyond: set[str] = set()  # tensors with a heavy op between them and this end of the graph
        found = set()
        for node in nodes:
            shielded = not beyond.isdisjoint(getattr(node, source))
            if not shielded:
                found.add(node.name)
            if shielded or node.op_type in HEAVY_OPS:
                beyond.update(getattr(node, sink))
        return found

    nodes = list(model.graph.node)
    first = short_of_a_heavy_op(nodes, "input", "output")
    return first | short_of_a_heavy_op(nodes[::-1], "output", "input") | _attention(nodes)


def _attention(nodes: list[onnx.NodeProto]) -> set[str]:
    """The products on either side of each softmax, and what lies between them."""
    writers = {name: node for node in nodes for name in node.output}

    def back_to_a_product(node: onnx.NodeProto) -> list[onnx.NodeProto]:
        if not node.input or (earlier := writers.get(node.input[0])) is None:
            return []
        return [earlier, *([] if earlier.op_type in HEAVY_OPS else back_to_a_product(earlier))]

    paths = ([node, *back_to_a_product(node)] for node in nodes if node.op_type == "MatMul")
    return {n.name for path in paths if any(n.op_type == "Softmax" for n in path) for n in path}


def int8_share(model: onnx.ModelProto, in_float: set[str]) -> float:
    ops = heavy_ops(model)
    quantized = sum(op.work for op in ops if op.node.name not in in_float)
    return quantized / max(sum(op.work for op in ops), 1)


def quantize(
    model: onnx.ModelProto, ranges: Ranges, in_float: set[str], profile: Profile
) -> onnx.ModelProto:
    """A Q/DQ copy of `model`, in which the nodes named in `in_float` stay as they are."""
    copy = onnx.shape_inference.infer_shapes(model)
    filters = {
        n.input[1] for n in copy.graph.node if n.op_type == "Conv" and n.name not in in_float
    }
    for tensor in copy.graph.initializer:
        if tensor.name in filters:
            tensor.CopyFrom(from_array(on_int8_grid(to_array(tensor)), tensor.name))
    quantizer = QDQQuantizer(
        copy,
        per_channel=True,
        reduce_range=False,
        weight_qType=QuantType.QInt8,
        activation_qType=profile.activations,
        tensors_range=TensorsData(
            CalibrationMethod.MinMax,
            {
                name: tuple(np.array(end, np.float32) for end in ends)
                for name, ends in ranges.items()
            },
        ),
        nodes_to_quantize=[],
        nodes_to_exclude=sorted(in_float),
        op_types_to_quantize=list(profile.ops),
        extra_options=dict(profile.options),
    )
    quantizer.quantize_model()
    quantizer.model.topological_sort()
    return quantizer.model.model
