"""Dealing subjects into train, val and test."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ustk.data.copies import joined_subjects, signature
from ustk.data.samples import Sample
from ustk.progress import track
from ustk.runtimes.errors import BadInput, UstkError

SHARES = {"train": 0.5, "val": 0.2, "test": 0.3}


def of_split(samples: Sequence[Sample], name: str) -> list[Sample]:
    name = name.lower()
    if name not in (*SHARES, "all"):
        raise BadInput(f"there is no split {name!r}. Choose from: train, val, test, all")
    return [sample for sample in samples if name in (sample.split, "all")]


def with_splits(samples: list[Sample]) -> list[Sample]:
    """Divide the subjects that have no split. A missing `val` is taken from `train`."""
    if samples[0].split is None:
        dealt, shares = samples, SHARES
    elif all(sample.split != "val" for sample in samples):
        dealt, shares = [s for s in samples if s.split == "train"], {"train": 0.8, "val": 0.2}
    else:
        return samples
    joined = _joined_by_copies(dealt)
    splits = divide(set(joined.values()), shares)
    if len(splits) == 1 and "test" in shares:
        splits = dict.fromkeys(splits, "test")  # where the gate can say what is wrong with it
    return [
        replace(sample, subject=(subject := joined[sample.subject]), split=splits[subject])
        if sample.subject in joined
        else sample
        for sample in samples
    ]


def _joined_by_copies(samples: Sequence[Sample]) -> dict[str, str]:
    """Each subject's name, once those that share a near-copy are one."""
    subjects, signatures = [], []
    for sample in track(samples, "Finding near-copies"):
        with suppress(UstkError):  # loading it will name the fault
            signatures.append(signature(replace(sample, mask=None).load().frame))
            subjects.append(sample.subject)
    joined = joined_subjects(subjects, signatures) if subjects else []
    return {s.subject: s.subject for s in samples} | dict(zip(subjects, joined, strict=True))


def divide(subjects: set[str], shares: dict[str, float]) -> dict[str, str]:
    """Deal subjects into splits, in an order that depends on their names alone."""
    order = sorted(subjects, key=lambda name: hashlib.sha256(ascii(name).encode()).digest())
    ends = np.cumsum(list(shares.values())) * len(order)
    places = np.searchsorted(ends, np.arange(len(order)) + 0.5)
    return {subject: list(shares)[place] for subject, place in zip(order, places, strict=True)}
