"""A stage as a flat graph of ATen ops, whose layers are modules with batch normalisation folded in.

It comes from torch.export, and so is the same however the module was written.
"""

import operator
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, fx, nn
from torch.nn.utils.fusion import fuse_conv_bn_weights

aten = torch.ops.aten

Layer = nn.Conv2d | nn.ConvTranspose2d | nn.Linear

CONVOLUTIONS = ("conv2d", "conv_transpose2d", "convolution")
BATCH_NORMS = ("batch_norm", "_native_batch_norm_legit_no_training")
DROPOUTS = ("dropout", "feature_dropout", "alpha_dropout", "feature_alpha_dropout")


def op_name(node: fx.Node) -> str:
    """Such as `relu`. It is empty for whatever is no ATen op."""
    packet = getattr(node.target, "overloadpacket", None)
    return packet.__name__ if packet else ""


def arguments(node: fx.Node) -> dict[str, Any]:
    """By their names in the op's schema, with its defaults."""
    target: Any = node.target
    known = target._schema.arguments
    defaults = {each.name: each.default_value for each in known}
    return defaults | dict(
        zip((each.name for each in known), node.args, strict=False), **node.kwargs
    )


def shape_of(node: fx.Node) -> tuple[int, ...]:
    return node.meta.get("shape", ())


def with_weights(like: Layer, weight: Tensor, bias: Tensor | None, *, groups: int = 1) -> Layer:
    """A layer that slides as `like` does. Its own sizes are those of `weight`."""
    layer: Layer
    if isinstance(like, nn.Linear):
        layer = nn.Linear(weight.shape[1], weight.shape[0], device="meta")
    else:
        names = ("stride", "padding", "dilation", *["output_padding"] * like.transposed)
        first, second, *kernel = weight.shape
        sides = (first, second * groups) if like.transposed else (second * groups, first)
        settings = {name: getattr(like, name) for name in names}
        layer = type(like)(*sides, tuple(kernel), groups=groups, device="meta", **settings)  # type: ignore[arg-type]
    layer.weight = nn.Parameter(weight.detach().float().contiguous().clone())
    layer.register_parameter(
        "bias", None if bias is None else nn.Parameter(bias.detach().float().clone())
    )
    return layer


def build(
    graph: fx.Graph, parts: nn.Module | dict[str, Any], example: Sequence[Tensor]
) -> fx.GraphModule:
    """Each node of the result knows its shape."""
    graph.eliminate_dead_code(lambda node: node.op in ("placeholder", "output") or _mutates(node))
    module = fx.GraphModule(parts, graph).eval()
    for node, value in values_of(module, example).items():
        node.meta = {"shape": tuple(value.shape)} if isinstance(value, Tensor) else {}
    return module


@torch.no_grad()
def values_of(module: fx.GraphModule, example: Sequence[Tensor]) -> dict[fx.Node, Any]:
    interpreter = fx.Interpreter(module, garbage_collect_values=False)
    interpreter.run(*(each.clone() for each in example))
    return interpreter.env


def _mutates(node: fx.Node) -> bool:
    return bool(op_name(node)) and node.target._schema.is_mutable  # type: ignore[union-attr]


def _is_view(node: fx.Node) -> bool:
    return node.target is operator.getitem or getattr(node.target, "is_view", False)


def _tidy(graph: fx.Graph) -> None:
    """Drop what does nothing, and make in-place ops plain where nothing shares their memory."""
    for node in list(graph.nodes):
        name = op_name(node)
        if name.startswith("_assert"):
            graph.erase_node(node)
        elif name == "detach" or (name.rstrip("_") in DROPOUTS and not arguments(node)["train"]):
            node.replace_all_uses_with(node.args[0])
            graph.erase_node(node)
        elif name == "copy":  # which has no derivative
            like, values = node.args[:2]
            with graph.inserting_before(node):
                cast = graph.call_function(aten.type_as.default, (values, like))
            node.target, node.args, node.kwargs = aten.expand_as.default, (cast, like), {}
        elif _mutates(node) and isinstance(changed := node.args[0], fx.Node):
            plain = getattr(getattr(aten, name[:-1], None), node.target._overloadname, None)
            alone = changed.op == "call_function" and not any(map(_is_view, changed.users))
            if plain and name.endswith("_") and alone and not _is_view(changed):
                node.target = plain


def _exported(module: nn.Module, example: Sequence[Tensor]) -> fx.GraphModule:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FutureWarning)
        program = torch.export.export(module, tuple(example))
        _tidy((flat := program.module(check_guards=False)).graph)
        # Such as a backbone under no_grad, whose layers lie in a graph of their own.
        nested = any(isinstance(each, fx.GraphModule) for each in flat.children())
        if nested or any(
            map(_mutates, flat.graph.nodes)
        ):  # this takes seconds, and splits some ops
            _tidy((flat := program.run_decompositions({}).module(check_guards=False)).graph)
    return flat


