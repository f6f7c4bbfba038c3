"""The schedule, the samplers and the stages that hold them, against diffusers and scipy."""

import numpy as np
import pytest
import torch
from diffusers import DDIMScheduler, DDPMScheduler
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.ndimage import grey_opening

from ustk.families.base import family_for
from ustk.families.tisa import SAMPLINGS, VIEWS, AlignerRecipe, Config
from ustk.families.tisa.diffusion import (
    CLEAN,
    SIGNAL_POWER,
    ThresholdMasks,
    add_noise,
    amplitudes,
    ddim_timesteps,
    sample_ddim,
    sample_ddpm,
    seen,
    start_noise,
    to_grey,
    unseen,
)
from ustk.families.tisa.networks import EdgeDenoiser, PaperDenoiser, Restyler
from ustk.families.tisa.stages import denoise_stages, start_stages
from ustk.runtimes.runner import run_stages

LATENT = torch.randn(2, 1, 8, 8, generator=torch.Generator().manual_seed(0))


def noise_in(latent, t):
    """Any function would do. This one often sends the clean estimate past its clip."""
    return torch.tanh(latent + latent.roll(1, 3) * torch.as_tensor(t).reshape(-1, 1, 1, 1) / 3000)


def denoise(latent, t):
    signal, sigma = amplitudes(t)
    return (latent - sigma * noise_in(latent, t)) / signal


def test_the_schedule_has_the_published_values():
    expected = [0.9999, 0.969951, 0.895141, 0.785887, 5.9038e-5]
    assert SIGNAL_POWER[[0, 50, 100, 150, 980]].tolist() == pytest.approx(expected, rel=2e-5)
    t = torch.tensor([50, 980])
    noise = LATENT.flip(0)
    torch.testing.assert_close(
        add_noise(LATENT, noise, t), DDPMScheduler().add_noise(LATENT, noise, t)
    )


@pytest.mark.parametrize(("steps", "first"), [(1000, 49), (1000, 149), (50, 980)])
def test_ddpm_matches_diffusers(steps, first):
    scheduler, expected, generator = DDPMScheduler(), LATENT, torch.Generator().manual_seed(1)
    scheduler.set_timesteps(steps)
    timesteps = [int(t) for t in scheduler.timesteps if t <= first]
    for t in timesteps:
        expected = scheduler.step(noise_in(expected, t), t, expected, generator).prev_sample
    actual = sample_ddpm(denoise, LATENT, timesteps, torch.Generator().manual_seed(1))
    torch.testing.assert_close(actual, expected, atol=1e-3, rtol=0)


