"""Reading video through FFmpeg, a frame at a time."""

import errno
import io
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any

import av
import numpy as np

from ustk.data.clips import MAX_PIXELS, Clip, Scan, Timed, aspect_of, check_size
from ustk.data.readers.greys import Depth, shown
from ustk.runtimes.errors import BadInput
from ustk.runtimes.resize import Frame

LIMITS = {"max_pixels": str(MAX_PIXELS)}
PLAYLISTS = "concat", "dash", "hls", "imf", "lavfi", "rtp", "rtsp", "sap", "sdp", "vobsub", "webm_*"
STILLS = "*_pipe", "*_pix", "image2*", "ico", "fits"
TEXT_ART = "adf", "bin", "idf", "tty", "xbin"
# The headers of these give their length, and FFmpeg reads to a cut in them without complaint.
TIMED_CONTAINERS = ("asf", "avi", "flv", "matroska", "mov")
MISSING_FRAMES, MISSING_SHARE = 2.5, 0.05  # a header's length is no more exact than the larger
SEGMENT = b"\x18\x53\x80\x67"
SKIPPED_BYTES = 1024  # far more than lie between two packets

Source = Callable[[], AbstractContextManager[IO[bytes]]]


@cache
def _options() -> dict[str, str]:
    """Left to itself, FFmpeg follows a playlist's addresses, and draws a text file as a film."""
    barred = (*PLAYLISTS, *STILLS, *TEXT_ART)
    formats = (name for name in av.formats_available if not any(fnmatch(name, b) for b in barred))
    return LIMITS | {"format_whitelist": ",".join(formats), "protocol_whitelist": "none"}


@contextmanager
def _stream(path: Path, source: Source) -> Iterator[Any]:
    try:
        with source() as file:
            # With no name to go by, FFmpeg knows a file by what it holds.
            nameless: Any = SimpleNamespace(read=file.read, seek=_seeker(file), tell=file.tell)
            named = "mjpeg" if file.read(3) == b"\xff\xd8\xff" else None
            file.seek(0)
            with av.open(nameless, "r", named, _options(), metadata_errors="ignore") as opened:
                stream = opened.streams.best("video")
                if not stream or stream.disposition & av.stream.Disposition.attached_pic:
                    raise BadInput(f"{path} holds no video")
                if not stream.codec_context:
                    raise BadInput(f"{path} is a video in a codec that FFmpeg cannot decode")
                stream.codec_context.options = dict(LIMITS)
                yield stream
    except (av.FFmpegError, OSError) as error:
        barred = error.errno == errno.EINVAL
        cause = "it is damaged, or is a playlist or text" if barred else error.strerror
        raise BadInput(f"{path} cannot be read as video: {cause}") from None


def _seeker(file: IO[bytes]) -> Callable[[int, int], int]:
    """FFmpeg tries places that are not in a file, and expects a code and not an exception."""

    def seek(offset: int, whence: int = io.SEEK_SET) -> int:
        try:
            return file.seek(offset, whence)
        except (OSError, ValueError):
            return -1

    return seek


def _packets(stream: Any) -> Iterator[Any | None]:
    """The stream's packets. None stands for those that FFmpeg passed over without complaint."""
    container, count, end, reached = stream.container, 0, 0.0, 0
    matroska = container.format.name.startswith("matroska")
    for packet in container.demux():
        # Past damage, Matroska skips to the next sound cluster: both bytes and time leap.
        skipped = matroska and (packet.pos or 0) - reached > SKIPPED_BYTES
        reached = max(reached, packet.pos or 0) + packet.size
        if stamps := [s * packet.time_base for s in (packet.dts, packet.pts) if s is not None]:
            if skipped and count and min(stamps) - end > MISSING_FRAMES * end / count:
                yield None
            end = max(end, max(stamps) + (packet.duration or 0) * packet.time_base)
        if packet.stream.index == stream.index:
            count += bool(packet.size)  # an empty one only flushes the decoder
            yield packet
    if end and count and container.duration and container.format.name.startswith(TIMED_CONTAINERS):
        length = container.duration / av.time_base
        if length - end > max(MISSING_FRAMES * end / count, MISSING_SHARE * length):
            yield None


