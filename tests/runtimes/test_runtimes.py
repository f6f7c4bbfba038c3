"""One contract for every runtime: on real hardware where it is present, and on mocks of it."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import toys
from conftest import present

from ustk import BadInput, Bundle, Unavailable
from ustk.export.tracing import TracedPipeline
from ustk.export.writer import write_stages
from ustk.runtimes.bundle import in_order
from ustk.runtimes.cache import cache_folder
from ustk.runtimes.contract import DEFAULT_TARGETS, runtime_for
from ustk.runtimes.manifest import hash_files
from ustk.runtimes.runner import run_stages
from ustk.runtimes.selftest import relative_error

FRAME = toys.blob(0)[0]


@pytest.fixture(params=[*DEFAULT_TARGETS, "mock_tensorrt", "mock_coreml"])
def target(request):
    if request.param.startswith("mock_"):
        request.getfixturevalue(request.param)
    return present(request.param.removeprefix("mock_"))


@pytest.fixture
def build(target, written):
    def build(precision="fp32", **options):
        return Bundle(*written(target, precision), **options)

    return build


@pytest.mark.parametrize(("precision", "limit"), [("fp32", 1e-5), ("fp16", 5e-3), ("int8", 3e-2)])
def test_answers_match_pytorch(build, traced_toy, precision, limit):
    actual, expected = build(precision).pool(FRAME), traced_toy.pipeline.pool(FRAME)
    assert relative_error(actual["head"], expected["head"]) < limit
    for name, values in expected.items():
        assert (actual[name].shape, actual[name].dtype) == (values.shape, np.float32)


def test_results_outlive_the_next_frame(build):
    bundle = build()
    first = bundle(FRAME)
    kept = first["mask"].copy()
    assert not np.array_equal(bundle(toys.blob(1)[0])["mask"], kept)
    assert np.array_equal(first["mask"], kept)


def test_threads_can_share_a_bundle(build):
    bundle, frames = build(), [toys.blob(seed)[0] for seed in range(60)]
    with ThreadPoolExecutor(4) as pool:
        together = [outputs["uncertainty"].item() for outputs in pool.map(bundle, frames)]
    assert together == [bundle(frame)["uncertainty"].item() for frame in frames]


def test_lanes_give_each_frame_its_own_answer_in_order(build):
    bundle, frames = build(threads=3, throughput=True), [toys.blob(seed)[0] for seed in range(40)]
    camera = np.empty_like(FRAME)

    def reusing_one_buffer():
        for camera[...] in frames:
            yield camera

    together = [outputs["uncertainty"].item() for outputs in bundle.map(reusing_one_buffer())]
    assert together == [bundle(frame)["uncertainty"].item() for frame in frames]
    assert len(set(together)) > 30


def test_lanes_read_only_a_few_frames_ahead():
    source = iter(range(1000))
    assert next(in_order(str, source, workers=2)) == "0"
    assert next(source) < 10


def test_a_compiled_model_is_cached_by_content(written, tmp_path, monkeypatch):
    def head(folder, manifest):
        return Bundle(folder, manifest, cache=True).pool(FRAME)["head"]

    files = written("openvino", "int8")
    expected = Bundle(*files).pool(FRAME)["head"]
    assert not cache_folder().exists()
    assert np.array_equal(head(*files), expected)
    with monkeypatch.context() as patch:
        patch.setattr("ustk.runtimes.backends.openvino_runtime.ov.Core.compile_model", None)
        assert np.array_equal(head(*files), expected)

    for blob in cache_folder().iterdir():
        blob.write_bytes(b"damaged")
    assert np.array_equal(head(*files), expected)

    copy = shutil.copytree(files[0], tmp_path / "copy")
    weights = (copy / "network.bin").read_bytes()
    (copy / "network.bin").write_bytes(weights.replace(np.float32(-1.5).tobytes(), bytes(4)))
    changed = files[1].model_copy(update={"files": hash_files(copy)})
    assert not np.array_equal(head(copy, changed), expected)

    monkeypatch.setenv("USTK_CACHE", str(copy / "network.bin"))  # nothing can be written there
    assert np.array_equal(head(*files), expected)


def test_repeat_and_skip(target, tmp_path):
    traced, folder = TracedPipeline(toys.control_flow()), tmp_path / "flow"
    bundle = Bundle(folder, write_stages(traced, target, "fp32", folder))
    dark, bright = np.full((4, 6), 51, np.uint8), np.full((4, 6), 255, np.uint8)
    assert bundle(dark)["value"] == pytest.approx(1.6)
    assert bundle(bright)["value"] == pytest.approx(1)
    assert bundle.pool(bright, skips=False)["value"] == pytest.approx(8)


@pytest.mark.parametrize("grey", [0, 1, 90, 255])
def test_a_blank_frame_is_rejected(build, grey):
    outputs = build()(np.full((40, 50), grey, np.uint8))
    assert (outputs["accepted"], outputs["uncertainty"], outputs["mask"].sum()) == (0, 1, 0)


@pytest.mark.parametrize("channel", range(4))
@pytest.mark.parametrize("poison", [np.nan, np.inf, -np.inf])
def test_a_non_finite_head_is_rejected(build, poison, channel):
    bundle = build()
    pool = bundle.pool(FRAME)
    assert pool["accepted"] == 1
    pool["head"][0, channel, 3, 3] = poison
    outputs = run_stages(bundle.steps[1:], pool)
    assert (outputs["accepted"], outputs["uncertainty"]) == (0, 1)


def test_an_empty_mask_is_rejected_however_sure_the_model_is(build):
    bundle = build()
    head = np.full((1, 4, toys.SIDE, toys.SIDE), 30, np.float32)
    head[:, [0, 3]] = -30
    outputs = run_stages(bundle.steps[1:], bundle.pool(FRAME) | {"head": head})
    assert (outputs["accepted"], outputs["uncertainty"]) == (0, 1)


def test_a_missing_device_is_an_error(build):
    with pytest.raises(Unavailable, match="abacus"):
        build(device="abacus")


def test_a_file_that_is_no_graph_is_named(target, build, tmp_path):
    path = (tmp_path / "junk").with_suffix("." + build().manifest.stages[0].file.split(".")[-1])
    path.write_bytes(b"not a graph")
    with pytest.raises(BadInput, match="junk"):
        runtime_for(target).open_session(path, "fp32", device=None, threads=None, cache=False)


@pytest.mark.parametrize(
    ("target", "precision", "kernels"),
    [
        ("onnx", "fp32", {"fp32": 3}),
        ("onnx", "int8", {"fp32": 1, "int8": 2}),
        ("openvino", "fp32", {"fp32": 3}),
        ("openvino", "int8", {"int8": 3}),
    ],
)
def test_cpu_runtimes_report_what_really_runs(build, precision, kernels):
    execution = build(precision, threads=1).sessions[0].describe()
    assert (execution.kernels, execution.arithmetic, execution.threads) == (kernels, precision, 1)


@pytest.mark.parametrize("target", ["onnx", "openvino"])
def test_only_weights_that_may_saturate_are_summed_in_float(target, written, monkeypatch):
    monkeypatch.setattr(f"ustk.runtimes.backends.{target}_runtime.int8_saturates", lambda: True)
    folder, manifest = written(target, "int8")
    older = [stage.model_copy(update={"checked": ""}) for stage in manifest.stages]
    bundles = (
        Bundle(folder, each) for each in (manifest, manifest.model_copy(update={"stages": older}))
    )
    assert [each.sessions[0].describe().arithmetic for each in bundles] == ["int8", "fp32"]
