"""The self-test: a bundle's answers on its golden frames against PyTorch's stored ones."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ustk.runtimes.bundle import Bundle
from ustk.runtimes.errors import BadInput
from ustk.runtimes.host import cpu_name
from ustk.runtimes.manifest import Check, Golden
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import Tensors


def relative_error(actual: NDArray[Any], expected: NDArray[Any]) -> float:
    """The L2 norm of the difference over that of `expected`; infinite if either is not finite."""
    if actual.shape != expected.shape or not np.isfinite([actual, expected]).all():
        return np.inf
    wanted = expected.astype(np.float64)
    return float(np.sqrt(np.sum((actual - wanted) ** 2) / max(np.sum(wanted**2), 1e-24)))


def stack_pools(
    pool: Callable[..., Tensors], frames: Iterable[Any], names: Iterable[str], *, skips: bool
) -> Tensors:
    """The named tensors of every frame, stacked. One that a skip left unwritten is left out."""
    pools = [pool(frame, skips=skips) for frame in frames]
    return {n: np.stack([p[n] for p in pools]) for n in names if all(n in p for p in pools)}


def thinned(values: NDArray[Any], stride: int) -> NDArray[Any]:
    return values.ravel()[::stride] if stride > 1 else values


def golden_of(bundle: Bundle) -> Golden:
    if bundle.manifest.golden is None:
        raise BadInput(f"{bundle.folder} holds no golden frames. Export it with ustk export.")
    return bundle.manifest.golden


def golden_frames(bundle: Bundle) -> Frame:
    frames: Frame = np.load(bundle.folder / golden_of(bundle).frames, allow_pickle=False)
    return frames


def placement(bundle: Bundle) -> list[dict[str, Any]]:
    """Where each stage runs, and which of its nodes fell back from there to the CPU."""
    return [
        {
            "file": stage.file,
            "device": session.device,
            # Asking can load a second copy, and needs a folder to write in.
            "on_cpu": [] if session.device == cpu_name() else [*session.describe().on_cpu],
        }
        for stage, session in zip(bundle.manifest.stages, bundle.sessions, strict=True)
    ]


def verify(bundle: Bundle) -> list[Check]:
    """One check for each probe and output."""
    golden, frames = golden_of(bundle), golden_frames(bundle)
    checks = []
    for skips, tensors in ((False, golden.unskipped), (True, golden.shipped)):
        actual = stack_pools(bundle.pool, frames, tensors, skips=skips) if tensors else {}
        for name, expected in tensors.items():
            stored = np.load(bundle.folder / expected.file, allow_pickle=False)
            found = thinned(actual[name], expected.stride) if name in actual else np.empty(0)
            error = relative_error(found, stored)
            checks.append(
                Check.at_most(name if skips else f"{name} (no skips)", error, expected.tolerance)
            )
    return checks
