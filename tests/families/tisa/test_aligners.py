"""Tiny aligners through train, pair, distill, export and run."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import torch
import toys
from conftest import run_ustk, ustk_json
from PIL import Image
from torch.nn.functional import interpolate

import ustk
from ustk.data.dataset import open_dataset
from ustk.data.region import Region
from ustk.data.samples import Sample
from ustk.data.variants import COUNTS
from ustk.deploy.phantoms import on_screen
from ustk.export.loader import open_saved
from ustk.export.tracing import TracedPipeline
from ustk.export.writer import write_stages
from ustk.families.hourglass.networks import EdgeHourglass
from ustk.families.rejector import Rejector
from ustk.families.segmenter import family as segmenter
from ustk.families.tisa import AlignerRecipe, Config, Sampling
from ustk.families.tisa.family import WIDTHS, choose_steps, fewest_steps
from ustk.families.tisa.networks import Aligner, EdgeDenoiser
from ustk.models.config import find_model, read_config
from ustk.models.store import Model, load_model
from ustk.parity.report import StepTrial
from ustk.phantoms.synth import phantom
from ustk.runtimes.contract import DEFAULT_TARGETS
from ustk.runtimes.resize import resize
from ustk.runtimes.runner import run_stages
from ustk.runtimes.selftest import relative_error
from ustk.tasks.mask import dice, mask_at
from ustk.tasks.registry import task_for
from ustk.training.augmentation import restyle
from ustk.training.loop import Schedule

ROI = Region(21, 8, 200, 150)


@pytest.fixture(scope="module", autouse=True)
def tiny():
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(WIDTHS, "edge", (16, 8))
        patch.setitem(WIDTHS, "restyler", (8, 8))
        patch.setattr("ustk.families.segmenter.family.EdgeUNet", toys.TinySegmenter)
        patch.setitem(WIDTHS, "paper", (32, 32))
        patch.setattr(COUNTS, "judged", 1)
        yield


@pytest.fixture(scope="module")
def models(blobs, tmp_path_factory):
    """A folder with a segmenter of blobs, and an aligner in front of it."""
    folder, quick = tmp_path_factory.mktemp("models"), ["--data", blobs, "--batch", 2]
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(segmenter.SCHEDULES, "edge", Schedule(80, 2, 0.05))
        run_ustk("train", "segmenter", *quick, "-o", folder / "detector")
    detector = ["--detector", folder / "detector"]
    run_ustk("train", "tisa", *quick, *detector, "--steps", 60, "-o", folder / "aligner")
    return folder


def test_an_aligner_leaves_its_detector_as_it_was(models, blobs):
    own, held = load_model(models / "detector").network, load_model(models / "aligner").network
    assert all(t.equal(own.state_dict()[n]) for n, t in held.detector.state_dict().items())
    assert ustk_json("eval", models / "aligner", "--data", blobs)["dice"] > 0.75


def test_it_restyles_a_new_scanners_frames_for_an_imported_model(blobs, tmp_path):
    """That model finds what is below one grey level, so a washed-out frame shows it nothing."""
    source = f"{Path(__file__).parents[1]}/imported/factories.py:softmax"
    known = ["--data", blobs, "-o"]
    run_ustk("import", "model", source, "--task=mask", "--size=32x32", *known, tmp_path / "mine")
    quick = ["--detector", tmp_path / "mine", "--steps", 40, "--batch", 2]
    run_ustk("train", "tisa", *quick, *known, tmp_path / "aligner")
    alone, aligned = (load_model(tmp_path / name) for name in ("mine", "aligner"))

    frame, truth = toys.blob(99)
    washed = (150 + 0.4 * frame).astype(np.uint8)
    assert not alone.pipeline()(washed)["mask"].any()
    for steps in (1, 4):
        pool = aligned.pipeline(steps=steps).pool(washed)
        assert dice(mask_at(pool, truth.shape), truth, if_empty=0) > 0.85
        drawn, wanted = pool["candidates"][0, 0], resize(frame, (256, 256))
        assert abs(drawn - wanted).mean() < abs(pool["frame"] - wanted).mean() / 3
        assert np.corrcoef(drawn.ravel(), pool["frame"].ravel())[0, 1] > 0.85


@pytest.mark.parametrize("adaptive", [True, False])
def test_it_never_accepts_what_its_detector_vetoes(models, adaptive):
    model = load_model(models / "aligner").but(threshold=0.99, confident=1e-6)
    frame = toys.blob(0)[0]
    raw = load_model(models / "detector").pipeline()(frame)["uncertainty"].item()
    free = model.pipeline(adaptive=adaptive)(frame)
    assert free["accepted"]
    model.network.detector.rejector = Rejector(toys.TinySegmenter.features)  # it has no doubts
    for veto, accepted in ((0.99 * raw, 0), (min(1.01 * raw, 1), 1)):
        detector = model.config.detector.but(threshold=veto, veto=veto)
        outputs = model.but(detector=detector).pipeline(adaptive=adaptive)(frame)
        assert outputs["accepted"] == (outputs["uncertainty"] < 0.99) == accepted
        np.testing.assert_array_equal(outputs["mask"], free["mask"])


def test_export_with_a_crop_and_chosen_steps_then_run(models, tmp_path):
    (data := tmp_path / "data").mkdir()
    for seed in range(36):
        Image.fromarray(on_screen(toys.blob(seed)[0], (240, 170), ROI)).save(data / f"{seed}.png")
    options = ["--frame-size", "240X170", "--roi", "21,8,200,150", "--steps", 2, "--data", data]
    export = ["export", models / "aligner", "--target=onnx", "--precision=fp32", "-o", tmp_path]
    [report] = ustk_json(*export, *options)
    bundle = report["bundle"]
    assert {"mask_dice (no skips)", "selected_dice"} <= {
        check["name"] for check in report["checks"]
    }
    assert ustk_json("verify", bundle)["passed"]
    parity = ustk_json("parity", bundle, "--data", data, "--model", models / "aligner")
    assert parity["checks"] == report["checks"]

    assert 0 < report["skips"]["stages_run"]["network"] < 1
    assert report["skips"]["agreement"]["selected_dice"] > 0.8
    lines = map(
        json.loads,
        run_ustk("run", bundle, data, "--json", "-o", tmp_path / "out").stdout.splitlines(),
    )
    sheets = {line["chosen"] >= 0: line["pictures"]["candidates"] for line in lines}
    truth = on_screen(255 * toys.blob(0)[1].astype(np.uint8), (240, 170), ROI) > 127
    assert dice(np.asarray(Image.open(tmp_path / "out/0.mask.png")) > 0, truth, if_empty=0) > 0.75
    assert Image.open(tmp_path / "out" / sheets[True]).size == (792, 530)
    assert Image.open(tmp_path / "out" / sheets[False]).size == (268, 530)
    assert not ustk.load(bundle)(np.full((170, 240), 90, np.uint8))["accepted"]

    Image.new("L", (170, 240)).save(data / "turned.png")
    for words in (["run", bundle, data / "turned.png"], [*export, *options]):
        assert "turned.png is 170x240" in run_ustk(*words, code=2).stderr
    assert "built in" in run_ustk("run", bundle, data, "--roi", "0,0,9,9", code=2).stderr


@pytest.mark.parametrize("name", ["carotid", "spine"])
def test_a_crop_in_the_bundle_gives_what_a_crop_on_the_host_does(name):
    model, scan = load_model(find_model(name)), phantom(name, [1])[0]
    frame = on_screen(scan, (240, 170), ROI)
    plain, framed = model.pipeline(), model.pipeline(frame_size=(240, 170), roi=ROI)
    part = frame[ROI.slices]
    expected, actual = plain(part), framed(frame)
    assert actual["uncertainty"] == pytest.approx(expected["uncertainty"], rel=1e-3)
    if name == "spine":
        points = task_for(plain).points_at(expected, part) + ROI[:2]
        np.testing.assert_allclose(actual["points"][0], points, atol=0.01, equal_nan=False)
    else:
        assert actual["mask"].sum() == actual["mask"][0, 0][ROI.slices].sum()
        assert (
            dice(actual["mask"][0, 0][ROI.slices] > 0, mask_at(expected, part.shape), if_empty=0)
            > 0.999
        )


@pytest.mark.parametrize("labelled", [True, False])
def test_auto_steps_reports_a_curve(models, blobs, tmp_path, labelled):
    run_ustk(
        *("pair", models / "aligner", models / "detector", "--conditions", "5,9", "--runs", 1),
        *("--data", blobs, "-o", tmp_path / "paired"),
    )
    samples = open_dataset(blobs).split("val")
    samples = samples if labelled else [Sample("", s.image, "") for s in samples]
    choice = choose_steps(load_model(tmp_path / "paired"), AlignerRecipe(), samples)
    full, *ddim = choice.curve
    assert [trial.steps for trial in choice.curve] == ["full", 1, 2, 3, 4]
    assert choice.chosen == next(t.steps for t in ddim if t.quality >= full.quality - 0.01)
    assert ("another full run" in choice.metric) != labelled


@pytest.mark.parametrize(("worth", "chosen"), [(0.001, 1), (0.025, 3), (0.07, 8), (0.9, None)])
def test_auto_takes_the_fewest_steps_within_a_point(worth, chosen):
    def trial(count):
        quality = 0.95 - (0 if count == "full" else worth / count)
        return StepTrial(steps=count, quality=quality, accepted=1, pytorch_ms=1)

    if chosen:
        assert fewest_steps("model", trial)[0] == chosen
    else:
        with pytest.raises(ustk.CheckFailed, match="no number of steps"):
            fewest_steps("model", trial)


def test_a_student_draws_what_its_teacher_does(models, blobs, tmp_path):
    torch.manual_seed(0)
    frames = torch.tensor(np.array([toys.blob(seed)[0] for seed in range(96, 102)]))[:, None]
    frames = (255 * restyle(interpolate(frames / 255, 256, mode="bilinear"))).byte().numpy()

    def drawn(model, steps):
        pipeline = model.pipeline(steps=steps, adaptive=False)
        return np.array([pipeline.pool(frame)["candidates"] for [frame] in frames])

    def distance(student):
        return relative_error(drawn(student, None), wanted)

    wanted = drawn(load_model(models / "aligner"), 8)
    options = ["--examples", 24, "--updates", 80, "--batch", 2, "--steps", 1]
    run_ustk("distill", models / "aligner", "--data", blobs, *options, "-o", tmp_path / "student")
    assert distance(load_model(tmp_path / "student")) < distance(load_model(models / "aligner"))


def test_the_paper_size_trains_is_steered_and_is_distilled(models, blobs, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "ustk.training.augmentation.INPUT_SHAPE", (1, 1, 16, 16)
    )  # attention is costly
    quick = ["--data", blobs, "--size", "paper", "--steps", 2, "--batch", 1]
    run_ustk("train", "tisa", *quick, "-o", tmp_path / "base")
    assert "ustk pair" in run_ustk("eval", tmp_path / "base", "--data", blobs, code=2).stderr
    assert "--base" in run_ustk("train", "controlnet", *quick, "-o", tmp_path / "x", code=2).stderr
    run_ustk("train", "controlnet", *quick, "--base", tmp_path / "base", "-o", tmp_path / "steered")
    base, steered = (load_model(tmp_path / name).network.denoiser for name in ("base", "steered"))
    assert all(t.equal(base.unet.state_dict()[n]) for n, t in steered.unet.state_dict().items())
    assert steered.control.controlnet_mid_block.weight.any()

    options = ["--examples", 2, "--updates", 2, "--teacher-steps", 2, "--steps", 4, "--batch", 1]
    run_ustk("distill", tmp_path / "steered", "--data", blobs, *options, "-o", tmp_path / "student")
    student = read_config(tmp_path / "student")
    assert (student.family, student.size, student.sampling.steps) == ("controlnet", "edge", 4)


@pytest.mark.parametrize("target", DEFAULT_TARGETS)
def test_a_repeated_controlnet_converts(no_hardware, tmp_path, monkeypatch, target):
    traced = repeated_controlnet()
    saved = open_saved(tmp_path / "x", write_stages(traced, target, "fp32", tmp_path / "x"))
    inputs = traced.pipeline.inputs(phantom("spine", [1])[0])
    expected, actual = (run_stages(s, inputs) for s in (traced.pipeline.steps, saved.steps))
    assert expected["step"] == 5
    for name in ("step", "candidates", "head", "points", "uncertainty", "chosen"):
        assert relative_error(actual[name], expected[name]) < 1e-3


@cache
def repeated_controlnet():
    spine = load_model(find_model("spine"))
    sampling = Sampling(conditions=(0.3, 0.5), runs=2, steps=5, start=980)
    config = Config(family="controlnet", size="edge", phantom="spine", sampling=sampling)
    torch.manual_seed(0)
    network = Aligner(EdgeDenoiser((16, 8), masked=True), EdgeHourglass(4, (8, 8)))
    torch.nn.init.normal_(network.denoiser.head.weight, std=0.1)
    network.detector.heads[1].bias.data += 4
    model = Model("toy", config.but(detector=spine.config.but(veto=None)), network)
    return TracedPipeline(model.pipeline())


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("pair detector detector", "an aligner or a generator is needed"),
        ("pair aligner aligner", "can feed a segmenter or hourglass"),
        ("pair aligner detector --conditions 0.3,0.5", "timesteps from 1"),
        ("pair aligner detector --conditions many", "must be like"),
        ("distill detector", "where an aligner is needed"),
        ("train segmenter --detector detector", "--detector is for tisa"),
        ("train hourglass", "<name>_x, <name>_y"),
    ],
)
def test_a_wrong_command_names_its_cause(models, blobs, monkeypatch, words, cause):
    monkeypatch.chdir(models)
    assert cause in run_ustk(*words.split(), "--data", blobs, "-o", "new", code=2).stderr
    assert not (models / "new").exists()
