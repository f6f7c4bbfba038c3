"""`--negatives`, in `train` and `eval`, on a tiny network."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
import toys
from conftest import loadable, run_ustk, ustk_json
from PIL import Image

from ustk import load
from ustk.compression.channels import Channels
from ustk.compression.graphs import capture
from ustk.data.samples import Example
from ustk.data.variants import COUNTS
from ustk.export.pipeline import Stage
from ustk.families import outlier_exposure
from ustk.families.hourglass import Config as LandmarkConfig
from ustk.families.rejector import Doubting, Rejector
from ustk.families.segmenter import family
from ustk.families.segmenter.networks import EdgeUNet
from ustk.models.config import read_config
from ustk.models.store import Model, build_network, load_model
from ustk.runtimes.manifest import Input
from ustk.training.augmentation import grey_ranks, match_histogram
from ustk.training.erasing import erased, pasted


@pytest.fixture(scope="module", autouse=True)
def tiny():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(family, "EdgeUNet", toys.TinySegmenter)
        patch.setitem(family.SCHEDULES, "edge", family.Schedule(80, batch=2, learning_rate=0.05))
        patch.setattr(outlier_exposure, "STEPS", 400)
        for name, count in {"judged": 20, "rejector": 160}.items():
            patch.setattr(COUNTS, name, count)
        yield


@pytest.fixture(scope="module")
def others(tmp_path_factory):
    """Another organ, with no labels. It has the same discs, beside a white band."""
    folder = tmp_path_factory.mktemp("sets") / "<b>|organ"
    folder.mkdir()
    for index in range(20):
        frame = toys.blob(500 + index)[0]
        frame[:9] = 255
        Image.fromarray(frame).save(folder / f"scan{index}.png")
    return folder


@pytest.fixture(scope="module")
def models(blobs, others, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    train = ["train", "segmenter", "--data", blobs, "-o"]
    run_ustk(*train, folder / "plain")
    run_ustk(*train, folder / "wary", "--base", folder / "plain", "--negatives", others)
    return folder / "plain", folder / "wary"


def with_masks_of(grey, blobs, folder):
    data = shutil.copytree(blobs, folder / "copy")
    for mask in data.glob("outline*.png"):
        Image.new("L", (toys.SIDE, toys.SIDE), grey).save(mask)
    return data


def test_negatives_are_rejected_and_no_mask_changes(models, blobs, others):
    before, after = (ustk_json("eval", m, "--data", blobs, "--negatives", others) for m in models)
    assert before["negatives"] == after["negatives"] == 6
    assert before["negatives_accepted"] > 0.4
    assert after["negatives_accepted"] == 0
    assert after["dice"] == before["dice"]
    assert after["accepted"] >= 0.7
    config = read_config(models[1])
    assert config.veto >= config.threshold
    card = (models[1] / "README.md").read_text()
    assert "10 negatives" in card
    assert "| negatives_accepted | 0.000 |" in card


def test_a_run_with_negatives_is_a_plain_one_and_then_a_rejector(models, blobs, others, tmp_path):
    words = ["--data", blobs, "-o", tmp_path / "m", "--negatives", others, "--erase"]
    metrics = ustk_json("train", "segmenter", *words)
    assert {"negatives_accepted.<b>|organ", "negatives_accepted.erased"} < metrics.keys()
    assert "| negatives_accepted.?b??organ |" in (tmp_path / "m/README.md").read_text()
    plain, own = (load_model(each).network.state_dict() for each in (models[0], tmp_path / "m"))
    assert all(own[name].equal(weights) for name, weights in plain.items())
    assert own["rejector.gain"].all()


def test_several_classes_take_negatives(others, tmp_path):
    data = toys.write_scenes(tmp_path, 20)
    words = ["--data", data, "-o", tmp_path / "m", "--steps", 4, "--negatives", others, "--erase"]
    assert ustk_json("train", "segmenter", *words)["negatives"] >= 4
    pipeline = load_model(tmp_path / "m").pipeline()
    assert pipeline.pool(toys.scene(0)[0])["head"].shape[1] == 2 + 3 + 1


def test_frames_with_empty_masks_count_as_negatives(models, blobs, others, tmp_path):
    data = with_masks_of(0, blobs, tmp_path)
    alone = ustk_json("eval", models[0], "--data", data)
    assert (alone["negatives"], alone["negatives_accepted"]) == (alone["frames"], alone["accepted"])
    both = ustk_json("eval", models[0], "--data", data, "--negatives", others)
    assert both["negatives"] == alone["frames"] + 6
    assert both["negatives_accepted.data"] == alone["accepted"]
    assert "negatives_accepted" in run_ustk("eval", models[0], "--data", data).stdout
    assert "negatives" not in ustk_json("eval", models[0], "--data", blobs)


@pytest.mark.parametrize(("grey", "cause"), [(0, "anything to find"), (255, "too little tissue")])
def test_masks_that_leave_nothing_to_erase(models, blobs, tmp_path, grey, cause):
    data = with_masks_of(grey, blobs, tmp_path)
    words = ["--data", data, "-o", tmp_path / "m", "--base", models[0], "--erase"]
    assert cause in run_ustk("train", "segmenter", *words, code=2).stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("train segmenter --data D -o M --base BASE", "fits it to --negatives"),
        ("train segmenter --data D -o M --base BASE --erase --steps 5", "Drop --steps"),
        ("train segmenter --data D -o M --base carotid --erase", "ask for another"),
        ("train segmenter --data D -o M --negatives nowhere", "nowhere is not a folder"),
        ("train classifier --data D -o M --negatives D", "is for segmenter, hourglass"),
        ("eval BASE", "give --data"),
        ("eval BASE --negatives D --split dev", "there is no split 'dev'"),
        ("eval trust --negatives D", "neither accepts nor rejects"),
    ],
)
def test_mistakes_are_named_before_any_work(models, blobs, tmp_path, words, cause):
    named = {"D": blobs, "M": tmp_path / "m", "BASE": models[0]}
    assert cause in run_ustk(*(named.get(word, word) for word in words.split()), code=2).stderr
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    "config",
    [
        family.Config(family="segmenter", size="edge", phantom="carotid", veto=1),
        LandmarkConfig(family="hourglass", size="edge", phantom="spine", landmarks=("a",), veto=1),
    ],
)
def test_each_frame_of_a_batch_has_its_own_doubt(config):
    torch.manual_seed(0)
    network = build_network(config).eval()
    network.rejector.gain += 1e3
    frames = torch.rand(2, 1, 256, 256) * torch.tensor([30, 255]).view(2, 1, 1, 1)
    with torch.no_grad():
        together, alone = network(frames), torch.cat([network(f[None]) for f in frames])
    torch.testing.assert_close(together, alone, rtol=1e-5, atol=1e-4)
    assert together[0, -1, 0, 0] != together[1, -1, 0, 0]
    assert Model("m", config, network).pipeline()(toys.blob(0)[0])["accepted"] == 0


@pytest.mark.parametrize("target", ["onnx", "openvino"])
def test_a_runtime_gives_each_frame_of_a_batch_its_doubt(target, tmp_path):
    """OpenVINO once summed across the frames, which is how an aligner reads its candidates."""

    class Batch(Rejector):
        def forward(self, frame):
            return super().forward(frame.reshape(4, 16, 8) / 255, 4)

    torch.manual_seed(0)
    (rejector := Batch(8)).gain += 1
    stages = (Stage("doubt", rejector, ("frame",), ("value",)),)
    model = replace(toys.control_flow(), input=Input(shape=(1, 1, 64, 8)), stages=stages)
    frame, bundle = toys.blob(0)[0], load(loadable(model, target, tmp_path / "bundle"))
    np.testing.assert_allclose(bundle(frame)["value"], model(frame)["value"], rtol=1e-4)


@pytest.mark.parametrize("anatomy", ["carotid", "lesion"])
def test_a_rejector_leaves_the_features_that_it_reads_prunable(anatomy, monkeypatch):
    monkeypatch.setattr(family, "EdgeUNet", EdgeUNet)
    config = family.Config(family="segmenter", size="edge", phantom=anatomy, veto=1)
    graph = capture(build_network(config).eval(), (torch.zeros(1, 1, 256, 256),))
    pinned = [site.node.target for site in Channels(graph).sites if site.group.pinned]
    assert pinned == ["head", "rejector.hidden"]


def test_doubt_only_raises_uncertainty_and_fails_closed():
    own = torch.tensor([0.01, 0.01, 0.01, 0.01, 1, 0.01, 0.01])
    doubts = torch.tensor([0, -5, 2, 1e4, 3, torch.nan, torch.inf]).view(-1, 1, 1, 1)
    decode = Doubting(lambda head, frame: (own, None), threshold=0.05)
    uncertainty, accepted = decode(doubts.expand(-1, 2, 4, 4), None)
    assert uncertainty[:3].tolist() == pytest.approx([0.01, 0.01, 0.0695], abs=1e-4)
    assert (uncertainty == 1).tolist() == [False] * 4 + [True] * 3
    assert accepted.tolist() == [1, 1, 0, 0, 0, 0, 0]


@pytest.mark.parametrize("seed", range(20))
def test_erasing_leaves_nothing_of_what_was_marked_and_its_twin_leaves_all(seed):
    rng, label = np.random.default_rng(seed), np.zeros((128, 128), np.int8)
    top, left = rng.integers(0, 90, 2)
    label[top : top + 38, left : left + 38] = 1
    example = Example("", "", np.where(label, 0, 200).astype(np.uint8), label)
    negative, twin = erased(example, rng), erased(example, rng, twin=True)
    assert negative.is_negative
    assert negative.frame.min() > 190
    assert not twin.is_negative
    assert twin.frame[label == 1].max() < 10
    assert erased(Example("", "", example.frame, np.ones_like(label)), rng) is None


@pytest.mark.parametrize("seed", range(20))
def test_a_pasted_finding_lies_under_its_mask(seed):
    rng, label = np.random.default_rng(seed), np.zeros((128, 128), np.int8)
    (top, left), side = rng.integers(10, 60, 2), rng.integers(6, 60)
    label[top : top + side, left : left + side] = 2
    source = Example("", "", np.where(label, 0, 200).astype(np.uint8), label)
    made = pasted(source, Example("", "", np.full_like(source.frame, 160)), rng)
    assert set(np.unique(made.label)) == {0, 2}
    assert made.frame[made.label == 2].mean() < 50 < 130 < made.frame[made.label == 0].mean()


@pytest.mark.parametrize("seed", range(10))
def test_matching_keeps_the_order_of_greys_and_takes_the_others_spread(seed):
    frame, other = np.random.default_rng(seed).beta([[[2]], [[9]]], 5, (2, 64, 64))
    frame, other = (np.uint8(255 * each) for each in (frame, other))
    matched = match_histogram(frame, grey_ranks([other]))
    assert (np.diff(matched.ravel()[frame.argsort(axis=None)].astype(int)) >= 0).all()
    quartiles = [np.percentile(each, (25, 50, 75)) for each in (matched, other)]
    np.testing.assert_allclose(*quartiles, atol=2)
    assert np.array_equal(match_histogram(frame, grey_ranks([other]), share=0), frame)
