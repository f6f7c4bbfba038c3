"""Telling from a graph, PyTorch's or ONNX's, that an output is probabilities and not logits."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

SQUASHING = ("sigmoid", "softmax", "specialexpit")
JOINING = ("cat", "concat", "stack")
# What these make of their first operand stays between 0 and 1.
KEEPING = re.compile(
    r"reshape|flatten|(un)?squeeze|permute|transpose|contiguous|clone|identity|to|tocopy|cast|"
    r"dropout|slice|select|narrow|gather|split.*|chunk|unbind|flip|pad|clamp.*|clip|upsample.*|"
    r"resize|.*(max|avg|average)pool.*|(reduce)?mean|a?max|reducemax"
)


class Producer(NamedTuple):
    op: str
    operands: Sequence[str]


def ends_in_probabilities(value: str, producers: Mapping[str, Producer]) -> bool:
    """A final sigmoid or softmax, after which values are only moved, resized or averaged."""

    def producer(name: str) -> Producer:
        op, operands = producers.get(name, ("", ()))
        return Producer(op.replace("_", "").lower(), operands)

    waiting, seen = [value], set()
    while waiting:
        if (name := waiting.pop()) in seen:
            continue
        seen.add(name)
        op, operands = producer(name)
        if op in JOINING or KEEPING.fullmatch(op):
            waiting += operands if op in JOINING else operands[:1]
        elif op not in SQUASHING and (op != "exp" or producer(operands[0]).op != "logsoftmax"):
            return False
    return True
