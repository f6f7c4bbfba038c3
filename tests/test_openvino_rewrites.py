"""Each rewrite gives what the op that it replaces gave."""

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn.functional import avg_pool2d, max_pool2d, pixel_shuffle

from ustk.export.openvino_rewrites import REWRITES, rewrite
from ustk.export.pipeline import Stage
from ustk.export.tracing import TracedStage
from ustk.runtimes.openvino_runtime import core


class Rewritten(nn.Module):
    def forward(self, x):
        folded = x.reshape(2, 32, 3, 8)
        pools = avg_pool2d(x, 2), avg_pool2d(x, (1, 4), (1, 4)), max_pool2d(x, 3, 1, 1)
        return *pools, x.flip(3), x.flip(2), pixel_shuffle(folded, 4), pixel_shuffle(folded, 2)


class Kept(nn.Module):
    def forward(self, x):
        pools = (
            avg_pool2d(x, 3, 2),
            avg_pool2d(x, 2, 2, 1),
            avg_pool2d(x, 3),
            max_pool2d(x, 3, 2, 1),
        )
        return *pools, max_pool2d(x, 3, 1), x[..., 1:], x[..., ::2]


@pytest.mark.parametrize("module", [Rewritten(), Kept()])
def test_rewrites_are_exact(module):
    x = {"in_x": torch.randn(2, 1, 12, 64, generator=torch.Generator().manual_seed(0)).numpy()}
    stage = Stage("s", module, ("x",), tuple("abcdefg"))
    model = core().read_model(TracedStage(stage, x).fp32.SerializeToString())
    rewrite(model)
    results = core().compile_model(model, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})(x)
    for port, expected in stage(x).items():
        np.testing.assert_allclose(results[port], expected, atol=1e-6)
    left = {node.get_type_name() for node in model.get_ops()} & set(REWRITES)
    assert left == ({"AvgPool", "MaxPool", "Slice"} if isinstance(module, Kept) else {"Slice"})
