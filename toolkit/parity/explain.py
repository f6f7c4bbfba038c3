"""Finding the stage and the layer at which saved files leave their reference."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from operator import itemgetter
from timeit import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ustk.calibration.intermediates import OverflowObserver, forced, tapped, unscaled
from ustk.calibration.layers import layers_of
from ustk.export.loader import SavedFiles
from ustk.export.profiling import RUNS, layer_costs
from ustk.export.tracing import TracedPipeline, TracedStage
from ustk.export.writer import scalings_file, target_for
from ustk.parity.companion import companion_of
from ustk.parity.explanation import (
    COMPRESSED,
    TAIL,
    Culprit,
    Explanation,
    LayerFinding,
    StageFinding,
)
from ustk.progress import track
from ustk.runtimes.contract import to_the_end
from ustk.runtimes.errors import BadInput
from ustk.runtimes.manifest import StageSpec
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import Graph, Step, Tensors, run_stages

BOUND_DB = 150  # an exact result is reported as this, and a non-finite one as its negative


class Noise:
    """Signal and noise energy, summed over frames."""

    def __init__(self) -> None:
        self._signal = self._noise = 0.0

    def add(self, actual: NDArray[Any], expected: NDArray[Any]) -> None:
        if not np.isfinite(expected).all():
            return  # the fault lies earlier
        wanted = expected.astype(np.float64)
        self._signal += np.sum(wanted**2)
        sound = actual.shape == wanted.shape and np.isfinite(actual).all()
        self._noise += np.sum((actual - wanted) ** 2) if sound else math.inf

    @property
    def snr_db(self) -> float | None:
        if not (self._signal or self._noise):
            return None
        with np.errstate(divide="ignore"):
            ratio = 10 * (np.log10(self._signal) - np.log10(self._noise))
        return round(float(np.clip(ratio, -BOUND_DB, BOUND_DB)), 1)


class StageStudy:
    """Of a stage's outputs alone."""

    def __init__(
        self, traced: TracedStage, spec: StageSpec, saved: Graph, picks: Iterable[str]
    ) -> None:
        self._traced, self._spec, self._saved = traced, spec, saved
        # A pick among near ties can change altogether when nothing is wrong.
        self._ports = [port for port, name in spec.outputs.items() if name not in picks]
        self._in_bundle, self._alone = Noise(), Noise()

    def observe(self, inputs: Tensors, expected: Tensors, in_bundle: Tensors) -> None:
        alone = self._saved(inputs)
        for port in self._ports:
            self._in_bundle.add(in_bundle[port], expected[port])
            self._alone.add(np.asarray(alone[port]), expected[port])

    def finding(self, *, timed: bool) -> StageFinding:
        example, run = self._traced.example, to_the_end(self._saved)
        times = repeat(lambda: run(example), number=1, repeat=RUNS) if timed else []
        return StageFinding(
            stage=self._traced.stage.name,
            file=self._spec.file,
            precision=self._spec.precision,
            snr_db=self._in_bundle.snr_db,
            own_snr_db=self._alone.snr_db,
            ms=1000 * float(np.median(times)) if times else None,
            fp16_overflow=[],
            layers=[],
        )


class LayerStudy(StageStudy):
    """Of its layers too, which takes the float graph that its file was made from."""

    def __init__(
        self,
        traced: TracedStage,
        spec: StageSpec,
        saved: Graph,
        picks: Iterable[str],
        tap: Graph,
        *,
        compressed: bool,
    ) -> None:
        super().__init__(traced, spec, saved, picks)
        self._tap, self._compressed, self._compression = tap, compressed, Noise()
        self._reference, self._overflow = tapped(traced.fp32), OverflowObserver(traced.fp32)
        found = tap(traced.example)
        self._layers = layers_of(traced.fp32)
        self._tapped = [
            each.name for each in self._layers if np.shape(found.get(each.name, ())) == each.shape
        ]
        self._forced = forced(traced.fp32, self._tapped)
        self._so_far, self._own = defaultdict[str, Noise](Noise), defaultdict[str, Noise](Noise)

    def observe(self, inputs: Tensors, expected: Tensors, in_bundle: Tensors) -> None:
        super().observe(inputs, expected, in_bundle)
        taps, truth = self._tap(inputs), self._reference(inputs)
        exact = self._forced(inputs | {name: taps[name] for name in self._tapped})
        self._overflow.observe(inputs)
        for port in self._ports:
            if self._compressed:
                self._compression.add(truth[port], expected[port])
            self._so_far[TAIL].add(taps[port], expected[port])
            self._own[TAIL].add(taps[port], exact[port])
        for name in self._tapped:
            self._so_far[name].add(taps[name], truth[name])
            self._own[name].add(taps[name], exact[name])

    def finding(self, *, timed: bool) -> StageFinding:
        traced, spec = self._traced, self._spec
        costs = layer_costs(self._saved, traced, traced.example) if timed else {}

        def layer(name: str, title: str, op: str) -> LayerFinding:
            ms, arithmetic = costs.get(name, (None, None))
            planned = name in spec.float_layers
            ran_in_float = spec.precision == "int8" and arithmetic not in (None, "int8")
            return LayerFinding(
                layer=title,
                op=op,
                snr_db=self._so_far[name].snr_db,
                own_snr_db=self._own[name].snr_db,
                ms=ms,
                arithmetic=arithmetic,
                in_float=planned or ran_in_float,
                fell_back=ran_in_float and not planned,
            )

        overflowing = [] if traced.stage.always_fp32 else self._overflow.nodes()
        layers = [
            layer(each.name, traced.title(each.node), each.node.op_type) for each in self._layers
        ]
        more = {
            "fp16_overflow": list(dict.fromkeys(map(traced.title, overflowing))),
            "layers": [*layers, layer(TAIL, TAIL, "")],
            "compression_snr_db": self._compression.snr_db,
        }
        return super().finding(timed=timed).model_copy(update=more)


