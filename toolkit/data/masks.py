"""Reading a mask, in whatever numbers or colours it was saved."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ustk.data.frames import kind_of
from ustk.data.readers.pictures import stored_pages
from ustk.data.readers.volumes import stored_slices
from ustk.runtimes.errors import BadInput, UstkError

ANY = "any"  # as a mask's value: whatever is not its background
FEW = 16  # values. A mask with more has soft edges, or has been through JPEG.
RIPPLE = 0.15  # of the contrast, by which a soft mask strays from its two levels
LEAST_BORDER, ABOUT_HALF = 0.25, 0.4  # of the edge. A lesion can hold half of it.
LEAST_BLENDED = 5  # values, in an edge that was resized
LEAST_CONTRAST = 32  # below it, values are class numbers
SETTLE = "Say what is inside in a 'mask_value' column: numbers, #rrggbb or 'any'."
LEVEL = re.compile(r"\d{1,9}(\.0*)?|#[0-9a-f]{6}")

Mask = NDArray[np.bool_]


def _pages(path: Path, *, indices: bool = False) -> Iterator[NDArray[Any]]:
    """Each as [rows, columns, channels]."""
    if (kind := kind_of(path)) == "volume":
        if (slices := stored_slices(path)).shape[3:] not in ((), (3,)):
            raise BadInput(f"{path} holds several layers of masks. Export it as one label map.")
        return map(np.atleast_3d, slices)
    if kind != "picture":
        raise BadInput(f"{path} is not a picture or a NIfTI, NRRD or MetaImage file, as a mask is")
    return map(np.atleast_3d, stored_pages(path, indices=indices))


def mask_page(path: Path, index: int | None, *, indices: bool = False) -> NDArray[Any]:
    """`index` is the frame's, for a file with a mask of each."""
    pages = _pages(path, indices=indices)
    first, second = next(pages), next(pages, None)
    if second is None or index == 0:
        return first
    if index is None:
        raise BadInput(f"{path} holds several masks, and its image is one frame")
    if (page := second if index == 1 else next(islice(pages, index - 2, None), None)) is None:
        raise BadInput(f"{path} has no mask of frame {index}")
    return page


def without_alpha(values: NDArray[Any]) -> NDArray[Any]:
    """With transparency as black."""
    if values.shape[2] != 4:
        return values
    colours, alpha = values[..., :3], values[..., 3:]
    if alpha.min() == alpha.max():
        return colours if alpha.any() else alpha
    if not np.ptp(colours[alpha[..., 0] > 0], axis=0).any():
        return alpha  # one ink, which may be black
    return np.rint(alpha / alpha.max() * colours)


