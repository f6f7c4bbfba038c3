"""`ustk train` on a tiny network, through the real loop, card and model folder."""

import shutil

import numpy as np
import pytest
import torch
import toys
from conftest import run_ustk, ustk_json
from safetensors.torch import load_file, save_file

from ustk.data.samples import Example
from ustk.families.classifier import family as classifier
from ustk.families.hourglass import family as hourglass
from ustk.families.segmenter import family
from ustk.models.config import read_config
from ustk.training.checkpoint import Checkpoint
from ustk.training.sampling import CPU

pytestmark = pytest.mark.usefixtures("few_frames")


@pytest.fixture(autouse=True)
def tiny_edge_size(monkeypatch):
    monkeypatch.setattr(family, "EdgeUNet", toys.TinySegmenter)
    monkeypatch.setitem(family.SCHEDULES, "edge", family.Schedule(6, batch=2, learning_rate=0.05))


@pytest.fixture
def train(blobs, tmp_path):
    def train(name, *options, code=0):
        words = ["train", "segmenter", "--data", blobs, "-o", tmp_path / name, *options]
        result = run_ustk(*words, code=code)
        return result.stderr if code else read_config(tmp_path / name)

    return train


def test_a_trained_model_goes_through_export_and_parity(train, blobs, tmp_path):
    config = train("mine", "--steps", 80, "--credit", "<b>Our clinic</b>")
    model = tmp_path / "mine"
    metrics = ustk_json("eval", model, "--data", blobs, "--split", "val")
    assert metrics["dice"] > 0.8
    assert metrics["accepted"] >= 0.7
    card = (model / "README.md").read_text()
    assert f"| dice | {metrics['dice']:.3f} |" in card
    assert "\n    <b>Our clinic</b>" in card
    assert str(tmp_path) not in card
    assert 0 < config.threshold < 1

    export = ["export", model, "--target", "onnx", "-o", tmp_path / "out"]
    assert "int8 needs frames" in run_ustk(*export, "--precision", "int8", code=2).stderr
    [report] = ustk_json(*export, "--precision", "fp32", "--data", blobs)
    parity = ["parity", report["bundle"], "--data", blobs]
    assert "--model" in run_ustk(*parity, code=2).stderr
    assert ustk_json(*parity, "--model", model)["checks"] == report["checks"]
    train("other")
    assert "hash differs" in run_ustk(*parity, "--model", tmp_path / "other", code=2).stderr


def test_a_segmenter_learns_several_classes(tmp_path):
    model, data = tmp_path / "model", ["--data", toys.write_scenes(tmp_path, 50)]
    words = "train", "segmenter", *data, "-o", model
    assert "Drop --phantoms" in run_ustk(*words, "--phantoms", 9, code=2).stderr
    run_ustk(*words, "--steps=100", "--labels=Disc, bar")
    config = read_config(model)
    assert (config.task, config.classes) == ("multiclass", ("background", "disc", "bar"))
    assert 0 < config.threshold < 1
    [report] = ustk_json(
        "export", model, *data, "--target=onnx", "--precision=fp32", "-o", tmp_path
    )
    assert {"mask_dice.disc", "mask_dice.bar"} <= {check["name"] for check in report["checks"]}
    metrics = ustk_json("eval", report["bundle"], *data)
    assert metrics["worst_class_dice"] > 0.8 and metrics["accepted"] >= 0.7
    pair = "pair", "trust", model, "-o", tmp_path / "paired"
    assert "multiclass" in run_ustk(*pair, code=2).stderr


def test_geometric_augmentation_leaves_grey_levels_alone(train, tmp_path):
    mask, points = np.ones((64, 64), np.int8), np.full((1, 2), 30.0)
    examples = [Example("a", "a", np.full((64, 64), 100, np.uint8), mask, points)] * 64
    torch.manual_seed(0)
    for augment in ("geometric", "full"):
        for frames in (
            family.augmented("lesion", examples, CPU, augment=augment)[0],
            hourglass.augmented(("top",), examples, CPU, augment)[0],
            classifier.augmented(examples, CPU, augment),
        ):
            middles = frames[:, 0, 128, 128]
            assert middles.allclose(torch.tensor(100.0)) == (augment == "geometric")
    assert train("a", "--augment", "Geometric").weights_sha256 != train("b").weights_sha256
    assert "--augment geometric" in (tmp_path / "a" / "README.md").read_text()


def test_the_seed_fixes_the_weights(train):
    first, again, other = train("a"), train("b"), train("c", "--seed", 1)
    assert first.weights_sha256 == again.weights_sha256 != other.weights_sha256


def test_a_resumed_run_equals_an_unbroken_one(train, monkeypatch):
    unbroken, save = train("unbroken"), Checkpoint.save

    def save_then_stop(self, *state):
        save(self, *state)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Checkpoint, "save", save_then_stop)
        train("broken", code=130)
    assert "--resume" in train("broken", code=2)
    assert "seed 0, not 1" in train("broken", "--resume", "--seed", 1, code=2)
    assert train("broken", "--resume") == unbroken


def test_the_time_budget_ends_a_run(train, monkeypatch):
    clock = iter(range(0, 10**6, 10))
    monkeypatch.setattr("ustk.training.loop.monotonic", lambda: next(clock))
    first = train("timed", "--steps", 10_000, "--minutes", 1).steps
    assert 2 <= first <= 6
    assert train("timed", "--steps", 10_000, "--minutes", 1, "--resume").steps > first


def test_an_existing_model_is_never_trained_over(train, tmp_path):
    before = train("model")
    (tmp_path / "model.checkpoint").unlink()
    assert "would be lost" in train("model", code=2)
    assert "cannot be resumed" in train("model", "--resume", code=2)
    assert read_config(tmp_path / "model") == before


@pytest.mark.parametrize("hashed", [True, False])
@pytest.mark.parametrize("damage", ["nan", "truncated"])
def test_damaged_weights_exit_1_and_leave_no_bundle(train, tmp_path, damage, hashed):
    config, weights = train("model"), tmp_path / "model/model.safetensors"
    if damage == "nan":
        shutil.copy(weights, tmp_path / "copy")
        save_file({k: v * torch.nan for k, v in load_file(tmp_path / "copy").items()}, weights)
    else:
        weights.write_bytes(weights.read_bytes()[:-9])
    if not hashed:
        unhashed = config.model_copy(update={"weights_sha256": None})
        (tmp_path / "model/config.json").write_text(unhashed.model_dump_json())
    result = run_ustk("export", weights.parent, "--target", "onnx", "-o", tmp_path / "out", code=1)
    assert "model.safetensors" in result.stderr
    assert not (tmp_path / "out").exists()
