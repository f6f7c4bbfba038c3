"""From the authors' checkpoint to a model folder."""

from pathlib import Path
from typing import Any

from ustk.data.dataset import Dataset
from ustk.folders import refuse_foreign_files
from ustk.models.authors import read_aligner, read_detector
from ustk.models.store import Model
from ustk.runtimes.errors import BadInput
from ustk.training.aligners import load_detector, paired
from ustk.training.card import Origin
from ustk.training.finish import finish, validation_for
from ustk.training.run import command

# The paper's thresholds are in the units of these detectors' uncertainty, and of no other's.
PUBLISHED_PARTNERS = {"unet": ("segmenter", "paper"), "controlnet": ("hourglass", "paper")}


def import_model(
    kind: str,
    checkpoint: Path,
    folder: Path,
    *,
    unet: Path | None,
    detector: Path | None,
    dataset: Dataset | None,
    accept: float | None,
    credit: str,
) -> dict[str, Any]:
    """With no dataset, the thresholds are the paper's."""
    is_aligner, name = kind in PUBLISHED_PARTNERS, folder.resolve().name
    if (kind == "controlnet") != (unet is not None):
        raise BadInput("a controlnet, and nothing else, needs --unet: the U-Net that it steers")
    if detector and not is_aligner:
        raise BadInput(f"--detector is for aligners (unet, controlnet), not for a {kind}")
    if dataset and is_aligner and not detector:
        raise BadInput(
            "--data fits an aligner's thresholds to a detector. Name it with --detector."
        )
    refuse_foreign_files(folder)
    partner = load_detector(detector) if detector else None
    if partner and not dataset:
        found = (partner.config.family, partner.config.size)
        if found != PUBLISHED_PARTNERS[kind]:
            raise BadInput(f"the paper's thresholds do not fit {partner.name}. Give --data.")

    if is_aligner:
        model = Model(name, *read_aligner(unet or checkpoint, unet and checkpoint))
    else:
        model = Model(name, *read_detector(kind, checkpoint))
    model = paired(model, partner) if partner else model
    origin = Origin(
        data="That of the checkpoint's authors, which ustk has not seen.",
        credit=credit,
        method="Imported, with " + ("fitted" if dataset else "the paper's") + " thresholds",
        command=command(
            "import",
            kind,
            checkpoint,
            output=folder,
            unet=unet,
            detector=detector,
            data=dataset and dataset.folder,
            accept=accept,
        ),
    )
    validation = validation_for(model.config, dataset) if dataset else []
    return finish(model, folder, origin, validation, accept)
