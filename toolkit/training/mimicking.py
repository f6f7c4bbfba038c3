"""A differentiable copy of a black box, for TRUST to train against."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from ustk.data.dataset import Dataset, Example
from ustk.data.variants import at_most
from ustk.families import classifier
from ustk.families.augment import stack_frames
from ustk.families.config import ModelConfig
from ustk.families.contract import family_for
from ustk.families.segmenter import family as segmenter
from ustk.models.store import Model, save_model
from ustk.runtimes.errors import BadInput
from ustk.runtimes.resize import resize
from ustk.tasks.contract import task_for
from ustk.training.blackbox import BlackBox, Scale, from_bundle, from_onnx
from ustk.training.card import Origin, write_card
from ustk.training.finish import ACCEPTED_SHARE
from ustk.training.loop import Validation
from ustk.training.material import counted, downloading, draw, read
from ustk.training.run import Budget, Run, command, fingerprint
from ustk.training.thresholds import fit_thresholds

MOST_VALIDATED = 200


@dataclass(frozen=True)
class Options:
    scale: Scale | None = None
    classes: tuple[str, ...] = ()
    pretrained: bool = False
    credit: str = ""
    budget: Budget = field(default_factory=Budget)


def mimic(
    source: Path, dataset: Dataset, folder: Path, options: Options, *, resume: bool
) -> dict[str, Any]:
    """The frames need no labels: the black box is asked about each moved and relit copy."""
    run, budget = Run(folder, options.budget, resume=resume), options.budget
    validation = at_most(dataset.split("val"), MOST_VALIDATED)
    frames, held_out = read(dataset.split("train")), read(validation)
    box = _opened(source, options, at_most(frames, 16))
    config = ModelConfig(family="segmenter", size="edge", phantom=box.anatomy)
    if box.classes:
        config = classifier.configured("edge", box.anatomy, [], box.classes)
    family = family_for(config.family)
    schedule = budget.applied_to(family.SCHEDULES["edge"])
    torch.manual_seed(budget.seed)
    with downloading("the pretrained encoder"):
        network = family.build(config, pretrained=options.pretrained and not run.resumed)

    def error(model: nn.Module, shown: Tensor) -> Tensor:
        head, targets = model(shown), box.targets(shown)
        return (
            cross_entropy(head, targets) if box.classes else segmenter.loss("edge", head, targets)
        )

    def batch_loss(model: nn.Module, device: torch.device) -> Tensor:
        return error(model, classifier.augmented(draw(frames, (), schedule.batch), device))

    def val_loss(device: torch.device) -> float:
        return float(
            np.mean([error(network, 255 * stack_frames([e], device)).item() for e in held_out])
        )

    settings = {"source": source.name, "scale": options.scale, "data": fingerprint(frames)}
    steps = run.optimize(network, batch_loss, schedule, settings, Validation(val_loss, checks=10))
    model = Model(run.name, config.but(steps=steps), network.eval())
    if config.fits_thresholds:
        model = fit_thresholds(model, model.recipe_for(validation), validation, ACCEPTED_SHARE)
    origin = Origin(
        data=f"{counted(frames)}, labelled by the model that it mimics.",
        credit=options.credit,
        method=f"{steps} steps of distillation",
        command=command(
            "mimic",
            source,
            data=dataset.folder,
            output=folder,
            scale=options.scale,
            classes=",".join(options.classes) or None,
            pretrained=options.pretrained,
            **vars(budget),
        ),
    )
    metrics = _agreement(model, box, held_out)
    save_model(folder, model, write_card(model.config, origin, metrics))
    return {"steps": steps} | metrics


def _opened(source: Path, options: Options, trial: Sequence[Example]) -> BlackBox:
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
    task, scores = task_for(pipeline), []
    for example in examples:
        answer = box.ask(example.frame).numpy()
        if box.classes:
            labelled = replace(example, classes=(int(answer.argmax()),))
        else:
            inside = resize(answer, example.frame.shape) > 0.5
            labelled = replace(example, label=inside.astype(np.int8))
        facts = task.assess(pipeline(example.frame), labelled)
        assert facts
        scores.append(facts["score"])
    return {"frames": len(scores), f"{task.metric}_against_the_original": float(np.mean(scores))}
