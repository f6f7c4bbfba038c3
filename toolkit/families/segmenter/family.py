"""The segmenter as a model family: its networks, loss and stages."""

from torch import Tensor, nn
from torch.nn.functional import adaptive_avg_pool2d, binary_cross_entropy_with_logits

from ustk.export.pipeline import Stage
from ustk.families.contract import Schedule
from ustk.families.evidential import Evidence
from ustk.families.segmenter.decode import (
    MAP,
    BestCandidate,
    Decode,
    Enlarge,
    geometric_score,
    min_max_score,
)
from ustk.families.segmenter.networks import EdgeUNet, PaperUNet
from ustk.runtimes.errors import BadInput

TASK = "mask"
PHANTOM = "lesion"
SIDE = 256
INPUT_SHAPE = (1, 1, SIDE, SIDE)
OUTPUTS = ("mask", "uncertainty", "accepted")
PROBES = ("head",)
SCHEDULES = {
    "edge": Schedule(steps=5000, batch=16, learning_rate=1e-3),
    "paper": Schedule(steps=20_000, batch=4, learning_rate=3e-4),
}


def build(size: str, *, pretrained: bool = False) -> nn.Module:
    if size == "edge":
        return EdgeUNet(pretrained=pretrained)
    if pretrained:
        raise BadInput("the paper-size segmenter has no pretrained encoder. Drop --pretrained.")
    return PaperUNet()


def loss(size: str, head: Tensor, targets: Tensor) -> Tensor:
    """Cross-entropy, Dice and evidential loss. `targets` has two maps: inside, and untraced."""
    inside, untraced = adaptive_avg_pool2d(targets, head.shape[-1]).chunk(2, dim=1)
    logit, known = head[:, :1], 1 - untraced
    probability = logit.sigmoid()

    # The paper pools Dice over the batch. Frame by frame, a small lesion counts as much as a
    # large one, and a lighter evidential term leaves the mask to the other two.
    pooled, smoothing, weight = ((0, *MAP), 1e-6, 1.0) if size == "paper" else (MAP, 1.0, 0.1)
    overlap = (known * probability * inside).sum(pooled)
    dice = (2 * overlap + smoothing) / ((known * (probability + inside)).sum(pooled) + smoothing)

    per_cell = binary_cross_entropy_with_logits(logit, inside, reduction="none")
    per_cell = per_cell + weight * Evidence.from_raw(head[:, 1:]).loss(inside - probability)
    return (known * per_cell).sum() / known.sum().clamp(min=1) + 1 - dice.mean()


def stages(size: str, network: nn.Module, threshold: float) -> tuple[Stage, ...]:
    if size == "paper":
        decode = Decode(nn.Identity(), min_max_score, threshold)
    else:
        refine = nn.Sequential(BestCandidate(), Enlarge(SIDE // EdgeUNet.STRIDE, SIDE))
        decode = Decode(refine, geometric_score, threshold)
    return (
        Stage("network", network, ("frame",), ("head",)),
        Stage("decode", decode, ("head", "frame"), OUTPUTS, always_fp32=True),
    )
