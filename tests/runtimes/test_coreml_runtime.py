"""Our side of Core ML's runtime, on a mock Mac."""

import gc
from pathlib import Path

import pytest
import toys

from ustk import Bundle, Unavailable
from ustk.export.targets.coreml.interpreter import MilInterpreter, ct
from ustk.runtimes.backends import coreml_runtime
from ustk.runtimes.cache import cache_folder
from ustk.runtimes.manifest import hash_files

FRAME = toys.blob(0)[0]


def test_opening_a_package_leaves_it_untouched(mock_coreml, written):
    folder, manifest = written("coreml", "fp32")
    times = {path: path.stat().st_mtime_ns for path in folder.rglob("*")}
    Bundle(folder, manifest)
    MilInterpreter(folder / "network.mlpackage")
    assert times == {path: path.stat().st_mtime_ns for path in folder.rglob("*")}
    assert hash_files(folder) == manifest.files


def test_compute_units_are_chosen_and_never_replaced(mock_coreml, written):
    files = written("coreml", "fp16")
    on_gpu = Bundle(*files, device="GPU")
    assert mock_coreml.units == ["CPU_AND_GPU", "CPU_AND_GPU"]
    assert on_gpu.sessions[0].describe().provider == "Core ML CPU_AND_GPU (1 on gpu)"
    with pytest.raises(Unavailable, match="no device 'ne'"):
        Bundle(*files, device="ne")


def test_an_fp32_stage_is_never_offered_to_the_neural_engine(mock_coreml, written):
    mock_coreml.devices.append(mock_coreml.ne)
    mock_coreml.preferred = mock_coreml.cpu
    Bundle(*written("coreml", "fp16"))
    bundle = Bundle(*written("coreml", "fp16"), device="ne")
    assert mock_coreml.units == ["ALL", "CPU_AND_GPU", "CPU_AND_NE", "CPU_ONLY"]
    assert [session.describe().on_cpu for session in bundle.sessions] == [["conv_0"], []]
    with pytest.raises(Unavailable, match="every stage is fp32"):
        Bundle(*written("coreml", "fp32"), device="ne")


def test_each_port_has_one_buffer_which_outlives_its_bundle(mock_coreml, written):
    for _ in range(2):
        bundle = Bundle(*written("coreml", "fp16"))
        answers = [bundle(frame)["accepted"] for frame in (FRAME, 0 * FRAME)]
        assert answers == [1, 0]
        del bundle
        gc.collect()
    buffers = [given() for given in mock_coreml.inputs]
    assert all(buffer is not None for buffer in buffers)
    assert (len(buffers), len({id(buffer) for buffer in buffers})) == (12, 3)


def test_the_compiled_copy_keeps_its_path_until_it_fails(mock_coreml, written):
    def load(cache=True):
        mock_coreml.compiled, mock_coreml.paths = 0, []
        assert Bundle(*written("coreml", "fp16"), cache=cache)(FRAME)["accepted"] == 1
        return mock_coreml.compiled, mock_coreml.paths

    compiled, paths = load(cache=False)
    assert compiled == 2 and not cache_folder().exists()
    gc.collect()
    assert not any(Path(path).exists() for path in paths)

    compiled, paths = load()
    assert compiled == 2 and sorted(map(Path, paths)) == sorted(cache_folder().iterdir())
    assert load() == (0, paths)
    next(Path(paths[0]).rglob("weight.bin")).write_bytes(b"damaged")
    assert load() == (1, paths)
    mock_coreml.system = "another"
    assert [load()[0], load()[0], len(list(cache_folder().iterdir()))] == [2, 0, 2]


def test_a_cache_that_cannot_be_written_is_only_missed(mock_coreml, written, monkeypatch):
    monkeypatch.setenv("USTK_CACHE", __file__)
    assert Bundle(*written("coreml", "fp16"), cache=True)(FRAME)["accepted"] == 1


def test_coremltools_without_its_native_library_is_explained(monkeypatch):
    monkeypatch.setattr("platform.mac_ver", lambda: ("14.5", "", ""))
    monkeypatch.setattr(ct.models.compute_device, "_MLModelProxy", None)
    with pytest.raises(Unavailable, match="no native library"):
        coreml_runtime.devices()
