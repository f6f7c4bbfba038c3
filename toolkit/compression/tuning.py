"""A short tuning of a compressed network towards the original's answers. It needs no labels."""

import math
from collections import defaultdict
from collections.abc import Sequence
from copy import deepcopy
from typing import NamedTuple

import torch
from torch import Tensor

from ustk.compression.distance import Distance
from ustk.compression.network import Network, Pool
from ustk.progress import track
from ustk.training.soap import Soap

EFFECT = 6e-4  # of one layer's step on the distance, as a share of that at the start
MOST_STEP = 5e-3  # of a layer's own size
WARM_UP, PROBED = 10, 4  # steps
HELD_OUT_EVERY = 20


class Lesson(NamedTuple):
    frames: Tensor
    answers: Pool  # the original's


def quick_arithmetic() -> torch.autocast:
    """bfloat16 where the processor has it. Its rounding is finer than int8's."""
    able = torch.cpu.get_capabilities()
    return torch.autocast("cpu", enabled=bool(able.get("avx512_bf16") or able.get("amx_bf16")))


def _backward(network: Network, distance: Distance, lesson: Lesson) -> None:
    network.zero_grad()
    with quick_arithmetic():
        pool = network(lesson.frames)
    distance(pool, lesson.answers).mean().backward()


def _steps_of_equal_effect(
    network: Network, distance: Distance, lessons: Sequence[Lesson], effect: float
) -> Soap:
    """Layers differ a hundredfold in how far a step of one size moves the answers."""
    optimizer, squares = Soap(network), defaultdict[Tensor, float](float)
    for lesson in lessons:
        _backward(network, distance, lesson)
        for weights in (each for each in network.parameters() if each.grad is not None):
            squares[weights] += float(weights.grad.square().sum()) / len(lessons)  # type: ignore[union-attr]
    for layer in network.modules():
        own = [each for each in layer.parameters(recurse=False) if each.requires_grad]
        for state in (optimizer.state[each] for each in own):
            state["size"].mul_(MOST_STEP).clamp_(max=effect / (math.sqrt(squares[own[0]]) + 1e-30))
    return optimizer


def tune(network: Network, distance: Distance, lessons: Sequence[Lesson], steps: int) -> None:
    """The network is left as it was unless it gets closer on lessons that it has not seen."""
    held_out = lessons[::HELD_OUT_EVERY]
    taught = [each for place, each in enumerate(lessons) if place % HELD_OUT_EVERY]
    if not (taught and any(weights.requires_grad for weights in network.parameters())):
        return

    @torch.no_grad()
    def distances() -> Tensor:
        return torch.cat([distance(network(frames), answers) for frames, answers in held_out])

    before, untuned, order = distances(), deepcopy(network.state_dict()), list[int]()
    effect = EFFECT * float(before.nanmean())
    optimizer = _steps_of_equal_effect(network, distance, taught[:PROBED], effect)
    for step in track(range(steps), "Tuning"):
        order = order or torch.randperm(len(taught)).tolist()
        _backward(network, distance, taught[order.pop()])
        optimizer.param_groups[0]["lr"] = min((step + 1) / WARM_UP, 1 - step / steps)
        if torch.nn.utils.clip_grad_norm_(network.parameters(), 1).isfinite():
            optimizer.step()
    network.zero_grad()
    # By ratios, so that one touchy frame does not decide.
    if not (distances() / before).log().nanmean() < 0:
        network.load_state_dict(untuned)
