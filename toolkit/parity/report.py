"""The gate's report. It names frames, so it is written beside a bundle and never in it."""

from collections.abc import Sequence
from typing import Literal

from ustk.runtimes.manifest import Check, Parity, Precision, Record

TILE = 320  # pixels along each picture of a sheet


class WorstFrame(Record):
    input: str
    variant: str
    agreement: dict[str, float]
    flipped: bool
    finite: bool

    def __str__(self) -> str:
        facts = [f"{name} {value:.4f}" for name, value in self.agreement.items()]
        facts += ["decision flipped"] * self.flipped + ["not finite"] * (not self.finite)
        variant = f" ({self.variant})" if self.variant else ""
        return f"{self.input}{variant}: {', '.join(facts) or 'empty on both sides'}"


class Sheet(Record):
    """A picture file, with a row for each of the worst frames."""

    file: str
    sha256: str


class Trial(Record):
    """How one precision did on `val`, when `auto` chose."""

    precision: Precision
    passed: bool
    ms: float | None  # a stand-in is never timed
    frames: int
    originals: int
    missed: list[Check]

    @classmethod
    def of(cls, report: "Report", ms: float | None) -> "Trial":
        shared = report.model_dump(include={"precision", "passed", "frames", "originals"})
        return cls(ms=ms, missed=[check for check in report.checks if not check.passed], **shared)


class FloatLayer(Record):
    stage: str
    layer: str
    harm: float  # the probes' squared relative error, with this layer alone in int8
    ms_saved: float | None  # in one call of its stage


class Rescue(Record):
    """What the precision search changed, when plain int8 missed the limits on `val`."""

    ranges: str
    bias_corrected: bool
    to_float: Sequence[FloatLayer] = ()


class SkipCost(Record):
    """The pipeline as it ships against the same with every stage run, both in PyTorch."""

    stages_run: dict[str, float]  # the share of frames, for each stage that can be skipped
    agreement: dict[str, float]
    flips: float
    label_metric: tuple[float, float] | None  # with every stage run, and as it ships


class StepTrial(Record):
    steps: int | Literal["full"]
    quality: float
    accepted: float
    pytorch_ms: float


class StepChoice(Record):
    """How each number of steps did on `val`, when `--steps auto` chose."""

    chosen: int
    metric: str
    frames: int
    curve: list[StepTrial]


class PoolingCost(Record):
    """Drawings from pooled style tokens against those from all, both in PyTorch."""

    tokens: int
    centres: int
    frames: int
    psnr_db: float | None


class Report(Parity):
    model: str
    target: str
    precision: Precision
    fingerprint: str
    device: str | None  # a stand-in has none
    dataset: str | None = None  # its folder's name and its split
    bundle: str | None = None
    checked: dict[str, str]
    worst: list[WorstFrame]
    pictures: Sheet | None = None
    auto: Sequence[Trial] = ()
    steps: StepChoice | None = None
    pooling: PoolingCost | None = None
    rescue: Rescue | None = None
    skips: SkipCost | None = None

    @property
    def name(self) -> str:
        return f"{self.model}-{self.target}-{self.precision}"

    def for_manifest(self) -> Parity:
        return Parity.model_validate(self.model_dump(include=set(Parity.model_fields)))


class Unfinished(Record):
    """An export that stopped before its gate could give a verdict."""

    model: str
    target: str
    precision: str
    passed: Literal[False] = False
    error: str
    exit_code: int

    @property
    def name(self) -> str:
        return f"{self.model}-{self.target}-{self.precision}"
