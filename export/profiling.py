"""A runtime's kernels, traced back to the layers that they compute."""

from typing import NamedTuple

from ustk.calibration.layers import layers_of
from ustk.export.tracing import TracedStage
from ustk.runtimes.contract import Profiled
from ustk.runtimes.runner import Tensors

RUNS = 20
FUSED_OPS = ("Add", "Clip", "HardSigmoid", "LeakyRelu", "Relu", "Sigmoid", "Tanh")


class LayerCost(NamedTuple):
    ms: float
    arithmetic: str | None


def layer_costs(session: object, traced: TracedStage, inputs: Tensors) -> dict[str, LayerCost]:
    """By layer, with what is fused into it. It is empty for a runtime that cannot say."""
    if not isinstance(session, Profiled):
        return {}
    layers = {layer.name for layer in layers_of(traced.fp32)}
    # ONNX Runtime names a fused kernel after the last tensor that it writes.
    writer: dict[str, str] = {}
    for node in traced.fp32.graph.node:
        if node.name in layers:
            writer[node.output[0]] = node.name
        elif node.op_type in FUSED_OPS and node.input[0] in writer:
            writer[node.output[0]] = writer[node.input[0]]

    costs: dict[str, LayerCost] = {}
    for kernel in session.profile(inputs, RUNS):
        found = layers.intersection(kernel.names)
        if kernel.arithmetic and not found:
            found = {writer[name] for name in kernel.names if name in writer}
        for name in found:
            ms, arithmetic = costs.get(name, (0, None))
            costs[name] = LayerCost(ms + kernel.ms / len(found), kernel.arithmetic or arithmetic)
    return costs
