"""An aligner's networks, and the loss that trains them."""

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, smooth_l1_loss
from typing_extensions import Self

from ustk.families.tisa.diffusion import add_noise, sample_ddim, to_grey
from ustk.families.tisa.edge import EdgeDenoiser
from ustk.families.tisa.paper import PaperDenoiser

FOUND_WEIGHT = 10

# Both have `embed` and `hint`, for what depends on the timestep or the mask alone.
Denoiser = EdgeDenoiser | PaperDenoiser


class Aligner(nn.Module):
    """A denoiser and, once it is paired, the frozen detector that reads its candidates."""

    def __init__(self, denoiser: Denoiser, detector: nn.Module | None = None) -> None:
        super().__init__()
        self.denoiser = denoiser
        self.detector = None if detector is None else detector.requires_grad_(False).eval()

    def train(self, mode: bool = True) -> Self:
        self.training = mode
        self.denoiser.train(mode)
        return self

    def sample(self, latent: Tensor, timesteps: Tensor, mask: Tensor | None) -> Tensor:
        hint = None if mask is None else self.denoiser.hint(mask)
        return sample_ddim(
            lambda x, t: self.denoiser(x, self.denoiser.embed(t), hint), latent, timesteps
        )

    def misreading(self, drawn: Tensor, wanted: Tensor) -> Tensor | float:
        """How differently the detector reads the two. It may misread a few steps' blur."""
        if self.detector is None:
            return 0
        with torch.no_grad():
            reading = self.detector(to_grey(wanted))
        actual, reading = self.detector(to_grey(drawn)).float(), reading.float()
        loss = smooth_l1_loss(actual, reading)
        if self.denoiser.masked:
            # A ControlNet restyles the whole frame, of which only a few cells hold a result.
            found, there = (maps.chunk(4, dim=1)[0] for maps in (actual, reading))
            loss = loss / 4 + FOUND_WEIGHT * binary_cross_entropy_with_logits(
                found, there.sigmoid()
            )
        return loss

    def denoising_error(
        self, shown: Tensor, clean: Tensor, t: Tensor, mask: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        """The usual diffusion loss, and the estimate that it judged."""
        hint = None if mask is None else self.denoiser.hint(mask)
        latent = add_noise(shown, torch.randn_like(clean), t)
        estimate = self.denoiser(latent, self.denoiser.embed(t), hint)
        return (self.denoiser.error_weight(t) * (estimate - clean) ** 2).mean(), estimate

    def forward(self, shown: Tensor, clean: Tensor, t: Tensor, mask: Tensor | None) -> Tensor:
        """The training loss. The paper size keeps to the published one."""
        error, estimate = self.denoising_error(shown, clean, t, mask)
        edge = isinstance(self.denoiser, EdgeDenoiser)
        return error + self.misreading(estimate, clean) if edge else error
