"""From the files and folders that `run` is given to their frames, one at a time."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ustk.data.clips import Clip, Scan, Timed
from ustk.data.frames import frame_at, open_clip
from ustk.data.labels import labels_file, listed
from ustk.data.listing import find_frames
from ustk.data.readers.greys import has_colour, shown
from ustk.data.region import Region
from ustk.data.samples import Sample
from ustk.progress import Meter
from ustk.runtimes.errors import UstkError
from ustk.runtimes.manifest import Manifest
from ustk.runtimes.resize import Frame, require_shape


@dataclass(frozen=True)
class Shot:
    """One view of one frame of one input."""

    place: int  # of its sample
    path: Path
    index: int
    time_s: float | None
    in_clip: bool  # its file holds other frames
    in_sequence: bool  # and those are being read too
    last: bool  # of the frames that are read from its file
    view: int
    views: int  # a dual screen has two
    whole: Frame
    region: Region
    scan: Scan
    on_screen: bool  # what lies around the region is a scanner's screen, or another view
    lost_colour: bool = False  # that its model reads, and its bundle does not

    @property
    def part(self) -> Frame:
        return self.whole[self.region.slices]


def find_samples(
    inputs: Sequence[Path], crop: Region | None, spacing_mm: float | None, bits: int | None
) -> list[Sample]:
    """Each file to read, once, with its row where a dataset lists it. Options come before a row."""
    samples: list[Sample] = []
    for path in inputs:
        if not path.is_dir():
            samples.append(Sample(path.name, path, path.name))
        elif labels := labels_file(path):
            samples += listed(labels)
        else:
            samples += [Sample(file.name, file, file.name) for file in find_frames(path)]
    return [
        replace(s, crop=crop or s.crop, spacing_mm=spacing_mm or s.spacing_mm, bits=bits or s.bits)
        for s in {(sample.image.resolve(), sample.index): sample for sample in samples}.values()
    ]


def _marking_last(frames: Iterator[Timed]) -> Iterator[tuple[Timed, bool]]:
    """The frame before any damage is the last, and the error follows it."""
    held = next(frames)
    try:
        for following in frames:
            yield held, False
            held = following
    except UstkError:
        yield held, True
        raise
    yield held, True


def _views(clip: Clip, sample: Sample, manifest: Manifest) -> list[Scan]:
    if sample.crop or not manifest.input.fixed_shape:
        return clip.views(sample.crop)
    # A bundle with its crop built in takes the scanner's frame as it is.
    built_in = manifest.recipe.get("roi")
    return [clip.whole(Region(*built_in) if built_in else None)]


def _shots_of(place: int, sample: Sample, manifest: Manifest) -> Iterator[tuple[Shot, int | None]]:
    """With the number of frames to expect."""
    path, colour = sample.image, manifest.input.colour
    clip = open_clip(path, sample.bits, colour=colour or manifest.drops_colour)
    scans = [scan.or_spacing(sample.spacing_mm) for scan in _views(clip, sample, manifest)]
    only = None if clip.count == 1 else sample.index
    frames = clip.timed() if only is None else iter([frame_at(clip, only)])
    for index, ((frame, time_s), last) in enumerate(_marking_last(frames), start=only or 0):
        for view, scan in enumerate(scans):
            region = scan.region or Region(0, 0, *frame.shape[1::-1])
            part = region.crop(frame, path)
            require_shape(part, manifest.input.fixed_shape or part.shape, str(path))
            shot = Shot(
                place=place,
                path=path,
                index=index,
                time_s=time_s,
                in_clip=clip.count != 1,
                in_sequence=clip.count != 1 and only is None,
                last=last,
                view=view,
                views=len(scans),
                whole=shown(frame, colour),
                region=region,
                scan=scan,
                on_screen=clip.scans[0].region is not None,
                lost_colour=not colour and has_colour(part),
            )
            yield shot, clip.count or clip.expected


def shots(samples: Sequence[Sample], manifest: Manifest) -> Generator[Shot | UstkError, None, None]:
    """A file that cannot be read yields its error, and the rest go on."""
    with Meter("Running", len(samples)) as meter:
        for place, sample in enumerate(samples):
            try:
                for shot, expected in _shots_of(place, sample, manifest):
                    yield shot
                    if not shot.view:
                        meter.step(place, shot.index + 1, expected)
            except UstkError as error:
                yield error
