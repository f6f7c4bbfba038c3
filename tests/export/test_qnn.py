"""The qnn target, in Qualcomm's own compiler and emulator."""

import inspect
import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
import pytest
import torch
import toys
from conftest import CHIP, run_ustk, ustk_json
from hypothesis import given
from hypothesis import strategies as st

import ustk
from ustk import BadInput, CheckFailed, Unavailable, custom
from ustk.calibration.fp16 import rounding_session
from ustk.deploy.matrix import read_matrix
from ustk.deploy.options import Speed
from ustk.export.loader import open_saved
from ustk.export.tracing import TracedPipeline
from ustk.export.writer import target_for, write_stages
from ustk.parity.emulation import _drawn
from ustk.parity.explain import explain
from ustk.reporting.junit import write_junit
from ustk.reporting.summary import write_summary
from ustk.runtimes.backends.qnn_runtime import chip_named
from ustk.runtimes.errors import EXTRAS
from ustk.runtimes.manifest import read_manifest
from ustk.runtimes.runner import run_stages
from ustk.runtimes.selftest import relative_error

FRAME = toys.blob(0)[0]


@pytest.fixture
def export(qnn_emulator, export_toy, few_frames):
    return lambda precision, **options: export_toy("qnn", precision, **options)


@pytest.mark.parametrize(("asked", "precision"), [("auto", "fp16"), ("int8", "int8")])
def test_a_bundle_is_compiled_emulated_and_never_timed(export, asked, precision):
    report = export(asked)
    assert (report.passed, report.precision, report.evidence) == (True, precision, "emulated")
    assert (report.frames, report.emulated_frames, report.device) == (15, 8, None)
    evidence = {check.name: check.evidence for check in report.checks}
    assert (evidence["mask_dice"], evidence["mask_dice (emulated)"]) == ("simulated", "emulated")
    assert not report.auto and not (report.int8 and report.int8.ms)

    manifest = read_manifest(folder := Path(report.bundle))
    assert (manifest.format, manifest.chip, manifest.parity.emulated_frames) == (3, CHIP, 8)
    network, decode = (
        {node.op_type for node in onnx.load(folder / stage.file).graph.node}
        for stage in manifest.stages
    )
    assert network == {"EPContext"} and "EPContext" not in decode
    assert {Path(name).suffix for name in manifest.files} == {".onnx", ".npy", ".json"}
    for content in ((folder / name).read_bytes() for name in manifest.files):
        assert not any(each in content for each in (b"\x7fELF", b"site-packages", b"/tmp/"))
    with pytest.raises(Unavailable, match="Snapdragon"):
        ustk.load(folder)


def test_the_evidence_is_shown_wherever_the_verdict_is(export, tmp_path):
    report = export("fp16")
    [caveat] = report.caveats
    assert "8 of its frames emulated" in caveat and CHIP in caveat
    write_junit([report], tmp_path / "junit.xml")
    write_summary([report], tmp_path / "summary.md")
    run_ustk("report", report.bundle, "-o", tmp_path / "page.html")
    for name, word in (("junit.xml", "evidence: emulated"), ("summary.md", "| emulated |")):
        assert word in (text := (tmp_path / name).read_text()) and caveat in text
    assert ">emulated<" in (text := (tmp_path / "page.html").read_text()) and caveat in text


def test_decode_on_the_npu_fails_the_gate(export, monkeypatch):
    qnn = target_for("qnn")
    compile_stage = qnn.compile_stage
    monkeypatch.setattr(
        qnn, "compile_stage", lambda path, _, chip: compile_stage(path, "fp16", chip)
    )
    assert not export("fp16").passed
    monkeypatch.setattr(qnn, "rounding_session", lambda model, narrows: rounding_session(model))
    report = export("fp16")  # with a simulator that is blind to it
    assert (report.passed, report.bundle, report.evidence) == (False, None, "emulated")
    assert {check.evidence for check in report.missed} == {"emulated"}


