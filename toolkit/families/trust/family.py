"""TRUST as a model family: its training, and its stages alone or ahead of a downstream model."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import torch
from pydantic import AfterValidator
from torch import Tensor, nn

from ustk.data.dataset import Dataset, Example, Sample, open_dataset
from ustk.data.variants import at_most, vary
from ustk.evaluation.scoring import evaluate
from ustk.export.pipeline import Pipeline, Stage
from ustk.families.base import (
    FamilyOptions,
    FrontEnd,
    Lowered,
    Metrics,
    assemble,
    family_for,
    paired,
)
from ustk.families.evidential import has_contrast
from ustk.families.segmenter.networks import EdgeUNet
from ustk.families.trust import Config, GeneratorRecipe, Pooling
from ustk.families.trust.losses import (
    Batch,
    NormalisedVGG,
    Objective,
    SegmenterFeatures,
    TimmFeatures,
)
from ustk.families.trust.networks import Drawer, Generator, build_generator
from ustk.families.trust.rewrites import rewritten
from ustk.families.trust.style import MIN_SUBJECTS, pooled, pooling_cost, style_frames
from ustk.models.checkpoints import Renames, State, load_strictly, read_tensors, renamed
from ustk.models.config import MASKED_PHANTOMS, SIDE, builtin_models
from ustk.models.store import Model, load_model
from ustk.phantoms.styles import STYLES
from ustk.progress import status
from ustk.runtimes.errors import BadInput, choose
from ustk.runtimes.resize import Frame
from ustk.tasks.image import PSNR
from ustk.tasks.registry import task_for
from ustk.training import sampling
from ustk.training.augmentation import stack_frames
from ustk.training.loop import Run, Schedule, Validation, downloading
from ustk.training.sampling import CPU, counted, draw, read

SCHEDULES = {
    "edge": Schedule(steps=3000, batch=6, learning_rate=2e-3),
    "paper": Schedule(steps=20_000, batch=6, learning_rate=2e-4),
}
KNOWN_SHARE = 1 / 3  # a simulated batch's further frames, which must come out as they went in
EDGE_MEMORY = 2  # style frames in a step, whose attention is its largest cost
MOST_VALIDATED = 64
TARGETS = {"mask": sampling.mask_targets, "class": sampling.class_targets}
LIMITS = """\
- Its frames are drawn, and can show what is not there. They are for a model to read, not a person.
- This folder holds tokens of {frames} frames of the known device, so keep it as you keep those.
  By default a bundle holds only averages of them, which are derived from patients' frames too."""

# The checkpoints of TRUST's authors (github.com/dotrannhattuong/TRUST).
VGG_STARTS = {"enc_1": 0, "enc_2": 4, "enc_3": 11, "enc_4": 18, "enc_5": 31}  # in the flat layout
DECODER_INDICES = (1, 5, 8, 11, 14, 18, 21, 25)

GENERATOR: Renames = (
    (r"^drawer\.embed\.conv\.", "source_encoder.patch_embed.proj."),
    (r"^drawer\.encoder\.positions", "source_encoder.pos_embedding"),
    (r"^drawer\.encoder\.prompts", "source_encoder.deep_prompt_embeddings"),
    (r"^drawer\.encoder\.blocks\.", "source_encoder.encoder_c."),
    (r"^style_embed\.conv\.", "target_encoder.patch_embed.proj."),
    (r"^style_encoder\.", "target_encoder.encoder_s."),
    *(
        (
            rf"^drawer\.driven\.block\.attentions\.{n}\.inner",
            f"TR_module.decoder.0.self_attn_{n + 1}",
        )
        for n in range(2)
    ),
    (r"^drawer\.driven\.block\.", "TR_module.decoder.0."),
    (r"^drawer\.driven\.", "TR_module."),
    (r"\.attentions\.0\.inner\.", ".self_attn."),
    *((rf"\.norms\.{n}\.", f".norm{n + 1}.") for n in range(3)),
    (r"\.widen\.", ".linear1."),
    (r"\.narrow\.", ".linear2."),
    *(
        (rf"^drawer\.decoder\.layers\.{place}\.0\.(conv\.)?", f"decoder.{index}.")
        for place, index in enumerate(DECODER_INDICES)
    ),
    (r"^drawer\.decoder\.head\.", "decoder.28."),
)
OLDER_ATTENTION: Renames = (
    (r"^(TR_module\.decoder\.0)\.self_attn\.", r"\1.self_attn_1."),
    (r"^(TR_module\.decoder\.0)\.multihead_attn\.", r"\1.self_attn_2."),
)


