"""The search on `val` for the fastest compressed network that meets the limits, or a budget."""

import math
import random
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ustk.calibration.layers import layers_of
from ustk.calibration.recording import calls_per_frame
from ustk.compression.allocation import Allocation, Allocator
from ustk.compression.compressor import MOST_FRAMES, Compressor, LayerTimes
from ustk.compression.network import Network
from ustk.data.dataset import Dataset
from ustk.data.variants import at_most
from ustk.deploy.choice import WORTHWHILE_SPEED_UP, Choice
from ustk.deploy.frames import restyled
from ustk.export.loader import SavedFiles
from ustk.export.profiling import layer_costs
from ustk.export.tracing import TracedPipeline
from ustk.parity.checks import fixed_check
from ustk.parity.limits import agreement_of
from ustk.parity.report import Compression, CurvePoint, GateCheck, Report, shortfalls
from ustk.progress import printable, status
from ustk.runtimes.errors import BadInput
from ustk.runtimes.manifest import COMPRESSION
from ustk.tasks.metrics import Metric
from ustk.tasks.registry import metric_of

MOST_TRIALS, MOST_PILOTS = 5, 3
FIRST_SHARE, MOST_SHARE = 0.5, 0.8  # of the original's modelled time
AIM, BUDGET_AIM = 0.9, 0.95  # of what the limits allow on val, and of a budget
TUNING_GAIN = 1.4  # the usual fall in error
BACK_OFF = 0.65
NEAR = 1.04  # a share within this of a trial's is not worth another
MISSED_OUTRIGHT = 1.3  # as what is used of a limit that allows nothing
RAREST = 0.05  # the calls in a frame, that any stage counts as having
QUICKEST = 0.05  # the quantile of times that a gain is read from
PROFILES, COUNTING_FRAMES = 3, 64

TO_DISTILL = "ustk distill makes a faster model, which may differ from this one but is as good."


def limits_used(report: Report) -> float:
    """The largest error, as a share of what its limit allows."""

    def used(check: GateCheck) -> float:
        with suppress(BadInput):  # its limit is fixed
            metric = metric_of(check.name)
            if check.value is not None and (allowed := metric.error(check.limit)) > 0:
                return metric.error(check.value) / allowed
        return 0 if check.passed else MISSED_OUTRIGHT

    return max(
        map(used, [*report.checks, *(c for g in report.groups for c in g.checks)]), default=0
    )


def compressor_for(traced: TracedPipeline, dataset: Dataset) -> Compressor:
    """From `train`. A stage that is often skipped counts for less."""
    pipeline, train = traced.pipeline, dataset.split("train")
    inputs = [pipeline.inputs(sample.load().frame) for sample in at_most(train, COUNTING_FRAMES)]
    skips = any(stage.skip_if for stage in pipeline.stages)
    calls = [max(n, RAREST) for n in calls_per_frame(traced.fp32_steps, inputs)] if skips else None
    # Shuffled, since of large frames it keeps only the first.
    drawn = random.Random(0).sample(train, min(len(train), MOST_FRAMES))
    frames = (sample.load().frame for sample in drawn)
    return Compressor(pipeline, restyled(frames, pipeline.style), calls=calls)


@dataclass(frozen=True)
class Trial:
    choice: Choice
    saved: SavedFiles
    report: Report  # on val
    share: float = 1
    change: float = 0
    ms: float | None = None
    speed_up: float | None = None  # over the model as it is, in the same race


def _work(traced: TracedPipeline) -> int:
    return sum(s.stage.repeat * each.work for s in traced.stages for each in layers_of(s.fp32))


def _tell(progress: str) -> None:
    status.print(printable(f"compress: {progress}"))


