"""Options that several commands share."""

import math
from pathlib import Path
from typing import Annotated

import typer


def above_zero(value: float | None) -> float | None:
    if value is not None and not 0 < value < math.inf:
        raise typer.BadParameter(f"{value} is not a number above zero")
    return value


DATA_HELP = "A folder of frames, or a folder with labels.csv."

BundleFolder = Annotated[Path, typer.Argument(metavar="BUNDLE", help="A bundle's folder.")]
Data = Annotated[Path, typer.Option("--data", help=DATA_HELP)]
Split = Annotated[str, typer.Option(help="train, val, test or all.")]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Fixes every random draw.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON alone on standard output.")]
Device = Annotated[
    str | None, typer.Option(help="A device that ustk doctor lists.", show_default="by target")
]
Threads = Annotated[
    int | None, typer.Option(min=1, max=1024, help="CPU threads.", show_default="every core")
]
LimitChanges = Annotated[
    list[str] | None,
    typer.Option("--limit", metavar="NAME=VALUE", help="Change a limit, such as mask_dice=0.99."),
]
