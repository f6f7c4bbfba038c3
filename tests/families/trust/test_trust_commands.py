"""TRUST, the classifier and the mimic, from the command line, on tiny networks."""

import csv
import json

import numpy as np
import onnx
import pytest
import torch
import toys
from conftest import run_ustk, ustk_json
from PIL import Image
from torch import nn

import ustk
from ustk.data.dataset import open_dataset
from ustk.families.base import paired
from ustk.families.classifier import family as classifiers
from ustk.families.segmenter import family as segmenter
from ustk.families.trust import GeneratorRecipe
from ustk.families.trust.family import CHECKS, SCHEDULES, TRUST, build_generator
from ustk.families.trust.mimic import from_onnx
from ustk.families.trust.style import pooling_cost
from ustk.models.config import find_model, read_config
from ustk.models.store import Model, load_model
from ustk.phantoms.styles import STYLES
from ustk.runtimes.resize import resize
from ustk.training.loop import Schedule

pytestmark = pytest.mark.usefixtures("few_frames")


@pytest.fixture(scope="module")
def shades(tmp_path_factory):
    """Blobs that are dark or, inverted, bright: classes that a few steps can learn."""
    folder = tmp_path_factory.mktemp("shades")
    with (folder / "labels.csv").open("w", newline="") as file:
        table = csv.writer(file, delimiter=";")
        table.writerow(["Image", "Label"])
        for index in range(40):
            frame = toys.blob(index)[0]
            Image.fromarray(255 - frame if index % 2 else frame).save(folder / f"{index}.png")
            table.writerow([f"{index}.png", ("Dark", "BRIGHT ", "dark", "bright")[index % 4]])
    return folder


