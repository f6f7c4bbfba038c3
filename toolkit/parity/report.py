"""The gate's report. It can name frames, so it is written beside a bundle and never in it."""

import math
import operator
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import Field

from ustk.runtimes.manifest import Check, Parity, Precision, Record
from ustk.tasks.metrics import Metric

TILE = 320  # pixels along each picture of a sheet
TOO_FEW = "It meets its limit, but its bound does not. Give --data with more subjects."


class GateCheck(Check):
    """A check, with what a reader needs to weigh it."""

    bound: float | None = None  # one-sided and by subject. A count or an extreme has none.
    default: float | None = None  # its limit, had nobody changed it
    meaning: str = ""
    advice: str = ""  # where it failed

    @classmethod
    def of(
        cls,
        metric: Metric,
        value: float,
        limit: float,
        bound: float | None = None,
        note: str = "",
        *,
        strict: bool = False,
        name: str | None = None,
        default: float | None = None,
    ) -> "GateCheck":
        """If `strict`, the bound must meet the limit too."""
        met = math.isfinite(value) and metric.meets(value, limit)
        shown = not strict or bound is None or metric.meets(bound, limit)
        return cls(
            name=name or metric.name,
            value=value if math.isfinite(value) else None,
            relation=">=" if metric.HIGHER_IS_BETTER else "<=",
            limit=limit,
            passed=met and shown,
            note=note,
            bound=bound if bound is not None and math.isfinite(bound) else None,
            default=metric.limit if default is None else default,
            meaning=metric.meaning,
            advice=metric.advice if not met else "" if shown else TOO_FEW,
        )

    @property
    def loosened(self) -> bool:
        if self.default is None or math.isclose(self.limit, self.default):
            return False
        return (self.limit < self.default) == (self.relation == ">=")

    def __str__(self) -> str:
        value = "not measured" if self.value is None else f"{self.value:.4g}"
        bound = "" if self.bound is None else f" with a bound of {self.bound:.4g}"
        default = f", loosened from {self.default:.4g}" if self.loosened else ""
        figure = f"{self.name} is {value}{bound}, and must be {self.relation} {self.limit:.4g}"
        about = "; ".join(filter(None, (self.meaning, self.note)))
        return f"{figure}{default}{f' ({about})' if about else ''}. {self.advice}".strip()


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def shortfalls(checks: Sequence[Check]) -> str:
    return ", ".join(
        f"{check.name} ({'not measured' if check.value is None else f'{check.value:.4g}'}, "
        f"needs {check.relation} {check.limit:.4g})"
        for check in checks
    )


class WorstFrame(Record):
    input: str
    variant: str
    agreement: dict[str, float]
    flipped: bool
    finite: bool
    gross: bool = False  # whether `worst_frame` counts it

    def __str__(self) -> str:
        facts = [f"{name} {value:.4f}" for name, value in self.agreement.items()]
        if self.gross:
            facts.append("plainly wrong")
        if self.flipped:
            facts.append("decision flipped")
        if not self.finite:
            facts.append("not finite")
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
    ms: float | None  # a simulator is never timed
    frames: int
    originals: int
    missed: Sequence[Check]

    @classmethod
    def of(cls, report: "Report", ms: float | None) -> "Trial":
        shared = report.model_dump(include={"precision", "passed", "frames", "originals"})
        return cls(ms=ms, missed=report.missed, **shared)


class LayerSensitivity(Record):
    stage: str
    layer: str
    sensitivity: float  # the probes' squared relative error, with this layer alone in int8
    work_share: float  # of an average frame's work in the layers that were searched

    def __str__(self) -> str:
        return f"{self.stage}/{self.layer}"


class Rescue(Record):
    """The mixed-precision search, which runs when plain int8 misses the limits on `val`."""

    found: bool  # if not, the rest describes the plan that came closest
    ranges: str
    to_float: Sequence[LayerSensitivity] = ()
    int8_share: float
    missed: Sequence[Check] = ()
    blamed: Sequence[LayerSensitivity] = ()  # the most sensitive layers
    advice: str = ""

    def __str__(self) -> str:
        changes = [f"ranges by {self.ranges}", *(f"{each} in float" for each in self.to_float)]
        plan = f"{', '.join(changes)} ({self.int8_share:.1%} of the work in int8)"
        if self.found:
            return f"plain int8 missed the limits on val, and met them with {plan}"
        blame = f" Most sensitive: {', '.join(map(str, self.blamed))}." if self.blamed else ""
        return (
            f"no int8 plan met the limits on val. The closest has {plan}, "
            f"and missed {shortfalls(self.missed)}.{blame} {self.advice}"
        )


