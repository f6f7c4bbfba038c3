"""Measurements of bundles: python benchmarks/runners.py {cpp,kotlin,self-test} BUNDLE...

`cpp` times the C++ runner beside the Python one. It needs `make test-system` and an idle machine.
`kotlin` times a frame through Kotlin beside one through C. It needs `make test-mobile`.
`self-test` counts how often `ustk verify` notices one zeroed filter in an ONNX bundle.
"""

import argparse
import json
import shutil
import subprocess
import sys
from collections import defaultdict
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
from harness import Row, save
from onnx.numpy_helper import from_array, to_array

from ustk import Bundle, load
from ustk.runtimes.manifest import hash_files, read_manifest
from ustk.runtimes.selftest import golden_frames, verify

BUILDS = Path(__file__).parents[1] / "build"
PROGRAMS = {
    "python": [sys.executable, "-m", "ustk"],
    "cpp": [str(BUILDS / "device/release/ustk-device")],
}
ROUNDS, FRAMES, FILTERS_PER_LAYER = 7, 70, 4


def cpp(bundle: Path) -> Row:
    """They take turns. The lower quartile of the rounds leaves out a shared machine's stalls."""
    rounds, words = defaultdict(list), ["bench", str(bundle), f"--frames={FRAMES}", "--json"]
    for _, (name, program) in product(range(ROUNDS), PROGRAMS.items()):
        [result] = json.loads(subprocess.check_output(program + words))
        for key in ("p50_ms", "load_ms", "peak_memory_mb"):
            rounds[f"{name}_{key}"].append(result[key])
    return {key: float(np.quantile(values, 0.25)) for key, values in rounds.items()}


def kotlin(bundle: Path) -> Row:
    """Both run the golden frames, in turns, in one process and on one thread."""
    frames = golden_frames(load(bundle))
    with TemporaryDirectory() as scratch:
        (file := Path(scratch, "frames")).write_bytes(frames.tobytes())
        options = {"frame": file, "height": frames.shape[1], "width": frames.shape[2]}
        options |= {"turns": 3 * ROUNDS, "frames": FRAMES}
        jars = f"{BUILDS}/mobile/ustk.jar:{BUILDS}/mobile/caller.jar"
        java = ["java", f"-Djava.library.path={BUILDS}/mobile/jni", "-cp", jars, "CallerKt"]
        words = ["race", str(bundle), *(f"{key}={value}" for key, value in options.items())]
        turns = json.loads(subprocess.check_output(java + words))
    ratio = np.median(np.divide(turns["kotlin_ms"], turns["c_ms"]))
    return {key: float(np.median(times)) for key, times in turns.items()} | {"ratio": float(ratio)}


def self_test(source: Path) -> Row:
    """The hashes are repaired, or they would catch every change first."""
    manifest, rng, caught = read_manifest(source), np.random.default_rng(0), []
    model = onnx.load(source / (file := manifest.stages[0].file))
    with TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(source, Path(scratch, "bundle")))
        for tensor in (each for each in model.graph.initializer if len(each.dims) == 4):
            whole = to_array(tensor)
            for index in rng.choice(len(whole), FILTERS_PER_LAYER, replace=False):
                damaged = whole.copy()
                damaged[index] = 0
                tensor.CopyFrom(from_array(damaged, tensor.name))
                onnx.save(model, folder / file)
                bundle = Bundle(folder, manifest.model_copy(update={"files": hash_files(folder)}))
                caught.append(not all(check.passed for check in verify(bundle)))
            tensor.CopyFrom(from_array(whole, tensor.name))
    return {"filters": len(caught), "caught": sum(caught)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    measures = {"cpp": cpp, "kotlin": kotlin, "self-test": self_test}
    parser.add_argument("what", choices=measures)
    parser.add_argument("bundles", nargs="+", type=Path)
    asked = parser.parse_args()
    save(asked.what, {each.name: measures[asked.what](each) for each in asked.bundles})
