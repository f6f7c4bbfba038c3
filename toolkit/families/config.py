"""What a model is (config.json), and how an export runs it (the recipe). Needs no torch."""

from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, model_validator
from typing_extensions import Self

from ustk.data.region import Region
from ustk.runtimes.manifest import Record, Side

Size = Literal["edge", "paper"]
Anatomy = Literal["lesion", "carotid", "spine"]

ALIGNERS = ("tisa", "controlnet")
MAX_STEPS, MAX_LANDMARKS = 1000, 64
Steps = Annotated[int, Field(ge=1, le=MAX_STEPS)]

PURE_NOISE = 980  # the published ControlNet starts here, with nothing of the frame but its mask


class View(NamedTuple):
    """How one run sees the frame."""

    gamma: float = 1
    mirrored: bool = False
    shift: int = 0  # in pixels, up and to the left, so that the detector's grid falls elsewhere


VIEWS = (View(), View(0.65, mirrored=True), View(shift=8), View(0.5))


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
    native_masks: bool = False  # the authors' ControlNet thresholds a frame before resizing it
    start: int | None = Field(None, ge=1, le=PURE_NOISE)  # a ControlNet's first timestep
    quorum: float = Field(0, ge=0, le=1)  # the share of all candidates that must find a landmark

    @property
    def timesteps(self) -> list[int]:
        """Where each condition's sampler begins."""
        return [self.start or int(condition) for condition in self.conditions]

    @property
    def views(self) -> list[View]:
        return [VIEWS[run % len(VIEWS) if self.varied else 0] for run in range(self.runs)]


RATIOS = (0.3, 0.4333, 0.5667, 0.7)
SAMPLINGS = {
    ("tisa", "paper"): Sampling(conditions=(50, 100, 150), runs=3, steps=4, spread_threshold=0.3),
    ("controlnet", "paper"): Sampling(
        conditions=RATIOS, runs=4, steps=20, spread_threshold=5, start=PURE_NOISE
    ),
    ("tisa", "edge"): Sampling(conditions=(15, 150), runs=4, steps=1, varied=True),
    ("controlnet", "edge"): Sampling(conditions=RATIOS, runs=2, steps=1, start=20, quorum=0.75),
}


class ModelConfig(Record):
    format: Literal[1] = 1
    family: str
    size: Size
    phantom: Anatomy  # what it reads; phantoms of it stand in for data in export and the self-test
    threshold: float = Field(1, gt=0, le=1)
    steps: int = 0
    weights_sha256: str | None = None
    bilinear: bool = False
    landmarks: tuple[str, ...] = Field((), max_length=MAX_LANDMARKS)
    sampling: Sampling | None = None
    detector: "ModelConfig | None" = None  # an aligner holds its own copy of its detector

    @model_validator(mode="after")
    def _parts_fit_the_family(self) -> Self:
        sampling, detector, masked = self.sampling, self.detector, self.family == "controlnet"
        if (self.family == "hourglass") != bool(self.landmarks):
            raise ValueError("'landmarks' belongs to an hourglass, and every hourglass needs it")
        if (self.family in ALIGNERS) != (sampling is not None):
            raise ValueError("'sampling' belongs to an aligner, and every aligner needs it")
        if detector and (detector.sampling or not sampling):
            raise ValueError("only an aligner has a 'detector', which cannot be another aligner")
        if sampling is None:
            return self
        if masked != (sampling.start is not None):
            raise ValueError("'start' belongs to a controlnet, and every controlnet needs it")
        if sampling.varied and (masked or (detector and detector.landmarks)):
            raise ValueError("'varied' is for a tisa aligner in front of a segmenter")
        if any((value < 1) != masked for value in sampling.conditions):
            raise ValueError("conditions are a controlnet's ratios below 1, or timesteps from 1")
        return self

    def but(self, **changes: Any) -> Self:
        return self.model_validate(dict(self) | changes)


class Recipe(Record):
    """The choices of one export. `full` is the published sampler, which only PyTorch runs."""

    steps: Steps | Literal["full"] | None = None
    seed: int = 0
    frame_size: tuple[Side, Side] | None = None  # width, height
    roi: Region | None = None

    @classmethod
    def of(cls, recorded: dict[str, Any]) -> Self:
        """From a manifest's recipe, which also describes the model."""
        return cls.model_validate({k: v for k, v in recorded.items() if k in cls.model_fields})

    def recorded(self, config: ModelConfig) -> dict[str, Any]:
        """All that a bundle must know of its model, and that rebuilds its reference."""
        record = config.model_dump(include={"family", "size", "threshold"})
        if config.phantom == "carotid":
            record["anatomy"] = config.phantom
        if landmarks := (config.detector or config).landmarks:
            record["landmarks"] = list(landmarks)
        if config.sampling:
            record |= config.sampling.model_dump(mode="json") | {"seed": self.seed}
        return record | self.model_dump(mode="json", exclude_defaults=True)
