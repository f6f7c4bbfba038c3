"""What every task offers, and the answers of one that has nothing to say."""

import math
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np
from PIL import Image

from ustk.data.classes import class_name
from ustk.data.dataset import Dataset
from ustk.data.samples import Example, Sample
from ustk.runtimes.errors import BadInput
from ustk.runtimes.manifest import Input
from ustk.runtimes.resize import Frame, resize
from ustk.runtimes.runner import Tensors
from ustk.tasks.metrics import FLIPS, UNCERTAINTY_ERROR, Metric

Scores = dict[str, float]  # of one frame against its label
Result = dict[str, Any]  # a line of `run`
# By a metric's name, a value for each thing that must meet its limit. NaN if a frame cannot tell.
# A name such as `mask_dice.nerve` gives one thing a check, and perhaps a limit, of its own.
Agreement = dict[str, list[float]]
Shapes = Mapping[str, tuple[int | str, ...]]  # in which a letter stands for any size

DECIDED: Shapes = {"uncertainty": (1,), "accepted": (1,)}


class Measured(NamedTuple):
    value: float | None  # None where the model rejected its input
    truth: float


class Choices(NamedTuple):
    pairs: Sequence[tuple[float, float]]  # the true class and the chosen one
    classes: int
    probabilities: Sequence[Sequence[float]] = ()  # of each class


