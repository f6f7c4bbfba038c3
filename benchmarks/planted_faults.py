"""Faults planted in real int8 exports: what the gate catches, beside two simpler gates.

It needs USTK_DATA: python benchmarks/planted_faults.py [MODEL...] [--work DIR]
Which frames a fault makes grossly wrong is decided here, by none of the gate's own code.
"""

import shutil
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from harness import Row, public, run, save, ustk_json
from numpy.typing import NDArray
from onnx.numpy_helper import from_array, to_array

from ustk.data.dataset import open_dataset
from ustk.data.variants import with_variants
from ustk.deploy.job import Export
from ustk.deploy.loop import export_of
from ustk.deploy.options import ExportOptions, Settings
from ustk.export.loader import SavedFiles, open_saved
from ustk.models.config import find_model
from ustk.parity.census import Census
from ustk.parity.gate import gate
from ustk.parity.limits import Limits, agreement_of
from ustk.runtimes.manifest import Wiring, hash_files, read_manifest
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import Tensors, run_stages

DATA = {"lesion": "breast", "spine": None, "trust": "breast", "ddh": "hip", "classifier": "busi"}
CLASSIFIER_STEPS = 150

Array = NDArray[Any]


def swapped(outputs: Tensors) -> Tensors:
    """Classes, landmarks or grey levels in the opposite order."""
    if "mask" in outputs:
        return {"mask": 1 - outputs["mask"]}
    if "image" in outputs:
        return {"image": 255 - outputs["image"]}
    if "standard" in outputs:
        return {"standard": 1 - outputs["standard"], "confidence": 1 - outputs["confidence"]}
    names = outputs.keys() & {"points", "present", "probabilities"}
    return {name: outputs[name][:, ::-1] for name in names}


def differs(first: Tensors, second: Tensors, *, grossly: bool) -> bool:
    if "mask" in first:
        one, other = first["mask"] > 0.5, second["mask"] > 0.5
        return bool(2 * (one & other).sum() < (0.5 if grossly else 0.9) * (one.sum() + other.sum()))
    if "image" in first:
        return bool(np.mean((first["image"] - second["image"]) ** 2) > (15 if grossly else 3) ** 2)
    if "points" in first:
        both = first["present"] * second["present"] > 0
        moved = abs(first["points"] - second["points"])[both].max(initial=0)
        changed = np.mean(first["present"] != second["present"])
        return bool(moved > 20 or changed > 0.5 if grossly else moved > 2 or changed)
    if "standard" in first:
        return bool(first["standard"] != second["standard"])
    return bool(first["probabilities"].argmax() != second["probabilities"].argmax())


