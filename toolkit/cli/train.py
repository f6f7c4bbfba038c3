"""The commands that write a model folder: train, import, pair, distill and mimic."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from ustk.cli.options import DATA_HELP, Data, Json, Seed, above_zero
from ustk.cli.output import print_metrics
from ustk.data.classes import class_names_in
from ustk.data.dataset import open_dataset
from ustk.families.classifier import MAX_CLASSES
from ustk.families.tisa import MAX_STEPS
from ustk.families.trust import MAX_STYLE_FRAMES
from ustk.models.config import Anatomy, Size, find_model
from ustk.runtimes.errors import BadInput, require

Output = Annotated[Path, typer.Option("--output", "-o", help="The model's folder.")]
Credit = Annotated[str, typer.Option(help="Whose data or weights these are, for the card.")]
Resume = Annotated[bool, typer.Option("--resume", help="Carry on from the checkpoint.")]
Batch = Annotated[int | None, typer.Option(min=1, show_default="by size")]
Steps = Annotated[int | None, typer.Option(min=1, show_default="by size")]
Pretrained = Annotated[
    bool, typer.Option("--pretrained", help="Download an ImageNet encoder to start from.")
]
Minutes = Annotated[
    float | None, typer.Option(callback=above_zero, help="Optimise for at most this long.")
]
Detector = Annotated[
    str | None,
    typer.Option("--detector", "--downstream", metavar="MODEL", help="The model that it feeds."),
]
Accept = Annotated[
    float | None,
    typer.Option(min=0.5, max=0.999, show_default="0.9", help="The share of val to accept."),
]
AlignerName = Annotated[str, typer.Argument(metavar="ALIGNER", help="A name or a folder.")]
Backbones = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="A timm network. For ddh: five, or those to --select from."),
]
ddh = partial(typer.Option, rich_help_panel="DDH")


def trust(metavar: str, help: str, **limits: Any) -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel="TRUST", **limits)


StyleFrames = Annotated[
    int | None, trust("N", "How many to keep the tokens of.", min=5, max=MAX_STYLE_FRAMES)
]
FittingData = Annotated[
    Path | None,
    typer.Option("--data", help=f"For thresholds and metrics. {DATA_HELP}", show_default=False),
]


def _options(context: typer.Context, *others: str) -> dict[str, Any]:
    """A command's parameters by name, for a family to check, with each model as its folder."""
    given = {k: v for k, v in context.params.items() if k not in ("output", "as_json", *others)}
    return given | {
        name: find_model(given[name]) for name in ("detector", "base") if given.get(name)
    }


