"""One graph in which any one layer can be switched to int8, to measure the error that it makes.

A graph for each layer would spend far longer loading its weights than running them.
"""

from dataclasses import replace

import numpy as np
import onnx
import onnx_ir as ir
from onnx import TensorProto, helper

from ustk.calibration.placement import SYMMETRIC, activated, biased
from ustk.calibration.qdq import Plan, quantize, simulator
from ustk.runtimes.runner import Graph

SWITCH = "int8.layer"


def _with_followers(node: ir.Node) -> list[ir.Node]:
    """A layer, with the bias and the ReLU that are quantized along with it."""
    adder, last = biased(node).producer(), activated(biased(node)).producer()
    return [each for each in dict.fromkeys((node, adder, last)) if each]


def _part(layer: ir.Node) -> onnx.ModelProto:
    assert layer.graph and layer.inputs[0]
    members = _with_followers(layer)
    results = [ir.to_proto(member.outputs[0]) for member in members]
    read = dict.fromkeys(value for member in members for value in member.inputs if value)
    weights = [ir.to_proto(value.const_value) for value in read if value.const_value is not None]
    nodes, source = [ir.to_proto(member) for member in members], ir.to_proto(layer.inputs[0])
    graph = helper.make_graph(nodes, "part", [source], results[-1:], weights, "", results[:-1])
    return helper.make_model(
        graph, opset_imports=[helper.make_opsetid("", layer.graph.opset_imports[""])]
    )


def _branch(part: onnx.ModelProto, name: str) -> onnx.GraphProto:
    """It reads its input from the graph around it."""
    graph = part.graph
    nodes = [*graph.node, helper.make_node("Identity", [graph.output[0].name], [name])]
    result = helper.make_tensor_value_info(name, TensorProto.FLOAT, None)
    return helper.make_graph(nodes, name, [], [result], graph.initializer)


class Switchboard:
    """Called with one of the plan's int8 layers, it gives the stage with that alone in int8."""

    def __init__(self, model: onnx.ModelProto, plan: Plan) -> None:
        self._numbers = {name: number for number, name in enumerate(plan.int8)}
        all_float = replace(plan, profile=SYMMETRIC, in_float=frozenset(plan.calibration.layers))
        base = quantize(model, all_float)  # which is equalized, as each part expects
        originals = {node.name: node for node in ir.from_proto(model).graph}
        nodes, inside = [], set[ir.Node]()
        for node in ir.from_proto(base).graph:
            if node in inside:
                continue
            if (number := self._numbers.get(str(node.name))) is None:
                nodes.append(ir.to_proto(node))
                continue
            inside.update(members := _with_followers(node))
            this, chosen = f"{SWITCH}.{number}", f"{SWITCH}.is.{number}"
            branches = {
                "then_branch": _branch(quantize(_part(originals[node.name]), plan), f"{this}.int8"),
                "else_branch": _branch(_part(node), f"{this}.float"),
            }
            nodes += [
                helper.make_node("Constant", [], [this], value_int=number),
                helper.make_node("Equal", [SWITCH, this], [chosen]),
                helper.make_node("If", [chosen], [str(members[-1].outputs[0].name)], **branches),
            ]
        read = {name for node in nodes for name in node.input}
        switch = helper.make_tensor_value_info(SWITCH, TensorProto.INT64, [])
        ports = [*base.graph.input, switch], base.graph.output
        kept = [tensor for tensor in base.graph.initializer if tensor.name in read]
        base.graph.CopyFrom(helper.make_graph(nodes, "switchboard", *ports, kept))
        self._session = simulator(base)

    def __call__(self, layer: str) -> Graph:
        switch = {SWITCH: np.array(self._numbers[layer], np.int64)}
        return lambda inputs: self._session(inputs | switch)
