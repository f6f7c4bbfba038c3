"""`ustk import model`: a user's network to a model's folder, judged on any data they give."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from ustk.data.classes import class_names
from ustk.data.colour import first_in_colour
from ustk.data.dataset import Dataset
from ustk.data.landmarks import landmark_names
from ustk.data.samples import Sample, check_readable, read_by
from ustk.data.variants import at_most
from ustk.export.pipeline import Pipeline
from ustk.families.base import Metrics, family_for
from ustk.families.imported import Config
from ustk.families.imported.building import Description, Unclear, from_source
from ustk.families.imported.sources import opened
from ustk.folders import refuse_foreign_files
from ustk.models.card import Origin, command
from ustk.models.sources import SourceName
from ustk.models.store import Model
from ustk.progress import printable, status
from ustk.runtimes.errors import BadInput
from ustk.tasks.base import DECIDED
from ustk.tasks.registry import task_for

MOST_TRIED = 8  # frames of `val`, on which the stored graph is compared with its source
# The names that a dataset suggests, in the order in which training scripts usually number them.
SUGGESTED: dict[str, Callable[[Dataset], Sequence[str]]] = {
    "class": lambda dataset: class_names(dataset.samples),
    "landmarks": landmark_names,
}


def import_network(
    source: SourceName,
    weights: Path | None,
    told: Description,
    dataset: Dataset | None,
    folder: Path,
    *,
    accept: float | None = None,
    credit: str = "",
) -> Metrics:
    refuse_foreign_files(folder)
    tried = at_most(dataset.split("val"), MOST_TRIED) if dataset else []
    frames = [replace(sample, mask=None, colour=True).load().frame for sample in tried]
    try:
        with opened(source, weights) as network:
            model: Model[Config] = from_source(network, told, frames)
    except Unclear as doubt:
        raise BadInput(f"{doubt}. Say which they are, with --probabilities or --logits.") from None
    config = model.config
    width, height = config.input_size
    status.print(printable(f"{source} takes {width}x{height} frames, {_scaling(told)}"))
    if config.probabilities and not told.probabilities:
        status.print(printable(f"{source} ends in a sigmoid or softmax: reading probabilities"))

    val: list[Sample] = []
    if dataset:
        if config.input.colour and config.colour is None and first_in_colour(dataset.samples):
            model = model.but(colour=True)
        model, val = _with_labels(model, dataset, guess=not told.labels)
        _require_answers(model.pipeline(), val)
    family = family_for(config.family)
    if family.rejects(config) and not dataset:
        status.print("No --data, so no threshold is fitted: it will accept whatever it finds")
    origin = Origin(
        data="That of the network's authors, which ustk has not seen.",
        credit=credit,
        method="Imported",
        command=_command(source, weights, told, dataset, folder, accept),
        output=folder,
    )
    model = replace(model, name=folder.resolve().name)
    judged = val if task_for(model.pipeline()).metric else []
    about = {"task": config.task} | ({"probabilities": True} if config.probabilities else {})
    metrics = family.validate_and_save(model, origin, judged, accept)
    return about | {name: value for name, value in metrics.items() if name != "steps"}


def _scaling(told: Description) -> str:
    mean, std = (",".join(f"{number:g}" for number in each) for each in (told.mean, told.std))
    return "from 0 to 1" if (mean, std) == ("0", "1") else f"as (pixel / 255 - {mean}) / {std}"


def _with_labels(
    model: Model[Config], dataset: Dataset, *, guess: bool
) -> tuple[Model[Config], list[Sample]]:
    """The model, with the data's names if it needs them, and `val` with its kind of label."""
    pipeline = model.pipeline()
    task = task_for(pipeline)
    labelled = task.labelled(dataset)
    val = read_by(pipeline.input, labelled.split("val"))
    if task.metric and not any(sample.labelled for sample in val):
        names = SUGGESTED.get(pipeline.task, lambda _: ())(dataset)
        if guess and names and len(names) == len(model.config.names):
            status.print(printable(f"No --labels: taking its outputs for {', '.join(names)}"))
            return _with_labels(
                model.but(names=task.names(model.name, names, len(names))), dataset, guess=False
            )
        if guess and names:
            raise BadInput(
                f"{dataset.folder} labels {', '.join(names)}, but {model.name} has "
                f"{len(model.config.names)} outputs. Check --task, or name them with --labels."
            )
    if task.metric and not all(sample.labelled for sample in val):
        note = f"Not scored: each frame of val needs {labelled.label_columns}."
        advice = " Name its outputs with --labels." if guess and model.config.names else ""
        status.print(printable(note + advice))
    check_readable(val)
    return model, val


def _require_answers(pipeline: Pipeline, samples: Sequence[Sample]) -> None:
    """The same result for every frame, such as an empty mask or a full one, is none."""
    first = None
    for sample in samples:
        outputs = pipeline(sample.load().frame)
        found = {name: values for name, values in outputs.items() if name not in DECIDED}
        first = first or found
        if not all(np.array_equal(found[name], first[name]) for name in found):
            return
    if first and len(samples) > 1:
        what = " and ".join(first)
        what = f"the same {what}" if any(map(np.any, first.values())) else f"an empty {what}"
        raise BadInput(
            f"{pipeline.model} gives {what} for all {len(samples)} frames of val. Check "
            "--weights, --mean, --std and --task, and that it returns what that task reads."
        )


def _command(
    source: SourceName,
    weights: Path | None,
    told: Description,
    dataset: Dataset | None,
    folder: Path,
    accept: float | None,
) -> str:
    usual = asdict(Description(""))
    options = {name: value for name, value in asdict(told).items() if value != usual[name]}
    options |= {
        "size": told.size and "{}x{}".format(*told.size),
        "labels": ",".join(told.labels) or None,
        "grey": told.colour is False,
        "logits": told.probabilities is False,
    }
    given = {"weights": weights, **options, "data": dataset and dataset.folder, "accept": accept}
    named = str(source._replace(file=Path(source.file.name)))
    return command("import", "model", named, **given, output=folder)
