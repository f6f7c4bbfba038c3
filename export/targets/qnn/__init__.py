"""QNN contexts, each compiled for one Snapdragon, beside the graphs that they were made from."""

from functools import partial
from pathlib import Path

import onnx

from ustk.calibration.fp16 import rounding_session
from ustk.calibration.intermediates import tapped
from ustk.calibration.placement import CHEAP, MOVES, Profile
from ustk.calibration.qdq import Plan
from ustk.export.targets.qnn import toolchain
from ustk.export.targets.qnn.rewrites import rewritten
from ustk.export.tracing import TracedStage
from ustk.runtimes.backends.qnn_runtime import CHIPS, chip_named
from ustk.runtimes.errors import CheckFailed, require
from ustk.runtimes.manifest import Precision
from ustk.runtimes.runner import Graph

require("qnn")

PACKAGES = ("onnxruntime", "onnxruntime-qnn")
# An int8 op must write 8 bits, which a transformer's matrix products cannot afford.
PROFILE = Profile(
    layers=("Conv",), joins=(*MOVES, "Add"), rounds_results=True, first_layers=True, stems=CHEAP
)
CONTEXT = ".context.onnx"
MOST_NAMED = 8


def write_stage(
    traced: TracedStage, precision: Precision, plan: Plan | None, folder: Path
) -> tuple[Path, str]:
    path = folder / f"{traced.stage.name}.onnx"
    onnx.save(rewritten(traced.onnx(precision, plan)), path)
    return path, ""


def compile_stage(path: Path, precision: Precision, chip: str) -> tuple[Path, str]:
    if precision == "fp32":
        return path, "runs on the CPU, since the NPU has no fp32"
    context = toolchain.compiled(path, CHIPS[chip])
    nodes = onnx.load_from_string(context).graph.node
    if left := [f"{n.name} ({n.op_type})" for n in nodes if n.op_type != "EPContext"]:
        raise CheckFailed(
            f"the NPU of the {chip} cannot run {len(left)} of the nodes of {path.name}: "
            f"{', '.join(left[:MOST_NAMED])}. Replace them, or use --target onnx with --device "
            "qnn, which leaves such nodes on the CPU."
        )
    (path := path.with_suffix(CONTEXT)).write_bytes(context)
    return path, f"compiled for the {chip}, with no node on the CPU"


def _graph(path: Path) -> onnx.ModelProto:
    """Nothing can look inside a context."""
    if path.name.endswith(CONTEXT):
        path = path.with_name(path.name.removesuffix(CONTEXT) + ".onnx")
    return onnx.load(path, load_external_data=False)


def simulator(path: Path) -> Graph:
    return rounding_session(_graph(path), narrows=path.name.endswith(CONTEXT))


def emulator(path: Path, chip: str) -> Graph:
    if not path.name.endswith(CONTEXT):
        return simulator(path)
    return partial(toolchain.emulated, path, CHIPS[chip_named(chip)])


def tap(path: Path, traced: TracedStage, opened: Graph) -> Graph:
    return tapped(_graph(path))
