"""The one export loop, behind `export`, `check` and `custom.export`."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from pathlib import Path

from ustk.data.dataset import Dataset
from ustk.deploy.job import Export
from ustk.deploy.options import Asked, ExportOptions, Settings
from ustk.deploy.phantoms import phantom_dataset
from ustk.export.loader import needs_simulator
from ustk.export.writer import target_for
from ustk.families.base import family_for
from ustk.models.config import is_builtin
from ustk.models.store import load_model
from ustk.parity.report import Report, Unfinished
from ustk.runtimes.errors import BadInput, explained

Cell = tuple[str, Asked]  # a target and a precision


def export_cells(
    model: str, opening: AbstractContextManager[Export], cells: Sequence[Cell]
) -> Iterator[Report | Unfinished]:
    """One model to each cell. One cell's error never stops the others."""

    def stopped(cell: Cell, error: Exception) -> Unfinished:
        known, (target, precision) = explained(error), cell
        return Unfinished(
            model=model,
            target=target,
            precision=precision,
            error=str(known),
            exit_code=known.exit_code,
        )

    with ExitStack() as stack:
        try:
            job = stack.enter_context(opening)
        except Exception as error:
            yield from (stopped(cell, error) for cell in cells)
            return
        for number, cell in enumerate(cells, start=1):
            try:
                result: Report | Unfinished = job.to(*cell, last=number == len(cells))
            except Exception as error:
                result = stopped(cell, error)
            yield result


def require_targets(targets: Iterable[str], device: str | None) -> None:
    """A missing library or device should stop a job before it starts."""
    for target in targets:
        target_for(target)
        needs_simulator(target, device)


@contextmanager
def export_of(
    folder: Path, options: ExportOptions, dataset: Dataset | None, settings: Settings
) -> Iterator[Export]:
    """With no dataset it simulates phantoms, which last as long as the block."""
    if settings.notice and is_builtin(folder):
        raise BadInput(
            f"{folder.name} is built in, and keeps its notice. That is for your own models."
        )
    model = load_model(folder)
    config = model.config
    recipe = config.RECIPE(**dict(options.framing()), **options.of_family(config.family))
    with nullcontext(dataset) if dataset else phantom_dataset(config.phantom, recipe) as frames:
        recipe, sections = family_for(config.family).prepare_export(model, recipe, frames)
        yield Export(
            model.pipeline(recipe),
            frames,
            settings,
            data="user" if dataset else "phantoms",
            allow_int8=dataset is not None or is_builtin(folder),
            **sections,
        )
