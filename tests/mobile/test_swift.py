"""What is particular to the Swift package."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import toys
from apps import Swift
from conftest import loadable, reseal, ustk_json
from hypothesis import given, settings
from hypothesis import strategies as st
from manifests import JSON

from ustk.runtimes.manifest import NOTICE, PATIENT_DATA, read_manifest

FRAME = toys.blob(0)[0]
imitated = pytest.mark.skipif(not Swift.IMITATED, reason="it counts the imitation's calls")


@pytest.fixture
def app(tmp_path):
    return Swift(tmp_path / "app")


@pytest.fixture
def bundle(export_toy, few_frames):
    return Path(export_toy("coreml", "fp16").bundle)


@pytest.fixture(scope="module")
def flow(tmp_path_factory):
    model = replace(toys.control_flow(), task="tensors")
    return loadable(model, "coreml", tmp_path_factory.mktemp("flow") / "bundle")


def test_the_manuals_example_runs(app, bundle):
    pixels, area_mm2 = map(float, app.text("example", bundle, FRAME, buffer="420f")[0].split())
    assert (pixels, area_mm2) == (FRAME.size, pytest.approx(toys.blob(0)[1].sum() / 100, rel=0.3))


def test_a_pixel_buffer_gives_what_its_bytes_do(app, bundle):
    frame = FRAME.repeat(3, axis=1)[:29]
    expected = app("run", bundle, frame, outputs="uncertainty")
    for buffer, channels in {"grey": 1, "420f": 1, "rgb": 3, "bgra": 4}.items():
        pixels = frame[..., None].repeat(channels, axis=2)
        assert app("run", bundle, pixels, buffer=buffer, outputs="uncertainty") == expected
    assert "FullRange" in app.cause("run", bundle, frame, buffer="420v", code=2)
    assert "no grey frame" in app.cause("run", bundle, pixels, code=2)


def test_its_checksum_is_pythons(app, flow):
    @settings(max_examples=15)
    @given(st.dictionaries(st.text(), JSON), st.booleans())
    def check(more, escaped):
        reseal(flow, recipe={"more": more, "é\x7f😀": [1.0, 1, 1e16, 1e-5, -0.0], "z": "/\\"})
        document = json.loads((path := flow / "manifest.json").read_text())
        path.write_text(json.dumps(document, ensure_ascii=escaped, indent="\t"), newline="\r\n")
        assert app("load", flow) == {"channels": 1}

    check()


def test_memory_is_flat_in_a_frame_loop(app, flow):
    halfway_kb, last_kb = app("loop", flow, np.zeros((240, 320), np.uint8), frames=4000)
    assert last_kb - halfway_kb < 1000


@imitated
def test_an_aligner_with_skips_and_thinned_tensors_verifies(app, mock_coreml, tmp_path, few_frames):
    [report] = ustk_json("export", "tisa-carotid", "--target=coreml", "-o", tmp_path)
    golden = read_manifest(folder := Path(report["bundle"])).golden
    assert any(expected.stride > 1 for expected in golden.unskipped.values())
    ours, pythons = (
        {check["name"]: check["value"] for check in result["checks"]}
        for result in (app("verify", folder), ustk_json("verify", folder))
    )
    assert ours == pytest.approx(pythons, rel=1e-4, abs=1e-7)


@imitated
def test_an_fp32_stage_stays_off_the_neural_engine(app, bundle, flow):
    for device, units in {
        "all": ["all", "cpuAndGPU"],
        "ne": ["cpuAndNeuralEngine", "cpuOnly"],
    }.items():
        stages = app("verify", bundle, device=device)["stages"]
        assert [call["units"] for call in app.asked if "load" in call] == units
        assert [stage["on_cpu"] for stage in stages] == [["slow_conv"], []]
    assert "every stage is fp32" in app.cause("load", flow, device="ne", code=3)


@imitated
def test_compiled_stages_are_kept_at_one_path(app, bundle, tmp_path):
    def compiled(cache):
        assert app("verify", bundle, cache=cache)["passed"]
        loaded = [Path(call["load"]) for call in app.asked if "load" in call]
        return sum("compile" in call for call in app.asked), loaded

    count, paths = compiled(cache := tmp_path / "cache")
    assert (count, sorted(paths)) == (2, sorted(cache.iterdir()))
    assert compiled(cache) == (0, paths)
    next(paths[0].rglob("*.bin")).write_bytes(b"damaged")
    assert compiled(cache) == (1, paths)

    unwritable = compiled(bundle / "manifest.json")
    reseal(bundle, notice=NOTICE + PATIENT_DATA)
    for count, paths in (unwritable, compiled(tmp_path / "unused")):
        assert count == 2 and not any(path.exists() for path in paths)
    assert not (tmp_path / "unused").exists()
