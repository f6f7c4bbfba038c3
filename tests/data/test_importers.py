"""`ustk data import`, on small imitations of each publisher's layout."""

import csv
import json
from functools import cache

import numpy as np
import pytest
from conftest import run_ustk, ustk_json
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook
from PIL import Image, ImageDraw
from scipy.io import savemat

from ustk.data.copies import joined_subjects
from ustk.data.dataset import open_dataset
from ustk.data.landmarks import LAMINAE, with_landmarks
from ustk.data.masks import read_mask
from ustk.importers.splitting import signature, splits_of
from ustk.tasks.mask import dice

SHAPE = (60, 80)


@cache
def scan(seed, shape=SHAPE):
    coarse = np.random.default_rng(seed).integers(0, 256, (12, 16), dtype=np.uint8)
    return np.asarray(Image.fromarray(coarse).resize(shape[::-1], Image.Resampling.BICUBIC))


def box(x, y):
    mask = np.zeros(SHAPE, bool)
    mask[y : y + 10, x : x + 12] = True
    return mask


@pytest.fixture
def put(tmp_path):
    def put(name, content, mode=None):
        (path := tmp_path / "source" / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            path.write_text(content, encoding="utf-8")
        elif isinstance(content, dict):
            savemat(path, content, appendmat=False)
        else:
            Image.fromarray(content).convert(mode).save(path, "TIFF" if ".CRI" in name else None)
        return path

    return put


@pytest.fixture
def imported(tmp_path):
    def imported(layout, *options, code=0):
        words = ["data", "import", layout, tmp_path / "source", "-o", tmp_path / "out", *options]
        if code:
            errors = run_ustk(*words, code=code).stderr
            assert not (tmp_path / "out").exists()
            return errors
        summary, samples = ustk_json(*words), open_dataset(tmp_path / "out").samples
        assert summary["frames"] == len(samples)
        return {sample.image.stem: sample for sample in samples}, summary

    return imported


def test_breast(put, imported, tmp_path):
    book = Workbook()
    book.active.append(["CaseID", "Image_filename", "Pixel_size", "Classification"])
    for number, label in enumerate(("benign", "malignant", "normal"), start=1):
        put(f"images/case00{number}.png", scan(number), "RGBA")
        book.active.append([number, f"case00{number}.png", 0.0078, label])
    book.save(tmp_path / "source/clinical.xlsx")
    put("images/case001_tumor.png", box(5, 5), "RGBA")
    put("images/case001_other1.png", box(40, 30), "RGBA")
    assert "line 3: case002.png is malignant, but has no" in imported("BrEaST", code=2)
    put("images/case002_tumor.png", box(9, 9), "RGBA")
    samples, _ = imported("BrEaST")
    example = samples["case001"].load()
    assert np.array_equal(example.frame, scan(1))
    assert np.array_equal(example.label, box(5, 5) | box(40, 30))
    assert example.spacing_mm == 0.078
    assert not samples["case003"].load().label.any()


def test_busi(put, imported):
    names = [f"benign/benign ({n})" for n in range(30)] + ["malignant/malignant (1)", "normal/=2+5"]
    for seed, name in enumerate(names):
        put(f"all/{name}.png", scan(seed % 30), "RGB")
        put(f"all/{name}_mask.png", box(5, 5), ("1", "RGB", "RGBA")[seed % 3])
    put("all/benign/benign (2)_mask_1.png", box(40, 30))
    put("all/benign/benign (9).png", np.asarray(Image.fromarray(scan(8) // 2).resize((70, 50))))
    put("all/benign/benign (9)_mask.png", box(5, 5)[:50, :70])
    samples, summary = imported("busi")
    assert np.array_equal(samples["benign (2)"].load().label, box(5, 5) | box(40, 30))
    assert samples["benign (0)"].subject == samples["malignant (1)"].subject
    assert samples["benign (8)"].subject == samples["benign (9)"].subject
    assert (summary["frames"], summary["subjects"], len(summary["splits"])) == (32, 29, 3)
    with samples["_2_5"].row.file.open() as table:
        assert not [cell for row in csv.reader(table) for cell in row if set(cell) & set("=+@")]


def test_uclm(put, imported):
    rows = {
        "ALWI_000": "Benign",
        "ALWI_001": "Malignant",
        "ANAT_000": "Normal",
        "HESN_000": "Benign",
    }
    lines = (f"{name}.png;80x60;{label};No;No;No" for name, label in rows.items())
    put("INFO.csv", "\ufeffImage;Resolution;Label;Doppler;Marks;Combined\n" + "\n".join(lines))
    for seed, (name, colour) in enumerate(
        zip(rows, np.eye(4, 3, dtype=np.uint8)[[1, 0, 3, 1]], strict=True)
    ):
        put(f"images/{name}.png", scan(seed))
        put(f"masks/{name}.png", np.multiply.outer(box(5, 5), 255 * colour))
    samples, summary = imported("BUS-UCLM", "--lesions-only")
    assert [(s.subject, s.row.cells["label"]) for s in samples.values()] == [
        ("alwi", "benign"),
        ("alwi", "malignant"),
    ]
    assert all(np.array_equal(sample.load().label, box(5, 5)) for sample in samples.values())
    assert [each["input"][-12:] for each in summary["skipped"]] == ["HESN_000.png"]


@pytest.mark.parametrize(("options", "scale"), [((), 1), (("--max-side", 40), 0.5)])
def test_hc18(put, imported, options, scale):
    put(
        "training_set_pixel_size_and_HC.csv",
        "filename,pixel size(mm),head circumference (mm)\n7_HC.png,0.1,44\n7_2HC.png,0.1,44",
    )
    put("test_set_pixel_size.csv", "filename,pixel size(mm)")
    for seed, (name, bounds) in enumerate(
        {"7_HC": (10, 8, 70, 50), "7_2HC": (10, 20, 70, 70)}.items()
    ):
        outline, filled = Image.new("L", SHAPE[::-1]), Image.new("1", SHAPE[::-1])
        ImageDraw.Draw(outline).ellipse(bounds, outline=255)
        ImageDraw.Draw(filled).ellipse(bounds, fill=1)
        put(f"training_set/{name}.png", scan(seed))
        put(f"training_set/{name}_Annotation.png", np.asarray(outline))
    samples, _ = imported("hc18", *options)
    cut_by_the_edge = read_mask(samples["7_2HC"].mask)
    assert (
        dice(cut_by_the_edge, np.asarray(filled.resize(cut_by_the_edge.shape[::-1])), if_empty=0)
        > 0.97
    )
    assert {(sample.subject, sample.spacing_mm) for sample in samples.values()} == {
        ("7", 0.1 / scale)
    }
    left = [samples["7_HC"].number(f"left_{axis}") for axis in "xy"]
    assert left == [(10 + 0.5) * scale - 0.5, (29 + 0.5) * scale - 0.5]


def test_cyprus(put, imported):
    x, y = np.repeat([201, 301, 401], 2), np.tile([273, 283], 3)
    for name in ("AAAAD", "AAAAE"):
        put(f"{name}/{name}.CRI", scan(0, (576, 768)), "P")
        put(f"{name}/{name}.scl", {"Param_3": x, "Param_4": y, "scale": 0.06, "imt_thikn": 0.61})
    samples, summary = imported("cyprus")
    sample = samples["AAAAD"]
    example = sample.load()
    assert np.array_equal(example.frame, scan(0, (576, 768))[72:520, 128:672])
    assert np.array_equal(np.flatnonzero(example.label[:, 100] == 1), range(200, 210))
    assert (sample.traced_columns, sample.spacing_mm, sample.number("imt_mm")) == (
        (72, 272),
        0.06,
        0.61,
    )
    assert summary["subjects"] == 1


@pytest.mark.parametrize("stored", [0, 3.58, np.nan])
def test_cyprus_takes_the_tracing_where_the_stored_thickness_contradicts_it(put, imported, stored):
    x, y = np.repeat([201, 301, 401], 2), np.tile([273, 283], 3)
    put("A/A.CRI", scan(0, (576, 768)), "P")
    put("A/A.scl", {"Param_3": x, "Param_4": y, "scale": 0.06, "imt_thikn": stored})
    assert imported("cyprus")[0]["A"].number("imt_mm") == 0.6


def test_cubs(put, imported):
    for seed, name in enumerate(("clin_0001_L", "clin_0001_R", "clin_0002_L")):
        put(f"IMAGES/{name}.tiff", scan(seed))
        put(f"CF/{name}_CF.txt", "0.05\n")
        for analyst, depth in (("A1", 38), ("A2", 50))[: 2 * (seed < 2)]:
            put(f"SEGMENTATIONS/Manual-{analyst}/{name}-LI.txt", "5 30\n40 30\n60.5 30\n")
            put(f"SEGMENTATIONS/Manual-{analyst}/{name}-MA.txt", f"70 {depth}\n10 {depth}\n")
    samples, summary = imported("cubs")
    assert [(s.subject, s.traced_columns, s.number("imt_mm")) for s in samples.values()] == [
        ("clin_0001", (10, 60), 0.4)
    ] * 2
    assert (samples["clin_0001_L"].load().label == 1).sum() == 8 * 51
    assert len(summary["skipped"]) == 1


def test_tisa_spines(put, imported, tmp_path):
    shapes = [{"label": f"L{n}", "points": [[10.5 + n, 20]]} for n in (1, 0)]
    for seed, split in enumerate(("train", "val", "test")):
        put(f"{split}/1.mat", {"img": scan(seed).astype(float)})
        put(f"{split}_label/1.json", json.dumps({"shapes": shapes}))
    samples, _ = imported("tisa")
    assert [sample.split for sample in samples.values()] == ["test", "train", "val"]
    example = with_landmarks(open_dataset(tmp_path / "out"), LAMINAE).split("val")[0].load()
    assert np.array_equal(example.frame, scan(1))
    np.testing.assert_array_equal(example.points[:3], [[10.5, 20], [11.5, 20], [np.nan] * 2])


@pytest.mark.parametrize(
    ("layout", "image", "mask"),
    [
        ("tisa", "{}/{}.png", "{}_label/{}.png"),
        ("trust", "Breast-X/{}/imgs/{}.png", "Breast-X/{}/masks/{}.png"),
    ],
)
def test_the_authors_splits_are_kept_but_a_copy_never_leaks(put, imported, layout, image, mask):
    for place, seed in {
        ("train", "benign_1"): 1,
        ("valid", "malignant_2"): 2,
        ("valid", "benign_3"): 1,
    }.items():
        put(image.format(*place), scan(seed))
        put(mask.format(*place), box(5, 5), "L")
    samples, _ = imported(layout)
    assert {name: sample.split for name, sample in samples.items()} == {
        "benign_1": "train",
        "benign_3": "train",
        "malignant_2": "test",
    }


@pytest.mark.parametrize(
    "layout", ["breast", "busi", "uclm", "hc18", "cyprus", "cubs", "tisa", "trust"]
)
def test_another_layout_is_an_error_and_writes_nothing(put, imported, layout):
    put("a.png", scan(0))
    assert "source" in imported(layout, code=2)


@given(
    st.lists(
        st.tuples(
            st.integers(0, 15), st.integers(0, 15), st.sampled_from(["train", "val", "test"])
        ),
        min_size=1,
    ),
    st.booleans(),
)
def test_no_subject_or_copy_is_in_two_splits(frames, given_splits):
    subjects, seeds, given = zip(*frames, strict=True)
    joined = joined_subjects([*map(str, subjects)], [signature(scan(seed)) for seed in seeds])
    splits = splits_of(joined, given if given_splits else [None] * len(frames))
    for keys in (subjects, seeds):
        assert len(set(zip(keys, splits, strict=True))) == len(set(keys))


def test_near_copies_in_busi_are_found_and_other_patients_are_kept_apart(real_data):
    def joined(name):
        samples = open_dataset(real_data / name).samples
        signatures = [signature(sample.load().frame) for sample in samples]
        return len(samples) - len(set(joined_subjects([s.name for s in samples], signatures)))

    assert joined("busi") > 80
    assert joined("breast") == joined("hc18") == 0
