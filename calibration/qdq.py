"""Q/DQ graphs: per-channel int8 weights and uint8 activations, placed by ONNX Runtime."""

import math

import numpy as np
import onnx
from onnxruntime.quantization import CalibrationMethod, QDQQuantizer, QuantType
from onnxruntime.quantization.calibrate import TensorsData

from ustk.calibration.ranges import Ranges

HEAVY_OPS = ("Conv", "ConvTranspose", "Gemm", "MatMul")
# These carry int8 from one heavy op to the next, with no trip through float.
CONNECTING_OPS = ("Add", "Concat", "MaxPool", "Relu", "Resize")


def work_by_node(model: onnx.ModelProto) -> dict[str, int]:
    """Multiply-accumulates of each heavy op, in graph order."""
    graph = onnx.shape_inference.infer_shapes(model).graph
    shapes = {tensor.name: list(tensor.dims) for tensor in graph.initializer} | {
        tensor.name: [dim.dim_value for dim in tensor.type.tensor_type.shape.dim]
        for tensor in (*graph.input, *graph.value_info, *graph.output)
    }

    def work(node: onnx.NodeProto) -> int:
        data, weight, result = (shapes[name] for name in (*node.input[:2], node.output[0]))
        if node.op_type in ("Gemm", "MatMul"):
            return math.prod(result) * data[-1]
        return math.prod(result if node.op_type == "Conv" else data) * math.prod(weight[1:])

    return {node.name: work(node) for node in graph.node if node.op_type in HEAVY_OPS}


def sensitive_nodes(model: onnx.ModelProto) -> set[str]:
    """The first and last heavy ops and all beyond them, where 8 bits cost most and save least."""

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
    return first | short_of_a_heavy_op(nodes[::-1], "output", "input")


def int8_share(model: onnx.ModelProto, in_float: set[str]) -> float:
    work = work_by_node(model)
    return sum(macs for name, macs in work.items() if name not in in_float) / max(
        sum(work.values()), 1
    )


def quantize(model: onnx.ModelProto, ranges: Ranges, in_float: set[str]) -> onnx.ModelProto:
    """A Q/DQ copy of `model`, in which the nodes named in `in_float` stay as they are."""
    quantizer = QDQQuantizer(
        onnx.shape_inference.infer_shapes(model),
        per_channel=True,
        reduce_range=False,
        weight_qType=QuantType.QInt8,
        activation_qType=QuantType.QUInt8,
        tensors_range=TensorsData(
            CalibrationMethod.MinMax,
            {
                name: tuple(np.array(end, np.float32) for end in ends)
                for name, ends in ranges.items()
            },
        ),
        nodes_to_quantize=[],
        nodes_to_exclude=sorted(in_float),
        op_types_to_quantize=[*HEAVY_OPS, *CONNECTING_OPS],
        extra_options={},
    )
    quantizer.quantize_model()
    quantizer.model.topological_sort()
    return quantizer.model.model
