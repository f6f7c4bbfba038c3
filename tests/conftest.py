import json
import os
import shutil
import sys
from functools import cache
from pathlib import Path

import mocks
import numpy as np
import pytest
import torch
import toys
from hypothesis import settings
from typer.testing import CliRunner

from ustk import Unavailable
from ustk.cli import app
from ustk.data.dataset import open_dataset
from ustk.data.variants import COUNTS
from ustk.deploy.job import Export
from ustk.deploy.options import Settings
from ustk.export.tracing import TracedPipeline
from ustk.export.writer import write_stages
from ustk.runtimes.backends import providers
from ustk.runtimes.backends.qnn_runtime import CHIPS
from ustk.runtimes.contract import runtime_for
from ustk.runtimes.errors import missing_modules
from ustk.runtimes.manifest import Parity, hash_files, read_manifest, write_manifest

CHIP = "SM8650"  # for a target that needs one

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")
os.environ["USTK_BUILD_CHECK"] = "0"  # it takes a second a stage, and has tests of its own

# Each worker keeps to cores of its own, or the runtimes' threads would spin against each other.
if (worker := os.environ.get("PYTEST_XDIST_WORKER")) and hasattr(os, "sched_setaffinity"):
    cores, workers = sorted(os.sched_getaffinity(0)), int(os.environ["PYTEST_XDIST_WORKER_COUNT"])
    os.sched_setaffinity(0, own := cores[int(worker[2:]) :: workers] or cores)
    torch.set_num_threads(len(own))


