"""Showing each stage's real inputs to an observer while the whole pipeline runs."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from ustk.runtimes.runner import Graph, Step, Tensors, run_stages, skip_modes

Observe = Callable[[Tensors], None]


def record(
    steps: Sequence[Step], frames: Iterable[Tensors], observers: Mapping[int, Observe]
) -> None:
    """Call `observers[i]` with the inputs of every call of stage i, repeats included."""

    def watched(graph: Graph, observe: Observe) -> Graph:
        def run(inputs: Tensors) -> Tensors:
            observe(inputs)
            return graph(inputs)

        return run

    tapped = [
        (wiring, watched(graph, observers[i]) if i in observers else graph)
        for i, (wiring, graph) in enumerate(steps)
    ]
    for inputs in frames:
        for skips in skip_modes(steps):
            run_stages(tapped, inputs, skips=skips)
