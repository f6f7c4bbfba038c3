"""The one frame reader: pictures, DICOM, video and volumes, told apart by what they hold."""

import atexit
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path

from ustk.data.clips import Clip, Timed, require_for
from ustk.data.readers import volumes
from ustk.data.readers.pictures import open_picture
from ustk.runtimes.errors import BadInput, missing_modules
from ustk.runtimes.resize import Frame

SHEET_SUFFIX = ".worst.png"  # a report's picture, which may be written among the frames
PICTURES = (".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".tif", ".tiff", ".bmp", ".gif", ".webp")
MOTION_JPEG = (".mjpeg", ".mjpg")  # which starts as one picture does
VIDEOS = (
    *(".mp4", ".m4v", ".mov", ".3gp", ".avi", ".mkv", ".webm", ".wmv", ".asf", ".flv", ".ogv"),
    *(".mpg", ".mpeg", ".m2v", ".vob", ".ts", ".mts", ".m2ts", ".mxf", ".dv", ".y4m", ".nut"),
    *(".h264", ".264", ".h265", ".hevc", *MOTION_JPEG),
)
SUFFIXES = (*PICTURES, ".dcm", ".dicom", *VIDEOS, *volumes.FORMATS)

STARTS = {
    "dicom": rb".{128}DICM|DICM\x02\0",
    "picture": rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|BM.{12}.\0\0\0|GIF8[79]a|RIFF....WEBP",
    "heif": rb"....ftyp(hei[cxms]|mif1|avif)",
    "video": rb"....(ftyp|moov|mdat|wide)|RIFF....AVI |\x1aE\xdf\xa3|0&\xb2u|FLV\x01|\0\0\x01\xba",
    # With no preamble, it starts with an early tag of group 2 or 8, and a VR or a length.
    "bare dicom": rb"([\x02\x08]\0[\0-\x20]\0|\0\x08\0[\0-\x20])([A-Z]{2}|.\0\0\0)",
}


def kind_of(path: Path) -> str | None:
    """None for a file of no known start, which may yet be a video."""
    try:
        with path.open("rb") as file:
            start = file.read(132)
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}") from None
    if not start:
        raise BadInput(f"{path} is empty")
    kind = next((kind for kind, bytes_ in STARTS.items() if re.match(bytes_, start, re.S)), None)
    if kind == "picture" and path.suffix.lower() in MOTION_JPEG:
        return "video"
    if kind is None and volumes.format_of(path):
        return "volume"
    return kind and kind.removeprefix("bare ")


def _open_video(path: Path, bits: int | None = None, colour: bool = False) -> Clip:
    require_for(path, "a video", "video")
    from ustk.data.readers.video import open_video

    return open_video(path, bits, colour)


def plays(path: Path) -> bool:
    """Whether FFmpeg is here, and finds a video in a file."""
    try:
        return not missing_modules("video") and bool(_open_video(path))
    except BadInput:
        return False


def open_clip(path: Path, bits: int | None = None, *, colour: bool = False) -> Clip:
    """`bits` is how many a file uses, where it stores more.

    Frames are grey. With `colour`, those that are stored in colour are RGB.
    """
    kind = kind_of(path)
    if kind == "picture":
        return open_picture(path, bits, colour)
    if kind == "volume":
        return volumes.open_volume(path, bits, colour)
    if kind == "dicom":
        from ustk.data.readers.dicom.clip import open_dicom

        return open_dicom(path, bits, colour)
    if kind == "heif":
        raise BadInput(
            f"{path} is a HEIF or AVIF picture, which ustk does not read. Save it as PNG."
        )
    if kind == "video" or path.suffix.lower() in VIDEOS or plays(path):
        return _open_video(path, bits, colour)
    raise BadInput(
        f"{path} is not a PNG, JPEG, TIFF, BMP, GIF, WebP, DICOM, NIfTI, NRRD, MetaImage or "
        "video file"
    )


def count_frames(clip: Clip) -> int:
    return clip.count or sum(1 for _ in clip.timed())


class _Cursor:
    """Where the last read of a clip stopped, so that reading it in order decodes it once."""

    def __init__(self) -> None:
        self.frames: Iterator[Timed] | None = None
        self.last: Timed | None = None
        self.next = 0


@lru_cache(maxsize=1)
def _cursor(path: Path, changed_ns: int, colour: bool) -> _Cursor:
    return _Cursor()


atexit.register(_cursor.cache_clear)  # a reader that is left open cannot close any later


def frame_at(clip: Clip, index: int) -> Timed:
    if clip.count == 1:
        return next(clip.timed())
    cursor = _cursor(clip.path.resolve(), clip.path.stat().st_mtime_ns, clip.colour)
    if cursor.last and cursor.frames and index == cursor.next - 1:
        return cursor.last  # for the other half of a dual screen
    frames, skipped, cursor.frames = cursor.frames, index - cursor.next, None
    if frames is None or skipped < 0:
        frames, skipped = clip.timed(), index
    if (found := next(islice(frames, skipped, None), None)) is None:
        raise BadInput(f"{clip.path} has no frame {index}. Frames are counted from 0.")
    cursor.frames, cursor.last, cursor.next = frames, found, index + 1
    return found


def read_frame(path: Path) -> Frame:
    """The whole of a file that holds one frame."""
    if (clip := open_clip(path)).count != 1:
        raise BadInput(f"{path} holds several frames, where one is needed")
    return next(clip.frames())
