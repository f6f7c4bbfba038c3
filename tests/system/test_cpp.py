"""The C++ runner against the Python one, under the address and undefined-behaviour sanitizers."""

import ctypes
import json
import os
import shutil
import subprocess
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import doppler
import numpy as np
import programs
import pytest
import toys
from conftest import edit, loadable, require_wrong_heads_to_fail, reseal, run_ustk, ustk_json
from hypothesis import given
from hypothesis import strategies as st
from manifests import FAULTS, JSON
from torch import nn

import ustk
from ustk import custom
from ustk.runtimes.manifest import (
    NOTICE,
    PATIENT_DATA,
    Input,
    Parity,
    read_manifest,
    write_manifest,
)
from ustk.runtimes.resize import resize, to_input

tool, tool_json, outputs = (
    partial(function, build="sanitized")
    for function in (programs.tool, programs.tool_json, programs.outputs)
)


@pytest.fixture(params=["onnx", "openvino"])
def bundle(request, export_toy):
    return Path(export_toy(request.param).bundle)


@pytest.fixture(scope="module")
def flow(tmp_path_factory):
    return loadable(toys.control_flow(), "onnx", tmp_path_factory.mktemp("flow") / "bundle")


@pytest.fixture(scope="module")
def colour_bundles(tmp_path_factory):
    folder = tmp_path_factory.mktemp("colour")
    scans, targets = doppler.write_scans(folder / "scans", 50), ["onnx", "openvino"]
    reports = custom.export(
        doppler.classifier(), targets, data=scans, precision="int8", output=folder, threads=1
    )
    return [Path(report.bundle) for report in reports]


def test_its_answers_and_its_json_are_pythons(bundle):
    frame = toys.blob(3)[0].repeat(3, axis=1)[:29]
    expected = ustk.load(bundle)(frame)
    for actual, values in zip(outputs(bundle, frame, *expected), expected.values(), strict=True):
        assert np.array_equal(actual, values.ravel())

    def untimed(value):
        if isinstance(value, dict):
            return {key: untimed(item) for key, item in value.items() if key != "runner"}
        if isinstance(value, list):
            return [*map(untimed, value)]
        return float if isinstance(value, float) and value > 0 else value

    bench = "bench", bundle, bundle, "--frames", 9, "--threads", 1
    assert untimed(tool_json(*bench)) == untimed(ustk_json(*bench))
    assert "p50" in tool(*bench)
    assert "verified" in tool("verify", bundle)


@pytest.mark.parametrize("target", ["onnx", "openvino"])
def test_repeat_and_skip(target, tmp_path):
    folder = loadable(toys.control_flow(), target, tmp_path / "flow")
    assert outputs(folder, np.full((4, 6), 51, np.uint8), "value")[0] == pytest.approx(1.6)
    assert outputs(folder, np.full((4, 6), 255, np.uint8), "value")[0] == pytest.approx(1)
    assert "no golden frames" in tool("verify", folder, code=2)


@given(st.integers(1, 700), st.integers(1, 700))
def test_the_resize_is_pythons_to_the_last_bit(flow, _toy_bundle, height, width):
    speckle = np.random.default_rng(0).integers(0, 256, (height, width), np.uint8)
    for folder, shape in ((flow, (4, 6)), (_toy_bundle, (toys.SIDE, toys.SIDE))):
        [resized] = programs.outputs(folder, speckle, "frame")
        assert np.array_equal(resized, resize(speckle, shape).ravel())


def exported(module, task, precision, folder):
    model = custom.from_module(module, task, name=task, size=(toys.SIDE, toys.SIDE))
    where = {"data": toys.write_scenes(folder, 50), "output": folder / "bundles", "threads": 1}
    reports = custom.export(model, ["onnx", "openvino"], precision=precision, **where)
    return [report.bundle for report in reports]


def test_a_multiclass_bundle_verifies_and_answers_as_in_python(tmp_path):
    for folder in exported(toys.three_shades(), "multiclass", "int8", tmp_path):
        assert tool_json("verify", folder)["passed"]
        expected = ustk.load(folder)(frame := toys.scene(0)[0])["mask"].ravel()
        assert set(expected) == {0, 1, 2}
        assert np.array_equal(outputs(folder, frame, "mask")[0], expected)


@pytest.mark.parametrize("task", ["regression", "tensors"])
def test_a_bundle_of_values_verifies(task, tmp_path):
    shares = nn.Softmax(1), nn.AdaptiveAvgPool2d(1), nn.Flatten()
    for folder in exported(nn.Sequential(toys.three_shades(), *shares), task, "fp32", tmp_path):
        assert tool_json("verify", folder)["passed"]


