"""A pipeline from a user's module or stages, checked on one frame before any long work."""

import hashlib
import re
from collections import OrderedDict
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from pkgutil import resolve_name
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils._pytree import keystr, tree_flatten_with_path, tree_leaves

from ustk.custom import decoders
from ustk.custom.channels import takes_colour
from ustk.export.pipeline import Pipeline, Stage
from ustk.models.config import Anatomy
from ustk.phantoms.synth import KINDS
from ustk.runtimes.errors import BadInput, choose
from ustk.runtimes.manifest import Input, require_wiring
from ustk.runtimes.runner import Tensors
from ustk.tasks.base import Shapes
from ustk.tasks.registry import TASKS

CONTINUOUS = ("probabilities", "uncertainty", "image", "values")
NAME = re.compile(r"\w[\w.-]{0,99}")  # it becomes a file's


class Tensors32(nn.Module):
    """Whatever a module returns, as a flat tuple in float32."""

    def forward(self, returned: Any) -> tuple[Tensor, ...]:
        return tuple(leaf.float() for leaf in tree_leaves(returned) if isinstance(leaf, Tensor))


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
) -> Pipeline:
    """`module` gets (frame / 255 - mean) / std, with a channel for each mean. `size` is W, H.

    Three channels are RGB, unless `colour` is False. None lets wholly grey data make it grey.
    """
    if len(mean) != len(std) or not all(spread > 0 for spread in std):
        raise BadInput(f"{name} needs a mean and a std above zero for each channel of its input")
    colours, task = decoders.Colours(mean, std), task.lower()
    network = nn.Sequential(OrderedDict(colours=colours, model=_own_copy(module)))
    try:
        with torch.no_grad():
            head = network(torch.zeros(_input(size).shape))
    except (RuntimeError, AssertionError, ValueError) as error:
        given = [1, len(mean), *size[::-1]]
        raise BadInput(f"{name} fails on {given}. Check size, mean and std: {error}") from error
    kind, settings = choose(TASKS, task, "task"), {}
    if not kind.OUTPUTS:
        paths = [path for path, leaf in tree_flatten_with_path(head)[0] if isinstance(leaf, Tensor)]
        keys = [re.sub(r"^\W*(?=\d|$)", "output_", keystr(path)) for path in paths]
        labels = kind.names(name, labels or keys, len(paths))
        network.add_module("tensors", Tensors32())
        stages = [Stage("network", network, ("frame",), tuple(labels))]
    elif not isinstance(head, Tensor):
        raise BadInput(f"{name} returns a {type(head).__name__}. Wrap it to return one tensor.")
    else:
        shape = list(head.shape)
        decode = kind.DECODER and resolve_name(kind.DECODER)(shape, size, threshold, colours)
        if not (decode and decode.fits()):
            raise BadInput(
                f"{name} returns {shape}, which from_module cannot read as the task {task!r}"
            )
        labels = kind.names(name, labels, decode.count) if kind.NAMES else ()
        settings = decode.task_settings
        stages = [
            Stage("network", network, ("frame",), ("head",)),
            Stage("decode", decode, decode.READS, tuple(kind.OUTPUTS), always_fp32=True),
        ]
    rgb = takes_colour(name, stages[0].module, size, len(mean), colour)
    pipeline = from_stages(
        stages,
        task,
        name=name,
        size=size,
        threshold=threshold,
        labels=labels,
        anatomy=anatomy,
        colour=rgb,
    )
    return replace(pipeline, task_settings=settings, takes_grey=rgb and not colour)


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
    stages = tuple(replace(stage, module=_own_copy(stage.module)) for stage in stages)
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
        input=_input(size, colour),
        stages=stages,
        outputs=outputs,
        probes=tuple(
            dict.fromkeys(raw or [each for each in wanted if each in CONTINUOUS] or outputs)
        ),
        threshold=threshold,
        phantom=anatomy,
        task_settings={"heatmap": heatmap} if heatmap else {},
        weights_sha256=_weights_sha256(stages),
    )
    pool = pipeline.pool(np.zeros(size[::-1], np.uint8), skips=False)
    _require_tensors(name, pool, wanted)
    recipe: dict[str, Any] = {"family": "custom", "threshold": threshold}
    recipe |= {"anatomy": anatomy} if anatomy == "carotid" else {}
    if kind.NAMES:
        key, output = kind.NAMES
        recipe[key] = kind.names(name, labels, pool[output].shape[1] if output else None)
    return replace(pipeline, recipe=recipe)


def _own_copy(module: nn.Module) -> nn.Module:
    """The user's may be on a GPU, or go on training."""
    return deepcopy(module).cpu().float().eval()


def _input(size: tuple[int, int], colour: bool = False) -> Input:
    try:
        return Input.model_validate({"shape": (1, 3 if colour else 1, *size[::-1])})
    except (TypeError, ValueError):
        raise BadInput(f"size is {size}, but must be (width, height), of 1 to 8,192") from None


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


def _weights_sha256(stages: Sequence[Stage]) -> str:
    digest = hashlib.sha256()
    for stage in stages:
        for tensor in stage.module.state_dict().values():
            digest.update(tensor.numpy().tobytes())
    return digest.hexdigest()
