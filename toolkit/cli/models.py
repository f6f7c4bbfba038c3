"""ustk models, train and eval."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from ustk.cli.options import Data, Device, Json, Seed, Split, Threads, above_zero
from ustk.cli.output import print_json, print_table, say
from ustk.data.dataset import open_dataset
from ustk.models.config import CARD, WEIGHTS, Size, builtin_models, find_model, read_config
from ustk.runtimes.bundle import load
from ustk.runtimes.errors import BadInput, require
from ustk.runtimes.manifest import MANIFEST
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import Tensors
from ustk.tasks.contract import task_for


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


def train(
    family: Annotated[str, typer.Argument(help="The model family: segmenter.")],
    data: Data,
    output: Annotated[Path, typer.Option("--output", "-o", help="The model's folder.")],
    size: Annotated[Size, typer.Option(case_sensitive=False)] = "edge",
    minutes: Annotated[
        float | None, typer.Option(callback=above_zero, help="Optimise for at most this long.")
    ] = None,
    steps: Annotated[int | None, typer.Option(min=1, show_default="by size")] = None,
    batch: Annotated[int | None, typer.Option(min=1, show_default="by size")] = None,
    phantoms: Annotated[int, typer.Option(min=0, help="Mix in this many phantoms.")] = 0,
    pretrained: Annotated[
        bool, typer.Option("--pretrained", help="Download an ImageNet encoder to start from.")
    ] = False,
    credit: Annotated[str, typer.Option(help="Whose data this is, for the card.")] = "",
    resume: Annotated[bool, typer.Option("--resume", help="Carry on from the checkpoint.")] = False,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Train a model, fit its rejection threshold and write its card."""
    require("train")
    dataset = open_dataset(data)
    from ustk.training import train as training

    options = training.Options(
        family=family.lower(),
        size=size,
        seed=seed,
        phantoms=phantoms,
        pretrained=pretrained,
        steps=steps,
        batch=batch,
        minutes=minutes,
        credit=credit,
    )
    metrics = training.train(dataset, output, options, resume=resume)
    _print_metrics({"model": str(output), "split": "val"}, metrics, as_json)


def evaluate(
    subject: Annotated[
        str, typer.Argument(metavar="MODEL|BUNDLE", help="A built-in model, or a folder.")
    ],
    data: Data,
    split: Split = "test",
    device: Device = None,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Score a model or a bundle against labels."""
    require("data")
    samples = open_dataset(data).split(split, labelled=True)
    from ustk import evaluation

    model: Callable[[Frame], Tensors]
    if Path(subject, MANIFEST).exists():
        model = bundle = load(subject, device=device, threads=threads)
        task, runtime = bundle.manifest.task, bundle.manifest.target
    else:
        folder = find_model(subject)
        if device or threads:
            raise BadInput(f"--device and --threads are for bundles, and {subject} is a model")
        require("models")
        from ustk.models.store import load_model

        model = pipeline = load_model(folder)
        task, runtime = pipeline.task, "pytorch"
    about = {"model": subject, "runtime": runtime, "evidence": "executed", "split": split}
    _print_metrics(about, evaluation.evaluate(model, task_for(task), samples), as_json)


def _print_metrics(about: dict[str, str], metrics: dict[str, Any], as_json: bool) -> None:
    from ustk.stats import show

    if as_json:
        print_json(about | metrics)
    else:
        say(f"{about['model']} on the {about['split']} split", "bold")
        print_table(("Metric", "Value"), ((name, show(value)) for name, value in metrics.items()))
