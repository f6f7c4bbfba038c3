"""ONNX files, for ONNX Runtime."""

from pathlib import Path

import onnx

from ustk.calibration.qdq import ONNX_RUNTIME
from ustk.export.tracing import TracedStage
from ustk.runtimes.manifest import Precision

PACKAGES = ("onnxruntime",)


def write_stage(traced: TracedStage, precision: Precision, folder: Path) -> tuple[Path, str]:
    path = folder / f"{traced.stage.name}.onnx"
    onnx.save(traced.onnx(precision, ONNX_RUNTIME), path)
    return path, ""