def test_a_colour_bundle_verifies_and_answers_as_in_python(colour_bundles):
    for bundle in colour_bundles:
        result = tool_json("verify", bundle)
        assert result["passed"]
        assert {c["name"]: c["value"] for c in result["checks"]}["frame"] == 0
        assert tool_json("bench", bundle, "--frames", 3)[0]["frame_shape"] == [300, 400]
        for frame in (doppler.scan(0)[0], doppler.scan(1)[0][:29], toys.blob(0)[0]):
            expected = ustk.load(bundle)(frame)["probabilities"].ravel()
            assert np.array_equal(outputs(bundle, frame, "probabilities")[0], expected)


def test_every_layout_is_resized_as_python_does_to_the_last_bit(colour_bundles, _toy_bundle):
    library, size = ctypes.CDLL(programs.BUILDS / "release/libustk.so"), ctypes.c_size_t
    colour, grey, tensor = ctypes.c_void_p(), ctypes.c_void_p(), (size * 4)()
    assert library.ustk_load(bytes(colour_bundles[0]), None, 1, ctypes.byref(colour)) == 0
    assert library.ustk_load(os.fsencode(_toy_bundle), None, 1, ctypes.byref(grey)) == 0
    assert [library.ustk_channels(each) for each in (colour, grey, None)] == [3, 1, 0]

    def run(handle, pixels, layout, spare=0):
        rows = np.pad(pixels.reshape(len(pixels), -1), ((0, 0), (0, max(spare, 0))))
        sides = *pixels.shape[1::-1], pixels[0].size + spare
        return library.ustk_run_pixels(handle, rows.tobytes(), *map(size, sides), layout)

    rng = np.random.default_rng(0)
    for height, width in [(1, 1), (32, 32), (9, 30), (9, 10), *rng.integers(1, 700, (30, 2))]:
        rgba = rng.integers(0, 256, (height, width, 4), np.uint8)
        for layout, order in enumerate([0, [0, 1, 2], [2, 1, 0], [0, 1, 2, 3], [2, 1, 0, 3]]):
            assert run(colour, rgba[..., order], layout, spare=layout) == 0
            assert library.ustk_output(colour, b"frame", tensor) == 0
            expected = to_input(rgba[..., :3] if layout else rgba[..., 0], (1, 3, *doppler.SIZE))
            assert ctypes.string_at(tensor[0], 4 * tensor[1]) == expected.tobytes()
    shades = rgba[..., [0, 0, 0, 3]]
    assert (run(grey, shades, 4), library.ustk_output(grey, b"frame", tensor)) == (0, 0)
    expected = to_input(rgba[..., 0], (1, 1, toys.SIDE, toys.SIDE))
    assert ctypes.string_at(tensor[0], 4 * tensor[1]) == expected.tobytes()
    shades[-1, -1, 2] ^= 1
    assert run(grey, shades, 4) == 2
    assert [run(colour, rgba, 3, spare=-1), run(colour, rgba, 5), run(grey, rgba, 3)] == [2, 2, 2]
    library.ustk_free(colour)
    library.ustk_free(grey)


def test_keys_of_a_later_release_are_passed_over(toy_bundle):
    def describe(manifest):
        for part in (manifest, manifest["input"], manifest["stages"][0], manifest["parity"]):
            part["remark"] = "new"

    edit(toy_bundle, describe)
    assert tool_json("verify", toy_bundle)["passed"]


def test_verify_repeats_the_gates_caveats(toy_bundle):
    assert "caveat" not in tool("verify", toy_bundle)
    (record := toy_bundle / "golden/record.json").write_text('{"caveats": ["a loosened limit"]}')
    reseal(toy_bundle)
    assert "caveat: a loosened limit\n" in (text := tool("verify", toy_bundle))
    assert "verified with caveats" in text
    record.unlink()
    reseal(toy_bundle, parity=Parity(passed=True, evidence="simulated", data="phantoms"))
    assert len(tool_json("verify", toy_bundle)["caveats"]) == 2


def test_a_frame_of_another_size_is_refused_where_the_resize_is_built_in(tmp_path):
    fixed = replace(toys.control_flow(), input=Input(shape=(1, 1, 4, 6), resize="none"))
    folder = loadable(fixed, "onnx", tmp_path / "fixed")
    refusal = programs.call(
        "sanitized", "ustk-example", folder, 4, 6, "value", stdin=bytes(24), code=2
    )
    assert "frames of 6x4" in refusal


