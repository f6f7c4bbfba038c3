"""TISA: a diffusion aligner in front of a frozen detector."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, NamedTuple

from PIL.Image import Image
from pydantic import Field, model_validator
from typing_extensions import Self

from ustk.families.tisa.sheet import candidate_sheet
from ustk.models.config import FrontEndConfig, Recipe
from ustk.runtimes.manifest import Manifest, Record
from ustk.runtimes.runner import Tensors

MAX_STEPS = 1000
PURE_NOISE = 980  # the published ControlNet starts here, with nothing of the frame but its mask
Steps = Annotated[int, Field(ge=1, le=MAX_STEPS)]


class View(NamedTuple):
    """How one run sees the frame."""

    gamma: float = 1
    mirrored: bool = False
    shift: int = 0  # in pixels, up and to the left, so that the detector's grid falls elsewhere


VIEWS = (View(), View(0.65, mirrored=True), View(shift=8), View(0.5))
MIRRORS = (View(), View(mirrored=True))


class Sampling(Record):
    """An aligner draws `runs` candidates under each of its conditions."""

    # Timesteps to add noise up to or, for a ControlNet, shares of the brightest grey to cut at.
    conditions: tuple[Annotated[float, Field(gt=0, lt=MAX_STEPS)], ...] = Field(
        min_length=1, max_length=8
    )
    runs: int = Field(ge=1, le=8)
    steps: Steps
    spread_threshold: float = Field(1, gt=0)  # of prediction uncertainty: 1 - IoU, or pixels
    varied: bool = False  # whether runs take the VIEWS in turn
    averaged: bool = False  # whether they take the MIRRORS, and a mask is that of their mean
    native_masks: bool = False  # the authors' ControlNet thresholds a frame before resizing it
    start: int | None = Field(None, ge=1, le=PURE_NOISE)  # a ControlNet's first timestep
    quorum: float = Field(0, ge=0, le=1)  # the share of all candidates that must find a landmark

    def but(self, **changes: Any) -> Self:
        return self.model_validate(dict(self) | changes)

    @property
    def timesteps(self) -> list[int]:
        """Where each condition's sampler begins."""
        return [self.start or int(condition) for condition in self.conditions]

    @property
    def views(self) -> list[View]:
        views = VIEWS if self.varied else MIRRORS if self.averaged else [View()]
        return [views[run % len(views)] for run in range(self.runs)]

    @property
    def recorded(self) -> dict[str, Any]:
        """For a manifest, which must stay as it was for the models of earlier releases."""
        return self.model_dump(mode="json", exclude=None if self.averaged else {"averaged"})


RATIOS = (0.3, 0.4333, 0.5667, 0.7)
SAMPLINGS = {
    ("tisa", "paper"): Sampling(conditions=(50, 100, 150), runs=3, steps=4, spread_threshold=0.3),
    ("controlnet", "paper"): Sampling(
        conditions=RATIOS, runs=4, steps=20, spread_threshold=5, start=PURE_NOISE
    ),
    ("tisa", "edge"): Sampling(conditions=(10, 50), runs=2, steps=1, averaged=True),
    ("controlnet", "edge"): Sampling(conditions=RATIOS, runs=2, steps=1, start=20, quorum=0.75),
}


class AlignerRecipe(Recipe):
    AUDIENCE = "aligners"

    # `full` is the published sampler, which only PyTorch runs. An export turns `auto` to a number.
    steps: Steps | Literal["full", "auto"] | None = None
    seed: int = 0
    adaptive: bool | None = Field(None, exclude=True)  # a manifest says so only where it is

    @classmethod
    def of(cls, recorded: Mapping[str, Any]) -> Self:
        return super().of({"adaptive": False, **recorded})


class Config(FrontEndConfig):
    FAMILY = "ustk.families.tisa.family:TISA"
    FEEDS = ("mask", "landmarks")
    RECIPE = AlignerRecipe

    sampling: Sampling
    restyles: bool = False  # whether its denoiser is a `Restyler`
    # It needs no candidates for a frame that its detector reads with less uncertainty.
    confident: float | None = Field(None, gt=0, le=1)

    @property
    def masked(self) -> bool:
        """Whether a threshold mask steers it. Otherwise it only adds noise and denoises."""
        return self.family == "controlnet"

    @property
    def design(self) -> str:
        """The name of its denoiser's widths and schedule."""
        return "restyler" if self.restyles else self.size

    @staticmethod
    def sheets(manifest: Manifest, pool: Tensors, layers: dict[str, Image]) -> dict[str, Image]:
        own = {key: value for key, value in manifest.recipe.items() if key in Sampling.model_fields}
        views = Sampling.model_validate(own).views
        return {"candidates": candidate_sheet(manifest, views, pool, layers["overlay"])}

    @model_validator(mode="after")
    def _sampling_fits(self) -> Self:
        if self.masked != (self.sampling.start is not None):
            raise ValueError("'start' belongs to a controlnet, and every controlnet needs it")
        mirrors = self.sampling.varied or self.sampling.averaged
        if mirrors and (self.masked or self.task == "landmarks"):
            raise ValueError("'varied' and 'averaged' are for a tisa aligner of a segmenter")
        if self.restyles and (self.masked or self.size != "edge"):
            raise ValueError("'restyles' is for an edge-size tisa aligner")
        if any((value < 1) != self.masked for value in self.sampling.conditions):
            raise ValueError("conditions are a controlnet's ratios below 1, or timesteps from 1")
        return self
