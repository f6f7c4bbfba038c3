"""Q/DQ pairs where TensorRT and Core ML look for them, read back from the saved files."""

import numpy as np
import onnx_ir as ir
import pytest
import torch
from torch import nn
from torch.nn.functional import avg_pool2d, interpolate, leaky_relu, max_pool2d

from ustk.calibration.placement import CORE_ML, TENSORRT, WEIGHT_ONLY, Placement, joint_ranges
from ustk.export.pipeline import Pipeline, Stage
from ustk.export.targets import coreml, tensorrt
from ustk.export.tracing import TracedPipeline
from ustk.runtimes.manifest import Input
from ustk.runtimes.selftest import relative_error

FRAMES = np.random.default_rng(0).integers(0, 256, (20, 16, 16), np.uint8)


class UNet(nn.Module):
    """A residual sum with a convolution on its skip, one without, and a skip into two concats."""

    def __init__(self):
        super().__init__()
        self.stem, self.head = nn.Conv2d(1, 8, 3, 1, 1), nn.Linear(8, 2)
        self.inner = nn.ModuleList(nn.Conv2d(8, 8, 3, 1, 1) for _ in range(4))
        self.fuse = nn.ModuleList(nn.Conv2d(16, 8, 1) for _ in range(2))
        self.wide = nn.Linear(8, 8)

    def forward(self, frame):
        a, b, shortcut, c = self.inner
        skip = self.stem(frame / 128 - 1).relu()
        x = max_pool2d(skip, 2, 2)
        x = (b(a(x).relu()) + shortcut(x)).relu()
        x = interpolate((c(x) + x).relu(), scale_factor=2)
        x = self.fuse[0](torch.cat([skip, x], 1)).relu()
        x = leaky_relu(self.fuse[1](torch.cat([skip, x], 1)), 0.1)
        return self.head(self.wide(avg_pool2d(x, 2, 2).flatten(2).transpose(1, 2)).sin())


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    torch.manual_seed(0)
    stage, shape = Stage("s", UNet(), ("frame",), ("y",)), Input(shape=(1, 1, 16, 16))
    traced = TracedPipeline(Pipeline("m", "image", shape, (stage,), ("y",), (), 1, "lesion"))
    traced.calibrate(FRAMES)
    [own], inputs = traced.stages, {"in_frame": FRAMES[:1, None].astype(np.float32)}

    def save(target, profile):
        path, _ = target.write_stage(own, "int8", own.plan(profile), tmp_path_factory.mktemp("s"))
        actual, expected = target.simulator(path)(inputs)["out_y"], stage(inputs)["out_y"]
        assert relative_error(actual, expected) < 0.01
        return path

    return save


def test_tensorrt_gets_int8_skip_connections_and_one_scale_for_a_concatenation(save):
    graph = ir.load(save(tensorrt, TENSORRT)).graph

    def writers(node):
        return sorted(value.producer().op_type for value in node.inputs if value.producer())

    sums = [writers(node) for node in graph if node.op_type == "Add" and len(writers(node)) == 2]
    assert sums == [["Conv", "DequantizeLinear"]] * 2
    concats = [node for node in graph if node.op_type == "Concat"]
    assert [writers(node) for node in concats] == [["DequantizeLinear"] * 2] * 2
    for node in concats:
        pairs = (*(value.producer() for value in node.inputs), *node.outputs[0].consumers())
        assert len({pair.inputs[1].const_value.numpy().item() for pair in pairs}) == 1


def test_core_ml_gets_a_bracket_around_each_layer_sum_and_pool(save):
    ops = coreml.simulator(save(coreml, CORE_ML)).main.operations
    layers = [op for op in ops if op.op_type in ("conv", "linear")][1:-1]
    sums, pools = ([op for op in ops if op.op_type.endswith(end)] for end in ("add", "pool"))
    assert [len(each) for each in (layers, sums, pools)] == [7, 2, 2]
    for op in (*layers, *sums, pools[0]):
        inputs = (op.x, op.y) if op.op_type == "add" else (op.x,)
        assert {each.op.op_type for each in inputs} == {"dequantize"}
        [reader, *others] = op.outputs[0].child_ops
        if reader.op_type.endswith("relu"):
            [reader, *others] = reader.outputs[0].child_ops
        assert {each.op_type for each in (reader, *others)} == {"quantize"}
    assert pools[1].x.op.op_type == "dequantize"


def test_weight_only_rounds_no_activation(save):
    ops = [op.op_type for op in coreml.simulator(save(coreml, WEIGHT_ONLY)).main.operations]
    assert (ops.count("constexpr_affine_dequantize"), ops.count("quantize")) == (7, 0)


@pytest.mark.parametrize(("own", "expected"), [(3, 4), (1, 1)])
def test_a_much_narrower_tensor_that_a_layer_reads_keeps_its_range(own, expected):
    skip, other = ir.val("skip"), ir.val("other")
    concat = ir.node("Concat", [skip, other], outputs=[whole := ir.val("whole")])
    for read in (skip, whole):
        ir.node("Conv", [read])
    ranges = {"skip": (0, own), "other": (-0.1, 0), "whole": (-1, 4)}
    joint = joint_ranges(Placement([skip, other, whole], [concat]), ranges)
    assert joint == {"skip": (-expected, expected), "other": (-4, 4), "whole": (-4, 4)}
