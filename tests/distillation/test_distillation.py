"""Students of a tiny U-Net. tests/system/test_students.py has every task and family."""

from collections import Counter
from functools import lru_cache

import pytest
import teachers
import torch
import toys
from conftest import run_ustk, ustk_json
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

from ustk.compression.graphs import capture
from ustk.distillation.fresh import Fresh
from ustk.distillation.resolution import exits, lowered, with_early_exit
from ustk.distillation.stopwatch import Stopwatch
from ustk.distillation.trainee import WEIGHT_STEPS, Int8Rounding, Trainee
from ustk.models.config import CARD, read_config
from ustk.training.distillation import ECHO_STEPS, Lessons, echoed
from ustk.training.sampling import CPU

FRAMES = nn.functional.interpolate(
    torch.stack([torch.tensor(toys.blob(seed)[0]) for seed in range(6)])[:, None, None] / 255,
    (1, 64, 64),
    mode="trilinear",
)


def weights_in(pipeline):
    return sum(each.numel() for each in pipeline.stages[0].module.parameters())


@pytest.fixture(scope="module")
def teacher(tmp_path_factory):
    folder = tmp_path_factory.mktemp("teachers") / "unet"
    source = f"{teachers.__file__}:unet"
    run_ustk("import", "model", source, "--task=mask", "--size=64x64", "-o", folder)
    return folder


def test_a_student_resumes_and_is_an_ordinary_model(
    teacher, blobs, tmp_path, monkeypatch, few_frames
):
    monkeypatch.setattr(Stopwatch, "__call__", lambda self, student: (16_000, weights_in(student)))
    monkeypatch.setattr(Stopwatch, "most_speedup", lambda self: 10)
    monkeypatch.setattr("ustk.distillation.design.exits", lambda graph: [])
    monkeypatch.setattr("ustk.training.loop.CHECKPOINT_SECONDS", 0)
    student, forward, calls = tmp_path / "student", Trainee.forward, []
    words = ["distill", teacher, "--data", blobs, "--speedup=2x", "--scale=1", "--steps=16"]
    words += ["--batch=2", "--accept=0.9", "--target=onnx", "-o", student]

    def interrupted(self, lessons, **options):
        calls.extend(options.values())
        if len(calls) == 3 and options:
            raise KeyboardInterrupt
        return forward(self, lessons, **options)

    monkeypatch.setattr(Trainee, "forward", interrupted)
    run_ustk(*words, code=130)
    assert "--resume" in run_ustk(*words, code=2).stderr
    monkeypatch.delattr("ustk.distillation.job.Designer")
    metrics = ustk_json(*words, "--resume")
    assert not calls[3] and calls[-1] and len(calls) < 3 + 16  # int8 rounding comes last
    assert metrics["speedup"] >= 2 and metrics["agreement_mask_dice"] > 0.9
    assert read_config(student).threshold == metrics["threshold"] < 1
    assert "not its teacher" in (student / CARD).read_text()
    assert ustk_json("compare", teacher, student, "--data", blobs, "--margin=10")["passed"]
    [report] = ustk_json(
        "export", student, "--target=onnx", "--precision=int8", "--data", blobs, "-o", tmp_path
    )
    assert report["passed"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "needs --speedup"),
        ("--speedup=1", "above 1"),
        ("--speedup=nan", "above 1"),
        ("--speedup=2 --examples=4", "an aligner's own"),
    ],
)
def test_wrong_options_are_refused(options, cause, blobs, tmp_path):
    words = ["distill", "lesion", "--data", blobs, "-o", tmp_path / "student", *options.split()]
    assert cause in " ".join(run_ustk(*words, code=2).stderr.split())


@torch.no_grad()
def test_a_lower_resolution_keeps_the_size_and_the_mask():
    with torch.enable_grad():
        whole = capture(teachers.unet().eval(), [FRAMES[0]])
    [at] = exits(whole)
    short = with_early_exit(whole, at, FRAMES[1:])
    for graph in (short, lowered(whole, 0.75), lowered(short, 0.5)):
        assert ((graph(FRAMES[0]) > 0) == (whole(FRAMES[0]) > 0)).float().mean() > 0.93
    flat = nn.Sequential(nn.Conv2d(1, 2, 8, 8), nn.Flatten(), nn.Linear(128, 2))
    assert lowered(capture(flat, [FRAMES[0]]), 0.5) is None


def test_a_new_network_starts_in_its_teachers_shapes_and_scale():
    answers = [300 + 20 * torch.randn(6, 1, 2), torch.randn(6, 1, 3, 25, 13)]
    values, maps = Fresh(0.02, None, FRAMES[..., :50, :27], answers)(FRAMES[0, ..., :50, :27])
    assert maps.shape == (1, 3, 25, 13) and ((values - 300).abs() < 100).all()


def test_rounding_changes_a_layer_a_little_and_passes_gradients():
    layer, x = nn.Linear(64, 64), torch.rand(4, 64, generator=torch.manual_seed(0))
    with Int8Rounding({id(layer.weight)}):
        rounded = layer(x)
    rounded.sum().backward()
    assert 0 < (rounded - layer(x)).abs().max() < 2 / WEIGHT_STEPS and layer.weight.grad.all()


@given(st.integers(1, 20), st.integers(1, 4))
def test_each_lesson_is_made_once_and_echoed(size, echoes):
    made, used = lru_cache(2 * size * ECHO_STEPS)(int), Counter()
    for step in range(60):
        used.update(map(made, numbers := echoed(step, size, echoes)))
        assert len(set(numbers)) == size
    assert made.cache_info().misses == len(used) and max(used.values()) <= echoes


def test_a_lesson_is_fixed_by_its_number():
    first, second = (Lessons(lambda _: {"x": torch.rand(1)}, 7, kept=0) for _ in range(2))
    forwards, backwards = first.batch([1, 2], CPU)["x"], second.batch([2, 1], CPU)["x"]
    assert forwards.equal(backwards.flip(0)) and forwards[0] != forwards[1]
