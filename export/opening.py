"""Opening a bundle's saved files for the gate: in their own runtime, or else in a stand-in."""

from dataclasses import dataclass
from pathlib import Path

from ustk.export.writer import target_for
from ustk.runtimes.bundle import Bundle
from ustk.runtimes.contract import runtime_for
from ustk.runtimes.errors import Unavailable
from ustk.runtimes.manifest import Evidence, Manifest, check_files
from ustk.runtimes.runner import Step


@dataclass(frozen=True)
class SavedFiles:
    folder: Path
    manifest: Manifest
    steps: list[Step]
    arithmetic: list[str]  # of each stage
    bundle: Bundle | None  # a stand-in has none, and so can never be timed

    @property
    def evidence(self) -> Evidence:
        return "executed" if self.bundle else "simulated"


def needs_stand_in(target: str, device: str | None) -> bool:
    """Whether the target's hardware is missing. Asking for a device rules a stand-in out."""
    try:
        runtime_for(target).devices()
    except Unavailable:
        if device or not hasattr(target_for(target), "stand_in"):
            raise
        return True
    return False


def open_saved(
    folder: Path, manifest: Manifest, *, device: str | None = None, threads: int | None = None
) -> SavedFiles:
    if needs_stand_in(manifest.target, device):
        check_files(manifest, folder)
        stand_in = target_for(manifest.target).stand_in
        steps: list[Step] = [(stage, stand_in(folder / stage.file)) for stage in manifest.stages]
        return SavedFiles(folder, manifest, steps, [s.precision for s in manifest.stages], None)
    bundle = Bundle(folder, manifest, device=device, threads=threads)
    arithmetic = [session.describe().arithmetic for session in bundle.sessions]
    return SavedFiles(folder, manifest, bundle.steps, arithmetic, bundle)
