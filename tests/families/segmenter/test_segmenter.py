import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

from ustk.families.evidential import Evidence
from ustk.families.layers import Resize
from ustk.families.segmenter import Config, family
from ustk.families.segmenter.decode import (
    BestCandidate,
    Decode,
    geometric_score,
    min_max_score,
)
from ustk.models.config import INPUT_SHAPE
from ustk.models.store import build_network

seeds = st.integers(0, 2**31)


def random(seed, *shape):
    return torch.randn(shape, generator=torch.Generator().manual_seed(seed))


@pytest.mark.parametrize(("bilinear", "count"), [(False, 31_036_676), (True, 17_262_020)])
def test_the_paper_size_has_the_papers_parameters(bilinear, count):
    config = Config(family="segmenter", size="paper", phantom="lesion", bilinear=bilinear)
    with torch.device("meta"):
        network = build_network(config)
        assert network(torch.zeros(INPUT_SHAPE)).shape == (1, 4, 256, 256)
    assert sum(parameter.numel() for parameter in network.parameters()) == count


@given(seeds)
def test_the_loss_is_a_student_t_likelihood_plus_its_penalty(seed):
    evidence, error = Evidence.from_raw(random(seed, 2, 3, 4, 4).double()), random(1, 2, 1, 4, 4)
    v, alpha, beta = evidence.v, evidence.alpha_less_one + 1, evidence.beta
    student = torch.distributions.StudentT(2 * alpha, 0, (beta * (1 + v) / (v * alpha)).sqrt())
    expected = -student.log_prob(error) + error.abs() * (v + alpha + 1 / beta)
    torch.testing.assert_close(evidence.loss(error.double()), expected)


@pytest.mark.parametrize("score", [geometric_score, min_max_score])
@given(seed=seeds, scale=st.floats(0, 1e4))
def test_uncertainty_stays_between_0_and_1(score, seed, scale):
    head = scale * random(seed, 1, 4, 8, 8)
    assert 0 <= score(head[:, :1], Evidence.from_raw(head[:, 1:])) <= 1


@given(seeds)
def test_the_papers_score_is_the_normalised_mean_inside_the_mask(seed):
    head = random(seed, 1, 4, 8, 8)
    evidence = Evidence.from_raw(head[:, 1:])
    u = evidence.uncertainty
    expected = ((u - u.min()) / (u.max() - u.min()))[head[:, :1] > 0].mean()
    torch.testing.assert_close(min_max_score(head[:, :1], evidence)[0], expected)


@pytest.mark.parametrize(
    ("peak", "area", "trusted"), [(-4, 0, False), (-1, 9, False), (8, 9, True)]
)
def test_a_faint_peak_gives_a_candidate_that_is_rejected(peak, area, trusted):
    head = torch.full((1, 4, 8, 8), 10.0)
    head[:, 0], head[:, 3] = -10, -10
    head[:, 0, 2:5, 2:5] = peak
    decode = Decode(BestCandidate(), geometric_score, threshold=0.5)
    mask, _, accepted = decode(head, 100 * random(0, 1, 1, 8, 8))
    assert (mask.sum(), accepted) == (area, trusted)


@pytest.mark.parametrize("score", [geometric_score, min_max_score])
def test_a_large_sure_class_does_not_hide_a_doubtful_one(score):
    head = torch.full((1, 5, 16, 16), 10.0)
    head[:, 1], head[:, 4] = -10, -10
    decode, frame = Decode(nn.Identity(), score, threshold=0.3), 100 * random(0, 1, 1, 16, 16)
    assert decode(head, frame)[2] == 1
    head[0, :, :3, :3] = torch.tensor([-10, 10, -1, -1, 0.0]).view(5, 1, 1)
    mask, uncertainty, accepted = decode(head, frame)
    assert ((mask == 2).sum(), accepted) == (9, 0) and uncertainty < 1


def test_enlarging_is_bilinear():
    x = random(0, 1, 1, 16, 16)
    torch.testing.assert_close(
        Resize((16, 16), (64, 64))(x), torch.nn.functional.interpolate(x, 64, mode="bilinear")
    )


@pytest.mark.parametrize(
    ("size", "phantom"), [("edge", "lesion"), ("edge", "carotid"), ("paper", "hip")]
)
def test_each_network_has_a_logit_for_each_structure(size, phantom):
    config = Config(family="segmenter", size=size, phantom=phantom, classes=("0", "1", "2", "3"))
    with torch.device("meta"):
        assert build_network(config)(torch.zeros(2, *INPUT_SHAPE[1:])).shape[1] == 3 + 3


@pytest.mark.parametrize("structures", [1, 3])
@pytest.mark.parametrize("size", ["edge", "paper"])
def test_untraced_columns_get_no_gradient(size, structures):
    head = random(0, 2, structures + 3, 8, 8).requires_grad_()
    targets = torch.zeros(2, structures + 1, 8, 8)
    targets[:, 0, 2:5, :4] = targets[:, -1, :, 4:] = 1
    family.loss(size, head, targets).backward()
    assert head.grad[..., :4].all()
    assert not head.grad[..., 4:].any()
