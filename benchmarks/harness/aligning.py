"""A frozen detector on another scanner's test frames, behind whatever aligns them."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import permutations
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

from harness import Row, public
from harness.small_unet import detector
from ustk.data.dataset import Dataset, open_dataset
from ustk.deploy.frames import calibration_frames
from ustk.evaluation.scoring import evaluate
from ustk.export.pipeline import Pipeline
from ustk.export.tracing import TracedPipeline
from ustk.export.writer import write_stages
from ustk.runtimes.bundle import Bundle
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import Tensors
from ustk.tasks.registry import task_for
from ustk.training.augmentation import grey_ranks, match_histogram

MUSCLE = tuple(permutations(("muscle-a", "muscle-b", "muscle-c"), 2))  # source, target
BREAST = tuple(permutations(("busi", "uclm"), 2))
SEEDS = (0, 1, 2)
PRECISIONS = ("pytorch", "int8")

Change = Callable[[Frame], Frame]
Reader = Callable[[Frame], Tensors]


@cache
def dataset(name: str) -> Dataset:
    return open_dataset(public(name))


def histogram_matcher(name: str) -> Change:
    """What a user could do about another scanner with no model at all."""
    wanted = grey_ranks([sample.load().frame for sample in dataset(name).split("train")])
    return lambda frame: match_histogram(frame, wanted)


@dataclass(frozen=True)
class Trial:
    work: Path
    source: str  # the scanner that the detector knows
    target: str  # the one whose frames it is given
    seed: int

    @property
    def detector(self) -> Path:
        return detector(self.work, self.source, self.seed)


class Entrant:
    """A model, and the set on whose `train` split it is calibrated."""

    def __init__(self, pipeline: Pipeline, calibration: Dataset) -> None:
        self.pipeline, self.calibration = pipeline, calibration

    def reader(self, precision: str) -> Reader:
        return self.int8 if precision == "int8" else self.pipeline

    @cached_property
    def int8(self) -> Bundle:
        """The OpenVINO files of an export's first plan: no search, gate or self-test."""
        traced = TracedPipeline(self.pipeline)
        traced.calibrate(calibration_frames(traced, self.calibration))
        with TemporaryDirectory() as scratch:
            folder = Path(scratch, "bundle")
            return Bundle(folder, write_stages(traced, "openvino", "int8", folder), threads=1)


class Scorable(Protocol):
    pipeline: Pipeline

    def reader(self, precision: str) -> Reader: ...


Method = Callable[[Trial], Scorable]


def scores(name: str, method: Method, trial: Trial) -> Row:
    """Each test frame's Dice and decision, by precision. They are kept, so a run can resume."""
    path = trial.work / "scores" / f"{name} {trial.source} {trial.target} {trial.seed}.json"
    if not path.exists():
        entrant, samples = method(trial), dataset(trial.target).split("test")
        row: Row = {"subjects": [sample.subject for sample in samples]}
        for precision in PRECISIONS:
            result = evaluate(entrant.reader(precision), task_for(entrant.pipeline), samples)
            row[precision] = {key: result.column(key).tolist() for key in ("score", "accepted")}
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(row))
    return json.loads(path.read_text())
