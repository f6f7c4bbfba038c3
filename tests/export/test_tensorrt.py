"""TensorRT's files: their ops and types, the Q/DQ lint and the build check."""

import numpy as np
import onnx
import onnx_ir as ir
import pytest
import torch
import toys
from conftest import required
from onnx import TensorProto, helper
from onnx.numpy_helper import from_array, to_array
from torch import nn

from ustk import CheckFailed
from ustk.calibration.fp16 import rounding_session
from ustk.calibration.placement import SYMMETRIC
from ustk.calibration.qdq import simulator
from ustk.export.pipeline import Stage
from ustk.export.targets import tensorrt as tensorrt_target
from ustk.export.targets.tensorrt.lint import lint
from ustk.export.targets.tensorrt.operators import unsupported
from ustk.export.tracing import TracedStage
from ustk.export.writer import write_stages
from ustk.runtimes.errors import missing_modules
from ustk.runtimes.selftest import relative_error

INPUTS = {"in_frame": toys.blob(0)[0][None, None].astype(np.float32)}


class Int8Layer:
    """The toy's one int8 convolution, with the ops around it, to be spoiled."""

    def __init__(self, model):
        self.model = model
        writer = {node.output[0]: node for node in model.graph.node}
        self.conv = [node for node in model.graph.node if node.op_type == "Conv"][1]
        self.data, self.weights = (writer[name] for name in self.conv.input[:2])
        self.quantize_data, self.quantize_weights = (
            writer[node.input[0]] for node in (self.data, self.weights)
        )

    def change(self, node, position, change):
        [tensor] = [t for t in self.model.graph.initializer if t.name == node.input[position]]
        tensor.CopyFrom(from_array(np.asarray(change(to_array(tensor))), tensor.name))

    def reshape(self, node, change):
        self.change(node, 1, change)
        self.change(node, 2, change)

    def set_axis(self, axis):
        for node in (self.weights, self.quantize_weights):
            node.attribute[0].i = axis


def rewire(node, position, name):
    node.input[position] = name


@pytest.mark.parametrize(
    ("spoil", "rule"),
    [
        (lambda x: x.change(x.data, 2, lambda zero: zero + np.int8(3)), "zero point must be 0"),
        (lambda x: x.change(x.data, 2, lambda zero: zero.astype(np.uint8)), "signed int8"),
        (lambda x: x.change(x.weights, 1, lambda scale: -scale), "positive and finite"),
        (lambda x: x.change(x.data, 1, lambda scale: scale * np.inf), "positive and finite"),
        (lambda x: x.change(x.weights, 2, lambda zero: zero[0]), "same shape"),
        (lambda x: x.reshape(x.data, lambda one: np.repeat(one, 8)), "one scale for the whole"),
        (lambda x: x.reshape(x.weights, lambda many: many[0]), "each output channel"),
        (lambda x: x.set_axis(1), "each output channel"),
        (lambda x: rewire(x.data, 1, "in_frame"), "both be constants"),
        (lambda x: rewire(x.quantize_data, 1, x.weights.input[1]), "share its scale"),
        (lambda x: rewire(x.conv, 2, x.weights.output[0]), "bias must stay in float"),
        (lambda x: rewire(x.conv, 0, x.quantize_data.output[0]), "DequantizeLinear alone"),
        (lambda x: rewire(x.data, 0, "in_frame"), "must follow QuantizeLinear"),
        (lambda x: setattr(x.data, "domain", "com.microsoft"), "ONNX's own"),
    ],
)
def test_each_rule_of_the_lint_can_fail(written, spoil, rule):
    model = onnx.load(written("tensorrt", "int8")[0] / "network.onnx")
    assert lint(model) == []
    spoil(Int8Layer(model))
    assert rule in "\n".join(lint(model))


def test_a_non_zero_zero_point_stops_the_export(export_toy, monkeypatch, tmp_path):
    convert = TracedStage.onnx

    def shifted(self, precision, profile):
        layer = Int8Layer(convert(self, precision, profile))
        layer.change(layer.data, 2, lambda zero: zero + np.int8(1))
        return layer.model

    monkeypatch.setattr(TracedStage, "onnx", shifted)
    with pytest.raises(CheckFailed, match="zero point must be 0"):
        export_toy("tensorrt")
    assert list((tmp_path / "bundles").iterdir()) == []


@pytest.fixture
def build_check(monkeypatch):
    monkeypatch.delenv("USTK_BUILD_CHECK")
    if missing_modules("tensorrt-check") and not required("tensorrt-check"):
        pytest.skip("the tensorrt-check extra is not installed")


@pytest.mark.parametrize("precision", ["fp32", "fp16", "int8"])
def test_every_stage_builds(build_check, traced_toy, tmp_path, precision):
    traced_toy.stages[1].converted.clear()
    manifest = write_stages(traced_toy, "tensorrt", precision, tmp_path / "stages")
    assert ["built by tensorrt-rtx" in stage.checked for stage in manifest.stages] == [True, True]


