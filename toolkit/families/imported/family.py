"""Imported networks as a model family: what stands before and after the user's own graph."""

from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import replace
from pkgutil import resolve_name
from typing import Any

import torch
from torch import Tensor, nn

from ustk.data.dataset import Dataset
from ustk.export.pipeline import Pipeline, Stage
from ustk.families.base import Family, FamilyOptions, Metrics, assemble
from ustk.families.imported import Config
from ustk.families.imported.decoders import Colours, Decoder
from ustk.families.layers import Resize
from ustk.models.config import CONFIG, SIDE, Recipe
from ustk.models.graphs.replay import Replay
from ustk.models.store import Model
from ustk.progress import printable, status
from ustk.runtimes.errors import BadInput, require
from ustk.tasks.registry import TASKS
from ustk.training.loop import Run

LEAST_PROBABILITY = 1e-7  # about as near to 1 as float32 comes


class Logits(nn.Module):
    """Back from probabilities. Bicubic resizing overshoots 0 and 1, and a NaN must stay one."""

    def forward(self, head: Tensor) -> Tensor:
        def log(probability: Tensor) -> Tensor:
            return (probability.abs() + LEAST_PROBABILITY).log()

        return log(head) if head.shape[1] > 1 else log(head) - log(1 - head)


class FromProbabilities(nn.Module):
    def __init__(self, decoder: Decoder) -> None:
        super().__init__()
        self.logits, self.decoder = Logits(), decoder

    def forward(self, head: Tensor, frame: Tensor) -> tuple[Tensor, ...]:
        return self.decoder(self.logits(head), frame)


class AsBuiltIn(nn.Module):
    """Logits as built-in networks give them: one for each of two classes, and one for a mask."""

    def forward(self, logits: Tensor) -> Tensor:
        if (logits.ndim, logits.shape[1]) == (2, 1):
            return torch.cat([-logits / 2, logits / 2], 1)
        return logits[:, 1:] - logits[:, :1] if (logits.ndim, logits.shape[1]) == (4, 2) else logits


def network_of(config: Config, colours: Colours, model: nn.Module) -> nn.Sequential:
    """From a frame of 0 to 255."""
    parts: dict[str, nn.Module] = {"colours": colours, "model": model}
    if config.fed and config.input_size != (SIDE, SIDE):
        parts = {"resize": Resize((SIDE, SIDE), config.input_size[::-1])} | parts
    return nn.Sequential(OrderedDict(parts)).eval()


def decoder_for(
    task: str, head: Sequence[int], size: Sequence[int], threshold: float, colours: nn.Module
) -> Decoder:
    return resolve_name(str(TASKS[task].DECODER))(list(head), size, threshold, colours)


class Imported(Family[Config, FamilyOptions]):
    OPTIONS = FamilyOptions

    def build(self, config: Config) -> nn.Module:
        model: nn.Module = Replay()
        if config.source == "onnx":
            require("export")
            from ustk.export.onnx_module import OnnxModule

            model = OnnxModule()
        return network_of(config, Colours([0] * config.channels, [1] * config.channels), model)

    def pipeline(self, model: Model[Config, nn.Sequential], recipe: Recipe) -> Pipeline:
        config, network = model.config, model.network
        outputs = tuple(TASKS[config.task].OUTPUTS) or config.names
        heads = ("head",) if config.head else outputs
        stages = [Stage("network", network, ("frame",), heads)]
        if config.source == "onnx":  # the user's graph is a stage by itself
            stages = [
                Stage("scale", network[:-1], ("frame",), ("scaled",), always_fp32=True),
                Stage("network", network[-1], ("scaled",), heads),
            ]
        settings = {}
        if config.head:
            size, colours = config.input.shape[:1:-1], network.get_submodule("colours")
            decoder = decoder_for(config.task, config.head, size, config.threshold, colours)
            if not decoder.fits() or (config.labels and decoder.count != len(config.names)):
                raise BadInput(f"{model.name}: the task and names in {CONFIG} do not fit its head")
            decode = FromProbabilities(decoder) if config.probabilities else decoder
            stages.append(Stage("decode", decode, decoder.READS, outputs, always_fp32=True))
            settings = decoder.task_settings
        return assemble(
            model,
            recipe,
            stages,
            input=config.input,
            outputs=outputs,
            probes=heads,
            task_settings=settings,
            takes_grey=config.input.colour and not config.colour,
        )

    def train(self, dataset: Dataset, options: FamilyOptions, run: Run) -> Metrics:
        raise BadInput("ustk trains only its own networks. Bring yours with ustk import model.")

    def prepare_export(
        self, model: Model[Config], recipe: Recipe, dataset: Dataset
    ) -> tuple[Recipe, dict[str, Any]]:
        if model.config.source == "onnx":
            note = f"{model.name}: its own ONNX graph is the reference, where reports say PyTorch"
            status.print(printable(note))
        return recipe, {}

    def rejects(self, config: Config) -> bool:
        return "uncertainty" in TASKS[config.task].OUTPUTS

    def limits(self, config: Config) -> str:
        if self.rejects(config) and config.threshold == 1:
            return "- No threshold was fitted, so it accepts whatever it finds, right or wrong."
        return super().limits(config)

    def logits(self, model: Model[Config]) -> nn.Module:
        if model.config.source == "onnx":
            raise BadInput(
                f"{model.name} came from an ONNX file, which has no gradients to train against. "
                "Import its PyTorch module, or train against a copy made by ustk mimic."
            )
        read = Logits() if model.config.probabilities else nn.Identity()
        return nn.Sequential(model.network, read, AsBuiltIn())

    def fed(self, model: Model[Config, nn.Sequential], *, batches: bool) -> Model[Config]:
        config = model.config
        if batches and config.source == "onnx":
            raise BadInput(
                f"{model.name} came from an ONNX file, which reads one frame at a time, and an "
                "aligner draws several. Import its PyTorch module, or pair it with TRUST."
            )
        if config.colour:
            raise BadInput(
                f"{model.name} reads colour, and a front end draws in grey. If grey is all that "
                "it needs, import it with --grey."
            )
        if config.input.colour:
            status.print(printable(f"{model.name} will be given grey: a front end draws no colour"))
        config = config.but(fed=True)
        *_, colours, own = model.network
        assert isinstance(colours, Colours)
        return replace(model, config=config, network=network_of(config, colours, own))
