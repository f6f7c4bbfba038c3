"""From a plain network's one tensor to each task's outputs. All of them fail closed."""

import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate

from ustk.families.classifier import family as classifier
from ustk.families.evidential import MAP, is_sound
from ustk.families.hourglass.decode import PLANE, PRESENT_ABOVE, Peaks
from ustk.families.segmenter.decode import class_numbers


class Colours(nn.Module):
    """From 0 to 255 to what a network was trained on. Grey is repeated for each mean."""

    def __init__(self, mean: Sequence[float], std: Sequence[float]) -> None:
        super().__init__()
        self.mean = nn.Buffer(255 * torch.tensor(mean, dtype=torch.float32).view(1, -1, 1, 1))
        self.std = nn.Buffer(255 * torch.tensor(std, dtype=torch.float32).view(1, -1, 1, 1))

    def forward(self, frame: Tensor) -> Tensor:
        # OpenVINO cannot compile a product that widens the frame just ahead of a convolution.
        copies = self.mean.shape[1] // frame.shape[1]
        channels = torch.cat([frame] * copies, 1) if copies > 1 else frame
        return (channels - self.mean) / self.std


class Decoder(nn.Module):
    """It returns its task's outputs, in order, for a network whose tensor has this shape."""

    READS: tuple[str, ...] = ("head", "frame")
    LOGITS = False  # whether it reads the tensor as logits

    def __init__(
        self, shape: Sequence[int], size: Sequence[int], threshold: float, colours: Colours
    ) -> None:
        super().__init__()
        self.shape, self.threshold = shape, threshold
        self.task_settings: dict[str, Any] = {}
        self.prepare(size, colours)

    def prepare(self, size: Sequence[int], colours: Colours) -> None:
        """Keep what it needs of the input's size and colours."""

    @property
    def maps(self) -> int:
        return self.shape[1] if len(self.shape) == 4 else 0

    @property
    def count(self) -> int:
        """Of the classes, landmarks or values, which labels name."""
        return self.shape[1]

    def fits(self) -> bool:
        """Whether it can read a tensor of this shape."""
        return True

    def misfit(self, heads: Tensor) -> str:
        """What is expected, if these tensors of real frames are plainly something else."""
        return ""


class Classes(Decoder):
    LOGITS = True

    @property
    def count(self) -> int:
        return max(self.shape[1], 2)

    def fits(self) -> bool:
        return len(self.shape) == 2

    def forward(self, logits: Tensor, frame: Tensor) -> tuple[Tensor, Tensor]:
        if logits.shape[1] == 1:  # that of the second of two classes
            logits = torch.cat([-logits / 2, logits / 2], 1)
        return classifier.Decode().forward(logits, frame)


def _decided(score: Tensor, found: Tensor, threshold: float) -> tuple[Tensor, Tensor]:
    uncertainty = torch.where(found > 0, score.clamp(0.0, 1.0), torch.ones_like(score))
    return uncertainty, (uncertainty < threshold).float()


class Mask(Decoder):
    """Uncertainty is the mask's expected share of false pixels, by the network's own odds."""

    LOGITS = True

    def fits(self) -> bool:
        return self.maps in (1, 2)

    def forward(self, head: Tensor, frame: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        logit = head if head.shape[1] == 1 else head[:, 1:] - head[:, :1]
        probability = logit.sigmoid()
        score = (probability * (-logit).sigmoid()).sum(MAP) / probability.sum(MAP).clamp(min=1e-12)
        if logit.shape[2:] != frame.shape[2:]:
            logit = interpolate(logit, frame.shape[2:], mode="bilinear")
        mask = (logit > 0).float() * is_sound(head, frame)
        return mask, *_decided(score, mask.sum(MAP), self.threshold)


class ClassMask(Decoder):
    """As `Mask`, over every class but the background."""

    LOGITS = True

    def fits(self) -> bool:
        return self.maps > 1

    def forward(self, head: Tensor, frame: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        logits = head[:, 1:] - head[:, :1]
        # ONNX Runtime's softmax across channels is slow, and 1 - p rounds to 0 where p is sure.
        odds = (head - head.amax(1, keepdim=True)).exp()
        total, own = odds.sum(1, keepdim=True), odds[:, 1:]
        others = odds[:, :1] + (own.sum(1, keepdim=True) - own)
        probability = own / total
        score = (probability * others / total).sum(MAP) / probability.sum(MAP).clamp(min=1e-12)
        if logits.shape[2:] != frame.shape[2:]:
            logits = interpolate(logits, frame.shape[2:], mode="bilinear")
        mask = class_numbers(logits) * is_sound(head, frame)
        return mask, *_decided(score, mask.sum(MAP), self.threshold)


class Values(Decoder):
    """As they are, or zeros for a rejected frame."""

    @property
    def count(self) -> int:
        return math.prod(self.shape)

    def fits(self) -> bool:
        return self.count == max(self.shape, default=1) > 0

    def forward(self, head: Tensor, frame: Tensor) -> tuple[Tensor, Tensor]:
        values = head.reshape(1, -1)
        accepted = is_sound(values[:, :, None, None], frame).reshape(1)
        return torch.where(accepted[:, None] > 0, values, torch.zeros_like(values)), accepted


class Landmarks(Decoder):
    """Uncertainty is how far the peaks of those present are from 1: d / (1 + d), on average."""

    def prepare(self, size: Sequence[int], colours: Colours) -> None:
        if self.fits():
            height, width = self.shape[2:]
            self.peaks, self.task_settings = Peaks(height, width), {"heatmap": (width, height)}
            self.stride = nn.Buffer(torch.tensor([size[0] / width, size[1] / height]))

    def fits(self) -> bool:
        return self.maps > 0

    def misfit(self, heads: Tensor) -> str:
        strays = heads.abs().amax((1, 2, 3)).median() > 3
        return "heatmaps that peak at 1, as a final sigmoid makes of logits" if strays else ""

    def forward(self, heat: Tensor, frame: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        peak, _, _, cells = self.peaks(heat)
        present = ((peak > PRESENT_ABOVE).float() * is_sound(heat, frame)).sum(PLANE)
        points, found = (cells + 0.5) * self.stride - 0.5, present.sum(1)
        points = torch.where(present[..., None] > 0, points, torch.zeros_like(points))
        doubt = (1 - peak.sum(PLANE)).abs()
        score = (doubt / (1 + doubt) * present).sum(1) / found.clamp(min=1.0)
        return points, present, *_decided(score, found, self.threshold)


class Picture(Decoder):
    """Back from the network's own scale to grey levels."""

    READS = ("head",)

    def prepare(self, size: Sequence[int], colours: Colours) -> None:
        self.colours = colours

    def fits(self) -> bool:
        return self.maps in (1, self.colours.mean.shape[1])

    def misfit(self, heads: Tensor) -> str:
        shares = (heads * self.colours.std + self.colours.mean) / 255
        strays = ((shares < -0.25) | (shares > 1.25)).float().mean() > 0.1
        return "a picture that is scaled as its input is" if strays else ""

    def forward(self, head: Tensor) -> Tensor:
        levels = head * self.colours.std + self.colours.mean
        return (levels.mean(1, keepdim=True) if levels.shape[1] > 1 else levels).clamp(0.0, 255.0)
