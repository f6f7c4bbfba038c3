"""Printing results for people and for programs."""

import json
from collections.abc import Iterable, Mapping, Sequence

import typer
from rich import box
from rich.console import Console
from rich.table import Column, Table

from ustk.progress import printable, status
from ustk.runtimes.errors import CheckFailed
from ustk.runtimes.manifest import Check

console = Console(markup=False, highlight=False, emoji=False)
wide = Console(markup=False, highlight=False, emoji=False, width=160)


def say(line: str, style: str | None = None) -> None:
    console.print(printable(line), style=style, soft_wrap=True)


def complain(cause: object) -> None:
    status.print(printable(f"error: {cause}"), style="red")


def print_json(document: object) -> None:
    print(json.dumps(document, allow_nan=False), flush=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    columns = (Column(title, overflow="fold") for title in header)
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*(printable(str(cell)) for cell in row))
    # A log has no width to fit, and its lines are searched.
    (console if console.is_terminal else wide).print(table)


def print_metrics(
    about: Mapping[str, object], metrics: Mapping[str, object], as_json: bool
) -> None:
    from ustk.stats import show

    if as_json:
        print_json({**about, **metrics})
    else:
        say(
            f"{about['model']}" + (f" on the {about['split']} split" if about["split"] else ""),
            "bold",
        )
        print_table(("Metric", "Value"), ((name, show(value)) for name, value in metrics.items()))
        if "warning" in about:
            say(f"Warning: {about['warning']}", "yellow")


def print_checks(checks: Sequence[Check]) -> None:
    print_table(
        ("Check", "Value", "Limit", "Result"),
        (
            (
                check.name,
                "none" if check.value is None else f"{check.value:.4g}",
                f"{check.relation} {check.limit:.4g}",
                "pass" if check.passed else "FAIL",
            )
            for check in checks
        ),
    )


def print_verdict(line: str, passed: bool, caveats: Sequence[str]) -> None:
    say(line, f"bold {'red' if not passed else 'yellow' if caveats else 'green'}")
    for caveat in caveats:
        say(f"  caveat: {caveat}", "yellow")


def exit_unless(passed: bool) -> None:
    if not passed:
        raise typer.Exit(CheckFailed.exit_code)
