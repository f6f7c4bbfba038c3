"""Holding a bundle to the speed that it once had."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from ustk.runtimes.errors import BadInput
from ustk.runtimes.manifest import Check
from ustk.runtimes.results import Timing, parsed, read_documents

# A busy machine makes a run slower and never faster, so a miss is measured again.
TRIES = 3


def _frame_ms(timing: Timing) -> float:
    return 1000 / timing.fps if timing.lanes > 1 else timing.p50_ms


class Baseline:
    def __init__(self, path: Path, max_slowdown: float) -> None:
        self._path, self._max_slowdown = path, max_slowdown
        self._timings = [parsed(Timing, each, path, "bench") for each in read_documents(path)]

    def judge(self, measure: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        """A result of `measure`, with its check under `baseline`."""
        for _ in range(TRIES):
            result = measure()
            if (check := self._check(Timing.model_validate(result))).passed:
                break
        return result | {"baseline": check.model_dump()}

    def _check(self, now: Timing) -> Check:
        before_ms, now_ms = _frame_ms(self._counterpart(now)), _frame_ms(now)
        slowdown = now_ms / before_ms - 1
        note = (
            f"{before_ms:.2f} ms to {now_ms:.2f} ms a frame, {slowdown:+.0%}, "
            f"with a limit of {self._max_slowdown:+.0%}"
        )
        return Check.at_most("slowdown", slowdown, self._max_slowdown, note)

    def _counterpart(self, now: Timing) -> Timing:
        named = [timing for timing in self._timings if timing.name == now.name]
        alike = [timing for timing in named if timing.conditions == now.conditions]
        if not alike:
            others = "; ".join(f"{t.name} on {t.conditions}" for t in named or self._timings)
            raise BadInput(
                f"{self._path} has no timing of {now.name} on {now.conditions}. "
                f"It has: {others}. Record one here with ustk bench --json."
            )
        # Recipes of one model share a name, and are told apart by their folders.
        same = [timing for timing in alike if Path(timing.bundle) == Path(now.bundle)]
        return min(same or alike, key=_frame_ms)
