"""run, bench, doctor and models, and what a wrong command line gets."""

import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import toys
from conftest import run_ustk, ustk_json
from PIL import Image

from ustk import BadInput
from ustk.data.dataset import open_dataset
from ustk.data.masks import read_mask
from ustk.folders import write_json
from ustk.runtimes.host import version_of
from ustk.tasks.mask import dice


def run_lines(*words, code=0):
    result = run_ustk("run", *words, "--json", code=code)
    return [json.loads(line) for line in result.stdout.splitlines()], result.stderr


def save(path, pixels):
    path.parent.mkdir(exist_ok=True)
    Image.fromarray(pixels).save(path)
    return path


def test_run_answers_in_the_frames_own_pixels(toy_bundle, tmp_path):
    frame, truth = (np.kron(x, np.ones((2, 3), x.dtype)) for x in toys.blob(0))
    path, out = save(tmp_path / "a.png", frame), tmp_path / "out"
    [line], _ = run_lines(toy_bundle, path, "-o", out, "--spacing", 0.5)
    mask = read_mask(out / "a.mask.png")
    assert dice(mask, truth, if_empty=0) > 0.9
    assert (line["input"], line["frame"], line["accepted"]) == (str(path), 0, 1)
    assert (line["spacing_mm"], line["area_mm2"]) == (0.5, mask.sum() / 4)
    assert json.loads((out / "results.jsonl").read_text()) == line
    overlay = np.asarray(Image.open(out / "a.overlay.png"))
    assert (overlay[..., 2] > overlay[..., 0])[mask].mean() > 0.9


def test_a_region_is_put_back_where_it_was(toy_bundle, tmp_path):
    frame, truth = (np.pad(x, ((5, 1), (9, 2))) for x in toys.blob(0))
    run_lines(toy_bundle, save(tmp_path / "a.png", frame), "-o", tmp_path, "--roi", "9,5,32,32")
    assert dice(read_mask(tmp_path / "a.mask.png"), truth, if_empty=0) > 0.9
    assert "not inside" in run_lines(toy_bundle, tmp_path / "a.png", "--roi", "9,5,99,9", code=2)[1]


def test_a_rejected_frame_has_no_measurement(toy_bundle, tmp_path):
    blank = save(tmp_path / "blank.png", np.zeros((9, 9), np.uint8))
    [line], _ = run_lines(toy_bundle, blank, "--spacing", 1)
    assert (line["accepted"], line["area_px"], line["area_mm2"]) == (0, None, None)


def test_each_page_of_a_tiff_is_a_frame(toy_bundle, tmp_path):
    first, *rest = (Image.fromarray(toys.blob(seed)[0]) for seed in range(3))
    first.save(tmp_path / "clip.tif", save_all=True, append_images=rest)
    lines, _ = run_lines(toy_bundle, tmp_path / "clip.tif")
    assert [line["frame"] for line in lines] == [0, 1, 2]
    assert len({line["uncertainty"] for line in lines}) == 3


def test_an_unreadable_frame_is_named_and_the_rest_go_on(toy_bundle, tmp_path):
    whole = save(tmp_path / "in/c.png", toys.blob(0)[0]).read_bytes()
    (tmp_path / "in/a.png").write_bytes(whole[:200])
    (tmp_path / "in/[red]b.png").write_text("text")
    lines, errors = run_lines(toy_bundle, tmp_path / "in", tmp_path / "absent.png", code=2)
    assert len(lines) == 1
    for cause in ("a.png cannot be read", "[red]b.png is not a PNG", "absent.png cannot be read"):
        assert cause in errors


def test_results_never_overwrite_each_other_or_the_users_files(toy_bundle, tmp_path):
    first, second = (save(tmp_path / f"{i}/a.png", toys.blob(i)[0]) for i in (1, 2))
    mine = save(tmp_path / "out/a.mask.png", toys.blob(3)[1])
    before = mine.read_bytes()
    for inputs in ([first], [second], [second, first]):
        run_lines(toy_bundle, *inputs, "-o", tmp_path / "out")
    lines = [json.loads(x) for x in (tmp_path / "out/results.jsonl").read_text().splitlines()]
    assert [line["pictures"]["mask"] for line in lines] == ["a-2.mask.png", "a-3.mask.png"]
    assert mine.read_bytes() == before


