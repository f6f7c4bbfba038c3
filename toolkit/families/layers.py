"""Layers that several families use."""

import numpy as np
import torch
from torch import Tensor, nn

from ustk.runtimes.resize import resize


def conv_bn_relu(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(),
    )


class Resize(nn.Module):
    """The host's bilinear resize as two matrix products, which OpenVINO runs ten times as fast."""

    def __init__(self, source: tuple[int, ...], target: tuple[int, ...]) -> None:
        super().__init__()
        down, across = (resize(np.eye(s), (t, s)) for s, t in zip(source, target, strict=True))
        self.down = nn.Buffer(torch.from_numpy(down))
        self.across = nn.Buffer(torch.from_numpy(across.T.copy()))

    def forward(self, x: Tensor) -> Tensor:
        return self.down @ x @ self.across