def _distinct(pixels: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """Of rows of channels, with their counts. NumPy's own `axis` takes many times as long."""
    keys = pixels @ 65536.0 ** np.arange(pixels.shape[1]) if pixels.shape[1] > 1 else pixels[:, 0]
    _, first, counts = np.unique(keys, return_index=True, return_counts=True)
    return pixels[first], counts


def levels_in(values: NDArray[Any]) -> NDArray[Any]:
    """Every value of a page. Only the pixels where a row changes need to be sorted."""
    changes = (values[:, 1:] != values[:, :-1]).any(axis=2)
    return _distinct(np.concatenate([values[:, 0], values[:, 1:][changes]]))[0].astype(np.float32)


def _flat(values: NDArray[Any]) -> NDArray[Any]:
    """The pixels that are the same as all eight around them."""
    rows = (values[:, :-2] == values[:, 1:-1]) & (values[:, 1:-1] == values[:, 2:])
    same = (values[:-2] == values[1:-1]) & (values[1:-1] == values[2:])
    flat = (rows[:-2] & rows[1:-1] & rows[2:] & same[:, 1:-1]).all(axis=2)
    return values[1:-1, 1:-1][flat]


def distance(values: NDArray[Any], level: NDArray[Any]) -> NDArray[Any]:
    return np.abs(values - level.astype(np.float32)).max(axis=-1)


def shown(level: NDArray[Any]) -> str:
    if np.ptp(level) and len(level) == 3:
        return "#" + "".join(f"{int(channel):02x}" for channel in level)
    return f"{level.max():g}"


def _is_soft(values: NDArray[Any], levels: NDArray[Any]) -> bool:
    """Whether its levels come from blending at edges. Each of several classes fills an area."""
    if len(levels) < LEAST_BLENDED or 1 < levels.max() < LEAST_CONTRAST:
        return False
    return len(levels) > FEW or len(_distinct(_flat(values))[0]) <= len(levels) // 2


def _soft_levels(values: NDArray[Any], path: Path) -> NDArray[Any]:
    """The levels between which a soft mask blends: the commonest, and what is flat and unlike."""
    pixels = values.reshape(-1, values.shape[2])
    found, counts = _distinct(pixels)
    levels = [found[counts.argmax()]]
    farthest = found[distance(found, levels[0]).argmax()]
    ripple = RIPPLE * distance(farthest, levels[0])
    flat, counts = _distinct(_flat(values))
    for level in flat[np.argsort(-counts)[: min(np.count_nonzero(counts >= FEW), 256)]]:
        if distance(np.array(levels), level).min() > ripple:
            levels.append(level)
    if len(levels) == 1:
        levels.append(farthest)
    strays = np.min([distance(pixels, level) for level in levels], axis=0) > ripple
    if strays.mean() > 1 / 3:
        raise BadInput(f"{path} has the many shades of a picture, and so is not a mask")
    return np.array(levels, np.float32)


def _background(levels: NDArray[Any], nearest: NDArray[np.intp], path: Path) -> int:
    """Which level: black or the lowest number, or else the colour around the edge."""
    border = border_of(nearest)
    shares = np.bincount(border, minlength=len(levels)) / len(border)
    darkest, commonest = int(levels.sum(axis=1).argmin()), int(shares.argmax())
    if levels[darkest].max() > RIPPLE * levels.max() and np.ptp(levels, axis=1).any():
        if shares[darkest] >= ABOUT_HALF:  # as in a colour map, which starts dark
            return darkest
        if shares[commonest] >= 1 - LEAST_BORDER:
            return commonest
    elif shares[darkest] >= LEAST_BORDER:
        return darkest
    other = commonest if commonest != darkest else int(np.argsort(shares)[-2])
    raise BadInput(
        f"{path} has much {shown(levels[other])} around its edge, so either that or "
        f"{shown(levels[darkest])} may be its background. {SETTLE}"
    )


def names_numbers(value: str | None) -> bool:
    """Of a palette picture, numbers mean its indices."""
    return bool(value and value.strip()[0].isdigit())


def wanted(value: str, path: Path) -> NDArray[Any]:
    words = re.split(r"[\s,;|+]+", value.strip().lower())
    if not all(map(LEVEL.fullmatch, words)):
        raise BadInput(f"{path} has the mask_value {value!r}. {SETTLE}")
    colours = ([*bytes.fromhex(w[1:])] if w.startswith("#") else [float(w)] * 3 for w in words)
    return np.array(list(colours), np.float32)


def painted_levels(values: NDArray[Any], path: Path) -> tuple[NDArray[Any], float]:
    """The levels that were painted, and how far blending and compression have moved them."""
    if not np.isfinite(values).all():
        raise BadInput(f"{path} holds values that are not numbers")
    levels, tolerance = levels_in(values), 0.0
    with path.open("rb") as file:
        lossy = file.read(2) == b"\xff\xd8"
    if lossy and len(levels) > 1 and levels.max() < LEAST_CONTRAST:
        raise BadInput(f"{path} holds class numbers, which JPEG does not keep. Save it as PNG.")
    if len(levels) > 1 and (lossy or _is_soft(values, levels)):
        levels = _soft_levels(values, path)
        tolerance = RIPPLE * float(np.ptp(levels, axis=0).max())
    return levels, tolerance


def nearest_level(values: NDArray[Any], levels: NDArray[Any]) -> NDArray[np.intp]:
    return np.argmin([distance(values, level) for level in levels], axis=0)


def border_of(image: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([image[0], image[-1], image[:, 0], image[:, -1]])


def _inside(values: NDArray[Any], path: Path, value: str | None) -> Mask:
    levels, tolerance = painted_levels(values, path)
    nearest = nearest_level(values, levels)
    if value and value.lower() != ANY:
        return (distance(levels[:, None], wanted(value, path)).min(axis=1) <= tolerance)[nearest]
    if len(levels) == 1:  # a frame with no lesion, in any background
        return np.full(nearest.shape, levels.min() == 255)
    if len(levels) > 2 and not value:
        some = ", ".join(map(shown, levels[:6]))
        raise BadInput(
            f"{path} holds several classes ({some}), where a mask has one. {SETTLE} "
            "A model that tells them apart has the task 'multiclass'."
        )
    return nearest != _background(levels, nearest, path)


def read_mask(path: Path, value: str | None = None, index: int | None = None) -> Mask:
    """`value` says what is inside. `index` is the frame's, for a file with a mask of each."""
    page = mask_page(path, index, indices=names_numbers(value))
    return _inside(without_alpha(page), path, value)


def looks_like_mask(path: Path) -> bool:
    """A scan has speckle and shades. A mask has a few levels, and perhaps soft edges."""

    def plain(values: NDArray[Any]) -> bool:
        if len(levels_in(values)) <= FEW:
            return True
        grey = values.max(axis=2).astype(np.float32)
        counts, _ = np.histogram(grey, FEW)
        between = grey.size - np.sort(counts)[-3:].sum()
        return bool(between < 0.03 * grey.size)

    try:
        return all(plain(without_alpha(page)) for page in _pages(path))
    except UstkError:  # reading it as a frame will name the cause
        return False
