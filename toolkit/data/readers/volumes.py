"""Reading NIfTI, NRRD and MetaImage files through SimpleITK. Each slice is a frame."""

import gzip
import math
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ustk.data.clips import Clip, Scan, Timed, aspect_of, check_size, require_for
from ustk.data.readers.greys import Depth, shown
from ustk.runtimes.errors import BadInput

FORMATS = {
    ".nii": "NIfTI",
    ".nii.gz": "NIfTI",
    ".nrrd": "NRRD",
    ".nhdr": "NRRD",
    ".mha": "MetaImage",
    ".mhd": "MetaImage",
}
READERS = {"NIfTI": "NiftiImageIO", "NRRD": "NrrdImageIO", "MetaImage": "MetaImageIO"}
MAX_BYTES = 1 << 30  # a volume is read whole
CHUNK = 1 << 20
DATA_FILE = re.compile(rb"^\s*(?:ElementDataFile\s*[=:]|data ?file:)\s*(.*?)\r?$\n?", re.M | re.I)
NRRD_LINE = re.compile(rb"#.*|.+:=.*|[A-Za-z ]{1,30}: [^\0-\x08]{0,500}")
META_LINE = re.compile(rb"\s*[\w .|-]{1,200}[=:][^\0]*")
DIMENSIONS = re.compile(rb"^\s*NDims\s*[=:]\s*[2-5]\s*$", re.M)
VOXEL_TYPE = re.compile(
    rb"^\s*ElementType\s*[=:]\s*MET_(U?(CHAR|SHORT|INT|LONG(_LONG)?)|FLOAT|DOUBLE)(_ARRAY)?\s*$",
    re.M,
)
COMPRESSED = re.compile(rb"^\s*CompressedData\s*[=:]\s*[T1]", re.M | re.I)


def format_of(path: Path) -> str | None:
    return next((name for end, name in FORMATS.items() if path.name.lower().endswith(end)), None)