def run_ustk(*words, code=0):
    """Run a command, and require its exit code and no traceback."""
    result = CliRunner().invoke(app, [str(word) for word in words], catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def ustk_json(*words, code=0):
    return json.loads(run_ustk(*words, "--json", code=code).stdout)


def run_lines(*words, code=0):
    result = run_ustk("run", *words, "--json", code=code)
    return [json.loads(line) for line in result.stdout.splitlines()], result.stderr


def reseal(folder, **changes):
    """Update a manifest after a test has changed the files, so that hashes hide nothing else."""
    changes["files"] = hash_files(folder)
    write_manifest(read_manifest(folder).model_copy(update=changes), folder)


def edit(folder, change):
    """Change a manifest as JSON, and drop its checksum."""
    document = json.loads((folder / "manifest.json").read_text())
    change(document)
    (folder / "manifest.json").write_text(json.dumps(document | {"checksum": None}))


def loadable(pipeline, target, folder):
    """A bundle in fp32 that has met no gate, and has no golden frames."""
    manifest = write_stages(TracedPipeline(pipeline), target, "fp32", folder)
    passed = Parity(passed=True, evidence="executed")
    write_manifest(manifest.model_copy(update={"parity": passed}), folder)
    return folder


def pythons_self_test(folder, *words):
    """The JSON of `ustk verify`, whose values another runner's may miss by rounding alone."""
    result = ustk_json("verify", folder, *words)
    for check in result["checks"]:
        check["value"] = pytest.approx(check["value"], rel=1e-4, abs=1e-7)
    return result


def require_wrong_heads_to_fail(folder, verify):
    """Whichever way the stored `head` is changed, `verify` must fail that check alone."""
    head = np.load(path := folder / "golden/shipped-head.npy")
    for wrong in (head * 1.2, head * np.nan, head[1:], np.concatenate([head, head]), head.ravel()):
        np.save(path, wrong)
        reseal(folder)
        checks = verify("verify", folder, code=1)["checks"]
        assert [check["name"] for check in checks if not check["passed"]] == ["head"]


def required(name):
    """USTK_REQUIRE lists what may not be skipped: a target, tensorrt-check or qnn-emulator."""
    return name in os.environ.get("USTK_REQUIRE", "").split()


def present(target):
    """Skip unless this machine can execute the target."""
    try:
        runtime_for(target).devices()
    except Unavailable:
        if required(target):
            raise
        pytest.skip(f"this machine cannot execute {target}")
    return target


@pytest.fixture(autouse=True)
def _own_engine_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("USTK_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture
def no_hardware(monkeypatch):
    """As on a Linux laptop, whatever this machine is."""
    monkeypatch.setitem(sys.modules, "tensorrt", None)
    monkeypatch.setattr("platform.mac_ver", lambda: ("", "", ""))


@pytest.fixture
def mock_tensorrt(monkeypatch):
    return mocks.install_tensorrt(monkeypatch)


@pytest.fixture
def mock_coreml(monkeypatch):
    return mocks.install_coreml(monkeypatch)


@pytest.fixture
def qnn_emulator(monkeypatch):
    if missing_modules("qnn") and not required("qnn-emulator"):
        pytest.skip("this needs the qnn extra")
    monkeypatch.setattr("ustk.runtimes.backends.providers.qualcomm_npus", list)


@pytest.fixture
def mock_qnn(qnn_emulator, monkeypatch):
    """The emulator, taken for the chip."""
    monkeypatch.setattr(providers, "qualcomm_npus", providers.qnn_hardware)
    monkeypatch.setitem(providers.OPTIONS[providers.QNN], "soc_model", str(CHIPS[CHIP]))


@pytest.fixture(scope="session")
def real_data():
    if "USTK_DATA" not in os.environ:
        pytest.skip("set USTK_DATA to the folder of public ultrasound sets")
    return Path(os.environ["USTK_DATA"])


@pytest.fixture(scope="session")
def keys(real_data):
    if not (real_data.parent / "keys").is_dir():
        pytest.skip("the listings of the authors' tensors belong in keys/, beside USTK_DATA")
    return real_data.parent / "keys"


@pytest.fixture
def few_frames(monkeypatch):
    """No variants, and fewer phantoms. The benchmarks have the whole gate."""
    for name, count in {"judged": 1, "calibration": 1, "phantoms": 50, "rejector": 96}.items():
        monkeypatch.setattr(COUNTS, name, count)


@pytest.fixture(scope="session")
def blobs(tmp_path_factory):
    return toys.write_blobs(tmp_path_factory.mktemp("blobs"), 50)


@pytest.fixture(scope="session")
def toy_network():
    return toys.blob_network()


@pytest.fixture(scope="session")
def traced_toy(toy_network):
    traced = TracedPipeline(toys.segmenter(toy_network))
    traced.calibrate(toys.blob(seed)[0] for seed in range(30))
    return traced


@pytest.fixture(scope="session")
def written(traced_toy, tmp_path_factory):
    """The toy's files and manifest for a target, before any gate. Not to be changed."""

    @cache
    def write(target, precision):
        folder = tmp_path_factory.mktemp(target) / precision
        return folder, write_stages(traced_toy, target, precision, folder, chip=CHIP)

    return write


@pytest.fixture
def export_toy(traced_toy, blobs, tmp_path, monkeypatch):
    """Export the toy segmenter into tmp_path/bundles, without tracing it again."""
    monkeypatch.setattr("ustk.deploy.job.TracedPipeline", lambda pipeline: traced_toy)

    def export(target="onnx", precision="int8", **options):
        settings = Settings(tmp_path / "bundles", precision, threads=1, chip=CHIP, **options)
        return Export(traced_toy.pipeline, open_dataset(blobs), settings).to(target)

    return export


@pytest.fixture(scope="session")
def _toy_bundle(traced_toy, blobs, tmp_path_factory):
    settings = Settings(tmp_path_factory.mktemp("bundles"), "int8", threads=1)
    return Export(traced_toy.pipeline, open_dataset(blobs), settings).to("onnx").bundle


@pytest.fixture
def toy_bundle(_toy_bundle, tmp_path):
    """A copy that the test may damage."""
    return Path(shutil.copytree(_toy_bundle, tmp_path / "toy-bundle"))


@pytest.fixture(scope="session")
def demo_bundle(tmp_path_factory):
    """What `make demo` exports: lesion in int8, from phantoms alone."""
    output = tmp_path_factory.mktemp("demo")
    [report] = ustk_json("export", "lesion", "--target=openvino", "--precision=int8", "-o", output)
    return Path(report["bundle"])
