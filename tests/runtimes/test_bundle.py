"""The manifest, its hashes, the input contract and the self-test."""

import json
import shutil
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import onnx
import pytest
import torch
from conftest import reseal, run_ustk, ustk_json
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import ustk
from ustk.data.dataset import open_dataset
from ustk.runtimes.manifest import Manifest, read_manifest
from ustk.runtimes.resize import resize
from ustk.training import augmentation

sides = st.integers(1, 70)


@given(source=st.tuples(sides, sides), target=st.tuples(sides, sides))
def test_resize_is_bilinear_with_half_pixel_centres(source, target):
    frame = np.random.default_rng(0).integers(0, 256, source, dtype=np.uint8)
    tensor = torch.tensor(frame, dtype=torch.float64)[None, None]
    expected = torch.nn.functional.interpolate(tensor, target, mode="bilinear")[0, 0]
    np.testing.assert_allclose(resize(frame, target), expected, atol=1e-3)


def test_one_frame_gives_one_tensor_on_every_path(toy_bundle, traced_toy, tmp_path, monkeypatch):
    speckle = np.random.default_rng(0).integers(0, 256, (75, 101), dtype=np.uint8)
    Image.fromarray(speckle).save(tmp_path / "a.png")
    (tmp_path / "labels.csv").write_text("image\na.png\n")
    example = open_dataset(tmp_path).samples[0].load()
    on_device = ustk.load(toy_bundle).pool(speckle)["frame"]
    assert np.array_equal(on_device, traced_toy.pipeline.inputs(example.frame)["frame"])
    monkeypatch.setattr(augmentation, "INPUT_SHAPE", on_device.shape)
    assert np.array_equal(on_device / 255, augmentation.stack_frames([example], "cpu"))


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (np.zeros((8, 8), np.float32), "8-bit"),
        (np.zeros((8, 8), np.uint16), "8-bit"),
        (np.zeros((8, 8, 3), np.uint8), "grey"),
        (np.zeros((0, 8), np.uint8), "grey"),
    ],
)
def test_only_8_bit_grey_frames_are_taken(toy_bundle, frame, cause):
    with pytest.raises(ustk.BadInput, match=cause):
        ustk.load(toy_bundle)(frame)


def test_the_listed_files_alone_load_elsewhere(toy_bundle, tmp_path):
    (tmp_path / "copy/golden").mkdir(parents=True)
    for name in ["manifest.json", *read_manifest(toy_bundle).files]:
        shutil.copy(toy_bundle / name, tmp_path / "copy" / name)
    shutil.rmtree(toy_bundle)
    assert ustk_json("verify", tmp_path / "copy")["passed"]


def test_any_changed_or_missing_file_is_named(toy_bundle):
    for name in read_manifest(toy_bundle).files:
        path = toy_bundle / name
        whole = path.read_bytes()
        path.write_bytes(whole[:-1] + bytes([whole[-1] ^ 1]))
        assert f"{name} has changed" in run_ustk("verify", toy_bundle, code=1).stderr
        path.unlink()
        with pytest.raises(ustk.CheckFailed, match=f"{name} is listed"):
            ustk.load(toy_bundle)
        path.write_bytes(whole)


def test_any_changed_byte_of_the_manifest_is_named(toy_bundle):
    path = toy_bundle / "manifest.json"
    whole = path.read_bytes()
    for place in range(0, len(whole), 7):
        changed = whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]
        path.write_bytes(changed)
        try:
            ustk.load(toy_bundle)
        except ustk.UstkError as error:
            assert "manifest.json" in str(error)
        else:  # a float's last digit can change, or the checksum's own key, and leave every value
            assert [*json.loads(changed).values()] == [*json.loads(whole).values()]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda m: m.update(format=99), "newer ustk"),
        (lambda m: m["files"].update({"../secret": "0"}), "not a path inside"),
        (lambda m: m["stages"][0].update(file="/etc/hostname"), "not a path inside"),
        (lambda m: m["files"].pop("network.onnx"), "not listed"),
        (lambda m: m["stages"].reverse(), "no earlier stage writes"),
        (lambda m: m["stages"][0].update(repeat=10**9), "repeat"),
        (lambda m: m["outputs"].append("verdict"), "verdict"),
    ],
)
def test_an_invalid_manifest_is_refused(toy_bundle, change, cause):
    manifest = json.loads((toy_bundle / "manifest.json").read_text())
    change(manifest)
    (toy_bundle / "manifest.json").write_text(json.dumps(manifest))
    assert cause in run_ustk("verify", toy_bundle, code=2).stderr


