"""Finding colour in data, and painting it where a colour model would otherwise meet too little."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import cycle

import numpy as np
from PIL import ImageColor

from ustk.data.dataset import Example, Sample
from ustk.data.readers.greys import has_colour, luminance
from ustk.progress import track
from ustk.runtimes.resize import Frame, resize

GREYS_TO_A_COLOUR = 3  # at most, so that a mean cannot hide what goes wrong in colour
MOST_KEPT = 64  # frames to paint on
FLOW_CELLS = 8  # across a frame


def first_in_colour(samples: Sequence[Sample]) -> Sample | None:
    looked_at = track(samples, "Looking for colour")
    return next((s for s in looked_at if has_colour(replace(s, colour=True).load().frame)), None)


def with_flow(frame: Frame, rng: np.random.Generator) -> Frame:
    """Patches of colour, as Doppler draws flow: one hue towards the probe, and its opposite away.

    Scanners' colour maps differ, so the hue is any.
    """
    grey, hue = luminance(frame), int(rng.integers(360))
    towards, away = (ImageColor.getrgb(f"hsv({h % 360}, 90%, 100%)") for h in (hue, hue + 180))
    velocity = resize(rng.standard_normal((FLOW_CELLS, FLOW_CELLS)), grey.shape)[..., None]
    speed = np.abs(velocity) / np.abs(velocity).max()
    flow = np.where(velocity > 0, towards, away) * speed
    flows = speed >= np.quantile(speed, rng.uniform(0.7, 0.95))
    return np.where(flows, np.rint(flow), grey[..., None]).astype(np.uint8)


def with_colour(examples: Iterable[Example]) -> Iterator[Example]:
    """The examples, then painted copies of grey ones until a quarter of all have colour."""
    rng, kept = np.random.default_rng(0), list[Example]()
    greys = coloured = 0
    for example in examples:
        yield example
        if has_colour(example.frame):
            coloured += 1
            continue
        greys += 1
        if len(kept) < MOST_KEPT:
            kept.append(example)
        elif (place := rng.integers(greys)) < MOST_KEPT:  # reservoir sampling
            kept[place] = example
    missing = -(-greys // GREYS_TO_A_COLOUR) - coloured
    for number, grey in zip(range(missing), cycle(kept)):
        # It has no label, since flow can change what is true of a frame.
        yield Example(
            grey.name,
            grey.subject,
            with_flow(grey.frame, rng),
            spacing_mm=grey.spacing_mm,
            variant=", ".join(filter(None, (grey.variant, f"painted flow {number}"))),
            aspect=grey.aspect,
            origin=grey.origin,
        )
