"""`explain` names the layer that a test has spoiled."""

from copy import deepcopy

import numpy as np
import onnx
import pytest
import toys
from conftest import run_ustk, ustk_json

from ustk.data.dataset import open_dataset
from ustk.deploy.job import Export
from ustk.deploy.options import Settings
from ustk.export.loader import open_saved
from ustk.export.tracing import TracedPipeline
from ustk.export.writer import write_stages
from ustk.parity.explain import explain
from ustk.runtimes.contract import DEFAULT_TARGETS

FRAMES = [toys.blob(seed)[0] for seed in range(4)]


@pytest.fixture(scope="module")
def spoiled(toy_network):
    network = deepcopy(toy_network)
    network[3].weight.data *= 0.8
    traced = TracedPipeline(toys.segmenter(network))
    traced.calibrate(FRAMES)
    return traced


@pytest.mark.parametrize("precision", ["fp32", "int8"])
@pytest.mark.parametrize("target", DEFAULT_TARGETS)
def test_a_spoiled_layer_is_named_and_not_those_after_it(
    spoiled, traced_toy, tmp_path, target, precision
):
    saved = open_saved(tmp_path / "x", write_stages(spoiled, target, precision, tmp_path / "x"))
    result = explain(saved, traced_toy, FRAMES, [])
    assert (result.worst.stage, result.worst.layer) == ("network", "3")
    network, decode = result.stages
    first, middle, last, _ = network.layers
    assert last.snr_db < 25 < last.own_snr_db
    assert middle.own_snr_db < 20 < 30 < first.own_snr_db
    assert decode.snr_db < 100 < decode.own_snr_db
    assert last.in_float == (precision == "int8" and target != "openvino")
    # A simulator is never timed.
    assert (middle.ms is None) == (network.ms is None) == (result.evidence == "simulated")


@pytest.mark.parametrize(("damage", "cause"), [(0, "largest error"), (np.nan, "not finite")])
def test_a_changed_file_is_opened_and_named(
    toy_bundle, traced_toy, blobs, monkeypatch, damage, cause
):
    monkeypatch.setattr("ustk.parity.check_bundle.reference_for", lambda *_: traced_toy.pipeline)
    monkeypatch.setattr("ustk.export.tracing.TracedPipeline", lambda _: traced_toy)
    model = onnx.load(toy_bundle / "network.onnx")
    [tensor] = (tensor for tensor in model.graph.initializer if tensor.dims == [4, 8, 1, 1])
    values = onnx.numpy_helper.to_array(tensor).copy()
    values[0] = damage
    tensor.CopyFrom(onnx.numpy_helper.from_array(values, tensor.name))
    onnx.save(model, toy_bundle / "network.onnx")
    screen = run_ustk("explain", toy_bundle, "--data", blobs).stdout
    assert "network.onnx has changed" in screen
    assert cause in screen.partition("Worst: 5 in stage network")[2]


def test_a_layer_that_the_runtime_leaves_in_float_is_listed(traced_toy, written):
    folder, manifest = written("onnx", "fp32")
    stages = [manifest.stages[0].model_copy(update={"precision": "int8"}), manifest.stages[1]]
    claimed = open_saved(folder, manifest.model_copy(update={"stages": stages}))
    for saved, expected in ((claimed, ["1", "3", "5"]), (open_saved(*written("onnx", "int8")), [])):
        layers = explain(saved, traced_toy, FRAMES, []).stages[0].layers
        assert [each.layer for each in layers if each.fell_back] == expected


def test_the_kept_files_of_an_fp16_overflow(toy_network, blobs, tmp_path, monkeypatch, few_frames):
    pipeline = toys.segmenter(toys.overflowing(toy_network))
    job = Export(pipeline, open_dataset(blobs), Settings(tmp_path, "fp16", keep_failed=tmp_path))
    monkeypatch.setattr("ustk.parity.check_bundle.reference_for", lambda *_: pipeline)
    monkeypatch.setattr("ustk.export.tracing.TracedPipeline", lambda _: job.traced)
    for target in ("onnx", "openvino"):
        assert not job.to(target).passed
        result = ustk_json("explain", tmp_path / f"toy-{target}-fp16-failed", "--data", blobs)
        assert (result["worst"]["layer"], result["worst"]["cause"]) == ("1", "fp16 overflow")
