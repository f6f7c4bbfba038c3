"""Which layers of a graph are int8, and which tensors its runtime wants quantized for them."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import onnx
import onnx_ir as ir

from ustk.calibration.layers import HEAVY_OPS, Layer, after, attention, before, layers_of
from ustk.calibration.ranges import Range, Ranges
from ustk.calibration.weighted import bias_port, constant, sole_reader, weighted_layers

# A first or last layer stays in float if it does under CHEAP of its stage's work, or under DEAR
# while MOSTLY of the work stays in int8.
CHEAP, DEAR, MOSTLY = 0.005, 0.04, 0.9
LANES = 16  # a convolution with fewer filters takes about as long as one with this many
LEAST_PATCH = 8  # pixels along a side
MOST_WIDENING = 2  # of a range, to match its neighbours': it costs a bit


@dataclass(frozen=True)
class Profile:
    """What a runtime wants of a Q/DQ graph. Weights are always int8, with a scale per filter."""

    symmetric: bool = False  # activations are int8 around zero, and not uint8
    pair_safe: bool = False  # it runs on x86, whose sums must not saturate
    layers: tuple[str, ...] = HEAVY_OPS  # the ops that it has int8 kernels for
    joins: tuple[str, ...] = ()  # the ops between layers that it computes in 8 bits
    rounds_results: bool = False  # its convolutions write 8 bits, and add an int32 bias
    # The first and last layers are where 8 bits cost most. These say which can be worth it.
    first_layers: bool = False
    last_layers: bool = False
    ends: float = DEAR  # in DEAR's place
    stems: float = DEAR  # and for a first layer whose wide result is then pooled
    rounds_early: bool = False  # ahead of shuffles, crops and pads
    fp16: bool = False  # what is not int8 is fp16, the scales included
    rounds_skips: bool = False  # it fuses a residual sum only if the skip connection is int8
    brackets: bool = False  # it wants a pair on both sides of each layer and residual sum
    activations: bool = True  # if not, only weights are int8, and the arithmetic is float

    @property
    def fuses_pairs(self) -> bool:
        """It looks for patterns of ops and pairs, which an op or a scale between them breaks."""
        return self.rounds_skips or self.brackets


MOVES = ("Concat", "MaxPool", "Resize")
ACTIVATIONS = ("Clip", "HardSigmoid", "LeakyRelu", "Relu", "Sigmoid", "Tanh")  # inside a bracket

# It rounds a convolution's result too, which a last layer cannot afford.
ONNX_RUNTIME = Profile(
    pair_safe=True,
    layers=("Conv", "Gemm", "MatMul"),
    joins=(*MOVES, "Add"),
    rounds_results=True,
    first_layers=True,
    stems=CHEAP,  # from float, that result would have to be transposed a byte at a time
)
# It fuses a residual sum into its convolution, and so spares it a rounding.
OPENVINO = Profile(
    pair_safe=True, joins=MOVES, first_layers=True, last_layers=True, stems=0.025, rounds_early=True
)
SYMMETRIC = Profile(symmetric=True)
TENSORRT = Profile(symmetric=True, fp16=True, joins=MOVES, rounds_skips=True)
CORE_ML = Profile(symmetric=True, fp16=True, joins=(*MOVES, "AveragePool"), brackets=True)
WEIGHT_ONLY = Profile(symmetric=True, fp16=True, activations=False)


def _effort(layer: Layer) -> float:
    return layer.work * (max(LANES / layer.shape[1], 1) if layer.node.op_type == "Conv" else 1)


def never_worth_int8(model: onnx.ModelProto, profile: Profile) -> frozenset[str]:
    """Layers with no weights or no kernel, attention, and ends that save too little.

    The mean weight of attention is less than one 8-bit step.
    """
    nodes, layers = list(model.graph.node), layers_of(model)
    names, total = frozenset(layer.name for layer in layers), sum(layer.work for layer in layers)
    graph = ir.from_proto(model).graph
    weighted = weighted_layers(graph).values()
    first, last = names - after(nodes, names), names - before(nodes, names)
    spared = names - {layer.name for layer in weighted if layer.op in profile.layers}
    if "MatMul" not in profile.layers:
        spared |= {str(n.name) for n in graph if n.op_type == "Conv" and embeds_patches(n)}
    spared |= names & attention(nodes)
    spared |= set() if profile.first_layers else first
    spared |= set() if profile.last_layers else last
    pools = {node.name for node in nodes if node.op_type == "MaxPool"}
    for end in sorted((each for each in layers if each.name in first | last), key=_effort):
        left = total - sum(each.work for each in layers if each.name in spared | {end.name})
        dear = profile.stems if pools & after(nodes, {end.name}) else profile.ends
        if _effort(end) < (dear if left >= MOSTLY * total else CHEAP) * total:
            spared |= {end.name}
    return spared


def embeds_patches(node: ir.Node) -> bool:
    """Such a convolution is a matrix product, whose result no runtime has to round."""
    settings = node.attributes
    sides, kernel = (v.shape.numpy()[2:] if v and v.shape else () for v in node.inputs[:2])
    return (
        len(kernel) == 2
        and min(kernel) >= LEAST_PATCH
        and tuple(settings.get_ints("strides", ())) == kernel
        and not any(settings.get_ints("pads", ()))
        and max(settings.get_ints("dilations", (1,))) == settings.get_int("group", 1) == 1
        and not np.remainder(sides, kernel).any()
    )


def rounds_result(node: ir.Node) -> bool:
    """In a runtime whose int8 convolutions write 8 bits."""
    return node.op_type == "Conv" and not embeds_patches(node)


def activated(value: ir.Value, activations: Collection[str] = ("Relu",)) -> ir.Value:
    """The tensor after its ReLU, if nothing else reads it. A quantizer does that ReLU's work."""
    reader = sole_reader(value)
    return reader.outputs[0] if reader and reader.op_type in activations else value