@given(st.dictionaries(st.text(), JSON), st.lists(st.floats(-1e20, 1e20)), st.binary(max_size=130))
def test_its_checksum_and_hashes_are_pythons(flow, recipe, numbers, content):
    (flow / "extra").write_bytes(content)
    reseal(flow, recipe=recipe | {"numbers": [*numbers, 1e16, 1e-4, 1e-5, 5e-324]})
    assert programs.outputs(flow, np.zeros((1, 1), np.uint8), "value")


def test_the_c_api_keeps_no_stale_answer(toy_bundle):
    library, handle = ctypes.CDLL(programs.BUILDS / "release/libustk.so"), ctypes.c_void_p()
    library.ustk_error.restype = library.ustk_manifest.restype = ctypes.c_char_p
    tensor, size = (ctypes.c_size_t * 4)(), ctypes.c_size_t
    padded = np.pad(toys.blob(0)[0], ((0, 0), (0, 5)))

    def run(row_bytes):
        return library.ustk_run(handle, padded.tobytes(), size(32), size(32), size(row_bytes))

    assert library.ustk_load(None, None, 0, ctypes.byref(handle)) == 2
    assert library.ustk_load(bytes(toy_bundle), b"CPU", 1, ctypes.byref(handle)) == 0
    assert json.loads(library.ustk_manifest(handle))["model"] == "toy"
    assert library.ustk_output(handle, b"mask", tensor) == 2
    assert (run(37), library.ustk_output(handle, b"uncertainty", tensor)) == (0, 0)
    expected = ustk.load(toy_bundle)(toys.blob(0)[0])["uncertainty"].item()
    assert ctypes.c_float.from_address(tensor[0]).value == expected
    assert (run(31), library.ustk_output(handle, b"mask", tensor), tensor[0]) == (2, 2, 0)
    assert (run(37), library.ustk_verify(handle, None)) == (0, 0)
    assert library.ustk_output(handle, b"mask", tensor) == 2
    assert b"'mask'" in library.ustk_error()
    library.ustk_free(handle)


