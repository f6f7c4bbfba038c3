"""Strongly typed ONNX files, from which TensorRT builds engines on the device."""

import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import onnx

from ustk.calibration import qdq
from ustk.calibration.fp16 import rounding_session
from ustk.calibration.placement import SYMMETRIC
from ustk.calibration.qdq import Plan
from ustk.export.targets.onnx import tap as tap
from ustk.export.targets.tensorrt.lint import lint
from ustk.export.tracing import TracedStage
from ustk.runtimes.backends import tensorrt_builder
from ustk.runtimes.errors import CheckFailed, missing_modules
from ustk.runtimes.manifest import Precision
from ustk.runtimes.runner import Graph

PACKAGES = ("onnxruntime",)
PROFILE = SYMMETRIC


def write_stage(
    traced: TracedStage, precision: Precision, plan: Plan | None, folder: Path
) -> tuple[Path, str]:
    path = folder / f"{traced.stage.name}.onnx"
    onnx.save(traced.onnx(precision, plan), path)
    _linted(path)
    return path, f"passed the Q/DQ lint; {build_check(path)}"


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
    model = _linted(path)
    int8 = any(node.op_type == qdq.Q for node in model.graph.node)  # and the rest is fp32
    return qdq.simulator(model) if int8 else rounding_session(model)


def _linted(path: Path) -> onnx.ModelProto:
    model = onnx.load(path, load_external_data=False)
    if breaches := lint(model):
        raise CheckFailed(f"{path.name} breaks TensorRT's Q/DQ rules: {'; '.join(breaches[:5])}")
    return model
