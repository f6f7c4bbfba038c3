"""A task and a target of one module and a line each, and what generic code must not assume."""

import math
from dataclasses import replace

import numpy as np
import pytest
import torch
import toys
from conftest import run_ustk, ustk_json
from PIL import Image
from torch import nn

import ustk
from ustk import custom
from ustk.data.dataset import open_dataset
from ustk.data.samples import Example
from ustk.deploy.job import Export
from ustk.deploy.options import Settings
from ustk.export.targets.onnx import PACKAGES, PROFILE, tap, write_stage  # noqa: F401
from ustk.families.base import Family, FamilyOptions, assemble
from ustk.models.config import FAMILIES, ModelConfig
from ustk.parity.comparison import compare
from ustk.runtimes.backends.onnx_runtime import devices, open_session  # noqa: F401
from ustk.runtimes.contract import TARGETS, Modules
from ustk.tasks.base import Task
from ustk.tasks.mask import MaskTask
from ustk.tasks.metrics import Metric
from ustk.tasks.registry import TASKS
from ustk.training.augmentation import stack_frames
from ustk.training.loop import Schedule
from ustk.training.sampling import TrainingData

pytestmark = pytest.mark.usefixtures("few_frames")
SIZE = (toys.SIDE, toys.SIDE)


class AreaTask(Task):
    OUTPUTS = {"area": (1,)}
    METRICS = (Metric("area_error", 0.01),)
    metric = "closeness"

    def assess(self, outputs, example):
        return {"score": 1 - abs(outputs["area"].item() - example.label.mean()), "weight": 1}

    def agreement(self, expected, actual, example):
        return {"area_error": [abs(expected["area"] - actual["area"]).item()]}

    def layers(self, outputs, frame):
        return {"overlay": Image.fromarray(frame)}


class AreaConfig(ModelConfig):
    FAMILY = f"{__name__}:Area"
    TASK = "area"


class Area(Family):
    OPTIONS = FamilyOptions

    def build(self, config):
        pool = nn.Sigmoid(), nn.AdaptiveAvgPool2d(1), nn.Flatten(0)
        return nn.Sequential(toys.Scale(1 / 16, -6.5), nn.Conv2d(1, 1, 8, stride=8), *pool)

    def pipeline(self, model, recipe):
        stages = [custom.Stage("network", model.network, ("frame",), ("area",))]
        return assemble(model, recipe, stages, outputs=("area",), probes=("area",))

    def train(self, dataset, options, run):
        def batch_loss(model, examples, device):
            areas = torch.tensor([example.label.mean() for example in examples])
            return (model(255 * stack_frames(examples, device)) - areas).abs().mean()

        config = AreaConfig(family=self.name, size=options.size, phantom="lesion")
        data, network = TrainingData(config, dataset, 0), run.initialised(self.build, config)
        run.fit(network, data, batch_loss, Schedule(steps=60, batch=4, learning_rate=0.01))
        return self.validate_and_save(run.model(config, network), run.origin(""), data.val)


def test_a_new_task_family_and_target_train_export_pass_parity_and_run(
    blobs, tmp_path, monkeypatch
):
    monkeypatch.setitem(TASKS, "area", AreaTask)
    monkeypatch.setitem(FAMILIES, "area", f"{__name__}:AreaConfig")
    monkeypatch.setitem(TARGETS, "copy", Modules(__name__, __name__))
    model, data = tmp_path / "model", ["--data", blobs]
    assert ustk_json("train", "area", *data, "-o", model)["closeness"] > 0.95
    [report] = ustk_json(
        "export", model, "--target=copy", "--precision=fp16", *data, "-o", tmp_path
    )
    assert (report["target"], report["checks"][2]["name"]) == ("copy", "area_error")
    again = ["parity", report["bundle"], *data, "--model", model]
    assert ustk_json(*again)["passed"]
    assert not ustk_json(*again, "--limit", "area_error=0", code=1)["passed"]
    line = run_ustk("run", report["bundle"], blobs / "patient0.png", "-o", tmp_path / "out").stdout
    assert float(line.split("area ")[1]) == pytest.approx(toys.blob(0)[1].mean(), abs=0.05)


def segmenter_with(network, name):
    network, decode = toys.segmenter(network).stages
    stages = [replace(network, outputs=(name,)), replace(decode, inputs=(name, "frame"))]
    return custom.from_stages(stages, "mask", name=name, size=SIZE, threshold=0.5)


def test_a_tensors_name_changes_nothing(toy_network, blobs, tmp_path):
    def exported(name):
        model, output = segmenter_with(toy_network, name), tmp_path / name
        [report] = custom.export(model, "onnx", data=blobs, precision="int8", output=tmp_path)
        run_ustk("run", report.bundle, blobs / "patient0.png", "-o", output)
        return report.checks, sorted(path.name for path in output.iterdir())

    plain = exported("head")
    assert all(exported(name) == plain for name in ("raw_logits", "image", "chosen"))


def test_run_names_one_of_many_classes(blobs, tmp_path):
    torch.manual_seed(0)
    module = nn.Sequential(toys.Scale(1, -0.5), nn.Flatten(), nn.Linear(toys.SIDE**2, 70))
    model = custom.from_module(module, "class", name="many", size=SIZE)
    [report] = custom.export(model, "onnx", data=blobs, precision="fp32", output=tmp_path)
    probabilities = ustk.load(report.bundle)(toys.blob(0)[0])["probabilities"]
    line = run_ustk("run", report.bundle, blobs / "patient0.png").stdout
    assert f"accepted, {probabilities.argmax()} {probabilities.max():.0%}" in line


def test_a_frame_that_skips_every_probe_is_gated(traced_toy, blobs, tmp_path):
    network, decode = traced_toy.pipeline.stages
    second = replace(network, name="second", outputs=("second",), skip_if="accepted")
    pipeline = replace(traced_toy.pipeline, stages=(network, decode, second), probes=("second",))
    report = Export(pipeline, open_dataset(blobs), Settings(tmp_path, "fp32")).to("onnx")
    assert report.passed and report.skips.stages_run["second"] < 1


@pytest.mark.parametrize(("stride", "within"), [(1, 0), (4, 1)])
def test_a_landmark_may_move_by_a_cell_of_its_own_heatmap(stride, within):
    module = nn.Sequential(toys.Scale(-1, 1), nn.AvgPool2d(stride))
    model, frame = custom.from_module(module, "landmarks", name="x", size=SIZE), toys.blob(0)[0]
    expected = model.pool(frame)
    moved = expected | {"points": expected["points"] + 3}
    assert compare(model, Example("", "", frame), expected, moved).agreement["within_cell"] == [
        within
    ]


def test_a_thickness_that_the_bundle_loses_counts_whole():
    task = MaskTask(toys.segmenter(nn.Identity()).input, {"anatomy": "carotid"})
    band, example = np.zeros((1, 1, *SIZE), "f"), Example("", "", toys.blob(0)[0], spacing_mm=0.1)
    found = {"uncertainty": np.array([0.1]), "accepted": np.ones(1)}
    empty = {"mask": band.copy(), "uncertainty": np.ones(1), "accepted": np.zeros(1)}
    band[..., 10:17, :] = 1
    lost = task.agreement(found | {"mask": band}, empty, example)
    assert lost == {"mask_dice": [0], "thickness_mm": [pytest.approx(0.7)]}
    # A best guess, on a frame that both sides reject, is no result to lose.
    assert math.isnan(*task.agreement(empty | {"mask": band}, empty, example)["mask_dice"])
    assert math.isnan(*task.agreement(empty, empty, example)["thickness_mm"])
