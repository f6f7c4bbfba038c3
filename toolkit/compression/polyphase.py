"""Moving a network's first and last layers to a coarser grid, with blocks of pixels as channels.

Kernels work on 4 input channels and 16 filters at once. So a stem that reads one channel, or a
head that writes one, wastes most of its time, and neither has a rank to lower.
"""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import torch
from torch import Tensor, fx, nn

from ustk.compression.channels import is_dense, is_pointwise, layer_at
from ustk.compression.costs import DEPTH, LANES
from ustk.compression.graphs import aten, build, op_name, shape_of, values_of, with_weights

WIDEST_TAIL = 32  # channels. On the coarser grid there are four times as many, until pruned.


def _is_plain(module: fx.GraphModule, node: fx.Node, stride: int) -> bool:
    """Whether it is a padded convolution whose result is `stride` times smaller, and even."""
    layer, sides = layer_at(module, node), shape_of(node)[2:]
    if not (isinstance(layer, nn.Conv2d) and is_dense(layer) and layer.dilation == (1, 1)):
        return False
    fits = shape_of(node.all_input_nodes[0])[2:] == tuple(stride * side for side in sides)
    return fits and layer.stride == (stride, stride) and not any(side % 2 for side in sides)


def _on_blocks(layer: nn.Conv2d, reads: int, writes: int) -> tuple[Any, list[int]]:
    """The same layer between unshuffled maps, with the padding that it needs ahead of it."""
    stride, tables, padding = layer.stride[0] * writes // reads, [], list[int]()
    for axis, taps in enumerate(layer.kernel_size):
        margin = layer._reversed_padding_repeated_twice[2 - 2 * axis]
        phase, tap = torch.meshgrid(torch.arange(writes), torch.arange(taps), indexing="ij")
        offset = layer.stride[axis] * phase + tap - margin
        first, last = int(offset.min()) // reads, int(offset.max()) // reads
        tables.append(table := torch.zeros(writes, reads, last - first + 1, taps))
        table[phase, offset % reads, offset // reads - first, tap] = 1
        padding = [-first, last - stride + 1, *padding]
    weight = torch.einsum("oits,arqt,buvs->oabiruqv", layer.weight, *tables).flatten(0, 2)
    bias = None if layer.bias is None else layer.bias.repeat_interleave(writes**2)
    even = padding[::2] == padding[1::2] and min(padding) >= 0
    like = nn.Conv2d(1, 1, 1, stride, (padding[2], padding[0]) if even else 0)
    return with_weights(like, weight.flatten(1, 3), bias), [] if even else padding


def _replace(module: fx.GraphModule, node: fx.Node, x: fx.Node, layer: Any, pad: list[int]) -> None:
    module.set_submodule(str(node.target), layer)
    with module.graph.inserting_before(node):
        node.args = (module.graph.call_function(aten.pad.default, (x, pad)) if pad else x,)


def _shuffle(module: fx.GraphModule, node: fx.Node, block: int) -> None:
    with module.graph.inserting_after(node):
        pixels = module.graph.call_function(aten.pixel_shuffle.default, (node, block))
    pixels.meta = dict(node.meta)
    node.replace_all_uses_with(pixels, lambda user: user is not pixels)


def _from_grey(module: fx.GraphModule, node: fx.Node, example: Sequence[Tensor]) -> None:
    """Read the grey frame itself, where the layer's channels are only scaled copies of it.

    This is exact but for the zero padding, which stood for a slightly different grey in each.
    """
    layer, [source] = layer_at(module, node), node.all_input_nodes
    frame = next(iter(module.graph.nodes))
    if len(example) > 1 or shape_of(frame)[1:] != (1, *shape_of(source)[2:]):
        return
    grey = 255 * torch.rand(shape_of(frame))
    channels = values_of(module, [grey])[source].movedim(1, -1).flatten(0, 2).double()
    known = torch.stack([grey.flatten(), torch.ones(grey.numel())], 1).double()
    fit = torch.linalg.lstsq(known, channels).solution
    if len(fit.T) == 1 or (known @ fit - channels).norm() > 1e-5 * channels.norm():
        return
    weight, offsets = torch.einsum("oits,ji->jots", layer.weight, fit.float())
    zero = -float((weight * offsets).sum() / weight.square().sum())
    bias = (offsets + zero * weight).sum((1, 2)) + (0 if layer.bias is None else layer.bias)
    with module.graph.inserting_before(node):
        centred = module.graph.call_function(aten.sub.Tensor, (frame, zero))
        scaled = module.graph.call_function(aten.mul.Tensor, (centred, 1 / 64))
    scaled.meta = dict(frame.meta)
    _replace(module, node, scaled, with_weights(layer, 64 * weight[:, None], bias), [])


def _stem(module: fx.GraphModule, node: fx.Node) -> None:
    [source] = node.all_input_nodes
    if _is_plain(module, node, 2) and shape_of(source)[1] * 4 <= DEPTH:
        with module.graph.inserting_before(node):
            blocks = module.graph.call_function(aten.pixel_unshuffle.default, (source, 2))
        _replace(module, node, blocks, *_on_blocks(layer_at(module, node), 2, 1))


def _tail(module: fx.GraphModule, head: fx.Node) -> list[fx.Node]:
    """From the last upsampling to the head, if only narrow layers and activations lie between."""
    chain = [head]
    while len(sources := chain[0].all_input_nodes) == 1 and len(sources[0].users) == 1:
        chain.insert(0, node := sources[0])
        if op_name(node) == "upsample_nearest2d":
            doubled = tuple(2 * side for side in shape_of(node.all_input_nodes[0])[2:])
            return chain if shape_of(node)[2:] == doubled and layer_at(module, chain[1]) else []
        if shape_of(node)[1] > WIDEST_TAIL or not (
            is_pointwise(node) or _is_plain(module, node, 1)
        ):
            break
    return []


def _head(module: fx.GraphModule, head: fx.Node) -> None:
    if not _is_plain(module, head, 1) or 4 * (filters := shape_of(head)[1]) > LANES:
        return
    block = 2
    if tail := _tail(module, head):
        for node in (each for each in tail if layer_at(module, each)):
            layer, pad = _on_blocks(layer_at(module, node), block, block)
            if (x := node.all_input_nodes[0]) is tail[0]:  # whose four phases are the same
                weight = layer.weight.unflatten(1, (-1, block**2)).sum(2)
                layer, x = with_weights(layer, weight, layer.bias), x.all_input_nodes[0]
            _replace(module, node, x, layer, pad)
    elif min(layer_at(module, head).kernel_size) > 1:
        block = 4 if filters == 1 and not any(side % 4 for side in shape_of(head)[2:]) else 2
        _replace(
            module, head, head.all_input_nodes[0], *_on_blocks(layer_at(module, head), 1, block)
        )
    else:
        return
    _shuffle(module, head, block)


def _example(module: fx.GraphModule) -> list[Tensor]:
    return [torch.zeros(shape_of(node)) for node in module.graph.find_nodes(op="placeholder")]


def _interleave(module: fx.GraphModule, node: fx.Node, block: int) -> None:
    """A pixel shuffle of blocks that lie row by row, so that channels-last maps move in runs."""
    count, channels, height, width = shape_of(node)
    steps = (
        (aten.permute, [0, 2, 3, 1]),
        (aten.reshape, [count * height // block, width // block, block, block * channels]),
        (aten.permute, [0, 2, 1, 3]),
        (aten.reshape, [count, height, width, channels]),
        (aten.permute, [0, 3, 1, 2]),
    )
    readers, last = list(node.users), node
    for op, argument in steps:
        with module.graph.inserting_after(last):
            last = module.graph.call_function(op.default, (last, argument))
    last.meta = dict(node.meta)
    for reader in readers:
        reader.replace_input_with(node, last)


def untransposed(module: fx.GraphModule) -> fx.GraphModule:
    """A transposed convolution whose taps do not overlap, as a 1x1 one and a shuffle.

    ONNX Runtime has no int8 kernel for it, and OpenVINO's can be a hundred times too slow.
    """
    for node in list(module.graph.nodes):
        if not (
            isinstance(layer := layer_at(module, node), nn.ConvTranspose2d) and is_dense(layer)
        ):
            continue
        block, [source] = layer.stride[0], node.all_input_nodes
        tiles = layer.kernel_size == layer.stride == (block, block) and layer.dilation == (1, 1)
        enlarged = tuple(block * side for side in shape_of(source)[2:]) == shape_of(node)[2:]
        if tiles and enlarged and layer.padding == (0, 0):
            weight = layer.weight.movedim(1, -1).flatten(1).T[..., None, None]
            bias = None if layer.bias is None else layer.bias.repeat(block**2)
            plain = with_weights(nn.Conv2d(1, 1, 1), weight, bias)
            _replace(module, node, source, plain.requires_grad_(layer.weight.requires_grad), [])
            _interleave(module, node, block)
    return build(module.graph, module, _example(module))


@torch.no_grad()
def coarsened(original: fx.GraphModule) -> fx.GraphModule:
    module = deepcopy(original)
    example = _example(module)
    layers = [node for node in module.graph.nodes if layer_at(module, node)]
    if len(layers) > 1:
        if _is_plain(module, layers[0], 2):
            _from_grey(module, layers[0], example)
        _stem(module, layers[0])
        _head(module, layers[-1])
    return build(module.graph, module, example)
