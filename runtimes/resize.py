"""The one resize that training, calibration, the gate and the device all use."""

import threading
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ustk.runtimes.errors import BadInput

Frame = NDArray[np.uint8]  # grey (height, width), or RGB (height, width, 3)
Indices = NDArray[np.intp]

BAND_VALUES = 1 << 16  # a band this small stays in the cache


class _Scratch(threading.local):
    """Kept between frames, since new arrays would need new pages from the system each time."""

    def __init__(self) -> None:
        self.values = np.empty((2, BAND_VALUES), np.float32)


_scratch = _Scratch()


@lru_cache(maxsize=64)
def _taps(source: int, target: int) -> tuple[Indices, Indices, NDArray[Any]]:
    position = np.clip((np.arange(target) + 0.5) * source / target - 0.5, 0, source - 1)
    before = position.astype(np.intp)
    return before, np.minimum(before + 1, source - 1), (position - before).astype(np.float32)


def _blend(start: NDArray[np.float32], end: NDArray[np.float32], share: NDArray[Any]) -> None:
    """In place, into `end`."""
    end -= start
    end *= share
    end += start


def resize(image: NDArray[Any], shape: tuple[int, ...]) -> NDArray[np.float32]:
    """Bilinear, with half-pixel centres and no antialiasing (Pillow's bilinear antialiases).

    `shape` starts with the height and width. Each channel of a colour image is resized alone.
    """
    shape = shape[:2]
    if image.ndim == 3:
        return np.stack([resize(plane, shape) for plane in image.transpose(2, 0, 1)]).transpose(
            1, 2, 0
        )
    if image.shape == shape:
        return np.ascontiguousarray(image, dtype=np.float32)
    image, result = np.ascontiguousarray(image), np.empty(shape, np.float32)
    above, below, down = _taps(image.shape[0], shape[0])
    left, right, across = _taps(image.shape[1], shape[1])
    width, widest = image.shape[1], max(image.shape[1], shape[1])
    first, second = _scratch.values if widest <= BAND_VALUES else np.empty((2, widest), np.float32)
    height = len(first) // widest
    for top in range(0, shape[0], height):
        band = slice(top, top + height)
        done = result[band]
        upper, rows = (each[: len(done) * width].reshape(-1, width) for each in (first, second))
        upper[...], rows[...] = image.take(above[band], 0), image.take(below[band], 0)
        _blend(upper, rows, down[band, None])
        # "wrap" spares a bounds check on every pixel.
        start = rows.take(left, 1, first[: done.size].reshape(done.shape), "wrap")
        _blend(start, rows.take(right, 1, done, "wrap"), across)
    return result


def require_shape(frame: Frame, shape: tuple[int, ...], name: str = "the frame") -> None:
    if frame.shape[:2] != shape[:2]:
        raise BadInput(
            f"{name} is {frame.shape[1]}x{frame.shape[0]}, "
            f"but this model was made for frames of {shape[1]}x{shape[0]}"
        )


def to_input(frame: Frame, shape: tuple[int, ...], *, exact: bool = False) -> NDArray[np.float32]:
    """An 8-bit frame as a model's input tensor. Grey is repeated for a model that takes colour."""
    frame = np.asarray(frame)
    if frame.dtype != np.uint8:
        raise BadInput(
            f"a frame must be 8-bit (uint8, 0 to 255), but this one is {frame.dtype}. "
            "Scale it to 0 to 255 and convert it: a wrong scale would change the answers."
        )
    colour = shape[1] == 3
    if not (frame.ndim == 2 or (colour and frame.shape[2:] == (3,))) or frame.size == 0:
        rgb = " or RGB, of shape (height, width, 3)," if colour else ""
        raise BadInput(
            f"a frame must be grey, of shape (height, width),{rgb} but this one is {frame.shape}"
        )
    if exact:
        require_shape(frame, shape[2:])
    resized = resize(frame, shape[2:])
    if frame.ndim == 3:
        return resized.transpose(2, 0, 1)[None]  # which is how it lies in memory
    return resized[None, None].repeat(3, axis=1) if colour else resized[None, None]
