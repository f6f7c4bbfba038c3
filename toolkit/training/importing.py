"""From the authors' checkpoint to a model folder."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from ustk.data.dataset import Dataset, open_dataset
from ustk.families.augment import stack_frames
from ustk.folders import refuse_foreign_files
from ustk.models.store import Model
from ustk.models.tisa_authors import read_aligner, read_detector
from ustk.models.trust_authors import read_classifier, read_generator
from ustk.runtimes.errors import BadInput
from ustk.training.card import Origin
from ustk.training.finish import finish, validation_for
from ustk.training.partners import load_partner, paired
from ustk.training.run import command
from ustk.training.style import style_frames

FRONTS = {"unet": "tisa", "controlnet": "controlnet", "trust": "trust"}  # and their families
# The paper's thresholds are in the units of these detectors' uncertainty, and of no other's.
PUBLISHED_PARTNERS = {"unet": ("segmenter", "paper"), "controlnet": ("hourglass", "paper")}


@dataclass(frozen=True)
class Options:
    unet: Path | None = None
    detector: Path | None = None
    style: Path | None = None
    style_frames: int | None = None
    accept: float | None = None


def import_model(
    kind: str,
    checkpoint: Path,
    folder: Path,
    dataset: Dataset | None,
    options: Options,
    credit: str,
) -> dict[str, Any]:
    """With no dataset, any thresholds are the paper's."""
    _check(kind, options, dataset)
    refuse_foreign_files(folder)
    partner = load_partner(options.detector, FRONTS[kind]) if options.detector else None
    if partner and not dataset:
        found = (partner.config.family, partner.config.size)
        if found != PUBLISHED_PARTNERS.get(kind, found):
            raise BadInput(f"the paper's thresholds do not fit {partner.name}. Give --data.")

    model = _read(kind, checkpoint, options, folder.resolve().name)
    model = paired(model, partner) if partner else model
    thresholds = ", with fitted thresholds" if dataset else ", with the paper's thresholds"
    origin = Origin(
        data="That of the checkpoint's authors, which ustk has not seen.",
        credit=credit,
        method="Imported" + thresholds * model.config.fits_thresholds,
        command=command(
            "import",
            kind,
            checkpoint,
            output=folder,
            data=dataset and dataset.folder,
            **vars(options),
        ),
    )
    validation = validation_for(model.config, dataset) if dataset else []
    return finish(model, folder, origin, validation, options.accept)


def _check(kind: str, options: Options, dataset: Dataset | None) -> None:
    if (kind == "controlnet") != (options.unet is not None):
        raise BadInput("a controlnet, and nothing else, needs --unet: the U-Net that it steers")
    if (kind == "trust") != (options.style is not None) or (
        options.style_frames and not options.style
    ):
        raise BadInput("trust, and nothing else, needs --style: frames of the known device")
    if options.accept and kind in ("trust", "classifier"):
        raise BadInput(f"--accept sets a threshold, and a {kind} has none of its own")
    if options.detector and kind not in FRONTS:
        raise BadInput(f"--detector is for {', '.join(FRONTS)}, not for a {kind}")
    if dataset and kind in FRONTS and not options.detector:
        raise BadInput(f"--data needs the model that a {kind} feeds. Name it with --detector.")


def _read(kind: str, checkpoint: Path, options: Options, name: str) -> Model:
    if options.style:
        samples = open_dataset(options.style).samples
        # Where a table names the splits, the others are kept for judging.
        usable = [
            s
            for s in samples
            if s.split == "train" or "split" not in (s.row.cells if s.row else ())
        ]
        frames, subjects = style_frames(usable or samples, options.style_frames, "paper")
        config, generator = read_generator(checkpoint, subjects)
        generator.keep_style(stack_frames(frames, torch.device("cpu")))
        return Model(name, config, generator)
    if kind == "classifier":
        return Model(name, *read_classifier(checkpoint))
    if kind in PUBLISHED_PARTNERS:
        return Model(name, *read_aligner(options.unet or checkpoint, options.unet and checkpoint))
    return Model(name, *read_detector(kind, checkpoint))
