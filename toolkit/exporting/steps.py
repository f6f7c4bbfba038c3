"""`--steps auto`: the fewest DDIM steps that stay within a point of the full sampler on `val`."""

from collections.abc import Sequence
from time import perf_counter

import numpy as np

from ustk.data.dataset import Example, Sample
from ustk.data.variants import at_most
from ustk.export.pipeline import Pipeline
from ustk.families.config import Recipe
from ustk.models.store import Model
from ustk.parity.report import StepChoice, StepTrial
from ustk.progress import track
from ustk.runtimes.errors import CheckFailed
from ustk.runtimes.runner import Tensors
from ustk.stats import weighted_mean
from ustk.tasks.base import Task
from ustk.tasks.contract import task_for

LADDER = (1, 2, 3, 4, 6, 8, 12, 20, 50)
ALWAYS_TRIED = 4  # so that there is a curve to report
ALLOWED_DROP = 0.01
MOST_FRAMES = 100


def choose_steps(model: Model, recipe: Recipe, samples: Sequence[Sample]) -> StepChoice:
    """With no labels, a run of the full sampler with other noise labels the frames."""

    def pipeline(**changes: object) -> Pipeline:
        return model.pipeline(recipe.model_copy(update=changes | {"adaptive": False}))

    full = pipeline(steps="full")
    task, samples = task_for(full), at_most(samples, MOST_FRAMES)
    examples = [sample.load() for sample in samples]
    labelled = all(sample.labelled for sample in samples)
    if not labelled:
        labeller = pipeline(steps="full", seed=recipe.seed + 2)
        examples = [task.relabelled(e, labeller(e.frame)) for e in track(examples, "Labelling")]

    curve = [_trial(full, "full", task, examples)]
    good: list[int] = []
    for steps in LADDER:
        if good and steps > ALWAYS_TRIED:
            break
        curve.append(_trial(pipeline(steps=steps), steps, task, examples))
        if curve[-1].quality >= curve[0].quality - ALLOWED_DROP:
            good.append(steps)
    if not good:
        tried = ", ".join(f"{trial.steps}: {trial.quality:.3f}" for trial in curve)
        raise CheckFailed(
            f"{model.name}: no number of steps stays within a point of the full sampler ({tried})"
        )
    metric = task.metric if labelled else f"{task.metric} against another full run"
    return StepChoice(chosen=good[0], metric=metric, frames=len(examples), curve=curve)


def _trial(
    pipeline: Pipeline, steps: int | str, task: Task, examples: Sequence[Example]
) -> StepTrial:
    rows = []
    for example in track(examples, f"Steps: {steps}"):
        start = perf_counter()
        outputs: Tensors = pipeline(example.frame)
        ms, facts = 1000 * (perf_counter() - start), task.assess(outputs, example)
        assert facts
        rows.append((facts["score"], facts["weight"], outputs["accepted"].item(), ms))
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
