"""The DDH ensemble as a model family, which trains on frozen backbones or on tuned ones."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import torch
from pydantic import Field
from torch import Tensor, nn

from ustk.data.classes import MEMBERS, with_scores
from ustk.data.dataset import Dataset, open_dataset
from ustk.data.samples import Example, Sample
from ustk.data.variants import at_most
from ustk.export.pipeline import Pipeline
from ustk.families.base import Family, FamilyOptions, Lowered, Metrics
from ustk.families.ddh import Config, EnsembleRecipe, losses, stages
from ustk.families.ddh.losses import Head, fit_head, frozen_features
from ustk.families.ddh.networks import BACKBONES, CANDIDATES, Backbone, Ensemble, Prepare
from ustk.models.card import Origin
from ustk.models.config import builtin_models
from ustk.models.store import Model, load_model
from ustk.progress import status
from ustk.runtimes.errors import BadInput
from ustk.training.augmentation import stack_frames
from ustk.training.loop import Run, Schedule, Validation, downloading
from ustk.training.sampling import (
    CPU,
    counted,
    draw,
    fingerprint,
    read_small,
    simulate,
    validation_for,
)

SCHEDULES = {
    "edge": Schedule(steps=3000, batch=24, learning_rate=1e-3),
    "paper": Schedule(steps=5000, batch=16, learning_rate=1e-4),
}
FOLDS = 10
PATIENCE = 5
MOST_VALIDATED = 1000
OTHER_ORGANS = ("lesion", "carotid", "spine")
OTHERS_SHARE = 0.125
PHANTOM_SHARE = 0.75
NO_HIP = (0,) * (len(MEMBERS) + 1)


class Options(FamilyOptions):
    SHARED = (*FamilyOptions.SHARED, "from_scratch", "backbone", "select", "no_stretch")

    phantoms: int = 0
    pretrained: bool = False
    from_scratch: bool = False
    backbone: list[Lowered] = Field([])
    trunks: Literal["frozen", "tuned"] | None = None
    select: bool = False
    folds: int | None = None
    others: list[Path] = Field([])
    no_stretch: bool = False


class HipData:
    def __init__(self, train: Sequence[Sample], val: Sequence[Sample], options: Options) -> None:
        count = options.phantoms
        phantoms = simulate("hip", options.seed, count + count // 20)
        others = [
            e for kind in OTHER_ORGANS for e in simulate(kind, options.seed, max(count // 25, 8))
        ]
        for folder in options.others:
            others += read_small(open_dataset(folder).split("train"))
        self.real = read_small(train)
        self.phantoms = phantoms[:count]
        self.hips = self.real + self.phantoms
        self.others = [replace(example, classes=NO_HIP) for example in others]
        self.held_out = read_small(at_most(val, MOST_VALIDATED)) + phantoms[count:]


class DDH(Family[Config, Options, EnsembleRecipe]):
    OPTIONS = Options

    def build(self, config: Config) -> Ensemble:
        paper = config.size == "paper"
        keys = config.backbones if config.shared_trunks else range(len(MEMBERS))
        names = dict[object, str](zip(keys, config.backbones, strict=True))
        built = {key: Backbone(name, paper=paper) for key, name in names.items()}
        return Ensemble(Prepare(paper=paper, stretch=config.stretch), [built[key] for key in keys])

    def pipeline(self, model: Model[Config, Ensemble], recipe: EnsembleRecipe) -> Pipeline:
        return stages.pipeline(model, recipe)

    def train(self, dataset: Dataset, options: Options, run: Run) -> Metrics:
        paper = options.size == "paper"
        names = _backbones(options)
        frozen = (
            options.trunks == "frozen" if options.trunks else paper and not options.from_scratch
        )
        config = Config(
            family=self.name,
            size=options.size,
            phantom="hip",
            backbones=BACKBONES[options.size] if options.select else names,
            shared_trunks=frozen or not paper,
            stretch=not options.no_stretch,
        )
        if frozen:  # heads are fitted in one process
            run.processes.keep_main_only()
        samples = with_scores(dataset).split("train", labelled=True)
        validation = validation_for(config, dataset)
        torch.manual_seed(options.seed)
        backbones = {name: _first_backbone(name, options) for name in dict.fromkeys(names)}
        data = HipData(samples, validation, options)
        _require_every_score(data.hips, dataset)

        prepare = Prepare(paper=paper, stretch=config.stretch)
        heads: dict[str, Head] = {}
        if frozen or options.select:
            names, heads = _choose_heads(prepare, backbones, names, data, options)
        own = [backbones[n] if config.shared_trunks else deepcopy(backbones[n]) for n in names]
        network = Ensemble(prepare, own)
        for member, head in heads.items():
            network.heads[member].load_state_dict(head.weights)
        if not frozen:
            _tune(network, data, options, run)

        model = run.model(config.but(backbones=names), network)
        metrics = self.validate_and_save(model, _origin(data, options, run), validation)
        chosen = {f"{member}_backbone": name for member, name in zip(MEMBERS, names, strict=True)}
        return metrics | chosen if paper else metrics

    def scoring_options(self, model: Model[Config], samples: Sequence[Sample]) -> dict[str, Any]:
        """Every member runs, so that each is scored on every frame."""
        return {"mode": "full"}

    def limits(self, config: Config) -> str:
        return (
            "- It judges a scan's quality, and says nothing of dysplasia. A verdict can be wrong."
        )


def _backbones(options: Options) -> tuple[str, ...]:
    """Each member's or, with --select, those to choose from."""
    given = tuple(options.backbone)
    paper = options.size == "paper"
    if not paper and (given or options.select):
        raise BadInput("--backbone and --select are for --size paper: the edge size has one")
    if options.pretrained == options.from_scratch and (paper or options.pretrained):
        raise BadInput("give either --pretrained, to download ImageNet weights, or --from-scratch")
    if options.select:
        return given or CANDIDATES
    if len(given) not in (0, 1, len(MEMBERS)):
        raise BadInput(f"give one --backbone for all, or one for each of: {', '.join(MEMBERS)}")
    return given * (len(MEMBERS) // len(given)) if given else BACKBONES[options.size]


def _first_backbone(name: str, options: Options) -> Backbone:
    if options.pretrained or options.from_scratch:
        advice = ". Name others with --backbone, or give --from-scratch in place of --pretrained"
        with downloading(f"the ImageNet weights of {name}", advice):
            return Backbone(name, paper=options.size == "paper", pretrained=options.pretrained)
    builtin = load_model(builtin_models()["ddh"]).network
    return next(module for module in builtin.modules() if isinstance(module, Backbone))


def _require_every_score(hips: Sequence[Example], dataset: Dataset) -> None:
    for place, (member, points) in enumerate(MEMBERS.items()):
        for own, score in enumerate(points):
            subjects = {e.subject for e in hips if e.classes and e.classes[place] == own}
            if len(subjects) < 2:
                raise BadInput(
                    f"{len(subjects)} subjects in the train split of {dataset.folder} have the "
                    f"{member} score {score}, and each needs 2. Label more, or add --phantoms."
                )


def _choose_heads(
    prepare: Prepare,
    backbones: dict[str, Backbone],
    names: Sequence[str],
    data: HipData,
    options: Options,
) -> tuple[tuple[str, ...], dict[str, Head]]:
    examples = data.hips + data.others
    chosen = []
    heads = {}
    features = {
        name: frozen_features(nn.Sequential(prepare, backbone), examples, name)
        for name, backbone in backbones.items()
    }
    for place, member in enumerate(MEMBERS):
        fits = {
            name: fit_head(features[name], examples, member, options.folds or FOLDS)
            for name in (names if options.select else [names[place]])
        }
        chosen.append(max(fits, key=lambda name: fits[name].accuracy))
        heads[member] = fits[chosen[-1]]
        found = (f"{name} {fit.accuracy:.3f} (C {fit.setting:g})" for name, fit in fits.items())
        status.print(f"{member}, balanced accuracy over folds: {', '.join(found)}")
    return tuple(chosen), heads


def _tune(network: Ensemble, data: HipData, options: Options, run: Run) -> None:
    weights = losses.class_weights(losses.targets(data.hips, CPU))

    def batch_loss(model: nn.Module, size: int, device: torch.device) -> Tensor:
        others = round(OTHERS_SHARE * size)
        hips = draw(data.real, data.phantoms, size - others, PHANTOM_SHARE)
        hips = [losses.self_labelled(network, example, device) for example in hips]
        frames, classes = losses.augmented(hips + draw(data.others, (), others), device)
        return losses.loss(model(frames), classes, weights)

    def val_loss(device: torch.device) -> float:
        logits = torch.cat([network(255 * stack_frames([e], device)) for e in data.held_out])
        return float(losses.loss(logits, losses.targets(data.held_out, device), weights))

    validation = Validation(val_loss, patience=PATIENCE)
    digest = fingerprint(data.real + data.others)
    run.optimize(network, batch_loss, SCHEDULES[options.size], validation, data=digest)


def _origin(data: HipData, options: Options, run: Run) -> Origin:
    scored = sum(min(example.classes or ()) >= 0 for example in data.real)
    text = f"{counted(data.real, 'hip frames')}: {scored} with all five scores, and "
    text += f"{len(data.real) - scored} with the verdict. "
    if data.phantoms:
        text += f"{len(data.phantoms)} simulated hips with all five. "
    if not scored:
        text += "**No real frame had a member's score as its label.** "
    if run.steps and scored < len(data.real):
        text += (
            "Missing scores were taken as full on a standard frame, and model-labelled on others. "
        )
    text += f"{len(data.others)} real or simulated frames of other organs, scored 0."
    start = "ImageNet" if options.pretrained else "random" if options.from_scratch else "`ddh`'s"
    method = f"{run.steps} steps" if run.steps else "Heads on frozen backbones"
    return run.origin(text, f"{method}, from {start} weights")
