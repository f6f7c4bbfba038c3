"""Equalization, rounding and saturation, on small networks with every kind of layer."""

import platform
import shutil
import subprocess
import sys
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn
from torch.nn.functional import gelu, hardswish, interpolate, max_pool2d

from ustk import CheckFailed
from ustk.calibration.gptq import InputMoments, round_layer
from ustk.calibration.intermediates import tapped, unscaled
from ustk.calibration.placement import ONNX_RUNTIME
from ustk.calibration.saturation import check_saturation
from ustk.calibration.weighted import Weighted
from ustk.export.loader import open_saved
from ustk.export.pipeline import Pipeline, Stage
from ustk.export.tracing import TracedPipeline
from ustk.export.writer import scalings_file, target_for, write_stages
from ustk.runtimes.contract import DEFAULT_TARGETS
from ustk.runtimes.manifest import Input
from ustk.runtimes.runner import run_stages
from ustk.runtimes.selftest import relative_error

FRAMES = np.random.default_rng(0).integers(0, 256, (40, 16, 16), np.uint8)
UNEVEN = torch.logspace(-1.3, 1.3, 8)


def uneven(writer, *readers):
    """Spread a layer's channels over a range of 400, and leave the network's answers alone."""
    with torch.no_grad():
        writer.weight.transpose(0, -1)[..., :8].mul_(UNEVEN)
        writer.bias[:8].mul_(UNEVEN)
        for reader in readers:
            reader.weight.transpose(1, -1)[..., :8].div_(UNEVEN)


