"""Running a bundle and its reference over a set of frames, and reaching a verdict."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from ustk.calibration.recording import pools
from ustk.data.samples import Example, Sample
from ustk.data.variants import COUNTS, with_variants
from ustk.export.answers import Answers
from ustk.export.loader import SavedFiles
from ustk.export.tracing import TracedPipeline
from ustk.parity.census import Census
from ustk.parity.checks import Judge, count_originals, finite_check, fixed_check
from ustk.parity.comparison import Comparison, compare, task_of
from ustk.parity.constants import Constants
from ustk.parity.emulation import typical
from ustk.parity.gross import is_stable, stable_among, suspects
from ustk.parity.groups import column_for, groups_of
from ustk.parity.limits import MIN_ORIGINALS, Limits, Rules
from ustk.parity.neighbours import Neighbours
from ustk.parity.provenance import provenance
from ustk.parity.record import EMULATED, caveats_of
from ustk.parity.report import GateCheck, Group, Report, WorstFrame
from ustk.parity.skipping import Skipping
from ustk.parity.yardstick import Yardstick, worst_error
from ustk.progress import track
from ustk.runtimes.manifest import Evidence
from ustk.runtimes.runner import Step, run_stages
from ustk.tasks.metrics import PROBE_ERRORS, SUBJECTS, WORST_FRAME, Metric
from ustk.tasks.registry import metric_of

WORST_FRAMES = 5
FLIP_IN_LIMITS = 5  # so a changed decision ranks with a Dice of 0.9
MOST_GROSS = 20  # past the limit, after which no more are looked for
GROUPS = Metric(
    "groups",
    0,
    "groups that miss a limit",
    "Add frames of that group to train, or raise the precision. --by none judges only the whole.",
)


@dataclass(frozen=True)
class Candidate:
    """One way of running a bundle's stages that must match the reference."""

    steps: Sequence[Step]
    evidence: Evidence
    label: str = ""


def candidates_for(saved: SavedFiles, traced: TracedPipeline) -> list[Candidate]:
    """The saved files and, where this device widens fp16 and so hides overflow, a rounding twin."""
    candidates = [Candidate(saved.steps, saved.evidence)]
    stages = zip(saved.manifest.stages, saved.arithmetic, strict=True)
    has_graphs = saved.manifest.compressed == (traced.original is not traced)
    if has_graphs and any(stage.precision == "fp16" != arithmetic for stage, arithmetic in stages):
        candidates.append(Candidate(traced.rounded_fp16, "simulated", "simulated fp16"))
    return candidates


class Run(NamedTuple):
    candidate: int
    skips: bool


SHIPPED = Run(0, skips=True)
Results = dict[Run, list[Comparison]]


