"""A matrix's verdicts in Markdown, for a CI job's page. It names no frame."""

import re
from collections.abc import Sequence
from pathlib import Path

from ustk.folders import new_file, refuse_foreign_file
from ustk.parity.limits import agreement_of
from ustk.parity.record import verdict
from ustk.parity.report import GateCheck, Report, Unfinished, counted
from ustk.progress import printable
from ustk.runtimes.manifest import NOTICE

TITLE = "## ustk check"
COLUMNS = ("Model", "Target", "Precision", "Result", "Evidence", "Data", "Checks")


def clear_summary(path: Path) -> None:
    refuse_foreign_file(path, TITLE, "a summary of ustk check")
    path.unlink(missing_ok=True)


def _text(words: str) -> str:
    """In a code span, where neither markup nor a link, a mention or an emoji is read."""
    fence = "`" * (1 + max(map(len, re.findall("`+", words)), default=0))
    return f"{fence} {printable(words)} {fence}".replace("|", "\\|")


def _figure(check: GateCheck) -> str:
    value = "none" if check.value is None else f"{check.value:.4g}"
    bound = "" if check.bound is None else f"bound {check.bound:.4g}, "
    return _text(f"{check.name} {value} ({bound}limit {check.limit:g})")


def _row(result: Report | Unfinished) -> list[str]:
    start = [_text(result.model), result.target, result.precision]
    if isinstance(result, Unfinished):
        return [*start, "**ERROR**", "", "", _text(result.error)]
    shown = result.missed or filter(None, [agreement_of(result.checks)])
    data = _text(result.dataset) if result.dataset else "phantoms"
    word = verdict(result.passed, result.caveats)
    told = [word if word == "passed" else f"**{word}**", *map(_text, result.caveats)]
    sample = f"{data}, {result.frames} frames of {counted(result.subjects, 'subject')}"
    return [*start, "<br>".join(told), result.evidence, sample, ", ".join(map(_figure, shown))]


def write_summary(results: Sequence[Report | Unfinished], path: Path) -> None:
    rows = [COLUMNS, ["---"] * len(COLUMNS), *map(_row, results)]
    passed = [result for result in results if isinstance(result, Report) and result.passed]
    qualified = sum(bool(result.caveats) for result in passed)
    parts = [
        f"{TITLE}: {len(passed)} of {len(results)} passed"
        + (f", {qualified} with caveats" if qualified else ""),
        "\n".join(f"| {' | '.join(row)} |" for row in rows),
        f"*Simulated* means that a simulator ran the files, and the target did not. "
        f"*Emulated* adds a few frames in the vendor's emulator of the chip. {NOTICE}\n",
    ]
    with new_file(path) as draft:
        draft.write_text("\n\n".join(parts), encoding="utf-8")
