"""Scores about the machine that a result was measured on."""

import os
import platform
import re
import sys
from importlib.metadata import PackageNotFoundError, packages_distributions, version
from pathlib import Path

import numpy as np


def cpu_name() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    named = cpuinfo.exists() and re.search(r"model name\s*: (.+)", cpuinfo.read_text())
    return named[1] if named else platform.processor() or platform.machine()


def cpu_features() -> list[str]:
    """The vector instructions that this process may use."""
    return np.show_config(mode="dicts")["SIMD Extensions"].get("found", [])


def builds_of(module: str) -> list[str]:
    """The packages that have installed it, as onnxruntime-gpu installs onnxruntime."""
    return sorted(set(packages_distributions().get(module, ())))


def version_of(package: str) -> str:
    """Or that of the build which is installed in its place."""
    try:
        return version(package)
    except PackageNotFoundError:
        return version(next(iter(builds_of(package)), package))


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def peak_memory_mb() -> float | None:
    """This process's peak resident memory, where the system reports it."""
    if sys.platform == "win32":
        return None
    if sys.platform == "linux":  # where ru_maxrss starts from the parent's
        [kilobytes] = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
        return int(kilobytes) * 1024 / 1e6
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