def test_earlier_results_are_not_read_as_frames(toy_bundle, tmp_path):
    save(tmp_path / "in/a.png", toys.blob(0)[0])
    for _ in range(2):
        assert len(run_lines(toy_bundle, tmp_path / "in", "-o", tmp_path / "in")[0]) == 1


def test_results_are_never_written_into_the_bundle(toy_bundle, blobs):
    for words in (
        ["run", toy_bundle, blobs, "-o", toy_bundle / "results"],
        ["parity", toy_bundle, "--data", blobs, "--junit", toy_bundle / "junit.xml"],
    ):
        assert "inside the bundle" in run_ustk(*words, code=2).stderr


def test_nothing_is_written_into_any_other_bundle(toy_bundle, blobs, tmp_path):
    other = Path(shutil.copytree(toy_bundle, tmp_path / "other"))
    shutil.rmtree(other / "golden")  # as a failed export is kept
    (link := tmp_path / "link").symlink_to(other)
    before = sorted(other.rglob("*"))
    for words in (
        ["run", toy_bundle, blobs, "-o", other],
        ["run", toy_bundle, blobs, "-o", link / "a/b"],
        ["eval", toy_bundle, "--data", blobs, "-o", other / "plots"],
        ["data", "synth", "lesion", "-o", other / "phantoms"],
        ["train", "segmenter", "--data", blobs, "-o", other / "model"],
    ):
        assert "inside the bundle" in run_ustk(*words, code=2).stderr
    with pytest.raises(BadInput, match="inside the bundle"):
        write_json({}, other / "a.json")
    assert sorted(other.rglob("*")) == before

    (tmp_path / "manifest.json").write_text('{"name": "a web app"}')
    write_json({}, tmp_path / "a.json")


def test_an_unreadable_frame_in_any_split_stops_an_export(tmp_path):
    data = toys.write_blobs(tmp_path / "data", 10)
    unused = open_dataset(data).split("val")[0].image
    unused.write_text("text")
    options = ["--target", "onnx", "--precision", "fp32", "--data", data, "-o", tmp_path / "out"]
    assert f"{unused.name} is not a PNG" in run_ustk("export", "lesion", *options, code=2).stderr


def test_bench_reports_what_ran(toy_bundle):
    [result] = ustk_json("bench", toy_bundle, "--threads", 1, "--frames", 20)
    assert 0 < result["p50_ms"] <= result["p95_ms"] <= result["p99_ms"]
    for key in ("load_ms", "first_frame_ms", "fps", "peak_memory_mb", "size_mb"):
        assert result[key] > 0
    assert (result["provider"], result["threads"]) == ("CPUExecutionProvider", 1)
    assert [stage["arithmetic"] for stage in result["stages"]] == ["int8", "fp32"]


@pytest.mark.parametrize("command", ["verify", "bench"])
def test_a_missing_device_exits_3(toy_bundle, command):
    assert "no device 'npu'" in run_ustk(command, toy_bundle, "--device", "npu", code=3).stderr


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr("ustk.runtimes.errors.find_spec", lambda name: None)
    assert 'pip install ".[export]"' in run_ustk("export", "--target", "onnx", code=3).stderr
    assert not ustk_json("doctor")["extras"]["train"]


def test_another_build_of_onnx_runtime_has_a_version_and_two_are_reported(monkeypatch):
    builds = {"onnxruntime": ["onnxruntime-gpu", "onnxruntime"], "replaced": ["numpy"]}
    assert "Keep one" not in run_ustk("doctor").stderr
    monkeypatch.setattr("ustk.runtimes.host.packages_distributions", lambda: builds)
    assert "Keep one" in run_ustk("doctor").stderr
    assert version_of("replaced") == version_of("numpy")


