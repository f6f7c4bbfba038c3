"""A user's own network, from a PyTorch module, a .pt2 file or an ONNX file."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, ConfigDict, Field, PositiveInt, model_validator
from typing_extensions import Self

from ustk.models.config import INPUT, ModelConfig
from ustk.runtimes.errors import choose
from ustk.runtimes.manifest import Input, Side
from ustk.tasks.registry import TASKS


def known_task(name: str) -> str:
    """One that can be read from what a plain network returns."""
    readable = {key: key for key, task in TASKS.items() if task.DECODER or not task.OUTPUTS}
    return choose(readable, name.strip(), "task")


class Config(ModelConfig):
    """The graph, and the input's mean and deviation, are stored with the weights."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    FAMILY = "ustk.families.imported.family:Imported"
    TASK = ""  # each model has its own

    size: Literal["own"]  # type: ignore[assignment]
    own_task: Annotated[str, AfterValidator(known_task)] = Field(alias="task")
    source: Literal["pytorch", "onnx"]
    input_size: tuple[Side, Side]  # width, height
    channels: int = Field(ge=1, le=1024)
    colour: bool | None = None  # of three channels. None lets an export's data decide.
    head: tuple[PositiveInt, ...] = ()  # the shape of the tensor that its task decodes
    probabilities: bool = False  # whether those stand in for logits
    names: tuple[str, ...] = ()  # of its classes, landmarks, values or tensors
    fed: bool = False  # by a front end, whose drawings it resizes for itself

    @model_validator(mode="after")
    def _has_usable_names(self) -> Self:
        names = list(self.names)
        if names and TASKS[self.task].names("it", names, len(names)) != names:
            raise ValueError("its 'names' are not as ustk import model writes them")
        return self

    @property
    def task(self) -> str:
        return self.own_task

    @property
    def labels(self) -> dict[str, list[str]]:
        key = TASKS[self.task].NAMES
        return {key[0]: list(self.names)} if key else {}

    @property
    def input(self) -> Input:
        channels = 3 if self.channels == 3 and self.colour is not False else 1
        own = Input.model_validate({"shape": (1, channels, *self.input_size[::-1])})
        return INPUT if self.fed else own

    @property
    def recorded(self) -> dict[str, Any]:
        own = self.model_dump(include={"source", "probabilities"}, exclude_defaults=True)
        return super().recorded | own
