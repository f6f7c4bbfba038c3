"""ONNX files, for ONNX Runtime."""

from pathlib import Path

import onnx

from ustk.calibration.intermediates import tapped
from ustk.calibration.placement import ONNX_RUNTIME
from ustk.calibration.qdq import Plan
from ustk.calibration.saturation import check_saturation
from ustk.export.targets.onnx.rewrites import rewritten
from ustk.export.tracing import TracedStage
from ustk.runtimes.manifest import Precision
from ustk.runtimes.runner import Graph

PACKAGES = ("onnxruntime",)
PROFILE = ONNX_RUNTIME


def write_stage(
    traced: TracedStage, precision: Precision, plan: Plan | None, folder: Path
) -> tuple[Path, str]:
    path = folder / f"{traced.stage.name}.onnx"
    onnx.save(rewritten(model := traced.onnx(precision, plan)), path)
    return path, check_saturation(model, plan.int8.values()) if plan else ""


def tap(path: Path, traced: TracedStage, opened: Graph) -> Graph:
    return tapped(onnx.load(path, load_external_data=False))
