"""A three-channel model is never given grey in silence, and grey frames still serve it."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import doppler
import media
import numpy as np
import pytest
import torch
import toys
from conftest import run_lines, run_ustk, ustk_json
from PIL import Image
from torch import nn

import ustk
from ustk import BadInput, custom
from ustk.data.readers.greys import has_colour, luminance
from ustk.data.region import Region
from ustk.data.samples import Example
from ustk.families.framing import framed
from ustk.runtimes import manifest
from ustk.runtimes.resize import to_input
from ustk.tasks.registry import TASKS, task_for

pytestmark = pytest.mark.usefixtures("few_frames")
FRAME, _ = doppler.scan(100)


@pytest.fixture(scope="module")
def scans(tmp_path_factory):
    return doppler.write_scans(tmp_path_factory.mktemp("scans"), 50)


def exported(model, data, folder, precision="fp32", **options):
    [report] = custom.export(
        model, "onnx", data=data, precision=precision, output=folder, threads=1, **options
    )
    return Path(report.bundle)


@pytest.fixture(scope="module")
def bundle(scans, tmp_path_factory):
    return exported(doppler.classifier(), scans, tmp_path_factory.mktemp("bundles"), "int8")


def of_darkness(task="mask", **options):
    """A network for three channels, which grey frames serve well."""
    layer = nn.Conv2d(3, 1, 2, stride=2)
    nn.init.constant_(layer.weight, -10 / 3)
    nn.init.constant_(layer.bias, 16)
    three = {"mean": (0, 0, 0), "std": (1, 1, 1), "size": doppler.SIZE}
    return custom.from_module(layer, task, name="dark", **three | options)


def test_a_doppler_classifier_keeps_its_accuracy(bundle, scans, tmp_path):
    assert ustk.load(bundle).manifest.format == 2
    assert ustk_json("eval", bundle, "--data", scans)["accuracy"] == 1
    assert ustk_json("verify", bundle)["passed"]
    report = custom.parity(bundle, doppler.classifier(), scans, output=tmp_path, pictures=True)
    assert ustk_json("data", "find", report.worst[0].input, "--data", scans)
    assert custom.explain(bundle, doppler.classifier(), scans, frames=2).frames == 2


def test_run_reads_and_draws_colour(bundle, tmp_path):
    frames = [doppler.scan(seed)[0] for seed in (0, 1)]
    clip = media.dicom(tmp_path / "cine.dcm", frames, "RGB")
    lines, _ = run_lines(bundle, clip, "--roi", "2,1,28,30", "-o", tmp_path / "out")
    assert [line["class"] for line in lines] == ["towards", "away"]
    overlay = np.asarray(Image.open(tmp_path / "out" / lines[0]["pictures"]["overlay"]))
    assert np.array_equal(overlay[:12], frames[0][:12])
    assert has_colour(overlay[:12])


def test_a_colour_bundle_repeats_grey_and_refuses_other_layouts(bundle):
    model, grey = ustk.load(bundle), toys.blob(0)[0].repeat(3, 1)
    assert np.array_equal(model.pool(grey)["frame"], model.pool(np.dstack([grey] * 3))["frame"])
    assert not model(np.full((9, 9, 3), (0, 0, 255), np.uint8))["accepted"]  # no signal
    for wrong in (FRAME.transpose(2, 0, 1), np.dstack([FRAME, grey[:, :32]]), FRAME[None]):
        with pytest.raises(BadInput, match="or RGB"):
            model(wrong)


def test_the_self_test_catches_a_runner_that_swaps_channels(bundle, monkeypatch):
    for order in ([2, 1, 0], [1, 0, 2], [0, 2, 1], [1, 1, 1]):

        def swapped(frame, *shape, order=order, **exact):
            return to_input(frame[..., order], *shape, **exact)

        monkeypatch.setattr(manifest, "to_input", swapped)
        checks = ustk_json("verify", bundle, code=1)["checks"]
        assert "frame" in [check["name"] for check in checks if not check["passed"]]


def test_colour_is_not_of_format_1(bundle, tmp_path):
    path = shutil.copytree(bundle, tmp_path / "copy") / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 1, "checksum": None}))
    assert "needs format 2" in run_ustk("verify", path.parent, code=2).stderr


def test_grey_data_makes_a_grey_bundle_that_tells_when_it_meets_colour(blobs, tmp_path):
    bundle = exported(of_darkness(), blobs, tmp_path)
    found = ustk.load(bundle).manifest
    assert (found.format, found.input.shape[1]) == (1, 1)
    assert custom.parity(bundle, of_darkness(), blobs).passed
    with pytest.raises(BadInput, match="must be grey"):
        ustk.load(bundle)(FRAME)

    late = media.dicom(tmp_path / "late.dcm", [FRAME[..., [1, 1, 1]], FRAME, FRAME], "RGB")
    assert ["warning" in line for line in run_lines(bundle, late)[0]] == [False, True, True]
    assert run_ustk("run", bundle, late).stdout.count("colour was dropped") == 1

    mixed = shutil.copytree(blobs, tmp_path / "mixed")
    assert "warning" not in ustk_json("eval", bundle, "--data", mixed, "--split", "all")
    Image.fromarray(FRAME).save(mixed / "patient7.png")
    assert "has colour" in run_ustk("eval", bundle, "--data", mixed, "--split", "all").stdout
    with pytest.raises(BadInput, match="has colour"):
        custom.parity(bundle, of_darkness(), mixed, split="all")


def test_a_model_that_is_said_to_be_grey_is_given_grey(blobs, tmp_path):
    Image.fromarray(FRAME).save(file := shutil.copytree(blobs, tmp_path / "mixed") / "patient7.png")
    bundle = exported(of_darkness(colour=False), file.parent, tmp_path)
    assert ustk.load(bundle).manifest.format == 1
    assert "warning" not in run_lines(bundle, file)[0][0]


class WrongInColour(nn.Module):
    def forward(self, head, frame):
        return head + 100 * (frame[:, :1] - frame[:, 2:]).abs().mean()


def test_a_colour_bundle_is_gated_on_colour_even_where_the_data_has_none(blobs, tmp_path):
    sound = of_darkness(colour=True)
    bundle = exported(sound, blobs, tmp_path, "int8")
    assert ustk.load(bundle).manifest.input.colour
    network, decode = sound.stages
    fault = custom.Stage("fault", WrongInColour(), ("head", "frame"), ("head",))
    with pytest.raises(ustk.CheckFailed, match="mask_dice"):
        custom.parity(bundle, replace(sound, stages=(network, fault, decode)), blobs)


@pytest.mark.parametrize("task", ["mask", "landmarks", "image"])
def test_a_built_in_crop_keeps_colour(task):
    model, roi = of_darkness(task, size=(32, 24)), Region(5, 3, 64, 40)
    screen = np.random.default_rng(0).integers(0, 256, (50, 80, 3), np.uint8)
    pool = framed(model, (80, 50), roi, {}).pool(screen)
    assert pool["frame"] == pytest.approx(model.pool(screen[roi.slices])["frame"], abs=1e-3)


@pytest.mark.parametrize("task", [name for name in TASKS if name != "scores"])
def test_every_task_reads_and_draws_a_colour_frame(task):
    layers = [nn.Conv2d(3, 1 if task == "mask" else 3, 1)]
    layers += [nn.AdaptiveAvgPool2d(1), nn.Flatten()] if task in ("class", "regression") else []
    model = custom.from_module(nn.Sequential(*layers), task, name="m", size=(8, 8), **doppler.SCALE)
    frame, reader = FRAME[:20], task_for(model)
    outputs = model(frame)
    colour, grey = (Example("", "", each, spacing_mm=0.1) for each in (frame, luminance(frame)))
    assert reader.readings(outputs, colour, (0, 0)) == reader.readings(outputs, grey, (0, 0))
    assert reader.overlay(outputs, frame).size == (32, 20)


def test_training_says_that_it_drops_colour(scans, tmp_path):
    refusal = run_ustk("train", "segmenter", "--data", scans, "-o", tmp_path / "model", code=2)
    assert "learns from grey" in refusal.stderr  # and then it finds no masks


class Normalising(nn.Module):
    def __init__(self):
        super().__init__()
        self.network = doppler.network()

    def forward(self, x):
        return self.network(x - torch.tensor([0.5, 0.4, 0.3]).view(3, 1, 1))


class FirstChannel(nn.Module):
    def forward(self, x):
        return x[:, 0].mean(1)


def test_a_network_that_normalises_for_itself_is_found_to_read_colour():
    def model(module, **options):
        return custom.from_module(module, "class", name="m", size=doppler.SIZE, **options)

    assert model(Normalising()).input.colour
    assert not model(FirstChannel()).input.colour
    with pytest.raises(BadInput, match="cannot take colour"):
        model(FirstChannel(), colour=True)
