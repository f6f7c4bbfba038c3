"""TensorRT 10.3 to 11. Engines are built on first load, and tensors stay on the GPU."""

import json
import re
from collections import Counter
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from ustk.runtimes.backends.gpu import Gpu, GpuTensor, call
from ustk.runtimes.backends.tensorrt_builder import SETTINGS, build_engine, logger
from ustk.runtimes.cache import cache_folder, cached
from ustk.runtimes.contract import Execution
from ustk.runtimes.errors import Unavailable
from ustk.runtimes.manifest import Precision

NEEDS = (
    "TensorRT bundles run on an NVIDIA GPU with TensorRT 10.3 to 11 and CUDA's Python bindings. "
    'On such a machine, in a clone of ustk, run: pip install ".[tensorrt]" (for Jetson, see '
    "docs/tensorrt.md)"
)
HEAVY_LAYER = re.compile("conv|correlation|gemm|matmul|matrixmultiply", re.IGNORECASE)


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


class TensorRtSession:
    def __init__(self, path: Path, precision: Precision, gpu: Gpu, *, cache: bool) -> None:
        self._trt = trt = _tensorrt()
        self._gpu, self._precision, self.device = gpu, precision, gpu.name
        built_for = f"{gpu.name}, TensorRT {trt.__version__}, {SETTINGS}"
        build = partial(build_engine, trt, path)
        plan = cached([path], built_for, build, ".engine") if cache else build()
        self._runtime = trt.Runtime(logger(trt))  # it must outlive the engine
        self._engine = engine = self._runtime.deserialize_cuda_engine(plan)
        self._context = None if engine is None else engine.create_execution_context()
        if self._context is None:
            raise Unavailable(
                f"TensorRT cannot start the engine for {path}. Free some GPU memory, "
                f"or empty {cache_folder()} to build it anew."
            )

        self._inputs: dict[str, GpuTensor] = {}
        self._outputs: dict[str, GpuTensor] = {}
        for port in map(engine.get_tensor_name, range(engine.num_io_tensors)):
            is_input = engine.get_tensor_mode(port) == trt.TensorIOMode.INPUT
            tensor = GpuTensor(gpu, tuple(engine.get_tensor_shape(port)))
            (self._inputs if is_input else self._outputs)[port] = tensor
            self._context.set_tensor_address(port, tensor.address)

    def __call__(self, inputs: dict[str, Any]) -> dict[str, Any]:
        assert self._context is not None
        self._gpu.select()
        # Inputs are copied, on the GPU, so a repeated stage never writes over what it reads.
        for port, tensor in self._inputs.items():
            tensor.assign(inputs[port])
        if not self._context.execute_async_v3(int(self._gpu.stream)):
            raise Unavailable("TensorRT could not run a stage. Its log, above, gives the cause.")
        self._gpu.wait()
        return self._outputs

    def describe(self) -> Execution:
        inspector = self._engine.create_engine_inspector()
        return Execution(
            provider=f"TensorRT {self._trt.__version__}",
            threads=None,
            kernels=kernels_of(
                inspector.get_engine_information(self._trt.LayerInformationFormat.JSON)
            ),
            float_precision="fp16" if self._precision == "fp16" else "fp32",  # strongly typed
        )


def open_session(
    path: Path,
    precision: Precision,
    *,
    device: str | None,
    threads: int | None,
    cache: bool,
    may_saturate: bool = True,
) -> TensorRtSession:
    present = devices()
    name = "cuda:0" if device is None or device.lower() == "cuda" else device.lower()
    if name not in present:
        raise Unavailable(f"TensorRT has no device {name!r} here. It has: {', '.join(present)}")
    return TensorRtSession(path, precision, Gpu(present.index(name)), cache=cache)
