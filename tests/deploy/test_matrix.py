"""`ustk check` and its ustk.toml, and `bench --baseline`."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import run_ustk, ustk_json
from hypothesis import given
from hypothesis import strategies as st

from ustk import BadInput
from ustk.deploy.matrix import read_matrix
from ustk.parity.report import Unfinished
from ustk.reporting.summary import write_summary

CLEAN = 'targets = ["onnx"]\nprecisions = ["int8"]\ndata = "my/frames"\nmodels = ["lesion"]\n'


def matrix(folder, text):
    (path := folder / "ustk.toml").write_bytes(text.encode() if isinstance(text, str) else text)
    return read_matrix(path)


def test_one_failure_stops_no_other_cell(tmp_path, few_frames, no_hardware):
    (tmp_path / "ustk.toml").write_text("""
        targets = ["onnx"]
        precisions = ["fp32"]
        [[models]]
        name = "carotid"
        targets = ["tensorrt"]
        device = "cuda"
        [[models]]
        name = "carotid"
        precisions = ["fp16", "fp32"]
        limits = { mask_dice = 1 }
        """)
    stopped, missed, passed = ustk_json("check", tmp_path / "ustk.toml", code=3)
    assert ("TensorRT" in stopped["error"], missed["passed"], passed["passed"]) == (1, 0, 1)
    output = tmp_path / "bundles"
    assert [path.name for path in output.iterdir() if path.is_dir()] == ["carotid-onnx-fp32"]
    suites = ElementTree.parse(output / "junit.xml").findall("testsuite")
    assert [bool(s.findall("*/error") + s.findall("*/failure")) for s in suites] == [1, 1, 0]
    title, _, _, _, *rows = (output / "summary.md").read_text().splitlines()
    assert title.endswith("1 of 3 passed, 1 with caveats")
    verdicts = [row.split(" | ")[3].partition("<br>")[0] for row in rows[:3]]
    assert verdicts == ["**ERROR**", "**FAILED**", "**passed with caveats**"]

    (output / "summary.md").write_text("My own notes")
    assert "summary.md exists" in run_ustk("check", tmp_path / "ustk.toml", code=2).stderr


def test_a_model_takes_the_defaults_that_suit_it(tmp_path):
    lesion, aligner = matrix(
        tmp_path,
        """targets = ["onnx", "coreml"]
        steps = 2
        limits = { flips = 0.01, mask_dice = 0.99 }
        models = ["lesion", { name = "tisa-lesion", limits = { flips = 0.05 }, data = "d" }]""",
    )
    assert lesion.cells == [("onnx", "auto"), ("coreml", "auto")]
    assert (lesion.options.of_family("segmenter"), lesion.data) == ({}, None)
    assert (aligner.options.of_family("tisa"), aligner.data) == ({"steps": 2}, tmp_path / "d")
    assert (aligner.settings.limits["flips"], aligner.settings.limits["mask_dice"]) == (0.05, 0.99)
    assert len(read_matrix(Path(__file__).parents[2] / "examples/ustk.toml")) == 2


@pytest.mark.parametrize(
    "typed",
    [
        "\ufeff# Ours\r\n\r\n" + CLEAN.replace("\n", "\r\n"),
        "Target = 'ONNX'\nPRECISION = 'INT8'\nData = 'my\\frames'\n[[Model]]\nName = 'Lesion'",
    ],
)
def test_it_reads_alike_however_it_is_typed(tmp_path, typed):
    assert matrix(tmp_path, typed) == matrix(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "names no model"),
        ('models = ["lesion"]', "targets: Field required"),
        (CLEAN + "limts = {}", "limts"),
        (CLEAN + "[limits]\ndice = 0.9", "no limit 'dice'"),
        (CLEAN + "[limits]\nflips = 0,1", "line 6"),
        (CLEAN + "Target = 'onnx'", "given twice"),
        (CLEAN.replace("onnx", "tflite"), "no target 'tflite'"),
        (CLEAN.replace('"lesion"', '"lesion", "lesion"'), "model 2: it would overwrite"),
        (CLEAN.replace('"lesion"', '{ name = "lesion", steps = 2 }'), "is for aligners"),
        (CLEAN.encode("utf-16"), "utf-8"),
        pytest.param("#" * (2 << 20), "limit of 1 MiB", id="large"),
    ],
)
def test_a_mistake_names_the_file_and_the_cause(tmp_path, text, cause):
    with pytest.raises(BadInput, match=f"ustk.toml.*{cause}"):
        matrix(tmp_path, text)


@given(st.text())
def test_any_words_stay_text_in_one_cell_of_the_summary(tmp_path_factory, words):
    path = tmp_path_factory.getbasetemp() / "summary.md"
    name = f"<img src=x>|[a](b)`{words}"
    stopped = Unfinished(model=name, target="onnx", precision="int8", error=name, exit_code=2)
    write_summary([stopped], path)
    markdown = pytest.importorskip("markdown_it").MarkdownIt().enable("table")
    page = markdown.render(path.read_text(encoding="utf-8"))
    assert (page.count("<td>"), page.count("<code>"), page.count("<img")) == (7, 2, 0)


@pytest.fixture
def bench(toy_bundle, tmp_path, monkeypatch):
    """The command, with a clock that reads the times it is given, against a baseline of 1 ms."""
    [result] = ustk_json("bench", toy_bundle, "--frames", 1)
    baseline = tmp_path / "baseline.json"
    baseline.write_text(json.dumps([result | {"p50_ms": 1}]), encoding="utf-16")  # PowerShell's

    def bench(times, *options, code=0, **changes):
        results = iter(result | changes | {"p50_ms": ms} for ms in times)
        monkeypatch.setattr("ustk.cli.device.benchmark", lambda *_, **__: next(results))
        return run_ustk("bench", toy_bundle, "--baseline", baseline, *options, code=code)

    return bench


def test_a_slowdown_fails_only_if_it_lasts(bench):
    assert "+19%" in bench([1.19]).stdout
    bench([3, 1.3, 0.5])
    assert "slower than its baseline" in bench([1.21] * 3, code=1).stderr
    [result] = json.loads(bench([1.4], "--max-slowdown", 50, "--json").stdout)
    assert result["baseline"]["value"] == pytest.approx(0.4)


def test_a_baseline_that_cannot_be_compared_does_not_pass(bench, tmp_path):
    for change in ({"device": "Abacus"}, {"threads": 99}, {"precision": "fp16"}):
        assert "has no timing of toy-onnx" in bench([1], code=2, **change).stderr
    for text in ("", "[]", '{"passed": true}', "latency p50 1.00 ms"):
        (tmp_path / "baseline.json").write_text(text)
        assert "baseline.json" in bench([], code=2).stderr


def test_a_target_that_raises_stops_no_other_and_leaves_no_green_junit(
    tmp_path, few_frames, monkeypatch
):
    monkeypatch.setattr("ustk.export.targets.openvino.write_stage", lambda *_: 1 / 0)
    (junit := tmp_path / "junit.xml").write_text('<testsuites><testsuite failures="0"/>')
    export = ["export", "carotid", "--precision=fp32", "-o", tmp_path, "--junit", junit]
    stopped, passed = ustk_json(*export, "--target=openvino", "--target=onnx", code=1)
    assert "ZeroDivisionError" in stopped["error"] and passed["passed"]
    assert [len(suite.findall("*/error")) for suite in ElementTree.parse(junit).getroot()] == [1, 0]


def test_weight_only_is_for_the_targets_that_take_it(tmp_path):
    (path := tmp_path / "ustk.toml").write_text(
        'targets = ["onnx", "coreml"]\nweight-only = true\nmodels = ["lesion"]'
    )
    [entry] = read_matrix(path)
    assert [entry.settings.is_weight_only(target) for target, _ in entry.cells] == [False, True]
    path.write_text('targets = "onnx"\nmodels = [{name = "lesion", weight_only = true}]')
    with pytest.raises(BadInput, match="only for the target coreml"):
        read_matrix(path)