class Search:
    """Each trial is tuned, converted, judged and timed as it would ship."""

    def __init__(self, choice: Choice, saved: SavedFiles, budget_ms: float | None) -> None:
        self._budget, self._original = budget_ms, choice.traced
        [ms] = choice.times_of([saved])
        self._whole = Trial(choice, saved, choice.judge(saved), ms=ms, speed_up=ms and 1)
        self._trials: list[Trial] = []

    def _is_fast_enough(self, trial: Trial) -> bool:
        return self._budget is None or (trial.ms or 0) <= self._budget

    def _layer_times(self) -> LayerTimes:
        """The least of several, since another process can only add to a time."""
        times: dict[tuple[int, str], float] = {}
        saved = self._whole.saved
        for index, stage in enumerate(self._original.stages):
            titles = {layer.name: stage.title(layer.node) for layer in layers_of(stage.fp32)}
            for _ in range(0 if stage.stage.always_fp32 else PROFILES):
                for name, cost in layer_costs(saved.steps[index][1], stage, stage.example).items():
                    if (cost.arithmetic == "int8") == (saved.manifest.precision == "int8"):
                        key = index, titles[name]
                        times[key] = min(cost.ms, times.get(key, math.inf))
        return times

    def _traced(self, network: Network) -> TracedPipeline:
        pipeline, stages = network.pipeline, self._original.stages
        layers = {
            stages[index].stage.name: sum(each.numel() for each in graph.parameters())
            for index, graph in network.graphs.items()
        }
        recipe = pipeline.recipe | {COMPRESSION: {"parameters": layers}}
        changed = replace(pipeline, recipe=recipe, derived_from_user_frames=True)
        return self._original.compressed(changed)

    def _error_per_change(self, compressor: Compressor, allocator: Allocator) -> float:
        """From untuned networks in PyTorch, which take a tenth of a trial's time."""
        allocation, whole = allocator.within_time(FIRST_SHARE), self._whole
        for _ in range(MOST_PILOTS):
            pipeline = self._traced(compressor.built(allocation)).pipeline
            manifest = whole.saved.manifest.model_copy(update={"recipe": pipeline.recipe})
            stored = [stage.precision for stage in manifest.stages]
            report = whole.choice.judge(
                SavedFiles(Path(), manifest, pipeline.steps, [*stored], None)
            )
            used, change = max(limits_used(report), 0.25), allocation.change
            if 0.6 <= used <= 3 or (used > 3 and allocation.share >= MOST_SHARE):
                break
            allocation = allocator.within_change(change * TUNING_GAIN / used)
        return used / TUNING_GAIN / max(change, 1e-12)

    def _try(self, compressor: Compressor, allocation: Allocation) -> Trial:
        _tell(f"trying {allocation.share:.0%} of the layers' time")
        whole, traced = self._whole, self._traced(compressor.tuned(compressor.built(allocation)))
        choice, saved = whole.choice.compressed(traced, whole.saved.manifest.precision)
        report, [ms] = choice.judge(saved), choice.times_of([saved])
        # A busy machine adds the same waits to both, which would hide the gain from their medians.
        after, before = choice.times_of([saved, whole.saved], QUICKEST)
        trial = Trial(
            choice, saved, report, *allocation[1:], ms, after and before and before / after
        )
        _tell(str(self._point(trial)))
        return trial

    def _change_within_limits(self, slope: float) -> float:
        """Errors of compression and of rounding are taken to add as squares."""
        base = limits_used(self._whole.report)
        room = math.sqrt(max(AIM**2 - base**2, 0.1))
        if not self._trials:
            return room / slope
        last = self._trials[-1]
        own = math.sqrt(max(limits_used(last.report) ** 2 - base**2, 0.01))
        low = max((t.change for t in self._trials if t.report.passed), default=0)
        high = min((t.change for t in self._trials if not t.report.passed), default=math.inf)
        if not low:  # a few touchy frames can hide the trend, so each miss backs off further
            return last.change * min(room / own, BACK_OFF ** len(self._trials))
        change = last.change * min(room / own, 2)
        return change if high == math.inf or low < change < 0.9 * high else math.sqrt(low * high)

    def _next(self, allocator: Allocator, slope: float) -> Allocation:
        sound = allocator.within_change(self._change_within_limits(slope))
        if self._budget:
            needed = self._share_within(self._budget)
            # What is needed gets a first trial if it is at all near what is foretold to pass.
            if sound.share < (needed if self._trials else 1.2 * needed):
                return allocator.within_time(needed)
        return sound if sound.share <= MOST_SHARE else allocator.within_time(MOST_SHARE)

    def _share_within(self, budget: float) -> float:
        """Along the line from the model as it is through the last trial."""
        whole = self._whole.ms or budget
        share, ms = next(((t.share, t.ms) for t in self._trials[::-1] if t.ms), (0, 0.1 * whole))
        per_share = max((whole - ms) / max(1 - share, 0.01), 0.3 * whole)
        return min(max(share + (BUDGET_AIM * budget - ms) / per_share, 0), 0.98)

    def _search(self, compressor: Compressor) -> str:
        """Returns why no trial could be made, if none could."""
        if not (allocator := compressor.allocator(self._layer_times())):
            return "it has no convolution or linear layer that a gradient reaches"
        if allocator.within_time(0).share > (1 if self._budget else MOST_SHARE):
            return "its layers are too narrow to be cut"
        slope = self._error_per_change(compressor, allocator)
        while len(self._trials) < MOST_TRIALS:
            share = (allocation := self._next(allocator, slope)).share
            good = [t.share for t in self._trials if t.report.passed and self._is_fast_enough(t)]
            if good and (share < NEAR * max(good) if self._budget else NEAR * share > min(good)):
                break
            if any(abs(share - t.share) < 0.005 for t in self._trials):
                break
            self._trials.append(self._try(compressor, allocation))
        return ""

    def _best(self) -> Trial:
        passing = [trial for trial in self._trials if trial.report.passed]
        if self._budget:
            if quick := [trial for trial in passing if self._is_fast_enough(trial)]:
                return min(quick, key=lambda trial: trial.change)
            return min([self._whole, *passing], key=lambda trial: trial.ms or 0)
        best = min(passing, key=lambda trial: trial.share, default=self._whole)
        return best if (best.speed_up or 1 / best.share) >= WORTHWHILE_SPEED_UP else self._whole

    def _point(self, trial: Trial, *, chosen: bool = False) -> CurvePoint:
        main = agreement_of(trial.report.checks)
        return CurvePoint(
            work=round(_work(trial.choice.traced) / max(_work(self._original), 1), 4),
            ms=trial.ms,
            speed_up=trial.speed_up,
            metric=main and main.name,
            agreement=main and main.value,
            limit=main and main.limit,
            missed=shortfalls(trial.report.missed),
            chosen=chosen,
        )

    def __call__(self, compressor: Callable[[], Compressor]) -> tuple[Trial, Compression]:
        whole = self._whole
        if not whole.report.passed:
            why = f"even as it is, it misses {shortfalls(whole.report.missed)} on val"
        elif self._budget and self._is_fast_enough(whole):
            why = "it meets the budget"
        else:
            try:
                why = self._search(compressor())
            except BadInput as error:  # a budget's verdict stands without compression
                if not self._budget:
                    raise
                why = str(error).rstrip(".")
        if (best := self._best()) is whole and not why:
            why = "no smaller network met the limits on val"
            if any(trial.report.passed for trial in self._trials):
                why = "those that met the limits on val were hardly faster"
        trials = sorted([whole, *self._trials], key=lambda trial: -trial.share)
        curve = [self._point(trial, chosen=trial is best) for trial in trials]
        return best, Compression(compressed=best is not whole, why_not=why, curve=curve)


def budget_check(compression: Compression, budget_ms: float) -> GateCheck:
    """Where it fails, it gives the nearest figures on either side."""
    chosen = compression.chosen
    quick = [point for point in compression.curve if (point.ms or math.inf) <= budget_ms]
    note = ""
    if (chosen.ms or math.inf) > budget_ms:
        note = f"the fastest that meets the limits on val has {chosen}" if not chosen.missed else ""
        if quick:
            note += f"; the closest within the budget has {quick[0]}"
    metric = Metric("latency_ms", budget_ms, "median time for a frame, here", TO_DISTILL)
    return fixed_check(metric, chosen.ms or math.nan, note.removeprefix("; "))
