"""ustk check and report."""

from pathlib import Path
from typing import Annotated

import typer

from ustk.cli.options import Json
from ustk.cli.output import complain, print_json, say
from ustk.cli.reports import print_report
from ustk.folders import refuse_inside_any_bundle
from ustk.parity.junit import check_junit_path, write_junit
from ustk.parity.report import Report, Unfinished
from ustk.reporting.summary import check_summary_path, write_summary
from ustk.runtimes.errors import CheckFailed, require


def check(
    config: Annotated[Path, typer.Argument(metavar="[FILE]", help="The matrix.")] = Path(
        "ustk.toml"
    ),
    junit: Annotated[
        Path | None, typer.Option(metavar="FILE", show_default="junit.xml, beside the bundles")
    ] = None,
    summary: Annotated[
        Path | None, typer.Option(metavar="FILE", show_default="summary.md, beside the bundles")
    ] = None,
    as_json: Json = False,
) -> None:
    """Export and gate every model, target and precision that a ustk.toml names."""
    require("export")
    from ustk.exporting.matrix import read_matrix

    entries = read_matrix(config)
    junit = junit or entries[0].settings.output / "junit.xml"
    summary = summary or entries[0].settings.output / "summary.md"
    check_junit_path(junit)
    check_summary_path(summary)
    datasets = [entry.wishes.readable(entry.data) if entry.data else None for entry in entries]
    from ustk.exporting import checking

    for path in (junit, summary):  # a run that is killed must not leave the last one's verdict
        refuse_inside_any_bundle(path)
        path.unlink(missing_ok=True)
    results: list[Report | Unfinished] = []
    for entry, dataset in zip(entries, datasets, strict=True):
        for result in checking.check(entry, dataset):
            results.append(result)
            if isinstance(result, Unfinished):
                complain(f"{result.name}: {result.error}")
            elif not as_json:
                print_report(result)
    write_junit(results, junit)
    write_summary(results, summary)
    failed = [result for result in results if not result.passed]
    if as_json:
        print_json([result.model_dump() for result in results])
    else:
        say(f"{len(results) - len(failed)} of {len(results)} passed: {summary}, {junit}", "bold")
    codes = (r.exit_code if isinstance(r, Unfinished) else CheckFailed.exit_code for r in failed)
    raise typer.Exit(max(codes, default=0))


def report(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="RESULT...", help="JSON results, bundles, or folders of either."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.html")],
    pictures: Annotated[bool, typer.Option(help="Show the worst frames.")] = True,
) -> None:
    """Gather the results of any number of devices into one web page."""
    require("report")
    from ustk.reporting.page import check_page_path, write_page
    from ustk.reporting.results import read_results

    refuse_inside_any_bundle(output)
    check_page_path(output)
    write_page(read_results(paths), output, pictures=pictures)
    say(f"Report: {output}")