def train(
    context: typer.Context,
    family: Annotated[
        str,
        typer.Argument(help="segmenter, hourglass, classifier, tisa, controlnet, trust or ddh."),
    ],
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
    steps: Steps = None,
    batch: Batch = None,
    phantoms: Annotated[int, typer.Option(min=0, help="Mix in this many phantoms.")] = 0,
    pretrained: Pretrained = False,
    accept: Accept = None,
    labels: Annotated[
        str | None, typer.Option(metavar="A,B,...", help="Names for the classes in the masks.")
    ] = None,
    backbone: Backbones = None,
    known: Annotated[Path | None, trust("D", "The known device's frames.")] = None,
    simulate: Annotated[
        str | None, trust("STYLE", "Make the new device's frames out of --data: handheld.")
    ] = None,
    perceptual: Annotated[
        str | None,
        trust("NAME|FILE", "A timm network to download, or the authors' checkpoint, for its VGG."),
    ] = None,
    style_frames: StyleFrames = None,
    from_scratch: Annotated[bool, ddh("--from-scratch", help="Start from random weights.")] = False,
    trunks: Annotated[
        Literal["frozen", "tuned"] | None, ddh(case_sensitive=False, show_default="by size")
    ] = None,
    select: Annotated[bool, ddh("--select", help="Choose each member's backbone.")] = False,
    folds: Annotated[int | None, ddh(min=2, max=20, show_default="10")] = None,
    others: Annotated[
        list[Path] | None, ddh(metavar="D", help="Frames of other organs. Can be repeated.")
    ] = None,
    no_stretch: Annotated[bool, ddh("--no-stretch", help="Leave contrast as it is.")] = False,
    credit: Credit = "",
    resume: Resume = False,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Train a model, make its choices on val and write its card."""
    require("train")
    dataset = open_dataset(data)
    from ustk.families.base import train_model

    given = _options(context, "family", "data")
    metrics = train_model(family.lower(), dataset, output, **given)
    print_metrics({"model": str(output), "split": "val"}, metrics, as_json)


def import_checkpoint(
    context: typer.Context,
    checkpoint: Annotated[Path, typer.Argument(help="The authors' file, or diffusers folder.")],
    output: Output,
    unet: Annotated[
        Path | None, typer.Option(metavar="CHECKPOINT", help="The U-Net that a controlnet steers.")
    ] = None,
    detector: Detector = None,
    style: Annotated[Path | None, trust("D", "Frames of the known device.")] = None,
    style_frames: StyleFrames = None,
    data: FittingData = None,
    accept: Accept = None,
    credit: Credit = "",
    as_json: Json = False,
) -> None:
    """Read a checkpoint of TISA's or TRUST's authors. No code in it is executed."""
    require("train")
    dataset = open_dataset(data) if data else None
    from ustk.families.base import import_model

    kind = str(context.command.name)
    family = "tisa" if kind == "unet" else kind
    given = _options(context, "checkpoint", "data")
    metrics = import_model(family, kind, checkpoint, dataset, output, **given)
    print_metrics({"model": str(output), "split": dataset and "val"}, metrics, as_json)


def pair(
    front: Annotated[str, typer.Argument(metavar="ALIGNER|GENERATOR", help="A name or a folder.")],
    detector: Annotated[str, typer.Argument(metavar="MODEL", help="What reads its drawings.")],
    output: Output,
    data: FittingData = None,
    conditions: Annotated[
        str | None, typer.Option(metavar="A,B,...", help="Noise timesteps, or mask ratios.")
    ] = None,
    runs: Annotated[int | None, typer.Option(min=1, max=8, help="Under each condition.")] = None,
    steps: Annotated[int | None, typer.Option(min=1, max=MAX_STEPS, help="Of DDIM.")] = None,
    accept: Accept = None,
    credit: Credit = "",
    as_json: Json = False,
) -> None:
    """Put an aligner or a generator in front of a model, so that they export as one bundle."""
    require("train")
    try:
        numbers = None if conditions is None else tuple(map(float, conditions.split(",")))
    except ValueError:
        raise BadInput(f"--conditions is {conditions!r}, but must be like 50,100,150") from None
    folders = find_model(front), find_model(detector)
    dataset = open_dataset(data) if data else None
    from ustk.families.base import pair_models

    given: dict[str, Any] = {"conditions": numbers, "runs": runs, "steps": steps, "accept": accept}
    metrics = pair_models(*folders, dataset, output, credit, **given)
    print_metrics({"model": str(output), "split": dataset and "val"}, metrics, as_json)


def distill(
    context: typer.Context,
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
    folder = find_model(teacher)
    dataset = open_dataset(data)
    from ustk.families.tisa import distillation

    given = _options(context, "teacher", "data", "steps", "updates")
    options = distillation.DistillOptions(steps=updates, student_steps=steps, **given)
    metrics = distillation.distill(folder, dataset, output, options)
    print_metrics({"model": str(output), "split": "val"}, metrics, as_json)


def mimic(
    context: typer.Context,
    source: Annotated[Path, typer.Argument(metavar="BUNDLE|FILE.onnx", exists=True)],
    data: Data,
    output: Output,
    scale: Annotated[
        Literal["255", "1", "imagenet"] | None,
        typer.Option(case_sensitive=False, help="The pixels that an ONNX file takes."),
    ] = None,
    classes: Annotated[
        str, typer.Option(metavar="A,B,...", help="Of an ONNX classifier, in its order.")
    ] = "",
    pretrained: Pretrained = False,
    minutes: Minutes = None,
    steps: Steps = None,
    batch: Batch = None,
    credit: Credit = "",
    resume: Resume = False,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Distil a deployed segmenter or classifier into a copy that TRUST can train against."""
    require("train")
    names = class_names_in(classes)
    if len(set(names)) < len(names) or len(names) > MAX_CLASSES:
        raise BadInput(f"--classes must name at most {MAX_CLASSES} classes, each once")
    dataset = open_dataset(data)
    from ustk.families.trust import mimic

    options = mimic.MimicOptions(classes=names, **_options(context, "source", "data", "classes"))
    metrics = mimic.mimic(source, dataset, output, options)
    print_metrics({"model": str(output), "split": "val"}, metrics, as_json)
