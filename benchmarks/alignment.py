"""A frozen detector on other scanners' test frames: alone, and behind each way to align them.

It needs USTK_DATA: python benchmarks/alignment.py [SEED...] [--work DIR]
It takes about an hour on one core, and resumes from the models and scores in DIR.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product
from pathlib import Path

import numpy as np
from harness import Row, run, save
from harness.aligning import (
    BREAST,
    MUSCLE,
    PRECISIONS,
    SEEDS,
    Entrant,
    Method,
    Reader,
    Trial,
    dataset,
    histogram_matcher,
    scores,
)
from harness.trusting import trust
from harness.undenoised import undenoised

from ustk.families.base import train_model
from ustk.models.config import CONFIG
from ustk.models.store import load_model
from ustk.stats import mean_interval

FROZEN, TWIN, TRUST, RETRAINED = "Frozen", "No denoiser", "TRUST", "Trained on the target"

Direction = tuple[str, str]


@lru_cache(2)
def _entrant(folder: Path, calibration: str) -> Entrant:
    return Entrant(load_model(folder).pipeline(), dataset(calibration))


def frozen(trial: Trial) -> Entrant:
    return _entrant(trial.detector, trial.source)


def tisa(trial: Trial) -> Entrant:
    """As `ustk train tisa` makes it by default."""
    if not ((folder := trial.work / f"tisa-{trial.source}-{trial.seed}") / CONFIG).exists():
        known = dataset(trial.source)
        train_model("tisa", known, folder, detector=trial.detector, seed=trial.seed, resume=True)
    return _entrant(folder, trial.source)


class Matched:
    def __init__(self, trial: Trial) -> None:
        self.detector, self.match = frozen(trial), histogram_matcher(trial.source)
        self.pipeline = self.detector.pipeline

    def reader(self, precision: str) -> Reader:
        return lambda frame: self.detector.reader(precision)(self.match(frame))


class Twin:
    def __init__(self, trial: Trial) -> None:
        self.aligner = tisa(trial)
        self.pipeline = self.aligner.pipeline

    def reader(self, precision: str) -> Reader:
        return undenoised(self.pipeline, self.aligner.int8.steps if precision == "int8" else ())


METHODS: dict[str, Method] = {
    FROZEN: frozen,
    "Matched": Matched,
    TWIN: Twin,
    "TISA": tisa,
    TRUST: trust,
}


def scored(method: str, trial: Trial) -> Row:
    if method == RETRAINED:
        return scored(FROZEN, replace(trial, source=trial.target))
    return scores(method, METHODS[method], trial)


def methods_for(source: str, target: str) -> list[str]:
    """On the known scanner there is nothing for labels to teach."""
    return [m for m in (*METHODS, RETRAINED) if source != target or m not in (TRUST, RETRAINED)]


def figures(
    work: Path, directions: Sequence[Direction], seeds: Iterable[int], method: str, precision: str
) -> Row:
    """In points. Each direction counts alike, and each frame by its mean over the seeds."""
    trials = [[Trial(work, *each, seed) for each in directions] for seed in seeds]

    def column(name: str, key: str) -> np.ndarray:
        by_seed = ([scored(name, trial)[precision][key] for trial in row] for row in trials)
        return 100 * np.array([*map(np.concatenate, by_seed)])

    sets = [scored(FROZEN, trial)["subjects"] for trial in trials[0]]
    subjects = [subject for each in sets for subject in each]
    weights = np.concatenate([np.full(len(each), 1 / len(each) / len(sets)) for each in sets])
    dice = column(method, "score")
    values = {"dice": dice, "gain": dice - column(FROZEN, "score")}
    if method == "TISA":
        values["over_twin"] = dice - column(TWIN, "score")
    row: Row = {"accepted": column(method, "accepted").mean(0) @ weights}
    for name, points in values.items():
        row[name] = points.mean(0) @ weights
        row[f"{name}_interval"] = mean_interval(points.mean(0), subjects, weights)
    row["gain_by_seed"] = values["gain"] @ weights
    return {name: np.round(value, 2).tolist() for name, value in row.items()}


def main(names: list[str], work: Path) -> None:
    seeds = [*map(int, names)]
    groups: dict[str, Sequence[Direction]] = {}
    for organ, directions in (("Muscle", MUSCLE), ("Breast", BREAST)):
        groups |= {f"{source}→{target}": [(source, target)] for source, target in directions}
        groups[f"{organ}, mean"] = directions
        groups[f"{organ}, on the source"] = sorted({(source, source) for source, _ in directions})
    # Source by source, so that each model is converted once.
    pairs = sorted({each for group in groups.values() for each in group})
    for seed, (source, target) in product(seeds, pairs):
        for method in methods_for(source, target):
            if method != RETRAINED:
                scored(method, Trial(work, source, target, seed))
    rows = {
        title: {
            method: {each: figures(work, group, seeds, method, each) for each in PRECISIONS}
            for method in methods_for(*group[0])
        }
        for title, group in groups.items()
    }
    save("alignment", rows)


if __name__ == "__main__":
    run(main, map(str, SEEDS), __doc__)
