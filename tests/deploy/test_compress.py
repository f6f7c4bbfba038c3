"""--compress and --budget-ms, from the search on val to the gate against the original."""

import shutil
from pathlib import Path

import pytest
import torch
import toys
from conftest import run_ustk
from torch import nn

import ustk
from ustk import BadInput, CheckFailed, custom
from ustk.data.variants import COUNTS
from ustk.deploy.choice import Choice
from ustk.parity.companion import companion_of
from ustk.runtimes.manifest import read_manifest

OPTIONS = {"precision": "int8", "threads": 1, "limits": {"uncertainty_rank": 0.8}}  # val is tiny


@pytest.fixture(scope="module", autouse=True)
def _quick():
    """Few frames, and a clock that counts weights, since no test may depend on time."""

    def times_of(self, files, quantile=None):
        def ms(manifest):
            recorded = manifest.recipe.get("compression")
            return 1 + recorded["parameters"]["network"] / 4000 if recorded else 10

        return [each.bundle and ms(each.manifest) for each in files]

    with pytest.MonkeyPatch.context() as patch:
        for name, count in {"judged": 1, "calibration": 1, "compression": 16}.items():
            patch.setattr(COUNTS, name, count)
        patch.setattr(Choice, "times_of", times_of)
        patch.setattr("ustk.deploy.compression.Search._layer_times", lambda self: {})
        patch.setattr("ustk.deploy.compression.MOST_TRIALS", 1)
        yield


@pytest.fixture(scope="module")
def wide(toy_network):
    """The toy with each of its channels eight times over."""
    scale, first, _, second, _, head = toy_network
    layers = nn.Conv2d(1, 64, 3, padding=1), nn.Conv2d(64, 64, 3, padding=1), nn.Conv2d(64, 1, 1)
    weights = first.weight.repeat(8, 1, 1, 1), second.weight.repeat(8, 8, 1, 1) / 8
    weights += (head.weight[:1].repeat(1, 8, 1, 1) / 8,)
    biases = first.bias.repeat(8), second.bias.repeat(8), head.bias[:1]
    for layer, weight, bias in zip(layers, weights, biases, strict=True):
        layer.load_state_dict({"weight": weight, "bias": bias})
    module = nn.Sequential(
        toys.Scale(255), scale, layers[0], nn.ReLU(), layers[1], nn.ReLU(), layers[2]
    )
    return custom.from_module(module, "mask", name="wide", size=(toys.SIDE, toys.SIDE))


@pytest.fixture(scope="module")
def exported(wide, blobs, tmp_path_factory):
    output = tmp_path_factory.mktemp("compressed")
    return custom.export(wide, "onnx", data=blobs, compress=True, output=output, **OPTIONS)[0]


def test_a_wide_network_is_cut_and_says_so(exported, wide):
    whole, *_ = curve = exported.compression.curve
    assert exported.passed and whole.work == 1 and exported.compression.chosen.work < 0.3
    assert [point.chosen for point in curve].count(True) == 1
    manifest = read_manifest(Path(exported.bundle))
    assert manifest.compressed and manifest.derived_from_user_frames and manifest.format == 1
    assert manifest.weights_sha256 == wide.weights_sha256
    assert ustk.load(exported.bundle)(toys.blob(3)[0])["mask"].any()
    run_ustk("verify", exported.bundle)


def test_the_gate_compares_with_the_original_and_not_the_compressed(
    wide, blobs, tmp_path, monkeypatch
):
    @torch.no_grad()
    def spoilt(self, network):
        [*network.parameters()][-1].add_(100)
        return network

    def careless(self, saved, judge=Choice.judge):
        return judge(self, saved).model_copy(update={"passed": True, "checks": []})

    monkeypatch.setattr("ustk.compression.compressor.Compressor.tuned", spoilt)
    monkeypatch.setattr(Choice, "judge", careless)
    with pytest.raises(CheckFailed, match="mask_dice"):
        custom.export(wide, "onnx", data=blobs, compress=True, output=tmp_path, precision="fp32")
    assert [path.name for path in tmp_path.glob("wide*")] == ["wide-onnx-fp32.failed.json"]


def test_parity_and_explain_understand_it_with_or_without_its_float_graphs(
    exported, wide, blobs, tmp_path
):
    moved = shutil.copytree(exported.bundle, tmp_path / "moved")
    again = custom.parity(moved, wide, blobs)
    assert {c.name: c.value for c in exported.checks}.items() >= {
        c.name: c.value for c in again.checks
    }.items()
    network = custom.explain(exported.bundle, wide, blobs, frames=2).stages[0]
    assert network.compression_snr_db > 25 and "model.4" in [each.layer for each in network.layers]
    bare = custom.explain(moved, wide, blobs, frames=2)
    assert bare.stages[0].snr_db == network.snr_db and "moved.float.npz" in bare.note
    companion_of(moved).write_bytes(b"PK\3\4 and no more")
    with pytest.raises(BadInput, match="damaged"):
        custom.explain(moved, wide, blobs, frames=2)


def test_the_page_draws_the_curve(exported, tmp_path):
    run_ustk("report", Path(exported.bundle).parent, "-o", page := tmp_path / "page.html")
    assert "wide-onnx-int8: compression" in page.read_text()


def test_a_network_with_nothing_to_give_is_exported_as_it_is(export_toy):
    from ustk.deploy.options import Speed

    report = export_toy(speed=Speed(compress=True))
    assert report.passed and "left as it is" in str(report.compression)
    assert not read_manifest(bundle := Path(report.bundle)).compressed
    assert not companion_of(bundle).exists()


def test_a_budget_takes_the_most_faithful_or_fails_with_the_nearest(wide, blobs, tmp_path):
    [report] = custom.export(wide, "onnx", data=blobs, budget_ms=11, output=tmp_path)
    assert report.precision == "fp32" and not report.compression.compressed
    with pytest.raises(
        CheckFailed, match=r"latency_ms.*fastest that meets the limits.*ustk distill"
    ):
        custom.export(wide, "onnx", data=blobs, budget_ms=0.5, output=tmp_path, **OPTIONS)


def test_what_cannot_work_is_refused_at_once(wide, blobs, tmp_path, no_hardware):
    export = "export", "lesion", "--target=onnx", "-o", tmp_path
    assert "--data" in run_ustk(*export, "--compress", code=2).output
    for budget in ("0", "nan", "inf"):
        assert "above zero" in run_ustk(*export, "--budget-ms", budget, code=2).output
    (toml := tmp_path / "ustk.toml").write_text('models="lesion"\ntargets="onnx"\nBudget-MS=3')
    assert "--budget-ms needs frames" in run_ustk("check", toml, code=2).output
    with pytest.raises(BadInput, match="never timed"):
        custom.export(wide, "coreml", data=blobs, budget_ms=5, output=tmp_path)
