"""Opening what `ustk import model` is given."""

import importlib
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import reduce
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Literal

from torch import Tensor, nn

from ustk.families.imported.building import ModuleSource, Source
from ustk.families.imported.inputs import Size, declared_input
from ustk.families.imported.weights import load_weights
from ustk.models.checkpoints import read_checkpoint
from ustk.models.graphs.folding import Trace
from ustk.models.graphs.pt2 import read_pt2
from ustk.models.graphs.tracing import first_line
from ustk.models.sources import SourceName
from ustk.progress import printable, status
from ustk.runtimes.errors import BadInput


class ProgramSource:
    KIND: Literal["pytorch", "onnx"] = "pytorch"

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self.program = read_pt2(path, self.name)

    def input(self, size: Size | None, means: int, *, grey: bool) -> tuple[int, Size]:
        return declared_input(self.name, self.program.shape, self.program.free, size, means)

    def traced(self, examples: Tensor) -> Trace:
        return Trace(self.program, examples, self.name)


@contextmanager
def opened(named: SourceName, weights: Path | None) -> Iterator[Source]:
    """The user's code may import its neighbours, and print, for as long as the block lasts."""
    if named.file.suffix.lower() == ".onnx":
        from ustk.families.imported.onnx_file import OnnxSource

        yield OnnxSource(named.file)
    elif not named.factory:
        yield ProgramSource(named.file)
    else:
        saved = weights and read_checkpoint(weights)
        file, before = named.file.resolve(), sys.path[:]
        root = next((f for f in file.parents if not (f / "__init__.py").is_file()), file.parent)
        sys.path[:0] = map(str, dict.fromkeys((root, file.parent, Path.cwd())))
        try:
            with redirect_stdout(sys.stderr):
                module = _made(named, file, root)
                if weights:
                    load_weights(module, saved, weights)
                else:
                    status.print(printable(f"No --weights: keeping those that {named} made"))
                yield ModuleSource(module, str(named))
        finally:
            sys.path[:] = before


def _executed(file: Path, root: Path) -> ModuleType:
    """As a part of its package, if it has one, and never under the name of a loaded module."""
    package = ".".join(file.parent.relative_to(root).parts)
    if package:
        importlib.import_module(package)
    name = f"{package}.{file.stem}" if package else f"_imported_{file.stem}"
    spec = spec_from_file_location(name, file)
    assert spec and spec.loader
    code = sys.modules[name] = module_from_spec(spec)
    spec.loader.exec_module(code)
    return code


def _made(named: SourceName, file: Path, root: Path) -> nn.Module:
    try:
        code = _executed(file, root)
        first, *rest = named.factory.split(".")
        if not hasattr(code, first):
            own = (
                n for n, v in vars(code).items() if getattr(v, "__module__", "") == code.__name__
            )
            raise BadInput(
                f"{named.file} has no {first}. It defines: {', '.join(own) or 'nothing'}"
            )
        factory = reduce(getattr, rest, getattr(code, first))
        module = factory if isinstance(factory, nn.Module) else factory()
    except BadInput:
        raise
    except (Exception, SystemExit) as error:  # a script may parse its arguments as it is imported
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f" at line {each.lineno}" for each in frames if each.filename == str(file)]
        cause = f"{type(error).__name__}{''.join(lines[-1:])}: {first_line(error)}"
        if isinstance(error, TypeError) and not lines:
            cause += ". FACTORY must be a function of no arguments."
        raise BadInput(f"{named} raised {cause}") from None
    if not isinstance(module, nn.Module):
        raise BadInput(f"{named} returns a {type(module).__name__}, and must return an nn.Module")
    return module
