"""What a generator is trained to minimise, and the frozen networks whose features it compares."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import (
    avg_pool2d,
    binary_cross_entropy_with_logits,
    cross_entropy,
    interpolate,
    l1_loss,
    mse_loss,
)

from ustk.families.layers import Frozen, feature_maps
from ustk.families.segmenter.networks import EdgeUNet
from ustk.families.trust.networks import Styled
from ustk.models.config import builtin_models
from ustk.models.store import load_model
from ustk.training.sampling import on_grid


class NormalisedVGG(nn.Sequential):
    """The authors' VGG-19 up to relu5_1, laid out as in their vgg_normalised.pth."""

    # Each level's convolutions, of which the last follows a pool and is the one that is read.
    LEVELS = ((64,), (64, 128), (128, 256), (256, 256, 256, 512), (512, 512, 512, 512))

    def __init__(self) -> None:
        super().__init__(nn.Conv2d(3, 3, 1))
        self.read_at = []
        inputs = 3
        for level, widths in enumerate(self.LEVELS):
            for place, width in enumerate(widths, 1):
                if level and place == len(widths):
                    self.append(nn.MaxPool2d(2, 2, ceil_mode=True))
                for layer in (nn.ReflectionPad2d(1), nn.Conv2d(inputs, width, 3), nn.ReLU()):
                    self.append(layer)
                inputs = width
            self.read_at.append(len(self) - 1)

    def forward(self, pictures: Tensor) -> list[Tensor]:
        x = pictures.expand(-1, 3, -1, -1)
        features = []
        for index, layer in enumerate(self):
            x = layer(x)
            if index in self.read_at:
                features.append(x)
        return features


class TimmFeatures(nn.Module):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.network = feature_maps(name, pretrained=True)
        published = self.network.pretrained_cfg
        self.side = published["input_size"][1:] if published.get("fixed_input_size") else None
        self.mean, self.std = (
            nn.Buffer(torch.tensor(published[key]).view(-1, 1, 1)) for key in ("mean", "std")
        )

    def forward(self, pictures: Tensor) -> list[Tensor]:
        if self.side:
            pictures = interpolate(pictures, self.side, mode="bilinear")
        return self.network((pictures - self.mean) / self.std)[:5]


class SegmenterFeatures(nn.Module):
    """The encoder of an edge segmenter, which needs no download."""

    def __init__(self, segmenter: EdgeUNet) -> None:
        super().__init__()
        self.encoder = segmenter.encoder

    def forward(self, pictures: Tensor) -> list[Tensor]:
        return self.encoder(4 * avg_pool2d(pictures.mean(1, keepdim=True), 2) - 1.5)


def lesion_features() -> SegmenterFeatures:
    lesion = load_model(builtin_models()["lesion"]).network
    assert isinstance(lesion, EdgeUNet)
    return SegmenterFeatures(lesion)


def moments(features: Tensor) -> Tensor:
    """Each channel's mean and unbiased deviation. `var_mean` costs thrice as much to train."""
    count = features[0, 0].numel()
    values = features.float()
    mean = values.mean((2, 3))
    variance = ((values * values).mean((2, 3)) - mean**2).relu() * count / (count - 1)
    return torch.stack([mean, (variance + 1e-5).sqrt()])


def content_and_style(
    drawn: Sequence[Tensor], content: Sequence[Tensor], style: Sequence[Tensor], *, rescale: bool
) -> tuple[Tensor, Tensor]:
    """The two deepest levels against the content's, and each level's moments against the style's.

    The authors' VGG has features near 1 at every level. `rescale` brings another network's there.
    """
    wanted = [moments(level) for level in style]
    powers = [2 * level.square().mean() if rescale else 1 for level in wanted]
    styles = [
        2 * mse_loss(moments(d), w) / p for d, w, p in zip(drawn, wanted, powers, strict=True)
    ]
    contents = [mse_loss(drawn[at].float(), content[at].float()) / powers[at] for at in (-2, -1)]
    return torch.stack(contents).sum(), torch.stack(styles).sum()


# Of the pixel error: against a twin, and with no loss network, against the matched frame.
TWIN_WEIGHT, CONTENT_WEIGHT = 30, 1


class Batch(NamedTuple):
    frames: Tensor  # labelled ones come first
    targets: Tensor  # of the labelled ones: classes, or a segmenter's two maps
    twins: Tensor | None  # what the known device shows of the very same scenes
    style: Tensor  # a frame of the known device for each frame, and all attend to all of them


def behaviour_loss(head: Tensor, targets: Tensor) -> Tensor:
    """The authors' losses of a classifier's logits, and of a segmenter's first map."""
    if head.ndim == 2:
        return cross_entropy(head, targets)
    logit = head[:, :1]
    inside, known = on_grid(targets, head)
    found = logit.sigmoid() * known
    inside = inside * known
    dice = (2 * (found * inside).sum() + 1e-5) / ((found**2 + inside**2).sum() + 1e-5)
    entropy = binary_cross_entropy_with_logits(logit, inside, known, pos_weight=head.new_tensor(2))
    return 0.2 * entropy + 0.8 * (1 - dice)


class Objective(nn.Module):
    """With no loss network, the frame that is matched to the style guides content and style."""

    def __init__(
        self,
        generator: Styled,
        perceptual: nn.Module | None,
        downstream: nn.Module,
        *,
        colours: bool,
    ) -> None:
        super().__init__()
        self.generator = generator
        self.colours = colours
        self.perceptual = None if perceptual is None else Frozen(perceptual)
        self.downstream = Frozen(downstream)
        self.rescale = not isinstance(perceptual, NormalisedVGG)

    def _drawn(self, batch: Batch, tokens: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The drawings, the pictures whose content they must keep, and the terms with a truth."""
        guide = self.generator.matched(batch.frames, tokens)
        drawn = self.generator.draw(guide, tokens).float()
        read = (drawn if self.colours else drawn.mean(1, keepdim=True))[: len(batch.targets)]
        if self.perceptual is None:  # nothing else keeps it from greys that no bundle can draw
            read = read.clamp(0, 1)
        loss = behaviour_loss(self.downstream(255 * read).float(), batch.targets)
        if batch.twins is not None:
            guide = self.generator.matched(batch.twins, tokens)
            loss = loss + TWIN_WEIGHT * l1_loss(drawn, guide.expand_as(drawn))
        return drawn, guide, loss

    def usefulness(self, batch: Batch) -> Tensor:
        """With the tokens that are kept, for choosing a checkpoint. Lower is better."""
        return self._drawn(batch, self.generator.tokens())[2]

    def forward(self, batch: Batch) -> Tensor:
        drawn, guide, loss = self._drawn(batch, self.generator.tokens(batch.style))
        if self.perceptual is None:
            return loss + CONTENT_WEIGHT * l1_loss(drawn, guide)
        with torch.no_grad():
            content = self.perceptual(guide)
            # A twin is the better guide to style too.
            style = self.perceptual(batch.style) if batch.twins is None else content
        losses = content_and_style(self.perceptual(drawn), content, style, rescale=self.rescale)
        return loss + sum(losses)