class Sweeps:
    """What `run` adds to a frame's result from the frames that went before it."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        self.samples = samples

    def after(self, place: int, result: Result, *, in_clip: bool) -> Result:
        return {}


class Task(ABC):
    OUTPUTS: ClassVar[Shapes]
    METRICS: ClassVar[tuple[Metric, ...]]  # the one that says most comes first
    # As module:class, since it needs torch: what reads these outputs from a user's one tensor.
    DECODER: ClassVar[str | None] = None
    # The recipe's key for its labels, and the output whose second axis they name, if one has such.
    NAMES: ClassVar[tuple[str, str | None] | None] = None
    SWEEPS: ClassVar[type[Sweeps]] = Sweeps
    DECISION: ClassVar[str] = "accepted"  # the output, if it has it, that says a frame is usable
    metric: ClassVar[str] = ""  # against labels, if it has any
    UNSCORED: ClassVar[str] = "has no labels to be scored against. Use ustk run, or ustk parity."

    def __init__(self, input: Input, recipe: dict[str, Any]) -> None:
        self.input, self.recipe = input, recipe

    @classmethod
    def names(cls, model: str, given: Sequence[str], count: int | None) -> list[str]:
        """A user's labels as the recipe holds them, for an output of `count` things, if known."""
        names = [class_name(label) for label in given] or [*map(str, range(count or 0))]
        if len(names) != count or len({*map(cls.key, names)} - {""}) != count:
            raise BadInput(f"{model} needs {count} different labels, in the order of its output")
        return names

    @staticmethod
    def key(name: str) -> str:
        """What tells a label from the others."""
        return name

    @property
    def keys(self) -> list[str]:
        return [self.key(name) for name in self.recipe[self.NAMES[0]]] if self.NAMES else []

    def labelled(self, dataset: Dataset) -> Dataset:
        """The dataset with this task's kind of label, where it has them."""
        return dataset

    def assess(self, outputs: Tensors, example: Example) -> Scores | None:
        """One frame against its label, if it has one: a `score` of 0 to 1, and its `weight`."""
        return None

    def relabelled(self, example: Example, outputs: Tensors) -> Example:
        """The frame, with a model's outputs as its label."""
        return example

    def summarise(self, scores: Sequence[Scores]) -> dict[str, float | None]:
        """Figures for a whole set, besides the metric."""
        return {}

    def measured(
        self, samples: Sequence[Sample], scores: Sequence[Scores]
    ) -> dict[str, list[Measured]]:
        """Each measurement whose true values the labels give."""
        return {}

    def distributions(self, scores: Sequence[Scores]) -> dict[str, list[float]]:
        """Each class's metric on the frames that have it, for a plot."""
        return {}

    def choices(self, scores: Sequence[Scores]) -> dict[str, Choices]:
        """Each choice among classes that the labels can judge. The main one has no name."""
        return {}

    @abstractmethod
    def agreement(self, expected: Tensors, actual: Tensors, example: Example) -> Agreement:
        """How closely two pools for one frame agree, in every output but those of `DECIDED`."""

    def restated(self, outputs: Tensors, source: "Task", like: Tensors) -> Tensors:
        """Another model's outputs, in this one's order of labels and in the sizes of `like`."""
        order = [source.keys.index(key) for key in self.keys]
        named = self.NAMES and self.NAMES[1]
        restated = dict(outputs)
        for name, pattern in self.OUTPUTS.items():
            if len(pattern) == 4:
                restated[name] = resize(outputs[name][0, 0], like[name].shape[2:])[None, None]
            elif named and pattern[1:2] == self.OUTPUTS[named][1:2]:
                restated[name] = outputs[name][:, order]
        return restated

    def levels(self, outputs: Tensors) -> dict[str, float]:
        """For each name of `agreement` whose metric has a `scale`, the reference's own value."""
        return {}

    def drift(self, expected: Tensors, actual: Tensors) -> float:
        """How far the logits behind `answer` moved. It tells a near tie from a fault."""
        return 0

    def is_firm(self, outputs: Tensors, threshold: float) -> bool:
        """Whether the decision is too clear for rounding to change it."""
        if "uncertainty" not in self.OUTPUTS:
            return True
        return not 0.5 < outputs["uncertainty"].item() / threshold < 2

    def tolerances(self, outputs: Tensors, limits: Mapping[str, float]) -> dict[str, float]:
        """For the self-test: the RMS error at which each stack of outputs reaches its limit."""
        allowed = {"accepted": math.sqrt(limits[FLIPS.name])}
        if "uncertainty" in self.OUTPUTS:
            # The clearest phantoms lie far below the threshold, where the decision is made.
            usual = max(float(np.median(outputs["uncertainty"])), self.recipe.get("threshold", 0))
            allowed["uncertainty"] = limits[UNCERTAINTY_ERROR.name] * usual
        return allowed

    def among_readings(
        self, final: Agreement, readings: Sequence[tuple[Tensors, Tensors]], example: Example
    ) -> Agreement:
        """Where the result is picked among other readings, each of those must agree too."""
        rows = [final, *(self.agreement(*pair, example) for pair in readings)]
        return {name: [value for row in rows for value in row[name]] for name in final}

    def clearance(self, outputs: Tensors, thresholds: Iterable[float]) -> float:
        """How far the decision is from flipping. The self-test keeps the clearest frames."""
        if "uncertainty" not in self.OUTPUTS or (uncertainty := outputs["uncertainty"].item()) >= 1:
            return 0
        return min(abs(math.log(max(uncertainty, 1e-9) / each)) for each in thresholds)

    def answer(self, outputs: Tensors) -> Hashable | None:
        """Where there are so few possible answers that a constant one might pass the gate."""
        return None

    def finds(self, outputs: Tensors) -> bool:
        """Whether there is a result, fit to use or not."""
        doubt = outputs["uncertainty"].item() if "uncertainty" in self.OUTPUTS else 0
        return doubt != 1 or bool(self.accepts(outputs))

    def accepts(self, outputs: Tensors) -> bool | None:
        """Whether a frame is fit to use. None where the model does not judge."""
        return bool(outputs[self.DECISION].item()) if self.DECISION in self.OUTPUTS else None

    def rank(self, outputs: Tensors) -> tuple[float, ...]:
        """Of an accepted frame. A clip's best has the highest."""
        return (-outputs["uncertainty"].item() if "uncertainty" in self.OUTPUTS else 0,)

    def readings(
        self, outputs: Tensors, example: Example, origin: tuple[int, int]
    ) -> dict[str, Any]:
        """What `run` reports of a frame cut out at `origin`. A rejected one has no measurement."""
        return {}

    def series(self, result: Result) -> dict[str, dict[str, float | None]]:
        """A result's measurements by kind and name, whose ranges a clip's summary gives."""
        return {}

    def arrays(self, outputs: Tensors) -> Tensors:
        """What `run` saves whole, because no picture or number can stand for it."""
        return {}

    def findings(self, result: Result, numbers: Sequence[str]) -> list[str]:
        """What `run` prints of a result, whose single numbers are spelt out already."""
        if "accepted" not in self.OUTPUTS:
            return [*numbers]
        return ["accepted" if result["accepted"] else "rejected", *numbers]

    @abstractmethod
    def layers(self, outputs: Tensors, frame: Frame) -> dict[str, Image.Image]:
        """Pictures of the result by name, each the size of the frame."""

    def difference(self, expected: Tensors, actual: Tensors, frame: Frame) -> Image.Image:
        """A grey picture the size of the frame, which is bright where two results differ."""
        return Image.new("L", frame.shape[1::-1])

    def overlay(self, outputs: Tensors, frame: Frame) -> Image.Image:
        """The one picture that shows the result best."""
        layers = self.layers(outputs, frame)
        return layers.get("overlay", next(iter(layers.values()))).convert("RGB")
