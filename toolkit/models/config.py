"""The registry of families, and what a model's config.json says. Needs no torch."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Any, ClassVar, Literal

from PIL.Image import Image
from pydantic import (
    BeforeValidator,
    Field,
    SerializeAsAny,
    TypeAdapter,
    ValidationError,
    model_validator,
)
from typing_extensions import Self

from ustk.data.region import Region
from ustk.models.sources import import_command
from ustk.runtimes.errors import BadInput, choose, first_cause
from ustk.runtimes.manifest import Input, Manifest, Record, Side
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import Tensors

FAMILIES = {
    "segmenter": "ustk.families.segmenter:Config",
    "hourglass": "ustk.families.hourglass:Config",
    "tisa": "ustk.families.tisa:Config",
    "controlnet": "ustk.families.tisa:Config",
    "classifier": "ustk.families.classifier:Config",
    "trust": "ustk.families.trust:Config",
    "ddh": "ustk.families.ddh:Config",
    "imported": "ustk.families.imported:Config",
    "student": "ustk.families.student:Config",
}

CONFIG = "config.json"
WEIGHTS = "model.safetensors"
CARD = "README.md"
MAX_CONFIG_BYTES = 1 << 20
BUILTIN_FOLDER = Path(__file__).parents[1] / "builtin"

SIDE = 256
INPUT_SHAPE = (1, 1, SIDE, SIDE)
INPUT = Input.model_validate({"shape": INPUT_SHAPE})

Size = Literal["edge", "paper"]
Anatomy = Literal["lesion", "carotid", "spine", "hip"]
Augment = Literal["full", "geometric"]  # the second leaves every grey level as it was
MASKED_PHANTOMS = ("lesion", "carotid")
BackboneName = Annotated[str, Field(pattern=r"^[\w.-]+$")]  # never a hub's address


class Recipe(Record):
    """The choices of one export. The fields that a family adds are its export options."""

    AUDIENCE: ClassVar[str] = "other models"  # whom those fields are for, as a message says it

    frame_size: tuple[Side, Side] | None = None  # width, height
    roi: Region | None = None

    @classmethod
    def of(cls, recorded: Mapping[str, Any]) -> Self:
        """From a manifest's recipe, which also describes the model."""
        return cls.model_validate(cls.among(recorded))

    @classmethod
    def among(cls, options: Mapping[str, Any]) -> dict[str, Any]:
        """The options that are set, and that this recipe has."""
        return {k: v for k, v in options.items() if k in cls.model_fields and v is not None}


class ModelConfig(Record):
    """The keys of every config.json. A family adds its own."""

    FAMILY: ClassVar[str]  # as module:class, because only that module may import torch
    TASK: ClassVar[str]
    RECIPE: ClassVar[type[Recipe]] = Recipe

    format: Literal[1] = 1
    family: str
    size: Size
    phantom: Anatomy  # what it reads; phantoms of it stand in for data in export and the self-test
    threshold: float = Field(1, gt=0, le=1)
    # A detector that was given negatives has a rejector, and this. A frame as uncertain is like
    # them, and no aligner may accept it.
    veto: float | None = Field(None, gt=0, le=1)
    steps: int = 0
    weights_sha256: str | None = None

    @property
    def task(self) -> str:
        return self.TASK

    @property
    def labels(self) -> dict[str, list[str]]:
        """The names that its task needs, under their key in a manifest's recipe."""
        return {}

    @property
    def reads_colours(self) -> bool:
        """Whether its network also takes a frame of three channels."""
        return False

    @property
    def recorded(self) -> dict[str, Any]:
        """What every manifest's recipe says of the model."""
        record = self.model_dump(include={"family", "size", "threshold"})
        if self.phantom == "carotid":
            record["anatomy"] = self.phantom
        return record | self.labels

    @staticmethod
    def layers(pool: Tensors, frame: Frame) -> dict[str, Image]:
        """What `run` draws besides its task's pictures, in the frame's size."""
        return {}

    @staticmethod
    def sheets(manifest: Manifest, pool: Tensors, layers: dict[str, Image]) -> dict[str, Image]:
        """And what it draws in any size."""
        return {}

    def but(self, **changes: Any) -> Self:
        return self.model_validate(dict(self) | changes)


def config_type(family: str) -> type[ModelConfig]:
    return resolve_name(choose(FAMILIES, family, "model family"))


def _as_its_family(config: Any) -> Any:
    if not isinstance(config, dict):
        return config
    return config_type(str(config.get("family"))).model_validate(config)


# A union that `family` discriminates, and that is open to whatever the registry holds.
AnyConfig = Annotated[SerializeAsAny[ModelConfig], BeforeValidator(_as_its_family)]


class FrontEndConfig(ModelConfig):
    """Of a model that redraws a frame for another to read. With no detector, it only draws."""

    TASK = "image"
    FEEDS: ClassVar[tuple[str, ...]]  # tasks

    detector: AnyConfig | None = None  # its own copy of the model that it feeds

    @classmethod
    def feeds(cls, model: ModelConfig) -> bool:
        return model.task in cls.FEEDS and not isinstance(model, FrontEndConfig)

    @model_validator(mode="after")
    def _feeds_its_detector(self) -> Self:
        if self.detector and not self.feeds(self.detector):
            raise ValueError(
                f"a {self.family} cannot have a {self.detector.family} as its 'detector'"
            )
        return self

    @property
    def task(self) -> str:
        return self.detector.task if self.detector else self.TASK

    @property
    def labels(self) -> dict[str, list[str]]:
        return self.detector.labels if self.detector else {}


def require_takers(options: Iterable[str], configs: Sequence[ModelConfig]) -> None:
    """An export option that none of these models has is a mistake."""
    for option in options:
        if not any(option in config.RECIPE.model_fields for config in configs):
            recipes = (config_type(family).RECIPE for family in FAMILIES)
            audience = next(r.AUDIENCE for r in recipes if option in r.model_fields)
            raise BadInput(f"--{option} is for {audience}, and none of these models is one")


def builtin_models() -> dict[str, Path]:
    return {
        config.parent.name: config.parent for config in sorted(BUILTIN_FOLDER.glob(f"*/{CONFIG}"))
    }


def find_model(name: str, home: Path = Path()) -> Path:
    """A built-in model's folder, or the folder that `name` spells."""
    builtin = builtin_models().get(name.lower())
    folder = home / name
    if not (folder / CONFIG).is_file():
        if builtin:
            return builtin
        if not folder.is_dir() and (line := import_command(name)):
            raise BadInput(f"{name} is not a model's folder. Make one with: {line}")
        raise BadInput(
            f"{name} is neither a built-in model ({', '.join(builtin_models())}) "
            f"nor a folder with {CONFIG}"
        )
    if builtin:
        raise BadInput(
            f"{name} is both a built-in model and a folder here. Write ./{name} for the folder, "
            f"or {builtin} for the built-in one."
        )
    return folder


def is_builtin(folder: Path) -> bool:
    return folder.resolve().parent == BUILTIN_FOLDER.resolve()


def read_json(path: Path) -> Any:
    if path.stat().st_size > MAX_CONFIG_BYTES:
        raise BadInput(f"{path} is larger than the limit of {MAX_CONFIG_BYTES >> 20} MiB")
    try:
        return json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path} is not JSON in UTF-8: {error}") from None


def read_config(folder: Path) -> ModelConfig:
    try:
        return TypeAdapter(AnyConfig).validate_python(read_json(folder / CONFIG))
    except ValidationError as error:
        raise BadInput(f"{folder / CONFIG} is not a model's config: {first_cause(error)}") from None
