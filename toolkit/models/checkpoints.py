"""Reading other people's checkpoints: tensors alone, and every one accounted for."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO
from warnings import catch_warnings, simplefilter

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn

from ustk.runtimes.errors import BadInput

MAX_BYTES = 4 << 30

State = dict[str, Tensor]
Renames = Sequence[tuple[str, str]]  # patterns and their replacements, applied in turn

# What training scripts keep beside their weights: a best score, a history, their arguments.
NOTES = (
    *("numpy.dtype", "numpy.ndarray", "argparse.Namespace"),
    *(f"numpy.{c}.multiarray.{n}" for c in ("core", "_core") for n in ("scalar", "_reconstruct")),
    *(f"pathlib{m}.{n}Path" for m in ("", "._local") for n in ("Posix", "Windows")),
)


class Unread:
    """Stands in for each of the NOTES, so that none of their code is run."""

    def __init__(self, *_: object) -> None: ...

    def __setstate__(self, _: object) -> None: ...


def unpickle_tensors(file: BinaryIO, name: object) -> Any:
    """What torch.save wrote. Its pickle may build tensors and containers, and nothing else."""
    try:
        with torch.serialization.safe_globals([(Unread, each) for each in NOTES]), catch_warnings():
            simplefilter("ignore")  # of TorchScript and of other protocols, which it then refuses
            return torch.load(file, map_location="cpu", weights_only=True)
    except Exception as error:  # a damaged pickle can raise nearly anything
        wanted = re.search(r"GLOBAL (\S+)|(TorchScript)", str(error))
        if wanted:
            raise BadInput(
                f"{name} needs the pickled code {wanted[1] or 'of TorchScript'}, which is never "
                "run. Where you trust it, load it and save its state_dict() alone."
            ) from None
        raise BadInput(f"{name} is damaged, or is no PyTorch or safetensors file") from None


def read_checkpoint(path: Path) -> Any:
    """A safetensors file or a torch.save file, whatever its name."""
    if path.is_dir():
        raise BadInput(f"{path} is a folder, where a checkpoint's file is needed")
    if path.stat().st_size > MAX_BYTES:
        raise BadInput(f"{path} is larger than the limit of {MAX_BYTES >> 30} GiB")
    with path.open("rb") as file:
        if file.read(9)[8:] != b"{":  # the JSON that follows the length of a safetensors header
            file.seek(0)
            return unpickle_tensors(file, path)
    try:
        return load_file(path)
    except SafetensorError:
        raise BadInput(f"{path} is damaged, or is no PyTorch or safetensors file") from None


def read_tensors(path: Path) -> State:
    saved = read_checkpoint(path)
    state = saved.get("model_state_dict", saved) if isinstance(saved, Mapping) else None
    if not isinstance(state, Mapping) or not all(isinstance(t, Tensor) for t in state.values()):
        raise BadInput(f"{path} holds neither a state dict nor a 'model_state_dict'")
    return {str(name).removeprefix("module."): tensor for name, tensor in state.items()}


def renamed(name: str, renames: Renames) -> str:
    for pattern, replacement in renames:
        name = re.sub(pattern, replacement, name)
    return name


def load_strictly(network: nn.Module, state: State, renames: Renames, path: Path) -> None:
    """`renames` turns each of the network's names into the file's.

    Where one gives several names, split by `|`, those tensors are stacked: the authors have a
    convolution for each of the four evidential maps, and ustk has one for all.
    """
    weights = {}
    unused = dict.fromkeys(state)
    for name, own in network.state_dict().items():
        parts = renamed(name, renames).split("|")
        shape = (len(own) // len(parts), *own.shape[1:]) if own.ndim else ()
        for part in parts:
            if part not in state:
                raise BadInput(f"{path} has no tensor {part}. Is it this kind of checkpoint?")
            if state[part].shape != shape:
                raise BadInput(
                    f"{path}: {part} has the shape {list(state[part].shape)}, not {list(shape)}"
                )
            if not state[part].isfinite().all():
                raise BadInput(f"{path}: {part} holds a NaN or an infinity")
            unused.pop(part, None)
        weights[name] = torch.cat([state[part] for part in parts]) if own.ndim else state[parts[0]]
    if unused:
        raise BadInput(
            f"{path} holds {len(unused)} tensors that this network has no place for, "
            f"such as {next(iter(unused))}"
        )
    network.load_state_dict(weights)
