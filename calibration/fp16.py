"""fp16 graphs, and their simulators for processors that would compute them in fp32."""

import copy
import math
import warnings

import onnx
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.transformers.float16 import DEFAULT_OP_BLOCK_LIST, convert_float_to_float16
from onnxruntime.transformers.onnx_model import OnnxModel
from onnxscript.optimizer import fold_constants, optimize, remove_unused_nodes

from ustk.runtimes.backends.onnx_runtime import OnnxSession

# A device may add these up in fp16, where 257 grey levels can overflow, so they stay in fp32.
SUMS = (
    *("GlobalAveragePool", "GlobalLpPool", "ReduceL1", "ReduceL2", "ReduceLogSum"),
    *("ReduceLogSumExp", "ReduceMean", "ReduceSum", "ReduceSumSquare"),
)
LARGEST_WINDOW = 256  # of an average pool in fp16
PAIR, PAIR_OPSET = ("QuantizeLinear", "DequantizeLinear"), 19  # the first with fp16 scales
# What these return needs no rounding. An int8 kernel reads the steps, and not a pair's result.
UNROUNDED = ("Concat", "DequantizeLinear", "MaxPool", "Relu", "Reshape", "Slice", "Transpose")


def _window(node: onnx.NodeProto) -> int:
    sides = (each.ints for each in node.attribute if each.name == "kernel_shape")
    return math.prod(next(sides, ())) if node.op_type == "AveragePool" else 1


def to_fp16(model: onnx.ModelProto) -> onnx.ModelProto:
    """fp16 weights, arithmetic and Q/DQ scales, between float32 inputs and outputs."""
    model = copy.deepcopy(model)
    if any(node.op_type in PAIR for node in model.graph.node):
        [opset] = (each for each in model.opset_import if not each.domain)
        opset.version = max(opset.version, PAIR_OPSET)  # which only adds to 18
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of weights below fp16's smallest value
        half = convert_float_to_float16(
            model,
            keep_io_types=True,
            op_block_list=[*DEFAULT_OP_BLOCK_LIST, *SUMS],
            node_block_list=[n.name for n in model.graph.node if _window(n) > LARGEST_WINDOW],
        )
    OnnxModel.graph_topological_sort(half.graph)
    del half.graph.value_info[:]  # the converter leaves some of these with their old types
    # Folds away casts of constants, such as a Resize's scales, which TensorRT wants as they are.
    return optimize(half)


def rounding_session(model: onnx.ModelProto, *, narrows: bool = False) -> OnnxSession:
    """The graph on this CPU, unoptimised, so that each fp16 result and Q/DQ pair really rounds."""
    widened = rounded_after_every_op(model, narrows=narrows)
    if any(node.op_type in PAIR for node in model.graph.node):  # weights need rounding only once
        fold_constants(widened, should_fold=lambda node: node.op_type in PAIR)
        remove_unused_nodes(widened)
    return OnnxSession(widened.SerializeToString(), optimize=False)


def rounded_after_every_op(half: onnx.ModelProto, *, narrows: bool = False) -> onnx.ModelProto:
    """An fp32 copy of an fp16 graph that rounds, and overflows, wherever fp16 would.

    A processor that `narrows` computes the graph's fp32 in fp16 too.
    """
    model = onnx.shape_inference.infer_shapes(half)
    graph = model.graph
    types = {v.name: v.type.tensor_type.elem_type for v in graph.value_info}
    halves = {name for name, kind in types.items() if kind == TensorProto.FLOAT16}
    if narrows:
        quantized = {node.input[0] for node in graph.node if node.op_type == "QuantizeLinear"}
        halves |= {name for name, kind in types.items() if kind == TensorProto.FLOAT} - quantized
    del graph.value_info[:]

    attributes = [attribute for node in graph.node for attribute in node.attribute]
    for tensor in (*graph.initializer, *(attribute.t for attribute in attributes)):
        if tensor.data_type == TensorProto.FLOAT16:
            widened = numpy_helper.to_array(tensor).astype("float32")
            tensor.CopyFrom(numpy_helper.from_array(widened, tensor.name))
    for attribute in attributes:
        if attribute.name == "to" and attribute.i == TensorProto.FLOAT16:
            attribute.i = TensorProto.FLOAT

    nodes = []
    for node in list(graph.node):
        nodes.append(node)
        for index, name in enumerate(node.output):
            if name in halves and node.op_type not in UNROUNDED:
                exact, rounded = f"{name}.fp32", f"{name}.fp16"
                node.output[index] = exact
                nodes.append(helper.make_node("Cast", [exact], [rounded], to=TensorProto.FLOAT16))
                nodes.append(helper.make_node("Cast", [rounded], [name], to=TensorProto.FLOAT))
    del graph.node[:]
    graph.node.extend(nodes)
    return model
