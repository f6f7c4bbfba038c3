"""The ensemble's gates as they are exported, its stages, and Grad-CAM."""

from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn import functional as F

from ustk.data.classes import MEMBERS
from ustk.data.region import Region
from ustk.data.samples import Example
from ustk.export.loader import open_saved
from ustk.export.tracing import TracedPipeline
from ustk.export.writer import write_stages
from ustk.families.ddh import Config, EnsembleRecipe
from ustk.families.ddh.losses import self_labelled
from ustk.families.ddh.networks import BACKBONES, Prepare
from ustk.families.ddh.stages import PLANS, Confidence, by_member
from ustk.models.store import Model, build_network
from ustk.phantoms.synth import phantom
from ustk.runtimes.contract import DEFAULT_TARGETS
from ustk.runtimes.resize import resize
from ustk.runtimes.runner import run_stages

COMBINATIONS = list(product(*MEMBERS.values()))
PAPER = Config(family="ddh", size="paper", phantom="hip", backbones=BACKBONES["paper"])
TINY = (*["test_convnext"] * 3, "test_efficientnet", "test_resnet")


@cache
def tiny():
    torch.manual_seed(0)
    config = PAPER.but(backbones=TINY)
    return Model("tiny", config, build_network(config).eval())


def verdicts(steps, mode):
    """The gates' pool for each combination, behind members that give just those scores."""

    def member(turn, scores):
        logits = [3.0 * (p == scores[m]) for m in PLANS[mode][turn] for p in MEMBERS[m]]
        return lambda _: {f"out_logits_{turn}": np.array([logits], np.float32)}

    def pool(scores):
        wired, usable = [], np.ones((1, 1), np.float32)
        for turn, (wiring, gate) in enumerate(steps):
            outputs = {f"out_logits_{turn}": f"logits_{turn}"}
            wired += [
                (wiring.model_copy(update={"inputs": {}, "outputs": outputs}), member(turn, scores))
            ]
            wired += [(wiring, gate)]
        return run_stages(wired, {"usable": usable})

    return {c: pool(dict(zip(MEMBERS, c, strict=True))) for c in COMBINATIONS}


def gates(mode):
    return tiny().pipeline(mode=mode).steps[2::2]


@pytest.fixture(scope="module")
def traced_gates():
    traced = TracedPipeline(tiny().pipeline())
    for stage in traced.stages[1::2]:  # the backbones would only take time to convert
        stage.stage = replace(stage.stage, module=Logits(len(stage.stage.outputs)))
    return traced


class Logits(torch.nn.Module):
    def __init__(self, count):
        super().__init__()
        self.count = count

    def forward(self, picture):
        return tuple(picture.mean((2, 3)) + index for index in range(1, 1 + self.count))


@pytest.mark.parametrize("target", DEFAULT_TARGETS)
def test_the_exported_exact_gates_give_the_verdict_of_full(target, traced_gates, tmp_path):
    saved = open_saved(tmp_path / "s", write_stages(traced_gates, target, "fp32", tmp_path / "s"))
    full, exact = (
        verdicts(gates("full"), "full"),
        verdicts(saved.steps[2::2], "exact"),
    )
    assert len(exact) == 72
    assert sum(pool["standard"].item() for pool in full.values()) == 13
    for scores, pool in exact.items():
        assert pool["standard"].item() == full[scores]["standard"].item() == (sum(scores) >= 8)
        cheap, gross = sum(scores[:3]), scores[4]
        ran = (True, True, True, cheap == 3 and gross == 4, cheap >= 3)
        assert pool["scores"][0].tolist() == [
            s if r else -1 for s, r in zip(scores, ran, strict=True)
        ]


@pytest.mark.parametrize(
    ("mode", "wrong"),
    [("asm-1", []), ("asm-2", [(0, 1, 2, 1, 4)]), ("asm-3", [(0, 1, 2, 1, 4), (2, 1, 0, 1, 4)])],
)
def test_the_papers_modes_reject_these_standard_scans(mode, wrong):
    pools = verdicts(gates(mode), mode)
    assert [c for c, pool in pools.items() if pool["standard"].item() != (sum(c) >= 8)] == wrong


@pytest.mark.parametrize("fault", [np.nan, np.inf, "blank"])
def test_a_gate_fails_closed(fault):
    [(_, gate)] = gates("full")
    logits = np.array(
        [[3.0 * (p == points[-1]) for points in MEMBERS.values() for p in points]], "f"
    )
    assert gate({"in_usable": np.ones((1, 1), "f"), "in_logits_0": logits})["out_standard"] == 1
    logits[0, 2] = 3 if fault == "blank" else fault
    usable = np.full((1, 1), fault != "blank", "f")
    assert gate({"in_usable": usable, "in_logits_0": logits})["out_standard"] == 0