def _decoded(path: Path, stream: Any) -> Generator[Any, None, None]:
    done = 0
    for packet in _packets(stream):
        frames = None if packet is None or packet.is_corrupt else packet.decode()
        if frames is None or any(frame.is_corrupt for frame in frames):
            raise BadInput(f"{path} is damaged or cut short after {done} frames")
        for frame in frames:
            check_size(path, frame.width, frame.height, done := done + 1)
            yield frame
    if not done:
        raise BadInput(f"{path} holds no frames")


def _is_cut_matroska(source: Source) -> bool:
    """Its one segment states its size, unless it was written as a live stream."""
    with source() as file:
        _, found, rest = file.read(64).partition(SEGMENT)
        if not (found and rest and rest[0]):
            return False
        width = 9 - rest[0].bit_length()
        unknown = (1 << 7 * width) - 1
        size = int.from_bytes(rest[:width], "big") & unknown
        return size != unknown and 64 - len(rest) + width + size > file.seek(0, io.SEEK_END)


def _pixels(frame: Any, depth: Depth, colour: bool) -> Frame:
    bits = frame.format.components[0].bits
    if frame.format.is_rgb or frame.format.has_palette:
        if bits == 16:
            return shown(depth.to_8_bits(frame.to_ndarray(format="rgb48le")), colour)
        return shown(frame.to_ndarray(format="rgb24"), colour)
    if colour and len(frame.format.components) >= 3:
        # Straight from 4:2:0, FFmpeg takes a short cut that comes out a level too dark.
        return frame.reformat(format="yuv444p").to_ndarray(format="rgb24")
    if bits <= 8:
        return frame.to_ndarray(format="gray", dst_color_range="JPEG")
    wide = frame.to_ndarray(format="gray16le", dst_color_range="JPEG")
    return depth.to_8_bits(wide) if bits == 16 else (wide >> 8).astype(np.uint8)


def _orientation(frame: Any) -> tuple[bool, int, int]:
    """Whether its display matrix swaps rows and columns, and then the way that each runs."""
    if (matrix := frame.side_data.get("DISPLAYMATRIX")) is None:
        return False, 1, 1
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    turned = abs(b) > abs(a)
    down, across = (b, c) if turned else (d, a)
    return turned, -1 if down < 0 else 1, -1 if across < 0 else 1


def open_video(path: Path, bits: int | None, colour: bool, source: Source | None = None) -> Clip:
    """`source` opens the video's bytes, where they are only a part of the file."""
    source = source or (lambda: path.open("rb"))
    with _stream(path, source) as stream:
        size, expected = (stream.codec_context.width, stream.codec_context.height), stream.frames
        if not all(size):
            raise BadInput(f"{path} is damaged, or larger than the limit of {MAX_PIXELS:,} pixels")
        check_size(path, *size, expected)
        aspect, rate = aspect_of(stream.sample_aspect_ratio, 1), stream.average_rate
        with closing(_decoded(path, stream)) as frames:
            first = next(frames)
            start, (turned, down, across) = first.time, _orientation(first)

    def timed() -> Iterator[Timed]:
        depth = Depth(path, bits)
        with _stream(path, source) as stream:
            for index, frame in enumerate(_decoded(path, stream)):
                pixels = _pixels(frame, depth, colour)
                pixels = pixels.swapaxes(0, 1) if turned else pixels
                upright = np.ascontiguousarray(pixels[::down, ::across])
                if None in (start, frame.time):
                    yield upright, float(index / rate) if rate else None
                else:
                    yield upright, frame.time - start
        if _is_cut_matroska(source):
            raise BadInput(f"{path} is damaged or cut short after {index + 1} frames")

    scan = Scan(aspect=1 / aspect if turned else aspect)
    return Clip(path, None, timed, (scan,), expected or None, colour=colour)
