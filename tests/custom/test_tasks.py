"""The tasks multiclass, regression and tensors, from a user's module to `run`."""

import csv
import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import torch
import toys
from conftest import run_lines, run_ustk, ustk_json
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from torch import nn

import ustk
from ustk import BadInput, CheckFailed, custom
from ustk.data.region import Region
from ustk.data.samples import Example
from ustk.families.framing import framed
from ustk.families.segmenter.decode import class_numbers
from ustk.parity.comparison import compare
from ustk.tasks.multiclass import classes_at

SIZE = (toys.SIDE, toys.SIDE)
pytestmark = pytest.mark.usefixtures("few_frames")


class Sizes(nn.Module):
    """The area of what is dark, and the mean of the frame: two values of unlike scales."""

    def __init__(self):
        super().__init__()
        self.classes = toys.three_shades()

    def forward(self, x):
        area = self.classes(x).softmax(1)[:, 1:2].sum((2, 3))
        return torch.cat([area, x.mean((2, 3))], 1)


class Several(Sizes):
    def forward(self, x):
        logits = self.classes(x)
        return {"Maps": logits, "input": [x.mean(), logits.mean((0, 2, 3))], "note": None}


MODULES = {
    "multiclass": (toys.three_shades, ("Dark disc", "bar")),
    "regression": (Sizes, ("Area (px)", "shade")),
    "tensors": (Several, ()),
}


def wrapped(task):
    make, labels = MODULES[task]
    return custom.from_module(make(), task, name=task, size=SIZE, labels=labels)


@pytest.fixture(scope="module")
def scenes(tmp_path_factory):
    return toys.write_scenes(tmp_path_factory.mktemp("scenes"), 50)


@pytest.fixture(scope="module")
def bundle_of(scenes, tmp_path_factory):
    @cache
    def export(task):
        where = {"data": scenes, "output": tmp_path_factory.mktemp(task), "threads": 1}
        reports = custom.export(wrapped(task), precision="fp32", **where)
        assert [report.target for report in reports] == ["onnx", "openvino", "tensorrt", "coreml"]
        return Path(reports[0].bundle)

    return export


@pytest.fixture
def clip(tmp_path):
    """Two scenes, and a blank frame."""
    frames = [toys.scene(0)[0], toys.scene(1)[0], np.zeros(SIZE, np.uint8)]
    first, *rest = map(Image.fromarray, frames)
    first.save(tmp_path / "clip.tif", save_all=True, append_images=rest)
    return tmp_path / "clip.tif"


def changed(model, change):
    """A reference that its bundle does not match: `change` acts on the last stage's outputs."""

    class Changed(nn.Module):
        def forward(self, *inputs):
            first, *rest = last.module(*inputs)
            return change(first), *rest

    *before, last = model.stages
    return replace(model, stages=(*before, replace(last, module=Changed())))


@pytest.mark.parametrize("task", MODULES)
def test_its_bundles_pass_their_self_tests(task, bundle_of):
    assert ustk_json("verify", bundle_of(task))["passed"]


@pytest.mark.parametrize(
    ("task", "change", "named", "spared"),
    [
        ("multiclass", lambda mask: mask.clamp(max=1), "mask_dice.bar", None),
        (
            "multiclass",
            lambda mask: mask - 2 * (mask == 2) * torch.ones(SIZE).triu(),
            "bar",
            "dark_disc",
        ),
        ("regression", lambda v: v + torch.tensor([0, 0.01]), "value_error.shade", "area_px"),
        ("tensors", lambda maps: 1.1 * maps, "output_error.Maps", "input_0"),
    ],
)
def test_the_gate_names_what_is_wrong(task, change, named, spared, bundle_of, scenes):
    with pytest.raises(CheckFailed, match=named) as failure:
        custom.parity(bundle_of(task), changed(wrapped(task), change), scenes)
    assert not spared or f".{spared} is" not in str(failure.value)


def test_a_class_that_is_never_found_is_a_caveat(scenes, tmp_path):
    module = toys.three_shades()
    module.bias.data[2] = -99
    model = custom.from_module(module, "multiclass", name="x", size=SIZE)
    [report] = custom.export(model, "onnx", data=scenes, precision="fp32", output=tmp_path)
    assert [caveat.split(":")[0] for caveat in report.caveats] == ["mask_dice.2 went untested"]


def test_a_tensor_cannot_take_the_inputs_name():
    model = custom.from_module(nn.Conv2d(1, 2, 1), "tensors", name="x", size=SIZE, labels=["frame"])
    assert model.outputs == ("frame_out",)
    stages = [custom.Stage("network", nn.ReLU(), ("frame",), ("my-map.1",))]
    assert custom.from_stages(stages, "tensors", name="x").recipe["tensors"] == ["my-map.1"]


