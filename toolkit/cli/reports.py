"""What `export` and `parity` print for people."""

from ustk.cli.output import print_checks, print_table, say
from ustk.parity.report import Report, SkipCost, StepChoice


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


def print_report(report: Report) -> None:
    for trial in report.auto:
        verdict = "met the limits" if trial.passed else f"missed {trial.missed[0].name}"
        timing = "not timed" if trial.ms is None else f"{trial.ms:.2f} ms"
        say(f"auto: {trial.precision} {verdict} on val ({timing})")
    if cost := report.pooling:
        say(
            f"pooling: {cost.tokens} style tokens became {cost.centres}, at "
            f"{cost.psnr_db or 0:.1f} dB against all. The checks compare with the pooled model."
        )
    if rescue := report.rescue:
        say(
            f"search: plain int8 missed the limits on val. Ranges by {rescue.ranges}"
            + ", biases corrected" * rescue.bias_corrected
            + "".join(f", {each.stage}/{each.layer} in float" for each in rescue.to_float)
        )
    if skips := report.skips:
        say(_skipping(skips))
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
