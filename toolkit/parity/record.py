"""The gate's record, which travels in a bundle, and the caveats that go with its verdict."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ustk.parity.report import GateCheck, Report
from ustk.runtimes.errors import BadInput
from ustk.runtimes.manifest import Manifest
from ustk.runtimes.results import read_documents
from ustk.tasks.registry import metric_of

# Not in the manifest, where a runner older than 0.6.0 refuses any key that it does not know.
RECORD = "golden/record.json"
# What names no frame, file or group, and is the same whenever an export is repeated.
KEPT = {
    *("passed", "evidence", "data", "frames", "originals", "subjects", "confidence"),
    *("emulated_frames", "checks", "caveats", "provenance"),
}

PHANTOMS = "gated on phantoms alone, and not on real frames"
SIMULATED = "gated in a simulator, and not in the target's own runtime"
EMULATED = "gated in a simulator, with {count} of its frames emulated too, and not on a real {chip}"


def caveats_of(checks: Iterable[GateCheck], *, phantoms: bool, evidence: str) -> list[str]:
    loosened = (
        f"{check.name.partition(' (')[0]} was loosened to {check.limit:g}, "
        f"from its default of {check.default:.4g}"
        for check in checks
        if check.loosened
    )
    others = {PHANTOMS: phantoms, SIMULATED: evidence == "simulated"}
    return [*dict.fromkeys(loosened), *(text for text, holds in others.items() if holds)]


def verdict(passed: bool, caveats: Sequence[str], word: str = "passed") -> str:
    if not passed:
        return "FAILED"
    return f"{word} with caveats" if caveats else word


def write_record(report: Report, folder: Path) -> None:
    (path := folder / RECORD).parent.mkdir(exist_ok=True)
    record = report.model_dump(mode="json", include=KEPT)
    path.write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")


def record_of(folder: Path, manifest: Manifest) -> dict[str, Any]:
    """Of a bundle that has none, as much as its manifest tells."""
    if RECORD in manifest.files:
        return dict(read_documents(folder / RECORD)[0])
    parity = manifest.parity
    return with_caveats(parity.model_dump())


def with_caveats(report: dict[str, Any]) -> dict[str, Any]:
    """A stored verdict that lists no caveats, with those that its limits and evidence imply."""
    checks = [GateCheck.model_validate(check) for check in report["checks"]]
    for place, check in enumerate(checks):
        with suppress(BadInput):  # its limit is fixed
            default = metric_of(check.name).limit
            checks[place] = check.model_copy(update={"default": default})
    phantoms = report.get("data") == "phantoms"
    caveats = caveats_of(checks, phantoms=phantoms, evidence=report["evidence"])
    return report | {"checks": [check.model_dump() for check in checks], "caveats": caveats}
