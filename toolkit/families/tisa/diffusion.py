"""The noise schedule and both samplers. A denoiser estimates the clean image in a latent."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import torch
from torch import Tensor

TRAINING_STEPS = 1000
CLEAN = -1  # the timestep after the last

# Entry CLEAN is 1, so that a sampler's last step needs no case of its own.
SIGNAL_POWER = torch.cat(
    [(1 - torch.linspace(1e-4, 0.02, TRAINING_STEPS)).cumprod(0), torch.ones(1)]
)

Denoise = Callable[[Tensor, Tensor], Tensor]


def amplitudes(t: Tensor) -> tuple[Tensor, Tensor]:
    """How much signal and how much noise a latent holds, shaped to scale a batch."""
    power = SIGNAL_POWER.to(t.device)[t][..., None, None, None]
    return power.sqrt(), (1 - power).sqrt()


def add_noise(clean: Tensor, noise: Tensor, t: Tensor) -> Tensor:
    signal, sigma = amplitudes(t)
    return signal * clean + sigma * noise


def to_grey(latent: Tensor) -> Tensor:
    return latent.clamp(-1.0, 1.0) * 127.5 + 127.5


def ddim_timesteps(first: Tensor, steps: int) -> Tensor:
    """Row i is where each run's step i starts, and row i + 1 is where it ends."""
    left = torch.linspace(1, 0, steps + 1, dtype=torch.float64, device=first.device)[:, None]
    timesteps = (left * (first + 1)).round().long() - 1
    timesteps[:-1].clamp_(min=0)
    return timesteps


def ddim_weights(t: Tensor, then: Tensor) -> tuple[Tensor, Tensor]:
    """A DDIM step with eta 0 is a weighted sum of the clean estimate and the latent."""
    (signal, sigma), (next_signal, next_sigma) = amplitudes(t), amplitudes(then)
    return next_signal - signal * next_sigma / sigma, next_sigma / sigma


def sample_ddim(denoise: Denoise, latent: Tensor, timesteps: Tensor) -> Tensor:
    """DDIM (Song et al., 2021) with eta 0 and a clipped estimate."""
    for t, then in pairwise(timesteps):
        of_clean, of_latent = ddim_weights(t, then)
        latent = of_clean * denoise(latent, t).clamp(-1.0, 1.0) + of_latent * latent
    return latent


def sample_ddpm(
    denoise: Denoise, latent: Tensor, timesteps: Sequence[int], generator: torch.Generator
) -> Tensor:
    """Ancestral DDPM (Ho et al., 2020), with the small variance and a clipped estimate."""
    for t, then in pairwise([*timesteps, CLEAN]):
        power, next_power = SIGNAL_POWER[t], SIGNAL_POWER[then]
        beta = 1 - power / next_power
        clean = denoise(latent, torch.full((len(latent),), t)).clamp(-1.0, 1.0)
        mean = next_power.sqrt() * beta * clean + (1 - beta).sqrt() * (1 - next_power) * latent
        latent = mean / (1 - power)
        if then != CLEAN:
            spread = (beta * (1 - next_power) / (1 - power)).sqrt()
            latent += spread * torch.randn(latent.shape, generator=generator)
    return latent
