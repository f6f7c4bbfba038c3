"""`ustk import model`, and what it writes wherever a model goes."""

import argparse
import json
import shutil
from pathlib import Path

import doppler
import factories
import numpy as np
import onnx
import pytest
import torch
import toys
from conftest import run_ustk, ustk_json
from safetensors.torch import save_file
from torch import nn

from ustk import BadInput, custom
from ustk.families.base import family_for
from ustk.families.imported.weights import load_weights
from ustk.models.checkpoints import read_checkpoint
from ustk.models.config import read_config
from ustk.models.store import load_model

pytestmark = pytest.mark.usefixtures("few_frames")
FILE, MASK = Path(factories.__file__), ("--task", "Mask", "--size", "32X32")
FRAME, EXAMPLE = toys.blob(0)[0], torch.zeros(1, 1, 32, 32)


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def imported(source, *words):
    return ustk_json("import", "model", source, "-o", "mine", *words)


def refusal(source, *words):
    said = run_ustk("import", "model", source, "-o", "mine", *words, code=2).stderr
    assert not Path("mine").exists()
    return " ".join(said.split())


def finds_the_blob(folder="mine"):
    with torch.no_grad():
        logits = factories.trained()(torch.tensor(FRAME / 255).float()[None, None])
    wanted = nn.functional.interpolate(logits, scale_factor=2, mode="bilinear") > 0
    return np.mean(load_model(Path(folder)).pipeline()(FRAME)["mask"] == wanted.numpy()) > 0.97


def test_a_checkpoint_becomes_a_model_that_needs_no_code(blobs):
    shutil.copy(FILE, "my nets.py")
    torch.save({"epoch": 3, "model": factories.trained().state_dict()}, "best.pt")
    metrics = imported("my nets.py:finder", "--weights", "best.pt", *MASK, "--data", blobs)
    assert metrics["dice"] > 0.9 and 0 < metrics["threshold"] < 1
    Path("my nets.py").unlink()
    assert {p.name for p in Path("mine").iterdir()} == {
        "README.md",
        "config.json",
        "model.safetensors",
    }
    assert "model 'my nets.py:finder' --weights best.pt" in Path("mine/README.md").read_text()
    assert ustk_json("eval", "mine", "--data", blobs, "--split", "val")["dice"] == metrics["dice"]
    assert [(m["name"], m["task"]) for m in ustk_json("models", "mine")] == [("mine", "mask")]

    Path("ustk.toml").write_text(
        f"models = ['mine']\ntargets = ['onnx']\nprecisions = ['fp32']\ndata = '{blobs}'"
    )
    [report] = ustk_json("check")
    again = (report["bundle"], "--model", "mine", "--data", blobs)
    assert ustk_json("parity", *again)["passed"]
    assert (
        ustk_json("explain", *again, "--frames", 1)["stages"][0]["layers"][0]["layer"] == "model.0"
    )


def test_a_pt2_file_knows_its_own_size_and_channels():
    example = EXAMPLE.repeat(2, 3, 1, 1).half()
    torch.export.save(torch.export.export(factories.trained(3).half(), (example,)), "net.pt2")
    assert "exported for frames of 32x32" in refusal("net.pt2", "--task", "mask", "--size", 64)
    imported("net.pt2", "--task", "mask")
    assert finds_the_blob() and read_config(Path("mine")).input.shape == (1, 3, 32, 32)


def keras_style(path):
    """Channels last, an old opset, free sides, unnamed nodes, weights as inputs, and a sigmoid."""
    state = factories.trained().state_dict()
    graph = """
    <ir_version: 6, opset_import: ["" : 11]>
    net (float[N, H, W, 1] picture, float[2] b0) => (float[N, h, w, 1] mask) {
        x = Transpose <perm = [0, 3, 1, 2]> (picture)
        a = Conv <strides = [2, 2]> (x, w0, b0)
        b = Relu(a)
        shape = Shape(b2)
        zeros = ConstantOfShape(shape)
        bias = Add(b2, zeros)
        c = Conv(b, w2, bias)
        d = Transpose <perm = [0, 2, 3, 1]> (c)
        mask = Sigmoid(d)
    }"""
    model = onnx.parser.parse_model(graph)
    for name, tensor in state.items():
        model.graph.initializer.append(
            onnx.numpy_helper.from_array(tensor.numpy(), name[2] + name[0])
        )
    onnx.save(model, path, save_as_external_data=True, size_threshold=0, location="net.data")


