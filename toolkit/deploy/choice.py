"""Choosing on `val`, with a margin: an int8 plan that passes, and the fastest precision."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from itertools import count
from pathlib import Path

from ustk.calibration.search import Plans
from ustk.data.dataset import Dataset
from ustk.data.variants import COUNTS, at_most
from ustk.deploy.mixed_precision import Search
from ustk.deploy.options import Settings
from ustk.export.loader import SavedFiles, needs_simulator, open_saved, unconverted
from ustk.export.tracing import TracedPipeline
from ustk.export.writer import target_for, write_stages
from ustk.parity.census import Census
from ustk.parity.gate import gate
from ustk.parity.report import Int8Gain, Report, Rescue, Trial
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
        self._traced, self._target, self._dataset, self._settings = (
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
        if searches and not (report := self._judge(saved)).passed:
            return self._searched(report)
        return saved

    def gain_of(self, int8: SavedFiles) -> Int8Gain:
        if int8.bundle and not self._times:
            self._times = self._race({"fp32": self._build("fp32"), "int8": int8})
        share = round(self._traced.int8_share(self._plans), 4)
        return Int8Gain(share=share, ms=self._times.get("int8"), fp32_ms=self._times.get("fp32"))

    @cached_property
    def _plans(self) -> Plans:
        return self._traced.plans(target_for(self._target).PROFILE)

    @cached_property
    def _val(self) -> Census:
        return Census(at_most(self._dataset.split("val"), MOST_FRAMES))

    def _fastest_passing(self, files: dict[Precision, SavedFiles]) -> SavedFiles:
        left, self._times = list(files), self._race(files)
        while left:
            left.remove(precision := fastest({each: self._times[each] for each in left}))
            report = self._judge(files[precision])
            self.trials.append(Trial.of(report, self._times[precision]))
            if report.passed:
                return files[precision]
            if precision == "int8" and not self.rescue:
                files["int8"] = self._searched(report)
                if self.rescue and self.rescue.found:  # float layers cost time: it must win again
                    left, self._times = [*left, "int8"], self._race(files)
        return next(iter(files.values()))

    def _race(self, files: Mapping[Precision, SavedFiles]) -> Times:
        bundles = {precision: saved.bundle for precision, saved in files.items() if saved.bundle}
        samples = at_most([s for s in self._dataset.samples if s.split != "test"], TIMED_FRAMES)
        raced = race(bundles, [sample.load().frame for sample in samples], rounds=3)
        return {precision: raced.get(precision) for precision in files}

    def _build(self, precision: Precision, plans: Plans | None = None) -> SavedFiles:
        folder, settings = next(self._folders), self._settings
        plans = (plans or self._plans) if precision == "int8" else None
        manifest = write_stages(self._traced, self._target, precision, folder, plans)
        return open_saved(folder, manifest, device=settings.device, threads=settings.threads)

    def _judge(self, saved: SavedFiles) -> Report:
        limits = self._settings.limits.with_margin(task_for(self._traced.pipeline).METRICS)
        rules = self._settings.rules
        judged = partial(
            gate, saved, self._traced, self._val, limits, rules, answers=self._traced.twin
        )
        # Where a frame gives several candidates to compare, a pass on half the frames will do.
        if self._first_look and self._traced.batch > 1:
            self._first_look = False
            if (report := judged(count=COUNTS.judged // 2)).passed:
                return report
        return judged()

    def _searched(self, first: Report) -> SavedFiles:
        def judge(plans: Plans) -> Report:
            report = self._judge(saved := self._build("int8", plans))
            shutil.rmtree(saved.folder, ignore_errors=True)  # a search can write dozens
            return report

        self._plans, self.rescue = self._search(judge, first)
        return self._build("int8")

    def _search(self, judge: Callable[[Plans], Report], first: Report) -> tuple[Plans, Rescue]:
        self._traced.twin.keeps = True
        return Search(self._traced, judge, self._dataset.split("val"))(self._plans, first)

    def _chosen_unconverted(self) -> SavedFiles:
        """With no hardware, converting each trial would only lead to another simulator."""

        def judge(plans: Plans) -> Report:
            return self._judge(unconverted(self._traced, self._target, plans))

        chosen, settings = self._traced.chosen, self._settings
        profile = target_for(self._target).PROFILE
        if (key := (profile, repr(settings.limits), settings.rules)) not in chosen:
            first = judge(self._plans)
            chosen[key] = (self._plans, None) if first.passed else self._search(judge, first)
        self._plans, self.rescue = chosen[key]
        return self._build("int8")


def fastest(times: Times) -> Precision:
    """The most precise comes first. Untimed, the lower precision is taken to be faster."""
    (best, least), *others = times.items()
    for precision, ms in others:
        if ms is None or least is None or ms * WORTHWHILE_SPEED_UP < least:
            best, least = precision, ms
    return best
