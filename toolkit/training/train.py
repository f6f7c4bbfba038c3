"""From a dataset to a model folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from ustk.data.classes import class_names
from ustk.data.dataset import LABELS, Dataset, Example
from ustk.data.landmarks import LAMINAE, landmark_names
from ustk.families import classifier
from ustk.families.augment import stack_frames
from ustk.families.config import (
    ALIGNERS,
    MAX_CLASSES,
    MAX_LANDMARKS,
    SAMPLINGS,
    Anatomy,
    ModelConfig,
)
from ustk.families.contract import family_for
from ustk.families.segmenter.family import level_band
from ustk.families.segmenter.networks import BandUNet
from ustk.models.store import Model, load_model
from ustk.progress import printable, status
from ustk.runtimes.errors import BadInput
from ustk.training import partners
from ustk.training.card import Origin
from ustk.training.ensemble import train_ensemble
from ustk.training.finish import finish, labelled_for, validation_for
from ustk.training.loop import Validation
from ustk.training.material import counted, downloading, draw, read, simulate
from ustk.training.options import Options
from ustk.training.run import Run, fingerprint
from ustk.training.transfer import train_generator

OWN_TRAINERS = {"trust": train_generator, "ddh": train_ensemble}


def train(dataset: Dataset, folder: Path, options: Options, *, resume: bool) -> dict[str, Any]:
    """Train on `train`, make every choice on `val`, save the model, and return its metrics."""
    family, budget = family_for(options.family), options.budget
    options.check()
    run = Run(folder, budget, resume=resume)
    if options.family in OWN_TRAINERS:
        return OWN_TRAINERS[options.family](dataset, folder, options, run)

    schedule = budget.applied_to(family.SCHEDULES[options.size])
    detector = partners.load_partner(options.detector, options.family) if options.detector else None
    config = partners.paired_config(_config(options, dataset), detector)
    real = read(labelled_for(config, dataset).split("train", labelled=not config.sampling))
    validation = validation_for(config, dataset)

    torch.manual_seed(budget.seed)
    with downloading("the pretrained encoder"):
        network = family.build(config, pretrained=options.pretrained and not run.resumed)
    if options.base:
        partners.start_from(network, load_model(options.base))
    if detector:
        network = partners.paired(Model(run.name, config, network), detector).network
    phantoms = simulate(config.phantom, budget.seed, options.phantoms)

    def batch_loss(model: nn.Module, device: torch.device) -> Tensor:
        return family.batch_loss(config, model, draw(real, phantoms, schedule.batch), device)

    settings = options.settings("pretrained") | {"data": fingerprint(real)}
    settings["detector"] = detector and detector.config.weights_sha256
    # A few hundred frames are soon learnt by heart, which a classifier shows first.
    choice = _class_loss(network, read(validation)) if config.classes else None
    steps = run.optimize(network, batch_loss, schedule, settings, choice)

    if isinstance(network, BandUNet):
        level_band(network, real)
    start = "an ImageNet-pretrained encoder" if options.pretrained else "random weights"
    origin = Origin(
        data=counted(real, "frames" if config.sampling else "labelled frames")
        + (f", and {options.phantoms} simulated phantoms." if options.phantoms else "."),
        credit=options.credit,
        method=f"{steps} steps, from {'its base' if options.base else start}",
        command=options.command(dataset.folder, folder),
    )
    model = Model(run.name, config.but(steps=steps), network.eval())
    return finish(model, folder, origin, validation, options.accept)


def _class_loss(network: nn.Module, examples: Sequence[Example]) -> Validation:
    def loss(device: torch.device) -> float:
        logits = torch.cat([network(255 * stack_frames([e], device)) for e in examples])
        return float(cross_entropy(logits, classifier.targets(examples, device)))

    return Validation(loss, checks=10)


def _config(options: Options, dataset: Dataset) -> ModelConfig:
    family, size = options.family, options.size
    anatomy: Anatomy = "carotid" if "imt_mm" in dataset.columns else "lesion"
    if family in ("hourglass", "controlnet"):
        anatomy = "spine"
    anatomy = options.anatomy or anatomy
    if family == "classifier":
        return classifier.configured(size, anatomy, options.backbone, _classes(dataset))

    names = _landmarks(dataset) if family == "hourglass" else ()
    in_phantoms = {"spine": LAMINAE, "hip": None}.get(anatomy, ())
    if options.phantoms and family not in ALIGNERS and names != in_phantoms:
        raise BadInput(f"{anatomy} phantoms have other labels than this data. Drop --phantoms.")
    sampling = SAMPLINGS.get((family, size))
    return ModelConfig(
        family=family, size=size, phantom=anatomy, landmarks=names, sampling=sampling
    )


def _classes(dataset: Dataset) -> tuple[str, ...]:
    names = class_names(dataset.split("train"))
    if not 2 <= len(names) <= MAX_CLASSES:
        raise BadInput(
            f"the train split of {dataset.folder} has {len(names)} classes, and a classifier needs "
            f"2 to {MAX_CLASSES}. Name each frame's in a 'label' column of {LABELS}."
        )
    status.print(printable(f"Classes: {', '.join(names)}"))
    return names


def _landmarks(dataset: Dataset) -> tuple[str, ...]:
    names = landmark_names(dataset)
    if not 0 < len(names) <= MAX_LANDMARKS:
        raise BadInput(
            f"{dataset.folder} labels {len(names)} landmarks, and an hourglass needs 1 to "
            f"{MAX_LANDMARKS}. Give each the columns <name>_x, <name>_y in {LABELS}."
        )
    status.print(printable(f"Landmarks: {', '.join(names)}"))
    return LAMINAE if set(names) == set(LAMINAE) else names
