"""Bias correction: taking out the mean error that rounding adds to each channel."""

from collections import defaultdict

import numpy as np
import onnx
from numpy.typing import NDArray

from ustk.calibration.qdq import Plan, quantize
from ustk.calibration.taps import forced, tapped
from ustk.runtimes.runner import Tensors


class BiasObserver:
    """Each convolution is charged with its own error alone, so one pass corrects them all."""

    def __init__(self, model: onnx.ModelProto, plan: Plan) -> None:
        constants = {"", *(tensor.name for tensor in model.graph.initializer)}
        self._layers = [
            node.name
            for node in model.graph.node
            if node.op_type == "Conv"
            and node.name not in plan.in_float
            and constants.issuperset(node.input[1:])
        ]
        self._rounded, self._exact = tapped(quantize(model, plan)), forced(model, self._layers)
        self._errors: dict[str, list[NDArray[np.float32]]] = defaultdict(list)

    def observe(self, inputs: Tensors) -> None:
        rounded = self._rounded(inputs)
        exact = self._exact(inputs | {name: rounded[name] for name in self._layers})
        for name in self._layers:
            error = (exact[name] - rounded[name]).swapaxes(0, 1)
            self._errors[name].append(error.reshape(len(error), -1).mean(axis=1))

    def shifts(self) -> dict[str, NDArray[np.float32]]:
        return {name: np.mean(errors, axis=0) for name, errors in self._errors.items()}
