"""Finding colour in data, and adding it where a colour model would otherwise meet too little."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import cycle

import numpy as np
from PIL import Image, ImageColor

from ustk.data.readers.greys import coloured_pixels, has_colour, luminance
from ustk.data.samples import Example, Sample
from ustk.progress import track
from ustk.runtimes.resize import Frame, resize

GREYS_TO_A_COLOUR = 3  # at most, so that a mean cannot hide what goes wrong in colour
MOST_KEPT = 64  # grey frames, and as many with colour
FLOW_CELLS = 8  # across a frame


def first_in_colour(samples: Sequence[Sample]) -> Sample | None:
    def in_colour(sample: Sample) -> bool:
        return has_colour(replace(sample, colour=True, mask=None).load().frame)

    return next(filter(in_colour, track(samples, "Looking for colour")), None)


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


def with_colour_of(frame: Frame, donor: Frame) -> Frame:
    """Copy-paste augmentation, of whatever the donor shows in colour."""
    size = frame.shape[1::-1]
    fitted = np.asarray(Image.fromarray(donor).resize(size, Image.Resampling.NEAREST))
    return np.where(coloured_pixels(fitted)[..., None], fitted, np.atleast_3d(frame))


def with_colour(examples: Iterable[Example]) -> Iterator[Example]:
    """The examples, then grey ones with colour added, until a quarter of all have it.

    It is the others' own, which is what the model will meet. If none has any, it is painted.
    """
    rng, counts = np.random.default_rng(0), Counter[bool]()
    kept: dict[bool, list[Example]] = {False: [], True: []}  # by whether they have colour
    for example in examples:
        yield example
        counts[kind := has_colour(example.frame)] += 1
        if len(kept[kind]) < MOST_KEPT:
            kept[kind].append(example)
        elif (place := rng.integers(counts[kind])) < MOST_KEPT:  # reservoir sampling
            kept[kind][place] = example
    missing, donors = -(-counts[False] // GREYS_TO_A_COLOUR) - counts[True], kept[True]
    for number, grey in zip(range(missing), cycle(kept[False])):
        if donors:
            frame = with_colour_of(grey.frame, donors[number % len(donors)].frame)
        else:
            frame = with_flow(grey.frame, rng)
        added = f"{'pasted colour' if donors else 'painted flow'} {number}"
        # It has no label, since colour can change what is true of a frame.
        yield Example(
            grey.name,
            grey.subject,
            frame,
            spacing_mm=grey.spacing_mm,
            variant=", ".join(filter(None, (grey.variant, added))),
            aspect=grey.aspect,
            origin=grey.origin,
        )
