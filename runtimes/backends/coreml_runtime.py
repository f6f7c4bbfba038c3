"""Core ML, on macOS 14 or later."""

import ctypes
import logging
import platform
import shutil
import weakref
from collections import Counter, defaultdict
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ustk.runtimes.cache import Entry
from ustk.runtimes.contract import Execution
from ustk.runtimes.errors import BadInput, Unavailable, require
from ustk.runtimes.manifest import Precision
from ustk.runtimes.runner import Tensors

# Each choice adds its unit to the CPU, which Core ML always keeps for the ops that need it.
COMPUTE_UNITS = {"all": "ALL", "cpu": "CPU_ONLY", "gpu": "CPU_AND_GPU", "ne": "CPU_AND_NE"}
UNIT_NAMES = {
    "MLCPUComputeDevice": "cpu",
    "MLGPUComputeDevice": "gpu",
    "MLNeuralEngineComputeDevice": "ne",
}
HEAVY_OPS = ("conv", "conv_transpose", "linear", "matmul")

_spare_buffers = defaultdict[tuple[int, ...], list[NDArray[np.float32]]](list)


def coremltools() -> Any:
    """The library, without its warnings about every Apple framework that Linux lacks."""
    require("coreml")
    logging.getLogger("coremltools").setLevel(logging.ERROR)
    return import_module("coremltools")


def macos_version() -> tuple[int, ...]:
    """Empty on any other system."""
    return tuple(int(part) for part in platform.mac_ver()[0].split(".") if part)


def devices() -> list[str]:
    if macos_version() < (14,):
        raise Unavailable(
            "Core ML bundles run on a Mac with macOS 14 or later. "
            'On one, in a clone of ustk, run: pip install ".[coreml]"'
        )
    try:
        units = coremltools().models.compute_device.MLComputeDevice.get_all_compute_devices()
    except AttributeError:  # on the None that it has in the library's place
        raise Unavailable(
            "this coremltools has no native library, since pip found no wheel of it for Python "
            f"{platform.python_version()}. coremltools 9.0 has wheels up to Python 3.13."
        ) from None
    return ["all", *sorted({UNIT_NAMES[type(unit).__name__] for unit in units})]


def processor(device: str | None, precision: Precision) -> str | None:
    """The Neural Engine has no fp32."""
    return "cpu" if (device, precision) == ("ne", "fp32") else device


def _input_buffer(owner: object, shape: tuple[int, ...]) -> NDArray[np.float32]:
    """An array that is never freed. When its owner goes, it waits for another.

    Core ML lets go of an input a second after `predict`, on a thread that lacks the GIL, and
    coremltools 9.0 crashes if that frees it.
    """
    spares = _spare_buffers[shape]
    try:
        buffer = spares.pop()
    except IndexError:
        buffer = np.empty(shape, np.float32)
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(buffer))  # not even as Python exits
    weakref.finalize(owner, spares.append, buffer)
    return buffer


class CoreMlSession:
    def __init__(self, path: Path, precision: Precision, device: str, *, cache: bool) -> None:
        self._ct = coremltools()
        self.device = f"macOS {platform.mac_ver()[0]} {platform.machine()}"
        without_ne = (device, precision) == ("all", "fp32")
        self._units = self._ct.ComputeUnit[COMPUTE_UNITS["gpu" if without_ne else device]]
        self._wants_cpu = device == "cpu" or precision == "fp32"
        self._inputs: Tensors = {}
        # What Core ML prepares for a chip, which takes far longer, it keeps by this copy's path.
        kept = Entry([path], self.device, ".mlmodelc")
        if cache and (found := kept.find()):
            with suppress(RuntimeError):
                self._load(found)
                return
            kept.discard()
        # Not MLModel(path): it rewrites a file in the package, and only warns if loading fails.
        self._scratch = TemporaryDirectory(prefix="ustk-")
        compiled = Path(self._scratch.name, "stage.mlmodelc")
        self._ct.utils.compile_model(str(path.resolve()), str(compiled))
        self._load((cache and kept.keep(partial(shutil.copytree, compiled))) or compiled)

    def _load(self, compiled: Path) -> None:
        self._compiled = str(compiled)
        self._model = self._ct.models.CompiledMLModel(self._compiled, self._units)

    def __call__(self, inputs: Tensors) -> Tensors:
        for port, values in inputs.items():
            if port not in self._inputs or self._inputs[port].shape != values.shape:
                self._inputs[port] = _input_buffer(self, values.shape)
            self._inputs[port][...] = values
        outputs = self._model.predict(self._inputs)
        # Outputs can have padded rows.
        return {port: np.ascontiguousarray(values, np.float32) for port, values in outputs.items()}

    def describe(self) -> Execution:
        units = self._placement()
        placed = ", ".join(f"{count} on {unit}" for unit, count in Counter(units.values()).items())
        return Execution(
            provider=f"Core ML {self._units.name}" + (f" ({placed})" if placed else ""),
            threads=None,
            kernels={},
            float_precision="unreported",  # Core ML has no way to ask
            on_cpu=[] if self._wants_cpu else [op for op, unit in units.items() if unit == "cpu"],
        )

    def _placement(self) -> dict[str, str]:
        """Where Core ML plans to run each heavy op, which it tells from macOS 14.4."""
        if macos_version() < (14, 4):
            return {}
        plan = self._ct.models.compute_plan.MLComputePlan.load_from_path(
            self._compiled, self._units
        )
        return {
            op.outputs[0].name: UNIT_NAMES[type(usage.preferred_compute_device).__name__]
            for op in plan.model_structure.program.functions["main"].block.operations
            if op.operator_name.split(".")[-1] in HEAVY_OPS  # such as ios17.conv
            and (usage := plan.get_compute_device_usage_for_mlprogram_operation(op))
        }


def open_session(
    path: Path,
    precision: Precision,
    *,
    device: str | None,
    threads: int | None,
    cache: bool,
    may_saturate: bool = True,
) -> CoreMlSession:
    device, present = (device or "all").lower(), devices()
    if device not in present:
        raise Unavailable(f"Core ML has no device {device!r} here. It has: {', '.join(present)}")
    try:
        return CoreMlSession(path, precision, device, cache=cache)
    except RuntimeError as error:
        raise BadInput(f"Core ML cannot load {path}: {error}") from error
