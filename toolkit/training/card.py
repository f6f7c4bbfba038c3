"""The model card: data, credit, the command that made it, metrics and limits."""

import re
from dataclasses import dataclass
from textwrap import indent
from typing import Any

from ustk.families.config import ModelConfig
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

DETECTOR_LIMITS = """\
- A frame is rejected at an uncertainty of {config.threshold:.4g} or more, and when it is blank or
  its result is empty. An accepted result can still be wrong."""

ALIGNER_LIMITS = """\
- It holds a copy of its detector, whose own card says what that learned from.
- A frame is rejected unless one condition has a model uncertainty below {config.threshold:.4g} and
  a prediction uncertainty below {config.sampling.spread_threshold:.4g}.
- An adaptive export does not align a frame that the detector reads with an uncertainty below
  `confident` in config.json.
- Its candidates are drawn, and can show what is not there. An accepted result can be wrong."""

GENERATOR_LIMITS = """\
- Its frames are drawn, and can show what is not there. They are for a model to read, not a person.
- This folder holds tokens of {frames} frames of the known device, so keep it as you keep those.
  By default a bundle holds only averages of them, which are derived from patients' frames too."""

LIMITS = {
    "segmenter": DETECTOR_LIMITS,
    "hourglass": DETECTOR_LIMITS,
    "tisa": ALIGNER_LIMITS,
    "controlnet": ALIGNER_LIMITS,
    "trust": GENERATOR_LIMITS,
    "classifier": "- It rejects only a blank frame, and gives any other one of its classes.",
    "ddh": "- It judges a scan's quality, and says nothing of dysplasia. A verdict can be wrong.",
}


@dataclass(frozen=True)
class Origin:
    """Where a model came from. Only `credit` and `command` hold the user's text."""

    data: str
    credit: str
    method: str
    command: str


def _verbatim(text: str) -> str:
    """An indented block, in which the user's text cannot become markup."""
    return indent(re.sub(r"\r\n?", "\n", text), "    ")


def write_card(config: ModelConfig, origin: Origin, metrics: dict[str, Any]) -> str:
    limits = LIMITS[config.family]
    if config.sampling and not config.detector:
        limits = "- It reads no frames until `ustk pair` gives it a detector."
    rows = "\n".join(f"| {name} | {show(value)} |" for name, value in metrics.items())
    return TEMPLATE.format(
        config=config,
        origin=origin,
        credit=_verbatim(origin.credit or "None was given. Add it with --credit."),
        command=_verbatim(origin.command),
        metrics=METRICS + rows if rows else "None were measured. Use `ustk eval`.",
        limits=limits.format(config=config, frames=len(config.style_subjects)),
    )
