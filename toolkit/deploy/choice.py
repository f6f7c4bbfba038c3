"""Choosing on `val`, with a margin: an int8 plan that passes, and the fastest precision."""

import math
import shutil
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property, partial
from itertools import count
from pathlib import Path

from ustk.calibration.placement import CHEAP, WEIGHT_ONLY, Profile
from ustk.calibration.search import Plans
from ustk.data.dataset import Dataset
from ustk.data.variants import COUNTS, at_most
from ustk.deploy.frames import calibration_frames
from ustk.deploy.mixed_precision import Search, inherited
from ustk.deploy.options import Settings
from ustk.export.loader import SavedFiles, needs_simulator, open_saved, unconverted
from ustk.export.tracing import TracedPipeline
from ustk.export.writer import target_for, write_stages
from ustk.parity.census import Census
from ustk.parity.gate import gate
from ustk.parity.report import Int8Gain, Report, Rescue, Trial
from ustk.progress import track
from ustk.runtimes.contract import has_fp32
from ustk.runtimes.manifest import Precision
from ustk.runtimes.timing import race
from ustk.tasks.registry import task_for

# A smaller gain is timing noise, and not worth a loss of precision.
WORTHWHILE_SPEED_UP = 1.15
MOST_FRAMES = 400
TIMED_FRAMES = 8

Times = dict[Precision, float | None]


class Choice:
    """One target's candidates, which are written into `scratch`. It never reads `test`."""

    def __init__(
        self,
        traced: TracedPipeline,
        target: str,
        dataset: Dataset,
        settings: Settings,
        scratch: Path,
    ) -> None:
        self.traced, self._target, self._dataset, self._settings = (
            traced,
            target,
            dataset,
            settings,
        )
        self._folders = (scratch / str(number) for number in count())
        self._times: Times = {}
        self._first_look = True
        self.trials: list[Trial] = []
        self.rescue: Rescue | None = None

    def of(self, precisions: Sequence[Precision]) -> SavedFiles:
        """The files to gate. If none pass on `val`, those of the first precision."""
        has_val = any(sample.split == "val" for sample in self._dataset.samples)
        searches = list(precisions) == ["int8"] and has_val
        if searches and needs_simulator(self._target, self._settings.device):
            return self._chosen_unconverted()
        files = {precision: self._build(precision) for precision in precisions}
        if len(files) > 1:
            return self._fastest_passing(files)
        [saved] = files.values()
        if searches and not (report := self.judge(saved)).passed:
            return self._searched(report)
        return saved

    def compressed(
        self, traced: TracedPipeline, precision: Precision
    ) -> tuple["Choice", SavedFiles]:
        """A smaller network's files. It keeps in float whatever the search kept so in this one."""
        other = copy(self)
        other.traced, other._times, other._first_look = traced, {}, False
        if precision == "int8":
            traced.calibrate(calibration_frames(traced, self._dataset), track)
            # In float, its first and last layers would be much of what time is left.
            plans = traced.plans(replace(self._profile, ends=CHEAP, stems=CHEAP))
            other._plans = inherited(traced, plans, self.rescue) if self.rescue else plans
        return other, other._build(precision)

    def gain_of(self, int8: SavedFiles) -> Int8Gain:
        if int8.bundle and not self._times:
            files: dict[Precision, SavedFiles] = {"int8": int8}
            if has_fp32(self._target, self._settings.device):
                files = {"fp32": self._build("fp32"), **files}
            self._times = self._race(files)
        share = round(self.traced.int8_share(self._plans), 4)
        return Int8Gain(share=share, ms=self._times.get("int8"), fp32_ms=self._times.get("fp32"))

    @property
    def _profile(self) -> Profile:
        own = target_for(self._target).PROFILE
        return WEIGHT_ONLY if self._settings.is_weight_only(self._target) else own

    @cached_property
    def _plans(self) -> Plans:
        return self.traced.plans(self._profile)

    @cached_property
    def _val(self) -> Census:
        return Census(at_most(self._dataset.split("val"), MOST_FRAMES))

    def _fastest_passing(self, files: dict[Precision, SavedFiles]) -> SavedFiles:
        left, self._times = list(files), self._race(files)
        while left:
            times, budget = (
                {each: self._times[each] for each in left},
                self._settings.speed.budget_ms,
            )
            within = (p for p in files if budget and (times.get(p) or math.inf) <= budget)
            left.remove(precision := next(within, fastest(times)))
            report = self.judge(files[precision])
            self.trials.append(Trial.of(report, self._times[precision]))
            if report.passed:
                return files[precision]
            if precision == "int8" and not self.rescue:
                files["int8"] = self._searched(report)
                if self.rescue and self.rescue.found:  # float layers cost time: it must win again
                    left, self._times = [*left, "int8"], self._race(files)
        return next(iter(files.values()))

    def _race(self, files: Mapping[Precision, SavedFiles]) -> Times:
        return dict(zip(files, self.times_of([*files.values()]), strict=True))

    def times_of(self, files: Sequence[SavedFiles], quantile: float = 0.5) -> list[float | None]:
        bundles = {place: saved.bundle for place, saved in enumerate(files) if saved.bundle}
        samples = at_most([s for s in self._dataset.samples if s.split != "test"], TIMED_FRAMES)
        raced = race(
            bundles, [sample.load().frame for sample in samples], rounds=3, quantile=quantile
        )
        return [raced.get(place) for place in range(len(files))]

    def _build(self, precision: Precision, plans: Plans | None = None) -> SavedFiles:
        folder, settings = next(self._folders), self._settings
        plans = (plans or self._plans) if precision == "int8" else None
        manifest = write_stages(
            self.traced, self._target, precision, folder, plans, chip=settings.chip
        )
        return open_saved(folder, manifest, device=settings.device, threads=settings.threads)

    def judge(self, saved: SavedFiles) -> Report:
        limits = self._settings.limits.with_margin(task_for(self.traced.pipeline).METRICS)
        rules = self._settings.rules
        judged = partial(
            gate, saved, self.traced, self._val, limits, rules, answers=self.traced.original.twin
        )
        # Where a frame gives several candidates to compare, a pass on half the frames will do.
        if self._first_look and self.traced.batch > 1:
            self._first_look = False
            if (report := judged(count=COUNTS.judged // 2)).passed:
                return report
        return judged()

    def _searched(self, first: Report) -> SavedFiles:
        def judge(plans: Plans) -> Report:
            report = self.judge(saved := self._build("int8", plans))
            shutil.rmtree(saved.folder, ignore_errors=True)  # a search can write dozens
            return report

        self._plans, self.rescue = self._search(judge, first)
        return self._build("int8")

    def _search(self, judge: Callable[[Plans], Report], first: Report) -> tuple[Plans, Rescue]:
        self.traced.twin.keeps = True
        return Search(self.traced, judge, self._dataset.split("val"))(self._plans, first)

    def _chosen_unconverted(self) -> SavedFiles:
        """With no hardware, converting each trial would only lead to another simulator."""

        def judge(plans: Plans) -> Report:
            return self.judge(unconverted(self.traced, self._target, plans))

        if not (first := judge(self._plans)).passed:
            self._plans, self.rescue = self._search(judge, first)
        return self._build("int8")


def fastest(times: Times) -> Precision:
    """The most precise comes first. Untimed, the lower precision is taken to be faster."""
    (best, least), *others = times.items()
    for precision, ms in others:
        if ms is None or least is None or ms * WORTHWHILE_SPEED_UP < least:
            best, least = precision, ms
    return best
