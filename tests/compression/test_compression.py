"""Capturing, pruning and factoring networks of every kind of join."""

import math

import numpy as np
import pytest
import torch
import toys
from hypothesis import given
from hypothesis import strategies as st
from torch import nn
from torch.nn import functional as F

from ustk.compression.allocation import Allocation
from ustk.compression.channels import Group, Inlet, Site
from ustk.compression.compressor import Compressor
from ustk.compression.costs import USUAL, Work, fitted_rates, layer_work
from ustk.compression.graphs import capture
from ustk.compression.network import Network
from ustk.compression.polyphase import coarsened, untransposed
from ustk.compression.sensitivity import channel_order
from ustk.compression.spatial import Columns
from ustk.export.pipeline import Pipeline, Stage
from ustk.runtimes.manifest import Input

FRAMES = [toys.blob(seed)[0] for seed in range(12)]
BATCH = torch.tensor(np.array(FRAMES[:3]))[:, None].float()


def twice(layer, axis=0):
    """Its second half of channels repeats the first, so half of them can go at no cost."""
    for name, values in layer.state_dict().items():
        if values.ndim:
            first, second = values.chunk(2, axis if name == "weight" else 0)
            second.copy_(first)
    return layer


def conv(inputs, kernel=3, **settings):
    return twice(nn.Conv2d(inputs, 16, kernel, padding=kernel // 2, **settings))


def norm(kind, **settings):
    layer = kind(16, **settings)
    for values in (v for v in layer.state_dict().values() if v.ndim):
        values.uniform_(0.5, 1.5)
    return twice(layer)


class Joins(nn.Module):
    """A residual sum, a gate, a depthwise layer, and both kinds of skip connection."""

    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(conv(1), norm(nn.BatchNorm2d), nn.ReLU(inplace=True))
        self.residual, self.gate, self.depthwise = conv(16), conv(16, 1), conv(16, groups=16)
        self.up = twice(nn.ConvTranspose2d(16, 16, 2, 2), axis=1)
        self.fuse = nn.Sequential(conv(48), norm(nn.InstanceNorm2d, affine=True), nn.LeakyReLU())
        self.head = nn.Conv2d(16, 5, 1)

    def forward(self, frame):
        skip = self.stem(frame / 64 - 2)
        x = F.max_pool2d(skip, 2)
        y = self.residual(x)
        y += x
        y = self.depthwise(F.silu(y * self.gate(y.mean((2, 3), keepdim=True)).sigmoid()))
        joined = [skip, self.up(y), F.interpolate(y, scale_factor=2, mode="bilinear")]
        return self.head(F.dropout(self.fuse(torch.cat(joined, 1)), training=False))


class Tokens(nn.Module):
    """A frozen functional layer, a write through a view, and a pooled linear head."""

    def __init__(self):
        super().__init__()
        self.embed, self.mix = conv(1, stride=4), twice(nn.Linear(16, 16))
        self.back, self.head = twice(nn.Linear(16, 16)), nn.Linear(16, 3)

    def forward(self, frame):
        with torch.no_grad():
            x = F.conv2d(frame / 64 - 2, 2 * self.embed.weight, self.embed.bias, 4, 1)
        x = x.detach().flatten(2).mT
        x = x + self.back(F.gelu(self.mix(F.layer_norm(x, [16]))))
        x[:, 0] *= 2
        return self.head(x.mean(1))


class Cells(nn.Module):
    """A linear layer on each cell of a map."""

    def __init__(self):
        super().__init__()
        self.maps, self.head = conv(1, stride=8), nn.Linear(16, 3)

    def forward(self, frame):
        return self.head(self.maps(frame / 64 - 2).relu().flatten(2).transpose(1, 2)).amax(1)


def pooled():
    layers = (
        conv(1),
        nn.Hardswish(),
        conv(16, stride=2),
        twice(nn.PReLU(16)),
        nn.AdaptiveAvgPool2d(1),
    )
    return nn.Sequential(toys.Scale(1 / 64, -2), *layers, nn.Flatten(), nn.Linear(16, 3))


def pipeline_of(make):
    torch.manual_seed(0)
    stage = Stage("network", make(), ("frame",), ("head",))
    frame = Input(shape=(1, 1, toys.SIDE, toys.SIDE))
    return Pipeline("toy", "tensors", frame, (stage,), ("head",), ("head",), 1, "lesion")


@pytest.fixture(scope="module", params=[Joins, Tokens, Cells, pooled])
def compressor(request):
    return Compressor(pipeline_of(request.param), FRAMES, count=24)


def error(network):
    expected = torch.tensor(np.array([network.source(frame)["head"] for frame in FRAMES[:3]]))
    return float((network(BATCH)["head"].detach() - expected).norm() / expected.norm())


def parameters(network):
    return sum(each.numel() for each in network.parameters())


def test_a_captured_graph_reads_a_batch_as_the_module_reads_each_frame(compressor):
    assert error(compressor.original) < 1e-5
    assert not any("batch_norm" in graph.code for graph in compressor.original.graphs.values())


@pytest.mark.parametrize("kinds", [(Group,), (Site,), (Inlet,), (Group, Site, Inlet)])
def test_repeated_channels_go_at_no_cost_and_others_do_not(compressor, kinds):
    losses = compressor.sensitivity.losses
    widths = [w for w, loss in losses.items() if isinstance(w, kinds) and len(loss) == 17]
    halved, crushed = (compressor.built(Allocation(dict.fromkeys(widths, n), 0, 0)) for n in (9, 1))
    assert parameters(crushed) < parameters(compressor.original)
    assert error(halved) < 0.003 < error(crushed)
    assert all(losses[width][9] <= 1e-3 * losses[width][0] for width in widths)


@pytest.mark.parametrize(
    "slide", [{"padding": 1}, {"stride": (2, 3), "padding": (2, 0)}, {"dilation": (2, 3)}]
)
def test_kernels_made_of_a_few_columns_are_factored_at_no_cost(slide):
    def make():
        layer = nn.Conv2d(16, 16, (3, 5), **slide)
        tall, wide = torch.randn(4, 16, 3), torch.randn(16, 4, 5)
        layer.weight.data = torch.einsum("riy,orx->oiyx", tall, wide) / 30
        return nn.Sequential(toys.Scale(1 / 64, -2), conv(1), nn.Tanh(), layer)

    compressor = Compressor(pipeline_of(make), FRAMES, count=24)
    losses = compressor.sensitivity.losses
    group, columns = (
        next(w for w, loss in losses.items() if isinstance(w, kind) and len(loss) == size + 1)
        for kind, size in ((Group, 16), (Columns, 48))
    )
    exact, pruned, crushed = (
        compressor.built(Allocation(sizes, 0, 0))
        for sizes in ({columns: 4}, {columns: 4, group: 8}, {columns: 1})
    )
    assert parameters(pruned) < parameters(exact) < parameters(compressor.original) / 4
    assert max(error(exact), error(pruned)) < 0.005 < error(crushed)
    assert losses[columns][4] <= 1e-3 * losses[columns][1]


def test_less_time_costs_more_change_and_still_runs_as_a_pipeline(compressor):
    allocator = compressor.allocator()
    quickest, whole = allocator.within_time(0), allocator.within_change(0)
    assert quickest.share < whole.share and quickest.change > whole.change
    between = allocator.within_time(share := (quickest.share + whole.share) / 2)
    assert between.share <= share and between.change <= quickest.change
    network = compressor.built(between)
    one = network.pipeline(FRAMES[1])["head"]
    np.testing.assert_allclose(network(BATCH)["head"][1].detach(), one, atol=1e-4)


def test_tuning_brings_a_network_closer_and_leaves_the_original_alone():
    compressor = Compressor(pipeline_of(pooled), FRAMES, count=40)
    state = torch.get_rng_state()
    network = compressor.at(1)
    for weights in network.parameters():
        weights.data *= 1.03
    before = error(network)
    assert error(compressor.tuned(network)) < 0.9 * before
    assert error(compressor.original) < 1e-5
    assert torch.equal(state, torch.get_rng_state())


class Grey(nn.Module):
    def forward(self, frame):
        return torch.cat([frame - 100, 2 * frame - 200, 50 - frame / 2], 1) / 64


@pytest.mark.parametrize(
    ("kernel", "filters", "upsampled"), [(7, 1, True), (3, 3, True), (4, 1, False), (5, 2, False)]
)
def test_a_coarser_grid_gives_the_same_answers(kernel, filters, upsampled):
    torch.manual_seed(0)
    middle = nn.Upsample(scale_factor=2), nn.Conv2d(8, 8, (3, 5), padding="same"), nn.ReLU()
    stem, head = nn.Conv2d(3, 8, kernel, 2, (kernel - 1) // 2), nn.Conv2d(8, filters, 3, padding=1)
    module = nn.Sequential(Grey(), stem, nn.ReLU(), *middle[: 3 * upsampled], head)
    graph = coarsened(capture(module, [BATCH[:1]]))
    assert "pixel_unshuffle" in graph.code and "pixel_shuffle" in graph.code
    assert "upsample" not in graph.code and "cat" not in graph.code
    torch.testing.assert_close(graph(BATCH[1:2]), module(BATCH[1:2]), atol=1e-4, rtol=0)


@pytest.mark.parametrize(("kernel", "padding", "left"), [(2, 0, False), (4, 1, True)])
def test_a_transposed_convolution_becomes_a_shuffle_only_if_it_tiles(kernel, padding, left):
    module = nn.Sequential(Grey(), nn.ConvTranspose2d(3, 20, kernel, 2, padding))
    graph = untransposed(capture(module, [BATCH[:1]]))
    assert any(isinstance(each, nn.ConvTranspose2d) for each in graph.modules()) == left
    torch.testing.assert_close(graph(BATCH[1:2]), module(BATCH[1:2]))


def test_only_what_can_move_a_threshold_counts(toy_network):
    compressor = Compressor(toys.segmenter(toy_network), FRAMES, count=8)
    expected = compressor.original(BATCH)

    def moved(where):
        class Nudged(nn.Module):
            def forward(self, frame):
                head = toy_network(frame)
                nudge = 0.5 * where(head[:, :1].abs() - head[:, :1].abs().median())
                return head + F.pad(nudge, (0, 0, 0, 0, 0, 3))

        pool = Network(toys.segmenter(Nudged()), {})(BATCH)
        decisions = {n.replace(" 0.", " x."): v for n, v in pool.items()}
        return float(compressor.distance(decisions, expected).detach().mean())

    assert moved(lambda margin: margin < 0) > 2 * moved(lambda margin: margin > 0)


@given(st.integers(0, 1000))
def test_channels_are_ordered_by_what_they_restore(seed):
    x = torch.tensor(np.random.default_rng(seed).normal(size=(50, 3)))
    x = torch.cat([x, x], 1) * torch.tensor([1, 3, 9] * 2)
    order = channel_order([(x.T @ x, torch.eye(6).double())])
    assert (order[:3] % 3).tolist() == [2, 1, 0] and sorted(order.tolist()) == [*range(6)]


def test_rates_follow_a_target_whose_memory_is_slow():
    slow = Work(USUAL.products, 3 * USUAL.values, USUAL.weights, USUAL.calls)
    sizes = [
        (c, c, taps, *[side**2] * 3) for c in (8, 64, 256) for taps in (1, 9) for side in (4, 64)
    ]
    rates = fitted_rates([(work := layer_work(*each), work.ms(slow)) for each in sizes])
    for work in (layer_work(16, 32, 1, *[1024] * 3), layer_work(128, 128, 9, *[256] * 3)):
        assert math.isclose(work.ms(rates), work.ms(slow), rel_tol=0.15)
    assert fitted_rates([(work, 0)]) == USUAL
