"""A stored aligner or generator in front of a stored model."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ustk.data.dataset import Dataset
from ustk.families.config import PARTNERS
from ustk.folders import refuse_foreign_files
from ustk.models.store import load_model
from ustk.runtimes.errors import BadInput, first_cause
from ustk.training.card import Origin
from ustk.training.finish import finish, validation_for
from ustk.training.partners import load_partner, paired
from ustk.training.run import command


def pair_models(
    front: Path,
    detector: Path,
    dataset: Dataset | None,
    folder: Path,
    changes: dict[str, Any],
    *,
    accept: float | None,
    credit: str,
) -> dict[str, Any]:
    """`changes` are to the aligner's sampling, and None leaves a setting as it is."""
    refuse_foreign_files(folder)
    model, asked = load_model(front), {k: v for k, v in changes.items() if v is not None}
    if (family := model.config.family) not in PARTNERS:
        raise BadInput(f"{model.name} is a {family}, where an aligner or a generator is needed")
    model = paired(model, load_partner(detector, family))
    if model.config.sampling:
        if not dataset:
            raise BadInput("an aligner's thresholds must be fitted to its detector. Give --data.")
        try:
            sampling = dict(model.config.sampling) | asked
            model = replace(model, config=model.config.but(sampling=sampling))
        except ValidationError as error:
            raise BadInput(f"{model.name} cannot sample that way: {first_cause(error)}") from None
    elif asked or accept:
        raise BadInput(
            f"--{next(iter(asked), 'accept')} is for aligners, and {model.name} is not one"
        )
    origin = Origin(
        data="The cards of the two models say what each learned from.",
        credit=credit,
        method="None. The two were paired as they are",
        command=command(
            "pair",
            front,
            detector,
            data=dataset and dataset.folder,
            output=folder,
            **changes,
            accept=accept,
        ),
    )
    validation = validation_for(model.config, dataset) if dataset else []
    return finish(model, folder, origin, validation, accept)
