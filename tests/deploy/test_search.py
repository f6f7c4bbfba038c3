"""The mixed-precision search, which mends an int8 export on `val`."""

from pathlib import Path

import pytest
import torch
import toys
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

import ustk
from ustk.calibration.search import fewest
from ustk.cli.reports import print_report
from ustk.data.dataset import open_dataset
from ustk.data.variants import COUNTS
from ustk.deploy.job import Export
from ustk.deploy.options import Settings
from ustk.parity.limits import Limits
from ustk.runtimes.manifest import read_manifest
from ustk.tasks.classes import ClassTask

pytestmark = pytest.mark.usefixtures("few_frames")


class Spike(nn.Module):
    """Adds one huge pixel to every channel, which leaves the others no 8-bit steps."""

    def __init__(self, sign):
        super().__init__()
        self.spike = nn.Buffer(torch.zeros(1, 8, toys.SIDE, toys.SIDE))
        self.spike[..., 0, 0] = sign * 2.0**11

    def forward(self, x):
        return x + self.spike


def copying():
    conv = nn.Conv2d(8, 8, 1, bias=False)
    conv.weight.data = torch.eye(8)[..., None, None]
    return conv


@pytest.fixture(scope="module")
def job(toy_network, blobs):
    """The same answers in fp32, by way of a layer that no calibration can mend."""
    *body, head = toy_network
    spiked = Spike(1), copying(), Spike(-1)
    network = nn.Sequential(*body, *spiked, copying(), nn.ReLU(), copying(), nn.ReLU(), head)
    return Export(toys.segmenter(network), open_dataset(blobs), Settings(Path()))


@pytest.mark.parametrize("target", ["onnx", "openvino", "tensorrt"])
def test_the_search_rescues_what_plain_int8_fails(job, tmp_path, monkeypatch, capsys, target):
    job.settings = Settings(tmp_path, "int8", threads=1)
    report = job.to(target)
    assert report.passed and report.rescue.found
    assert [each.layer for each in report.rescue.to_float] == ["6"]
    log = capsys.readouterr().err
    assert "plain int8 missed " in log and "layers in float: 1," in log
    network = read_manifest(Path(report.bundle)).stages[0]
    assert report.int8.share == pytest.approx(network.int8_share) and network.int8_share > 0.6
    assert (report.int8.speed_up is None) == (report.evidence == "simulated")
    if report.evidence == "executed":
        kernels = ustk.load(report.bundle).sessions[0].describe().kernels
        assert kernels == {"fp32": len(network.float_layers), "int8": 6 - len(network.float_layers)}


def test_a_search_that_finds_nothing_says_how_near_it_came(job, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(COUNTS, "judged", 200)  # so that a pixel differs
    job.settings = Settings(tmp_path, "int8", Limits(mask_dice=0.99999), threads=1)
    print_report(report := job.to("onnx"))
    rescue, printed = report.rescue, " ".join(capsys.readouterr().out.split())
    assert not (report.passed or rescue.found)
    assert rescue.blamed[0].layer == rescue.to_float[0].layer == "6"
    assert 0 < rescue.int8_share == report.int8.share
    assert all(check.value > 0.99 for check in rescue.missed)
    assert "Most sensitive: network/6" in printed and "--precision fp16" in printed


def test_a_miss_that_float_shares_is_not_blamed_on_int8(toy_network, blobs, tmp_path):
    silent = toys.segmenter(nn.Sequential(toy_network, toys.Scale(0.01, -5.0)))
    rescue = Export(silent, open_dataset(blobs), Settings(tmp_path, "int8")).to("onnx").rescue
    assert (rescue.found, rescue.to_float) == (False, [])
    assert "int8 is not the cause" in rescue.advice


@pytest.mark.parametrize(("rescued_ms", "chosen"), [(1, "int8"), (3, "fp32")])
def test_auto_times_a_rescued_export_again(job, tmp_path, monkeypatch, rescued_ms, chosen):
    races = iter(dict(enumerate((3, 3, ms))) for ms in (1, rescued_ms))
    monkeypatch.setattr("ustk.deploy.choice.race", lambda *_, **__: next(races))
    job.settings = Settings(tmp_path, threads=1)
    report = job.to("openvino")
    assert [(t.precision, t.passed) for t in report.auto] == [("int8", False), (chosen, True)]
    assert report.rescue.found and (report.int8 is not None) == (chosen == "int8")


def test_the_search_counts_what_a_bracket_rounds(job, tmp_path, no_hardware):
    job.settings = Settings(tmp_path, "int8", threads=1)
    report = job.to("coreml")
    assert report.passed and "6" in [each.layer for each in report.rescue.to_float]


def test_a_choice_holds_probabilities_to_the_rate_of_changed_classes():
    def allowed(**limits):
        return Limits(limits).with_margin(ClassTask.METRICS)["probability_error"]

    assert allowed() == pytest.approx(0.01)
    assert allowed(top_class=0.5) == Limits().with_margin()["probability_error"]


@given(st.lists(st.integers(0, 100), max_size=30), st.integers(0, 500))
def test_the_layers_returned_are_enough_and_all_needed(errors, most):
    chosen = fewest(dict(enumerate(errors)), most)
    left = sum(errors) - sum(errors[site] for site in chosen)
    assert left <= most and all(left + errors[site] > most for site in chosen)
