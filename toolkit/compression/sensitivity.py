"""How much each channel, and each direction among channels, moves a network's answers.

A first pass takes the second moments of every layer's input and result, and of the gradients
there (K-FAC). They put directions and channels in order of importance. A second pass, on other
frames, measures the first-order change in the answers when all but the first few are dropped.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, pairwise
from typing import Any, NamedTuple

import torch
from torch import Tensor

from ustk.compression.channels import Group, Inlet, Site, axis_of
from ustk.compression.distance import Distance
from ustk.compression.network import Network
from ustk.compression.spatial import Columns

MOST_PLACES = 256  # of one map, for its moments
RIDGE = 1e-4  # of a channel's own second moment
EARLY = 2  # the further weight of a change in the first layer, beside one in the last
FOCUS = 0.5  # the share of a second moment that is weighted to where the gradient is

Width = Group | Inlet | Columns | Site  # whose size compression chooses: channels kept, or a rank
End = tuple[Site, str]  # a layer's "input", "columns" or "result"


class Basis(NamedTuple):
    """x is `decode @ encode @ x`, with the directions that matter most first."""

    encode: Tensor
    decode: Tensor


@dataclass
class Moments:
    values: Tensor  # the mean of x xᵀ, where x is taken from its mean
    gradients: Tensor  # in proportion to the mean of g gᵀ
    mean: Tensor  # zero for an input, since no bias could stand in for it under zero padding


def damped(moments: Tensor) -> Tensor:
    diagonal = moments.diagonal()
    return moments + torch.diag(RIDGE * diagonal + 1e-7 * diagonal.mean() + 1e-30)


def basis_of(values: Tensor, gradients: Tensor) -> Basis:
    """The eigenvectors of G in the coordinates in which x is white."""
    root = torch.linalg.cholesky(damped(values))
    vectors = torch.linalg.eigh(root.T @ damped(gradients) @ root).eigenvectors.flip(1)
    return Basis(torch.linalg.solve_triangular(root.T, vectors, upper=True).T, root @ vectors)


def channel_order(readers: Sequence[tuple[Tensor, Tensor]]) -> Tensor:
    """Greedily, the channel from which least squares restores most of what the readers miss."""
    left = torch.stack([damped(values) for values, _ in readers])
    weighted = torch.stack([gradients for _, gradients in readers]) @ left
    floor, order = RIDGE / 2 * left.diagonal(0, 1, 2).clone(), list[int]()
    for _ in range(left.shape[1]):
        variances = left.diagonal(0, 1, 2).maximum(floor)
        gains = (torch.linalg.vecdot(left, weighted, dim=1) / variances).sum(0)
        gains[order] = -torch.inf
        order.append(best := int(gains.argmax()))
        row = (left[:, best] / variances[:, best, None])[:, None]
        for matrix in (weighted, left):
            matrix.baddbmm_(matrix[:, :, best, None].clone(), row, alpha=-1)
    return torch.tensor(order)


def _innovations(values: Tensor, order: Tensor) -> Basis:
    """What each channel adds to those before it."""
    root, back = torch.linalg.cholesky(damped(values)[order][:, order]), order.argsort()
    inverse = torch.linalg.solve_triangular(root, torch.eye(len(root)).to(root), upper=False)
    return Basis(inverse[:, back], root[back])


def parts_of(site: Site) -> Iterator[tuple[Group, slice]]:
    """Each group that the layer reads, with its place among the channels."""
    start = 0
    for group in (group for inlet in site.inlets for group in inlet.groups):
        yield group, slice(start, start := start + group.width)


def widths_of(site: Site) -> list[Width]:
    """Those that are its own: its rank, its channels, and the ranks of its inlets and columns."""
    return [site, site.group, *site.inlets, *filter(None, [site.columns])]


def _columns(ends: Sequence[tuple[End, Tensor, Tensor]]) -> Iterator[tuple[End, Tensor, Tensor]]:
    """One layer's at a time, since they are several times as large as its input."""
    for ((site, kind), x, _), (end, _, gradient) in pairwise(ends):
        if site.columns and kind == "input" and end == (site, "result"):
            yield (site, "columns"), *site.columns.observed(site.layer.weight, x.detach(), gradient)


