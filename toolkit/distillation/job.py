"""`ustk distill --speedup`: design a student, train it, refit its threshold and measure it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from torch import Tensor, nn

from ustk.compression.network import Network
from ustk.data.dataset import Dataset
from ustk.data.samples import Example, Sample, check_readable
from ustk.data.variants import at_most
from ustk.distillation.design import ECHOES, RATE, Designer
from ustk.distillation.stopwatch import Stopwatch
from ustk.distillation.teacher import Teacher
from ustk.distillation.trainee import Trainee
from ustk.evaluation.comparing import Contender, difference, mean_agreement, read
from ustk.export.pipeline import Pipeline
from ustk.export.tracing import TracedPipeline
from ustk.families.base import Metrics
from ustk.families.student import Config
from ustk.families.student.family import Student, student_of
from ustk.models.store import Model, load_model
from ustk.parity.channels import fitted_to_data
from ustk.progress import printable, status, track
from ustk.runtimes.errors import BadInput, Unavailable
from ustk.tasks.registry import task_for
from ustk.training.checkpoint import read_part
from ustk.training.distillation import ECHO_STEPS, Distillation, Lessons, echoed
from ustk.training.loop import RunOptions, Schedule
from ustk.training.sampling import CPU, fingerprint
from ustk.training.soap import Soap
from ustk.training.thresholds import uncertainties

STEPS, BATCH = 2000, 16
STEPS_A_MINUTE = 600  # roughly, to size the trials of a run that the clock will end
TRIAL_SHARE, MOST_TRIAL_STEPS = 0.05, 200
ROUNDING_FROM = 0.6  # of the run
MOST_PIXELS = 1 << 30  # of train, in memory
MOST_VALIDATED = 400
STUDENT = Student("student")


class StudentOptions(RunOptions):
    SHARED = ("speedup", "target", "scale", "fresh")

    speedup: float
    target: str
    scale: float | None = None
    fresh: bool = False
    accept: float | None = None


def distill(source: Path, dataset: Dataset, folder: Path, options: StudentOptions) -> Metrics:
    run = Distillation("distill", source, dataset, folder, options, options.model_dump())
    if run.processes.num_processes > 1:
        raise Unavailable("a student is sized by timing it, and so trains in one process")
    model = load_model(source)
    pipeline = fitted_to_data(model.pipeline(), dataset)
    dataset = dataset.read_by(pipeline.input)
    frames = dataset.without_masks().split("train")
    val = at_most(task_for(pipeline).labelled(dataset).split("val"), MOST_VALIDATED)
    check_readable(val)
    train = at_most(frames, MOST_PIXELS // int(np.prod(pipeline.input.shape)))
    examples = [_held(pipeline, sample) for sample in track(train, "Reading")]
    run.settings |= {"teacher": model.config.weights_sha256, "data": fingerprint(examples)}
    batch = options.batch or max(BATCH // TracedPipeline(pipeline).batch, 1)

    with TemporaryDirectory() as scratch:
        status.print(printable(f"{model.name}: converting to {options.target}"))
        timed = [sample.load().frame for sample in at_most(train, 2 * batch + 2)]
        stopwatch = Stopwatch(pipeline, timed, options.target, Path(scratch))
        torch.manual_seed(options.seed)
        held_out = [sample.load().frame for sample in at_most(val, 8 * batch)]
        teacher = Teacher(pipeline, [e.frame for e in examples], held_out, stopwatch.teacher)
        lessons = Lessons(teacher.lesson, options.seed, kept=2 * ECHO_STEPS * batch)
        seen = lessons.batch(range(3), CPU)
        if run.resumed:
            start = _resumed(run.checkpoint, model.name)
        else:
            designer = Designer(
                teacher, stopwatch, lessons, options.speedup, batch, _trial_steps(options)
            )
            design = designer(options.scale, fresh=options.fresh)
            start = student_of(model, design.network.pipeline, seen, design.how)
        status.print(f"Training the student: {start.config.design}")
        trainee = Trainee(Network.of(start.pipeline()), teacher.distance, start.network)

        def batch_loss(module: nn.Module, size: int, device: torch.device) -> Tensor:
            numbers = echoed(MOST_TRIAL_STEPS + run.step, size, ECHOES)
            return module(lessons.batch(numbers, device), rounding=run.done >= ROUNDING_FROM)

        schedule = Schedule(STEPS, batch, RATE, optimizer=Soap)
        run.optimize(trainee, batch_loss, schedule, student=start.config.model_dump(mode="json"))
        student = student_of(model, trainee.network.pipeline, seen, start.config.design)
        student = replace(student.but(steps=run.steps), name=run.name)
        fitted = _with_threshold(student, pipeline, val, options.accept)
        teacher_ms, ms = stopwatch(own := fitted.pipeline())

    metrics: Metrics = {"speedup": teacher_ms / ms, "target": options.target}
    metrics |= {"teacher_ms": teacher_ms, "ms": ms} | _against(pipeline, own, val)
    if metrics["speedup"] < options.speedup:
        status.print(f"warning: it now measures under {options.speedup:g} times as fast")
    subjects = len({sample.subject for sample in train})
    origin = run.origin(
        f"{len(train)} frames from {subjects} subjects, model-labelled by its teacher "
        f"({student.config.teacher.family}). The teacher's card says what that learned from.",
        f" ({start.config.design}), the last of them with int8 rounding",
    )
    threshold = {"threshold": fitted.config.threshold} if STUDENT.rejects(fitted.config) else {}
    return threshold | STUDENT.save(fitted, origin, {"design": start.config.design} | metrics)


def _held(pipeline: Pipeline, sample: Sample) -> Example:
    """In the model's own size, so that memory does not grow with a scanner's."""
    example = sample.load()
    planes = pipeline.inputs(example.frame)[pipeline.input.name][0]
    pixels = planes.transpose(1, 2, 0) if pipeline.input.colour else planes[0]
    return replace(example, frame=np.rint(pixels).astype(np.uint8))


def _trial_steps(options: StudentOptions) -> int:
    steps = min(options.steps or STEPS, STEPS_A_MINUTE * (options.minutes or np.inf))
    return min(round(TRIAL_SHARE * steps), MOST_TRIAL_STEPS)


def _resumed(path: Path, name: str) -> Model[Config, nn.ModuleDict]:
    """Timing chose its design, and might now choose another."""
    settings, state = read_part(path, "start.network")
    try:
        config = Config.model_validate(settings.get("student"))
        (network := STUDENT.build(config)).load_state_dict(state)
    except (ValueError, RuntimeError):
        raise BadInput(f"{path} holds no student. Resume with the command that wrote it.") from None
    return Model(name, config, network.eval())


def _with_threshold(
    student: Model[Config], teacher: Pipeline, val: Sequence[Sample], accept: float | None
) -> Model[Config]:
    """Unless told otherwise, it is to accept as many of val's frames as its teacher does."""
    if not STUDENT.rejects(student.config) or (teacher.threshold >= 1 and not accept):
        return student
    if not accept:
        accepted = [value < teacher.threshold for [value] in uncertainties(teacher, val)]
        accept = float(np.clip(np.mean(accepted or [False]), 0.5, 0.999))
    return STUDENT.fit_thresholds(student, val, accept)


def _against(teacher: Pipeline, student: Pipeline, val: Sequence[Sample]) -> Metrics:
    """Their agreement and, of the frames that have labels, each one's score."""
    first, second = (Contender(each.model, each, each) for each in (teacher, student))
    readings = read(first, second, list(zip(val, val, strict=True)))
    metrics: Metrics = {"frames": len(val)}
    metrics |= {f"agreement_{name}": value for name, value in mean_agreement(readings).items()}
    if labels := difference(readings, [sample.subject for sample in val]):
        metrics |= {first.task.metric: labels.b, f"teacher_{first.task.metric}": labels.a}
    return metrics
