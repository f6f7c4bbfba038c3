"""The C++ runner on devices that this machine lacks: its choices, and its calls on a mock."""

import json
import os
import re
import subprocess
from itertools import product
from pathlib import Path

import programs
import pytest
from conftest import ustk_json

from ustk.runtimes.backends import openvino_runtime, providers

SOURCES = Path(__file__).parents[2] / "runtimes/cpp/src"
CHOICES = """
#include <iostream>
#include "processors.hpp"
int main() {
  using namespace ustk;
  for (std::string device, precision; std::cin >> device >> precision;) {
    std::cout << onnx_processor(device, precision) << ' ' << openvino_processor(device, precision)
              << ' ' << openvino_hint(device, precision, false)
              << ' ' << openvino_hint(device, precision, true) << std::endl;
  }
}
"""


def test_it_chooses_processors_and_arithmetic_as_python_does(tmp_path, monkeypatch):
    names = [*providers.KEEP_TYPES, "tensorrt", "coreml", "qnn", "nnapi", "gpu.1", "npu", "npu.0"]
    for module in (providers, openvino_runtime):
        monkeypatch.setattr(module, "devices", lambda: names)
    cases = [*product(names, ("fp32", "fp16", "int8"))]
    (source := tmp_path / "choices.cpp").write_text(CHOICES)
    subprocess.run(["g++", "-std=c++17", "-I", SOURCES, source], cwd=tmp_path, check=True)
    lines = programs.call(tmp_path, "a.out", stdin=" ".join(map(" ".join, cases)).encode())
    for (device, precision), line in zip(cases, lines.splitlines(), strict=True):
        chosen = [module.processor(device, precision) for module in (providers, openvino_runtime)]
        configs = [openvino_runtime.settings(device.upper(), precision, arm=a) for a in (0, 1)]
        assert line.split() == chosen + [each["INFERENCE_PRECISION_HINT"] for each in configs]


def test_it_names_the_nodes_that_fell_back_as_python_does(toy_bundle):
    words = "verify", toy_bundle, "--device", "Azure"  # a real provider, which takes no node
    stages = programs.tool_json(*words)["stages"]
    assert stages == ustk_json(*words)["stages"] and stages[0]["on_cpu"]
    line = f"network.onnx: fell back from azure to the CPU: {', '.join(stages[0]['on_cpu'])}\n"
    assert line in programs.tool(*words)
    assert line in programs.tool("bench", *words[1:], "--frames", 2)


@pytest.fixture(scope="module")
def mocked(tmp_path_factory):
    cache = (programs.BUILDS / "release/CMakeCache.txt").read_text()
    [headers] = re.findall("ONNXRUNTIME_INCLUDE_DIR:PATH=(.*)", cache)
    library = tmp_path_factory.mktemp("mock") / "mock.so"
    source = Path(__file__).with_name("mock_providers.cpp")
    flags = ["-std=c++17", "-shared", "-fPIC", "-I", headers]
    subprocess.run(["g++", *flags, source, "-o", library], check=True)
    return os.environ | {"LD_PRELOAD": str(library)}


def test_a_jetson_gets_fp32_stages_on_cuda_without_tf32(mocked, export_toy, few_frames):
    half, full = (export_toy("onnx", precision).bundle for precision in ("fp16", "fp32"))
    text = programs.tool("verify", half, "--device", "TensorRT", env=mocked)
    asked = re.findall("option (.*)", text)[:3]
    assert asked == ["trt_fp16_enable=True", "use_tf32=0", "use_tf32=0"]
    assert "decode.onnx must be fp32, and runs on cuda" in text
    assert "verified" in programs.tool("verify", full, "--device", "cuda", env=mocked)
    assert "is fp32" in programs.tool("verify", full, "--device", "tensorrt", env=mocked, code=3)
    programs.tool("verify", half, "--device", "cuda", env=mocked | {"NO_DRIVER": "1"}, code=3)


def test_a_context_runs_on_an_npu_and_in_no_emulator(
    qnn_emulator, mocked, export_toy, few_frames, tmp_path
):
    bundle, backend = export_toy("qnn").bundle, Path(providers.htp_backend()["backend_path"])
    (folder := tmp_path / "lib").mkdir()
    for library in (*backend.parent.glob("*.so"), programs.BUILDS / "x86/libonnxruntime.so.1"):
        (folder / library.name).symlink_to(library)
    beside = {"LD_LIBRARY_PATH": str(folder), "HTP": str(backend)}
    assert "no device 'qnn'" in programs.tool("verify", bundle, env=os.environ | beside, code=3)
    text = programs.tool("verify", bundle, "--json", env=mocked | beside)
    result = json.loads(text[text.index("{") :])  # after the emulator's greeting
    assert result["passed"] and "emulated" in result["caveats"][0]
    assert [stage["device"] == "qnn" for stage in result["stages"]] == [True, False]
    assert not any(stage["on_cpu"] for stage in result["stages"])
