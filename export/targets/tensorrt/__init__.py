"""Strongly typed ONNX files, from which TensorRT builds engines on the device."""

import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import onnx

from ustk.calibration.fp16 import rounding_session, to_fp16
from ustk.calibration.placement import TENSORRT
from ustk.calibration.qdq import Plan
from ustk.export.targets.onnx import tap as tap
from ustk.export.targets.tensorrt.lint import lint
from ustk.export.targets.tensorrt.operators import fp32_layers, unsupported
from ustk.export.tracing import TracedStage
from ustk.runtimes.backends import tensorrt_builder
from ustk.runtimes.errors import CheckFailed, missing_modules
from ustk.runtimes.manifest import Precision
from ustk.runtimes.runner import Graph

PACKAGES = ("onnxruntime",)
PROFILE = TENSORRT
ABOUT = (
    "The bundle holds ONNX files and no engines, because an engine suits only one GPU and one "
    "version of TensorRT. They are built on the device at the first load, which can take minutes."
)


def write_stage(
    traced: TracedStage, precision: Precision, plan: Plan | None, folder: Path
) -> tuple[Path, str]:
    path = folder / f"{traced.stage.name}.onnx"
    model = traced.onnx(precision, plan)
    model = to_fp16(model) if plan else model
    if lacking := unsupported(model):
        uses = ", ".join(f"{op} (node {node})" for op, node in lacking.items())
        raise CheckFailed(
            f"TensorRT cannot build stage {traced.stage.name!r}: it does not support {uses}. "
            "Write that part of the model with other ops, or use --target onnx."
        )
    if plan and (slow := fp32_layers(model)):
        raise CheckFailed(f"{path.name} is int8, but has fp32 layers: {', '.join(slow[:5])}")
    onnx.save(model, path)
    _linted(path)
    return path, f"TensorRT lists every op; passed the Q/DQ lint; {build_check(path)}"


def build_check(path: Path) -> str:
    """Build the file with tensorrt-rtx, in a process of its own, because that builder can crash."""
    if os.environ.get("USTK_BUILD_CHECK") == "0":
        return "no build check, since USTK_BUILD_CHECK is 0"
    if missing_modules("tensorrt-check"):
        return "no build check, which needs the tensorrt-check extra"
    command = [sys.executable, "-m", tensorrt_builder.__name__, path.name]
    result = subprocess.run(
        command, cwd=path.parent, capture_output=True, text=True, errors="replace"
    )
    if result.returncode:
        log = (result.stdout + result.stderr).strip()[-2000:]
        raise CheckFailed(
            f"tensorrt-rtx did not build {path.name} (exit {result.returncode}): {log}"
        )
    return f"built by tensorrt-rtx {version('tensorrt-rtx')}"


def simulator(path: Path) -> Graph:
    return rounding_session(_linted(path))


def _linted(path: Path) -> onnx.ModelProto:
    model = onnx.load(path, load_external_data=False)
    if breaches := lint(model):
        raise CheckFailed(f"{path.name} breaks TensorRT's Q/DQ rules: {'; '.join(breaches[:5])}")
    return model
