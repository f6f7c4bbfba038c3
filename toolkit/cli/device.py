"""The commands that need only the base install: run, verify, bench and doctor."""

import platform
from contextlib import nullcontext
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

import typer

from ustk.cli.lines import Lines, of_clip
from ustk.cli.options import (
    BundleFolder,
    Device,
    Json,
    On,
    Runner,
    Threads,
    Throughput,
    above_zero,
    seconds_in,
)
from ustk.cli.output import (
    complain,
    exit_unless,
    print_checks,
    print_json,
    print_table,
    print_verdict,
    say,
)
from ustk.data.region import Region
from ustk.inference import run as inference
from ustk.inference.table import result_table
from ustk.parity.record import record_of, verdict
from ustk.progress import printable, status
from ustk.runtimes import selftest
from ustk.runtimes.baseline import Baseline
from ustk.runtimes.bundle import load
from ustk.runtimes.contract import TARGETS, runtime_for
from ustk.runtimes.errors import EXTRAS, BadInput, Unavailable, UstkError, missing_modules
from ustk.runtimes.host import builds_of, cpu_name, usable_cores
from ustk.runtimes.remote import Remote
from ustk.runtimes.results import Timing, Verdict
from ustk.runtimes.timing import FRAMES, LONGEST_SECONDS, benchmark
from ustk.tasks.registry import task_for

DEVICE_IS_WRONG = (
    "Each value is a tensor's relative error against PyTorch's. The files are intact, so this "
    "device computes them differently: try another --device, or a bundle of higher precision."
)


def run(
    folder: BundleFolder,
    inputs: Annotated[
        list[Path],
        typer.Argument(
            metavar="INPUT...", help="Pictures, DICOM files, videos, volumes or folders."
        ),
    ],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="For masks, overlays and results.jsonl.")
    ] = None,
    spacing: Annotated[
        float | None,
        typer.Option(
            metavar="MM",
            callback=above_zero,
            help="Millimetres per pixel, where a file does not say.",
        ),
    ] = None,
    roi: Annotated[
        str | None, typer.Option(metavar="X,Y,W,H", help="Read only this part of each frame.")
    ] = None,
    bits: Annotated[
        int | None, typer.Option(min=8, max=16, help="How many a 16-bit file really uses.")
    ] = None,
    video: Annotated[
        bool, typer.Option("--video", help="Write a clip's overlays as one MP4, with no pictures.")
    ] = False,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a row for each frame there.")
    ] = None,
    device: Device = None,
    threads: Threads = None,
    throughput: Throughput = False,
    as_json: Json = False,
) -> None:
    """Run a bundle on frames."""
    region = Region.parse(roi) if roi is not None else None
    bundle = load(folder, device=device, threads=threads, throughput=throughput)
    code, lines = 0, Lines(task_for(bundle.manifest))
    results = inference.run(
        bundle, inputs, output, spacing_mm=spacing, region=region, bits=bits, video=video
    )
    with result_table(csv) if csv else nullcontext() as add_row:
        for result in results:
            if isinstance(result, UstkError):
                complain(result)
                code = max(code, result.exit_code)
                continue
            if add_row:
                add_row(result)
            if as_json:
                print_json(result)
            else:
                for line in filter(None, (lines.of_frame(result), of_clip(result))):
                    print(printable(line), flush=True)  # `say` would write over the bar
    for line in lines.of_sweeps():
        say(line, "bold")
    if output:
        status.print(printable(f"Results are in {output}"))
    raise typer.Exit(code)


def _remote(on: str | None, runner: str | None) -> Remote | None:
    if runner and on is None:
        raise BadInput("--runner names a program on the machine of --on. Give that too.")
    return None if on is None else Remote(on, runner)


def _self_test(folder: Path, device: str | None, threads: int | None) -> dict[str, Any]:
    bundle = load(folder, device=device, threads=threads)
    checks = selftest.verify(bundle)
    return bundle.identity | {
        "stages": selftest.placement(bundle),
        "passed": all(check.passed for check in checks),
        "caveats": record_of(folder, bundle.manifest)["caveats"],
        "checks": [check.model_dump() for check in checks],
    }


def verify(
    folder: BundleFolder,
    device: Device = None,
    threads: Threads = None,
    on: On = None,
    runner: Runner = None,
    as_json: Json = False,
) -> None:
    """Check a bundle's files, and its answers on a device against PyTorch's stored ones."""
    remote = _remote(on, runner)
    result = (remote.verify if remote else _self_test)(folder, device=device, threads=threads)
    found = Verdict.model_validate(result, extra="ignore")
    if as_json:
        print_json(result)
    else:
        _print_placement(result)
        print_checks(found.checks)
        if not found.passed:
            say(DEVICE_IS_WRONG, "red")
        caveats, where = result.get("caveats", []), f" on {found.place}" if remote else ""
        line = f"{folder}: {verdict(found.passed, caveats, 'verified')}{where} (evidence: executed)"
        print_verdict(line, found.passed, caveats)
    exit_unless(found.passed)


