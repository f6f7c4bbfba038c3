"""Colour or grey: a bundle takes what it was gated on."""

from collections.abc import Sequence

from ustk.data.colour import first_in_colour
from ustk.data.dataset import Dataset
from ustk.data.samples import Sample
from ustk.export.pipeline import Pipeline
from ustk.progress import printable, status
from ustk.runtimes.errors import BadInput
from ustk.runtimes.manifest import Manifest

IF_GREY = "If the model is meant for grey, say so, with `import model --grey` or colour=False."


def fitted_to_data(pipeline: Pipeline, dataset: Dataset) -> Pipeline:
    """Grey frames prove nothing about colour, and a grey bundle is the quicker."""
    if not (pipeline.takes_grey and pipeline.input.colour):
        return pipeline
    if first_in_colour(dataset.samples):
        note = f"the data has colour, so its bundles take it. {IF_GREY}"
    else:
        pipeline, note = pipeline.as_grey(), "the data has no colour, so its bundles take grey only"
    status.print(printable(f"{pipeline.model}: {note}"))
    return pipeline


def as_exported(pipeline: Pipeline, manifest: Manifest) -> Pipeline:
    return pipeline if manifest.input.colour else pipeline.as_grey()


def refuse_dropped_colour(pipeline: Pipeline, samples: Sequence[Sample]) -> None:
    """Both sides would be given grey, and would agree on what is not the model's answer."""
    if pipeline.drops_colour and (sample := first_in_colour(samples)):
        raise BadInput(
            f"{sample.source} has colour, which {pipeline.model} reads, but this bundle takes grey "
            f"only. Export it with data that has colour. {IF_GREY}"
        )
