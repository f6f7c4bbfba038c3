"""What every runtime offers, and the table of targets."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, Protocol, runtime_checkable

from ustk.runtimes.errors import Unavailable, choose
from ustk.runtimes.manifest import Manifest, Precision
from ustk.runtimes.runner import Graph, Tensors


class Modules(NamedTuple):
    """Of a target. One module can be both."""

    writer: str
    runtime: str
    for_chips: bool = False  # its files suit one chip, which the runtime's `chip_named` checks
    weight_only: bool = False  # it can keep weights in int8 and compute in fp16


TARGETS = {
    "onnx": Modules("ustk.export.targets.onnx", "ustk.runtimes.backends.onnx_runtime"),
    "openvino": Modules("ustk.export.targets.openvino", "ustk.runtimes.backends.openvino_runtime"),
    "tensorrt": Modules("ustk.export.targets.tensorrt", "ustk.runtimes.backends.tensorrt_runtime"),
    "coreml": Modules(
        "ustk.export.targets.coreml", "ustk.runtimes.backends.coreml_runtime", weight_only=True
    ),
    "qnn": Modules("ustk.export.targets.qnn", "ustk.runtimes.backends.qnn_runtime", for_chips=True),
}
DEFAULT_TARGETS = tuple(name for name, modules in TARGETS.items() if not modules.for_chips)


@dataclass(frozen=True)
class Execution:
    """How a stage really runs, read back from its runtime."""

    provider: str
    threads: int | None
    kernels: dict[str, int]  # convolutions and matrix products, by arithmetic precision
    float_precision: str  # of everything that is not an integer kernel
    on_cpu: Sequence[str] = ()  # the nodes that fell back to it from another processor

    @property
    def arithmetic(self) -> str:
        return "int8" if self.kernels.get("int8") else self.float_precision


class Session(Protocol):
    """One stage's file, loaded on one device. Not safe to share between threads."""

    device: str  # the hardware's own name

    def __call__(self, inputs: Tensors) -> Tensors:
        """Port names to float32 arrays, or to handles on its own buffers.

        A handle lasts until its tensor is written again. Later stages read it in place, and
        `np.asarray` copies it.
        """

    def describe(self) -> Execution: ...


class Kernel(NamedTuple):
    """One step of a runtime's own plan for a stage."""

    names: list[str]  # of the graph's nodes or tensors that it stands for
    ms: float
    arithmetic: str | None  # of a convolution or a matrix product


@runtime_checkable
class Queued(Protocol):
    """A session whose call returns before its device has done the work."""

    def wait(self) -> None: ...


def to_the_end(graph: Graph) -> Graph:
    """For timing one stage."""
    if not isinstance(graph, Queued):
        return graph

    def run(inputs: Tensors) -> Tensors:
        outputs = graph(inputs)
        graph.wait()
        return outputs

    return run


@runtime_checkable
class Profiled(Protocol):
    """A session whose runtime can time its layers."""

    def profile(self, inputs: Tensors, runs: int) -> list[Kernel]: ...


class Runtime(Protocol):
    """A runtime is a module with these functions."""

    def devices(self) -> list[str]:
        """The names that `device` takes here. Raises Unavailable, saying what is needed."""

    def open_session(
        self,
        path: Path,
        precision: Precision,
        *,
        device: str | None,
        threads: int | None,
        cache: bool,
        may_saturate: bool = True,
    ) -> Session:
        """Load a file, or raise Unavailable. It never falls back to another device.

        `cache` says that the file will be loaded again, so that a compiled copy is worth keeping.
        Sums that `may_saturate` are made in float, on a processor where they would.
        """


@runtime_checkable
class Mixed(Protocol):
    """A runtime with a device that cannot be held to fp32, and so must not get every stage."""

    def processor(self, device: str | None, precision: Precision) -> str | None:
        """The device that runs such a stage, where this one was asked for, in lower case."""


@runtime_checkable
class Streamed(Protocol):
    """A runtime whose stages share a queue and buffers, and so are opened together."""

    def open_stream(
        self, folder: Path, manifest: Manifest, *, device: str | None, cache: bool
    ) -> list[Session]:
        """A session for each stage, in place of `open_session`'s."""


def processors(
    runtime: Runtime, device: str | None, precisions: Sequence[Precision]
) -> list[str | None]:
    """Each stage's device. One that was asked for and would get no stage is Unavailable."""
    device = device.strip().lower() if device else None
    if not isinstance(runtime, Mixed):
        return [device] * len(precisions)
    chosen = [runtime.processor(device, precision) for precision in precisions]
    if device and runtime.processor(device, "fp16") not in chosen:
        raise Unavailable(
            f"every stage is fp32, which device {device!r} cannot be held to. "
            f"Use --device {chosen[0]}, or export in fp16 or int8."
        )
    return chosen


def has_fp32(target: str, device: str | None) -> bool:
    """Whether a bundle that is all fp32 can run there."""
    if TARGETS[target].for_chips:  # nothing would be compiled
        return False
    return not device or len({*processors(runtime_for(target), device, ["fp16", "fp32"])}) == 1


def chip_for(target: str, typed: str | None) -> str | None:
    """The chip's own name, if the target compiles for one."""
    modules = choose(TARGETS, target, "target")
    return import_module(modules.runtime).chip_named(typed) if modules.for_chips else None


def runtime_for(target: str) -> Runtime:
    return import_module(choose(TARGETS, target, "target").runtime)
