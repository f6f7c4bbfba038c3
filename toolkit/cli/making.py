"""The commands that make a model folder: train, import, pair and distill."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from ustk.cli.options import DATA_HELP, Data, Json, Seed, above_zero
from ustk.cli.output import print_metrics
from ustk.data.dataset import open_dataset
from ustk.families.config import MAX_STEPS, Anatomy, Size
from ustk.models.config import find_model
from ustk.runtimes.errors import BadInput, require

Output = Annotated[Path, typer.Option("--output", "-o", help="The model's folder.")]
Credit = Annotated[str, typer.Option(help="Whose data or weights these are, for the card.")]
Resume = Annotated[bool, typer.Option("--resume", help="Carry on from the checkpoint.")]
Batch = Annotated[int | None, typer.Option(min=1, show_default="by size")]
Minutes = Annotated[
    float | None, typer.Option(callback=above_zero, help="Optimise for at most this long.")
]
Detector = Annotated[
    str | None, typer.Option(metavar="MODEL", help="The detector that an aligner feeds.")
]
Accept = Annotated[
    float | None,
    typer.Option(min=0.5, max=0.999, show_default="0.9", help="The share of val to accept."),
]
AlignerName = Annotated[str, typer.Argument(metavar="ALIGNER", help="A name or a folder.")]


def train(
    family: Annotated[str, typer.Argument(help="segmenter, hourglass, tisa or controlnet.")],
    data: Data,
    output: Output,
    size: Annotated[Size, typer.Option(case_sensitive=False)] = "edge",
    anatomy: Annotated[
        Anatomy | None, typer.Option(case_sensitive=False, show_default="by family and labels")
    ] = None,
    detector: Detector = None,
    base: Annotated[
        str | None, typer.Option(metavar="MODEL", help="What a paper-size controlnet steers.")
    ] = None,
    minutes: Minutes = None,
    steps: Annotated[int | None, typer.Option(min=1, show_default="by size")] = None,
    batch: Batch = None,
    phantoms: Annotated[int, typer.Option(min=0, help="Mix in this many phantoms.")] = 0,
    pretrained: Annotated[
        bool, typer.Option("--pretrained", help="Download an ImageNet encoder to start from.")
    ] = False,
    accept: Accept = None,
    credit: Credit = "",
    resume: Resume = False,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Train a model, fit its rejection threshold and write its card."""
    require("train")
    dataset = open_dataset(data)
    from ustk.training import train as training
    from ustk.training.run import Budget

    options = training.Options(
        family=family.lower(),
        size=size,
        anatomy=anatomy,
        phantoms=phantoms,
        pretrained=pretrained,
        detector=find_model(detector) if detector else None,
        base=find_model(base) if base else None,
        accept=accept,
        credit=credit,
        budget=Budget(seed, steps, batch, minutes),
    )
    metrics = training.train(dataset, output, options, resume=resume)
    print_metrics({"model": str(output), "split": "val"}, metrics, as_json)


def import_checkpoint(
    kind: Annotated[
        Literal["unet", "controlnet", "hourglass", "segmenter"],
        typer.Argument(case_sensitive=False),
    ],
    checkpoint: Annotated[Path, typer.Argument(help="The authors' file, or diffusers folder.")],
    output: Output,
    unet: Annotated[
        Path | None, typer.Option(metavar="CHECKPOINT", help="The U-Net that a controlnet steers.")
    ] = None,
    detector: Detector = None,
    data: Annotated[
        Path | None, typer.Option(help=f"To fit thresholds on. {DATA_HELP}", show_default=False)
    ] = None,
    accept: Accept = None,
    credit: Credit = "",
    as_json: Json = False,
) -> None:
    """Read a checkpoint of TISA's authors. No code in it is executed."""
    require("train")
    dataset = open_dataset(data) if data else None
    from ustk.training.importing import import_model

    metrics = import_model(
        kind,
        checkpoint,
        output,
        unet=unet,
        detector=find_model(detector) if detector else None,
        dataset=dataset,
        accept=accept,
        credit=credit,
    )
    print_metrics({"model": str(output), "split": dataset and "val"}, metrics, as_json)


def pair(
    aligner: AlignerName,
    detector: Annotated[str, typer.Argument(metavar="DETECTOR", help="A name or a folder.")],
    data: Data,
    output: Output,
    conditions: Annotated[
        str | None, typer.Option(metavar="A,B,...", help="Noise timesteps, or mask ratios.")
    ] = None,
    runs: Annotated[int | None, typer.Option(min=1, max=8, help="Under each condition.")] = None,
    steps: Annotated[int | None, typer.Option(min=1, max=MAX_STEPS, help="Of DDIM.")] = None,
    accept: Accept = None,
    credit: Credit = "",
    as_json: Json = False,
) -> None:
    """Put any aligner in front of any detector, and fit the thresholds of the two."""
    require("train")
    try:
        numbers = None if conditions is None else tuple(map(float, conditions.split(",")))
    except ValueError:
        raise BadInput(f"--conditions is {conditions!r}, but must be like 50,100,150") from None
    folders, dataset = (find_model(aligner), find_model(detector)), open_dataset(data)
    from ustk.training.pairing import pair_models

    changes = {"conditions": numbers, "runs": runs, "steps": steps}
    metrics = pair_models(*folders, dataset, output, changes, accept=accept, credit=credit)
    print_metrics({"model": str(output), "split": "val"}, metrics, as_json)


def distill(
    teacher: AlignerName,
    data: Data,
    output: Output,
    steps: Annotated[int, typer.Option(min=1, max=4, help="The student's DDIM steps.")] = 1,
    teacher_steps: Annotated[int, typer.Option(min=1, max=MAX_STEPS)] = 8,
    examples: Annotated[
        int, typer.Option(min=1, max=20_000, help="For the teacher to draw.")
    ] = 512,
    updates: Annotated[int, typer.Option(min=1, help="Of the optimiser.")] = 3000,
    minutes: Minutes = None,
    batch: Batch = None,
    accept: Accept = None,
    credit: Credit = "",
    resume: Resume = False,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Teach an edge-size aligner to draw in a few steps what any aligner draws in many."""
    require("train")
    folder, dataset = find_model(teacher), open_dataset(data)
    from ustk.training import distilling
    from ustk.training.run import Budget

    budget = Budget(seed, updates, batch, minutes)
    options = distilling.Options(steps, teacher_steps, examples, accept, credit, budget)
    metrics = distilling.distill(folder, dataset, output, options, resume=resume)
    print_metrics({"model": str(output), "split": "val"}, metrics, as_json)
