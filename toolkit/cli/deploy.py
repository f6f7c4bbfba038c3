"""ustk export and parity."""

from itertools import chain, starmap
from pathlib import Path
from typing import Annotated, Literal

import typer

from ustk.cli.options import (
    DATA_HELP,
    Adaptive,
    BundleFolder,
    By,
    Confidence,
    Data,
    Device,
    Json,
    LimitChanges,
    ModeOption,
    Reference,
    Seed,
    Split,
    Threads,
    number_or,
)
from ustk.cli.output import exit_unless, print_json
from ustk.cli.reports import finish, print_report, shown
from ustk.data.dataset import open_dataset
from ustk.deploy.options import (
    ExportOptions,
    Settings,
    Speed,
    known_targets,
    require_chip,
    require_weight_only,
)
from ustk.families.tisa import MAX_STEPS
from ustk.families.trust import MAX_POOLING
from ustk.folders import refuse_inside_any_bundle
from ustk.models.config import builtin_models, find_model
from ustk.parity.limits import Limits, Rules
from ustk.reporting.junit import clear_junit, write_junit
from ustk.runtimes.bundle import passed_manifest
from ustk.runtimes.contract import TARGETS
from ustk.runtimes.errors import BadInput, require

Output = Annotated[Path, typer.Option("--output", "-o", help="The folder that holds the bundles.")]
Junit = Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a JUnit report.")]
Pictures = Annotated[bool, typer.Option(help="Draw the worst frames beside each report.")]
Names = Annotated[bool, typer.Option(help="Name the worst frames by their files, not by a hash.")]


def export(
    targets: Annotated[
        list[str], typer.Option("--target", help=f"{', '.join(TARGETS)}. Can be repeated.")
    ],
    models: Annotated[
        list[str] | None,
        typer.Argument(metavar="[MODEL...]", help="Names or folders. Default: every built-in."),
    ] = None,
    precision: Annotated[
        Literal["auto", "fp32", "fp16", "int8"],
        typer.Option(case_sensitive=False, help="auto is the fastest that meets the limits."),
    ] = "auto",
    chip: Annotated[
        str | None, typer.Option(help="The Snapdragon that qnn compiles for, such as SM8650.")
    ] = None,
    weight_only: Annotated[
        bool, typer.Option("--weight-only", help="For coreml: int8 weights, and fp16 arithmetic.")
    ] = False,
    data: Annotated[Path | None, typer.Option(help=DATA_HELP, show_default="phantoms")] = None,
    compress: Annotated[
        bool, typer.Option("--compress", help="Remove the work that your frames do not need.")
    ] = False,
    budget_ms: Annotated[
        float | None,
        typer.Option(metavar="MS", help="Take the most faithful bundle that is this fast here."),
    ] = None,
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
    confidence: Confidence = None,
    by: By = None,
    notice: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="Replace the notice in your own model's manifest."),
    ] = None,
    keep_failed: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep a failed export's files, unloadable.")
    ] = None,
    pictures: Pictures = False,
    names: Names = False,
    junit: Junit = None,
    device: Device = None,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Export models, and keep each bundle only if it passes the parity gate."""
    limits, rules = Limits().with_changes(limit or []), Rules(confidence, by)
    speed = Speed(compress, budget_ms)
    speed.require_data(data is not None)
    folders = [find_model(name) for name in models or []] or list(builtin_models().values())
    if len({folder.resolve().name.lower() for folder in folders}) < len(folders):
        raise BadInput("two of these models have the same name, and so would their bundles")
    require_chip(targets := known_targets(targets), chip)
    if weight_only:
        require_weight_only(targets, [precision])
    options = ExportOptions(
        steps=number_or("auto", steps, "--steps", MAX_STEPS),
        pooling=number_or("none", pooling, "--pooling", MAX_POOLING),
        adaptive=adaptive,
        mode=mode,
        cam=cam or None,
        frame_size=frame_size,
        roi=roi,
    )
    options.require_takers(folders)
    dataset = options.readable(data) if data else None
    if junit:
        clear_junit(junit)
    require("export")
    from ustk.deploy.loop import export_cells, export_of, require_targets

    require_targets(targets, device)
    settings = Settings(
        output,
        precision,
        limits,
        keep_failed,
        device,
        threads,
        pictures,
        names,
        rules,
        notice,
        speed,
        chip,
        weight_only,
    )
    cells = [(target, precision) for target in targets]
    jobs = ((f.resolve().name, export_of(f, options, dataset, settings), cells) for f in folders)
    results = shown(chain.from_iterable(starmap(export_cells, jobs)), as_json)
    if junit:
        write_junit(results, junit)
    finish(results, as_json)


def parity(
    folder: BundleFolder,
    data: Data,
    model: Reference = None,
    split: Split = "test",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A folder for the report."),
    ] = None,
    limit: LimitChanges = None,
    confidence: Confidence = None,
    by: By = None,
    seed: Seed = 0,
    pictures: Pictures = False,
    names: Names = False,
    junit: Junit = None,
    device: Device = None,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Compare a bundle with its PyTorch reference, frame by frame."""
    require("export")
    manifest = passed_manifest(folder)
    limits = Limits.model_validate(manifest.limits).with_changes(limit or [])
    dataset = open_dataset(data, whole=bool(manifest.input.fixed_shape))
    if output:
        refuse_inside_any_bundle(output)
    if junit:
        clear_junit(junit)
    from ustk.parity.check_bundle import check_bundle, reference_for

    reference = reference_for(manifest, model)
    report = check_bundle(
        folder,
        reference,
        dataset,
        split,
        limits,
        Rules(confidence, by, seed),
        output=output,
        device=device,
        threads=threads,
        pictures=pictures,
        names=names,
    )
    if junit:
        write_junit([report], junit)
    if as_json:
        print_json(report.model_dump())
    else:
        print_report(report)
    exit_unless(report.passed)
