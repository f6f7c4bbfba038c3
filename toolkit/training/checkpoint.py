"""Checkpoints in safetensors. accelerate's own would pickle the optimizer."""

import json
import math
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.optim import Optimizer

from ustk.folders import new_file
from ustk.runtimes.errors import BadInput


@dataclass
class Best:
    """The weights with the lowest loss on `val` so far."""

    loss: float = math.inf
    step: int = 0
    misses: int = 0  # checks since
    weights: dict[str, Tensor] = field(default_factory=dict)

    def consider(self, network: nn.Module, loss: float, step: int) -> None:
        self.misses += 1
        if loss < self.loss:
            self.loss = loss
            self.step = step
            self.misses = 0
            self.weights = {name: t.cpu().clone() for name, t in network.state_dict().items()}


def _header(path: Path) -> tuple[int, dict[str, Any], dict[str, str]]:
    try:
        with safe_open(path, "pt") as file:
            metadata = file.metadata() or {}
        return int(metadata["step"]), json.loads(metadata["settings"]), metadata
    except (SafetensorError, KeyError, ValueError) as error:
        raise BadInput(f"{path} is not a ustk checkpoint: {error}") from None


def read_part(path: Path, module: str) -> tuple[dict[str, Any], dict[str, Tensor]]:
    """A checkpoint's settings, and the state of one of its network's modules."""
    settings, prefix = _header(path)[1], f"network/{module}."
    own = {key: each for key, each in load_file(path).items() if key.startswith(prefix)}
    return settings, {key.removeprefix(prefix): each for key, each in own.items()}


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    settings: dict[str, Any]  # those that a resumed run must share
    best: Best = field(default_factory=Best)

    def save(self, network: nn.Module, optimizer: Optimizer, step: int) -> None:
        tensors = {f"network/{name}": value for name, value in network.state_dict().items()}
        tensors |= {f"best/{name}": value for name, value in self.best.weights.items()}
        for index, state in optimizer.state_dict()["state"].items():
            tensors |= {f"{index}/{name}": value for name, value in state.items()}
        with new_file(self.path) as draft:
            try:
                save_file(
                    # Copies, since safetensors refuses a tensor that has two names.
                    {name: value.clone().contiguous() for name, value in tensors.items()},
                    draft,
                    metadata={
                        "step": str(step),
                        "settings": json.dumps(self.settings),
                        "best": json.dumps([self.best.loss, self.best.step]),
                        "misses": str(self.best.misses),
                    },
                )
            except SafetensorError as error:
                raise BadInput(f"{self.path} cannot be written: {error}") from None

    def restore(self, network: nn.Module, optimizer: Optimizer) -> int:
        """Load both, and return the number of steps done."""
        step, settings, metadata = _header(self.path)
        for name, value in self.settings.items():
            if settings.get(name) != value:
                raise BadInput(
                    f"{self.path} was trained with {name} {settings.get(name)!r}, not {value!r}. "
                    "Resume with the same data and options."
                )

        groups: dict[str, dict[str, Tensor]] = defaultdict(dict)
        for key, tensor in load_file(self.path).items():
            group, name = key.split("/")
            groups[group][name] = tensor
        if "best" in groups:
            self.best.weights = groups.pop("best")
            self.best.loss, self.best.step = json.loads(metadata["best"])
            self.best.misses = int(metadata.get("misses", 0))
        try:
            network.load_state_dict(groups.pop("network"))
        except RuntimeError:
            raise BadInput(
                f"{self.path} holds another network. Resume with the same data and options."
            ) from None
        optimizer.load_state_dict(
            optimizer.state_dict() | {"state": {int(i): state for i, state in groups.items()}}
        )
        return step
