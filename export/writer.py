"""The table of targets, and writing a pipeline's files for one of them."""

from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Protocol

from ustk.export.tracing import TracedPipeline, TracedStage
from ustk.runtimes.errors import choose
from ustk.runtimes.manifest import (
    NOTICE,
    Manifest,
    Parity,
    Precision,
    StageSpec,
    hash_files,
)
from ustk.runtimes.runner import Graph

TARGETS = {
    "onnx": "ustk.export.onnx_target",
    "openvino": "ustk.export.openvino_target",
    "tensorrt": "ustk.export.tensorrt_target",
    "coreml": "ustk.export.coreml_target",
}
UNPOOLED = " It holds tokens of single frames: treat it as patient data."


class Target(Protocol):
    """A target is a module with these members."""

    PACKAGES: tuple[str, ...]  # whose versions the manifest records

    def write_stage(
        self, traced: TracedStage, precision: Precision, folder: Path
    ) -> tuple[Path, str]:
        """Write one stage. Returns the file that its runtime opens, and what was checked of it."""

    def stand_in(self, path: Path) -> Graph:
        """Only for a target that needs special hardware: the saved file, simulated on this CPU."""


def target_for(name: str) -> Target:
    return import_module(choose(TARGETS, name, "target"))


def write_stages(
    traced: TracedPipeline, target: str, precision: Precision, folder: Path
) -> Manifest:
    """Write every stage into a new folder. The manifest returned has passed no gate yet."""
    writer, pipeline = target_for(target), traced.pipeline
    folder.mkdir()
    specs = []
    for stage in traced.stages:
        stored = stage.precision(precision)
        path, checked = writer.write_stage(stage, stored, folder)
        specs.append(
            StageSpec(
                file=path.name,
                precision=stored,
                int8_share=round(stage.int8_share, 4) if stored == "int8" else 0,
                checked=checked,
                **stage.stage.wiring.model_dump(),
            )
        )
    return Manifest(
        model=pipeline.model,
        task=pipeline.task,
        target=target,
        input=pipeline.input,
        stages=specs,
        outputs=list(pipeline.outputs),
        probes=list(pipeline.probes),
        parity=Parity(passed=False, evidence="executed"),
        weights_sha256=pipeline.weights_sha256,
        recipe=pipeline.recipe,
        derived_from_user_frames=pipeline.derived_from_user_frames,
        notice=NOTICE + UNPOOLED * (pipeline.recipe.get("pooling") == "none"),
        versions={name: version(name) for name in ("ustk", "torch", "onnx", *writer.PACKAGES)},
        files=hash_files(folder),
    )
