"""What a user could do about another scanner with no model at all."""

from collections.abc import Callable

import numpy as np

from ustk.data.dataset import Sample
from ustk.runtimes.resize import Frame


def histogram_matcher(samples: list[Sample]) -> Callable[[Frame], Frame]:
    def ranks(counts: np.ndarray) -> np.ndarray:
        return (np.cumsum(counts) - counts / 2) / counts.sum()

    wanted = ranks(sum(np.bincount(s.load().frame.ravel(), minlength=256) for s in samples))

    def match(frame: Frame) -> Frame:
        found = ranks(np.bincount(frame.ravel(), minlength=256))
        return np.rint(np.interp(found, wanted, np.arange(256))).astype(np.uint8)[frame]

    return match
