"""TensorRT 10.3 to 11. Engines are built on first load, and tensors stay on the GPU."""

import json
import re
from collections import Counter
from collections.abc import Container, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from ustk.runtimes.backends.gpu import Gpu, GpuTensor, call, captured
from ustk.runtimes.backends.tensorrt_builder import SETTINGS, build_engine, started
from ustk.runtimes.cache import Entry
from ustk.runtimes.contract import Execution, Session
from ustk.runtimes.errors import Unavailable
from ustk.runtimes.manifest import Manifest, Precision

NEEDS = (
    "TensorRT bundles run on an NVIDIA GPU with TensorRT 10.3 to 11 and CUDA's Python bindings. "
    'On such a machine, in a clone of ustk, run: pip install ".[tensorrt]", or with a CUDA 12 '
    'driver ".[tensorrt-cu12]" (for Jetson, see docs/tensorrt.md)'
)
HEAVY_LAYER = re.compile("conv|correlation|gemm|matmul|matrixmultiply", re.IGNORECASE)

_timings: dict[str, bytes] = {}  # of this process, by what they were measured on


def _tensorrt() -> Any:
    try:
        trt = import_module("tensorrt")
    except ImportError as error:
        raise Unavailable(f"{error}. {NEEDS}") from None
    if not (10, 3) <= tuple(map(int, trt.__version__.split(".")[:2])) < (12, 0):
        raise Unavailable(f"this is TensorRT {trt.__version__}. {NEEDS}")
    return trt


def devices() -> list[str]:
    _tensorrt()
    try:
        return [f"cuda:{index}" for index in range(call("cudaGetDeviceCount"))]
    except (ImportError, RuntimeError, Unavailable) as error:  # RuntimeError: no driver library
        raise Unavailable(f"{error}. {NEEDS}") from None


def kernels_of(engine_information: str) -> dict[str, int]:
    """Count an engine's heavy layers by the type of their first input."""

    def arithmetic(tensor: dict[str, str]) -> str:
        kind = (tensor.get("Datatype") or tensor.get("Format/Datatype", "")).lower()  # 11, or 10
        words = {"int8": "int8", "fp16": "fp16", "half": "fp16", "fp32": "fp32", "float": "fp32"}
        return next((name for word, name in words.items() if word in kind), "unknown")

    layers = json.loads(engine_information)["Layers"]
    heavy = [layer for layer in layers if HEAVY_LAYER.search(layer.get("LayerType", ""))]
    return dict(Counter(arithmetic(layer["Inputs"][0]) for layer in heavy if layer.get("Inputs")))


def _built(trt: Any, path: Path, built_for: str, *, cache: bool) -> bytes:
    """With the kernel timings of earlier builds, which spare most of a like stage's work."""
    kept = Entry([], built_for, ".timing")
    timings = (cache and kept.read()) or _timings.get(built_for, b"")
    engine, _timings[built_for] = build_engine(trt, path, timings)
    if cache:
        kept.write(_timings[built_for])
    return engine


class Stream:
    """What the stages of one bundle share: a CUDA stream, and the pool's tensors on the GPU."""

    def __init__(self, device: str | None, *, cache: bool) -> None:
        present, name = devices(), (device or "cuda").lower()
        if (name := "cuda:0" if name == "cuda" else name) not in present:
            raise Unavailable(f"TensorRT has no device {name!r} here. It has: {', '.join(present)}")
        self.trt, self.gpu, self._cache = _tensorrt(), Gpu(present.index(name)), cache
        with self.gpu.current():
            self._runtime = started(self.trt, "Runtime")  # it must outlive the engines
        self._pool: dict[tuple[str, tuple[int, ...]], GpuTensor] = {}
        self.uploaded: dict[GpuTensor, object] = {}  # the frame, which later stages read too

    def engine(self, path: Path) -> Any:
        """None if TensorRT cannot load even a new one."""
        built_for = f"{self.gpu.name}, TensorRT {self.trt.__version__}, {SETTINGS}"
        kept, load = Entry([path], built_for, ".engine"), self._runtime.deserialize_cuda_engine
        if self._cache and (plan := kept.read()) and (engine := load(plan)) is not None:
            return engine
        plan = _built(self.trt, path, built_for, cache=self._cache)
        if self._cache:
            kept.write(plan)
        return load(plan)

    def tensor(self, name: str, shape: tuple[int, ...]) -> GpuTensor:
        """Every stage that writes or reads it is bound to this one buffer."""
        if (name, shape) not in self._pool:
            self._pool[name, shape] = GpuTensor(self.gpu, shape)
        return self._pool[name, shape]


