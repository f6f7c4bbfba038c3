"""From a labelled dataset to a model folder."""

import hashlib
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ustk.data.dataset import Dataset, Example, Sample, check_readable
from ustk.data.variants import with_variants
from ustk.evaluation import evaluate
from ustk.export.pipeline import Pipeline
from ustk.families.contract import family_for
from ustk.folders import refuse_foreign_files
from ustk.models.config import CARD, CONFIG, WEIGHTS, ModelConfig, Size
from ustk.models.store import compact, pipeline_of, save_model
from ustk.phantoms.synth import TRAINING, phantom
from ustk.progress import track
from ustk.runtimes.errors import BadInput, Unavailable
from ustk.tasks.contract import task_for
from ustk.training.batches import augment, draw, stack
from ustk.training.card import write_card
from ustk.training.checkpoint import Checkpoint
from ustk.training.loop import optimize

ACCEPTED_PERCENTILE = 90
LEAST_THRESHOLD = 1e-6


@dataclass(frozen=True)
class Options:
    family: str
    size: Size = "edge"
    seed: int = 0
    phantoms: int = 0
    pretrained: bool = False
    steps: int | None = None
    batch: int | None = None
    minutes: float | None = None
    credit: str = ""

    def command(self, data: str, model: str) -> str:
        words = ["ustk", "train", self.family, "--data", data, "-o", model]
        for name in ("size", "seed", "steps", "batch", "minutes", "phantoms"):
            if (value := getattr(self, name)) is not None:
                words += [f"--{name}", str(value)]
        return shlex.join(words + ["--pretrained"] * self.pretrained)


def train(dataset: Dataset, folder: Path, options: Options, *, resume: bool) -> dict[str, Any]:
    """Train on `train`, fit the threshold on `val`, save the model, and return its metrics."""
    family, name = family_for(options.family), folder.resolve().name
    schedule = family.SCHEDULES[options.size]
    schedule = replace(
        schedule, steps=options.steps or schedule.steps, batch=options.batch or schedule.batch
    )
    checkpoint_path = folder.resolve().with_name(f"{name}.checkpoint")
    _protect_earlier_work(folder, checkpoint_path, resume)

    real = [sample.load() for sample in track(dataset.split("train", labelled=True), "Reading")]
    validation = dataset.split("val", labelled=True)
    check_readable(validation)
    settings = {
        key: getattr(options, key) for key in ("family", "size", "seed", "phantoms", "pretrained")
    }
    checkpoint = Checkpoint(checkpoint_path, settings | {"data": _fingerprint(real)})

    torch.manual_seed(options.seed)
    network = _first_weights(options, download=options.pretrained and not checkpoint_path.exists())
    phantoms = [
        _phantom(family.PHANTOM, options.seed, i)
        for i in track(range(options.phantoms), "Phantoms")
    ]

    def batch_loss(model: nn.Module, device: torch.device) -> Tensor:
        frames, targets = stack(draw(real, phantoms, schedule.batch), family.INPUT_SHAPE)
        frames, targets = augment(frames.to(device), targets.to(device))
        return family.loss(options.size, model(frames), targets)

    steps = optimize(
        network, batch_loss, schedule, checkpoint, seed=options.seed, minutes=options.minutes
    )

    network.load_state_dict(compact(network))  # fit and report on the weights as they are stored
    config = ModelConfig(
        family=options.family, size=options.size, phantom=family.PHANTOM, steps=steps
    )
    threshold = fit_threshold(pipeline_of(name, config, network), validation)
    config = config.model_copy(update={"threshold": threshold})
    metrics = evaluate(pipeline_of(name, config, network), task_for(family.TASK), validation)
    card = write_card(
        config,
        data=f"{len(real)} labelled frames from {len({e.subject for e in real})} subjects"
        + (f", and {len(phantoms)} simulated phantoms." if phantoms else "."),
        credit=options.credit,
        command=options.command(dataset.folder.resolve().name, name),
        pretrained=options.pretrained,
        metrics=metrics,
    )
    save_model(folder, config, network, card)
    return {"steps": steps, "threshold": threshold} | metrics


def fit_threshold(pipeline: Pipeline, samples: Sequence[Sample]) -> float:
    """The uncertainty below which nine in ten of the frames that have a result fall."""
    results = (pipeline(example.frame) for example in with_variants(samples))
    values = [outputs["uncertainty"].item() for outputs in results if outputs["accepted"].item()]
    if not values:  # a model that finds nothing on `val` has earned no trust
        return LEAST_THRESHOLD
    return max(float(np.percentile(values, ACCEPTED_PERCENTILE)), LEAST_THRESHOLD)


def _protect_earlier_work(folder: Path, checkpoint: Path, resume: bool) -> None:
    if checkpoint.exists() and not resume:
        raise BadInput(f"{checkpoint} exists. Carry on with --resume, or write elsewhere with -o.")
    if resume and (folder / CONFIG).exists() and not checkpoint.exists():
        raise BadInput(f"{folder} cannot be resumed, because {checkpoint} is missing")
    refuse_foreign_files(folder, (CONFIG, WEIGHTS, CARD) if checkpoint.exists() else ())


def _first_weights(options: Options, *, download: bool) -> nn.Module:
    try:
        return family_for(options.family).build(options.size, pretrained=download)
    except OSError as error:
        raise Unavailable(f"the pretrained encoder could not be downloaded: {error}") from None


def _fingerprint(examples: Sequence[Example]) -> str:
    digest = hashlib.sha256()
    for example in examples:
        digest.update(example.frame.tobytes())
    return digest.hexdigest()[:12]


def _phantom(kind: str, seed: int, index: int) -> Example:
    frame, tissue = phantom(kind, (TRAINING, seed, index))
    return Example(kind, kind, frame, tissue.mask.astype(np.int8))
