"""Numeric columns as labels."""

import numpy as np
import pytest
from PIL import Image

from ustk import BadInput
from ustk.data.dataset import open_dataset
from ustk.data.values import with_values
from ustk.data.variants import with_variants


def labelled(folder, cells, names=("Weight (g)",)):
    for index in range(len(cells)):
        Image.new("L", (8, 8)).save(folder / f"{index}.png")
    rows = (f"{index}.png;{cell};{index}" for index, cell in enumerate(cells))
    (folder / "labels.csv").write_text("\n".join(["Image;WEIGHT [g];age", *rows]))
    return with_values(open_dataset(folder), names)


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1.5", "\N{MINUS SIGN}2", "3e2"], [1.5, -2, 300]),
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1.234", "12"], [1.234, 12]),
    ],
)
def test_numbers_are_read_with_their_range(cells, numbers, tmp_path):
    values = [sample.load().values for sample in labelled(tmp_path, cells).samples]
    assert [each.truths.item() for each in values] == numbers
    assert values[0].ranges == np.ptp(numbers)


@pytest.mark.parametrize(
    "cells",
    [
        ["987", "1,234"],
        ["987", "1.234"],
        ["9.5", "1,234"],
        ["9,5", "1.234"],
        ["1", "12 g"],
        ["1", "inf"],
    ],
)
def test_an_unclear_number_is_refused_by_line(cells, tmp_path):
    with pytest.raises(BadInput, match=f"line 3: weight_g is '{cells[1]}'"):
        labelled(tmp_path, cells)


def test_a_value_may_be_missing(tmp_path):
    dataset = labelled(tmp_path, ["1", "", "N/A"], ("weight g", "age"))
    assert [np.isnan(s.values.truths).tolist() for s in dataset.samples[1:]] == [[True, False]] * 2
    with pytest.raises(BadInput, match=r"line 3: 1\.png has no value.*the columns weight_g"):
        labelled(tmp_path, ["1", "", "N/A"]).split("all", labelled=True)
    assert not any(sample.labelled for sample in labelled(tmp_path, ["1"], ("depth",)).samples)


def test_one_wild_cell_does_not_stretch_the_range(tmp_path):
    assert labelled(tmp_path, [*range(1, 50), 99999]).samples[0].values.ranges == 49 - 2


def test_a_missing_column_is_named(tmp_path, capsys):
    assert labelled(tmp_path, ["1"], ("age", "wieght")).samples[0].labelled
    assert "no column wieght" in capsys.readouterr().err


def test_a_flipped_frame_has_no_true_value(tmp_path):
    first, variant = with_variants(labelled(tmp_path, ["1"]).samples, 2)
    assert first.values and not variant.values
