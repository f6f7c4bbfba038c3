"""The last steps in making any model: its thresholds, metrics and card."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ustk.data.dataset import Dataset, Sample, check_readable
from ustk.data.landmarks import with_landmarks
from ustk.evaluation import evaluate
from ustk.families.config import ModelConfig
from ustk.models.store import Model, save_model
from ustk.tasks.contract import task_for
from ustk.training.card import Origin, write_card
from ustk.training.thresholds import fit_thresholds

ACCEPTED_SHARE = 0.9


def labelled_for(config: ModelConfig, dataset: Dataset) -> Dataset:
    names = (config.detector or config).landmarks
    return with_landmarks(dataset, names) if names else dataset


def validation_for(config: ModelConfig, dataset: Dataset) -> list[Sample]:
    """The frames that `finish` needs, checked before any long work."""
    if config.sampling and not config.detector:
        return []
    samples = labelled_for(config, dataset).split("val", labelled=not config.sampling)
    check_readable(samples)
    return samples


def finish(
    model: Model,
    folder: Path,
    origin: Origin,
    validation: Sequence[Sample],
    accept: float | None,
) -> dict[str, Any]:
    """Save the model, and return its metrics. With no frames, its thresholds stay as they are."""
    metrics = {}
    if validation:
        recipe = model.recipe_for(validation)
        model = fit_thresholds(model, recipe, validation, accept or ACCEPTED_SHARE)
        if all(sample.labelled for sample in validation):
            pipeline = model.pipeline(recipe)
            metrics = evaluate(pipeline, task_for(pipeline), validation).metrics
    save_model(folder, model, write_card(model.config, origin, metrics))
    return {"steps": model.config.steps, "threshold": model.config.threshold} | metrics
