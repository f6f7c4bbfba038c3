"""Latency, from a frame in memory to its results."""

from array import array
from collections import deque
from collections.abc import Callable, Hashable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter
from typing import Any, TypeVar

import numpy as np

from ustk.runtimes import power
from ustk.runtimes.bundle import Bundle, load
from ustk.runtimes.contract import runtime_for, to_the_end
from ustk.runtimes.host import peak_memory_mb
from ustk.runtimes.manifest import MANIFEST, read_manifest
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import Graph, Tensors, run_stages
from ustk.runtimes.selftest import golden_frames

WARM_UP, FRAMES, WINDOWS = 5, 500, 10
LONGEST_SECONDS = 3600

Name = TypeVar("Name", bound=Hashable)
Runner = Callable[[Frame], object]


def latencies_ms(run: Runner, frames: Sequence[Frame], count: int) -> list[float]:
    times = []
    for frame in islice(cycle(frames), count):
        start = perf_counter()
        run(frame)
        times.append(1000 * (perf_counter() - start))
    return times


def race(
    runners: Mapping[Name, Runner],
    frames: Sequence[Frame],
    *,
    rounds: int = 5,
    count: int = 8,
    quantile: float = 0.5,
) -> dict[Name, float]:
    """Median milliseconds of each runner. They take turns, so that drift hits all alike."""
    times: dict[Name, list[float]] = {name: [] for name in runners}
    for _ in range(rounds):
        for name, run in runners.items():
            # The first frames of a turn meet cold caches and the last runner's spinning threads.
            times[name] += latencies_ms(run, frames, count + count // 4)[count // 4 :]
    return {name: float(np.quantile(values, quantile)) for name, values in times.items()}


def split_ms(
    bundle: Bundle, frames: Sequence[Frame], count: int
) -> tuple[float, list[float], float]:
    """Mean time per frame in the resize, in each stage with its repeats and skips, and between."""
    stages, resizing, running = [0.0] * len(bundle.steps), 0.0, 0.0

    def timed(index: int, graph: Graph) -> Graph:
        def run(inputs: Tensors) -> Tensors:
            start = perf_counter()
            outputs = graph(inputs)
            stages[index] += perf_counter() - start
            return outputs

        return run

    steps = [
        (wiring, timed(i, to_the_end(graph))) for i, (wiring, graph) in enumerate(bundle.steps)
    ]
    for frame in islice(cycle(frames), count):
        start = perf_counter()
        inputs = bundle.manifest.input.tensors(frame)
        resized = perf_counter()
        run_stages(steps, inputs, keep=bundle.manifest.outputs)
        resizing, running = resizing + resized - start, running + perf_counter() - resized
    scale = 1000 / count
    return scale * resizing, [scale * each for each in stages], scale * (running - sum(stages))


def frames_per_second(bundle: Bundle, frames: Sequence[Frame], count: int) -> float:
    start = perf_counter()
    deque(bundle.map(islice(cycle(frames), count)), maxlen=0)
    return count / (perf_counter() - start)


def sustained(
    run: Runner, frames: Sequence[Frame], seconds: float
) -> tuple[Sequence[float], dict[str, Any]]:
    """Runs without a pause, so that the device heats up. Each frame's time, and how they drift."""
    times, turns, spent = array("f"), cycle(frames), 0.0
    windows: list[dict[str, Any]] = []
    for number in range(1, WINDOWS + 1):
        first, start_s = len(times), spent
        while len(times) == first or spent < seconds * number / WINDOWS:
            times.extend(latencies_ms(run, [next(turns)], 1))
            spent += times[-1] / 1000
        windows.append(
            {
                "start_s": start_s,
                "frames": len(times) - first,
                **{f"p{rank}_ms": float(np.percentile(times[first:], rank)) for rank in (50, 95)},
                "clocks_mhz": power.clocks_mhz(),
                "temperature_c": power.temperature_c(),
            }
        )
    return times, {
        "duration_s": spent,
        "slowdown": windows[-1]["p50_ms"] / windows[0]["p50_ms"] - 1,
        "power_mode": power.power_mode(),
        "windows": windows,
    }


def _measure(
    folder: Path,
    device: str | None,
    threads: int | None,
    count: int,
    seconds: float | None,
    throughput: bool,
) -> dict[str, Any]:
    runtime_for(read_manifest(folder).target).devices()  # starting the library is not load time
    start = perf_counter()
    bundle = load(folder, device=device, threads=threads, throughput=throughput)
    load_ms = 1000 * (perf_counter() - start)

    manifest, frames = bundle.manifest, list(golden_frames(bundle))
    first_frame_ms = latencies_ms(bundle, frames, WARM_UP * bundle.streams)[0]
    times, drift = (
        sustained(bundle, frames, seconds) if seconds else (latencies_ms(bundle, frames, count), {})
    )
    count = len(times)
    fps = frames_per_second(bundle, frames, count) if throughput else 1000 / float(np.mean(times))
    resize_ms, stage_ms, runner_ms = split_ms(bundle, frames, min(max(count // 4, 1), FRAMES))
    memory_mb = peak_memory_mb()  # before describe(), which may load a second copy
    executions = [session.describe() for session in bundle.sessions]
    return {
        **bundle.identity,
        "runner": "python",
        "provider": executions[bundle.main].provider,
        "threads": executions[bundle.main].threads,
        "lanes": bundle.streams,
        "frames": count,
        "frame_shape": frames[0].shape[:2],
        "load_ms": load_ms,
        "first_frame_ms": first_frame_ms,
        **{f"p{rank}_ms": float(np.percentile(times, rank)) for rank in (50, 95, 99)},
        "fps": fps,
        "resize_ms": resize_ms,
        "runner_ms": runner_ms,
        "peak_memory_mb": memory_mb,
        "size_mb": sum((folder / f).stat().st_size for f in [MANIFEST, *manifest.files]) / 1e6,
        "stages": [
            {
                "file": stage.file,
                "device": session.device,
                "on_cpu": [*execution.on_cpu],
                "ms": ms,
                "precision": stage.precision,
                "arithmetic": execution.arithmetic,
                "kernels": execution.kernels,
            }
            for stage, session, ms, execution in zip(
                manifest.stages, bundle.sessions, stage_ms, executions, strict=True
            )
        ],
        **drift,
    }


def benchmark(
    folder: Path,
    *,
    device: str | None = None,
    threads: int | None = None,
    frames: int | None = None,
    duration: float | None = None,
    throughput: bool = False,
) -> dict[str, Any]:
    """Time a bundle in a process of its own, so that load time and peak memory are its alone."""
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as process:
        options = device, threads, frames or FRAMES, duration, throughput
        return process.submit(_measure, folder, *options).result()
