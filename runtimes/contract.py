"""What every runtime offers, and the table of runtimes."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Protocol

from ustk.runtimes.errors import choose
from ustk.runtimes.manifest import Precision
from ustk.runtimes.runner import Tensors

RUNTIMES = {
    "onnx": "ustk.runtimes.onnx_runtime",
    "openvino": "ustk.runtimes.openvino_runtime",
    "tensorrt": "ustk.runtimes.tensorrt_runtime",
    "coreml": "ustk.runtimes.coreml_runtime",
}


@dataclass(frozen=True)
class Execution:
    """How a stage really runs, read back from its runtime."""

    provider: str
    device: str
    threads: int | None
    kernels: dict[str, int]  # convolutions and matrix products, by arithmetic precision
    float_precision: str  # of everything that is not an integer kernel

    @property
    def arithmetic(self) -> str:
        return "int8" if self.kernels.get("int8") else self.float_precision


class Session(Protocol):
    """One stage's file, loaded on one device. Not safe to share between threads."""

    def __call__(self, inputs: Tensors) -> Tensors:
        """Port names to float32 arrays, or to handles that `np.asarray` fetches from a device."""

    def describe(self) -> Execution: ...


class Runtime(Protocol):
    """A runtime is a module with these functions."""

    def devices(self) -> list[str]:
        """The names that `device` takes here. Raises Unavailable, saying what is needed."""

    def open_session(
        self, path: Path, precision: Precision, *, device: str | None, threads: int | None
    ) -> Session:
        """Load a file, or raise Unavailable. It never falls back to another device."""


def runtime_for(target: str) -> Runtime:
    return import_module(choose(RUNTIMES, target, "target"))
