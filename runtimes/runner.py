"""The stage runner: all the control flow that any model has."""

from collections.abc import Callable, Iterable
from typing import Any

from numpy.typing import NDArray

from ustk.runtimes.manifest import Wiring

Tensors = dict[str, NDArray[Any]]
Graph = Callable[[Tensors], Tensors]
Step = tuple[Wiring, Graph]


def run_stages(steps: Iterable[Step], inputs: Tensors, *, skips: bool = True) -> Tensors:
    """Run each stage on a fresh pool of named tensors, and return the pool."""
    pool = dict(inputs)
    for wiring, graph in steps:
        if skips and wiring.skip_if is not None and pool[wiring.skip_if].any():
            continue
        for _ in range(wiring.repeat):
            results = graph({port: pool[name] for port, name in wiring.inputs.items()})
            pool.update((name, results[port]) for port, name in wiring.outputs.items())
    return pool


def skip_modes(steps: Iterable[Step]) -> tuple[bool, ...]:
    """The values of `skips` that a check must cover: every stage run, then as shipped."""
    return (False, True) if any(wiring.skip_if for wiring, _ in steps) else (True,)