def test_a_value_takes_a_limit_in_its_own_unit(bundle_of, scenes):
    model = changed(wrapped("regression"), lambda values: values + torch.tensor([5, 0]))
    loose = {"label_drop": 1, "fp32_error": 1}
    bundle, name = bundle_of("regression"), "value_error.area_px"
    report = custom.parity(bundle, model, scenes, limits=loose | {"value_error.Area (px)": 6})
    assert {check.name: check.value for check in report.checks}[name] == pytest.approx(5, abs=0.01)
    with pytest.raises(CheckFailed, match=name):
        custom.parity(bundle, model, scenes, limits=loose | {name: 4})


def test_eval_scores_and_plots_each_class(bundle_of, scenes, tmp_path):
    found = ustk_json(
        "eval", bundle_of("multiclass"), "--data", scenes, "-o", tmp_path, "--split=all"
    )
    model, overlaps = ustk.load(bundle_of("multiclass")), []
    for frame, label in map(toys.scene, range(50)):
        mask = model(frame)["mask"][0, 0]
        sides = ((mask == number, label == number) for number in (1, 2))
        overlaps.append([2 * (a & b).sum() / (a.sum() + b.sum()) for a, b in sides])
    means = np.mean(overlaps, axis=0)
    assert 0.8 < means.min() < 1
    assert [found["dark_disc_dice"], found["bar_dice"]] == pytest.approx(means)
    assert [found["dice"], found["worst_class_dice"]] == pytest.approx([means.mean(), means.min()])
    assert found["plots"] == [str(tmp_path / "dice.png")]


def test_eval_scores_and_plots_each_value(bundle_of, scenes, tmp_path):
    found = ustk_json(
        "eval", bundle_of("regression"), "--data", scenes, "-o", tmp_path, "--split=all"
    )
    model = ustk.load(bundle_of("regression"))
    pairs = [
        (model(f)["values"][0, 0], np.sum(label == 1)) for f, label in map(toys.scene, range(50))
    ]
    values, truths = np.transpose(pairs)
    assert found["area_px_mean_error"] == pytest.approx(abs(values - truths).mean())
    assert found["area_px_r2"] == pytest.approx(1 - np.mean((values - truths) ** 2) / truths.var())
    assert found["shade_rmse"] < 1e-4 and found["closeness"] > 0.9
    assert [Path(plot).name for plot in found["plots"]] == ["area_px.png", "shade.png"]


def test_tensors_have_no_labels(bundle_of, scenes):
    assert "no labels" in run_ustk("eval", bundle_of("tensors"), "--data", scenes, code=2).stderr


def test_run_gives_each_classs_area(bundle_of, clip, tmp_path):
    bundle, table = bundle_of("multiclass"), tmp_path / "areas.csv"
    (first, second, blank), _ = run_lines(
        bundle, clip, "--spacing=0.5", "-o", tmp_path, "--csv", table
    )
    mask = np.array(Image.open(tmp_path / first["pictures"]["mask"]))
    assert np.array_equal(mask, ustk.load(bundle)(toys.scene(0)[0])["mask"][0, 0])
    assert first["areas_px"] == {"dark disc": np.sum(mask == 1), "bar": np.sum(mask == 2)}
    assert first["areas_mm2"]["bar"] == np.sum(mask == 2) / 4
    assert blank["areas_px"] == {"dark disc": None, "bar": None}
    discs = [line["areas_px"]["dark disc"] for line in (first, second)]
    summary = blank["clip"]["areas_px"]["dark disc"]
    assert [summary[key] for key in ("min", "mean", "max")] == [
        min(discs),
        sum(discs) / 2,
        max(discs),
    ]
    assert summary["max_frame"] == np.argmax(discs)
    rows = list(csv.DictReader(table.read_text("utf-8-sig").splitlines()))
    assert [row["areas_px.dark disc"] for row in rows] == [*map(str, discs), ""]
    assert f"dark disc {discs[0]} px" in run_ustk("run", bundle, clip).stdout


def test_run_gives_each_value(bundle_of, clip, tmp_path):
    (first, _, blank), _ = run_lines(bundle_of("regression"), clip, "-o", tmp_path)
    assert first["measurements"]["shade"] == pytest.approx(toys.scene(0)[0].mean() / 255)
    assert (blank["accepted"], blank["measurements"]) == (0, {"area (px)": None, "shade": None})
    assert blank["clip"]["best_frame"] is None and blank["clip"]["measurements"]["shade"]["min"] > 0


