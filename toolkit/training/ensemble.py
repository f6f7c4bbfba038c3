"""Training the DDH ensemble, on frozen trunks or on tuned ones."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ustk.data.classes import MEMBERS, with_scores
from ustk.data.dataset import Dataset, Example, Sample, open_dataset
from ustk.data.variants import at_most
from ustk.families.augment import stack_frames
from ustk.families.config import ModelConfig
from ustk.families.contract import SIDE
from ustk.families.ddh import family
from ustk.families.ddh.members import BACKBONES, CANDIDATES, Ensemble, Prepare, Trunk
from ustk.models.config import builtin_models
from ustk.models.store import Model, load_model
from ustk.progress import status, track
from ustk.runtimes.errors import BadInput
from ustk.runtimes.resize import resize
from ustk.training.card import Origin
from ustk.training.finish import finish, validation_for
from ustk.training.heads import Head, fit_head, frozen_features
from ustk.training.loop import Validation
from ustk.training.material import counted, downloading, draw, simulate
from ustk.training.options import Options
from ustk.training.run import Run, fingerprint

FOLDS, PATIENCE, MOST_VALIDATED = 10, 5, 1000
OTHER_ORGANS, OTHERS_SHARE, PHANTOM_SHARE = ("lesion", "carotid", "spine"), 0.125, 0.75
NO_HIP = (0,) * (len(MEMBERS) + 1)


@dataclass(frozen=True)
class Material:
    real: list[Example]
    phantoms: list[Example]
    others: list[Example]  # of other organs, which score nothing
    held_out: list[Example]

    @property
    def hips(self) -> list[Example]:
        return self.real + self.phantoms


def train_ensemble(dataset: Dataset, folder: Path, options: Options, run: Run) -> dict[str, Any]:
    paper, names = options.size == "paper", _backbones(options)
    frozen = options.trunks == "frozen" or (paper and not (options.trunks or options.from_scratch))
    config = ModelConfig(
        family="ddh",
        size=options.size,
        phantom="hip",
        backbones=BACKBONES[options.size] if options.select else names,
        shared_trunks=frozen or not paper,
        stretch=not options.no_stretch,
    )
    if frozen:  # heads are fitted in one process
        run.team.dismiss_helpers()
    samples = with_scores(dataset).split("train", labelled=True)
    validation = validation_for(config, dataset)
    torch.manual_seed(options.budget.seed)
    trunks = {name: _first_trunk(name, options) for name in dict.fromkeys(names)}
    material = _material(samples, validation, options)
    _require_every_score(material.hips, dataset)

    prepare, heads = Prepare(paper=paper, stretch=config.stretch), dict[str, Head]()
    if frozen or options.select:
        names, heads = _choose_heads(prepare, trunks, names, material, options)
    own = [trunks[name] if config.shared_trunks else deepcopy(trunks[name]) for name in names]
    network, config = Ensemble(prepare, own), config.but(backbones=names)
    for member, head in heads.items():
        network.heads[member].load_state_dict(head.weights)
    steps = 0 if frozen else _tune(network, material, options, run)

    model = Model(run.name, config.but(steps=steps), network.eval())
    origin = _origin(material, options, steps, options.command(dataset.folder, folder))
    chosen = {f"{member}_backbone": name for member, name in zip(MEMBERS, names, strict=True)}
    return finish(model, folder, origin, validation, None) | (chosen if paper else {})


def _backbones(options: Options) -> tuple[str, ...]:
    """Each member's or, with --select, those to choose from."""
    given, paper = tuple(options.backbone), options.size == "paper"
    if not paper and (given or options.select):
        raise BadInput("--backbone and --select are for --size paper: the edge size has one trunk")
    if options.pretrained == options.from_scratch and (paper or options.pretrained):
        raise BadInput("give either --pretrained, to download ImageNet weights, or --from-scratch")
    if options.select:
        return given or CANDIDATES
    if len(given) not in (0, 1, len(MEMBERS)):
        raise BadInput(f"give one --backbone for all, or one for each of: {', '.join(MEMBERS)}")
    return given * (len(MEMBERS) // len(given)) if given else BACKBONES[options.size]


def _first_trunk(name: str, options: Options) -> Trunk:
    if options.pretrained or options.from_scratch:
        advice = ". Name others with --backbone, or give --from-scratch in place of --pretrained"
        with downloading(f"the ImageNet weights of {name}", advice):
            return Trunk(name, paper=options.size == "paper", pretrained=options.pretrained)
    return next(
        m for m in load_model(builtin_models()["ddh"]).network.modules() if isinstance(m, Trunk)
    )


def _material(train: Sequence[Sample], val: Sequence[Sample], options: Options) -> Material:
    def read(samples: Sequence[Sample]) -> list[Example]:
        """At the size that the network reads, so that tens of thousands fit in memory."""
        examples = (sample.load() for sample in track(samples, "Reading"))
        return [
            replace(e, frame=np.rint(resize(e.frame, (SIDE, SIDE))).astype(np.uint8), label=None)
            for e in examples
        ]

    seed, count = options.budget.seed, options.phantoms
    phantoms = simulate("hip", seed, count + count // 20)
    others = [e for kind in OTHER_ORGANS for e in simulate(kind, seed, max(count // 25, 8))]
    others += [e for folder in options.others for e in read(open_dataset(folder).split("train"))]
    return Material(
        real=read(train),
        phantoms=phantoms[:count],
        others=[replace(example, classes=NO_HIP) for example in others],
        held_out=read(at_most(val, MOST_VALIDATED)) + phantoms[count:],
    )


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
    trunks: dict[str, Trunk],
    names: Sequence[str],
    material: Material,
    options: Options,
) -> tuple[tuple[str, ...], dict[str, Head]]:
    examples, chosen, heads = material.hips + material.others, [], {}
    features = {
        name: frozen_features(nn.Sequential(prepare, trunk), examples, name)
        for name, trunk in trunks.items()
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


def _tune(network: Ensemble, material: Material, options: Options, run: Run) -> int:
    schedule = options.budget.applied_to(family.SCHEDULES[options.size])
    weights = family.class_weights(family.targets(material.hips, torch.device("cpu")))
    foreign = round(OTHERS_SHARE * schedule.batch)

    def batch_loss(model: nn.Module, device: torch.device) -> Tensor:
        hips = draw(material.real, material.phantoms, schedule.batch - foreign, PHANTOM_SHARE)
        hips = [family.self_labelled(network, example, device) for example in hips]
        frames, classes = family.augmented(hips + draw(material.others, (), foreign), device)
        return family.loss(model(frames), classes, weights)

    def val_loss(device: torch.device) -> float:
        logits = torch.cat([network(255 * stack_frames([e], device)) for e in material.held_out])
        return float(family.loss(logits, family.targets(material.held_out, device), weights))

    settings = options.settings("pretrained", "from_scratch", "backbone", "select", "no_stretch")
    settings["data"] = fingerprint(material.real + material.others)
    return run.optimize(
        network, batch_loss, schedule, settings, Validation(val_loss, patience=PATIENCE)
    )


def _origin(material: Material, options: Options, steps: int, command: str) -> Origin:
    scored = sum(min(example.classes or ()) >= 0 for example in material.real)
    data = f"{counted(material.real, 'hip frames')}: {scored} with all five scores, and "
    data += f"{len(material.real) - scored} with the verdict. "
    if material.phantoms:
        data += f"{len(material.phantoms)} simulated hips with all five. "
    if not scored:
        data += "**No real frame had a member's score as its label.** "
    if steps and scored < len(material.real):
        data += (
            "Missing scores were taken as full on a standard frame, and model-labelled on others. "
        )
    start = "ImageNet" if options.pretrained else "random" if options.from_scratch else "`ddh`'s"
    return Origin(
        data=data + f"{len(material.others)} real or simulated frames of other organs, scored 0.",
        credit=options.credit,
        method=(f"{steps} steps" if steps else "Heads on frozen trunks")
        + f", from {start} weights",
        command=command,
    )
