"""Reading PNG, JPEG, TIFF and BMP files as 8-bit grey frames and as masks."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, ImageSequence, UnidentifiedImageError

from ustk.runtimes.errors import BadInput
from ustk.runtimes.resize import Frame

FORMATS = ("PNG", "JPEG", "TIFF", "BMP")
SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp")
MAX_PIXELS = 50_000_000


def find_pictures(folder: Path) -> list[Path]:
    """Every picture below a folder, apart from hidden ones."""
    pictures = sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in SUFFIXES
        and not path.is_dir()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )
    if not pictures:
        raise BadInput(f"{folder} holds no PNG, JPEG, TIFF or BMP file")
    return pictures


def _pages(path: Path) -> Iterator[Image.Image]:
    """Each page of a file, decoded and upright."""
    try:
        with Image.open(path, formats=FORMATS) as picture:
            for page in ImageSequence.Iterator(picture):
                if page.width * page.height > MAX_PIXELS:
                    raise Image.DecompressionBombError
                yield ImageOps.exif_transpose(page)
    except Image.DecompressionBombError:
        raise BadInput(f"{path} is larger than the limit of {MAX_PIXELS:,} pixels") from None
    except UnidentifiedImageError:
        raise BadInput(f"{path} is not a PNG, JPEG, TIFF or BMP picture") from None
    except (OSError, SyntaxError, TypeError, ValueError) as error:  # as Pillow reports damage
        cause = getattr(error, "strerror", None) or error
        raise BadInput(f"{path} cannot be read: {cause}") from None


def _only_page(path: Path) -> Image.Image:
    pages = _pages(path)
    first = next(pages)
    if next(pages, None) is not None:
        raise BadInput(f"{path} holds several frames. A dataset takes one frame to a file.")
    return first


def _on_black(page: Image.Image) -> Image.Image:
    if not page.has_transparency_data:
        return page
    return Image.alpha_composite(Image.new("RGBA", page.size, "black"), page.convert("RGBA"))


def _grey(page: Image.Image, path: Path) -> Frame:
    if page.mode.startswith("I;16"):
        values = np.asarray(page)
        if values.max() < 4096 and (values % 257).any():
            raise BadInput(
                f"{path} is 16-bit, but its brightest pixel is {values.max()} of 65535, so its "
                "scale is ambiguous. Save it as 8-bit, or with white at 65535."
            )
        return np.rint(values / 257).astype(np.uint8)
    if page.mode in ("I", "F", "LAB"):
        raise BadInput(f"{path} has pixels of no known scale (mode {page.mode}). Save it as 8-bit.")
    return np.asarray(_on_black(page).convert("L"))


def read_frames(path: Path) -> Iterator[Frame]:
    """The frames of a file: one, or each page of a TIFF."""
    return (_grey(page, path) for page in _pages(path))


def holds_several(path: Path) -> bool:
    return len([*islice(_pages(path), 2)]) > 1


def read_frame(path: Path) -> Frame:
    return _grey(_only_page(path), path)


def read_mask(path: Path) -> NDArray[np.bool_]:
    """Whatever is not black, be it 0/1, 0/255, colour or palette."""
    page = _only_page(path)
    if page.mode.startswith(("I", "F")):
        return np.asarray(page) > 0
    values = np.asarray(_on_black(page).convert("RGB")).max(axis=2)
    if path.suffix.lower() in (".jpg", ".jpeg"):
        return values > values.max() / 2  # compression leaves ripples in the black
    return values > 0
