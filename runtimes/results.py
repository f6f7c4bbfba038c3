"""Reading back the JSON that a command printed, perhaps on another machine."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ustk.runtimes.errors import BadInput, first_cause
from ustk.runtimes.manifest import Check

MAX_RESULT_BYTES = 16 << 20

Positive = Annotated[float, Field(gt=0)]


class Result(BaseModel):
    """The keys that a reader needs. Any others are passed over."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class OfBundle(Result):
    model: str
    target: str
    precision: str
    fingerprint: str = ""

    @property
    def name(self) -> str:
        return f"{self.model}-{self.target}-{self.precision}"


class OnDevice(OfBundle):
    device: str
    host: str | None = None  # which `--on` named

    @property
    def place(self) -> str:
        return f"{self.host}: {self.device}" if self.host else self.device


class Verdict(OnDevice):
    passed: bool
    checks: list[Check] = Field(min_length=1)


class Timing(OnDevice):
    bundle: str
    provider: str
    runner: str = "python"
    threads: int | None
    lanes: int = 1
    p50_ms: Positive
    p95_ms: Positive
    fps: Positive
    load_ms: float
    peak_memory_mb: float | None
    size_mb: float
    duration_s: float | None = None
    slowdown: float = 0
    power_mode: str | None = None

    @property
    def conditions(self) -> str:
        """All that must be alike before two timings can be compared."""
        threads = [f"{self.threads} thread{'s' * (self.threads > 1)}"] if self.threads else []
        lanes = [f"{self.lanes} streams"] if self.lanes > 1 else []
        return ", ".join(
            [self.place, *threads, *lanes, *([] if self.runner == "python" else [self.runner])]
        )

    @property
    def drift(self) -> str:
        """What `--duration` showed."""
        if not self.duration_s:
            return ""
        change = f"latency changed by {self.slowdown:+.0%} over {self.duration_s:.0f} s"
        return f"{change}, power mode: {self.power_mode or 'unknown'}"


Kind = TypeVar("Kind", bound=Result)


def read_documents(path: Path) -> list[Mapping[str, Any]]:
    """A file's one object, or its list of them."""
    if path.stat().st_size > MAX_RESULT_BYTES:
        raise BadInput(f"{path} is larger than the limit of {MAX_RESULT_BYTES >> 20} MiB")
    try:
        content = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path} is not the JSON of one ustk command: {error}") from None
    documents = content if isinstance(content, list) else [content]
    if not documents or not all(isinstance(document, dict) for document in documents):
        raise BadInput(f"{path} holds no result of a ustk command")
    return documents


def parsed(kind: type[Kind], document: Mapping[str, Any], path: Path | str, command: str) -> Kind:
    try:
        return kind.model_validate(document, extra="ignore")
    except ValidationError as error:
        raise BadInput(f"{path} is not a result of ustk {command}: {first_cause(error)}") from None
