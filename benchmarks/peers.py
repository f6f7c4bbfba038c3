"""ustk beside the stock tools, on every built-in model and on paper-size TRUST and DDH.

It needs the `benchmarks` extra, Linux, an idle machine, and USTK_DATA for breast and carotid:
python benchmarks/peers.py [MODEL...] [--work DIR] [--chart FILE.png]
Conversions that are in DIR already are kept, and only timed again.
"""

import argparse
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory
from timeit import timeit
from typing import Any
from unittest.mock import patch

import numpy as np
from entrants import EAGER, MODELS, OURS, UNTRAINED, dataset_of, pipeline_of
from peak import peak_load
from peers_table import print_results, save_chart
from timing import interleaved_ms

from ustk.data.variants import at_most
from ustk.export.pipeline import Pipeline
from ustk.runtimes.bundle import Bundle, load
from ustk.runtimes.host import cpu_name, usable_cores
from ustk.runtimes.manifest import read_manifest
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import run_stages
from ustk.runtimes.timing import Runner, frames_per_second, split_ms

HERE, PEAK, BEST = Path(__file__).parent, "peak", "ustk openvino"
LOADS = 3  # two loads of one file can differ by 5%, for as long as they last
Row = dict[str, Any]

# In a new process.
MEMORY = """
import sys, numpy, pathlib
from ustk.runtimes.host import peak_memory_mb
{load}
for _ in range(3): model.pool(numpy.zeros((300, 400), numpy.uint8))
print(peak_memory_mb())
"""
LOAD_EAGER = "import entrants; model = entrants.pipeline_of(sys.argv[1])"
LOAD_FILES = (
    "from ustk.runtimes.bundle import Bundle, read_manifest; folder = pathlib.Path(sys.argv[1])\n"
    "model = Bundle(folder, read_manifest(folder))"
)


def convert(models: list[str], work: Path) -> None:
    """A model on each core, so every tool's export time is that of one core."""
    cores = SimpleQueue[int]()
    for core in os.sched_getaffinity(0):
        cores.put(core)

    def on_a_free_core(model: str) -> None:
        core = cores.get()
        command = ["taskset", "-c", str(core), sys.executable, HERE / "convert_and_gate.py"]
        try:
            subprocess.run([*command, model, work], stdout=sys.stderr, check=True)
        finally:
            cores.put(core)

    with ThreadPoolExecutor(usable_cores()) as workers:
        list(workers.map(on_a_free_core, models))


def peak_memory_mb(loading: str, subject: object) -> float:
    command = [sys.executable, "-c", MEMORY.format(load=loading), str(subject)]
    return float(subprocess.check_output(command, cwd=HERE))


def runner_facts(folder: Path, frames: list[Frame]) -> Row:
    """What lies around the stages, what lanes gain, and what the cache saves."""
    with TemporaryDirectory() as cache, patch.dict(os.environ, USTK_CACHE=cache):
        first_ms, again_ms = (1000 * timeit(lambda: load(folder), number=1) for _ in range(2))
        plain, lanes = load(folder), load(folder, throughput=True)
    rows = []
    for _ in range(7):
        rates = [frames_per_second(each, frames, 2 * len(frames)) for each in (lanes, plain)]
        resize_ms, stage_ms, runner_ms = split_ms(plain, frames, 2 * len(frames))
        rows.append([runner_ms / sum(stage_ms), resize_ms / sum(stage_ms), rates[0] / rates[1]])
    shares = dict(zip(("runner", "resize", "lanes"), np.median(rows, axis=0).tolist(), strict=True))
    return shares | {"first_ms": first_ms, "again_ms": again_ms}


def mean_work(pipeline: Pipeline, by_stage: list[int], frames: list[Frame]) -> float:
    """Multiply-accumulates for a frame, in the stages that it runs."""
    done: list[int] = []
    steps = [
        (wiring, lambda inputs, stage=stage, work=work: done.append(work) or stage(inputs))
        for (wiring, stage), work in zip(pipeline.steps, by_stage, strict=True)
    ]
    for frame in frames:
        run_stages(steps, pipeline.inputs(frame))
    return sum(done) / len(frames)


def measure(model: str, work: Path, peak: tuple[Runner, int]) -> dict[str, Row]:
    folder, pipeline = work / model, pipeline_of(model)
    count, rounds = (2, 5) if model in UNTRAINED else (15, 4 if "tisa" in model else 9)
    samples = at_most(dataset_of(model, pipeline, work).split("test"), count)
    frames = [sample.load().frame for sample in samples]
    tools = [path.name for path in sorted(folder.iterdir()) if (path / "manifest.json").exists()]
    rows = {EAGER: {}} | {t: json.loads((folder / f"{t}.json").read_text()) for t in tools}

    def timed() -> dict[str, float]:
        own: dict[str, Runner] = {t: Bundle(folder / t, read_manifest(folder / t)) for t in tools}
        return interleaved_ms(own | {EAGER: pipeline, PEAK: peak[0]}, frames, rounds)

    loads = [timed() for _ in range(LOADS)]
    times = {tool: float(np.mean([each[tool] for each in loads])) for tool in loads[0]}
    rate = peak[1] / times[PEAK]
    needed = mean_work(pipeline, json.loads((folder / "work.json").read_text()), frames)
    for tool, row in rows.items():
        subject = (LOAD_EAGER, model) if tool == EAGER else (LOAD_FILES, folder / tool)
        row |= {"ms": times[tool], "memory_mb": peak_memory_mb(*subject)}
        row |= {"peak_share": needed / times[tool] / rate, "peak_gmacs": rate / 1e6}
    if model not in UNTRAINED:
        rows[BEST]["around"] = runner_facts(folder / BEST, frames)
    return rows


def misses(model: str, rows: dict[str, Row]) -> list[str]:
    best = min(rows[tool]["ms"] for tool in OURS)
    peers = {tool: row for tool, row in rows.items() if tool not in (EAGER, *OURS)}
    found = [
        f"{tool} is over 5% faster on {model}"
        for tool, row in peers.items()
        if (row["report"]["passed"] or model in UNTRAINED) and 1.05 * row["ms"] < best
    ]
    gains = (
        {}
        if model in UNTRAINED
        else {EAGER: 4} | ({"OpenVINO fp32": 1.8} if model == "lesion" else {})
    )
    found += [
        f"{model} is under {gain} times as fast as {tool}"
        for tool, gain in gains.items()
        if rows[tool]["ms"] < gain * best
    ]
    heavy = rows[BEST].get("around", {}).get("runner", 0) > 0.05
    return found + [f"the runner adds over 5% to {model}"] * heavy


def main(models: list[str], work: Path, chart: Path | None) -> None:
    convert(models, work)
    peak = peak_load(work)
    results = {model: measure(model, work, peak) for model in models}
    (work / "results.json").write_text(json.dumps(results))
    print(f"{cpu_name()}, {usable_cores()} cores")
    print_results(results)
    if chart:
        save_chart(results, chart)
    sys.exit("\n".join(miss for item in results.items() for miss in misses(*item)) or None)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=MODELS)
    parser.add_argument("--work", type=Path)
    parser.add_argument("--chart", type=Path)
    asked = parser.parse_args()
    with TemporaryDirectory() as scratch:
        main(asked.models, (asked.work or Path(scratch)).resolve(), asked.chart)
