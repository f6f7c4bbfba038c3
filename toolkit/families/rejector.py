"""The rejector: a small classifier on a detector's pooled features, which tells negatives apart.

It is fitted once the detector is trained, and so changes no mask or landmark. Its one number, the
doubt, is the head's last map, and raises the odds of the detector's uncertainty.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from ustk.families.evidential import FINITE_BELOW, MAP

KINDS = OTHER, ERASED = range(2)  # of negative: a frame from elsewhere, and its own with nothing
UNITS = 64  # for each kind
MOST_DOUBT = 12.0  # any more, and an uncertainty would round to 1, which means an empty result


def by_frame(rows: Tensor, frames: int) -> Tensor:
    """A network that reads a frame twice stacks both readings along the batch."""
    return rows if len(rows) == frames else rows.reshape(-1, frames, *rows.shape[1:]).mean(0)


class Rejector(nn.Module):
    """Its output weights are no layer, so that `hidden` is a last one, and stays in float.

    In int8 its ranges would come from frames of the right organ, and clip all that it is for.
    """

    def __init__(self, features: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(features, len(KINDS) * UNITS)
        self.weights = nn.Parameter(torch.randn(len(KINDS), UNITS) / UNITS)
        self.bias = nn.Parameter(torch.zeros(len(KINDS)))
        self.gain = nn.Buffer(torch.zeros(len(KINDS)))  # 0 for a kind that it was not taught

    def logits(self, cells: Tensor, frames: int) -> Tensor:
        other, erased = by_frame(self.hidden(cells), frames).split(UNITS, dim=2)
        # A vessel or a bone anywhere gives another organ away. Emptiness is of the whole frame.
        kinds = zip((other.amax(1), erased.mean(1)), self.weights, strict=True)
        # Kind by kind: OpenVINO miscomputes one sum over the last of three axes in a batch.
        sums = [(units.relu() * weights).sum(1) for units, weights in kinds]
        return torch.stack(sums, 1) + self.bias

    def forward(self, cells: Tensor, frames: int) -> Tensor:
        return (self.gain * softplus(self.logits(cells, frames))).sum(1)


class DetectorNetwork(nn.Module):
    features: int  # the channels of the maps that `look` returns

    def __init__(self) -> None:
        super().__init__()
        self.rejector: Rejector | None = None

    def look(self, frame: Tensor) -> tuple[Tensor, list[Tensor]]:
        """The head, and the feature maps that say most about the whole frame."""
        raise NotImplementedError

    def pool(self, maps: Tensor) -> Tensor:
        """Into the few cells that the rejector reads."""
        return maps.mean((2, 3), keepdim=True)

    def cells(self, features: Sequence[Tensor]) -> Tensor:
        """As [frames, cells, features]. They are joined as maps, which pruning can follow."""
        joined = torch.cat([self.pool(maps) for maps in features], 1)
        return joined.reshape(len(joined), self.features, -1).transpose(1, 2)

    def forward(self, frame: Tensor) -> Tensor:
        head, features = self.look(frame)
        if not self.rejector:
            return head
        doubt = self.rejector(self.cells(features), len(head)).reshape(-1, 1, 1, 1)
        return torch.cat([head, 0 * head[:, :1] + doubt], 1)


class Doubting(nn.Module):
    """A detector's decoder, for a head that ends in the doubt."""

    def __init__(self, decode: nn.Module, threshold: float) -> None:
        super().__init__()
        self.decode = decode
        self.threshold = threshold

    def forward(self, head: Tensor, frame: Tensor) -> tuple[Tensor, ...]:
        *found, own, _ = self.decode(head[:, :-1], frame)
        doubt = head[:, -1:].mean(MAP)
        raised = own * doubt.clamp(0.0, MOST_DOUBT).exp()
        uncertainty = raised / (raised + (1 - own))
        uncertainty = torch.where(doubt.abs() < FINITE_BELOW, uncertainty, torch.ones_like(own))
        return *found, uncertainty, (uncertainty < self.threshold).float()
