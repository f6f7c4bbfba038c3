"""An ONNX file as a source. Only its ports are changed, so it stays the gate's reference."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import numpy as np
import onnx
import onnx.inliner
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor

from ustk.export.onnx_module import OnnxModule
from ustk.families.imported.inputs import Size, declared_input
from ustk.models.graphs.folding import Shape
from ustk.models.graphs.probabilities import Producer, ends_in_probabilities
from ustk.models.graphs.pt2 import output_name
from ustk.models.graphs.tracing import first_line
from ustk.runtimes.backends.onnx_runtime import OnnxSession
from ustk.runtimes.errors import BadInput

MAX_BYTES = 2 << 30  # of a protobuf message
PORT = "ustk_port"
# With any of these, rounding is in the graph already, and its answers are not the network's.
QUANTIZED = {"QuantizeLinear", "DequantizeLinear", "DynamicQuantizeLinear"}
RANDOM = ("Random", "Bernoulli", "Multinomial")
CONTROL_FLOW = {"Loop", "Scan"}


class OnnxSource:
    KIND: Literal["pytorch", "onnx"] = "onnx"

    def __init__(self, path: Path) -> None:
        self.name = name = str(path)
        if path.stat().st_size > MAX_BYTES:
            raise BadInput(f"{name} is larger than the limit of {MAX_BYTES >> 30} GiB")
        try:  # it reads external weights only from beside the file
            self.model = onnx.inliner.inline_local_functions(onnx.load(path, "protobuf"))
            onnx.checker.check_model(self.model)
        except Exception as error:  # protobuf's errors and the checker's share no base class
            raise BadInput(f"{name} is damaged, or is no ONNX file: {first_line(error)}") from None
        graph = self.model.graph
        for node in graph.node:
            if node.op_type in QUANTIZED:
                raise BadInput(f"{name} is quantized already. Import the float32 file.")
            foreign = node.domain not in ("", "ai.onnx")
            if foreign or node.op_type.startswith(RANDOM) or node.op_type in CONTROL_FLOW:
                op = f"{node.domain}.{node.op_type}".lstrip(".")
                raise BadInput(f"{name} uses {op}, which a bundle cannot. Export it without.")
        stored = {tensor.name for tensor in graph.initializer}
        inputs = [port for port in graph.input if port.name not in stored]
        if len(inputs) != 1:
            listed = ", ".join(port.name for port in inputs)
            raise BadInput(
                f"{name} takes {len(inputs)} tensors ({listed}), and must take one frame"
            )
        [self.port] = inputs
        tensor = self.port.type.tensor_type
        if tensor.elem_type != TensorProto.FLOAT:
            kind = TensorProto.DataType.Name(tensor.elem_type).lower()
            raise BadInput(f"{name} takes {kind}. Export it with a float32 input.")
        self.shape = [max(side.dim_value, 0) for side in tensor.shape.dim]
        # As Keras and TensorFlow have it.
        self.channels_last = (
            len(self.shape) == 4 and self.shape[3] in (1, 3) and self.shape[1] not in (1, 3)
        )

    def input(self, size: Size | None, means: int, *, grey: bool) -> tuple[int, Size]:
        shape = [self.shape[axis] for axis in (0, 3, 1, 2)] if self.channels_last else self.shape
        found = declared_input(self.name, shape, [not side for side in shape], size, means)
        if shape[0] > 1:
            raise BadInput(f"{self.name} needs its batch of {shape[0]}. Export it for one frame.")
        return found

    def traced(self, examples: Tensor) -> "OnnxTrace":
        return OnnxTrace(self, examples[:1])


class OnnxTrace:
    def __init__(self, source: OnnxSource, example: Tensor) -> None:
        self.source, self.shape = source, list(example.shape)
        given = example.permute(0, 2, 3, 1) if source.channels_last else example
        try:
            session = OnnxSession(source.model.SerializeToString(), optimize=False)
            results = session({source.port.name: given.contiguous().numpy()})
        except Exception as error:  # its errors share no base class
            cause = first_line(error)
            raise BadInput(f"{source.name} fails on {list(given.shape)}: {cause}") from None
        arrays = {port: each for port, each in results.items() if isinstance(each, np.ndarray)}
        self.ports = {output_name((port,)): port for port in arrays}
        tensors = {key: torch.from_numpy(arrays[port]) for key, port in self.ports.items()}
        self.outputs = {
            key: tensor.permute(0, 3, 1, 2) if self._is_turned(tensor) else tensor
            for key, tensor in tensors.items()
        }

    def _is_turned(self, output: Tensor) -> bool:
        return self.source.channels_last and output.ndim == 4

    def gives_probabilities(self, output: str) -> bool:
        nodes = self.source.model.graph.node
        producers = {name: Producer(n.op_type, n.input) for n in nodes for name in n.output}
        return ends_in_probabilities(self.ports[output], producers)

    def module(self, heads: Mapping[str, Shape]) -> OnnxModule:
        source, model = self.source, onnx.ModelProto()
        model.CopyFrom(source.model)
        graph = model.graph
        for stale in ("input", "output", "value_info"):
            graph.ClearField(stale)
        graph.input.append(helper.make_tensor_value_info(PORT, TensorProto.FLOAT, self.shape))
        order: Shape = (0, 2, 3, 1) if source.channels_last else (0, 1, 2, 3)
        graph.node.insert(0, helper.make_node("Transpose", [PORT], [source.port.name], perm=order))
        for key, shape in heads.items():
            cast, turned, sides, port = (f"{PORT}_{key}_{step}" for step in range(4))
            output = self.outputs[key]
            order = (0, 3, 1, 2) if self._is_turned(output) else tuple(range(output.ndim))
            graph.initializer.append(numpy_helper.from_array(np.array(shape, np.int64), sides))
            graph.node.extend(
                [
                    helper.make_node("Cast", [self.ports[key]], [cast], to=TensorProto.FLOAT),
                    helper.make_node("Transpose", [cast], [turned], perm=order or None),
                    helper.make_node("Reshape", [turned, sides], [port]),
                ]
            )
            graph.output.append(helper.make_tensor_value_info(port, TensorProto.FLOAT, shape))
        model.ir_version = max(model.ir_version, 4)  # from which a weight need not be an input
        module = OnnxModule.of(model)
        try:
            module.graph([PORT], [*heads])
        except ValueError as error:
            raise BadInput(f"{source.name} cannot be converted: {error}") from None
        return module
