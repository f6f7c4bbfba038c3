"""A user's own module or stages, through export, the gate and the benchmark."""

import numpy as np
import pytest
import torch
import toys
from conftest import run_ustk, ustk_json
from torch import nn

import ustk
from ustk import BadInput, CheckFailed, custom
from ustk.families.segmenter.decode import Decode, geometric_score
from ustk.runtimes.manifest import read_manifest

SIZE = (toys.SIDE, toys.SIDE)
pytestmark = pytest.mark.usefixtures("few_frames")


def darkness(channels=1):
    """Above zero where a frame of 0 to 1 is dark, at half its size."""
    layer = nn.Conv2d(channels, 1, 2, stride=2)
    nn.init.constant_(layer.weight, -10 / channels)
    nn.init.constant_(layer.bias, 16)
    return layer


class Spot(nn.Module):
    """A heatmap that peaks at the middle of the dark disc, and one that finds nothing."""

    def __init__(self):
        super().__init__()
        self.dark = darkness()

    def forward(self, x):
        heat = nn.functional.avg_pool2d((self.dark(x) / 2).sigmoid(), 7, 1, 3) ** 2
        return torch.cat([1.3 * heat, 0.1 * heat], 1)


def large_or_small():
    pool = nn.Sigmoid(), nn.AdaptiveAvgPool2d(1), nn.Flatten()
    return nn.Sequential(darkness(3), *pool, toys.Scale(40, -8))


MODULES = {
    "class": (large_or_small, {"mean": (0, 0, 0), "std": (1, 1, 1), "labels": ("Small", "large")}),
    "mask": (darkness, {}),
    "landmarks": (Spot, {"labels": ("centre", "other")}),
    "image": (
        lambda: nn.Sequential(darkness(), toys.Scale(-1 / 20)),
        {"mean": [0.4], "std": [0.5]},
    ),
}


def wrapped(task):
    make, options = MODULES[task]
    return custom.from_module(make(), task, name=f"my-{task}", size=SIZE, **options)


@pytest.mark.parametrize("task", MODULES)
def test_a_module_becomes_four_gated_bundles(task, blobs, tmp_path):
    reports = custom.export(wrapped(task), data=blobs, precision="fp32", output=tmp_path, threads=1)
    assert [r.target for r in reports] == ["onnx", "openvino", "tensorrt", "coreml"]
    assert all(read_manifest(tmp_path / report.name).parity.passed for report in reports)
    assert ustk_json("verify", reports[1].bundle)["passed"]
    run_ustk("run", reports[0].bundle, blobs / "patient0.png", "-o", tmp_path / "results")
    if task != "image":
        assert ustk.load(reports[0].bundle)(np.zeros(SIZE, np.uint8))["accepted"] == 0


def test_each_task_reads_its_module_rightly():
    frame = np.full((64, 96), 160, np.uint8)
    frame[8:36, 42:84] = 20  # its middle is at 20.5, 10.5 of 32 by 32
    assert np.array_equal(wrapped("mask")(frame)["mask"][0, 0, 10], frame[20, 1::3] < 99)
    found = wrapped("landmarks")(frame)
    assert found["points"][0] == pytest.approx(np.array([[20.5, 10.5], [0, 0]]), abs=0.01)
    assert found["present"].tolist() == [[1, 0]]
    assert wrapped("class").recipe["classes"] == ["small", "large"]
    frame[:, :42] = 20
    assert wrapped("class")(frame)["probabilities"][0, 1] > 0.99
    same = custom.from_module(nn.Identity(), "image", name="x", mean=(0.1, 0.5), std=(0.2, 0.3))
    assert same(np.full((9, 9), 77, np.uint8))["image"] == pytest.approx(77, abs=1e-3)


def test_stages_are_gated_again_explained_and_timed(toy_network, blobs, tmp_path):
    def model(network):
        decode = Decode(nn.Identity(), geometric_score, 0.5)
        outputs = "mask", "uncertainty", "accepted"
        stages = [
            custom.Stage("network", network, ("frame",), ("head",)),
            custom.Stage("decode", decode, ("head", "frame"), outputs, always_fp32=True),
        ]
        return custom.from_stages(stages, "mask", name="mine", size=SIZE, threshold=0.5)

    own, where = model(toy_network), {"data": blobs, "output": tmp_path}
    [report] = custom.export(own, "onnx", precision="int8", **where)
    assert custom.parity(report.bundle, own, blobs).checks == report.checks
    assert custom.explain(report.bundle, own, blobs).worst.stage == "network"
    assert custom.bench(report.bundle, frames=3)["fingerprint"] == report.fingerprint
    with pytest.raises(ustk.Unavailable, match="abacus"):
        custom.bench(report.bundle, device="abacus")
    with pytest.raises(CheckFailed, match="mask_dice"):
        custom.parity(report.bundle, own, blobs, split="all", limits={"mask_dice": 1})
    with pytest.raises(BadInput, match="other weights"):
        custom.parity(report.bundle, model(toys.overflowing(toy_network)), blobs)
    assert "custom.parity" in run_ustk("parity", report.bundle, "--data", blobs, code=2).stderr

    with pytest.raises(CheckFailed, match=r"onnx-fp16 failed(.|\n)*openvino-fp16 failed"):
        overflowing = model(toys.overflowing(toy_network))
        custom.export(overflowing, ["onnx", "openvino"], precision="fp16", **where)
    assert [path.name for path in tmp_path.iterdir() if path.is_dir()] == ["mine-onnx-int8"]
    with pytest.raises(BadInput, match="int8 needs frames"):
        custom.export(own, precision="int8", output=tmp_path)


def test_the_users_module_is_left_as_it_is():
    module = nn.Sequential(darkness(), nn.BatchNorm2d(1)).double()
    custom.from_module(module, "mask", name="x")
    assert (module.training, module[0].weight.dtype) == (True, torch.float64)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"task": "boxes"}, "no task 'boxes'"),
        ({"task": "class"}, "cannot read"),
        ({"name": "../x"}, "must be a name"),
        ({"size": (0, 5)}, "width, height"),
        ({"mean": (0, 0, 0), "std": (1, 1, 1)}, "Check size, mean and std"),
        ({"std": (0,)}, "above zero"),
        ({"task": "landmarks", "labels": ("a", "b")}, "needs 1 different labels"),
        ({"module": nn.MaxPool2d(2, return_indices=True), "head": 1}, "of torch.int64"),
    ],
)
def test_a_mistake_is_named_at_once(changes, cause):
    with pytest.raises(BadInput, match=cause):
        custom.from_module(**{"module": darkness(), "task": "mask", "name": "x"} | changes)


@pytest.mark.parametrize(
    ("stage", "cause"),
    [
        (("a", darkness(), ("frames",), ("image",)), "no earlier stage"),
        (("a", darkness(), ("frame",), ("picture",)), "always writes"),
        (("a", nn.Flatten(), ("frame",), ("image",)), r"as \[1, 65536\]"),
    ],
)
def test_stages_must_write_their_tasks_outputs(stage, cause):
    with pytest.raises(BadInput, match=cause):
        custom.from_stages([custom.Stage(*stage)], "image", name="x")
