"""Reading what `torch.export.save` wrote, as data.

`torch.export.load` is never called: it unpickles, and evaluates the file's strings as Python.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from itertools import count, takewhile
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import torch
from torch import Tensor, nn
from torch._export.serde import schema, serialize
from torch.utils._pytree import tree_leaves

from ustk.models.checkpoints import MAX_BYTES, unpickle_tensors
from ustk.models.graphs.replay import DEVICE, INPUT, ON_NUMBERS, SIZE, Step, operator_for
from ustk.runtimes.errors import BadInput

ENUMS: dict[str, Any] = {
    "as_scalar_type": serialize._SERIALIZE_TO_TORCH_DTYPE,
    "as_layout": serialize._SERIALIZE_TO_TORCH_LAYOUT,
    "as_memory_format": serialize._SERIALIZE_TO_TORCH_MEMORY_FORMAT,
}
PLAIN = ("as_int", "as_ints", "as_bool", "as_bools", "as_string", "as_strings", "as_int_lists")
SYMBOLIC = ("as_sym_int", "as_sym_float", "as_sym_bool", "as_optional_tensor")
# They change no answer of a float32 model, and gradients should pass.
BLOCKS = ("higher_order.wrap_with_set_grad_enabled", "higher_order.wrap_with_autocast")
CHECKS = ("aten._assert_tensor_metadata", "aten._assert_async", "aten.sym_constrain_range")
SYNONYMS = {
    # A view needs the strides that it was traced with, and training changes those.
    "aten.view.default": "aten.reshape.default",
    "aten._unsafe_view.default": "aten.reshape.default",
    "aten._unsafe_index.Tensor": "aten.index.Tensor",
}
SAME = ("aten.alias.default", "aten.detach.default", "aten.detach_.default")
FROM_PIXELS = re.compile(r"'u\d")  # in the expression of a size
REMEMBERS = (
    "A bundle remembers nothing from one frame to the next. Remove that state, or call eval() "
    "before torch.export."
)

Json = Any
Scope = dict[str, Any]  # what each of one graph's names stands for, as a step's argument


@dataclass(frozen=True)
class Program:
    """A graph as it was traced, with everything that it computes."""

    steps: list[Step]
    tensors: dict[str, Tensor]
    outputs: dict[str, str]  # by their keys or places in what the module returns
    shape: tuple[int, ...]  # of the example input
    free: tuple[bool, ...]  # whether each of its sides may change


def read_pt2(file: Path | BytesIO, name: str) -> Program:
    try:
        with ZipFile(file) as archive:
            return _Reader(archive, name).program()
    except (BadInput, FileNotFoundError, IsADirectoryError, PermissionError):
        raise
    except Exception as error:  # a damaged archive can raise nearly anything
        raise BadInput(
            f"{name} is damaged, or was not written by torch.export.save: {error!r:.200}"
        ) from None


def within(module: str) -> str:
    return f", in its module {module}" if module else ""


def _only(union: Json) -> tuple[str, Json]:
    [(kind, value)] = union.items()
    return kind, value


def _side(size: Json) -> int:
    kind, value = _only(size)
    return int(value if kind == "as_int" else value["hint"]["as_int"])


def _written(outputs: Json) -> Iterator[str]:
    """The names of a node's results, flattened. One that is None has an empty name."""
    for kind, value in map(_only, outputs):
        for each in value if isinstance(value, list) else [value]:
            yield "" if kind == "as_none" else each.get("name") or each["as_name"]


def _paths(spec: Json, fields: Json) -> Iterator[tuple[str, ...]]:
    """The keys or places that lead to each leaf of a serialised pytree."""
    if spec["type"] is None:
        yield ()
        return
    children, keys = spec["children_spec"], spec["context"]
    if spec["type"] == "collections.namedtuple":
        keys = fields.get(keys, {}).get("field_names")
    elif isinstance(keys, str):
        keys = json.loads(keys) if keys.startswith("[") else None
    if keys and isinstance(keys[0], list):  # a dataclass has its fields, and then those left None
        keys = keys[0]
    if not isinstance(keys, list) or len(keys) != len(children):
        keys = range(len(children))
    for key, child in zip(keys, children, strict=True):
        yield from ((str(key), *path) for path in _paths(child, fields))


