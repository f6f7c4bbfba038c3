"""Which layers write and read each channel of a graph, and so which channels can be pruned."""

import math
from dataclasses import dataclass, field
from typing import Any

import torch
from scipy.cluster.hierarchy import DisjointSet
from torch import fx, nn

from ustk.compression.graphs import Layer, arguments, op_name, shape_of
from ustk.compression.spatial import Columns

# These are linear, keep zero at zero, and treat all channels alike. A projection can go first.
UPSAMPLINGS = ("upsample_nearest2d", "upsample_bilinear2d", "_upsample_nearest_exact2d")
POOLS = ("max_pool2d", "avg_pool2d", "adaptive_avg_pool2d", "_adaptive_avg_pool2d")
WITH_CONSTANTS = ("batch_norm", "instance_norm", "prelu")  # one value for each channel
ALSO_POINTWISE = ("hardswish", "hardsigmoid", "hardtanh", "relu6", "leaky_relu", "contiguous")
RESHAPES = ("view", "reshape", "_unsafe_view", "flatten", "squeeze", "unsqueeze")
FUSED = ("relu", "relu6", "hardtanh", "leaky_relu", "add", "clone", "contiguous", *RESHAPES)


def is_pointwise(node: fx.Node) -> bool:
    return (
        torch.Tag.pointwise in getattr(node.target, "tags", ()) or op_name(node) in ALSO_POINTWISE
    )


def is_spatial(node: fx.Node) -> bool:
    """Whether it works on each map of [batch, channels, height, width] by itself."""
    name, source = op_name(node), next(iter(node.all_input_nodes), node)
    if len(shape_of(source)) != 4 or shape_of(source)[:2] != shape_of(node)[:2]:
        return False
    if name in ("mean", "amax"):
        return {axis % 4 for axis in arguments(node)["dim"] or [0]} <= {2, 3}
    if name in ("pad", "constant_pad_nd"):
        return len(arguments(node)["pad"]) <= 4
    return name in (*UPSAMPLINGS, *POOLS, *WITH_CONSTANTS)


def joins_channels(node: fx.Node) -> bool:
    return op_name(node) == "cat" and len(shape_of(node)) == 4 and arguments(node)["dim"] % 4 == 1


def layer_at(module: fx.GraphModule, node: fx.Node) -> Any:
    found = module.get_submodule(str(node.target)) if node.op == "call_module" else None
    return found if isinstance(found, Layer) else None


def is_dense(layer: Any) -> bool:
    return isinstance(layer, Layer) and getattr(layer, "groups", 1) == 1


def axis_of(layer: Layer) -> int:
    """Of its channels, from the end."""
    return -1 if isinstance(layer, nn.Linear) else -3


@dataclass(eq=False)
class Group:
    """Channels that are kept or pruned together, as those of a residual stream are."""

    width: int
    pinned: bool = False  # something needs every one of them
    # For each channel, the values that ops between layers write, and those of depthwise layers.
    values: float = 0


@dataclass(frozen=True)
class Span:
    """A tensor's channels: its groups in order, along an axis that counts from the end."""

    groups: tuple[Group, ...]
    axis: int


@dataclass(eq=False)
class Inlet:
    """A tensor that a layer reads, through nothing but upsamplings and concatenations."""

    source: fx.Node
    groups: tuple[Group, ...]
    channels: slice  # of the layer's input
    places: int
    carried: int  # the places written on the way, for each channel


@dataclass(eq=False)
class Site:
    """A dense layer in its graph."""

    node: fx.Node
    layer: Layer
    group: Group
    columns: Columns | None
    inlets: list[Inlet] = field(default_factory=list)

    @property
    def places(self) -> int:
        """Of its result."""
        return math.prod(shape_of(self.node)) // self.group.width


def on_the_way(node: fx.Node) -> list[fx.Node]:
    """What a concatenation or an upsampling reads."""
    if joins_channels(node):
        return list(arguments(node)["tensors"])
    return node.all_input_nodes[:1] if op_name(node) in UPSAMPLINGS and is_spatial(node) else []