class _Gate:
    def __init__(
        self, saved: SavedFiles, traced: TracedPipeline, census: Census, answers: Answers, seed: int
    ) -> None:
        self.reference, self.candidates = traced.pipeline, candidates_for(saved, traced)
        self.census, self.answers, self.seed = census, answers, seed
        self.skipping = Skipping(self.reference)
        self.constants = Constants(task_of(self.reference), self.reference.outputs)

    def examples(self, places: Sequence[int], count: int) -> Iterator[Example]:
        samples = [self.census.samples[place] for place in places]
        for example in with_variants(samples, count, seed=self.seed):
            origin = places[example.origin]
            yield replace(example, origin=origin, subject=self.census.subjects[origin])

    def compared(self, places: Sequence[int], count: int) -> Results:
        reference, census, results = self.reference, self.census, defaultdict(list)
        everything = len(places) == len(census.samples)
        neighbours: dict[Run, Neighbours] = defaultdict(
            partial(Neighbours, reference, census.samples, census.signatures)
        )
        for example in track(self.examples(places, count), "Comparing", max(count, len(places))):
            inputs, by_mode = reference.inputs(example.frame), self.answers(example.frame)
            if everything and not example.variant:
                self.constants.offer(by_mode[True], example.subject)
            if everything and len(by_mode) > 1:
                self.skipping.observe(example, by_mode[False], by_mode[True])
            for skips, expected in by_mode.items():
                for index, candidate in enumerate(self.candidates):
                    actual = run_stages(candidate.steps, inputs, skips=skips)
                    whole, run = not skips or len(by_mode) == 1, Run(index, skips)
                    frame = compare(reference, example, expected, actual, whole=whole)
                    frame = neighbours[run].placed(frame, example, expected, actual)
                    results[run].append(replace(frame, copy=census.copies[example.origin]))
        return dict(results)

    def gross(
        self, run: Run, frames: Sequence[Comparison], count: int, yardstick: Yardstick
    ) -> list[int]:
        found = stable_among(
            suspects(frames, yardstick),
            self.examples(range(len(self.census.samples)), count),
            self.reference,
            lambda frame: self.answers(frame)[run.skips],
            yardstick,
        )
        return list(islice(found, int(yardstick.limits[WORST_FRAME.name]) + MOST_GROSS))

    def labelled(self, run: Run, checks: Sequence[GateCheck]) -> list[GateCheck]:
        candidate = self.candidates[run.candidate]
        labels = ", ".join(filter(None, (candidate.label, "" if run.skips else "no skips")))
        end = f" ({labels})" if labels else ""
        return [
            check.model_copy(update={"name": check.name + end, "evidence": candidate.evidence})
            for check in checks
        ]

    def emulated(
        self, steps: Sequence[Step], simulated: Sequence[Comparison], judge: Judge, count: int
    ) -> tuple[int, list[GateCheck]]:
        """How many of the frames were run again in the emulator, and how those agree."""
        reference, results = self.reference, defaultdict(list)
        examples = typical(
            simulated,
            self.examples(range(len(self.census.samples)), count),
            COUNTS.emulated,
            threshold=reference.threshold,
            yardstick=judge.yardstick,
            is_stable=lambda example: is_stable(
                example, reference, lambda frame: self.answers(frame)[True], judge.yardstick
            ),
        )
        for example in track(examples, "Emulating"):
            by_mode = self.answers(example.frame)
            for skips, actual in pools(steps, reference.inputs(example.frame)).items():
                whole = not skips or len(by_mode) == 1
                results[skips].append(
                    compare(reference, example, by_mode[skips], actual, whole=whole)
                )
        self.candidates.append(Candidate(steps, "emulated", "emulated"))
        judge, checks = replace(judge, min_originals=0, confidence=None), []
        for skips, frames in results.items():
            own = [finite_check(frames), *judge.agreements(frames, few=True)]
            checks += self.labelled(Run(len(self.candidates) - 1, skips), own)
        return len(examples), checks

    def groups(self, column: str, results: Results, judge: Judge, count: int) -> list[Group]:
        """A small group gets more variants, so that one frame does not decide its verdict."""
        members, groups = groups_of(self.census.samples, column), []
        enough, judge = min(count // 2, 4 * count // len(members)), replace(judge, min_originals=0)
        for name, places in members.items():
            inside = set(places)
            own = {run: [f for f in all if f.origin in inside] for run, all in results.items()}
            if len(own[SHIPPED]) < enough:
                own = self.compared(places, enough)
            originals = count_originals(own[SHIPPED])
            checks = [
                check
                for run, frames in own.items()
                for check in self.labelled(run, judge.agreements(frames, originals < MIN_ORIGINALS))
            ]
            groups.append(
                Group(
                    name=name,
                    passed=all(check.passed for check in checks),
                    frames=len(own[SHIPPED]),
                    originals=originals,
                    subjects=len({frame.subject for frame in own[SHIPPED]}),
                    checks=checks,
                )
            )
        return groups


def gate(
    saved: SavedFiles,
    traced: TracedPipeline,
    samples: Sequence[Sample] | Census,
    limits: Limits,
    rules: Rules | None = None,
    *,
    answers: Answers | None = None,
    count: int | None = None,
    names: bool = False,
    phantoms: bool = False,
) -> Report:
    """`answers` stand in for PyTorch's, where a choice is being made and not a verdict.

    A choice is not asked whether its frames are enough, or whether the model fits its labels.
    The report names a frame by its file only with `names`, and otherwise by its pixels' hash.
    """
    count = COUNTS.judged if count is None else count
    census = samples if isinstance(samples, Census) else Census(samples)
    choosing, manifest, rules = answers is not None, saved.manifest, rules or Rules()
    column = column_for(census.samples, rules.by)
    running = _Gate(saved, traced, census, answers or traced.original.reference, rules.seed)
    results = running.compared(range(len(census.samples)), count)
    shipped, subjects = results[SHIPPED], len(set(census.subjects))
    yardstick = Yardstick(shipped, limits)
    judge = Judge(yardstick, traced.pipeline.threshold, MIN_ORIGINALS, rules.confidence)
    if choosing:
        judge = replace(judge, min_originals=1, confidence=None)

    checks, gross = [], {}
    for run, frames in results.items():
        gross[run] = running.gross(run, frames, count, yardstick)
        own = judge(frames, fp32=manifest.precision == "fp32" and not manifest.compressed)
        checks += running.labelled(run, [*own, judge.check(WORST_FRAME, len(gross[run]))])
    overall = []
    if not choosing:
        overall.append(judge.check(SUBJECTS, subjects, note=_seen(subjects)))
        # Phantoms of the default anatomy are no fair test of a model that was made for another.
        if not phantoms and (scores := running.constants.scores(shipped, census.samples)):
            overall.append(judge.label_gain(scores))
    groups = running.groups(column, results, judge, count) if column else []
    if column:
        failed = [f"{g.name} missed {g.missed[0].name}" for g in groups if not g.passed]
        overall.append(fixed_check(GROUPS, len(failed), "; ".join(failed)))
    checks += running.labelled(SHIPPED, overall)
    emulated = 0
    if saved.emulated and not choosing and all(check.passed for check in checks):
        emulated, more = running.emulated(saved.emulated, shipped, judge, count)
        checks += more

    titles = [sample.name for sample in census.samples] if names else census.hashes
    report = Report(
        model=manifest.model,
        target=manifest.target,
        chip=manifest.chip,
        precision=manifest.precision,
        fingerprint=manifest.fingerprint,
        device=saved.bundle.device if saved.bundle else None,
        passed=all(check.passed for check in checks),
        evidence="emulated" if emulated else saved.evidence,
        arithmetic=saved.arithmetic,
        checked={stage.file: stage.checked for stage in manifest.stages if stage.checked},
        frames=len(shipped),
        emulated_frames=emulated,
        originals=census.originals,
        subjects=subjects,
        confidence=rules.confidence,
        checks=checks,
        scales={name: yardstick.scale(name) for name in shipped[0].levels},
        by=column,
        groups=groups,
        skips=running.skipping.cost(),
        worst=_worst(results, gross, yardstick, titles),
    )
    if choosing:
        return report
    loosened = [*checks, judge.check(PROBE_ERRORS[manifest.precision], 0)]
    caveats = caveats_of(loosened, phantoms=phantoms or census.synthetic, evidence=report.evidence)
    if emulated:
        caveats.append(EMULATED.format(count=emulated, chip=manifest.chip))
    compared = {check.name for check in checks}
    if unseen := [name for name in shipped[0].agreement if name not in compared]:
        caveats.append(f"{', '.join(unseen)} went untested: neither side finds that in any frame")
    facts = provenance(saved, traced, limits, census.sha256)
    return report.model_copy(update={"caveats": caveats, "provenance": facts})


def _seen(subjects: int) -> str:
    return "these frames are all of one subject" if subjects == 1 else ""


def _worst(
    results: Results, gross: dict[Run, list[int]], yardstick: Yardstick, titles: Sequence[str]
) -> list[WorstFrame]:
    """The files whose worst variant is not finite, then gross, then furthest past a limit."""

    def badness(frame: Comparison) -> tuple[float, float]:
        return max(yardstick.in_limits(frame.final), FLIP_IN_LIMITS * frame.flipped), frame.error

    rows = (
        (frame, place in gross[run])
        for run, frames in results.items()
        for place, frame in enumerate(frames)
    )
    ranked = sorted(
        rows, key=lambda row: (not row[0].finite, row[1], badness(row[0])), reverse=True
    )
    by_file: dict[str, WorstFrame] = {}
    for frame, is_gross in ranked:
        if titles[frame.origin] not in by_file and len(by_file) < WORST_FRAMES:
            errors = {n: worst_error(n, row) / yardstick.unit(n) for n, row in frame.final.items()}
            by_file[titles[frame.origin]] = WorstFrame(
                input=titles[frame.origin],
                variant=frame.variant,
                agreement={n: metric_of(n).value(e) for n, e in errors.items() if e < float("inf")},
                flipped=frame.flipped,
                finite=frame.finite,
                gross=is_gross,
            )
    return list(by_file.values())
