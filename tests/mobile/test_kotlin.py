"""What is particular to the Kotlin library."""

import re
import shutil
import subprocess

import pytest
import toys
from apps import BUILDS, Kotlin
from conftest import reseal, ustk_json

from ustk.models.config import builtin_models

FRAME = toys.blob(0)[0]


@pytest.fixture
def app(tmp_path):
    return Kotlin(tmp_path / "app")


@pytest.mark.parametrize("name", sorted(builtin_models(), key=lambda name: "tisa" not in name))
def test_every_built_in_model_verifies(name, app, tmp_path, few_frames):
    precision = "fp32" if name == "tisa-lesion" else "int8"  # which needs the whole gate's frames
    [report] = ustk_json("export", name, "--target=onnx", "--precision", precision, "-o", tmp_path)
    result = app("verify", report["bundle"])
    assert (result["passed"], result["model"], result["precision"]) == (True, name, precision)


def test_memory_is_flat_over_100000_frames(app, toy_bundle):
    resident_kb = app("loop", toy_bundle, FRAME, frames=100_000)
    assert resident_kb[-1] - resident_kb[4] < 1000, resident_kb  # 20 bytes a frame


def test_a_mistake_is_an_exception_and_never_a_crash(app, toy_bundle):
    thrown = app("misuse", toy_bundle, FRAME)
    assert thrown.pop("a second close") is None
    for mistake, kind in thrown.items():
        stale = re.search("earlier|after|during", mistake)
        assert kind == ("IllegalStateException" if stale else "BadInput"), mistake
    assert len(thrown) == 18


def test_a_device_can_be_chosen(app, toy_bundle):
    assert app("verify", toy_bundle, device="Azure")["stages"][0]["device"] == "azure"
    assert "abacus" in app.cause("verify", toy_bundle, device="abacus", code=3)
    assert app("bench", toy_bundle, frames=1, threads=3)["threads"] == 3
    status, _, cause = app.start(["verify", toy_bundle], library=toy_bundle)
    assert (status, "libustk_jni.so cannot be loaded" in cause) == (3, True)


def test_an_asset_is_copied_once_and_again_if_it_is_damaged_or_new(app, toy_bundle, tmp_path):
    asset = shutil.copytree(toy_bundle, tmp_path / "assets/models/toy")
    copy = tmp_path / "no_backup/ustk/models/toy/network.onnx"

    def model():
        return app("asset", tmp_path, asset="models/toy/")["model"]

    assert model() == "toy"
    written = copy.stat().st_mtime_ns
    assert (model(), copy.stat().st_mtime_ns) == ("toy", written)
    copy.write_bytes(b"cut short")
    assert model() == "toy"
    reseal(asset, model="newer")
    assert model() == "newer"
    assert "models/none" in app.cause("asset", tmp_path, asset="models/none", code=2)


def test_the_manuals_example_runs(app, toy_bundle, tmp_path):
    shutil.copytree(toy_bundle, tmp_path / "assets/lesion-onnx-int8")
    pixels, area_mm2 = map(float, app.text("example", tmp_path, FRAME)[0].split())
    assert (pixels, area_mm2) == (FRAME.size, pytest.approx(toys.blob(0)[1].sum() / 100, rel=0.3))


def test_its_library_is_aligned_to_16_kb_pages():
    headers = subprocess.check_output(["readelf", "-lW", BUILDS / "jni/libustk_jni.so"], text=True)
    assert set(re.findall(r"LOAD .* (\w+)\n", headers)) == {"0x4000"}
