"""`ustk distill`'s students in int8, beside NNCF's int8 of their teachers, on one OpenVINO thread.

It needs the `benchmarks` extra and USTK_DATA: python benchmarks/distillation.py [NAME] --work DIR
Whatever is in DIR already is not trained, built or scored again, and is only timed.
"""

import json
import subprocess
import sys
from pathlib import Path

from harness import Row, run, save

from ustk.data.dataset import open_dataset
from ustk.data.variants import at_most
from ustk.runtimes.bundle import Bundle
from ustk.runtimes.manifest import read_manifest
from ustk.runtimes.timing import race

GOALS = {"unet": 5, "lesion": 2}  # times the speed of NNCF
MOST_POINTS, ROUNDS, FRAMES = 1, 12, 24


def measured(name: str, work: Path) -> Row:
    folder = work / f"{name}-distilled"
    if not (scores := folder / "scores.json").exists():
        command = [sys.executable, "-m", "harness.distilling", name, str(work), str(GOALS[name])]
        subprocess.run(command, cwd=Path(__file__).parent, check=True)
    row, samples = json.loads(scores.read_text()), open_dataset(work / "lesions").split("test")
    bundles = {t: Bundle(folder / t, read_manifest(folder / t), threads=1) for t in row["tools"]}
    frames = [sample.load().frame for sample in at_most(samples, FRAMES)]
    times = race(bundles, frames, rounds=ROUNDS, count=FRAMES)
    ms, nncf_ms = times["student"], min(ms for tool, ms in times.items() if tool != "student")
    return row | {"tools": times, "ms": ms, "nncf_ms": nncf_ms, "ratio": nncf_ms / ms}


def main(names: list[str], work: Path) -> None:
    missed = []
    for name in names:
        save("distillation", {name: (row := measured(name, work))})
        print(
            said := f"{name}: {row['ratio']:.2f} times NNCF, Dice {row['difference']:+.2f} points"
        )
        if row["ratio"] < GOALS[name] or row["difference"] < -MOST_POINTS:
            missed.append(f"Missed by {said}")
    sys.exit("\n".join(missed) or None)


if __name__ == "__main__":
    run(main, GOALS, __doc__)
