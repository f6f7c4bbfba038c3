"""Every kind of file read in colour, and frames painted for a colour model that lacks them."""

import media
import numpy as np
import pytest
import toys
from PIL import Image
from pydicom import uid
from pydicom.pixels.processing import convert_color_space

from ustk.data.dataset import open_dataset
from ustk.data.frames import frame_at, open_clip
from ustk.data.readers.greys import has_colour, luminance
from ustk.data.variants import with_variants
from ustk.runtimes.manifest import Input

PALETTE = np.array([[220, 30, 30], [30, 60, 230], [20, 200, 60], [128, 128, 128]], np.uint8)
INDICES = np.array([[0, 1, 3], [2, 3, 3]], np.uint8).repeat(16, 0).repeat(16, 1)
RGB = PALETTE[INDICES]
YBR = convert_color_space(RGB, "RGB", "YBR_FULL")
COLOUR = Input(shape=(1, 3, 8, 8))


def picture(path, image):
    image.save(path)
    return path


WRITERS = {
    "a.png": lambda path: picture(path, Image.fromarray(RGB)),
    "a.gif": lambda path: picture(path, Image.fromarray(RGB).quantize(4)),
    "alpha.tif": lambda path: picture(path, Image.fromarray(RGB).convert("RGBA")),
    "rgb.dcm": lambda path: media.dicom(path, [RGB], "RGB"),
    "16.dcm": lambda path: media.dicom(path, [RGB.astype(np.uint16) * 257], "RGB"),
    "ybr.dcm": lambda path: media.dicom(path, [YBR], "YBR_FULL", uid.RLELossless),
    "jpeg.dcm": lambda path: media.dicom(path, [RGB], "YBR_FULL_422", uid.JPEGBaseline8Bit),
    "palette.dcm": lambda path: media.dicom(path, [INDICES], "PALETTE COLOR", palette=PALETTE),
    "yuv.mp4": lambda path: media.video(path, [RGB]),
    "rgb.mkv": lambda path: media.video(path, [RGB], "ffv1", "bgr0"),
    "turned.mp4": lambda path: media.video(path, [np.rot90(RGB, -1).copy()], rotation=90),
    "a.nrrd": lambda path: media.volume(path, RGB, vector=True),
}


@pytest.mark.parametrize("name", WRITERS)
def test_colour_is_read_as_rgb_only_when_asked_for(name, tmp_path):
    path, middles = WRITERS[name](tmp_path / name), np.s_[8::16, 8::16]
    [colour], [grey] = media.frames_of(path, colour=True), media.frames_of(path)
    assert colour[middles].astype(int) == pytest.approx(RGB[middles].astype(int), abs=3)
    assert grey[middles].astype(int) == pytest.approx(luminance(RGB)[middles].astype(int), abs=3)


def test_what_is_transparent_or_around_the_scan_is_black(tmp_path):
    clear = Image.fromarray(np.dstack([RGB, 255 * (INDICES == 0).astype(np.uint8)]))
    regions = {"SequenceOfUltrasoundRegions": [media.region(0, 0, 16, 16)]}
    screen = media.dicom(tmp_path / "a.dcm", [RGB], "RGB", **regions)
    for path in (picture(tmp_path / "a.png", clear), screen):
        assert np.array_equal(
            media.frames_of(path, colour=True)[0], RGB * (INDICES == 0)[..., None]
        )


def test_a_grey_video_has_no_colour(tmp_path):
    [frame] = media.frames_of(media.video(tmp_path / "a.mp4", [toys.blob(0)[0]]), colour=True)
    assert frame.ndim == 3
    assert not has_colour(frame)


def test_a_clip_that_was_just_read_in_grey_is_read_afresh_in_colour(tmp_path):
    path = media.dicom(tmp_path / "a.dcm", [RGB, RGB], "RGB")
    assert frame_at(open_clip(path), 0)[0].ndim == 2
    assert np.array_equal(frame_at(open_clip(path, colour=True), 1)[0], RGB)


@pytest.mark.parametrize(("coloured", "painted"), [(0, 4), (1, 3), (3, 0), (12, 0)])
def test_a_quarter_of_a_colour_models_frames_have_colour(coloured, painted, tmp_path):
    dataset = open_dataset(toys.write_blobs(tmp_path, 12))
    for sample in dataset.samples[:coloured]:
        picture(sample.image, Image.fromarray(RGB[:, :32]))
    examples = list(with_variants(dataset.read_by(COLOUR).samples, 12))
    assert sum(has_colour(example.frame) for example in examples) == coloured + painted
    if coloured:  # what is added is then the data's own
        added = [example.frame[:16, :16] for example in examples[12:]]
        assert all((corner == PALETTE[0]).all() for corner in added)
    assert all(example.variant and example.label is None for example in examples[12:])
    assert [example.frame.ndim for example in with_variants(dataset.samples, 12)] == [2] * 12
