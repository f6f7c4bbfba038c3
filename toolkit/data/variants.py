"""Flips, shifts and gain changes that bring a small set up to a size worth judging on."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ustk.data.colour import with_colour
from ustk.data.samples import Example, Sample

MAX_SHIFT = 0.06
MAX_GAIN = 1.25

Item = TypeVar("Item")


@dataclass
class FrameCounts:
    """How many frames a job makes for itself. No option lowers them; quick tests do."""

    judged: int = 200  # by the gate, a choice or a threshold
    emulated: int = 8  # of the gate's, at seconds each
    calibration: int = 64
    compression: int = 192  # for each pass of its statistics
    phantoms: int = 128
    rejector: int = 5000  # of each sort that it tells apart


COUNTS = FrameCounts()


def frame_hash(frame: NDArray[np.uint8]) -> str:
    """What a report calls a frame. It is of the pixels, so it tells nothing of a file's name."""
    return f"frame-{hashlib.sha256(frame.tobytes()).hexdigest()[:12]}"


def at_most(items: Sequence[Item], count: int) -> Sequence[Item]:
    """Evenly spaced items, to bring a large set down."""
    return items[:: -(-len(items) // count)]


def with_variants(
    samples: Sequence[Sample], count: int | None = None, *, paint: bool = True, seed: int = 0
) -> Iterator[Example]:
    """Every sample, then seeded variants of each in turn until there are `count` frames.

    For a colour model, frames with added colour follow if too few of those have colour.
    """
    examples = _varied(samples, COUNTS.judged if count is None else count, seed)
    return with_colour(examples) if paint and samples[0].colour else examples


def _varied(samples: Sequence[Sample], count: int, seed: int) -> Iterator[Example]:
    kept: list[Example] = []
    for index in range(max(count, len(samples))):
        turn, place = divmod(index, len(samples))
        example = kept[place] if turn else replace(samples[place].load(), origin=place)
        if not turn and index + len(samples) < count:
            kept.append(example)
        rng = np.random.default_rng(index + (seed << 32))
        yield vary(example, rng, flip=turn % 2 == 1) if turn else example


def vary(example: Example, rng: np.random.Generator, *, flip: bool) -> Example:
    height, width = example.frame.shape[:2]
    down, right = (round(rng.uniform(-MAX_SHIFT, MAX_SHIFT) * side) for side in (height, width))
    gain = MAX_GAIN ** rng.uniform(-1, 1)
    rows = np.clip(np.arange(height) - down, 0, height - 1)
    columns = np.clip(np.arange(width) - right, 0, width - 1)

    def move(image: NDArray[Any]) -> NDArray[Any]:
        return (image[:, ::-1] if flip else image)[rows].take(columns, axis=1)

    return replace(
        example,
        # Which landmark a flip turns each into is not always known.
        points=None if flip or example.points is None else np.add(example.points, (right, down)),
        frame=np.rint(np.clip(move(example.frame) * gain, 0, 255)).astype(np.uint8),
        label=None if example.label is None else move(example.label),
        values=None,  # a true value may be a place or a brightness
        variant=f"{'flipped, ' if flip else ''}shifted {right:+d},{down:+d}, gain {gain:.2f}",
    )