@pytest.mark.parametrize(("first", "steps"), [(999, 1), (999, 4), (999, 50), (99, 2), (149, 3)])
def test_ddim_matches_diffusers(first, steps):
    scheduler, expected = DDIMScheduler(timestep_spacing="trailing"), LATENT
    scheduler.set_timesteps(steps * 1000 // (first + 1))
    for t in scheduler.timesteps[-steps:]:
        step = scheduler.step(noise_in(expected, t), t, expected, use_clipped_model_output=True)
        expected = step.prev_sample
    actual = sample_ddim(denoise, LATENT, ddim_timesteps(torch.tensor([first] * 2), steps))
    torch.testing.assert_close(actual, expected, atol=1e-3, rtol=0)


@pytest.mark.parametrize("steps", range(1, 51))
def test_each_ddim_step_starts_where_the_last_ended(steps):
    """A denoiser that knows the clean image must meet it under the same noise at every step."""
    first, clean, met = torch.tensor([20, 980]), LATENT.flip(0).clamp(-1, 1), []

    def knowing(latent, t):
        torch.testing.assert_close(latent, add_noise(clean, LATENT, t), atol=1e-4, rtol=0)
        met.append(t)
        return clean

    timesteps = ddim_timesteps(first, steps)
    torch.testing.assert_close(
        sample_ddim(knowing, add_noise(clean, LATENT, first), timesteps), clean
    )
    assert len(met) == steps
    assert met[0].equal(first)
    assert (timesteps.diff(dim=0) <= 0).all()
    assert (timesteps[-1] == CLEAN).all()


def drawing(family, denoiser, steps, size="edge"):
    """The pool after an aligner's start and denoise stages."""
    sampling, recipe = SAMPLINGS[family, size], AlignerRecipe(steps=steps)
    start = start_stages(
        denoiser,
        sampling,
        recipe,
        start_noise(sampling, 0, shared=steps == "full" and not sampling.start),
    )
    stages = [*start, *denoise_stages(denoiser, sampling, recipe)]
    frame = {"frame": np.kron(LATENT[:1].sigmoid() * 255, np.ones((32, 32), np.float32))}
    before, after = (run_stages([(s.wiring, s) for s in some], frame) for some in (start, stages))
    return torch.tensor(sampling.timesteps).repeat_interleave(sampling.runs), before, after


@pytest.mark.parametrize("family", ["tisa", "controlnet"])
@pytest.mark.parametrize("steps", [1, 3, 5])
@torch.no_grad()
def test_unrolled_and_repeated_stages_are_ddim(family, steps):
    denoiser = EdgeDenoiser((4, 4), masked=True) if family == "controlnet" else Restyler((4, 4))
    torch.nn.init.normal_(denoiser.head.weight, std=0.2)
    first, start, end = drawing(family, denoiser, steps)
    latent, runs = torch.from_numpy(start["latent"]), SAMPLINGS[family, "edge"].runs
    hint = torch.from_numpy(start["hint"]).repeat_interleave(runs, 0) if "hint" in start else None
    expected = sample_ddim(
        lambda x, t: denoiser(x, denoiser.embed(t), hint), latent, ddim_timesteps(first, steps)
    )
    np.testing.assert_allclose(end["candidates"], to_grey(expected), atol=0.01)
    assert ("step" in end) == (steps > 4)


@given(st.floats(0.3, 3), st.floats(-0.5, 0.5))
@settings(max_examples=10, deadline=None)
@torch.no_grad()
def test_a_restyler_draws_the_same_at_any_gain_and_offset(gain, offset):
    torch.manual_seed(0)
    denoiser, latent = Restyler((4, 4)), LATENT.repeat_interleave(32, 2).repeat_interleave(32, 3)
    time = denoiser.embed(torch.tensor([10, 50]))
    drawn = denoiser(gain * latent + offset, time, None)
    torch.testing.assert_close(drawn, denoiser(latent, time, None), atol=0.01, rtol=0)


class Counter(torch.nn.Identity):
    UNROLLS, calls = True, 0

    def embed(self, t):
        return (t,)

    def hint(self, mask):
        return mask

    def forward(self, latent, time, hint):
        self.calls += len(latent)
        return latent


@pytest.mark.parametrize(("family", "calls", "draws"), [("tisa", 900, 3), ("controlnet", 800, 16)])
def test_the_published_sampler_makes_the_published_calls(family, calls, draws):
    counter = Counter()
    latent = drawing(family, counter, "full", "paper")[1]["latent"]
    assert (counter.calls, len(np.unique(latent[..., 0, 0]))) == (calls, draws)


def test_ddim_runs_have_their_own_noise():
    assert len(np.unique(drawing("tisa", Counter(), 1, "paper")[1]["latent"][..., 0, 0])) == 9


@pytest.mark.parametrize("view", VIEWS)
def test_a_view_is_undone_at_the_heads_resolution(view):
    frame, pool = torch.rand(1, 1, 256, 256), torch.nn.AvgPool2d((2, 4))
    torch.testing.assert_close(unseen(pool(seen(frame, view)), view), pool(frame**view.gamma))


@given(st.integers(0, 2**31))
def test_a_condition_is_the_opened_threshold_mask(seed):
    frame = np.random.default_rng(seed).integers(0, 256, (12, 16)).astype(np.float32)
    sampling = SAMPLINGS["controlnet", "paper"]
    masks = ThresholdMasks(sampling, None)(torch.from_numpy(frame)[None, None])
    for mask, ratio in zip(masks, sampling.conditions, strict=True):
        above = frame > round(ratio * float(frame.max()), 6)
        np.testing.assert_array_equal(mask[0], grey_opening(above.astype(int), 3, mode="nearest"))


def test_the_paper_size_has_the_papers_parameters():
    sampling = SAMPLINGS["controlnet", "paper"]
    config = Config(family="controlnet", size="paper", phantom="spine", sampling=sampling)
    with torch.device("meta"):
        parts = family_for("controlnet").build(config).denoiser.children()
    assert [sum(p.numel() for p in part.parameters()) for part in parts] == [
        113_668_609,
        45_340_592,
    ]


@torch.no_grad()
def test_a_new_controlnet_leaves_diffusers_u_net_as_it_is():
    denoiser, t, mask = (
        PaperDenoiser((32, 32, 64), masked=True),
        torch.tensor([7, 980]),
        LATENT.sign().relu(),
    )

    def noise(mask):
        return denoiser.noise(LATENT, denoiser.embed(t)[2:], denoiser.hint(mask))

    torch.testing.assert_close(noise(mask), denoiser.unet(LATENT, t).sample)
    for parameter in denoiser.control.parameters():
        parameter += 0.05 * torch.randn_like(parameter)
    assert not torch.allclose(noise(mask), noise(1 - mask), atol=1e-3)
