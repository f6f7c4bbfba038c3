"""Every built-in model in int8, through the gate with five seeds, on each set of its anatomy.

It needs USTK_DATA: python benchmarks/false_alarms.py [MODEL...] [--work DIR]
There is no real spine set, so those two models are gated on phantoms.
"""

import sys
from pathlib import Path

from harness import Row, public, run, save

from ustk.data.dataset import Dataset, open_dataset
from ustk.deploy.loop import export_of
from ustk.deploy.options import ExportOptions, Settings
from ustk.export.loader import open_saved
from ustk.models.config import find_model
from ustk.parity.census import Census
from ustk.parity.gate import gate
from ustk.parity.limits import Limits, Rules, agreement_of
from ustk.parity.report import GateCheck, Report
from ustk.runtimes.manifest import read_manifest
from ustk.tasks.registry import metric_of

BREAST = ("breast", "busi", "uclm")
CAROTID = ("carotid", "carotid-cart", "carotid-handheld")
SETS = {
    "lesion": (*BREAST, "breast-normal"),
    **dict.fromkeys(("trust", "tisa-lesion"), BREAST),
    **dict.fromkeys(("carotid", "tisa-carotid"), CAROTID),
    "ddh": ("hip",),
    **dict.fromkeys(("spine", "tisa-spine"), ("phantoms",)),
}
SEEDS = 5


def reports(model: str, dataset: Dataset | None, work: Path, seeds: int = SEEDS) -> list[Report]:
    """The export's own, and then the same files' under other seeds of the augmentation."""
    settings = Settings(work, "int8", keep_failed=work, threads=1)
    with export_of(find_model(model), ExportOptions(), dataset, settings) as job:
        first = job.to("openvino")
        folder = Path(first.bundle or work / f"{first.name}-failed")
        saved = open_saved(folder, read_manifest(folder), threads=1)
        test = Census(job.dataset.split("test"))
        job.traced.reference = job.traced.twin  # PyTorch's answers, in half of its time
        others = (Rules(seed=seed) for seed in range(1, seeds))
        return [first, *(gate(saved, job.traced, test, Limits(), rules) for rules in others)]


def used(check: GateCheck) -> float:
    metric = metric_of(check.name)
    return metric.error(check.value or 0) / metric.error(check.limit)


def row_of(found: list[Report]) -> Row:
    checks = [check for report in found for check in report.checks]
    tightest = max((check for check in checks if check.bound is not None), key=used)
    mains = [check for report in found if (check := agreement_of(report.checks))]
    return {
        "passed": sum(report.passed for report in found),
        "seeds": len(found),
        "metric": mains[0].name,
        "agreement": min(check.value or 0 for check in mains),
        "tightest": tightest.name,
        "used": used(tightest),
        "missed": sorted({check.name for check in checks if not check.passed}),
    }


def main(models: list[str], work: Path) -> None:
    rows = {}
    for model, name in [(each, name) for each in models for name in SETS[each]]:
        dataset = None if name == "phantoms" else open_dataset(public(name))
        rows[f"{model} on {name}"] = row = row_of(reports(model, dataset, work / name))
        print(model, name, row, flush=True)
        save("false-alarms", rows)
    sys.exit("\n".join(f"{name} failed" for name, row in rows.items() if row["missed"]) or None)


if __name__ == "__main__":
    run(main, SETS, __doc__)
