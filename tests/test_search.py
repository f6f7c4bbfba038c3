"""The precision search, which mends an int8 export on `val`."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
import toys
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

import ustk
from ustk.calibration.bias import BiasObserver
from ustk.calibration.search import fewest
from ustk.data.dataset import open_dataset
from ustk.export.opening import open_saved
from ustk.export.writer import TARGETS, target_for, write_stages
from ustk.exporting.job import Export
from ustk.exporting.settings import Settings
from ustk.runtimes.manifest import read_manifest
from ustk.runtimes.runner import run_stages

pytestmark = pytest.mark.usefixtures("few_frames")


def scaling(gains):
    conv = nn.Conv2d(len(gains), len(gains), 1, bias=False)
    conv.weight.data = torch.diag(gains)[..., None, None]
    return conv


@pytest.fixture(scope="module")
def job(toy_network, blobs):
    """The same answers in fp32, by way of one channel that leaves the others no 8-bit steps."""
    *body, head = toy_network
    busiest = nn.Sequential(*body)(torch.tensor(toys.blob(0)[0]).float()[None]).sum((1, 2)).argmax()
    gains, relu = torch.ones(8).index_fill(0, busiest, 1000), nn.ReLU()
    extra = [scaling(each) for each in (gains, 1 / gains, torch.ones(8), torch.ones(8))]
    network = nn.Sequential(*body, *(part for conv in extra for part in (conv, relu)), head)
    return Export(toys.segmenter(network), open_dataset(blobs), Settings(Path()))


@pytest.mark.parametrize(
    ("target", "culprits"), [("onnx", {"5", "7"}), ("openvino", {"7"}), ("tensorrt", {"7"})]
)
def test_the_search_rescues_what_plain_int8_fails(job, tmp_path, monkeypatch, target, culprits):
    monkeypatch.setattr("ustk.export.tensorrt_target.build_check", lambda path: "")
    job.settings = Settings(tmp_path, "int8", threads=1)
    with monkeypatch.context() as plain:
        plain.setattr("ustk.exporting.choice.Choice._rescued", lambda _: None)
        assert not job.to(target).passed
    report = job.to(target)
    assert report.passed
    assert {each.layer for each in report.rescue.to_float} == culprits
    assert all((each.ms_saved is None) == (target == "tensorrt") for each in report.rescue.to_float)
    network = read_manifest(Path(report.bundle)).stages[0]
    assert network.int8_share > 0.6
    if report.evidence == "executed":
        kernels = ustk.load(report.bundle).sessions[0].describe().kernels
        assert kernels == {"fp32": len(network.float_layers), "int8": 7 - len(network.float_layers)}


@pytest.mark.parametrize(("rescued_ms", "chosen"), [(1, "int8"), (3, "fp32")])
def test_auto_times_a_rescued_export_again(job, tmp_path, monkeypatch, rescued_ms, chosen):
    races = iter({"fp32": 3, "fp16": 3, "int8": ms} for ms in (1, rescued_ms))
    monkeypatch.setattr("ustk.exporting.choice.race", lambda *_: next(races))
    job.settings = Settings(tmp_path, threads=1)
    report = job.to("openvino")
    assert [(t.precision, t.passed) for t in report.auto] == [("int8", False), (chosen, True)]
    assert (report.rescue is not None) == (chosen == "int8")


@given(
    st.integers(1, 40).flatmap(
        lambda n: st.tuples(st.just(n), st.sets(st.integers(0, n - 1), min_size=1))
    )
)
def test_the_layers_returned_are_enough_and_early_ones_are_all_needed(case):
    count, needed = case
    chosen = fewest(list(range(count)), needed.issubset)
    assert needed <= chosen <= set(range(int(1.25 * max(needed)) + 1))
    assert chosen == needed or max(needed) >= 8


@pytest.mark.parametrize("target", TARGETS)
def test_bias_correction_takes_out_a_mean_error(traced_toy, tmp_path, monkeypatch, target):
    monkeypatch.setattr("ustk.export.tensorrt_target.build_check", lambda path: "")
    stage, frames = traced_toy.stages[0], [toys.blob(seed)[0] for seed in range(8)]
    plan = stage.plan(target_for(target).PROFILE)
    narrow = {"relu": (0.0, 0.5 * plan.ranges["relu"][1])}  # clipping lowers the mean
    plan = replace(plan, ranges=plan.ranges | narrow)
    observer, inputs = BiasObserver(stage.fp32, plan), [*map(traced_toy.pipeline.inputs, frames)]
    for each in inputs:
        observer.observe({"in_frame": each["frame"]})

    def mean_error(plan, folder):
        saved = open_saved(folder, write_stages(traced_toy, target, "int8", folder, {0: plan}))
        sides = saved.steps, traced_toy.pipeline.steps
        actual, expected = ([run_stages(s, each)["head"] for each in inputs] for s in sides)
        return abs(np.mean(np.subtract(actual, expected)[:, :, 0]))

    corrected = replace(plan, bias_shifts=observer.shifts())
    assert mean_error(corrected, tmp_path / "after") < mean_error(plan, tmp_path / "before") / 2
