"""The built-in models against labels, on test splits and on phantoms of seeds of their own.

It needs USTK_DATA: python benchmarks/quality.py [SECTION...] [--work DIR]
`trust-styles` uses the models of alignment.py, and trains those that DIR lacks.
"""

import io
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import torch
from harness import Row, public, run, save, trusting, ustk_json
from harness.aligning import MUSCLE, Change, Reader, Trial, histogram_matcher
from harness.undenoised import undenoised
from PIL import Image
from scipy.stats import wasserstein_distance
from torch import Tensor

from ustk.data.classes import with_scores
from ustk.data.dataset import open_dataset
from ustk.data.samples import Sample
from ustk.data.variants import at_most
from ustk.evaluation.scoring import Evaluation, evaluate
from ustk.export.pipeline import Pipeline
from ustk.families.base import front_end_of, paired
from ustk.families.trust.losses import lesion_features, moments
from ustk.models.config import find_model
from ustk.models.store import load_model
from ustk.phantoms.styles import cart, handheld
from ustk.phantoms.synth import write_phantoms
from ustk.runtimes.resize import Frame
from ustk.stats import bootstrap, weighted_mean
from ustk.tasks.registry import task_for
from ustk.training.augmentation import stack_frames
from ustk.training.sampling import CPU, read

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


def gain(result: Evaluation, base: Evaluation, name: str = "") -> Row:
    """In points, paired by frame."""
    columns = [(each.column("score"), each.column("weight")) for each in (result, base)]

    def points(drawn: Any = 1) -> float:
        after, before = (weighted_mean(scores, drawn * weights) for scores, weights in columns)
        return 100 * (after - before)

    name, subjects = name or f"{result.task.metric}_gain", [each.subject for each in base.samples]
    return {name: points(), f"{name}_interval": bootstrap(points, subjects)}


def demo(work: Path) -> Rows:
    [report] = ustk_json("export", "lesion", "--target=openvino", "--precision=int8", "-o", work)
    for name in ("breast", "busi", "uclm"):
        metrics = ustk_json("eval", report["bundle"], "--data", public(name))
        yield name, {key: value for key, value in metrics.items() if key != "model"}  # a path


def tisa_lesion(work: Path) -> Rows:
    samples, every = real("uclm", "busi"), model("tisa-lesion", adaptive=False)
    yield "lesion", (base := scored(model("lesion"), samples)).metrics
    for title, result in {
        "lesion after histogram matching": scored(
            model("lesion"), samples, histogram_matcher("breast")
        ),
        "every candidate, no denoiser": evaluate(undenoised(every), base.task, samples),
        "tisa-lesion --no-adaptive": scored(every, samples),
        "tisa-lesion": scored(model("tisa-lesion"), samples),
    }.items():
        yield title, result.metrics | gain(result, base)


def steps(work: Path) -> Rows:
    for name, samples in {
        "tisa-lesion": real("uclm", "busi"),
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
    for count in (4, "full"):
        pipeline = model("tisa-carotid", steps=count, adaptive=False)
        yield (
            f"tisa-carotid --steps {count} --no-adaptive",
            scored(pipeline, real("carotid")).metrics,
        )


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


def low_gain(frame: Frame, rng: np.random.Generator) -> Frame:
    """12 dB less, which no training saw either."""
    return frame // 4


def twins(work: Path) -> Rows:
    """Each built-in aligner against its twin, in styles that none was shown."""

    def styled(read: Reader) -> Evaluation:
        rng = np.random.default_rng(0)
        return evaluate(lambda frame: read(style(frame, rng)), task_for(aligner), frames[name])

    frames = {"lesion": real("breast"), "carotid": real("carotid")}
    frames["spine"] = phantoms("spine", "spine", "cart", 60, work)
    for name, style in product(frames, (handheld, screen_capture, low_gain)):
        aligner = model(f"tisa-{name}")
        readers: list[Reader] = [model(name), undenoised(aligner), aligner]
        alone, twin, whole = results = [*map(styled, readers)]
        row: Row = {"detector": alone.score, "twin": twin.score, "aligner": whole.score}
        row["accepted"] = [each.column("accepted").mean() for each in results]
        yield f"tisa-{name}, {style.__name__}", row | gain(whole, twin, "gain")


def trust(work: Path) -> Rows:
    lesion, generator = (load_model(find_model(name)) for name in ("lesion", "trust"))
    alone, pair = lesion.pipeline(), paired(generator, lesion).pipeline()

    def styled(pipeline: Pipeline) -> Evaluation:
        rng = np.random.default_rng(0)
        return scored(pipeline, real(*names), lambda frame: style(frame, rng))

    styles = (cart, handheld, screen_capture, low_gain)
    for names, style in product((["breast"], ["busi", "uclm"]), styles):
        base, after = styled(alone), styled(pair)
        row = {"lesion": base.score, "trust": after.score} | gain(after, base)
        row["accepted"] = [each.metrics["accepted"] for each in (base, after)]
        yield f"{'+'.join(names)}, {style.__name__}", row


@torch.no_grad()
def trust_styles(work: Path) -> Rows:
    """Each generator with its own tokens, with fewer, and with those of the third scanner."""
    features = lesion_features()

    def look(frames: Tensor) -> tuple[Tensor, Tensor]:
        """Some of their grey levels, and their features' moments."""
        levels = [moments(level).mean(1).flatten() for level in features(frames)]
        return 255 * frames[..., ::4, ::4].flatten(), torch.cat(levels)

    def distances(pipeline: Pipeline) -> tuple[float, float]:
        drawn = np.concatenate([pipeline(each.load().frame)["image"] for each in samples])
        greys, deep = look(torch.from_numpy(drawn) / 255)
        return wasserstein_distance(greys, wanted[0]), float(
            deep.dist(wanted[1]) / wanted[1].norm()
        )

    for source, target in MUSCLE:
        [third] = {name for name, _ in MUSCLE} - {source, target}
        with torch.enable_grad():
            own = trusting.pair(Trial(work, source, target, 0))
        swapped = front_end_of(own).with_pair_options(own, {"style": public(third)}).pipeline()
        samples, shipped = real(target), own.pipeline()
        wanted = look(stack_frames(read(at_most(real(third), 32)), CPU))
        match, _, network, *decoding = shipped.stages
        stages = match, replace(network, inputs=("matched",)), *decoding
        pipelines = {
            "own": shipped,
            "matched": replace(shipped, stages=stages, outputs=shipped.outputs[:-1]),
            "one": own.pipeline(pooling=1),
            "all": own.pipeline(pooling="none"),
            "third": swapped,
        }
        row: Row = {name: scored(each, samples).score for name, each in pipelines.items()}
        row["greys"], row["features"] = zip(distances(shipped), distances(swapped), strict=True)
        yield f"{source}→{target}", row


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
    for section in (demo, tisa_lesion, steps, twins, carotid, spine, trust, trust_styles, ddh)
}


def main(names: list[str], work: Path) -> None:
    for name in names:
        save(f"quality-{name}", dict(SECTIONS[name](work)))


if __name__ == "__main__":
    run(main, SECTIONS, __doc__)
