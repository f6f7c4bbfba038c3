"""One network through `--compress` and through its peers, for `compression.py`.

python -m harness.compressing CASE WORK [TOOL...] leaves WORK/CASE/TOOL and its verdict, TOOL.json.
"""

import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from time import process_time

import torch
from torch import nn

from harness import Row, paper_unet, zoo_data
from harness.compressed import CASES, COMPRESSED, MAGNITUDE, PLAIN, TARGET_OF
from harness.contest import Contest
from harness.zoo import NETWORKS
from harness.zoo_training import trained
from ustk import custom
from ustk.compression.network import Network
from ustk.data.dataset import Dataset, open_dataset
from ustk.deploy.choice import Choice
from ustk.deploy.options import Speed
from ustk.export.loader import SavedFiles, open_saved
from ustk.export.pipeline import Pipeline
from ustk.models.config import find_model
from ustk.models.store import load_model
from ustk.parity.gate import gate
from ustk.parity.limits import Limits, agreement_of
from ustk.parity.report import Report
from ustk.runtimes.host import peak_memory_mb
from ustk.runtimes.manifest import read_manifest, write_manifest
from ustk.runtimes.resize import Frame
from ustk.runtimes.timing import latencies_ms

MOST_PRUNINGS = 2


def wrapped(name: str, module: nn.Module) -> Pipeline:
    network = NETWORKS[name]
    mean, std = network.scale
    settings: Row = {"size": network.size, "mean": mean, "std": std, "labels": network.labels}
    return custom.from_module(module, network.task, name=name, **settings)


def pipeline_of(name: str, work: Path) -> Pipeline:
    if name == paper_unet.NAME:
        return paper_unet.pipeline(work)
    if name in NETWORKS:
        return wrapped(name, trained(name, work))
    return load_model(find_model(name)).pipeline()


def dataset_of(name: str, work: Path) -> Dataset:
    return open_dataset(zoo_data.dataset(name, work))


def figures(report: Report) -> Row:
    main = agreement_of(report.checks)
    missed = [*dict.fromkeys(check.name.split()[0] for check in report.missed)]
    return {"metric": main and main.name, "agreement": main and main.value, "missed": missed}


def least_ms(saved: SavedFiles, frame: Frame) -> float:
    assert saved.bundle
    return min(latencies_ms(saved.bundle, [frame], 200))


def magnitude_pruned(name: str, work: Path, ratio: float) -> Network:
    """Global, by each group's norm against its layer's mean, in multiples that kernels like."""
    import torch_pruning

    module, example = trained(name, work), torch.zeros(1, 3, *NETWORKS[name].size[::-1])
    head = [each for each in module.modules() if isinstance(each, nn.Conv2d)][-1]
    importance = torch_pruning.importance.GroupMagnitudeImportance(p=2)
    torch_pruning.pruner.BasePruner(
        module,
        example,
        importance,
        global_pruning=True,
        isomorphic=True,
        pruning_ratio=ratio,
        ignored_layers=[head],
        round_to=8,
    ).step()
    return Network.of(wrapped(name, module).as_grey())


class Entries(Contest):
    def __init__(self, name: str, work: Path) -> None:
        self.case, self.work = CASES[name], work
        network, data = pipeline_of(self.case.network, work), dataset_of(self.case.data, work)
        super().__init__(name, work, network, data)
        self.job.settings = replace(self.job.settings, threads=1, keep_failed=self.folder / "kept")

    def saved(self, tool: str) -> SavedFiles:
        return open_saved(self.folder / tool, read_manifest(self.folder / tool), threads=1)

    def exported(self, tool: str) -> Row:
        compress, start = tool.endswith(COMPRESSED), process_time()
        self.job.settings = replace(self.job.settings, speed=Speed(compress))
        report = self.job.to(TARGET_OF[tool], "int8")
        Path(report.bundle or self.folder / "kept" / f"{report.name}-failed").rename(
            self.folder / tool
        )
        if not report.compression:
            return figures(report)
        return figures(report) | {
            "export_s": self.tracing_s + process_time() - start,
            "memory_mb": peak_memory_mb(),
            "work": report.compression.chosen.work,
            "why_not": report.compression.why_not,
            "curve": [point.model_dump() for point in report.compression.curve],
        }

    def pruned(self, folder: Path) -> None:
        """As fast as ours, and then with the same tuning and the same int8."""
        shutil.rmtree(scratch := self.folder / "scratch", ignore_errors=True)
        scratch.mkdir()
        choice = Choice(self.traced, "openvino", self.job.dataset, self.job.settings, scratch)
        ours, ratio = self.saved(f"{PLAIN} {COMPRESSED}"), 0.3
        frame = self.dataset.split("val")[0].load().frame

        def converted(network: Network) -> SavedFiles:
            return choice.compressed(self.traced.compressed(network.pipeline), "int8")[1]

        for _ in range(MOST_PRUNINGS):
            network = magnitude_pruned(self.case.network, self.work, ratio)
            theirs, goal = (least_ms(each, frame) for each in (converted(network), ours))
            if 1 <= theirs / goal <= 1.1:  # any doubt is in its favour
                break
            ratio = 1 - (1 - ratio) * (1.05 * goal / theirs) ** 0.7
        saved = converted(self.job.compressor().tuned(network.channels_last()))
        write_manifest(saved.manifest, saved.folder)
        saved.folder.rename(folder)

    def verdict(self, tool: str) -> Row:
        shutil.rmtree(folder := self.folder / tool, ignore_errors=True)
        if tool in TARGET_OF:
            row = self.exported(tool)
        else:
            if tool == MAGNITUDE:
                self.pruned(folder)
            else:
                write_manifest(self.stock(tool, folder), folder)
            row = figures(self.gated(tool, self.job.dataset))
        others = {name: dataset_of(name, self.work) for name in self.case.others}
        return row | {"others": {n: figures(self.gated(tool, d)) for n, d in others.items()}}

    def gated(self, tool: str, dataset: Dataset) -> Report:
        return gate(self.saved(tool), self.traced, dataset.split("test"), Limits())


def main(name: str, work: Path, tools: list[str]) -> None:
    entries = Entries(name, work)
    for tool in tools or CASES[name].tools:
        if not (path := work / name / f"{tool}.json").exists():
            print(f"{name}: {tool}", file=sys.stderr, flush=True)
            path.write_text(json.dumps(entries.verdict(tool)))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), sys.argv[3:])
