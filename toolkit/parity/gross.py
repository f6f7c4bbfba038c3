"""The frames whose answer is plainly wrong, though the reference itself is sure of them."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from ustk.data.samples import Example
from ustk.export.pipeline import Pipeline
from ustk.parity.comparison import Comparison, compare
from ustk.parity.yardstick import Yardstick
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import Tensors

OFFSETS = (0, 1, -1, 0)  # grey levels, each with its own noise of one level
STEADY = 0.2  # of a gross error: the most that noise may move a stable frame's answer
# A changed answer is no near tie if its logits moved this many times as far as most frames' did.
OUTLYING, MOST_FRAMES, LEAST_DRIFT = 5, 0.9, 0.02


def suspects(frames: Sequence[Comparison], yardstick: Yardstick) -> set[int]:
    """The places of those that are wrong, unless the reference proves unstable on them."""
    usual = np.quantile(np.nan_to_num([frame.drift for frame in frames]), MOST_FRAMES)
    return {
        place
        for place, frame in enumerate(frames)
        if (
            not frame.tied
            and (yardstick.grossness(frame.final) > 1 or (frame.flipped and frame.firm))
        )
        or (not frame.same_answer and frame.drift > OUTLYING * max(usual, LEAST_DRIFT))
    }


def _noisy(frame: Frame) -> Iterator[Frame]:
    rng = np.random.default_rng(0)
    for offset in OFFSETS:
        yield np.rint(frame + rng.normal(offset, 1, frame.shape)).clip(0, 255).astype(np.uint8)


def is_stable(
    example: Example, reference: Pipeline, answer: Callable[[Frame], Tensors], yardstick: Yardstick
) -> bool:
    """Whether one grey level of noise barely moves its answer."""
    clean = answer(example.frame)
    moves = (compare(reference, example, clean, answer(f)) for f in _noisy(example.frame))
    return all(
        move.same_answer and not move.flipped and yardstick.grossness(move.final) < STEADY
        for move in moves
    )


def stable_among(
    places: set[int],
    examples: Iterable[Example],
    reference: Pipeline,
    answer: Callable[[Frame], Tensors],
    yardstick: Yardstick,
) -> Iterator[int]:
    for place, example in zip(range(max(places, default=-1) + 1), examples, strict=False):
        if place in places and is_stable(example, reference, answer, yardstick):
            yield place
