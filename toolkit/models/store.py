"""Loading and saving a model, and building its reference pipeline."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import nn

from ustk.data.dataset import Sample, check_readable
from ustk.export.pipeline import Pipeline
from ustk.families.config import ModelConfig, Recipe
from ustk.families.contract import INPUT, family_for
from ustk.families.framing import framed
from ustk.folders import new_folder, write_json
from ustk.models.config import CARD, CONFIG, WEIGHTS, read_config
from ustk.runtimes.errors import BadInput, CheckFailed
from ustk.runtimes.manifest import sha256

AS_STORED = Recipe()


@dataclass(frozen=True)
class Model:
    name: str
    config: ModelConfig
    network: nn.Module

    def recipe_for(self, samples: Sequence[Sample], recipe: Recipe = AS_STORED) -> Recipe:
        """The recipe, with the size of these frames if the model cannot do without one."""
        if recipe.frame_size or not (self.config.sampling and self.config.sampling.native_masks):
            return recipe
        height, width = samples[0].load().frame.shape
        check_readable(samples, (height, width))
        return recipe.model_copy(update={"frame_size": (width, height)})

    def pipeline(self, recipe: Recipe = AS_STORED) -> Pipeline:
        config = self.config
        if config.sampling and not config.detector:
            raise BadInput(f"{self.name} is an aligner with no detector. Add one with ustk pair.")
        if recipe.steps and not config.sampling:
            raise BadInput(f"--steps is for aligners, and {self.name} is a {config.family}")
        if recipe.adaptive and config.confident is None:
            raise BadInput(
                f"--adaptive needs an aligner with a 'confident' threshold, and {self.name} has "
                "none. ustk pair fits one."
            )
        assembly = family_for(config.family).assemble(config, self.network, recipe)
        frame = INPUT
        if recipe.frame_size:
            frame, assembly = framed(assembly, recipe.frame_size, recipe.roi)
        elif config.sampling and config.sampling.native_masks:
            raise BadInput(
                f"{self.name} thresholds each frame before resizing it, as the authors' "
                "ControlNet does, so it needs the scanner's --frame-size."
            )
        return Pipeline(
            model=self.name,
            input=frame,
            threshold=config.threshold,
            phantom=config.phantom,
            weights_sha256=config.weights_sha256,
            recipe=recipe.recorded(config),
            derived_from_user_frames=bool(config.style_subjects),
            **vars(assembly),
        )


def load_model(folder: Path) -> Model:
    """Damaged weights are a failed check."""
    config, path = read_config(folder), folder / WEIGHTS
    digest = sha256(path)
    if config.weights_sha256 not in (None, digest):
        raise CheckFailed(f"{path} is damaged: its hash is not the weights_sha256 in {CONFIG}")
    network = family_for(config.family).build(config)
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


def halve(network: nn.Module) -> None:
    """Round the trained matrices and filters to fp16, so that they are stored in half the space."""
    for weights in network.parameters():
        if weights.ndim > 1 and weights.requires_grad:
            weights.data = weights.data.half().float()


def save_model(folder: Path, model: Model, card: str) -> None:
    """A matrix or filter is stored in fp16 where that loses nothing."""

    def stored(tensor: torch.Tensor) -> torch.Tensor:
        exact = tensor.ndim > 1 and tensor.equal(tensor.half().float())
        return (tensor.half() if exact else tensor).cpu().contiguous()

    with new_folder(folder, replacing=(CONFIG, WEIGHTS, CARD)) as draft:
        weights = {name: stored(tensor) for name, tensor in model.network.state_dict().items()}
        (draft / WEIGHTS).write_bytes(save(weights))
        config = model.config.but(weights_sha256=sha256(draft / WEIGHTS))
        kept = config.model_dump(mode="json", exclude_defaults=True)
        write_json({"format": config.format} | kept, draft / CONFIG)
        (draft / CARD).write_text(card, encoding="utf-8")
