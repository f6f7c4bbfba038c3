"""`ustk report`: one page from the results of several devices."""

import json
import shutil
from base64 import b64decode
from functools import partial
from html.parser import HTMLParser
from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import run_ustk, ustk_json
from PIL import Image

from ustk import BadInput
from ustk.data.dataset import open_dataset
from ustk.parity.limits import Limits
from ustk.parity.report import TILE

MARKUP = "<script>alert(1)</script>\"'$\\x$"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.sources, self.text = [], [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.sources += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data

    def pictures(self, kind):
        start = f"data:image/{kind};base64,"
        return [b64decode(s.removeprefix(start)) for s in self.sources if s.startswith(start)]


@pytest.fixture
def report(tmp_path):
    def report(*words, code=0):
        result = run_ustk("report", *words, "-o", tmp_path / "page.html", code=code)
        return result.stderr if code else Page(tmp_path / "page.html")

    return report


def saved(path, document):
    path.write_text(json.dumps(document))
    return path


def test_results_of_two_devices_join_their_bundles(export_toy, report, tmp_path, no_hardware):
    export_toy = partial(export_toy, pictures=True)
    passed, _ = export_toy(), export_toy("tensorrt", "fp32")
    export_toy("openvino", limits=Limits(mask_dice=1))
    [timing] = ustk_json("bench", passed.bundle, "--frames", 3)
    files = [
        saved(tmp_path / "bench.json", [timing, timing | {"device": MARKUP, "p50_ms": 77.0}]),
        saved(tmp_path / "verify.json", ustk_json("verify", passed.bundle) | {"device": "Probe"}),
    ]
    moved = shutil.move(tmp_path / "bundles", tmp_path / "moved")
    page = report(moved, *files)
    assert "3 bundles, of which 1 failed" in page.text
    for words in ("simulated", "77.00 ms", MARKUP, "Probe", "patient data", "Not a medical device"):
        assert words in page.text
    assert page.tags.count("details") == 3
    assert "script" not in page.tags
    assert all(source.startswith("data:") for source in page.sources)
    overview, chart = page.pictures("svg+xml")
    assert "Error ÷ default limit" in "".join(ElementTree.fromstring(overview).itertext())
    assert MARKUP in "".join(ElementTree.fromstring(chart).itertext())

    tiles = [np.asarray(Image.open(BytesIO(jpeg)), int) for jpeg in page.pictures("jpeg")]
    assert len(tiles) == 3 * 5 * 3
    reference, actual, difference = tiles[:3]  # of the failure, which comes first
    assert reference.shape == (TILE, TILE, 3)
    assert np.abs(reference - actual).max() > 100
    assert (difference[..., 0] - difference[..., 1]).max() > 150

    without = report(*moved.iterdir(), *files, "--no-pictures")
    assert (without.pictures("jpeg"), "patient data" in without.text) == ([], False)
    assert without.tags.count("details") == 3


def test_pictures_are_those_of_their_own_run(export_toy, report, tmp_path):
    earlier = saved(tmp_path / "earlier.json", [export_toy(pictures=True).model_dump()])
    assert report(earlier).pictures("jpeg")
    [sheet] = (tmp_path / "bundles").glob("*.worst.png")
    with pytest.raises(BadInput, match="holds no"):  # and so is never gated as a frame
        open_dataset(sheet.parent)
    Image.new("RGB", Image.open(sheet).size).save(sheet)
    assert not report(earlier).pictures("jpeg")
    assert export_toy().pictures is None
    assert not sheet.exists()


def test_a_bundle_alone_and_a_score_are_results(toy_bundle, blobs, report, tmp_path):
    score = ustk_json("eval", toy_bundle, "--data", blobs)
    page = report(toy_bundle, saved(tmp_path / "eval.json", score))
    assert "mask_dice" in page.text
    assert f"{score['dice']:.3f}" in page.text


def test_bad_input_is_named_and_nothing_is_lost(toy_bundle, report, tmp_path):
    for text in ("{", "[]", '{"a": 1}', '{"p50_ms": -1}', "[" * 10**5, " " * (17 << 20)):
        (tmp_path / "odd.json").write_text(text)
        assert "odd.json" in report(toy_bundle, tmp_path / "odd.json", code=2)
    assert "absent.json" in report(tmp_path / "absent.json", code=2)
    (tmp_path / "page.html").write_text("<p>My own page</p>")
    assert "page.html exists" in report(toy_bundle, code=2)
    (tmp_path / "link.html").symlink_to(tmp_path / "elsewhere")
    assert (
        "plain file" in run_ustk("report", toy_bundle, "-o", tmp_path / "link.html", code=2).stderr
    )
    inside = run_ustk("report", toy_bundle, "-o", toy_bundle / "page.html", code=2)
    assert "inside the bundle" in inside.stderr
