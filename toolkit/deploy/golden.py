"""A bundle's self-test: phantoms, PyTorch's outputs on them, and tolerances from the limits."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ustk.data.colour import with_flow
from ustk.deploy.phantoms import on_screen
from ustk.export.loader import SavedFiles
from ustk.export.tracing import TracedPipeline
from ustk.models.config import Recipe
from ustk.parity.checks import fixed_check
from ustk.parity.comparison import task_of
from ustk.parity.gate import candidates_for
from ustk.parity.limits import Limits
from ustk.parity.report import GateCheck
from ustk.phantoms.synth import GOLDEN, phantom
from ustk.runtimes.manifest import Expected, Golden
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import Tensors, run_stages, skip_modes
from ustk.runtimes.selftest import relative_error, stack_pools, thinned
from ustk.tasks.metrics import FP32_ERROR, MARGIN, OUTPUT_ERROR, PROBE_ERRORS, Metric, rms
from ustk.tasks.registry import metric_of

FOLDER = "golden"
SIZE = (400, 300)  # not a model's own, so that the self-test covers the resize too
PHANTOMS, LEAST_PHANTOMS = 6, 2
DRAWN, ROUNDS = 12, 3
BLANK = -1  # in place of a phantom's number
MOST_VALUES = 1 << 16  # of one tensor, for each frame
INPUT_VALUES = 1 << 11  # enough to tell its channels apart

SELF_TEST = Metric(
    "self_test",
    1,
    "share of ustk verify's tolerance used",
    "No device could pass ustk verify. Raise the precision, or find the layer with --keep-failed "
    "and ustk explain.",
)


class Phantoms:
    """Numbered frames, which all of a model's targets share."""

    def __init__(self, traced: TracedPipeline) -> None:
        self.traced = traced
        self.frame, self.clearest = cache(self._frame), cache(self._clearest)

    def _frame(self, number: int) -> Frame:
        if number == BLANK:
            return np.zeros_like(self.frame(0))
        pipeline = self.traced.pipeline
        scan = phantom(pipeline.phantom, (GOLDEN, number), pipeline.style)[0]
        if pipeline.input.colour:
            scan = with_flow(scan, np.random.default_rng(number))
        recipe = Recipe.of(pipeline.recipe)
        return on_screen(scan, recipe.frame_size or SIZE, recipe.roi)

    def expected(self, number: int, *, skips: bool) -> Tensors:
        return self.traced.reference(self.frame(number))[skips]

    def _clearest(self, turn: int) -> list[int]:
        """Another batch of them, with those whose decision is furthest from flipping first."""
        pipeline = self.traced.pipeline
        task, thresholds = task_of(pipeline), (pipeline.threshold, *pipeline.early_thresholds)

        def clearance(number: int) -> float:
            pools = self.traced.reference(self.frame(number)).values()
            return min(task.clearance(pool, thresholds) for pool in pools)

        return sorted(range(turn * DRAWN, (turn + 1) * DRAWN), key=clearance, reverse=True)


class Vector(NamedTuple):
    name: str
    skips: bool
    values: NDArray[Any]
    stride: int
    tolerance: float
    error: float  # of the files that are being exported

    @property
    def used(self) -> float:
        return self.error / self.tolerance if self.tolerance else math.inf if self.error else 0


def _used(vectors: Sequence[Vector]) -> float:
    return max((vector.used for vector in vectors), default=0)


