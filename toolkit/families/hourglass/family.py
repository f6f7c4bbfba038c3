"""The landmark detector as a model family: its loss, training, stages and authors' checkpoints."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from ustk.data.dataset import Dataset
from ustk.data.labels import LABELS
from ustk.data.landmarks import LAMINAE, landmark_names, mirror_order
from ustk.data.samples import Example
from ustk.families.detector import Detector, DetectorOptions
from ustk.families.evidential import Evidence
from ustk.families.hourglass import MAX_LANDMARKS, Config
from ustk.families.hourglass.decode import CELLS, STRIDE, Decode
from ustk.families.hourglass.networks import STACKS, EdgeHourglass, PaperHourglass
from ustk.models.checkpoints import Renames, load_strictly, read_tensors
from ustk.models.config import SIDE, Anatomy, Augment
from ustk.models.store import Model
from ustk.progress import printable, status
from ustk.runtimes.errors import BadInput
from ustk.training.augmentation import Moves, lift_probe, move, refocus, stack_frames
from ustk.training.loop import Run, Schedule
from ustk.training.sampling import TrainingData

SIGMA = 2  # cells
SCHEDULES = {
    "edge": Schedule(steps=3000, batch=16, learning_rate=3e-3),
    "paper": Schedule(steps=20_000, batch=32, learning_rate=1e-3),
}
PAPER_THRESHOLD = 0.0099
AUTHORS_NAMES: Renames = (
    (r"\.branch\.", ".LowBranch."),
    (r"\.shortcut\.", ".UpBranch."),
    (r"^stem\.0\.", "pre.0.conv."),
    (r"^stem\.1\.", "pre.0.bn."),
    (r"^entry\.", "res."),
    (r"^stacks\.(\d)\.0\.", r"hgs.\1.0."),
    (r"^stacks\.(\d)\.1\.", r"features.\1.0."),
    (r"^stacks\.(\d)\.2\.", r"features.\1.1.conv."),
    (r"^stacks\.(\d)\.3\.", r"features.\1.1.bn."),
    (r"^merge_heatmaps\.", "merge_preds.0.conv.conv."),
    (r"^merge_features\.", "merge_features.0.conv.conv."),
    (
        r"^heads\.(\d)\.(\w+)",
        r"outs.\1.conv.\2|transform_v.\1.conv.\2|transform_alpha.\1.conv.\2|transform_beta.\1.conv.\2",
    ),
)


def heatmaps(points: Tensor) -> Tensor:
    """A Gaussian of peak 1 at each point of the input, and zeros for an absent one."""
    cells = torch.arange(CELLS, device=points.device)
    offsets = cells - points[..., None] / STRIDE
    across, down = torch.exp(-(offsets**2) / (2 * SIGMA**2)).unbind(2)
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
    names: Sequence[str],
    examples: Sequence[Example],
    device: torch.device,
    augment: Augment | None = None,
) -> tuple[Tensor, Tensor]:
    """Frames and their points, moved together. As in the paper, gain and grey map stay."""
    frames = stack_frames(examples, device)
    mirror = mirror_order(names)
    shares = np.array([np.add(e.points, 0.5) / e.frame.shape[::-1] for e in examples], np.float32)  # type: ignore[arg-type]
    points = (torch.from_numpy(shares).to(device) * SIDE - 0.5) / (SIDE - 1) * 2 - 1
    if augment != "geometric":
        points[lift_probe(frames)] = torch.nan

    # Little tilt, because a landmark such as an outline's top slides along it as it turns.
    matrix = Moves(0.25, 0.15, 0.04, 0.2, flip=mirror is not None).draw(frames)
    points = (points - matrix[:, None, :, 2]) @ matrix[..., :2].inverse().mT
    if mirror:
        points = torch.where(matrix[:, :1, :1] < 0, points[:, mirror], points)
    points[(points.abs() > 1.02).any(2)] = torch.nan
    frames = move(frames, matrix)
    if augment != "geometric":
        frames = refocus(frames).clamp(0, 1)
    return 255 * frames, (points + 1) / 2 * (SIDE - 1)


def batch_loss(
    config: Config,
    model: nn.Module,
    examples: Sequence[Example],
    device: torch.device,
    augment: Augment | None = None,
) -> Tensor:
    frames, points = augmented(config.landmarks, examples, device, augment)
    return loss(config.size, model(frames), heatmaps(points).repeat(STACKS, 1, 1, 1))


def _landmarks(dataset: Dataset) -> tuple[str, ...]:
    names = landmark_names(dataset)
    if not 0 < len(names) <= MAX_LANDMARKS:
        raise BadInput(
            f"{dataset.folder} labels {len(names)} landmarks, and an hourglass needs 1 to "
            f"{MAX_LANDMARKS}. Give each the columns <name>_x, <name>_y in {LABELS}."
        )
    status.print(printable(f"Landmarks: {', '.join(names)}"))
    return LAMINAE if set(names) == set(LAMINAE) else names


class Options(DetectorOptions):
    anatomy: Anatomy = "spine"


class LandmarkDetector(Detector[Config, Options]):
    OPTIONS = Options
    OUTPUTS = ("points", "present", "uncertainty", "accepted")

    def network(self, config: Config) -> nn.Module:
        return (EdgeHourglass if config.size == "edge" else PaperHourglass)(len(config.landmarks))

    def decoder(self, model: Model[Config]) -> nn.Module:
        config = model.config
        paired = config.landmarks == LAMINAE
        return Decode(config.threshold, paper=config.size == "paper", paired=paired)

    def configured(self, dataset: Dataset, options: Options) -> Config:
        anatomy = options.anatomy
        names = _landmarks(dataset)
        if options.phantoms and (anatomy, names) != ("spine", LAMINAE):
            raise BadInput(f"{anatomy} phantoms have other labels than this data. Drop --phantoms.")
        return Config(family=self.name, size=options.size, phantom=anatomy, landmarks=names)

    def optimized(
        self, config: Config, data: TrainingData, options: Options, run: Run
    ) -> nn.Module:
        network = run.initialised(self.build, config)
        objective = partial(batch_loss, config, augment=options.augment)
        run.fit(network, data, objective, SCHEDULES[config.size])
        return network

    def read_checkpoint(self, path: Path, options: Options, *, refit: bool) -> Model[Config]:
        """From github.com/zenghy96/TISA."""
        config = Config(family=self.name, size="paper", phantom="spine", landmarks=LAMINAE)
        network = self.build(config)
        load_strictly(network, read_tensors(path), AUTHORS_NAMES, path)
        return Model(self.name, config.but(threshold=PAPER_THRESHOLD), network)