def test_an_onnx_file_is_its_own_reference_and_names_what_it_cannot_serve(blobs, no_hardware):
    keras_style("net.onnx")
    assert "Give the one that it learned" in refusal("net.onnx", "--task", "mask")
    assert imported("net.onnx", *MASK, "--data", blobs)["probabilities"]
    Path("net.onnx").unlink(), Path("net.data").unlink()
    assert finds_the_blob()
    targets = [f"--target={name}" for name in ("onnx", "openvino", "tensorrt", "coreml")]
    *reports, coreml = ustk_json(
        "export", "mine", *targets, "--precision=fp16", "--data", blobs, code=2
    )
    assert all(report["passed"] for report in reports)
    assert "import its PyTorch module" in coreml["error"]
    given = ("--data", blobs, "-o", "both")
    assert "one frame at a time" in run_ustk("pair", "tisa-lesion", "mine", *given, code=2).stderr
    training = ("train", "trust", "--downstream", "mine", "--simulate", "handheld", *given)
    assert "no gradients" in run_ustk(*training, code=2).stderr


@pytest.mark.parametrize("factory", ["sigmoid", "softmax"])
def test_probabilities_are_read_as_such_and_python_must_declare_them(factory):
    said = run_ustk("import", "model", f"{FILE}:{factory}", "-o", "mine", *MASK).stderr
    assert "reading probabilities" in " ".join(said.split()) and finds_the_blob()
    module, options = getattr(factories, factory)(), {"name": "x", "size": (32, 32)}
    with pytest.raises(BadInput, match="pass probabilities=True"):
        custom.from_module(module, "mask", **options)
    declared = custom.from_module(module, "mask", probabilities=True, **options)(FRAME)
    np.testing.assert_equal(declared, load_model(Path("mine")).pipeline()(FRAME))


def test_a_front_end_feeds_it_at_its_own_size_and_gradients_reach_the_frame():
    imported(f"{FILE}:softmax", *MASK)
    trust = family_for("trust")
    model = trust.load_detector(Path("mine"))
    frames = torch.tensor(FRAME).float().repeat(2, 1, 1, 1)
    frames = nn.functional.interpolate(frames, scale_factor=8).requires_grad_()
    logits = family_for("imported").logits(model)(frames)
    assert logits.shape == (2, 1, 16, 16) and logits[0, 0, 8, 8] > 0 > logits[0, 0, 0, 0]
    assert torch.autograd.grad(logits.sum(), frames)[0].any()
    run_ustk("pair", "trust", "mine", "-o", "both")
    assert load_model(Path("both")).pipeline()(FRAME)["mask"].shape == (1, 1, 256, 256)


def test_outputs_are_chosen_by_name_or_all_kept():
    imported(f"{FILE}:several", *MASK, "--head", "Fine")
    assert finds_the_blob()
    shutil.rmtree("mine")
    imported(f"{FILE}:several", "--task", "tensors", "--size", 32)
    shapes = {name: each.shape for name, each in load_model(Path("mine")).pipeline()(FRAME).items()}
    assert shapes == {"coarse": (1, 1, 16, 16), "fine": (1, 1, 16, 16), "area": (1,)}


