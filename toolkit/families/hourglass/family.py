"""The landmark detector as a model family: its networks, loss and stages."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from ustk.data.dataset import Example
from ustk.data.landmarks import LAMINAE, mirror_order
from ustk.export.pipeline import Stage
from ustk.families.augment import Moves, lift_probe, move, refocus, stack_frames
from ustk.families.config import ModelConfig, Recipe
from ustk.families.contract import SIDE, Assembly, Schedule
from ustk.families.evidential import Evidence
from ustk.families.hourglass.decode import CELLS, STRIDE, Decode
from ustk.families.hourglass.networks import STACKS, EdgeHourglass, PaperHourglass
from ustk.runtimes.errors import BadInput

OUTPUTS = ("points", "present", "uncertainty", "accepted")
SIGMA = 2  # cells
SCHEDULES = {
    "edge": Schedule(steps=3000, batch=16, learning_rate=3e-3),
    "paper": Schedule(steps=20_000, batch=32, learning_rate=1e-3),
}


def build(config: ModelConfig, *, pretrained: bool = False) -> nn.Module:
    if pretrained:
        raise BadInput("the hourglass has no pretrained encoder. Drop --pretrained.")
    return (EdgeHourglass if config.size == "edge" else PaperHourglass)(len(config.landmarks))


def heatmaps(points: Tensor) -> Tensor:
    """A Gaussian of peak 1 at each point of the input, and zeros for an absent one."""
    cells = torch.arange(CELLS, device=points.device)
    across, down = torch.exp(-((cells - points[..., None] / STRIDE) ** 2) / (2 * SIGMA**2)).unbind(
        2
    )
    return (down[..., None] * across[..., None, :]).nan_to_num()


def loss(size: str, head: Tensor, targets: Tensor) -> Tensor:
    heat, raw = head.split([targets.shape[1], 3 * targets.shape[1]], dim=1)
    if size == "paper":
        return Evidence.from_raw(raw).loss(targets - heat).mean()
    # Alone, the evidential loss takes many epochs to leave the empty heatmap.
    fit = binary_cross_entropy_with_logits(heat, targets, pos_weight=heat.new_tensor(2.0))
    probability = heat.sigmoid().detach()
    doubt = Evidence.from_raw(raw).loss(targets - probability)
    return 10 * fit + (doubt * torch.maximum(targets, probability)).mean()


def augmented(
    names: Sequence[str], examples: Sequence[Example], device: torch.device
) -> tuple[Tensor, Tensor]:
    """Frames and their points, moved together. As in the paper, gain and grey map stay."""
    frames, mirror = stack_frames(examples, device), mirror_order(names)
    shares = np.array([np.add(e.points, 0.5) / e.frame.shape[::-1] for e in examples], np.float32)  # type: ignore[arg-type]
    points = (torch.from_numpy(shares).to(device) * SIDE - 0.5) / (SIDE - 1) * 2 - 1
    points[lift_probe(frames)] = torch.nan

    # Little tilt, because a landmark such as an outline's top slides along it as it turns.
    matrix = Moves(0.25, 0.15, 0.04, 0.2, flip=mirror is not None).draw(frames)
    points = (points - matrix[:, None, :, 2]) @ matrix[..., :2].inverse().mT
    if mirror:
        points = torch.where(matrix[:, :1, :1] < 0, points[:, mirror], points)
    points[(points.abs() > 1.02).any(2)] = torch.nan
    return 255 * refocus(move(frames, matrix)).clamp(0, 1), (points + 1) / 2 * (SIDE - 1)


def batch_loss(
    config: ModelConfig, model: nn.Module, examples: Sequence[Example], device: torch.device
) -> Tensor:
    frames, points = augmented(config.landmarks, examples, device)
    return loss(config.size, model(frames), heatmaps(points).repeat(STACKS, 1, 1, 1))


def assemble(config: ModelConfig, network: nn.Module, recipe: Recipe) -> Assembly:
    decode = Decode(
        config.threshold, paper=config.size == "paper", paired=config.landmarks == LAMINAE
    )
    stages = (
        Stage("network", network, ("frame",), ("head",)),
        Stage("decode", decode, ("head", "frame"), OUTPUTS, always_fp32=True),
    )
    return Assembly("landmarks", stages, OUTPUTS, probes=("head",))
