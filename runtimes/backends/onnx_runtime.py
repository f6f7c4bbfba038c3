"""ONNX Runtime."""

import json
import re
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnxruntime as ort

from ustk.runtimes.contract import Execution, Kernel
from ustk.runtimes.errors import BadInput, Unavailable
from ustk.runtimes.host import cpu_name, usable_cores
from ustk.runtimes.manifest import Precision
from ustk.runtimes.runner import Tensors

ort.disable_telemetry_events()  # for a program that loaded ONNX Runtime before ustk

PROVIDERS = {
    "cpu": ("CPUExecutionProvider", {}),
    "cuda": ("CUDAExecutionProvider", {"use_tf32": "0"}),
}
ARITHMETIC = {"float": "fp32", "float16": "fp16", "uint8": "int8", "int8": "int8"}
ADDED_TO_NAMES = re.compile(r"(/.*|_nchwc|_token_\d+|_kernel_time)+$")  # by its optimiser


def devices() -> list[str]:
    available = ort.get_available_providers()
    return [device for device, (provider, _) in PROVIDERS.items() if provider in available]


@cache
def int8_saturates() -> bool:
    """Whether uint8 x int8 sums overflow here, as they do on x86 processors that lack VNNI."""
    a, b = np.full((4, 64), 255, np.uint8), np.full((64, 16), 127, np.int8)
    probe = Path(__file__).with_name("saturation_probe.onnx")  # one MatMulInteger(a, b)
    session = ort.InferenceSession(probe, providers=["CPUExecutionProvider"])
    return not np.array_equal(session.run(None, {"a": a, "b": b})[0], a.astype(int) @ b)


def _kernel(name: str, events: list[dict[str, Any]]) -> Kernel:
    about = events[0]["args"]
    heavy = any(word in about["op_name"] for word in ("Conv", "Gemm", "MatMul"))
    return Kernel(
        names=[ADDED_TO_NAMES.sub("", name)],
        ms=float(np.median([event["dur"] for event in events])) / 1000,
        arithmetic=ARITHMETIC[next(iter(about["input_type_shape"][0]))] if heavy else None,
    )


class OnnxSession:
    def __init__(
        self,
        model: Path | bytes,
        *,
        device: str = "cpu",
        threads: int | None = None,
        optimize: bool = True,
        may_saturate: bool = False,
        int8_kernels: bool = True,
    ) -> None:
        self._model, self._device, self._optimize = model, device, optimize
        saturates = may_saturate and device == "cpu" and int8_saturates()
        self._sums_in_float = saturates or not int8_kernels
        self._threads = threads or usable_cores()
        self.device = cpu_name() if device == "cpu" else device
        self._session = self._create()
        self._outputs = [output.name for output in self._session.get_outputs()]
        self.inputs = {port.name: (port.type, port.shape) for port in self._session.get_inputs()}

    def _create(self, profile: Path | None = None) -> ort.InferenceSession:
        options = ort.SessionOptions()
        options.intra_op_num_threads = self._threads
        options.log_severity_level = 3
        if self._sums_in_float:  # not x64quantprecision, which cannot load shared weights
            options.add_session_config_entry("session.disable_quant_qdq", "1")
        # One stage's idle threads must not spin on the cores that the next stage needs.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        if not self._optimize:
            options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
        if profile:
            options.enable_profiling, options.profile_file_prefix = True, str(profile)
        provider = PROVIDERS[self._device]
        session = ort.InferenceSession(self._model, options, [provider], enable_fallback=False)
        if session.get_providers()[0] != provider[0]:
            raise Unavailable(f"ONNX Runtime could not start {provider[0]}. Check its drivers.")
        return session

    def __call__(self, inputs: Tensors) -> Tensors:
        return dict(zip(self._outputs, self._session.run(self._outputs, inputs), strict=True))

    def profile(self, inputs: Tensors, runs: int) -> list[Kernel]:
        # In a session of its own, because profiling is too slow to leave on.
        with TemporaryDirectory() as folder:
            session = self._create(profile=Path(folder, "profile"))
            for _ in range(runs):
                session.run(None, inputs)
            events = json.loads(Path(session.end_profiling()).read_bytes())
        calls = defaultdict(list)
        for event in events:
            if "input_type_shape" in event.get("args", {}):
                calls[event["name"]].append(event)
        return [_kernel(name, events) for name, events in calls.items()]

    def describe(self) -> Execution:
        zeros = {port: np.zeros(shape, np.float32) for port, (_, shape) in self.inputs.items()}
        kernels = Counter(k.arithmetic for k in self.profile(zeros, runs=1) if k.arithmetic)
        return Execution(
            provider=self._session.get_providers()[0],
            threads=self._threads,
            kernels=dict(kernels),
            float_precision="fp16" if kernels["fp16"] else "fp32",
        )


def open_session(
    path: Path,
    precision: Precision,
    *,
    device: str | None,
    threads: int | None,
    cache: bool,
    may_saturate: bool = True,
) -> OnnxSession:
    device = (device or "cpu").lower()
    if device not in devices():
        raise Unavailable(
            f"ONNX Runtime has no device {device!r} here. It has: {', '.join(devices())}. "
            "('cuda' needs the onnxruntime-gpu package and an NVIDIA GPU.)"
        )
    try:
        return OnnxSession(path, device=device, threads=threads, may_saturate=may_saturate)
    except Unavailable:
        raise
    except Exception as error:  # its errors share no base class
        raise BadInput(f"ONNX Runtime cannot load {path}: {error}") from error