def test_the_build_check_fails_on_a_graph_for_cpus(build_check, written):
    with pytest.raises(CheckFailed, match=r"did not build network\.onnx"):
        tensorrt_target.build_check(written("onnx", "int8")[0] / "network.onnx")


def test_a_build_that_was_not_checked_says_so(written, monkeypatch):
    path = written("tensorrt", "fp32")[0] / "network.onnx"
    assert tensorrt_target.build_check(path).endswith("USTK_BUILD_CHECK is 0")
    monkeypatch.delenv("USTK_BUILD_CHECK")
    monkeypatch.setattr("ustk.runtimes.errors.find_spec", lambda name: None)
    assert tensorrt_target.build_check(path).startswith("no build check")


@pytest.mark.parametrize("precision", ["fp32", "fp16"])
def test_an_op_that_tensorrt_lacks_is_refused_by_name(tmp_path, precision):
    class Volume(nn.Module):
        def forward(self, x):
            return torch.linalg.det(x)

    example = {"in_x": np.ones((1, 2, 2), np.float32)}
    traced = TracedStage(Stage("volume", Volume(), ("x",), ("y",)), example)
    with pytest.raises(CheckFailed, match=r"stage 'volume'.* does not support Det \(node "):
        tensorrt_target.write_stage(traced, precision, None, tmp_path)


@pytest.mark.parametrize(
    ("op", "outputs", "settings", "lack"),
    [
        ("Resize", "y", {"antialias": 1}, "Resize with antialias=1"),
        ("Resize", "y", {"antialias": 0, "mode": "cubic"}, None),
        ("ScatterND", "y", {"reduction": "add"}, "ScatterND with reduction=add"),
        ("MaxPool", "y", {"dilations": [1, 2]}, "MaxPool with dilations"),
        ("MaxPool", "yi", {"dilations": [1, 1]}, "MaxPool with a second result"),
        ("Col2Im", "y", {}, "Col2Im"),
    ],
)
def test_settings_are_checked_too_and_inside_branches(op, outputs, settings, lack):
    node = helper.make_node(op, ["x"], list(outputs), "inner", **settings)
    branch = helper.make_graph([node], "branch", [], [onnx.ValueInfoProto(name="y")])
    choice = helper.make_node("If", ["x"], ["z"], then_branch=branch, else_branch=branch)
    ports = ([onnx.ValueInfoProto(name=name)] for name in "xz")
    model = helper.make_model(helper.make_graph([choice], "graph", *ports))
    assert unsupported(model) == ({lack: "inner"} if lack else {})


def test_what_int8_leaves_in_float_is_fp16(written, traced_toy, tmp_path, monkeypatch):
    model = onnx.load(written("tensorrt", "int8")[0] / "network.onnx")
    onnx.checker.check_model(model, full_check=True)
    assert {each.data_type for each in model.graph.initializer} == {
        TensorProto.FLOAT16,
        TensorProto.INT8,
    }
    [head] = rounding_session(model)(INPUTS).values()
    assert np.array_equal(head, head.astype(np.float16))  # so the simulator rounds it too
    monkeypatch.setattr(tensorrt_target, "to_fp16", lambda model: model)
    with pytest.raises(CheckFailed, match="is int8, but has fp32 layers"):
        write_stages(traced_toy, "tensorrt", "int8", tmp_path / "stages")


def test_an_int8_file_with_an_fp32_remainder_is_still_simulated(traced_toy, tmp_path):
    """As releases up to 0.6.0 wrote them."""
    traced = traced_toy.stages[0]
    onnx.save(model := traced.onnx("int8", traced.plan(SYMMETRIC)), tmp_path / "older.onnx")
    answers = (
        run(INPUTS)
        for run in (tensorrt_target.simulator(tmp_path / "older.onnx"), simulator(model))
    )
    assert relative_error(*(each["out_head"] for each in answers)) < 1e-3


def test_means_and_wide_pools_are_summed_in_fp32(tmp_path):
    class Means(nn.Module):
        def forward(self, x):
            return nn.functional.avg_pool2d(x, 2) - x.mean() - nn.functional.avg_pool2d(x, 20)

    example = {"in_x": np.full((1, 1, 20, 20), 255, np.float32)}
    traced = TracedStage(Stage("means", Means(), ("x",), ("y",)), example)
    path, _ = tensorrt_target.write_stage(traced, "fp16", None, tmp_path)
    graph = ir.from_proto(onnx.shape_inference.infer_shapes(onnx.load(path))).graph
    types = [n.outputs[0].dtype.name for n in graph if n.op_type in ("AveragePool", "ReduceMean")]
    assert sorted(types) == ["FLOAT", "FLOAT", "FLOAT16"]
    assert (tensorrt_target.simulator(path)(example)["out_y"] == -255).all()
