"""A teacher: augmented frames, its answers to them, and how far a student's lie from those."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from ustk.compression.distance import Distance
from ustk.compression.network import Network, Pool
from ustk.export.pipeline import Pipeline
from ustk.phantoms.styles import STYLES
from ustk.runtimes.bundle import Bundle
from ustk.runtimes.errors import BadInput
from ustk.runtimes.manifest import Precision
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import Step
from ustk.training.augmentation import Moves, lift_probe, move, uniform, vary_intensity

SHOWN = "shown frames"  # in a lesson. No tensor's name has a space.
MOVES = Moves(zoom=0.3, aspect=0.15, tilt=0.15, shift=0.2)
RESTYLED_SHARE = 1 / 3
NOISE_BATCHES, NOISE_FRAMES = 4, 4
INT8_WITHIN = 1  # the distance that a few grey levels of noise make


class Converted(nn.Module):
    """A stage as its runtime runs it, which is several times as fast as PyTorch."""

    def __init__(self, step: Step) -> None:
        super().__init__()
        self.wiring, self.graph = step

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        arrays = (each.detach().contiguous().numpy() for each in inputs)
        results = self.graph(dict(zip(self.wiring.inputs, arrays, strict=True)))
        # They are marked as a student's are, so that `Distance` knows which answers can be learnt.
        learnt = any(each.requires_grad for each in inputs)
        return tuple(
            torch.tensor(np.asarray(results[p]), requires_grad=learnt) for p in self.wiring.outputs
        )


def _in_runtime(pipeline: Pipeline, bundle: Bundle) -> Network:
    pairs = zip(pipeline.stages, bundle.steps, strict=True)
    stages = (s if s.always_fp32 else replace(s, module=Converted(step)) for s, step in pairs)
    return Network(replace(pipeline, stages=tuple(stages)), {})


class Teacher:
    def __init__(
        self,
        pipeline: Pipeline,
        frames: Sequence[Frame],
        held_out: Sequence[Frame],
        bundles: dict[Precision, Bundle],
    ) -> None:
        """It answers in int8 where that changes less than noise would."""
        self.pipeline, self.frames = pipeline, frames
        self._network, int8 = (_in_runtime(pipeline, bundles[each]) for each in ("fp32", "int8"))
        self.distance = Distance(self._network, self._batches())
        if not self.distance:
            raise BadInput(
                f"{pipeline.model} gives these frames one answer, and so has nothing to teach"
            )
        with torch.no_grad():
            apart = [self.distance(int8(x), self._network(x)) for x in self._batches()]
        if torch.cat(apart).mean() < INT8_WITHIN:
            self._network = int8
        shown = (
            torch.from_numpy(pipeline.inputs(frame)[pipeline.input.name]) for frame in held_out
        )
        self.held_out = [*map(self.answers, shown)]

    def _batches(self) -> Iterator[Tensor]:
        for _ in range(NOISE_BATCHES):
            yield torch.cat([self._moved() for _ in range(NOISE_FRAMES)]) * 255

    def _moved(self) -> Tensor:
        frame = self.frames[int(torch.randint(len(self.frames), ()))]
        if self.pipeline.style != "cart" and torch.rand(()) < RESTYLED_SHARE:
            frame = STYLES[self.pipeline.style](
                frame, np.random.default_rng(int(torch.randint(1 << 31, ())))
            )
        x = torch.from_numpy(self.pipeline.inputs(frame)[self.pipeline.input.name]) / 255
        padding = "reflection" if torch.rand(()) < 0.5 else "zeros"
        return move(x, MOVES.draw(x), warp=0.02, padding=padding)

    def lesson(self, number: int = 0) -> Pool:
        """A new frame with its answers. Blends of two (mixup) show what it does with a hard one."""
        x = self._moved()
        if (blend := uniform(x, -1, 0.5)) > 0:
            x = x.lerp(self._moved(), blend)
        x = x.lerp(vary_intensity(x, haze=0.04), uniform(x, 0, 1.3).clamp(max=1))
        if lift_probe(grey := x[:, :1].clone()):
            x = grey.expand_as(x)
        return self.answers((255 * x).round())

    @torch.no_grad()
    def answers(self, frames: Tensor) -> Pool:
        return self._network(frames) | {SHOWN: frames}
