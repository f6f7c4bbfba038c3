"""A stage as a PyTorch program that holds only ops which coremltools converts."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, fx, nn
from torch.export import ExportedProgram
from torch.nn.functional import layer_norm, softplus

from ustk.runtimes.backends.coreml_runtime import coremltools

aten = torch.ops.aten

MOST_ROUNDS = 4  # an op's decomposition can hold others that need one
# Core ML has these two, for factors that give a whole number of pixels, and no other resize.
PLAIN_RESIZES = (aten.upsample_bilinear2d.vec, aten.upsample_nearest2d.vec)
OTHER_RESIZES = (
    aten.upsample_bicubic2d.vec,
    aten._upsample_bicubic2d_aa.vec,
    aten._upsample_bilinear2d_aa.vec,  # coremltools drops its antialiasing in silence
    aten._upsample_nearest_exact2d.vec,
)
# coremltools lists these, but cannot read them as torch.export writes them.
MISREAD = (aten.affine_grid_generator, aten.cosine_similarity, aten.rms_norm)


def _either(a: Tensor, b: Tensor) -> Any:
    return torch.logical_or(a, b) if a.dtype == b.dtype == torch.bool else NotImplemented


def _pad(x: Tensor, widths: list[int], mode: str = "constant", value: Any = None) -> Any:
    if mode != "circular":
        return NotImplemented
    for axis, (ahead, behind) in enumerate(zip(widths[::2], widths[1::2], strict=True), 1):
        x = x.index_select(-axis, torch.arange(-ahead, x.shape[-axis] + behind) % x.shape[-axis])
    return x


def _group_norm(
    x: Tensor,
    groups: int,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-5,
    cudnn_enabled: bool = True,
) -> Tensor:
    """As one op. coremltools spells it out, and the squares then overflow fp16."""
    rows = x.reshape(len(x), groups, -1, x.shape[-1] if x.ndim > 2 else 1)
    x, shape = layer_norm(rows, rows.shape[2:], eps=eps).reshape(x.shape), (-1, *[1] * (x.ndim - 2))
    x = x if weight is None else x * weight.view(shape)
    return x if bias is None else x + bias.view(shape)


DECOMPOSITIONS: dict[Any, Callable[..., Any]] = {
    aten.alias.default: torch.clone,  # which is how a slice of a whole tensor is traced
    aten.bitwise_or.Tensor: _either,
    aten.group_norm.default: _group_norm,
    aten.log_sigmoid.default: lambda x: -softplus(-x),
    aten.pad.default: _pad,
}


def _lacks_resize(node: fx.Node) -> bool:
    if node.target not in PLAIN_RESIZES:
        return node.target in OTHER_RESIZES
    x, *_, factors = list[Any](node.args)
    sides = zip(x.meta["val"].shape[2:], factors, strict=True) if factors else ()
    return any(side * factor % 1 for side, factor in sides)


def _lacking(program: ExportedProgram) -> set[Any]:
    known = coremltools().converters.mil.frontend.torch.torch_op_registry._TORCH_OPS_REGISTRY
    return {
        op
        for node in program.graph.nodes
        if isinstance(op := node.target, torch._ops.OpOverload)
        and (op.overloadpacket in MISREAD or _lacks_resize(node) or not known.get_func(op.name()))
    }


def _resize_by_products(node: fx.Node) -> None:
    """A resize treats rows and columns apart, so what it makes of an identity is its matrix."""
    resize: Any = node.target
    x, size, *settings, factors = list[Any](node.args)
    graph, sides = node.graph, x.meta["val"].shape[2:]
    with graph.inserting_before(node):
        for axis in (1, 0):
            identity = graph.call_function(torch.eye, (sides[axis],))
            identity = graph.call_method("expand", (identity, 1, 1, -1, -1))
            wanted = size and [sides[axis], size[axis]], *settings, factors and [1, factors[axis]]
            matrix = graph.call_function(resize, (identity, *wanted))
            x = graph.call_function(torch.matmul, (x, matrix))
            x = graph.call_function(torch.transpose, (x, 2, 3))
        x = graph.call_method("contiguous", (x,))  # as a view of it may need
    x.meta = node.meta
    node.replace_all_uses_with(x)


def _fold_constants(module: fx.GraphModule) -> None:
    run, graph = fx.Interpreter(module), module.graph
    for node in graph.nodes:
        random = torch.Tag.nondeterministic_seeded in getattr(node.target, "tags", ())
        fixed = all(each in run.env for each in node.all_input_nodes)
        if fixed and not random and node.op not in ("placeholder", "output"):
            run.env[node] = run.run_node(node)
    for node, value in run.env.items():
        if node.op != "get_attr" and isinstance(value, Tensor) and node.users.keys() - run.env:
            module.register_buffer(name := f"folded_{node.name}", value.contiguous())
            with graph.inserting_before(node):
                node.replace_all_uses_with(graph.get_attr(name))
    graph.eliminate_dead_code()
    module.recompile()


@torch.no_grad()
def lowered(module: nn.Module, arguments: tuple[Tensor, ...]) -> ExportedProgram:
    """An op that coremltools lacks is computed now if it can be, and otherwise decomposed."""
    program = torch.export.export(module, arguments).run_decompositions(DECOMPOSITIONS)
    if not _lacking(program):
        return program
    graph_module = program.module(check_guards=False)
    for node in list(filter(_lacks_resize, graph_module.graph.nodes)):
        _resize_by_products(node)
    _fold_constants(graph_module)
    program = torch.export.export(graph_module, arguments).run_decompositions(DECOMPOSITIONS)
    table = torch.export.default_decompositions()
    for _ in range(MOST_ROUNDS):
        if not (ops := {op for op in _lacking(program) if op in table}):
            break
        program = program.run_decompositions(DECOMPOSITIONS | {op: table[op] for op in ops})
    return program
