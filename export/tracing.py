"""A pipeline's stages as float graphs, with their int8 ranges: what every target starts from."""

import logging
import random
import warnings
from ast import literal_eval
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
import torch

from ustk.calibration.fp16 import rounding_session, to_fp16
from ustk.calibration.layers import layers_of
from ustk.calibration.placement import Profile, never_worth_int8
from ustk.calibration.qdq import Plan, int8_share, quantize, simulator
from ustk.calibration.recording import pools, record
from ustk.calibration.statistics import Calibration, Calibrator
from ustk.export.answers import Answers
from ustk.export.onnx_module import OPSET, OnnxModule
from ustk.export.pipeline import Pipeline, Stage
from ustk.runtimes.backends.onnx_runtime import OnnxSession
from ustk.runtimes.errors import CheckFailed
from ustk.runtimes.manifest import Precision
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import Graph, Step, Tensors

SECOND_PASS_EVERY, LEAST_SECOND_PASS = 4, 16  # frames

Track = Callable[[Sequence[Tensors], str], Iterable[Tensors]]


def _untracked(items: Sequence[Tensors], description: str) -> Iterable[Tensors]:
    return items


class Converted(NamedTuple):
    """A stage's files for one target."""

    name: str
    checked: str
    contents: dict[Path, bytes]


@dataclass
class TracedStage:
    stage: Stage
    example: Tensors
    calibration: Calibration | None = None
    converted: dict[str, Converted] = field(default_factory=dict)  # by target
    programs: dict[str, Any] = field(default_factory=dict)  # of targets that trace it themselves
    _modules: dict[str, str] = field(default_factory=dict)

    def precision(self, asked: Precision) -> Precision:
        return "fp32" if self.stage.always_fp32 else asked

    def _exported(self) -> onnx.ModelProto:
        stage = self.stage
        inputs, outputs = list(stage.wiring.inputs), list(stage.wiring.outputs)
        if isinstance(stage.module, OnnxModule):
            return stage.module.graph(inputs, outputs)
        logging.getLogger("torch.onnx").setLevel(logging.ERROR)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", FutureWarning)
            try:
                program = torch.onnx.export(
                    stage.module,
                    stage.arguments(self.example),
                    input_names=inputs,
                    output_names=outputs,
                    opset_version=OPSET,
                    verbose=False,
                )
            except torch.onnx.OnnxExporterError as error:  # whose own text is a page of advice
                cause: BaseException = error
                while cause.__cause__:
                    cause = cause.__cause__
                line = str(cause).partition("\n")[0]
                raise CheckFailed(
                    f"ONNX cannot express stage {stage.name!r}: {line:.300}"
                ) from error
        assert program is not None
        return onnx.shape_inference.infer_shapes(program.model_proto)

    @cached_property
    def fp32(self) -> onnx.ModelProto:
        model = self._exported()
        graph = model.graph
        for node in graph.node:
            notes = {note.key: note.value for note in node.metadata_props}
            scopes = literal_eval(notes.get("pkg.torch.onnx.name_scopes", "[]"))
            self._modules[node.name] = scopes[-2] if len(scopes) > 1 else ""
        # The exporter's notes hold stack traces, and so paths of the user's machine.
        tensors = (*graph.input, *graph.output, *graph.value_info, *graph.initializer)
        parts: list[Any] = [model, graph, *graph.node, *tensors]
        for part in parts:
            part.ClearField("metadata_props")
        return model

    @cached_property
    def session(self) -> OnnxSession:
        """The float graph, which runs several times as fast as the module."""
        return OnnxSession(self.fp32.SerializeToString())

    def title(self, node: onnx.NodeProto) -> str:
        """The PyTorch module that a node came from, or failing that the node's name."""
        weights = (name for name in node.input[1:2] if name.endswith(".weight"))
        return (
            next(weights, "").removesuffix(".weight") or self._modules.get(node.name) or node.name
        )

    def plan(self, profile: Profile) -> Plan:
        """The int8 plan that is tried first."""
        assert self.calibration
        return Plan(profile, self.calibration, never_worth_int8(self.fp32, profile))

    def onnx(self, precision: Precision, plan: Plan | None) -> onnx.ModelProto:
        if plan:
            return quantize(self.fp32, plan)
        return to_fp16(self.fp32) if precision == "fp16" else self.fp32


