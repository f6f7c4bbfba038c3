"""ustk compare."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ustk.cli.options import By, Data, Device, Json, Split, Threads
from ustk.cli.output import exit_unless, print_json, print_table, say
from ustk.data.dataset import Dataset, open_dataset
from ustk.models.config import Recipe, find_model
from ustk.parity.groups import column_for, groups_of
from ustk.runtimes.bundle import load, passed_manifest
from ustk.runtimes.contract import runtime_for
from ustk.runtimes.errors import BadInput, Unavailable, require
from ustk.runtimes.manifest import MANIFEST, Manifest
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import Tensors, run_stages

if TYPE_CHECKING:
    from ustk.evaluation.comparing import Contender, Verdict


def _bundle(name: str, manifest: Manifest, device: str | None, threads: int | None) -> "Contender":
    from ustk.evaluation.comparing import Contender

    runtime = f"{manifest.target} {manifest.precision}"
    try:
        runtime_for(manifest.target).devices()
    except Unavailable:
        require("export")
        from ustk.export.loader import open_saved

        saved = open_saved(Path(name), manifest, device=device)

        def simulated(frame: Frame) -> Tensors:
            return run_stages(saved.steps, manifest.input.tensors(frame), keep=manifest.outputs)

        return Contender(name, simulated, manifest, runtime, saved.evidence)
    return Contender(name, load(name, device=device, threads=threads), manifest, runtime)


def _model(name: str, framing: Recipe, dataset: Dataset, split: str) -> "Contender":
    require("models")
    from ustk.evaluation.comparing import Contender
    from ustk.families.base import family_for
    from ustk.models.store import load_model

    model = load_model(find_model(name))
    options = family_for(model.config.family).scoring_options(model, dataset.split(split))
    pipeline = model.pipeline(**options | framing.model_dump(exclude_none=True))
    return Contender(name, pipeline, pipeline)


def _shown(value: float | None, form: str = ".3f") -> str:
    return "none" if value is None else format(value, form)


def _print(verdict: "Verdict") -> None:
    where = f"the {verdict.split} split: {verdict.frames} frames of {verdict.subjects} subjects"
    say(f"B against A on {where}", "bold")
    print_table(
        ("", "Model", "Runs in", verdict.metric or "Score", "Accepted", "ms"),
        (
            (
                letter,
                side.model,
                side.runtime + (" (simulated)" if side.evidence == "simulated" else ""),
                _shown(side.score),
                _shown(side.accepted, ".0%"),
                "not timed" if side.ms is None else f"{side.ms:.3g}",
            )
            for letter, side in (("A", verdict.a), ("B", verdict.b))
        ),
    )
    if verdict.labels:
        rows = [("all", verdict.labels), *((f"{verdict.by} {g.name}", g) for g in verdict.groups)]
        print_table(
            ("Frames", "Subjects", "A", "B", "B - A, points", f"{verdict.confidence:.0%} bound"),
            (
                (name, r.subjects, *map(_shown, (r.a, r.b)), f"{r.difference:+.2f}", bound)
                for name, r in rows
                for bound in [_shown(r.bound, "+.2f")]
            ),
        )
    agreement = (f"{name} {_shown(value, '.4g')}" for name, value in verdict.agreement.items())
    say(f"Agreement: {', '.join(agreement)}")
    if verdict.speedup:
        say(f"Speed: B is {verdict.speedup:.2f} times as fast as A")
    claim = f"no worse than A by more than {verdict.margin:g} points"
    if verdict.passed:
        simulated = "simulated" in (verdict.a.evidence, verdict.b.evidence)
        say(f"passed{' (simulated)' if simulated else ''}: B is {claim}", "green")
    else:
        say(f"FAILED: B is not shown to be {claim}", "red")
    for reason in verdict.reasons:
        say(f"- {reason}", "red")


def compare(
    first: Annotated[str, typer.Argument(metavar="A", help="A model or a bundle.")],
    second: Annotated[str, typer.Argument(metavar="B", help="What is to take its place.")],
    data: Data,
    margin: Annotated[
        float, typer.Option(metavar="POINTS", help="Of the label metric, out of 100.")
    ] = 1,
    split: Split = "test",
    by: By = None,
    device: Device = None,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Test that B is no worse than A against labels, and measure their agreement and speed."""
    if not 0 <= margin < 100:
        raise BadInput(f"--margin is {margin:g}, but must be from 0 to under 100 points")
    require("data")
    names = first, second
    manifests = {n: passed_manifest(Path(n)) for n in names if Path(n, MANIFEST).exists()}
    for name in (name for name in names if name not in manifests):
        find_model(name)
    if (device or threads) and not manifests:
        raise BadInput("--device and --threads are for bundles, and both of these are models")
    # A model is given the crop that the bundle has built in, so that both see the same pixels.
    framings = [Recipe.of(each.recipe) for each in manifests.values() if each.input.fixed_shape]
    framing = framings[0] if framings else Recipe()
    dataset = open_dataset(data, whole=bool(framings))
    samples = dataset.split(split)
    column = column_for(samples, by)
    groups = groups_of(samples, column) if column else {}
    from ustk.evaluation import comparing

    a, b = (
        _bundle(name, manifests[name], device, threads)
        if name in manifests
        else _model(name, framing, dataset, split)
        for name in names
    )
    verdict = comparing.compare(a, b, dataset, split, margin, column, groups)
    if as_json:
        print_json(verdict.model_dump(mode="json"))
    else:
        _print(verdict)
    exit_unless(verdict.passed)