@pytest.fixture(scope="module")
def classifier(shades, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "shade"
    options = ["--backbone", "test_resnet", "--steps", 60, "--batch", 8]
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(classifiers.SCHEDULES, "edge", Schedule(1, 1, learning_rate=5e-3))
        assert (
            ustk_json("train", "classifier", "--data", shades, "-o", folder, *options)["auc"] > 0.9
        )
    return folder


def onnx_file(path, network, *shape):
    torch.onnx.export(network.eval(), (torch.zeros(shape),), path, verbose=False)
    return path


def test_a_generator_and_its_classifier_are_one_bundle(
    narrow, classifier, shades, tmp_path, monkeypatch
):
    options = ["--data", shades, "--known", shades, "--downstream", classifier, "--batch", 4]
    monkeypatch.setitem(SCHEDULES, "edge", Schedule(30, 1, learning_rate=0.02))
    metrics = ustk_json("train", "trust", *options, "--style-frames", 6, "-o", tmp_path / "front")
    assert metrics["accuracy_without"] > 0.8
    assert "ustk pair" in run_ustk("eval", tmp_path / "front", "--data", shades, code=2).stderr
    run_ustk("pair", tmp_path / "front", classifier, "-o", tmp_path / "both")
    export = ["export", tmp_path / "both", "--target=onnx", "--precision=fp32", "--data", shades]
    [report] = ustk_json(*export, "--pooling", 24, "-o", tmp_path)
    assert {"psnr_db", "top_class", "answers", "label_drop"} <= {
        c["name"] for c in report["checks"]
    }
    assert report["pooling"]["tokens"] == 6 * 256
    assert report["pooling"]["centres"] <= 24

    bundle = ustk.load(report["bundle"])
    assert bundle.manifest.derived_from_user_frames
    assert (bundle.manifest.task, bundle.manifest.recipe["pooling"]) == ("class", 24)
    assert bundle(np.full((40, 40), 90, np.uint8))["accepted"] == 0
    assert ustk_json("verify", report["bundle"])["passed"]
    again = ustk_json("parity", report["bundle"], "--data", shades, "--model", tmp_path / "both")
    assert again["checks"] == report["checks"]
    result = ustk_json("run", report["bundle"], shades / "1.png", "-o", tmp_path / "results")
    assert (result["class"], set(result["pictures"])) == ("bright", {"overlay", "image"})

    monkeypatch.setitem(classifiers.BACKBONES, "edge", "test_resnet")
    monkeypatch.setitem(classifiers.SCHEDULES, "edge", Schedule(30, 4, learning_rate=5e-3))
    metrics = ustk_json("mimic", report["bundle"], "--data", shades, "-o", tmp_path / "m")
    assert metrics["accuracy_against_the_original"] > 0.8
    assert read_config(tmp_path / "m").classes == ("bright", "dark")


def test_a_classifier_that_gives_one_answer_does_not_pass(classifier, blobs, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "timm.models.resnet.ResNet.forward",
        lambda _, x: 0 * x[:, 0, 0, :2] + torch.tensor([1.0, 0]),
    )
    export = ["export", classifier, "--target=onnx", "--precision=fp32", "--data", blobs]
    [report] = ustk_json(*export, "-o", tmp_path, code=1)
    assert [check["name"] for check in report["checks"] if not check["passed"]] == ["answers"]


FINDER = """
import torch

def build():
    layer = torch.nn.Conv2d(1, 1, 1)
    layer.weight.data.fill_(-30), layer.bias.data.fill_(12)
    return layer
"""


@pytest.fixture(scope="module")
def finder(tmp_path_factory):
    """An imported model that marks whatever is dark."""
    folder = tmp_path_factory.mktemp("models")
    (folder / "dark.py").write_text(FINDER)
    words = [f"{folder}/dark.py:build", "--task=mask", "--size=32x32", "-o", folder / "finder"]
    run_ustk("import", "model", *words)
    return folder / "finder"


@pytest.fixture
def narrow(monkeypatch):
    monkeypatch.setattr("ustk.families.trust.edge.WIDTHS", (8, 8, 8, 64))
    monkeypatch.setitem(CHECKS, "edge", 1)


def scanner(folder, look, labelled=0):
    """Blobs as another scanner shows them, of which a few have labels and none is in `val`."""
    folder.mkdir()
    lines = ["image,mask,split"]
    for index in range(8):
        frame, mask = toys.blob(100 + index)
        Image.fromarray(look(frame).astype(np.uint8)).save(folder / f"{index}.png")
        Image.fromarray(mask).save(folder / f"mask{index}.png")
        lines.append(f"{index}.png,{f'mask{index}.png' if index < labelled else ''},train")
    (folder / "labels.csv").write_text("\n".join(lines))
    return folder


def test_training_undoes_what_matching_cannot(narrow, finder, blobs, tmp_path, monkeypatch):
    monkeypatch.setitem(STYLES, "negative", lambda frame, rng: 200 - frame.clip(0, 200))
    monkeypatch.setattr("ustk.families.trust.family.KNOWN_SHARE", 0)
    monkeypatch.setitem(SCHEDULES, "edge", Schedule(30, 2, learning_rate=0.04))
    before = load_model(finder)
    reference = {name: tensor.clone() for name, tensor in before.network.state_dict().items()}
    monkeypatch.setattr("ustk.families.base.load_model", lambda _: before)
    options = ["--simulate", "negative", "--downstream", finder, "--style-frames", 5]
    metrics = ustk_json("train", "trust", "--data", blobs, *options, "-o", tmp_path / "m")
    assert metrics["dice_without"] < 0.2 and metrics["dice"] > 0.6
    assert all(each.equal(reference[name]) for name, each in before.network.state_dict().items())


def test_another_scanners_style_frames_move_the_drawing_towards_it(narrow, finder, tmp_path):
    depth = np.linspace(1.4, 0.4, toys.SIDE)[:, None]
    looks = {
        "known": lambda frame: frame,
        "dim": lambda frame: frame / 3,
        "fading": lambda frame: (frame * depth).clip(0, 255),
    }
    folders = {name: scanner(tmp_path / name, look) for name, look in looks.items()}
    new = scanner(tmp_path / "new", lambda frame: 70 + frame / 2, labelled=3)
    options = ["--known", folders["known"], "--downstream", finder, "--steps", 8, "--batch", 2]
    assert ustk_json("train", "trust", "--data", new, *options, "-o", tmp_path / "m")["steps"] == 8

    frame = toys.blob(999)[0]
    shown = {name: resize(look(frame.astype(float)), (256, 256)) for name, look in looks.items()}
    for name, folder in folders.items():
        run_ustk("pair", tmp_path / "m", finder, "--style", folder, "-o", tmp_path / f"as-{name}")
        drawn = load_model(tmp_path / f"as-{name}").pipeline()(70 + frame // 2)["image"]
        assert min(shown, key=lambda other: np.abs(drawn - shown[other]).mean()) == name


def test_what_the_detector_vetoes_stays_rejected_however_it_is_drawn(finder):
    generator, detector = load_model(find_model("trust")), TRUST("trust").load_detector(finder)
    frame = toys.blob(0)[0]
    faint = 90 + frame // 4
    uncertain = [detector.pipeline()(each)["uncertainty"].item() for each in (frame, faint)]
    veto = np.mean(uncertain)
    assert uncertain[0] < veto < uncertain[1]
    for limit, accepted in ((None, [1, 1]), (veto, [1, 0])):
        pair = paired(generator, detector.but(threshold=veto, veto=limit)).pipeline()
        results = [pair(each) for each in (frame, faint)]
        assert [each["accepted"].item() for each in results] == accepted
        assert [each["uncertainty"].item() < veto for each in results] == accepted


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("train trust --downstream lesion", "either --known"),
        ("train trust --downstream spine --simulate handheld", "segmenter or classifier"),
        ("train trust --downstream lesion --simulate foggy", "no style 'foggy'"),
        ("train trust --downstream lesion --simulate cart --perceptual hf-hub:a/b", "no network"),
        ("train segmenter --simulate handheld", "--simulate is for trust"),
        ("train classifier", "0 classes"),
        ("pair lesion lesion", "an aligner or a generator"),
        ("pair trust lesion --runs 2", "--runs is for aligners"),
        ("pair tisa-lesion lesion --style .", "--style is for trust"),
        ("export lesion --target onnx --pooling 8", "--pooling is for"),
    ],
)
def test_a_mistake_is_named(blobs, tmp_path, words, cause):
    assert cause in run_ustk(*words.split(), "--data", blobs, "-o", tmp_path / "m", code=2).stderr
    assert not (tmp_path / "m").exists()


