"""The model card: data, credit, the command that made it, metrics and limits."""

import os
import re
import shlex
from dataclasses import dataclass
from pathlib import Path
from textwrap import indent
from typing import Any

from ustk.models.config import ModelConfig
from ustk.stats import show

TEMPLATE = """\
# Model card: {config.family}, {config.size} size

Not a medical device. For research and engineering only.

## Data

{origin.data}

Credit:

{credit}

## Training

{origin.method}:

{command}

## Metrics

{metrics}

## Limits

- It knows only the anatomy and scanners of its training data.
{limits}
"""

METRICS = """\
On the `val` split, on which choices were also made. Use `ustk eval` for the `test` split.

| Metric | Value |
|---|---|
"""


@dataclass(frozen=True)
class Origin:
    """Where a model came from. Only `credit` and `command` hold the user's text."""

    data: str
    credit: str
    method: str
    command: str
    output: Path  # the folder that the command writes


def _verbatim(text: str) -> str:
    """An indented block, in which the user's text cannot become markup."""
    return indent(re.sub(r"\r\n?", "\n", text), "    ")


def _plain(name: str) -> str:
    """For a table. A name may hold a folder's, which must not become markup."""
    return re.sub(r"[<>|\[\]`*&\\\r\n]", "?", name)


def write_card(config: ModelConfig, origin: Origin, metrics: dict[str, Any], limits: str) -> str:
    rows = "\n".join(f"| {_plain(name)} | {show(value)} |" for name, value in metrics.items())
    return TEMPLATE.format(
        config=config,
        origin=origin,
        credit=_verbatim(origin.credit or "None was given. Add it with --credit."),
        command=_verbatim(origin.command),
        metrics=METRICS + rows if rows else "None were measured. Use `ustk eval`.",
        limits=limits,
    )


def command(*words: object, **options: object) -> str:
    """A command line for a card. Of a folder it gives the name alone, and no path."""

    def spelt(value: object) -> str:
        if isinstance(value, tuple):
            return ",".join(f"{number:g}" for number in value)
        return value.resolve().name if isinstance(value, Path) else str(value)

    line = ["ustk", *map(spelt, words)]
    for name, value in options.items():
        flag = "-o" if name == "output" else f"--{name.replace('_', '-')}"
        if isinstance(value, list):
            line += [word for item in value for word in (flag, spelt(item))]
        elif value is not None and value is not False:
            line += [flag] if value is True else [flag, spelt(value)]
    if (processes := os.environ.get("WORLD_SIZE", "1")) != "1":
        line[:0] = ["accelerate", "launch", "--multi_gpu", "--num_processes", processes, "-m"]
    return shlex.join(line)
