"""`lesion` in PyTorch eager and in each CPU runtime, side by side, and what an export costs.

Run it on an idle Linux machine: python benchmarks/speed.py
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from rich.console import Console
from rich.table import Table

import ustk
from ustk.runtimes.host import cpu_name, usable_cores
from ustk.runtimes.selftest import golden_frames
from ustk.runtimes.timing import Runner, race

BUNDLES = [(target, p) for target in ("openvino", "onnx") for p in ("int8", "fp32")]
GOALS = {"pytorch eager": 4.0, "openvino fp32": 1.8}
MAX_EXPORT_MB = 2000


def export(target: str, precision: str, folder: str) -> tuple[float, float]:
    """The seconds and peak megabytes of one `ustk export`."""
    options = ["--target", target, "--precision", precision, "-o", folder]
    start = perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "ustk", "export", "lesion", *options], stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"the export to {target} {precision} failed")
    return perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def main() -> None:
    with TemporaryDirectory() as folder:
        costs = {f"{target} {p}": export(target, p, folder) for target, p in BUNDLES}
        # Not before the exports: a child process starts with its parent's peak memory.
        from ustk.models.config import find_model
        from ustk.models.store import load_model

        bundles = {f"{t} {p}": ustk.load(Path(folder, f"lesion-{t}-{p}")) for t, p in BUNDLES}
        frames = list(golden_frames(bundles["openvino int8"]))
        runners: dict[str, Runner] = {
            **bundles,
            "pytorch eager": load_model(find_model("lesion")).pipeline(),
        }
        times = race(runners, frames, rounds=20, count=40)

    ratios = {name: ms / times["openvino int8"] for name, ms in times.items()}
    table = Table("Runtime", "Median ms", "x openvino int8", "Export s", "Export MB")
    table.title = f"{cpu_name()}, {usable_cores()} cores"
    for name, ms in times.items():
        cost = [f"{value:.0f}" for value in costs.get(name, ())]
        table.add_row(name, f"{ms:.2f}", f"{ratios[name]:.2f}", *cost)
    Console().print(table)

    missed = [
        f"{goal} times as fast as {name}" for name, goal in GOALS.items() if ratios[name] < goal
    ]
    missed += [f"memory of {name}" for name, (_, mb) in costs.items() if mb >= MAX_EXPORT_MB]
    if missed:
        sys.exit(f"missed: {', '.join(missed)}")


if __name__ == "__main__":
    main()
