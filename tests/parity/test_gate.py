"""Faults planted in a sound export, and data on which a pass would mean nothing."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
import toys
from conftest import run_ustk, ustk_json
from PIL import Image

from ustk import BadInput, CheckFailed, custom, load
from ustk.data.dataset import open_dataset
from ustk.export.loader import open_saved
from ustk.parity.gate import gate
from ustk.parity.limits import Limits, Rules
from ustk.parity.worst import DIFFERENT, draw_worst
from ustk.runtimes.manifest import read_manifest
from ustk.runtimes.selftest import verify

SIZE = (toys.SIDE, toys.SIDE)


def missed(report):
    return {check.name for check in report.missed}


@pytest.fixture
def faulty(written):
    """The toy's fp32 files, with a last step that changes some of their outputs."""

    def plant(fault):
        saved = open_saved(*written("onnx", "fp32"), threads=1)
        (wiring, decode) = saved.steps[-1]

        def broken(inputs):
            outputs = {port: values.copy() for port, values in decode(inputs).items()}
            fault(outputs, inputs["in_frame"][0, 0])
            return outputs

        return replace(saved, steps=[*saved.steps[:-1], (wiring, broken)])

    return plant


def on_blobs(*seeds):
    frames = [toys.blob(seed)[0] for seed in seeds]
    return lambda frame: any(np.array_equal(frame, each) for each in frames)


def test_one_wrong_frame_in_two_hundred_fails_and_is_the_worst(faulty, traced_toy, blobs):
    def fault(outputs, frame):
        if on_blobs(3)(frame):
            outputs["out_mask"] = 1 - outputs["out_mask"]

    samples, saved = open_dataset(blobs).samples, faulty(fault)
    report = gate(saved, traced_toy, samples, Limits(), names=True)
    assert missed(report) == {"worst_frame"}
    assert (report.worst[0].input, report.worst[0].gross) == ("patient3.png", True)
    assert "--pictures" in report.missed[0].advice

    # Only the first row differs, whatever the captions say.
    marked = (np.array(draw_worst(report, saved, traced_toy, samples)) == DIFFERENT).all(axis=2)
    assert marked[:320].any() and not marked[320:].any()


def test_a_frame_on_which_the_reference_wavers_is_not_held_against_a_bundle(
    faulty, traced_toy, blobs
):
    def answers(frame):
        pools = traced_toy.twin(frame)
        if on_blobs(3)(frame):  # and not on its noisy copies
            return {skips: pool | {"mask": 1 - pool["mask"]} for skips, pool in pools.items()}
        return pools

    saved, samples = faulty(lambda *_: None), open_dataset(blobs).samples
    report = gate(saved, traced_toy, samples, Limits(), answers=answers)
    assert report.passed and report.worst[0].agreement["mask_dice"] == 0


def test_a_mask_of_the_wrong_class_fails(faulty, traced_toy, blobs):
    def fault(outputs, frame):
        outputs["out_mask"] *= 2

    report = gate(faulty(fault), traced_toy, open_dataset(blobs).samples, Limits(), count=1)
    assert "mask_dice" in missed(report)


def test_every_group_must_pass(faulty, traced_toy, blobs, tmp_path):
    data = Path(shutil.copytree(blobs, tmp_path / "data"))
    head, *rows = (data / "labels.csv").read_text().split()
    scanners = ["Cart", "cart "] * 24 + ["Pocket", "POCKET"]
    lines = [f"{head},Scanner", *(f"{row},{s}" for row, s in zip(rows, scanners, strict=True))]
    (data / "labels.csv").write_text("\n".join(lines))

    def fault(outputs, frame):
        if on_blobs(48, 49)(frame):
            outputs["out_mask"] = np.roll(outputs["out_mask"], 1, 3)

    def judged(**rules):
        samples = open_dataset(data).samples
        return gate(faulty(fault), traced_toy, samples, Limits(), Rules(**rules), count=4)

    report = judged()
    assert missed(report) == {"groups"} and "Pocket missed mask_dice" in report.missed[0].note
    assert [(g.name, g.originals, g.passed) for g in report.groups] == [
        ("Cart", 48, True),
        ("Pocket", 2, False),
    ]
    assert judged(by="None").passed
    with pytest.raises(BadInput, match="has only image, mask, subject, scanner"):
        judged(by="site")