def test_copies_of_one_frame_are_not_five_subjects(blobs, tmp_path):
    for index in range(12):
        Image.fromarray(toys.blob(index % 3)[0]).save(tmp_path / f"{index}.png")
    options = ["--known", tmp_path, "--downstream", "lesion", "-o", tmp_path / "m"]
    assert (
        "must each blend 5" in run_ustk("train", "trust", "--data", blobs, *options, code=2).stderr
    )


def test_only_on_request_does_a_bundle_hold_single_tokens(blobs, tmp_path):
    style = load_model(find_model("trust")).network.style
    for options, tokens in (((), 32), (("--pooling", "none"), style[..., 0].numel())):
        export = ["export", "trust", "--target=onnx", "--precision=fp32", "--data", blobs, *options]
        [report] = ustk_json(*export, "-o", tmp_path)
        graph = onnx.load(f"{report['bundle']}/generator.onnx").graph
        keys = [
            tensor.dims[-1]
            for tensor in graph.initializer
            if tensor.name.endswith("keys") and "driven" in tensor.name
        ]
        assert keys and max(keys) <= tokens and (not options or min(keys) == tokens)
        matched = onnx.load(f"{report['bundle']}/match.onnx").graph.initializer
        assert any(style[..., 0].numel() in tensor.dims for tensor in matched) == bool(options)
        manifest = json.loads((tmp_path / "trust-onnx-fp32/manifest.json").read_text())
        assert manifest["derived_from_user_frames"] is True
        assert ("patient data" in manifest["notice"]) == bool(options)


def test_pooling_costs_less_with_more_centres(blobs):
    torch.manual_seed(0)
    config = read_config(find_model("trust"))
    generator = build_generator(config).eval()
    nn.init.normal_(generator.drawer.decoder.head.weight, std=0.02)
    generator.keep_style(torch.rand(16, 1, 256, 256))
    model, samples = Model("new", config, generator), open_dataset(blobs).samples[:2]
    few, many = (pooling_cost(model, GeneratorRecipe(pooling=most), samples) for most in (1, 64))
    assert few.centres == 1 < many.centres
    assert few.psnr_db < many.psnr_db < 100


def test_a_mimic_learns_a_black_box_segmenter(blobs, tmp_path, monkeypatch):
    monkeypatch.setattr(segmenter, "EdgeUNet", toys.TinySegmenter)
    monkeypatch.setitem(segmenter.SCHEDULES, "edge", Schedule(60, 4, learning_rate=0.05))
    box = onnx_file(
        tmp_path / "box.onnx", nn.Sequential(nn.AvgPool2d(2), toys.Scale(-30, 12)), 1, 1, 64, 64
    )
    words = ["mimic", box, "--data", blobs, "-o", tmp_path / "copy"]
    assert "--scale" in run_ustk(*words, code=2).stderr
    assert "takes no --classes" in run_ustk(*words, "--scale", 1, "--classes", "a,b", code=2).stderr
    assert ustk_json(*words, "--scale", 1)["dice_against_the_original"] > 0.8


@pytest.mark.parametrize("ending", [nn.Identity(), nn.Softmax(1)])
def test_a_black_box_may_give_logits_or_probabilities(tmp_path, ending):
    torch.manual_seed(0)
    logits = nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(3, 3), toys.Scale(9))
    path = onnx_file(tmp_path / "box.onnx", nn.Sequential(logits, ending), 1, 3, 32, 32)
    frame = toys.blob(0)[0]
    expected = logits(torch.tensor(frame / 255).float().expand(1, 3, -1, -1))[0].softmax(0)
    assert torch.allclose(
        from_onnx(path, "1", ("a", "b", "c"), [frame]).ask(frame), expected, atol=1e-5
    )
    with pytest.raises(ustk.BadInput, match="3 classes"):
        from_onnx(path, "1", ("a", "b"), [frame])
