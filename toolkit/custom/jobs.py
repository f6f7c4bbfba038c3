"""What the commands do for a stored model, for a pipeline that was built in Python."""

import json
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from os import PathLike, fspath
from pathlib import Path
from typing import Any, get_args

from ustk.data.dataset import open_dataset
from ustk.data.samples import check_readable
from ustk.data.variants import at_most
from ustk.deploy.job import Export
from ustk.deploy.loop import export_cells, require_targets
from ustk.deploy.options import (
    ExportOptions,
    Settings,
    Speed,
    known_targets,
    require_chip,
    require_weight_only,
)
from ustk.deploy.phantoms import phantom_dataset
from ustk.export.loader import open_saved
from ustk.export.pipeline import Pipeline
from ustk.folders import refuse_inside_any_bundle
from ustk.models.config import Recipe
from ustk.parity import explain as study
from ustk.parity.channels import as_exported
from ustk.parity.check_bundle import check_bundle
from ustk.parity.companion import traced_for
from ustk.parity.explanation import Explanation
from ustk.parity.limits import Limits, Rules
from ustk.parity.report import Report, Unfinished
from ustk.progress import printable, status
from ustk.runtimes.contract import DEFAULT_TARGETS
from ustk.runtimes.errors import BadInput, CheckFailed, choose, of_exit_code
from ustk.runtimes.manifest import Manifest, Precision, read_manifest

Folder = str | PathLike[str]
Changes = Mapping[str, float] | None


def export(
    model: Pipeline,
    targets: str | Sequence[str] = DEFAULT_TARGETS,
    *,
    data: Folder | None = None,
    precision: str = "auto",
    chip: str | None = None,
    weight_only: bool = False,
    compress: bool = False,
    budget_ms: float | None = None,
    output: Folder = "bundles",
    limits: Changes = None,
    confidence: float | None = None,
    by: str | None = None,
    notice: str | None = None,
    keep_failed: Folder | None = None,
    pictures: bool = False,
    names: bool = False,
    device: str | None = None,
    threads: int | None = None,
) -> list[Report]:
    """A gated bundle for each target. If any fails, it raises CheckFailed after trying the rest."""
    targets = known_targets([targets] if isinstance(targets, str) else targets)
    require_chip(targets, chip)
    asked: Any = choose({p: p for p in ("auto", *get_args(Precision))}, precision, "precision")
    if weight_only:
        require_weight_only(targets, [asked])
    kept, changed = Path(keep_failed) if keep_failed else None, _changed(Limits(), limits)
    settings = Settings(
        Path(output),
        asked,
        changed,
        kept,
        device,
        threads,
        pictures,
        names,
        Rules(confidence, by),
        notice,
        Speed(compress, budget_ms),
        chip,
        weight_only,
    )
    settings.speed.require_data(data is not None)
    dataset = None if data is None else ExportOptions().readable(Path(data))
    require_targets(targets, device)
    with nullcontext(dataset) if dataset else phantom_dataset(model.phantom, Recipe()) as frames:
        job = Export(
            model,
            frames,
            settings,
            data="user" if dataset else "phantoms",
            allow_int8=bool(dataset),
        )
        results = list(export_cells(model.model, nullcontext(job), [(t, asked) for t in targets]))
    if failed := [result for result in results if not result.passed]:
        code = max(getattr(result, "exit_code", CheckFailed.exit_code) for result in failed)
        raise of_exit_code(code, "\n".join(map(_failure, failed)))
    reports = [result for result in results if isinstance(result, Report)]
    for report in (report for report in reports if report.caveats):
        status.print(printable(f"{report.name} passed with caveats: {'; '.join(report.caveats)}"))
    return reports


def parity(
    bundle: Folder,
    model: Pipeline,
    data: Folder,
    *,
    split: str = "test",
    limits: Changes = None,
    confidence: float | None = None,
    by: str | None = None,
    output: Folder | None = None,
    pictures: bool = False,
    names: bool = False,
    device: str | None = None,
    threads: int | None = None,
) -> Report:
    """Gate a bundle again. It raises CheckFailed if a limit is missed."""
    folder, out = Path(bundle), None if output is None else Path(output)
    manifest, model = _paired(folder, model)
    changed = _changed(Limits.model_validate(manifest.limits), limits)
    if out:
        refuse_inside_any_bundle(out)
    report = check_bundle(
        folder,
        model,
        open_dataset(Path(data)),
        split,
        changed,
        Rules(confidence, by),
        output=out,
        device=device,
        threads=threads,
        pictures=pictures,
        names=names,
    )
    if not report.passed:
        raise CheckFailed(_failure(report))
    return report


def explain(
    bundle: Folder,
    model: Pipeline,
    data: Folder,
    *,
    split: str = "test",
    frames: int = 16,
    device: str | None = None,
    threads: int | None = None,
) -> Explanation:
    """Where a bundle, or the files that `keep_failed` kept, leave the model."""
    manifest, model = _paired(Path(bundle), model)
    dataset = open_dataset(Path(data)).without_masks().read_by(model.input)
    samples = at_most(dataset.split(split), frames)
    check_readable(samples)
    saved = open_saved(Path(bundle), manifest, device=device, threads=threads)
    return study.explain(
        saved, traced_for(model, Path(bundle)), [s.load().frame for s in samples], []
    )


def bench(
    bundle: Folder, *, frames: int = 500, device: str | None = None, threads: int | None = None
) -> dict[str, Any]:
    """What `ustk bench --json` gives for a bundle."""
    # Through the command, because multiprocessing would run the caller's script again.
    options = {"frames": frames, "device": device, "threads": threads}
    flags = [f"--{name}={value}" for name, value in options.items() if value is not None]
    command = [sys.executable, "-m", "ustk", "bench", "--json", *flags, "--", fspath(bundle)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise of_exit_code(done.returncode, done.stderr.strip().removeprefix("error: "))
    return json.loads(done.stdout)[0]


def _changed(limits: Limits, changes: Changes) -> Limits:
    return limits.with_changes(f"{name}={value}" for name, value in (changes or {}).items())


def _paired(folder: Path, model: Pipeline) -> tuple[Manifest, Pipeline]:
    """A bundle's manifest, and the model as it was exported."""
    manifest = read_manifest(folder)
    model = as_exported(model, manifest)
    made_from = manifest.weights_sha256, manifest.model_recipe, manifest.input
    if made_from != (model.weights_sha256, model.recipe, model.input):
        raise BadInput(f"{folder} was exported from other weights or settings than {model.model}'s")
    return manifest, model


def _failure(result: Report | Unfinished) -> str:
    if isinstance(result, Unfinished):
        return f"{result.name}: {result.error}"
    search = f" The search: {result.rescue}" if result.rescue else ""
    return f"{result.name} failed its gate: {' '.join(map(str, result.missed))}{search}"