def test_colour_data_makes_a_colour_model_and_is_scored(tmp_path):
    scale = [f"--{name}={numbers}" for name, numbers in doppler.SCALE.items()]
    words = (f"{doppler.__file__}:network", "--task", "class", "--size", 32, *scale)
    data = ("--data", doppler.write_scans(tmp_path / "scans", 20))
    assert "accuracy" not in imported(*words, *data, "--labels", "in,out")
    shutil.rmtree("mine")
    assert imported(*words, *data)["accuracy"] == 0  # the alphabet has them the other way round
    shutil.rmtree("mine")
    assert imported(*words, *data, "--labels", "Towards, away")["accuracy"] == 1
    assert read_config(Path("mine")).colour
    assert "draws in grey" in run_ustk("pair", "trust", "mine", "-o", "both", code=2).stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("squashed", "as if they were probabilities. Say which"),
        ("everything", "the same mask for all 10 frames"),
        ("trained --mean -2", "an empty mask"),
        ("trained --probabilities", "are not probabilities"),
        ("trained --task landmarks", "reads heatmaps that peak at 1"),
        ("trained --task image", "a picture that is scaled as its input is"),
        ("several", "Name the one to read"),
        ("labelled", "of torch.int64, which ustk cannot read as the task 'mask'"),
        ("volume", "takes a clip"),
        ("Cine", "takes a clip"),
        ("stacked", "first convolution takes 5 channels"),
        ("broken", "raised KeyError at line"),
        ("Then", "a function of no arguments"),
        ("absent", "It defines: finder, trained"),
        ("trained --mean 127.5", "Is it 0.5?"),
        ("trained --colour", "cannot take colour"),
    ],
)
def test_a_model_that_does_not_fit_is_refused(words, cause, blobs):
    factory, *options = words.split()
    assert cause in refusal(f"{FILE}:{factory}", *MASK, "--data", blobs, *options)


def prefixed(prefix, state):
    return {prefix + name: tensor for name, tensor in state.items()}


@pytest.mark.parametrize(
    "wrap",
    [
        lambda state: {"state_dict": prefixed("model.", state) | {"loss.weight": torch.ones(1)}},
        lambda state: {
            "net": prefixed("module._orig_mod.", state),
            "args": argparse.Namespace(a=1),
        },
        lambda state: {"ema": factories.finder().state_dict(), "model": state, "loss": np.ones(2)},
        lambda state: {name: tensor.half() for name, tensor in state.items()} | {"path": Path()},
    ],
)
def test_weights_are_found_as_people_save_them(wrap):
    state = factories.trained().state_dict()
    torch.save(wrap(state), path := Path("best.ckpt"))
    bare, wrapped = factories.finder(), factories.Then(None)
    wrapped.net = factories.finder()
    for module, part in ((bare, bare), (wrapped, wrapped.net)):
        if module is bare or "state_dict" not in wrap(state):
            load_weights(module, read_checkpoint(path), path)
            torch.testing.assert_close(part.state_dict(), state)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda s: s.pop("2.bias"), "lacks 2.bias"),
        (lambda s: s.update({"4.bias": torch.ones(1)}), "holds 4.bias, for which"),
        (lambda s: s.update({"2.bias": torch.ones(3)}), "[3], where the module has [1]"),
        (lambda s: s["2.bias"].fill_(torch.nan), "2.bias holds a NaN"),
    ],
)
def test_weights_that_do_not_fit_are_named(change, cause):
    change(state := factories.trained().state_dict())
    save_file(state, "weights.bin")
    assert cause in refusal(f"{FILE}:finder", "--weights", "weights.bin", *MASK)


class Touches:
    def __reduce__(self):
        return Path.touch, (Path("touched").resolve(),)


def test_weights_that_need_pickled_code_are_refused_before_anything_runs():
    Path("net.py").write_text("open('touched', 'w')")
    for saved in ({"model": Touches()}, factories.finder()):
        torch.save(saved, "best.pt")
        assert "needs the pickled code" in refusal("net.py:make", "--weights", "best.pt", *MASK)
    assert not Path("touched").exists()


@pytest.mark.parametrize("file", ["net.pt2", "net.onnx"])
def test_a_damaged_file_is_named(file):
    Path(file).write_text(json.dumps(["text"]))
    assert f"{file} is damaged" in refusal(file, *MASK)


@pytest.mark.parametrize(
    ("file", "words"),
    [
        ("a.onnx", "a.onnx"),
        ("a.py:b", "a.py:b --weights"),
        ("a.pt", "FILE.py:FACTORY --weights a.pt"),
    ],
)
def test_export_says_how_to_import_a_file(file, words):
    said = run_ustk("export", file, "--target", "onnx", code=2).stderr
    assert f"ustk import model {words}" in " ".join(said.split())
