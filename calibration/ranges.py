"""Activation ranges, from histograms whose size does not grow with the number of frames."""

import numpy as np
import onnx
from numpy.typing import NDArray

from ustk.runtimes.errors import CheckFailed
from ustk.runtimes.onnx_runtime import OnnxSession
from ustk.runtimes.runner import Tensors

Ranges = dict[str, tuple[float, float]]

# A value's bin is the top half of its float32 bits: 0.8% wide at any scale, so one pass is enough.
BINS = 1 << 16
BIN_VALUES = (np.arange(BINS, dtype=np.uint32) << 16).view(np.float32)
LEVELS = 255
ENOUGH_VALUES = 1 << 18  # of one tensor in one call: a batch of candidates has far more


def histogram(values: NDArray[np.float32]) -> NDArray[np.intp]:
    stride = values.size // ENOUGH_VALUES | 1  # odd, so that it meets every row and column
    return np.bincount(values.ravel()[::stride].view(np.uint32) >> 16, minlength=BINS)


def best_range(counts: NDArray[np.intp]) -> tuple[float, float]:
    """The range, zero included, with the least squared error from clipping and rounding."""
    values, weights = BIN_VALUES[counts > 0].astype(np.float64), counts[counts > 0]
    extremes = np.array([min(values.min(), 0), max(values.max(), 0)]) * (1 + 2**-7)

    def error(low: float, high: float) -> float:
        rounding = np.where(values == 0, 0, ((high - low) / LEVELS) ** 2 / 12)
        return float(weights @ ((values - values.clip(low, high)) ** 2 + rounding))

    low, high = min(np.linspace(1, 0.2, 41)[:, None] * extremes, key=lambda ends: error(*ends))
    return float(low), float(high)


class RangeObserver:
    """Runs a float graph on the inputs it is shown, and remembers where each tensor falls."""

    def __init__(self, model: onnx.ModelProto) -> None:
        exposed = onnx.shape_inference.infer_shapes(model)
        graph = exposed.graph
        computed = {name for node in graph.node for name in node.output}
        graph.output.extend(
            tensor
            for tensor in graph.value_info
            if tensor.name in computed
            and tensor.type.tensor_type.elem_type == onnx.TensorProto.FLOAT
        )
        self._session = OnnxSession(exposed.SerializeToString())
        self._counts: dict[str, NDArray[np.intp]] = {}

    def observe(self, inputs: Tensors) -> None:
        for name, values in (inputs | self._session(inputs)).items():
            self._counts[name] = self._counts.get(name, 0) + histogram(values)

    def ranges(self) -> Ranges:
        for name, counts in self._counts.items():
            if counts[~np.isfinite(BIN_VALUES)].any():
                raise CheckFailed(f"the model's tensor {name!r} is not finite during calibration")
        return {name: best_range(counts) for name, counts in self._counts.items()}
