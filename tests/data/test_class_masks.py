"""Masks of several classes, as people save them."""

import csv

import numpy as np
import pytest
from PIL import Image

from ustk import BadInput
from ustk.data.class_masks import classes_to_learn, voc_colour, with_class_masks
from ustk.data.dataset import open_dataset
from ustk.data.samples import UNKNOWN

NAMES = ("background", "nerve", "vessel")
INKS = np.array([(0, 0, 0), (255, 0, 0), (0, 255, 0)], np.uint8)


def truth(index):
    """The first has both classes, the next two have one each, and the last has none."""
    label = np.zeros((48, 64), np.uint8)
    label[8:24, 8:24] = index in (0, 1)
    label[16:40, 32:56] = 2 * (index in (0, 2))
    return label


def paletted(label, inks=INKS):
    picture = Image.fromarray(label)
    picture.putpalette(np.asarray(inks, np.uint8).tobytes())
    return picture


def optimised(label, inks):
    """With only the colours that it uses, in another order, as a PNG optimiser leaves it."""
    used, places = np.unique(2 - label, return_inverse=True)
    return paletted(places.reshape(label.shape).astype(np.uint8), inks[2 - used])


def painted(label, inks=INKS):
    return Image.fromarray(np.array(inks, np.uint8)[label])


def smoothed(picture):
    return picture.resize((200, 150), Image.BILINEAR).resize(picture.size, Image.BILINEAR)


