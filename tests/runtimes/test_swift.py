"""The Swift runner against the Python one. Only a Mac can build it."""

import json
import subprocess
from pathlib import Path

import doppler
import numpy as np
import pytest
import toys
from conftest import present

from ustk import Bundle
from ustk.export.tracing import TracedPipeline
from ustk.export.writer import write_stages
from ustk.runtimes.manifest import Parity, write_manifest

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def caller(tmp_path_factory):
    present("coreml")
    program = tmp_path_factory.mktemp("swift") / "caller"
    sources = HERE.parents[1] / "runtimes/swift/UstkBundle.swift", HERE / "swift_caller.swift"
    subprocess.run(["swiftc", "-O", "-parse-as-library", *sources, "-o", program], check=True)

    def call(folder, frame):
        command = [program, folder, *map(str, frame.shape[1::-1])]
        return subprocess.run(command, input=frame.tobytes(), capture_output=True)

    return call


@pytest.mark.parametrize("model", ["segmenter", "control flow", "colour"])
def test_swift_answers_as_python_does_on_coreml(caller, traced_toy, model, tmp_path):
    others = {"control flow": toys.control_flow, "colour": doppler.classifier}
    traced = TracedPipeline(others[model]()) if model in others else traced_toy
    manifest = write_stages(traced, "coreml", "fp32", folder := tmp_path / "bundle")
    passed = Parity(passed=True, evidence="executed")
    write_manifest(manifest.model_copy(update={"parity": passed}), folder)
    bundle, speckle = Bundle(folder, manifest, device="cpu"), toys.blob(0)[0].repeat(3, 1)[:29]
    colours = [doppler.scan(0)[0].repeat(3, 1)[:29]] if model == "colour" else []
    for frame in (speckle // 2, np.maximum(speckle, 140), *colours):
        actual = json.loads(caller(folder, frame).stdout)
        for name, values in bundle(frame).items():
            assert actual[name] == pytest.approx(values.ravel(), abs=1e-5)

    next(folder.rglob("model.mlmodel")).write_bytes(b"damaged")
    assert b"has changed since export" in caller(folder, speckle).stderr
