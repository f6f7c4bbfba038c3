"""SOAP: Adam in the eigenbasis of each axis's gradient moments (Vyas et al., 2024).

A network that was pruned, with its batch normalisation folded in, is badly conditioned, and plain
Adam needs several times as many steps to mend it.
"""

import math
from typing import Any

import torch
from torch import Tensor, nn

FAST, SLOW = 0.9, 0.98  # decays: of the mean, and of the second moments
OBSERVED_EVERY, REFRESHED_EVERY = 4, 40  # steps, after the first few
WIDEST = 512  # axis that is preconditioned


def _as_stored(x: Tensor) -> Tensor:
    """[filters, taps, channels], which is how a channels-last weight lies in memory."""
    if x.ndim < 2:
        return x.reshape(1, 1, -1)
    return x.movedim(1, -1).reshape(len(x), -1, x.shape[1])


def _turned(x: Tensor, state: dict[str, Tensor], *, back: bool = False) -> Tensor:
    for axis in range(3):
        if (basis := state.get(f"basis{axis}")) is not None:
            rows = basis if back else basis.T
            if axis == 2:
                x = x @ rows.T
            else:
                x = rows @ x if axis else (rows @ x.flatten(1)).view(x.shape)
    return x


class Soap(torch.optim.Optimizer):
    """The learning rate is a share of each layer's own size. Its state is all tensors."""

    def __init__(self, network: nn.Module) -> None:
        sizes: dict[Tensor, Tensor] = {}
        for layer in network.modules():
            if own := [each for each in layer.parameters(recurse=False) if each.requires_grad]:
                sizes |= dict.fromkeys(own, own[0].detach().square().mean().sqrt())
        super().__init__([*sizes], {"lr": 0.0})
        for weights, size in sizes.items():
            blank = torch.zeros_like(_as_stored(weights.detach())).contiguous()
            state = {"step": torch.zeros(()), "size": size.clone()}
            state |= {"mean": blank, "square": blank.clone()}
            for axis, side in enumerate(blank.shape if weights.ndim > 1 else ()):
                if 1 < side <= WIDEST:
                    state[f"moments{axis}"] = blank.new_zeros(side, side)
                    state[f"basis{axis}"] = torch.eye(side).to(blank)
            self.state[weights] = state

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        [group] = self.param_groups
        for weights in (each for each in group["params"] if each.grad is not None):
            state, gradient = self.state[weights], _as_stored(weights.grad)
            step = int(state["step"].add_(1))
            if weights.ndim > 1:
                self._follow(state, gradient, step)
            turned = _turned(gradient, state)
            state["mean"].lerp_(turned, 1 - FAST)
            state["square"].mul_(SLOW).addcmul_(turned, turned, value=1 - SLOW)
            spread = state["square"].sqrt()
            spread += 1e-3 * spread.mean() + 1e-20
            change = _turned(state["mean"] / spread, state, back=True)
            if weights.ndim > 1:
                change = change.view(weights.movedim(1, -1).shape).movedim(-1, 1)
            unbiased = math.sqrt(1 - SLOW**step) / (1 - FAST**step)
            weights.addcmul_(
                change.reshape(weights.shape), state["size"], value=-group["lr"] * unbiased
            )

    @staticmethod
    def _follow(state: dict[str, Tensor], gradient: Tensor, step: int) -> None:
        """The bases change seldom, and the mean is carried over into the new ones."""
        axes = [axis for axis in range(3) if f"moments{axis}" in state]
        if step < REFRESHED_EVERY or step % OBSERVED_EVERY == 0:
            for axis in axes:
                rows = gradient.movedim(axis, 0).flatten(1)
                state[f"moments{axis}"].addmm_(rows, rows.T, beta=SLOW, alpha=1 - SLOW)
        if step in (1, 5, 15) or step % REFRESHED_EVERY == 0:
            mean = _turned(state["mean"], state, back=True)
            for axis in axes:
                moments = state[f"moments{axis}"].double()
                moments = moments / (moments.trace() + 1e-300)
                moments.diagonal().add_(1e-9)
                state[f"basis{axis}"].copy_(torch.linalg.eigh(moments).eigenvectors)
            state["mean"] = _turned(mean, state).contiguous()