def test_doctor_and_models():
    assert "cpu" in ustk_json("doctor")["targets"]["onnx"]["devices"]
    models = ustk_json("models")
    assert "lesion" in [model["name"] for model in models]
    assert max(model["size_mb"] for model in models) <= 8


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("export lesion --target tpu", "no target 'tpu'"),
        ("export lesion --target onnx --precision int4", "int4"),
        ("export lesion --target onnx --weight-only", "only for the target coreml"),
        ("export lesion --target coreml --weight-only --precision fp16", "int8 or auto"),
        ("export liver --target onnx", "liver is neither"),
        ("export lesion --target onnx --data nowhere", "nowhere is not a folder"),
        ("export lesion --target onnx --data .", "holds no frames"),
        ("export lesion --target onnx --limit speed=1", "no limit 'speed'"),
        ("export lesion --target onnx --steps 2", "--steps is for aligners"),
        ("export tisa-lesion --target onnx --steps 0", "auto or a number"),
        ("export tisa-lesion --target onnx --steps full", "auto or a number"),
        ("export lesion --target onnx --roi 0,0,9,9", "--roi needs --frame-size"),
        ("export lesion --target onnx --frame-size 640", "WxH"),
        ("export lesion --target onnx --frame-size 64x48 --roi 0,0,48,64", "not inside"),
        ("run nowhere a.png", "nowhere is not a bundle"),
        ("run nowhere a.png --roi 1,2,3", "X,Y,W,H"),
        ("run nowhere a.png --spacing nan", "above zero"),
        ("bench nowhere --threads 0", "--threads"),
        ("data synth liver -o out", "no phantom 'liver'"),
        ("data synth lesion -o out --style sepia", "no style 'sepia'"),
    ],
)
def test_a_wrong_command_exits_2_with_its_cause(tmp_path, monkeypatch, command, cause):
    monkeypatch.chdir(tmp_path)
    assert cause in run_ustk(*command.split(), code=2).stderr
    assert not list(tmp_path.iterdir())


def test_an_earlier_result_that_is_now_an_input_is_not_overwritten(toy_bundle, tmp_path):
    frame = save(tmp_path / "a.png", toys.blob(0)[0])
    run_lines(toy_bundle, frame, "-o", tmp_path)
    edited = save(tmp_path / "a.overlay.png", toys.blob(1)[0])
    before = edited.read_bytes()
    run_lines(toy_bundle, frame, edited, "-o", tmp_path)
    assert edited.read_bytes() == before


def test_a_line_cut_short_by_a_kill_is_dropped(toy_bundle, tmp_path):
    first, second = (save(tmp_path / f"{seed}.png", toys.blob(seed)[0]) for seed in range(2))
    run_lines(toy_bundle, first, "-o", tmp_path / "out")
    index = tmp_path / "out/results.jsonl"
    index.write_text(index.read_text() + index.read_text()[:40])
    run_lines(toy_bundle, second, "-o", tmp_path / "out")
    assert [json.loads(x)["input"] for x in index.read_text().splitlines()] == [
        str(first),
        str(second),
    ]


def test_file_names_stay_text_in_junit(toy_bundle, traced_toy, tmp_path, monkeypatch, few_frames):
    monkeypatch.setattr("ustk.parity.check_bundle.reference_for", lambda *_: traced_toy.pipeline)
    name = '<b x="&amp;">]]>\x1b=1+1'
    for seed in range(12):
        save(tmp_path / f"data/{name}{seed}.png", toys.blob(seed)[0])
    run_ustk(
        "parity",
        toy_bundle,
        "--data",
        tmp_path / "data",
        "--split=all",
        "--names",
        "--junit",
        tmp_path / "j.xml",
    )
    tree = ElementTree.parse(tmp_path / "j.xml")
    assert not list(tree.iter("b"))
    assert name.replace("\x1b", "\\x1b") in tree.find("testsuite/system-out").text
