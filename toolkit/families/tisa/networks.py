"""The aligner, and its denoisers."""

from copy import deepcopy
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import (
    avg_pool2d,
    binary_cross_entropy_with_logits,
    interpolate,
    pixel_shuffle,
    pixel_unshuffle,
    silu,
    smooth_l1_loss,
)
from typing_extensions import Self

from ustk.families.evidential import MAP
from ustk.families.layers import PlainUNet, kaiming_conv
from ustk.families.tisa.diffusion import add_noise, amplitudes, sample_ddim, to_grey
from ustk.models.config import SIDE
from ustk.runtimes.errors import require

UNSHUFFLE = 4
DETAIL = 0.1  # the typical amplitude of speckle, in a frame of -1 to 1


def conv_relu(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(kaiming_conv(inputs, outputs, kernel, stride), nn.ReLU())


class TimeEmbedding(nn.Sequential):
    """From a timestep to so many vectors, each shaped to scale or shift a map's channels."""

    def __init__(self, vectors: int, width: int) -> None:
        super().__init__(nn.Linear(3, 64), nn.SiLU(), nn.Linear(64, vectors * width))
        self.width = width

    def forward(self, t: Tensor) -> tuple[Tensor, ...]:
        signal, sigma = amplitudes(t)
        features = torch.cat([signal, sigma, sigma.log() / 3], dim=1).flatten(1)
        return super().forward(features)[..., None, None].split(self.width, dim=1)


class EdgeDenoiser(PlainUNet):
    """Convolutions and ReLU alone, behind a pixel unshuffle to a quarter of the frame's side.

    Time only scales and shifts the first layer, so everything behind it is plain int8.
    With `masked`, a threshold mask is a second input. That is this size's ControlNet: a copy of
    the encoder would double the cost, to protect a base that trains in minutes.
    """

    UNROLLS = True

    def __init__(self, widths: tuple[int, ...], *, masked: bool = False) -> None:
        super().__init__()
        self.masked = masked
        top = widths[0]
        self.time = TimeEmbedding(2, top)
        self.stem = nn.Conv2d((1 + masked) * UNSHUFFLE**2, top, 1)
        self.first = conv_relu(top, top)
        self.add_levels(widths, conv_relu)
        self.head = nn.Conv2d(2 * top, UNSHUFFLE**2, 1)
        nn.init.zeros_(self.head.weight)

    def embed(self, t: Tensor) -> tuple[Tensor, ...]:
        """All that depends on the timestep alone. An export stores it."""
        signal, sigma = amplitudes(t)
        gain, shift = self.time(t)
        # Where the noise is weaker than speckle, the best estimate is mostly the latent itself.
        kept = signal * DETAIL**2 / ((signal * DETAIL) ** 2 + sigma**2)
        return 1 + gain, shift, kept

    def hint(self, mask: Tensor) -> Tensor:
        return mask

    def forward(self, latent: Tensor, time: tuple[Tensor, ...], hint: Tensor | None) -> Tensor:
        gain, shift, kept = time
        x = latent if hint is None else torch.cat([latent, hint], dim=1)
        stem = (self.stem(pixel_unshuffle(x, UNSHUFFLE)) * gain + shift).relu()
        x = self.through_levels(self.first(stem))
        return kept * latent + pixel_shuffle(self.head(torch.cat([stem, x], dim=1)), UNSHUFFLE)

    def error_weight(self, t: Tensor) -> Tensor:
        """Of the squared error of the clean estimate: the signal-to-noise ratio, kept in bounds."""
        signal, sigma = amplitudes(t)
        return ((signal / sigma) ** 2).clamp(2, 50)


def _enlarged(x: Tensor, times: int) -> Tensor:
    return interpolate(x, scale_factor=times, mode="bilinear")


def _level_and_contrast(frames: Tensor) -> tuple[Tensor, Tensor]:
    """Of cells too large for noise or speckle to count, and too few for a sum to overflow fp16."""
    cells = avg_pool2d(frames, UNSHUFFLE, UNSHUFFLE)
    level = cells.mean(MAP, keepdim=True)
    return level, ((cells - level).square().mean(MAP, keepdim=True) + 1e-4).sqrt()


class Restyler(PlainUNet):
    """A denoiser to which another scanner's style is a part of the noise.

    Its clean estimate is the latent's Laplacian pyramid, with a local gain for each band and a
    local offset, at the known scanner's level and contrast. So it can change brightness, sharpness
    and speckle from place to place, but never warps the frame.
    """

    UNROLLS = True
    masked = False
    REACH = 0.2  # scales its head, so that it starts near the identity
    PIXEL_WEIGHT = 0.5

    def __init__(self, widths: tuple[int, ...]) -> None:
        super().__init__()
        top = widths[0]
        self.time = TimeEmbedding(3, top)
        self.stem = nn.Conv2d(UNSHUFFLE**2, top, 1)
        self.first = conv_relu(top, top)
        self.add_levels(widths, conv_relu)
        self.head = nn.Conv2d(top, 5, 1)
        self.level = nn.Buffer(torch.zeros(()))
        self.contrast = nn.Buffer(torch.ones(()))

    def aim_at(self, frames: Tensor) -> None:
        """Take the level and contrast of the known scanner's frames, of -1 to 1."""
        self.level[...], self.contrast[...] = map(torch.mean, _level_and_contrast(frames))

    def embed(self, t: Tensor) -> tuple[Tensor, ...]:
        """All that does not depend on the frame. A row's shift tells its depth."""
        gain, shift, slope = self.time(t)
        depth = torch.linspace(-2, 2, SIDE // UNSHUFFLE, device=t.device)[:, None]
        return 1 + gain, shift + slope * depth

    def hint(self, mask: Tensor) -> Tensor:
        raise ValueError("no mask steers a restyler")

    def forward(self, latent: Tensor, time: tuple[Tensor, ...], hint: Tensor | None) -> Tensor:
        # Standardised, a frame of any gain fits the int8 ranges that the known scanner's gave.
        level, contrast = _level_and_contrast(latent)
        whole = (latent - level) / contrast
        half = avg_pool2d(whole, 2, 2)
        quarter = avg_pool2d(half, 2, 2)
        coarse = _enlarged(avg_pool2d(quarter, 4, 4), 4)

        gain, shift = time
        cells = pixel_unshuffle(whole, UNSHUFFLE).contiguous(memory_format=torch.channels_last)
        features = self.through_levels(self.first((self.stem(cells) * gain + shift).relu()))
        gains = 1 + self.REACH * self.head(features).float().contiguous()
        finest, fine, medium, broad, offset = gains.chunk(5, dim=1)

        x = offset - 1 + broad * coarse + medium * (quarter - coarse)
        x = _enlarged(x, 2) + interpolate(fine, scale_factor=2) * (half - _enlarged(quarter, 2))
        x = _enlarged(x, 2) + interpolate(finest, scale_factor=4) * (whole - _enlarged(half, 2))
        return self.level + self.contrast * x

    def error_weight(self, t: Tensor) -> Tensor:
        return self.PIXEL_WEIGHT / self.contrast**2


HINT_WIDTHS = (16, 16, 32, 32, 96, 96, 256)


def unet(widths: tuple[int, ...]) -> Any:
    require("paper")
    from diffusers import UNet2DModel

    kinds = ["Attn" if level == len(widths) - 2 else "" for level in range(len(widths))]
    return UNet2DModel(
        in_channels=1,
        out_channels=1,
        block_out_channels=widths,
        down_block_types=tuple(f"{kind}DownBlock2D" for kind in kinds),
        up_block_types=tuple(f"{kind}UpBlock2D" for kind in reversed(kinds)),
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
    """As published: diffusers' U-Net, with or without the authors' own ControlNet."""

    UNROLLS = False  # each unrolled step would hold the weights again

    def __init__(
        self, widths: tuple[int, ...], *, masked: bool = False, mask_scale: float = 1
    ) -> None:
        super().__init__()
        self.unet = unet(widths)
        self.masked = masked
        self.mask_scale = mask_scale
        self.control: ControlNet | None = None
        if masked:
            self.steer(self.unet)

    def steer(self, base: nn.Module) -> None:
        """Freeze a U-Net, and start a ControlNet from it."""
        self.unet = base.requires_grad_(False)
        self.control = ControlNet(base)

    def embed(self, t: Tensor) -> tuple[Tensor, ...]:
        """All that depends on the timestep alone. An export stores it, so no graph has a sine."""
        sinusoid = self.unet.time_proj(t)
        networks = filter(None, (self.unet, self.control))
        return *amplitudes(t), *(network.time_embedding(sinusoid) for network in networks)

    def hint(self, mask: Tensor) -> Tensor:
        assert self.control
        return self.control.controlnet_cond_embedding(mask * self.mask_scale)

    def noise(self, latent: Tensor, times: list[Tensor], hint: Tensor | None) -> Tensor:
        unet = self.unet
        time = times[0]
        features = _encode(unet, unet.conv_in(latent), time)
        if self.control:
            residuals = self.control(latent, times[1], hint)
            features = [x + residual for x, residual in zip(features, residuals, strict=True)]
        x = features.pop()
        for block in unet.up_blocks:
            count = len(block.resnets)
            x = block(x, tuple(features[-count:]), time)
            features = features[:-count]
        return unet.conv_out(silu(unet.conv_norm_out(x)))

    def forward(self, latent: Tensor, time: tuple[Tensor, ...], hint: Tensor | None) -> Tensor:
        signal, sigma, *times = time
        return (latent - sigma * self.noise(latent, times, hint)) / signal

    def error_weight(self, t: Tensor) -> Tensor:
        """Makes the squared error of the clean estimate that of the noise."""
        signal, sigma = amplitudes(t)
        return (signal / sigma) ** 2


FOUND_WEIGHT = 10

# All have `embed` and `hint`, for what depends on the timestep or the mask alone.
Denoiser = EdgeDenoiser | Restyler | PaperDenoiser


def _mask_loss(logit: Tensor, wanted: Tensor) -> Tensor:
    found = logit.sigmoid()
    dice = (2 * (found * wanted).sum(MAP) + 1) / ((found + wanted).sum(MAP) + 1)
    return binary_cross_entropy_with_logits(logit, wanted) + 1 - dice.mean()


class Aligner(nn.Module):
    """A denoiser and, once it is paired, the frozen detector that reads its candidates.

    In training, `segments` says that the detector's first map is the logit of a mask.
    """

    def __init__(
        self, denoiser: Denoiser, detector: nn.Module | None = None, *, segments: bool = False
    ) -> None:
        super().__init__()
        self.segments = segments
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
        actual = self.detector(to_grey(drawn)).float()
        reading = reading.float()
        if self.segments:
            return _mask_loss(actual[:, :1], reading[:, :1].sigmoid())
        loss = smooth_l1_loss(actual, reading)
        if self.denoiser.masked:
            # A ControlNet restyles the whole frame, of which only a few cells hold a result.
            found, there = (maps[:, : max(maps.shape[1] // 4, 1)] for maps in (actual, reading))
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
        paper = isinstance(self.denoiser, PaperDenoiser)
        return error if paper else error + self.misreading(estimate, clean)
