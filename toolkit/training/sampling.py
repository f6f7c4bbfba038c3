"""The frames of a run: which are read, how batches are drawn, and labels as a loss takes them."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import adaptive_avg_pool2d

from ustk.data.dataset import Dataset
from ustk.data.samples import UNKNOWN, Example, Sample, check_readable
from ustk.models.config import INPUT, SIDE, Anatomy, FrontEndConfig, ModelConfig
from ustk.phantoms.synth import TRAINING, phantom
from ustk.progress import track
from ustk.runtimes.resize import resize
from ustk.tasks.registry import TASKS

PHANTOM_SHARE = 0.25
CPU = torch.device("cpu")


def read(samples: Sequence[Sample]) -> list[Example]:
    return [sample.load() for sample in track(samples, "Reading")]


def shrunk(example: Example) -> Example:
    """At the size that a network reads, so that tens of thousands fit in memory."""
    frame = np.rint(resize(example.frame, (SIDE, SIDE))).astype(np.uint8)
    if (label := example.label) is not None:
        label = label[np.ix_(*((2 * np.arange(SIDE) + 1) * n // (2 * SIDE) for n in label.shape))]
    return replace(example, frame=frame, label=label)


def read_small(samples: Sequence[Sample]) -> list[Example]:
    """Without their masks."""
    return [shrunk(replace(sample, mask=None).load()) for sample in track(samples, "Reading")]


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


def fingerprint(examples: Sequence[Example]) -> str:
    digest = hashlib.sha256()
    for example in examples:
        digest.update(example.frame.tobytes())
    return digest.hexdigest()[:12]


def anatomy_in(dataset: Dataset) -> Anatomy:
    return "carotid" if "imt_mm" in dataset.columns else "lesion"


def labelled_for(config: ModelConfig, dataset: Dataset) -> Dataset:
    return TASKS[config.task](INPUT, config.recorded).labelled(dataset)


def validation_for(config: ModelConfig, dataset: Dataset | None) -> list[Sample]:
    """The frames for a model's thresholds and metrics, checked before any long work."""
    if dataset is None or config.task == FrontEndConfig.TASK:
        return []
    labelled = not isinstance(config, FrontEndConfig)
    samples = labelled_for(config, dataset).split("val", labelled=labelled)
    check_readable(samples)
    return samples


class TrainingData:
    """The train split in memory, with phantoms to mix in. A front end needs no labels."""

    def __init__(self, config: ModelConfig, dataset: Dataset, seed: int, phantoms: int = 0) -> None:
        labelled = not isinstance(config, FrontEndConfig)
        self.real = read(labelled_for(config, dataset).split("train", labelled=labelled))
        self.val = validation_for(config, dataset)
        self.phantoms = simulate(config.phantom, seed, phantoms)
        self.summary = counted(self.real, "labelled frames" if labelled else "frames")
        self.summary += f", and {phantoms} simulated phantoms." if phantoms else "."


def class_targets(examples: Sequence[Example], device: torch.device) -> Tensor:
    return torch.tensor([example.classes for example in examples], device=device)[:, 0]


def mask_targets(examples: Sequence[Example], device: torch.device, structures: int = 1) -> Tensor:
    """For each frame, a map of each structure and one of what is untraced."""
    maps = [
        [
            resize(np.asarray(example.label == value, np.uint8), (SIDE, SIDE))
            for value in (*range(1, structures + 1), UNKNOWN)
        ]
        for example in examples
    ]
    return torch.from_numpy(np.array(maps)).to(device)


def on_grid(targets: Tensor, head: Tensor) -> tuple[Tensor, Tensor]:
    """The shares of each of the head's cells that are in each structure, and that were traced."""
    shares = adaptive_avg_pool2d(targets, (head.size(2), head.size(3)))
    return shares[:, :-1], 1 - shares[:, -1:]
