"""A Core ML package for each stage, for iOS 17 and macOS 14."""

import contextlib
import io
import warnings
from functools import partial
from pathlib import Path

import numpy as np

from ustk.calibration.placement import CORE_ML
from ustk.calibration.qdq import Plan
from ustk.export.targets.coreml.int8 import quantize_program
from ustk.export.targets.coreml.interpreter import MilInterpreter, terms
from ustk.export.targets.coreml.lowering import lowered
from ustk.export.targets.coreml.matching import twins
from ustk.export.tracing import TracedStage
from ustk.runtimes.backends.coreml_runtime import coremltools
from ustk.runtimes.errors import CheckFailed
from ustk.runtimes.manifest import Precision
from ustk.runtimes.runner import Graph

ct = coremltools()

# A device may add in fp16, so a longer sum stays in fp32. That takes it off the Neural Engine.
LONGEST_SUM = 4096

PACKAGES = ("coremltools",)
PROFILE = CORE_ML
ABOUT = (
    "int8 arithmetic needs the Neural Engine of an A17 Pro, an M4 or a later chip, and can be "
    "slower elsewhere. For older chips, --weight-only stores int8 and computes in fp16."
)


def write_stage(
    traced: TracedStage, precision: Precision, plan: Plan | None, folder: Path
) -> tuple[Path, str]:
    stage, path = traced.stage, folder / f"{traced.stage.name}.mlpackage"
    shared = {"minimum_deployment_target": ct.target.iOS17, "skip_model_load": True}
    # The converter draws a progress bar for each of its phases, and has no switch for them.
    with contextlib.redirect_stderr(io.StringIO()), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if "coreml" not in traced.programs:
            traced.programs["coreml"] = lowered(stage.module, stage.arguments(traced.example))
        # The Neural Engine computes in fp16, so that is what int8 leaves in float.
        floats = ct.precision.FLOAT32
        if precision != "fp32":
            floats = ct.transform.FP16ComputePrecision(lambda op: terms(op) <= LONGEST_SUM)
        try:
            program = ct.convert(
                traced.programs["coreml"],
                convert_to="milinternal",
                inputs=[ct.TensorType(port, dtype=np.float32) for port in stage.wiring.inputs],
                outputs=[ct.TensorType(port, dtype=np.float32) for port in stage.wiring.outputs],
                compute_precision=floats,
                **shared,
            )
        except (NotImplementedError, TypeError, ValueError) as error:
            raise CheckFailed(f"Core ML cannot express stage {stage.name!r}: {error}") from error
        if plan:
            quantize_program(program, traced, plan)
        # The program has its types already: FLOAT32 here means that they are left as they are.
        ct.convert(program, compute_precision=ct.precision.FLOAT32, **shared).save(str(path))
    return (
        path,
        "int8 weights, and fp16 arithmetic" if plan and not plan.profile.activations else "",
    )


def simulator(path: Path) -> Graph:
    return MilInterpreter(path)


def tap(path: Path, traced: TracedStage, opened: Graph) -> Graph:
    interpreter = MilInterpreter(path)
    # Core ML's products include the bias that ONNX adds next, so only the others compare.
    shown = {
        twin.name: op.outputs[0].name
        for op, twin in twins(interpreter.main, traced)
        if (op.op_type, twin.node.op_type) != ("linear", "MatMul")
        and op.outputs[0].shape == twin.shape
    }
    return partial(interpreter, shown=shown)
