"""`ustk export --compress` beside stock int8 of the same weights, on one thread.

It needs the `benchmarks` extra and USTK_DATA: python benchmarks/compression.py [NAME...] --work DIR
Whatever is in DIR already is not trained or built again, and is only timed.
"""

import json
import subprocess
import sys
from pathlib import Path

from harness import Row, public, run, save
from harness.compressed import CASES

from ustk.data.dataset import open_dataset
from ustk.data.variants import at_most
from ustk.runtimes.bundle import Bundle
from ustk.runtimes.manifest import read_manifest
from ustk.runtimes.timing import race

LEAST_AGREEMENT, ROUNDS, FRAMES = 0.985, 12, 24


def measured(name: str, work: Path) -> Row:
    case, folder = CASES[name], work / name
    if not all((folder / f"{tool}.json").exists() for tool in case.tools):
        command = [sys.executable, "-m", "harness.compressing", name, str(work)]
        subprocess.run(command, cwd=Path(__file__).parent, check=True)
    data = work / case.data if (work / case.data).exists() else public(case.data)
    frames = [
        s.load().frame for s in at_most(open_dataset(data).without_masks().split("test"), FRAMES)
    ]
    bundles = {t: Bundle(folder / t, read_manifest(folder / t), threads=1) for t in case.tools}
    times = race(bundles, frames, rounds=ROUNDS, count=FRAMES)
    return {t: json.loads((folder / f"{t}.json").read_text()) | {"ms": times[t]} for t in times}


def main(names: list[str], work: Path) -> None:
    missed = []
    for name in names:
        save("compression", {name: (row := measured(name, work))})
        case, ours = CASES[name], row[CASES[name].tools[0]]
        print(name, {tool: (round(each["ms"], 2), each["agreement"]) for tool, each in row.items()})
        if case.goal:
            ratio = min(each["ms"] for tool, each in row.items() if "NNCF" in tool) / ours["ms"]
            if ratio < case.goal or ours["missed"] or ours["agreement"] < LEAST_AGREEMENT:
                missed.append(
                    f"{name} is {ratio:.2f} times as fast as NNCF, at {ours['agreement']:.4f}"
                )
    sys.exit("\n".join(missed) or None)


if __name__ == "__main__":
    run(main, CASES, __doc__)
