"""What `run` says of a whole clip."""

from dataclasses import dataclass, field

from ustk.inference.inputs import Shot
from ustk.runtimes.runner import Tensors
from ustk.tasks.base import Result, Task


@dataclass
class _Range:
    """One measurement over the frames that have it."""

    least: tuple[float, int]  # with its frame
    most: tuple[float, int]
    total: float = 0
    frames: int = 0

    def add(self, value: float, frame: int) -> None:
        self.least = min(self.least, (value, frame))
        self.most = (value, frame) if value > self.most[0] else self.most
        self.total += value
        self.frames += 1

    def summary(self) -> Result:
        return {
            "min": self.least[0],
            "mean": float(f"{self.total / self.frames:.7g}"),
            "max": self.most[0],
            "min_frame": self.least[1],
            "max_frame": self.most[1],
        }


@dataclass
class _Tally:
    accepted: int = 0
    changes: int = 0
    previous: bool | None = None
    best: tuple[tuple[float, ...], int, float | None] | None = None  # its rank, frame and time
    ranges: dict[str, dict[str, _Range]] = field(default_factory=dict)


class ClipSummaries:
    """A clip's last line sums it up. Each half of a dual screen has its own summary."""

    def __init__(self, task: Task) -> None:
        self._task, self._tallies = task, dict[int, _Tally]()

    def after(self, shot: Shot, outputs: Tensors, result: Result) -> Result:
        if not shot.index:
            self._tallies[shot.view] = _Tally()
        tally, accepted = self._tallies[shot.view], self._task.accepts(outputs)
        tally.changes += tally.previous not in (None, accepted)
        tally.previous = accepted
        if accepted:
            tally.accepted += 1
            if (rank := self._task.rank(outputs)) > (tally.best[0] if tally.best else ()):
                tally.best = rank, shot.index, shot.time_s and round(shot.time_s, 6)
        for key, values in self._task.series(result).items():
            for name, value in values.items():
                if value is not None:
                    first = _Range((value, shot.index), (value, shot.index))
                    tally.ranges.setdefault(key, {}).setdefault(name, first).add(value, shot.index)
        if not shot.last:
            return {}
        summary: Result = {"frames": shot.index + 1}
        if accepted is not None:
            _, frame, time_s = tally.best or (None, None, None)
            summary |= {"accepted": tally.accepted / summary["frames"], "changes": tally.changes}
            summary |= {"best_frame": frame, "best_time_s": time_s}
        for key, ranges in tally.ranges.items():
            summary[key] = {name: each.summary() for name, each in ranges.items()}
        return {"clip": summary}