class TensorRtSession:
    """A call only queues the stage. The host waits when it reads a result."""

    def __init__(
        self,
        path: Path,
        precision: Precision,
        stream: Stream,
        names: Mapping[str, str],
        *,
        fetched: Container[str] = (),
        first: bool = True,
    ) -> None:
        """`names` are its ports' in the pool, of which the host will read those in `fetched`."""
        self._stream, self._gpu, self._precision, self._first = stream, stream.gpu, precision, first
        self.device = stream.gpu.name
        with self._gpu.current():
            self._engine = engine = stream.engine(path)
            self._context: Any = None if engine is None else engine.create_execution_context()
            if self._context is None:
                raise Unavailable(f"TensorRT cannot start {path}. Free some GPU memory.")
            self._bind(names)
            self._fetched = [t for port, t in self._outputs.items() if names.get(port) in fetched]
            self._run()  # the first run sets things up, which a graph cannot hold
            self._gpu.wait()
            self._graph = captured(self._gpu, self._enqueue)

    def _bind(self, names: Mapping[str, str]) -> None:
        """Once, because a graph keeps the addresses that it was captured with."""
        engine, reads = self._engine, self._stream.trt.TensorIOMode.INPUT
        self._inputs: dict[str, GpuTensor] = {}
        self._outputs: dict[str, GpuTensor] = {}
        for port in map(engine.get_tensor_name, range(engine.num_io_tensors)):
            side = self._inputs if engine.get_tensor_mode(port) == reads else self._outputs
            shape = tuple(engine.get_tensor_shape(port))
            side[port] = self._stream.tensor(names.get(port, port), shape)
        for port, tensor in self._inputs.items():
            if tensor in self._outputs.values():  # it must not write over what it reads
                self._inputs[port] = GpuTensor(self._gpu, tensor.shape)
        for port, tensor in (self._inputs | self._outputs).items():
            self._context.set_tensor_address(port, tensor.address)

    def _enqueue(self) -> bool:
        return self._context.execute_async_v3(int(self._gpu.stream))

    def _run(self) -> None:
        if not self._enqueue():
            raise Unavailable("TensorRT could not run a stage. Its log, above, gives the cause.")

    def __call__(self, inputs: dict[str, Any]) -> dict[str, Any]:
        uploaded = self._stream.uploaded
        if self._first:  # a caller may have written its next frame into the same array
            uploaded.clear()
        with self._gpu.current():
            for port, tensor in self._inputs.items():
                source = inputs[port]
                if source is not tensor and source is not uploaded.get(tensor):
                    tensor.assign(source)
                    uploaded[tensor] = source if self._first else None
            if self._graph:
                self._graph.launch()
            else:
                self._run()
            for tensor in self._outputs.values():
                tensor.written()
                uploaded.pop(tensor, None)
            for tensor in self._fetched:
                tensor.prefetch()
        return self._outputs

    def wait(self) -> None:
        self._gpu.wait()

    def describe(self) -> Execution:
        trt = self._stream.trt
        with self._gpu.current():
            inspector = self._engine.create_engine_inspector()
            kernels = kernels_of(inspector.get_engine_information(trt.LayerInformationFormat.JSON))
        # It is strongly typed. Only an int8 stage's layers tell what its remainder is.
        fp32 = self._precision == "fp32" or (self._precision == "int8" and "fp32" in kernels)
        return Execution(
            provider=f"TensorRT {trt.__version__}" + (", as a CUDA graph" if self._graph else ""),
            threads=None,
            kernels=kernels,
            float_precision="fp32" if fp32 else "fp16",
        )


def open_stream(
    folder: Path, manifest: Manifest, *, device: str | None, cache: bool
) -> list[Session]:
    stream, flags = Stream(device, cache=cache), (stage.skip_if for stage in manifest.stages)
    fetched = {*manifest.outputs, *filter(None, flags)}
    return [
        TensorRtSession(
            folder / stage.file,
            stage.precision,
            stream,
            stage.inputs | stage.outputs,
            fetched=fetched,
            first=place == 0,
        )
        for place, stage in enumerate(manifest.stages)
    ]


def open_session(
    path: Path,
    precision: Precision,
    *,
    device: str | None,
    threads: int | None,
    cache: bool,
    may_saturate: bool = True,
) -> TensorRtSession:
    return TensorRtSession(path, precision, Stream(device, cache=cache), {})
