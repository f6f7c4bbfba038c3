"""Options that several commands share."""

import math
import re
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import typer

from ustk.families.ddh import Mode
from ustk.runtimes.errors import BadInput

Word = TypeVar("Word", Literal["auto"], Literal["full"], Literal["none"])


def above_zero(value: float | None) -> float | None:
    if value is not None and not 0 < value < math.inf:
        raise typer.BadParameter(f"{value} is not a number above zero")
    return value


def number_or(word: Word, text: str | None, flag: str, most: int) -> int | Word | None:
    """The value of an option that takes a number, or one word."""
    if text is None or text.strip().lower() == word:
        return None if text is None else word
    if not (text.strip().isdecimal() and 1 <= int(text[:9]) <= most):
        raise BadInput(f"{flag} is {text!r}, but must be {word} or a number from 1 to {most}")
    return int(text)


def seconds_in(text: str | None, flag: str, most: int) -> float | None:
    if text is None:
        return None
    parts = re.fullmatch(r"(\d+\.?\d*|\.\d+) *(|s|m|min|h)", text.strip().lower())
    seconds = float(parts[1]) * {"m": 60, "h": 3600}.get(parts[2][:1], 1) if parts else 0
    if not 0 < seconds <= most:
        raise BadInput(f"{flag} is {text!r}, but must be a time such as 90 or 5m, up to {most} s")
    return seconds


DATA_HELP = "A folder of frames, or a folder with labels.csv."

BundleFolder = Annotated[Path, typer.Argument(metavar="BUNDLE", help="A bundle's folder.")]
Data = Annotated[Path, typer.Option("--data", help=DATA_HELP)]
Reference = Annotated[
    str | None, typer.Option("--model", help="The reference, unless it is built in.")
]
Negatives = Annotated[
    list[Path] | None,
    typer.Option(metavar="D", help="Frames in which nothing should be found. Can be repeated."),
]
Split = Annotated[str, typer.Option(help="train, val, test or all.")]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Fixes every random draw.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON alone on standard output.")]
Device = Annotated[
    str | None, typer.Option(help="A device that ustk doctor lists.", show_default="by target")
]
Threads = Annotated[
    int | None, typer.Option(min=1, max=1024, help="CPU threads.", show_default="every core")
]
Throughput = Annotated[
    bool, typer.Option("--throughput", help="Run several frames at once, as suits a cine loop.")
]
On = Annotated[
    str | None, typer.Option(metavar="ssh://HOST", help="Copy the bundle there, and run it there.")
]
Runner = Annotated[
    str | None,
    typer.Option(metavar="PATH", help="With --on.", show_default="its ustk or ustk-device"),
]
Adaptive = Annotated[
    bool | None,
    typer.Option(
        help="Whether an aligner stops at its first sure reading.", show_default="its own"
    ),
]
ModeOption = Annotated[
    Mode | None, typer.Option("--mode", case_sensitive=False, help="When DDH stops early.")
]
LimitChanges = Annotated[
    list[str] | None,
    typer.Option("--limit", metavar="NAME=VALUE", help="Change a limit, such as mask_dice=0.99."),
]
Confidence = Annotated[
    float | None, typer.Option(help="Each check's bound must meet its limit too. Try 0.95.")
]
By = Annotated[
    str | None,
    typer.Option(metavar="COLUMN|none", help="Each group must pass.", show_default="scanner"),
]
