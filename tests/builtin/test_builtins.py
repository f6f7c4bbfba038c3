"""The built-in models, on phantoms and on real scans."""

import json

import numpy as np
import pytest
from conftest import run_ustk, ustk_json
from toys import frames_without_tissue

import ustk
from ustk.data.dataset import open_dataset
from ustk.families.base import paired
from ustk.models.config import builtin_models, find_model, read_config
from ustk.models.store import load_model
from ustk.phantoms.styles import handheld
from ustk.phantoms.synth import phantom
from ustk.runtimes.resize import resize

DETECTORS = ("lesion", "carotid", "spine")


@pytest.fixture
def export(tmp_path, few_frames):
    def export(name):
        [report] = ustk_json(
            "export", name, "--target=openvino", "--precision=int8", "-o", tmp_path
        )
        assert ustk_json("verify", report["bundle"])["passed"]
        return report["bundle"]

    return export


def test_they_fit_their_space():
    sizes = [model["size_mb"] for model in ustk_json("models")]
    assert len(sizes) == 8
    assert max(sizes) <= 8
    assert sum(sizes) <= 40


@pytest.mark.parametrize("name", DETECTORS)
def test_an_aligner_holds_the_built_in_detector_and_takes_few_steps(name):
    own, aligner = load_model(find_model(name)), load_model(find_model(f"tisa-{name}"))
    held = aligner.network.detector.state_dict()
    assert all(tensor.equal(held[key]) for key, tensor in own.network.state_dict().items())
    assert aligner.config.detector == read_config(find_model(name))
    assert aligner.config.sampling.steps <= 4


@pytest.mark.parametrize("name", ["tisa-carotid", "tisa-spine"])
def test_an_adaptive_aligner_gives_the_raw_reading_or_that_of_every_candidate(name):
    model, exits = load_model(find_model(name)), set()
    adaptive, whole = model.pipeline(), model.pipeline(adaptive=False)
    alone = load_model(find_model(model.config.phantom)).pipeline()
    frames = [phantom(model.config.phantom, [seed], "handheld")[0] for seed in range(4)]
    for frame in (*frames, np.zeros_like(frames[0])):
        actual, raw, expected = adaptive(frame), alone(frame), whole(frame)
        exits.add(sure := raw["uncertainty"].item() < model.config.confident)
        assert (actual["chosen"] == -1) == sure
        for output in raw.keys() - {"uncertainty"}:
            np.testing.assert_allclose(
                actual[output], (raw if sure else expected)[output], atol=1e-3
            )
        assert (actual["uncertainty"] < model.config.threshold) == actual["accepted"]
    unskipped, expected = adaptive.pool(frames[0], skips=False), whole(frames[0])
    assert all(np.allclose(unskipped[name], expected[name], atol=1e-3) for name in expected)
    assert exits == {True, False}


@pytest.mark.parametrize("name", builtin_models())
def test_frames_without_tissue_are_rejected(name):
    model = load_model(find_model(name))
    pipeline = (
        paired(model, load_model(find_model("lesion"))) if name == "trust" else model
    ).pipeline()
    decision = "standard" if name == "ddh" else "accepted"
    frames = (frame.astype(np.uint8) for frame in frames_without_tissue())
    assert [pipeline(frame)[decision].item() for frame in frames] == [0] * 12


def test_carotid_measures_real_scans(export, real_data, tmp_path):
    bundle, data = export("carotid"), real_data / "carotid"
    metrics = ustk_json("eval", bundle, "--data", data, "-o", tmp_path / "plots")
    assert metrics["imt_mm_mean_error"] < 0.108  # what a constant answer scores
    assert metrics["accepted"] >= 10 / 12
    assert metrics["plots"] == [str(tmp_path / "plots/imt_mm.png")]
    image = next(data.glob("images/*.png"))
    assert 0.3 < ustk_json("run", bundle, image, "--spacing", 0.06)["imt_mm"] < 1.5
    assert ustk_json("run", bundle, image)["imt_mm"] is None


def test_tisa_spine_measures_a_handheld_sweep(export, tmp_path):
    bundle, data = export("tisa-spine"), tmp_path / "sweep"
    assert ustk.load(bundle).sessions[4].describe().kernels == {
        "fp32": 2,
        "int8": 13,
    }  # its ends are float
    run_ustk("data", "synth", "spine-sweep", "-n", 1, "--style", "handheld", "-o", data)
    metrics = ustk_json("eval", bundle, "--data", data, "--split", "all")
    assert metrics["f1"] > 0.95
    assert metrics["curvature_deg_mean_error"] <= 2.6

    *others, last = map(json.loads, run_ustk("run", bundle, data, "--json").stdout.splitlines())
    truth = float((data / "labels.csv").read_text().splitlines()[1].split(",")[6])
    assert last["curvature_deg"] == pytest.approx(truth + metrics["curvature_deg_bias"], abs=0.01)
    assert not any("curvature_deg" in line for line in others)


def test_trust_draws_a_scene_alike_from_a_handheld_and_a_cart(export, real_data):
    model, rng, errors = ustk.load(export("trust")), np.random.default_rng(0), []
    for sample in open_dataset(real_data / "breast").split("val"):
        clean = sample.load().frame
        frames = clean, handheld(clean, rng)
        shown = [resize(frame, (256, 256)) for frame in frames]
        drawn = [model(frame)["image"][0, 0].copy() for frame in frames]
        errors.append([np.abs(np.subtract(*pair)).mean() for pair in (shown, drawn)])
        assert np.corrcoef(shown[0].ravel(), drawn[0].ravel())[0, 1] > 0.7
    before, after = np.mean(errors, axis=0)
    assert after < before / 2


def test_an_hourglass_trains_on_any_named_landmarks(real_data, tmp_path, few_frames):
    options = ["--data", real_data / "hc18", "--steps", 2, "--batch", 2, "-o", tmp_path / "head"]
    assert ustk_json("train", "hourglass", *options)["f1"] == 0
    assert read_config(tmp_path / "head").landmarks == ("left", "top", "right", "bottom")
    assert "left_outer_x" in run_ustk("eval", "spine", *options[:2], code=2).stderr
