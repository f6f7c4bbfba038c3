"""TRUST's transformer, and its network as published. Frames are 0 to 1; drawings may pass that."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate, pixel_shuffle

from ustk.families.layers import kaiming_conv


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
        self.block = Block(shape, attentions=2)
        self.norm = nn.LayerNorm(shape.width)

    def forward(self, x: Tensor, memory: Tensor | None) -> Tensor:
        return self.norm(self.block(x, memory))


PAPER = Shape(width=512, heads=8, hidden=2048, layers=3, tokens=1024, prompts=1024, dropout=0.1)
# With `Stem` and `EdgeDecoder`, the edge size of models from before 0.7.0, which still load.
EDGE = Shape(width=64, heads=2, hidden=128, layers=2, tokens=256, prompts=32, dropout=0)
SHAPES = {"edge": EDGE, "paper": PAPER}


class UpConv(nn.Module):
    """Nearest upsampling by two, and a 3x3 convolution."""

    def __init__(self, conv: nn.Conv2d) -> None:
        super().__init__()
        self.conv = conv

    def forward(self, x: Tensor) -> Tensor:
        return self.conv(interpolate(x, scale_factor=2))


class Patches(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.conv = nn.Conv2d(3, width, 8, stride=8)
        nn.init.xavier_uniform_(self.conv.weight)

    def forward(self, frames: Tensor) -> list[Tensor]:
        grey = self.conv.in_channels == 1
        return [self.conv(frames if grey else frames.expand(-1, 3, -1, -1))]


class PaperDecoder(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()

        def conv(inputs: int, outputs: int) -> nn.Conv2d:
            return nn.Conv2d(inputs, outputs, 3, padding=1, padding_mode="reflect")

        half = width // 2
        quarter = width // 4
        eighth = width // 8
        convs = [
            conv(width, half),
            UpConv(conv(half, half)),
            conv(half, half),
            conv(half, half),
            conv(half, quarter),
            UpConv(conv(quarter, quarter)),
            conv(quarter, eighth),
            UpConv(conv(eighth, eighth)),
        ]
        self.layers = nn.Sequential(*(nn.Sequential(layer, nn.ReLU()) for layer in convs))
        self.head = conv(eighth, 3)

    def forward(self, x: Tensor) -> Tensor:
        return self.head(self.layers(x))


class Stem(nn.Module):
    """A token for each 16x16 patch, and the finer maps on the way, which the decoder also reads."""

    FINE = 48
    MIDDLE = 48

    def __init__(self, width: int) -> None:
        super().__init__()
        self.fine = kaiming_conv(1, self.FINE, 8, stride=4)
        self.middle = kaiming_conv(self.FINE, self.MIDDLE, stride=2)
        self.coarse = kaiming_conv(self.MIDDLE, width, stride=2)

    def forward(self, frames: Tensor) -> list[Tensor]:
        fine = self.fine(4 * frames - 1).relu()
        middle = self.middle(fine).relu()
        return [self.coarse(middle), middle, fine, frames]


class EdgeDecoder(nn.Module):
    """Draws a gain and an offset for each pixel, so that speckle never has to pass the tokens."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.reduce = kaiming_conv(width, Stem.MIDDLE, 1)
        self.middle = UpConv(kaiming_conv(Stem.MIDDLE, Stem.MIDDLE))
        self.narrow = kaiming_conv(Stem.MIDDLE, 16, 1)
        self.fine = UpConv(kaiming_conv(16, 16))
        self.fuse = nn.Sequential(
            kaiming_conv(16 + Stem.FINE, 48), nn.ReLU(), kaiming_conv(48, 48), nn.ReLU()
        )
        self.head = nn.Conv2d(48, 2 * 4**2, 1)
        for weights in self.head.parameters():  # it starts by changing nothing
            nn.init.zeros_(weights)

    def forward(self, x: Tensor, middle: Tensor, fine: Tensor, frames: Tensor) -> Tensor:
        x = (self.middle(self.reduce(x).relu()) + middle).relu()
        x = self.fuse(torch.cat([self.fine(self.narrow(x).relu()).relu(), fine], dim=1))
        gain, offset = pixel_shuffle(self.head(x), 4).chunk(2, dim=1)
        return frames + frames * gain + offset / 4


class Drawer(nn.Module):
    """The part of the generator that runs on every frame."""

    def __init__(self, embed: nn.Module, shape: Shape, decoder: nn.Module) -> None:
        super().__init__()
        self.embed = embed
        self.decoder = decoder
        self.encoder: nn.Module = ContentEncoder(shape)
        self.driven = TokenDriven(shape)

    def forward(self, frames: Tensor, memory: Tensor | None = None) -> Tensor:
        patches, *skips = self.embed(frames)
        tokens = self.driven(self.encoder(patches.flatten(2).mT), memory)
        side = math.isqrt(tokens.shape[1])
        return self.decoder(tokens.mT.unflatten(2, (side, side)), *skips)


class Styled(nn.Module, ABC):
    """A drawer, the tokens of its style frames and, once it is paired, the model that reads it."""

    def __init__(
        self, drawer: Drawer, style: tuple[int, ...], downstream: nn.Module | None
    ) -> None:
        super().__init__()
        self.drawer = drawer
        self.style: Tensor = nn.Buffer(torch.zeros(style))
        self.downstream = downstream

    @abstractmethod
    def encode_style(self, frames: Tensor) -> Tensor:
        """A row of tokens for each frame."""

    def matched(self, frames: Tensor, tokens: Tensor) -> Tensor:
        """The frames as the drawer gets them."""
        return frames

    def memory(self, tokens: Tensor) -> Tensor:
        """The tokens as the drawer gets them."""
        return tokens

    @torch.no_grad()
    def keep_style(self, frames: Tensor) -> None:
        """Rounded to fp16, so that they are stored in half the space."""
        self.style = torch.cat([*map(self.encode_style, frames[:, None])]).half().float()

    def tokens(self, style_frames: Tensor | None = None) -> Tensor:
        """Those of all style frames form one memory, which every frame shares."""
        style = self.style if style_frames is None else self.encode_style(style_frames)
        return style.flatten(0, 1)

    def draw(self, matched: Tensor, tokens: Tensor) -> Tensor:
        return self.drawer(matched, self.memory(tokens).expand(len(matched), -1, -1))

    def forward(self, frames: Tensor, style_frames: Tensor | None = None) -> Tensor:
        tokens = self.tokens(style_frames)
        return self.draw(self.matched(frames, tokens), tokens)


class Generator(Styled):
    """As published: a second encoder learns the style tokens."""

    def __init__(
        self, size: str, shape: Shape, style_frames: int, downstream: nn.Module | None = None
    ) -> None:
        embed, decoder = (Patches, PaperDecoder) if size == "paper" else (Stem, EdgeDecoder)
        drawer = Drawer(embed(shape.width), shape, decoder(shape.width))
        super().__init__(drawer, (style_frames, shape.tokens, shape.width), downstream)
        self.style_embed = embed(shape.width)
        self.style_encoder = nn.Sequential(*(Block(shape) for _ in range(shape.layers)))

    def encode_style(self, frames: Tensor) -> Tensor:
        return self.style_encoder(self.style_embed(frames)[0].flatten(2).mT)
