"""A pipeline as one differentiable module, which reads a batch of frames."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, fx, nn
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_map, tree_map_only
from typing_extensions import Self

from ustk.compression.channels import is_pointwise, is_spatial, joins_channels
from ustk.compression.graphs import capture, shape_of
from ustk.export.pipeline import Pipeline, Stage
from ustk.export.tracing import TracedPipeline

Pool = dict[str, Tensor]  # each with an axis of frames ahead of its own

COMPARISONS = ("gt", "ge", "lt", "le", "greater", "less")
CHOICES = ("argmax", "amax")  # along one axis
DECISION = "decision "  # no tensor's name has a space


def _stacked(results: Sequence[Any]) -> Any:
    return tree_map(lambda *each: torch.stack(each), *results)


class _Batched(fx.Interpreter):
    """Runs a graph that was traced on one frame. Every value has an axis of frames ahead."""

    def _keeps_frames_apart(self, node: fx.Node) -> bool:
        shape, varying = shape_of(node), [n for n in node.all_input_nodes if n.op != "get_attr"]
        if not all(
            len(shape_of(n)) == len(shape) > 1 and shape_of(n)[0] == shape[0] for n in varying
        ):
            return False
        if node.op == "call_module" or is_spatial(node):
            return len(varying) == 1
        if joins_channels(node):
            return varying == node.all_input_nodes
        constants = (shape_of(n) for n in node.all_input_nodes if n.op == "get_attr")
        return is_pointwise(node) and all(len(s) < len(shape) or s[0] == 1 for s in constants)

    def run_node(self, node: fx.Node) -> Any:
        if not node.op.startswith("call"):
            return super().run_node(node)
        varying = [each for each in node.all_input_nodes if each.op != "get_attr"]

        def call(part: Any) -> Any:
            def value(source: fx.Node) -> Any:
                given = self.env[source]
                return tree_map_only(Tensor, part, given) if source in varying else given

            args, kwargs = fx.map_arg((node.args, node.kwargs), value)
            return getattr(self, node.op)(node.target, args, kwargs)

        if self._keeps_frames_apart(node):
            return call(lambda x: x.flatten(0, 1)).unflatten(0, (self.frames, -1))
        if node.op == "call_module":  # a linear layer on a vector
            return call(lambda x: x)
        return _stacked([call(lambda x, i=i: x[i]) for i in range(self.frames)])

    def __call__(self, *inputs: Tensor) -> Any:
        self.frames = len(inputs[0])
        return self.run(*inputs)


class _Decisions(TorchFunctionMode):
    """Notes each threshold and argmax, which have no gradient, as log-odds of [classes, places]."""

    def __init__(self) -> None:
        super().__init__()
        self.found: list[Tensor] = []

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name, kwargs = getattr(func, "__name__", "").strip("_").split(".")[0], kwargs or {}
        if args and isinstance(x := args[0], Tensor) and x.is_floating_point():
            if name in COMPARISONS and len(args) == 2:
                margin = (x - args[1]).flatten().clamp(-1e4, 1e4)
                self.found.append(torch.stack([margin, torch.zeros_like(margin)]))
            elif name in CHOICES and isinstance(axis := (*args[1:], kwargs.get("dim"))[0], int):
                self.found.append(x.movedim(axis, 0).reshape(x.shape[axis], -1))
        return func(*args, **kwargs)


class Network(nn.Module):
    """`graphs` stand in for the stages that may be int8, by their places. Nothing is skipped."""

    def __init__(self, source: Pipeline, graphs: Mapping[int, fx.GraphModule]) -> None:
        super().__init__()
        self.source, self.graphs = source, dict(graphs)
        self.trained = nn.ModuleList(graphs.values())

    @classmethod
    def of(cls, pipeline: Pipeline) -> Self:
        graphs = {
            index: capture(traced.stage.module, traced.stage.arguments(traced.example))
            for index, traced in enumerate(TracedPipeline(pipeline).stages)
            if not traced.stage.always_fp32
        }
        return cls(pipeline, graphs)

    def channels_last(self) -> Self:
        """The layout in which PyTorch's convolutions are quickest."""
        for layer in self.modules():
            if isinstance(layer, nn.Conv2d | nn.ConvTranspose2d):
                layer.weight.data = layer.weight.data.contiguous(memory_format=torch.channels_last)
        return self

    def frozen(self) -> Self:
        return self.channels_last().requires_grad_(False)

    @property
    def pipeline(self) -> Pipeline:
        """With copies of the graphs as they are now."""
        stages = list(self.source.stages)
        for index, graph in self.graphs.items():
            module = deepcopy(graph).to(memory_format=torch.contiguous_format)
            stages[index] = replace(stages[index], module=module)
        return replace(self.source, stages=tuple(stages))

    @staticmethod
    def _frame_by_frame(stage: Stage, inputs: Sequence[Tensor]) -> Any:
        def run(*given: Tensor) -> Any:
            with _Decisions() as decisions, torch.autocast(given[0].device.type, enabled=False):
                return stage.module(*given), decisions.found

        return _stacked([run(*given) for given in zip(*inputs, strict=True)])

    def forward(self, frames: Tensor) -> Pool:
        """From [frames, channels, height, width]. The pool also has the decoders' decisions."""
        pool = {self.source.input.name: frames[:, None]}
        for index, stage in enumerate(self.source.stages):
            for _ in range(stage.repeat):
                inputs = [pool[name] for name in stage.inputs]
                if index in self.graphs:
                    results = _Batched(self.graphs[index])(*inputs)
                else:
                    results, found = self._frame_by_frame(stage, inputs)
                    pool |= {f"{DECISION}{index}.{n}": each for n, each in enumerate(found)}
                results = results if isinstance(results, tuple) else (results,)
                pool |= {n: r.float() for n, r in zip(stage.outputs, results, strict=True)}
        return pool
