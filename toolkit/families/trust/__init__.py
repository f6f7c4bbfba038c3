"""TRUST: a transformer that redraws a new device's frame as the known device would show it."""

from typing import Annotated, Literal

from PIL.Image import Image
from pydantic import Field

from ustk.models.config import FrontEndConfig, ModelConfig, Recipe, Size
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import Tensors
from ustk.tasks.image import redrawn

MAX_STYLE_FRAMES = 64
MAX_POOLING = 2048
DEFAULT_POOLING = {"edge": 32, "paper": 128}
Pooling = Annotated[int, Field(ge=1, le=MAX_POOLING)] | Literal["none"]


class GeneratorRecipe(Recipe):
    AUDIENCE = "TRUST generators"

    pooling: Pooling | None = None

    def pooling_for(self, size: Size) -> Pooling:
        """The most style tokens that a bundle holds."""
        return self.pooling or DEFAULT_POOLING[size]


class Config(FrontEndConfig):
    FAMILY = "ustk.families.trust.family:TRUST"
    FEEDS = ("mask", "class")
    RECIPE = GeneratorRecipe

    # One for each style frame.
    style_subjects: tuple[int, ...] = Field(min_length=1, max_length=MAX_STYLE_FRAMES)
    prompts: bool = True
    matching: bool = False  # to the style tokens, ahead of the network: the edge size since 0.7.0

    @staticmethod
    def layers(pool: Tensors, frame: Frame) -> dict[str, Image]:
        return {"image": redrawn(pool, frame)}

    def draws_colours_for(self, downstream: ModelConfig) -> bool:
        return self.size == "paper" and downstream.reads_colours