def test_damaged_files(bundle):
    def verify(code):
        return tool("verify", bundle, code=code)

    manifest, rng = read_manifest(bundle), np.random.default_rng(0)
    for name in manifest.files:
        whole = (path := bundle / name).read_bytes()
        path.write_bytes(whole[:-1] + bytes([whole[-1] ^ 1]))
        assert f"{name} has changed" in verify(1)
        path.unlink()
        assert f"{name} is listed" in verify(1)
        # With the hashes repaired, the readers themselves meet the damage.
        damages = (whole[: len(whole) // 2], rng.bytes(300), b"")
        for damaged in () if name.endswith(".scalings.npy") else damages:  # only explain reads that
            path.write_bytes(damaged)
            reseal(bundle)
            verify((1, 2))
        path.write_bytes(whole)
        write_manifest(manifest, bundle)
    verify(0)


def test_wrong_answers_fail(toy_bundle):
    require_wrong_heads_to_fail(toy_bundle, tool_json)


@pytest.mark.parametrize("cause", FAULTS)
def test_a_faulty_manifest_is_refused(toy_bundle, cause):
    edit(toy_bundle, FAULTS[cause])
    assert cause in tool("verify", toy_bundle, code=2)


def test_no_value_in_a_manifest_can_crash_it(toy_bundle):
    def places(node):
        keys = (
            range(len(node)) if isinstance(node, list) else node if isinstance(node, dict) else ()
        )
        for key in keys:
            yield node, key
            if key not in ("checks", "limits", "versions"):
                yield from places(node[key])

    path, rng = toy_bundle / "manifest.json", np.random.default_rng(0)
    document, junk = json.loads(path.read_text()), [None, -1, 1e300, "", "frame", [], {}, [[1]]]
    document["checksum"] = None
    for node, key in list(places(document)):
        kept, node[key] = node[key], junk[rng.integers(len(junk))]
        path.write_text(json.dumps(document))
        tool("verify", toy_bundle, code=(0, 1, 2, 3))
        node[key] = kept
    deep = b'{"format": 1, "recipe": ' + b"[" * 10**5 + b"]" * 10**5 + b"}"
    for text in (b"", b"[]", b'{"format": 1', b"\xff\xfe{}", deep, b" " * (5 << 20)):
        path.write_bytes(text)
        assert "manifest.json" in tool("verify", toy_bundle, code=2)


def test_each_refusal_has_pythons_exit_code(toy_bundle, tmp_path):
    def both(*words, code):
        run_ustk(*words, code=code)
        return tool(*words, code=code)

    assert "not a bundle" in both("verify", tmp_path, code=2)
    assert "abacus" in both("bench", toy_bundle, "--device", "abacus", code=3)
    both("bench", toy_bundle, "--frames", "0", code=2)
    both("verify", code=2)
    text = (path := toy_bundle / "manifest.json").read_text()
    path.write_text(text.replace('"toy"', '"other"'))
    assert "checksum" in both("verify", toy_bundle, code=1)
    edit(toy_bundle, lambda m: m["parity"].update(passed=False))
    assert "did not pass" in both("verify", toy_bundle, code=1)
    edit(toy_bundle, lambda m: m.update(target="tensorrt", parity=m["parity"] | {"passed": True}))
    assert "is for tensorrt" in tool("verify", toy_bundle, code=3)


def test_it_opens_no_connection_and_leaves_home_alone(bundle, tmp_path):
    (home := tmp_path / "home").mkdir()
    strace = ["strace", "-f", "-e", "trace=socket,execve", "-o", log := tmp_path / "calls.log"]
    environment = {"HOME": str(home)} | {key: os.environ[key] for key in ("PATH", "USTK_CACHE")}
    programs.tool("bench", bundle, "--frames", 5000, under=strace, env=environment)
    assert "execve(" in log.read_text()
    assert "AF_INET" not in log.read_text()
    assert list(home.iterdir()) == []


def test_compiled_stages_are_kept_and_never_taken_for_others(export_toy, few_frames):
    def kept():
        return {
            path: path.stat().st_ino for path in Path(os.environ["USTK_CACHE"]).rglob("*.compiled")
        }

    bundle = Path(export_toy("openvino").bundle)
    cold, first = tool_json("verify", bundle), kept()
    assert len(first) == 2 and next(iter(first)).parent.stat().st_mode & 0o077 == 0
    assert (tool_json("verify", bundle), kept()) == (cold, first)
    assert tool_json("bench", bundle, "--frames", 2)[0]["stages"][0]["kernels"]["int8"]

    whole = {path: path.read_bytes() for path in first}
    for damage in (lambda b: b[:-99], lambda b: b[:-999] + bytes(500) + b[-499:], lambda b: b""):
        for path, content in whole.items():
            path.write_bytes(damage(content))
        assert tool_json("verify", bundle) == cold
        assert all(path.stat().st_size == len(content) for path, content in whole.items())

    weights = bundle / "network.bin"
    weights.write_bytes(bytes(weights.stat().st_size))
    reseal(bundle)
    tool("verify", bundle, code=(1, 2))


def test_it_runs_with_no_cache_and_keeps_no_patient_data(export_toy, few_frames, tmp_path):
    bundle = Path(export_toy("openvino").bundle)
    tool("verify", bundle, env=os.environ | {"USTK_CACHE": str(bundle / "manifest.json")})
    tool("verify", bundle, env={"PATH": os.environ["PATH"]})
    reseal(bundle, notice=NOTICE + PATIENT_DATA)
    tool("verify", bundle, env=os.environ | {"USTK_CACHE": str(tmp_path / "cache")})
    assert not (tmp_path / "cache").exists()


def test_a_parent_projects_libraries_stay_static(tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.21)\nproject(app CXX)\n"
        f"add_subdirectory({programs.BUILDS.parents[1]}/runtimes/cpp ustk)\n"
        'if(BUILD_SHARED_LIBS)\nmessage(FATAL_ERROR "now shared")\nendif()\n'
    )
    runtime = Path(find_spec("openvino").origin).with_name("cmake")
    subprocess.run(["cmake", "-B", "out", f"-DOpenVINO_DIR={runtime}"], cwd=tmp_path, check=True)


def test_another_project_builds_against_the_installed_library(toy_bundle, tmp_path):
    shutil.copy(programs.BUILDS.parents[1] / "runtimes/cpp/example/main.c", tmp_path)
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.21)\nproject(app C)\nfind_package(ustk REQUIRED)\n"
        "add_executable(app main.c)\ntarget_link_libraries(app ustk::ustk)\n"
    )
    for command in (
        ["cmake", "--install", programs.BUILDS / "release", "--prefix", "prefix"],
        ["cmake", "-B", "out", f"-DCMAKE_PREFIX_PATH={tmp_path / 'prefix'}"],
        ["cmake", "--build", "out"],
        ["prefix/bin/ustk-device", "verify", toy_bundle],
    ):
        subprocess.run(command, cwd=tmp_path, check=True)
    words = toy_bundle, 32, 32, "accepted"
    assert programs.call(tmp_path, "out/app", *words, stdin=toys.blob(0)[0].tobytes()) == "1\n"
