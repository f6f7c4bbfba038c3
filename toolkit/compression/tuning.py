"""A short tuning of a compressed network towards the original's answers. It needs no labels."""

from collections.abc import Sequence
from copy import deepcopy
from typing import NamedTuple

import torch
from torch import Tensor

from ustk.compression.distance import Distance
from ustk.compression.network import Network, Pool
from ustk.progress import track
from ustk.training.soap import Soap

# A step moves a layer by this share of its size, for each unit of the distance at the start.
RATE, MOST_RATE = 1e-3, 3e-3
WARM_UP = 10  # steps
HELD_OUT_EVERY = 20


class Lesson(NamedTuple):
    frames: Tensor
    answers: Pool  # the original's


def quick_arithmetic() -> torch.autocast:
    """bfloat16 where the processor has it. Its rounding is finer than int8's."""
    able = torch.cpu.get_capabilities()
    return torch.autocast("cpu", enabled=bool(able.get("avx512_bf16") or able.get("amx_bf16")))


def tune(network: Network, distance: Distance, lessons: Sequence[Lesson], steps: int) -> None:
    """The network is left as it was unless it gets closer on lessons that it has not seen."""
    held_out = lessons[::HELD_OUT_EVERY]
    taught = [each for place, each in enumerate(lessons) if place % HELD_OUT_EVERY]
    if not (taught and any(weights.requires_grad for weights in network.parameters())):
        return

    @torch.no_grad()
    def score() -> float:
        return float(torch.cat([distance(network(x), answers) for x, answers in held_out]).mean())

    before, untuned, optimizer = score(), deepcopy(network.state_dict()), Soap(network)
    rate, order = min(RATE * before, MOST_RATE), list[int]()
    for step in track(range(steps), "Tuning"):
        order = order or torch.randperm(len(taught)).tolist()
        frames, answers = taught[order.pop()]
        with quick_arithmetic():
            pool = network(frames)
        distance(pool, answers).mean().backward()
        optimizer.param_groups[0]["lr"] = rate * min((step + 1) / WARM_UP, 1 - step / steps)
        if torch.nn.utils.clip_grad_norm_(network.parameters(), 1).isfinite():
            optimizer.step()
        optimizer.zero_grad()
    if not score() < before:
        network.load_state_dict(untuned)
