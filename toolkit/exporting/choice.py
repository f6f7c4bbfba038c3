"""Choosing on `val`, with a margin: an int8 plan that passes, and the fastest precision."""

import shutil
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path

from ustk.calibration.search import Plans
from ustk.data.dataset import Dataset
from ustk.data.variants import ENOUGH_FRAMES, at_most
from ustk.export.opening import SavedFiles, open_saved
from ustk.export.tracing import TracedPipeline
from ustk.export.writer import target_for, write_stages
from ustk.exporting.rescue import Rescuer
from ustk.exporting.settings import Settings
from ustk.parity.gate import gate
from ustk.parity.report import Report, Rescue, Trial
from ustk.progress import status
from ustk.runtimes.manifest import Precision
from ustk.runtimes.timing import race

# A smaller gain is timing noise, and not worth a loss of precision.
WORTHWHILE_SPEED_UP = 1.15
MOST_FRAMES = 2 * ENOUGH_FRAMES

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
        self.trials: list[Trial] = []
        self.rescue: Rescue | None = None

    def of(self, precisions: Sequence[Precision]) -> SavedFiles:
        """The files to gate. If none pass on `val`, those of the first precision."""
        files = {precision: self._build(precision) for precision in precisions}
        if len(files) > 1:
            return self._fastest_passing(files)
        [(precision, saved)] = files.items()
        has_val = any(sample.split == "val" for sample in self._dataset.samples)
        if precision == "int8" and has_val and not self._judge(saved).passed:
            return self._rescued() or saved
        return saved

    def _fastest_passing(self, files: dict[Precision, SavedFiles]) -> SavedFiles:
        first, times = next(iter(files.values())), self._race(files)
        while files:
            precision = fastest({precision: times[precision] for precision in files})
            saved = files.pop(precision)
            report = self._judge(saved)
            self.trials.append(Trial.of(report, times[precision]))
            if report.passed:
                return saved
            if precision == "int8" and not self.rescue and (rescued := self._rescued()):
                files["int8"] = rescued  # float layers cost time, so it has to win again
                times = self._race(files)
        return first

    def _race(self, files: Mapping[Precision, SavedFiles]) -> Times:
        bundles = {precision: saved.bundle for precision, saved in files.items() if saved.bundle}
        raced = race(bundles, [sample.load().frame for sample in self._dataset.split("val")[:8]])
        return {precision: raced.get(precision) for precision in files}

    def _build(self, precision: Precision, plans: Plans | None = None) -> SavedFiles:
        folder, settings = next(self._folders), self._settings
        manifest = write_stages(self._traced, self._target, precision, folder, plans)
        return open_saved(folder, manifest, device=settings.device, threads=settings.threads)

    def _judge(self, saved: SavedFiles) -> Report:
        samples = at_most(self._dataset.split("val"), MOST_FRAMES)
        limits, twin = self._settings.limits.with_margin(), self._traced.fp32_steps
        return gate(saved, self._traced, samples, limits, min_originals=1, reference_steps=twin)

    def _rescued(self) -> SavedFiles | None:
        def passes(saved: SavedFiles) -> bool:
            passed = self._judge(saved).passed
            shutil.rmtree(saved.folder, ignore_errors=True)  # a search can write dozens
            return passed

        status.print("int8 missed the limits on val: searching for a plan that meets them")
        splits = map(self._dataset.split, ("train", "val"))
        rescuer = Rescuer(self._traced, self._build, passes, *splits)
        if not (found := rescuer(self._traced.plans(target_for(self._target).PROFILE))):
            return None
        plans, self.rescue = found
        return self._build("int8", plans)


def fastest(times: Times) -> Precision:
    """The most precise comes first. Untimed, the lower precision is taken to be faster."""
    (best, least), *others = times.items()
    for precision, ms in others:
        if ms is None or least is None or ms * WORTHWHILE_SPEED_UP < least:
            best, least = precision, ms
    return best
