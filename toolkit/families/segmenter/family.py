"""The segmenter as a model family: its loss, training, stages and its authors' checkpoints."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from ustk.data.class_masks import classes_to_learn
from ustk.data.classes import class_names_in
from ustk.data.dataset import Dataset
from ustk.data.samples import Example
from ustk.data.variants import at_most
from ustk.families.detector import Detector, DetectorOptions
from ustk.families.evidential import EVIDENCE_MAPS, Evidence
from ustk.families.layers import Resize
from ustk.families.segmenter import Config
from ustk.families.segmenter.decode import (
    BACKGROUND_FIRST,
    BestCandidate,
    Decode,
    geometric_score,
    min_max_score,
)
from ustk.families.segmenter.networks import BandUNet, EdgeUNet, PaperUNet
from ustk.models.checkpoints import Renames, load_strictly, read_tensors
from ustk.models.config import MASKED_PHANTOMS, SIDE, Anatomy, Augment
from ustk.models.store import Model
from ustk.progress import printable, status
from ustk.runtimes.errors import BadInput
from ustk.tasks.multiclass import MultiClassTask
from ustk.training.augmentation import Moves, lift_probe, move, stack_frames, vary_intensity
from ustk.training.loop import Run, Schedule
from ustk.training.sampling import CPU, TrainingData, anatomy_in, mask_targets, on_grid

OUTPUTS = ("mask", "uncertainty", "accepted")
MOST_LEVELLED = 200  # frames
SCHEDULES = {
    "edge": Schedule(steps=5000, batch=16, learning_rate=1e-3),
    "paper": Schedule(steps=20_000, batch=4, learning_rate=3e-4),
}
PAPER_THRESHOLD = 0.12
AUTHORS_NAMES: Renames = (
    (r"^down\.0\.", "inc.double_conv."),
    (r"^down\.(\d)\.", r"down\1.maxpool_conv.1.double_conv."),
    *((rf"^up\.{level}\.", f"up{level + 1}.up.") for level in range(4)),
    *((rf"^fuse\.{level}\.", f"up{level + 1}.conv.double_conv.") for level in range(4)),
    (
        r"^head\.(\w+)",
        r"outc.conv.\1|transform_v.conv.\1|transform_alpha.conv.\1|transform_beta.conv.\1",
    ),
)


def loss(size: str, head: Tensor, targets: Tensor, *, thin: bool = False) -> Tensor:
    """Cross-entropy, Dice and evidential loss. `targets` maps each structure, and the untraced."""
    logits, raw = head.split([head.shape[1] - EVIDENCE_MAPS, EVIDENCE_MAPS], dim=1)
    inside, known = on_grid(targets, head)
    log_shares = pad(logits.float(), BACKGROUND_FIRST).log_softmax(1)
    shares = torch.cat([1 - inside.sum(1, keepdim=True), inside], 1)
    probability = log_shares[:, 1:].exp()

    # The paper pools Dice over the batch. Frame by frame, a small lesion counts as much as a
    # large one, and a lighter evidential term leaves the mask to the other two.
    pooled, smoothing, weight = ((0, 2, 3), 1e-6, 1.0) if size == "paper" else ((2, 3), 1.0, 0.1)
    overlap = (known * probability * inside).sum(pooled)
    # A band's cells are partly covered, and only squares make their true share the optimum.
    areas = probability**2 + inside**2 if thin else probability + inside
    dice = (2 * overlap + smoothing) / ((known * areas).sum(pooled) + smoothing)

    # One evidence serves all classes. Its error is the probability that lies in a wrong one.
    error = (shares - log_shares.exp()).abs().sum(1, keepdim=True) / 2
    per_cell = -(shares * log_shares).sum(1, keepdim=True)
    per_cell = per_cell + weight * Evidence.from_raw(raw).loss(error)
    return (known * per_cell).sum() / known.sum().clamp(min=1) + 1 - dice.mean()


@torch.no_grad()
def level_band(network: BandUNet, examples: Sequence[Example]) -> None:
    """Shift the logits until masks cover as much as these labels do, to unbias thickness."""
    enlarge = Resize(network.HEAD, (SIDE, SIDE))
    logits = []
    area = 0.0
    for example in at_most(examples, MOST_LEVELLED):
        inside, untraced = mask_targets([example], CPU)[0]
        head = network.eval()(255 * stack_frames([example], CPU))
        logits.append(enlarge(head[0, 0])[untraced < 0.5])
        area += float(inside.sum())
    assert network.head.bias is not None
    network.head.bias[0] -= torch.cat(logits).topk(max(round(area), 1)).values[-1]


def augmented(
    anatomy: str,
    examples: Sequence[Example],
    device: torch.device,
    structures: int = 1,
    augment: Augment | None = None,
) -> tuple[Tensor, Tensor]:
    """Frames and the maps of `loss`, moved together."""
    frames = stack_frames(examples, device)
    labels = mask_targets(examples, device, structures)
    if augment != "geometric":
        labels[lift_probe(frames)] = 0
    maps = torch.cat([frames, labels], dim=1)
    if anatomy == "carotid":  # a reflected far wall would be a near one, and haze hides the intima
        moved = move(maps, Moves(0.3, 0.15, 0.2, 0.25).draw(maps), warp=0.015)
    else:  # black padding teaches that a scanner's margins are no lesion
        padding = "reflection" if torch.rand(()) < 0.5 else "zeros"
        matrix = Moves(0.4, 0.2, 0.2, 0.25).draw(maps)
        moved = move(maps, matrix, warp=0.035, padding=padding)
    if augment == "geometric":
        return 255 * moved[:, :1], moved[:, 1:]
    haze = 0.03 if anatomy == "carotid" else 0.08
    return 255 * vary_intensity(moved[:, :1], haze=haze), moved[:, 1:]


def batch_loss(
    config: Config,
    model: nn.Module,
    examples: Sequence[Example],
    device: torch.device,
    augment: Augment | None = None,
) -> Tensor:
    frames, labels = augmented(config.phantom, examples, device, config.structures, augment)
    thin = (config.size, config.phantom) == ("edge", "carotid")
    return loss(config.size, model(frames), labels, thin=thin)


def _classes(dataset: Dataset, typed: str) -> tuple[str, ...]:
    if not (found := classes_to_learn(dataset, class_names_in(typed))):
        return ()
    names = MultiClassTask.names("the segmenter", found, len(found))
    status.print(printable(f"Classes: {', '.join(f'{n} {name}' for n, name in enumerate(names))}"))
    return tuple(names)


class Options(DetectorOptions):
    anatomy: Anatomy | None = None
    pretrained: bool = False
    erase: bool = False
    labels: str | None = None

    @property
    def erases(self) -> bool:
        return self.erase


class Segmenter(Detector[Config, Options]):
    OPTIONS = Options
    OUTPUTS = OUTPUTS
    VETOES_ALL = True  # organs that it never saw lie just above its threshold

    def network(self, config: Config, *, pretrained: bool = False) -> nn.Module:
        if config.size == "edge" and config.phantom != "carotid":
            return EdgeUNet(pretrained=pretrained, structures=config.structures)
        if pretrained:
            raise BadInput(
                f"the {config.size}-size {config.phantom} segmenter has no pretrained encoder. "
                "Drop --pretrained."
            )
        if config.size == "edge":
            return BandUNet(structures=config.structures)
        return PaperUNet(bilinear=config.bilinear, structures=config.structures)

    def decoder(self, model: Model[Config, Any]) -> nn.Module:
        if model.config.size == "paper":
            return Decode(nn.Identity(), min_max_score, model.config.threshold)
        refine = nn.Sequential(BestCandidate(), Resize(model.network.HEAD, (SIDE, SIDE)))
        return Decode(refine, geometric_score, model.config.threshold)

    def configured(self, dataset: Dataset, options: Options) -> Config:
        anatomy = options.anatomy or anatomy_in(dataset)
        classes = _classes(dataset, options.labels or "")
        if options.phantoms and (classes or anatomy not in MASKED_PHANTOMS):
            raise BadInput(f"{anatomy} phantoms have other labels than this data. Drop --phantoms.")
        return Config(family=self.name, size=options.size, phantom=anatomy, classes=classes)

    def optimized(
        self, config: Config, data: TrainingData, options: Options, run: Run
    ) -> nn.Module:
        network = run.initialised(self.network, config, pretrained=options.pretrained)
        objective = partial(batch_loss, config, augment=options.augment)
        run.fit(network, data, objective, SCHEDULES[config.size])
        if isinstance(network, BandUNet) and config.structures == 1:
            level_band(network, data.real)
        return network

    def read_checkpoint(self, path: Path, options: Options, *, refit: bool) -> Model[Config]:
        """From github.com/zenghy96/TISA."""
        state = read_tensors(path)
        config = Config(family=self.name, size="paper", phantom="carotid")
        config = config.but(threshold=PAPER_THRESHOLD, bilinear="up1.up.weight" not in state)
        network = self.build(config)
        load_strictly(network, state, AUTHORS_NAMES, path)
        return Model(self.name, config, network)
