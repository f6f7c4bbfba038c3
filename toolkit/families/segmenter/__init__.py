"""The evidential U-Net."""

from pydantic import Field, model_validator
from typing_extensions import Self

from ustk.data.class_masks import MAX_CLASSES
from ustk.models.config import ModelConfig


class Config(ModelConfig):
    FAMILY = "ustk.families.segmenter.family:Segmenter"
    TASK = "mask"

    bilinear: bool = False
    classes: tuple[str, ...] = Field((), max_length=MAX_CLASSES)  # background first, if several

    @model_validator(mode="after")
    def _tells_classes_apart(self) -> Self:
        if len(self.classes) == 1 or len(set(self.classes)) < len(self.classes):
            raise ValueError("'classes' must name the background and each other class once")
        return self

    @property
    def structures(self) -> int:
        """The classes besides the background, each of which has a logit."""
        return max(len(self.classes) - 1, 1)

    @property
    def task(self) -> str:
        return "multiclass" if self.classes else self.TASK

    @property
    def labels(self) -> dict[str, list[str]]:
        return {"classes": list(self.classes)} if self.classes else {}
