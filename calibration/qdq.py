"""int8 graphs: which ops to quantize, and the Q/DQ pairs that ONNX Runtime's quantizer places."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx.numpy_helper import from_array, to_array
from onnxruntime.quantization import CalibrationMethod, QDQQuantizer, QuantType
from onnxruntime.quantization.calibrate import TensorsData

from ustk.calibration.hoisting import round_before_moving
from ustk.calibration.layers import HEAVY_OPS, Layer, after, attention, before, inner, layers_of
from ustk.calibration.ranges import Ranges
from ustk.calibration.weights import on_int8_grid

WORTHWHILE_SHARE = 0.005  # of a stage's work
LANES = 16  # a convolution with fewer filters takes about as long as one with this many
MOST_WIDENING = 4  # of a range, to match its neighbours': it costs two bits


@dataclass(frozen=True)
class Profile:
    """Where a runtime wants Q/DQ pairs, and of which type. Weights are always per-channel int8."""

    activations: QuantType
    ops: tuple[str, ...]
    options: dict[str, Any] = field(default_factory=dict)
    # The first and last layers are where 8 bits cost most. These say which can be worth it.
    first_layers: bool = False
    last_layers: bool = False
    shares_ranges: bool = False  # among what is concatenated, which spares a second rounding
    rounds_early: bool = False  # ahead of shuffles, crops and pads


INPUTS_ONLY = {"OpTypesToExcludeOutputQuantization": list(HEAVY_OPS)}

# ONNX Runtime's integer kernels need a pair on every tensor from one heavy op to the next.
# They round their results too, which a last layer cannot afford.
ONNX_RUNTIME = Profile(
    QuantType.QUInt8, (*HEAVY_OPS, "Add", "Concat", "MaxPool", "Relu", "Resize"), first_layers=True
)
# The others fuse a residual sum into its convolution, and so spare it a rounding.
OPENVINO = Profile(
    QuantType.QUInt8,
    (*HEAVY_OPS, "MaxPool"),
    INPUTS_ONLY | {"ForceQuantizeNoInputCheck": True},
    first_layers=True,
    last_layers=True,
    shares_ranges=True,
    rounds_early=True,
)
SYMMETRIC = Profile(
    QuantType.QInt8,
    HEAVY_OPS,
    INPUTS_ONLY | {"ActivationSymmetric": True, "QuantizeBias": False, "AddQDQPairToWeight": True},
)


@dataclass(frozen=True, eq=False)
class Plan:
    """How one stage becomes int8. Layers go by their nodes' names."""

    profile: Profile
    ranges: Ranges
    in_float: frozenset[str]
    bias_shifts: Mapping[str, NDArray[np.float32]] = field(default_factory=dict)


def _effort(layer: Layer) -> float:
    return layer.work * (max(LANES / layer.shape[1], 1) if layer.node.op_type == "Conv" else 1)


def never_worth_int8(model: onnx.ModelProto, profile: Profile) -> frozenset[str]:
    """Attention, whose mean weight is less than one 8-bit step, and ends that save too little."""
    nodes, layers = list(model.graph.node), layers_of(model)
    names, total = frozenset(layer.name for layer in layers), sum(layer.work for layer in layers)
    dear = {layer.name for layer in layers if _effort(layer) >= WORTHWHILE_SHARE * total}
    first, last = names - after(nodes, names), names - before(nodes, names)
    spared = first - dear if profile.first_layers else first
    spared |= last - dear if profile.last_layers else last
    return spared | names & attention(nodes)


def _shared(model: onnx.ModelProto, ranges: Ranges) -> Ranges:
    """A skip connection takes the range of the concatenation that it joins, if that is near."""
    read = {node.input[0] for node in model.graph.node if node.op_type in HEAVY_OPS}
    joins = (n for n in model.graph.node if n.op_type == "Concat" and n.output[0] in read)
    return ranges | {
        name: whole
        for join in joins
        for name in ranges.keys() & join.input
        if np.ptp(whole := ranges[join.output[0]]) <= MOST_WIDENING * np.ptp(ranges[name])
    }


def _joined(model: onnx.ModelProto, ranges: Ranges) -> Ranges:
    """What only a concatenation reads is rounded once, to its range, and is then merely copied."""
    nodes, wider = model.graph.node, dict(ranges)
    writers = {name: node for node in nodes for name in node.output}
    readers = Counter(name for node in nodes for name in node.input)
    for join in (node for node in nodes if node.op_type == "Concat" and node.output[0] in ranges):
        whole = ranges[join.output[0]]
        for name in join.input:
            # The quantizer drops a ReLU, and leaves its work to a range that starts at zero.
            while name in ranges and readers[name] == 1 and (whole[0] == 0 or ranges[name][0] < 0):
                wider[name] = whole
                if name not in writers or writers[name].op_type != "Resize":
                    break
                name = writers[name].input[0]
    return wider


def int8_share(model: onnx.ModelProto, plan: Plan) -> float:
    layers = layers_of(model)
    quantized = sum(layer.work for layer in layers if layer.name not in plan.in_float)
    return quantized / max(sum(layer.work for layer in layers), 1)


def _excluded(model: onnx.ModelProto, in_float: frozenset[str]) -> list[str]:
    """The float layers, and the other nodes that no int8 layer needs in int8."""
    nodes = list(model.graph.node)
    int8 = {node.name for node in nodes if node.op_type in HEAVY_OPS} - in_float
    joining = (after(nodes, int8) | before(nodes, int8)) & inner(nodes)
    kept = int8 | joining - in_float - attention(nodes)
    return [node.name for node in nodes if node.name not in kept]


def _prepare(graph: onnx.GraphProto, plan: Plan) -> None:
    """Round each int8 convolution's weights, and shift its bias."""
    constants = {tensor.name: tensor for tensor in graph.initializer}
    for node in graph.node:
        if node.op_type != "Conv" or node.name in plan.in_float:
            continue
        if (weights := constants.get(node.input[1])) is not None:
            weights.CopyFrom(from_array(on_int8_grid(to_array(weights)), weights.name))
        if (shift := plan.bias_shifts.get(node.name)) is not None:
            bias = sum((to_array(constants[name]) for name in node.input[2:] if name), shift)
            graph.initializer.append(from_array(bias, f"{node.name}.bias"))  # layers may share one
            node.input[2:] = [f"{node.name}.bias"]


def quantize(model: onnx.ModelProto, plan: Plan) -> onnx.ModelProto:
    """A Q/DQ copy of `model`."""
    copy = onnx.shape_inference.infer_shapes(model)
    _prepare(copy.graph, plan)
    ranges = _shared(model, plan.ranges) if plan.profile.shares_ranges else plan.ranges
    ranges = _joined(model, ranges) if "Concat" in plan.profile.ops else ranges
    quantizer = QDQQuantizer(
        copy,
        per_channel=True,
        reduce_range=False,
        weight_qType=QuantType.QInt8,
        activation_qType=plan.profile.activations,
        tensors_range=TensorsData(
            CalibrationMethod.MinMax,
            {
                name: tuple(np.array(end, np.float32) for end in ends)
                for name, ends in ranges.items()
            },
        ),
        nodes_to_quantize=[],
        nodes_to_exclude=_excluded(model, plan.in_float),
        op_types_to_quantize=list(plan.profile.ops),
        extra_options=dict(plan.profile.options),
    )
    quantizer.quantize_model()
    quantizer.model.topological_sort()
    if plan.profile.rounds_early:
        round_before_moving(quantizer.model.model.graph)
    return quantizer.model.model
