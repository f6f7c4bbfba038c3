"""ustk models and eval."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from ustk.cli.options import Data, Device, Json, Split, Threads, steps_of
from ustk.cli.output import print_json, print_metrics, print_table, say
from ustk.data.dataset import check_readable, open_dataset
from ustk.families.config import Recipe
from ustk.folders import refuse_inside_bundle
from ustk.models.config import CARD, WEIGHTS, builtin_models, find_model, read_config
from ustk.runtimes.bundle import load
from ustk.runtimes.errors import BadInput, require
from ustk.runtimes.manifest import MANIFEST
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import Tensors
from ustk.tasks.contract import Described, task_for


def list_models(as_json: Json = False) -> None:
    """List the built-in models."""
    models = [
        {
            "name": name,
            **read_config(folder).model_dump(include={"family", "size", "threshold"}),
            "size_mb": round((folder / WEIGHTS).stat().st_size / 1e6, 1),
            "card": str(folder / CARD),
        }
        for name, folder in builtin_models().items()
    ]
    if as_json:
        print_json(models)
    else:
        keys = ("name", "family", "size", "size_mb", "card")
        print_table(
            ("Model", "Family", "Size", "MB", "Card"), ([m[k] for k in keys] for m in models)
        )


def evaluate(
    subject: Annotated[
        str, typer.Argument(metavar="MODEL|BUNDLE", help="A built-in model, or a folder.")
    ],
    data: Data,
    split: Split = "test",
    steps: Annotated[
        str | None,
        typer.Option(metavar="N|full", help="An aligner's DDIM steps, or its full sampler."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A folder for plots of each measurement.")
    ] = None,
    device: Device = None,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Score a model or a bundle against labels."""
    require("data")
    if output:
        require("plots")
    dataset, recipe = open_dataset(data), Recipe(steps=steps_of(steps, "full"))
    from ustk import evaluation

    model: Callable[[Frame], Tensors]
    described: Described
    if Path(subject, MANIFEST).exists():
        if steps:
            raise BadInput(
                f"--steps is for models, and the bundle {subject} has its steps built in"
            )
        if output:
            refuse_inside_bundle(output, Path(subject))
        model = bundle = load(subject, device=device, threads=threads)
        described, runtime = bundle.manifest, bundle.manifest.target
    else:
        folder = find_model(subject)
        if device or threads:
            raise BadInput(f"--device and --threads are for bundles, and {subject} is a model")
        require("models")
        from ustk.models.store import load_model

        stored = load_model(folder)
        model = described = stored.pipeline(stored.recipe_for(dataset.split(split), recipe))
        runtime = "pytorch"
    task = task_for(described)
    samples = task.labelled(dataset).split(split, labelled=True)
    if shape := described.input.fixed_shape:
        check_readable(samples, shape)
    result = evaluation.evaluate(model, task, samples)
    about = {"model": subject, "runtime": runtime, "evidence": "executed", "split": split}
    plots = []
    if output:
        from ustk.plots import plot_agreement

        plots = [str(plot_agreement(*item, output)) for item in result.measured.items()]
    print_metrics(about | ({"plots": plots} if output else {}), result.metrics, as_json)
    if output and not as_json:
        say(f"Plots: {', '.join(plots) or 'none, as the labels give no imt_mm or curvature_deg'}")