def _layer(
    node: fx.Node, constants: Mapping[fx.Node, Any]
) -> tuple[Layer, fx.Node, fx.Node] | None:
    """A node with constant weights as a module, with the nodes of its input and its weights."""
    if (name := op_name(node)) not in (*CONVOLUTIONS, "linear", "addmm"):
        return None
    given = arguments(node)
    keys = ("mat1", "mat2", "self") if name == "addmm" else ("input", "weight", "bias")
    x, source, offset = (given[key] for key in keys)
    if source not in constants or not (offset is None or offset in constants):
        return None
    weight, bias = constants[source], constants.get(offset)
    if weight.dtype != torch.float32 or (bias is not None and bias.ndim != 1):
        return None
    if name in CONVOLUTIONS:
        if not weight.ndim == len(shape_of(x)) == 4:
            return None
        transposed = given.get("transposed", name == "conv_transpose2d")
        names = ("stride", "padding", "dilation", *["output_padding"] * transposed)
        settings = {n: v if isinstance(v := given[n], str) else (*v, *v)[:2] for n in names}
        like = (nn.ConvTranspose2d if transposed else nn.Conv2d)(1, 1, 1, **settings)  # type: ignore[arg-type]
        return with_weights(like, weight, bias, groups=given["groups"]), x, source
    if weight.ndim != 2 or given.get("alpha", 1) != 1 or given.get("beta", 1) != 1:
        return None
    return with_weights(nn.Linear(1, 1), weight.T if name == "addmm" else weight, bias), x, source


def _fold_norm(layer: Layer, node: fx.Node, constants: Mapping[fx.Node, Any]) -> list[fx.Node]:
    """Take in the batch normalisation that alone reads the layer. Returns the nodes it replaces."""
    norm = next(iter(node.users), node)
    transposed = isinstance(layer, nn.ConvTranspose2d)
    if len(node.users) != 1 or op_name(norm) not in BATCH_NORMS or isinstance(layer, nn.Linear):
        return []
    given = arguments(norm)
    sources = [given[key] for key in ("running_mean", "running_var", "weight", "bias")]
    fixed = all(each is None or each in constants for each in sources)
    results = [] if op_name(norm) == "batch_norm" else list(norm.users)
    if given.get("training") or not fixed or (transposed and layer.groups > 1):
        return []
    if any(result.args[1] and result.users for result in results):
        return []
    mean, variance, gain, offset = map(constants.get, sources)
    assert mean is not None and variance is not None
    layer.weight, layer.bias = fuse_conv_bn_weights(
        layer.weight, layer.bias, mean, variance, given["eps"], gain, offset, transposed
    )
    return [norm, *results]


def _name(weights: fx.Node, taken: Iterable[str]) -> str:
    """That of the module which holds these weights, unless another layer is at or inside it."""
    name = str(weights.target).removesuffix(".weight") if weights.op == "get_attr" else ""
    clash = any(f"{each}.".startswith(f"{name}.") or name.startswith(f"{each}.") for each in taken)
    return name if "." in str(weights.target) and not clash else ""


def capture(module: nn.Module, example: Sequence[Tensor]) -> fx.GraphModule:
    """Each layer has weights of its own, and its module's name. Other constants are buffers."""
    flat = _exported(module, example)
    constants: dict[fx.Node, Any] = {}
    for node, value in values_of(flat, example).items():
        node.meta["shape"] = tuple(getattr(value, "shape", ()))
        fixed = all(each in constants for each in node.all_input_nodes)
        if fixed and node.op not in ("placeholder", "output"):
            constants[node] = value

    graph, parts, copies = fx.Graph(), dict[str, Any](), dict[fx.Node, fx.Node]()

    def copy_of(node: fx.Node) -> fx.Node:
        if node not in copies:
            name, value = f"constant_{len(parts)}", constants[node]
            parts[name] = value.detach().clone() if isinstance(value, Tensor) else value
            copies[node] = graph.get_attr(name)
        return copies[node]

    for node in flat.graph.nodes:
        if node in constants or node in copies:
            continue
        if node.op == "output":
            results = [copy_of(each) for each in node.args[0]]
            graph.output(tuple(results) if len(results) > 1 else results[0])
        elif found := _layer(node, constants):
            layer, x, weights = found
            parts[name := _name(weights, parts) or f"{node.name}_layer"] = layer
            result = graph.call_module(name, (copy_of(x),))
            copies |= dict.fromkeys([node, *_fold_norm(layer, node, constants)], result)
        elif node.op != "call_module":  # which is only the check of the inputs' shapes
            copies[node] = graph.node_copy(node, copy_of)
    return build(graph, parts, example)
