"""Rebuilding a graph with fewer channels and low-rank layers, each refitted by least squares."""

import math
import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import partial
from typing import Any

import torch
from torch import Tensor, fx, nn

from ustk.compression.allocation import Sizes
from ustk.compression.channels import RESHAPES, Channels, Group, Inlet, Site, is_pointwise, layer_at
from ustk.compression.graphs import Layer, aten, build, op_name, shape_of, with_weights
from ustk.compression.sensitivity import Sensitivity, basis_of, damped
from ustk.compression.spatial import along_rows

FACTOR = re.compile(r"_(reduce\d*|columns|expand)$")  # ends the name of a layer that it adds


def _mixer(like: Layer, matrix: Tensor, bias: Tensor | None = None) -> Layer:
    """A layer that multiplies the channels at each place by a matrix."""
    if isinstance(like, nn.Linear):
        return with_weights(like, matrix, bias)
    return with_weights(nn.Conv2d(1, 1, 1), matrix[..., None, None], bias)


def _regression(values: Tensor, encode: Tensor) -> Tensor:
    """The matrix that best restores x from `encode @ x`."""
    return torch.linalg.solve(encode @ values @ encode.T, encode @ values).T


def _leading(values: Tensor, gradients: Tensor, known: Tensor, rank: int) -> Tensor:
    """The matrix that takes, from `known @ x`, the directions that matter most."""
    restore = _regression(values, known)
    return basis_of(known @ values @ known.T, restore.T @ gradients @ restore).encode[:rank]


