"""TensorRT and Core ML on real hardware, which these tests find by themselves, and without it."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import toys
from conftest import present, run_ustk, ustk_json
from PIL import Image

from ustk import Unavailable

NEEDS = {"tensorrt": "NVIDIA GPU with TensorRT", "coreml": "macOS 14"}


@pytest.mark.parametrize("precision", ["fp32", "fp16", "int8"])
@pytest.mark.parametrize("target", NEEDS)
def test_lesion_is_gated_verified_and_timed_on_the_device(target, precision, tmp_path):
    present(target)
    options = ["--target", target, "--precision", precision, "-o", tmp_path]
    [report] = ustk_json("export", "lesion", *options)
    assert report["evidence"] == "executed"
    assert ustk_json("verify", report["bundle"])["passed"]
    [timing] = ustk_json("bench", report["bundle"], "--frames", 20)
    assert timing["provider"].replace(" ", "").lower().startswith(target)


@pytest.mark.parametrize("precision", ["fp32", "fp16", "int8"])
@pytest.mark.parametrize("target", NEEDS)
def test_a_simulated_bundle_verifies_on_the_device(target, precision, tmp_path, monkeypatch):
    present(target)
    with monkeypatch.context() as patch:
        for module in ("export.loader", "deploy.job", "deploy.choice"):
            patch.setattr(f"ustk.{module}.needs_simulator", lambda *_: True)
        options = ["--target", target, "--precision", precision, "-o", tmp_path]
        [report] = ustk_json("export", "lesion", *options)
    assert report["evidence"] == "simulated"
    assert ustk_json("verify", report["bundle"])["passed"]


@pytest.mark.parametrize("target", NEEDS)
def test_without_the_runtime_nothing_is_run_or_timed(
    no_hardware, export_toy, target, tmp_path, monkeypatch
):
    report = export_toy(target, "auto")
    assert (report.precision, report.evidence) == ("fp16", "simulated")
    assert {check.evidence for check in report.checks} == {"simulated"}
    assert [trial.ms for trial in report.auto] == [None]
    about, choice = report.notes
    assert {"tensorrt": "built on the device", "coreml": "A17 Pro"}[target] in about
    assert "auto chose fp16" in choice and "--precision int8" in choice

    Image.fromarray(toys.blob(0)[0]).save(tmp_path / "a.png")
    # bench starts a process, which must see the same missing hardware as this one.
    monkeypatch.setattr(
        "ustk.runtimes.timing.ProcessPoolExecutor", lambda *_, **__: ThreadPoolExecutor()
    )
    for command in (["run", tmp_path / "a.png"], ["verify"], ["bench"]):
        result = run_ustk(command[0], report.bundle, *command[1:], code=3)
        assert NEEDS[target] in result.stderr
        assert result.stdout == ""
    with pytest.raises(Unavailable):
        export_toy(target, "fp32", device="gpu")
