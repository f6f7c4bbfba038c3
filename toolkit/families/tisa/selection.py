"""Choosing among candidates by model and prediction uncertainty, with rejection.

A condition passes if both are below their thresholds. A frame is accepted if any condition passes.
If none does, all are eligible, so that a rejected frame still carries its best candidate.
Choices are one-hot floats, because not every target can combine booleans or gather by index.
"""

import torch
from torch import Tensor, nn

from ustk.families.tisa import Sampling
from ustk.families.tisa.diffusion import unseen

NEVER = 1e4  # stands in for infinity, which a product with zero would turn into NaN


def first_least(values: Tensor, axis: int = 0) -> Tensor:
    """One-hot along an axis, at the first of its least values."""
    shape = [-1 if index == axis else 1 for index in range(values.ndim)]
    countdown = torch.arange(values.shape[axis], 0.0, -1).reshape(shape)
    tied = (values <= values.amin(axis, keepdim=True)).float() * countdown
    return (tied >= tied.amax(axis, keepdim=True)).float()


def among(allowed: Tensor, values: Tensor) -> Tensor:
    return torch.where(allowed > 0, values, torch.full_like(values, 2 * NEVER))


def take(one_hot: Tensor, values: Tensor) -> Tensor:
    """The row of `values` that is marked, with a leading axis of 1."""
    return (one_hot.reshape(-1, *[1] * (values.ndim - 1)) * values).sum(0, keepdim=True)


class Select(nn.Module):
    """Decodes every candidate with the detector's own decoder, and picks."""

    OUTPUTS: tuple[str, ...]

    def __init__(
        self, decode: nn.Module, sampling: Sampling, threshold: float, paper: bool
    ) -> None:
        super().__init__()
        self.decode = decode
        self.sampling = sampling
        self.threshold = threshold
        self.paper = paper
        self.grid = (len(sampling.conditions), sampling.runs)
        self.places = nn.Buffer(torch.arange(float(self.grid[0] * self.grid[1])))

    def judge(self, model: Tensor, prediction: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Which conditions pass, the frame's one uncertainty, and the decision.

        Prediction uncertainty is scaled to share the model's threshold. Unlike the chosen run's
        own, this uncertainty does not jump when rounding changes the choice.
        """
        scaled = prediction * (self.threshold / self.sampling.spread_threshold)
        doubt = torch.maximum(model, scaled).clamp(0.0, 1.0)
        passed = (doubt < self.threshold).float()
        return passed, doubt.amin(0, keepdim=True), passed.amax(0, keepdim=True)


class SelectMask(Select):
    OUTPUTS = ("mask", "uncertainty", "accepted", "chosen")
    DETAILS = ("candidate_mask",)

    def forward(self, head: Tensor, frame: Tensor) -> tuple[Tensor, ...]:
        if len(set(self.sampling.views)) > 1:
            runs = zip(head.split(1), self.sampling.views * self.grid[0], strict=True)
            head = torch.cat([unseen(maps, view) for maps, view in runs])
        means = None
        if self.sampling.averaged:
            mean = head.reshape(*self.grid, -1).mean(1).reshape(-1, *head.shape[1:])
            means = self.decode(mean, frame)[0]
        masks, scores, _ = self.decode(head, frame)
        return self.pick(masks, scores, means)

    def pick(
        self, masks: Tensor, scores: Tensor, means: Tensor | None = None
    ) -> tuple[Tensor, ...]:
        """`means` has a mask for each condition, which stands for all its runs."""
        runs = masks.reshape(*self.grid, -1)
        by_run = scores.reshape(self.grid)
        model = by_run.mean(1)
        prediction = 1 - runs.amin(1).sum(1) / runs.amax(1).sum(1).clamp(min=1.0)
        passed, uncertainty, accepted = self.judge(model, prediction)

        # The paper takes the condition whose runs agree best. The edge size takes the mildest.
        order = prediction if self.paper else self.places[: self.grid[0]]
        condition = first_least(among(passed + (1 - accepted), order))
        choice = first_least(among(condition[:, None], by_run).reshape(-1))
        chosen = take(choice, self.places)
        mask = take(choice, masks) if means is None else take(condition, means)
        return mask, uncertainty, accepted, chosen, masks, scores, model, prediction


class SelectLandmarks(Select):
    OUTPUTS = ("points", "present", "uncertainty", "accepted", "chosen")
    DETAILS = ("candidate_points", "candidate_present")

    def forward(self, head: Tensor, frame: Tensor) -> tuple[Tensor, ...]:
        return self.pick(*self.decode(head, frame)[:3])

    def pick(self, points: Tensor, present: Tensor, scores: Tensor) -> tuple[Tensor, ...]:
        backed = (present.mean(0, keepdim=True) > self.sampling.quorum - 1e-3).float()
        runs = points.reshape(*self.grid, -1, 2)
        seen = (present * backed).reshape(*self.grid, -1)
        always = seen.amin(1)
        ever = seen.amax(1)
        distance = ((runs - runs.mean(1, keepdim=True)) ** 2).sum(3).sqrt()
        count = always.sum(1)
        torn = (ever - always).amax(1)
        spread = (distance.mean(1) * always).sum(1) / count.clamp(min=1.0)
        model = scores.reshape(self.grid).mean(1)
        prediction = spread + NEVER * torch.maximum(torn, 1 - always.amax(1))
        passed, uncertainty, accepted = self.judge(model, prediction)

        # The paper takes the first condition with most landmarks. The edge size takes the surest.
        order = -count if self.paper else model
        condition = first_least(among(passed + (1 - accepted), order))
        # Two runs are equally far from their centroid, so a small handicap settles that tie.
        handicap = 1e-3 * self.places[: self.grid[1], None]
        nearest = first_least(take(condition, distance)[0] + handicap)
        found = take(condition, always)
        merged = (nearest[..., None] * take(condition, runs)[0]).sum(0) * found[..., None]

        run = first_least(-(nearest * found).sum(1))  # the one that gave most of the landmarks
        chosen = take((condition[:, None] * run).reshape(-1), self.places)
        details = (points, present, scores, model, prediction)
        return merged, found, uncertainty, accepted, chosen, *details
