"""The model card: data, credit, training command, metrics and limits."""

import re
from textwrap import indent
from typing import Any

from ustk.models.config import ModelConfig
from ustk.stats import show

TEMPLATE = """\
# Model card: {config.family}, {config.size} size

Not a medical device. For research and engineering only.

## Data

{data}

Credit:

{credit}

## Training

{config.steps} steps, {start}:

{command}

## Metrics

On the `val` split, which also set the threshold. Use `ustk eval` for the `test` split.

| Metric | Value |
|---|---|
{metrics}

## Limits

- It knows only the anatomy and scanners of its training data.
- A frame is rejected at an uncertainty of {config.threshold:.4g} or more, and when it is blank or
  its result is empty. An accepted result can still be wrong.
"""


def _verbatim(text: str) -> str:
    """An indented block, in which the user's text cannot become markup."""
    return indent(re.sub(r"\r\n?", "\n", text), "    ")


def write_card(
    config: ModelConfig,
    *,
    data: str,
    credit: str,
    command: str,
    pretrained: bool,
    metrics: dict[str, Any],
) -> str:
    return TEMPLATE.format(
        config=config,
        data=data,
        credit=_verbatim(credit or "None was given. Add it with --credit."),
        start="from an ImageNet-pretrained encoder" if pretrained else "from random weights",
        command=_verbatim(command),
        metrics="\n".join(f"| {name} | {show(value)} |" for name, value in metrics.items()),
    )
