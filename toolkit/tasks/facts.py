"""What tasks say about a frame."""

from collections.abc import Sequence
from typing import NamedTuple

from ustk.runtimes.runner import Tensors

Facts = dict[str, float]

# By the name of a limit, a value for each thing that must meet it. NaN where a frame cannot tell.
Agreement = dict[str, list[float]]

CANDIDATE, RAW = "candidate_", "raw_"


class Measured(NamedTuple):
    value: float | None  # None where the model rejected its input
    truth: float


class Rated(NamedTuple):
    pairs: Sequence[tuple[float, float]]  # the true class and the chosen one
    classes: int
    chances: Sequence[Sequence[float]] = ()  # of each class


def candidates_in(pool: Tensors, prefix: str = CANDIDATE) -> list[Tensors]:
    """The detector's outputs for each of an aligner's candidates. Other models have none."""
    stacks = {n.removeprefix(prefix): v for n, v in pool.items() if n.startswith(prefix)}
    rows = zip(*(values[:, None] for values in stacks.values()), strict=True)
    return [dict(zip(stacks, row, strict=True)) for row in rows]


def paired_readings(first: Tensors, second: Tensors) -> list[tuple[Tensors, Tensors]]:
    """Of the raw frame and of each candidate. There are none unless both pools hold them."""
    ours, theirs = ([*candidates_in(p, RAW), *candidates_in(p)] for p in (first, second))
    return list(zip(ours, theirs, strict=True)) if ours and theirs else []


def without_readings(pool: Tensors) -> Tensors:
    return {name: values for name, values in pool.items() if not name.startswith((CANDIDATE, RAW))}
