"""Which files of a folder are frames, whose they are, and what is said of the rest."""

from pathlib import PurePath

import media
import pytest
import toys
from conftest import run_ustk
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pydicom import uid

from ustk.data.dataset import open_dataset
from ustk.data.listing import find_frames, subjects_of

FRAME, MASK = toys.blob(0)


def put(folder, pixels, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels).save(folder / name, "JPEG" if name.endswith("jpg") else "PNG")
    return sorted(folder / name for name in names)


def test_what_is_not_read_is_counted_by_kind_and_never_named(tmp_path, capsys):
    frames = put(tmp_path, FRAME, "a.png", "no-suffix")
    for name in ("Ann Lee.txt", "b.TXT", "scans.zip", "Lee.Annabel", ".secret.png", ".DS_Store"):
        (tmp_path / name).write_text("some words\n" * 99)
    media.dicom(tmp_path / "DICOMDIR", [FRAME], SOPClassUID=uid.MediaStorageDirectoryStorage)
    assert find_frames(tmp_path) == frames
    assert capsys.readouterr().err == (
        "Did not read 6 files of the folder: "
        ".txt (2), hidden (1), DICOM with no picture (1), other kinds (1), .zip (1)\n"
    )
    (tmp_path / "labels.csv").write_text("image\na.png\n")
    open_dataset(tmp_path)
    assert "7 files of the folder, which labels.csv does not list" in capsys.readouterr().err


def test_a_linked_folder_is_read_once(tmp_path):
    put(tmp_path, FRAME, "elsewhere/a.png", "in/b.png")
    (tmp_path / "in/link").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "in/loop").symlink_to(tmp_path / "in")
    assert [path.name for path in find_frames(tmp_path / "in")] == ["b.png", "a.png"]


def test_masks_are_never_frames_and_frames_are_never_masks(tmp_path, capsys):
    frames = put(
        tmp_path, FRAME, "a (1).png", "1_HC.png", "1_HC_zoomed.png", "c.jpg", "with mask/b.png"
    )
    masks = ("a (1)_mask_1.png", "1_HC_Annotation.png", "1_HC-tumor.jpg", "GT/a.png", "bMask.png")
    put(tmp_path, 255 * MASK.astype("uint8"), *masks)
    put(tmp_path, 0 * FRAME, "train_label/empty.png", "c.png", "cm.png")
    media.volume(tmp_path / "p_gt.nii.gz", [MASK.astype("uint8")] * 2)
    assert find_frames(tmp_path) == frames
    assert "masks (9)" in capsys.readouterr().err


def test_results_are_never_frames(toy_bundle, tmp_path):
    frames = put(folder := tmp_path / "in", FRAME, "a.png")
    frames.append(media.video(folder / "b.avi", [FRAME] * 2))
    for options in ([], ["--video"]):
        run_ustk("run", toy_bundle, folder, "-o", folder / "results", *options)
        assert find_frames(folder) == frames
    (folder / "results/results.jsonl").unlink()
    assert find_frames(folder) == frames


@given(
    above=st.sampled_from(["", "images/", "benign/ malignant/", "train/benign/ test/normal/"]),
    patient=st.sampled_from(["patient{}", "P_0{}", "Lee {}"]),
    visits=st.sampled_from(["visit1/ visit2/", "2024-01-05/ 2024-03-09/", "v1/left/ v1/right/"]),
    count=st.integers(2, 8),
)
def test_a_patients_folder_is_one_subject(above, patient, visits, count):
    places = [(a, n, v) for a in above.split(" ") for n in range(count) for v in visits.split()]
    names = [PurePath(f"{a}{patient.format(n)}/{v}0.png") for a, n, v in places]
    subjects = subjects_of(names)
    pairs = {(n, subject) for (_, n, _), subject in zip(places, subjects, strict=True)}
    assert len(pairs) == len(set(subjects)) == count


@pytest.mark.parametrize("classes", [("benign", "malignant"), ("0", "1", "2")])
def test_a_few_folders_of_frames_are_classes(classes):
    names = [PurePath(name, f"{index}.png") for name in classes for index in range(9)]
    assert subjects_of(names) == [name.as_posix() for name in names]


def test_a_table_with_no_subjects_takes_them_from_its_folders(tmp_path):
    names = [f"patient{n}/visit{visit}/a.png" for n in range(3) for visit in range(2)]
    for seed, name in enumerate(names):
        put(tmp_path, toys.blob(seed)[0], name)
    (tmp_path / "labels.csv").write_text("\n".join(["image", *names]))
    assert [s.subject for s in open_dataset(tmp_path).samples] == [name[:8] for name in names]