class Surgery:
    def __init__(
        self, module: fx.GraphModule, channels: Channels, sensitivity: Sensitivity, sizes: Sizes
    ) -> None:
        self._module, self._channels, self._sensitivity, self._sizes = (
            module,
            channels,
            sensitivity,
            sizes,
        )
        self._graph, self._parts = fx.Graph(), dict[str, Any]()
        self._copies: dict[fx.Node, fx.Node] = {}

    def _kept(self, groups: Sequence[Group]) -> Tensor:
        """The indices of the channels that are left."""
        parts, start = [], 0
        for group in groups:
            order = self._sensitivity.orders.get(group, torch.arange(group.width))
            parts.append(start + order[: self._sizes.get(group)].sort().values)
            start += group.width
        return torch.cat(parts)

    def _call(self, name: str, layer: nn.Module, x: fx.Node) -> fx.Node:
        self._parts[name] = layer
        return self._graph.call_module(name, (x,))

    def _inlet(self, site: Site, inlet: Inlet) -> tuple[fx.Node, Tensor]:
        """What the layer now reads of it, and the matrix that makes that from all its channels."""
        x, part = self._copies[inlet.source], inlet.channels
        select = torch.eye(part.stop - part.start, dtype=torch.double)[self._kept(inlet.groups)]
        if (rank := self._sizes.get(inlet, len(select))) >= len(select):
            return x, select
        moments = self._sensitivity.moments[site, "input"]
        values = damped(moments.values[part, part])
        encode = _leading(values, moments.gradients[part, part], select, rank)
        name = f"{site.node.target}_reduce{site.inlets.index(inlet) or ''}"
        return self._call(name, _mixer(site.layer, encode), x), encode @ select

    def _joined(self, node: fx.Node, site: Site, inlets: Iterator[fx.Node]) -> fx.Node:
        """The upsamplings and concatenations from the inlets to the layer, made again."""
        if any(node is inlet.source for inlet in site.inlets):
            return next(inlets)
        return self._graph.node_copy(node, lambda part: self._joined(part, site, inlets))

    def _dense(self, site: Site) -> fx.Node:
        layer, name = site.layer, str(site.node.target)
        inlets, encodes = zip(*(self._inlet(site, inlet) for inlet in site.inlets), strict=True)
        x = self._joined(site.node.all_input_nodes[0], site, iter(inlets))

        def filters_first(weight: Tensor) -> Tensor:
            return weight.transpose(0, 1) if isinstance(layer, nn.ConvTranspose2d) else weight

        rows = self._kept([site.group])
        weight = filters_first(layer.weight.detach())[rows]
        bias = None if layer.bias is None else layer.bias.detach()[rows]
        encode, end, columns = torch.block_diag(*encodes), (site, "input"), site.columns
        if columns and self._sizes.get(columns, math.inf) < columns.height * len(encode):
            moments = self._sensitivity.moments[end := (site, "columns")]
            known = torch.kron(encode, torch.eye(columns.height))
            gather = _leading(
                damped(moments.values), moments.gradients, known, self._sizes[columns]
            )
            x = self._call(f"{name}_columns", columns.gatherer(gather), x)
            layer, weight, encode = columns.wide, along_rows(weight), gather @ known
        if len(encode) < weight.shape[1]:
            restore = _regression(damped(self._sensitivity.moments[end].values), encode)
            weight = torch.einsum("oi...,ij->oj...", weight, restore.float())
        if (rank := self._sizes.get(site, len(rows))) >= len(rows):
            whole = len(encode) == encode.shape[1]  # tuning would only add noise to it
            own = with_weights(layer, filters_first(weight), bias).requires_grad_(not whole)
            return self._call(name, own, x)

        moments = self._sensitivity.moments[site, "result"]
        basis = basis_of(moments.values[rows][:, rows], moments.gradients[rows][:, rows])
        encode, mean = basis.encode[:rank].float(), moments.mean[rows].float()
        weight = torch.einsum("ro,oi...->ri...", encode, weight)
        bias = encode @ (-mean if bias is None else bias - mean)
        x = self._call(name, with_weights(layer, filters_first(weight), bias), x)
        return self._call(f"{name}_expand", _mixer(layer, basis.decode[:, :rank], mean), x)

    def _operand(self, node: fx.Node, kept: Tensor | None = None, axis: int = -1) -> fx.Node:
        """A constant that has a value for each channel is cut to those that are kept."""
        if node.op != "get_attr":
            return self._copies[node]
        value, name = getattr(self._module, str(node.target)), f"constant_{len(self._parts)}"
        if kept is not None and value.ndim >= -axis and value.shape[axis] > 1:
            value = value.index_select(axis, kept)
        self._parts[name] = deepcopy(value)
        return self._graph.get_attr(name)

    def _copied(self, node: fx.Node) -> fx.Node:
        if layer := layer_at(self._module, node):
            self._parts[str(node.target)] = deepcopy(layer)
        return self._graph.node_copy(node, self._operand)

    def _between(self, node: fx.Node) -> fx.Node:
        """Any op but a dense layer."""
        span = self._channels.spans.get(node)
        if not span or len(kept := self._kept(span.groups)) == shape_of(node)[span.axis]:
            return self._copied(node)
        source = node.all_input_nodes[0]
        if depthwise := layer_at(self._module, node):
            bias = None if depthwise.bias is None else depthwise.bias[kept]
            layer = with_weights(depthwise, depthwise.weight[kept], bias, groups=len(kept))
            return self._call(str(node.target), layer, self._copies[source])
        if op_name(node) in RESHAPES:
            rest = shape_of(node)[2:]  # a count of cells stays open, for a lower resolution
            shape = [shape_of(node)[0], len(kept), *((-1,) if len(rest) == 1 else rest)]
            return self._graph.call_function(aten.reshape.default, (self._copies[source], shape))
        axis = span.axis if is_pointwise(node) else -1
        return self._graph.node_copy(node, partial(self._operand, kept=kept, axis=axis))

    def rebuilt(self) -> fx.GraphModule:
        sites = {site.node: site for site in self._channels.sites}
        nodes = [node for node in self._module.graph.nodes if node.op != "get_attr"]
        for node in nodes:
            self._copies[node] = self._dense(sites[node]) if node in sites else self._between(node)
        example = [torch.zeros(shape_of(node)) for node in nodes if node.op == "placeholder"]
        return build(self._graph, self._parts, example)
