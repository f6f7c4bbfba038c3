"""A loaded bundle: frames in, named outputs out."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from os import PathLike
from pathlib import Path
from queue import SimpleQueue
from typing import TypeVar

from ustk.runtimes.contract import Session, Streamed, processors, runtime_for
from ustk.runtimes.errors import CheckFailed
from ustk.runtimes.host import usable_cores
from ustk.runtimes.manifest import Manifest, check_files, read_manifest
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import Step, Tensors, run_stages

MOST_STREAMS = 8

Item = TypeVar("Item")
Result = TypeVar("Result")


class Bundle:
    """Use `load`, which also refuses files that did not pass the gate.

    A stream is one copy of the stages. It takes a frame at a time, because it reuses its buffers.
    """

    def __init__(
        self,
        folder: Path,
        manifest: Manifest,
        *,
        device: str | None = None,
        threads: int | None = None,
        throughput: bool = False,
        cache: bool = False,
    ) -> None:
        check_files(manifest, folder)
        runtime = runtime_for(manifest.target)
        self.folder, self.manifest, self.streams = folder, manifest, 1
        if throughput:
            threads = threads or usable_cores()
            self.streams = min(threads, MOST_STREAMS)
            threads //= self.streams
        devices = processors(runtime, device, [stage.precision for stage in manifest.stages])

        def stream() -> list[Session]:
            if isinstance(runtime, Streamed):
                return runtime.open_stream(folder, manifest, device=devices[0], cache=cache)
            return [
                runtime.open_session(
                    folder / stage.file,
                    stage.precision,
                    device=own,
                    threads=threads,
                    cache=cache,
                    may_saturate=stage.may_saturate,
                )
                for stage, own in zip(manifest.stages, devices, strict=True)
            ]

        self.sessions = stream()
        self.steps: list[Step] = list(zip(manifest.stages, self.sessions, strict=True))
        self._free = SimpleQueue[list[Step]]()
        self._free.put(self.steps)
        for _ in range(self.streams - 1):
            self._free.put(list(zip(manifest.stages, stream(), strict=True)))

    @property
    def main(self) -> int:
        """The place of a stage that runs on the device that was asked for."""
        return [stage.precision for stage in self.manifest.stages].index(self.manifest.precision)

    @property
    def device(self) -> str:
        return self.sessions[self.main].device

    @property
    def identity(self) -> dict[str, str]:
        """The keys that say which bundle a result is of, and where it ran."""
        return {
            "bundle": str(self.folder),
            "model": self.manifest.model,
            "target": self.manifest.target,
            "precision": self.manifest.precision,
            "fingerprint": self.manifest.fingerprint,
            "evidence": "executed",
            "device": self.device,
        }

    def pool(self, frame: Frame, *, skips: bool = True, keep: list[str] | None = None) -> Tensors:
        """The tensors that the stages write for one frame, probes included."""
        inputs, steps = self.manifest.input.tensors(frame), self._free.get()
        try:
            return run_stages(steps, inputs, skips=skips, keep=keep)
        finally:
            self._free.put(steps)

    def __call__(self, frame: Frame) -> Tensors:
        return self.pool(frame, keep=self.manifest.outputs)

    def map(self, frames: Iterable[Frame]) -> Iterator[Tensors]:
        """Each frame's outputs, in order, with every stream busy."""
        # A camera or a decoder may write its next frame over this one.
        return in_order(self, (frame.copy() for frame in frames), self.streams)


def in_order(
    work: Callable[[Item], Result], items: Iterable[Item], workers: int
) -> Iterator[Result]:
    """`map` on several threads. It reads only a few items ahead, so memory stays flat."""
    if workers == 1:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(workers) as threads:
        pending = deque[Future[Result]]()
        for item in items:
            pending.append(threads.submit(work, item))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def passed_manifest(folder: Path) -> Manifest:
    manifest = read_manifest(folder)
    if not manifest.parity.passed:
        raise CheckFailed(f"{folder} did not pass its parity gate, so it cannot be loaded")
    return manifest


def load(
    bundle: str | PathLike[str],
    *,
    device: str | None = None,
    threads: int | None = None,
    throughput: bool = False,
) -> Bundle:
    """Check a bundle's hashes and open it. Call the result with an 8-bit frame.

    That is grey, or RGB (height, width, 3) if the bundle's `manifest.input.colour` says so.
    With `throughput`, the threads take a frame each, in `map`, where they would share one.
    """
    folder = Path(bundle)
    manifest = passed_manifest(folder)
    cache = not manifest.holds_patient_data  # which gets no second copy
    return Bundle(
        folder, manifest, device=device, threads=threads, throughput=throughput, cache=cache
    )
