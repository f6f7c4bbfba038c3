"""Scanner styles, which apply to phantoms and to real frames alike."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter

Frame = NDArray[np.uint8]


def cart(frame: Frame, rng: np.random.Generator) -> Frame:
    """The reference style: the frame as it is."""
    return frame


def handheld(frame: Frame, rng: np.random.Generator) -> Frame:
    """Redraw a cart scanner's frame with a wider beam, less penetration and a darker grey map.

    Published results are measured on these constants, and a test pins them.
    """
    scale = np.array(frame.shape) / 256
    depth = np.linspace(0, 1, frame.shape[0])[:, None]
    blurred = gaussian_filter(frame.astype(float), scale * (0.65, 1.15))
    blurred += 0.85 * (blurred - gaussian_filter(blurred, scale * (2, 0)))  # edge enhancement
    speckle = gaussian_filter(rng.standard_normal(frame.shape), scale * (0.6, 1.0))
    gain = rng.uniform(0.85, 1.15) * np.interp(depth, (0, 0.17, 0.4, 1), (0.62, 0.97, 0.84, 0.46))
    grey = gain * blurred * (1 + 0.04 * speckle / (speckle.std() + 1e-9)) - (4 + 14 * depth)
    return np.rint(np.clip(215 * np.tanh(grey / 195), 0, 255)).astype(np.uint8)


STYLES: dict[str, Callable[[Frame, np.random.Generator], Frame]] = {
    "cart": cart,
    "handheld": handheld,
}
