"""Each stage's processor and settings, on imitations of the devices that this machine lacks."""

import logging
from pathlib import Path

import onnxruntime as ort
import pytest
import toys
from conftest import run_ustk, ustk_json

import ustk
from ustk import BadInput, Bundle, Unavailable
from ustk.export.loader import open_saved
from ustk.parity.explain import explain
from ustk.runtimes.backends import openvino_runtime, providers
from ustk.runtimes.backends.providers import CPU, CUDA, TENSORRT
from ustk.runtimes.host import cpu_name

HINT = "INFERENCE_PRECISION_HINT"
FRAME = toys.blob(0)[0]


class Intel:
    """OpenVINO with a GPU and an NPU, which are both this CPU. It notes what is compiled."""

    available_devices = ("CPU", "GPU.0", "NPU")

    def __init__(self, core):
        self._core, self.compiled, self.read_model = core, [], core.read_model

    def get_property(self, device, name):
        return f"Mock {device}"

    def import_model(self, blob, device, config):
        return self._core.import_model(blob, "CPU")

    def compile_model(self, model, device, config):
        if device == "NPU" and config[HINT] not in ("f16", "i8"):
            raise RuntimeError("Supported values: f16, i8")
        self.compiled.append((getattr(model, "stem", "tapped"), device, config))
        return self._core.compile_model(model, "CPU", config | {HINT: "f32"})


@pytest.fixture
def intel(monkeypatch):
    core = Intel(openvino_runtime.core())
    monkeypatch.setattr(openvino_runtime, "core", lambda: core)
    return core


@pytest.mark.parametrize(
    ("device", "arm", "hints"),
    [
        ("CPU", False, ["f32", "f32", "f32"]),
        ("CPU", True, ["f32", "f16", "f32"]),
        ("GPU.1", False, ["f32", "f16", "f16"]),
    ],
)
def test_openvino_takes_f16_where_it_has_it_and_the_stage_allows(device, arm, hints):
    configs = [openvino_runtime.settings(device, p, arm=arm) for p in ("fp32", "fp16", "int8")]
    assert [config[HINT] for config in configs] == hints
    assert ("ENABLE_CPU_PINNING" in configs[0]) == (device == "CPU")


@pytest.mark.parametrize("precision", ["fp16", "int8"])
@pytest.mark.parametrize(("device", "decoder"), [("NPU", "CPU"), ("GPU", "GPU")])
def test_an_fp32_stage_stays_off_the_npu(intel, written, precision, device, decoder):
    bundle = Bundle(*written("openvino", precision), device=device)
    placed = [(stage, where, config[HINT]) for stage, where, config in intel.compiled]
    assert placed == [("network", device, "f16"), ("decode", decoder, "f32")]
    assert bundle(FRAME)["accepted"] == 1
    assert bundle.device == f"Mock {device}"
    assert bool(bundle.sessions[0].describe().kernels) == (device == "GPU")


def test_the_cpu_never_stands_in_for_the_npu_altogether(intel, written, export_toy, few_frames):
    with pytest.raises(Unavailable, match="every stage is fp32"):
        Bundle(*written("openvino", "fp32"), device="npu")
    with pytest.raises(BadInput, match="fp16 or int8"):
        export_toy("openvino", "fp32", device="npu")
    for precision in ("auto", "int8"):
        report = export_toy("openvino", precision, device="npu")
        assert report.passed and report.device == "Mock NPU"
    screen = run_ustk("verify", report.bundle, "--device", "npu").stdout
    assert "decode.xml must be fp32, and runs on Mock CPU" in screen


def test_int8_on_arm_is_sent_to_onnx_runtime(written, monkeypatch, caplog):
    monkeypatch.setattr("platform.machine", lambda: "aarch64")
    openvino_runtime._warn_once.cache_clear()
    with caplog.at_level(logging.WARNING, "ustk"):
        Bundle(*written("openvino", "fp32"))
        assert not caplog.messages
        Bundle(*written("openvino", "int8"), threads=2, throughput=True)
    assert ["--target onnx" in message for message in caplog.messages] == [True]


def test_explain_compiles_as_the_bundle_ships(intel, written, traced_toy):
    explain(open_saved(*written("openvino", "int8"), device="npu"), traced_toy, [FRAME], [])
    shipped, tapped = intel.compiled[:2], [each for each in intel.compiled if each[0] == "tapped"]
    assert [each[1:] for each in tapped] == [each[1:] for each in shipped]


@pytest.fixture
def jetson(monkeypatch):
    """ONNX Runtime with more providers, which are all this CPU. It notes what each is asked."""
    names = [TENSORRT, CUDA, "CoreMLExecutionProvider", "DmlExecutionProvider", providers.QNN]
    asked, broken = [], set()

    class Session(ort.InferenceSession):
        def __init__(self, model, options, listed, **more):
            super().__init__(model, options, [CPU], **more)
            self.get_providers = lambda: [*(name for name, _ in listed if name not in broken), CPU]
            asked.append((Path(model).stem, listed))

    monkeypatch.setattr(ort, "get_available_providers", lambda: [*names, CPU])
    monkeypatch.setattr(ort, "InferenceSession", Session)
    return asked, broken


@pytest.mark.parametrize(
    ("device", "network", "decoder"),
    [
        ("cuda", "cuda", "cuda"),
        ("TensorRT", "tensorrt", "cuda"),
        ("CoreMLExecutionProvider", "coreml", cpu_name()),
        (" DirectML", "dml", "dml"),
    ],
)
def test_any_provider_is_a_device_and_gets_fp32_only_if_it_keeps_it(
    written, jetson, device, network, decoder
):
    bundle = Bundle(*written("onnx", "fp16"), device=device)
    assert [session.device for session in bundle.sessions] == [network, decoder]


def test_every_provider_is_given_its_options_and_read_back(written, jetson):
    (asked, broken), cuda = jetson, (CUDA, {"use_tf32": "0"})
    Bundle(*written("onnx", "fp16"), device="tensorrt")
    assert dict(asked) == {
        "network": [(TENSORRT, {"trt_fp16_enable": "True"}), cuda],
        "decode": [cuda],
    }
    broken.add(CUDA)
    with pytest.raises(Unavailable, match=f"could not start {CUDA}"):
        Bundle(*written("onnx", "fp16"), device="tensorrt")
    assert len(asked) == 3  # it was the second provider of the first stage


def test_an_emulator_is_no_device(jetson, monkeypatch):
    monkeypatch.setattr("platform.machine", lambda: "x86_64")
    assert "qnn" not in providers.devices()


def test_verify_and_bench_name_the_nodes_that_fell_back(toy_bundle):
    if "azure" not in providers.devices():  # a real provider, which takes none of these nodes
        pytest.skip("this ONNX Runtime lacks the Azure provider")
    assert not any(stage["on_cpu"] for stage in ustk_json("verify", toy_bundle)["stages"])
    stages = ustk_json("verify", toy_bundle, "--device", "azure")["stages"]
    assert [stage["device"] for stage in stages] == ["azure", "azure"]
    assert sum("conv" in node for node in stages[0]["on_cpu"]) >= 3
    line = f"network.onnx: fell back from azure to the CPU: {', '.join(stages[0]['on_cpu'])}"
    for command in (["verify"], ["bench", "--frames=2"]):
        assert line in run_ustk(*command, toy_bundle, "--device=azure").stdout
    assert ustk.load(toy_bundle, device="azure").sessions[0].describe().provider == CPU
