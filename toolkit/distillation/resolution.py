"""Making a network work at a lower resolution. Its input and its results keep their sizes."""

from collections.abc import Sequence
from copy import deepcopy
from operator import attrgetter
from typing import Any

import torch
from torch import Tensor, fx, nn
from torch.nn.functional import adaptive_avg_pool2d, unfold

from ustk.compression.channels import UPSAMPLINGS
from ustk.compression.graphs import arguments, aten, build, op_name, shape_of, with_weights
from ustk.compression.sensitivity import damped

COARSEST_EXIT = 32  # cells along its shorter side


def _sides(node: fx.Node) -> tuple[int, ...]:
    return shape_of(node)[2:] if len(shape_of(node)) == 4 else ()


def _layers(graph: fx.Graph) -> list[fx.Node]:
    return [node for node in graph.nodes if node.op == "call_module"]


def _last_map(graph: fx.Graph) -> fx.Node | None:
    """The last layer that writes a map. A rejector's may follow it."""
    return next((node for node in _layers(graph)[::-1] if _sides(node)), None)


def _rebuilt(module: fx.GraphModule, graph: fx.Graph, new: dict[str, Any]) -> fx.GraphModule:
    held = {str(node.target) for node in graph.nodes if node.op in ("call_module", "get_attr")}
    parts = {name: deepcopy(attrgetter(name)(module)) for name in held - new.keys()}
    example = [torch.zeros(shape_of(node)) for node in graph.find_nodes(op="placeholder")]
    return build(graph, parts | new, example)


def _enlarge(node: fx.Node, sides: Sequence[int]) -> None:
    """For all that read it."""
    with node.graph.inserting_after(node):
        large = node.graph.call_function(
            aten.upsample_bilinear2d.vec, (node, [*sides], False, None)
        )
    node.replace_all_uses_with(large, lambda reader: reader is not large)


def _shrink(node: fx.Node, sides: Sequence[int]) -> dict[str, Tensor]:
    """Area averaging as two matrix products, which on one channel are far quicker than a resize."""
    down, across = (
        adaptive_avg_pool2d(torch.eye(old).repeat_interleave(new, 0)[None], (new, old))[0]
        for old, new in zip(_sides(node), sides, strict=True)
    )
    readers, graph = list(node.users), node.graph
    names = [f"shrink_{axis}_{sides[0]}" for axis in ("down", "across")]
    with graph.inserting_before(node.next):
        rows = graph.call_function(aten.matmul.default, (graph.get_attr(names[0]), node))
        small = graph.call_function(aten.matmul.default, (rows, graph.get_attr(names[1])))
    node.replace_all_uses_with(small, readers.__contains__)
    return dict(zip(names, (down, across.T.contiguous()), strict=True))


def lowered(module: fx.GraphModule, scale: float) -> fx.GraphModule | None:
    """Its layers read a picture of this share of the sides. None if they need their own size."""
    graph = deepcopy(module.graph)
    if not (layers := _layers(graph)) or not _sides(source := layers[0].all_input_nodes[0]):
        return None
    while [_sides(n) for n in source.all_input_nodes if n.op != "get_attr"] == [_sides(source)]:
        source = next(n for n in source.all_input_nodes if n.op != "get_attr")

    def scaled(sides: Sequence[int]) -> list[int]:
        return [max(round(scale * side), 1) for side in sides]

    results = graph.output_node().all_input_nodes
    for node in graph.nodes:
        if op_name(node) in UPSAMPLINGS and node not in results and arguments(node)["output_size"]:
            node.update_arg(1, scaled(arguments(node)["output_size"]))
    matrices = _shrink(source, scaled(_sides(source)))
    for result in results:
        sized = op_name(result) in UPSAMPLINGS and arguments(result)["output_size"]
        if _sides(result) and not sized:
            _enlarge(result, _sides(result))
    try:
        small = _rebuilt(module, graph, matrices)
    except (RuntimeError, ValueError):  # of shapes that no longer meet
        return None
    before, after = (
        [*map(shape_of, m.graph.output_node().all_input_nodes)] for m in (module, small)
    )
    return small if before == after else None


def exits(module: fx.GraphModule) -> list[fx.Node]:
    """A decoder's last tensor at each of its coarser levels, from the coarsest."""
    node, found = _last_map(module.graph), dict[tuple[int, ...], fx.Node]()
    if not node or len(module.graph.output_node().all_input_nodes) > 1:
        return []
    finest = _sides(node)
    while sources := [n for n in node.all_input_nodes if _sides(n) and n.op != "get_attr"]:
        order = {each: place for place, each in enumerate(module.graph.nodes)}
        node = max(sources, key=order.__getitem__)  # the latest, and so not a skip connection
        if min(_sides(node)) < COARSEST_EXIT:
            break
        if _sides(node) < finest:
            found.setdefault(_sides(node), node)
    return [found[sides] for sides in sorted(found)]


@torch.no_grad()
def with_early_exit(module: fx.GraphModule, at: fx.Node, inputs: Tensor) -> fx.GraphModule:
    """A new last layer reads this tensor, and is fitted to the old one by least squares.

    A decoder's finest levels take much of its time, and do little but interpolate.
    """
    last, run = _last_map(module.graph), fx.Interpreter(module, garbage_collect_values=False)
    assert last
    moments: Any = 0
    for given in inputs:
        run.run(given)
        x = unfold(run.env[at], 3, padding=1).mT.flatten(0, 1)
        y = (
            adaptive_avg_pool2d(run.env[last], (_sides(at)[0], _sides(at)[1]))
            .flatten(2)
            .mT.flatten(0, 1)
        )
        rows = torch.cat([x, torch.ones_like(x[:, :1]), y], 1)
        moments += (rows.T @ rows).double()
    known = x.shape[1] + 1
    fit = torch.linalg.solve(damped(moments[:known, :known]), moments[:known, known:]).T
    weights = fit[:, :-1].unflatten(1, (-1, 3, 3))

    graph, copies = fx.Graph(), dict[fx.Node, fx.Node]()
    graph.output(graph.graph_copy(module.graph, copies))
    name = f"exit_{_sides(at)[0]}"
    with graph.inserting_before(copies[last]):
        head = graph.call_module(name, (copies[at],))
    copies[last].replace_all_uses_with(head)
    _enlarge(head, _sides(last))
    layer = with_weights(nn.Conv2d(1, 1, 3, padding=1), weights, fit[:, -1])
    return _rebuilt(module, graph, {name: layer})
