"""The search for an int8 plan that meets the limits on `val`: other ranges, then float layers."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

from ustk.calibration.layers import Layer, layers_of
from ustk.calibration.ranges import DEFAULT_RULE, RULES
from ustk.calibration.recording import calls_per_frame
from ustk.calibration.search import Plans, ProbeError, Site, fewest, in_float
from ustk.calibration.sensitivity import Switchboard
from ustk.compression.surgery import FACTOR
from ustk.data.samples import Sample
from ustk.data.variants import at_most, with_variants
from ustk.export.tracing import TracedPipeline
from ustk.parity.checks import ANSWERS
from ustk.parity.report import LayerSensitivity, Report, Rescue, shortfalls
from ustk.progress import printable, status, track
from ustk.runtimes.manifest import Check
from ustk.runtimes.runner import Tensors

RANKING_FRAMES, RULE_FRAMES, COUNTING_FRAMES = 12, 48, 64
LEAST_WORK = 0.1  # of the mean. Even the smallest layer in float costs two conversions.
WORTH_A_TRIAL = 0.9  # of the usual rule's error, for another rule
LEAST_CUT, MOST_CUT = 2, 8  # of the squared error, in one step
BLAMED = 5

NOT_INT8 = (
    "val misses {} with every layer in float too, so int8 is not the cause. "
    "Give --data with more, and more varied, frames in val, or try --precision fp32."
)
TOO_SENSITIVE = (
    "Only a plan with no int8 layer met them. Export with --precision fp16 or auto, or add train "
    "frames that are like those of val. --keep-failed and ustk explain give each layer's error."
)


class _Tried(NamedTuple):
    rule: str
    sites: Collection[Site]
    missed: Sequence[Check]

    @property
    def distance(self) -> float:
        """The worst miss, as a multiple of the error that its limit allows."""

        def excess(check: Check) -> float:
            allowed = min(check.limit, abs(1 - check.limit)) or 1
            return math.inf if check.value is None else abs(check.value - check.limit) / allowed

        return max(map(excess, self.missed), default=0)


class Search:
    """It says what it tries as it goes, and always ends with a plan and an account of it."""

    def __init__(
        self, traced: TracedPipeline, judge: Callable[[Plans], Report], val: Sequence[Sample]
    ) -> None:
        self._traced, self._judge, self._val = traced, judge, val
        self._tried: list[_Tried] = []
        self._ranked: dict[Site, LayerSensitivity] = {}

    def __call__(self, plans: Plans, first: Report) -> tuple[Plans, Rescue]:
        """`first` is how these plans did."""
        _tell(f"plain int8 missed {shortfalls(first.missed)} on val")
        self._tried = [_Tried(DEFAULT_RULE, (), first.missed)]
        layers = {
            Site(index, layer.name): layer
            for index, plan in plans.items()
            for layer in layers_of(self._traced.stages[index].fp32)
            if layer.name not in plan.in_float
        }
        float_misses = cache(lambda: self._judge(in_float(plans, layers)).missed)
        # These speak of the frames or of the reference, and so are unlikely to be int8's doing.
        if any(c.value is None or c.name == ANSWERS.name for c in first.missed) and float_misses():
            return self._not_int8(plans, float_misses())

        error = self._probe_error(RULE_FRAMES)
        errors = {rule: error(self._traced.simulated(_changed(plans, rule))) for rule in RULES}
        rule = min(errors, key=errors.__getitem__)
        if errors[rule] > WORTH_A_TRIAL * errors[DEFAULT_RULE]:
            rule = DEFAULT_RULE
        elif self._passes(plans, rule, ()):
            return self._outcome(plans, self._tried[-1])

        self._rank(_changed(plans, rule), layers)
        for sites in self._ladder():
            if self._passes(plans, rule, sites):
                return self._outcome(plans, self._tried[-1])
            if float_misses():
                break
        if missed := float_misses():
            return self._not_int8(plans, missed)
        closest = min(self._tried, key=lambda tried: (tried.distance, len(tried.sites)))
        return self._outcome(plans, closest, TOO_SENSITIVE)

    def _not_int8(self, plans: Plans, missed: Sequence[Check]) -> tuple[Plans, Rescue]:
        return self._outcome(plans, self._tried[0], NOT_INT8.format(shortfalls(missed)))

    def _ladder(self) -> Iterator[frozenset[Site]]:
        """Ever more layers in float. Each step cuts the error by as much as the last trial asks.

        Finer steps would cost more trials, and mostly find the plan that was lucky on `val`.
        """
        errors = {site: each.sensitivity for site, each in self._ranked.items()}
        sites = frozenset[Site]()
        while 0 < (left := sum(errors[site] for site in errors if site not in sites)) < math.inf:
            cut = min(max((1 + self._tried[-1].distance) ** 2, LEAST_CUT), MOST_CUT)
            if len(sites := fewest(errors, left / cut)) == len(errors):
                return
            yield sites

    def _inputs(self, count: int) -> list[Tensors]:
        examples = with_variants(at_most(self._val, count), count)
        return [self._traced.pipeline.inputs(example.frame) for example in examples]

    def _probe_error(self, frames: int) -> ProbeError:
        traced = self._traced
        return ProbeError(traced.fp32_steps, self._inputs(frames), traced.pipeline.probes)

    def _passes(self, plans: Plans, rule: str, sites: Collection[Site]) -> bool:
        missed = self._judge(changed := _changed(plans, rule, sites)).missed
        self._tried.append(_Tried(rule, sites, missed))
        _tell(
            f"ranges by {rule}, layers in float: {len(sites)}, "
            f"{self._traced.int8_share(changed):.1%} of the work in int8: "
            + (f"missed {shortfalls(missed)}" if missed else "met the limits")
        )
        return not missed

    def _rank(self, plans: Plans, layers: dict[Site, Layer]) -> None:
        """By the error that each does alone in int8, over its work on an average frame."""
        _tell(f"measuring the sensitivity of {len(layers)} layers")
        calls = calls_per_frame(self._traced.fp32_steps, self._inputs(COUNTING_FRAMES))
        work = {site: calls[site.stage] * layer.work for site, layer in layers.items()}
        error = self._probe_error(RANKING_FRAMES)
        total, found = sum(work.values()) or 1, {}

        @lru_cache(maxsize=1)  # the layers come stage by stage
        def switchboard(stage: int) -> Switchboard:
            return Switchboard(self._traced.stages[stage].fp32, plans[stage])

        for site in track(layers, "Sensitivity"):
            stage = self._traced.stages[site.stage]
            found[site] = LayerSensitivity(
                stage=stage.stage.name,
                layer=stage.title(layers[site].node),
                sensitivity=error({site.stage: switchboard(site.stage)(site.layer)}),
                work_share=work[site] / total,
            )

        def worth(site: Site) -> float:
            return found[site].sensitivity / max(found[site].work_share, LEAST_WORK / len(found))

        self._ranked = {site: found[site] for site in sorted(found, key=worth, reverse=True)}

    def _outcome(self, plans: Plans, tried: _Tried, advice: str = "") -> tuple[Plans, Rescue]:
        plans = _changed(plans, tried.rule, tried.sites)
        return plans, Rescue(
            found=not tried.missed,
            ranges=tried.rule,
            to_float=[layer for site, layer in self._ranked.items() if site in tried.sites],
            int8_share=round(self._traced.int8_share(plans), 4),
            missed=tried.missed,
            blamed=sorted(self._ranked.values(), key=lambda each: -each.sensitivity)[:BLAMED],
            advice=advice,
        )


def inherited(traced: TracedPipeline, plans: Plans, rescue: Rescue) -> Plans:
    """For a compressed network, in which a layer may have become several."""
    spared = {(each.stage, each.layer) for each in rescue.to_float}
    sites = [
        Site(index, layer.name)
        for index, stage in enumerate(traced.stages)
        for layer in layers_of(stage.fp32)
        if (stage.stage.name, FACTOR.sub("", stage.title(layer.node))) in spared
    ]
    return _changed(plans, rescue.ranges, sites)


def _changed(plans: Plans, rule: str, sites: Collection[Site] = ()) -> Plans:
    return in_float({index: replace(plan, rule=rule) for index, plan in plans.items()}, sites)


def _tell(progress: str) -> None:
    status.print(printable(f"search: {progress}"))
