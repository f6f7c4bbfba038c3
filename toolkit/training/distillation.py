"""What every kind of distillation shares: a teacher's answers, and the run that learns them."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ustk.data.dataset import Dataset
from ustk.models.card import Origin, command
from ustk.training.loop import Run, RunOptions

Lesson = Mapping[
    str, Tensor
]  # what a teacher was shown and what it answered, with a frame to a row

ECHO_STEPS = 5  # between one use of a lesson and the next


class Lessons:
    """Numbered, and each fixed by its number, so that a resumed run meets the same ones."""

    def __init__(self, teach: Callable[[int], Lesson], seed: int, kept: int) -> None:
        @lru_cache(kept)
        def lesson(number: int) -> Lesson:
            with torch.no_grad(), torch.random.fork_rng():
                torch.manual_seed(int(np.random.SeedSequence((seed, number)).generate_state(1)[0]))
                return teach(number)

        self._lesson = lesson

    def batch(self, numbers: Iterable[int], device: torch.device) -> dict[str, Tensor]:
        lessons = [self._lesson(int(number)) for number in numbers]
        return {name: torch.cat([each[name] for each in lessons]).to(device) for name in lessons[0]}


def echoed(step: int, size: int, echoes: int) -> list[int]:
    """The lessons of a step. Each serves `echoes` steps, since a teacher is dear (data echoing).

    None is made twice if `2 * size * ECHO_STEPS` are kept.
    """
    new = -(-size // echoes)
    turns = (divmod(place, new) for place in range(size))
    return [(step + turn * ECHO_STEPS) * new + place for turn, place in turns]


class Distillation(Run):
    """`name` is the command's, and `given` are its options as they are typed."""

    def __init__(
        self,
        name: str,
        source: Path,
        dataset: Dataset,
        folder: Path,
        options: RunOptions,
        given: Mapping[str, Any],
        /,
        **settings: Any,
    ) -> None:
        line = command(name, source, data=dataset.folder, output=folder, **given)
        super().__init__(folder, options, line, **settings)

    def origin(self, data: str, method: str | None = None) -> Origin:
        return super().origin(data, f"{self.steps} steps of distillation{method or ''}")
