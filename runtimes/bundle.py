"""A loaded bundle: frames in, named outputs out."""

from os import PathLike
from pathlib import Path
from threading import Lock

from ustk.runtimes.contract import runtime_for
from ustk.runtimes.errors import CheckFailed
from ustk.runtimes.manifest import Manifest, check_files, read_manifest
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import Step, Tensors, run_stages


class Bundle:
    """Use `load`, which also refuses files that did not pass the gate."""

    def __init__(
        self,
        folder: Path,
        manifest: Manifest,
        *,
        device: str | None = None,
        threads: int | None = None,
    ) -> None:
        check_files(manifest, folder)
        runtime = runtime_for(manifest.target)
        self.folder, self.manifest = folder, manifest
        self.sessions = [
            runtime.open_session(folder / s.file, s.precision, device=device, threads=threads)
            for s in manifest.stages
        ]
        self.steps: list[Step] = list(zip(manifest.stages, self.sessions, strict=True))
        self._lock = Lock()  # sessions reuse their buffers

    def pool(self, frame: Frame, *, skips: bool = True, keep: list[str] | None = None) -> Tensors:
        """The tensors that the stages write for one frame, probes included."""
        inputs = self.manifest.input.tensors(frame)
        with self._lock:
            return run_stages(self.steps, inputs, skips=skips, keep=keep)

    def __call__(self, frame: Frame) -> Tensors:
        return self.pool(frame, keep=self.manifest.outputs)


def passed_manifest(folder: Path) -> Manifest:
    manifest = read_manifest(folder)
    if not manifest.parity.passed:
        raise CheckFailed(f"{folder} did not pass its parity gate, so it cannot be loaded")
    return manifest


def load(
    bundle: str | PathLike[str], *, device: str | None = None, threads: int | None = None
) -> Bundle:
    """Check a bundle's hashes and open it. Call the result with an 8-bit grey frame."""
    folder = Path(bundle)
    return Bundle(folder, passed_manifest(folder), device=device, threads=threads)
