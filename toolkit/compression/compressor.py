"""One pipeline's statistics, from which it can be compressed to any share of its time."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import islice

import torch
from torch import Tensor

from ustk.compression.allocation import Allocation, Allocator, whole_work
from ustk.compression.channels import Channels, Site
from ustk.compression.costs import fitted_rates
from ustk.compression.distance import Distance
from ustk.compression.graphs import shape_of
from ustk.compression.network import Network
from ustk.compression.polyphase import coarsened, untransposed
from ustk.compression.sensitivity import Sensitivity
from ustk.compression.surgery import Surgery
from ustk.compression.tuning import Lesson, tune
from ustk.data.variants import COUNTS
from ustk.export.pipeline import Pipeline
from ustk.progress import track
from ustk.runtimes.resize import Frame
from ustk.training.augmentation import Moves, move, uniform

MOVES = Moves(zoom=0.2, aspect=0.1, tilt=0.1, shift=0.15)
MOST_FRAMES, MOST_BATCH = 1024, 8
LESSONS = 4  # frames to tune on, for each of the statistics'
# So that memory and time stay bounded, whatever the data and the network.
FRAME_BYTES, LESSON_BYTES, BATCH_VALUES = 256 << 20, 512 << 20, 80e6
FULL_EFFORT, LEAST_EFFORT = 2e9, 0.25  # products in a frame; the share of frames for a larger one

LayerTimes = Mapping[tuple[int, str], float]  # milliseconds, by a stage's place and a layer's name


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    with torch.random.fork_rng(devices=[]), torch.enable_grad():
        torch.manual_seed(seed)
        yield


def _sites(channels: Mapping[int, Channels]) -> dict[Site, int]:
    return {site: index for index, each in channels.items() for site in each.sites}


class Compressor:
    """`count` frames make each pass of the statistics. `calls` has each stage's in a mean frame.

    Without `spatial` factorization, the statistics are quicker.
    """

    def __init__(
        self,
        pipeline: Pipeline,
        frames: Iterable[Frame],
        count: int | None = None,
        calls: Sequence[float] | None = None,
        *,
        spatial: bool = True,
    ) -> None:
        most = min(MOST_FRAMES, max(FRAME_BYTES // (2 * math.prod(pipeline.input.shape)), 1))
        inputs = (pipeline.inputs(frame)[pipeline.input.name] for frame in islice(frames, most))
        self._frames = torch.cat([torch.from_numpy(each).half() for each in inputs])
        self._calls = calls or [stage.repeat for stage in pipeline.stages]

        self.original = Network.of(pipeline).frozen()
        self._original_sites = _sites({i: Channels(g) for i, g in self.original.graphs.items()})
        with _seeded(0):
            graphs = {index: coarsened(graph) for index, graph in self.original.graphs.items()}
        self._whole = Network(pipeline, graphs).frozen()
        self._channels = {index: Channels(g, spatial=spatial) for index, g in graphs.items()}

        repeats = [stage.repeat for stage in pipeline.stages]
        nodes = ((i, node) for i, graph in graphs.items() for node in graph.graph.nodes)
        values = sum(repeats[i] * math.prod(shape_of(node)) for i, node in nodes)
        work = sum(repeats[i] * whole_work(s).products for s, i in self._original_sites.items())
        self._batch = min(max(int(BATCH_VALUES / (values + 1)), 1), MOST_BATCH)
        effort = min(max(FULL_EFFORT / (work + 1), LEAST_EFFORT), 1)
        self._count = count or math.ceil(effort * COUNTS.compression)

    def batches(self, frames: int, description: str) -> Iterator[Tensor]:
        """Moved, with other greys and some blended, since a network is too sure of its own set."""

        def drawn() -> Tensor:
            x = self._frames[torch.randint(len(self._frames), (self._batch,))].float() / 255
            return move(x, MOVES.draw(x), padding="reflection").clamp(min=0)

        for _ in track(range(math.ceil(frames / self._batch)), description):
            x = drawn()
            x = x.lerp(drawn(), uniform(x, -0.7, 0.35).relu())
            gamma, gain = (uniform(x, -0.25, 0.25).exp() for _ in range(2))
            yield 255 * (gain * x**gamma).clamp(0, 1)

    @cached_property
    def distance(self) -> Distance:
        with _seeded(1):
            return Distance(self.original, self.batches(self._count // 8 + 1, "Scaling"))

    @cached_property
    def sensitivity(self) -> Sensitivity:
        sites = list(_sites(self._channels))
        sensitivity = Sensitivity(self._whole, sites, self.distance)
        if sites and self.distance:
            with _seeded(2):
                sensitivity.take_moments(self.batches(self._count, "Moments"))
                sensitivity.measure_losses(self.batches(self._count, "Sensitivity"))
        return sensitivity

    @cached_property
    def _lessons(self) -> list[Lesson]:
        lessons, size = [], 0
        with _seeded(3), torch.no_grad():
            for frames in self.batches(LESSONS * self._count, "Lessons"):
                lessons.append(Lesson(frames, answers := self.distance.of(self.original(frames))))
                size += sum(each.nbytes for each in (frames, *answers.values()))
                if size > LESSON_BYTES:
                    break
        return lessons

    def allocator(self, times: LayerTimes | None = None) -> Allocator:
        """With the original's times on a target, its costs are that target's."""
        original, times = self._original_sites, times or {}
        rates = fitted_rates(
            [(whole_work(s), times.get((i, str(s.node.target)), 0)) for s, i in original.items()]
        )
        before, after = (
            {site: self._calls[index] for site, index in sites.items()}
            for sites in (original, _sites(self._channels))
        )
        return Allocator(after, self.sensitivity.losses, rates, Allocator(before, {}, rates).ms({}))

    def built(self, allocation: Allocation) -> Network:
        """Untuned. The layers that it leaves whole are frozen."""
        graphs = {
            index: Surgery(
                graph, self._channels[index], self.sensitivity, allocation.sizes
            ).rebuilt()
            for index, graph in self._whole.graphs.items()
        }
        graphs = {index: untransposed(graph) for index, graph in graphs.items()}
        return Network(self.original.source, graphs).channels_last()

    def tuned(self, network: Network) -> Network:
        lessons = self._lessons
        with _seeded(4):
            tune(network, self.distance, lessons, self._count)
        return network

    def at(self, share: float, *, factors: bool = True) -> Network:
        """A network to train, at this share of the modelled time. `factors` are low-rank ones."""
        return self.built(self.allocator().within_time(share, factors=factors)).requires_grad_()
