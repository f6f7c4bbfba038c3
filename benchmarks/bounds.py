"""How often each of the gate's 95% bounds holds, where the true agreement is known.

python benchmarks/bounds.py
A subject's frames share 60% of their variance, and subjects have 1 to 7 frames.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from harness import save
from numpy.typing import NDArray
from scipy.stats import norm

from ustk.bounds import difference_bound, mean_bound, rank_bound, rate_bound
from ustk.stats import rank_correlation

SHARED, DRAWS, SUBJECTS = 0.6, 1000, (12, 50, 200)

Normal = Callable[[], NDArray[Any]]  # a standard normal value for each frame
Draw = Callable[[Normal, list[str]], tuple[float, Callable[[], float]]]  # an error, and its bound


def mean_of(shape: Callable[[NDArray[Any]], NDArray[Any]]) -> Draw:
    def draw(normal: Normal, subjects: list[str]) -> Any:
        errors = shape(normal())
        return errors.mean(), lambda: mean_bound(errors, subjects)

    return draw


def rate_of(share: float) -> Draw:
    def draw(normal: Normal, subjects: list[str]) -> Any:
        events = normal() > norm.isf(share)
        return events.mean(), lambda: rate_bound(events, subjects)

    return draw


def accuracy_drop(normal: Normal, subjects: list[str]) -> Any:
    margin = normal() + 0.8
    before, after = margin > 0, margin + 0.3 * normal() > 0.05
    return before.mean() - after.mean(), lambda: difference_bound(before, after, subjects)


def rank(normal: Normal, subjects: list[str]) -> Any:
    first = normal()
    second = first + 0.15 * normal()
    return 1 - rank_correlation(first, second), lambda: 1 - rank_bound(first, second, subjects)


KINDS: dict[str, Draw] = {
    "Dice, and other skewed means": mean_of(lambda z: 0.01 * np.exp(0.7 * z)),
    "Drop in Dice, and flicker": mean_of(lambda z: 0.002 + 0.01 * np.sinh(z)),
    "Flips and classes, 2% changed": rate_of(0.02),
    "Flips and classes, 10% changed": rate_of(0.1),
    "Drop in accuracy": accuracy_drop,
    "Uncertainty's rank": rank,
}


def coverage(draw: Draw, count: int, draws: int = DRAWS) -> float:
    rng = np.random.default_rng(count)

    def sample(count: int) -> Any:
        owners = np.repeat(np.arange(count), rng.integers(1, 8, count))

        def normal() -> NDArray[Any]:
            shared, own = rng.normal(size=count)[owners], rng.normal(size=len(owners))
            return SHARED**0.5 * shared + (1 - SHARED) ** 0.5 * own

        return draw(normal, [*map(str, owners)])

    truth = sample(200_000)[0]
    return float(np.mean([sample(count)[1]() >= truth for _ in range(draws)]))


if __name__ == "__main__":
    rows = {name: {str(n): coverage(draw, n) for n in SUBJECTS} for name, draw in KINDS.items()}
    print(rows)
    save("bounds", rows)
