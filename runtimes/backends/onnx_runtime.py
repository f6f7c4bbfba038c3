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

from ustk.runtimes.backends import providers
from ustk.runtimes.backends.providers import devices as devices
from ustk.runtimes.backends.providers import processor as processor
from ustk.runtimes.contract import Execution, Kernel
from ustk.runtimes.errors import BadInput, Unavailable
from ustk.runtimes.host import cpu_name, usable_cores
from ustk.runtimes.manifest import Precision
from ustk.runtimes.runner import Tensors

ort.disable_telemetry_events()  # for a program that loaded ONNX Runtime before ustk

ARITHMETIC = {"float": "fp32", "float16": "fp16", "uint8": "int8", "int8": "int8"}
ADDED_TO_NAMES = re.compile(r"(/.*|_nchwc|_token_\d+)+$")  # by its optimiser


@cache
def int8_saturates() -> bool:
    """Whether uint8 x int8 sums overflow here, as they do on x86 processors that lack VNNI."""
    a, b = np.full((4, 64), 255, np.uint8), np.full((64, 16), 127, np.int8)
    probe = Path(__file__).with_name("saturation_probe.onnx")  # one MatMulInteger(a, b)
    session = ort.InferenceSession(probe, providers=[providers.CPU])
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
        # Whatever the device, nodes can fall back to the CPU.
        self._sums_in_float = (may_saturate and int8_saturates()) or not int8_kernels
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
        return providers.started(self._model, options, self._device)

    def __call__(self, inputs: Tensors) -> Tensors:
        return dict(zip(self._outputs, self._session.run(self._outputs, inputs), strict=True))

    def _calls(self, inputs: Tensors, runs: int) -> dict[str, list[dict[str, Any]]]:
        """Each node's events."""
        # In a session of its own, because profiling is too slow to leave on.
        with TemporaryDirectory() as folder:
            session = self._create(profile=Path(folder, "profile"))
            for _ in range(runs):
                session.run(None, inputs)
            events = json.loads(Path(session.end_profiling()).read_bytes())
        calls = defaultdict(list)
        for event in events:
            if "input_type_shape" in event.get("args", {}):
                calls[event["name"].removesuffix("_kernel_time")].append(event)
        return calls

    def profile(self, inputs: Tensors, runs: int) -> list[Kernel]:
        return [_kernel(name, events) for name, events in self._calls(inputs, runs).items()]

    def describe(self) -> Execution:
        zeros = {port: np.zeros(shape, np.float32) for port, (_, shape) in self.inputs.items()}
        calls = self._calls(zeros, runs=1)
        kernels = Counter(filter(None, (_kernel(*call).arithmetic for call in calls.items())))
        places = {name: events[0]["args"]["provider"] for name, events in calls.items()}
        floats = "fp16" if kernels["fp16"] else "fp32"
        on_cpu = [name for name, provider in places.items() if provider == providers.CPU]
        return Execution(
            provider=", ".join(dict.fromkeys(places.values())),
            threads=self._threads,
            kernels=dict(kernels),
            float_precision=floats if self._device in providers.KEEP_TYPES else "unreported",
            on_cpu=() if self._device == "cpu" else on_cpu,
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
    device = processor(device, precision)
    try:
        return OnnxSession(path, device=device, threads=threads, may_saturate=may_saturate)
    except Unavailable:
        raise
    except Exception as error:  # its errors share no base class
        raise BadInput(f"ONNX Runtime cannot load {path}: {error}") from error
