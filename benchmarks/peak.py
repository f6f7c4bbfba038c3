"""The most int8 convolution that this machine can do: a stack of wide layers and nothing else."""

from pathlib import Path

import numpy as np
import torch
from torch import nn

from ustk.calibration.layers import layers_of
from ustk.calibration.qdq import OPENVINO, Plan
from ustk.calibration.ranges import RangeObserver
from ustk.export.openvino_target import write_stage
from ustk.export.pipeline import Stage
from ustk.export.tracing import TracedStage
from ustk.runtimes.openvino_runtime import open_session
from ustk.runtimes.timing import Runner

WIDTH, SIDE, DEPTH = 128, 32, 32


def peak_load(folder: Path) -> tuple[Runner, int]:
    """Something to time, and its multiply-accumulates."""
    torch.manual_seed(0)
    convs = [nn.Conv2d(WIDTH, WIDTH, 3, padding=1) for _ in range(DEPTH)]
    stack = nn.Sequential(*(part for conv in convs for part in (conv, nn.ReLU())))
    inputs = {"in_x": np.random.default_rng(0).random((1, WIDTH, SIDE, SIDE), np.float32)}
    traced = TracedStage(Stage("peak", stack, ("x",), ("y",)), inputs)
    (observer := RangeObserver(traced.fp32)).observe(inputs)
    path, _ = write_stage(traced, "int8", Plan(OPENVINO, observer.ranges(), frozenset()), folder)
    session = open_session(path, "int8", device=None, threads=None, cache=False)
    return lambda _: session(inputs), sum(layer.work for layer in layers_of(traced.fp32))
