"""How much faster a pipeline is than the teacher's, each as a target would really run it."""

from collections.abc import Sequence
from itertools import compress, count
from pathlib import Path
from statistics import median
from time import process_time

from ustk.data.variants import at_most
from ustk.export.pipeline import Pipeline
from ustk.export.tracing import TracedPipeline, TracedStage
from ustk.export.writer import write_stages
from ustk.runtimes.bundle import Bundle
from ustk.runtimes.manifest import Precision
from ustk.runtimes.resize import Frame
from ustk.runtimes.timing import split_ms

PRECISIONS: tuple[Precision, ...] = ("fp32", "int8")
ROUNDS, TURN_SECONDS, TIMED_FRAMES = 5, 0.03, 12


class Stopwatch:
    """It counts one thread's processor time, which other programs hardly disturb."""

    def __init__(
        self, teacher: Pipeline, frames: Sequence[Frame], target: str, scratch: Path
    ) -> None:
        self._frames, self._stages, self.target = frames, teacher.stages, target
        self._folders = (scratch / str(number) for number in count())
        self._traced: dict[int, TracedStage] = {}
        self.teacher = self._bundles(teacher, frames)
        self._rival = self._quickest(self.teacher)

    def _bundles(self, pipeline: Pipeline, calibration: Sequence[Frame]) -> dict[Precision, Bundle]:
        traced = TracedPipeline(pipeline)
        for place, each in enumerate(traced.stages):
            if each.stage.always_fp32:  # which all candidates share, and is converted once
                traced.stages[place] = self._traced.setdefault(place, each)
        traced.calibrate(calibration)
        bundles = {}
        for precision in PRECISIONS:
            manifest = write_stages(traced, self.target, precision, folder := next(self._folders))
            bundles[precision] = Bundle(folder, manifest, device="cpu", threads=1)
        return bundles

    def _ms(self, bundle: Bundle) -> float:
        """A mean, since a pipeline may skip stages on some frames."""
        frames, done = at_most(self._frames, TIMED_FRAMES), 0
        bundle(frames[0])
        start = process_time()
        while (spent := process_time() - start) < TURN_SECONDS:
            done += len([bundle(frame) for frame in frames])
        return 1000 * spent / done

    def _quickest(self, bundles: dict[Precision, Bundle]) -> Bundle:
        return min(bundles.values(), key=lambda each: min(self._ms(each), self._ms(each)))

    def __call__(self, student: Pipeline) -> tuple[float, float]:
        """The milliseconds of the teacher and of the student, each in its faster precision."""
        own = self._quickest(self._bundles(student, at_most(self._frames, 4)))
        turns = [(self._ms(self._rival), self._ms(own)) for _ in range(ROUNDS)]
        first, second = map(median, zip(*turns, strict=True))
        return first, second

    def most_speedup(self) -> float:
        """That of a student whose networks took no time."""
        kept, spent = [stage.always_fp32 for stage in self._stages], []
        for frame in at_most(self._frames, TIMED_FRAMES):
            resizing, stages, between = split_ms(self._rival, [frame], 1)
            spent.append(resizing + between + sum(compress(stages, kept)))
        return self._ms(self._rival) / min(spent)

    def speedup(self, student: Pipeline) -> float:
        first, second = self(student)
        return first / second