class TracedPipeline:
    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline = pipeline
        self.original = self  # what the gate compares with, where this one is compressed
        self.stages = [TracedStage(stage, {}) for stage in pipeline.stages]
        blank = pipeline.inputs(np.zeros(pipeline.input.shape[2:], np.uint8))
        record(pipeline.steps, [blank], {i: s.example.update for i, s in enumerate(self.stages)})

    def compressed(self, pipeline: Pipeline) -> "TracedPipeline":
        """One with other modules in the stages that may be int8. It shares the rest."""
        traced = TracedPipeline(pipeline)
        traced.original = self
        for index, own in enumerate(self.stages):
            if own.stage.always_fp32:
                traced.stages[index] = own
        return traced

    @property
    def batch(self) -> int:
        """The most pictures that a stage reads at once."""
        return max(n for s in self.stages for given in s.example.values() for n in given.shape[:1])

    def calibrate(self, frames: Iterable[Frame], track: Track = _untracked) -> None:
        """Observe each stage that may be int8 on the inputs that it really gets."""
        inputs = [self.pipeline.inputs(frame) for frame in frames]
        calibrators = {
            index: Calibrator(traced.fp32)
            for index, traced in enumerate(self.stages)
            if not traced.stage.always_fp32
        }

        def run(graphs: dict[int, Graph], given: Iterable[Tensors]) -> None:
            steps = [
                (s.stage.wiring, graphs.get(i) or s.session) for i, s in enumerate(self.stages)
            ]
            for each in given:
                pools(steps, each)

        run({i: each.first_pass for i, each in calibrators.items()}, track(inputs, "Equalizing"))
        # Extremes are rare, and need every frame. Moments do not.
        count = max(len(inputs) // SECOND_PASS_EVERY, min(len(inputs), LEAST_SECOND_PASS))
        some = random.Random(0).sample(inputs, count)
        for calibrator in calibrators.values():
            calibrator.equalize(count)
        run({i: each.second_pass for i, each in calibrators.items()}, track(some, "Calibrating"))
        for index, calibrator in calibrators.items():
            self.stages[index].calibration = calibrator.calibration()

    def plans(self, profile: Profile) -> dict[int, Plan]:
        """By the place of each stage that may be int8."""
        return {i: s.plan(profile) for i, s in enumerate(self.stages) if not s.stage.always_fp32}

    def simulated(self, plans: Mapping[int, Plan]) -> dict[int, Graph]:
        """Each plan's Q/DQ graph, with no target's conversion."""
        return {i: simulator(quantize(self.stages[i].fp32, plan)) for i, plan in plans.items()}

    def int8_share(self, plans: Mapping[int, Plan]) -> float:
        stages = enumerate(self.stages)
        return self.share([int8_share(s.fp32, plans[i]) if i in plans else 0 for i, s in stages])

    def share(self, of_stages: Sequence[float]) -> float:
        """Of the multiply-accumulates of a frame that runs every stage, from each stage's own."""
        work = [s.stage.repeat * sum(each.work for each in layers_of(s.fp32)) for s in self.stages]
        return float(np.dot(work, of_stages)) / max(sum(work), 1)

    @cached_property
    def reference(self) -> Answers:
        """PyTorch's, which every target and precision is gated against."""
        return Answers(self.pipeline, self.pipeline.steps)

    @cached_property
    def twin(self) -> Answers:
        """Those of `fp32_steps`."""
        return Answers(self.pipeline, self.fp32_steps)

    @property
    def fp32_steps(self) -> list[Step]:
        """A quick twin of the reference, for calibrating and choosing. The gate never uses it."""
        return [(traced.stage.wiring, traced.session) for traced in self.stages]

    @cached_property
    def rounded_fp16(self) -> list[Step]:
        """The fp16 pipeline as a processor with real fp16 arithmetic would compute it."""
        return [
            (s.stage.wiring, rounding_session(s.fp32 if s.stage.always_fp32 else to_fp16(s.fp32)))
            for s in self.stages
        ]
