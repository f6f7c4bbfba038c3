"""From a dataset to a model folder."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ustk.data.dataset import LABELS, Dataset, Example
from ustk.data.landmarks import LAMINAE, landmark_names
from ustk.families.config import ALIGNERS, MAX_LANDMARKS, SAMPLINGS, Anatomy, ModelConfig, Size
from ustk.families.contract import family_for
from ustk.families.segmenter.family import level_band
from ustk.families.segmenter.networks import BandUNet
from ustk.models.store import Model, load_model
from ustk.phantoms.synth import TRAINING, phantom
from ustk.progress import printable, status, track
from ustk.runtimes.errors import BadInput, Unavailable
from ustk.training import aligners
from ustk.training.card import Origin
from ustk.training.finish import finish, labelled_for, validation_for
from ustk.training.run import Budget, Run, command, fingerprint

PHANTOM_SHARE = 0.25


@dataclass(frozen=True)
class Options:
    family: str
    size: Size = "edge"
    anatomy: Anatomy | None = None
    phantoms: int = 0
    pretrained: bool = False
    detector: Path | None = None
    base: Path | None = None
    accept: float | None = None
    credit: str = ""
    budget: Budget = field(default_factory=Budget)


def train(dataset: Dataset, folder: Path, options: Options, *, resume: bool) -> dict[str, Any]:
    """Train on `train`, fit the thresholds on `val`, save the model, and return its metrics."""
    family, budget = family_for(options.family), options.budget
    schedule = budget.applied_to(family.SCHEDULES[options.size])
    run = Run(folder, budget, resume=resume)
    detector = aligners.load_detector(options.detector) if options.detector else None
    config = aligners.paired_config(_config(options, dataset, detector), detector)
    samples = labelled_for(config, dataset).split("train", labelled=not config.sampling)
    real = [sample.load() for sample in track(samples, "Reading")]
    validation = validation_for(config, dataset)

    torch.manual_seed(budget.seed)
    network = _first_weights(config, download=options.pretrained and not run.checkpoint.exists())
    if options.base:
        aligners.start_from(network, load_model(options.base))
    if detector:
        network = aligners.paired(Model(run.name, config, network), detector).network
    phantoms = [
        _phantom(config.phantom, budget.seed, index)
        for index in track(range(options.phantoms), "Phantoms")
    ]

    def batch_loss(model: nn.Module, device: torch.device) -> Tensor:
        return family.batch_loss(config, model, draw(real, phantoms, schedule.batch), device)

    settings = {key: getattr(options, key) for key in ("family", "size", "phantoms", "pretrained")}
    settings["data"] = fingerprint(real)
    settings["detector"] = detector and detector.config.weights_sha256
    steps = run.optimize(network, batch_loss, schedule, settings)

    if isinstance(network, BandUNet):
        level_band(network, real)
    model = Model(run.name, config.but(steps=steps), network.eval())
    origin = _origin(options, dataset, folder, real, steps)
    return finish(model, folder, origin, validation, options.accept)


def draw(real: Sequence[Example], phantoms: Sequence[Example], count: int) -> list[Example]:
    sources = [
        phantoms if phantoms and torch.rand(()) < PHANTOM_SHARE else real for _ in range(count)
    ]
    return [source[int(torch.randint(len(source), ()))] for source in sources]


def _config(options: Options, dataset: Dataset, detector: Model | None) -> ModelConfig:
    family, size = options.family, options.size
    if options.detector and family not in ALIGNERS:
        raise BadInput(f"--detector is for aligners ({', '.join(ALIGNERS)}), not for a {family}")
    if bool(options.base) != ((family, size) == ("controlnet", "paper")):
        raise BadInput(
            "a paper-size controlnet, and no other model, needs --base: "
            "the paper-size tisa model that it steers"
        )
    anatomy: Anatomy = "carotid" if "imt_mm" in dataset.columns else "lesion"
    if family in ("hourglass", "controlnet"):
        anatomy = "spine"
    anatomy = options.anatomy or anatomy

    names = _landmarks(dataset) if family == "hourglass" else ()
    in_phantoms = LAMINAE if anatomy == "spine" else ()
    if options.phantoms and family not in ALIGNERS and names != in_phantoms:
        raise BadInput(f"{anatomy} phantoms have other labels than this data. Drop --phantoms.")
    sampling = SAMPLINGS.get((family, size))
    return ModelConfig(
        family=family, size=size, phantom=anatomy, landmarks=names, sampling=sampling
    )


def _landmarks(dataset: Dataset) -> tuple[str, ...]:
    names = landmark_names(dataset)
    if not 0 < len(names) <= MAX_LANDMARKS:
        raise BadInput(
            f"{dataset.folder} labels {len(names)} landmarks, and an hourglass needs 1 to "
            f"{MAX_LANDMARKS}. Give each the columns <name>_x, <name>_y in {LABELS}."
        )
    status.print(printable(f"Landmarks: {', '.join(names)}"))
    return LAMINAE if set(names) == set(LAMINAE) else names


def _first_weights(config: ModelConfig, *, download: bool) -> nn.Module:
    try:
        return family_for(config.family).build(config, pretrained=download)
    except OSError as error:
        raise Unavailable(f"the pretrained encoder could not be downloaded: {error}") from None


def _phantom(kind: str, seed: int, index: int) -> Example:
    frame, tissue = phantom(kind, (TRAINING, seed, index))
    label = None if tissue.mask is None else tissue.mask.astype(np.int8)
    return Example(kind, kind, frame, label, tissue.points)


def _origin(
    options: Options, dataset: Dataset, folder: Path, real: Sequence[Example], steps: int
) -> Origin:
    start = "an ImageNet-pretrained encoder" if options.pretrained else "random weights"
    kind = "frames" if options.family in ALIGNERS else "labelled frames"
    named = {key: value for key, value in vars(options).items() if key not in ("budget", "credit")}
    return Origin(
        data=f"{len(real)} {kind} from {len({example.subject for example in real})} subjects"
        + (f", and {options.phantoms} simulated phantoms." if options.phantoms else "."),
        credit=options.credit,
        method=f"{steps} steps, from {'its base' if options.base else start}",
        command=command(
            "train",
            named.pop("family"),
            data=dataset.folder,
            output=folder,
            **named | asdict(options.budget),
        ),
    )