def _file_or_name(source: str | Path) -> str | Path:
    path = Path(source)
    is_file = path.exists() or path.suffix.lower() in (".pth", ".pt", ".safetensors")
    return path if is_file else str(source).lower()


class Options(FamilyOptions):
    SHARED = (*FamilyOptions.SHARED, "simulate", "style_frames")

    phantoms: int = 0
    detector: Path | None = None
    known: Path | None = None
    simulate: Lowered | None = None
    perceptual: Annotated[str | Path, AfterValidator(_file_or_name)] | None = None
    style: Path | None = None
    style_frames: int | None = None


@dataclass(frozen=True)
class Devices:
    """The frames of both devices. A simulated new device redraws the known one's."""

    task: str
    known: Sequence[Example]
    phantoms: Sequence[Example]
    simulated: str | None
    edge: bool

    def as_new(self, frame: Frame, rng: np.random.Generator) -> Frame:
        return STYLES[self.simulated or "cart"](frame, rng)

    def batch(
        self, labelled: list[Example], others: list[Example], device: torch.device, *, varied: bool
    ) -> Batch:
        rng = np.random.default_rng(int(torch.randint(2**31, ())))
        count = len(labelled + others)
        kept = draw(self.known, self.phantoms, round(KNOWN_SHARE * count) if self.simulated else 0)
        scenes = labelled + others + kept
        if varied:
            scenes = [vary(scene, rng, flip=rng.random() < 0.5) for scene in scenes]
        shown = [replace(e, frame=self.as_new(e.frame, rng)) for e in scenes[:count]]
        frames = stack_frames(shown + scenes[count:], device)
        style = stack_frames(draw(self.known, (), count), device)
        return Batch(
            frames=frames,
            targets=TARGETS[self.task](scenes[: len(labelled)], device),
            twins=stack_frames(scenes, device) if self.simulated else None,
            style=style,
            memory=style[:EDGE_MEMORY] if self.edge else style,
        )


class Redraw(nn.Module):
    """A frame of 0 to 255 to its drawing in grey, and in colour for a model that reads colours."""

    def __init__(self, drawer: nn.Module, *, colours: bool = False) -> None:
        super().__init__()
        self.drawer = drawer
        self.colours = colours

    def forward(self, frame: Tensor) -> Tensor | tuple[Tensor, Tensor]:
        # A blank frame comes out black, so that whatever reads the drawing can still reject it.
        drawn = self.drawer(frame / 255).clamp(0.0, 1.0) * (255 * has_contrast(frame))
        grey = drawn.mean(1, keepdim=True) if drawn.shape[1] > 1 else drawn
        return (grey, drawn) if self.colours else grey


def _drawer(model: Model[Config, Generator], pooling: Pooling) -> Drawer:
    network = model.network
    subjects = model.config.style_subjects
    if pooling == "none":
        return rewritten(network.drawer, network.style.flatten(0, 1))
    if len(set(subjects)) < MIN_SUBJECTS:
        raise BadInput(
            f"pooled style tokens need frames from {MIN_SUBJECTS} subjects, and this generator's "
            f"are from {len(set(subjects))}. Make it again with more style frames."
        )
    return rewritten(network.drawer, *pooled(network.style, subjects, pooling))


