"""Kills, full disks and rival processes leave the last good model or bundle whole."""

import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from subprocess import run
from threading import Barrier

import pytest
import toys
from conftest import run_ustk, ustk_json

from ustk.data.dataset import open_dataset
from ustk.deploy.job import Export
from ustk.deploy.options import Settings
from ustk.families.segmenter import family
from ustk.models.config import read_config
from ustk.parity.limits import Limits
from ustk.parity.report import Report
from ustk.runtimes.contract import DEFAULT_TARGETS
from ustk.runtimes.manifest import hash_files, read_manifest
from ustk.training.checkpoint import Checkpoint

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.usefixtures("few_frames")

# Replaces a folder, and is killed as it is about to run its Nth line of ustk.folders.
KILLED = """
import os, signal, sys
from pathlib import Path
from ustk import folders

def replace(folder, lines):
    def trace(frame, event, _):
        nonlocal lines
        if frame.f_code.co_filename == folders.__file__:
            if (lines := lines - (event == "line")) < 0:
                os.kill(os.getpid(), signal.SIGKILL)
            return trace

    sys.settrace(trace)
    with folders.new_folder(folder, replacing="ab") as draft:
        for name in "ab":
            (draft / name).write_text("new")

for lines in range(1000):
    (folder := Path(sys.argv[1], str(lines), "model")).mkdir(parents=True)
    for name in "ab":
        (folder / name).write_text("old")
    if not os.fork():
        replace(folder, lines)
        os._exit(0)
    if not os.wait()[1]:
        break
"""


@contextmanager
def disk_full_after(size):
    """No file may grow past `size`, which fails a write just as a full disk does."""
    limits, handler = (
        resource.getrlimit(resource.RLIMIT_FSIZE),
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN),
    )
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def test_a_kill_at_any_line_leaves_the_old_folder_or_the_new(tmp_path):
    run(
        [sys.executable, "-c", KILLED, tmp_path],
        check=True,
        env=os.environ | {"OMP_NUM_THREADS": "1"},
    )
    states = [
        {(trial / "model" / name).read_text() for name in "ab"} for trial in tmp_path.iterdir()
    ]
    assert len(states) > 30
    assert {frozenset(state) for state in states} == {frozenset({"old"}), frozenset({"new"})}


@pytest.mark.parametrize("target", DEFAULT_TARGETS)
def test_a_full_disk_leaves_the_earlier_bundle(export_toy, monkeypatch, target):
    output = Path(export_toy(target, "fp32").bundle).parent
    before = hash_files(output)
    for size in (1000, 100_000):  # in a stage's file, and in the golden frames
        with disk_full_after(size), pytest.raises(OSError):
            export_toy(target, "fp32")
        assert hash_files(output) == before


def test_training_resumes_after_a_full_disk(blobs, tmp_path, monkeypatch):
    monkeypatch.setattr(family, "EdgeUNet", toys.TinySegmenter)
    monkeypatch.setitem(family.SCHEDULES, "edge", family.Schedule(6, batch=2, learning_rate=0.05))
    train, save = ["train", "segmenter", "--data", blobs, "-o"], Checkpoint.save

    def fills_up(self, network, optimizer, step):
        with disk_full_after(100 if step > 1 else 10**9):
            save(self, network, optimizer, step)

    with monkeypatch.context() as patch:
        patch.setattr(Checkpoint, "save", fills_up)
        assert "a.checkpoint cannot be written" in run_ustk(*train, tmp_path / "a", code=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["a.checkpoint"]
    run_ustk(*train, tmp_path / "a", "--resume")
    run_ustk(*train, tmp_path / "b")
    assert read_config(tmp_path / "a") == read_config(tmp_path / "b")


def test_two_exports_at_once_do_not_mix(traced_toy, blobs, tmp_path, monkeypatch):
    monkeypatch.setattr("ustk.deploy.job.TracedPipeline", lambda pipeline: traced_toy)
    together, locked = Barrier(2, timeout=60), sys.modules[Export.__module__].locked
    monkeypatch.setattr("ustk.deploy.job.locked", lambda path: (together.wait(), locked(path))[1])

    def export(limit):
        settings = Settings(tmp_path, "fp32", Limits(mask_dice=limit), threads=1, pictures=True)
        return Export(traced_toy.pipeline, open_dataset(blobs), settings).to("onnx")

    assert traced_toy.stages[1].fp32  # PyTorch's exporter is not for threads
    with ThreadPoolExecutor(2) as threads:
        [bundle] = {report.bundle for report in threads.map(export, (0.5, 0.6))}
    report = Report.model_validate_json(Path(f"{bundle}.parity.json").read_bytes())
    assert read_manifest(Path(bundle)).parity == report.for_manifest()
    assert ustk_json("verify", bundle)["passed"]
    assert len(list(tmp_path.iterdir())) == 3  # the bundle, its report and its picture
