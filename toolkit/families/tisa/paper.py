"""TISA's denoiser as published: diffusers' U-Net, with or without the authors' own ControlNet."""

from copy import deepcopy
from itertools import pairwise
from typing import Any

from torch import Tensor, nn
from torch.nn.functional import silu

from ustk.families.tisa.diffusion import amplitudes
from ustk.runtimes.errors import require

WIDTHS = (128, 128, 256, 256, 512, 512)
HINT_WIDTHS = (16, 16, 32, 32, 96, 96, 256)


def unet(widths: tuple[int, ...]) -> Any:
    require("paper")
    from diffusers import UNet2DModel

    attends = [level == len(widths) - 2 for level in range(len(widths))]
    return UNet2DModel(
        in_channels=1,
        out_channels=1,
        block_out_channels=widths,
        down_block_types=tuple("Attn" * a + "DownBlock2D" for a in attends),
        up_block_types=tuple("Attn" * a + "UpBlock2D" for a in reversed(attends)),
    )


def _zeroed(conv: nn.Conv2d) -> nn.Conv2d:
    for parameter in conv.parameters():
        nn.init.zeros_(parameter)
    return conv


def _encode(network: Any, x: Tensor, time: Tensor) -> list[Tensor]:
    """Every skip of a U-Net or ControlNet, and last its middle block's output."""
    features = [x]
    for block in network.down_blocks:
        x, skips = block(x, time)
        features += skips
    return [*features, network.mid_block(x, time)]


class HintNet(nn.Module):
    """Unstrided, unlike the one in diffusers' ControlNet."""

    def __init__(self, outputs: int) -> None:
        super().__init__()
        self.conv_in = nn.Conv2d(1, HINT_WIDTHS[0], 3, padding=1)
        self.blocks = nn.ModuleList(
            nn.Conv2d(*pair, 3, padding=1) for pair in pairwise(HINT_WIDTHS)
        )
        self.conv_out = _zeroed(nn.Conv2d(HINT_WIDTHS[-1], outputs, 3, padding=1))

    def forward(self, x: Tensor) -> Tensor:
        for conv in (self.conv_in, *self.blocks):
            x = silu(conv(x))
        return self.conv_out(x)


class ControlNet(nn.Module):
    """A copy of the U-Net's encoder, with the names that the authors' checkpoints use."""

    def __init__(self, base: Any) -> None:
        super().__init__()
        self.conv_in, self.time_embedding, self.down_blocks, self.mid_block = deepcopy(
            (base.conv_in, base.time_embedding, base.down_blocks, base.mid_block)
        )
        widths = base.config.block_out_channels
        skips = [widths[0], *(width for width in widths for _ in range(3))][:-1]
        self.controlnet_cond_embedding = HintNet(widths[0])
        self.controlnet_down_blocks = nn.ModuleList(_zeroed(nn.Conv2d(w, w, 1)) for w in skips)
        self.controlnet_mid_block = _zeroed(nn.Conv2d(widths[-1], widths[-1], 1))
        self.requires_grad_(True)

    def forward(self, latent: Tensor, time: Tensor, hint: Tensor) -> list[Tensor]:
        features = _encode(self, self.conv_in(latent) + hint, time)
        outlets = (*self.controlnet_down_blocks, self.controlnet_mid_block)
        return [outlet(x) for outlet, x in zip(outlets, features, strict=True)]


class PaperDenoiser(nn.Module):
    UNROLLS = False  # each unrolled step would hold the weights again

    def __init__(self, *, masked: bool = False, mask_scale: float = 1) -> None:
        super().__init__()
        self.unet, self.masked, self.mask_scale = unet(WIDTHS), masked, mask_scale
        self.control: ControlNet | None = None
        if masked:
            self.steer(self.unet)

    def steer(self, base: nn.Module) -> None:
        """Freeze a U-Net, and start a ControlNet from it."""
        self.unet, self.control = base.requires_grad_(False), ControlNet(base)

    def embed(self, t: Tensor) -> tuple[Tensor, ...]:
        """All that depends on the timestep alone. An export stores it, so no graph has a sine."""
        sinusoid, networks = self.unet.time_proj(t), filter(None, (self.unet, self.control))
        return *amplitudes(t), *(network.time_embedding(sinusoid) for network in networks)

    def hint(self, mask: Tensor) -> Tensor:
        assert self.control
        return self.control.controlnet_cond_embedding(mask * self.mask_scale)

    def noise(self, latent: Tensor, times: list[Tensor], hint: Tensor | None) -> Tensor:
        unet, time = self.unet, times[0]
        features = _encode(unet, unet.conv_in(latent), time)
        if self.control:
            residuals = self.control(latent, times[1], hint)
            features = [x + residual for x, residual in zip(features, residuals, strict=True)]
        x = features.pop()
        for block in unet.up_blocks:
            count = len(block.resnets)
            x, features = block(x, tuple(features[-count:]), time), features[:-count]
        return unet.conv_out(silu(unet.conv_norm_out(x)))

    def forward(self, latent: Tensor, time: tuple[Tensor, ...], hint: Tensor | None) -> Tensor:
        signal, sigma, *times = time
        return (latent - sigma * self.noise(latent, times, hint)) / signal

    def error_weight(self, t: Tensor) -> Tensor:
        """Makes the squared error of the clean estimate that of the noise."""
        signal, sigma = amplitudes(t)
        return (signal / sigma) ** 2
