"""Each of the gate's checks, on both sides of its limit."""

import math
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from ustk import BadInput
from ustk.parity.checks import Judge
from ustk.parity.comparison import Comparison, Pair, Step
from ustk.parity.gross import suspects
from ustk.parity.limits import Limits
from ustk.parity.report import Report, WorstFrame
from ustk.parity.yardstick import Yardstick
from ustk.reporting.junit import write_junit

THRESHOLD = 0.5
PERFECT = {
    "mask_dice": [1, 1],
    "selected_dice": [1],
    "presence": [1],
    "within_cell": [1],
    "point_error": [0],
    "thickness_mm": [0],
    "psnr_db": [40],
    "top_class": [1],
    "probability_error": [0],
    "members": [1, 1],
    "output_error.angle": [0],
}


def frames(changed=(), **changes):
    """200 frames that agree perfectly, apart from the changed ones."""
    perfect = [
        Comparison(
            origin=i,
            variant="",
            subject=str(i),
            finite=True,
            error=0,
            agreement=PERFECT,
            final=PERFECT,
            levels={"output_error.angle": 40},
            uncertainty=Pair(i / 200, i / 200),
            accepted=Pair(i < 100, i < 100),
            label_metric=Pair(0.8, 0.8),
        )
        for i in range(200)
    ]
    return [replace(f, **changes) if i in changed else f for i, f in enumerate(perfect)]


def judged(frames, *limits, fp32=False, confidence=None):
    yardstick = Yardstick(frames, Limits().with_changes(limits))
    return Judge(yardstick, THRESHOLD, confidence=confidence)(frames, fp32=fp32)


def missed(frames, *limits, **options):
    return {check.name for check in judged(frames, *limits, **options) if not check.passed}


def stepping(before, after, changed=(0, 0)):
    return {"step": Step(Pair(*changed), {"mask_dice": [before]}, {"mask_dice": [after]})}


def agreeing(**values):
    return {"agreement": PERFECT | values, "final": PERFECT | values}


EVERY = range(200)
FLIP = {"accepted": Pair(1, 0)}


@pytest.mark.parametrize(
    ("changed", "changes", "expected"),
    [
        ((), {}, set()),
        ([7], {"finite": False}, {"non_finite"}),
        (EVERY, agreeing(mask_dice=[0.981, 0.981], selected_dice=[0.951]), set()),
        (EVERY, agreeing(mask_dice=[1, 0.979]), {"mask_dice"}),
        (EVERY, agreeing(selected_dice=[0.949]), {"selected_dice"}),
        (EVERY, agreeing(presence=[0.981], within_cell=[0.951], thickness_mm=[0.019]), set()),
        (EVERY, agreeing(presence=[0.979], within_cell=[0.949]), {"presence", "within_cell"}),
        (EVERY, agreeing(thickness_mm=[0.021]), {"thickness_mm"}),
        (EVERY, agreeing(psnr_db=[38.1], top_class=[0.981], members=[0.981, 1]), set()),
        (EVERY, agreeing(psnr_db=[37.9], top_class=[0.979]), {"psnr_db", "top_class"}),
        (range(4), agreeing(psnr_db=[20]), {"psnr_db"}),
        (range(5), agreeing(members=[1, 0]), {"members"}),
        (EVERY, {"answer": 0}, {"answers"}),
        (EVERY, {"uncertainty": None, "accepted": None}, set()),
        (EVERY, FLIP | {"uncertainty": None}, {"flips"}),
        (range(191), agreeing(mask_dice=[math.nan, math.nan]), {"mask_dice"}),
        (range(192), {"copy": True}, {"originals", *PERFECT}),
        (range(9), {"uncertainty": Pair(0, 0.9)}, {"uncertainty_rank"}),
        (EVERY, {"uncertainty": Pair(0.1, 0.1)}, {"uncertainty_rank"}),
        (EVERY, {"uncertainty": Pair(0.1, 0.15)}, {"uncertainty_rank", "uncertainty_error"}),
        (range(3), FLIP, set()),
        (range(4), FLIP, {"flips"}),
        (range(96, 105), FLIP, set()),
        (EVERY, {"label_metric": Pair(0.8, 0.795)}, set()),
        (EVERY, {"label_metric": Pair(0.8, 0.78)}, {"label_drop"}),
        (range(3), {"label_metric": Pair(0.8, 0), "subject": "one"}, {"label_drop"}),
        (EVERY, agreeing(point_error=[0.39], probability_error=[0.049]), set()),
        (EVERY, agreeing(point_error=[0.5]), {"point_error"}),
        (EVERY, agreeing(probability_error=[0.051]), {"probability_error"}),
        (EVERY, agreeing(**{"output_error.angle": [1.9]}), set()),
        (EVERY, agreeing(**{"output_error.angle": [2.1]}), {"output_error.angle"}),
        (EVERY, {"stale": {"mask_dice": [0.97]}}, set()),
        (EVERY, {"stale": {"mask_dice": [0.99]}}, {"answers"}),
        (EVERY, stepping(0.7, 0.69, changed=(1, 1)), set()),
        (EVERY, stepping(0.99, 0.96), {"result_flicker"}),
        (range(20), stepping(1, 1, changed=(0, 1)), {"decision_flicker"}),
    ],
)
def test_limits(changed, changes, expected):
    assert missed(frames(changed, **changes)) == expected


