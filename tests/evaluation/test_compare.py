"""ustk compare, on contenders whose errors are known."""

import csv
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
import toys
from conftest import reseal, run_ustk, ustk_json
from PIL import Image

from ustk import BadInput
from ustk.data.dataset import open_dataset
from ustk.evaluation.comparing import Contender, compare
from ustk.parity.groups import groups_of
from ustk.runtimes.manifest import Input, Parity
from ustk.runtimes.resize import resize

COUNT = 40
SEEDS = {toys.blob(seed)[0].tobytes(): seed for seed in range(COUNT)}
ACCEPTED = {"uncertainty": np.float32([0.1]), "accepted": np.float32([1])}


@pytest.fixture
def table(tmp_path):
    def write(**columns):
        cells = {
            "image": lambda seed: f"{seed}.png",
            "mask": lambda seed: f"mask{seed}.png",
            "subject": str,
            "split": lambda seed: "test",
        }
        cells = {name: cell for name, cell in (cells | columns).items() if cell}
        with (tmp_path / "labels.csv").open("w", newline="") as file:
            rows = csv.writer(file)
            rows.writerow(cells)
            for seed in range(COUNT):
                for prefix, picture in zip(("", "mask"), toys.blob(seed), strict=True):
                    Image.fromarray(picture).save(tmp_path / f"{prefix}{seed}.png")
                rows.writerow([cell(seed) for cell in cells.values()])
        return open_dataset(tmp_path)

    return write


def contender(task, answer, side=toys.SIDE, **recipe):
    described = SimpleNamespace(task=task, input=Input(shape=(1, 1, side, side)), recipe=recipe)
    return Contender(task, lambda frame: ACCEPTED | answer(SEEDS[frame.tobytes()]), described)


def oracle(wrong=(), side=toys.SIDE, **outputs):
    def answer(seed):
        mask = resize(toys.blob(seed)[1].view(np.uint8), (side, side)) > 0.5
        return {"mask": np.float32(mask * (seed not in wrong))[None, None]} | outputs

    return contender("mask", answer, side)


def judged(a, b, dataset, margin=1, by=None):
    groups = groups_of(dataset.samples, by) if by else {}
    return compare(a, b, dataset, "test", margin, by, groups)


def test_the_bound_decides_and_not_the_mean(table):
    dataset = table()
    verdict = judged(oracle(), oracle(wrong={3}), dataset, margin=3)
    assert verdict.labels.difference == pytest.approx(-100 / COUNT)
    assert verdict.labels.bound < -3 and not verdict.passed and "may be" in verdict.reasons[0]
    assert judged(oracle(), oracle(wrong={3}), dataset, margin=20).passed
    assert judged(oracle(wrong=range(9)), oracle(), dataset, margin=0).passed


def test_a_group_that_loses_fails_though_the_whole_gains(table):
    dataset = table(scanner=lambda seed: "old" if seed < 5 else "new")
    sides = oracle(wrong=range(10, 30)), oracle(wrong={0, 1})
    assert judged(*sides, dataset).passed
    verdict = judged(*sides, dataset, by="scanner")
    assert {group.name: group.passed for group in verdict.groups} == {"new": True, "old": False}
    assert verdict.reasons == ["where scanner is old, B is 40.00 points lower"]


@pytest.mark.parametrize(
    ("columns", "outputs", "reason"),
    [
        ({"mask": None}, {}, "no frame has a label"),
        ({"subject": lambda seed: seed % 4}, {}, "of 4 subjects"),
        ({}, {"accepted": np.float32([0])}, "rejects every frame"),
        ({}, {"uncertainty": np.float32([np.nan])}, "NaN"),
    ],
)
def test_equal_masks_alone_do_not_pass(table, columns, outputs, reason):
    verdict = judged(oracle(), oracle(**outputs), table(**columns))
    assert not verdict.passed and reason in verdict.reasons[-1]
    assert verdict.agreement["mask_dice"] == 1


def test_sizes_and_orders_of_labels_may_differ(table):
    dataset = table(label=lambda seed: "ab"[seed % 2])
    assert judged(oracle(), oracle(side=96), dataset).agreement["mask_dice"] > 0.99

    def classifier(*classes):
        def answer(seed):
            return {"probabilities": np.float32([[name == "ab"[seed % 2] for name in classes]])}

        return contender("class", answer, classes=classes)

    verdict = judged(classifier("a", "b"), classifier("b", "a"), dataset)
    assert verdict.agreement["top_class"] == verdict.a.score == verdict.b.score == 1
    assert verdict.passed
    with pytest.raises(BadInput, match="same labels"):
        judged(classifier("a", "b"), classifier("a", "c"), dataset)
    with pytest.raises(BadInput, match="task mask"):
        judged(oracle(), classifier("a", "b"), dataset)

    def pointer(side, *names):
        points = [[(np.float32([8, 4 + 20 * (name == "p")]) * side / 32 - 0.5) for name in names]]
        found = {"points": np.float32(points), "present": np.ones((1, 2), np.float32)}
        return contender("landmarks", lambda seed: found, side, landmarks=names)

    dataset = table(p_x=lambda _: 8, p_y=lambda _: 24, q_x=lambda _: 8, q_y=lambda _: 4)
    verdict = judged(pointer(32, "p", "q"), pointer(128, "q", "p"), dataset)
    assert verdict.passed and verdict.agreement["within_cell"] == 1

    def painter(side, *classes):
        mask = np.full((1, 1, side, side), classes.index("p"), np.float32)
        return contender("multiclass", lambda seed: {"mask": mask}, side, classes=classes)

    sides = painter(32, "background", "p", "q"), painter(16, "background", "q", "p")
    assert judged(*sides, table(mask=None)).agreement["mask_dice.p"] == 1


def test_the_command_takes_models_and_bundles(toy_bundle, blobs):
    verdict = ustk_json("compare", toy_bundle, toy_bundle, "--data", blobs)
    assert verdict["labels"]["bound"] == 0 and verdict["speedup"] > 0
    said = run_ustk("compare", toy_bundle, "carotid", "--data", blobs, code=1).stdout
    assert "FAILED" in said and "points lower" in said
    for option in ("--margin=nan", "--margin=-1", "--by=site", "--split=other"):
        run_ustk("compare", toy_bundle, toy_bundle, "--data", blobs, option, code=2)


def test_a_simulator_is_named_and_never_timed(toy_bundle, written, blobs, tmp_path, no_hardware):
    folder, manifest = written("tensorrt", "fp32")
    copy = shutil.copytree(folder, tmp_path / "simulated")
    passed = manifest.model_copy(update={"parity": Parity(passed=True, evidence="simulated")})
    (copy / "manifest.json").write_text(passed.model_dump_json())
    reseal(copy)
    verdict = ustk_json("compare", toy_bundle, copy, "--data", blobs, "--margin", 5)
    assert verdict["b"]["evidence"] == "simulated"
    assert verdict["a"]["ms"] and verdict["b"]["ms"] is verdict["speedup"] is None
