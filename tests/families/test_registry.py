"""A family that is this one module and one line of the registry, and what every family keeps to."""

import subprocess
import sys

import numpy as np
import pytest
import toys
from conftest import run_ustk, ustk_json
from PIL import Image
from torch import nn

import ustk
from ustk.export.pipeline import Stage
from ustk.families.base import Family, FamilyOptions, assemble, family_for
from ustk.families.segmenter.decode import Decode, geometric_score
from ustk.families.segmenter.family import OUTPUTS, loss
from ustk.models.config import FAMILIES, ModelConfig, Recipe, read_config
from ustk.tasks.mask import dice
from ustk.training.augmentation import stack_frames
from ustk.training.loop import Schedule
from ustk.training.sampling import TrainingData, mask_targets

pytestmark = pytest.mark.usefixtures("few_frames")


class ToyRecipe(Recipe):
    cam: bool = False  # a name that the command line has, and here it only adds an output


class ToyConfig(ModelConfig):
    FAMILY = f"{__name__}:Toy"
    TASK = "mask"
    RECIPE = ToyRecipe

    width: int


class ToyOptions(FamilyOptions):
    accept: float | None = None


class Toy(Family):
    OPTIONS = ToyOptions
    REJECTS = True

    def build(self, config):
        layers = nn.Conv2d(1, config.width, 8, stride=8), nn.ReLU(), nn.Conv2d(config.width, 4, 1)
        return nn.Sequential(toys.Scale(1 / 64, -1.5), *layers)

    def pipeline(self, model, recipe):
        decode = Decode(nn.Upsample(scale_factor=8), geometric_score, model.config.threshold)
        stages = [
            Stage("network", model.network, ("frame",), ("head",)),
            Stage("decode", decode, ("head", "frame"), OUTPUTS, always_fp32=True),
        ]
        outputs = (*OUTPUTS, "head") if recipe.cam else OUTPUTS
        return assemble(model, recipe, stages, outputs=outputs, probes=("head",))

    def train(self, dataset, options, run):
        def batch_loss(model, examples, device):
            head = model(255 * stack_frames(examples, device))
            return loss("edge", head, mask_targets(examples, device))

        config = ToyConfig(family=self.name, size=options.size, phantom="lesion", width=6)
        data = TrainingData(config, dataset, options.seed)
        network = run.initialised(self.build, config)
        run.fit(network, data, batch_loss, Schedule(steps=80, batch=2, learning_rate=0.05))
        model = run.model(config, network)
        return self.validate_and_save(model, run.origin(data.summary), data.val, options.accept)


@pytest.fixture
def toy(blobs, tmp_path, monkeypatch):
    monkeypatch.setitem(FAMILIES, "toy", f"{__name__}:ToyConfig")
    metrics = ustk_json("train", "toy", "--data", blobs, "--accept", 0.95, "-o", tmp_path / "toy")
    assert metrics["dice"] > 0.8
    return tmp_path / "toy"


def test_a_new_family_trains_saves_exports_passes_parity_and_runs(toy, blobs, tmp_path):
    config = read_config(toy)
    assert (config.width, config.steps) == (6, 80)
    assert f"uncertainty of {config.threshold:.4g}" in (toy / "README.md").read_text()

    export = ["export", toy, "--target=onnx", "--precision=fp32", "--data", blobs, "-o", tmp_path]
    assert "--steps is for aligners" in run_ustk(*export, "--steps", 2, code=2).stderr
    [report] = ustk_json(*export, "--cam")
    bundle = report["bundle"]
    assert ustk.load(bundle).manifest.recipe == {
        "family": "toy",
        "size": "edge",
        "threshold": config.threshold,
        "cam": True,
    }
    parity = ustk_json("parity", bundle, "--data", blobs, "--model", toy)
    assert parity["passed"] and parity["checks"] == report["checks"]

    run_ustk("run", bundle, blobs / "patient0.png", "-o", tmp_path / "out")
    mask = np.asarray(Image.open(tmp_path / "out/patient0.mask.png")) > 0
    assert dice(mask, toys.blob(0)[1], if_empty=0) > 0.8


@pytest.mark.parametrize("front", ["tisa-lesion", "trust"])
def test_a_front_end_feeds_any_family_of_its_task(toy, tmp_path, front):
    data = toys.write_blobs(tmp_path / "few", 10)
    style = ["--style", data] if front == "trust" else []
    metrics = ustk_json("pair", front, toy, "--data", data, *style, "-o", tmp_path / "both")
    assert metrics["dice"] > 0.6
    assert read_config(tmp_path / "both").detector == read_config(toy)


def test_an_option_of_other_families_names_them(blobs, tmp_path):
    words = ["train", "hourglass", "--pretrained", "--data", blobs, "-o", tmp_path / "model"]
    refusal = run_ustk(*words, code=2).stderr
    assert "--pretrained is for segmenter, classifier, ddh, not for a hourglass" in refusal


@pytest.mark.parametrize("name", FAMILIES)
def test_every_config_names_a_family(name):
    assert isinstance(family_for(name), Family)


def test_configs_and_export_options_are_checked_without_torch():
    script = """
import sys
from ustk.deploy.options import ExportOptions
from ustk.models.config import FAMILIES, builtin_models, config_type

assert all(map(config_type, FAMILIES))
ExportOptions(steps=2, pooling=8, mode="full").require_takers(builtin_models().values())
sys.exit("torch" in sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
