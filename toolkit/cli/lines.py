"""What `run` prints for people."""

from collections import Counter

from ustk.tasks.base import Result, Task

NOT_FINDINGS = ("frame", "view", "time_s", "accepted", "spacing")


def _named(result: Result) -> str:
    frame = f" frame {result['frame']}" if result["frame"] else ""
    time = f" at {result['time_s']:.2f} s" if frame and result.get("time_s") else ""
    return result["input"] + frame + time + _view(result)


def _view(result: Result) -> str:
    return f" view {result['view']}" if "view" in result else ""


def of_clip(result: Result) -> str | None:
    """The summary that a clip's last result holds."""
    if not (clip := result.get("clip")):
        return None
    line = f"{result['input']}{_view(result)}: {clip['frames']} frames"
    if "accepted" in clip:
        line += f", {clip['accepted']:.0%} accepted, changes of verdict {clip['changes']}"
    if clip.get("best_frame") is not None:
        line += f", best frame {clip['best_frame']}"
    series = [(key, ranges) for key, ranges in clip.items() if isinstance(ranges, dict)]
    for key, ranges in series[-1:]:  # the last is in millimetres, if any is
        spans = (f"{name} {each['min']:.5g} to {each['max']:.5g}" for name, each in ranges.items())
        line += f"; {key}: {', '.join(spans)}"
    return line


class Lines:
    def __init__(self, task: Task) -> None:
        self._task, self._frames, self._best = task, Counter[str](), dict[str, Result]()
        self._warned = set[tuple[str, str]]()

    def _warning(self, result: Result) -> str:
        """Once for a clip, at whichever frame first has it."""
        key = result["input"] + _view(result), result.get("warning", "")
        if not key[1] or key in self._warned:
            return ""
        self._warned.add(key)
        return f" (Warning: {key[1]})"

    def of_frame(self, result: Result) -> str:
        if "best" in result:
            self._frames[result["sweep"]] += 1
            self._best[result["sweep"]] = result["best"]
        numbers = [
            f"{name} {value:.5g}"
            for name, value in result.items()
            if isinstance(value, int | float) and not name.startswith(NOT_FINDINGS)
        ]
        found = ", ".join(self._task.findings(result, numbers))
        return f"{_named(result)}: {found}{self._warning(result)}"

    def of_sweeps(self) -> list[str]:
        return [
            f"Best of {self._frames[sweep]} frames in {sweep}: {_named(best)}"
            + ("" if best["standard"] else ", but none is standard")
            for sweep, best in self._best.items()
            if self._frames[sweep] > 1
        ]
