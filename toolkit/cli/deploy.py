"""ustk export and parity."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Literal

import typer

from ustk.cli.options import (
    DATA_HELP,
    BundleFolder,
    Data,
    Device,
    Json,
    LimitChanges,
    Split,
    Threads,
)
from ustk.cli.output import exit_unless, print_checks, print_json, say
from ustk.data.dataset import check_readable, open_dataset
from ustk.folders import refuse_inside_bundle
from ustk.models.config import builtin_models, find_model, is_builtin
from ustk.parity.limits import Limits
from ustk.parity.report import Report, check_junit_path, write_junit
from ustk.runtimes.bundle import passed_manifest
from ustk.runtimes.contract import RUNTIMES
from ustk.runtimes.errors import BadInput, choose, require

Output = Annotated[Path, typer.Option("--output", "-o", help="The folder that holds the bundles.")]
Junit = Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a JUnit report.")]


def export(
    targets: Annotated[
        list[str], typer.Option("--target", help=f"{', '.join(RUNTIMES)}. Can be repeated.")
    ],
    models: Annotated[
        list[str] | None,
        typer.Argument(metavar="[MODEL...]", help="Names or folders. Default: every built-in."),
    ] = None,
    precision: Annotated[
        Literal["auto", "fp32", "fp16", "int8"],
        typer.Option(case_sensitive=False, help="auto is the fastest that meets the limits."),
    ] = "auto",
    data: Annotated[Path | None, typer.Option(help=DATA_HELP, show_default="phantoms")] = None,
    output: Output = Path("bundles"),
    limit: LimitChanges = None,
    keep_failed: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep a failed export's files, unloadable.")
    ] = None,
    junit: Junit = None,
    device: Device = None,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Export models, and keep each bundle only if it passes the parity gate."""
    limits = Limits().with_changes(limit or [])
    folders = [find_model(name) for name in models or []] or list(builtin_models().values())
    if len({folder.resolve().name.lower() for folder in folders}) < len(folders):
        raise BadInput("two of these models have the same name, and so would their bundles")
    targets = list(dict.fromkeys(target.lower() for target in targets))
    for target in targets:
        choose(RUNTIMES, target, "target")
    dataset = open_dataset(data) if data else None
    if dataset:
        check_readable(dataset.samples)
    if junit:
        check_junit_path(junit)
    require("export")
    from ustk.export.opening import needs_stand_in
    from ustk.export.writer import target_for
    from ustk.exporting.embedded import phantom_dataset
    from ustk.exporting.job import Export, Settings
    from ustk.models.store import load_model

    for target in targets:  # a missing library or device should stop the job before it starts
        target_for(target)
        needs_stand_in(target, device)
    settings = Settings(output, precision, limits, keep_failed, device, threads)
    reports = []
    for folder in folders:
        pipeline = load_model(folder)
        with nullcontext(dataset) if dataset else phantom_dataset(pipeline.phantom) as frames:
            job = Export(
                pipeline,
                frames,
                settings,
                data="user" if dataset else "phantoms",
                allow_int8=dataset is not None or is_builtin(folder),
            )
            for target in targets:
                reports.append(job.to(target))
                if not as_json:
                    _print_report(reports[-1])
                    say(f"Bundle: {reports[-1].bundle or 'not written'}")
    if junit:
        write_junit(reports, junit)
    if as_json:
        print_json([report.model_dump() for report in reports])
    exit_unless(all(report.passed for report in reports))


def parity(
    folder: BundleFolder,
    data: Data,
    model: Annotated[str | None, typer.Option(help="The reference, unless it is built in.")] = None,
    split: Split = "test",
    limit: LimitChanges = None,
    junit: Junit = None,
    device: Device = None,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Compare a bundle with its PyTorch reference, frame by frame."""
    require("export")
    samples = open_dataset(data).split(split)
    manifest = passed_manifest(folder)
    limits = Limits.model_validate(manifest.limits).with_changes(limit or [])
    if junit:
        check_junit_path(junit)
        refuse_inside_bundle(junit, folder)
    from ustk.export.opening import open_saved
    from ustk.export.tracing import TracedPipeline
    from ustk.parity.gate import gate
    from ustk.parity.reference import reference_for

    saved = open_saved(folder, manifest, device=device, threads=threads)
    report = gate(saved, TracedPipeline(reference_for(manifest, model)), samples, limits)
    report = report.model_copy(update={"bundle": str(folder), "data": "user"})
    if junit:
        write_junit([report], junit)
    if as_json:
        print_json(report.model_dump())
    else:
        _print_report(report)
    exit_unless(report.passed)


def _print_report(report: Report) -> None:
    for trial in report.auto:
        verdict = "met the limits" if trial.passed else f"missed {trial.missed[0].name}"
        timing = "not timed" if trial.ms is None else f"{trial.ms:.2f} ms"
        say(f"auto: {trial.precision} {verdict} on val ({timing})")
    for file, checked in report.checked.items():
        say(f"{file}: {checked}")
    print_checks(report.checks)
    say("Worst frames:")
    for frame in report.worst:
        say(f"  {frame}")
    say(
        f"{report.name}: {'passed' if report.passed else 'FAILED'} on {report.frames} frames from "
        f"{report.originals} {'phantoms' if report.data == 'phantoms' else 'originals'} "
        f"(evidence: {report.evidence})",
        "bold green" if report.passed else "bold red",
    )
    if report.evidence == "simulated":
        say(f"{report.target} itself has not run these files. Run ustk verify on the device.")
