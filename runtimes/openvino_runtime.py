"""OpenVINO. Other modules take `ov` from here, where it is imported without its telemetry."""

import re
import sys
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

from ustk.runtimes.contract import Execution
from ustk.runtimes.errors import BadInput, Unavailable, require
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

HEAVY_LAYERS = ("Convolution", "Deconvolution", "FullyConnected", "MatMul")


@cache
def core() -> Any:
    return ov.Core()


def devices() -> list[str]:
    return [device.lower() for device in core().available_devices]


class OpenVinoSession:
    def __init__(self, path: Path, precision: Precision, device: str, threads: int | None) -> None:
        # Left alone, OpenVINO picks bf16 or f16 by itself on some CPUs and on GPUs.
        half = precision == "fp16" and device != "CPU"
        config: dict[str, Any] = {
            "PERFORMANCE_HINT": "LATENCY",
            "INFERENCE_PRECISION_HINT": "f16" if half else "f32",
        }
        if device == "CPU":
            config["DYNAMIC_QUANTIZATION_GROUP_SIZE"] = 0
            if threads:
                config["INFERENCE_NUM_THREADS"] = threads
        self._device = device
        self._model = core().compile_model(path, device, config)
        self._request = self._model.create_infer_request()
        # Views of the request's own buffers: far cheaper per call than its dictionary interface.
        self._inputs = self._buffers(self._model.inputs)
        self._outputs = self._buffers(self._model.outputs)

    def _buffers(self, ports: Any) -> Tensors:
        return {port.any_name: self._request.get_tensor(port).data for port in ports}

    def __call__(self, inputs: Tensors) -> Tensors:
        for port, buffer in self._inputs.items():
            buffer[...] = inputs[port]
        self._request.infer(share_outputs=True)
        return {port: buffer.copy() for port, buffer in self._outputs.items()}

    def describe(self) -> Execution:
        layers = [op.get_rt_info() for op in self._model.get_runtime_model().get_ops()]
        types = [
            layer["runtimePrecision"].astype(str)
            for layer in layers
            if layer["layerType"].astype(str) in HEAVY_LAYERS
        ]
        read = self._model.get_property
        floats = re.sub(r"^f(?=\d)", "fp", read("INFERENCE_PRECISION_HINT").get_type_name())
        return Execution(
            provider=f"OpenVINO {','.join(read('EXECUTION_DEVICES'))}",
            device=core().get_property(self._device, "FULL_DEVICE_NAME").strip(),
            threads=read("INFERENCE_NUM_THREADS") if self._device == "CPU" else None,
            # A float layer reports the type of its weights, which need not be its arithmetic.
            kernels=dict(Counter("int8" if name in ("u8", "i8") else floats for name in types)),
            float_precision=floats,
        )


def open_session(
    path: Path, precision: Precision, *, device: str | None, threads: int | None
) -> OpenVinoSession:
    device = (device or "cpu").lower()
    # Listing devices loads every plugin, which the CPU does not need.
    if device != "cpu" and not any(device in (name, name.split(".")[0]) for name in devices()):
        raise Unavailable(f"OpenVINO has no device {device!r} here. It has: {', '.join(devices())}")
    try:
        return OpenVinoSession(path, precision, device.upper(), threads)
    except RuntimeError as error:
        raise BadInput(f"OpenVINO cannot load {path}: {error}") from error