class Sensitivity:
    def __init__(self, network: Network, sites: Sequence[Site], distance: Distance) -> None:
        self._network, self._sites, self._distance = network, sites, distance
        self.moments: dict[End, Moments] = {}
        self.orders: dict[Group, Tensor] = {}
        # By the size that is kept, the mean squared change in the answers.
        self.losses: dict[Width, Tensor] = {}

    def _observe(self, frames: Tensor) -> Iterator[tuple[End, Tensor, Tensor]]:
        """Values and gradients, as [frames, places, channels], of each call of each layer."""
        seen: list[tuple[End, Tensor]] = []

        def before(site: Site, _: Any, inputs: tuple[Tensor]) -> Tensor:
            own = inputs[0].view_as(inputs[0])  # so that other readers' gradients stay apart
            seen.append(((site, "input"), own))
            return own

        def after(site: Site, _: Any, __: Any, result: Tensor) -> None:
            seen.append(((site, "result"), result))

        hooks = [s.layer.register_forward_pre_hook(partial(before, s)) for s in self._sites]
        hooks += [s.layer.register_forward_hook(partial(after, s)) for s in self._sites]
        try:
            projection = self._distance.projection(self._network(frames.clone().requires_grad_()))
        finally:
            for hook in hooks:
                hook.remove()
        seen = [(end, values) for end, values in seen if values.requires_grad]
        gradients = torch.autograd.grad(projection, [x for _, x in seen], allow_unused=True)

        def rows(site: Site, x: Tensor) -> Tensor:
            last = x.detach().movedim(axis_of(site.layer), -1)
            return last.reshape(len(frames), -1, last.shape[-1])

        reached = [(*each, g) for each, g in zip(seen, gradients, strict=True) if g is not None]
        found = [(end, rows(end[0], x), rows(end[0], g)) for end, x, g in reached]
        # The gate averages errors, and not their squares: a touchy frame must not swamp the rest.
        touchiness = sum((_sample(x) * _sample(g)).sum(1).square().sum(1) for _, x, g in found)
        weights = torch.as_tensor(touchiness + 1e-12).pow(-0.25).nan_to_num(0).view(-1, 1, 1)
        columns = ((end, rows(end[0], x), rows(end[0], g)) for end, x, g in _columns(reached))
        for end, x, g in chain(found, columns):
            yield end, x, (g * weights).nan_to_num_(0, 0, 0)

    def take_moments(self, batches: Iterable[Tensor]) -> None:
        sums: dict[End, list[Any]] = defaultdict(lambda: [0.0] * 4)
        origins: dict[End, Tensor] = {}  # near the mean, or float32 would lose the variance
        for frames in batches:
            for end, values, gradients in self._observe(frames):
                x, g = _sample(values), _sample(gradients)
                x = x - origins.setdefault(end, x.mean((0, 1))) if end[1] == "result" else x
                energy = g.square().sum(2, keepdim=True).sqrt()
                weights = 1 - FOCUS + FOCUS * energy / (energy.mean(1, keepdim=True) + 1e-30)
                x, g, weighted = (each.flatten(0, 1) for each in (x, g, x * weights))
                new = weighted.T @ x, g.T @ g, weighted.sum(0), weights.sum()
                sums[end] = [old + each.double() for old, each in zip(sums[end], new, strict=True)]
        for end, (values, gradients, total, count) in sums.items():
            if values.isfinite().all() and gradients.any():
                shift = total / count if end in origins else torch.zeros_like(total)
                values = values / count - torch.outer(shift, shift)
                self.moments[end] = Moments(values, gradients / count, shift + origins.get(end, 0))

    def _bases(self) -> dict[End, list[tuple[Width, slice, Basis]]]:
        bases, readers = defaultdict[End, list[Any]](list), defaultdict[Group, list[Any]](list)
        for site in self._sites:
            if not (read := self.moments.get(end := (site, "input"))):
                for group, _ in parts_of(site):
                    group.pinned = True
                continue
            for group, part in parts_of(site):
                readers[group].append(
                    (end, part, read.values[part, part], read.gradients[part, part])
                )
            for inlet in site.inlets:
                part = inlet.channels
                basis = basis_of(read.values[part, part], read.gradients[part, part])
                bases[end].append((inlet, part, basis))
            for width, end in ((site.columns, (site, "columns")), (site, (site, "result"))):
                if own := self.moments.get(end):
                    bases[end].append((width, slice(None), basis_of(own.values, own.gradients)))
        for group, each in readers.items():
            if not group.pinned:
                order = self.orders[group] = channel_order([reader[2:] for reader in each])
                for end, part, values, _ in each:
                    bases[end].append((group, part, _innovations(values, order)))
        return bases

    def _penalties(self) -> dict[Width, float]:
        """An error that most layers have yet to read is magnified now and then, past any tuning."""
        left = total = sum(site.layer.weight.numel() for site in self._sites)
        penalties: dict[Width, float] = {}
        for site in self._sites:
            for width in widths_of(site):
                penalties.setdefault(width, 1 + EARLY * left / total)
            left -= site.layer.weight.numel()
        return penalties

    def measure_losses(self, batches: Iterable[Tensor]) -> None:
        bases = {
            end: [(width, part, b.encode.T.float(), b.decode.float()) for width, part, b in each]
            for end, each in self._bases().items()
        }
        sums, count = defaultdict[Width, Any](float), 0
        for frames in batches:
            changes = defaultdict[Width, Any](float)
            for end, x, g in self._observe(frames):
                for width, part, encode, decode in bases.get(end, ()):
                    own = x - self.moments[end].mean.float() if end[1] == "result" else x
                    changes[width] += _changes(own[..., part], g[..., part], encode, decode)
            for width, change in changes.items():
                sums[width] += change.flip(1).cumsum(1).square().sum(0).flip(0)
            count += len(frames)
        penalties = self._penalties()
        for width, total in sums.items():
            falling = (penalties[width] * total / count).flip(0).cummax(0).values.flip(0)
            self.losses[width] = torch.cat([falling, torch.zeros(1)])


def _sample(rows: Tensor) -> Tensor:
    return rows[:, :: rows.shape[1] // MOST_PLACES | 1]  # odd, so that it meets every column


def _changes(x: Tensor, g: Tensor, encode: Tensor, decode: Tensor) -> Tensor:
    """[frames, directions]: what each direction adds to the projection of the answers."""
    if x.shape[1] > x.shape[2]:
        return ((g.mT @ x @ encode) * decode).sum(1)
    return ((x @ encode) * (g @ decode)).sum(1)
