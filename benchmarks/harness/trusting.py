"""TRUST in the alignment benchmark: its default training, with few of the target's labels."""

from dataclasses import replace

import numpy as np

from harness import public
from harness.aligning import Entrant, Trial, dataset
from ustk.data.dataset import Dataset
from ustk.families.base import front_end_of, paired, train_model
from ustk.models.config import CONFIG
from ustk.models.store import Model, load_model

LABELS = 20


def few_labels(whole: Dataset, seed: int, count: int = LABELS) -> Dataset:
    """The train split alone, of which so many frames keep their labels. `val` would add more."""
    train = whole.split("train")
    kept = np.random.default_rng(seed).permutation(len(train))[:count]
    samples = [s if n in kept else replace(s, mask=None, row=None) for n, s in enumerate(train)]
    return replace(whole, samples=samples)


def generator(trial: Trial) -> Model:
    folder = trial.work / f"trust-{trial.source}-{trial.target}-{trial.seed}"
    if not (folder / CONFIG).exists():
        few = few_labels(dataset(trial.target), trial.seed)
        given = {"detector": trial.detector, "known": public(trial.source), "seed": trial.seed}
        train_model("trust", few, folder, resume=True, **given)
    return load_model(folder)


def pair(trial: Trial) -> Model:
    front = generator(trial)
    return paired(front, front_end_of(front).load_detector(trial.detector))


def trust(trial: Trial) -> Entrant:
    return Entrant(pair(trial).pipeline(), dataset(trial.target))