def _last_calls(steps: Sequence[Step], inputs: Tensors) -> Mapping[int, tuple[Tensors, Tensors]]:
    """What each stage read and wrote, with skips turned off."""
    calls = {}

    def noting(index: int, graph: Graph) -> Graph:
        def run(given: Tensors) -> Tensors:
            results = {port: np.asarray(values) for port, values in graph(given).items()}
            calls[index] = given, results
            return results

        return run

    run_stages([(w, noting(i, graph)) for i, (w, graph) in enumerate(steps)], inputs, skips=False)
    return calls


def _culprit(stages: Sequence[StageFinding]) -> Culprit:
    for stage in stages:
        if stage.precision == "fp16" and stage.fp16_overflow:
            layer = stage.fp16_overflow[0]
            return Culprit(stage=stage.stage, layer=layer, cause="fp16 overflow", own_snr_db=None)
    choices = [
        *((each.own_snr_db, stage.stage, each.layer) for stage in stages for each in stage.layers),
        *((stage.compression_snr_db, stage.stage, COMPRESSED) for stage in stages),
        *((stage.own_snr_db, stage.stage, TAIL) for stage in stages if not stage.layers),
    ]
    snr, name, layer = min((row for row in choices if row[0] is not None), key=itemgetter(0))
    cause = "not finite, or no signal left" if snr == -BOUND_DB else "the largest error of its own"
    return Culprit(stage=name, layer=layer, cause=cause, own_snr_db=snr)


def _tap(saved: SavedFiles, spec: StageSpec, stage: TracedStage, opened: Graph) -> Graph:
    tap = target_for(saved.manifest.target).tap(saved.folder / spec.file, stage, opened)
    if (file := scalings_file(stage.stage.name)) not in saved.manifest.files:
        return tap
    return unscaled(tap, stage.fp32, np.load(saved.folder / file, allow_pickle=False))


def explain(
    saved: SavedFiles, traced: TracedPipeline, frames: Sequence[Frame], changed: list[str]
) -> Explanation:
    manifest, reference = saved.manifest, traced.pipeline
    if [spec.outputs for spec in manifest.stages] != [w.outputs for w, _ in reference.steps]:
        raise BadInput(
            f"{saved.folder} does not have the stages of its reference. Export it again."
        )
    lacks_graphs, studies = manifest.compressed and traced.original is traced, []
    for stage, spec, (_, session) in zip(traced.stages, manifest.stages, saved.steps, strict=True):
        shared = stage, spec, session, reference.picks
        compressed = manifest.compressed and not stage.stage.always_fp32
        if compressed and lacks_graphs:
            studies.append(StageStudy(*shared))
        else:
            tap = _tap(saved, spec, stage, session)
            studies.append(LayerStudy(*shared, tap, compressed=compressed))
    companion = companion_of(saved.folder).name
    for frame in track(frames, "Explaining"):
        inputs = reference.inputs(frame)
        expected, actual = _last_calls(reference.steps, inputs), _last_calls(saved.steps, inputs)
        for index, study in enumerate(studies):
            study.observe(*expected[index], actual[index][1])
    stages = [study.finding(timed=saved.bundle is not None) for study in studies]
    return Explanation(
        bundle=str(saved.folder),
        model=manifest.model,
        target=manifest.target,
        precision=manifest.precision,
        evidence=saved.evidence,
        frames=len(frames),
        changed_files=changed,
        worst=_culprit(stages),
        stages=stages,
        note=f"It is compressed. For its layers, put {companion} beside it."
        if lacks_graphs
        else "",
    )
