"""From colour to grey, and from more than 8 bits to 8."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ustk.runtimes.errors import BadInput
from ustk.runtimes.resize import Frame

NEAR_GREY = 2  # levels of colour that compression leaves in grey
SETTLE_BITS = "Say how many bits it uses, with `run --bits N` or a 'bits' column in labels.csv."


def luminance(colours: NDArray[np.uint8]) -> Frame:
    return colours if colours.ndim == 2 else np.asarray(Image.fromarray(colours).convert("L"))


def shown(values: NDArray[np.uint8], colour: bool) -> Frame:
    """With `colour` it stays as it is, grey or RGB."""
    return values if colour else luminance(values)


def has_colour(frame: Frame) -> bool:
    """Many files store a grey frame in three channels."""
    return frame.ndim == 3 and bool(coloured_pixels(frame).any())


def coloured_pixels(frame: Frame) -> NDArray[np.bool_]:
    red, green, blue = np.moveaxis(frame, 2, 0)
    spread = np.maximum(np.maximum(red, green), blue) - np.minimum(np.minimum(red, green), blue)
    return spread > 2 * NEAR_GREY  # either way from grey


def top_byte(values: NDArray[Any], bits: int) -> NDArray[np.uint8]:
    """Exact for 8-bit greys that were widened, whether by scaling or by shifting."""
    if bits < 8:
        return np.rint(values * (255 / (2**bits - 1))).astype(np.uint8)
    return (values >> (bits - 8)).astype(np.uint8)


class Depth:
    """How many bits a file's pixels use, which is often fewer than it stores.

    The first frame that is not black settles it, so that every frame has one scale.
    """

    def __init__(self, path: Path, given: int | None) -> None:
        self._path, self._given, self._used = path, given, 0

    def to_8_bits(self, values: NDArray[Any], stored: int = 16) -> NDArray[np.uint8]:
        if stored <= 8:
            return top_byte(values, stored)
        brightest = int(values.max())
        if brightest and not self._used:
            self._used = self._bits_used(values, brightest, stored)
        if brightest >> self._used:
            raise BadInput(
                f"{self._path} has {stored}-bit pixels that reach {brightest}, so their scale is "
                f"ambiguous. {SETTLE_BITS}"
            )
        return top_byte(values, self._used or stored)

    def _bits_used(self, values: NDArray[Any], brightest: int, stored: int) -> int:
        """0 where nothing shows it."""
        if self._given and not brightest >> self._given:
            return self._given
        # A header that says 10 or 12 bits means it, where 16 may be only the size of a word.
        if brightest >> (15 if stored == 16 else stored - 4) or not (values % 257).any():
            return stored
        if brightest < 256:
            return 8
        ones = int(np.bitwise_or.reduce(values, axis=None))
        shift = min((ones & -ones).bit_length() - 1, stored - 8)  # low bits that are never set
        return 8 + shift if brightest >> shift < 256 else 0