def test_on_the_chip_only_the_network_is_on_the_npu(export, request):
    folder = export("int8").bundle
    request.getfixturevalue("mock_qnn")
    result = ustk_json("verify", folder)
    assert result["passed"] and CHIP in result["caveats"][0]
    assert [(s["device"] == "qnn", s["on_cpu"]) for s in result["stages"]] == [
        (True, []),
        (False, []),
    ]
    assert "npu" in run_ustk("verify", folder, "--device=cpu", code=3).stderr


def test_fp32_and_a_budget_are_refused(export):
    with pytest.raises(BadInput, match="fp16 or int8"):
        export("fp32")
    with pytest.raises(BadInput, match="never timed"):
        export("fp16", speed=Speed(budget_ms=5))


def test_one_process_compiles_for_two_chips(qnn_emulator, traced_toy, written, tmp_path):
    other = write_stages(traced_toy, "qnn", "int8", tmp_path / "x", chip="sm8550")
    inputs, expected = traced_toy.pipeline.inputs(FRAME), traced_toy.pipeline.pool(FRAME)
    for (folder, manifest), number in ((written("qnn", "int8"), 57), ((tmp_path / "x", other), 43)):
        notes = onnx.load(folder / manifest.stages[0].file).metadata_props
        assert any(f":{number}:" in note.value for note in notes)
        actual = run_stages(open_saved(folder, manifest).emulated, inputs)
        assert 0 < relative_error(actual["head"], expected["head"]) < 0.03


def test_explain_reads_the_graph_beside_a_context(qnn_emulator, traced_toy, written):
    result = explain(open_saved(*written("qnn", "int8")), traced_toy, [FRAME], [])
    assert result.evidence == "simulated"
    assert [layer.snr_db > 25 for layer in result.stages[0].layers] == [True] * 4


def test_a_node_that_the_npu_lacks_is_named(qnn_emulator, tmp_path):
    class Determinant(torch.nn.Module):
        def forward(self, x):
            return x.relu() * torch.linalg.det(x[..., :4, :4])

    flow = toys.control_flow()
    flow = replace(flow, stages=(flow.stages[0], replace(flow.stages[1], module=Determinant())))
    with pytest.raises(CheckFailed, match=r"cannot run .*\(Det\)"):
        write_stages(TracedPipeline(flow), "qnn", "fp16", tmp_path / "x", chip=CHIP)


class Pooled(torch.nn.Module):
    def forward(self, x):
        return (
            x.mean((2, 3), keepdim=True).as_strided((1, 8, 1, 1), (8, 1, 8, 8)).permute(0, 2, 3, 1)
        )


def test_patches_products_and_strides_compile_and_overflow_shows(qnn_emulator, tmp_path):
    torch.manual_seed(0)
    nn, flow = torch.nn, toys.segmenter(torch.nn.Identity())
    convolutions = nn.Conv2d(1, 8, 8, stride=8), nn.Conv2d(8, 8, 3), nn.ReLU(), nn.Conv2d(8, 8, 1)
    network = nn.Sequential(
        *convolutions, Pooled(), nn.Linear(8, 4), toys.Scale(2e4), nn.Tanhshrink()
    )
    stage = replace(flow.stages[0], module=network)
    traced = TracedPipeline(replace(flow, stages=(stage,), outputs=("head",)))
    traced.calibrate(toys.blob(seed)[0] for seed in range(4))
    saved = open_saved(
        tmp_path / "x", write_stages(traced, "qnn", "int8", tmp_path / "x", chip=CHIP)
    )
    assert "Gather" in {node.op_type for node in traced.stages[0].fp32.graph.node}
    assert 0 < saved.manifest.stages[0].int8_share < 1
    assert 65504 < abs(traced.pipeline(FRAME)["head"]).max() < np.inf
    assert not np.isfinite(run_stages(saved.steps, flow.inputs(FRAME))["head"]).all()