def written(folder, draw, value="", suffix="png"):
    with (folder / "labels.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["image", "mask", "mask_value"])
        for index in range(4):
            Image.new("L", (64, 48), 90).save(folder / f"{index}.png")
            draw(truth(index)).save(folder / f"mask{index}.{suffix}")
            table.writerow([f"{index}.png", f"mask{index}.{suffix}", value])
    return open_dataset(folder)


def labels(dataset, names=NAMES):
    return np.array([sample.load().label for sample in with_class_masks(dataset, names).samples])


TRUTHS = np.array([truth(index) for index in range(4)])
GREYS, RED_GREEN = (0, 128, 255), "#FF0000, #00ff00"
OVERLAY = [(9, 9, 9, 0), (255, 0, 0, 128), (0, 255, 0, 128)]
FORMS = {
    "numbers": (Image.fromarray, ""),
    "16-bit": (lambda label: Image.fromarray(label.astype(np.uint16)), ""),
    "numbers in RGB": (lambda label: Image.fromarray(label).convert("RGB"), ""),
    "palette": (paletted, ""),
    "black palette": (lambda label: paletted(label, np.zeros((3, 3))), ""),
    "optimised numbers": (lambda label: optimised(label, np.arange(3).repeat(3).reshape(3, 3)), ""),
    "optimised colours": (lambda label: optimised(label, INKS), RED_GREEN),
    "greys": (lambda label: painted(label, GREYS), ""),
    "VOC": (lambda label: painted(label, [*map(voc_colour, range(3))]), ""),
    "colours": (painted, RED_GREEN),
    "on white": (lambda label: painted(label, [(255,) * 3, *INKS[1:]]), f"#ffffff {RED_GREEN}"),
    "transparent": (lambda label: painted(label, OVERLAY), RED_GREEN),
    "other numbers": (lambda label: painted(label, (0, 7, 4)), "7; 4"),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_labels(form, tmp_path):
    assert np.array_equal(labels(written(tmp_path, *FORMS[form])), TRUTHS)


@pytest.mark.parametrize(
    ("draw", "value", "suffix"),
    [
        (lambda label: smoothed(painted(label, GREYS)), "", "png"),
        (lambda label: smoothed(painted(label)), RED_GREEN, "png"),
        (lambda label: painted(np.roll(label, 3, (0, 1)), GREYS), "", "jpg"),
        (lambda label: painted(np.roll(label, 3, (0, 1))), RED_GREEN, "jpg"),
    ],
)
def test_a_soft_edge_is_not_the_class_between(draw, value, suffix, tmp_path):
    found = labels(written(tmp_path, draw, value, suffix))
    expected = np.roll(TRUTHS, 3 * (suffix == "jpg"), (1, 2))
    assert np.mean(found == expected) > 0.99
    assert [set(each.ravel()) for each in found] == [set(each.ravel()) for each in TRUTHS]


def test_a_volume_has_a_mask_of_each_slice(tmp_path):
    sitk = pytest.importorskip("SimpleITK")
    sitk.WriteImage(sitk.GetImageFromArray(TRUTHS * 40 + 9), tmp_path / "scan.nii.gz")
    sitk.WriteImage(sitk.GetImageFromArray(TRUTHS.astype(np.float32)), tmp_path / "seg.nii.gz")
    (tmp_path / "labels.csv").write_text("image,mask\nscan.nii.gz,seg.nii.gz")
    examples = [s.load() for s in with_class_masks(open_dataset(tmp_path), NAMES).samples]
    assert [each.label.max() for each in examples] == [2, 1, 2, 0]
    assert all(np.array_equal(each.label * 40 + 9, each.frame) for each in examples)


def test_255_among_numbers_is_untraced(tmp_path):
    def draw(label):
        label[:, :4] = 255
        return Image.fromarray(label)

    dataset = written(tmp_path, draw)
    assert classes_to_learn(dataset, ()) == ("background", "1", "2")
    found = labels(dataset)
    assert (found[..., :4] == UNKNOWN).all() and np.array_equal(found[..., 4:], TRUTHS[..., 4:])


def test_a_mask_value_joins_classes_and_leaves_others_out(tmp_path):
    both = labels(written(tmp_path, Image.fromarray, "1 + 2, 9"))
    assert np.array_equal(both, TRUTHS > 0)
    one = labels(written(tmp_path, Image.fromarray, "2"), NAMES[:2])
    assert np.array_equal(one, TRUTHS == 2)


@pytest.mark.parametrize(
    ("draw", "value", "cause"),
    [
        (painted, "", "#00ff00 #ff0000 on 0, which does not say which is which of nerve, vessel"),
        (lambda label: optimised(label, INKS), "", "does not say which"),
        (lambda label: painted(label, (0, 1, 4)), "", "hold 1 4 on 0"),
        (lambda label: painted(label, (0, 255, 255)), "", "hold 255 on 0"),
        (painted, "#ff0000", "for each class in turn: nerve, vessel"),
        (painted, "#ff0000 #00fe00", "no mask holds #00fe00. They hold #00ff00"),
        (Image.fromarray, "1 1", "two classes one value"),
        (painted, "red green", "has the mask_value 'red"),
    ],
)
def test_what_is_ambiguous_is_refused(draw, value, cause, tmp_path):
    with pytest.raises(BadInput, match=cause):
        labels(written(tmp_path, draw, value))


@pytest.mark.parametrize("inks", [(0, 1, 2), (0, 1, 4), GREYS, INKS[[0, 2, 1]]], ids=str)
def test_training_names_classes_so_that_they_are_read_back(inks, tmp_path):
    dataset = written(tmp_path, lambda label: painted(label, inks))
    assert np.array_equal(labels(dataset, classes_to_learn(dataset, ())), TRUTHS)


def test_training_takes_names_with_or_without_the_background(tmp_path):
    dataset = written(tmp_path, Image.fromarray)
    assert classes_to_learn(dataset, NAMES[1:]) == classes_to_learn(dataset, NAMES) == NAMES
    assert classes_to_learn(dataset, ("other", "a", "b")) == ("other", "a", "b")


def test_masks_of_one_structure_stay_so(tmp_path):
    assert not classes_to_learn(written(tmp_path, Image.fromarray, "1 2"), ())
    # As BUS-UCLM's are, where the colour is the diagnosis.
    one_each = written(tmp_path, lambda label: painted((label > 0) * label.max()))
    assert not classes_to_learn(one_each, ())


@pytest.mark.parametrize("name", ["psfhs", "nerve"])
def test_the_real_sets(name, real_data):
    dataset = open_dataset(real_data / name)
    dataset = type(dataset)(dataset.folder, dataset.samples[:20])
    assert classes_to_learn(dataset, ()) == ("background", "1", "2")
    for sample in with_class_masks(dataset, NAMES).samples:
        assert np.array_equal(sample.load().label, Image.open(sample.mask))