def test_a_result_that_jitters_within_its_limit_fails_on_clips(faulty, traced_toy, tmp_path):
    for seed in range(10):
        first, *rest = (
            Image.fromarray(toys.blob(seed)[0].clip(0, 250) + turn) for turn in range(6)
        )
        first.save(tmp_path / f"{seed}.tiff", save_all=True, append_images=rest)
    samples, seen = open_dataset(tmp_path).samples, []

    def fault(outputs, frame):
        seen.append(frame)
        inside = np.flatnonzero(outputs["out_mask"])
        outputs["out_mask"].flat[inside[: len(seen) % 2 * len(inside) // 16]] = 0

    sound = gate(faulty(lambda *_: None), traced_toy, samples, Limits(), count=1)
    assert {"decision_flicker", "result_flicker"} <= {c.name for c in sound.checks if c.passed}
    report = gate(faulty(fault), traced_toy, samples, Limits(fp32_error=1), count=1)
    assert missed(report) == {"result_flicker"}


def test_one_picture_saved_many_times_is_one_original(toy_network, tmp_path):
    (data := tmp_path / "data").mkdir()
    for number in range(40):
        frame = toys.blob(0)[0]
        frame[0, number % toys.SIDE] += 1
        Image.fromarray(frame).save(data / f"{number}.png")
    model = toys.segmenter(toy_network)
    with pytest.raises(CheckFailed, match="originals is 1,"):
        custom.export(model, "onnx", data=data, precision="int8", output=tmp_path)


def test_one_subject_fails_and_has_no_bound(faulty, traced_toy, blobs):
    samples = [replace(sample, subject="one") for sample in open_dataset(blobs).samples]
    report = gate(faulty(lambda *_: None), traced_toy, samples, Limits(), count=1)
    assert missed(report) == {"subjects"} and report.subjects == 1
    assert {check.bound for check in report.checks} == {None}


def test_a_model_that_ignores_its_labels_fails(faulty, traced_toy, blobs):
    samples = open_dataset(blobs).samples
    swapped = [replace(s, mask=samples[i - 1].mask) for i, s in enumerate(samples)]
    report = gate(faulty(lambda *_: None), traced_toy, swapped, Limits(), count=1)
    assert missed(report) == {"label_gain"}


class Measuring(torch.nn.Module):
    """An export that is off by `wrong` in an extra output, and a mask of `fill` or more."""

    def __init__(self, wrong=1.0, fill=-torch.inf):
        super().__init__()
        self.wrong, self.fill = wrong, fill

    def forward(self, head):
        mask = (head[:, :1].clamp(min=self.fill) > 0).float()
        doubt = head[:, :1].sigmoid().mean((1, 2, 3))
        angle = 90 * doubt * (self.wrong if torch.compiler.is_exporting() else 1)
        return mask, doubt, (doubt < 0.9).float(), angle


def measuring(network, **faults):
    outputs = ("mask", "uncertainty", "accepted", "angle")
    stages = [
        custom.Stage("network", network, ("frame",), ("head",)),
        custom.Stage("decode", Measuring(**faults), ("head",), outputs, always_fp32=True),
    ]
    return custom.from_stages(stages, "mask", name="m", size=SIZE, extra_outputs=["angle"])


@pytest.mark.parametrize(
    ("faults", "cause"),
    [({"wrong": 1.1}, r"output_error\.angle is 0\.09"), ({"fill": 1}, "answers")],
)
def test_a_wrong_extra_output_or_a_mask_that_never_changes_fails(
    toy_network, blobs, tmp_path, few_frames, faults, cause
):
    model = measuring(toy_network, **faults)
    with pytest.raises(CheckFailed, match=cause):
        custom.export(model, "onnx", data=blobs, precision="fp16", output=tmp_path)


def test_the_self_tests_tolerances_come_from_the_limits_alone(export_toy, few_frames):
    def tolerances(precision, **limits):
        bundle = Path(export_toy("onnx", precision, limits=Limits(**limits)).bundle)
        assert all(check.passed for check in verify(load(bundle)))
        return {n: each.tolerance for n, each in read_manifest(bundle).golden.shipped.items()}

    exact, rounded = tolerances("fp32"), tolerances("int8", mask_dice=0.92, int8_error=0.2)
    assert (exact["head"], exact["mask"]) == pytest.approx((1e-3, 0.2))
    assert (rounded["head"], rounded["mask"]) == pytest.approx((0.2, 0.4))
    assert missed(export_toy(limits=Limits(int8_error=1e-6))) == {"self_test"}


def test_a_loosened_limit_is_shown_wherever_the_verdict_is(export_toy, few_frames, tmp_path):
    from ustk.reporting.junit import write_junit
    from ustk.reporting.summary import write_summary

    assert export_toy(limits=Limits(mask_dice=0.981, top_class=0.5)).caveats == []
    report = export_toy(limits=Limits(mask_dice=0.9))
    [caveat] = report.caveats
    assert caveat == "mask_dice was loosened to 0.9, from its default of 0.98"
    write_junit([report], tmp_path / "junit.xml")
    write_summary([report], tmp_path / "summary.md")
    run_ustk("report", report.bundle, "-o", tmp_path / "page.html")
    for file in ("junit.xml", "summary.md", "page.html"):
        assert caveat in (tmp_path / file).read_text()
    assert 'class="pass">passed</span> <br>' not in (tmp_path / "page.html").read_text()
    assert ustk_json("verify", report.bundle)["caveats"] == [caveat]
    assert "verified with caveats" in run_ustk("verify", report.bundle).stdout


def test_phantoms_are_a_caveat_and_have_no_worst_frames(demo_bundle):
    report = json.loads(demo_bundle.with_suffix(".parity.json").read_text())
    assert report["worst"] == [] and "phantoms alone" in report["caveats"][0]
    assert "phantoms alone" in run_ustk("verify", demo_bundle).stdout


def test_provenance_tells_graphs_apart_that_share_their_weights(
    toy_network, blobs, tmp_path, few_frames
):
    def exported(activation):
        layers = [activation if isinstance(m, torch.nn.ReLU) else m for m in toy_network]
        model = custom.from_stages(
            toys.segmenter(torch.nn.Sequential(*layers)).stages, "mask", name="m", size=SIZE
        )
        options = {"precision": "fp32", "output": tmp_path, "notice": "Ours, and cleared."}
        return custom.export(model, "onnx", data=blobs, **options)[0]

    first, second = exported(torch.nn.ReLU()), exported(torch.nn.LeakyReLU())
    one, other = first.provenance, second.provenance
    assert (one.weights_sha256, one.data_sha256) == (other.weights_sha256, other.data_sha256)
    assert one.graph_sha256 != other.graph_sha256
    assert one.versions["torch"].startswith(torch.__version__.split("+")[0])
    assert read_manifest(Path(second.bundle)).notice == "Ours, and cleared."
    run_ustk("report", second.bundle, "-o", tmp_path / "page.html")
    assert other.graph_sha256 in (tmp_path / "page.html").read_text()
