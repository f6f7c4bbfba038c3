"""What a generator is trained to minimise."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, l1_loss

from ustk.families.layers import Frozen
from ustk.families.segmenter.family import on_grid
from ustk.families.trust.generators import Generator
from ustk.families.trust.perceptual import NormalisedVGG, content_and_style

TWIN_WEIGHT = 30


class Batch(NamedTuple):
    frames: Tensor  # labelled ones come first
    targets: Tensor  # of the labelled ones: classes, or a segmenter's two maps
    twins: Tensor | None  # what the known device shows of the very same scenes
    style: Tensor  # a frame of the known device for each frame
    memory: Tensor  # the frames whose tokens all of them attend to


def behaviour_loss(head: Tensor, targets: Tensor) -> Tensor:
    """The authors' losses of a classifier's logits, and of a segmenter's first map."""
    if head.ndim == 2:
        return cross_entropy(head, targets)
    logit, (inside, known) = head[:, :1], on_grid(targets, head)
    found, inside = logit.sigmoid() * known, inside * known
    dice = (2 * (found * inside).sum() + 1e-5) / ((found**2 + inside**2).sum() + 1e-5)
    entropy = binary_cross_entropy_with_logits(logit, inside, known, pos_weight=head.new_tensor(2))
    return 0.2 * entropy + 0.8 * (1 - dice)


class Objective(nn.Module):
    def __init__(
        self, generator: Generator, perceptual: nn.Module, downstream: nn.Module, *, colours: bool
    ) -> None:
        super().__init__()
        self.generator, self.colours = generator, colours
        self.perceptual, self.downstream = Frozen(perceptual), Frozen(downstream)
        self.rescale = not isinstance(perceptual, NormalisedVGG)

    def usefulness(self, drawn: Tensor, batch: Batch) -> Tensor:
        """The terms that have a truth, and so can choose a checkpoint. Lower is better."""
        read = (drawn if self.colours else drawn.mean(1, keepdim=True))[: len(batch.targets)]
        loss = behaviour_loss(self.downstream(255 * read).float(), batch.targets)
        if batch.twins is None:
            return loss
        return loss + TWIN_WEIGHT * l1_loss(drawn, batch.twins.expand_as(drawn))

    def forward(self, batch: Batch) -> Tensor:
        drawn = self.generator(batch.frames, batch.memory).float()
        with torch.no_grad():
            if batch.twins is None:
                content, style = self.perceptual(batch.frames), self.perceptual(batch.style)
            else:  # the better guide to both
                content = style = self.perceptual(batch.twins)
        losses = content_and_style(self.perceptual(drawn), content, style, rescale=self.rescale)
        return sum(losses) + self.usefulness(drawn, batch)
