"""The classifier as a model family: its network, training, stages and authors' checkpoints."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import timm
import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn.functional import avg_pool2d, cross_entropy

from ustk.data.classes import class_names
from ustk.data.dataset import Dataset
from ustk.data.labels import LABELS
from ustk.data.samples import Example
from ustk.export.pipeline import Pipeline, Stage
from ustk.families.base import Family, FamilyOptions, Lowered, Metrics, assemble
from ustk.families.classifier import MAX_CLASSES, Config
from ustk.families.evidential import is_sound
from ustk.families.layers import ImageNetColours, Resize, require_backbone
from ustk.models.checkpoints import load_strictly, read_tensors
from ustk.models.config import SIDE, Anatomy, Augment, Recipe, Size
from ustk.models.store import Model
from ustk.progress import printable, status
from ustk.runtimes.errors import BadInput
from ustk.training.augmentation import Moves, move, stack_frames, vary_intensity
from ustk.training.loop import Run, Schedule, Validation
from ustk.training.sampling import TrainingData, anatomy_in, class_targets, read

OUTPUTS = ("probabilities", "accepted")
BACKBONES = {"edge": "resnet18.tv_in1k", "paper": "vit_base_patch16_224.augreg2_in21k_ft_in1k"}
SCHEDULES = {
    "edge": Schedule(steps=600, batch=16, learning_rate=3e-4),
    "paper": Schedule(steps=1500, batch=16, learning_rate=3e-5),
}
CROP = 224


class Network(nn.Module):
    """The paper size reads a frame's middle in colour, and the edge size a halved grey frame."""

    def __init__(self, backbone: str, classes: int, *, paper: bool, pretrained: bool) -> None:
        super().__init__()
        self.paper = paper
        published = require_backbone(backbone, pretrained=pretrained)
        self.backbone = timm.create_model(
            backbone, pretrained, num_classes=classes, in_chans=3 if paper else 1
        )
        self.colours = ImageNetColours()
        given = (CROP if paper else SIDE // 2,) * 2
        wanted = published.input_size[1:] if published.fixed_input_size else given
        self.fit = nn.Identity() if wanted == given else Resize(given, wanted)

    def forward(self, frame: Tensor) -> Tensor:
        if not self.paper:
            return self.backbone(self.fit(avg_pool2d(frame, 2) / 64 - 1.5))
        middle = slice((SIDE - CROP) // 2, (SIDE + CROP) // 2)
        return self.backbone(self.colours(self.fit(frame[:, :, middle, middle] / 255)))


class Decode(nn.Module):
    def forward(self, logits: Tensor, frame: Tensor) -> tuple[Tensor, Tensor]:
        return logits.softmax(1), is_sound(logits[:, :, None, None], frame).reshape(1)


def configured(
    size: Size, anatomy: Anatomy, classes: tuple[str, ...], backbone: str | None = None
) -> Config:
    require_backbone(backbone := backbone or BACKBONES[size])
    return Config(
        family="classifier", size=size, phantom=anatomy, backbones=(backbone,), classes=classes
    )


def augmented(
    examples: Sequence[Example], device: torch.device, augment: Augment | None = None
) -> Tensor:
    frames = stack_frames(examples, device)
    moved = move(frames, Moves(0.2, 0.1, 0.1, 0.12).draw(frames), padding="reflection")
    return 255 * (moved if augment == "geometric" else vary_intensity(moved, haze=0.04))


def batch_loss(
    model: nn.Module,
    examples: Sequence[Example],
    device: torch.device,
    augment: Augment | None = None,
) -> Tensor:
    logits = model(augmented(examples, device, augment))
    return cross_entropy(logits, class_targets(examples, device), label_smoothing=0.1)


def _classes(dataset: Dataset) -> tuple[str, ...]:
    names = class_names(dataset.split("train"))
    if not 2 <= len(names) <= MAX_CLASSES:
        raise BadInput(
            f"the train split of {dataset.folder} has {len(names)} classes, and a classifier needs "
            f"2 to {MAX_CLASSES}. Name each frame's in a 'label' column of {LABELS}."
        )
    status.print(printable(f"Classes: {', '.join(names)}"))
    return names


class Options(FamilyOptions):
    anatomy: Anatomy | None = None
    pretrained: bool = False
    augment: Augment | None = None
    backbone: list[Lowered] = Field([])


class Classifier(Family[Config, Options]):
    OPTIONS = Options

    def build(self, config: Config, *, pretrained: bool = False) -> nn.Module:
        paper = config.size == "paper"
        return Network(config.backbones[0], len(config.classes), paper=paper, pretrained=pretrained)

    def pipeline(self, model: Model[Config], recipe: Recipe) -> Pipeline:
        stages = (
            Stage("network", model.network, ("frame",), ("logits",)),
            Stage("decode", Decode(), ("logits", "frame"), OUTPUTS, always_fp32=True),
        )
        return assemble(model, recipe, stages, outputs=OUTPUTS, probes=("logits",))

    def train(self, dataset: Dataset, options: Options, run: Run) -> Metrics:
        if len(options.backbone) > 1:
            raise BadInput("a classifier has one --backbone")
        anatomy = options.anatomy or anatomy_in(dataset)
        config = configured(options.size, anatomy, _classes(dataset), *options.backbone)
        data = TrainingData(config, dataset, options.seed)
        network = run.initialised(self.build, config, pretrained=options.pretrained)
        held_out = read(data.val)

        # A few hundred frames are soon learnt by heart, so the weights are chosen on `val`.
        def val_loss(device: torch.device) -> float:
            logits = torch.cat([network(255 * stack_frames([e], device)) for e in held_out])
            return float(cross_entropy(logits, class_targets(held_out, device)))

        objective = partial(batch_loss, augment=options.augment)
        run.fit(network, data, objective, SCHEDULES[config.size], Validation(val_loss, checks=10))
        model = run.model(config, network)
        return self.validate_and_save(model, run.origin(data.summary), data.val)

    def read_checkpoint(self, path: Path, options: Options, *, refit: bool) -> Model[Config]:
        """From github.com/dotrannhattuong/TRUST."""
        config = configured("paper", "lesion", ("benign", "malignant"))
        network = self.build(config)
        load_strictly(network, read_tensors(path), ((r"^backbone\.", ""),), path)
        return Model(self.name, config, network.eval())

    def limits(self, config: Config) -> str:
        return "- It rejects only a blank frame, and gives any other one of its classes."
