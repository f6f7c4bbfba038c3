"""Activation ranges, from histograms whose size does not grow with the number of frames."""

from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray

from ustk.runtimes.errors import CheckFailed
from ustk.runtimes.onnx_runtime import OnnxSession
from ustk.runtimes.runner import Tensors

Range = tuple[float, float]
Ranges = dict[str, Range]
Counts = NDArray[np.intp]

# A value's bin is the top half of its float32 bits: 0.8% wide at any scale, so one pass is enough.
BINS = 1 << 16
BIN_VALUES = (np.arange(BINS, dtype=np.uint32) << 16).view(np.float32)
BIN_WIDTH = 1 + 2**-7
LEVELS, TAIL = 255, 1e-4
ENOUGH_VALUES = 1 << 16  # of one tensor in one call


def histogram(values: NDArray[np.float32]) -> Counts:
    stride = values.size // ENOUGH_VALUES | 1  # odd, so that it meets every row and column
    return np.bincount(values.ravel()[::stride].view(np.uint32) >> 16, minlength=BINS)


def _ends(values: NDArray[Any]) -> Range:
    """With zero, and with the far edge of each end's bin."""
    return float(min(values.min(), 0) * BIN_WIDTH), float(max(values.max(), 0) * BIN_WIDTH)


def extremes(values: NDArray[Any], counts: Counts) -> Range:
    """For a network whose rare large values are the ones that matter."""
    return _ends(values)


def percentile(values: NDArray[Any], counts: Counts) -> Range:
    """For a network whose rare large values do not matter."""
    return _ends(np.quantile(values, [TAIL, 1 - TAIL], weights=counts, method="inverted_cdf"))


def least_error(values: NDArray[Any], counts: Counts) -> Range:
    """The range with the least squared error from clipping and rounding."""

    def error(low: float, high: float) -> float:
        rounding = np.where(values == 0, 0, ((high - low) / LEVELS) ** 2 / 12)
        return float(counts @ ((values - values.clip(low, high)) ** 2 + rounding))

    low, high = min(np.linspace(1, 0.2, 41)[:, None] * _ends(values), key=lambda ends: error(*ends))
    return float(low), float(high)


RULES = {"least error": least_error, "extremes": extremes, "percentile": percentile}
DEFAULT_RULE = "least error"


def range_of(counts: Counts, rule: str = DEFAULT_RULE) -> Range:
    return RULES[rule](BIN_VALUES[counts > 0].astype(np.float64), counts[counts > 0])


def every_tensor(model: onnx.ModelProto) -> OnnxSession:
    """The graph, made to return each float tensor that it computes."""
    exposed = onnx.shape_inference.infer_shapes(model)
    graph = exposed.graph
    computed = {name for node in graph.node for name in node.output}
    graph.output.extend(
        tensor
        for tensor in graph.value_info
        if tensor.name in computed and tensor.type.tensor_type.elem_type == onnx.TensorProto.FLOAT
    )
    return OnnxSession(exposed.SerializeToString())


class RangeObserver:
    """Runs a float graph on the inputs it is shown, and remembers where each tensor falls."""

    def __init__(self, model: onnx.ModelProto) -> None:
        self._session = every_tensor(model)
        self._counts: dict[str, Counts] = {}

    def observe(self, inputs: Tensors) -> None:
        for name, values in (inputs | self._session(inputs)).items():
            self._counts[name] = self._counts.get(name, 0) + histogram(values)

    def ranges(self, rule: str = DEFAULT_RULE) -> Ranges:
        for name, counts in self._counts.items():
            if counts[~np.isfinite(BIN_VALUES)].any():
                raise CheckFailed(f"the model's tensor {name!r} is not finite during calibration")
        return {name: range_of(counts, rule) for name, counts in self._counts.items()}
