"""An aligner's twin: the same views, detector, thresholds and selection, with no diffusion."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import torch
from torch import Tensor, nn

from harness.aligning import Reader
from ustk.export.pipeline import Pipeline
from ustk.families.tisa.diffusion import NoisedFrame, seen
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import Step, Tensors, run_stages


class Views(nn.Module):
    def __init__(self, start: NoisedFrame) -> None:
        super().__init__()
        self.views = start.views * start.conditions

    def forward(self, frame: Tensor) -> Tensor:
        return 255 * torch.cat([seen(frame / 255, view) for view in self.views])


def undenoised(pipeline: Pipeline, steps: Sequence[Step] = ()) -> Reader:
    """`steps` are a bundle's, of this pipeline. Without them it runs in PyTorch."""
    kept: list[Step] = []
    for stage, step in zip(pipeline.stages, steps or pipeline.steps, strict=True):
        if isinstance(stage.module, NoisedFrame):
            drawn = "more_candidates" if stage.name.startswith("more-") else "candidates"
            views = replace(stage, module=Views(stage.module), outputs=(drawn,))
            kept.append((views.wiring, views))
        elif "latent" not in stage.inputs:
            kept.append(step)
    return partial(_read, pipeline, kept)


def _read(pipeline: Pipeline, steps: Sequence[Step], frame: Frame) -> Tensors:
    return run_stages(steps, pipeline.inputs(frame), keep=pipeline.outputs)
