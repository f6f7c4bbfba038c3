"""What earlier releases wrote still opens. `stored/` is never regenerated."""

from dataclasses import replace
from pathlib import Path

import doppler
import numpy as np
import pytest
import toys
from conftest import ustk_json

import ustk
from ustk.families.tisa import AlignerRecipe
from ustk.families.trust.networks import EDGE, SHAPES
from ustk.models.config import find_model
from ustk.models.store import load_model, save_model
from ustk.phantoms.synth import phantom
from ustk.tasks.mask import dice, mask_at

STORED = Path(__file__).parent / "stored"
BUNDLE = STORED / "bundle-0.1.0"


def test_a_bundle_of_0_1_0():
    frame, truth = toys.blob(0)
    assert ustk_json("verify", BUNDLE)["passed"]
    assert dice(ustk.load(BUNDLE)(frame)["mask"][0, 0] > 0, truth, if_empty=0) > 0.9


@pytest.mark.parametrize(
    ("name", "weights", "threshold", "uncertainty", "size"),
    [
        ("lesion", "5e76bdf518bfcb2f", 0.08221575245261192, 0.02661525, 13.751132),
        ("carotid", "226acdf455df86e9", 0.2504244299545543, 0.03314902, 9.602001),
        ("spine", "3811b7bd83279d35", 0.11020850417484221, 0.08096588, 5.995951),
    ],
)
def test_a_detector_of_0_6_0_gives_what_it_gave(
    name, weights, threshold, uncertainty, size, tmp_path
):
    """Less its rejector, today's built-in is the released file, byte for byte."""
    today = load_model(find_model(name))
    today.network.rejector = None
    save_model(tmp_path / name, today.but(veto=None, threshold=threshold), "")
    pipeline = load_model(tmp_path / name).pipeline()
    assert pipeline.weights_sha256.startswith(weights)
    if name == "lesion":  # as its bundles recorded it, since 0.1.0
        assert pipeline.recipe == {"family": "segmenter", "size": "edge", "threshold": threshold}
    pool = pipeline.pool(phantom(name, [0])[0])
    assert pool["uncertainty"].item() == pytest.approx(uncertainty, rel=1e-3)
    assert np.abs(pool["head"]).mean() == pytest.approx(size, rel=1e-4)


def test_an_aligner_of_0_4_0_is_still_the_reference_of_its_bundles():
    recorded = {
        "family": "tisa",
        "size": "edge",
        "threshold": 0.2071711195431423,
        "anatomy": "carotid",
        "conditions": [15.0, 150.0],
        "runs": 2,
        "steps": 1,
        "spread_threshold": 0.3366870047555432,
        "varied": True,
        "native_masks": False,
        "start": None,
        "quorum": 0.0,
        "seed": 0,
    }
    pipeline = load_model(STORED / "0.4.0/aligner").pipeline(AlignerRecipe.of(recorded))
    assert pipeline.recipe == recorded
    assert [stage.name for stage in pipeline.stages] == ["noise", "denoise-1", "network", "select"]


@pytest.mark.parametrize("name", ["onnx-int8", "onnx-mixed", "openvino-int8", "adaptive-int8"])
def test_a_bundle_of_0_4_0(name):
    frame, truth = toys.blob(0)
    assert ustk_json("verify", STORED / "0.4.0" / name)["passed"]
    mask = mask_at(ustk.load(STORED / "0.4.0" / name)(frame), truth.shape)
    assert dice(mask, truth, if_empty=0) > 0.85


def test_a_colour_bundle_of_0_6_0():
    folder = STORED / "0.6.0/colour-int8"
    assert ustk_json("verify", folder)["passed"]
    answers = [ustk.load(folder)(doppler.scan(seed)[0])["probabilities"] for seed in (0, 1)]
    assert [each.argmax() for each in answers] == [0, 1]


@pytest.mark.parametrize(
    ("name", "weights", "sizes"),
    [
        ("segmenter", "6c510c6a4e464450", {"head": 1.409164}),
        ("aligner", "a8901bc7459f1f09", {"first_head": 1.409164, "more_head": 1.417831}),
    ],
)
def test_a_model_folder_of_0_4_0_gives_what_it_gave(name, weights, sizes):
    pipeline = load_model(STORED / "0.4.0" / name).pipeline()
    assert pipeline.weights_sha256.startswith(weights)
    pool = pipeline.pool(np.load(STORED / "0.4.0/adaptive-int8/golden/frames.npy")[0], skips=False)
    assert {probe: np.abs(pool[probe]).mean() for probe in sizes} == pytest.approx(sizes, rel=1e-4)


def test_an_edge_generator_of_0_6_0_draws_what_it_drew(monkeypatch):
    monkeypatch.setitem(SHAPES, "edge", replace(EDGE, layers=1, width=8, hidden=8))
    pipeline = load_model(STORED / "0.6.0/generator").pipeline()
    assert pipeline.weights_sha256.startswith("e196f63060f126fe")
    assert pipeline.recipe == {"family": "trust", "size": "edge", "threshold": 1, "pooling": 32}
    pool = pipeline.pool(toys.blob(0)[0])
    assert np.abs(pool["image"] - pool["frame"]).mean() == pytest.approx(14.482223, rel=1e-4)
