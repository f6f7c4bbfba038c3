"""The package as users get it: from a wheel, outside the checkout, with no network traffic."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import media
import pytest
import toys
from pydicom import uid

from ustk.runtimes.contract import DEFAULT_TARGETS

ROOT = Path(__file__).parents[2]
PACKAGES = {
    "toolkit": "ustk",
    "export": "ustk/export",
    "calibration": "ustk/calibration",
    "runtimes": "ustk/runtimes",
}
NOT_PYTHON = shutil.ignore_patterns("__pycache__", "cpp", "kotlin", "swift")
WITH_NO_VARIANTS = """
import ustk.cli, ustk.data.variants as variants
variants.COUNTS.judged = 1
ustk.cli.main()
"""


def python(*words, **options):
    command = [*options.pop("under", []), sys.executable, *map(str, words)]
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def copy_source(work):
    for folder in PACKAGES:
        shutil.copytree(ROOT / folder, work / folder, ignore=NOT_PYTHON)
    for file in ("pyproject.toml", "README.md", "LICENSE", "NOTICE"):
        shutil.copy(ROOT / file, work)
    return work


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder into which the wheel is unpacked."""
    work = copy_source(tmp_path_factory.mktemp("wheel"))
    python("-m", "build", "--wheel", "--no-isolation", cwd=work)
    with ZipFile(next(work.glob("dist/*.whl"))) as wheel:
        wheel.extractall(work / "site")
    return work / "site"


def test_the_wheel_holds_every_file_under_one_name(site):
    for folder, package in PACKAGES.items():
        for path in (site.parent / folder).rglob("*"):
            assert (site / package / path.relative_to(site.parent / folder)).exists(), path
    assert [path.name for path in site.iterdir() if "dist-info" not in path.name] == ["ustk"]


def test_a_git_url_installs_what_the_wheel_holds(site, tmp_path):
    def contents(folder):
        files = (path for path in (folder / "ustk").rglob("*") if path.is_file())
        return {
            path.relative_to(folder): path.read_bytes() for path in files if path.suffix != ".pyc"
        }

    git = ["git", "-C", copy_source(tmp_path / "clone"), "-c", "user.name=a", "-c", "user.email="]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "all"]):
        subprocess.run([*git, *words], check=True)
    options = ["--no-deps", "--no-build-isolation", "--no-compile", "--target", tmp_path / "site"]
    python("-m", "pip", "install", *options, f"ustk @ git+file://localhost{tmp_path}/clone")
    assert contents(tmp_path / "site") == contents(site)


@pytest.mark.skipif(not shutil.which("strace"), reason="strace is needed to watch native code")
def test_the_job_opens_no_connection_and_leaves_home_alone(site, tmp_path):
    home, log = tmp_path / "home", tmp_path / "calls.log"
    home.mkdir()
    strace = [
        "strace",
        "-f",
        "--seccomp-bpf",
        "-e",
        "trace=connect,sendto,sendmsg,sendmmsg",
        "-o",
        log,
    ]
    # No CI variable: the vendors switch their telemetry off when they see one.
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "PYTHONPATH": str(site)}
    environment["USTK_CACHE"] = environment["MPLCONFIGDIR"] = os.environ["USTK_CACHE"]

    def connections(*words):
        python(*words, under=strace, env=environment, cwd=tmp_path)
        return [line for line in log.read_text().splitlines() if "AF_INET" in line]

    assert connections("-c", f"import ustk; assert ustk.__file__.startswith({str(site)!r})") == []
    loopback = "import socket; s = socket.create_server(('127.0.0.1', 0))"
    assert connections("-c", f"{loopback}; socket.create_connection(s.getsockname())")

    frames = [toys.blob(0)[0]]
    media.dicom(tmp_path / "a.dcm", frames, syntax=uid.JPEGLosslessSV1)
    media.video(tmp_path / "a.mp4", frames)
    every_target = " ".join(f"--target {target}" for target in DEFAULT_TARGETS)
    bundles = [f"bundles/lesion-{target}-int8" for target in ("onnx", "openvino")]
    for command in [
        "data synth lesion -o data --count 40",
        f"export lesion {every_target} --precision int8 --data data",
        *(f"run {bundle} data/images/lesion-0-0000.png -o results" for bundle in bundles),
        f"run {bundles[0]} a.dcm a.mp4",
        f"bench {' '.join(bundles)} --frames 5",
        "report bundles -o report.html",
        "doctor",
    ]:
        assert connections("-c", WITH_NO_VARIANTS, *command.split()) == []
    assert list(home.iterdir()) == []


def test_help_loads_no_framework_or_runtime():
    modules = python("-c", "import sys, ustk.cli; print(*sys.modules)").split()
    assert not {"torch", "scipy", "onnx", "onnxruntime", "openvino", "coremltools", "av"} & set(
        modules
    )
