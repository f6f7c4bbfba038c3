"""OpenVINO. Other modules take `ov` from here, where it is imported without its telemetry."""

import logging
import platform
import re
import sys
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ustk.runtimes.cache import cached
from ustk.runtimes.contract import Execution, Kernel
from ustk.runtimes.errors import BadInput, Unavailable, require
from ustk.runtimes.host import cpu_features
from ustk.runtimes.manifest import Precision
from ustk.runtimes.runner import Tensors


def _import_openvino() -> Any:
    """Importing openvino sends an event, unless its optional telemetry package seems absent."""
    require("openvino")
    modules: dict[str, Any] = sys.modules
    earlier = modules.get("openvino_telemetry")
    modules["openvino_telemetry"] = None
    try:
        import openvino  # noqa: TID251
    finally:
        del modules["openvino_telemetry"]
        if earlier:
            modules["openvino_telemetry"] = earlier
    return openvino


ov = _import_openvino()

HEAVY_LAYERS = ("Convolution", "Deconvolution", "FullyConnected", "Gemm", "MatMul")
SUMS_IN_FLOAT = {"LP_TRANSFORMS_MODE": False}  # with the same rounding to int8
INT8_ON_ARM = "OpenVINO only simulates int8 on Arm. For speed, export with --target onnx."


@cache
def core() -> Any:
    return ov.Core()


def devices() -> list[str]:
    return [device.lower() for device in core().available_devices]


def processor(device: str | None, precision: Precision) -> str:
    """The NPU has no fp32."""
    device = device or "cpu"
    # Listing devices loads every plugin, which the CPU does not need.
    if device != "cpu" and not any(device in (name, name.split(".")[0]) for name in devices()):
        raise Unavailable(f"OpenVINO has no device {device!r} here. It has: {', '.join(devices())}")
    return "cpu" if precision == "fp32" and device.startswith("npu") else device


def settings(device: str, precision: Precision, *, arm: bool) -> dict[str, Any]:
    """Left alone, OpenVINO picks bf16 or f16 by itself on some CPUs and on GPUs."""
    half = (precision == "fp16" and arm) if device == "CPU" else precision != "fp32"
    config = {"PERFORMANCE_HINT": "LATENCY", "INFERENCE_PRECISION_HINT": "f16" if half else "f32"}
    of_cpu = {
        "DYNAMIC_QUANTIZATION_GROUP_SIZE": 0,  # or it may round activations by itself
        # Pinning moves threads on every call, and would put all streams on the first core.
        "ENABLE_CPU_PINNING": False,
    }
    return config | of_cpu if device == "CPU" else config


@cache
def _warn_once(text: str) -> None:
    logging.getLogger("ustk").warning(text)


@cache
def int8_saturates() -> bool:
    """Whether uint8 x int8 sums overflow here, as they do on x86 processors that lack VNNI."""
    ops, ends = ov.opset13, (np.float32(0), np.float32(255))
    source = ops.parameter([1, 64, 4, 4], np.float32)
    weights = ops.convert(ops.constant(np.full((16, 64, 1, 1), 127, np.int8)), np.float32)
    scaled = ops.multiply(weights, ops.constant(np.full((16, 1, 1, 1), 1 / 127, np.float32)))
    rounded = ops.fake_quantize(source, *ends, *ends, levels=256)
    sums = ops.convolution(rounded, scaled, [1, 1], [0, 0], [0, 0], [1, 1])
    probe = core().compile_model(ov.Model(sums, [source]), "CPU", {"INFERENCE_NUM_THREADS": 1})
    return not np.allclose(probe(np.full((1, 64, 4, 4), 255, np.float32))[0], 64 * 255, rtol=0.01)


def _name(port: Any) -> str:
    """A compiled port also has the names of the layers that were fused into it."""
    return min(port.names, key=lambda name: (not name.startswith(("in_", "out_")), name))


class Buffer:
    """A stage's output, left where it was written."""

    def __init__(self, tensor: Any) -> None:
        self.tensor, self.values = tensor, tensor.data

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[np.float32]:
        return self.values.copy()


