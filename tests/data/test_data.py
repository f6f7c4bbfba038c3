import csv
import re
from collections import Counter

import numpy as np
import pytest
import toys
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook
from PIL import Image

from ustk import BadInput
from ustk.data.dataset import open_dataset
from ustk.data.frames import read_frame
from ustk.data.samples import UNKNOWN
from ustk.data.splits import SHARES, divide
from ustk.data.table import read_table
from ustk.data.variants import with_variants

FRAME = np.random.default_rng(0).integers(0, 256, (20, 30), dtype=np.uint8)
MASK = FRAME > 128
CLEAN = """\
image,mask,split,subject,spacing_mm
x/a.png,x/m.png,val,p1,0.25
x/b.png,x/m.png,test,p2,1.5
"""


@pytest.fixture
def labelled(tmp_path):
    (tmp_path / "x").mkdir()
    for name, pixels in [("a", FRAME), ("b", FRAME), ("m", MASK), ("small", MASK[:5])]:
        Image.fromarray(pixels).save(tmp_path / f"x/{name}.png")

    def read(text, encoding="utf-8"):
        (tmp_path / "labels.csv").write_bytes(text.encode(encoding))
        return open_dataset(tmp_path).samples

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace("0.25", "0,25").replace("1.5", "1,5"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , ").replace("/", "\\"),
        CLEAN.replace("image", "Image").replace("spacing_mm", "Spacing (mm)").replace("val", "VAL"),
        "Study 4, images and masks\n\n" + CLEAN.replace("\n", "\n,,,,\n\n"),
    ],
)
def test_tables_as_people_save_them(labelled, text):
    rows = [(s.name, s.mask.name, s.split, s.subject, s.spacing_mm) for s in labelled(text)]
    assert rows == [
        ("x/a.png", "m.png", "val", "p1", 0.25),
        ("x/b.png", "m.png", "test", "p2", 1.5),
    ]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("image", "file", "no column named 'image'"),
        ("subject", "Mask", "two columns named 'mask'"),
        ("b.png", "c.png", "line 3: the image 'x/c.png' is not a file"),
        ("b.png", "a.png", "line 3: x/a.png is listed already"),
        ("p2", "P1", "line 3: subject 'p1' is in test, but also in val"),
        ("test", "holdout", "line 3: the split is 'holdout'"),
        ("test", "", "line 3: give every row a split"),
        ("1.5", "1,5", "line 3: more cells than the header"),
        ("1.5", "wide", "line 3: spacing_mm is 'wide'"),
        ("1.5", "-1", "line 3: spacing_mm is -1"),
        ("m.png,test", "small.png,test", "line 3: the mask is 30x5"),
    ],
)
def test_a_bad_table_names_the_row_and_cause(labelled, old, new, cause):
    with pytest.raises(BadInput, match=re.escape(cause)):
        [sample.load() for sample in labelled(CLEAN.replace(old, new))]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_excels_encodings(labelled, tmp_path, encoding):
    (tmp_path / "x/a.png").rename(tmp_path / "x/Müller\u2019s €.png")
    first, _ = labelled(
        CLEAN.replace("a.png", "Müller\u2019s €.png").replace("p1", "Zoë"), encoding
    )
    assert (first.image.is_file(), first.subject) == (True, "zoë")


def test_a_workbook_is_read_as_its_csv_is(labelled, tmp_path):
    expected = [(s.name, s.split, s.subject, s.spacing_mm) for s in labelled(CLEAN)]
    (tmp_path / "labels.csv").unlink()
    (book := Workbook()).active.append(["Notes"])
    sheet = book.create_sheet()
    for line in (["Study 4"], [], ["Image", "Split", "Patient ID", "Spacing (mm)"]):
        sheet.append(line)
    for line in (
        ["x/a.png", "val", "P1", 0.25, None, "a note"],
        [],
        ["x/b.png", "test", "p2", 1.5],
    ):
        sheet.append(line)
    book.save(path := tmp_path / "Labels.XLSX")
    samples = open_dataset(tmp_path).samples
    assert [(s.name, s.split, s.subject, s.spacing_mm) for s in samples] == expected

    path.write_bytes(path.read_bytes()[:-99])
    with pytest.raises(BadInput, match="XLSX cannot be read as a workbook"):
        open_dataset(tmp_path)
    path.rename(tmp_path / "labels.xls")
    with pytest.raises(BadInput, match="Save it as xlsx or CSV"):
        open_dataset(tmp_path)


