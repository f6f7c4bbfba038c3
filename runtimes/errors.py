"""The failures a user can cause or mend, each with its exit code."""

from collections.abc import Mapping
from importlib.util import find_spec
from typing import TypeVar

from pydantic import ValidationError

Choice = TypeVar("Choice")


class UstkError(Exception):
    """A failure whose message says all there is to say, with no traceback."""

    exit_code: int


class CheckFailed(UstkError):
    """A limit was missed, or a file is not what its hash says."""

    exit_code = 1


class BadInput(UstkError, ValueError):
    """A file, frame or option cannot be used."""

    exit_code = 2


class Unavailable(UstkError):
    """A runtime, device or optional package is missing."""

    exit_code = 3


def explained(error: Exception) -> UstkError:
    """Any error as a message and an exit code."""
    if isinstance(error, UstkError):
        return error
    if isinstance(error, OSError):
        return BadInput(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    return CheckFailed(f"{type(error).__name__}: {error}")


def of_exit_code(code: int, message: str) -> UstkError:
    kinds = {kind.exit_code: kind for kind in (BadInput, Unavailable)}
    return kinds.get(code, CheckFailed)(message)


_MODELS = ("torch", "timm", "safetensors", "scipy", "sklearn")
EXTRAS = {
    "openvino": ("openvino",),
    "coreml": ("coremltools",),
    "tensorrt": ("tensorrt", "cuda"),
    "tensorrt-check": ("tensorrt_rtx",),
    "qnn": ("onnxruntime_qnn",),
    "video": ("av",),
    "codecs": ("imagecodecs",),
    "data": ("scipy", "sklearn"),
    "volumes": ("SimpleITK",),
    "importers": ("scipy",),
    "plots": ("matplotlib",),
    "report": ("matplotlib", "jinja2"),
    "models": _MODELS,
    "paper": ("diffusers",),
    "train": (*_MODELS, "accelerate"),
    "export": (*_MODELS, "onnx", "onnxscript", "tomli"),
}


def missing_modules(extra: str) -> list[str]:
    return [module for module in EXTRAS[extra] if find_spec(module) is None]


def require(extra: str) -> None:
    """Name the command that installs an extra, unless it is there already."""
    if missing := missing_modules(extra):
        raise Unavailable(
            f"this needs the '{extra}' extra ({', '.join(missing)} not installed). "
            f'In a clone of ustk, run: pip install ".[{extra}]"'
        )


def choose(table: Mapping[str, Choice], name: str, what: str) -> Choice:
    """Look up a name that a user typed."""
    if name.lower() not in table:
        raise BadInput(f"there is no {what} {name!r}. Choose from: {', '.join(table)}")
    return table[name.lower()]


def first_cause(error: ValidationError) -> str:
    """One line that says which field is wrong, and how."""
    cause = error.errors()[0]
    field = ".".join(map(str, cause["loc"]))
    return f"{field}: {cause['msg']}" if field else cause["msg"]
