"""Our side of TensorRT's runtime, on a mock GPU."""

import json
from dataclasses import replace

import numpy as np
import pytest
import toys
from conftest import ustk_json

from ustk import Bundle, Unavailable
from ustk.export.tracing import TracedPipeline
from ustk.export.writer import write_stages
from ustk.runtimes.backends import tensorrt_runtime
from ustk.runtimes.backends.tensorrt_builder import build_engine
from ustk.runtimes.backends.tensorrt_runtime import kernels_of
from ustk.runtimes.cache import cache_folder
from ustk.runtimes.runner import run_stages
from ustk.runtimes.timing import split_ms

FRAME = toys.blob(0)[0]


def test_with_a_gpu_export_builds_and_executes(mock_tensorrt, export_toy):
    report = export_toy("tensorrt", "fp32")
    assert (report.passed, report.evidence) == (True, "executed")
    assert ustk_json("verify", report.bundle)["passed"]
    strongly_typed, without_tf32 = 2, set()
    assert mock_tensorrt.builds == [(strongly_typed, without_tf32)] * 4  # an export caches none


def test_engines_are_cached_by_gpu_version_and_graph(mock_tensorrt, written):
    def builds(precision="fp32", cache=True):
        mock_tensorrt.builds.clear()
        Bundle(*written("tensorrt", precision), cache=cache)
        return len(mock_tensorrt.builds)

    assert builds(cache=False) == 2 and not cache_folder().exists()
    assert (builds(), builds()) == (2, 0)
    next(cache_folder().glob("*.engine")).write_bytes(b"damaged")
    assert builds() == 1
    assert builds("fp16") == 1  # the decoding stage is the same graph
    mock_tensorrt.cuda.name = b"Another GPU"
    assert builds() == 2
    mock_tensorrt.__version__ = "11.0.0"
    assert builds() == 2


def test_an_engine_that_no_longer_loads_is_replaced(mock_tensorrt, written):
    Bundle(*written("tensorrt", "fp32"), cache=True)
    mock_tensorrt.driver = b"2"
    for _ in range(2):
        assert Bundle(*written("tensorrt", "fp32"), cache=True)(FRAME)["accepted"] == 1
    assert len(mock_tensorrt.builds) == 4
    assert len(list(cache_folder().glob("*.engine"))) == 2


def test_each_build_has_the_timings_of_those_before_it(mock_tensorrt, written):
    Bundle(*written("tensorrt", "fp32"), cache=True)
    tensorrt_runtime._timings.clear()  # as in another process
    Bundle(*written("tensorrt", "fp16"), cache=True)
    assert mock_tensorrt.timed_before == [0, 1, 2]
    assert len(list(cache_folder().glob("*.timing"))) == 1
    path = written("tensorrt", "fp32")[0] / "network.onnx"
    assert build_engine(mock_tensorrt, path, b"Another GPU++")[1] == b"Mock GPU+"


def calls_of(bundle, cuda, frame):
    cuda.calls.clear()
    bundle(frame)
    return dict(cuda.calls)


def test_a_frame_waits_once_and_only_its_outputs_leave_the_gpu(mock_tensorrt, written):
    bundle, cuda = Bundle(*written("tensorrt", "int8")), mock_tensorrt.cuda
    expected = {"host to gpu": 1, "graph": 2, "gpu to host": 3, "wait": 1}
    assert calls_of(bundle, cuda, FRAME) == expected | {"allocate": 4}  # the pinned buffers
    assert calls_of(bundle, cuda, FRAME) == expected
    assert len({session._gpu.stream for session in bundle.sessions}) == 1


def test_a_flag_costs_one_wait_however_many_stages_it_skips(mock_tensorrt, tmp_path):
    flow, folder = toys.control_flow(), tmp_path / "flow"
    stages = (*flow.stages, replace(flow.stages[1], name="again"))
    traced = TracedPipeline(replace(flow, stages=stages))
    bundle = Bundle(folder, write_stages(traced, "tensorrt", "fp32", folder))
    dark, bright = np.full((4, 6), 51, np.uint8), np.full((4, 6), 255, np.uint8)
    assert bundle(dark)["value"] == pytest.approx(0.2 * 2**6)
    waits = [calls_of(bundle, mock_tensorrt.cuda, frame)["wait"] for frame in (bright, dark)]
    assert waits == [1, 2]


def test_a_frame_written_over_the_last_is_uploaded_again(mock_tensorrt, written):
    bundle = Bundle(*written("tensorrt", "fp32"))
    inputs = bundle.manifest.input.tensors(FRAME)
    bundle.sessions[0]({"in_frame": inputs["frame"]})  # whose upload is still queued
    assert run_stages(bundle.steps, inputs)["accepted"] == 1
    inputs["frame"][...] = 0
    assert run_stages(bundle.steps, inputs)["accepted"] == 0


def test_a_stage_is_timed_until_the_gpu_has_done_it(mock_tensorrt, written):
    bundle = Bundle(*written("tensorrt", "fp32"))
    mock_tensorrt.cuda.calls.clear()
    split_ms(bundle, [FRAME], 1)
    assert mock_tensorrt.cuda.calls["wait"] == len(bundle.steps)


@pytest.mark.parametrize("capturable", [True, False])
def test_an_engine_runs_with_or_without_a_graph(mock_tensorrt, written, capturable):
    mock_tensorrt.capturable = capturable
    bundle = Bundle(*written("tensorrt", "fp32"))
    assert calls_of(bundle, mock_tensorrt.cuda, FRAME)["graph" if capturable else "enqueue"] == 2
    assert bundle(FRAME)["accepted"] == 1
    assert ("CUDA graph" in bundle.sessions[0].describe().provider) == capturable


def test_the_callers_device_stays_current_and_all_memory_is_freed(mock_tensorrt, written):
    bundle, cuda = Bundle(*written("tensorrt", "fp32"), device="CUDA:1"), mock_tensorrt.cuda
    assert bundle.pool(FRAME)["accepted"] == 1
    assert (cuda.device, [stream.device for stream in cuda.streams.values()]) == (0, [1])
    del bundle
    assert not (cuda.memory or cuda.pinned or cuda.streams)


@pytest.mark.parametrize("part", ["Builder", "Runtime"])
def test_a_driver_that_is_too_old_is_explained(mock_tensorrt, written, part):
    def refuse(logger):
        raise TypeError("pybind11::init(): factory function returned nullptr")

    setattr(mock_tensorrt, part, refuse)
    with pytest.raises(Unavailable, match="tensorrt-cu12"):
        Bundle(*written("tensorrt", "fp32"))


@pytest.mark.parametrize("version", ["8.6.1", "10.2.0", "12.0.0"])
def test_an_unsupported_version_is_named(mock_tensorrt, written, version):
    mock_tensorrt.__version__ = version
    with pytest.raises(Unavailable, match=f"this is TensorRT {version}"):
        Bundle(*written("tensorrt", "fp32"))


@pytest.mark.parametrize(
    ("key", "types"),
    [
        ("Format/Datatype", ["Channel vectorized row major Int8 format", "Row major linear FP32"]),
        ("Datatype", ["Int8", "Float"]),
    ],
)
def test_kernels_are_read_from_tensorrt_10_and_11(key, types):
    layers = [{"LayerType": "CaskConvolution", "Inputs": [{key: kind}]} for kind in types]
    layers.append({"LayerType": "Reformat", "Inputs": [{key: types[0]}]})
    assert kernels_of(json.dumps({"Layers": layers})) == {"int8": 1, "fp32": 1}
