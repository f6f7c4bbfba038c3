"""The normal-inverse-gamma (NIG) head of deep evidential regression, and its loss."""

import math
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import softplus
from typing_extensions import Self

EVIDENCE_MAPS = 3
EVIDENCE_CAP = 20.0
EVIDENCE_FLOOR = 1e-6
BETA_FLOOR = 0.2

MAP = (1, 2, 3)
BLANK_BELOW = 2.0  # mean distance from the frame's mean, in grey levels
FINITE_BELOW = 1e30


def has_contrast(frame: Tensor) -> Tensor:
    # Each channel from its own mean, since a plain blue screen is blank too.
    level = frame.mean(MAP if frame.shape[1] == 1 else MAP[1:], keepdim=True)
    contrast = (frame - level).abs().mean(MAP, keepdim=True)
    return (contrast > BLANK_BELOW).float()


def is_sound(head: Tensor, frame: Tensor) -> Tensor:
    """0 for a blank frame or a non-finite head, and otherwise 1."""
    finite = head.abs().sum(MAP, keepdim=True) < FINITE_BELOW
    # Floats stand in for booleans, which not every target can combine.
    return has_contrast(frame) * finite.float()


class Evidence(NamedTuple):
    """NIG parameters. Alpha is kept less one, because `alpha - 1` rounds to zero."""

    v: Tensor
    alpha_less_one: Tensor
    beta: Tensor

    @classmethod
    def from_raw(cls, raw: Tensor) -> Self:
        """From a network's raw v, alpha and beta maps, stacked along the channels."""
        v, alpha, beta = softplus(raw).chunk(3, dim=1)
        return cls(
            v.clamp(EVIDENCE_FLOOR, EVIDENCE_CAP),
            alpha.clamp(EVIDENCE_FLOOR, EVIDENCE_CAP - 1),
            beta + BETA_FLOOR,
        )

    @property
    def uncertainty(self) -> Tensor:
        """Epistemic variance."""
        return self.beta / (self.v * self.alpha_less_one)

    def loss(self, error: Tensor) -> Tensor:
        """Per element: the Student-t negative log-likelihood, plus a penalty on sure mistakes."""
        v = self.v
        alpha = self.alpha_less_one + 1
        beta = self.beta
        omega = 2 * beta * (1 + v)
        likelihood = (
            0.5 * torch.log(math.pi / v)
            - alpha * torch.log(omega)
            + (alpha + 0.5) * torch.log(v * error**2 + omega)
            + torch.lgamma(alpha)
            - torch.lgamma(alpha + 0.5)
        )
        return likelihood + error.abs() * (v + alpha + 1 / beta)