def output_name(path: tuple[str, ...]) -> str:
    """It must serve as a tensor's name in every runtime."""
    name = re.sub(r"\W", "_", "_".join(path), flags=re.ASCII)
    return f"output_{name}".rstrip("_") if not name or name[0].isdigit() else name


class _Reader:
    def __init__(self, archive: ZipFile, name: str) -> None:
        self.archive, self.name = archive, name
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise BadInput(f"{name} is larger than the limit of {MAX_BYTES >> 30} GiB")
        # All lie in one folder, which is named after the file as it was saved.
        self.members = {full.partition("/")[2] or full: full for full in archive.namelist()}
        self.steps: list[Step] = []
        self.numbers = count()
        self.precision: torch.dtype = torch.float32

    def read(self, member: str) -> bytes:
        return self.archive.read(self.members[member])

    def unpickled(self, member: str) -> Any:
        data = self.read(member)
        return unpickle_tensors(BytesIO(data), self.name) if data else {}

    def program(self) -> Program:
        pickles = {each: self.unpickled(each) for each in self.members if each.endswith(".pt")}
        models = [
            found[1] for m in self.members if (found := re.fullmatch(r"models/(.+)\.json", m))
        ]
        if len(models) != 1:
            raise BadInput(
                f"{self.name} must hold one graph, as torch.export.save has written since PyTorch "
                "2.8. Save it again, or import the module itself, as FILE.py:FACTORY."
            )
        stored: dict[str, Any] = {}
        for kind in ("weights", "constants"):
            older = pickles.get(f"data/{kind}/{models[0]}.pt")
            stored |= self.payloads(kind, models[0]) if older is None else older
        document = json.loads(self.read(f"models/{models[0]}.json"))
        if document["schema_version"]["major"] != schema.SCHEMA_VERSION[0]:
            raise BadInput(f"{self.name} is in another format than PyTorch {torch.__version__}'s")
        return self.parsed(document["graph_module"], stored)

    def payloads(self, kind: str, model: str) -> dict[str, Tensor]:
        config = json.loads(self.read(f"data/{kind}/{model}_{kind}_config.json"))["config"]
        tensors = {}
        for name, payload in config.items():
            member, meta = f"data/{kind}/{payload['path_name']}", payload["tensor_meta"]
            if payload["use_pickle"] or not meta:
                raise BadInput(f"{self.name} needs pickled code for {name}, which is never run")
            dtype, sizes = ENUMS["as_scalar_type"][meta["dtype"]], [*map(_side, meta["sizes"])]
            data = bytearray(self.read(member))
            flat = torch.frombuffer(data, dtype=dtype) if data else torch.empty(0, dtype=dtype)
            strides = [*map(_side, meta["strides"])]
            tensors[name] = flat.as_strided(sizes, strides, _side(meta["storage_offset"]))
        return tensors

    def parsed(self, module: Json, stored: dict[str, Any]) -> Program:
        graph, signature = module["graph"], module["signature"]
        specs = [*map(_only, signature["input_specs"])]
        given = [spec["arg"] for kind, spec in specs if kind == "user_input"]
        pictures = [arg["as_tensor"]["name"] for arg in given if "as_tensor" in arg]
        if len(pictures) != 1:
            raise BadInput(f"{self.name} takes {len(pictures)} tensors, and must take one frame")
        example = graph["tensor_values"][pictures[0]]
        self.precision = ENUMS["as_scalar_type"][example["dtype"]]
        if not self.precision.is_floating_point:
            raise BadInput(f"{self.name} takes {self.precision}. Export it with a float input.")

        scope: Scope = {pictures[0]: {"value": INPUT}}
        tensors = {}
        for kind, spec in specs:
            if kind in ("parameter", "buffer", "tensor_constant"):
                name = spec[f"{kind}_name"]
                tensor = stored[name].detach()
                tensor = tensor.float() if tensor.dtype == self.precision else tensor
                trains = kind == "parameter" and tensor.is_floating_point()
                tensors[name] = nn.Parameter(tensor) if trains else tensor
                scope[spec["arg"]["name"]] = {"value": name}

        results = self.inline(graph, scope)
        kinds = [_only(spec)[0] for spec in signature["output_specs"]]
        if "buffer_mutation" in kinds or "parameter_mutation" in kinds:
            raise BadInput(f"{self.name} changes its own tensors. {REMEMBERS}")
        returned = (
            each for each, kind in zip(results, kinds, strict=True) if kind == "user_output"
        )
        tree = json.loads(module["module_call_graph"][0]["signature"]["out_spec"])[1]
        paths = _paths(tree, module.get("treespec_namedtuple_fields", {}))
        outputs = {
            output_name(path): result["value"]
            for path, result in zip(paths, returned, strict=True)
            if isinstance(result, dict)
        }
        sizes = example["sizes"]
        free = tuple("as_expr" in size for size in sizes)
        return Program(self.steps, tensors, outputs, tuple(map(_side, sizes)), free)

    def argument(self, union: Json, scope: Scope) -> Any:
        kind, value = _only(union)
        if kind in PLAIN:
            if not all(isinstance(v, int | str) for v in tree_leaves([value])):
                raise ValueError(f"{value} is no {kind}")
            return value
        if kind in ENUMS:
            constant = ENUMS[kind][value]
            return {"constant": str(torch.float32 if constant == self.precision else constant)}
        if kind in SYMBOLIC:
            return self.argument(value, scope)
        if kind.removesuffix("s") in SYMBOLIC:
            return [self.argument(each, scope) for each in value]
        match kind:
            case "as_none":
                return None
            case "as_device":
                return DEVICE
            case "as_name":
                return scope[value]
            case "as_tensor":
                return scope[value["name"]]
            case "as_tensors":
                return [scope[each["name"]] for each in value]
            case "as_float":
                return float(value)
            case "as_floats":
                return [*map(float, value)]
        raise BadInput(f"{self.name} gives an operator {kind}, which ustk cannot store")

    def inline(self, graph: Json, scope: Scope) -> list[Any]:
        """Add a graph's steps, and return its results."""
        for node in graph["nodes"]:
            op, names = node["target"].removeprefix("torch.ops."), [*_written(node["outputs"])]
            if not op.startswith(CHECKS):
                known = (graph["sym_int_values"].get(name) for name in names)
                if op == "aten.sym_size.int" and not FROM_PIXELS.search(str(next(known))):
                    op = SIZE
                scope.update(zip(names, self.call(op, node, len(names), scope), strict=False))
        return [self.argument(each, scope) for each in graph["outputs"]]

    def call(self, op: str, node: Json, results: int, scope: Scope) -> list[Any]:
        module = node["metadata"].get("nn_module_stack", ",").rpartition(";")[2].split(",")[1]
        given = [each["arg"] for each in node["inputs"]]
        if op in BLOCKS:
            place = next(index for index, each in enumerate(given) if "as_graph" in each)
            return self.branch(given[place], [self.argument(a, scope) for a in given[place + 1 :]])
        if op == "higher_order.cond":  # a bundle's stage has no control flow, so it takes both
            test, operands = (self.argument(given[place], scope) for place in (0, 3))
            pairs = zip(*(self.branch(each, operands) for each in given[1:3]), strict=True)
            return [self.add("aten.where.self", [test, *pair], {}, 1, module)[0] for pair in pairs]

        named = {each["name"]: each["arg"] for each in node["inputs"]}
        try:
            function = operator_for(SYNONYMS.get(op, op))
        except ValueError as error:
            raise BadInput(f"{self.name}{within(module)}: {error}") from None
        if op in ON_NUMBERS or op in SYNONYMS:
            leading = list(named)
        else:
            formal = (each.name for each in function._schema.arguments if not each.kwarg_only)
            leading = list(takewhile(named.__contains__, formal))
        kwargs = {name: self.argument(each, scope) for name, each in named.items()}
        args = [kwargs.pop(name) for name in leading]
        if op in SAME:
            return args
        if op == "aten.instance_norm.default" and not args[5]:
            # With stored statistics it is a batch norm, but the ONNX exporter ignores them.
            op = "aten.batch_norm.default"
        return self.add(SYNONYMS.get(op, op), args, kwargs, results, module)

    def branch(self, argument: Json, operands: list[Any]) -> list[Any]:
        graph = argument["as_graph"]["graph"]
        return self.inline(graph, dict(zip(_written(graph["inputs"]), operands, strict=True)))

    def add(
        self, op: str, args: list[Any], kwargs: dict[str, Any], results: int, module: str
    ) -> list[Any]:
        names = [f"%{next(self.numbers)}" for _ in range(results)]
        self.steps.append(Step(op, args, kwargs, names, module))
        return [{"value": name} for name in names]
