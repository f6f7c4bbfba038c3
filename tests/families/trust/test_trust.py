"""The generator: its published layers, each rewrite, matching, and the pooling of style tokens."""

from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn
from torch.nn import functional as F
from torch.utils.flop_counter import FlopCounterMode

from ustk.families.trust import Config, rewrites
from ustk.families.trust.family import build_generator
from ustk.families.trust.losses import NormalisedVGG, behaviour_loss, content_and_style
from ustk.families.trust.matching import MOST_GAIN, Matching
from ustk.families.trust.networks import EDGE, PAPER, Generator, UpConv
from ustk.families.trust.style import clusters, pooled
from ustk.models.store import Model

NARROW = replace(PAPER, width=32, heads=2, hidden=48, tokens=64, prompts=64)
KINDS = {
    "paper": ("paper", NARROW, 64),
    "no prompts": ("paper", replace(NARROW, prompts=0), 64),
    "earlier edge": ("edge", replace(EDGE, tokens=16), 64),
}


def parameters(module):
    return sum(weights.numel() for weights in module.parameters())


@pytest.fixture(autouse=True)
def _no_gradients():
    with torch.no_grad():
        yield


@pytest.fixture(params=KINDS)
def case(request):
    """A generator in which every weight matters, a frame, and its drawing."""
    size, shape, side = KINDS[request.param]
    torch.manual_seed(0)
    generator = Generator(size, shape, 3).eval()
    for weights in generator.parameters():
        weights += torch.randn_like(weights) * (
            weights[0].numel() ** -0.5 if weights.ndim > 1 else 0.1
        )
    generator.keep_style(torch.rand(3, 1, side, side))
    frame = torch.rand(1, 1, side, side)
    return generator, frame, generator(frame)


def close(actual, expected):
    return (actual - expected).norm() < 1e-4 * (expected - expected.mean()).norm()


def work(module, *inputs):
    with FlopCounterMode(display=False) as counter:
        module.requires_grad_(False)(*inputs)
    return counter.get_total_flops()


@pytest.mark.parametrize(("prompts", "published"), [(1024, 41_864_335), (0, 40_291_471)])
def test_the_paper_size_with_its_vgg_has_the_published_parameters(prompts, published):
    with torch.device("meta"):
        generator, vgg = Generator("paper", replace(PAPER, prompts=prompts), 1), NormalisedVGG()
    assert parameters(generator) + parameters(vgg) == published
    assert parameters(generator.drawer) == 19_363_395 - (41_864_335 - published)


def test_style_keys_and_values_become_constants(case):
    generator, frame, drawn = case
    drawer, tokens = deepcopy(generator.drawer), generator.style.flatten(0, 1)
    rewrites.fold_style(drawer, tokens)
    assert close(drawer(frame), drawn)
    rewrites.fold_style(other := deepcopy(generator.drawer), tokens[:4])
    assert not close(other(frame), drawn)


def test_prompts_lose_their_queries(case):
    generator, frame, drawn = case
    rewrites.fold_prompts(generator.drawer)
    rows = []
    for block in generator.drawer.encoder.blocks:
        block.widen.register_forward_hook(lambda _, inputs, __: rows.append(inputs[0].shape[1]))
    assert close(generator(frame), drawn)
    assert set(rows) == {generator.style.shape[1]}


def test_grey_takes_one_channel(case):
    generator, frame, drawn = case
    rewrites.fold_grey(generator.drawer)
    assert close(generator(frame), drawn)
    assert next(generator.drawer.embed.parameters()).shape[1] == 1


@given(st.integers(1, 3), st.integers(1, 6), st.integers(1, 6), st.integers(0, 99))
def test_upsampling_folds_into_its_convolution_up_to_the_border(channels, rows, columns, seed):
    torch.manual_seed(seed)
    up = UpConv(nn.Conv2d(channels, 2, 3, padding=1, padding_mode="reflect"))
    x = torch.randn(1, channels, rows, columns)
    assert torch.allclose(rewrites.FoldedUpConv(up)(x), up(x).relu(), atol=1e-5)


def test_all_rewrites_draw_the_same_and_leave_the_original_alone(case):
    generator, frame, drawn = case
    assert close(rewrites.rewritten(generator.drawer, generator.style.flatten(0, 1))(frame), drawn)
    assert generator(frame).equal(drawn)


def test_at_paper_size_the_rewrites_spare_over_a_third_of_the_work():
    with torch.device("meta"):
        generator, frame = Generator("paper", PAPER, 3).eval(), torch.empty(1, 1, 256, 256)
        folded = rewrites.rewritten(generator.drawer, generator.style.flatten(0, 1))
        assert work(generator, frame) / 2e9 == pytest.approx(61.0, abs=0.1)  # as published
        assert work(folded, frame) / 2e9 < 38


def test_a_count_weighs_as_that_many_copies(case):
    generator, frame, _ = case
    tokens, counts = generator.style[0, :3], torch.tensor([1, 40, 7])
    copies = generator.drawer(frame, tokens.repeat_interleave(counts, 0)[None])
    assert close(rewrites.rewritten(generator.drawer, tokens, counts.float())(frame), copies)
    assert not close(rewrites.rewritten(generator.drawer, tokens)(frame), copies)


