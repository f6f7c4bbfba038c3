"""ustk import: a user's own model, or a checkpoint of a published method's authors."""

import math
import re
from pathlib import Path
from typing import Annotated

import typer

from ustk.cli.options import Json
from ustk.cli.output import print_metrics
from ustk.cli.train import Accept, Credit, FittingData, Output, import_checkpoint
from ustk.data.dataset import open_dataset
from ustk.families.imported import known_task
from ustk.models.config import Anatomy
from ustk.models.sources import source_named
from ustk.runtimes.errors import BadInput, require

PUBLISHED = ("unet", "controlnet", "hourglass", "segmenter", "trust", "classifier")
TASKS = "class, mask, multiclass, landmarks, regression, image or tensors."

app = typer.Typer(
    help="Make a model of your own network, or of a published checkpoint.",
    no_args_is_help=True,
    context_settings={"token_normalize_func": str.lower},
)


def _numbers(text: str, flag: str) -> tuple[float, ...]:
    try:
        numbers = tuple(map(float, re.split(r"[,;\s]+", text.strip("[](), "))))
    except ValueError:
        numbers = ()
    if len(numbers) not in (1, 3) or not all(map(math.isfinite, numbers)):
        raise BadInput(f"{flag} is {text!r}, but must be one number, or three, like 0.5,0.5,0.5")
    if max(map(abs, numbers)) > 2:
        scaled = ",".join(f"{number / 255:.4g}" for number in numbers)
        raise BadInput(f"{flag} is on the scale of 0 to 1, and not to 255. Is it {scaled}?")
    return numbers


def _size(text: str) -> tuple[int, int]:
    if not (sides := re.fullmatch(r"\s*(\d{1,5})\s*(?:[xX\u00d7*, ]\s*(\d{1,5})\s*)?", text)):
        raise BadInput(f"--size is {text!r}, but must be WxH, like 256x192")
    return int(sides[1]), int(sides[2] or sides[1])


@app.command("model")
def import_model(
    source: Annotated[
        str,
        typer.Argument(
            metavar="SOURCE",
            help="FILE.py:FACTORY, a function that builds the module; FILE.pt2; or FILE.onnx.",
        ),
    ],
    task: Annotated[str, typer.Option(help=TASKS)],
    output: Output,
    weights: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A factory's checkpoint or safetensors.")
    ] = None,
    size: Annotated[
        str | None, typer.Option(metavar="WxH", show_default="the file's, or 256x256")
    ] = None,
    mean: Annotated[
        str, typer.Option(metavar="M,...", help="The network gets (pixel / 255 - mean) / std.")
    ] = "0",
    std: Annotated[str, typer.Option(metavar="S,...")] = "1",
    labels: Annotated[
        str, typer.Option(metavar="A,B,...", help="Its classes, landmarks or values, in order.")
    ] = "",
    data: FittingData = None,
    head: Annotated[
        str | None, typer.Option(metavar="KEY|N", help="Which of several outputs to read.")
    ] = None,
    probabilities: Annotated[
        bool | None,
        typer.Option("--probabilities/--logits", help="What it returns.", show_default="as seen"),
    ] = None,
    colour: Annotated[
        bool | None,
        typer.Option("--colour/--grey", help="What three channels get.", show_default="by data"),
    ] = None,
    anatomy: Annotated[
        Anatomy | None, typer.Option(case_sensitive=False, show_default="by labels")
    ] = None,
    accept: Accept = None,
    credit: Credit = "",
    as_json: Json = False,
) -> None:
    """Make a model of your own network. Its folder needs neither your code nor a pickle."""
    named, task = source_named(source, weights), known_task(task)
    sides = None if size is None else _size(size)
    scale = _numbers(mean, "--mean"), _numbers(std, "--std")
    names = tuple(filter(None, map(str.strip, labels.split(","))))
    dataset = open_dataset(data) if data else None
    require("export" if named.file.suffix.lower() == ".onnx" else "models")
    from ustk.families.imported.building import Description
    from ustk.families.imported.job import import_network
    from ustk.training.sampling import anatomy_in

    anatomy = anatomy or (anatomy_in(dataset) if dataset else "lesion")
    told = Description(task, sides, *scale, names, anatomy, colour, head, probabilities)
    metrics = import_network(named, weights, told, dataset, output, accept=accept, credit=credit)
    print_metrics({"model": str(output), "split": dataset and "val"}, metrics, as_json)


for kind in PUBLISHED:
    app.command(kind, rich_help_panel="The checkpoints of TISA's and TRUST's authors")(
        import_checkpoint
    )
