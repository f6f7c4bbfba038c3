"""A traced network as data: a list of ATen operators, and the module that replays them.

A graph may come from anybody's file. So nothing in it is evaluated, imported or compiled, and an
operator is run only if it is known to compute on tensors and to do nothing else.
"""

import json
import math
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

import torch
from pydantic import PositiveInt, TypeAdapter
from torch import Tensor, nn
from torch.utils._pytree import tree_leaves

INPUT = "%input"  # a value's name starts with %, unless it is a stored tensor's
SIZE = "size"  # a side that the shape of the input settles, and not its pixels

ARITHMETIC = "add sub mul truediv floordiv mod neg pos eq ne lt le gt ge and_ or_"
ON_NUMBERS: dict[str, Callable[..., Any]] = {
    **{f"_operator.{name}": getattr(operator, name) for name in ARITHMETIC.split()},
    **{f"math.{name}": getattr(math, name) for name in ("trunc", "floor", "ceil")},
    "_operator.pow": math.pow,  # which overflows where ** would fill the memory
    "torch._sym_sqrt": math.sqrt,
    "torch.sym_float": torch.sym_float,
    "torch.sym_int": torch.sym_int,
    "torch.sym_max": torch.sym_max,
    "torch.sym_min": torch.sym_min,
    "torch.sym_not": torch.sym_not,
    SIZE: lambda tensor, axis: tensor.size(axis),
}
OPERATOR = re.compile(r"(aten|torchvision)\.(\w+)\.([A-Za-z]\w*)")
# Those that reach files or a tensor's raw storage, and internal ones that check no bounds.
UNSAFE = re.compile(r"_.*|from_file|set_?|resize.*|record_stream|.*backward.*")
INTERNAL = re.compile(
    r"__i?(and|or|xor)__|_(weight_norm|convolution|to_copy|softmax|log_softmax|safe_softmax|"
    r"adaptive_avg_pool2d|native_batch_norm_legit(_no_training)?|local_scalar_dense|"
    r"upsample_\w+_aa|upsample_nearest_exact\dd|fft_\w2\w|assert_scalar)"
)
ENUMS = (torch.dtype, torch.layout, torch.memory_format)
CONSTANTS = {str(value): value for value in vars(torch).values() if isinstance(value, ENUMS)}
DEVICE = {"constant": "device"}  # wherever the input is

Values = dict[str, Any]


class Step(NamedTuple):
    """In `args`, {"value": name} is a value, and {"constant": name} one of torch's enums."""

    op: str
    args: list[Any]
    kwargs: dict[str, Any]
    results: list[str]
    module: str = ""  # of the user's, in which it was traced

    @property
    def reads(self) -> list[str]:
        return list(_names_in([*self.args, *self.kwargs.values()]))

    @property
    def name(self) -> str:
        """Without its namespace and overload."""
        return parts[2] if (parts := OPERATOR.fullmatch(self.op)) else self.op


class Stored(NamedTuple):
    shape: tuple[int, ...]
    dtype: str
    is_parameter: bool


class Graph(NamedTuple):
    steps: list[Step]
    outputs: list[str]
    tensors: dict[str, Stored]
    batch: PositiveInt = 1  # with which it was traced
    stretches: bool = False  # whether `stretched` was seen to hold for it


def _names_in(argument: Any) -> Iterator[str]:
    if isinstance(argument, list):
        for item in argument:
            yield from _names_in(item)
    elif isinstance(argument, dict) and "value" in argument:
        yield argument["value"]


@cache
def operator_for(op: str) -> Any:
    if op in ON_NUMBERS:
        return ON_NUMBERS[op]
    if parts := OPERATOR.fullmatch(op):
        space, name, overload = parts.groups()
        if space == "torchvision":
            import torchvision  # noqa: F401  (it registers its operators)
        # The dispatcher knows only tensor operators. TorchScript's can print, and save files.
        known = torch._C._dispatch_has_kernel(
            f"{space}::{name}.{overload}".removesuffix(".default")
        )
        if known and (INTERNAL.fullmatch(name) or not UNSAFE.fullmatch(name)):
            return getattr(getattr(getattr(torch.ops, space), name), overload)
    raise ValueError(f"{op[:100]} is not one of PyTorch's tensor operators, and is never run")


def resolved(argument: Any, values: Values, device: torch.device) -> Any:
    if isinstance(argument, list):
        return [resolved(item, values, device) for item in argument]
    if not isinstance(argument, dict):
        return argument
    if "value" in argument:
        return values[argument["value"]]
    return device if argument == DEVICE else CONSTANTS[argument["constant"]]


