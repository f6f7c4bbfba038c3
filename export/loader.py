"""Opening a bundle's saved files for the gate: in their own runtime, or else in a simulator."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from ustk.calibration.qdq import Plan
from ustk.export.tracing import TracedPipeline
from ustk.export.writer import Compiled, Simulated, manifest_of, target_for
from ustk.runtimes.bundle import Bundle
from ustk.runtimes.contract import runtime_for
from ustk.runtimes.errors import Unavailable
from ustk.runtimes.manifest import Evidence, Manifest, StageSpec, check_files
from ustk.runtimes.runner import Step


@dataclass(frozen=True)
class SavedFiles:
    folder: Path
    manifest: Manifest
    steps: list[Step]
    arithmetic: list[str]  # of each stage
    bundle: Bundle | None  # a simulator has none, and so can never be timed
    emulated: list[Step] | None = None  # the same stages in their vendor's emulator

    @property
    def evidence(self) -> Evidence:
        return "executed" if self.bundle else "simulated"


def needs_simulator(target: str, device: str | None) -> bool:
    """Whether the target's hardware is missing. Asking for a device rules a simulator out."""
    try:
        runtime_for(target).devices()
    except Unavailable:
        if device or not isinstance(target_for(target), Simulated):
            raise
        return True
    return False


def unconverted(traced: TracedPipeline, target: str, plans: Mapping[int, Plan]) -> SavedFiles:
    """int8 plans as Q/DQ graphs in memory, to choose among. No verdict may rest on these."""
    graphs, specs = traced.simulated(plans), []
    for each in traced.stages:
        wiring = each.stage.wiring.model_dump()
        specs.append(StageSpec(file=each.stage.name, precision=each.precision("int8"), **wiring))
    steps = [(wiring, graphs.get(i, graph)) for i, (wiring, graph) in enumerate(traced.fp32_steps)]
    manifest = manifest_of(traced.pipeline, target, specs, {spec.file: "0" * 64 for spec in specs})
    return SavedFiles(Path(), manifest, steps, [spec.precision for spec in specs], None)


def open_saved(
    folder: Path, manifest: Manifest, *, device: str | None = None, threads: int | None = None
) -> SavedFiles:
    target = target_for(manifest.target)
    if needs_simulator(manifest.target, device) and isinstance(target, Simulated):
        check_files(manifest, folder)
        steps: list[Step] = [
            (stage, target.simulator(folder / stage.file)) for stage in manifest.stages
        ]
        saved = SavedFiles(folder, manifest, steps, [s.precision for s in manifest.stages], None)
        if not (manifest.chip and isinstance(target, Compiled)):
            return saved
        emulators = [target.emulator(folder / s.file, manifest.chip) for s in manifest.stages]
        return replace(saved, emulated=[*zip(manifest.stages, emulators, strict=True)])
    bundle = Bundle(folder, manifest, device=device, threads=threads)
    arithmetic = [session.describe().arithmetic for session in bundle.sessions]
    return SavedFiles(folder, manifest, bundle.steps, arithmetic, bundle)
