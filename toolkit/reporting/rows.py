"""Reading results from files and folders, and joining those that are of one bundle."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from ustk.data.frames import SHEET_SUFFIX
from ustk.parity.limits import agreement_of
from ustk.parity.record import record_of, with_caveats
from ustk.parity.report import Compression, GateCheck, Group, Provenance, Sheet, WorstFrame
from ustk.progress import printable, status
from ustk.runtimes.errors import BadInput
from ustk.runtimes.manifest import MANIFEST, Evidence, read_manifest
from ustk.runtimes.results import OfBundle, OnDevice, Result, Timing, parsed, read_documents

MAX_RESULTS = 2000
PRECISIONS = {"fp32": 0, "fp16": 1, "int8": 2}


class Judged(OfBundle):
    passed: bool
    evidence: Evidence
    checks: list[GateCheck]
    caveats: tuple[str, ...] = ()

    @property
    def missed(self) -> list[GateCheck]:
        return [check for check in self.checks if not check.passed]


class SelfTest(Judged, OnDevice):
    pass


class Gate(Judged):
    device: str | None = None
    data: str | None
    dataset: str | None = None
    frames: int
    originals: int
    subjects: int | None = None
    confidence: float | None = None
    by: str | None = None
    groups: tuple[Group, ...] = ()
    provenance: Provenance | None = None
    compression: Compression | None = None
    worst: tuple[WorstFrame, ...] = ()
    pictures: Sheet | None = None
    found_in: Path | None = None  # a bundle's own record is in no folder of reports

    @property
    def agreement(self) -> GateCheck | None:
        return agreement_of(self.checks)

    @property
    def on(self) -> str:
        return self.dataset or ("phantoms" if self.data == "phantoms" else "the user's frames")


class Stopped(OfBundle):
    error: str


class Score(Result):
    model: str
    runtime: str
    split: str
    dice: float | None = None
    worst_class_dice: float | None = None
    closeness: float | None = None
    f1: float | None = None
    accuracy: float | None = None
    auc: float | None = None
    accepted: float | None = None


# Each kind by a key that only it has, with the command that prints it.
KINDS: dict[str, tuple[type[Result], str]] = {
    "p50_ms": (Timing, "bench"),
    "originals": (Gate, "export or parity"),
    "checks": (SelfTest, "verify"),
    "error": (Stopped, "check"),
    "runtime": (Score, "eval"),
}


@dataclass
class Row:
    """All that is known of one bundle."""

    bundle: OfBundle
    gates: list[Gate] = field(default_factory=list)
    self_tests: list[SelfTest] = field(default_factory=list)
    timings: list[Timing] = field(default_factory=list)
    errors: list[Stopped] = field(default_factory=list)

    @property
    def caveats(self) -> list[str]:
        return [caveat for each in (*self.gates, *self.self_tests) for caveat in each.caveats]

    @property
    def failed(self) -> bool:
        return bool(self.errors) or not all(t.passed for t in (*self.gates, *self.self_tests))


def _of_bundle(folder: Path) -> Gate:
    manifest = read_manifest(folder)
    names = {key: getattr(manifest, key) for key in OfBundle.model_fields}
    return Gate.model_validate(record_of(folder, manifest) | names)


def _of_document(document: Mapping[str, Any], path: Path) -> Result | None:
    for key, (kind, command) in KINDS.items():
        if key in document:
            result = parsed(kind, {**document, "found_in": path.parent}, path, command)
            if isinstance(result, Gate) and "caveats" not in document:
                return Gate.model_validate(with_caveats(result.model_dump()))
            return result
    return None


def _read(path: Path, *, named: bool = True) -> Iterator[Result]:
    if path.name == MANIFEST or (path / MANIFEST).is_file():
        yield _of_bundle(path if path.is_dir() else path.parent)
    elif path.is_dir():
        for inner in sorted(path.iterdir()):
            wanted = not inner.is_symlink() if inner.is_dir() else inner.suffix.lower() == ".json"
            if wanted and not inner.name.startswith("."):
                yield from _read(inner, named=False)
    elif not path.name.endswith(SHEET_SUFFIX):  # which a shell's * brings along
        results = [_of_document(document, path) for document in read_documents(path)]
        yield from filter(None, results)
        if not all(results):
            cause = f"{path} is not a result of export, parity, check, verify, bench or eval"
            if named:
                raise BadInput(cause)
            status.print(printable(f"{cause}, and is left out"))


def read_results(paths: Iterable[Path]) -> list[Result]:
    """One that is given twice counts once."""
    results: dict[str, Result] = {}
    for path in paths:
        found = list(islice(_read(path), MAX_RESULTS + 1))
        if path.is_dir() and not found:
            raise BadInput(f"{path} holds no result and no bundle")
        if len(results) + len(found) > MAX_RESULTS:
            raise BadInput(f"{path}: a report takes at most {MAX_RESULTS:,} results")
        for result in found:
            results.setdefault(ascii(result.model_dump(exclude={"found_in"})), result)
    if not results:
        raise BadInput("none of these files is a result")
    return list(results.values())


def rows_of(results: Iterable[Result]) -> list[Row]:
    groups: dict[tuple[str, str, int, str], list[OfBundle]] = defaultdict(list)
    for r in results:
        if isinstance(r, OfBundle):
            groups[r.model, r.target, PRECISIONS.get(r.precision, 3), r.fingerprint].append(r)
    rows = []
    for _, group in sorted(groups.items()):
        gates = [each for each in group if isinstance(each, Gate)]
        # A bundle repeats its export's report, without the frames.
        told = [gate.checks for gate in gates if gate.found_in]
        rows.append(
            Row(
                group[0],
                [gate for gate in gates if gate.found_in or gate.checks not in told],
                [each for each in group if isinstance(each, SelfTest)],
                [each for each in group if isinstance(each, Timing)],
                [each for each in group if isinstance(each, Stopped)],
            )
        )
    return rows
