"""A student of every task and family is stored, opened again, converted and compared."""

import json
from pathlib import Path

import numpy as np
import pytest
import torch
from conftest import run_ustk, ustk_json
from PIL import Image

from ustk.distillation.stopwatch import Stopwatch
from ustk.models.config import find_model, read_config
from ustk.models.store import load_model

pytestmark = pytest.mark.usefixtures("few_frames")
TEACHERS = Path(__file__).parents[1] / "distillation/teachers.py"
QUICK = ["--speedup=1.5", "--steps=2", "--batch=1"]


@pytest.fixture(autouse=True)
def _any_student_is_fast_enough(monkeypatch, tmp_path):
    timed = Stopwatch.__call__
    monkeypatch.setattr(Stopwatch, "__call__", lambda *given: timed(*given) and (1.65, 1))
    monkeypatch.setattr(Stopwatch, "most_speedup", lambda self: 2)
    monkeypatch.chdir(tmp_path)


def taught(teacher, data, *words):
    metrics = ustk_json("distill", teacher, "--data", data, *QUICK, *words, "-o", "student")
    first, second = (load_model(find_model(name)).pipeline() for name in (teacher, "student"))
    assert (first.task, first.outputs) == (second.task, second.outputs)
    assert any(key.startswith("agreement_") for key in metrics)
    return metrics


def imported(source, task, *words):
    run_ustk("import", "model", source, "--task", task, "--size=64x64", *words, "-o", "teacher")
    return "teacher"


@pytest.fixture
def unlabelled(blobs, tmp_path):
    (folder := tmp_path / "frames").mkdir()
    for file in sorted(blobs.glob("patient*.png"))[:20]:
        Image.open(file).save(folder / file.name)
    return folder


@pytest.mark.parametrize(
    ("factory", "task", "words"),
    [
        ("three_maps", "multiclass", []),
        ("three_maps", "landmarks", ["--scale=0.5"]),
        ("one_map", "image", ["--scale=1"]),
        ("two_numbers", "regression", ["--scale=0.5"]),
        ("two_numbers", "class", ["--fresh"]),
        ("transformer", "class", []),
        ("Both", "tensors", ["--scale=1"]),
    ],
)
def test_every_task(factory, task, words, unlabelled):
    taught(imported(f"{TEACHERS}:{factory}", task), unlabelled, *words)
    verdict = ustk_json("compare", "teacher", "student", "--data", unlabelled, code=1)
    assert verdict["agreement"] and verdict["labels"] is None


def test_an_onnx_file_has_a_new_student(unlabelled):
    network = torch.nn.Conv2d(1, 1, 3, padding=1).eval()
    torch.onnx.export(network, (torch.zeros(1, 1, 64, 64),), "net.onnx", verbose=False)
    assert taught(imported("net.onnx", "mask"), unlabelled)["design"] == "a new network"


def test_a_student_takes_the_channels_that_it_was_taught(unlabelled):
    teacher = imported(f"{TEACHERS}:colour", "mask", "--mean=0,0,0", "--std=1,1,1")
    for file in unlabelled.iterdir():
        grey = np.asarray(Image.open(file))
        Image.fromarray(np.dstack([grey, 255 - grey, grey // 2])).save(file)
    taught(teacher, unlabelled, "--scale=0.75")
    pipeline = load_model(Path("student")).pipeline()
    assert pipeline.input.colour and not pipeline.takes_grey


def test_a_front_end_can_feed_a_student(blobs):
    taught(imported(f"{TEACHERS}:unet", "mask"), blobs, "--scale=1")
    run_ustk("pair", "tisa-carotid", "student", "--data", blobs, "--runs=1", "-o", "pair")
    assert json.loads(Path("pair/config.json").read_text())["detector"]["family"] == "student"


@pytest.mark.parametrize("name", ["carotid", "spine", "ddh", "trust", "tisa-spine"])
def test_every_family(name):
    run_ustk("data", "synth", read_config(find_model(name)).phantom, "--count=10", "-o", "data")
    taught(name, "data", "--scale=1")


def test_what_cannot_be_done_is_refused_and_nothing_is_left(unlabelled, monkeypatch):
    monkeypatch.undo()
    teacher, student = unlabelled.with_name("teacher"), unlabelled.with_name("student")
    run_ustk("import", "model", f"{TEACHERS}:unet", "--task=mask", "--size=64x64", "-o", teacher)
    words = ["distill", teacher, "--data", unlabelled, "-o", student]
    assert "lower --speedup" in " ".join(run_ustk(*words, "--speedup=1000", code=1).stderr.split())
    assert not list(student.parent.glob("student*"))
