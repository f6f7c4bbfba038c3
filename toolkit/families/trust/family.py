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

from ustk.data.dataset import Dataset, open_dataset
from ustk.data.samples import Example, Sample
from ustk.data.variants import at_most
from ustk.evaluation.scoring import evaluate
from ustk.export.pipeline import Pipeline
from ustk.families.base import (
    FamilyOptions,
    FrontEnd,
    Lowered,
    Metrics,
    assemble,
    family_for,
    paired,
)
from ustk.families.trust import Config, GeneratorRecipe
from ustk.families.trust.edge import EdgeGenerator
from ustk.families.trust.losses import (
    Batch,
    NormalisedVGG,
    Objective,
    TimmFeatures,
    lesion_features,
)
from ustk.families.trust.networks import SHAPES, Generator, Styled
from ustk.families.trust.stages import drawing_stages, reading_stages
from ustk.families.trust.style import (
    pooling_cost,
    style_frames,
    style_frames_in,
)
from ustk.models.checkpoints import Renames, State, load_strictly, read_tensors, renamed
from ustk.models.config import MASKED_PHANTOMS, SIDE
from ustk.models.store import Model, build_network
from ustk.phantoms.styles import STYLES
from ustk.progress import status
from ustk.runtimes.errors import BadInput, choose
from ustk.runtimes.resize import Frame
from ustk.tasks.image import PSNR
from ustk.tasks.registry import task_for
from ustk.training import sampling
from ustk.training.augmentation import Moves, move, stack_frames
from ustk.training.loop import Run, Schedule, Validation, downloading
from ustk.training.sampling import CPU, counted, draw, read

SCHEDULES = {
    "edge": Schedule(steps=200, batch=4, learning_rate=4e-3),
    "paper": Schedule(steps=20_000, batch=6, learning_rate=2e-4),
}
KNOWN_SHARE = 1 / 3  # a simulated batch's further frames, which must come out as they went in
MOVES = Moves(zoom=0.2, aspect=0.1, tilt=0.12, shift=0.15)
CHECKS = {"edge": 10, "paper": 20}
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

    def as_new(self, frame: Frame, rng: np.random.Generator) -> Frame:
        return STYLES[self.simulated or "cart"](frame, rng)

    def batch(
        self, labelled: list[Example], others: list[Example], device: torch.device, *, varied: bool
    ) -> Batch:
        rng = np.random.default_rng(int(torch.randint(2**31, ())))
        count = len(labelled + others)
        kept = draw(self.known, self.phantoms, round(KNOWN_SHARE * count) if self.simulated else 0)
        scenes = labelled + others + kept
        shown = [replace(e, frame=self.as_new(e.frame, rng)) for e in scenes[:count]]
        frames = stack_frames(shown + scenes[count:], device)
        targets = TARGETS[self.task](labelled, device)
        twins = stack_frames(scenes, device) if self.simulated else None
        if varied:
            matrices = MOVES.draw(frames)

            def moved(maps: Tensor) -> Tensor:
                return move(maps, matrices[: len(maps)], padding="reflection")

            frames = moved(frames)
            twins = None if twins is None else moved(twins)
            targets = moved(targets) if self.task == "mask" else targets
        return Batch(frames, targets, twins, stack_frames(draw(self.known, (), count), device))


def build_generator(config: Config) -> Styled:
    frames = len(config.style_subjects)
    downstream = build_network(config.detector) if config.detector else None
    if config.matching:
        return EdgeGenerator(frames, downstream)
    shape = SHAPES[config.size] if config.prompts else replace(SHAPES[config.size], prompts=0)
    return Generator(config.size, shape, frames, downstream)


