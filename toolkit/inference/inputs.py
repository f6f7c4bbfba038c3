"""From the files and folders that `run` is given to their frames, one at a time."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ustk.data.clips import Clip, Scan
from ustk.data.dataset import Sample, labels_file, open_dataset
from ustk.data.frames import find_frames, frame_at, open_clip
from ustk.data.region import Region
from ustk.progress import Meter
from ustk.runtimes.errors import UstkError
from ustk.runtimes.resize import Frame, require_shape


@dataclass(frozen=True)
class Shot:
    """One frame of one input."""

    place: int  # of its sample
    path: Path
    index: int
    in_clip: bool
    whole: Frame
    region: Region
    scan: Scan
    has_header: bool  # a scanner's screen lies around the region, perhaps with a name on it

    @property
    def part(self) -> Frame:
        return self.whole[self.region.slices]


def find_samples(inputs: Sequence[Path], earlier_results: set[Path]) -> list[Sample]:
    """Each file to read, once, with its row where a dataset lists it."""
    samples: list[Sample] = []
    for path in inputs:
        if not path.is_dir():
            samples.append(Sample(path.name, path, path.name))
        elif labels_file(path):
            samples += open_dataset(path).samples
        else:
            files = (file for file in find_frames(path) if file.resolve() not in earlier_results)
            samples += [Sample(file.name, file, file.name) for file in files]
    return list({(sample.image.resolve(), sample.index): sample for sample in samples}.values())


def _frames(clip: Clip, index: int | None) -> Iterator[tuple[int, Frame]]:
    if index is None or clip.count == 1:
        return enumerate(clip.frames())
    return iter([(index, frame_at(clip, index))])


def shots(
    samples: Sequence[Sample],
    region: Region | None,
    spacing_mm: float | None,
    fixed_shape: tuple[int, int] | None,
) -> Generator[Shot | UstkError, None, None]:
    """A file that cannot be read yields its error, and the rest go on."""
    with Meter("Running", len(samples)) as meter:
        for place, sample in enumerate(samples):
            path, asked = sample.image, region or sample.crop
            try:
                clip = open_clip(path)
                scan = clip.scan(asked, spacing_mm or sample.spacing_mm)
                # A bundle with its crop built in takes the scanner's frame as it is.
                box, in_clip = asked if fixed_shape else scan.region, clip.count != 1
                for index, frame in _frames(clip, sample.index):
                    within = box or Region(0, 0, *frame.shape[::-1])
                    part = within.crop(frame, path)
                    require_shape(part, fixed_shape or part.shape, str(path))
                    yield Shot(place, path, index, in_clip, frame, within, scan, bool(clip.scans))
                    meter.step(place, index + 1, clip.count or clip.expected)
            except UstkError as error:
                yield error
