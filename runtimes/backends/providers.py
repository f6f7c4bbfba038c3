"""ONNX Runtime's execution providers: which are here, which stages each gets, and its options."""

import platform
from importlib import import_module
from pathlib import Path
from typing import Any

import onnxruntime as ort

from ustk.runtimes.errors import Unavailable, missing_modules
from ustk.runtimes.manifest import Precision

CPU, CUDA, TENSORRT, QNN = (f"{n}ExecutionProvider" for n in ("CPU", "CUDA", "Tensorrt", "QNN"))
SPELLINGS = {"directml": "dml", "trt": "tensorrt"}
# These compute in the graph's own types. Any other may compile it, and narrow fp32 unasked.
KEEP_TYPES = ("cpu", "cuda", "dml", "dnnl", "xnnpack", "azure")
BEHIND = {TENSORRT: [CUDA]}  # they take the nodes that it leaves, ahead of the CPU
OPTIONS = {
    CUDA: {"use_tf32": "0"},
    TENSORRT: {"trt_fp16_enable": "True"},
    "CoreMLExecutionProvider": {"ModelFormat": "MLProgram"},
    # Offloading would leave a graph's first and last Q/DQ nodes on the CPU.
    QNN: {"enable_htp_fp16_precision": "1", "offload_graph_io_quantization": "0"},
}


def device_of(provider: str) -> str:
    name = provider.strip().lower().removesuffix("executionprovider")
    return SPELLINGS.get(name, name)


def plugged_in(provider: str) -> list[Any]:
    """The hardware that a plug-in offers. A provider that is built in has none."""
    return [
        each
        for each in ort.get_ep_devices()
        if each.ep_name == provider and "library_path" in each.ep_metadata
    ]


def qnn_hardware() -> list[Any]:
    """Qualcomm's plug-in is loaded only here."""
    if not plugged_in(QNN):
        library = import_module("onnxruntime_qnn").get_library_path()
        ort.register_execution_provider_library(QNN, library)
    return plugged_in(QNN)


def htp_backend() -> dict[str, str]:
    return {"backend_path": import_module("onnxruntime_qnn").get_qnn_htp_path()}


def qualcomm_npus() -> list[Any]:
    """On x86 the plug-in has only an emulator, which must never pass for the chip."""
    if platform.machine().lower() in ("x86_64", "amd64") or missing_modules("qnn"):
        return []
    return [each for each in qnn_hardware() if each.device.type == ort.OrtHardwareDeviceType.NPU]


def installed() -> dict[str, str]:
    """Each device's provider."""
    npus = qualcomm_npus()
    names = [CPU, *(name for name in ort.get_available_providers() if name != QNN or npus)]
    return {device_of(name): name for name in names}


def devices() -> list[str]:
    return list(installed())


def processor(device: str | None, precision: Precision) -> str:
    """TensorRT's provider cannot turn TF32 off, so its fp32 stages go to CUDA's."""
    name = device_of(device or "cpu")
    if name != "cpu" and name not in devices():
        raise Unavailable(
            f"ONNX Runtime has no device {device!r} here. It has: {', '.join(devices())}. "
            "Each other provider needs a build of its own: see docs/onnx.md."
        )
    if precision != "fp32" or name in KEEP_TYPES:
        return name
    return "cuda" if name == "tensorrt" else "cpu"


def started(model: Path | bytes, options: ort.SessionOptions, device: str) -> Any:
    """A session with all of a device's providers. ONNX Runtime only logs one that fails."""
    first = CPU if device == "cpu" else installed()[device]
    chain = [(name, OPTIONS.get(name, {})) for name in [first, *BEHIND.get(first, ())]]
    if first == QNN:
        options.add_provider_for_devices(qualcomm_npus()[:1], OPTIONS[QNN] | htp_backend())
    elif first != CPU and (hardware := plugged_in(first)):
        options.add_provider_for_devices(hardware[:1], chain[0][1])
    listed = None if options.has_providers() else chain
    session = ort.InferenceSession(model, options, listed, enable_fallback=False)
    if missing := [name for name, _ in chain if name not in session.get_providers()]:
        raise Unavailable(f"ONNX Runtime could not start {missing[0]}. Check its drivers.")
    return session
