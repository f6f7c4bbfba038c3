"""Joining an aligner to a detector, and a ControlNet to its base."""

from pathlib import Path

from torch import nn

from ustk.families.config import ModelConfig
from ustk.families.tisa.aligner import Aligner
from ustk.families.tisa.paper import PaperDenoiser
from ustk.models.store import Model, load_model
from ustk.runtimes.errors import BadInput


def load_aligner(folder: Path) -> Model:
    model = load_model(folder)
    if not model.config.sampling:
        raise BadInput(f"{model.name} is a {model.config.family}, where an aligner is needed")
    return model


def load_detector(folder: Path) -> Model:
    model = load_model(folder)
    if model.config.sampling:
        raise BadInput(f"{model.name} is an aligner, where a segmenter or an hourglass is needed")
    return model


def paired_config(config: ModelConfig, detector: Model | None) -> ModelConfig:
    if detector is None:
        return config
    assert config.sampling
    # A mirror would swap landmarks, and it is the mask selection that undoes one.
    varied = config.sampling.varied and not detector.config.landmarks
    return config.but(
        detector=detector.config,
        phantom=detector.config.phantom,
        sampling=config.sampling.model_copy(update={"varied": varied}),
    )


def paired(aligner: Model, detector: Model) -> Model:
    assert isinstance(aligner.network, Aligner)
    network = Aligner(aligner.network.denoiser, detector.network)
    return Model(aligner.name, paired_config(aligner.config, detector), network.eval())


def start_from(controlnet: nn.Module, base: Model) -> None:
    if (base.config.family, base.config.size) != ("tisa", "paper"):
        raise BadInput(f"--base must be a paper-size tisa model, and {base.name} is not")
    assert isinstance(controlnet, Aligner) and isinstance(base.network, Aligner)
    steered, unet = controlnet.denoiser, base.network.denoiser.unet
    assert isinstance(steered, PaperDenoiser) and isinstance(unet, nn.Module)
    steered.steer(unet)
