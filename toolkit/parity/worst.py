"""A report's worst frames, drawn. Pixels stay out of its JSON, which ends up in logs."""

from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageOps

from ustk.data.frames import SHEET_SUFFIX
from ustk.data.samples import Sample
from ustk.data.variants import frame_hash, with_variants
from ustk.export.loader import SavedFiles
from ustk.export.tracing import TracedPipeline
from ustk.folders import new_file, write_json
from ustk.parity.comparison import task_of
from ustk.parity.report import TILE, Report, Sheet
from ustk.runtimes.manifest import sha256
from ustk.runtimes.resize import Frame, resize
from ustk.runtimes.runner import run_stages

DIFFERENT = (255, 0, 255)


def _tiles(frame: Frame, saved: SavedFiles, traced: TracedPipeline) -> list[Image.Image]:
    """PyTorch's result, the bundle's, and where the two pictures differ."""
    pipeline, scale = traced.pipeline, TILE / max(frame.shape[:2])
    shape = tuple(max(round(side * scale), 1) for side in frame.shape[:2])
    shown, task = resize(frame, shape).round().astype("uint8"), task_of(pipeline)
    before, after = (run_stages(s, pipeline.inputs(frame)) for s in (pipeline.steps, saved.steps))
    marked = Image.fromarray(shown // 2).convert("RGB")
    marked.paste(DIFFERENT, mask=task.difference(before, after, shown))
    tiles = task.overlay(before, shown), task.overlay(after, shown), marked
    return [ImageOps.pad(tile, (TILE, TILE)) for tile in tiles]


def draw_worst(
    report: Report,
    saved: SavedFiles,
    traced: TracedPipeline,
    samples: Sequence[Sample],
    seed: int = 0,
) -> Image.Image:
    rows = {(frame.input, frame.variant): row for row, frame in enumerate(report.worst)}
    sheet, hashes = Image.new("RGB", (3 * TILE, len(report.worst) * TILE)), dict[int, str]()
    for example in with_variants(samples, seed=seed):
        for name in (example.name, hashes.setdefault(example.origin, frame_hash(example.frame))):
            if (row := rows.pop((name, example.variant), None)) is not None:
                for column, tile in enumerate(_tiles(example.frame, saved, traced)):
                    sheet.paste(tile, (column * TILE, row * TILE))
        if not rows:
            break
    return sheet


def write_report(report: Report, sheet: Image.Image | None, path: Path) -> Report:
    """Returns the report as it is written, which names its picture."""
    picture = path.with_suffix(SHEET_SUFFIX)
    if sheet:
        with new_file(picture) as draft:
            sheet.save(draft, compress_level=1)
        named = Sheet(file=str(picture), sha256=sha256(picture))
        report = report.model_copy(update={"pictures": named})
    else:
        picture.unlink(missing_ok=True)
    write_json(report.model_dump(), path)
    return report


def delete_report(path: Path) -> None:
    path.unlink(missing_ok=True)
    path.with_suffix(SHEET_SUFFIX).unlink(missing_ok=True)
