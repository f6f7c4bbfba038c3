"""ustk export and parity."""

import re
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
    ModeOption,
    Split,
    Threads,
    number_or,
)
from ustk.cli.output import exit_unless, print_checks, print_json, print_table, say
from ustk.data.dataset import check_readable, open_dataset
from ustk.data.region import Region
from ustk.families.config import ALIGNERS, MAX_POOLING, MAX_STEPS, Recipe
from ustk.folders import refuse_inside_bundle
from ustk.models.config import builtin_models, find_model, is_builtin, read_config
from ustk.parity.limits import Limits
from ustk.parity.report import Report, StepChoice, check_junit_path, write_junit
from ustk.progress import status
from ustk.runtimes.bundle import passed_manifest
from ustk.runtimes.contract import RUNTIMES
from ustk.runtimes.errors import BadInput, choose, require
from ustk.tasks.contract import task_for

MIN_SIDE, MAX_SIDE = 32, 4096
TAKEN_BY = {
    "steps": ("aligners", ALIGNERS),
    "pooling": ("TRUST generators", ("trust",)),
    **dict.fromkeys(("mode", "cam"), ("DDH ensembles", ("ddh",))),
}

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
    steps: Annotated[
        str | None,
        typer.Option(metavar="N|auto", help="An aligner's DDIM steps.", show_default="its own"),
    ] = None,
    pooling: Annotated[
        str | None,
        typer.Option(metavar="N|none", help="TRUST's style tokens. none ships patients' own."),
    ] = None,
    mode: ModeOption = None,
    cam: Annotated[bool, typer.Option("--cam", help="Add DDH's Grad-CAM outputs.")] = False,
    frame_size: Annotated[
        str | None, typer.Option(metavar="WxH", help="Build the resize of such frames in.")
    ] = None,
    roi: Annotated[
        str | None, typer.Option(metavar="X,Y,W,H", help="With --frame-size: build this crop in.")
    ] = None,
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
    framing, families = _framing(frame_size, roi), {read_config(f).family for f in folders}
    asked = {
        "steps": number_or("auto", steps, "--steps", MAX_STEPS),
        "pooling": number_or("none", pooling, "--pooling", MAX_POOLING),
        "mode": mode,
        "cam": cam,
    }
    for name, (title, takers) in TAKEN_BY.items():
        if asked[name] and families.isdisjoint(takers):
            raise BadInput(f"--{name} is for {title}, and none of these models is one")
    dataset = open_dataset(data) if data else None
    if dataset:
        check_readable(dataset.samples, framing.frame_size and framing.frame_size[::-1])
    if junit:
        check_junit_path(junit)
    require("export")
    from ustk.export.opening import needs_stand_in
    from ustk.export.writer import target_for
    from ustk.exporting.embedded import phantom_dataset
    from ustk.exporting.job import Export, Settings
    from ustk.exporting.pooling import pooling_cost
    from ustk.exporting.steps import choose_steps
    from ustk.models.store import load_model

    for target in targets:  # a missing library or device should stop the job before it starts
        target_for(target)
        needs_stand_in(target, device)
    settings = Settings(output, precision, limits, keep_failed, device, threads)
    reports = []
    for folder in folders:
        model, choice = load_model(folder), None
        own = {k: v for k, v in asked.items() if v and model.config.family in TAKEN_BY[k][1]}
        recipe = framing.model_copy(update={k: v for k, v in own.items() if v != "auto"})
        task = task_for(model.pipeline(recipe))
        if recipe.pooling == "none":
            status.print("--pooling none: treat the bundle as patient data", style="bold red")
        phantoms = phantom_dataset(model.config.phantom, recipe)
        with nullcontext(dataset) if dataset else phantoms as frames:
            if own.get("steps") == "auto":
                choice = choose_steps(model, recipe, task.labelled(frames).split("val"))
                recipe = recipe.model_copy(update={"steps": choice.chosen})
            if choice and not as_json:
                _print_curve(choice)
            job = Export(
                model.pipeline(recipe),
                frames,
                settings,
                data="user" if dataset else "phantoms",
                allow_int8=dataset is not None or is_builtin(folder),
                steps=choice,
                pooling=pooling_cost(model, recipe, frames.split("test")),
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
    dataset, manifest = open_dataset(data), passed_manifest(folder)
    samples = task_for(manifest).labelled(dataset).split(split)
    check_readable(samples, manifest.input.fixed_shape)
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


def _framing(frame_size: str | None, roi: str | None) -> Recipe:
    if frame_size is None:
        if roi is not None:
            raise BadInput("--roi needs --frame-size: the size of the frames that it crops")
        return Recipe()
    sides = re.fullmatch(r"(\d{1,4})[x\u00d7](\d{1,4})", frame_size.lower().replace(" ", ""))
    if not sides or not all(MIN_SIDE <= int(side) <= MAX_SIDE for side in sides.groups()):
        raise BadInput(
            f"--frame-size is {frame_size!r}, but must be WxH, like 640x480, "
            f"with sides of {MIN_SIDE} to {MAX_SIDE} pixels"
        )
    size, region = (int(sides[1]), int(sides[2])), None if roi is None else Region.parse(roi)
    if region and not region.is_inside(*size):
        raise BadInput(f"--roi {roi} is not inside a frame of {frame_size}")
    return Recipe(frame_size=size, roi=region)


def _print_curve(choice: StepChoice) -> None:
    print_table(
        ("Steps", choice.metric, "Accepted", "ms in PyTorch"),
        (
            (t.steps, f"{t.quality:.3f}", f"{t.accepted:.0%}", f"{t.pytorch_ms:.0f}")
            for t in choice.curve
        ),
    )
    say(f"--steps auto chose {choice.chosen}, on {choice.frames} frames of val")


def _print_report(report: Report) -> None:
    for trial in report.auto:
        verdict = "met the limits" if trial.passed else f"missed {trial.missed[0].name}"
        timing = "not timed" if trial.ms is None else f"{trial.ms:.2f} ms"
        say(f"auto: {trial.precision} {verdict} on val ({timing})")
    if cost := report.pooling:
        say(
            f"pooling: {cost.tokens} style tokens became {cost.centres}, at "
            f"{cost.psnr_db or 0:.1f} dB against all. The checks compare with the pooled model."
        )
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
