"""`--precision auto`: the fastest precision that meets the limits on `val`, with a margin."""

from collections.abc import Mapping, Sequence

from ustk.data.dataset import Sample
from ustk.export.opening import SavedFiles
from ustk.export.tracing import TracedPipeline
from ustk.parity.gate import gate
from ustk.parity.limits import Limits
from ustk.parity.report import Trial
from ustk.runtimes.manifest import Precision
from ustk.runtimes.timing import race

# A smaller gain is timing noise, and not worth a loss of precision.
WORTHWHILE_SPEED_UP = 1.15


def try_precisions(
    files: Mapping[Precision, SavedFiles],
    traced: TracedPipeline,
    samples: Sequence[Sample],
    limits: Limits,
) -> list[Trial]:
    """Try the fastest first, until one passes."""
    bundles = {precision: saved.bundle for precision, saved in files.items() if saved.bundle}
    raced = race(bundles, [sample.load().frame for sample in samples[:8]])
    times = {precision: raced.get(precision) for precision in files}
    trials: list[Trial] = []
    while times and not any(trial.passed for trial in trials):
        precision = fastest(times)
        report = gate(files[precision], traced, samples, limits.with_margin(), min_originals=1)
        trials.append(
            Trial(
                precision=precision,
                passed=report.passed,
                ms=times.pop(precision),
                frames=report.frames,
                originals=report.originals,
                missed=[check for check in report.checks if not check.passed],
            )
        )
    return trials


def fastest(times: Mapping[Precision, float | None]) -> Precision:
    """The most precise comes first. Untimed, the lower precision is taken to be faster."""
    (best, least), *others = times.items()
    for precision, ms in others:
        if ms is None or least is None or ms * WORTHWHILE_SPEED_UP < least:
            best, least = precision, ms
    return best
