"""What a user can set of an export, besides the model's recipe."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ustk.parity.limits import Limits
from ustk.runtimes.manifest import Precision


@dataclass(frozen=True)
class Settings:
    output: Path
    precision: Precision | Literal["auto"] = "auto"
    limits: Limits = field(default_factory=Limits)
    keep_failed: Path | None = None
    device: str | None = None
    threads: int | None = None
