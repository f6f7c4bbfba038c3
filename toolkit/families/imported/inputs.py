"""What a user's network takes: its size, whether it reads colour, and frames to try it on."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress

import numpy as np
import torch
from torch import Tensor, nn

from ustk.models.config import SIDE
from ustk.models.graphs.folding import alike
from ustk.models.graphs.tracing import answer_of
from ustk.runtimes.errors import BadInput
from ustk.runtimes.manifest import Input
from ustk.runtimes.resize import Frame, resize

TRIAL_CELLS = (4, 16, 8192)  # across each made-up frame, from smooth to plain noise
CLIP_LENGTH = 8  # frames

Size = tuple[int, int]  # width, height


def trial_frames(input: Input, frames: Sequence[Frame] = ()) -> Tensor:
    """Made-up frames of 0 to 255, and then those given."""
    rng, (_, channels, *shape) = np.random.default_rng(0), input.shape

    def plane(cells: int) -> np.ndarray:
        return resize(rng.uniform(0, 255, np.minimum(shape, cells)), tuple(shape))

    made = [[[plane(cells) for _ in range(channels)]] for cells in TRIAL_CELLS]
    real = [input.tensors(frame)[input.name] for frame in frames]
    return torch.from_numpy(np.concatenate([*made, *real], dtype=np.float32))


def takes_a_clip(name: str) -> BadInput:
    return BadInput(
        f"{name} takes a clip or a volume, and a bundle reads one frame at a time. Import the "
        "part of it that reads one frame."
    )


def declared_input(
    name: str, shape: Sequence[int], free: Sequence[bool], size: Size | None, means: int
) -> tuple[int, Size]:
    """The channels and size of a file's input of [N, C, H, W], in which 0 is a side left open."""
    if len(shape) > 4:
        raise takes_a_clip(name)
    if len(shape) < 4:
        raise BadInput(f"{name} takes {list(shape)}, and must take a frame, as [1, C, H, W]")
    channels, height, width = shape[1:]
    channels = channels or means
    if means not in (1, channels):
        raise BadInput(f"{name} takes {channels} channels, but is given {means} means")
    if not (size or (width and height)):
        raise BadInput(f"{name} takes frames of any size. Give the one that it learned, as --size.")
    sides = zip(size or (), (width, height), free[:1:-1], strict=False)
    if any(asked != own and not is_free for asked, own, is_free in sides):
        raise BadInput(f"{name} was exported for frames of {width}x{height}. Leave out --size.")
    return channels, size or (width, height)


def probed_input(
    module: nn.Module, name: str, size: Size | None, means: int, *, grey: bool
) -> tuple[int, Size]:
    """The same for a module, which tells only by running. One mean may serve three channels."""
    size = size or (SIDE, SIDE)
    counts, failures = (1, 3) if means == 1 else (means,), {}
    one = torch.rand(1, 1, *size[::-1], generator=torch.Generator().manual_seed(0))

    def run(x: Tensor) -> list[Tensor]:
        return [*answer_of(module, x.clone(), name).values()]

    def require_depth(_: nn.Module, given: tuple[Tensor]) -> None:
        # Given no depth, PyTorch would take the batch for channels, and channels for depth.
        if given[0].ndim < 5:
            raise ValueError("a 3-D convolution needs a depth")

    deep = [part for part in module.modules() if isinstance(part, nn.Conv3d)]
    with ExitStack() as hooks:
        for part in deep:
            hooks.enter_context(part.register_forward_pre_hook(require_depth))
        for count in counts:
            try:
                run(one.repeat(1, count, 1, 1))
            except BadInput as error:
                failures[count] = error
            else:
                return 3 if count == 1 and not grey and _broadcasts(run, one) else count, size

    first = next(
        (part for part in module.modules() if isinstance(part, nn.Conv2d | nn.Conv3d)), None
    )
    if isinstance(first, nn.Conv3d):
        raise takes_a_clip(name)
    for count in counts:
        for axes in ((CLIP_LENGTH, count), (count, CLIP_LENGTH)):
            try:
                run(one.repeat(1, *axes, 1, 1))
            except BadInput:
                continue
            raise takes_a_clip(name)
    wanted = first.in_channels if first else 0
    stacked = (
        f" Its first convolution takes {wanted} channels." if wanted not in (0, *counts) else ""
    )
    failure = str(failures.get(wanted, failures[counts[0]])).rstrip(".")
    raise BadInput(f"{failure}.{stacked} Check size, mean and std.")


def _broadcasts(run: Callable[[Tensor], list[Tensor]], grey: Tensor) -> bool:
    """A colour network that normalises for itself takes one channel without complaint.

    It shows in that three equal channels are to it what one is, and that several of them count.
    """

    def same(first: list[Tensor], second: list[Tensor]) -> bool:
        return len(first) == len(second) and all(map(torch.equal, first, second))

    with suppress(BadInput):
        equal = run(grey.repeat(1, 3, 1, 1))
        if all(alike(a.float(), b.float(), 1e-3) for a, b in zip(equal, run(grey), strict=False)):
            dimmed = (run(grey * (1 - one).view(1, 3, 1, 1)) for one in torch.eye(3))
            return sum(not same(each, equal) for each in dimmed) > 1
    return False