def test_a_damaged_context_or_a_crash_is_an_error_and_no_answer(qnn_emulator, written, tmp_path):
    toolchain, (folder, manifest) = target_for("qnn").toolchain, written("qnn", "int8")
    context, inputs = folder / manifest.stages[0].file, {"in_frame": np.ones((1, 1, 32, 32), "f")}
    (junk := tmp_path / "junk.onnx").write_bytes(context.read_bytes()[:999])
    with pytest.raises(CheckFailed, match=r"failed on junk\.onnx"):
        toolchain.emulated(junk, 57, inputs)
    (worker := toolchain._worker(57)).process.kill()
    with pytest.raises(CheckFailed, match="crashed on network"):
        worker.ask(context, inputs)
    assert np.isfinite(toolchain.emulated(context, 57, inputs)["out_head"]).all()


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_the_toolchain_opens_no_connection_and_leaves_home_alone(qnn_emulator, written, tmp_path):
    toolchain, (folder, _) = target_for("qnn").toolchain, written("qnn", "int8")
    (home := tmp_path / "home").mkdir()
    with (requests := tmp_path / "requests").open("wb") as pipe:
        frame = {"in_frame": np.ones((1, 1, 32, 32), "f")}
        for file, inputs in (("network.onnx", {}), ("network.context.onnx", frame)):
            toolchain._send(pipe, inputs | {"model": np.fromfile(folder / file, np.uint8)})
    strace = ["strace", "-f", "-e", "trace=network,execve", "-o", log := tmp_path / "calls.log"]
    done = subprocess.run(
        [*strace, sys.executable, toolchain.__file__, "57"],
        input=requests.read_bytes(),
        capture_output=True,
        cwd=home,
        env={key: os.environ.get(key, "") for key in ("PATH", "PYTHONPATH")} | {"HOME": str(home)},
    )
    assert b"EPContext" in done.stdout and b"out_head.npy" in done.stdout
    assert "execve(" in log.read_text() and "socket(" not in log.read_text()
    assert not [*home.iterdir()]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--target=qnn", "needs --chip"),
        ("--target=qnn --chip=SM8350", "SM8650"),
        ("--target=onnx --chip=SM8650", "only for the target qnn"),
    ],
)
def test_a_wrong_chip_is_refused_before_any_work(words, cause, monkeypatch):
    monkeypatch.setitem(sys.modules, "ustk.deploy.loop", None)
    assert cause in run_ustk("export", "lesion", *words.split(), code=2).stderr


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(EXTRAS, "qnn", ("no_such_module",))
    monkeypatch.delitem(sys.modules, "ustk.export.targets.qnn", raising=False)
    assert '".[qnn]"' in run_ustk("export", "--target=qnn", f"--chip={CHIP}", code=3).stderr


def test_a_matrix_and_python_take_a_chip(traced_toy, tmp_path):
    def matrix(**keys):
        text = "\n".join(f"{key} = {json.dumps(value)}" for key, value in keys.items())
        (tmp_path / "ustk.toml").write_text(f'models = "lesion"\n{text}')
        return read_matrix(tmp_path / "ustk.toml")[0]

    assert chip_named(matrix(targets=["onnx", "QNN"], chip="sm8650-AB").settings.chip) == CHIP
    assert matrix(targets="onnx", chip=CHIP)  # a default is for the models that can take it
    with pytest.raises(BadInput, match=r"ustk\.toml.*needs --chip"):
        matrix(targets="qnn")
    with pytest.raises(BadInput, match="abacus"):
        custom.export(traced_toy.pipeline, "qnn", chip="abacus")
    default = inspect.signature(custom.export).parameters["targets"].default
    assert default == ("onnx", "openvino", "tensorrt", "coreml")


@given(st.integers(0, 300), st.integers(0, 12))
def test_the_emulated_frames_are_spread_over_all(size, count):
    drawn = _drawn(range(size), count := min(count, size))
    assert len(set(drawn)) == len(drawn) >= count
    for part, place in enumerate(drawn[:count]):
        assert abs(place - (part + 0.5) * size / count) <= 1
