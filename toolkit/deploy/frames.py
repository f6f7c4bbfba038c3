"""The frames of `train` that an export learns from."""

from collections.abc import Iterable, Iterator

import numpy as np

from ustk.data.dataset import Dataset
from ustk.data.variants import COUNTS, at_most, with_variants
from ustk.export.tracing import TracedPipeline
from ustk.phantoms.styles import STYLES
from ustk.runtimes.resize import Frame

MAX_CALIBRATION_FRAMES = 256
RESTYLED_EVERY = 3


def restyled(frames: Iterable[Frame], style: str) -> Iterator[Frame]:
    """Each frame, and some again in the style that a model is made for."""
    rng = np.random.default_rng(0)
    for index, frame in enumerate(frames):
        yield frame
        if style != "cart" and index % RESTYLED_EVERY == 0:
            yield STYLES[style](frame, rng)


def calibration_frames(traced: TracedPipeline, dataset: Dataset) -> Iterator[Frame]:
    """Frames of `train` and variants of them, since a range must also hold a brighter frame."""
    # A stage that reads several candidates of each frame has seen enough the sooner.
    most = max(MAX_CALIBRATION_FRAMES // traced.batch, COUNTS.calibration)
    samples = at_most(dataset.split("train"), 3 * most // 4)
    count = min(max(2 * len(samples), COUNTS.calibration), most)
    return restyled((each.frame for each in with_variants(samples, count)), traced.pipeline.style)
