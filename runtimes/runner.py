"""The stage runner: all the control flow that any model has."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ustk.runtimes.manifest import Wiring

Tensors = dict[str, NDArray[Any]]
Graph = Callable[[Tensors], Tensors]
Step = tuple[Wiring, Graph]


def run_stages(
    steps: Iterable[Step], inputs: Tensors, *, skips: bool = True, keep: Iterable[str] | None = None
) -> Tensors:
    """Run each stage on a fresh pool of named tensors. Returns those in `keep`, or all of them."""
    pool = dict(inputs)
    for wiring, graph in steps:
        if skips and wiring.skip_if is not None and any(np.asarray(pool[wiring.skip_if]).flat):
            continue
        for _ in range(wiring.repeat):
            results = graph({port: pool[name] for port, name in wiring.inputs.items()})
            for port, name in wiring.outputs.items():
                pool[name] = results[port]
    # A tensor leaves its runtime's buffer only here, and only if it is wanted.
    return {name: np.asarray(pool[name]) for name in keep or pool}


def skip_modes(steps: Iterable[Step]) -> tuple[bool, ...]:
    """The values of `skips` that a check must cover: every stage run, then as shipped."""
    return (False, True) if any(wiring.skip_if for wiring, _ in steps) else (True,)