def test_at_most_a_tenth_of_frames_count_as_borderline():
    borderline = frames(range(80, 120), uncertainty=Pair(THRESHOLD, THRESHOLD), **FLIP)
    assert missed(borderline) == {"flips"}


def test_relative_error_binds_fp32_alone():
    assert missed(frames([0], error=2e-3), fp32=True) == {"fp32_error"}
    assert missed(frames([0], error=2e-3)) == set()
    assert missed(frames([0], output_error=0.1), fp32=True) == set()
    assert missed(frames(EVERY, output_error=0.01), fp32=True) == {"fp32_error"}


def test_one_output_takes_a_limit_in_its_own_unit():
    off = frames(EVERY, **agreeing(**{"output_error.angle": [3]}))
    assert missed(off, "Output-Error.ANGLE = 2.9") == {"output_error.angle"}
    [check] = (c for c in judged(off, "output_error.angle=3.1") if "angle" in c.name)
    assert (check.passed, check.value, check.default, check.loosened) == (True, 3, 2, True)
    with pytest.raises(BadInput, match=r"Choose from: output_error\.angle"):
        judged(off, "output_error.angel=3.1")


def test_with_confidence_the_bound_must_meet_the_limit():
    assert missed(frames(), confidence=0.95) == set()
    few = [replace(frame, subject=str(frame.origin % 20)) for frame in frames()]
    assert missed(few) == set()
    assert "flips" in missed(few, confidence=0.95)
    assert "mask_dice" not in missed(few, confidence=0.95)


@pytest.mark.parametrize(
    ("changes", "gross"),
    [
        (agreeing(mask_dice=[0.51], psnr_db=[26], probability_error=[0.3]), False),
        (agreeing(mask_dice=[0.49]), True),
        (agreeing(psnr_db=[24]), True),
        (agreeing(point_error=[5]), True),
        (agreeing(presence=[0]), True),
        (agreeing(probability_error=[0.4]), True),
        (agreeing(**{"output_error.angle": [20]}), True),
        (agreeing(selected_dice=[0]) | {"tied": True}, False),
        (FLIP, False),
        (FLIP | {"firm": True}, True),
        ({"same_answer": False, "drift": 0.05}, False),
        ({"same_answer": False, "drift": 0.5}, True),
    ],
)
def test_what_is_grossly_wrong(changes, gross):
    given = frames([7], **changes)
    assert suspects(given, Yardstick(given, Limits())) == ({7} if gross else set())


@pytest.mark.parametrize("change", ["dice=0.9", "flips", "flips=many", "flips=nan", "mask_dice=98"])
def test_a_wrong_limit_is_refused(change):
    with pytest.raises(BadInput, match="limit"):
        Limits().with_changes([change])


def test_junit_keeps_file_names_as_text(tmp_path):
    name = "<b>&\x1b]]>.png"
    checks = judged(frames([0], finite=False))
    report = Report(
        model="m",
        target="onnx",
        precision="int8",
        fingerprint="",
        device=None,
        passed=False,
        evidence="executed",
        checks=checks,
        checked={},
        worst=[WorstFrame(input=name, variant="", agreement={}, flipped=False, finite=False)],
    )
    write_junit([report], tmp_path / "junit.xml")
    suite = ElementTree.parse(tmp_path / "junit.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == (str(len(checks)), "1")
    assert r"<b>&\x1b]]>.png" in suite.find("testcase[@name='non_finite']/failure").text
