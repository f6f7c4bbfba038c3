"""A smooth measure of how far two pipelines' answers lie apart, whatever their task.

It has a term for each continuous output, one for the decoders' thresholds and argmaxes, and a
small one for each probe. Their units differ, so each is scaled by how far noise moves it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import torch
from torch import Tensor

from ustk.compression.network import DECISION, Network, Pool

NOISE = 4  # grey levels
PROBES = 0.1  # their weight, beside an output's
LESSER = {"uncertainty": 0.25}  # whose order the gate judges, more than its value
LEAST_AREA = 0.005  # of a map, that a class counts as covering


def _term(name: str) -> str:
    return DECISION if name.startswith(DECISION) else name


def _coordinates(name: str, values: Tensor, expected: Tensor) -> Tensor:
    """[frames, values], in which Euclidean distance is the one wanted."""
    if not name.startswith(DECISION):
        return values.reshape(len(values), -1)
    # Hellinger's distance for each class, over its area: only what could move a mask counts.
    area = expected.detach().softmax(1).sum(2, keepdim=True)
    area = area.clamp(min=max(LEAST_AREA * expected.shape[2], 1))
    return ((values.log_softmax(1) / 2).exp() * area.rsqrt()).flatten(1)


class Distance:
    def __init__(self, original: Network, batches: Iterable[Tensor]) -> None:
        pipeline = original.source
        outputs = {name for name in pipeline.outputs if name not in pipeline.picks}
        moved, self._names = defaultdict[str, list[Tensor]](list), set[str]()
        for frames in batches:
            with torch.no_grad():
                expected = original(frames)
            actual = original((frames + NOISE * torch.randn_like(frames)).requires_grad_())
            self._names = {
                name
                for name, values in actual.items()
                if values.requires_grad and _term(name) in (DECISION, *outputs, *pipeline.probes)
            }
            for term, squares in self._squares(actual, expected).items():
                moved[term].append(squares.detach())
        typical = {term: float(torch.cat(each).sqrt().nanmean()) for term, each in moved.items()}
        self._weights = {
            term: (LESSER.get(term, 1) if term in (DECISION, *outputs) else PROBES) / size**2
            for term, size in typical.items()
            if 1e-9 < size < torch.inf
        }

    def __bool__(self) -> bool:
        """Whether any answer has a gradient."""
        return bool(self._weights)

    def of(self, pool: Pool) -> Pool:
        """The tensors that it reads."""
        return {name: pool[name] for name in self._names}

    def _pairs(self, actual: Pool, expected: Pool) -> Iterator[tuple[str, Tensor, Tensor]]:
        for name in sorted(self._names):
            ours, theirs = (_coordinates(name, p[name], expected[name]) for p in (actual, expected))
            yield _term(name), ours, theirs

    def _squares(self, actual: Pool, expected: Pool) -> dict[str, Tensor]:
        squares: dict[str, Tensor] = {}
        for term, ours, theirs in self._pairs(actual, expected):
            squares[term] = squares.get(term, 0) + (ours - theirs).square().sum(1)
        return squares

    def __call__(self, actual: Pool, expected: Pool) -> Tensor:
        """Of each frame. Like the gate's errors, it grows in proportion to a small change."""
        squares = self._squares(actual, expected)
        total = torch.stack([weight * squares[term] for term, weight in self._weights.items()])
        return (total.sum(0) + 1e-6).sqrt()

    def projection(self, pool: Pool) -> Tensor:
        """A random one of the answers. Its mean squared change is that of the distance."""
        parts = [
            self._weights.get(term, 0) ** 0.5 * (values * torch.randn_like(values).sign()).sum()
            for term, values, _ in self._pairs(pool, pool)
        ]
        return torch.stack(parts).sum()
