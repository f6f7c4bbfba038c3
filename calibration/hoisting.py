"""Rounding to int8 ahead of ops that only move values, which then move a quarter of the bytes."""

from collections import Counter

import onnx


def _only_moves(node: onnx.NodeProto) -> bool:
    if node.op_type == "Pad":  # a constant might not be on the grid
        return any(each.name == "mode" and each.s != b"constant" for each in node.attribute)
    return node.op_type in ("DepthToSpace", "Slice")


def round_before_moving(graph: onnx.GraphProto) -> None:
    """Exact, and in place. Each Q/DQ pair stays together."""
    nodes = list(graph.node)
    reads = Counter(name for node in nodes for name in node.input)
    reads.update(port.name for port in graph.output)
    writers = {name: node for node in nodes for name in node.output}
    for back in [node for node in nodes if node.op_type == "DequantizeLinear"]:
        forth = writers.get(back.input[0])
        if forth is None or reads[back.input[0]] > 1:
            continue
        while (move := writers.get(between := forth.input[0])) and _only_moves(move):
            if reads[between] > 1:
                break
            forth.input[0], move.input[0] = move.input[0], between
            move.output[0], back.output[0] = back.output[0], between
            nodes = [node for node in nodes if node is not forth and node is not back]
            place = nodes.index(move)
            nodes[place:place] = forth, back
    reordered = onnx.GraphProto(node=nodes)
    graph.ClearField("node")
    graph.ClearField("value_info")  # whose shapes no longer go with these names
    graph.node.extend(reordered.node)
