"""Near-copies count once, and never lie in two splits that ustk dealt."""

from io import BytesIO

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from ustk.data.copies import joined_subjects, originals, signature
from ustk.data.dataset import open_dataset
from ustk.phantoms.synth import phantom


def compressed(frame):
    Image.fromarray(frame).save(file := BytesIO(), "JPEG", quality=50)
    return np.asarray(Image.open(file))


CHANGES = [
    compressed,
    lambda frame: frame // 2,
    lambda frame: frame[:, ::-1],
    lambda frame: np.roll(frame, 1, axis=0),
    lambda frame: np.asarray(Image.fromarray(frame).resize((500, 500))),
    lambda frame: np.random.default_rng(0).normal(frame, 3).clip(0, 255).astype(np.uint8),
]


@pytest.fixture(scope="module")
def scans():
    return [phantom("lesion", (9, seed))[0] for seed in range(12)]


def test_a_copy_is_found_however_it_was_saved(scans):
    copies = [change(scan) for change, scan in zip(CHANGES, scans, strict=False)]
    found = originals([signature(frame) for frame in (*scans, *copies)])
    assert found == [*range(len(scans)), *range(len(CHANGES))]


@pytest.mark.parametrize("table", [False, True])
def test_no_copy_lies_in_another_split(scans, tmp_path, table):
    for number, scan in enumerate(scans):
        Image.fromarray(scan).save(tmp_path / f"{number}-a.png")
        Image.fromarray(CHANGES[number % len(CHANGES)](scan)).save(tmp_path / f"{number}-b.png")
    if table:
        rows = [f"{path.name},{path.stem}" for path in tmp_path.iterdir()]
        (tmp_path / "labels.csv").write_text("\n".join(["image,subject", *rows]))
    samples = open_dataset(tmp_path).samples
    splits = {(sample.name.partition("-")[0], sample.split) for sample in samples}
    assert len(splits) == len(scans) and len({split for _, split in splits}) == 3


@given(st.lists(st.tuples(st.sampled_from("abcdef"), st.integers(0, 5)), min_size=1))
def test_a_subject_or_a_picture_is_never_parted(frames):
    pictures = np.random.default_rng(0).integers(255, size=(6, 26, 26), dtype=np.uint8)
    joined = joined_subjects([s for s, _ in frames], [signature(pictures[p]) for _, p in frames])
    for part in (0, 1):
        names = {frame[part] for frame in frames}
        assert len({(f[part], j) for f, j in zip(frames, joined, strict=True)}) == len(names)
