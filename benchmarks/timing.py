"""Timing several things side by side, on a machine whose speed drifts."""

from itertools import product

import numpy as np

from ustk.runtimes.resize import Frame
from ustk.runtimes.timing import Runner, latencies_ms

TURN, WARM_UP = 5, 2  # frames


def interleaved_ms(
    runners: dict[str, Runner], frames: list[Frame], rounds: int
) -> dict[str, float]:
    """The mean over frames, since some skip stages, of each frame's lower quartile over the rounds.

    Turns are short, because a shared machine is slowed for a second or so at a time.
    """
    times: dict[str, list[float]] = {name: [] for name in runners}
    rng = np.random.default_rng(0)
    for _, start in product(range(rounds), range(0, len(frames), TURN)):
        turn = frames[start : start + TURN]
        for name in map(str, rng.permutation(list(runners))):
            latencies_ms(runners[name], turn, min(WARM_UP, len(turn) // 2))
            times[name] += latencies_ms(runners[name], turn, len(turn))
    by_frame = {name: np.reshape(values, (rounds, -1)) for name, values in times.items()}
    return {name: float(np.quantile(t, 0.25, axis=0).mean()) for name, t in by_frame.items()}
