"""Each metric's limit for one set of frames, in the unit that a frame's agreement has."""

import math
from collections.abc import Sequence

import numpy as np

from ustk.parity.comparison import Comparison
from ustk.parity.limits import Limits
from ustk.tasks.base import Agreement
from ustk.tasks.registry import metric_of

TINY = 1e-12


def worst_error(name: str, values: Sequence[float]) -> float:
    """Of one frame. NaN if it cannot tell."""
    errors = (metric_of(name).error(value) for value in values if not math.isnan(value))
    return max(errors, default=math.nan)


class Yardstick:
    def __init__(self, frames: Sequence[Comparison], limits: Limits) -> None:
        limits.require_things(frames[0].agreement)
        self.limits, self._scales = limits, dict[str, float]()
        for name in frames[0].levels:
            if scale := metric_of(name).scale:
                levels = np.ma.masked_invalid([frame.levels[name] for frame in frames]).compressed()
                self._scales[name] = max(float(scale(levels)) if levels.size else 0, TINY)

    def scale(self, name: str) -> float:
        """What a metric's own limit is a share of."""
        return self._scales.get(name, 1)

    def unit(self, name: str) -> float:
        """What the limit that holds is a share of."""
        return 1 if self.limits.has_own(name) else self.scale(name)

    def allowed(self, name: str) -> float:
        return max(metric_of(name).error(self.limits[name]) * self.unit(name), TINY)

    def in_limits(self, agreement: Agreement) -> float:
        """A frame's worst error, as a multiple of the mean that is allowed."""
        shares = [worst_error(name, row) / self.allowed(name) for name, row in agreement.items()]
        return float(np.nanmax([0, *shares]))

    def grossness(self, agreement: Agreement) -> float:
        """Above 1, a frame's result is plainly another one."""
        shares = [0.0]
        for name, row in agreement.items():
            if (metric := metric_of(name)).gross is not None:
                gross = max(metric.error(metric.gross) * self.scale(name), self.allowed(name))
                shares.append(worst_error(name, row) / gross)
        return float(np.nanmax(shares))
