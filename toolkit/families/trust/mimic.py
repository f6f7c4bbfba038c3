"""A differentiable copy of a black box, for TRUST to train against.

A black box is a deployed model that can be asked and not opened: a bundle, or anybody's ONNX file.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, interpolate

from ustk.data.dataset import Dataset
from ustk.data.samples import Example
from ustk.data.variants import at_most
from ustk.families.base import Metrics, family_for
from ustk.families.classifier import family as classifier
from ustk.families.layers import ImageNetColours
from ustk.families.segmenter import Config as SegmenterConfig
from ustk.families.segmenter import family as segmenter
from ustk.models.config import SIDE, Anatomy, ModelConfig
from ustk.models.store import Model
from ustk.runtimes.backends.onnx_runtime import open_session
from ustk.runtimes.bundle import load
from ustk.runtimes.errors import BadInput
from ustk.runtimes.resize import Frame, resize
from ustk.tasks.registry import task_for
from ustk.training.augmentation import stack_frames
from ustk.training.distillation import Distillation, Lesson, Lessons, echoed
from ustk.training.loop import RunOptions, Validation
from ustk.training.sampling import CPU, counted, draw, fingerprint, read
from ustk.training.thresholds import ACCEPTED_SHARE

MOST_VALIDATED = 200
Scale = Literal["255", "1", "imagenet"]


@dataclass(frozen=True)
class BlackBox:
    """`ask` gives the probability of each class, [C], or of each pixel being inside, [H, W]."""

    ask: Callable[[Frame], Tensor]
    classes: tuple[str, ...]  # none, for a segmenter
    anatomy: Anatomy = "lesion"

    def targets(self, frames: Tensor) -> Tensor:
        """For frames of 0 to 255, as a classifier's or a segmenter's loss takes them."""
        greys = frames[:, 0].round().byte().cpu().numpy()
        answers = torch.stack([self.ask(grey) for grey in greys]).to(frames.device)
        if self.classes:
            return answers
        inside = interpolate(answers[:, None], (SIDE, SIDE), mode="bilinear")
        return torch.cat([inside, torch.zeros_like(inside)], dim=1)


def from_bundle(folder: Path) -> BlackBox:
    bundle = load(folder)
    manifest = bundle.manifest
    if manifest.task not in ("mask", "class"):
        raise BadInput(f"{folder} outputs {manifest.task}, and only a mask or a class has a mimic")
    name = "mask" if manifest.task == "mask" else "probabilities"
    shape = manifest.input.fixed_shape

    def ask(frame: Frame) -> Tensor:
        shown = np.rint(resize(frame, shape)).astype(np.uint8) if shape else frame
        return torch.tensor(bundle(shown)[name]).squeeze()

    recipe = manifest.recipe
    return BlackBox(ask, tuple(recipe.get("classes", ())), recipe.get("anatomy", "lesion"))


def from_onnx(
    path: Path, scale: Scale, classes: tuple[str, ...], trial: Sequence[Frame]
) -> BlackBox:
    """Its first output counts: as probabilities if it is 0 to 1 on every trial, or as logits."""
    session = open_session(path, "fp32", device=None, threads=None, cache=False)
    (port, (kind, shape)), *more = session.inputs.items()
    sizes = [size if isinstance(size, int) else None for size in shape]  # None: any size will do
    channels = sizes[1] or 1 if len(sizes) == 4 and sizes[0] in (1, None) else 0
    if more or kind != "tensor(float)" or channels not in ((3,) if scale == "imagenet" else (1, 3)):
        raise BadInput(
            f"{path} must take one float input of [1, C, H, W], where C is 1 or 3 (3 for "
            f"--scale imagenet), but takes {session.inputs}"
        )
    sides = tuple(side or SIDE for side in sizes[2:])

    def raw(frame: Frame) -> Tensor:
        picture = torch.from_numpy(resize(frame, sides)).expand(1, channels, -1, -1)
        picture = picture if scale == "255" else picture / 255
        picture = ImageNetColours()(picture) if scale == "imagenet" else picture
        answer = torch.tensor(next(iter(session({port: picture.numpy()}).values()))).float()
        if not answer.isfinite().all():
            raise BadInput(f"{path} answers with a NaN or an infinity. Is --scale right?")
        return answer.reshape(1, 1, *answer.shape[1:]) if answer.ndim == 3 else answer

    answers = torch.cat([*map(raw, trial)])
    width = answers.shape[1] if answers.ndim in (2, 4) else 0
    if not width or (answers.ndim == 4 and (classes or width > 2)):
        raise BadInput(
            f"{path} outputs {list(answers.shape[1:])} for a frame. It must be [C] for a "
            "classifier, or [1 or 2, H, W] for a segmenter, which takes no --classes."
        )
    if answers.ndim == 2 and len(classes) != max(width, 2):
        raise BadInput(
            f"{path} tells {max(width, 2)} classes apart. Name them in order with --classes."
        )
    is_probability = bool(((answers >= 0) & (answers <= 1)).all())

    def ask(frame: Frame) -> Tensor:
        [answer] = raw(frame)
        if not is_probability:
            answer = answer.softmax(0) if width > 1 else answer.sigmoid()
        probabilities = answer if width > 1 else torch.cat([1 - answer, answer])
        return probabilities if classes else probabilities[1]

    return BlackBox(ask, classes)


class MimicOptions(RunOptions):
    SHARED = ("scale",)

    scale: Scale | None = None
    classes: tuple[str, ...] = ()
    pretrained: bool = False


def mimic(source: Path, dataset: Dataset, folder: Path, options: MimicOptions) -> Metrics:
    """The frames need no labels: the black box is asked about each augmented copy."""
    given = options.model_dump() | {"classes": ",".join(options.classes) or None}
    run = Distillation("mimic", source, dataset, folder, options, given, source=source.name)
    validation = at_most(dataset.split("val"), MOST_VALIDATED)
    frames = read(dataset.split("train"))
    held_out = read(validation)
    box = _opened(source, options, at_most(frames, 16))
    config: ModelConfig = SegmenterConfig(family="segmenter", size="edge", phantom=box.anatomy)
    if box.classes:
        config = classifier.configured("edge", box.anatomy, box.classes)
    family = family_for(config.family)
    network = run.initialised(family.build, config, pretrained=options.pretrained)
    loss = cross_entropy if box.classes else partial(segmenter.loss, "edge")

    def teach(number: int) -> Lesson:
        shown = classifier.augmented(draw(frames, (), 1), CPU)
        return {"shown": shown, "targets": box.targets(shown)}

    def error(model: nn.Module, shown: Tensor, targets: Tensor) -> Tensor:
        return loss(model(shown), targets)

    lessons = Lessons(teach, options.seed + run.processes.process_index, kept=0)

    def batch_loss(model: nn.Module, size: int, device: torch.device) -> Tensor:
        return error(model, **lessons.batch(echoed(run.step, size, 1), device))

    def val_loss(device: torch.device) -> float:
        shown = (255 * stack_frames([example], device) for example in held_out)
        return float(np.mean([error(network, x, box.targets(x)).item() for x in shown]))

    schedule = (classifier.SCHEDULES if box.classes else segmenter.SCHEDULES)["edge"]
    choice = Validation(val_loss, checks=10)
    run.optimize(network, batch_loss, schedule, choice, data=fingerprint(frames))
    model = run.model(config, network)
    if family.REJECTS:
        model = family.fit_thresholds(model, validation, ACCEPTED_SHARE)
    data = f"{counted(frames)}, labelled by the model that it mimics."
    origin = run.origin(data)
    return family.save(model, origin, _agreement(model, box, held_out))


def _opened(source: Path, options: MimicOptions, trial: Sequence[Example]) -> BlackBox:
    if source.is_dir():
        if options.scale or options.classes:
            raise BadInput(f"--scale and --classes are for an ONNX file, and {source} is a folder")
        return from_bundle(source)
    if not options.scale:
        raise BadInput(
            f"{source} does not say what pixels it takes. Give --scale: 255 or 1 for the value of "
            "white, or imagenet."
        )
    return from_onnx(source, options.scale, options.classes, [example.frame for example in trial])


def _agreement(model: Model, box: BlackBox, examples: Sequence[Example]) -> dict[str, Any]:
    """The task's own metric, with the black box's answers as the labels."""
    pipeline = model.pipeline()
    task = task_for(pipeline)
    scores = []
    for example in examples:
        answer = box.ask(example.frame).numpy()
        if box.classes:
            labelled = replace(example, classes=(int(answer.argmax()),))
        else:
            inside = resize(answer, example.frame.shape) > 0.5
            labelled = replace(example, label=inside.astype(np.int8))
        assessed = task.assess(pipeline(example.frame), labelled)
        assert assessed
        scores.append(assessed["score"])
    return {"frames": len(scores), f"{task.metric}_against_the_original": float(np.mean(scores))}
