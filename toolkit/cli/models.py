"""ustk models and eval."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from ustk.cli.options import (
    DATA_HELP,
    Adaptive,
    Device,
    Json,
    ModeOption,
    Negatives,
    Split,
    Threads,
    number_or,
)
from ustk.cli.output import print_json, print_metrics, print_table, say
from ustk.data.colour import first_in_colour
from ustk.data.dataset import open_dataset
from ustk.data.negatives import LABELLED, in_split, open_negatives
from ustk.data.samples import check_readable
from ustk.families.tisa import MAX_STEPS
from ustk.folders import refuse_inside_any_bundle
from ustk.models.config import (
    CARD,
    WEIGHTS,
    builtin_models,
    find_model,
    read_config,
    require_takers,
)
from ustk.runtimes.bundle import load
from ustk.runtimes.errors import BadInput, require
from ustk.runtimes.manifest import DROPS_COLOUR, MANIFEST
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import Tensors
from ustk.tasks.registry import Described, task_for

SHOWN = ("mode",)  # the options whose value the result names


def list_models(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[MODEL...]", help="Names or folders.")
    ] = None,
    as_json: Json = False,
) -> None:
    """List the built-in models, or describe those named."""
    folders = [*map(find_model, names or [])] or list(builtin_models().values())
    models = [
        {
            "name": folder.resolve().name,
            **config.model_dump(include={"family", "size", "threshold"}),
            "task": config.task,
            "size_mb": round((folder / WEIGHTS).stat().st_size / 1e6, 1),
            "card": str(folder / CARD),
        }
        for folder, config in zip(folders, map(read_config, folders), strict=True)
    ]
    if as_json:
        print_json(models)
    else:
        keys = ("name", "family", "task", "size", "size_mb", "card")
        header = ("Model", "Family", "Task", "Size", "MB", "Card")
        print_table(header, ([model[key] for key in keys] for model in models))


def evaluate(
    subject: Annotated[
        str, typer.Argument(metavar="MODEL|BUNDLE", help="A built-in model, or a folder.")
    ],
    data: Annotated[Path | None, typer.Option(help=DATA_HELP, show_default=False)] = None,
    negatives: Negatives = None,
    split: Split = "test",
    steps: Annotated[
        str | None,
        typer.Option(metavar="N|full", help="An aligner's DDIM steps, or its full sampler."),
    ] = None,
    adaptive: Adaptive = None,
    mode: ModeOption = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A folder for plots.")
    ] = None,
    device: Device = None,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Score a model or a bundle against labels, and count the negatives that it accepts."""
    require("data")
    if not (data or negatives):
        raise BadInput("give --data, with labels to score against, or --negatives, or both")
    if output:
        require("plots")
        refuse_inside_any_bundle(output)
    sampler = number_or("full", steps, "--steps", MAX_STEPS)
    asked = {"steps": sampler, "adaptive": adaptive, "mode": mode}
    from ustk.evaluation import scoring

    model: Callable[[Frame], Tensors]
    described: Described
    bundle = None
    if Path(subject, MANIFEST).exists():
        for flag, value in asked.items():
            if value is not None:
                raise BadInput(f"--{flag} is for models, and the bundle {subject} has it built in")
        bundle = load(subject, device=device, threads=threads)
    shape = bundle.manifest.input.fixed_shape if bundle else None
    dataset = open_dataset(data, whole=bool(shape)) if data else None
    others = in_split(open_negatives(negatives or [], whole=bool(shape)), split)
    unlabelled = [sample for samples in others.values() for sample in samples]
    if bundle:
        model, described, runtime = bundle, bundle.manifest, bundle.manifest.target
    else:
        folder = find_model(subject)
        if device or threads:
            raise BadInput(f"--device and --threads are for bundles, and {subject} is a model")
        require("models")
        from ustk.families.base import family_for
        from ustk.models.store import load_model

        stored = load_model(folder)
        config = stored.config
        require_takers([name for name, value in asked.items() if value], [config])
        frames = dataset.split(split) if dataset else unlabelled
        options = family_for(config.family).scoring_options(stored, frames)
        model = described = stored.pipeline(**options | config.RECIPE.among(asked))
        runtime = "pytorch"
    task = task_for(described)
    if dataset and not task.metric:
        raise BadInput(f"{subject} {task.UNSCORED}")
    if others and task.DECISION not in task.OUTPUTS:
        raise BadInput(f"{subject} neither accepts nor rejects a frame. Drop --negatives.")
    samples = task.labelled(dataset).split(split, labelled=True) if dataset else []
    if shape := described.input.fixed_shape:
        check_readable(samples + unlabelled, shape)
    result = scoring.evaluate(model, task, samples)
    accepted = {name: scoring.decisions(model, task, each) for name, each in others.items()}
    metrics = result.metrics if samples else {}
    metrics |= scoring.negative_metrics({LABELLED: result.negatives} | accepted)
    about = {"model": subject, "runtime": runtime, "evidence": "executed", "split": split}
    about |= {option: described.recipe[option] for option in SHOWN if option in described.recipe}
    if bundle and bundle.manifest.drops_colour and first_in_colour(samples + unlabelled):
        about["warning"] = f"the data has colour, which this bundle dropped.{DROPS_COLOUR}"
    plots = []
    roc = result.roc if samples else None
    if output and samples:
        from ustk.evaluation.plots import plot_agreement, plot_distributions, plot_roc

        plots = [str(plot_agreement(*item, output)) for item in result.measured.items()]
        if by_class := task.distributions(result.scores):
            plots.append(str(plot_distributions(task.metric, by_class, output)))
        plots += [str(plot_roc(roc, output))] if roc else []
    more = ({"plots": plots} if output else {}) | ({"roc": roc} if roc else {})
    print_metrics(about | more, metrics, as_json)
    if output and not as_json:
        say(f"Plots: {', '.join(plots) or 'none, as the labels give nothing to plot'}")
