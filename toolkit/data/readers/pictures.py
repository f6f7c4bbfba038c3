"""Reading PNG, JPEG, TIFF, BMP, GIF and WebP files."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, TiffImagePlugin, UnidentifiedImageError
from PIL.ExifTags import Base as Tag

from ustk.data.clips import MAX_PIXELS, Clip, Scan, Timed, aspect_of, check_size, require_for
from ustk.data.readers.greys import Depth, shown
from ustk.runtimes.errors import BadInput, UstkError

FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP")
TURNED = (5, 6, 7, 8)  # the EXIF orientations that swap rows and columns

warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)  # our limit is lower


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    try:
        with Image.open(path, formats=FORMATS) as picture:
            check_size(path, *picture.size)
            yield picture
    except UstkError:
        raise
    except Image.DecompressionBombError:
        raise BadInput(f"{path} is larger than the limit of {MAX_PIXELS:,} pixels") from None
    except UnidentifiedImageError:
        raise BadInput(f"{path} cannot be read: its header is damaged or cut short") from None
    except Exception as error:  # Pillow reports damage in many ways
        cause = getattr(error, "strerror", None) or error
        raise BadInput(f"{path} cannot be read: {cause}") from None


def _page_numbers(picture: Image.Image, path: Path) -> list[int]:
    """Cameras and scanners keep previews in the same file, and those are not frames."""
    check_size(path, *picture.size, count := getattr(picture, "n_frames", 1))
    if not isinstance(picture, TiffImagePlugin.TiffImageFile):
        return [0] if picture.format == "MPO" else list(range(count))

    def is_preview(number: int) -> bool:
        picture.seek(number)
        return bool(picture.tag_v2.get(Tag.NewSubfileType, 0) & 1)

    return [number for number in range(count) if not is_preview(number)] or [0]


def _wide_colour(page: Any, path: Path, orientation: int) -> NDArray[np.uint16]:
    """Pillow keeps the top byte of 16-bit colour, which is enough only if the top bit is used."""
    top = np.asarray(ImageOps.exif_transpose(page))
    if top[..., :3].max() >= 128:
        return top.astype(np.uint16) * 257
    require_for(path, "in 16-bit colour", "codecs")
    codecs, content = import_module("imagecodecs"), path.read_bytes()
    if page.format == "PNG":
        values = codecs.png_decode(content)
    else:
        values = codecs.tiff_decode(content, page.tell())
        if page.tag_v2.get(Tag.PlanarConfiguration) == 2:
            values = np.moveaxis(values, 0, 2)

    def upright(channel: NDArray[np.uint16]) -> Image.Image:
        (picture := Image.fromarray(channel.copy())).getexif()[Tag.Orientation] = orientation
        return ImageOps.exif_transpose(picture)

    channels = np.moveaxis(values[..., [0, 0, 0, 1]] if values.shape[2] == 2 else values, 2, 0)
    return np.dstack([np.asarray(upright(channel)) for channel in channels])


def _values(page: Any, path: Path, *, indices: bool = False) -> NDArray[Any]:
    """A page's stored values, upright: grey, RGB or RGBA."""
    wide = page.format in ("PNG", "TIFF") and any(";16" in str(tile.args) for tile in page.tile)
    if wide and page.mode in ("RGB", "RGBA"):
        return _wide_colour(page, path, page.getexif().get(Tag.Orientation, 1))
    page = ImageOps.exif_transpose(page)
    if page.mode.startswith(("I", "F")) or (indices and page.mode == "P"):
        return np.asarray(page)
    if page.has_transparency_data:
        return np.asarray(page.convert("RGBA"))
    return np.asarray(page.convert("L" if page.mode in ("1", "L") else "RGB"))


def _decoded(path: Path, *, indices: bool = False) -> Iterator[tuple[NDArray[Any], float]]:
    """Each page's values, and the milliseconds for which an animation shows it."""
    with _opened(path) as picture:
        for number in _page_numbers(picture, path):
            picture.seek(number)
            check_size(path, *picture.size)
            yield _values(picture, path, indices=indices), picture.info.get("duration", 0)


def stored_pages(path: Path, *, indices: bool = False) -> Iterator[NDArray[Any]]:
    """With `indices`, a palette picture gives those in place of its colours."""
    return (values for values, _ in _decoded(path, indices=indices))


def _aspect(picture: Image.Image) -> float:
    """Each format has its own name for the number of pixels to a unit, across and down."""
    info = picture.info
    densities = (
        info[key] for key in ("jfif_density", "aspect", "resolution", "dpi") if key in info
    )
    across, down = next(densities, (1, 1))
    if isinstance(picture, TiffImagePlugin.TiffImageFile) and Tag.YResolution not in picture.tag_v2:
        return 1
    if across != down and picture.getexif().get(Tag.Orientation) in TURNED:
        return aspect_of(across, down)
    return aspect_of(down, across)


def open_picture(path: Path, bits: int | None, colour: bool) -> Clip:
    with _opened(path) as picture:
        aspect, count = _aspect(picture), len(_page_numbers(picture, path))

    def timed() -> Iterator[Timed]:
        depth, elapsed_ms = Depth(path, bits), 0.0
        for values, shown_ms in _decoded(path):
            if values.dtype.kind != "u":
                raise BadInput(
                    f"{path} has {values.dtype} pixels of no known scale. Save as 8-bit."
                )
            colours = values[..., :3] if values.ndim == 3 else values
            frame = shown(depth.to_8_bits(colours, 8 * values.itemsize), colour)
            if values.shape[2:] == (4,):
                alpha = values[..., 3:] if colour else values[..., 3]
                frame = np.rint(alpha / np.iinfo(values.dtype).max * frame).astype(np.uint8)
            yield frame, elapsed_ms / 1000 if count > 1 and (shown_ms or elapsed_ms) else None
            elapsed_ms += shown_ms

    return Clip(path, count, timed, (Scan(aspect=aspect),), colour=colour)
