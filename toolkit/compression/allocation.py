"""Choosing every width and rank: the least loss for a share of the time."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from torch import Tensor, nn

from ustk.compression.channels import Group, Inlet, Site
from ustk.compression.costs import Work, layer_work
from ustk.compression.graphs import shape_of
from ustk.compression.sensitivity import Width, parts_of, widths_of
from ustk.compression.spatial import Columns

SIZES = (4, 8, 12, 16, 24, 32, 48, 64, 80, 96, 128, 160, 192, 256, 320, 384, 512, 640, 768, 1024)
SWEEPS, BISECTIONS = 3, 12
# Pruning and each way of factoring compete for the same savings, so each gets to go first.
ORDERS = (
    (Group, Columns, Site, Inlet),
    (Site, Inlet, Group, Columns),
    (Columns, Group, Site, Inlet),
)

Sizes = dict[Width, int]  # one that is absent is whole


class Allocation(NamedTuple):
    sizes: Sizes
    share: float  # of the original's modelled time
    change: float  # in the answers, as the statistics foretell it. Only ratios mean anything.


def _geometry(site: Site) -> tuple[int, int, int, int]:
    """Its kernel's taps, and the places that it reads, writes, and puts its kernel at."""
    read = math.prod(shape_of(site.node.all_input_nodes[0])) // site.inlets[-1].channels.stop
    slid = read if isinstance(site.layer, nn.ConvTranspose2d) else site.places
    return math.prod(site.layer.weight.shape[2:]), read, site.places, slid


def whole_work(site: Site) -> Work:
    return layer_work(site.inlets[-1].channels.stop, site.group.width, *_geometry(site))


def kept(groups: Sequence[Group], sizes: Sizes) -> int:
    return sum(sizes.get(group, group.width) for group in groups)


class Allocator:
    """Coordinate descent on loss + price * time, and bisection on the price."""

    def __init__(
        self,
        calls: Mapping[Site, float],
        losses: Mapping[Width, Tensor],
        rates: Work,
        original_ms: float = 1,
    ) -> None:
        self._calls, self._rates, self._original_ms = calls, rates, original_ms or 1
        self._geometries = {site: _geometry(site) for site in calls}
        self._layer_ms = cache(lambda *sizes: layer_work(*sizes).ms(rates))
        # The loss at each size, from the whole down.
        self._options = {
            width: {
                size: float(loss[size])
                for size in (len(loss) - 1, *SIZES[::-1])
                if size < len(loss)
            }
            for width, loss in losses.items()
        }
        self._touched = defaultdict[Width, list[Site]](list)
        self._writers = {site.group: site for site in calls}
        for site in calls:
            for width in {*widths_of(site), *(group for group, _ in parts_of(site))}:
                self._touched[width].append(site)

    def __bool__(self) -> bool:
        """Whether there is any size to choose."""
        return bool(self._options)

    def _site_ms(self, site: Site, sizes: Sizes) -> float:
        ms, inputs = 0.0, 0
        for inlet in site.inlets:
            width = kept(inlet.groups, sizes)
            if (rank := sizes.get(inlet, width)) < width:
                ms += self._layer_ms(width, rank, 1, *[inlet.places] * 3)
            inputs += min(rank, width)
            ms += 2 * min(rank, width) * inlet.carried * self._rates.values
        (taps, read, written, slid), width = self._geometries[site], kept([site.group], sizes)
        if (columns := site.columns) and sizes.get(columns, math.inf) < columns.height * inputs:
            rank, places = sizes[columns], columns.places
            ms += self._layer_ms(inputs, rank, columns.height, read, places, places)
            inputs, taps, read = rank, taps // columns.height, places
        if (rank := sizes.get(site, width)) < width:
            ms += self._layer_ms(rank, width, 1, written, written, written)
        ms += self._layer_ms(inputs, min(rank, width), taps, read, written, slid)
        return self._calls[site] * ms

    def _between_ms(self, group: Width, sizes: Sizes) -> float:
        if not isinstance(group, Group) or group not in self._writers:
            return 0
        values = 2 * group.values * kept([group], sizes)
        return self._calls[self._writers[group]] * values * self._rates.values

    def ms(self, sizes: Sizes) -> float:
        layers = sum(self._site_ms(site, sizes) for site in self._calls)
        return layers + sum(self._between_ms(group, sizes) for group in self._writers)

    def _choose(self, width: Width, sizes: Sizes, price: float) -> None:
        best, least = 0, math.inf
        for size, loss in self._options[width].items():
            if loss > least:  # and it only grows from here
                break
            sizes[width] = size
            ms = sum(self._site_ms(site, sizes) for site in self._touched[width])
            if (cost := loss + price * (ms + self._between_ms(width, sizes))) < least:
                best, least = size, cost
        sizes[width] = best

    def _descend(self, widths: Sequence[Width], log_price: float) -> Allocation:
        sizes = Sizes()
        for width in [*widths] * SWEEPS:
            self._choose(width, sizes, math.exp(log_price))
        sizes = {width: size for width, size in sizes.items() if size < max(self._options[width])}
        loss = sum(self._options[width][size] for width, size in sizes.items())
        return Allocation(sizes, self.ms(sizes) / self._original_ms, math.sqrt(loss))

    def _brackets(
        self, is_past: Callable[[Allocation], bool], *, factors: bool = True
    ) -> Iterator[Allocation]:
        """Those on either side of the price at which the condition starts to hold."""
        most = sum(max(each.values()) for each in self._options.values())
        middle = math.log(most / self._original_ms + 1e-30)
        for order in ORDERS if factors else [[Group]]:
            widths = [width for kind in order for width in self._options if isinstance(width, kind)]
            ends = [middle - 30, middle + 10]
            for _ in range(BISECTIONS):
                price = sum(ends) / 2
                ends[is_past(self._descend(widths, price))] = price
            yield from (self._descend(widths, price) for price in ends)

    def within_time(self, share: float, *, factors: bool = True) -> Allocation:
        """The closest that takes at most this share of the time, or else the quickest."""
        found = self._brackets(lambda each: each.share <= share, factors=factors)
        return min(found, key=lambda each: (max(each.share, share), each.change))

    def within_change(self, change: float) -> Allocation:
        """The quickest that changes the answers no more than this, or else the closest."""
        found = self._brackets(lambda each: each.change > change)
        return min(found, key=lambda each: (max(each.change, change), each.share))
