"""The built-in model, as the demo exports it, on phantoms and on real scans."""

from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import run_ustk, ustk_json
from toys import frames_without_tissue

import ustk
from ustk.data.variants import COUNTS
from ustk.runtimes.contract import DEFAULT_TARGETS
from ustk.runtimes.manifest import read_manifest


def test_the_demo_bundle_runs_in_int8(demo_bundle):
    assert ustk_json("verify", demo_bundle)["passed"]
    bundle = ustk.load(demo_bundle)
    # In float are the first layer, both last ones, and the product that stands for a pooling.
    assert bundle.sessions[0].describe().kernels == {"fp32": 4, "int8": 21}
    assert bundle.manifest.parity.data == "phantoms"


def test_frames_without_tissue_are_rejected(demo_bundle):
    bundle = ustk.load(demo_bundle)
    accepted = [
        bundle(frame.astype(np.uint8))["accepted"].item() for frame in frames_without_tissue()
    ]
    assert accepted == [0] * 12


@pytest.mark.parametrize("name", ["breast", "busi", "uclm"])
def test_ranges_from_phantoms_hold_on_real_scans(demo_bundle, real_data, tmp_path, name):
    run_ustk("parity", demo_bundle, "--data", real_data / name, "--junit", tmp_path / "junit.xml")
    assert ElementTree.parse(tmp_path / "junit.xml").find("testsuite").get("failures") == "0"


def test_dice_on_the_test_split(demo_bundle, real_data):
    assert ustk_json("eval", demo_bundle, "--data", real_data / "breast")["dice"] >= 0.70


@pytest.mark.parametrize("name", ["busi", "uclm"])
def test_uncertainty_tracks_error_on_other_scanners(demo_bundle, real_data, name):
    metrics = ustk_json("eval", demo_bundle, "--data", real_data / name)
    assert metrics["uncertainty_dice_correlation"] <= -0.3


def test_other_organs_are_rejected(demo_bundle, real_data):
    sets = [f"--negatives={real_data / name}" for name in ("hc18", "carotid-cross", "muscle-c")]
    metrics = ustk_json("eval", demo_bundle, *sets)
    assert max(share for key, share in metrics.items() if "accepted." in key) <= 0.05


def test_int8_passes_on_real_data_for_every_target(real_data, tmp_path, few_frames):
    targets = [f"--target={target}" for target in DEFAULT_TARGETS]
    options = ["--precision", "int8", "--data", real_data / "breast", "-o", tmp_path]
    reports = ustk_json("export", "lesion", *targets, *options)
    assert [(report["passed"], report["originals"]) for report in reports] == [(True, 50)] * len(
        DEFAULT_TARGETS
    )
    # No range was calibrated on another organ, which must still be rejected.
    for report in (each for each in reports if each["evidence"] == "executed"):
        words = ["eval", report["bundle"], "--negatives", real_data / "nerve", "--split", "val"]
        assert ustk_json(*words)["negatives_accepted"] <= 0.05


def test_with_no_hardware_and_no_options_the_gate_simulates_fp16(
    no_hardware, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    # Fewer frames, to keep the suite quick.
    monkeypatch.setattr(COUNTS, "phantoms", 50)
    monkeypatch.setattr(COUNTS, "judged", 1)
    screen = run_ustk("export", "lesion", "--target", "tensorrt", "--target", "coreml").stdout
    assert screen.count("evidence: simulated") == 2
    assert " ms" not in screen
    assert screen.count("auto chose fp16") == 2
    for target in ("tensorrt", "coreml"):
        assert (
            read_manifest(tmp_path / f"bundles/lesion-{target}-fp16").parity.evidence == "simulated"
        )


def test_a_missed_limit_exits_1(demo_bundle, real_data):
    words = ["parity", demo_bundle, "--data", real_data / "breast", "--limit", "mask_dice=1"]
    output = run_ustk(*words, code=1).stdout
    assert "FAIL" in output
    assert "frame-" in output and "images/case" not in output
