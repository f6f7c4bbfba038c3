"""The one resize that training, calibration, the gate and the device all use."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ustk.runtimes.errors import BadInput

Frame = NDArray[np.uint8]
Indices = NDArray[np.intp]

# A band this small stays in the cache, and its arrays need no new pages from the system.
BAND_VALUES = 30_000


@lru_cache(maxsize=64)
def _taps(source: int, target: int) -> tuple[Indices, Indices, NDArray[Any]]:
    position = np.clip((np.arange(target) + 0.5) * source / target - 0.5, 0, source - 1)
    before = position.astype(np.intp)
    return before, np.minimum(before + 1, source - 1), (position - before).astype(np.float32)


def _blend(
    image: NDArray[Any], first: Indices, second: Indices, share: NDArray[Any], axis: int
) -> NDArray[np.float32]:
    # "wrap" spares a bounds check on every pixel.
    start = image.take(first, axis, mode="wrap").astype(np.float32, copy=False)
    end = image.take(second, axis, mode="wrap").astype(np.float32, copy=False)
    end -= start
    end *= share
    end += start
    return end


def resize(image: NDArray[Any], shape: tuple[int, ...]) -> NDArray[np.float32]:
    """Bilinear, with half-pixel centres and no antialiasing (Pillow's bilinear antialiases)."""
    if image.shape == shape:
        return np.ascontiguousarray(image, dtype=np.float32)
    image, result = np.ascontiguousarray(image), np.empty(shape, np.float32)
    above, below, down = _taps(image.shape[0], shape[0])
    across = _taps(image.shape[1], shape[1])
    height = max(BAND_VALUES // max(image.shape[1], shape[1]), 1)
    for top in range(0, shape[0], height):
        band = slice(top, top + height)
        rows = _blend(image, above[band], below[band], down[band, None], axis=0)
        result[band] = _blend(rows, *across, axis=1)
    return result


def require_shape(frame: Frame, shape: tuple[int, ...], name: str = "the frame") -> None:
    if frame.shape != shape:
        raise BadInput(
            f"{name} is {frame.shape[1]}x{frame.shape[0]}, "
            f"but this model was made for frames of {shape[1]}x{shape[0]}"
        )


def to_input(frame: Frame, shape: tuple[int, ...], *, exact: bool = False) -> NDArray[np.float32]:
    """An 8-bit grey frame as a model's input tensor."""
    frame = np.asarray(frame)
    if frame.dtype != np.uint8:
        raise BadInput(
            f"a frame must be 8-bit (uint8, 0 to 255), but this one is {frame.dtype}. "
            "Scale it to 0 to 255 and convert it: a wrong scale would change the answers."
        )
    if frame.ndim != 2 or frame.size == 0:
        raise BadInput(
            f"a frame must be grey, of shape (height, width), but this one is {frame.shape}"
        )
    if exact:
        require_shape(frame, shape[2:])
    return resize(frame, shape[2:])[None, None]
