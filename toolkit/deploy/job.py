"""One model's export to any number of targets."""

import shutil
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Literal

from PIL.Image import Image

from ustk.data.dataset import Dataset
from ustk.data.samples import check_readable
from ustk.deploy.choice import Choice
from ustk.deploy.compression import Search, budget_check, compressor_for
from ustk.deploy.frames import calibration_frames
from ustk.deploy.golden import Phantoms, SelfTest
from ustk.deploy.options import Asked, Settings
from ustk.export.loader import SavedFiles, needs_simulator
from ustk.export.pipeline import Pipeline
from ustk.export.tracing import TracedPipeline
from ustk.export.writer import target_for
from ustk.folders import locked, new_folder, scratch_in
from ustk.parity.census import Census
from ustk.parity.channels import fitted_to_data
from ustk.parity.checks import ORIGINALS, fixed_check
from ustk.parity.companion import write_companion
from ustk.parity.gate import gate
from ustk.parity.groups import column_for
from ustk.parity.record import write_record
from ustk.parity.report import GateCheck, PoolingCost, Report, StepChoice
from ustk.parity.worst import delete_report, draw_worst, write_report
from ustk.progress import printable, status, track
from ustk.runtimes.contract import has_fp32
from ustk.runtimes.errors import BadInput, UstkError
from ustk.runtimes.manifest import (
    MANIFEST,
    NOTICE,
    Precision,
    check_files,
    hash_files,
    read_manifest,
    write_manifest,
)
from ustk.tasks.metrics import SUBJECTS
from ustk.tasks.registry import task_for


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
        self.settings, self._phantoms = settings, Phantoms(self.traced)
        self._about: dict[str, object] = {"data": data, "steps": steps, "pooling": pooling}
        if data == "user":
            self._about["dataset"] = dataset.title("test")
        self._allow_int8, self._calibrated = allow_int8, False
        self.compressor = cache(partial(compressor_for, self.traced, self.dataset))

    def _precisions(self, target: str, asked: Asked) -> list[Precision]:
        if asked == "auto" and self.settings.is_weight_only(target):
            asked = "int8"
        if asked == "int8" and not self._allow_int8:
            raise BadInput(
                f"int8 needs frames like those {self.traced.pipeline.model} will see. "
                "Give them with --data, or export in fp32 or fp16."
            )
        device = self.settings.device
        floats: list[Precision] = ["fp32", "fp16"] if has_fp32(target, device) else ["fp16"]
        if asked == "fp32" and asked not in floats:
            raise BadInput(f"{device or target} cannot be held to fp32. Export in fp16 or int8.")
        if asked != "auto":
            return [asked]
        # int8 can be the slower, so `auto` takes it only where it can be timed.
        timed = self._allow_int8 and not needs_simulator(target, device)
        return [*floats, "int8"] if timed else floats

    def _notes(self, target: str, asked: Asked, saved: SavedFiles) -> list[str]:
        notes = [about] if (about := getattr(target_for(target), "ABOUT", None)) else []
        precision = saved.manifest.precision
        if asked == "auto" and precision != "int8" and not saved.bundle:
            data = "" if self._allow_int8 else ", and --data with frames like those it will see"
            notes.append(
                f"auto chose {precision} and did not try int8, which can be the slower and cannot "
                f"be timed without the device. For int8, add --precision int8{data}. Then compare "
                "the two with ustk bench on the device."
            )
        return notes

    def _calibrate(self) -> None:
        self._announce("calibrating")
        self.traced.calibrate(calibration_frames(self.traced, self.dataset), track)
        self._calibrated = True

    def to(self, target: str, asked: Asked | None = None, *, last: bool = False) -> Report:
        """Write the report and, only if the gate passes, the bundle."""
        settings = self.settings
        self.traced.reference.keeps = not last
        self.traced.twin.keeps = not last or bool(settings.speed)
        budget_ms = settings.speed.budget_ms
        if budget_ms and needs_simulator(target, settings.device):
            raise BadInput(
                f"--budget-ms needs {target}'s own runtime, since a simulator is never timed. "
                "Export on the device, or use --compress."
            )
        precisions = self._precisions(target, asked := asked or settings.precision)
        gating = self.dataset.split("test")
        column_for(gating, settings.rules.by)
        if self._census.originals < ORIGINALS.limit:
            return self._too_few(target, precisions[-1])
        if len(precisions) > 1 or settings.speed:
            self.dataset.split("val")  # an empty one should stop the job before its long work
        if settings.speed.compress and not budget_ms:
            self.compressor()  # and so should a model that has no gradients
        if "int8" in precisions and not self._calibrated:
            self._calibrate()
        with scratch_in(settings.output) as scratch:
            self._announce(f"converting to {target}")
            choice = Choice(self.traced, target, self.dataset, settings, scratch)
            saved = choice.of(precisions)
            precision, compression = saved.manifest.precision, None
            if settings.speed:
                best, compression = Search(choice, saved, budget_ms)(self.compressor)
                choice, saved = best.choice, best.saved
            traced = choice.traced
            self._announce(f"gating {target} {precision}")
            chosen: dict[str, object] = {"auto": choice.trials, "rescue": choice.rescue}
            chosen["compression"] = compression
            chosen["notes"] = self._notes(target, asked, saved)
            if precision == "int8":
                chosen["int8"] = choice.gain_of(saved)
            phantoms = self._about["data"] == "phantoms"
            report = gate(
                saved,
                traced,
                self._census,
                settings.limits,
                settings.rules,
                names=settings.names or phantoms,
                phantoms=phantoms,
            ).model_copy(update=self._about | chosen)
            if compression and budget_ms:
                report = report.with_check(budget_check(compression, budget_ms))
            traced.reference.keeps = True  # the phantoms are chosen, and then compared
            # A self-test is of the device, on frames that compression has never seen.
            drawn = self._phantoms if traced is self.traced else Phantoms(traced)
            self_test = SelfTest(drawn, saved, settings.limits, report.scales)
            if report.passed and not (check := self_test.check()).passed:
                report = report.with_check(check)
            if phantoms and report.passed and not settings.pictures:
                report = report.model_copy(update={"worst": []})
            sheet = draw_worst(report, saved, self.traced, gating) if settings.pictures else None
            # Two exports at once must not leave one's bundle beside the other's report.
            with locked(settings.output):
                return self._deliver(saved, self_test, report, sheet)

    @cached_property
    def _census(self) -> Census:
        return Census(self.dataset.split("test"))

    def _too_few(self, target: str, precision: Precision) -> Report:
        """The verdict is known, and there may be no `train` to calibrate on."""
        census, simulated = self._census, needs_simulator(target, self.settings.device)
        subjects = len(set(census.subjects))
        report = Report(
            model=self.traced.pipeline.model,
            target=target,
            precision=precision,
            fingerprint="",
            device=None,
            passed=False,
            evidence="simulated" if simulated else "executed",
            frames=len(census.samples),
            originals=census.originals,
            subjects=subjects,
            checks=[
                fixed_check(ORIGINALS, census.originals, "so nothing was converted"),
                GateCheck.of(SUBJECTS, subjects, self.settings.limits[SUBJECTS.name]),
            ],
            checked={},
            worst=[],
        ).model_copy(update=self._about)
        with locked(self.settings.output):
            return write_report(report, None, self._report_file(report, "failed"))

    def _report_file(self, report: Report, kind: str) -> Path:
        return self.settings.output / f"{report.name}.{kind}.json"

    def _deliver(
        self, saved: SavedFiles, self_test: SelfTest, report: Report, sheet: Image | None
    ) -> Report:
        output, keep_failed = self.settings.output, self.settings.keep_failed
        # A failure's report has its own name, so that an earlier bundle keeps its own.
        passed, failed = (self._report_file(report, kind) for kind in ("parity", "failed"))
        if report.passed:
            self._publish(saved, self_test, report, output / report.name)
            report = report.model_copy(update={"bundle": str(output / report.name)})
            delete_report(failed)
        elif keep_failed:
            self._publish(saved, self_test, report, keep_failed / f"{report.name}-failed")
        return write_report(report, sheet, passed if report.passed else failed)

    def _publish(
        self, saved: SavedFiles, self_test: SelfTest, report: Report, folder: Path
    ) -> None:
        manifest, settings = saved.manifest, self.settings
        with new_folder(folder, replacing=_files_of_bundle(folder)) as draft:
            shutil.copytree(saved.folder, draft, dirs_exist_ok=True)
            check_files(manifest, draft)  # what ships is what was gated
            golden = self_test.write(draft) if report.passed else None
            write_record(report, draft)
            finished = {
                "parity": report.for_manifest(),
                "probes": self_test.probes,
                "golden": golden,
                "limits": settings.limits.model_dump(),
                "notice": manifest.notice.replace(NOTICE, settings.notice or NOTICE),
                "files": hash_files(draft),
            }
            write_manifest(manifest.model_copy(update=finished), draft)
        write_companion(self_test.traced, manifest, folder)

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