class Int8Gain(Record):
    """What int8 covers, and what it gains. A simulator is never timed."""

    share: float  # of the multiply-accumulates of a frame that runs every stage
    ms: float | None
    fp32_ms: float | None

    @property
    def speed_up(self) -> float | None:
        return self.fp32_ms / self.ms if self.ms and self.fp32_ms else None


class CurvePoint(Record):
    """How one network did on `val`, against the original and with the limits' margin."""

    work: float  # its share of the original's multiply-accumulates
    ms: float | None  # a simulator is never timed
    speed_up: float | None  # over the model as it is, in the same precision
    metric: str | None
    agreement: float | None
    limit: float | None
    missed: str
    chosen: bool

    def __str__(self) -> str:
        facts = [f"{self.work:.0%} of the work"]
        if self.ms:
            facts.append(f"{self.ms:.2f} ms")
        if self.agreement is not None:
            facts.append(f"{self.metric} {self.agreement:.4g}")
        return ", ".join(facts) + (f", and misses {self.missed}" if self.missed else "")


class Compression(Record):
    compressed: bool
    why_not: str = ""
    curve: Sequence[CurvePoint]  # from the model as it is, to the smallest that was tried

    @property
    def chosen(self) -> CurvePoint:
        return next(point for point in self.curve if point.chosen)

    def __str__(self) -> str:
        if not self.compressed:
            return f"the model is left as it is, because {self.why_not}"
        gain = f", at {ratio:.2f} times the speed" if (ratio := self.chosen.speed_up) else ""
        return (
            f"{self.chosen.work:.0%} of the work is left{gain}. The gate compares with the original"
        )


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


class Group(Record):
    """The frames that share one value of a column."""

    name: str
    passed: bool
    frames: int
    originals: int
    subjects: int
    checks: list[GateCheck]

    @property
    def missed(self) -> list[GateCheck]:
        return [check for check in self.checks if not check.passed]


class Limit(Record):
    limit: float
    default: float


class Provenance(Record):
    date: str
    weights_sha256: str | None
    graph_sha256: str
    data_sha256: str  # of the gated frames and their labels
    versions: dict[str, str]
    limits: dict[str, Limit]
    int8_share: float  # of the multiply-accumulates of a frame that runs every stage


class Report(Parity):
    checks: list[GateCheck] = []  # type: ignore[assignment]
    model: str
    target: str
    chip: str | None = Field(None, exclude_if=operator.not_)
    precision: Precision
    fingerprint: str
    device: str | None  # a simulator has none
    dataset: str | None = None  # its folder's name and its split
    bundle: str | None = None
    subjects: int = 0
    confidence: float | None = None  # at which the bounds had to meet their limits
    scales: dict[str, float] = {}  # what a check is a share of, such as a value's spread
    caveats: Sequence[str] = ()
    notes: Sequence[str] = ()  # on the target, and on how the precision was chosen
    by: str | None = None
    groups: Sequence[Group] = ()
    provenance: Provenance | None = None
    checked: dict[str, str]
    worst: list[WorstFrame]
    pictures: Sheet | None = None
    auto: Sequence[Trial] = ()
    steps: StepChoice | None = None
    pooling: PoolingCost | None = None
    rescue: Rescue | None = None
    int8: Int8Gain | None = None
    compression: Compression | None = None
    skips: SkipCost | None = None

    @property
    def name(self) -> str:
        return f"{self.model}-{self.target}-{self.precision}"

    @property
    def missed(self) -> list[GateCheck]:
        return [check for check in self.checks if not check.passed]

    def with_check(self, check: GateCheck) -> "Report":
        changes = {"checks": [*self.checks, check], "passed": self.passed and check.passed}
        return self.model_copy(update=changes)

    def for_manifest(self) -> Parity:
        keys: dict[str, Any] = dict.fromkeys(Parity.model_fields, True)
        keys["checks"] = {"__all__": set(Check.model_fields)}
        return Parity.model_validate(self.model_dump(include=keys))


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