def stretched(step: Step, args: list[Any], batch: int, traced: int) -> list[Any]:
    """Its arguments for another batch, if that is the outermost part of each first axis."""
    if step.name in ("cat", "concat", "stack"):  # a class token, say, is the same for each frame
        rows = (max if batch > traced else min)(map(len, args[0]))
        tensors = [t if len(t) == rows else t[:1].expand(rows, *t.shape[1:]) for t in args[0]]
        return [tensors, *args[1:]]
    if step.op not in ON_NUMBERS:
        for place, formal in enumerate(operator_for(step.op)._schema.arguments[: len(args)]):
            if formal.name in ("size", "shape") and args[place][0] > 0:
                args[place] = [args[place][0] * batch // traced, *args[place][1:]]
    return args


def execute(step: Step, values: Values, device: torch.device, *batches: int) -> None:
    args = resolved(step.args, values, device)
    kwargs = {name: resolved(each, values, device) for name, each in step.kwargs.items()}
    result = operator_for(step.op)(
        *(stretched(step, args, *batches) if batches else args), **kwargs
    )
    values.update(zip(step.results, tree_leaves(result), strict=False))


class Replay(nn.Module):
    """The operators that a module ran, on its weights under their own names. It takes any batch.

    The graph is a part of its state, so loading weights into an empty one builds it.
    """

    def __init__(self) -> None:
        super().__init__()
        self._graph = Graph([], [], {})

    @classmethod
    def of(cls, graph: Graph, tensors: Mapping[str, Tensor]) -> "Replay":
        replay = cls()
        replay.load_state_dict({**tensors, "_extra_state": _encoded(graph)})
        return replay.eval()

    def forward(self, x: Tensor) -> Tensor | tuple[Tensor, ...]:
        if len(x) == self._graph.batch:
            outputs = self._run(x)
        elif self._graph.stretches:
            outputs = self._run(x, len(x), self._graph.batch)
        else:
            outputs = [*map(torch.cat, zip(*map(self._run, x.split(1)), strict=True))]
        return outputs[0] if len(outputs) == 1 else tuple(outputs)

    def _run(self, x: Tensor, *batches: int) -> list[Tensor]:
        graph = self._graph
        values: Values = {name: self._tensor(name) for name in graph.tensors} | {INPUT: x}
        for step, spent in zip(graph.steps, self._spent, strict=True):
            execute(step, values, x.device, *batches)
            for name in spent:
                del values[name]
        return [values[name] for name in graph.outputs]

    def _tensor(self, name: str) -> Any:
        found: Any = self
        for part in name.split("."):
            found = getattr(found, part)
        return found

    def get_extra_state(self) -> Tensor:
        return _encoded(self._graph)

    def set_extra_state(self, state: Tensor) -> None:
        try:
            graph = TypeAdapter(Graph).validate_python(
                json.loads(state.numpy(force=True).tobytes())
            )
            if graph != self._graph:  # an optimiser may hold the parameters that it has
                self._build(graph)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise RuntimeError(f"its graph cannot be used: {error}") from None

    def _load_from_state_dict(self, state: dict[str, Any], prefix: str, *others: Any) -> None:
        # PyTorch sets the extra state only after the tensors that this one makes room for.
        if (graph := state.get(f"{prefix}_extra_state")) is not None:
            self.set_extra_state(graph)
        super()._load_from_state_dict(state, prefix, *others)

    def _build(self, graph: Graph) -> None:
        known, last_read = {INPUT, *graph.tensors}, dict[str, int]()
        for place, step in enumerate(graph.steps):
            operator_for(step.op)
            if unknown := set(step.reads) - known:
                raise ValueError(f"nothing writes {unknown}")
            known.update(step.results)
            last_read |= dict.fromkeys(step.reads, place)
        if not graph.outputs or not known.issuperset(graph.outputs):
            raise ValueError("nothing writes its outputs")
        self._spent: list[list[str]] = [[] for _ in graph.steps]
        for name in last_read.keys() - set(graph.outputs):
            self._spent[last_read[name]].append(name)
        for held in (self._modules, self._parameters, self._buffers):
            held.clear()
        for name, stored in graph.tensors.items():
            self._register(name, stored)
        self._graph = graph

    def _register(self, name: str, stored: Stored) -> None:
        *path, own = name.split(".")
        owner: Any = self
        for part in path:
            if part not in owner._modules:
                owner.add_module(part, nn.Module())
            owner = owner._modules[part]
        kind: Any = CONSTANTS[stored.dtype]
        tensor = torch.empty(stored.shape, dtype=kind)
        if stored.is_parameter:
            owner.register_parameter(own, nn.Parameter(tensor))
        else:
            owner.register_buffer(own, tensor)


def _encoded(graph: Graph) -> Tensor:
    text = json.dumps(graph, separators=(",", ":"))
    return torch.frombuffer(bytearray(text, "ascii"), dtype=torch.uint8)
