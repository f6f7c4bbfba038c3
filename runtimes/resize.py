"""The one resize that training, calibration, the gate and the device all use."""

import threading
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ustk.runtimes.errors import BadInput

Frame = NDArray[np.uint8]  # grey (height, width), or RGB (height, width, 3)
Places = list[NDArray[np.intp]]

BAND_VALUES = 1 << 16  # a band this small stays in the cache


class _Scratch(threading.local):
    """Kept between frames, since new arrays would need new pages from the system each time."""

    def __init__(self) -> None:
        self.values = np.empty((2, BAND_VALUES), np.float32)


_scratch = _Scratch()


@lru_cache(maxsize=64)
def _taps(source: int, target: int, channels: int = 1) -> tuple[Places, Places, NDArray[Any]]:
    """For each channel, the places of the values before and after. Then the share of the second."""
    position = np.clip((np.arange(target) + 0.5) * source / target - 0.5, 0, source - 1)
    before = position.astype(np.intp)
    after, share = np.minimum(before + 1, source - 1), (position - before).astype(np.float32)
    starts, ends = ([each * channels + c for c in range(channels)] for each in (before, after))
    return starts, ends, share


def _blend(start: NDArray[np.float32], end: NDArray[np.float32], share: NDArray[Any]) -> None:
    """In place, into `end`."""
    end -= start
    end *= share
    end += start


def resize(image: NDArray[Any], shape: tuple[int, ...]) -> NDArray[np.float32]:
    """Bilinear, with half-pixel centres and no antialiasing (Pillow's bilinear antialiases).

    `shape` starts with the height and width. Each channel of a colour image is resized alone.
    """
    planes = _planes(image, *shape[:2])
    return planes[0] if image.ndim == 2 else planes.transpose(1, 2, 0)


def _planes(image: NDArray[Any], height: int, width: int) -> NDArray[np.float32]:
    """The resized image, with its channels first."""
    image = np.atleast_3d(image)
    if image.shape[:2] == (height, width):
        return np.ascontiguousarray(image.transpose(2, 0, 1), dtype=np.float32)
    result = np.empty((image.shape[2], height, width), np.float32)
    (above,), (below,), down = _taps(image.shape[0], height)
    lefts, rights, across = _taps(image.shape[1], width, image.shape[2])
    image = np.ascontiguousarray(image.reshape(len(image), -1))
    length, widest = image.shape[1], max(image.shape[1], width)
    first, second = _scratch.values if widest <= BAND_VALUES else np.empty((2, widest), np.float32)
    step = len(first) // widest
    for top in range(0, height, step):
        band, count = slice(top, top + step), min(step, height - top)
        upper, rows = (each[: count * length].reshape(-1, length) for each in (first, second))
        upper[...], rows[...] = image.take(above[band], 0), image.take(below[band], 0)
        _blend(upper, rows, down[band, None])
        for done, left, right in zip(result[:, band], lefts, rights, strict=True):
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
    planes = _planes(frame, *shape[2:])[None]
    return planes.repeat(3, axis=1) if colour and frame.ndim == 2 else planes