@given(st.integers(0, 999), st.sets(st.sampled_from(list(MEMBERS)), min_size=1))
def test_confidence_sums_the_standard_combinations(seed, ran):
    torch.manual_seed(seed)
    probabilities = {
        m: (torch.randn(1, len(p)) * (m in ran)).softmax(1) for m, p in MEMBERS.items()
    }
    expected = sum(
        np.prod(
            [probabilities[m][0, MEMBERS[m].index(s)] for m, s in zip(MEMBERS, scores, strict=True)]
        )
        for scores in COMBINATIONS
        if sum(scores) >= 8
    )
    assert Confidence(sorted(ran))({m: probabilities[m] for m in ran}).item() == pytest.approx(
        expected, 1e-4
    )


@pytest.mark.parametrize("mode", PLANS)
def test_the_forward_grad_cam_is_autograds(mode):
    frame, network = phantom("hip", [0])[0], tiny().network
    pool = tiny().pipeline(mode=mode, cam=True).pool(frame, skips=False)
    for place, member in enumerate(MEMBERS):
        maps = network.trunks[network.backbone_of[member]](torch.tensor(pool["picture"]))
        logits = network.heads[member](maps.mean((2, 3)))
        [gradient] = torch.autograd.grad(logits.max(), maps)
        cam = (gradient.mean((2, 3), keepdim=True) * maps).sum(1, keepdim=True).relu()
        expected = F.interpolate(cam, (32, 32), mode="bilinear")[0, 0].detach().numpy()
        assert expected.max() > 0
        assert np.abs(pool["cams"][0, place] - expected).max() < 1e-4 * expected.max()


@pytest.mark.parametrize("mode", PLANS)
@torch.no_grad()
def test_stages_run_each_backbone_once_and_score_as_the_network_does(mode):
    frame, network, calls = phantom("hip", [1])[0], tiny().network, []
    pipeline = tiny().pipeline(mode=mode)
    hooks = [
        backbone.register_forward_hook(lambda backbone, *_: calls.append(backbone))
        for backbone in network.trunks
    ]
    pool = pipeline.pool(frame, skips=False)
    for hook in hooks:
        hook.remove()
    assert len(calls) == len(set(calls)) == 3
    expected = [own.softmax(1) for own in by_member(network(torch.tensor(pool["frame"]))).values()]
    assert np.allclose(pool["probabilities"], torch.cat(expected, 1), atol=1e-5)


def test_the_paper_size_has_torchvisions_parameters():
    with torch.device("meta"):
        apart, shared = build_network(PAPER.but(shared_trunks=False)), build_network(PAPER)
    assert sum(weights.numel() for weights in apart.parameters()) == 43_780_492
    assert (len(apart.trunks), len(shared.trunks)) == (5, 3)


@given(st.floats(0.3, 1), st.floats(0, 60))
def test_the_stretch_undoes_gain_and_offset(gain, offset):
    frame = torch.linspace(0, 190, 256 * 256).view(1, 1, 256, 256)
    prepare = Prepare(paper=False, stretch=True)
    picture = prepare(frame * gain + offset)
    assert torch.allclose(picture, prepare(frame), atol=1e-4)
    assert 0.005 < (picture == 1).float().mean() < 0.03


def test_grad_cam_lands_in_the_scanners_region():
    scan = phantom("hip", [0])[0]
    recipe = EnsembleRecipe(cam=True, mode="full")
    framed = recipe.model_copy(update={"frame_size": (300, 280), "roi": Region(30, 20, 256, 256)})
    small = tiny().pipeline(recipe)(scan)["cams"][0, 0]
    placed = tiny().pipeline(framed)(np.pad(scan, ((20, 4), (30, 14))))["cams"][0, 0]
    assert np.allclose(placed, np.pad(resize(small, (256, 256)), ((20, 4), (30, 14))), atol=1e-6)
    assert placed.any()


@pytest.mark.parametrize(
    ("read", "sureness", "given", "expected"),
    [
        ((0, 0, 0, 0, 0), 9, (1, -1, -1, -1, -1, 1), (1, 1, 2, 1, 1, 1)),
        ((2, 0, 1, 1, 0), 9, (-1, 1, -1, -1, -1, 0), (2, 1, 1, 1, 0, 0)),
        ((2, 0, 1, 1, 0), 1, (-1, -1, -1, -1, -1, 0), (-1, -1, -1, -1, -1, 0)),
        ((2, 1, 2, 1, 1), 9, (-1, -1, -1, -1, -1, 0), (-1, -1, -1, -1, -1, 0)),
    ],
)
def test_missing_scores_are_filled_in_only_as_the_verdict_allows(read, sureness, given, expected):
    pairs = zip(read, MEMBERS.values(), strict=True)
    network = torch.nn.Identity()
    network.forward = lambda _: sureness * torch.cat([torch.eye(len(p))[[c]] for c, p in pairs], 1)
    example = Example("hip", "baby", np.zeros((8, 8), np.uint8), classes=given)
    assert self_labelled(network, example, torch.device("cpu")).classes == expected
