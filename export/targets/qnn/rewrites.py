"""Exact rewrites of what Qualcomm's compiler cannot take.

Those of the `onnx` target are left out, since their Gathers would split the graph.
"""

import numpy as np
import onnx
import onnx_ir as ir
from onnx_ir.passes.common import RemoveUnusedNodesPass

from ustk.calibration.weighted import constant


def rewritten(model: onnx.ModelProto) -> onnx.ModelProto:
    """PyTorch's `as_strided` becomes a Gather that only reshapes, on which the compiler crashes."""
    edited = ir.from_proto(onnx.shape_inference.infer_shapes(model))
    for node in (node for node in edited.graph if node.op_type == "Gather"):
        source, places = node.inputs[0], constant(node.inputs[1])
        if places is None or not source or source.shape != (places.size,):
            continue
        if np.array_equal(places.ravel(), np.arange(places.size)):
            sides = ir.tensor(np.array(places.shape, np.int64))
            edited.graph.register_initializer(shape := ir.val(f"{node.name}.to", const_value=sides))
            node.op_type = "Reshape"
            node.attributes.clear()
            node.replace_input_with(1, shape)
    return ir.to_proto(RemoveUnusedNodesPass()(edited).model)