def tissue(count, level=0.4, speckle=0.05):
    coarse = F.interpolate(torch.rand(count, 1, 3, 3) - 0.5, 256, mode="bilinear")
    return (level * (1 + coarse) + speckle * torch.randn_like(coarse)).clamp(0, 1)


def test_the_edge_stages_draw_what_training_drew():
    torch.manual_seed(0)
    keys = {"family": "trust", "size": "edge", "phantom": "lesion", "matching": True}
    generator = build_generator(config := Config(**keys, style_subjects=range(5))).eval()
    nn.init.normal_(generator.drawer.decoder.head.weight, std=0.3)
    generator.keep_style(tissue(5))
    frame = (255 * tissue(1, 0.2)).round()
    pool = Model("new", config, generator).pipeline(pooling="none").pool(frame[0, 0].byte().numpy())
    expected = 255 * generator(frame / 255).clamp(0, 1)
    assert close(torch.tensor(pool["image"]), expected)
    assert not close(torch.tensor(pool["matched"]), expected)

    pipeline, blank = (
        Model("", config, g).pipeline() for g in (generator, build_generator(config))
    )
    assert not pipeline(np.full((64, 64), 90, np.uint8))["image"].any()
    centres, counts = pooled(generator.style, range(5), 32)
    assert len(centres) < 32  # so some repeat, and a student can load them into a blank teacher's
    (match := blank.stages[0].module).load_state_dict(pipeline.stages[0].module.state_dict())
    assert close(match(frame), 255 * Matching()(frame / 255, centres, counts.log()))


@pytest.mark.parametrize(("level", "speckle"), [(0.12, 0.02), (0.2, 0.06), (0.5, 0.08)])
def test_matching_takes_level_and_texture_from_the_tokens(level, speckle):
    torch.manual_seed(0)
    matching, frame, style = Matching(), tissue(1, 0.3, 0.04), tissue(2, level, speckle)
    assert torch.allclose(matching(frame, matching.tokens(frame)[0]), frame, atol=1e-5)
    tokens = matching.tokens(style).flatten(0, 1)
    matched = matching(frame, tokens)
    assert abs(matched.mean() / style.mean() - 1) < 0.1
    assert abs(matched.diff().abs().mean() / style.diff().abs().mean() - 1) < 0.2


def test_matching_weighs_counts_and_limits_its_gain():
    torch.manual_seed(0)
    matching, frame, counts = Matching(), tissue(1), torch.randint(1, 9, (256,))
    tokens = matching.tokens(tissue(1))[0]
    copies = matching(frame, tokens.repeat_interleave(counts, 0))
    assert close(matching(frame, tokens, counts.log()), copies)
    assert not close(matching(frame, tokens), copies)
    assert matching(frame / 50, tokens).mean() <= 1.001 * MOST_GAIN * frame.mean() / 50
    assert not matching(0 * frame, tokens).any()


@given(
    st.integers(5, 9), st.integers(0, 6), st.integers(1, 40), st.floats(0, 5), st.integers(0, 99)
)
def test_every_centre_blends_32_tokens_of_5_subjects(subjects, repeats, most, apart, seed):
    torch.manual_seed(seed)
    owners = [*range(subjects), *[0] * repeats]
    # The further subjects lie apart, the more clusters would hold one subject alone.
    style = torch.randn(len(owners), 48, 3) + apart * torch.randn(subjects, 1, 3)[owners]
    members, (centres, counts) = clusters(style, owners, most), pooled(style, owners, most)
    assert 1 <= len(centres) <= most
    assert counts.sum() == style[..., 0].numel()
    for index, centre in enumerate(centres):
        own = members == index
        assert own.sum() == counts[index] >= 32
        assert len(set(np.repeat(owners, 48)[own])) >= 5
        assert torch.allclose(centre, style.flatten(0, 1)[own].mean(0), atol=1e-4)


def test_the_losses_are_the_authors():
    torch.manual_seed(0)
    drawn, content, style = ([torch.rand(2, 3, 6, 6) for _ in range(5)] for _ in range(3))

    def deviation(x):
        return (x.var((2, 3)) + 1e-5).sqrt()

    styles = (
        F.mse_loss(a.mean((2, 3)), b.mean((2, 3))) + F.mse_loss(deviation(a), deviation(b))
        for a, b in zip(drawn, style, strict=True)
    )
    expected = [float(sum(map(F.mse_loss, drawn[3:], content[3:]))), float(sum(styles))]
    assert [*map(float, content_and_style(drawn, content, style, rescale=False))] == pytest.approx(
        expected, 1e-4
    )

    head, inside = torch.randn(2, 4, 8, 8), (torch.rand(2, 1, 8, 8) > 0.5).float()
    p = head[:, :1].sigmoid()
    entropy = -(2 * inside * p.log() + (1 - inside) * (1 - p).log()).mean()
    dice = 2 * (p * inside).sum() / ((p**2).sum() + inside.sum())
    loss = behaviour_loss(head, torch.cat([inside, 0 * inside], 1))
    assert torch.isclose(loss, 0.2 * entropy + 0.8 * (1 - dice), 1e-4)
