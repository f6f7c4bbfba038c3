"""A pipeline's stages as float graphs, with their int8 ranges: what every target starts from."""

import logging
import warnings
from ast import literal_eval
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import onnx
import torch

from ustk.calibration.half import rounding_session, to_fp16
from ustk.calibration.qdq import Plan, Profile, never_worth_int8, quantize
from ustk.calibration.ranges import DEFAULT_RULE, RULES, RangeObserver, Ranges
from ustk.calibration.recording import record
from ustk.export.pipeline import Pipeline, Stage
from ustk.runtimes.manifest import Precision
from ustk.runtimes.onnx_runtime import OnnxSession
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import Step, Tensors

OPSET = 18


@dataclass
class TracedStage:
    stage: Stage
    example: Tensors
    ranges: dict[str, Ranges] = field(default_factory=dict)  # by rule
    _modules: dict[str, str] = field(default_factory=dict)

    def precision(self, asked: Precision) -> Precision:
        return "fp32" if self.stage.always_fp32 else asked

    @cached_property
    def fp32(self) -> onnx.ModelProto:
        logging.getLogger("torch.onnx").setLevel(logging.ERROR)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", FutureWarning)
            program = torch.onnx.export(
                self.stage.module,
                self.stage.arguments(self.example),
                input_names=list(self.stage.wiring.inputs),
                output_names=list(self.stage.wiring.outputs),
                opset_version=OPSET,
                verbose=False,
            )
        assert program is not None
        model = program.model_proto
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
        return Plan(profile, self.ranges[DEFAULT_RULE], never_worth_int8(self.fp32, profile))

    def onnx(self, precision: Precision, plan: Plan | None) -> onnx.ModelProto:
        if plan:
            return quantize(self.fp32, plan)
        return to_fp16(self.fp32) if precision == "fp16" else self.fp32


class TracedPipeline:
    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline = pipeline
        self.stages = [TracedStage(stage, {}) for stage in pipeline.stages]
        blank = pipeline.inputs(np.zeros(pipeline.input.shape[2:], np.uint8))
        record(pipeline.steps, [blank], {i: s.example.update for i, s in enumerate(self.stages)})

    def calibrate(self, frames: Iterable[Frame]) -> None:
        """Set each quantizable stage's ranges from the inputs that it really gets."""
        observers = {
            index: RangeObserver(traced.fp32)
            for index, traced in enumerate(self.stages)
            if not traced.stage.always_fp32
        }
        inputs = map(self.pipeline.inputs, frames)
        record(self.fp32_steps, inputs, {i: o.observe for i, o in observers.items()})
        for index, observer in observers.items():
            self.stages[index].ranges = {rule: observer.ranges(rule) for rule in RULES}

    def plans(self, profile: Profile) -> dict[int, Plan]:
        """By the place of each stage that may be int8."""
        return {i: s.plan(profile) for i, s in enumerate(self.stages) if not s.stage.always_fp32}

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
