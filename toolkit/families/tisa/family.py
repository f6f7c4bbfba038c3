"""Both aligners as a model family: noise-and-denoise (`tisa`), and `controlnet`."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
import torch
from pydantic import TypeAdapter, ValidationError
from torch import Tensor, nn

from ustk.data.dataset import Dataset
from ustk.data.samples import Example, Sample, check_readable
from ustk.data.variants import at_most
from ustk.export.pipeline import Pipeline
from ustk.families.base import FamilyOptions, FrontEnd, Metrics, family_for
from ustk.families.evidential import MAP
from ustk.families.hourglass import family as hourglass
from ustk.families.segmenter import family as segmenter
from ustk.families.tisa import SAMPLINGS, AlignerRecipe, Config, stages
from ustk.families.tisa.diffusion import TRAINING_STEPS, threshold_mask
from ustk.families.tisa.networks import Aligner, Denoiser, EdgeDenoiser, PaperDenoiser, Restyler
from ustk.families.tisa.selection import NEVER
from ustk.models.checkpoints import Renames, load_strictly, read_tensors, renamed
from ustk.models.config import Anatomy, ModelConfig, read_config, read_json
from ustk.models.store import Model, build_network, load_model
from ustk.parity.report import StepChoice, StepTrial
from ustk.progress import track
from ustk.runtimes.errors import BadInput, CheckFailed, first_cause
from ustk.stats import weighted_mean
from ustk.tasks.base import Task
from ustk.tasks.registry import task_for
from ustk.training.augmentation import Moves, move, restyle, stack_frames, uniform, vary_intensity
from ustk.training.loop import Run, Schedule
from ustk.training.sampling import CPU, TrainingData, anatomy_in
from ustk.training.soap import Soap
from ustk.training.thresholds import LEAST_THRESHOLD, bound, uncertainties

WIDTHS = {
    "restyler": (16, 32, 48, 64),
    "edge": (32, 48, 64, 64),
    "paper": (128, 128, 256, 256, 512, 512),
}
SCHEDULES = {
    "restyler": Schedule(steps=400, batch=8, learning_rate=0.02, optimizer=Soap),
    "edge": Schedule(steps=3000, batch=8, learning_rate=2e-3),
    "paper": Schedule(steps=50_000, batch=4, learning_rate=1e-4),
}
# A restyler that never saw a structure at some depth or size would learn to dim it there.
MOVES = {"restyler": Moves(0.45, 0.25, 0.15, 0.45), "edge": Moves(0.25, 0.1, 0.1, 0.15)}
AUTHORS_MASK_SCALE = 1 / 255
CONFIDENT_SHARE = 0.75
# Whatever `val` shows, runs agree below the first and disagree above the second.
SPREAD_RANGES = {"mask": (0.3, 0.9), "landmarks": (1.0, 20.0)}

LIMITS = """\
- It holds a copy of its detector, whose own card says what that learned from.
- A frame is rejected unless one condition has a model uncertainty below {config.threshold:.4g} and
  a prediction uncertainty below {config.sampling.spread_threshold:.4g}.
- An adaptive export does not align a frame that the detector reads with an uncertainty below
  `confident` in config.json.
