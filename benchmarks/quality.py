"""The built-in models against labels, on test splits and on phantoms of seeds of their own.

It needs USTK_DATA: python benchmarks/quality.py [SECTION...] [--work DIR]
`trust-paper` trains eight models, which takes most of an hour on one core, unless DIR has them.
"""

import io
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from harness import Row, public, run, save, ustk_json
from harness.aligning import Change, histogram_matcher
from PIL import Image
from torch import Tensor, nn

from ustk.data.classes import with_scores
from ustk.data.dataset import Dataset, Sample, open_dataset
from ustk.evaluation.scoring import Evaluation, evaluate
from ustk.export.pipeline import Pipeline, Stage
from ustk.families.base import paired, train_model
from ustk.families.tisa.diffusion import NoisedFrame
from ustk.models.config import CONFIG, find_model
from ustk.models.store import Model, load_model
from ustk.phantoms.styles import cart, handheld
from ustk.phantoms.synth import write_phantoms
from ustk.runtimes.resize import Frame
from ustk.stats import mean_interval
from ustk.tasks.registry import task_for

DRAWS = 3  # of a random style, for each frame
LABELS_PER_CLASS = {"classifier": 20, "segmenter": 40}  # as in the code of TRUST's authors
STEPS = {"classifier": 600, "segmenter": 1000, "trust": 600}

Rows = Iterator[tuple[str, Row]]


def model(name: str, **recipe: Any) -> Pipeline:
    return load_model(find_model(name)).pipeline(**recipe)


def real(*names: str, split: str = "test") -> list[Sample]:
    return [sample for name in names for sample in open_dataset(public(name)).split(split)]


def phantoms(reader: str, kind: str, style: str, count: int, work: Path) -> list[Sample]:
    seed = 2029 if kind == "hip" else 2028
    if not (folder := work / f"{kind}-{style}-{count}").exists():
        write_phantoms(kind, folder, count=count, seed=seed, styles=[style])
    return task_for(model(reader)).labelled(open_dataset(folder)).samples


def scored(pipeline: Pipeline, samples: list[Sample], before: Change = np.asarray) -> Evaluation:
    return evaluate(lambda frame: pipeline(before(frame)), task_for(pipeline), samples)


def gain(result: Evaluation, base: Evaluation) -> Row:
    """In points, paired by frame."""
    name, points = result.task.metric, 100 * (result.column("score") - base.column("score"))
    interval = mean_interval(points, [sample.subject for sample in base.samples])
    return {f"{name}_gain": float(points.mean()), f"{name}_gain_interval": interval}


def demo(work: Path) -> Rows:
    [report] = ustk_json("export", "lesion", "--target=openvino", "--precision=int8", "-o", work)
    for name in ("breast", "busi", "uclm"):
        yield name, ustk_json("eval", report["bundle"], "--data", public(name))


class Undenoised(nn.Module):
    """Each run's grey map and mirror, with no noise added and none removed."""

    def __init__(self, start: nn.Module) -> None:
        super().__init__()
        assert isinstance(start, NoisedFrame)
        self.start = start

    def forward(self, latent: Tensor) -> Tensor:
        return 255 * (latent - self.start.offset) / self.start.gain


def tisa_lesion(work: Path) -> Rows:
    samples, every = real("uclm", "busi"), model("tisa-lesion", adaptive=False)
    start, *_, network, select = every.stages
    bypass = Stage("bypass", Undenoised(start.module), ("latent",), ("candidates",))
    undenoised = replace(every, stages=(start, bypass, network, select))
    yield "lesion", (base := scored(model("lesion"), samples)).metrics
    for title, result in {
        "lesion after histogram matching": scored(
            model("lesion"), samples, histogram_matcher("breast")
        ),
        "every candidate, no denoiser": scored(undenoised, samples),
        "tisa-lesion --no-adaptive": scored(every, samples),
        "tisa-lesion": scored(model("tisa-lesion"), samples),
    }.items():
        yield title, result.metrics | gain(result, base)


def steps(work: Path) -> Rows:
    for name, samples in {
        "tisa-lesion": real("uclm", "busi"),
        "tisa-carotid": real("carotid") + phantoms("carotid", "carotid", "handheld", 40, work),
        "tisa-spine": phantoms("spine", "spine", "handheld", 150, work),
    }.items():
        one, full = (
            scored(p, samples) for p in (model(name, adaptive=False), model(name, steps="full"))
        )
        yield name, {"frames": len(samples), "one_step": one.score, "full": full.score}


def carotid(work: Path) -> Rows:
    others = real("carotid-handheld", split="all")
    for name in ("carotid", "tisa-carotid"):
        pipeline = model(name)
        accepted = np.mean([pipeline(sample.load().frame)["accepted"] for sample in others])
        yield name, scored(pipeline, real("carotid")).metrics | {"handheld": float(accepted)}


