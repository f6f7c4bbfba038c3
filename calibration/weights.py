"""Rounding a convolution's weights to 8 bits."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

LARGEST = 127


def round_kernels(steps: NDArray[Any]) -> NDArray[Any]:
    """Round [out, in, height, width] so that each kernel keeps its sum, to within a half.

    Neighbouring activations are alike, so it is a kernel's summed error that reaches the output.
    The taps that were closest to a tie are the ones rounded the other way.
    """
    taps = steps.reshape(*steps.shape[:2], -1)
    rounded = np.rint(taps)
    owed = np.rint((taps - rounded).sum(-1, keepdims=True))
    rank = ((rounded - taps) * np.sign(owed)).argsort(-1).argsort(-1)
    rounded += np.sign(owed) * (rank < np.abs(owed))
    return rounded.clip(-LARGEST, LARGEST).reshape(steps.shape)


def on_int8_grid(weights: NDArray[np.float32]) -> NDArray[np.float32]:
    """Float weights that a per-channel symmetric quantizer stores with no further error."""
    largest = np.abs(weights).max(axis=tuple(range(1, weights.ndim)), keepdims=True)
    scale = np.where(largest > 0, largest / LARGEST, 1)
    return (round_kernels(weights / scale) * scale).astype(np.float32)
