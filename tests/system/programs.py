"""The C++ programs that tests/system/Makefile builds."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np

BUILDS = Path(__file__).parents[2] / "build/device"
LEAKS = Path(__file__).with_name("leaks.supp")


def call(build, program, *words, code=0, under=(), stdin=None, env=None):
    """Run a program, and require its exit code. A sanitizer's finding exits 99."""
    env = (env or os.environ) | dict.fromkeys(("ASAN_OPTIONS", "UBSAN_OPTIONS"), "exitcode=99")
    env["LSAN_OPTIONS"] = f"suppressions={LEAKS}:print_suppressions=0"
    env["TBB_ENABLE_SANITIZERS"] = "1"  # or OpenVINO's threads load in a way that they refuse
    command = [*under, BUILDS / build / program, *map(str, words)]
    done = subprocess.run(command, input=stdin, capture_output=True, env=env, timeout=600)
    errors = done.stderr.decode(errors="replace")
    assert done.returncode in np.atleast_1d(code), errors + done.stdout.decode()
    return done.stdout.decode() or errors


def tool(*words, build="release", **options):
    return call(build, "ustk-device", *words, **options)


def tool_json(*words, **options):
    return json.loads(tool(*words, "--json", **options))


def outputs(folder, frame, *names, build="release", **options):
    words = folder, *frame.shape[1::-1], *names
    lines = call(build, "ustk-example", *words, stdin=frame.tobytes(), **options).splitlines()
    return [np.array(line.split(), np.float32) for line in lines]
