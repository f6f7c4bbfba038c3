"""Each paper-size model to every target: of an aligner, one step and its detector.

The weights are seeded and untrained, so raw stage outputs are compared and no bundle is kept.
It needs 16 GB: python benchmarks/paper_size.py [FAMILY...] [PRECISION...] [TARGET...]
"""

import sys
from collections.abc import Iterable
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import TypeVar, get_args

from harness import Row, save
from harness.untrained import CONFIGS, frames, untrained

from ustk.export.loader import open_saved
from ustk.export.tracing import TracedPipeline
from ustk.export.writer import write_stages
from ustk.runtimes.contract import DEFAULT_TARGETS
from ustk.runtimes.host import peak_memory_mb
from ustk.runtimes.manifest import Precision
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import run_stages
from ustk.runtimes.selftest import relative_error

MAX_MB = 16_000
CALIBRATION_FRAMES = 6

Choice = TypeVar("Choice")


def convert(traced: TracedPipeline, target: str, precision: Precision, frame: Frame) -> Row:
    expected = next(iter(traced.reference(frame).values()))  # with no skips
    with TemporaryDirectory() as scratch:
        start, folder = perf_counter(), Path(scratch, "stages")
        saved = open_saved(folder, write_stages(traced, target, precision, folder))
        actual = run_stages(saved.steps, traced.pipeline.inputs(frame), skips=False)
    errors = {name: relative_error(actual[name], expected[name]) for name in traced.pipeline.probes}
    cost = {"seconds": perf_counter() - start, "peak_mb_so_far": peak_memory_mb()}
    return {"evidence": saved.evidence, "errors": errors, **cost}


def main(families: list[str], precisions: list[Precision], targets: list[str]) -> None:
    for family in families:
        model = untrained(family)
        size = {"parameters": sum(each.numel() for each in model.network.parameters())}
        traced = TracedPipeline(model.pipeline())
        *calibration, frame = frames(traced.pipeline.phantom, CALIBRATION_FRAMES + 1)
        if "int8" in precisions:
            traced.calibrate(calibration)
        for target, precision in product(targets, precisions):
            row = size | convert(traced, target, precision, frame)
            print(family, target, precision, row, flush=True)
            save("paper-size", {f"{family} {target} {precision}": row})
    sys.exit((peak_memory_mb() or 0) > MAX_MB)


def named(choices: Iterable[Choice]) -> list[Choice]:
    return [choice for choice in choices if choice in sys.argv]


if __name__ == "__main__":
    main(
        named(CONFIGS) or list(CONFIGS),
        named(get_args(Precision)) or ["fp32"],
        named(DEFAULT_TARGETS) or list(DEFAULT_TARGETS),
    )
