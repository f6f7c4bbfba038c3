"""What the Kotlin and Swift packages must both do as Python does."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import doppler
import echoes
import numpy as np
import pytest
import toys
from apps import Kotlin, Swift
from conftest import (
    edit,
    loadable,
    pythons_self_test,
    require_wrong_heads_to_fail,
    reseal,
    run_ustk,
    ustk_json,
)
from manifests import FAULTS

from ustk import custom
from ustk.export.pipeline import Stage
from ustk.runtimes.manifest import Input, read_manifest
from ustk.runtimes.resize import to_input

ORDERS = {"rgb": [0, 1, 2], "bgr": [2, 1, 0], "rgba": [0, 1, 2, 3], "bgra": [2, 1, 0, 3]}


@pytest.fixture(params=[Kotlin, Swift], ids=["kotlin", "swift"])
def app(request, tmp_path):
    if request.param is Swift and Swift.IMITATED:
        request.getfixturevalue("mock_coreml")  # so that Python can run the same bundle
    return request.param(tmp_path / "app")


@pytest.fixture
def bundle(app, export_toy, few_frames):
    return Path(export_toy(app.target).bundle)


def require_pythons_self_test(app, bundle):
    ours, pythons = app("verify", bundle), pythons_self_test(bundle, "--device=cpu")
    for each in (pythons, *pythons["stages"]):
        each["device"] = ours["device"]
    assert ours == pythons and ours["passed"]
    return ours


def test_its_self_test_is_pythons_and_can_fail(app, bundle):
    require_pythons_self_test(app, bundle)
    require_wrong_heads_to_fail(bundle, app)
    path = bundle / "golden/shipped-head.npy"
    for damaged in (path.read_bytes()[:-4], b"", b"\x93NUMPY\x01\x00\xff\xff{"):
        path.write_bytes(damaged)
        reseal(bundle)
        assert "shipped-head.npy is not an array" in app.cause("verify", bundle, code=2)


def test_a_colour_bundle_verifies(app, tmp_path, few_frames):
    options = {"data": doppler.write_scans(tmp_path / "scans", 50), "output": tmp_path}
    [report] = custom.export(doppler.classifier(), [app.target], precision="fp32", **options)
    require_pythons_self_test(app, report.bundle)


def test_its_timing_has_pythons_keys_and_goes_into_a_report(app, bundle, toy_bundle, tmp_path):
    def keys(result):
        return {*result, *(f"stage {key}" for stage in result["stages"] for key in stage)}

    [pythons] = ustk_json("bench", toy_bundle, "--duration=0.1")
    ours = app("bench", bundle, duration=0.1)
    assert keys(ours) == keys(pythons)
    assert set(ours["windows"][0]) >= set(pythons["windows"][0]) and ours["duration_s"] >= 0.1
    assert app("bench", bundle, frames=7)["frames"] == 7
    assert ours["size_mb"] == sum(p.stat().st_size for p in bundle.rglob("*") if p.is_file()) / 1e6
    (saved := tmp_path / "phone.json").write_text(json.dumps([ours, app("verify", bundle)]))
    run_ustk("report", saved, bundle, "-o", page := tmp_path / "page.html")
    assert page.read_text().count(ours["device"]) >= 3
    for wrong in ({"frames": 0}, {"duration": 0}, {"duration": 1e9}):
        app.cause("bench", bundle, code=2, **wrong)


def test_every_layout_is_resized_as_python_does_to_the_last_bit(app, tmp_path):
    stage = Stage("copy", toys.Scale(2.0), ("frame",), ("value",), always_fp32=True)
    models = (
        replace(
            toys.control_flow(), input=Input(shape=(1, n, 13, 22)), stages=(stage,), task="tensors"
        )
        for n in (1, 3)
    )
    grey, colour = (loadable(m, app.target, tmp_path / str(n)) for n, m in enumerate(models))
    rng = np.random.default_rng(0)

    def resized(folder, pixels, **options):
        rows = np.pad(pixels.reshape(len(pixels), -1), ((0, 0), (0, 5)))
        options |= {"width": pixels.shape[1], "row_bytes": rows.shape[1], "outputs": "value"}
        return (np.float32(app("run", folder, rows, **options)["value"]) / 2).tobytes()

    for (layout, order), shape in zip(
        ORDERS.items(), [(1, 1), (13, 22), (9, 700), (481, 643)], strict=True
    ):
        rgba = rng.integers(0, 256, (*shape, 4), np.uint8)
        expected = to_input(rgba[..., :3], (1, 3, 13, 22)).tobytes()
        assert resized(colour, rgba[..., order], layout=layout) == expected
    plane = rgba[..., 0]
    assert resized(colour, plane) == to_input(plane, (1, 3, 13, 22)).tobytes()
    expected = to_input(plane, (1, 1, 13, 22)).tobytes()
    assert resized(grey, plane) == resized(grey, rgba[..., [0, 0, 0, 3]], layout="bgra") == expected
    assert "takes only grey" in app.cause("run", grey, rgba, layout="rgba", code=2)
    assert "bytes" in app.cause("run", grey, plane, height=482, code=2)


def test_repeat_and_skip_and_a_fixed_size(app, tmp_path):
    fixed = replace(
        toys.control_flow(), input=Input(shape=(1, 1, 4, 6), resize="none"), task="tensors"
    )
    folder = loadable(fixed, app.target, tmp_path / "flow")
    for grey, expected in ((51, 1.6), (255, 1)):
        found = app("run", folder, np.full((4, 6), grey, np.uint8), outputs="value")
        assert found == {"value": pytest.approx([expected] * 24), "measurements": {}}
    assert "frames of 6x4" in app.cause("run", folder, np.zeros((6, 4), np.uint8), code=2)
    assert "no golden frames" in app.cause("verify", folder, code=2)


@pytest.mark.parametrize("task", echoes.RECIPES)
def test_results_in_the_frames_terms_are_pythons(app, task, tmp_path):
    folder = loadable(model := echoes.pipeline(task), app.target, tmp_path / "échos 😀")
    cases = [((300, 400), 0.1, 0.07), ((31, 57), None, None), ((480, 640), 0.2, 0.2)]
    for seed, (shape, width_mm, height_mm) in enumerate(cases):
        frame = echoes.scene(seed, shape, rejected=seed == 2)
        found = app("run", folder, frame, width_mm=width_mm, height_mm=height_mm)
        assert found["accepted"] == (seed != 2)
        assert ("imt_mm" in found["measurements"]) == ((task, seed) == ("mask", 0))
        echoes.require_pythons(found, model, frame, width_mm, height_mm)
    app.cause("run", folder, frame, width_mm=-1, height_mm=-1, code=2)


def test_it_refuses_what_python_refuses(app, bundle, tmp_path):
    def refusal(change, code):
        shutil.rmtree(copy := tmp_path / "copy", ignore_errors=True)
        change(shutil.copytree(bundle, copy))
        return app.cause("verify", copy, code=code)

    def retyped(folder):
        (path := folder / "manifest.json").write_text(path.read_text().replace('"toy"', '"other"'))

    name = next(iter(read_manifest(bundle).files))
    assert "not a bundle" in app.cause("verify", tmp_path, code=2)
    assert f"{name} has changed" in refusal(lambda f: (f / name).write_bytes(b"damaged"), 1)
    assert f"{name} is listed" in refusal(lambda f: (f / name).unlink(), 1)
    assert "checksum" in refusal(retyped, 1)
    assert "manifest.json" in refusal(lambda f: (f / "manifest.json").write_text("[{"), 2)
    assert "did not pass" in refusal(
        lambda f: edit(f, lambda m: m["parity"].update(passed=False)), 1
    )
    assert "is for tensorrt" in refusal(lambda f: edit(f, lambda m: m.update(target="tensorrt")), 3)
    for cause, fault in FAULTS.items():
        message = refusal(lambda folder, fault=fault: edit(folder, fault), 2)
        assert cause in message or (cause, "Core ML cannot run") == ("wrong shape", message[:18])
