"""A DICOM file as a clip."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, chain, count, repeat
from math import inf
from pathlib import Path

import numpy as np
from pydicom import Dataset, uid

from ustk.data.clips import Clip, Timed, check_size, require_for
from ustk.data.readers.dicom.codecs import claimed_count, frame_shape, stored_count, stored_frames
from ustk.data.readers.dicom.display import Display
from ustk.data.readers.dicom.file import File, read_file, reading
from ustk.data.readers.dicom.regions import Screen, screen_of
from ustk.runtimes.errors import BadInput


def _other_kind(file: File) -> str | None:
    """What a file says that it is, if that is no picture: a DICOMDIR, say, or a report."""
    name = file.kind.name
    if name == str(file.kind):  # a maker's own class
        private = file.kind.is_valid and file.kind.is_private
        return "a private class" if private and not (file.pixels or "Rows" in file.header) else None
    return None if "Image" in name or "US Volume" in name else name


def holds_no_picture(path: Path) -> bool:
    with suppress(BadInput):  # opening it will name the damage
        return bool(_other_kind(read_file(path)))
    return False


def _times(header: Dataset) -> Iterator[float | None]:
    with suppress(ValueError):
        if (steps := header.get("FrameTimeVector")) and np.size(steps) > 1:
            seconds = np.array(steps, float)[1:] / 1000
            if np.isfinite(seconds).all():
                return chain(accumulate(seconds.tolist(), initial=0.0), repeat(None))
        rate = float(header.get("CineRate") or header.get("RecommendedDisplayFrameRate") or inf)
        if 0 < (step := float(header.get("FrameTime") or 0) / 1000 or 1 / rate) < inf:
            return (index * step for index in count())
    return repeat(None)


def _screen(file: File, size: tuple[int, int], aspect: float = 1) -> Screen:
    screen = screen_of(file.header, size, aspect)
    if screen.scans:
        return screen
    if screen.traces:
        raise BadInput(
            f"{file.path} shows {screen.traces[0][0]}, and no 2D scan that a model reads"
        )
    raise BadInput(f"{file.path} has no ultrasound region that lies within its picture")


def _open_video(file: File, bits: int | None, colour: bool) -> Clip:
    require_for(file.path, f"stored as {file.syntax.name}", "video")
    from ustk.data.readers.video import open_video

    video = open_video(file.path, bits, colour, file.joined)
    height, width = next(video.frames()).shape[:2]
    screen = _screen(file, (width, height), video.scans[0].aspect)

    def timed() -> Iterator[Timed]:
        for (frame, own), said in zip(video.timed(), _times(file.header), strict=False):
            yield screen.blacked_out(frame), own if said is None else said

    return Clip(file.path, None, timed, screen.scans, claimed_count(file), screen.traces, colour)


def _open_frames(file: File, bits: int | None, colour: bool) -> Clip:
    path, header, claimed = file.path, file.header, claimed_count(file)
    if header.BitsAllocated not in (8, 16):
        raise BadInput(f"{path} has {header.BitsAllocated}-bit pixels, where 8 or 16 are needed")
    stored = stored_count(file)
    check_size(path, header.Columns, header.Rows, stored)
    height, width = shape = frame_shape(file)
    screen = _screen(file, (width, height))

    def timed() -> Iterator[Timed]:
        display, done = Display(file, bits, colour), 0
        with reading(path):
            for pixels, time in zip(stored_frames(file), _times(header), strict=False):
                if pixels.values.shape[:2] != shape:
                    raise BadInput(f"{path} is damaged: frame {done} is of another size")
                yield screen.blacked_out(display.frame(pixels)), time
                done += 1
        if done < claimed:
            raise BadInput(f"{path} is cut short: it holds {done} of its {claimed} frames")

    return Clip(
        path, max(stored, claimed), timed, screen.scans, traces=screen.traces, colour=colour
    )


def open_dicom(path: Path, bits: int | None, colour: bool) -> Clip:
    file = read_file(path)
    with reading(path):
        if kind := _other_kind(file):
            raise BadInput(f"{path} is a DICOM file that holds no picture, but {kind}")
        if not file.pixels:
            raise BadInput(f"{path} has no pixel data: it was saved without, or is cut short")
        check_size(path, file.header.Columns, file.header.Rows, claimed_count(file))
        is_video = file.syntax in uid.MPEGTransferSyntaxes
        return (_open_video if is_video else _open_frames)(file, bits, colour)
