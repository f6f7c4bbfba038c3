"""Runs a saved Core ML package where Core ML cannot: a simulator for the gate, and no more."""

import math
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ustk.export.targets.coreml.ops import OPS, Op
from ustk.runtimes.backends.coreml_runtime import coremltools
from ustk.runtimes.errors import CheckFailed
from ustk.runtimes.runner import Tensors

ct = coremltools()

TYPES = {
    "fp32": torch.float32,
    "fp16": torch.float16,
    "int32": torch.int32,
    "int16": torch.int16,
    "uint16": torch.int32,
    "uint32": torch.int64,
    "int8": torch.int8,
    "uint8": torch.uint8,
    "bool": torch.bool,
}
# The sum that each makes on the way, from its result and the number of its terms.
SUMS: dict[str, Op] = {
    "avg_pool": torch.mul,
    "reduce_l1_norm": lambda total, _: total,
    "reduce_l2_norm": lambda root, _: root**2,
    "reduce_mean": torch.mul,
    "reduce_sum": lambda total, _: total,
}


def terms(op: Any) -> int:
    """How many values it adds up for each of its own, if it is one of SUMS."""
    if op.op_type == "avg_pool":
        return math.prod(op.kernel_sizes.val.tolist())
    return math.prod(op.x.shape) // math.prod(op.outputs[0].shape) if op.op_type in SUMS else 1


@cache
def _declared(dtype: Any) -> torch.dtype:
    return TYPES[ct.converters.mil.mil.types.builtin_to_string(dtype)]


def _rounded(value: Any, variable: Any) -> torch.Tensor:
    """The value as its declared type holds it. fp16 is widened again, to compute with."""
    tensor = torch.as_tensor(value).to(_declared(variable.dtype))
    return tensor.float() if tensor.dtype == torch.float16 else tensor


class MilInterpreter:
    """Each op is computed in fp32, and its result is rounded to the type that it declares.

    A mean or a norm also overflows where its sum would in that type.
    """

    def __init__(self, package: Path) -> None:
        # The file within: coremltools rewrites Manifest.json whenever it opens a package.
        folder = package / "Data" / "com.apple.CoreML"
        spec = ct.utils.load_spec(str(folder / "model.mlmodel"))
        load = ct.converters.mil.frontend.milproto.load.load
        self.main = load(spec, spec.specificationVersion, str(folder / "weights")).functions["main"]
        if unknown := {op.op_type for op in self.main.operations} - {"const", *OPS}:
            raise CheckFailed(
                f"{package.name} cannot be checked off macOS: "
                f"the MIL interpreter does not know {', '.join(sorted(unknown))}"
            )
        self._constants: dict[str, Any] = {}
        self._ops = []
        for op in self.main.operations:
            if op.op_type == "const":
                [variable] = op.outputs
                value = variable.val
                is_text = isinstance(value, str)
                self._constants[variable.name] = (
                    value if is_text else _rounded(np.array(value), variable)
                )
            elif op.op_type.startswith("constexpr"):
                self._execute(op, self._constants)
            else:
                self._ops.append(op)
        # A paper-size step's results would fill gigabytes, so each goes after its last reader.
        last_readers = {v.name: op.name for op in self._ops for v in op.get_flattened_inputs()}
        self._spent: dict[str, list[str]] = defaultdict(list)
        for name, reader in last_readers.items():
            self._spent[reader].append(name)

    def _execute(self, op: Any, values: dict[str, Any]) -> None:
        def read(argument: Any) -> Any:
            return (
                [*map(read, argument)]
                if isinstance(argument, tuple | list)
                else values[argument.name]
            )

        results = OPS[op.op_type](**{name: read(argument) for name, argument in op.inputs.items()})
        results = results if isinstance(results, tuple) else (results,)
        for variable, result in zip(op.outputs, results, strict=True):
            if tuple(result.shape) != tuple(variable.shape):
                raise CheckFailed(
                    f"the MIL interpreter cannot run {op.op_type} as {op.name} uses it"
                )
            if op.op_type in SUMS:
                total = _rounded(SUMS[op.op_type](result, terms(op)), variable)
                result = result.where(total.isfinite(), total)
            values[variable.name] = _rounded(result, variable)

    @torch.inference_mode()
    def __call__(self, inputs: Tensors, shown: dict[str, str] | None = None) -> Tensors:
        """`shown` gives names under which to return some inner values too."""
        wanted = {variable.name: variable.name for variable in self.main.outputs} | (shown or {})
        ports = self.main.inputs.items()
        values = self._constants | {port: _rounded(inputs[port], var) for port, var in ports}
        for op in self._ops:
            self._execute(op, values)
            for name in self._spent.get(op.name, ()):
                if name not in wanted.values():
                    del values[name]
        return {key: values[name].numpy() for key, name in wanted.items()}
