"""Saved packages, and the MIL interpreter."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional as F
from torch.nn.utils.parametrizations import weight_norm

from ustk import CheckFailed
from ustk.calibration.qdq import Plan
from ustk.calibration.statistics import Calibrator
from ustk.data.region import Region
from ustk.export.pipeline import Stage
from ustk.export.targets import coreml as coreml_target
from ustk.export.targets.coreml.interpreter import MilInterpreter, ct
from ustk.export.targets.coreml.ops import OPS
from ustk.export.tracing import TracedStage
from ustk.families.framing import Crop
from ustk.families.segmenter.decode import Decode, min_max_score
from ustk.families.segmenter.networks import PaperUNet
from ustk.runtimes.selftest import relative_error

SPEC = "Data/com.apple.CoreML/model.mlmodel"
WEIGHTS = "Data/com.apple.CoreML/weights/weight.bin"


def spec_of(package):
    return ct.utils.load_spec(str(package / SPEC))


def op_counts(package):
    [block] = spec_of(package).mlProgram.functions["main"].block_specializations.values()
    return Counter(op.type for op in block.operations)


class Function(nn.Module):
    def __init__(self, function, *layers):
        super().__init__()
        self.function, self.layers = function, nn.ModuleList(layers)

    def forward(self, x):
        return self.function(x, *self.layers)


@pytest.fixture
def interpret(tmp_path):
    """A module's result in the interpreter, from its saved package, and in PyTorch."""

    def interpret(module, x, precision="fp32"):
        stage, inputs = Stage("stage", module, ("x",), ("y",)), {"in_x": x.numpy()}
        path, _ = coreml_target.write_stage(TracedStage(stage, inputs), precision, None, tmp_path)
        interpret.ops = op_counts(path)
        return MilInterpreter(path)(inputs)["out_y"], stage(inputs)["out_y"]

    return interpret


def paper_segmenter(x, network, decode):
    head = network(100 * x[:, :1])
    return head + decode(head - head.mean(), 100 * x[:, :1])[1]


def assorted(x, conv, transposed, linear):
    pooled = F.avg_pool2d(x, 3, 2, 1, count_include_pad=False)
    pooled = torch.maximum(pooled, F.max_pool2d(x - 3, 3, 2, 1))
    y = F.interpolate(transposed(conv(pooled)), scale_factor=(2, 3))[..., 1::2, :-2]
    y = torch.minimum(y.sigmoid(), (y >= 0).float()).permute(0, 2, 3, 1)
    return linear(y.reshape(-1, 4)) @ y[0, 0].T


def of_other_networks(x, *layers):
    results = [layer(4 * x) for layer in layers]
    results += [x[:, :4, :, :], x.erf(), x.sin(), x.cos(), x.sign(), (x.abs() + 1).reciprocal()]
    results += [F.normalize(x), (x.floor() == 0).float(), (x.floor() != 1).float()]
    results += [(~(x > 0)).float(), x.argmax(1, True).float(), x.argmin(1, True).float()]
    return torch.cat(results, 1)


def flat(*results):
    return torch.cat([each.flatten() for each in results])


def of_any_rank(x, line, volume, same, transposed, other):
    ends = [
        pool(x[..., :5, :5], side, 2, 1, ceil_mode=True, **how)
        for side in (2, 3)
        for pool, how in ((F.max_pool2d, {}), (F.avg_pool2d, {"count_include_pad": side == 2}))
    ]
    return flat(line(x.flatten(2)), volume(x[:, None]), same(x), transposed(x), other(x), *ends)


def indexing(x):
    top, grid, y = x.argmax(1, True), x[:, :2].permute(0, 2, 3, 1), x.clone()
    y[:, 1] = x[:, 0].cumsum(1).round()
    return flat(
        *(y, x.gather(1, top), x.scatter(1, top, 1.0), x[0, :, top[0, 0], top[0, 0].flip(0)]),
        *(x.atan(), ((x > 0) & (x < 1) | (x > 2)).float(), x.sort(1).values, x.tril()),
        F.grid_sample(x, grid, align_corners=False, padding_mode="reflection"),
        *(F.pad(x, (1, 2, 2, 1), mode) for mode in ("reflect", "replicate", "circular")),
    )


