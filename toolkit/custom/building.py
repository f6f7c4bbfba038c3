"""A pipeline from a user's module or stages, checked on one frame before any long work."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from torch import nn

from ustk.export.pipeline import Pipeline, Stage
from ustk.families.imported.building import (
    Description,
    ModuleSource,
    Unclear,
    from_source,
    input_of,
)
from ustk.families.imported.decoders import Colours
from ustk.models.config import Anatomy
from ustk.models.graphs.tracing import named_tensors, own_copy
from ustk.phantoms.synth import KINDS
from ustk.runtimes.errors import BadInput, choose
from ustk.runtimes.manifest import require_wiring
from ustk.runtimes.runner import Tensors
from ustk.tasks.base import Shapes
from ustk.tasks.registry import TASKS

CONTINUOUS = ("probabilities", "uncertainty", "image", "values")
NAME = re.compile(r"\w[\w.-]{0,99}")  # it becomes a file's


def from_module(
    module: nn.Module,
    task: str,
    *,
    name: str,
    size: tuple[int, int] = (256, 256),
    mean: Sequence[float] = (0,),
    std: Sequence[float] = (1,),
    threshold: float = 1,
    labels: Sequence[str] = (),
    anatomy: Anatomy = "lesion",
    colour: bool | None = None,
    head: str | int | None = None,
    probabilities: bool | None = None,
) -> Pipeline:
    """`module` gets (frame / 255 - mean) / std, with a channel for each mean. `size` is W, H.

    Three channels are RGB, unless `colour` is False. None lets wholly grey data make it grey.
    `head` picks one of several outputs. `probabilities` declares a final sigmoid or softmax.
    """
    _require_names(name, ())
    source = ModuleSource(module, name)
    told = Description(task, size, mean, std, labels, anatomy, colour, head, probabilities)
    try:
        model = from_source(source, told)
        if model.config.probabilities and not probabilities:
            raise Unclear(f"{name} ends in a sigmoid or softmax, where logits are expected")
    except Unclear as doubt:
        raise BadInput(f"{doubt}. If it returns probabilities, pass probabilities=True.") from None
    # from_stages checks the threshold. Only a stored model's is held to 1.
    own = replace(model, config=model.config.model_copy(update={"threshold": threshold})).pipeline()
    pipeline = from_stages(
        own.stages,
        own.task,
        name=name,
        size=size,
        threshold=threshold,
        labels=model.config.names,
        anatomy=anatomy,
        colour=own.input.colour,
    )
    # Of the weights as given, since folding them rounds differently from one processor to another.
    hashed = Colours(mean, std), source.module, *(stage.module for stage in own.stages[1:])
    chosen = {"head": head, "probabilities": probabilities or None}
    return replace(
        pipeline,
        task_settings=own.task_settings,
        takes_grey=own.takes_grey,
        weights_sha256=_weights_sha256(hashed),
        recipe=pipeline.recipe | {key: value for key, value in chosen.items() if value is not None},
    )


def from_stages(
    stages: Sequence[Stage],
    task: str,
    *,
    name: str,
    size: tuple[int, int] = (256, 256),
    threshold: float = 1,
    labels: Sequence[str] = (),
    anatomy: Anatomy = "lesion",
    extra_outputs: Sequence[str] = (),
    heatmap: tuple[int, int] | None = None,
    colour: bool = False,
) -> Pipeline:
    """The pool starts with `frame`, grey or RGB, of 0 to 255. Stages write the task's outputs."""
    kind, task = choose(TASKS, task, "task"), task.lower()
    wanted = kind.OUTPUTS
    choose(KINDS, anatomy, "anatomy")
    if not 0 < threshold < np.inf:
        raise BadInput(f"the threshold of {name} is {threshold}, but must be above zero")
    _require_names(name, stages)
    stages = tuple(replace(stage, module=own_copy(stage.module)) for stage in stages)
    if not wanted:  # the model says what its outputs are
        extra_outputs = labels = [*dict.fromkeys([*(labels or stages[-1].outputs), *extra_outputs])]
    outputs = (*wanted, *(each for each in extra_outputs if each not in wanted))
    require_wiring([(stage.name, stage.wiring) for stage in stages], "frame", outputs)
    raw = [
        n for stage in stages if not stage.always_fp32 for n in stage.outputs if n not in outputs
    ]
    pipeline = Pipeline(
        model=name,
        task=task,
        input=input_of(size, colour=colour),
        stages=stages,
        outputs=outputs,
        probes=tuple(
            dict.fromkeys(raw or [each for each in wanted if each in CONTINUOUS] or outputs)
        ),
        threshold=threshold,
        phantom=anatomy,
        task_settings={"heatmap": heatmap} if heatmap else {},
        weights_sha256=_weights_sha256(stage.module for stage in stages),
    )
    pool = pipeline.pool(np.zeros(size[::-1], np.uint8), skips=False)
    _require_tensors(name, pool, wanted)
    recipe: dict[str, Any] = {"family": "custom", "threshold": threshold}
    recipe |= {"anatomy": anatomy} if anatomy == "carotid" else {}
    if kind.NAMES:
        key, output = kind.NAMES
        names = kind.names(name, labels, pool[output].shape[1] if output else None)
        recipe[key] = names if wanted else list(outputs)  # which the stages have named
    return replace(pipeline, recipe=recipe)


def _require_names(model: str, stages: Sequence[Stage]) -> None:
    tensors = [name for stage in stages for name in (*stage.inputs, *stage.outputs)]
    for name in (model, *(stage.name for stage in stages), *tensors):
        if not NAME.fullmatch(name):
            raise BadInput(f"{name!r} must be a name of letters, digits, '_', '.' and '-'")
    if len({stage.name.lower() for stage in stages}) < len(stages):
        raise BadInput(f"two stages of {model} have the same name, and so would their files")


def _require_tensors(model: str, pool: Tensors, wanted: Shapes) -> None:
    for name, values in pool.items():
        if values.dtype != np.float32:
            raise BadInput(f"{model} writes {name!r} as {values.dtype}. Convert it to float32.")
    for name, pattern in wanted.items():
        shape = pool[name].shape
        sizes = zip(pattern, shape, strict=False)
        if len(shape) != len(pattern) or any(isinstance(p, int) and p != s for p, s in sizes):
            raise BadInput(f"{model} writes {name!r} as {list(shape)}, and not {list(pattern)}")


def _weights_sha256(modules: Iterable[nn.Module]) -> str:
    digest = hashlib.sha256()
    for module in modules:
        for tensor in named_tensors(module.state_dict()).values():
            digest.update(tensor.numpy().tobytes())
    return digest.hexdigest()