class Planter:
    def __init__(self, job: Export, saved: SavedFiles) -> None:
        self.job, self.saved, self.pipeline = job, saved, job.traced.pipeline
        self.test = Census(job.dataset.split("test"))
        self.frames = [example.frame for example in with_variants(self.test.samples)]
        self.inputs = [self.pipeline.inputs(frame)["frame"] for frame in self.frames]
        self.places = {frame.tobytes(): place for place, frame in enumerate(self.inputs)}

    def _reading(self, change: Callable[[Array], Array]) -> SavedFiles:
        wiring = Wiring(inputs={"frame": "frame"}, outputs={"frame": "frame"})
        first = wiring, lambda given: {"frame": np.ascontiguousarray(change(given["frame"]))}
        return replace(self.saved, steps=[first, *self.saved.steps])

    def _swapping(self, every: int) -> SavedFiles:
        def swap(given: Tensors) -> Tensors:
            given = {name: np.asarray(values) for name, values in given.items()}
            hit = self.places[given["frame"].tobytes()] % every == every // 3
            return given | swapped(given) if hit else given

        names = {name: name for name in self.pipeline.outputs}
        last = Wiring(inputs=names | {"frame": "frame"}, outputs=names), swap
        return replace(self.saved, steps=[*self.saved.steps, last])

    def _dead_filter(self, layer: int, folder: Path) -> SavedFiles:
        """The first filter of the first int8 stage's first or last convolution."""
        manifest = self.saved.manifest
        file = next(stage.file for stage in manifest.stages if stage.precision == "int8")
        model = onnx.load(shutil.copytree(self.saved.folder, folder, dirs_exist_ok=True) / file)
        stored = {tensor.name: tensor for tensor in model.graph.initializer}
        source = {node.output[0]: node.input[0] for node in model.graph.node if node.input}
        names = [node.input[1] for node in model.graph.node if node.op_type == "Conv"]
        tensor = stored[source.get(names[layer], names[layer])]
        (weights := to_array(tensor).copy())[0] = 0
        tensor.CopyFrom(from_array(weights, tensor.name))
        onnx.save(model, folder / file)
        return open_saved(
            folder, manifest.model_copy(update={"files": hash_files(folder)}), threads=1
        )

    def faults(self, scratch: Path) -> Iterator[tuple[str, SavedFiles]]:
        yield "none", self.saved
        yield "wrong on 1% of frames", self._swapping(100)
        yield "swapped", self._swapping(1)
        yield "shifted 2 px", self._reading(lambda frame: np.roll(frame, 2, axis=3))
        yield "input scale halved", self._reading(lambda frame: frame / 2)
        yield "stale", self._reading(lambda frame: self.inputs[self.places[frame.tobytes()] - 1])
        yield "dead filter, first layer", self._dead_filter(0, scratch)
        yield "dead filter, last layer", self._dead_filter(-1, scratch)

    def _is_stable(self, frame: Frame, expected: Tensors) -> bool:
        """Under one grey level of noise, and under the sound export's rounding."""
        noise = np.random.default_rng(1).normal(0, 1, (3, *frame.shape))
        noisy = np.rint(frame + noise).clip(0, 255).astype(np.uint8)
        answers = [self.job.traced.twin(each)[True] for each in noisy]
        answers.append(run_stages(self.saved.steps, self.pipeline.inputs(frame)))
        return not any(differs(expected, answer, grossly=False) for answer in answers)

    def _has_gross_frame(self, faulty: SavedFiles) -> bool:
        for frame, given in zip(self.frames, self.inputs, strict=True):
            expected = self.job.traced.reference(frame)[True]
            actual = run_stages(faulty.steps, {"frame": given})
            if differs(expected, actual, grossly=True) and self._is_stable(frame, expected):
                return True
        return False

    def row(self, faulty: SavedFiles) -> Row:
        report = gate(faulty, self.job.traced, self.test, Limits())
        missed = {check.name for check in report.missed}
        main = agreement_of(report.checks)
        return {
            "gross": self._has_gross_frame(faulty),
            "gate": not report.passed,
            "mean_only": bool(main and not main.passed),
            "labels_only": "label_drop" in missed,
            "missed": sorted(missed),
        }


def folder_of(model: str, work: Path) -> Path:
    if model != "classifier":
        return find_model(model)
    if not (folder := work / model).exists():
        options = "--pretrained", "--backbone=resnet18.a1_in1k", f"--steps={CLASSIFIER_STEPS}"
        ustk_json("train", model, "--data", public("busi"), "-o", folder, *options)
    return folder


def main(models: list[str], work: Path) -> None:
    rows = {}
    for model in models:
        dataset = open_dataset(public(name)) if (name := DATA[model]) else None
        settings = Settings(work / "bundles", "int8", threads=1)
        with export_of(folder_of(model, work), ExportOptions(), dataset, settings) as job:
            bundle = Path(job.to("onnx").bundle or sys.exit(f"{model} failed with no fault"))
            planter = Planter(job, open_saved(bundle, read_manifest(bundle), threads=1))
            for fault, faulty in planter.faults(work / f"{model}-damaged"):
                rows[f"{model}: {fault}"] = row = planter.row(faulty)
                print(model, fault, row, flush=True)
        save("planted-faults", rows)
    escaped = [name for name, row in rows.items() if row["gross"] and not row["gate"]]
    sys.exit("\n".join(f"{name} was not caught" for name in escaped) or None)


if __name__ == "__main__":
    run(main, DATA, __doc__)