def lacking_in_coremltools(x, normed, *layers):
    return flat(
        F.interpolate(x, (20, 9), mode="bicubic"),
        F.interpolate(x, scale_factor=0.5, mode="bilinear", antialias=True),
        F.interpolate(x, scale_factor=1.3),
        x + F.interpolate(normed.weight[:1], x.shape[2:], mode="bicubic"),
        *(layer(x) for layer in (normed, *layers)),
    )


REACHED = {
    of_any_rank: {"conv", "conv_transpose", "crop", "avg_pool", "max_pool"},
    indexing: {"atan", "cumsum", "gather_along_axis", "logical_and", "resample", "round"},
}


@pytest.mark.parametrize(
    "make",
    [
        lambda: Function(
            of_any_rank,
            nn.Sequential(nn.Conv1d(4, 3, 3, padding=1), nn.MaxPool1d(3, 2)),
            nn.Sequential(nn.Conv3d(1, 3, 3), nn.AvgPool3d(2), nn.ConvTranspose3d(3, 2, 2, 2)),
            nn.Conv2d(4, 3, (4, 3), padding="same", dilation=(1, 2)),
            nn.ConvTranspose2d(4, 3, 3, 2, 1, output_padding=1),
            nn.GroupNorm(2, 4),
        ),
        lambda: Function(indexing),
        lambda: Function(
            lacking_in_coremltools, weight_norm(nn.Conv2d(4, 3, 3)), nn.RMSNorm(16), nn.LogSigmoid()
        ),
        lambda: Function(
            of_other_networks,
            *(nn.Hardswish(), nn.Hardsigmoid(), nn.LeakyReLU(0.1), nn.ReLU6(), nn.ELU(0.7)),
            *(nn.PReLU(4), nn.InstanceNorm2d(4), nn.LayerNorm(16, elementwise_affine=False)),
        ),
        lambda: Function(
            paper_segmenter, PaperUNet((4, 8)), Decode(nn.Identity(), min_max_score, 1)
        ),
        lambda: Function(lambda x, network: network(x[:, :1]), PaperUNet((4, 8), bilinear=True)),
        lambda: Crop(Region(0, 0, 16, 12), (8, 8), keep_native=False),
        lambda: Crop(Region(0, 2, 16, 8), (8, 8), keep_native=False),
        lambda: Function(
            assorted,
            nn.Conv2d(4, 6, (3, 2), stride=(1, 2), padding=(2, 1), dilation=(2, 1), groups=2),
            nn.ConvTranspose2d(6, 4, 3, stride=2, padding=1),
            nn.Linear(4, 4),
        ),
    ],
)
def test_the_interpreter_matches_pytorch(interpret, make):
    torch.manual_seed(0)
    assert relative_error(*interpret(module := make(), torch.randn(1, 4, 12, 16))) < 1e-5
    assert interpret.ops.keys() >= REACHED.get(getattr(module, "function", None), set())


def test_a_resized_constant_is_computed_at_export(interpret):
    """As DINOv2 resizes its position embedding."""
    module = Function(
        lambda x, held: x + F.interpolate(held.weight, x.shape[2:], mode="bicubic"),
        nn.Conv2d(4, 1, 3),
    )
    assert relative_error(*interpret(module, torch.randn(1, 4, 5, 7))) < 1e-5
    assert interpret.ops.keys() == {"const", "add"}


def test_a_long_sum_is_in_fp32_and_a_short_one_can_overflow(interpret):
    centred = Function(lambda x: x - x.mean((2, 3), keepdim=True))
    assert (interpret(centred, torch.full((1, 1, 80, 80), 200.0), "fp16")[0] == 0).all()
    assert np.isinf(interpret(centred, torch.full((1, 1, 20, 20), 200.0), "fp16")[0]).all()


def test_the_interpreter_rounds_and_overflows_as_fp16_does(interpret):
    x = torch.tensor([[1 + 2.0**-12, 300]])
    actual, _ = interpret(Function(lambda x: (x * x).relu() * 0.25), x, "fp16")
    assert actual.tolist() == [[0.25, np.inf]]


def test_normalising_large_values_does_not_overflow_fp16(interpret):
    layers = nn.GroupNorm(2, 4), nn.InstanceNorm2d(4, affine=True)
    module = Function(lambda x, *norms: flat(*(norm(x) for norm in norms)), *layers)
    assert relative_error(*interpret(module, 500 * torch.randn(1, 4, 6, 8), "fp16")) < 2e-3


