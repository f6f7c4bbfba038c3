"""Tracing a module as people write them, and saying where and why one cannot be traced."""

import logging
import traceback
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from copy import deepcopy
from functools import partial
from io import BytesIO, StringIO
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from ustk.models.graphs.folding import Trace
from ustk.models.graphs.pt2 import output_name, read_pt2
from ustk.models.graphs.replay import Replay
from ustk.runtimes.errors import BadInput

TORCH = Path(torch.__file__).parent
CAUSES = {
    "data-dependent": "it decides in Python by a tensor's values. Use torch.where.",
    "numpy": "it leaves PyTorch for NumPy. Use PyTorch's own operators.",
    "ScriptModule": "it is TorchScript. Give the module that was scripted.",
}


def own_copy(module: nn.Module) -> nn.Module:
    """The user's may be on a GPU, or go on training."""
    while isinstance(module, nn.DataParallel | nn.parallel.DistributedDataParallel):
        module = module.module
    module = getattr(module, "_orig_mod", module)  # within torch.compile
    # weight_norm and the like keep a computed tensor, which refuses to be copied.
    kept = (value for part in module.modules() for value in vars(part).values())
    computed = {id(t): t.detach().clone() for t in kept if isinstance(t, Tensor) and not t.is_leaf}
    copy = deepcopy(module, computed).cpu().float()
    copy.eval()  # which returns nothing where `train` is carelessly overridden
    return copy


def named_tensors(returned: Any) -> dict[str, Tensor]:
    """From any nest of dictionaries, tuples and dataclasses."""

    def walk(value: Any, path: tuple[str, ...]) -> Iterator[tuple[str, Tensor]]:
        if isinstance(value, Tensor):
            yield output_name(path), value
            return
        if hasattr(value, "_asdict"):
            value = value._asdict()
        elif isinstance(value, tuple | list):
            value = dict(enumerate(value))
        elif not isinstance(value, Mapping):
            value = getattr(value, "__dict__", {}) if not path else {}
        for key, item in value.items():
            yield from walk(item, (*path, str(key)))

    outputs: dict[str, Tensor] = {}
    for name, tensor in walk(returned, ()):
        outputs[f"{name}_{len(outputs)}" if name in outputs else name] = tensor
    return outputs


def culprit(error: Exception, root: nn.Module) -> str:
    """The innermost module in which it was raised, and the last line that is not PyTorch's own."""
    paths = {id(part): path for path, part in root.named_modules()}
    module, line, is_inside = type(root).__name__, "", False
    for frame, number in traceback.walk_tb(error.__traceback__):
        if paths.get(id(part := frame.f_locals.get("self"))):
            module = f"{paths[id(part)]} ({type(part).__name__})"
        is_inside = is_inside or part is root
        if is_inside and not (file := Path(frame.f_code.co_filename)).is_relative_to(TORCH):
            line = f", at {file.name}:{number}"
    return module + line


def first_line(error: BaseException) -> str:
    return f"{str(error).strip() or type(error).__name__}".splitlines()[0][:300]


@contextmanager
def quietly() -> Iterator[None]:
    """A tracer that fails prints its whole graph, and the module itself may print."""
    before = logging.root.manager.disable
    logging.disable(logging.CRITICAL)
    try:
        with warnings.catch_warnings(), redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            warnings.simplefilter("ignore")
            yield
    finally:
        logging.disable(before)


@torch.no_grad()
def answer_of(module: nn.Module, frame: Tensor, name: str) -> dict[str, Tensor]:
    try:
        with quietly():
            return named_tensors(module(frame))
    except Exception as error:  # the user's own code can raise anything
        raise BadInput(
            f"{name} fails on {list(frame.shape)} in {culprit(error, module)}: {first_line(error)}"
        ) from None


def trace(module: nn.Module, examples: Tensor, name: str) -> Trace:
    """`module` is in eval mode. `examples` are a few unlike inputs, on which it is proven."""
    file = BytesIO()
    try:
        flattening = module.register_forward_hook(lambda _, given, result: named_tensors(result))
        with flattening, quietly(), torch.no_grad():
            torch.export.save(torch.export.export(module, (examples[:1].clone(),)), file)
    except Exception as error:
        text = first_line(error)
        cause = next((cause for sign, cause in CAUSES.items() if sign in text), text)
        raise BadInput(f"{name} cannot be traced in {culprit(error, module)}: {cause}") from None
    return Trace(read_pt2(file, name), examples, name, partial(answer_of, module, name=name))


def capture(module: nn.Module, examples: Tensor, name: str) -> Replay:
    """A module that gives the same answers, and whose state holds all of it."""
    traced = trace(own_copy(module), examples, name)
    return traced.module({key: tuple(value.shape or [1]) for key, value in traced.outputs.items()})
