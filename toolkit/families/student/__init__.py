"""A student: its teacher's pipeline, with a faster network in each stage that had one."""

from typing import Any, Literal

from ustk.models.config import AnyConfig, ModelConfig
from ustk.runtimes.manifest import Input


class Config(ModelConfig):
    FAMILY = "ustk.families.student.family:Student"
    TASK = ""  # each has its teacher's

    size: Literal["own"] = "own"  # type: ignore[assignment]
    teacher: AnyConfig
    taught_on: Input
    design: str = ""  # how its networks came from the teacher's, for the card
    packed: tuple[str, ...] = ()  # the stages whose graphs take their inputs as one row

    @property
    def task(self) -> str:
        return self.teacher.task

    @property
    def labels(self) -> dict[str, list[str]]:
        return self.teacher.labels

    @property
    def recorded(self) -> dict[str, Any]:
        return self.teacher.but(threshold=self.threshold).recorded | {"student": True}
