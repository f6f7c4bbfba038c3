"""One model's export to any number of targets."""

import shutil
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np
from PIL.Image import Image

from ustk.data.dataset import Dataset, check_readable
from ustk.data.variants import COUNTS, at_most, with_variants
from ustk.deploy.choice import Choice
from ustk.deploy.golden import golden_frames, write_golden
from ustk.deploy.options import Asked, Settings
from ustk.export.loader import SavedFiles, needs_simulator
from ustk.export.pipeline import Pipeline
from ustk.export.tracing import TracedPipeline
from ustk.folders import locked, new_folder, scratch_in
from ustk.parity.channels import fitted_to_data
from ustk.parity.gate import candidates_for, gate
from ustk.parity.report import PoolingCost, Report, StepChoice
from ustk.parity.worst import delete_report, draw_worst, write_report
from ustk.phantoms.styles import STYLES
from ustk.progress import printable, status, track
from ustk.runtimes.errors import BadInput, UstkError
from ustk.runtimes.manifest import (
    MANIFEST,
    Precision,
    check_files,
    hash_files,
    read_manifest,
    write_manifest,
)
from ustk.runtimes.resize import Frame
from ustk.tasks.registry import task_for

MAX_CALIBRATION_FRAMES = 256
RESTYLED_EVERY = 3


def calibration_frames(traced: TracedPipeline, dataset: Dataset) -> Iterator[Frame]:
    """Frames of `train` and variants of them, since a range must also hold a brighter frame."""
    # A stage that reads several candidates of each frame has seen enough the sooner.
    most = max(MAX_CALIBRATION_FRAMES // traced.batch, COUNTS.calibration)
    pipeline = traced.pipeline
    samples, rng = at_most(dataset.split("train"), 3 * most // 4), np.random.default_rng(0)
    count = min(max(2 * len(samples), COUNTS.calibration), most)
    for index, example in enumerate(with_variants(samples, count)):
        yield example.frame
        if pipeline.style != "cart" and index % RESTYLED_EVERY == 0:
            yield STYLES[pipeline.style](example.frame, rng)


class Export:
    """Traces and calibrates once, so that every target shares the same graphs and ranges."""

    def __init__(
        self,
        pipeline: Pipeline,
        dataset: Dataset,
        settings: Settings,
        *,
        data: Literal["phantoms", "user"] = "user",
        allow_int8: bool = True,
        steps: StepChoice | None = None,
        pooling: PoolingCost | None = None,
    ) -> None:
        if data == "user":
            pipeline = fitted_to_data(pipeline, dataset)
        self.dataset = task_for(pipeline).labelled(dataset).read_by(pipeline.input)
        if data == "user":
            check_readable([sample for sample in self.dataset.samples if sample.mask])
        self.traced = TracedPipeline(pipeline)
        self.settings = settings
        self._about: dict[str, object] = {"data": data, "steps": steps, "pooling": pooling}
        if data == "user":
            self._about["dataset"] = dataset.title("test")
        self._allow_int8, self._calibrated = allow_int8, False

    def _precisions(self, target: str, asked: Asked) -> list[Precision]:
        if asked == "int8" and not self._allow_int8:
            raise BadInput(
                f"int8 needs frames like those {self.traced.pipeline.model} will see. "
                "Give them with --data, or export in fp32 or fp16."
            )
        if asked != "auto":
            return [asked]
        # int8 can be the slower, so `auto` takes it only where it can be timed.
        if self._allow_int8 and not needs_simulator(target, self.settings.device):
            return ["fp32", "fp16", "int8"]
        return ["fp32", "fp16"]

    def _calibrate(self) -> None:
        self._announce("calibrating")
        self.traced.calibrate(calibration_frames(self.traced, self.dataset), track)
        self._calibrated = True

    def to(self, target: str, asked: Asked | None = None, *, last: bool = False) -> Report:
        """Write the report and, only if the gate passes, the bundle."""
        settings = self.settings
        self.traced.reference.keeps = self.traced.twin.keeps = not last
        precisions = self._precisions(target, asked or settings.precision)
        gating = self.dataset.split("test")
        if len(precisions) > 1:
            self.dataset.split("val")  # an empty one should stop the job before its long work
        if "int8" in precisions and not self._calibrated:
            self._calibrate()
        with scratch_in(settings.output) as scratch:
            self._announce(f"converting to {target}")
            choice = Choice(self.traced, target, self.dataset, settings, scratch)
            saved = choice.of(precisions)
            precision = saved.manifest.precision
            self._announce(f"gating {target} {precision}")
            chosen: dict[str, object] = {"auto": choice.trials, "rescue": choice.rescue}
            if precision == "int8":
                chosen["int8"] = choice.gain_of(saved)
            names = settings.names or self._about["data"] == "phantoms"
            report = gate(saved, self.traced, gating, settings.limits, names=names)
            report = report.model_copy(update=self._about | chosen)
            sheet = draw_worst(report, saved, self.traced, gating) if settings.pictures else None
            # Two exports at once must not leave one's bundle beside the other's report.
            with locked(settings.output):
                return self._deliver(saved, report, sheet)

    def _deliver(self, saved: SavedFiles, report: Report, sheet: Image | None) -> Report:
        output, keep_failed = self.settings.output, self.settings.keep_failed
        # A failure's report has its own name, so that an earlier bundle keeps its own.
        passed, failed = (output / f"{report.name}.{s}.json" for s in ("parity", "failed"))
        if report.passed:
            self._publish(saved, report, output / report.name)
            report = report.model_copy(update={"bundle": str(output / report.name)})
            delete_report(failed)
        elif keep_failed:
            self._publish(saved, report, keep_failed / f"{report.name}-failed")
        return write_report(report, sheet, passed if report.passed else failed)

    @cached_property
    def _golden_frames(self) -> Frame:
        self.traced.reference.keeps = True  # they are chosen, and then compared
        return golden_frames(self.traced)

    def _publish(self, saved: SavedFiles, report: Report, folder: Path) -> None:
        with new_folder(folder, replacing=_files_of_bundle(folder)) as draft:
            shutil.copytree(saved.folder, draft, dirs_exist_ok=True)
            check_files(saved.manifest, draft)  # what ships is what was gated
            golden = None
            if report.passed:
                candidates = candidates_for(saved, self.traced)
                golden = write_golden(
                    self.traced, self._golden_frames, candidates, report.precision, draft
                )
            finished = {
                "parity": report.for_manifest(),
                "golden": golden,
                "limits": self.settings.limits.model_dump(),
                "files": hash_files(draft),
            }
            write_manifest(saved.manifest.model_copy(update=finished), draft)

    def _announce(self, step: str) -> None:
        status.print(printable(f"{self.traced.pipeline.model}: {step}"))


def _files_of_bundle(folder: Path) -> list[str]:
    """What an earlier export put there, and a new one may replace."""
    if not (folder / MANIFEST).exists():
        return []
    try:
        return [MANIFEST, *read_manifest(folder).files]
    except UstkError as error:
        raise BadInput(f"{error}. Delete {folder} to export in its place.") from None