class TRUST(FrontEnd[Config, Options, GeneratorRecipe]):
    OPTIONS = Options

    def build(self, config: Config) -> Generator:
        return build_generator(config)

    def pipeline(self, model: Model[Config, Generator], recipe: GeneratorRecipe) -> Pipeline:
        config = model.config
        pooling = recipe.pooling_for(config.size)
        colours = config.detector is not None and config.draws_colours_for(config.detector)
        drawn = ("image", "colours") if colours else ("image",)
        redraw = Redraw(_drawer(model, pooling), colours=colours)
        stages = [Stage("generator", redraw, ("frame",), drawn)]
        declared: dict[str, Any] = {"outputs": ("image",), "probes": ("image",)}
        if config.detector and model.network.downstream:
            reader = Model(model.name, config.detector, model.network.downstream).pipeline()
            first, *others = reader.stages  # its decoding still judges the frame itself
            stages += [replace(first, inputs=drawn[-1:]), *others]
            declared = {
                "outputs": (*reader.outputs, "image"),
                "probes": ("image", *reader.probes),
                "picks": reader.picks,
            }
        declared |= {
            "probe_metrics": {"image": PSNR.name},
            "maps": {"image": SIDE},
            "style": "handheld",
            "derived_from_user_frames": True,
            "holds_patient_data": pooling == "none",
        }
        return assemble(model, recipe, stages, recorded={"pooling": pooling}, **declared)

    def train(self, dataset: Dataset, options: Options, run: Run) -> Metrics:
        if not options.detector or bool(options.known) == bool(options.simulate):
            raise BadInput(
                "trust needs --downstream, the model that knows the other device, and either "
                "--known, that device's frames, or --simulate, to make a new device's out of --data"
            )
        downstream = self.load_detector(options.detector)
        reader = downstream.config
        logits = family_for(reader.family).logits(downstream)
        has_masks = reader.task == "mask" and reader.phantom in MASKED_PHANTOMS
        if options.phantoms and not (options.simulate and has_masks):
            raise BadInput(
                "trust takes --phantoms only with --simulate, for a lesion or carotid mask"
            )
        if options.simulate:
            choose(STYLES, options.simulate, "style")
        dataset = sampling.labelled_for(reader, dataset)
        new = dataset.split("train")
        validation = _labelled(dataset, "val")
        labelled = read(_labelled(dataset, "train"))
        held_out = read(at_most(validation, MOST_VALIDATED))
        known = open_dataset(options.known).split("train") if options.known else new
        style, subjects = style_frames(known, options.style_frames, options.size)
        config = Config(
            family=self.name, size=options.size, phantom=reader.phantom, style_subjects=subjects
        )

        frames = read(new)
        perceptual = _perceptual(options.perceptual)
        phantoms = sampling.simulate(config.phantom, options.seed, options.phantoms)
        known_frames = read(known) if options.known else frames
        devices = Devices(
            reader.task, known_frames, phantoms, options.simulate, config.size == "edge"
        )
        generator = run.initialised(build_generator, config)
        colours = config.draws_colours_for(reader)
        objective = Objective(generator, perceptual, logits, colours=colours)

        def batch_loss(model: nn.Module, size: int, device: torch.device) -> Tensor:
            picked = draw(labelled, phantoms, size - size // 2), draw(frames, phantoms, size // 2)
            return model(devices.batch(*picked, device, varied=devices.edge))

        def val_loss(device: torch.device) -> float:
            torch.manual_seed(options.seed)
            generator.keep_style(stack_frames(style, device))
            groups = (held_out[start : start + 3] for start in range(0, len(held_out), 3))
            batches = (devices.batch(group, [], device, varied=False) for group in groups)
            losses = [objective.usefulness(generator(b.frames), b).item() for b in batches]
            return float(np.mean(losses))

        run.settings |= {
            "data": sampling.fingerprint([*frames, *known_frames]),
            "downstream": reader.weights_sha256,
            "perceptual": options.perceptual and Path(options.perceptual).name,
        }
        run.optimize(objective, batch_loss, SCHEDULES[config.size], Validation(val_loss))
        generator.eval().keep_style(stack_frames(style, CPU))

        model = run.model(config, generator)
        source = (
            f"simulated, in the {options.simulate} style" if options.simulate else counted(frames)
        )
        origin = run.origin(
            f"Known device: {counted(known_frames)}"
            + (f", and {len(phantoms)} simulated phantoms" if phantoms else "")
            + f". New device: {source}. {len(labelled)} frames had labels.",
            f"{run.steps} steps, chosen on `val`, for a frozen {reader.family}",
        )
        return self.save(model, origin, _gain(model, downstream, validation, devices))

    def paired(self, model: Model[Config, Generator], detector: Model) -> Model[Config]:
        """The detector keeps the threshold that it has for the known device."""
        network = deepcopy(model.network)
        network.downstream = detector.network
        own = detector.config
        config = model.config.but(detector=own, phantom=own.phantom, threshold=own.threshold)
        return Model(model.name, config, network.eval())

    def read_checkpoint(self, path: Path, options: Options, *, refit: bool) -> Model[Config]:
        if not options.style:
            raise BadInput("trust needs --style: frames of the known device")
        samples = open_dataset(options.style).samples
        # Where a table names the splits, the others are kept for judging.
        usable = [
            s for s in samples if s.split == "train" or not s.row or "split" not in s.row.cells
        ]
        frames, subjects = style_frames(usable or samples, options.style_frames, "paper")
        model = Model(self.name, *read_generator(path, subjects))
        model.network.keep_style(stack_frames(frames, CPU))
        return model

    def prepare_export(
        self, model: Model[Config, Generator], recipe: GeneratorRecipe, dataset: Dataset
    ) -> tuple[GeneratorRecipe, dict[str, Any]]:
        if recipe.pooling == "none":
            status.print("--pooling none: treat the bundle as patient data", style="bold red")
        return recipe, {"pooling": pooling_cost(model, recipe, dataset.split("test"))}

    def limits(self, config: Config) -> str:
        return LIMITS.format(frames=len(config.style_subjects))


def _labelled(dataset: Dataset, split: str) -> list[Sample]:
    if samples := [sample for sample in dataset.split(split) if sample.labelled]:
        return samples
    raise BadInput(
        f"no frame in the {split} split of {dataset.folder} has a {dataset.label}. "
        f"trust needs a few, in {dataset.label_columns}."
    )


def _perceptual(source: str | Path | None) -> nn.Module:
    if isinstance(source, Path):
        return read_vgg(source)
    if source:
        with downloading(source):
            return TimmFeatures(source)
    lesion = load_model(builtin_models()["lesion"]).network
    assert isinstance(lesion, EdgeUNet)
    return SegmenterFeatures(lesion)


def _gain(model: Model, downstream: Model, samples: Sequence[Sample], devices: Devices) -> Metrics:
    """The downstream model's metric on the new device's frames, without the generator and with."""
    alone = downstream.pipeline()
    task = task_for(alone)

    def score(pipeline: Pipeline) -> float:
        rng = np.random.default_rng(0)
        return evaluate(lambda frame: pipeline(devices.as_new(frame, rng)), task, samples).score

    return {
        "frames": len(samples),
        f"{task.metric}_without": score(alone),
        task.metric: score(paired(model, downstream).pipeline()),
    }


def _in_vgg(name: str) -> bool:
    return name.partition(".")[0] in VGG_STARTS


def read_generator(path: Path, style_subjects: tuple[int, ...]) -> tuple[Config, Generator]:
    """Its style tokens are still to be made: a checkpoint holds no style frames."""
    state = {
        renamed(n, OLDER_ATTENTION): t for n, t in read_tensors(path).items() if not _in_vgg(n)
    }
    config = Config(
        family="trust",
        size="paper",
        phantom="lesion",
        style_subjects=style_subjects,
        prompts="source_encoder.deep_prompt_embeddings" in state,
    )
    generator = build_generator(config)
    load_strictly(generator, state | {"style": generator.style}, GENERATOR, path)
    return config, generator.eval()


def read_vgg(path: Path) -> NormalisedVGG:
    """From inside a generator's checkpoint, or from vgg_normalised.pth, which goes deeper."""
    vgg = NormalisedVGG()
    state = read_tensors(path)
    flat: State = {name: state[name] for name in vgg.state_dict() if name in state}
    for name in filter(_in_vgg, state):
        level, index, kind = name.split(".")
        flat[f"{VGG_STARTS[level] + int(index)}.{kind}"] = state[name]
    load_strictly(vgg, flat, (), path)
    return vgg
