"""The commands that write a model folder: train, import, pair, distill and mimic."""

import re
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from ustk.cli.options import DATA_HELP, Data, Json, Negatives, Seed, above_zero
from ustk.cli.output import print_metrics
from ustk.data.classes import class_names_in
from ustk.data.dataset import open_dataset
from ustk.families.classifier import MAX_CLASSES
from ustk.families.tisa import MAX_STEPS
from ustk.families.tisa import Config as AlignerConfig
from ustk.families.trust import MAX_STYLE_FRAMES
from ustk.models.config import Anatomy, Augment, Size, find_model, read_config
from ustk.runtimes.errors import BadInput, require

MOST_SPEEDUP, MOST_STUDENT_STEPS = 1000, 4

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
Backbones = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="A timm network. For ddh: five, or those to --select from."),
]
aligners = partial(typer.Option, rich_help_panel="Aligners, with no --speedup")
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
        str | None,
        typer.Option(
            metavar="MODEL",
            help="A detector for --negatives, or what a paper controlnet steers.",
        ),
    ] = None,
    minutes: Minutes = None,
    steps: Steps = None,
    batch: Batch = None,
    phantoms: Annotated[int, typer.Option(min=0, help="Mix in this many phantoms.")] = 0,
    pretrained: Pretrained = False,
    augment: Annotated[
        Augment | None,
        typer.Option(
            case_sensitive=False, help="geometric only moves frames.", show_default="full"
        ),
    ] = None,
    negatives: Negatives = None,
    erase: Annotated[
        bool, typer.Option("--erase", help="Make negatives by erasing what the masks mark.")
    ] = False,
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
    style: Annotated[Path | None, trust("D", "Style frames, in place of its own.")] = None,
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
    metrics = pair_models(*folders, dataset, output, credit, style=style, **given)
    print_metrics({"model": str(output), "split": dataset and "val"}, metrics, as_json)


def distill(
    context: typer.Context,
    teacher: Annotated[str, typer.Argument(metavar="MODEL", help="A name or a folder.")],
    data: Data,
    output: Output,
    speedup: Annotated[
        str | None, typer.Option(metavar="N", help="How many times as fast the student is to be.")
    ] = None,
    target: Annotated[
        Literal["openvino", "onnx"] | None,
        typer.Option(
            case_sensitive=False, help="Where it is timed.", show_default="if installed, openvino"
        ),
    ] = None,
    scale: Annotated[
        float | None,
        typer.Option(
            min=0.1, max=1, help="The share of the input's sides to read.", show_default="by trial"
        ),
    ] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Start from a new network.")] = False,
    steps: Annotated[
        int | None,
        typer.Option(min=1, help="Of the optimiser. With no --speedup, an aligner's DDIM steps."),
    ] = None,
    teacher_steps: Annotated[int | None, aligners(min=1, max=MAX_STEPS, show_default="8")] = None,
    examples: Annotated[
        int | None, aligners(min=1, max=20_000, help="For the teacher to draw.", show_default="512")
    ] = None,
    updates: Annotated[
        int | None, aligners(min=1, help="Of the optimiser.", show_default="3000")
    ] = None,
    minutes: Minutes = None,
    batch: Batch = None,
    accept: Accept = None,
    credit: Credit = "",
    resume: Resume = False,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Train a faster student of any model, from unlabelled frames.

    With no --speedup, an edge-size aligner learns to draw in a few steps what one draws in many.
    """
    folder = find_model(teacher)
    given = _options(context, "teacher", "data", "speedup", "steps", "updates")
    given = {name: value for name, value in given.items() if value is not None}
    if speedup is None and not isinstance(config := read_config(folder), AlignerConfig):
        raise BadInput(
            f"{teacher} is a {config.family}, where an aligner is needed. "
            "Any other model needs --speedup, such as 3."
        )
    if speedup is None:
        if flag := next(
            (name for name in ("target", "scale", "fresh") if given.pop(name, None)), None
        ):
            raise BadInput(f"--{flag} needs --speedup")
        if (steps := steps or 1) > MOST_STUDENT_STEPS:
            raise BadInput(
                f"--steps is {steps}, and an aligner's student takes 1 to {MOST_STUDENT_STEPS}"
            )
        require("train")
        dataset = open_dataset(data)
        from ustk.families.tisa import distillation

        sampling = distillation.DistillOptions(steps=updates or 3000, student_steps=steps, **given)
        metrics = distillation.distill(folder, dataset, output, sampling)
    else:
        if teacher_steps or examples or (steps and updates):
            raise BadInput(
                "--teacher-steps, --examples and --updates are for an aligner's own "
                "distillation, with no --speedup"
            )
        given |= {"speedup": _times(speedup), "steps": steps or updates}
        given["target"] = target or ("openvino" if find_spec("openvino") else "onnx")
        require("train")
        require("export")
        dataset = open_dataset(data)
        for split in ("train", "val"):
            dataset.split(split)
        from ustk.distillation import job

        metrics = job.distill(folder, dataset, output, job.StudentOptions(**given))
    print_metrics({"model": str(output), "split": "val"}, metrics, as_json)


def _times(typed: str) -> float:
    number = re.fullmatch(r"\s*(\d{1,4}(?:\.\d{1,9})?)\s*[x\u00d7]?\s*", typed, re.IGNORECASE)
    if not (number and 1 < float(number[1]) <= MOST_SPEEDUP):
        raise BadInput(
            f"--speedup is {typed!r}, but must be a number above 1, up to {MOST_SPEEDUP}"
        )
    return float(number[1])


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
