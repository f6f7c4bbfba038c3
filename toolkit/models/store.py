"""Loading and saving a model's weights, and building its reference pipeline."""

from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import nn

from ustk.export.pipeline import Pipeline
from ustk.families.contract import family_for
from ustk.folders import new_folder
from ustk.models.config import CARD, CONFIG, WEIGHTS, ModelConfig, read_config
from ustk.runtimes.errors import CheckFailed
from ustk.runtimes.manifest import Input, sha256


def pipeline_of(name: str, config: ModelConfig, network: nn.Module) -> Pipeline:
    family = family_for(config.family)
    return Pipeline(
        model=name,
        task=family.TASK,
        input=Input.model_validate({"shape": family.INPUT_SHAPE}),
        stages=family.stages(config.size, network, config.threshold),
        outputs=family.OUTPUTS,
        probes=family.PROBES,
        threshold=config.threshold,
        phantom=config.phantom,
        weights_sha256=config.weights_sha256,
        recipe=config.model_dump(include={"family", "size", "threshold"}),
    )


def load_model(folder: Path) -> Pipeline:
    """A model folder's PyTorch pipeline. Damaged weights are a failed check."""
    config, path = read_config(folder), folder / WEIGHTS
    digest = sha256(path)
    if config.weights_sha256 not in (None, digest):
        raise CheckFailed(f"{path} is damaged: its hash is not the weights_sha256 in {CONFIG}")
    network = family_for(config.family).build(config.size)
    try:
        network.load_state_dict(load_file(path))
    except (SafetensorError, RuntimeError) as error:
        raise CheckFailed(
            f"{path} does not hold {config.size}-size {config.family} weights: {error!s:.300}"
        ) from None
    for name, tensor in network.state_dict().items():
        if not tensor.isfinite().all():
            raise CheckFailed(f"{path} is damaged: {name} holds a NaN or an infinity")
    config = config.model_copy(update={"weights_sha256": digest})
    return pipeline_of(folder.resolve().name, config, network)


def compact(network: nn.Module) -> dict[str, torch.Tensor]:
    """The weights as they are stored: matrices and filters in fp16, the rest as it is."""
    return {
        name: (tensor.half() if tensor.ndim > 1 else tensor).cpu().contiguous()
        for name, tensor in network.state_dict().items()
    }


def save_model(folder: Path, config: ModelConfig, network: nn.Module, card: str) -> None:
    with new_folder(folder, replacing=(CONFIG, WEIGHTS, CARD)) as draft:
        (draft / WEIGHTS).write_bytes(save(compact(network)))
        config = config.model_copy(update={"weights_sha256": sha256(draft / WEIGHTS)})
        (draft / CONFIG).write_text(config.model_dump_json(indent=2) + "\n", encoding="utf-8")
        (draft / CARD).write_text(card, encoding="utf-8")
