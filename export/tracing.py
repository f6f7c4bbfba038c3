"""A pipeline's stages as float graphs, with their int8 ranges: what every target starts from."""

import logging
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import onnx
import torch

from ustk.calibration.half import rounding_session, to_fp16
from ustk.calibration.qdq import Profile, int8_share, quantize, sensitive_nodes
from ustk.calibration.ranges import RangeObserver, Ranges
from ustk.calibration.recording import record
from ustk.export.pipeline import Pipeline, Stage
from ustk.runtimes.manifest import Precision
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import Step, Tensors

OPSET = 18


@dataclass
class TracedStage:
    stage: Stage
    example: Tensors
    ranges: Ranges = field(default_factory=dict)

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
        # The exporter's notes hold stack traces, and so paths of the user's machine.
        tensors = (*graph.input, *graph.output, *graph.value_info, *graph.initializer)
        parts: list[Any] = [model, graph, *graph.node, *tensors]
        for part in parts:
            part.ClearField("metadata_props")
        return model

    @cached_property
    def in_float(self) -> set[str]:
        """The nodes that int8 leaves in float."""
        return sensitive_nodes(self.fp32)

    @property
    def int8_share(self) -> float:
        return int8_share(self.fp32, self.in_float)

    def onnx(self, precision: Precision, profile: Profile) -> onnx.ModelProto:
        if precision == "int8":
            return quantize(self.fp32, self.ranges, self.in_float, profile)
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
        record(self.pipeline.steps, inputs, {i: o.observe for i, o in observers.items()})
        for index, observer in observers.items():
            self.stages[index].ranges = observer.ranges()

    @cached_property
    def rounded_fp16(self) -> list[Step]:
        """The fp16 pipeline as a processor with real fp16 arithmetic would compute it."""
        return [
            (s.stage.wiring, rounding_session(s.fp32 if s.stage.always_fp32 else to_fp16(s.fp32)))
            for s in self.stages
        ]
