"""The gate's report. It names frames, so it is written beside a bundle and never in it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal
from xml.etree import ElementTree

from ustk.folders import new_file
from ustk.progress import printable
from ustk.runtimes.errors import BadInput
from ustk.runtimes.manifest import Check, Parity, Precision, Record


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
    bundle: str | None = None
    checked: dict[str, str]
    worst: list[WorstFrame]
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


def check_junit_path(path: Path) -> None:
    """Only an earlier JUnit report may be overwritten."""
    if path.exists():
        with path.open("rb") as file:
            start = file.read(200)
        if start and b"<testsuite" not in start:
            raise BadInput(f"{path} exists and is not a JUnit report. Name another file.")


def write_junit(reports: Sequence[Report], path: Path) -> None:
    """A suite for each report, and a case for each check."""
    root = ElementTree.Element("testsuites")
    for report in reports:
        name, failures = printable(report.name), sum(not check.passed for check in report.checks)
        suite = ElementTree.SubElement(
            root, "testsuite", name=name, tests=str(len(report.checks)), failures=str(failures)
        )
        worst = "\n".join(["Worst frames:", *(printable(str(frame)) for frame in report.worst)])
        for check in report.checks:
            case = ElementTree.SubElement(suite, "testcase", classname=name, name=check.name)
            summary = (
                f"{check.value}, with a limit of {check.relation} {check.limit} "
                f"(evidence: {check.evidence}). {check.note}"
            )
            ElementTree.SubElement(case, "system-out").text = summary
            if not check.passed:
                ElementTree.SubElement(case, "failure", message=summary).text = worst
        ElementTree.SubElement(suite, "system-out").text = worst
    ElementTree.indent(root)
    with new_file(path) as draft:
        ElementTree.ElementTree(root).write(draft, encoding="utf-8", xml_declaration=True)
