"""What a run starts from: examples in memory, and first weights."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout

import numpy as np
import torch

from ustk.data.dataset import Example, Sample
from ustk.phantoms.synth import TRAINING, phantom
from ustk.progress import track
from ustk.runtimes.errors import Unavailable

PHANTOM_SHARE = 0.25


def read(samples: Sequence[Sample]) -> list[Example]:
    return [sample.load() for sample in track(samples, "Reading")]


def simulate(kind: str, seed: int, count: int) -> list[Example]:
    def example(index: int) -> Example:
        frame, tissue = phantom(kind, (TRAINING, seed, index))
        label = None if tissue.mask is None else tissue.mask.astype(np.int8)
        return Example(kind, f"{kind}-{index}", frame, label, tissue.points, classes=tissue.classes)

    return [*map(example, track(range(count), "Phantoms"))]


def draw(
    real: Sequence[Example], phantoms: Sequence[Example], count: int, share: float = PHANTOM_SHARE
) -> list[Example]:
    sources = [phantoms if phantoms and torch.rand(()) < share else real for _ in range(count)]
    return [source[int(torch.randint(len(source), ()))] for source in sources]


def counted(examples: Sequence[Example], kind: str = "frames") -> str:
    return f"{len(examples)} {kind} from {len({e.subject for e in examples})} subjects"


@contextmanager
def downloading(what: str, advice: str = "") -> Iterator[None]:
    try:
        with redirect_stdout(sys.stderr):  # torch announces a download where JSON belongs
            yield
    except OSError as error:
        raise Unavailable(f"{what} could not be downloaded{advice}: {error}") from None
