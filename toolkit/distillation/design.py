"""Choosing a student: of the designs that are fast enough, the one that a short trial favours."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import torch
from torch import fx, nn

from ustk.compression.compressor import Compressor
from ustk.compression.graphs import shape_of
from ustk.compression.network import Network
from ustk.compression.tuning import quick_arithmetic
from ustk.distillation.fresh import Fresh
from ustk.distillation.resolution import exits, lowered, with_early_exit
from ustk.distillation.stopwatch import Stopwatch
from ustk.distillation.teacher import Teacher
from ustk.distillation.trainee import Trainee
from ustk.progress import status, track
from ustk.runtimes.errors import BadInput, CheckFailed
from ustk.training.distillation import Lessons, echoed
from ustk.training.loop import learning_rate_share
from ustk.training.sampling import CPU
from ustk.training.soap import Soap

RATE, ECHOES = 0.01, 4
HEADROOM, NEAR = 1.06, 1.08  # it aims at this multiple of the speed, and stops this near to that
MOST_SIZINGS = 5
SCALES = (0.75, 0.5, 0.375, 0.25)
SEEN_BATCHES = 6  # for fits and statistics


class Design(NamedTuple):
    network: Network
    how: str
    distance: float  # from the teacher, after its trial
    exit: fx.Node | None = None


@dataclass
class Designer:
    teacher: Teacher
    stopwatch: Stopwatch
    lessons: Lessons
    speedup: float
    batch: int
    trial_steps: int
    fastest: float = 0  # of those that were too slow

    def __call__(self, scale: float | None, *, fresh: bool) -> Design:
        short = f"no student is {self.speedup:g} times as fast in {self.stopwatch.target}"
        if (most := self.stopwatch.most_speedup()) < self.speedup:
            raise CheckFailed(
                f"{short}: resizing and decoding alone allow {most:.1f}. Ask for a lower --speedup."
            )
        best = None if fresh else self._inherited(scale)
        if not (best := best or self._fresh(scale)):
            raise CheckFailed(
                f"{short}: the best is {self.fastest:.2f}. Ask for a lower --speedup."
            )
        return best

    @cached_property
    def _seen(self) -> dict[str, torch.Tensor]:
        """The teacher's pool, on the first lessons."""
        return self.lessons.batch(range(SEEN_BATCHES * self.batch), CPU)

    def _inherited(self, scale: float | None) -> Design | None:
        """It tries finer exits, and then smaller inputs, for as long as each does better."""
        try:
            graphs = Network.of(pipeline := self.teacher.pipeline).graphs
        except BadInput:  # an ONNX file has no graph that PyTorch can train
            return None
        (index, whole), *others = graphs.items()
        [read, *more] = pipeline.stages[index].inputs
        if scale and scale < 1 and (others or more or not lowered(whole, scale)):
            raise BadInput(
                f"{pipeline.model} cannot read {scale:g} of its size. Drop --scale, or give one at "
                "which its sides still halve evenly."
            )
        if others or more:
            return self._pruned(Network(pipeline, graphs), "pruned")

        def cut(at: fx.Node | None, scale: float) -> Design | None:
            graph = with_early_exit(whole, at, self._seen[read]) if at else whole
            how = "pruned" + (", with an exit at {}x{}".format(*shape_of(at)[:1:-1]) if at else "")
            how += f", reading {scale:g} of the size" if scale < 1 else ""
            small = lowered(graph, scale) if scale < 1 else graph
            design = small and self._pruned(Network(pipeline, {index: small}), how)
            return design._replace(exit=at) if design else None

        levels = [*exits(whole), None]
        best = _while_better(None, (cut(at, scale or 1) for at in levels), give_up=True)
        scales = (each for each in ([] if scale else SCALES) if lowered(whole, each))
        return _while_better(best, (cut(best.exit if best else levels[0], s) for s in scales))

    def _pruned(self, start: Network, how: str) -> Design | None:
        status.print(f"Trying a student: {how}")
        seen = len(self._seen[self.teacher.pipeline.input.name])
        compressor = Compressor(start.pipeline, self.teacher.frames, count=seen, spatial=False)
        # A transformer's width is tied up in its attention, so only low-rank factors can cut it.
        linear = sum(
            p.numel() for m in start.modules() if isinstance(m, nn.Linear) for p in m.parameters()
        )
        factors = 2 * linear > sum(each.numel() for each in start.parameters())
        return self._tried(lambda share: compressor.at(share, factors=factors), how)

    def _fresh(self, scale: float | None) -> Design | None:
        pipeline, seen = self.teacher.pipeline, self._seen
        heavy = [stage for stage in pipeline.stages if not stage.always_fp32]
        if any(len(s.inputs) > 1 or seen[s.inputs[0]].shape[1:-3] != (1,) for s in heavy):
            if self.fastest:
                return None
            raise BadInput(f"a new network reads one picture, and {pipeline.model}'s read several")

        def at(share: float) -> Network:
            def network(read: str, written: Iterable[str]) -> nn.Module:
                return Fresh(share, scale, seen[read], [seen[name] for name in written])

            stages = (
                s if s.always_fp32 else replace(s, module=network(s.inputs[0], s.outputs))
                for s in pipeline.stages
            )
            return Network.of(replace(pipeline, stages=tuple(stages)))

        status.print("Trying a student: a new network")
        return self._tried(at, "a new network")

    def _sized(self, at: Callable[[float], Network]) -> Network | None:
        """The largest that is fast enough, by its measured time."""
        goal, share, best, before = HEADROOM * self.speedup, 0.8 / self.speedup, None, 0.0
        low, high = 0.0, math.inf  # shares that were fast enough, and too slow
        for _ in range(MOST_SIZINGS):
            speedup = self.stopwatch.speedup((network := at(share)).pipeline)
            status.print(f"  at a share of {share:.3f}, it is {speedup:.2f} times as fast")
            if speedup >= self.speedup and not low:
                best = network  # with no headroom, but better than none
            if speedup >= goal:
                best, low = network, share
                if speedup <= NEAR * goal or share == 1:
                    break
            elif not low and speedup < 1.02 * before and speedup < goal / NEAR:
                break  # nothing is left to cut
            else:
                high, before, self.fastest = share, speedup, max(self.fastest, speedup)
            # Some time is fixed, so the share must move further than the speed.
            share = min(share * (speedup / (goal * math.sqrt(NEAR))) ** 1.6, 1)
            share = share if low < share < high else math.sqrt(low * min(high, 1))
        return best

    def _tried(self, at: Callable[[float], Network], how: str) -> Design | None:
        if not (network := self._sized(at)):
            return None
        trainee = Trainee(network, self.teacher.distance).to(memory_format=torch.channels_last)
        optimizer = Soap(trainee)
        for step in track(range(self.trial_steps), "Trial"):
            optimizer.param_groups[0]["lr"] = RATE * learning_rate_share(step / self.trial_steps)
            with quick_arithmetic():
                loss = trainee(self.lessons.batch(echoed(step, self.batch, ECHOES), CPU))
            loss.backward()
            if nn.utils.clip_grad_norm_(trainee.parameters(), 1).isfinite():
                optimizer.step()
            optimizer.zero_grad()
        with torch.no_grad():
            distance = float(torch.stack([*map(trainee, self.teacher.held_out)]).mean())
        status.print(f"  after {self.trial_steps} steps, its distance on val is {distance:.3f}")
        return Design(network, how, math.inf if math.isnan(distance) else distance)


def _while_better(
    best: Design | None, designs: Iterator[Design | None], *, give_up: bool = False
) -> Design | None:
    """With `give_up`, each design is slower than the last, so a miss ends the search."""
    for design in designs:
        if design and (not best or design.distance < best.distance):
            best = design
        elif best or give_up:
            break
    return best
