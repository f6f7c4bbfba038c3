"""A student while it learns: quantization-aware training (QAT) on its teacher's lessons."""

from collections.abc import Collection
from contextlib import nullcontext
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.overrides import TorchFunctionMode

from ustk.compression.distance import Distance
from ustk.compression.network import Network, Pool
from ustk.distillation.teacher import SHOWN
from ustk.families.layers import Frozen

LAYERS = (functional.conv2d, functional.conv_transpose2d, functional.linear)
# Somewhat fewer than int8 has, since an export chooses ranges of its own and keeps its sums safe.
ACTIVATION_STEPS, WEIGHT_STEPS = 160, 80


def _rounded(x: Tensor, step: Tensor) -> Tensor:
    """Gradients pass straight through."""
    plain, step = x.detach(), step.clamp(min=1e-12)
    return x + ((plain / step).round() * step - plain)


class Int8Rounding(TorchFunctionMode):
    """Rounds what these layers read, and each of their filters."""

    def __init__(self, weights: Collection[int]) -> None:
        super().__init__()
        self._weights = weights

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func in LAYERS and id(args[1]) in self._weights:
            x, weights, *rest = args
            low, high = x.detach().amin().clamp(max=0), x.detach().amax().clamp(min=0)
            within = [a for a in range(weights.ndim) if a != (func is functional.conv_transpose2d)]
            largest = weights.detach().abs().amax(within, keepdim=True)
            x = _rounded(x, (high - low) / ACTIVATION_STEPS)
            args = (x, _rounded(weights, largest / WEIGHT_STEPS), *rest)
        return func(*args, **kwargs or {})


class Trainee(nn.Module):
    """Its checkpoint also holds `start`, the stored student from which `network` is made again."""

    def __init__(
        self, network: Network, distance: Distance, start: nn.Module | None = None
    ) -> None:
        super().__init__()
        self.network, self._distance = network.requires_grad_(), distance
        # `start` has its own decoders, and these must move to the device with the rest.
        decoders = (stage.module for stage in network.source.stages if stage.always_fp32)
        self.decoders, self.start = Frozen(nn.ModuleList(decoders)), Frozen(start or nn.Module())

    def forward(self, lessons: Pool, *, rounding: bool = False) -> Tensor:
        own = {id(weights) for weights in self.network.parameters()}
        with Int8Rounding(own) if rounding else nullcontext():
            pool = self.network(lessons[SHOWN])
        with torch.autocast(lessons[SHOWN].device.type, enabled=False):
            return self._distance(pool, lessons).mean()
