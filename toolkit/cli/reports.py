"""What `export`, `check` and `parity` print for people."""

from collections.abc import Iterable, Sequence

import typer

from ustk.cli.output import complain, print_json, print_table, print_verdict, say
from ustk.parity.limits import CONFIDENCE, agreement_of
from ustk.parity.record import verdict
from ustk.parity.report import (
    Compression,
    CurvePoint,
    Group,
    Int8Gain,
    Report,
    SkipCost,
    StepChoice,
    Unfinished,
    counted,
    shortfalls,
)


def print_curve(choice: StepChoice) -> None:
    print_table(
        ("Steps", choice.metric, "Accepted", "ms in PyTorch"),
        (
            (t.steps, f"{t.quality:.3f}", f"{t.accepted:.0%}", f"{t.pytorch_ms:.0f}")
            for t in choice.curve
        ),
    )
    say(f"--steps auto chose {choice.chosen}, on {choice.frames} frames of val")


def _skipping(cost: SkipCost) -> str:
    shares = (f"{stage} on {share:.0%}" for stage, share in cost.stages_run.items())
    changes = [f"{name} {value:.4g}" for name, value in cost.agreement.items()]
    changes.append(f"{cost.flips:.1%} of decisions differ")
    if cost.label_metric:
        changes.append("label metric {:.4f} to {:.4f}".format(*cost.label_metric))
    return (
        f"skips: PyTorch ran {', '.join(shares) or 'fewer stages on some'} of the frames. "
        f"Against running every stage: {', '.join(changes)}."
    )


def _gain(gain: Int8Gain) -> str:
    share = f"int8: {gain.share:.1%} of the work"
    if gain.speed_up is None:
        return f"{share}, at {gain.ms:.2f} ms" if gain.ms else f"{share}. A simulator is not timed."
    advice = " --precision auto keeps int8 only where it is faster." if gain.speed_up < 1 else ""
    return (
        f"{share}, at {gain.speed_up:.2f} times the speed of fp32 here "
        f"({gain.ms:.2f} ms against {gain.fp32_ms:.2f}).{advice}"
    )


def _figure(value: float | None) -> str:
    return "" if value is None else f"{value:.4g}"


def _print_checks(report: Report) -> None:
    print_table(
        (
            "Check",
            "Meaning",
            "Value",
            f"{100 * (report.confidence or CONFIDENCE):g}% bound",
            "Limit",
            "",
        ),
        (
            (
                check.name,
                check.meaning,
                _figure(check.value) or "none",
                _figure(check.bound),
                f"{check.relation} {check.limit:.4g}",
                "FAIL" if not check.passed else "loosened" if check.loosened else "pass",
            )
            for check in report.checks
        ),
    )
    for check in report.checks:
        if check.note and check.passed:
            say(f"{check.name}: {check.note}", "dim")


def _print_groups(report: Report) -> None:
    def row(group: Group) -> tuple[object, ...]:
        main = agreement_of(group.checks)
        agreement = f"{main.name} {_figure(main.value)}" if main else "nothing found"
        result = f"FAIL: {shortfalls(group.missed)}" if group.missed else "pass"
        return group.name, group.originals, group.subjects, agreement, result

    print_table(
        (report.by or "", "Originals", "Subjects", "Agreement", ""), map(row, report.groups)
    )


def _print_compression(compression: Compression) -> None:
    def row(point: CurvePoint) -> tuple[str, ...]:
        result = f"missed {point.missed}" if point.missed else "chosen" if point.chosen else "met"
        return f"{point.work:.0%}", _figure(point.ms), _figure(point.agreement), result

    if len(curve := compression.curve) > 1:
        print_table(("Work", "ms", f"{curve[0].metric} on val", ""), map(row, curve))
    say(f"compress: {compression}.")


def print_report(report: Report) -> None:
    for trial in report.auto:
        outcome = "met the limits" if trial.passed else f"missed {trial.missed[0].name}"
        timing = "not timed" if trial.ms is None else f"{trial.ms:.2f} ms"
        say(f"auto: {trial.precision} {outcome} on val ({timing})")
    if cost := report.pooling:
        say(
            f"pooling: {cost.tokens} style tokens became {cost.centres}, at "
            f"{cost.psnr_db or 0:.1f} dB against all. The checks compare with the pooled model."
        )
    if report.rescue:
        say(f"search: {report.rescue}")
    if report.compression:
        _print_compression(report.compression)
    if report.int8:
        say(_gain(report.int8))
    if skips := report.skips:
        say(_skipping(skips))
    for file, checked in report.checked.items():
        say(f"{file}: {checked}")
    _print_checks(report)
    if report.groups:
        _print_groups(report)
    if report.worst:
        hashed = any(frame.input.startswith("frame-") for frame in report.worst)
        say("Worst frames (ustk data find names their files):" if hashed else "Worst frames:")
        for frame in report.worst:
            say(f"  {frame}")
    for check in report.missed:
        say(str(check), "red")
    sources = counted(report.originals, "phantom" if report.data == "phantoms" else "original")
    evidence = f"evidence: {report.evidence}" if report.fingerprint else "not converted"
    print_verdict(
        f"{report.name}: {verdict(report.passed, report.caveats)} on {report.frames} frames from "
        f"{sources} of {counted(report.subjects, 'subject')} ({evidence})",
        report.passed,
        report.caveats,
    )
    if report.evidence != "executed":
        absent = report.chip or report.target
        say(f"{absent} itself has not run these files. Run ustk verify on the device.")
    for note in report.notes if report.passed else ():
        say(note)


def shown(results: Iterable[Report | Unfinished], as_json: bool) -> list[Report | Unfinished]:
    """Print each export's result as it comes."""
    done, curve = [], None
    for result in results:
        done.append(result)
        if isinstance(result, Unfinished):
            complain(f"{result.name}: {result.error}")
        elif not as_json:
            if result.steps and result.steps is not curve:
                print_curve(curve := result.steps)
            print_report(result)
            say(f"Bundle: {result.bundle or 'not written'}")
    return done


def finish(results: Sequence[Report | Unfinished], as_json: bool) -> None:
    """Exit with the gravest of their codes."""
    if as_json:
        print_json([result.model_dump() for result in results])
    codes = (r.exit_code if isinstance(r, Unfinished) else int(not r.passed) for r in results)
    raise typer.Exit(max(codes))
