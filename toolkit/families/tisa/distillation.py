"""An edge student that lands, in a few steps, where its teacher's DDIM lands in many."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn.functional import mse_loss

from ustk.data.dataset import Dataset
from ustk.data.samples import Example
from ustk.families.base import Metrics
from ustk.families.evidential import MAP
from ustk.families.tisa import Config, Sampling
from ustk.families.tisa.diffusion import (
    ThresholdMasks,
    ddim_timesteps,
    seen,
    start_amplitudes,
    threshold_mask,
)
from ustk.families.tisa.family import SCHEDULES, TISA
from ustk.families.tisa.networks import Aligner, Restyler
from ustk.models.store import load_model
from ustk.progress import track
from ustk.runtimes.errors import BadInput
from ustk.training.augmentation import restyle, stack_frames, vary_intensity
from ustk.training.distillation import Distillation, Lesson, Lessons
from ustk.training.loop import RunOptions
from ustk.training.sampling import CPU, TrainingData, fingerprint

PIXEL_WEIGHT = 50
DENOISING_WEIGHT = 0.1


class DistillOptions(RunOptions):
    SHARED = ("teacher_steps", "examples")

    steps: int | None = Field(None, serialization_alias="updates")
    student_steps: int = Field(1, serialization_alias="steps")
    teacher_steps: int = 8
    examples: int = 512
    accept: float | None = None


class Student(nn.Module):
    def __init__(self, aligner: Aligner, steps: int) -> None:
        super().__init__()
        self.aligner = aligner
        self.steps = steps

    def forward(self, latent: Tensor, first: Tensor, mask: Tensor, result: Tensor) -> Tensor:
        hint = mask if self.aligner.denoiser.masked else None
        drawn = self.aligner.sample(latent, ddim_timesteps(first, self.steps), hint)
        loss = PIXEL_WEIGHT * mse_loss(drawn, result) + self.aligner.misreading(drawn, result)
        # Plain denoising keeps the student sound at other timesteps, and so at other --steps.
        t = (torch.rand(len(first), device=first.device) * (first + 1)).long()
        return loss + DENOISING_WEIGHT * self.aligner.denoising_error(result, result, t, hint)[0]


def distill(source: Path, dataset: Dataset, folder: Path, options: DistillOptions) -> Metrics:
    given = options.model_dump(by_alias=True)
    run = Distillation(
        "distill", source, dataset, folder, options, given, steps=options.student_steps
    )
    teacher = load_model(source)
    if not (isinstance(teacher.config, Config) and isinstance(teacher.network, Aligner)):
        raise BadInput(f"{teacher.name} is a {teacher.config.family}, where an aligner is needed")
    sampling = teacher.config.sampling.but(steps=options.student_steps, native_masks=False)
    config = teacher.config.but(size="edge", sampling=sampling)
    data = TrainingData(config, dataset, options.seed)

    torch.manual_seed(options.seed)
    family = TISA(config.family)
    network = Aligner(family.build(config.but(detector=None)).denoiser, teacher.network.detector)
    if teacher.config.size == "edge":
        network.denoiser.load_state_dict(teacher.network.denoiser.state_dict())
    teach = partial(_lesson, teacher.config.sampling, teacher.network, data.real, options)
    lessons = Lessons(teach, options.seed, kept=options.examples)
    teacher.network.to(run.processes.device)
    for number in track(range(options.examples), "Asking the teacher"):
        lessons.batch([number], CPU)
    teacher.network.cpu()

    def batch_loss(model: nn.Module, size: int, device: torch.device) -> Tensor:
        return model(**lessons.batch(torch.randint(options.examples, (size,)).tolist(), device))

    run.settings |= {"teacher": teacher.config.weights_sha256, "data": fingerprint(data.real)}
    run.optimize(Student(network, options.student_steps), batch_loss, SCHEDULES[config.design])
    origin = run.origin(
        f"{options.examples} drawings by its teacher, from {len(data.real)} frames. "
        "The teacher's card says what that learned from."
    )
    student = run.model(config, network)
    return family.validate_and_save(student, origin, data.val, options.accept)


def _lesson(
    sampling: Sampling,
    teacher: Aligner,
    frames: Sequence[Example],
    options: DistillOptions,
    number: int,
) -> Lesson:
    """Where a run of the teacher began and ended. The mask is the student's own kind."""
    device = next(teacher.parameters()).device
    example = frames[number % len(frames)]
    place = int(torch.randint(len(sampling.conditions), ()))
    view = sampling.views[int(torch.randint(sampling.runs, ()))]
    frame = stack_frames([example], device)
    # The student will meet other scanners' frames, so the teacher is shown augmented ones.
    vary = restyle if isinstance(teacher.denoiser, Restyler) else vary_intensity
    frame = seen(frame if sampling.native_masks else vary(frame), view)
    first = torch.tensor([sampling.timesteps[place]], device=device)
    signal, sigma = start_amplitudes(sampling, first)
    latent = signal * (2 * frame - 1) + sigma * torch.randn_like(frame)
    mask = torch.zeros(1)
    shown = None
    if teacher.denoiser.masked:
        shown = mask = threshold_mask(frame, sampling.conditions[place] * frame.amax(MAP))
    if sampling.native_masks:
        native = torch.tensor(example.frame, device=device)[None, None].float()
        shown = ThresholdMasks(sampling, example.frame.shape).to(device)(native)[place, None]
    result = teacher.sample(latent, ddim_timesteps(first, options.teacher_steps), shown)
    return {
        "latent": latent.cpu(),
        "first": first.cpu(),
        "mask": mask.cpu(),
        "result": result.cpu(),
    }
