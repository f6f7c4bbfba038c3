"""The files that `ustk import model` takes, as a user names them. Needs no torch."""

import re
import shlex
from pathlib import Path
from typing import NamedTuple

from ustk.runtimes.errors import BadInput

GRAPHS = (".pt2", ".onnx")
CHECKPOINTS = (".pt", ".pth", ".ckpt", ".safetensors", ".bin", ".tar")
FACTORY = re.compile(r"(.+\.py)(?::+\s*(\w[\w.]*)(?:\(\))?)?", re.IGNORECASE)


class SourceName(NamedTuple):
    file: Path
    factory: str = ""

    def __str__(self) -> str:
        return f"{self.file}:{self.factory}" if self.factory else str(self.file)


def _parsed(text: str) -> SourceName:
    parts = FACTORY.fullmatch(text.strip())
    file, factory = parts.groups("") if parts else (text, "")
    return SourceName(Path(file).expanduser(), factory)


def import_command(text: str) -> str | None:
    """What to type for a file that is a network, or its weights, and not yet a model."""
    source = _parsed(text)
    suffix = source.file.suffix.lower()
    if suffix in CHECKPOINTS:
        words = ["FILE.py:FACTORY", "--weights", text]
    elif suffix == ".py":
        words = [f"{source.file}:{source.factory or 'FACTORY'}", "--weights", "FILE"]
    elif suffix in GRAPHS:
        words = [text]
    else:
        return None
    folder = source.factory or source.file.stem
    return shlex.join(["ustk", "import", "model", *words, "--task", "TASK", "-o", folder])


def source_named(text: str, weights: Path | None) -> SourceName:
    source = _parsed(text)
    if source.file.suffix.lower() in GRAPHS:
        if weights:
            raise BadInput(f"{text} holds its own weights. Leave out --weights.")
    elif not source.factory:
        example = import_command(text)
        raise BadInput(
            f"{text} is not FILE.py:FACTORY, FILE.pt2 or FILE.onnx. FACTORY is a function of no "
            "arguments that builds the module" + (f": {example}" if example else ".")
        )
    for file in filter(None, (source.file, weights)):
        if not file.is_file():
            raise BadInput(f"{file} is not a file")
    return source