- Its candidates are drawn, and can show what is not there. An accepted result can be wrong."""
VETO = (
    "\n- It rejects whatever its detector, on the unaligned frame, takes for one of its negatives."
)

# `--steps auto` takes the fewest DDIM steps that stay within a point of the full sampler on `val`.
LADDER = (1, 2, 3, 4, 6, 8, 12, 20, 50)
ALWAYS_TRIED = 4  # so that there is a curve to report
ALLOWED_DROP = 0.01
MOST_FRAMES = 100

# The diffusers checkpoints of TISA's authors (github.com/zenghy96/TISA).
WEIGHT_FILES = ("diffusion_pytorch_model.safetensors", "diffusion_pytorch_model.bin")
OLDER_ATTENTION: Renames = (
    (r"\.query\.", ".to_q."),
    (r"\.key\.", ".to_k."),
    (r"\.value\.", ".to_v."),
    (r"\.proj_attn\.", ".to_out.0."),
)

# Settings that change the answers and no tensor's shape, so that only a config file shows them.
NETWORK_SETTINGS = {
    "act_fn": "silu",
    "attention_head_dim": 8,
    "center_input_sample": False,
    "downsample_padding": 1,
    "flip_sin_to_cos": True,
    "freq_shift": 0,
    "mid_block_scale_factor": 1,
    "norm_eps": 1e-5,
    "norm_num_groups": 32,
    "sample_size": 256,
}
SCHEDULER_SETTINGS = {
    "beta_start": 1e-4,
    "beta_end": 0.02,
    "beta_schedule": "linear",
    "clip_sample": True,
    "num_train_timesteps": 1000,
    "prediction_type": "epsilon",
    "trained_betas": None,
}


def batch_loss(
    config: Config, model: nn.Module, examples: Sequence[Example], device: torch.device
) -> Tensor:
    frames = stack_frames(examples, device)
    levels = TRAINING_STEPS
    if config.size == "paper":
        shown = frames = move(frames, Moves(0, 0, 0, 0).draw(frames))  # only flips
    else:
        frames = move(frames, MOVES[config.design].draw(frames), padding="reflection")
        # It is shown what another scanner, or other settings, would give, and draws what these do.
        if config.masked:
            shown = vary_intensity(vary_intensity(frames, haze=0.04), haze=0.04)
        else:
            shown = restyle(frames)
        # A small network has nothing to spare for noise levels that its sampler never meets.
        levels = min(int(1.3 * max(config.sampling.timesteps)), levels)

    t = torch.randint(levels, (len(frames),), device=device)
    masks = None
    if config.masked:
        ratios = config.sampling.conditions
        cut = uniform(shown, min(ratios), max(ratios)) * shown.amax(MAP, keepdim=True)
        masks = threshold_mask(shown, cut)
    return model(2 * shown - 1, 2 * frames - 1, t, masks)


class Options(FamilyOptions):
    anatomy: Anatomy | None = None
    phantoms: int = 0
    detector: Path | None = None
    base: Path | None = None
    unet: Path | None = None
    accept: float | None = None


class TISA(FrontEnd[Config, Options, AlignerRecipe]):
    OPTIONS = Options
    REJECTS = True
    DRAWS_BATCHES = True

    def build(self, config: Config) -> Aligner:
        detector = build_network(config.detector) if config.detector else None
        widths = WIDTHS[config.design]
        if config.restyles:
            return Aligner(Restyler(widths), detector)
        if config.size == "edge":
            return Aligner(EdgeDenoiser(widths, masked=config.masked), detector)
        scale = AUTHORS_MASK_SCALE if config.sampling.native_masks else 1
        return Aligner(PaperDenoiser(widths, masked=config.masked, mask_scale=scale), detector)

    def pipeline(self, model: Model[Config, Aligner], recipe: AlignerRecipe) -> Pipeline:
        return stages.pipeline(model, recipe)

    def train(self, dataset: Dataset, options: Options, run: Run) -> Metrics:
        masked = self.name == "controlnet"
        if bool(options.base) != (masked and options.size == "paper"):
            raise BadInput(
                "a paper-size controlnet, and no other model, needs --base: "
                "the paper-size tisa model that it steers"
            )
        anatomy = options.anatomy or ("spine" if masked else anatomy_in(dataset))
        sampling = SAMPLINGS[self.name, options.size]
        config = Config(family=self.name, size=options.size, phantom=anatomy, sampling=sampling)
        config = config.but(restyles=options.size == "edge" and not masked)
        detector = self.load_detector(options.detector) if options.detector else None
        if detector:
            config = _paired_config(config, detector.config)
        data = TrainingData(config, dataset, options.seed, options.phantoms)

        denoiser = run.initialised(self.build, config).denoiser
        if options.base:
            _steer(denoiser, load_model(options.base))
            run.start = "its base"
        if isinstance(denoiser, Restyler):
            denoiser.aim_at(2 * stack_frames(at_most(data.real, MOST_FRAMES), CPU) - 1)
        run.settings["detector"] = detector and detector.config.weights_sha256
        pupil = _in_training(denoiser, detector)
        run.fit(pupil, data, partial(batch_loss, config), SCHEDULES[config.design])
        model = run.model(config, Aligner(denoiser, detector.network if detector else None))
        return self.validate_and_save(model, run.origin(data.summary), data.val, options.accept)

    def paired(self, model: Model[Config, Aligner], detector: Model) -> Model[Config]:
        network = Aligner(model.network.denoiser, detector.network)
        return Model(model.name, _paired_config(model.config, detector.config), network.eval())

    def with_pair_options(self, model: Model[Config], options: dict[str, Any]) -> Model[Config]:
        changes = {name: value for name, value in options.items() if name != "accept"}
        try:
            return model.but(sampling=model.config.sampling.but(**changes))
        except ValidationError as error:
            raise BadInput(f"{model.name} cannot sample that way: {first_cause(error)}") from None

    def read_checkpoint(self, path: Path, options: Options, *, refit: bool) -> Model[Config]:
        masked = self.name == "controlnet"
        if masked != bool(options.unet):
            raise BadInput("a controlnet, and nothing else, needs --unet: the U-Net that it steers")
        if options.detector and not refit:
            # The paper's thresholds are in the units of its own detectors' uncertainty.
            detector = read_config(options.detector)
            if (detector.task, detector.size) != ("landmarks" if masked else "mask", "paper"):
                name = options.detector.resolve().name
                raise BadInput(f"the paper's thresholds do not fit {name}. Give --data.")
        files = [_weights_in(options.unet or path, "unet")]
        if masked:
            files.append(_weights_in(path, "controlnet"))
        config = Config(
            family=self.name,
            size="paper",
            phantom="spine" if masked else "carotid",
            threshold=hourglass.PAPER_THRESHOLD if masked else segmenter.PAPER_THRESHOLD,
            sampling=SAMPLINGS[self.name, "paper"].but(native_masks=masked),
        )
        network = self.build(config)
        for part, file in zip(network.denoiser.children(), files, strict=True):
            state = {renamed(name, OLDER_ATTENTION): t for name, t in read_tensors(file).items()}
            load_strictly(part, state, (), file)
        return Model(self.name, config, network)

    def prepare_export(
        self, model: Model[Config], recipe: AlignerRecipe, dataset: Dataset
    ) -> tuple[AlignerRecipe, dict[str, Any]]:
        if recipe.steps != "auto":
            return recipe, {}
        task = task_for(model.pipeline(recipe, steps=None))
        choice = choose_steps(model, recipe, task.labelled(dataset).split("val"))
        return recipe.model_copy(update={"steps": choice.chosen}), {"steps": choice}

    def scoring_options(self, model: Model[Config], samples: Sequence[Sample]) -> dict[str, Any]:
        """The size of these frames, if the model cannot do without one."""
        if not model.config.sampling.native_masks:
            return {}
        height, width = samples[0].load().frame.shape
        check_readable(samples, (height, width))
        return {"frame_size": (width, height)}

    def fit_thresholds(
        self, model: Model[Config, Aligner], samples: Sequence[Sample], share: float
    ) -> Model[Config]:
        """A frame stands or falls with its best condition, which has two thresholds to pass."""
        pipeline = model.pipeline(adaptive=False, **self.scoring_options(model, samples))
        rows = uncertainties(pipeline, samples, ("model_uncertainty", "prediction_uncertainty"))
        fitted = partial(bound, samples=samples, share=1 - (1 - share) / 2)
        own, spread = (fitted([row[i] for row in rows if row[1] < NEVER]) for i in range(2))
        spread = float(np.clip(spread, *SPREAD_RANGES[pipeline.task]))
        sampling = model.config.sampling.but(spread_threshold=spread)

        detector = stages.detector_of(model)
        unaligned = [value for [value] in uncertainties(detector.pipeline(), samples)]
        if model.config.restyles:  # it draws these frames all alike, and no new scanner's so surely
            own = max(own, fitted(unaligned))
        # It passes over frames that its detector reads as surely as most of these.
        usual = np.quantile(unaligned or [0], CONFIDENT_SHARE)
        confident = min(max(float(usual), LEAST_THRESHOLD), own, detector.config.threshold)
        return model.but(threshold=min(own, 1), sampling=sampling, confident=confident)

    def limits(self, config: Config) -> str:
        if not config.detector:
            return "- It reads no frames until `ustk pair` gives it a detector."
        return LIMITS.format(config=config) + (VETO if config.detector.veto else "")


def _in_training(denoiser: Denoiser, detector: Model | None) -> Aligner:
    if detector and detector.config.task == "mask" and isinstance(denoiser, Restyler):
        return Aligner(denoiser, family_for(detector.config.family).logits(detector), segments=True)
    return Aligner(denoiser, detector.network if detector else None)


def _paired_config(config: Config, detector: ModelConfig) -> Config:
    sampling = config.sampling
    if detector.task != "mask":  # a mirror would swap landmarks, and only masks are mirrored back
        sampling = sampling.but(varied=False, averaged=False)
    config = config.but(sampling=sampling, confident=None)
    return config.but(detector=detector, phantom=detector.phantom)


def _steer(denoiser: Denoiser, base: Model[ModelConfig, Any]) -> None:
    if (base.config.family, base.config.size) != ("tisa", "paper"):
        raise BadInput(f"--base must be a paper-size tisa model, and {base.name} is not")
    assert isinstance(denoiser, PaperDenoiser)
    denoiser.steer(base.network.denoiser.unet)


def choose_steps(model: Model, recipe: AlignerRecipe, samples: Sequence[Sample]) -> StepChoice:
    """With no labels, a run of the full sampler with other noise labels the frames."""
    pipeline = partial(model.pipeline, recipe, adaptive=False)
    full = pipeline(steps="full")
    task = task_for(full)
    samples = at_most(samples, MOST_FRAMES)
    examples = [sample.load() for sample in samples]
    labelled = all(sample.labelled for sample in samples)
    if not labelled:
        labeller = pipeline(steps="full", seed=recipe.seed + 2)
        examples = [task.relabelled(e, labeller(e.frame)) for e in track(examples, "Labelling")]

    chosen, curve = fewest_steps(
        model.name, lambda steps: _trial(pipeline(steps=steps), steps, task, examples)
    )
    metric = task.metric if labelled else f"{task.metric} against another full run"
    return StepChoice(chosen=chosen, metric=metric, frames=len(examples), curve=curve)


def fewest_steps(name: str, trial: Callable[[int | str], StepTrial]) -> tuple[int, list[StepTrial]]:
    curve = [trial("full")]
    good: list[int] = []
    for steps in LADDER:
        if good and steps > ALWAYS_TRIED:
            break
        curve.append(trial(steps))
        if curve[-1].quality >= curve[0].quality - ALLOWED_DROP:
            good.append(steps)
    if not good:
        tried = ", ".join(f"{point.steps}: {point.quality:.3f}" for point in curve)
        raise CheckFailed(
            f"{name}: no number of steps stays within a point of the full sampler ({tried})"
        )
    return good[0], curve


def _trial(
    pipeline: Pipeline, steps: int | str, task: Task, examples: Sequence[Example]
) -> StepTrial:
    rows = []
    for example in track(examples, f"Steps: {steps}"):
        start = perf_counter()
        outputs = pipeline(example.frame)
        ms = 1000 * (perf_counter() - start)
        assessed = task.assess(outputs, example)
        assert assessed
        rows.append((assessed["score"], assessed["weight"], outputs["accepted"].item(), ms))
    scores, weights, accepted, times = np.transpose(rows)
    if not weights.any():
        raise CheckFailed(f"{pipeline.model} finds nothing on val, so --steps auto cannot choose")
    return StepTrial.model_validate(
        {
            "steps": steps,
            "quality": weighted_mean(scores, weights),
            "accepted": accepted.mean(),
            "pytorch_ms": np.median(times),
        }
    )


def _weights_in(path: Path, part: str) -> Path:
    """From a pipeline's folder, the part's folder, or the file itself."""
    if path.is_dir():
        places = (folder / name for folder in (path / part, path) for name in WEIGHT_FILES)
        if not (found := next(filter(Path.is_file, places), None)):
            raise BadInput(f"{path} holds no {part}/{WEIGHT_FILES[1]}, nor its safetensors twin")
        path = found
    if path.name in WEIGHT_FILES:
        _check_settings(path.with_name("config.json"), NETWORK_SETTINGS)
        scheduler = path.absolute().parents[1] / "scheduler" / "scheduler_config.json"
        _check_settings(scheduler, SCHEDULER_SETTINGS)
    return path


def _check_settings(path: Path, published: dict[str, Any]) -> None:
    if not path.is_file():
        return
    try:
        settings = TypeAdapter(dict[str, Any]).validate_python(read_json(path))
    except ValidationError as error:
        raise BadInput(f"{path} is not a diffusers config: {first_cause(error)}") from None
    for name, value in published.items():
        if settings.get(name, value) != value:
            raise BadInput(f"{path} sets {name} to {settings[name]!r}, where TISA has {value!r}")
