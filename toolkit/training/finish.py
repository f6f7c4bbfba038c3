"""The last steps in making any model: its thresholds, metrics and card."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ustk.data.dataset import Dataset, Sample, check_readable
from ustk.evaluation import evaluate
from ustk.families.config import ModelConfig, Recipe
from ustk.families.contract import INPUT
from ustk.models.store import Model, save_model
from ustk.tasks.contract import TASKS, task_for
from ustk.training.card import Origin, write_card
from ustk.training.thresholds import fit_thresholds

ACCEPTED_SHARE = 0.9


def labelled_for(config: ModelConfig, dataset: Dataset) -> Dataset:
    return TASKS[config.task](INPUT, Recipe().recorded(config)).labelled(dataset)


def validation_for(config: ModelConfig, dataset: Dataset) -> list[Sample]:
    """The frames that `finish` needs, checked before any long work."""
    if config.task == "image":
        return []
    samples = labelled_for(config, dataset).split("val", labelled=not config.detector)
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
    metrics, rejects = {}, model.config.fits_thresholds
    if validation:
        recipe = model.recipe_for(validation, Recipe.for_scoring(model.config))
        if rejects:
            model = fit_thresholds(model, recipe, validation, accept or ACCEPTED_SHARE)
        if all(sample.labelled for sample in validation):
            pipeline = model.pipeline(recipe)
            metrics = evaluate(pipeline, task_for(pipeline), validation).metrics
    save_model(folder, model, write_card(model.config, origin, metrics))
    fitted = {"threshold": model.config.threshold} if rejects else {}
    return {"steps": model.config.steps} | fitted | metrics