class Residual(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem, self.a, self.b = (
            nn.Conv2d(1, 8, 3, 1, 1),
            *(nn.Conv2d(8, 8, 3, 1, 1) for _ in "ab"),
        )
        self.low, self.fuse, self.head = nn.Conv2d(8, 8, 1), nn.Conv2d(16, 8, 1), nn.Conv2d(8, 2, 1)
        uneven(self.stem, self.a, self.low, self.fuse)
        uneven(self.b)
        self.b.bias.data[0], self.b.weight.data[0] = 0.05, 1e-12  # its bias would overflow

    def forward(self, frame):
        x = self.stem(frame / 128 - 1).relu()
        x = (x + self.b(self.a(x).relu())).relu()
        low = interpolate(self.low(max_pool2d(x, 2, 2)).relu(), scale_factor=2)
        return self.head(self.fuse(torch.cat([x, low], 1)).relu())


class Mobile(nn.Module):
    """Gains cannot be folded through a hard swish."""

    def __init__(self):
        super().__init__()
        self.stem, self.spread = nn.Conv2d(1, 8, 3, 2, 1), nn.Conv2d(8, 8, 3, 1, 1, groups=8)
        self.grouped, self.up = (
            nn.Conv2d(8, 6, 3, 1, 2, 2, groups=2),
            nn.ConvTranspose2d(6, 5, 2, 2),
        )
        self.odd, self.head = nn.Conv2d(5, 8, 3), nn.Conv2d(8, 2, 1)
        uneven(self.stem)
        self.spread.weight.data /= UNEVEN.view(-1, 1, 1, 1)

    def forward(self, frame):
        x = self.spread(hardswish(self.stem(frame / 128 - 1)))
        return self.head(self.odd(max_pool2d(self.up(self.grouped(x).relu()).relu(), 2, 1)).relu())


class Transformer(nn.Module):
    """Outlying and offset channels after a layer norm, and weights that are used twice."""

    def __init__(self):
        super().__init__()
        # Under ONEDNN_MAX_CPU_ISA, OpenVINO can crash on a width that is no multiple of 16.
        self.embed, self.norm, self.head = nn.Linear(16, 16), nn.LayerNorm(16), nn.Linear(16, 16)
        self.patches = nn.Conv2d(2, 16, 8, 8)
        self.wide, self.back = nn.Linear(16, 64), nn.Linear(64, 16, bias=False)
        self.norm.bias.data += 3
        uneven(self.norm, self.wide)

    def forward(self, frame):
        x = frame / 128 - 1
        patches = self.patches(torch.cat([x, x.flip(2)], 1)).flatten(2).transpose(1, 2)
        x = torch.cat([self.embed(x[0]), patches], 1)
        for _ in range(2):
            x = x + self.back(gelu(self.wide(self.norm(x))))
        return self.head(x)


@cache
def calibrated(network):
    torch.manual_seed(0)
    stage = Stage("s", network(), ("frame",), ("y",))
    shape = Input(shape=(1, 1, 16, 16))
    traced = TracedPipeline(Pipeline("m", "image", shape, (stage,), ("y",), (), 1, "lesion"))
    traced.calibrate(FRAMES)
    return traced


def error_of(steps, traced):
    inputs = [traced.pipeline.inputs(frame) for frame in FRAMES[:4]]
    sides = ([run_stages(each, x)["y"] for x in inputs] for each in (steps, traced.pipeline.steps))
    actual, expected = map(np.array, sides)
    mean = expected.mean((0, *range(3, expected.ndim)), keepdims=True)
    return relative_error(actual - mean, expected - mean)


NETWORKS = [Residual, Mobile, Transformer]


@pytest.mark.parametrize("target", DEFAULT_TARGETS)
@pytest.mark.parametrize("network", NETWORKS)
def test_uneven_channels_survive_int8(network, target, tmp_path, monkeypatch):
    traced, folder = calibrated(network), tmp_path / "x"
    saved = open_saved(folder, write_stages(traced, target, "int8", folder))
    # A bracket also rounds what the float head reads, and to only 7 bits after a ReLU.
    assert error_of(saved.steps, traced) < (0.06 if target_for(target).PROFILE.brackets else 0.05)
    [stage], [own] = saved.manifest.stages, traced.stages
    assert stage.int8_share > 0.7
    if saved.bundle:
        planned = len(own.plan(target_for(target).PROFILE).int8)
        assert saved.bundle.sessions[0].describe().kernels["int8"] == planned
        assert not stage.may_saturate

    scalings = np.load(folder / scalings_file("s"))
    tap = target_for(target).tap(folder / stage.file, own, saved.steps[0][1])
    tap = unscaled(tap, own.fp32, scalings)
    x = {"in_frame": traced.pipeline.inputs(FRAMES[0])["frame"]}
    exact = tapped(own.fp32)(x)
    shown = tap(x)
    errors = [relative_error(shown[name], exact[name]) for name in shown.keys() & exact]
    assert len(errors) > 1 and max(errors) < 0.05


@pytest.mark.parametrize("network", NETWORKS)
def test_without_equalization_they_would_not(network, tmp_path, monkeypatch):
    monkeypatch.setattr("ustk.calibration.equalization.MOST_GAIN", 1)
    traced, folder = calibrated.__wrapped__(network), tmp_path / "x"
    saved = open_saved(folder, write_stages(traced, "onnx", "int8", folder))
    assert error_of(saved.steps, traced) > 0.1


def test_equalization_alone_changes_no_answer():
    [stage] = calibrated(Residual).stages
    plan = stage.plan(ONNX_RUNTIME)
    assert max(map(np.max, plan.calibration.equalization.folded.values())) > 100
    in_float = stage.onnx("int8", replace(plan, in_float=frozenset(plan.calibration.layers)))
    x = {"in_frame": FRAMES[:1, None].astype("f")}
    assert relative_error(tapped(in_float)(x)["out_y"], stage.stage(x)["out_y"]) < 1e-5


def rounded_convolution(rng, channels, side, groups=1, bias=0.0, pair_safe=True):
    weights = rng.normal(rng.normal(), 1, (4 * groups, channels, side, side)).astype("f")
    biases = np.full(len(weights), bias, "f")
    layer = Weighted("c", "Conv", "x", "y", weights, biases, 0, {"group": groups})
    shared = rng.random((64, 1, 1, 1))  # neighbours are alike, as in a picture
    x = (shared + 0.05 * rng.random((64, channels * groups, 6, 6))).astype("f")
    (moments := InputMoments(layer)).observe(x, 1024, lambda patches: patches)
    return layer, x, round_layer(layer, moments, 1 / 255, pair_safe=pair_safe)


@given(
    seed=st.integers(0, 2**31),
    channels=st.integers(1, 9),
    side=st.integers(1, 3),
    groups=st.integers(1, 2),
    bias=st.floats(-1e12, 1e12),
)
def test_no_pair_of_products_and_no_bias_overflows(seed, channels, side, groups, bias):
    *_, rounded = rounded_convolution(np.random.default_rng(seed), channels, side, groups, bias)
    by_tap = rounded.steps.transpose(0, 2, 3, 1).reshape(len(rounded.steps), -1).astype(int)
    firsts, seconds = by_tap[:, :-1:2], by_tap[:, 1::2]
    assert np.abs(255 * (firsts + seconds)).max(initial=0) < 2**15
    assert np.abs(rounded.bias / rounded.scales * 255).max() < 2**30


def test_compensated_rounding_beats_rounding_to_nearest():
    layer, x, (steps, scales, bias) = rounded_convolution(np.random.default_rng(0), 8, 3)
    scales = scales.reshape(-1, 1, 1, 1)

    def error(weights, bias):
        parts = (torch.tensor(each) for each in (x, weights - layer.weights, bias))
        return nn.functional.conv2d(*parts).square().mean().sqrt()

    assert (
        error(steps * scales, bias)
        < error(np.rint(layer.weights / scales) * scales, layer.bias) / 4
    )


def test_weights_that_could_saturate_are_not_called_safe():
    [stage] = calibrated(Residual).stages
    plan = stage.plan(replace(ONNX_RUNTIME, pair_safe=False))
    with pytest.raises(CheckFailed, match="could saturate"):
        check_saturation(stage.onnx("int8", plan), plan.int8.values())


# As an integrator would, with the vendor's API and no option.
PLAIN = {
    "onnx": "import onnxruntime as ort\nrun = lambda f: ort.InferenceSession(f).run(None, x)[0]",
    "openvino": "import sys; sys.modules['openvino_telemetry'] = None; import openvino as ov\n"
    "run = lambda f: ov.Core().compile_model(f, 'CPU', {'INFERENCE_PRECISION_HINT': 'f32'})(x)[0]",
}


@pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86 saturates")
@pytest.mark.parametrize("target", PLAIN)
def test_a_plain_session_without_vnni_gives_the_same_answers(target, tmp_path, monkeypatch):
    under = ["qemu-x86_64", "-cpu", "Haswell"] if target == "onnx" else []
    if under and not shutil.which(under[0]):
        pytest.skip("it needs qemu-user")
    monkeypatch.setenv("ONEDNN_MAX_CPU_ISA", "AVX2")
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "1")
    monkeypatch.setattr(f"ustk.export.targets.{target}.check_saturation", lambda *_: "")
    files, expected, x = [], [], {"in_frame": FRAMES[:1, None].astype("f")}
    for network, safe in [*((each, True) for each in NETWORKS), (Residual, False)]:
        [stage], folder = calibrated(network).stages, tmp_path / str(len(files))
        folder.mkdir()
        plan = stage.plan(replace(target_for(target).PROFILE, pair_safe=safe))
        files.append(target_for(target).write_stage(stage, "int8", plan, folder)[0])
        expected.append(tapped(stage.onnx("int8", plan))(x)["out_y"])
    np.save(tmp_path / "x.npy", x["in_frame"])
    script = f"""import sys, numpy as np; x = dict(in_frame=np.load("x.npy"))\n{PLAIN[target]}
for file in sys.argv[1:]: np.save(file + ".npy", run(file))"""
    subprocess.run([*under, sys.executable, "-c", script, *files], cwd=tmp_path, check=True)
    *safe, unsafe = (
        relative_error(np.load(f"{f}.npy"), y) for f, y in zip(files, expected, strict=True)
    )
    assert max(safe) < 1e-3 < unsafe
