"""ustk export and parity."""

import re
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Literal

import typer

from ustk.cli.options import (
    DATA_HELP,
    Adaptive,
    BundleFolder,
    Data,
    Device,
    Json,
    LimitChanges,
    ModeOption,
    Reference,
    Split,
    Threads,
    number_or,
)
from ustk.cli.output import exit_unless, print_json, say
from ustk.cli.reports import print_curve, print_report
from ustk.data.dataset import check_readable, open_dataset
from ustk.data.region import Region
from ustk.families.config import ALIGNERS, MAX_POOLING, MAX_STEPS, Recipe
from ustk.folders import refuse_inside_bundle
from ustk.models.config import builtin_models, find_model, is_builtin, read_config
from ustk.parity.limits import Limits
from ustk.parity.report import check_junit_path, write_junit
from ustk.progress import status
from ustk.runtimes.bundle import passed_manifest
from ustk.runtimes.contract import RUNTIMES
from ustk.runtimes.errors import BadInput, choose, require
from ustk.tasks.contract import task_for

MIN_SIDE, MAX_SIDE = 32, 4096
TAKEN_BY = {
    **dict.fromkeys(("steps", "adaptive"), ("aligners", ALIGNERS)),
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
    adaptive: Adaptive = None,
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
        "adaptive": adaptive,
        "mode": mode,
        "cam": cam or None,
    }
    asked = {name: value for name, value in asked.items() if value is not None}
    for name, (title, takers) in TAKEN_BY.items():
        if name in asked and families.isdisjoint(takers):
            raise BadInput(f"--{name} is for {title}, and none of these models is one")
    dataset = open_dataset(data, whole=bool(frame_size)) if data else None
    if dataset:
        check_readable(dataset.samples, framing.frame_size and framing.frame_size[::-1])
    if junit:
        check_junit_path(junit)
    require("export")
    from ustk.export.opening import needs_stand_in
    from ustk.export.writer import target_for
    from ustk.exporting.embedded import phantom_dataset
    from ustk.exporting.job import Export
    from ustk.exporting.pooling import pooling_cost
    from ustk.exporting.settings import Settings
    from ustk.exporting.steps import choose_steps
    from ustk.models.store import load_model

    for target in targets:  # a missing library or device should stop the job before it starts
        target_for(target)
        needs_stand_in(target, device)
    settings = Settings(output, precision, limits, keep_failed, device, threads)
    reports = []
    for folder in folders:
        model, choice = load_model(folder), None
        own = {k: v for k, v in asked.items() if model.config.family in TAKEN_BY[k][1]}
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
                print_curve(choice)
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
                    print_report(reports[-1])
                    say(f"Bundle: {reports[-1].bundle or 'not written'}")
    if junit:
        write_junit(reports, junit)
    if as_json:
        print_json([report.model_dump() for report in reports])
    exit_unless(all(report.passed for report in reports))


def parity(
    folder: BundleFolder,
    data: Data,
    model: Reference = None,
    split: Split = "test",
    limit: LimitChanges = None,
    junit: Junit = None,
    device: Device = None,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Compare a bundle with its PyTorch reference, frame by frame."""
    require("export")
    manifest = passed_manifest(folder)
    dataset = open_dataset(data, whole=bool(manifest.input.fixed_shape))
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
        print_report(report)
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
