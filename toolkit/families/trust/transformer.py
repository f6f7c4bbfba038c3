"""The token side of the generator: both encoders and the token-driven module."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn


@dataclass(frozen=True)
class Shape:
    width: int
    heads: int
    hidden: int
    layers: int
    tokens: int  # of one frame
    prompts: int  # ahead of each layer
    dropout: float


class Attention(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.inner = nn.MultiheadAttention(
            shape.width, shape.heads, shape.dropout, batch_first=True
        )

    def forward(self, x: Tensor, memory: Tensor | None, positions: Tensor | None) -> Tensor:
        """Of x to the memory or, with none, to itself. Positions mark queries and keys alone."""
        queries = x if positions is None else x + positions
        keys, values = (queries, x) if memory is None else (memory, memory)
        return self.inner(queries, keys, values, need_weights=False)[0]


class Block(nn.Module):
    """Attention, once or more, and a feed-forward layer. Each is followed by its norm."""

    def __init__(self, shape: Shape, attentions: int = 1) -> None:
        super().__init__()
        self.attentions = nn.ModuleList(Attention(shape) for _ in range(attentions))
        self.norms = nn.ModuleList(nn.LayerNorm(shape.width) for _ in range(attentions + 1))
        self.widen = nn.Linear(shape.width, shape.hidden)
        self.narrow = nn.Linear(shape.hidden, shape.width)
        self.drop = nn.Dropout(shape.dropout)
        for weights in self.parameters():
            if weights.ndim > 1:
                nn.init.xavier_uniform_(weights)

    def forward(
        self, x: Tensor, memory: Tensor | None = None, positions: Tensor | None = None
    ) -> Tensor:
        for attention, norm in zip(self.attentions, self.norms, strict=False):
            x = norm(x + self.drop(attention(x, memory, positions)))
        return self.norms[-1](x + self.drop(self.narrow(self.drop(self.widen(x).relu()))))


class ContentEncoder(nn.Module):
    """Before every layer it adds the positions again, and puts that layer's prompts in front."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.blocks = nn.ModuleList(Block(shape) for _ in range(shape.layers))
        self.positions = nn.Parameter(0.02 * torch.randn(shape.tokens, 1, shape.width))
        prompts = torch.empty(shape.layers, shape.prompts, shape.width).uniform_(-0.0923, 0.0923)
        self.prompts = nn.Parameter(prompts) if shape.prompts else None
        self.drop = nn.Dropout(shape.dropout)

    def forward(self, x: Tensor) -> Tensor:
        positions = self.positions[:, 0]
        for layer, block in enumerate(self.blocks):
            if self.prompts is None:  # the authors' ablation, which also adds positions otherwise
                x = block(x, None, positions)
            else:
                prompts = self.drop(self.prompts[layer].expand(len(x), -1, -1))
                x = block(torch.cat([prompts, x + positions], dim=1))[:, prompts.shape[1] :]
        return x


class TokenDriven(nn.Module):
    """Content tokens attend twice to the style tokens."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.block, self.norm = Block(shape, attentions=2), nn.LayerNorm(shape.width)

    def forward(self, x: Tensor, memory: Tensor | None) -> Tensor:
        return self.norm(self.block(x, memory))
