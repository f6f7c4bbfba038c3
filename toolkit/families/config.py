"""What a model is (config.json), and how an export runs it (the recipe). Needs no torch."""

from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, model_validator
from typing_extensions import Self

from ustk.data.region import Region
from ustk.runtimes.manifest import Record, Side

Size = Literal["edge", "paper"]
Anatomy = Literal["lesion", "carotid", "spine", "hip"]
Mode = Literal["exact", "full", "asm-1", "asm-2", "asm-3"]

ALIGNERS = ("tisa", "controlnet")
TASKS = {"segmenter": "mask", "hourglass": "landmarks", "classifier": "class", "ddh": "scores"}
# The families that each kind of front end can feed.
PARTNERS = dict.fromkeys(ALIGNERS, ("segmenter", "hourglass")) | {
    "trust": ("segmenter", "classifier")
}
MAX_STEPS, MAX_LANDMARKS, MAX_CLASSES, MAX_STYLE_FRAMES, MAX_POOLING = 1000, 64, 64, 64, 2048
DEFAULT_POOLING = {"edge": 32, "paper": 128}
Backbone = Annotated[str, Field(pattern=r"^[\w.-]+$")]  # a name, and never a hub's address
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
    # An aligner needs no candidates for a frame that its detector reads with less uncertainty.
    confident: float | None = Field(None, gt=0, le=1)
    detector: "ModelConfig | None" = None  # its own copy of the model that it feeds
    backbones: tuple[Backbone, ...] = ()  # a classifier's, or one for each of DDH's members
    classes: tuple[str, ...] = Field((), max_length=MAX_CLASSES)
    style_subjects: tuple[int, ...] = Field((), max_length=MAX_STYLE_FRAMES)  # one for each frame
    prompts: bool = True
    shared_trunks: bool = True  # whether members with the same backbone have the same weights
    stretch: bool = True

    @model_validator(mode="after")
    def _parts_fit_the_family(self) -> Self:
        sampling, detector, masked = self.sampling, self.detector, self.family == "controlnet"
        if (self.family == "hourglass") != bool(self.landmarks):
            raise ValueError("'landmarks' belongs to an hourglass, and every hourglass needs it")
        if (self.family in ALIGNERS) != (sampling is not None):
            raise ValueError("'sampling' belongs to an aligner, and every aligner needs it")
        if detector and detector.family not in PARTNERS.get(self.family, ()):
            raise ValueError(f"a {self.family} cannot have a {detector.family} as its 'detector'")
        if len(self.backbones) != (count := {"classifier": 1, "ddh": 5}.get(self.family, 0)):
            raise ValueError(f"a {self.family} has {count} 'backbones'")
        if (self.family == "classifier") != (len(set(self.classes)) > 1):
            raise ValueError("'classes' belongs to a classifier, which needs two or more")
        if (self.family == "trust") != bool(self.style_subjects):
            raise ValueError("'style_subjects' belongs to trust, which needs it")
        if sampling is None:
            return self
        if masked != (sampling.start is not None):
            raise ValueError("'start' belongs to a controlnet, and every controlnet needs it")
        if sampling.varied and (masked or (detector and detector.landmarks)):
            raise ValueError("'varied' is for a tisa aligner in front of a segmenter")
        if any((value < 1) != masked for value in sampling.conditions):
            raise ValueError("conditions are a controlnet's ratios below 1, or timesteps from 1")
        return self

    @property
    def task(self) -> str:
        """What it outputs. An aligner or a generator with no partner only draws."""
        return TASKS.get((self.detector or self).family, "image")

    @property
    def fits_thresholds(self) -> bool:
        """A generator's partner keeps the threshold that it has for the known device."""
        return self.family in ("segmenter", "hourglass", *ALIGNERS)

    def but(self, **changes: Any) -> Self:
        return self.model_validate(dict(self) | changes)


class Recipe(Record):
    """The choices of one export. `full` is the published sampler, which only PyTorch runs."""

    steps: Steps | Literal["full"] | None = None
    seed: int = 0
    frame_size: tuple[Side, Side] | None = None  # width, height
    roi: Region | None = None
    pooling: Annotated[int, Field(ge=1, le=MAX_POOLING)] | Literal["none"] | None = None
    mode: Mode = "exact"
    cam: bool = False
    adaptive: bool | None = None

    def adaptive_for(self, config: ModelConfig) -> bool:
        """Unless asked, the paper size and the full sampler try every candidate, as published."""
        if self.adaptive is not None:
            return self.adaptive
        return config.confident is not None and config.size == "edge" and self.steps != "full"

    def pooling_for(self, config: ModelConfig) -> int | Literal["none"]:
        """The most style tokens that a bundle holds."""
        return self.pooling or DEFAULT_POOLING[config.size]

    @classmethod
    def for_scoring(cls, config: ModelConfig) -> Self:
        """Every member of an ensemble runs, so that each is scored on every frame."""
        return cls(mode="full") if config.family == "ddh" else cls()

    @classmethod
    def of(cls, recorded: dict[str, Any]) -> Self:
        """From a manifest's recipe, which also describes the model."""
        own = {key: value for key, value in recorded.items() if key in cls.model_fields}
        return cls.model_validate({"adaptive": False} | own)

    def recorded(self, config: ModelConfig) -> dict[str, Any]:
        """All that a bundle must know of its model, and that rebuilds its reference."""
        record = config.model_dump(include={"family", "size", "threshold"})
        if config.phantom == "carotid":
            record["anatomy"] = config.phantom
        if landmarks := (config.detector or config).landmarks:
            record["landmarks"] = list(landmarks)
        if classes := (config.detector or config).classes:
            record["classes"] = list(classes)
        if config.family == "trust":
            record["pooling"] = self.pooling_for(config)
        if config.family == "ddh":
            record["mode"] = self.mode
        if config.sampling:
            record |= config.sampling.model_dump(mode="json") | {"seed": self.seed}
        if self.adaptive_for(config):
            record |= {"adaptive": True, "confident": config.confident}
        return record | self.model_dump(mode="json", exclude_defaults=True, exclude={"adaptive"})