def test_run_keeps_each_tensor(bundle_of, clip, tmp_path):
    (first, *_), _ = run_lines(bundle_of("tensors"), clip, "-o", tmp_path)
    expected = wrapped("tensors")(toys.scene(0)[0])
    with np.load(tmp_path / first["pictures"]["tensors"]) as saved:
        assert list(saved) == ["Maps", "input_0", "input_1"]
        assert all(saved[name] == pytest.approx(expected[name], abs=1e-4) for name in saved)
    assert first["input_1"] == pytest.approx(expected["input_1"], abs=1e-4)
    assert (
        first["tensors"]["Maps"]["shape"] == [1, 3, *SIZE] and "overlay-Maps" in first["pictures"]
    )


def test_a_table_replaces_only_its_own_kind_and_holds_no_formula(bundle_of, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.fromarray(toys.scene(0)[0]).save("=1+1.png")
    Path("labels.csv").write_text("image\n")
    words = "run", bundle_of("regression"), "=1+1.png", "--csv"
    assert "not a table" in run_ustk(*words, "labels.csv", code=2).stderr
    for _ in range(2):
        run_ustk(*words, "values.csv")
    assert Path("values.csv").read_text("utf-8-sig").splitlines()[1].startswith("'=1+1.png,0,")


def test_the_page_has_each_tasks_figures(bundle_of, scenes, tmp_path):
    score = ustk_json("eval", bundle_of("regression"), "--data", scenes)
    (tmp_path / "score.json").write_text(json.dumps(score))
    run_ustk("report", *map(bundle_of, MODULES), tmp_path / "score.json", "-o", tmp_path / "p.html")
    page = (tmp_path / "p.html").read_text()
    assert all(name in page for name in ("mask_dice.bar", "value_error.shade", "output_error.Maps"))
    assert f"{score['closeness']:.3f}" in page


@given(st.integers(0, 2**31), st.integers(2, 6))
def test_the_mask_is_the_argmax_ties_included(seed, classes):
    logits = torch.randint(-2, 3, (1, classes, 5, 5), generator=torch.Generator().manual_seed(seed))
    found = class_numbers((logits[:, 1:] - logits[:, :1]).float())
    assert torch.equal(found, logits.argmax(1, keepdim=True).float())


def test_two_classes_are_as_uncertain_as_a_mask():
    module, frame = nn.Conv2d(1, 2, 3), toys.scene(0)[0]
    module.bias.data = torch.tensor([0, 3.0])
    one, two = (custom.from_module(module, t, name="x")(frame) for t in ("mask", "multiclass"))
    assert np.array_equal(one["mask"], two["mask"])
    assert one["uncertainty"] == pytest.approx(two["uncertainty"], rel=1e-4)


def test_a_scanners_frame_gets_the_classes_that_the_host_would_place():
    model, roi, frame = wrapped("multiclass"), Region(5, 3, 48, 80), np.zeros((90, 60), np.uint8)
    frame[roi.slices] = Image.fromarray(toys.scene(0)[0]).resize(roi[2:])
    expected = np.zeros_like(frame)
    expected[roi.slices] = classes_at(model(frame[roi.slices]), (80, 48))
    assert np.array_equal(framed(model, (60, 90), roi, {})(frame)["mask"][0, 0], expected)
    halves = {"mask": np.array([[[[0, 2]]]], np.float32)}
    assert classes_at(halves, (1, 5)).tolist() == [[0, 0, 0, 2, 2]]


def test_stages_say_what_their_classes_and_tensors_are():
    stages, frame = wrapped("multiclass").stages, toys.scene(0)[0]
    assert custom.from_stages(stages, "tensors", name="x", size=SIZE).outputs == stages[1].outputs
    with pytest.raises(BadInput, match="background first"):
        custom.from_stages(stages, "multiclass", name="x", size=SIZE)
    short = custom.from_stages(stages, "multiclass", name="x", size=SIZE, labels=("disc", "bar"))
    with pytest.raises(BadInput, match="the numbers 0 to 1"):
        compare(short, Example("", "", frame), short.pool(frame), short.pool(frame))


@pytest.mark.parametrize(
    ("task", "module", "labels", "cause"),
    [
        ("multiclass", nn.Conv2d(1, 1, 1), (), "cannot"),
        ("multiclass", nn.Conv2d(1, 4, 1), ("a", "b"), "needs 4 different labels"),
        ("regression", nn.Conv2d(1, 2, 1), (), "cannot"),
        ("regression", nn.Flatten(), (), "'tensors' takes any number"),
        ("regression", Sizes(), ("a b", "A_B"), "needs 2 different labels"),
        ("tensors", Several(), ("a", "b"), "needs 3 different labels"),
    ],
)
def test_a_mistake_is_named_at_once(task, module, labels, cause):
    with pytest.raises(BadInput, match=cause):
        custom.from_module(module, task, name="x", size=SIZE, labels=labels)