def bench(
    folders: Annotated[list[Path], typer.Argument(metavar="BUNDLE...")],
    device: Device = None,
    threads: Threads = None,
    frames: Annotated[
        int | None, typer.Option(min=1, help="How many frames to time.", show_default=str(FRAMES))
    ] = None,
    duration: Annotated[
        str | None,
        typer.Option(
            metavar="TIME", help="Seconds, or such as 5m: long enough to show throttling."
        ),
    ] = None,
    throughput: Throughput = False,
    baseline: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="An earlier --json. Exit 1 on a slowdown against it."),
    ] = None,
    max_slowdown: Annotated[
        float, typer.Option(metavar="PERCENT", callback=above_zero, help="With --baseline.")
    ] = 20,
    on: On = None,
    runner: Runner = None,
    as_json: Json = False,
) -> None:
    """Time bundles, from a frame in memory to its results."""
    remote, seconds = _remote(on, runner), seconds_in(duration, "--duration", LONGEST_SECONDS)
    if seconds and (frames or throughput):
        raise BadInput(f"--duration cannot go with --{'frames' if frames else 'throughput'}")
    earlier, results = Baseline(baseline, max_slowdown / 100) if baseline else None, []
    for path in folders:
        measure = partial(
            remote.bench if remote else benchmark,
            path,
            device=device,
            threads=threads,
            frames=frames,
            duration=seconds,
            throughput=throughput,
        )
        results.append(earlier.judge(measure) if earlier else measure())
    if as_json:
        print_json(results)
    else:
        _print_timings(results)
    slower = [result for result in results if earlier and not result["baseline"]["passed"]]
    for result in slower:
        complain(f"{result['bundle']} is slower than its baseline: {result['baseline']['note']}")
    exit_unless(not slower)


def _print_timings(results: list[dict[str, Any]]) -> None:
    for result in results:
        threads_used = f", {result['threads']} threads" if result["threads"] else ""
        if result["lanes"] > 1:
            threads_used += f" in each of {result['lanes']} streams"
        timing = Timing.model_validate(result)
        say(f"{timing.bundle}: {timing.provider} on {timing.place}{threads_used}", "bold")
        say(
            "latency p50 {p50_ms:.2f} ms, p95 {p95_ms:.2f} ms, p99 {p99_ms:.2f} ms, "
            "{fps:.0f} frames/s over {frames} frames".format(**result)
        )
        memory = f"{result['peak_memory_mb']:.0f} MB" if result["peak_memory_mb"] else "unknown"
        say(
            f"load {result['load_ms']:.0f} ms, first frame {result['first_frame_ms']:.2f} ms, "
            f"peak memory {memory}, size {result['size_mb']:.1f} MB"
        )
        say("resize {resize_ms:.2f} ms, between stages {runner_ms:.2f} ms".format(**result))
        if "baseline" in result:
            say(f"baseline: {result['baseline']['note']}")
        print_table(
            ("Stage", "ms", "Stored", "Ran in", "Kernels"),
            (
                (
                    stage["file"],
                    f"{stage['ms']:.2f}",
                    stage["precision"],
                    stage["arithmetic"],
                    ", ".join(f"{count} {kind}" for kind, count in stage["kernels"].items()),
                )
                for stage in result["stages"]
            ),
        )
        _print_placement(result)
        if timing.drift:
            _print_windows(result["windows"])
            say(timing.drift)


def _print_windows(windows: list[dict[str, Any]]) -> None:
    print_table(
        ("From, s", "Frames", "p50 ms", "p95 ms", "Hottest, C", "Clocks, MHz"),
        (
            (
                f"{window['start_s']:.1f}",
                window["frames"],
                f"{window['p50_ms']:.2f}",
                f"{window['p95_ms']:.2f}",
                "" if window["temperature_c"] is None else round(window["temperature_c"]),
                ", ".join(f"{name} {mhz:.0f}" for name, mhz in window["clocks_mhz"].items()),
            )
            for window in windows
        ),
    )


def _print_placement(result: dict[str, Any]) -> None:
    """Whatever does not run on the device that was asked for."""
    for stage in result.get("stages", ()):  # the runner of another machine may not tell
        if stage.get("device", result["device"]) != result["device"]:
            say("{file} must be fp32, and runs on {device}".format(**stage))
        if nodes := ", ".join(stage.get("on_cpu", ())):
            say(f"{stage['file']}: fell back from {stage['device']} to the CPU: {nodes}", "yellow")


def doctor(as_json: Json = False) -> None:
    """Show what this machine can run, and how to add the rest."""
    targets = {target: _target_state(target) for target in TARGETS}
    extras = {extra: not missing_modules(extra) for extra in EXTRAS}
    machine = {
        "ustk": version("ustk"),
        "python": platform.python_version(),
        "system": f"{platform.system()} {platform.machine()}",
        "cpu": cpu_name(),
        "cores": usable_cores(),
    }
    if len(builds := builds_of("onnxruntime")) > 1:
        complain(
            f"{' and '.join(builds)} have overwritten each other's files. Keep one: "
            f"pip uninstall -y {' '.join(builds)} && pip install {builds[-1]}"
        )
    if as_json:
        print_json(machine | {"targets": targets, "extras": extras})
        return
    say("ustk {ustk}, Python {python}, {system}, {cpu}, {cores} cores".format(**machine), "bold")
    print_table(
        ("Target", "Runs on"),
        (
            (name, state["missing"] or ", ".join(state["devices"]))
            for name, state in targets.items()
        ),
    )
    print_table(
        ("Extra", "State"),
        (
            (name, "installed" if there else f'pip install ".[{name}]"')
            for name, there in extras.items()
        ),
    )


def _target_state(target: str) -> dict[str, Any]:
    try:
        return {"devices": runtime_for(target).devices(), "missing": None}
    except Unavailable as error:
        return {"devices": [], "missing": str(error)}
