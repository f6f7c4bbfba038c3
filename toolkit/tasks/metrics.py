"""The measures of agreement that the gate limits."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

# A choice made on `val` may use this share of the error that the gate allows.
MARGIN = 0.75
COUNTED_MARGIN = 0.5  # for the expected rate of a few events, whose count is noisy

MORE_PRECISION = (
    "Use --precision auto or fp16, or calibrate on train frames that are like test's. "
    "With --keep-failed, ustk explain finds the layer."
)
LOOK = "Look at the worst frames with --pictures. If they are not near ties, raise the precision."


def rms(values: ArrayLike) -> float:
    return float(np.sqrt(np.mean(np.square(values, dtype=float))))


@dataclass(frozen=True)
class Metric:
    """An error, whose mean over frames must stay at or below its limit."""

    name: str
    limit: float
    meaning: str = ""  # in a few plain words
    advice: str = MORE_PRECISION  # for when it fails
    gross: float | None = None  # past which one frame alone is wrong
    # What its values are a share of, from the reference's `Task.levels` on all frames.
    scale: Callable[[NDArray[Any]], Any] | None = None
    least: float = 0  # that a limit can be
    most: float = math.inf
    margin: float = MARGIN
    foretold_by: str = ""  # a smooth metric, whose mean is the expected value of this one's error
    # Of a tensor's expected and actual values, for a metric that a pipeline may give to a probe.
    measure: Callable[[NDArray[Any], NDArray[Any]], float] | None = None

    HIGHER_IS_BETTER = False
    COUNTS_EVENTS = False  # whether each frame's value says only if something happened

    def error(self, value: Any) -> Any:
        """What is averaged over frames: 0 where they agree."""
        return value

    def value(self, error: float) -> float:
        return error

    def reduce(self, values: ArrayLike) -> float:
        """One figure from those of frames, which are NaN where they cannot tell."""
        return self.value(float(np.nanmean(self.error(np.asarray(values)))))

    def tolerance(self, limit: float) -> float:
        """The RMS error at which a tensor that it can `measure` reaches this limit."""
        return limit

    def meets(self, value: float, limit: float) -> bool:
        return bool(value >= limit if self.HIGHER_IS_BETTER else value <= limit)

    def with_margin(self, limit: float) -> float:
        return limit if self.margin == 1 else self.value(self.margin * self.error(limit))


class Floor(Metric):
    """A figure that must reach its limit."""

    HIGHER_IS_BETTER = True


@dataclass(frozen=True)
class Share(Floor):
    """An agreement of 0 to 1."""

    most: float = 1

    def error(self, value: Any) -> Any:
        return 1 - value

    def value(self, error: float) -> float:
        return 1 - min(error, 1)


class Rate(Share):
    """The share of frames, or of their parts, that have the same answer."""

    COUNTS_EVENTS = True


@dataclass(frozen=True)
class Decibels(Floor):
    """Of all frames' squared error. In a mean of decibels, the best frames would hide the rest."""

    margin: float = MARGIN**2

    def error(self, value: Any) -> Any:
        return 10 ** (value / -10)

    def value(self, error: float) -> float:
        return -10 * math.log10(error)

    def tolerance(self, limit: float) -> float:
        return 255 * math.sqrt(self.error(limit))


PROBABILITY_ERROR = Metric(
    "probability_error", 0.05, "how far the probabilities moved", gross=1 / 3, most=1
)

# Those of every task.
SUBJECTS = Floor(
    "subjects",
    5,
    "different people or clips",
    "Give --data with more subjects in this split.",
    least=1,
    margin=1,
)
FP32_ERROR = Metric(
    "fp32_error",
    1e-3,
    "the numbers' relative error",
    "The conversion is at fault. With --keep-failed, ustk explain names the layer to rewrite.",
    margin=1,
)
OUTPUT_ERROR = Metric("output_error", 0.05, "its relative error", gross=0.4, scale=rms)
WORST_FRAME = Metric("worst_frame", 0, "frames that are plainly wrong", LOOK, margin=1)
UNCERTAINTY_RANK = Share("uncertainty_rank", 0.98, "same order of uncertainty")
UNCERTAINTY_ERROR = Metric("uncertainty_error", 0.15, "how far uncertainty moved", most=1)
FLIPS = Metric("flips", 0.02, "changed decisions", LOOK, most=1)
DECISION_FLICKER = Metric("decision_flicker", 0.02, "added changes of decision in clips", most=1)
RESULT_FLICKER = Metric("result_flicker", 1, "added jitter in clips, in limits")
LABEL_DROP = Metric("label_drop", 0.01, "score lost against labels", most=1, margin=1)
LABEL_GAIN = Floor(
    "label_gain",
    0.01,
    "PyTorch's lead over a fixed answer",
    "The model does not fit these labels even in PyTorch. Check its weights, input scaling and "
    "the order of its classes with ustk eval.",
    least=-1,
    most=1,
    margin=1,
)
# The self-test's tolerances for the tensors that precede a threshold, by the bundle's precision.
PROBE_ERRORS = {
    "fp32": FP32_ERROR,
    "fp16": Metric("fp16_error", 0.02, margin=1),
    "int8": Metric("int8_error", 0.1, margin=1),
}
GENERAL = (
    SUBJECTS,
    *PROBE_ERRORS.values(),
    OUTPUT_ERROR,
    WORST_FRAME,
    UNCERTAINTY_RANK,
    UNCERTAINTY_ERROR,
    FLIPS,
    DECISION_FLICKER,
    RESULT_FLICKER,
    LABEL_DROP,
    LABEL_GAIN,
)
