"""A model as a list of PyTorch stages: the reference that every export is compared with."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import torch
from torch import nn

from ustk.runtimes.manifest import Input, Wiring
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import Step, Tensors, run_stages


@dataclass(frozen=True)
class Stage:
    """A module that takes the pool's `inputs` in order, and returns its `outputs` in order."""

    name: str
    module: nn.Module
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    always_fp32: bool = False
    repeat: int = 1
    skip_if: str | None = None

    def __post_init__(self) -> None:
        self.module.eval()

    @cached_property
    def wiring(self) -> Wiring:
        # A graph's ports need distinct names, even where it reads and writes one pool tensor.
        return Wiring(
            inputs={f"in_{name}": name for name in self.inputs},
            outputs={f"out_{name}": name for name in self.outputs},
            repeat=self.repeat,
            skip_if=self.skip_if,
        )

    def arguments(self, inputs: Tensors) -> tuple[torch.Tensor, ...]:
        return tuple(torch.from_numpy(inputs[port]) for port in self.wiring.inputs)

    @torch.inference_mode()
    def __call__(self, inputs: Tensors) -> Tensors:
        results = self.module(*self.arguments(inputs))
        results = results if isinstance(results, tuple) else (results,)
        return {port: r.numpy() for port, r in zip(self.wiring.outputs, results, strict=True)}


@dataclass(frozen=True)
class Pipeline:
    model: str
    task: str
    input: Input
    stages: tuple[Stage, ...]
    outputs: tuple[str, ...]
    probes: tuple[str, ...]
    threshold: float  # the uncertainty above which a frame is rejected
    phantom: str  # the kind of phantom that this model can read
    weights_sha256: str | None = None
    recipe: dict[str, Any] = field(default_factory=dict)
    # The probes that have a limit of their own, each with the name of its metric.
    probe_metrics: Mapping[str, str] = field(default_factory=dict)
    # Other readings of the frame, among which the result is picked. Each maps the task's outputs
    # to tensors that stack them along their first axis.
    readings: tuple[Mapping[str, str], ...] = ()
    # Outputs that are chosen among near ties, which processors break differently.
    picks: tuple[str, ...] = ()
    early_thresholds: tuple[float, ...] = ()  # below which later stages are skipped
    task_settings: Mapping[str, Any] = field(default_factory=dict)  # that only the gate needs
    # The phantom style that it is made for. On another it may be near the identity.
    style: str = "cart"
    derived_from_user_frames: bool = False
    holds_patient_data: bool = False
    # Whether the stages of a colour model also run on one channel, so that it can be made grey.
    takes_grey: bool = False

    @property
    def drops_colour(self) -> bool:
        return self.takes_grey and not self.input.colour

    def as_grey(self) -> "Pipeline":
        """With a grey input, if its stages can take one."""
        grey = self.input.model_copy(update={"shape": (1, 1, *self.input.shape[2:])})
        return replace(self, input=grey) if self.takes_grey else self

    @property
    def steps(self) -> list[Step]:
        return [(stage.wiring, stage) for stage in self.stages]

    def inputs(self, frame: Frame) -> Tensors:
        return self.input.tensors(frame)

    def pool(self, frame: Frame, *, skips: bool = True) -> Tensors:
        return run_stages(self.steps, self.inputs(frame), skips=skips)

    def __call__(self, frame: Frame) -> Tensors:
        pool = self.pool(frame)
        return {name: pool[name] for name in self.outputs}