def test_keys_of_a_later_release_are_passed_over(toy_bundle):
    manifest = json.loads((toy_bundle / "manifest.json").read_text())
    for part in (manifest, manifest["input"], manifest["stages"][0], manifest["parity"]):
        part["remark"] = "new"
    (toy_bundle / "manifest.json").write_text(json.dumps(manifest | {"checksum": None}))
    run_ustk("verify", toy_bundle)


@pytest.mark.parametrize(
    ("between", "reader", "sound"),
    [("flag", "flag", True), ("flag", None, False), (None, "flag", False)],
)
def test_a_skipped_stage_supplies_only_those_skipped_with_it(toy_bundle, between, reader, sound):
    manifest = json.loads((toy_bundle / "manifest.json").read_text())
    flow = [
        (None, "frame", "flag"),
        ("flag", "frame", "x"),
        (between, "frame", "flag"),
        (reader, "x", "y"),
    ]
    manifest["stages"] += [
        manifest["stages"][0] | {"skip_if": flag, "inputs": {"i": read}, "outputs": {"o": written}}
        for flag, read, written in flow
    ]
    with nullcontext() if sound else pytest.raises(ValueError, match="no earlier stage writes"):
        assert len(Manifest.model_validate(manifest).stages) == 6


def test_the_self_test_finds_zeroed_filters_behind_valid_hashes(toy_bundle):
    model = onnx.load(toy_bundle / "network.onnx")
    [weights] = [t for t in model.graph.initializer if list(t.dims) == [8, 8, 3, 3]]
    values = onnx.numpy_helper.to_array(weights).copy()
    values[::2] = 0
    weights.CopyFrom(onnx.numpy_helper.from_array(values, weights.name))
    onnx.save(model, toy_bundle / "network.onnx")
    reseal(toy_bundle)
    checks = ustk_json("verify", toy_bundle, code=1)["checks"]
    assert "head" in [check["name"] for check in checks if not check["passed"]]


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)


@settings(max_examples=300)
@given(
    data=st.data(), value=json_values | st.sampled_from(["../x", "/x", "C:x", "a//b", "x" * 999])
)
def test_any_change_to_a_manifest_is_refused_or_stays_inside(
    _toy_bundle, tmp_path_factory, data, value
):
    document = json.loads(Path(_toy_bundle, "manifest.json").read_text())
    del document["checksum"]
    parent, key = document, data.draw(st.sampled_from(list(document)))
    while parent[key] and isinstance(parent[key], dict | list) and data.draw(st.integers(0, 3)):
        parent = parent[key]
        key = data.draw(
            st.sampled_from(list(parent) if isinstance(parent, dict) else range(len(parent)))
        )
    if isinstance(parent, dict) and isinstance(value, str) and data.draw(st.booleans()):
        parent[value] = parent.pop(key)
    else:
        parent[key] = value
    folder = tmp_path_factory.getbasetemp()
    (folder / "manifest.json").write_text(json.dumps(document))
    try:
        manifest = read_manifest(folder)
    except ustk.BadInput as error:
        assert "manifest.json" in str(error)
    else:
        paths = (*manifest.files, *(stage.file for stage in manifest.stages))
        assert all(folder in (folder / path).resolve().parents for path in paths)
