"""From a model's folder and a user's wishes to its export job."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from ustk.data.dataset import Dataset
from ustk.export.opening import needs_stand_in
from ustk.export.writer import target_for
from ustk.exporting.embedded import phantom_dataset
from ustk.exporting.job import Export
from ustk.exporting.pooling import pooling_cost
from ustk.exporting.settings import Settings
from ustk.exporting.steps import choose_steps
from ustk.exporting.wishes import Wishes
from ustk.models.config import is_builtin
from ustk.models.store import load_model
from ustk.progress import status
from ustk.tasks.contract import task_for


def require_targets(targets: Iterable[str], device: str | None) -> None:
    """A missing library or device should stop a job before it starts."""
    for target in targets:
        target_for(target)
        needs_stand_in(target, device)


@contextmanager
def export_of(
    folder: Path, wishes: Wishes, dataset: Dataset | None, settings: Settings
) -> Iterator[Export]:
    """With no dataset it simulates phantoms, which last as long as the block."""
    model, choice = load_model(folder), None
    own = wishes.of_family(model.config.family)
    recipe = wishes.framing().model_copy(update={k: v for k, v in own.items() if v != "auto"})
    task = task_for(model.pipeline(recipe))
    if recipe.pooling == "none":
        status.print("--pooling none: treat the bundle as patient data", style="bold red")
    phantoms = phantom_dataset(model.config.phantom, recipe)
    with nullcontext(dataset) if dataset else phantoms as frames:
        if own.get("steps") == "auto":
            choice = choose_steps(model, recipe, task.labelled(frames).split("val"))
            recipe = recipe.model_copy(update={"steps": choice.chosen})
        yield Export(
            model.pipeline(recipe),
            frames,
            settings,
            data="user" if dataset else "phantoms",
            allow_int8=dataset is not None or is_builtin(folder),
            steps=choice,
            pooling=pooling_cost(model, recipe, frames.split("test")),
        )
