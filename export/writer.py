"""What every target offers, and writing a pipeline's files for one."""

import errno
import re
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Protocol, runtime_checkable

import numpy as np

from ustk.calibration.placement import Profile
from ustk.calibration.qdq import Plan, int8_share, result_scalings
from ustk.export.pipeline import Pipeline
from ustk.export.tracing import Converted, TracedPipeline, TracedStage
from ustk.runtimes.contract import TARGETS, Runtime, chip_for
from ustk.runtimes.errors import choose
from ustk.runtimes.host import version_of
from ustk.runtimes.manifest import (
    DROPS_COLOUR,
    NOTICE,
    PATIENT_DATA,
    Manifest,
    Parity,
    Precision,
    StageSpec,
    hash_files,
)
from ustk.runtimes.runner import Graph

FAILED_WRITE = re.compile("iostream|FileWriter")  # as OpenVINO and coremltools put it


class Target(Protocol):
    """A target is a module with these members, and may have an `ABOUT` for exports to print."""

    @property
    def PACKAGES(self) -> tuple[str, ...]:
        """Those whose versions the manifest records."""

    PROFILE: Profile

    def write_stage(
        self, traced: TracedStage, precision: Precision, plan: Plan | None, folder: Path
    ) -> tuple[Path, str]:
        """Write one stage, which has a plan if it is int8.

        Returns the file that its runtime opens, and what was checked of it.
        """

    def tap(self, path: Path, traced: TracedStage, opened: Graph) -> Graph:
        """The saved file, made to return each layer's result too, by its name in `traced`.

        It is `opened` already, in its runtime or its simulator.
        """


@runtime_checkable
class Simulated(Target, Protocol):
    """A target that needs special hardware."""

    def simulator(self, path: Path) -> Graph:
        """The saved file, simulated on this CPU."""


@runtime_checkable
class Compiled(Simulated, Protocol):
    """A target whose files suit one chip, of which its vendor has an emulator."""

    def compile_stage(self, path: Path, precision: Precision, chip: str) -> tuple[Path, str]:
        """From the file of `write_stage`, the one that runs, and what was checked of it."""

    def emulator(self, path: Path, chip: str) -> Graph:
        """That file, run as the chip would run it. It may take seconds."""


if TYPE_CHECKING:  # so that mypy holds each module to its protocol
    from ustk.export.targets import coreml, onnx, openvino, qnn, tensorrt
    from ustk.runtimes.backends import (
        coreml_runtime,
        onnx_runtime,
        openvino_runtime,
        qnn_runtime,
        tensorrt_runtime,
    )

    _executed: list[Target] = [onnx, openvino]
    _simulated: list[Simulated] = [tensorrt, coreml]
    _compiled: Compiled = qnn
    _runtimes: list[Runtime] = [onnx_runtime, openvino_runtime, tensorrt_runtime, coreml_runtime]
    _runtimes += [qnn_runtime]


def target_for(name: str) -> Target:
    return import_module(choose(TARGETS, name, "target").writer)


def scalings_file(stage: str) -> str:
    return f"{stage}.scalings.npy"


def _write_stage(
    traced: TracedStage, target: str, precision: Precision, plan: Plan | None, folder: Path
) -> tuple[Path, str]:
    """A stage that is always fp32 is converted once for a target, and after that copied."""
    write = target_for(target).write_stage
    if plan and ((scalings := result_scalings(traced.fp32, plan)) != (1, 0)).any():
        np.save(folder / scalings_file(traced.stage.name), scalings, allow_pickle=False)
    if not traced.stage.always_fp32:
        return write(traced, precision, plan, folder)
    if target not in traced.converted:
        with TemporaryDirectory(dir=folder) as scratch:
            path, checked = write(traced, precision, plan, Path(scratch))
            files = (each for each in Path(scratch).rglob("*") if each.is_file())
            contents = {each.relative_to(scratch): each.read_bytes() for each in files}
        traced.converted[target] = Converted(path.name, checked, contents)
    name, checked, contents = traced.converted[target]
    for file, content in contents.items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_bytes(content)
    return folder / name, checked


def write_stages(
    traced: TracedPipeline,
    target: str,
    precision: Precision,
    folder: Path,
    plans: Mapping[int, Plan] | None = None,
    *,
    chip: str | None = None,
) -> Manifest:
    """Write every stage into a new folder. The manifest returned has passed no gate yet."""
    chip, module = chip_for(target, chip), target_for(target)
    folder.mkdir()
    specs = []
    plans = (plans or traced.plans(module.PROFILE)) if precision == "int8" else {}
    for index, stage in enumerate(traced.stages):
        stored, plan = stage.precision(precision), plans.get(index)
        try:
            path, checked = _write_stage(stage, target, stored, plan, folder)
        except RuntimeError as error:
            if not FAILED_WRITE.search(str(error)):
                raise
            raise OSError(errno.EIO, "cannot be written. Is the disk full?", str(folder)) from None
        if chip and isinstance(module, Compiled):
            path, checked = module.compile_stage(path, stored, chip)
        specs.append(
            StageSpec(
                file=path.name,
                precision=stored,
                int8_share=round(int8_share(stage.fp32, plan), 4) if plan else 0,
                float_layers=sorted(plan.in_float) if plan else [],
                checked=checked,
                **stage.stage.wiring.model_dump(),
            )
        )
    return manifest_of(traced.pipeline, target, specs, hash_files(folder), chip)


def manifest_of(
    pipeline: Pipeline,
    target: str,
    specs: list[StageSpec],
    files: dict[str, str],
    chip: str | None = None,
) -> Manifest:
    packages = ("ustk", "torch", "onnx", *target_for(target).PACKAGES)
    notices = {PATIENT_DATA: pipeline.holds_patient_data, DROPS_COLOUR: pipeline.drops_colour}
    return Manifest(
        format=3 if chip else 2 if pipeline.input.colour else 1,
        model=pipeline.model,
        task=pipeline.task,
        target=target,
        chip=chip,
        input=pipeline.input,
        stages=specs,
        outputs=list(pipeline.outputs),
        probes=list(pipeline.probes),
        parity=Parity(passed=False, evidence="executed"),
        weights_sha256=pipeline.weights_sha256,
        recipe=pipeline.recipe,
        derived_from_user_frames=pipeline.derived_from_user_frames,
        notice=NOTICE + "".join(text for text, holds in notices.items() if holds),
        versions={name: version_of(name) for name in packages},
        files=files,
    )