def computed_by(value: ir.Value) -> ir.Node | None:
    """The node that `value` is the activated result of."""
    node = value.producer()
    if node and node.op_type == "Relu" and (source := node.inputs[0]) and sole_reader(source):
        return source.producer()
    return node


def operands_of(join: ir.Node) -> list[ir.Value]:
    return [v for v in (join.inputs if join.op_type in ("Add", "Concat") else join.inputs[:1]) if v]


def biased(layer: ir.Node) -> ir.Value:
    """Its result, after the bias that a MatMul leaves to the next node."""
    adder, _ = bias_port(layer) or (layer, 0)
    return adder.outputs[0]


def _skip_connection(node: ir.Node, int8: Collection[str]) -> ir.Value | None:
    """Of a residual sum: what it adds to the result of an int8 convolution."""
    addends = operands_of(node) if node.op_type == "Add" else []
    if any(v.shape != node.outputs[0].shape or constant(v) is not None for v in addends):
        return None
    for main, skip in zip(addends, addends[::-1], strict=True):
        layer = main.producer()
        if layer and layer.name in int8 and layer.op_type == "Conv" and sole_reader(main):
            return skip
    return None


def _bracketed(graph: ir.Graph, int8: Collection[str]) -> Iterator[ir.Value]:
    for node in graph:
        if node.name in int8:
            yield activated(biased(node), ACTIVATIONS)
        elif _skip_connection(node, int8):
            yield from (*operands_of(node), activated(node.outputs[0], ACTIVATIONS))


@dataclass(frozen=True)
class Placement:
    tensors: list[ir.Value]  # that get a Q/DQ pair
    joins: list[ir.Node]  # that run in 8 bits, in graph order


def place(
    graph: ir.Graph, int8: Collection[str], profile: Profile, smoothed: Collection[str] = ()
) -> Placement:
    """Each int8 layer's input, and from there back through the joins that lead to it."""
    layers = [node for node in graph if node.name in int8]
    results = [activated(n.outputs[0]) for n in layers if rounds_result(n)]
    tensors = {node.inputs[0] for node in layers} | set(results if profile.rounds_results else ())
    if profile.brackets:
        tensors.update(value for value in _bracketed(graph, int8) if value.name not in smoothed)
    joins = []
    for node in reversed(graph):
        skip = _skip_connection(node, int8) if profile.rounds_skips else None
        if skip and skip.name not in smoothed and activated(node.outputs[0]) in tensors:
            tensors.add(skip)
            joins.append(node)
        if node.op_type not in profile.joins or node.attributes.get_string("mode") == "cubic":
            continue
        operands, result = operands_of(node), node.outputs[0]
        if node.op_type == "Add":  # only a convolution's residual sum: a transformer's needs float
            result = activated(result)
            alike = all(v in tensors and v.shape == result.shape for v in operands)
            if set(results).isdisjoint(operands) or not alike:
                continue
        if node.op_type == "MaxPool" and profile.rounds_results and operands[0] not in results:
            continue  # its 8-bit kernel is fast only in the layout of an int8 convolution
        plain = all(v.name not in smoothed and constant(v) is None for v in (result, *operands))
        if plain and result in tensors:
            tensors.update(operands)
            joins.append(node)
    values = (*graph.inputs, *(value for node in graph for value in node.outputs))
    return Placement([value for value in values if value in tensors], joins[::-1])


def shared_ranges(placement: Placement, own: Mapping[str, Range]) -> Ranges:
    """What a join only moves is rounded once, if its operands and its result have one range."""
    ranges = {str(value.name): own[str(value.name)] for value in placement.tensors}
    moves = [node for node in placement.joins if node.op_type in MOVES]
    for node in moves[::-1]:
        whole = ranges[str(node.outputs[0].name)]
        for operand in operands_of(node):
            part = own[name := str(operand.name)]
            near = sole_reader(operand) or np.ptp(whole) <= MOST_WIDENING * np.ptp(part)
            # A ReLU is left to a range that starts at zero.
            if near and (whole[0] == 0 or part[0] < 0):
                ranges[name] = whole
    for node in moves:
        if node.op_type != "Concat":
            ranges[str(node.outputs[0].name)] = ranges[str(operands_of(node)[0].name)]
    return ranges


def joint_ranges(placement: Placement, own: Mapping[str, Range]) -> Ranges:
    """Symmetric ranges, one for all the tensors that joins only move into each other.

    A tensor that a layer also reads keeps its own if the others' is much wider.
    """
    moves = [node for node in placement.joins if node.op_type in MOVES]
    groups = {value: {value} for value in placement.tensors}

    def peaks(group: set[ir.Value]) -> list[float]:
        read = [value for value in group if not set(value.consumers()) <= set(moves)]
        return [max(map(abs, own[str(value.name)])) for value in read or group]

    for node in moves[::-1]:
        for operand in operands_of(node):
            merged = groups[operand] | groups[node.outputs[0]]
            if max(peaks(merged)) <= MOST_WIDENING * min(peaks(merged)):
                groups.update(dict.fromkeys(merged, merged))
    return {str(v.name): (-max(peaks(group)), max(peaks(group))) for v, group in groups.items()}