def _header(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(CHUNK)


def data_file(path: Path) -> Path:
    """Where the voxels are: after the header, or in a file that it names."""
    found = None if format_of(path) == "NIfTI" else DATA_FILE.search(_header(path))
    if not found or (name := found[1].strip().decode(errors="replace")).upper() == "LOCAL":
        return path
    data = path.parent / name
    if Path(name).name != name.removeprefix("./") or not data.is_file():
        raise BadInput(f"{path} needs its voxels in one file beside it, and that is missing")
    return data


def _has_sound_header(path: Path) -> bool:
    """ITK's parsers of text headers can stop the process on a damaged one."""
    header = _header(path)
    if format_of(path) == "NRRD":
        _, *lines = re.split(rb"\r?\n\r?\n", header, maxsplit=1)[0].splitlines()
        return all(map(NRRD_LINE.fullmatch, lines))
    fields = header[: found.start()] if (found := DATA_FILE.search(header)) else b""
    sound = all(META_LINE.fullmatch(line) for line in fields.splitlines() if line.strip())
    return bool(sound and DIMENSIONS.search(fields) and VOXEL_TYPE.search(fields))


@contextmanager
def _reading(path: Path) -> Iterator[Any]:
    """A reader that has read the header, and found its sizes within the limits."""
    kind = str(format_of(path))
    require_for(path, f"a {kind} file", "volumes")
    import SimpleITK

    SimpleITK.ProcessObject.SetGlobalWarningDisplay(False)
    try:
        data_file(path)
        if kind != "NIfTI" and not _has_sound_header(path):
            raise EOFError
        reader = SimpleITK.ImageFileReader()
        reader.SetImageIO(READERS[kind])
        reader.SetFileName(str(path))
        reader.ReadImageInformation()
        count, height, width, channels = _shape(reader)
        if min(reader.GetSize()) < 1 or channels < 1:
            raise EOFError
        check_size(path, width, height, count)
        if _byte_count(reader) > MAX_BYTES:
            raise BadInput(f"{path} is larger than the limit of {MAX_BYTES >> 30} GiB of voxels")
        yield reader
    except MemoryError:
        raise BadInput(f"{path} cannot be read as {kind}: it does not fit in memory") from None
    except (RuntimeError, TypeError, OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or "it is damaged or cut short"
        raise BadInput(f"{path} cannot be read as {kind}: {cause}") from None


def _axes(reader: Any) -> list[int]:
    """Across, down and then the rest. A single slice may lie in any plane."""
    size = reader.GetSize()
    long = [axis for axis, length in enumerate(size) if length > 1]
    return long if len(long) >= 2 else list(range(len(size)))


def _shape(reader: Any) -> tuple[int, int, int, int]:
    """Frames, rows, columns and channels. More than four channels are a sequence of frames."""
    width, height, *rest = *(reader.GetSize()[axis] for axis in _axes(reader)), 1
    count, channels = math.prod(rest), reader.GetNumberOfComponents()
    return (
        (count * channels, height, width, 1) if channels > 4 else (count, height, width, channels)
    )


def _byte_count(reader: Any) -> int:
    import SimpleITK

    size = SimpleITK.Image([1, 1], reader.GetPixelID()).GetSizeOfPixelComponent()
    return math.prod(_shape(reader)) * size


def _copy_nifti(path: Path, reader: Any, copy: Path) -> None:
    """ITK pads a cut file with zeros, and takes the voxels of A.nii.gz from an A.nii beside it."""
    left = int(float(reader.GetMetaData("vox_offset")))
    left += math.prod(_shape(reader)) * _stored_size(reader)
    zipped = _header(path).startswith(b"\x1f\x8b")
    with gzip.open(path) if zipped else path.open("rb") as source, copy.open("wb") as target:
        while left > 0:
            if not (chunk := source.read(CHUNK)):
                raise EOFError
            left -= target.write(chunk)
        source.read(CHUNK)  # gzip checks its sum at the end


def _stored_size(reader: Any) -> int:
    """Bytes to a channel in a NIfTI file, where a voxel may be a whole colour."""
    colours = {"128": 3, "2304": 4}.get(reader.GetMetaData("datatype"), 1)
    return int(reader.GetMetaData("bitpix")) // 8 // colours


def _check_metaimage_voxels(path: Path, needed: int) -> None:
    """ITK returns whatever was in memory if the voxels fail to inflate."""
    header, data = _header(path), data_file(path)
    found = DATA_FILE.search(header)
    start = found.end() if found else 0
    if not COMPRESSED.search(header[:start]):
        if data.stat().st_size < needed:
            raise EOFError
        return
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)
    with data.open("rb") as file:
        file.seek(start if data == path else 0)
        while needed >= 0 and not inflater.eof:
            if not (chunk := inflater.unconsumed_tail or file.read(CHUNK)):
                raise EOFError
            needed -= len(inflater.decompress(chunk, CHUNK))
    if needed:
        raise EOFError


@lru_cache(maxsize=2)  # a dataset takes a slice of an image, then of its mask, and so on
def _read(path: Path, version: tuple[int, int]) -> NDArray[Any]:
    with _reading(path) as reader, TemporaryDirectory() as scratch:
        import SimpleITK

        if format_of(path) == "NIfTI":
            _copy_nifti(path, reader, copy := Path(scratch, "volume.nii"))
            reader.SetFileName(str(copy))
        elif format_of(path) == "MetaImage":
            _check_metaimage_voxels(path, _byte_count(reader))
        values = SimpleITK.GetArrayFromImage(reader.Execute())
        count, height, width, channels = _shape(reader)
        if reader.GetNumberOfComponents() != channels:
            values = np.moveaxis(values, -1, 0)
    values = values.reshape(count, height, width, channels)
    values.flags.writeable = False
    return values[..., 0] if channels == 1 else values


def stored_slices(path: Path) -> NDArray[Any]:
    """Grey or in channels, in the order and the numbers that the file holds."""
    try:
        about = path.stat()
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}") from None
    return _read(path, (about.st_ino, about.st_ctime_ns))


def _as_greys(values: NDArray[Any], path: Path) -> Iterator[NDArray[Any]]:
    """Tools keep 8-bit greys in any type of number, and floats from 0 to 1 too."""
    low, high, floats = values.min(), values.max(), values.dtype.kind == "f"
    if values.dtype.kind == "c" or not 0 <= low <= high <= 65535:
        raise BadInput(f"{path} has values from {low} to {high}, of no known scale. Save as 8-bit.")
    for each in values[..., :3] if values.ndim == 4 else values:
        whole = np.rint(each * (255 if high <= 1 else 1)) if floats else each
        yield whole.astype(np.uint8 if values.itemsize == 1 else np.uint16)


def open_volume(path: Path, bits: int | None, colour: bool) -> Clip:
    with _reading(path) as reader:
        count, _, _, channels = _shape(reader)
        across, down, *_ = *(float(f"{reader.GetSpacing()[a]:.6g}") for a in _axes(reader)), 1

    def timed() -> Iterator[Timed]:
        if channels == 2:
            raise BadInput(f"{path} has two channels, and so is neither grey nor colour")
        depth = Depth(path, bits)
        for values in _as_greys(stored_slices(path), path):
            yield shown(depth.to_8_bits(values, 8 * values.itemsize), colour), None

    # A writer that is given no spacing stores 1.
    scan = Scan(None, None if 1 in (across, down) else down, aspect_of(across, down))
    return Clip(path, count, timed, (scan,), colour=colour)
