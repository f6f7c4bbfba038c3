"""A model from a user's network: which of its outputs a task reads, and how."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import isclose, isfinite
from typing import Literal, Protocol

import torch
from torch import Tensor, nn

from ustk.families.imported import Config, known_task
from ustk.families.imported.decoders import Colours, Decoder
from ustk.families.imported.family import decoder_for, network_of
from ustk.families.imported.inputs import TRIAL_CELLS, Size, probed_input, trial_frames
from ustk.models.config import Anatomy
from ustk.models.graphs.folding import Shape
from ustk.models.graphs.tracing import own_copy, trace
from ustk.models.store import Model
from ustk.phantoms.synth import KINDS
from ustk.progress import printable, status
from ustk.runtimes.errors import BadInput, choose
from ustk.runtimes.manifest import Input
from ustk.runtimes.resize import Frame
from ustk.tasks.registry import TASKS

USUAL_HEADS = ("logits", "out", "output", "output_0")  # as libraries name their main output
OVERSHOOT = 0.25  # of probabilities, at most, after bicubic resizing


@dataclass(frozen=True)
class Description:
    """What a user says of their network. None leaves it to be found out."""

    task: str
    size: Size | None = None
    mean: Sequence[float] = (0,)
    std: Sequence[float] = (1,)
    labels: Sequence[str] = ()
    anatomy: Anatomy = "lesion"
    colour: bool | None = None
    head: str | int | None = None
    probabilities: bool | None = None


class Traced(Protocol):
    @property
    def outputs(self) -> Mapping[str, Tensor]:
        """For one example, by name."""

    def gives_probabilities(self, output: str) -> bool: ...

    def module(self, heads: Mapping[str, Shape]) -> nn.Module:
        """It returns these outputs, in float32 and these shapes."""


class Source(Protocol):
    """A network as the user has it."""

    name: str
    KIND: Literal["pytorch", "onnx"]

    def input(self, size: Size | None, means: int, *, grey: bool) -> tuple[int, Size]:
        """Its channels and size."""

    def traced(self, examples: Tensor) -> Traced: ...


class ModuleSource:
    KIND: Literal["pytorch", "onnx"] = "pytorch"

    def __init__(self, module: nn.Module, name: str) -> None:
        self.name = name
        try:
            self.module = own_copy(module)
        except Exception as error:  # it may hold anything, such as a lock or an open file
            raise BadInput(f"{name} is no nn.Module that can be copied: {error}") from None

    def input(self, size: Size | None, means: int, *, grey: bool) -> tuple[int, Size]:
        return probed_input(self.module, self.name, size, means, grey=grey)

    def traced(self, examples: Tensor) -> Traced:
        return trace(self.module, examples, self.name)


class Unclear(BadInput):
    """An output may be probabilities. Each way in has its own words for saying whether it is."""


def input_of(size: Size, *, colour: bool = False) -> Input:
    try:
        return Input.model_validate({"shape": (1, 3 if colour else 1, *size[::-1])})
    except (TypeError, ValueError):
        raise BadInput(f"size is {size}, but must be (width, height), of 1 to 8,192") from None


def from_source(
    source: Source, told: Description, frames: Sequence[Frame] = ()
) -> Model[Config, nn.Sequential]:
    """`frames` are like those that it will read, in colour. Its threshold is still to be fitted."""
    task = known_task(told.task)
    choose(KINDS, told.anatomy, "anatomy")
    colours, size = _colours(source, told)
    config = Config.model_validate(
        {
            "family": "imported",
            "size": "own",
            "phantom": told.anatomy.lower(),
            "task": task,
            "source": source.KIND,
            "input_size": size,
            "channels": colours.mean.shape[1],
            "colour": told.colour,
        }
    )
    examples = colours(trial_frames(config.input, frames))
    with torch.random.fork_rng([]):
        traced = source.traced(examples)
    if not traced.outputs:
        raise BadInput(f"{source.name} returns no tensor that depends on its input")

    kind = TASKS[task]
    if not kind.OUTPUTS:
        keys = _named(source.name, traced, told.head)
        model = traced.module({key: tuple(traced.outputs[key].shape or [1]) for key in keys})
        config = config.but(names=kind.names(source.name, told.labels or keys, len(keys)))
        return Model(source.name, config, network_of(config, colours, model))

    key, decoder = _head(source.name, traced, told, config, colours)
    names = kind.names(source.name, told.labels, decoder.count) if kind.NAMES else ()
    model = traced.module({key: tuple(decoder.shape)})
    with torch.no_grad():
        heads = torch.cat([model(frame.clone()) for frame in examples.split(1)])
    real = heads[len(TRIAL_CELLS) :]
    if not real.isfinite().all():
        raise BadInput(f"{source.name} returns a NaN or an infinity. Check size, mean and std.")
    if frames and (expected := decoder.misfit(real)):
        raise BadInput(
            f"{source.name} returns {real.min():.3g} to {real.max():.3g}, and the task {task!r} "
            f"reads {expected}. Change its output, or import it as 'tensors'."
        )
    probabilities = decoder.LOGITS and _are_probabilities(
        source.name, heads, told.probabilities, shown=traced.gives_probabilities(key)
    )
    config = config.but(head=decoder.shape, names=names, probabilities=probabilities)
    return Model(source.name, config, network_of(config, colours, model))


def _colours(source: Source, told: Description) -> tuple[Colours, Size]:
    mean, std, name = [*told.mean], [*told.std], source.name
    means = max(len(mean), len(std))
    fit = {len(mean), len(std)} <= {1, means} - {0} and all(map(isfinite, mean + std))
    if not fit or min(std) <= 0:
        raise BadInput(f"{name} needs a mean and a std above zero for each channel of its input")
    if told.size is not None:
        input_of(told.size)
    with torch.random.fork_rng([]):
        channels, size = source.input(told.size, means, grey=told.colour is False)
    input_of(size)
    if told.colour and channels != 3:
        raise BadInput(f"{name} does not read red, green and blue, so it cannot take colour")
    if means == 1 and channels not in (1, 3):
        raise BadInput(
            f"{name} takes {channels} channels, and a frame has 1 or 3. If they are the frames of "
            "a clip, import the part of it that reads one frame."
        )
    return Colours(mean * (channels // len(mean)), std * (channels // len(std))), size


def _listed(outputs: Mapping[str, Tensor]) -> str:
    def described(tensor: Tensor) -> str:
        return f"{list(tensor.shape)}" + (
            "" if tensor.is_floating_point() else f" of {tensor.dtype}"
        )

    return ", ".join(f"{key} {described(tensor)}" for key, tensor in outputs.items())


def _named(name: str, traced: Traced, head: str | int | None) -> list[str]:
    """The outputs that may be read. One is asked for by its key, or by its place."""
    keys = list(traced.outputs)
    if head is None:
        return keys
    known = {str(place): key for place, key in enumerate(keys)}
    for key in keys:  # a tuple's places count its None and its constants too
        known |= {key.removeprefix("output_").lower(): key, key.lower(): key}
    if (key := known.get(str(head).strip().lower(), "")) not in keys:
        raise BadInput(f"{name} has no head {head!r}. It returns {_listed(traced.outputs)}.")
    return [key]


def _decoder(task: str, tensor: Tensor, size: Size, colours: Colours) -> Decoder | None:
    """For the tensor as it is, or with the axes of 1 that a `squeeze` took or a pool left."""
    shape = list(tensor.shape)
    sides = [side for side in shape if side != 1]
    shapes = [shape] if shape[:1] == [1] else []
    if len(sides) < 2:
        shapes.append([1, *(sides or [1])])
    elif len(sides) < 4 and isclose(sides[-1] / sides[-2], size[0] / size[1], rel_tol=0.15):
        shapes.append([1] * (4 - len(sides)) + sides)
    decoders = (decoder_for(task, each, size, 1, colours) for each in shapes)
    return next((d for d in decoders if tensor.is_floating_point() and d.fits()), None)


def _head(
    name: str, traced: Traced, told: Description, config: Config, colours: Colours
) -> tuple[str, Decoder]:
    outputs = {key: traced.outputs[key] for key in _named(name, traced, told.head)}

    def fitting(task: str) -> dict[str, Decoder]:
        found = {k: _decoder(task, t, config.input_size, colours) for k, t in outputs.items()}
        return {key: decoder for key, decoder in found.items() if decoder}

    if not (fit := fitting(config.task)):
        tasks = (
            n for n, task in TASKS.items() if not task.OUTPUTS or (task.DECODER and fitting(n))
        )
        raise BadInput(
            f"{name} returns {_listed(outputs)}, which ustk cannot read as the task "
            f"{config.task!r}. It could as: {', '.join(tasks)}."
        )
    fit = {key: each for key, each in fit.items() if each.count == len(told.labels)} or fit
    key = next((key for key in fit if len(fit) == 1 or key in USUAL_HEADS), None)
    if key is None:
        listed = _listed({key: outputs[key] for key in fit})
        raise BadInput(f"{name} returns {listed}. Name the one to read, with --head or head=.")
    if len(outputs) > 1:
        status.print(printable(f"{name} returns {_listed(outputs)}. Reading {key}."))
    return key, fit[key]


def _are_probabilities(name: str, heads: Tensor, told: bool | None, *, shown: bool) -> bool:
    """`heads` are of the trial frames. `shown` is whether its graph ends as probabilities do."""
    heads = heads.nan_to_num(0.5)  # it may make nothing of a made-up frame
    least, most = float(heads.min()), float(heads.max())
    if told and (least < -OVERSHOOT or most > 1 + OVERSHOOT):
        raise BadInput(f"{name} returns {least:.3g} to {most:.3g}, which are not probabilities")
    if told is not None or shown or least < 0 or most > 1:
        return shown if told is None else told
    several = heads.shape[1] > 1
    if several and heads.sum(1).allclose(torch.ones(()), atol=1e-3):
        return True
    # An untrained network's logits can be so too, but hardly vary.
    if most - least > 0.5 or (not several and len(heads) > len(TRIAL_CELLS)):
        raise Unclear(
            f"{name} returns only {least:.3g} to {most:.3g}, as if they were probabilities"
        )
    return False
