"""One model through every tool and then through ustk's gate, for `peers.py`.

python -m harness.contest MODEL WORK leaves WORK/MODEL/TOOL, TOOL.json and,
with this class of processor's verdict, TOOL.vnni.json or TOOL.avx2.json.
"""

import json
import shutil
import sys
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import islice
from pathlib import Path
from time import process_time
from zlib import crc32

import numpy as np

from harness import BEST, OURS, processor_class
from harness.entrants import UNTRAINED, dataset_of, pipeline_of, tools_for
from harness.stock_tools import TOOLS, Job
from ustk.calibration.recording import record
from ustk.data.dataset import Dataset
from ustk.data.samples import Example
from ustk.data.variants import at_most, with_variants
from ustk.deploy.frames import calibration_frames
from ustk.deploy.job import Export
from ustk.deploy.options import Settings
from ustk.export.loader import SavedFiles, open_saved
from ustk.export.pipeline import Pipeline
from ustk.export.writer import write_stages
from ustk.parity.comparison import Comparison, compare
from ustk.parity.gate import gate
from ustk.parity.limits import Limits
from ustk.parity.report import Report
from ustk.runtimes.manifest import (
    CANNOT_SATURATE,
    Manifest,
    hash_files,
    read_manifest,
    write_manifest,
)
from ustk.runtimes.runner import Graph, Tensors, run_stages
from ustk.runtimes.selftest import relative_error
from ustk.tasks.metrics import FLIPS
from ustk.tasks.registry import metric_of

CONTROL_FRAMES = 32  # of val. Accuracy control runs the whole pipeline on each, many times over.
UNTRAINED_FRAMES = 12


def remembered(graph: Graph) -> Graph:
    """Accuracy control runs the same frames through the other stages many times."""
    results: dict[tuple[int, ...], Tensors] = {}

    def run(inputs: Tensors) -> Tensors:
        key = tuple(crc32(np.ascontiguousarray(values).data) for values in inputs.values())
        return results.get(key) or results.setdefault(key, graph(inputs))

    return run


def limits_used(frame: Comparison) -> list[float]:
    """Of each of the gate's limits, where 1 is all that it allows on average."""
    used = [frame.flipped / FLIPS.limit]
    for name, row in frame.agreement.items():
        metric = metric_of(name)
        values = metric.error(np.array(row)) / metric.error(metric.limit)
        used.append(float(np.mean(np.nan_to_num(values))))
    return used


@dataclass(frozen=True, eq=False)
class Held:
    """A frame of val, with the reference's pool."""

    example: Example
    pool: Tensors
    stage_inputs: dict[int, list[Tensors]]

    def inputs_of(self, index: int) -> Tensors:
        return self.stage_inputs[index][0]


