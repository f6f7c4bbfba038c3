"""A stored aligner in front of a stored detector."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ustk.data.dataset import Dataset
from ustk.folders import refuse_foreign_files
from ustk.runtimes.errors import BadInput, first_cause
from ustk.training.aligners import load_aligner, load_detector, paired
from ustk.training.card import Origin
from ustk.training.finish import finish, validation_for
from ustk.training.run import command


def pair_models(
    aligner: Path,
    detector: Path,
    dataset: Dataset,
    folder: Path,
    changes: dict[str, Any],
    *,
    accept: float | None,
    credit: str,
) -> dict[str, Any]:
    """`changes` are to the aligner's sampling, and None leaves a setting as it is."""
    refuse_foreign_files(folder)
    model = paired(load_aligner(aligner), load_detector(detector))
    assert model.config.sampling
    sampling = dict(model.config.sampling) | {k: v for k, v in changes.items() if v is not None}
    try:
        model = replace(model, config=model.config.but(sampling=sampling))
    except ValidationError as error:
        raise BadInput(f"{model.name} cannot sample that way: {first_cause(error)}") from None
    origin = Origin(
        data="The cards of the aligner and the detector say what each learned from.",
        credit=credit,
        method="None. The two were paired as they are",
        command=command(
            "pair", aligner, detector, data=dataset.folder, output=folder, **changes, accept=accept
        ),
    )
    return finish(model, folder, origin, validation_for(model.config, dataset), accept)
