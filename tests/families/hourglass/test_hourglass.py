"""The landmark detector's decoding, augmentation, labels and scoring."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from ustk import BadInput
from ustk.data.dataset import open_dataset
from ustk.data.landmarks import LAMINAE, landmark_names, mirror_order, with_landmarks
from ustk.data.samples import Example
from ustk.families.evidential import Evidence
from ustk.families.hourglass.decode import Decode
from ustk.families.hourglass.family import augmented, heatmaps
from ustk.families.hourglass.networks import PaperHourglass
from ustk.runtimes.manifest import Input
from ustk.tasks.landmarks import LandmarkTask, tally

FRAME = 255 * torch.rand(1, 1, 16, 16, generator=torch.Generator().manual_seed(0))
NAN = (np.nan, np.nan)


def head_for(points, paper=True):
    heat = heatmaps(torch.tensor([points], dtype=torch.float32))
    raw = 3 + torch.rand(1, 3 * len(points), 64, 64)
    return torch.cat([heat if paper else heat.logit(1e-6), raw], dim=1)


def test_the_paper_size_has_the_papers_parameters():
    with torch.device("meta"):
        network = PaperHourglass(4).eval()
        assert network(torch.zeros(1, 1, 256, 256)).shape == (1, 16, 64, 64)
    assert sum(parameter.numel() for parameter in network.parameters()) == 6_561_056


@pytest.mark.parametrize("paper", [True, False])
@given(x=st.floats(12, 240), y=st.floats(12, 240))
def test_decoding_is_finer_than_a_cell(paper, x, y):
    decode = Decode(1, paper=paper, paired=False)
    points, present, _, accepted = decode(head_for([(x, y), NAN], paper), FRAME)
    assert points[0].flatten().tolist() == pytest.approx([x, y, 0, 0], abs=0.25)
    assert (present.tolist(), accepted) == ([[1, 0]], 1)


def test_a_second_peak_does_not_pull_the_point():
    head = torch.maximum(head_for([(40, 40)]), head_for([(200, 120)]))
    assert Decode(1, paper=True, paired=False)(head, FRAME)[0].tolist() == [
        [pytest.approx([200, 120])]
    ]


def test_the_papers_score_is_the_mean_at_the_detected_cells():
    head = head_for([(40, 80), (60, 80), (120, 8), NAN])
    variance = Evidence.from_raw(head[:, 4:]).uncertainty[0]
    _, present, uncertainty, _ = Decode(1, paper=True, paired=True)(head, FRAME)
    assert present.tolist() == [[1, 1, 0, 0]]
    torch.testing.assert_close(uncertainty[0], (variance[0, 20, 10] + variance[1, 20, 15]) / 2)


@pytest.mark.parametrize("paper", [True, False])
@pytest.mark.parametrize("fault", ["nothing found", "blank", "not finite"])
def test_it_fails_closed(paper, fault):
    head = head_for([NAN if fault == "nothing found" else (40, 40)], paper)
    head[0, -1, 0, 0] = torch.nan if fault == "not finite" else 0
    outputs = Decode(1, paper=paper, paired=False)(head, FRAME * (fault != "blank"))
    assert [output.sum() for output in outputs] == [0, 0, 1, 0]


def test_augmentation_moves_each_point_with_its_frame(monkeypatch):
    monkeypatch.setattr("ustk.training.augmentation.NO_CONTACT_SHARE", 0)
    frame = np.zeros((300, 400), np.uint8)
    frame[146:155, 126:135] = frame[166:175, 266:275] = 255
    example = Example("", "", frame, points=np.array([(130, 150), (270, 170)]))
    torch.manual_seed(0)
    frames, points = augmented(("left", "right"), [example] * 16, torch.device("cpu"))
    x, y = points.round().long().unbind(2)
    assert (frames[torch.arange(16)[:, None], 0, y, x] > 200).all()
    assert (x[:, 0] < x[:, 1]).all()
    assert 0 < (y[:, 0] < y[:, 1]).sum() < 16


@pytest.mark.parametrize(
    ("names", "order"),
    [
        (LAMINAE, [3, 2, 1, 0]),
        (("left", "top", "right", "bottom"), [2, 1, 0, 3]),
        (("a", "b"), None),
        (("left", "cleft"), None),
    ],
)
def test_a_mirror_is_used_only_where_names_explain_it(names, order):
    assert mirror_order(names) == order


def test_scoring_is_the_papers():
    truth = np.array([(0, 0), (0, 0), (0, 0), NAN, NAN])
    found = np.array([(6, 8), (0, 11), NAN, (5, 5), NAN])  # hit, far, missed, spurious, neither
    facts = tally(found, truth)
    summary = LandmarkTask(Input(shape=(1, 1, 256, 256)), {}).summarise([facts])
    assert facts["score"] == 2 / (2 + 2 + 1)
    assert summary == {
        "accuracy": 2 / 5,
        "precision": 1 / 3,
        "recall": 1 / 2,
        "mean_error_px": (10 + 11 + 20 + 10) / 5,
        "mean_error_mm": None,
        "found_error_px": 10.5,
    }


def read(tmp_path, table):
    Image.new("L", (20, 10)).save(tmp_path / "a.png")
    (tmp_path / "labels.csv").write_text(table)
    dataset = open_dataset(tmp_path)
    return with_landmarks(dataset, sorted(landmark_names(dataset))).samples[0].load().points


def test_landmarks_are_read_as_a_spreadsheet_saves_them(tmp_path):
    points = read(tmp_path, "Our study\nImage;Tip Y;Base X;Tip X;Base Y\n\na.png;2,5;;7;\n")
    np.testing.assert_array_equal(points, [NAN, (7, 2.5)])


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ("3,", "give both tip_x and tip_y"),
        ("3,up", "not a number"),
        ("3,15", "outside the 20x10"),
        ("-1,-1", "outside"),
        ("0,0", "empty if it is absent"),
    ],
)
def test_a_wrong_landmark_names_its_row(tmp_path, cells, cause):
    with pytest.raises(BadInput, match=f"line 2: .*{cause}"):
        read(tmp_path, f"image,tip_x,tip_y\na.png,{cells}\n")