class Contest:
    def __init__(self, name: str, work: Path, pipeline: Pipeline, dataset: Dataset) -> None:
        self.name, self.folder = name, work / name
        self.folder.mkdir(parents=True, exist_ok=True)
        start = process_time()
        self.job = Export(pipeline, dataset, Settings(self.folder / "bundles", "int8"))
        self.traced, self.dataset = self.job.traced, self.job.dataset
        self.pipeline = self.traced.pipeline
        for stage in self.traced.stages:
            _ = stage.fp32
        self.tracing_s = process_time() - start

    def _stage_inputs(self, frames: list[np.ndarray]) -> dict[int, list[Tensors]]:
        seen: dict[int, list[Tensors]] = defaultdict(list)
        observers = {index: seen[index].append for index in range(len(self.traced.stages))}
        record(self.traced.fp32_steps, map(self.pipeline.inputs, frames), observers)
        return seen

    @cached_property
    def frames(self) -> list[np.ndarray]:
        frames = calibration_frames(self.traced, self.dataset)
        return list(islice(frames, UNTRAINED_FRAMES if self.name in UNTRAINED else None))

    @cached_property
    def calibration(self) -> dict[int, list[Tensors]]:
        return self._stage_inputs(self.frames)

    @cached_property
    def validation(self) -> list[Held]:
        least = 0 if self.name in UNTRAINED else CONTROL_FRAMES
        examples = with_variants(at_most(self.dataset.split("val"), CONTROL_FRAMES), least)
        return [Held(e, self._unskipped(e.frame), self._stage_inputs([e.frame])) for e in examples]

    def _unskipped(self, frame: np.ndarray) -> Tensors:
        return next(iter(self.traced.reference(frame).values()))

    def headroom(self, index: int, graph: Graph, frames: list[Held]) -> tuple[float, list[float]]:
        steps, rows = self.traced.fp32_steps, []
        # Stages that do not depend on this one are answered from memory.
        steps = [(w, graph if i == index else self._quick(i)) for i, (w, _) in enumerate(steps)]
        for held in frames:
            actual = run_stages(steps, self.pipeline.inputs(held.example.frame), skips=False)
            rows.append(limits_used(compare(self.pipeline, held.example, held.pool, actual)))
        return 1 - float(np.mean(rows, axis=0).max()), (1 - np.max(rows, axis=1)).tolist()

    @cache  # noqa: B019
    def _quick(self, index: int) -> Graph:
        stage = self.traced.stages[index]
        return stage.session if stage.stage.always_fp32 else remembered(stage.session)

    def stock(self, tool: str, folder: Path) -> Manifest:
        target, for_networks, for_the_rest = TOOLS[tool]
        plain, specs = write_stages(self.traced, "onnx", "fp32", folder), []
        for index, (traced, spec) in enumerate(zip(self.traced.stages, plain.stages, strict=True)):
            (path := folder / spec.file).unlink()
            path = path.with_suffix(".xml") if target == "openvino" else path
            convert = for_the_rest if traced.stage.always_fp32 else for_networks
            hooks = partial(self.headroom, index), partial(Held.inputs_of, index=index)
            convert(Job(traced.fp32, self.calibration[index], self.validation, *hooks), path)
            precision = "fp32" if convert is for_the_rest else "int8"
            # So that the runner leaves its sums as the vendor's API alone would make them.
            written = {"file": path.name, "precision": precision, "checked": CANNOT_SATURATE}
            specs.append(spec.model_copy(update=written))
        return plain.model_copy(
            update={"target": target, "stages": specs, "files": hash_files(folder)}
        )

    def _probe_snr_db(self, saved: SavedFiles) -> float:
        errors = []
        for sample in at_most(self.dataset.split("test"), 10):
            frame = sample.load().frame
            actual = run_stages(saved.steps, self.pipeline.inputs(frame), skips=False)
            expected = self._unskipped(frame)
            errors.append([relative_error(actual[n], expected[n]) for n in self.pipeline.probes])
        return float(-20 * np.log10(np.mean(errors, axis=0).max()))

    def ours(self, tool: str, folder: Path) -> tuple[Manifest, Report | None]:
        target, precision = OURS[tool]
        if self.name in UNTRAINED:  # which keep no bundle, and have no answers to search by
            self.traced.calibrate(self.frames)
            return write_stages(self.traced, target, precision, folder), None
        report = self.job.to(target, precision)
        Path(report.bundle or sys.exit(f"{report.name} failed its gate")).rename(folder)
        return read_manifest(folder), report

    def convert(self, tool: str) -> Report | None:
        folder, report = self.folder / tool, None
        shutil.rmtree(folder, ignore_errors=True)
        if tool not in OURS:
            _ = self.calibration, self.validation  # gathered once for all, and so not timed
        start = process_time()
        if tool in OURS:
            manifest, report = self.ours(tool, folder)
        else:
            manifest = self.stock(tool, folder)
        export_s = self.tracing_s + process_time() - start
        write_manifest(manifest, folder)
        stages = [file for file in manifest.files if not file.startswith("golden/")]
        facts = {
            # ustk's later exports reuse the work of its first.
            "export_s": None if tool in OURS and tool != BEST else export_s,
            "size_mb": sum((folder / file).stat().st_size for file in stages) / 1e6,
        }
        (self.folder / f"{tool}.json").write_text(json.dumps(facts))
        return report

    def enter(self, tool: str) -> None:
        report = None if (self.folder / f"{tool}.json").exists() else self.convert(tool)
        saved = open_saved(self.folder / tool, read_manifest(self.folder / tool))
        verdict: dict[str, object] = {"snr_db": self._probe_snr_db(saved)}
        if self.name not in UNTRAINED:
            report = report or gate(saved, self.traced, self.dataset.split("test"), Limits())
            verdict |= _figures(report)
        (self.folder / f"{tool}.{processor_class()}.json").write_text(json.dumps(verdict))


def _figures(report: Report) -> dict[str, object]:
    def values(*names: str) -> list[float]:
        return [check.value or 0 for check in report.checks if check.name.startswith(names)]

    return {
        "agreement": min(values("mask_dice", "presence", "psnr_db", "members")),
        "flips": max(values("flips"), default=None),
        "missed": list(dict.fromkeys(check.name.split()[0] for check in report.missed)),
    }


def main(name: str, work: Path) -> None:
    tools = sorted(tools_for(name), key=lambda tool: tool != BEST)
    if missing := [
        t for t in tools if not (work / name / f"{t}.{processor_class()}.json").exists()
    ]:
        pipeline = pipeline_of(name)
        contest = Contest(name, work, pipeline, dataset_of(name, pipeline, work))
        for tool in missing:
            print(f"{name}: {tool}", file=sys.stderr, flush=True)
            contest.enter(tool)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
