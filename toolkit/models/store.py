"""Loading and saving a model."""

from dataclasses import dataclass, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Generic, Protocol

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import nn
from typing_extensions import Self, TypeVar

from ustk.export.pipeline import Pipeline
from ustk.folders import new_folder, write_json
from ustk.models.config import CARD, CONFIG, WEIGHTS, ModelConfig, Recipe, read_config
from ustk.runtimes.errors import CheckFailed
from ustk.runtimes.manifest import sha256

ConfigT = TypeVar("ConfigT", bound=ModelConfig, default=ModelConfig, covariant=True)
NetworkT = TypeVar("NetworkT", bound=nn.Module, default=nn.Module, covariant=True)


class Builder(Protocol):
    """As much of a `Family` as a stored model needs."""

    def build(self, config: Any) -> nn.Module: ...

    def pipeline(self, model: Any, recipe: Any) -> Pipeline: ...


def _builder(config: ModelConfig) -> Builder:
    return resolve_name(config.FAMILY)(config.family)


def build_network(config: ModelConfig) -> nn.Module:
    return _builder(config).build(config)


@dataclass(frozen=True)
class Model(Generic[ConfigT, NetworkT]):
    name: str
    config: ConfigT
    network: NetworkT

    def pipeline(self, recipe: Recipe | None = None, **changes: Any) -> Pipeline:
        """The PyTorch reference. `changes` are fields of the family's recipe."""
        own = self.config.RECIPE.model_validate(dict(recipe or {}) | changes)
        return _builder(self.config).pipeline(self, own)

    def but(self, **changes: Any) -> Self:
        """With these changes to its config."""
        return replace(self, config=self.config.but(**changes))


def load_model(folder: Path) -> Model:
    """Damaged weights are a failed check."""
    config = read_config(folder)
    path = folder / WEIGHTS
    digest = sha256(path)
    if config.weights_sha256 not in (None, digest):
        raise CheckFailed(f"{path} is damaged: its hash is not the weights_sha256 in {CONFIG}")
    network = build_network(config)
    try:
        network.load_state_dict(load_file(path))
    except (SafetensorError, RuntimeError) as error:
        raise CheckFailed(
            f"{path} does not hold {config.size}-size {config.family} weights: {error!s:.300}"
        ) from None
    for name, tensor in network.state_dict().items():
        if not tensor.isfinite().all():
            raise CheckFailed(f"{path} is damaged: {name} holds a NaN or an infinity")
    return Model(folder.resolve().name, config.but(weights_sha256=digest), network.eval())


def round_to_fp16(network: nn.Module) -> None:
    """Round the trained matrices and filters to fp16, so that they are stored in half the space."""
    for weights in network.parameters():
        if weights.ndim > 1 and weights.requires_grad:
            weights.data = weights.data.half().float()


def save_model(folder: Path, model: Model, card: str) -> None:
    """A matrix or filter is stored in fp16 where that loses nothing."""

    def stored(tensor: torch.Tensor) -> torch.Tensor:
        exact = tensor.ndim > 1 and tensor.equal(tensor.half().float())
        return (tensor.half() if exact else tensor.clone()).cpu().contiguous()  # two may share

    with new_folder(folder, replacing=(CONFIG, WEIGHTS, CARD)) as draft:
        weights = {name: stored(tensor) for name, tensor in model.network.state_dict().items()}
        (draft / WEIGHTS).write_bytes(save(weights))
        config = model.config.but(weights_sha256=sha256(draft / WEIGHTS))
        kept = config.model_dump(mode="json", exclude_defaults=True)
        write_json({"format": config.format} | kept, draft / CONFIG)
        (draft / CARD).write_text(card, encoding="utf-8")
