"""Networks that users commonly bring, from the command line to gated bundles on every target.

It downloads their weights, and needs the `benchmarks` extra and USTK_DATA:
python benchmarks/own_networks.py [NAME...] [--work DIR]
What is in DIR already is only timed again.
"""

import json
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from harness import Row, run, save, ustk_json, zoo
from harness.zoo import NETWORKS
from harness.zoo_data import dataset

import ustk
from ustk.data.dataset import open_dataset
from ustk.data.variants import at_most
from ustk.parity.limits import agreement_of
from ustk.parity.report import Report
from ustk.runtimes.bundle import Bundle
from ustk.runtimes.manifest import read_manifest, write_manifest
from ustk.runtimes.timing import race

TARGETS, PRECISIONS = ("onnx", "openvino", "tensorrt", "coreml"), ("fp16", "int8")
STOCK, LEAST_PASSING = "NNCF tuned", 0.9
TIMED_FRAMES = 8


def imported(name: str, work: Path) -> Path:
    if not (model := work / "models" / name).exists():
        from harness.zoo_training import weights

        network = NETWORKS[name]
        mean, std = (",".join(map(str, each)) for each in network.scale)
        ustk_json(
            *("import", "model", f"{zoo.__file__}:{name}", "--weights", weights(name, work)),
            *("--task", network.task, "--size", "{}x{}".format(*network.size)),
            *("--mean", mean, "--std", std, "--labels", ",".join(network.labels)),
            *("--data", dataset(network.data, work), "-o", model),
        )
    return model


def checked(name: str, work: Path) -> list[dict[str, Any]]:
    """Each cell's result. One `ustk check` serves the targets that have none yet."""
    (folder := work / "exports" / name).mkdir(parents=True, exist_ok=True)
    results = [json.loads(path.read_text()) for path in sorted(folder.glob("bundles/*.json"))]
    done = Counter(result["target"] for result in results)
    if left := [target for target in TARGETS if done[target] < len(PRECISIONS)]:
        keys = {
            "models": [str(imported(name, work))],
            "data": str(dataset(NETWORKS[name].data, work)),
            "targets": left,
            "precisions": PRECISIONS,
        }
        lines = (f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
        (matrix := folder / "ustk.toml").write_text("".join(lines))
        command = [sys.executable, "-m", "ustk", "check", str(matrix), "--json"]
        results = [result for result in results if result["target"] not in left]
        results += json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)
    return sorted(results, key=lambda each: (TARGETS.index(each["target"]), each["precision"]))


def stock(name: str, work: Path) -> Report:
    """NNCF's int8 of the same graph and calibration frames, through the same gate."""
    if not (verdict := work / "exports" / name / f"{STOCK}.json").exists():
        from harness.contest import Contest

        from ustk.export.loader import open_saved
        from ustk.models.store import load_model
        from ustk.parity.gate import gate
        from ustk.parity.limits import Limits

        data = open_dataset(dataset(NETWORKS[name].data, work))
        contest = Contest(name, work / "exports", load_model(imported(name, work)).pipeline(), data)
        shutil.rmtree(folder := work / "exports" / name / STOCK, ignore_errors=True)
        write_manifest(manifest := contest.stock(STOCK, folder), folder)
        saved = open_saved(folder, manifest)
        report = gate(saved, contest.traced, contest.dataset.split("test"), Limits())
        verdict.write_text(report.model_dump_json())
    return Report.model_validate_json(verdict.read_bytes())


def figures(result: dict[str, Any]) -> Row:
    if "error" in result:
        return {"passed": False, "missed": [result["error"]]}
    report = Report.model_validate(result)
    check = agreement_of(report.checks)
    return {
        "passed": report.passed,
        "evidence": report.evidence,
        "metric": check and check.name,
        "agreement": check and check.value,
        "missed": [each.name for each in report.missed],
        "int8_share": report.int8 and report.int8.share,
    }


def timed(name: str, work: Path, results: list[dict[str, Any]]) -> dict[str, float]:
    """On one thread, taking turns. A cell that failed has no bundle, and a simulator no speed."""
    folder = work / "exports" / name / STOCK
    runners = {STOCK: Bundle(folder, read_manifest(folder), threads=1)}
    for each in results:
        if each["passed"] and each["evidence"] == "executed":
            runners[f"{each['target']} {each['precision']}"] = ustk.load(each["bundle"], threads=1)
    data = open_dataset(dataset(NETWORKS[name].data, work)).without_masks()
    samples = data.read_by(runners[STOCK].manifest.input).split("val")
    return race(runners, [sample.load().frame for sample in at_most(samples, TIMED_FRAMES)])


def main(names: list[str], work: Path) -> None:
    passed = []
    for name, results in [(name, checked(name, work)) for name in names]:
        cells = {f"{each['target']} {each['precision']}": figures(each) for each in results}
        passed += [cell["passed"] for cell in cells.values()]
        cells[STOCK] = figures(stock(name, work).model_dump())
        for cell, ms in timed(name, work, results).items():
            cells[cell]["ms"] = ms
        save("own-networks", {NETWORKS[name].title: cells}, "models")
    print(f"{sum(passed)} of {len(passed)} cells passed")
    sys.exit(sum(passed) < LEAST_PASSING * len(passed))


if __name__ == "__main__":
    run(main, NETWORKS, __doc__)
