"""The export job: nothing that missed a limit is ever published."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
import pytest
import torch
import toys
from conftest import run_ustk

import ustk
from ustk.data.dataset import Dataset, open_dataset
from ustk.deploy.choice import Choice
from ustk.deploy.job import Export
from ustk.deploy.options import Settings
from ustk.export.pipeline import Stage
from ustk.export.tracing import TracedStage
from ustk.parity.limits import Limits
from ustk.parity.report import Report
from ustk.runtimes.contract import DEFAULT_TARGETS
from ustk.runtimes.manifest import hash_files, read_manifest


def failed(report):
    return {check.name for check in report.checks if not check.passed}


def contents(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize("target", DEFAULT_TARGETS)
@pytest.mark.parametrize("precision", ["fp32", "fp16", "int8"])
def test_every_target_and_precision_passes(export_toy, blobs, tmp_path, target, precision):
    report = export_toy(target, precision)
    name = f"toy-{target}-{precision}"
    assert (report.passed, report.frames, report.originals) == (True, 200, 15)
    assert contents(tmp_path / "bundles") == [name, f"{name}.parity.json"]
    manifest = read_manifest(Path(report.bundle))
    assert [stage.precision for stage in manifest.stages] == [precision, "fp32"]
    assert manifest.parity.passed

    # A bundle leaves the hospital: no frame, name or path may be in it.
    secrets = [b"patient", b"person", str(blobs).encode(), b"toys.py", b"site-packages"]
    secrets += [toys.blob(index)[0].tobytes()[:64] for index in range(50)]
    for file in ["manifest.json", *manifest.files]:
        content = Path(report.bundle, file).read_bytes()
        assert not [secret for secret in secrets if secret in content], file


def test_only_the_network_is_quantized(toy_bundle):
    def quantized(file):
        return any("Quantize" in node.op_type for node in onnx.load(toy_bundle / file).graph.node)

    assert quantized("network.onnx")
    assert not quantized("decode.onnx")
    assert read_manifest(toy_bundle).stages[0].int8_share == round((72 + 576) / (72 + 576 + 32), 4)


def test_a_missed_limit_leaves_a_report_and_no_bundle(export_toy, tmp_path):
    report = export_toy(limits=Limits(uncertainty_rank=1), pictures=True, names=True)
    assert failed(report) == {"uncertainty_rank"}
    assert contents(tmp_path / "bundles") == [
        "toy-onnx-int8.failed.json",
        "toy-onnx-int8.failed.worst.png",
    ]
    saved = json.loads((tmp_path / "bundles/toy-onnx-int8.failed.json").read_text())
    assert saved["worst"][0]["input"].startswith("patient")


@pytest.mark.parametrize("target", ["onnx", "openvino"])
@pytest.mark.parametrize(("damage", "check"), [(0, "mask_dice"), (np.nan, "non_finite")])
def test_weights_damaged_in_conversion_fail(export_toy, monkeypatch, target, damage, check):
    def damaged(self, *_):
        model = onnx.ModelProto.FromString(self.fp32.SerializeToString())
        for tensor in model.graph.initializer:
            if list(tensor.dims) == [4, 8, 1, 1]:
                values = np.full(tensor.dims, damage, np.float32)
                tensor.CopyFrom(onnx.numpy_helper.from_array(values, tensor.name))
        return model

    monkeypatch.setattr(TracedStage, "onnx", damaged)
    report = export_toy(target, "fp32")
    assert {check, "fp32_error"} <= failed(report)
    assert report.bundle is None


def test_kept_files_of_a_failure_do_not_load(export_toy, tmp_path):
    export_toy(limits=Limits(uncertainty_rank=1), keep_failed=tmp_path / "kept")
    kept = tmp_path / "kept/toy-onnx-int8-failed"
    assert (kept / "network.onnx").exists()
    assert "did not pass" in run_ustk("verify", kept, code=1).stderr


@pytest.fixture(scope="module")
def overflowing_job(toy_network, blobs, tmp_path_factory):
    settings = Settings(tmp_path_factory.mktemp("overflow"), "fp16", threads=1)
    return Export(toys.segmenter(toys.overflowing(toy_network)), open_dataset(blobs), settings)


@pytest.mark.parametrize("target", DEFAULT_TARGETS)
def test_fp16_overflow_fails_even_where_the_cpu_would_hide_it(overflowing_job, target):
    assert any(name.startswith("non_finite") for name in failed(overflowing_job.to(target)))


def test_a_model_that_finds_nothing_cannot_pass(toy_network, blobs, tmp_path):
    silent = torch.nn.Sequential(toy_network, toys.Scale(0.01, -5.0))
    job = Export(toys.segmenter(silent), open_dataset(blobs), Settings(tmp_path, "fp32"))
    assert failed(job.to("onnx")) == {"mask_dice", "uncertainty_rank", "label_gain"}


def test_a_stage_that_is_always_skipped_is_still_gated(traced_toy, blobs, tmp_path):
    class Always(torch.nn.Module):
        def forward(self, frame):
            return (frame.sum((1, 2, 3)) >= 0).float()

    network, decode = traced_toy.pipeline.stages
    stages = (
        Stage("always", Always(), ("frame",), ("done",), always_fp32=True),
        network,
        Stage("risky", toys.overflowing(torch.nn.Identity()), ("head",), ("head",), skip_if="done"),
        decode,
    )
    pipeline = replace(traced_toy.pipeline, stages=stages)
    missed = failed(Export(pipeline, open_dataset(blobs), Settings(tmp_path, "fp16")).to("onnx"))
    assert missed
    assert all("no skips" in name for name in missed)


@pytest.mark.parametrize("moment", ["ustk.deploy.job.gate", "ustk.deploy.job.write_manifest"])
def test_an_interrupted_export_leaves_the_earlier_bundle(export_toy, monkeypatch, moment):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    output = Path(export_toy().bundle).parent
    before = hash_files(output)
    monkeypatch.setattr(moment, interrupt)
    with pytest.raises(KeyboardInterrupt):
        export_toy()
    assert hash_files(output) == before


def test_an_interrupted_swap_puts_the_earlier_bundle_back(export_toy, monkeypatch):
    output, rename = Path(export_toy().bundle).parent, Path.rename
    before = hash_files(output)

    def interrupt(self, target):
        if self.name == "new":
            raise KeyboardInterrupt
        return rename(self, target)

    monkeypatch.setattr("ustk.folders.exchange", lambda *_: False)  # as on Windows
    monkeypatch.setattr(Path, "rename", interrupt)
    with pytest.raises(KeyboardInterrupt):
        export_toy()
    assert hash_files(output) == before


def test_export_replaces_its_own_bundle_and_nothing_else(export_toy):
    bundle = Path(export_toy().bundle)
    assert export_toy().bundle == str(bundle)
    (bundle / "notes.txt").write_text("mine")
    with pytest.raises(ustk.BadInput, match=r"notes\.txt"):
        export_toy()
    assert (bundle / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("times", "passes", "chosen"),
    [
        ((5, 5, 2), (True, True, True), "int8"),
        ((5, 5, 6), (True, True, True), "fp32"),
        ((5, 4.9, 4.8), (True, True, True), "fp32"),
        ((5, 3, 2), (True, True, False), "fp16"),
        ((5, 3, 2), (False, False, False), "fp32"),
        ((None, None), (True, True), "fp16"),
        ((None, None), (True, False), "fp32"),
    ],
)
def test_auto_takes_the_fastest_that_passes(times, passes, chosen):
    verdicts = dict(zip(("fp32", "fp16", "int8"), passes, strict=False))
    judged = {"frames": 200, "originals": 10, "checks": []}
    choice = Choice(None, "onnx", Dataset(Path(), []), Settings(Path()), Path())
    choice._build, choice._searched = lambda precision: precision, lambda _: "int8"
    choice._race = lambda _: dict(zip(verdicts, times, strict=True))
    choice.judge = lambda p: Report.model_construct(precision=p, passed=verdicts[p], **judged)
    assert choice.of(list(verdicts)) == chosen
    assert not any(trial.passed for trial in choice.trials[:-1])


def test_auto_chooses_on_val_and_gates_on_test(export_toy, monkeypatch):
    times = dict(enumerate((3.0, 3.0, 1.0)))  # of fp32, fp16 and int8
    monkeypatch.setattr("ustk.deploy.choice.race", lambda *_, **__: times)
    report = export_toy(precision="auto")
    assert (report.precision, report.originals) == ("int8", 15)
    assert [trial.originals for trial in report.auto] == [10]
    assert export_toy(precision="auto", limits=Limits(uncertainty_rank=0.99999)).precision == "fp32"
