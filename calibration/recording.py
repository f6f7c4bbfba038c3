"""Watching stages while the whole pipeline runs, with skips turned off and then as it ships."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from ustk.runtimes.runner import Graph, Step, Tensors, run_stages, skip_modes

Observe = Callable[[Tensors], None]


def _watched(graph: Graph, observe: Observe) -> Graph:
    def run(inputs: Tensors) -> Tensors:
        observe(inputs)
        return graph(inputs)

    return run


def _remembering(graph: Graph) -> Graph:
    last: list[Tensors] = []

    def run(inputs: Tensors) -> Tensors:
        if not last or any(values is not last[0][port] for port, values in inputs.items()):
            last[:] = inputs, graph(inputs)
        return last[1]

    return run


def pools(steps: Sequence[Step], inputs: Tensors) -> dict[bool, Tensors]:
    """One frame's pool, by `skips`. A stage that meets the very same arrays again runs once.

    It is for graphs that return new arrays, as PyTorch and ONNX Runtime do.
    """
    once = [(wiring, _remembering(graph)) for wiring, graph in steps]
    return {skips: run_stages(once, inputs, skips=skips) for skips in skip_modes(steps)}


def calls_per_frame(steps: Sequence[Step], frames: Sequence[Tensors]) -> list[float]:
    """How often each stage runs as the pipeline ships, with its skips and repeats."""
    calls = [0] * len(steps)

    def count(index: int, _: Tensors) -> None:
        calls[index] += 1

    counted = [(w, _watched(graph, partial(count, i))) for i, (w, graph) in enumerate(steps)]
    for inputs in frames:
        run_stages(counted, inputs)
    return [each / len(frames) for each in calls]


def record(
    steps: Sequence[Step], frames: Iterable[Tensors], observers: Mapping[int, Observe]
) -> None:
    """Call `observers[i]` with the inputs of every call of stage i, repeats included."""
    tapped = [
        (wiring, _watched(graph, observers[i]) if i in observers else graph)
        for i, (wiring, graph) in enumerate(steps)
    ]
    for inputs in frames:
        pools(tapped, inputs)
