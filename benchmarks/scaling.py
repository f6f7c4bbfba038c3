"""Time and peak memory of export, parity and run, on some frames and on ten times as many.

Run it on an idle Linux machine: python benchmarks/scaling.py
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

FRAMES, CLIP_FRAMES = 200, 1000
MOST_GROWTH, MAX_EXPORT_MB = 1.2, 2000

# In a process of its own: a child starts with its parent's peak memory.
WRITE_CLIP = """
import av, sys
from ustk.phantoms.synth import phantom
frames = [av.VideoFrame.from_ndarray(phantom("lesion", [n])[0], "gray") for n in range(8)]
with av.open(sys.argv[1], "w") as container:
    stream = container.add_stream("mpeg4", 30, width=256, height=256, bit_rate=4_000_000)
    for index in range(int(sys.argv[2])):
        (frame := frames[index // 30 % 8]).pts = index
        container.mux(stream.encode(frame))
    container.mux(stream.encode())
"""


def cost(*words: object) -> tuple[float, float]:
    """The seconds and peak megabytes of one Python command."""
    start, quiet = perf_counter(), subprocess.DEVNULL
    process = subprocess.Popen([sys.executable, *map(str, words)], stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{words} failed")
    return perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def costs(folder: Path, times: int) -> dict[str, tuple[float, float]]:
    folder.mkdir()
    data, clip, bundle = folder / "data", folder / "clip.mp4", folder / "lesion-openvino-int8"
    cost("-m", "ustk", "data", "synth", "lesion", "-n", times * FRAMES, "-o", data)
    cost("-c", WRITE_CLIP, clip, times * CLIP_FRAMES)
    commands = {
        "export": [
            "export",
            "lesion",
            "--target=openvino",
            "--precision=int8",
            "--data",
            data,
            "-o",
            folder,
        ],
        "parity": ["parity", bundle, "--data", data, "--split=all"],
        "run on a folder": ["run", bundle, data / "images", "-o", folder / "files"],
        "run on a clip": ["run", bundle, clip, "-o", folder / "frames"],
    }
    return {name: cost("-m", "ustk", *words) for name, words in commands.items()}


def main(folder: Path) -> None:
    os.environ["USTK_CACHE"] = os.devnull  # so that every run compiles
    few, many, missed = costs(folder / "few", 1), costs(folder / "many", 10), False
    for name, (seconds, mb) in few.items():
        longer, more = many[name]
        print(
            f"{name:16}{seconds:6.1f} s to {longer:6.1f} s ({longer / seconds:.1f}x), "
            f"{mb:5.0f} MB to {more:5.0f} MB ({more / mb - 1:+.0%})"
        )
        missed |= longer > 10 * seconds or more > MOST_GROWTH * mb
    sys.exit(missed or many["export"][1] > MAX_EXPORT_MB)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
