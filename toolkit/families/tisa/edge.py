"""The edge denoiser: convolutions and ReLU alone, on a frame folded to a quarter of its side."""

import torch
from torch import Tensor, nn
from torch.nn.functional import pixel_shuffle, pixel_unshuffle

from ustk.families.layers import PlainUNet
from ustk.families.tisa.diffusion import amplitudes

FOLD = 4
DETAIL = 0.1  # the typical amplitude of speckle, in a frame of -1 to 1


def conv_relu(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    conv = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2)
    nn.init.kaiming_normal_(conv.weight, nonlinearity="relu")
    return nn.Sequential(conv, nn.ReLU())


class EdgeDenoiser(PlainUNet):
    """Time only scales and shifts the first layer, so everything behind it is plain int8.

    With `masked`, a threshold mask is a second input. That is this size's ControlNet: a copy of
    the encoder would double the cost, to protect a base that trains in minutes.
    """

    UNROLLS = True

    def __init__(self, *, masked: bool = False, widths: tuple[int, ...] = (32, 48, 64, 64)) -> None:
        super().__init__()
        self.masked = masked
        top = widths[0]
        self.time = nn.Sequential(nn.Linear(3, 64), nn.SiLU(), nn.Linear(64, 2 * top))
        self.stem = nn.Conv2d((1 + masked) * FOLD**2, top, 1)
        self.first = conv_relu(top, top)
        self.add_levels(widths, conv_relu)
        self.head = nn.Conv2d(2 * top, FOLD**2, 1)
        nn.init.zeros_(self.head.weight)

    def embed(self, t: Tensor) -> tuple[Tensor, ...]:
        """All that depends on the timestep alone. An export stores it."""
        signal, sigma = amplitudes(t)
        features = torch.cat([signal, sigma, sigma.log() / 3], dim=1).flatten(1)
        gain, shift = self.time(features)[..., None, None].chunk(2, dim=1)
        # Where the noise is weaker than speckle, the best estimate is mostly the latent itself.
        kept = signal * DETAIL**2 / ((signal * DETAIL) ** 2 + sigma**2)
        return 1 + gain, shift, kept

    def hint(self, mask: Tensor) -> Tensor:
        return mask

    def forward(self, latent: Tensor, time: tuple[Tensor, ...], hint: Tensor | None) -> Tensor:
        gain, shift, kept = time
        x = latent if hint is None else torch.cat([latent, hint], dim=1)
        stem = (self.stem(pixel_unshuffle(x, FOLD)) * gain + shift).relu()
        x = self.through_levels(self.first(stem))
        return kept * latent + pixel_shuffle(self.head(torch.cat([stem, x], dim=1)), FOLD)

    def error_weight(self, t: Tensor) -> Tensor:
        """Of the squared error of the clean estimate: the signal-to-noise ratio, kept in bounds."""
        signal, sigma = amplitudes(t)
        return ((signal / sigma) ** 2).clamp(2, 50)
