"""The segmenter as a model family: its networks, loss and stages."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import adaptive_avg_pool2d, binary_cross_entropy_with_logits

from ustk.data.dataset import UNKNOWN, Example
from ustk.data.variants import at_most
from ustk.export.pipeline import Stage
from ustk.families.augment import Moves, lift_probe, move, relight, stack_frames
from ustk.families.config import ModelConfig, Recipe
from ustk.families.contract import SIDE, Assembly, Schedule
from ustk.families.evidential import MAP, Evidence
from ustk.families.layers import Resize
from ustk.families.segmenter.decode import BestCandidate, Decode, geometric_score, min_max_score
from ustk.families.segmenter.networks import BandUNet, EdgeUNet, PaperUNet
from ustk.runtimes.errors import BadInput
from ustk.runtimes.resize import resize

OUTPUTS = ("mask", "uncertainty", "accepted")
MOST_LEVELLED = 200  # frames
SCHEDULES = {
    "edge": Schedule(steps=5000, batch=16, learning_rate=1e-3),
    "paper": Schedule(steps=20_000, batch=4, learning_rate=3e-4),
}


def build(config: ModelConfig, *, pretrained: bool = False) -> nn.Module:
    if config.size == "edge" and config.phantom != "carotid":
        return EdgeUNet(pretrained=pretrained)
    if pretrained:
        raise BadInput(
            f"the {config.size}-size {config.phantom} segmenter has no pretrained encoder. "
            "Drop --pretrained."
        )
    return BandUNet() if config.size == "edge" else PaperUNet(bilinear=config.bilinear)


def on_grid(targets: Tensor, head: Tensor) -> tuple[Tensor, Tensor]:
    """The shares of each of the head's cells that are inside, and that were traced."""
    inside, untraced = adaptive_avg_pool2d(targets, (head.size(2), head.size(3))).chunk(2, dim=1)
    return inside, 1 - untraced


def loss(size: str, head: Tensor, targets: Tensor, *, thin: bool = False) -> Tensor:
    """Cross-entropy, Dice and evidential loss. `targets` has two maps: inside, and untraced."""
    logit, (inside, known) = head[:, :1], on_grid(targets, head)
    probability = logit.sigmoid()

    # The paper pools Dice over the batch. Frame by frame, a small lesion counts as much as a
    # large one, and a lighter evidential term leaves the mask to the other two.
    pooled, smoothing, weight = ((0, *MAP), 1e-6, 1.0) if size == "paper" else (MAP, 1.0, 0.1)
    overlap = (known * probability * inside).sum(pooled)
    # A band's cells are partly covered, and only squares make their true share the optimum.
    areas = probability**2 + inside**2 if thin else probability + inside
    dice = (2 * overlap + smoothing) / ((known * areas).sum(pooled) + smoothing)

    per_cell = binary_cross_entropy_with_logits(logit, inside, reduction="none")
    per_cell = per_cell + weight * Evidence.from_raw(head[:, 1:]).loss(inside - probability)
    return (known * per_cell).sum() / known.sum().clamp(min=1) + 1 - dice.mean()


def target_maps(example: Example) -> Tensor:
    maps = (np.asarray(example.label == value, np.uint8) for value in (1, UNKNOWN))
    return torch.from_numpy(np.array([resize(values, (SIDE, SIDE)) for values in maps]))


def targets(examples: Sequence[Example], device: torch.device) -> Tensor:
    return torch.stack([*map(target_maps, examples)]).to(device)


@torch.no_grad()
def level_band(network: BandUNet, examples: Sequence[Example]) -> None:
    """Shift the logits until masks cover as much as these labels do, to unbias thickness."""
    enlarge, logits, area = Resize(network.HEAD, (SIDE, SIDE)), [], 0.0
    for example in at_most(examples, MOST_LEVELLED):
        inside, untraced = target_maps(example)
        head = network.eval()(255 * stack_frames([example], torch.device("cpu")))
        logits.append(enlarge(head[0, 0])[untraced < 0.5])
        area += float(inside.sum())
    assert network.head.bias is not None
    network.head.bias[0] -= torch.cat(logits).topk(max(round(area), 1)).values[-1]


def augmented(
    anatomy: str, examples: Sequence[Example], device: torch.device
) -> tuple[Tensor, Tensor]:
    """Frames and the two maps of `loss`, moved together."""
    frames, labels = stack_frames(examples, device), targets(examples, device)
    labels[lift_probe(frames)] = 0
    maps = torch.cat([frames, labels], dim=1)
    if anatomy == "carotid":  # a reflected far wall would be a near one, and haze hides the intima
        moved, haze = move(maps, Moves(0.3, 0.15, 0.2, 0.25).draw(maps), warp=0.015), 0.03
    else:  # black padding teaches that a scanner's margins are no lesion
        padding = "reflection" if torch.rand(()) < 0.5 else "zeros"
        matrix = Moves(0.4, 0.2, 0.2, 0.25).draw(maps)
        moved, haze = move(maps, matrix, warp=0.035, padding=padding), 0.08
    return 255 * relight(moved[:, :1], haze=haze), moved[:, 1:]


def batch_loss(
    config: ModelConfig, model: nn.Module, examples: Sequence[Example], device: torch.device
) -> Tensor:
    frames, labels = augmented(config.phantom, examples, device)
    thin = (config.size, config.phantom) == ("edge", "carotid")
    return loss(config.size, model(frames), labels, thin=thin)


def assemble(config: ModelConfig, network: nn.Module, recipe: Recipe) -> Assembly:
    if isinstance(network, EdgeUNet | BandUNet):
        refine = nn.Sequential(BestCandidate(), Resize(network.HEAD, (SIDE, SIDE)))
        decode = Decode(refine, geometric_score, config.threshold)
    else:
        decode = Decode(nn.Identity(), min_max_score, config.threshold)
    stages = (
        Stage("network", network, ("frame",), ("head",)),
        Stage("decode", decode, ("head", "frame"), OUTPUTS, always_fp32=True),
    )
    return Assembly("mask", stages, OUTPUTS, probes=("head",))