class Channels:
    """With `spatial`, each convolution that can be so factored has its `columns`."""

    def __init__(self, module: fx.GraphModule, *, spatial: bool = True) -> None:
        self._ties, self._spatial = DisjointSet(), spatial
        self.spans: dict[fx.Node, Span] = {}
        for node in module.graph.nodes:
            layer = layer_at(module, node)
            if span := self._written(node, layer) if layer else self._carried(node):
                self.spans[node] = span
            else:
                for source in node.all_input_nodes:
                    self._pin(source)
        for group in self._ties:
            self._ties[group].pinned |= group.pinned
        for node, span in self.spans.items():
            self.spans[node] = Span(tuple(self._ties[group] for group in span.groups), span.axis)

        self._between: set[fx.Node] = set()
        self.sites = [
            self._site(node, layer)
            for node in module.graph.nodes
            if (layer := layer_at(module, node)) and is_dense(layer)
        ]
        for node in self.spans.keys() - self._between - {site.node for site in self.sites}:
            if op_name(node) not in FUSED:
                self._count_values(node)

    def _count_values(self, node: fx.Node) -> None:
        span = self.spans[node]
        values = max(math.prod(shape_of(each)) for each in (node, node.all_input_nodes[0]))
        passes = 3 if node.op == "call_module" or op_name(node) == "instance_norm" else 1
        for group in span.groups:
            group.values += passes * values / shape_of(node)[span.axis]

    def _new(self, width: int, *, pinned: bool) -> Group:
        self._ties.add(group := Group(width, pinned))
        return group

    def _pin(self, node: fx.Node) -> None:
        for group in self.spans[node].groups if node in self.spans else ():
            group.pinned = True

    def _groups(self, node: fx.Node, axis: int) -> tuple[Group, ...]:
        """Those of a tensor that is read along this axis."""
        if node in self.spans and self.spans[node].axis == axis:
            return self.spans[node].groups
        self._pin(node)
        return (self._new(shape_of(node)[axis], pinned=True),)

    def _written(self, node: fx.Node, layer: Any) -> Span | None:
        axis = axis_of(layer)
        groups = self._groups(node.all_input_nodes[0], axis)
        if is_dense(layer):
            return Span((self._new(shape_of(node)[axis], pinned=False),), axis)
        depthwise = layer.groups == layer.in_channels == layer.out_channels
        return Span(groups, axis) if depthwise else None

    def _carried(self, node: fx.Node) -> Span | None:
        """Of an op that leaves its channels apart."""
        sources, shape = node.all_input_nodes, shape_of(node)
        if not (known := [self.spans[each] for each in sources if each in self.spans]) or not shape:
            return None
        if joins_channels(node):
            return Span(tuple(g for part in on_the_way(node) for g in self._groups(part, -3)), -3)
        axis, alone = known[0].axis, all(each.op == "get_attr" for each in sources[1:])
        if is_pointwise(node):
            return self._tied(node, axis)
        if is_spatial(node) and len(shape) == 4:
            return known[0] if axis == -3 and alone else None
        before = shape_of(sources[0])
        pooled = is_spatial(node) and axis == -3  # by a mean that drops its axes
        flat = op_name(node) in RESHAPES and axis + len(before) == 1 and shape[:2] == before[:2]
        if (pooled or flat) and (math.prod(shape[2:]) == 1 or (flat and len(shape) == 3)):
            return Span(known[0].groups, 1 - len(shape))
        if op_name(node) == "transpose" and len(shape) == 3:  # as when a map's cells become rows
            swapped = {arguments(node)[name] % 3 - 3 for name in ("dim0", "dim1")}
            if swapped == {-1, -2} and axis == -2:
                return Span(known[0].groups, -1)
        return None

    def _tied(self, node: fx.Node, axis: int) -> Span | None:
        """The operands of a pointwise op must lose the same channels. A constant can be cut."""
        width = shape_of(node)[axis]
        wide = [
            each
            for each in node.all_input_nodes
            if each.op != "get_attr"
            and shape_of(each)[axis:][:1] == (width,)
            and len(shape_of(each)) >= -axis
        ]
        for other in node.all_input_nodes:
            if other not in wide:
                self._pin(other)
        operands = [self._groups(each, axis) for each in wide]
        if len({tuple(group.width for group in groups) for groups in operands}) != 1:
            return None
        for groups in operands[1:]:
            for first, second in zip(operands[0], groups, strict=True):
                self._ties.merge(first, second)
        return Span(operands[0], axis)

    def _site(self, node: fx.Node, layer: Layer) -> Site:
        shapes = shape_of(node.all_input_nodes[0]), shape_of(node)
        columns = Columns.of(layer, *shapes) if self._spatial else None
        site, axis = Site(node, layer, self.spans[node].groups[0], columns), axis_of(layer)

        def descend(source: fx.Node, carried: int) -> None:
            width = shape_of(source)[axis]
            places = math.prod(shape_of(source)) // width
            if axis == -3 and len(source.users) == 1 and (parts := on_the_way(source)):
                self._between.add(source)
                for part in parts:
                    descend(part, carried + places)
                return
            start = site.inlets[-1].channels.stop if site.inlets else 0
            groups = self._groups(source, axis)
            site.inlets.append(Inlet(source, groups, slice(start, start + width), places, carried))

        descend(node.all_input_nodes[0], 0)
        return site
