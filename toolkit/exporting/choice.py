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
    bundles = {precision: saved.bundle for precision, saved in files.items() if saved.bundle}
    times = race(bundles, [sample.load().frame for sample in samples[:8]])
    trials = []
    for precision, saved in files.items():
        report = gate(saved, traced, samples, limits.with_margin(), min_originals=1)
        trials.append(
            Trial(
                precision=precision,
                passed=report.passed,
                ms=times.get(precision),
                frames=report.frames,
                originals=report.originals,
                missed=[check for check in report.checks if not check.passed],
            )
        )
    return trials


def fastest(trials: Sequence[Trial]) -> Precision:
    """Trials come most precise first. Untimed, the lower precision is taken to be faster.

    If none passed, the gate gets the most precise.
    """
    best, *others = [trial for trial in trials if trial.passed] or trials[:1]
    for trial in others:
        if trial.ms is None or best.ms is None or trial.ms * WORTHWHILE_SPEED_UP < best.ms:
            best = trial
    return best.precision