class TRUST(FrontEnd[Config, Options, GeneratorRecipe]):
    OPTIONS = Options

    def build(self, config: Config) -> Styled:
        return build_generator(config)

    def pipeline(self, model: Model[Config, Styled], recipe: GeneratorRecipe) -> Pipeline:
        config = model.config
        pooling = recipe.pooling_for(config.size)
        stages = drawing_stages(model, pooling)
        declared: dict[str, Any] = {"outputs": ("image",), "probes": ("image",)}
        if config.detector and model.network.downstream:
            reader = Model(model.name, config.detector, model.network.downstream).pipeline()
            reading, probes = reading_stages(reader, stages[-1].outputs[-1], config.detector.veto)
            stages += reading
            declared = {
                "outputs": (*reader.outputs, "image"),
                "probes": ("image", *probes),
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
        if not (labelled := read([sample for sample in new if sample.labelled])):
            raise BadInput(
                f"no frame in the train split of {dataset.folder} has a {dataset.label}. "
                f"trust needs a few, in {dataset.label_columns}."
            )
        validation = [s for s in dataset.samples if s.split == "val" and s.labelled]
        held_out = read(at_most(validation, MOST_VALIDATED)) if validation else []
        known = open_dataset(options.known).split("train") if options.known else new
        style, subjects = style_frames(known, options.style_frames, options.size)
        edge = options.size == "edge"
        config = Config(
            family=self.name,
            size=options.size,
            phantom=reader.phantom,
            style_subjects=subjects,
            matching=edge,
        )

        frames = read(new)
        perceptual = None if edge and not options.perceptual else _perceptual(options.perceptual)
        phantoms = sampling.simulate(config.phantom, options.seed, options.phantoms)
        known_frames = read(known) if options.known else frames
        devices = Devices(reader.task, known_frames, phantoms, options.simulate)
        generator = run.initialised(build_generator, config)
        colours = config.draws_colours_for(reader)
        objective = Objective(generator, perceptual, logits, colours=colours)

        def batch_loss(model: nn.Module, size: int, device: torch.device) -> Tensor:
            # A frame with no label teaches only through a twin or a loss network.
            others = 0 if perceptual is None and not options.simulate else size // 2
            picked = draw(labelled, phantoms, size - others), draw(frames, phantoms, others)
            return model(devices.batch(*picked, device, varied=edge))

        def val_loss(device: torch.device) -> float:
            torch.manual_seed(options.seed)
            generator.keep_style(stack_frames(style, device))
            groups = (held_out[start : start + 3] for start in range(0, len(held_out), 3))
            batches = (devices.batch(group, [], device, varied=False) for group in groups)
            return float(np.mean([objective.usefulness(batch).item() for batch in batches]))

        run.settings |= {
            "data": sampling.fingerprint([*frames, *known_frames]),
            "downstream": reader.weights_sha256,
            "perceptual": options.perceptual and Path(options.perceptual).name,
        }
        checks = Validation(val_loss, CHECKS[config.size]) if held_out else None
        run.optimize(objective, batch_loss, SCHEDULES[config.size], checks)
        generator.eval().keep_style(stack_frames(style, CPU))

        model = run.model(config, generator)
        source = (
            f"simulated, in the {options.simulate} style" if options.simulate else counted(frames)
        )
        chosen = ", chosen on `val`," if checks else ""
        origin = run.origin(
            f"Known device: {counted(known_frames)}"
            + (f", and {len(phantoms)} simulated phantoms" if phantoms else "")
            + f". New device: {source}. {len(labelled)} frames had labels.",
            f"{run.steps} steps{chosen} for a frozen {reader.family}",
        )
        metrics = _gain(model, downstream, validation, devices) if validation else {}
        return self.save(model, origin, metrics)

    def paired(self, model: Model[Config, Styled], detector: Model) -> Model[Config]:
        """The detector keeps the threshold that it has for the known device."""
        network = deepcopy(model.network)
        network.downstream = detector.network
        own = detector.config
        config = model.config.but(detector=own, phantom=own.phantom, threshold=own.threshold)
        return Model(model.name, config, network.eval())

    def with_pair_options(
        self, model: Model[Config, Any], options: dict[str, Any]
    ) -> Model[Config]:
        if folder := options.pop("style", None):
            config = model.config
            frames, subjects = style_frames_in(folder, len(config.style_subjects), config.size)
            model = replace(model, network=deepcopy(model.network)).but(style_subjects=subjects)
            model.network.keep_style(stack_frames(frames, CPU))
        return super().with_pair_options(model, options)

    def read_checkpoint(self, path: Path, options: Options, *, refit: bool) -> Model[Config]:
        if not options.style:
            raise BadInput("trust needs --style: frames of the known device")
        frames, subjects = style_frames_in(options.style, options.style_frames, "paper")
        model = Model(self.name, *read_generator(path, subjects))
        model.network.keep_style(stack_frames(frames, CPU))
        return model

    def prepare_export(
        self, model: Model[Config, Styled], recipe: GeneratorRecipe, dataset: Dataset
    ) -> tuple[GeneratorRecipe, dict[str, Any]]:
        if recipe.pooling == "none":
            status.print("--pooling none: treat the bundle as patient data", style="bold red")
        return recipe, {"pooling": pooling_cost(model, recipe, dataset.split("test"))}

    def limits(self, config: Config) -> str:
        return LIMITS.format(frames=len(config.style_subjects))


def _perceptual(source: str | Path | None) -> nn.Module:
    if isinstance(source, Path):
        return read_vgg(source)
    if source:
        with downloading(source):
            return TimmFeatures(source)
    return lesion_features()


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


def read_generator(path: Path, style_subjects: tuple[int, ...]) -> tuple[Config, Styled]:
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