def spine(work: Path) -> Rows:
    for name, style in (("spine", "cart"), ("spine", "handheld"), ("tisa-spine", "handheld")):
        sweeps = phantoms("spine", "spine-sweep", style, 20, work)
        yield f"{name}, {style}", scored(model(name), sweeps).metrics


def screen_capture(frame: Frame, rng: np.random.Generator) -> Frame:
    """What no training saw: a washed-out grey map, noise, a third of the pixels each way, JPEG."""
    washed = 35 + 190 * (frame / 255) ** 0.7 + rng.normal(0, 12, frame.shape)
    picture, saved = Image.fromarray(washed.clip(0, 255).astype(np.uint8)), io.BytesIO()
    picture.reduce(3).save(saved, "JPEG", quality=30)
    return np.asarray(Image.open(saved).resize(picture.size))


def trust(work: Path) -> Rows:
    lesion, generator = (load_model(find_model(name)) for name in ("lesion", "trust"))
    alone, pair = lesion.pipeline(), paired(generator, lesion).pipeline()

    def styled(pipeline: Pipeline, then: Change = np.asarray) -> Evaluation:
        rng, draws = np.random.default_rng(0), 1 if style is cart else DRAWS
        return scored(pipeline, draws * real(*names), lambda frame: then(style(frame, rng)))

    for names, style in product((["breast"], ["busi", "uclm"]), (cart, handheld, screen_capture)):
        base, after, matched = (
            styled(alone),
            styled(pair),
            styled(alone, histogram_matcher("breast")),
        )
        row = {"lesion": base.score, "matched": matched.score, "trust": after.score}
        yield f"{'+'.join(names)}, {style.__name__}", row | gain(after, base)
    for name in ("carotid-cart", "carotid-handheld"):
        pools = map(generator.pipeline().pool, (sample.load().frame for sample in real(name)))
        yield name, {"change": float(np.mean([abs(p["image"] - p["frame"]).mean() for p in pools]))}


def few_labels(dataset: Dataset, per_class: int) -> Dataset:
    """The train split keeps the labels of so many frames of each class, drawn by a fixed seed."""
    samples, seen = list(dataset.samples), Counter[str]()
    for place in np.random.default_rng(0).permutation(len(samples)):
        if (sample := samples[place]).split == "train" and sample.row:
            seen[label := sample.row.cells["label"]] += 1
            if seen[label] > per_class:
                samples[place] = replace(sample, mask=None, row=None)
    return replace(dataset, samples=samples)


def trained(folder: Path, family: str, dataset: Dataset, **options: Any) -> Model:
    if not (folder / CONFIG).exists():
        train_model(family, dataset, folder, steps=STEPS[family], resume=True, **options)
    return load_model(folder)


def trust_paper(work: Path) -> Rows:
    rows: dict[str, Row] = defaultdict(dict)
    for (new, known), family in product((("uclm", "busi"), ("busi", "uclm")), LABELS_PER_CLASS):
        dataset, folder = open_dataset(public(new)), work / f"{known}-{family}"
        reader = trained(folder, family, open_dataset(public(known)), pretrained=True)
        few, options = (
            few_labels(dataset, LABELS_PER_CLASS[family]),
            {"detector": folder, "known": public(known)},
        )
        generator = trained(work / f"{new}-to-{folder.name}", "trust", few, **options)
        samples = task_for(alone := reader.pipeline()).labelled(dataset).split("test")
        base, after = (scored(p, samples) for p in (alone, paired(generator, reader).pipeline()))
        rows[f"{new}→{known}, unchanged"] |= base.metrics
        rows[f"{new}→{known}, matched"] |= scored(alone, samples, histogram_matcher(known)).metrics
        rows[f"{new}→{known}, TRUST"] |= after.metrics | gain(after, base)
    yield from rows.items()


def ddh(work: Path) -> Rows:
    pipeline, hips = model("ddh", mode="full"), with_scores(open_dataset(public("hip")))
    yield "hip, val+test", scored(pipeline, hips.split("val") + hips.split("test")).metrics
    yield "hip, test", scored(pipeline, hips.split("test")).metrics
    for style in ("cart", "handheld"):
        yield (
            f"{style} phantoms",
            scored(pipeline, phantoms("ddh", "hip", style, 400, work)).metrics,
        )
    others = real("breast", "carotid", "hc18")  # whose train splits it was shown
    others += real("busi", "uclm", "carotid-cart", "carotid-handheld", split="all")
    standard = sum(int(pipeline(sample.load().frame)["standard"].item()) for sample in others)
    yield "other organs", {"frames": len(others), "called_standard": standard}


SECTIONS = {
    section.__name__.replace("_", "-"): section
    for section in (demo, tisa_lesion, steps, carotid, spine, trust, trust_paper, ddh)
}


def main(names: list[str], work: Path) -> None:
    for name in names:
        save(f"quality-{name}", dict(SECTIONS[name](work)))


if __name__ == "__main__":
    run(main, SECTIONS, __doc__)