@pytest.mark.parametrize("column", ["patient_id", "PatientID", "Patient", "Subject no."])
def test_a_patient_column_is_the_subject(labelled, column):
    assert [s.subject for s in labelled(CLEAN.replace("subject", column))] == ["p1", "p2"]
    with pytest.raises(BadInput, match="subject 'p 1' is in test, but also in val"):
        labelled(CLEAN.replace("subject", column).replace("p1", "p 1").replace("p2", "P\xa01"))


def test_untraced_columns_are_unknown(labelled):
    [sample] = labelled("image,mask,label_x0,label_x1\nx/a.png,x/m.png,4,9\n")
    assert np.flatnonzero((sample.load().label != UNKNOWN).all(axis=0)).tolist() == [*range(4, 10)]


@given(st.sets(st.text(), min_size=3, max_size=200))
def test_subjects_are_divided_50_20_30(subjects):
    counts = Counter(divide(subjects, SHARES).values())
    assert counts.total() == len(subjects)
    assert all(abs(counts[name] - share * len(subjects)) <= 1 for name, share in SHARES.items())


def test_a_plain_folder_keeps_each_clip_in_one_split(tmp_path):
    for clip in range(10):
        (tmp_path / f"clip{clip}").mkdir()
        for name in ("0.PNG", "1.jpg", "2.tif", "3.bmp", "._0.png"):
            Image.fromarray(toys.blob(clip)[0]).save(tmp_path / f"clip{clip}" / name)
    (tmp_path / "notes.txt").touch()
    dataset = open_dataset(tmp_path)
    assert len({(sample.image.parent, sample.split) for sample in dataset.samples}) == 10
    assert [len(dataset.split(name)) for name in SHARES] == [20, 8, 12]


@pytest.mark.parametrize(
    ("suffix", "mode"),
    [("png", "RGB"), ("png", "RGBA"), ("png", "P"), ("png", "LA"), ("bmp", "L"), ("tif", "L")],
)
def test_lossless_encodings_read_alike(tmp_path, suffix, mode):
    Image.fromarray(FRAME).convert(mode).save(tmp_path / f"a.{suffix}")
    assert np.array_equal(read_frame(tmp_path / f"a.{suffix}"), FRAME)


def test_exif_rotation_is_applied(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(FRAME)).save(tmp_path / "a.png", exif=exif)
    assert np.array_equal(read_frame(tmp_path / "a.png"), FRAME)


def test_an_oversized_picture_is_refused(tmp_path):
    Image.new("1", (8000, 8000)).save(tmp_path / "huge.png")
    with pytest.raises(BadInput, match=r"huge\.png is larger than the limit"):
        read_frame(tmp_path / "huge.png")


def test_variants_are_distinct_and_move_the_label_with_the_frame(tmp_path):
    examples = list(with_variants(open_dataset(toys.write_blobs(tmp_path, 10)).samples))
    assert len({example.frame.tobytes() for example in examples}) == len(examples) == 200
    assert sum(not example.variant for example in examples) == 10
    for example in examples:
        assert np.corrcoef(example.frame.ravel(), example.label.ravel())[0, 1] < -0.6


cells = (
    st.text(st.characters(codec="utf-8", exclude_categories=["Cc"]), min_size=1)
    .map(str.strip)
    .filter(bool)
)


@given(
    rows=st.lists(st.tuples(cells, st.floats(-1e6, 1e6)), max_size=5),
    delimiter=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig"]),
    decimal=st.sampled_from(".,"),
    above=st.sampled_from([[], [["Our study"], []]]),
    case=st.sampled_from([str.lower, str.upper, str.title]),
)
def test_any_table_reads_back_as_it_was_written(
    tmp_path_factory, rows, delimiter, encoding, decimal, above, case
):
    path = tmp_path_factory.getbasetemp() / "table.csv"
    with path.open("w", newline="", encoding=encoding) as file:
        lines = [
            line
            for name, value in rows
            for line in ([name, repr(value).replace(".", decimal)], ["", ""])
        ]
        csv.writer(file, delimiter=delimiter).writerows(
            [*above, map(case, ("image", "size")), *lines]
        )
    assert [(row.cells["image"], row.number("size")) for row in read_table(path, "image")] == rows


@given(st.binary(max_size=60) | st.text(',;"\n\r\\/\0 ax.png1-', max_size=60).map(str.encode))
def test_any_bytes_below_a_header_are_read_or_named(tmp_path_factory, content):
    (folder := tmp_path_factory.getbasetemp() / "any").mkdir(exist_ok=True)
    (folder / "a").touch()
    (folder / "labels.csv").write_bytes(b"image,spacing_mm,split,frame\n" + content)
    try:
        assert all(sample.image.is_file() for sample in open_dataset(folder).samples)
    except BadInput as error:
        assert "labels.csv" in str(error)
