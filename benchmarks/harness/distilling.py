"""One teacher through `ustk distill`, `export` and `compare`, and through NNCF.

python -m harness.distilling NAME WORK GOAL leaves a bundle for each tool in WORK/NAME-distilled,
and scores.json. It carries on from whatever is there.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from harness import Row, ustk_json, zoo, zoo_data
from harness.contest import Contest
from harness.zoo_training import weights
from ustk.data.dataset import open_dataset
from ustk.models.config import find_model
from ustk.models.store import load_model
from ustk.runtimes.manifest import write_manifest

NNCF = ("NNCF tuned", "NNCF defaults")


def teacher_of(name: str, work: Path, data: Path) -> Path:
    if name not in zoo.NETWORKS:
        return find_model(name)
    network, folder = zoo.NETWORKS[name], work / f"{name}-teacher"
    if not folder.exists():
        mean, std = (",".join(map(str, each)) for each in network.scale)
        words: list[object] = [
            "--size",
            "{}x{}".format(*network.size),
            "--mean",
            mean,
            "--std",
            std,
        ]
        words += ["--task", network.task, "--weights", weights(name, work), "--data", data]
        ustk_json("import", "model", f"{zoo.__file__}:{name}", *words, "-o", folder)
    return folder


def taught(teacher: Path, data: Path, speedup: str, student: Path) -> Row:
    """`seconds` are the processor's, and leave out whatever came before a resumption."""
    if not (record := student.with_suffix(".json")).exists():
        words, start = ["--data", data, "--speedup", speedup, "-o", student], os.times()
        metrics = ustk_json("distill", teacher, *words, "--resume")
        seconds = sum(os.times()[2:4]) - sum(start[2:4])
        record.write_text(json.dumps(metrics | {"model": student.name, "seconds": seconds}))
    return json.loads(record.read_text())


def main(name: str, work: Path, speedup: str) -> None:
    data, folder = zoo_data.dataset("lesions", work), work / f"{name}-distilled"
    teacher, student = teacher_of(name, work, data), work / f"{name}-student"
    on_val = taught(teacher, data, speedup, student)
    if missing := [tool for tool in NNCF if not (folder / tool / "manifest.json").exists()]:
        contest = Contest(folder.name, work, load_model(teacher).pipeline(), open_dataset(data))
        for tool in missing:
            shutil.rmtree(folder / tool, ignore_errors=True)
            write_manifest(contest.stock(tool, folder / tool), folder / tool)
    if not (bundle := folder / "student").exists():
        words = ["--target=openvino", "--precision=int8", "--threads=1", "--data", data]
        [report] = ustk_json("export", student, *words, "-o", folder / "bundles")
        Path(report["bundle"]).rename(bundle)

    words = ["compare", teacher, bundle, "--data", data, "--by=set", "--threads=1", "--json"]
    done = subprocess.run([sys.executable, "-m", "ustk", *map(str, words)], stdout=subprocess.PIPE)
    verdict = json.loads(done.stdout)  # it exits 1 if the bound is past the margin
    checks = json.loads((bundle / "manifest.json").read_text())["parity"]["checks"]
    row = verdict["labels"] | {
        "tools": ["student", *NNCF],
        "agreement": verdict["agreement"]["mask_dice"],
        "int8_agreement": next(c["value"] for c in checks if c["name"] == "mask_dice"),
        "compare_passed": verdict["passed"],
        "by_set": {group["name"]: group["difference"] for group in verdict["groups"]},
        "accepted": [verdict[side]["accepted"] for side in "ab"],
        "minutes": on_val["seconds"] / 60,
        "val": on_val,
    }
    (folder / "scores.json").write_text(json.dumps(row))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), sys.argv[3])