class OpenVinoSession:
    def __init__(
        self,
        path: Path,
        precision: Precision,
        device: str,
        threads: int | None,
        *,
        cache: bool,
        may_saturate: bool,
    ) -> None:
        arm = platform.machine().lower().startswith(("arm", "aarch"))
        self._config = settings(device, precision, arm=arm)
        if device == "CPU":
            if arm and precision == "int8":
                _warn_once(INT8_ON_ARM)
            if threads:
                self._config["INFERENCE_NUM_THREADS"] = threads
            if may_saturate and int8_saturates():
                self._config |= SUMS_IN_FLOAT
        self._path, self._device, self._precision = path, device, precision
        self._opaque = device.startswith("NPU")  # its compiler shows no layers
        self.device = core().get_property(device, "FULL_DEVICE_NAME").strip()
        self._model = self._from_cache() if cache else self.compiled(path)
        self._request = request = self._model.create_infer_request()
        self._ports = {_name(port): port for port in self._model.inputs}
        self._own = {name: Buffer(request.get_tensor(port)) for name, port in self._ports.items()}
        self._bound = dict(self._own)
        self._outputs = {_name(p): Buffer(request.get_tensor(p)) for p in self._model.outputs}
        self._written = set(self._outputs.values())

    def compiled(self, model: Any, **more: Any) -> Any:
        """A file or a graph, for this session's device and with its settings."""
        return core().compile_model(model, self._device, self._config | more)

    def _from_cache(self) -> Any:
        # Not OpenVINO's CACHE_DIR, which knows a file by its name and date.
        sources = [path for path in (self._path, self._path.with_suffix(".bin")) if path.exists()]
        built_for = f"{self.device}, {cpu_features()}, OpenVINO {ov.get_version()}, {self._config}"
        blob = cached(
            sources, built_for, lambda: self.compiled(self._path).export_model().getvalue(), ".blob"
        )
        try:
            return core().import_model(blob, self._device, self._config)
        except RuntimeError:  # compiled for other instructions, as in a home that machines share
            return self.compiled(self._path)

    def __call__(self, inputs: dict[str, Any]) -> dict[str, Any]:
        for name, own in self._own.items():
            source = inputs[name]
            # A repeated stage must not read the buffer that it is writing.
            if not isinstance(source, Buffer) or source in self._written:
                own.values[...] = source.values if isinstance(source, Buffer) else source
                source = own
            if source is not self._bound[name]:
                self._request.set_tensor(self._ports[name], source.tensor)
                self._bound[name] = source
        self._request.infer(share_outputs=True)
        return self._outputs

    def profile(self, inputs: Tensors, runs: int) -> list[Kernel]:
        model = self.compiled(self._path, PERF_COUNT=True)
        request = model.create_infer_request()
        for _ in range(runs):
            request.infer(inputs, share_outputs=True)
        return self._kernels(model)

    def _kernels(self, model: Any) -> list[Kernel]:
        def kernel(about: dict[str, str]) -> Kernel:
            # A float layer reports the type of its weights, which need not be its arithmetic.
            arithmetic = "int8" if about["runtimePrecision"] in ("u8", "i8") else self._floats
            return Kernel(
                names=[name.split("/")[0] for name in about["originalLayersNames"].split(",")],
                ms=int(about["execTimeMcs"]) / 1000 if about["execTimeMcs"].isdigit() else 0,
                arithmetic=arithmetic if about["layerType"] in HEAVY_LAYERS else None,
            )

        if self._opaque:
            return []
        layers = (op.get_rt_info() for op in model.get_runtime_model().get_ordered_ops())
        return [kernel({k: v.astype(str) for k, v in layer.items()}) for layer in layers]

    @property
    def _floats(self) -> str:
        name = self._model.get_property("INFERENCE_PRECISION_HINT").get_type_name()
        return re.sub(r"^f(?=\d)", "fp", name)

    def describe(self) -> Execution:
        read, unknown = self._model.get_property, self._opaque and self._precision == "int8"
        used = np.atleast_1d(read("EXECUTION_DEVICES"))  # the NPU gives one name, and no list
        return Execution(
            provider=f"OpenVINO {','.join(used)}",
            threads=read("INFERENCE_NUM_THREADS") if self._device == "CPU" else None,
            kernels=dict(Counter(k.arithmetic for k in self._kernels(self._model) if k.arithmetic)),
            float_precision="unreported" if unknown else self._floats,
        )


def open_session(
    path: Path,
    precision: Precision,
    *,
    device: str | None,
    threads: int | None,
    cache: bool,
    may_saturate: bool = True,
) -> OpenVinoSession:
    device = processor(device and device.lower(), precision)
    try:
        return OpenVinoSession(
            path, precision, device.upper(), threads, cache=cache, may_saturate=may_saturate
        )
    except RuntimeError as error:
        raise BadInput(f"OpenVINO cannot load {path}: {error}") from error
