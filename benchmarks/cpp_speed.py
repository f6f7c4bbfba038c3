"""The C++ runner beside the Python one, on the same bundles and the same runtime libraries.

On an idle machine, after `make test-system`: python benchmarks/cpp_speed.py BUNDLE...
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np

from ustk.runtimes.host import cpu_name, usable_cores

RUNNERS = {
    "Python": [sys.executable, "-m", "ustk"],
    "C++": [str(Path(__file__).parents[1] / "build/device/release/ustk-device")],
}
ROUNDS, FRAMES = 7, 70
DIGITS = {"p50_ms": 2, "load_ms": 0, "peak_memory_mb": 0}


def measure(bundle: str) -> dict[str, dict[str, float]]:
    """They take turns. The lower quartile of the rounds leaves out a shared machine's stalls."""
    rounds: dict[str, list[dict[str, float]]] = {name: [] for name in RUNNERS}
    for _ in range(ROUNDS):
        for name, program in RUNNERS.items():
            command = [*program, "bench", bundle, f"--frames={FRAMES}", "--json"]
            rounds[name] += json.loads(subprocess.check_output(command))
    return {
        name: {key: float(np.quantile([result[key] for result in results], 0.25)) for key in DIGITS}
        for name, results in rounds.items()
    }


def main(bundles: list[str]) -> None:
    print(f"{cpu_name()}, {usable_cores()} cores. Each pair is Python, then C++.\n")
    print("| Bundle | p50 ms | C++ over Python | Load ms | Memory MB |\n|---|---|---|---|---|")
    slower = []
    for bundle in bundles:
        python, cpp = measure(bundle).values()
        ratio = cpp["p50_ms"] / python["p50_ms"]
        times, loads, memory = (f"{python[k]:.{d}f}, {cpp[k]:.{d}f}" for k, d in DIGITS.items())
        print(f"| `{Path(bundle).name}` | {times} | {ratio:.2f} | {loads} | {memory} |", flush=True)
        slower += [bundle] * (ratio > 1)
    sys.exit(f"C++ is slower on: {', '.join(slower)}" if slower else None)


if __name__ == "__main__":
    main(sys.argv[1:])