def test_gather_pairs_its_batches():
    x, indices = torch.arange(12).view(2, 2, 3), torch.tensor([[2], [0]])
    picked = OPS["gather"](x, indices, torch.tensor(-1), torch.tensor(1), False)
    assert torch.equal(picked, torch.stack([x[0, :, 2:], x[1, :, :1]]))
    assert torch.equal(OPS["gather_nd"](x, indices // 2, torch.tensor(1), False), x[[0, 1], [1, 0]])


def test_int8_finds_each_layer_among_others_like_it(tmp_path):
    """Core ML has products that ONNX has not, and a result that it crops afterwards."""

    def branches(x, early, late, transposed):
        first, second = early(x), late(4 * x)
        return transposed(F.interpolate(second.relu() - first, (9, 9), mode="bicubic"))

    torch.manual_seed(0)
    layers = nn.Conv2d(4, 4, 3), nn.Conv2d(4, 4, 3), nn.ConvTranspose2d(4, 4, 3, 2, 1, 1)
    stage = Stage("stage", Function(branches, *layers), ("x",), ("y",))
    traced = TracedStage(stage, inputs := {"in_x": torch.randn(1, 4, 12, 16).numpy()})
    calibrator = Calibrator(traced.fp32)
    calibrator.first_pass(inputs)
    calibrator.equalize(1)
    calibrator.second_pass(inputs)
    plan = Plan(coreml_target.PROFILE, calibrator.calibration(), frozenset())
    path, _ = coreml_target.write_stage(traced, "int8", plan, tmp_path)
    assert op_counts(path)["constexpr_affine_dequantize"] == 3
    assert relative_error(MilInterpreter(path)(inputs)["out_y"], stage(inputs)["out_y"]) < 0.03


def test_an_unknown_op_is_an_error(interpret, monkeypatch):
    monkeypatch.delitem(OPS, "cumsum")
    with pytest.raises(CheckFailed, match="does not know cumsum"):
        interpret(Function(lambda x: x.cumsum(1)), torch.ones(1, 4))
    with pytest.raises(CheckFailed, match="cannot express"):
        interpret(Function(torch.lgamma), torch.ones(1, 4))


def test_packages_are_for_ios_17_with_int8_weights_and_activations(written):
    folder, manifest = written("coreml", "int8")
    network, decode = (op_counts(folder / stage.file) for stage in manifest.stages)
    int8_ops = ("quantize", "dequantize", "constexpr_affine_dequantize")
    assert [(network[op], decode[op]) for op in int8_ops] == [(2, 0), (2, 0), (1, 0)]
    ops = MilInterpreter(folder / "decode.mlpackage").main.operations
    assert not any("fp16" in var.shape_str() for op in ops for var in op.outputs)
    spec = spec_of(folder / "network.mlpackage")
    assert spec.specificationVersion == ct.target.iOS17
    ports = [*spec.description.input, *spec.description.output]
    assert all(
        port.type.multiArrayType.dataType == port.type.multiArrayType.FLOAT32 for port in ports
    )


def test_weight_only_is_an_int8_export_with_no_quantizer(no_hardware, few_frames, export_toy):
    report = export_toy("coreml", "auto", weight_only=True)
    assert (report.passed, report.precision) == (True, "int8")
    assert report.checked["network.mlpackage"] == "int8 weights, and fp16 arithmetic"
    ops = op_counts(Path(report.bundle, "network.mlpackage"))
    assert (ops["constexpr_affine_dequantize"], ops["quantize"]) == (1, 0)


def test_a_zeroed_filter_in_the_saved_package_fails_the_gate(
    no_hardware, export_toy, toy_network, monkeypatch
):
    write, filters = coreml_target.write_stage, toy_network[3].weight.detach().half().numpy()
    strongest = filters[filters.sum((1, 2, 3)).argmax()].tobytes()

    def write_and_damage(*arguments):
        path, checked = write(*arguments)
        if path.stem == "network":
            blob = (path / WEIGHTS).read_bytes()
            assert strongest in blob
            (path / WEIGHTS).write_bytes(blob.replace(strongest, bytes(len(strongest))))
        return path, checked

    monkeypatch.setattr(coreml_target, "write_stage", write_and_damage)
    report = export_toy("coreml", "fp16")
    assert (report.passed, report.bundle, report.evidence) == (False, None, "simulated")
