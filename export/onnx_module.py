"""A user's ONNX graph in the place of a PyTorch module."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import onnx
import onnx.version_converter
import onnx_ir as ir
import torch
from onnx_ir.passes import common
from onnxscript import optimizer
from torch import Tensor, nn

from ustk.runtimes.backends.onnx_runtime import OnnxSession
from ustk.runtimes.errors import BadInput

OPSET = 18  # the least, and what PyTorch is asked for
MOST_PASSES = 8


class OnnxModule(nn.Module):
    """It runs the graph as it is, unoptimised, on a frame at a time. The graph is its state."""

    def __init__(self) -> None:
        super().__init__()
        self._saved = b""

    @classmethod
    def of(cls, model: onnx.ModelProto) -> "OnnxModule":
        cleared = ir.from_proto(model)
        common.ClearMetadataAndDocStringPass()(cleared)  # they hold paths of the user's machine
        common.RemoveUnusedNodesPass()(cleared)
        cleared.doc_string = None
        cleared.metadata_props.clear()
        module = cls()
        module._saved = ir.to_proto(cleared).SerializeToString()
        return module

    @cached_property
    def _session(self) -> OnnxSession:
        return OnnxSession(self._saved, optimize=False)

    def forward(self, x: Tensor) -> Tensor | tuple[Tensor, ...]:
        if torch.compiler.is_exporting() or x.requires_grad:
            raise BadInput(
                "a model that came from an ONNX file has no PyTorch graph and no gradients, which "
                "Core ML, --compress and training need. It exports to onnx, openvino and tensorrt. "
                "For the others, import its PyTorch module or a .pt2 file."
            )
        [port] = self._session.inputs
        answers = [self._session({port: one.numpy(force=True)}).values() for one in x.split(1)]
        columns = ([*map(torch.from_numpy, each)] for each in zip(*answers, strict=True))
        outputs = [torch.cat(rows) if len(x) > 1 else rows[0] for rows in columns]
        return outputs[0] if len(outputs) == 1 else tuple(outputs)

    def graph(self, inputs: Sequence[str], outputs: Sequence[str]) -> onnx.ModelProto:
        """As PyTorch's exporter would leave it: recent, folded, named, and of known shapes."""
        proto = onnx.load_from_string(self._saved)
        if next(each.version for each in proto.opset_import if not each.domain) < OPSET:
            try:
                proto = onnx.version_converter.convert_version(proto, OPSET)
            except RuntimeError as error:
                raise ValueError(f"export it with opset {OPSET}, since {error}") from None
        model = ir.from_proto(proto)
        model.ir_version = max(model.ir_version, 10)
        # By default it spares large weights, and the ConstantOfShape by which sizes are computed.
        optimizer.optimize_ir(model, MOST_PASSES, should_fold=lambda node: True)
        ports = (*model.graph.inputs, *model.graph.outputs)
        for port, name in zip(ports, (*inputs, *outputs), strict=True):
            port.name = name
        for node in model.graph:
            node.name = node.name or f"node_{node.op_type}"
        common.NameFixPass()(model)
        proto = onnx.shape_inference.infer_shapes(ir.to_proto(model), data_prop=True)
        for value in proto.graph.value_info:
            if not all(side.HasField("dim_value") for side in value.type.tensor_type.shape.dim):
                raise ValueError(f"the shape of {value.name} depends on the frame")
        return proto

    def get_extra_state(self) -> Tensor:
        return torch.frombuffer(bytearray(self._saved), dtype=torch.uint8)

    def set_extra_state(self, state: Tensor) -> None:
        saved = state.numpy(force=True).tobytes()
        try:
            tensors = onnx.external_data_helper._get_all_tensors(onnx.load_from_string(saved))
            if any(map(onnx.external_data_helper.uses_external_data, tensors)):
                raise ValueError("it names other files")
        except Exception as error:  # protobuf has errors of its own
            raise RuntimeError(f"its graph cannot be used: {error}") from None
        self._saved = saved
        vars(self).pop("_session", None)

    def __getstate__(self) -> dict[str, Any]:
        """A session cannot be copied."""
        return {name: value for name, value in vars(self).items() if name != "_session"}
