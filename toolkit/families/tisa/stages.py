"""An aligner and its detector as one list of stages, which draws candidates in rounds.

An adaptive one first reads the raw frame, and skips each round once a reading is accepted.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

import torch
from torch import Tensor, nn

from ustk.export.pipeline import Pipeline, Stage
from ustk.families.base import assemble
from ustk.families.framing import NATIVE
from ustk.families.tisa import PURE_NOISE, AlignerRecipe, Config, Sampling
from ustk.families.tisa.diffusion import (
    NoisedFrame,
    ThresholdMasks,
    ddim_timesteps,
    ddim_weights,
    first_timesteps,
    sample_ddpm,
    start_noise,
    to_grey,
)
from ustk.families.tisa.networks import Aligner, Denoiser
from ustk.families.tisa.selection import Select, SelectLandmarks, SelectMask
from ustk.models.store import Model
from ustk.runtimes.errors import BadInput

JUDGEMENTS = ("candidate_uncertainty", "model_uncertainty", "prediction_uncertainty")
UNALIGNED = -1  # in place of a candidate's number
MOST_UNROLLED = 4
PUBLISHED_STRIDE = 20  # between the timesteps of a run from pure noise


class Hint(nn.Module):
    """What a ControlNet is told of each mask. It is computed once, for all runs and steps."""

    def __init__(self, masks: ThresholdMasks, denoiser: Denoiser) -> None:
        super().__init__()
        self.masks = masks
        self.denoiser = denoiser

    def forward(self, frame: Tensor) -> Tensor:
        return self.denoiser.hint(self.masks(frame))


def for_each_run(hint: Tensor | None, count: int) -> Tensor | None:
    if hint is None:
        return None
    runs = torch.stack([hint] * (count // len(hint)), dim=1)
    return runs.reshape(count, *hint.shape[1:])


@torch.no_grad()
def step_constants(denoiser: Denoiser, t: Tensor, then: Tensor) -> tuple[Tensor, ...]:
    return *ddim_weights(t, then), *denoiser.embed(t)


def ddim_step(
    denoiser: Denoiser, latent: Tensor, constants: Sequence[Tensor], hint: Tensor | None
) -> Tensor:
    of_clean, of_latent, *time = constants
    clean = denoiser(latent, tuple(time), for_each_run(hint, len(latent)))
    return of_clean * clean.clamp(-1.0, 1.0) + of_latent * latent


class Constants(nn.Module):
    def __init__(self, tensors: Sequence[Tensor]) -> None:
        super().__init__()
        for index, tensor in enumerate(tensors):
            self.register_buffer(str(index), tensor.contiguous().clone())


class UnrolledStep(nn.Module):
    """One step, whose timestep is built in and whose int8 ranges are its own."""

    def __init__(self, denoiser: Denoiser, t: Tensor, then: Tensor, *, last: bool) -> None:
        super().__init__()
        self.denoiser = denoiser
        self.last = last
        self.constants = Constants(step_constants(denoiser, t, then))

    def forward(self, latent: Tensor, hint: Tensor | None = None) -> Tensor:
        constants = list(self.constants.buffers())
        if self.last:  # the last step lands on the clean estimate itself
            hints = for_each_run(hint, len(latent))
            return to_grey(self.denoiser(latent, tuple(constants[2:]), hints))
        return ddim_step(self.denoiser, latent, constants, hint)


class RepeatedStep(nn.Module):
    """Any step: `step` indexes tables of what depends on the timestep."""

    def __init__(self, denoiser: Denoiser, timesteps: Tensor) -> None:
        super().__init__()
        rows = [step_constants(denoiser, t, then) for t, then in pairwise(timesteps)]
        self.denoiser = denoiser
        self.tables = Constants([torch.stack(column) for column in zip(*rows, strict=True)])

    def forward(
        self, latent: Tensor, step: Tensor, hint: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        constants = [table.index_select(0, step.int())[0] for table in self.tables.buffers()]
        latent = ddim_step(self.denoiser, latent, constants, hint)
        return latent, step + 1, to_grey(latent)


class FromStepZero(nn.Module):
    """Zero, made from a pixel, because not every target takes a graph that is a bare constant."""

    def forward(self, frame: Tensor) -> Tensor:
        return frame[0, 0, 0, :1].clamp(-1.0, 0.0)


class PublishedSampler(nn.Module):
    """Ancestral sampling at every published timestep. It draws noise, so it cannot be exported."""

    def __init__(self, denoiser: Denoiser, sampling: Sampling, seed: int) -> None:
        super().__init__()
        self.denoiser = denoiser
        self.sampling = sampling
        self.seed = seed

    def denoise(self, hint: Tensor | None, latent: Tensor, t: Tensor) -> Tensor:
        return self.denoiser(latent, self.denoiser.embed(t), for_each_run(hint, len(latent)))

    def forward(self, latent: Tensor, hints: Tensor | None = None) -> Tensor:
        generator = torch.Generator().manual_seed(self.seed + 1)
        results = []
        for index, runs in enumerate(latent.split(self.sampling.runs)):
            first = self.sampling.timesteps[index]
            hint = None if hints is None else hints[index, None]
            timesteps = range(first)[::-1]  # as published, a frame noised to N starts at N - 1
            if self.sampling.start == PURE_NOISE:
                timesteps = range(first, -1, -PUBLISHED_STRIDE)
            results.append(sample_ddpm(partial(self.denoise, hint), runs, timesteps, generator))
        return to_grey(torch.cat(results))


def start_stages(
    denoiser: Denoiser, sampling: Sampling, recipe: AlignerRecipe, noise: Tensor
) -> list[Stage]:
    stages = [
        Stage("noise", NoisedFrame(sampling, noise), ("frame",), ("latent",), always_fp32=True)
    ]
    if sampling.start is None:
        return stages
    size = (recipe.roi[2:] if recipe.roi else recipe.frame_size) if sampling.native_masks else None
    hint = Hint(ThresholdMasks(sampling, size and size[::-1]), denoiser)
    return [
        *stages,
        Stage("hint", hint, (NATIVE if size else "frame",), ("hint",), always_fp32=True),
    ]


def denoise_stages(denoiser: Denoiser, sampling: Sampling, recipe: AlignerRecipe) -> list[Stage]:
    steps = recipe.steps or sampling.steps
    assert steps != "auto"
    inputs = ("latent", "hint") if sampling.start else ("latent",)
    if steps == "full":
        sampler = PublishedSampler(denoiser, sampling, recipe.seed)
        return [Stage("denoise", sampler, inputs, ("candidates",))]
    first = first_timesteps(sampling)
    # What all candidates share, a runtime can fold into the convolution before it.
    timesteps = ddim_timesteps(first if len(first.unique()) > 1 else first[:1], steps)
    if steps > (MOST_UNROLLED if denoiser.UNROLLS else 1):
        reads = ("latent", "step", *inputs[1:])
        writes = ("latent", "step", "candidates")
        return [
            Stage("count", FromStepZero(), ("frame",), ("step",), always_fp32=True),
            Stage("denoise", RepeatedStep(denoiser, timesteps), reads, writes, repeat=steps),
        ]
    return [
        Stage(
            f"denoise-{number}",
            UnrolledStep(denoiser, t, then, last=number == steps),
            inputs,
            ("candidates" if number == steps else "latent",),
        )
        for number, (t, then) in enumerate(pairwise(timesteps), start=1)
    ]


class Glance(nn.Module):
    """The detector's own reading, as an aligner's outputs and again for the gate to keep."""

    def __init__(self, decode: nn.Module) -> None:
        super().__init__()
        self.decode = decode

    def forward(self, head: Tensor, frame: Tensor) -> tuple[Tensor, ...]:
        *found, uncertainty, accepted = self.decode(head, frame)
        # A graph can return neither a bare constant nor one tensor twice.
        copies = (values.relu() for values in found)
        return *found, uncertainty, accepted, 0 * accepted + UNALIGNED, *copies


class Together(nn.Module):
    """A selection among the candidates of both rounds."""

    def __init__(self, select: nn.Module) -> None:
        super().__init__()
        self.select = select

    def forward(self, head: Tensor, more_head: Tensor, frame: Tensor) -> tuple[Tensor, ...]:
        return self.select(torch.cat([head, more_head]), frame)


class Vetoed(nn.Module):
    """A selection that rejects what the detector, on the raw frame, takes for a negative.

    Restyling can make another organ look like the known one. The raw frame's uncertainty is scaled
    to share the selection's threshold.
    """

    def __init__(self, select: Select, choose: nn.Module, veto: float) -> None:
        super().__init__()
        self.choose = choose
        self.decode = select.decode
        self.threshold = select.threshold
        self.veto = veto
        self.place = select.OUTPUTS.index("uncertainty")

    def forward(self, first_head: Tensor, *others: Tensor) -> tuple[Tensor, ...]:
        results = list(self.choose(*others))
        raw = self.decode(first_head, others[-1])[-2]
        uncertainty = torch.maximum(results[self.place], raw / self.veto * self.threshold)
        results[self.place] = uncertainty.clamp(0.0, 1.0)
        results[self.place + 1] = (uncertainty < self.threshold).float()
        return tuple(results)


def _between(sampling: Sampling, start: int, stop: int | None) -> Sampling:
    return sampling.but(conditions=sampling.conditions[start:stop])


def _second_round(stage: Stage) -> Stage:
    def renamed(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(f"more_{name}" if name in ("candidates", "head") else name for name in names)

    inputs = renamed(stage.inputs)
    outputs = renamed(stage.outputs)
    return replace(stage, name=f"more-{stage.name}", inputs=inputs, outputs=outputs)


def _is_adaptive(model: Model[Config], recipe: AlignerRecipe) -> bool:
    """Unless asked, the paper size and the full sampler try every candidate, as published."""
    config = model.config
    if recipe.adaptive is None:
        return config.confident is not None and config.size == "edge" and recipe.steps != "full"
    if recipe.adaptive and config.confident is None:
        raise BadInput(
            f"--adaptive needs an aligner with a 'confident' threshold, and {model.name} has "
            "none. ustk pair fits one."
        )
    return recipe.adaptive


def detector_of(model: Model[Config, Aligner]) -> Model:
    if not (model.config.detector and model.network.detector):
        raise BadInput(f"{model.name} is an aligner with no detector. Add one with ustk pair.")
    return Model(model.name, model.config.detector, model.network.detector)


def pipeline(model: Model[Config, Aligner], recipe: AlignerRecipe) -> Pipeline:
    """The detector must be two stages: a network, and a decoder of its head and the frame."""
    config = model.config
    sampling = config.sampling
    denoiser = model.network.denoiser
    detector = detector_of(model)
    adaptive = _is_adaptive(model, recipe)
    veto = detector.config.veto
    if sampling.native_masks and not recipe.frame_size:
        raise BadInput(
            f"{model.name} thresholds each frame before resizing it, as the authors' "
            "ControlNet does, so it needs the scanner's --frame-size."
        )
    strict = detector.but(threshold=config.confident) if adaptive else detector
    reader, decode = (stage.module for stage in strict.pipeline().stages)
    kind = SelectMask if config.task == "mask" else SelectLandmarks
    shared = sampling.start is None and recipe.steps == "full"  # as published
    noise = start_noise(sampling, recipe.seed, shared=shared).unflatten(0, (-1, sampling.runs))

    def drawing(start: int, stop: int | None) -> list[Stage]:
        some = _between(sampling, start, stop)
        return [
            *start_stages(denoiser, some, recipe, noise[start:stop].flatten(0, 1)),
            *denoise_stages(denoiser, some, recipe),
            Stage("network", reader, ("candidates",), ("head",)),
        ]

    def selection(name: str, stop: int | None, *heads: str) -> Stage:
        select = kind(decode, _between(sampling, 0, stop), config.threshold, config.size == "paper")
        module: nn.Module = Together(select) if len(heads) > 1 else select
        if veto:
            module = Vetoed(select, module, veto)
            heads = ("first_head", *heads)
        written = (*kind.OUTPUTS, *kind.DETAILS, *JUDGEMENTS)
        return Stage(name, module, (*heads, "frame"), written, always_fp32=True)

    # A quorum is a share of all candidates, so they are drawn together.
    split = adaptive and len(sampling.conditions) > 1 and not sampling.quorum
    first = 1 if split else None
    stages = [*drawing(0, first), selection("select", first, "head")]
    probes: tuple[str, ...] = ("candidates", "head")
    recorded = sampling.recorded | {"seed": recipe.seed}
    readings = [{name.removeprefix("candidate_"): name for name in kind.DETAILS}]
    if split:
        stages += map(_second_round, drawing(1, None))
        stages.append(selection("more-select", None, "head", "more_head"))
        probes += ("more_candidates", "more_head")
    if adaptive:
        kept = tuple(name.replace("candidate", "raw") for name in kind.DETAILS)
        glanced = (*kind.OUTPUTS, *kept)
        stages = [
            Stage("glance", Glance(decode), ("first_head", "frame"), glanced, always_fp32=True),
            *(replace(stage, skip_if="accepted") for stage in stages),
        ]
        readings.insert(0, dict(zip(readings[0], kept, strict=True)))
        recorded |= {"adaptive": True, "confident": config.confident}
    if adaptive or veto:
        stages.insert(0, Stage("read", reader, ("frame",), ("first_head",)))
        probes = ("first_head", *probes)
    picks = tuple(name for name in kind.OUTPUTS if name not in ("uncertainty", "accepted"))
    return assemble(
        model,
        recipe,
        stages,
        outputs=kind.OUTPUTS,
        probes=probes,
        readings=tuple(readings),
        picks=picks,
        early_thresholds=(strict.config.threshold,),
        recorded=recorded,
    )
