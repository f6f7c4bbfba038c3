"""Timing several things side by side, on a machine whose speed drifts."""

import numpy as np

from ustk.runtimes.resize import Frame
from ustk.runtimes.timing import Runner, latencies_ms

WARM_UP = 3


def interleaved_ms(
    runners: dict[str, Runner], frames: list[Frame], rounds: int
) -> dict[str, float]:
    """The mean over frames, since some skip stages, of each frame's median over the rounds."""
    times: dict[str, list[list[float]]] = {name: [] for name in runners}
    rng = np.random.default_rng(0)
    for _ in range(rounds):
        for name in map(str, rng.permutation(list(runners))):
            latencies_ms(runners[name], frames, min(WARM_UP, len(frames) // 2))
            times[name].append(latencies_ms(runners[name], frames, len(frames)))
    return {name: float(np.median(rows, axis=0).mean()) for name, rows in times.items()}
