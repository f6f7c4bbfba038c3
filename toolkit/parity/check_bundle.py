"""Gating a finished bundle again, on other data or another device."""

from pathlib import Path

from ustk.data.dataset import Dataset
from ustk.data.samples import check_readable
from ustk.export.loader import open_saved
from ustk.export.pipeline import Pipeline
from ustk.models.config import builtin_models, find_model
from ustk.models.store import load_model
from ustk.parity.channels import as_exported, refuse_dropped_colour
from ustk.parity.companion import traced_for
from ustk.parity.gate import gate
from ustk.parity.limits import Limits, Rules
from ustk.parity.report import Report
from ustk.parity.worst import draw_worst, write_report
from ustk.runtimes.bundle import passed_manifest
from ustk.runtimes.errors import BadInput
from ustk.runtimes.manifest import Manifest
from ustk.tasks.registry import task_for


def check_bundle(
    folder: Path,
    reference: Pipeline,
    dataset: Dataset,
    split: str,
    limits: Limits,
    rules: Rules,
    *,
    output: Path | None,
    device: str | None,
    threads: int | None,
    pictures: bool,
    names: bool,
) -> Report:
    """With `output`, the report is written into that folder."""
    if pictures and output is None:
        raise BadInput("--pictures needs -o, a folder to draw them in")
    manifest, traced = passed_manifest(folder), traced_for(reference, folder)
    traced.original.reference.keeps = False
    samples = task_for(manifest).labelled(dataset).read_by(manifest.input).split(split)
    check_readable(samples, manifest.input.fixed_shape)
    refuse_dropped_colour(reference, samples)
    saved = open_saved(folder, manifest, device=device, threads=threads)
    about = {"bundle": str(folder), "data": "user", "dataset": dataset.title(split)}
    report = gate(saved, traced, samples, limits, rules, names=names).model_copy(update=about)
    if output is None:
        return report
    name = f"{report.name}.{dataset.folder.resolve().name}-{split.lower()}.parity.json"
    sheet = draw_worst(report, saved, traced, samples, rules.seed) if pictures else None
    return write_report(report, sheet, output / name)


def reference_for(manifest: Manifest, model: str | None) -> Pipeline:
    if manifest.recipe.get("family") == "custom":
        raise BadInput(
            f"{manifest.model} was made in Python, and only that code can rebuild it. "
            "Call ustk.custom.parity or ustk.custom.explain."
        )
    folder = find_model(model) if model else builtin_models().get(manifest.model)
    if folder is None:
        raise BadInput(f"{manifest.model} is not a built-in model. Give its folder with --model.")
    stored = load_model(folder)
    if stored.config.weights_sha256 != manifest.weights_sha256:
        raise BadInput(
            f"the weights in {folder} are not those that this bundle was exported from: "
            "their hash differs. Give the right folder with --model."
        )
    pipeline = stored.pipeline(stored.config.RECIPE.of(manifest.recipe))
    if pipeline.recipe != manifest.model_recipe:
        raise BadInput(
            f"{folder} has the settings {pipeline.recipe}, "
            f"but this bundle was exported with {manifest.model_recipe}"
        )
    return as_exported(pipeline, manifest)