class SelfTest:
    """The error that the files make can choose among phantoms, but never moves a tolerance."""

    def __init__(
        self, phantoms: Phantoms, saved: SavedFiles, limits: Limits, scales: Mapping[str, float]
    ) -> None:
        self._phantoms, self._saved, self._limits = phantoms, saved, limits
        self.traced = phantoms.traced
        # A value's spread is the gate's: on phantoms it may hardly vary.
        self._in_units = {
            name: limits[name] * scale for name, scale in scales.items()
        } | limits.root
        self._pipeline = pipeline = phantoms.traced.pipeline
        self._task, self._candidates = task_of(pipeline), candidates_for(saved, phantoms.traced)
        self._actual = cache(self._run)
        # A result that is picked among near ties is tested through those that it is picked from.
        readings = [name for each in pipeline.readings for name in each.values()]
        self.probes = [*pipeline.probes, *readings]

    def _run(self, candidate: int, number: int, *, skips: bool) -> Tensors:
        inputs = self._pipeline.inputs(self._phantoms.frame(number))
        return run_stages(self._candidates[candidate].steps, inputs, skips=skips)

    def _tolerances(self, expected: Tensors) -> dict[str, float]:
        """Each tensor's, on its relative error."""
        pipeline, limits, task = self._pipeline, self._limits, self._task
        allowed = task.tolerances(expected, self._in_units)
        for stacks in (each for each in pipeline.readings if expected.keys() >= {*each.values()}):
            own = task.tolerances(
                expected | {n: expected[s] for n, s in stacks.items()}, limits.root
            )
            allowed |= {stack: own[name] for name, stack in stacks.items()}
        for probe, metric in pipeline.probe_metrics.items():
            allowed[probe] = metric_of(metric).tolerance(limits[metric])
        for name in {*pipeline.outputs} - allowed.keys():
            own_limit = limits.has_own(check := f"{OUTPUT_ERROR.name}.{name}")
            allowed[name] = limits[check] * (1 if own_limit else rms(expected[name]))
        tolerances = {n: allowed[n] / (rms(expected[n]) or 1) for n in allowed if n in expected}
        of_probes = limits[PROBE_ERRORS[self._saved.manifest.precision].name]
        tolerances |= {n: min(tolerances.get(n, math.inf), of_probes) for n in pipeline.probes}
        return {pipeline.input.name: FP32_ERROR.limit} | tolerances

    def _vectors(self, numbers: Sequence[int]) -> list[Vector]:
        pipeline, vectors = self._pipeline, []
        for skips in (modes := skip_modes(pipeline.steps)):
            names = [*(pipeline.probes if skips and len(modes) > 1 else self.probes)]
            # A network may care too little for colour to show a runner that mixes up the channels.
            names += [*pipeline.outputs, *([pipeline.input.name] if pipeline.input.colour else [])]
            expected = stack_pools(self._phantoms.expected, numbers, names, skips=skips)
            tolerances = self._tolerances(expected)
            runs = [
                stack_pools(partial(self._actual, index), numbers, names, skips=skips)
                for index in range(len(self._candidates))
            ]
            for name in (name for name in expected if name not in pipeline.picks):
                most = INPUT_VALUES if name == pipeline.input.name else MOST_VALUES
                stride = -(-expected[name][0].size // most) | 1  # odd, to meet every column
                values = thinned(expected[name], stride)
                found = (thinned(run.get(name, np.empty(0)), stride) for run in runs)
                error = max(relative_error(each, values) for each in found)
                vectors.append(Vector(name, skips, values, stride, tolerances[name], error))
        return vectors

    def _is_at_fault(self, numbers: Sequence[int], vectors: Sequence[Vector]) -> bool:
        """Whether the files are wrong in a way that an unlucky phantom cannot explain."""
        pools = [
            self._actual(c, n, skips=True) for c in range(len(self._candidates)) for n in numbers
        ]
        blanks = self._phantoms.expected(BLANK, skips=True), self._actual(0, BLANK, skips=True)
        probes = [vector for vector in vectors if vector.name in self._pipeline.probes]
        return (
            not all(
                np.isfinite(pool[name]).all() for pool in pools for name in self._pipeline.outputs
            )
            or len({self._task.accepts(pool) for pool in blanks}) > 1
            # Rounding depends on the frame, and int8's ranges are those of the user's.
            or (self._saved.manifest.precision == "fp32" and _used(probes) > 1)
        )

    def _fitting(self, share: float) -> list[int]:
        """Frames that together use no more than this share of any tolerance."""

        def drawn() -> Iterator[int]:
            for turn in range(ROUNDS):
                yield from self._phantoms.clearest(turn)
                if len(kept) >= LEAST_PHANTOMS:
                    return

        kept: list[int] = []
        for number in drawn():
            if len(kept) < PHANTOMS and _used(self._vectors([*kept, number])) <= share:
                kept.append(number)
        if len(kept) < LEAST_PHANTOMS:
            return []
        return [*kept, BLANK] if _used(self._vectors([*kept, BLANK])) <= share else kept

    @cached_property
    def _chosen(self) -> tuple[list[int], list[Vector]]:
        numbers = [*self._phantoms.clearest(0)[:PHANTOMS], BLANK]
        vectors = self._vectors(numbers)
        if _used(vectors) <= MARGIN or self._is_at_fault(numbers, vectors):
            return numbers, vectors
        numbers = self._fitting(MARGIN) or self._fitting(1) or numbers
        return numbers, self._vectors(numbers)

    def check(self) -> GateCheck:
        worst = max(self._chosen[1], key=lambda vector: vector.used)
        note = f"{worst.name!r} is off by {worst.error:.3g} on phantoms" if worst.used > 1 else ""
        check = fixed_check(SELF_TEST, worst.used, note)
        return check.model_copy(update={"evidence": self._saved.evidence})

    def write(self, folder: Path) -> Golden:
        numbers, vectors = self._chosen
        (folder / FOLDER).mkdir()
        modes: dict[bool, dict[str, Expected]] = {False: {}, True: {}}
        for each in vectors:
            name = f"{'shipped' if each.skips else 'unskipped'}-{each.name}"
            modes[each.skips][each.name] = Expected(
                file=_save(each.values, folder, name), tolerance=each.tolerance, stride=each.stride
            )
        frames = np.stack([self._phantoms.frame(number) for number in numbers])
        return Golden(
            frames=_save(frames, folder, "frames"), unskipped=modes[False], shipped=modes[True]
        )


def _save(values: NDArray[Any], folder: Path, name: str) -> str:
    file = f"{FOLDER}/{name}.npy"
    binary = np.isin(values, (0, 1)).all()
    stored = np.ascontiguousarray(values, np.uint8 if binary else None)
    np.save(folder / file, stored, allow_pickle=False)
    return file
