"""How far a bundle may stray from its reference."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import FiniteFloat, RootModel, ValidationError, field_validator
from typing_extensions import Self

from ustk.data.table import column_name
from ustk.runtimes.errors import BadInput, first_cause
from ustk.runtimes.manifest import Check
from ustk.tasks.metrics import COUNTED_MARGIN, GENERAL, OUTPUT_ERROR, PROBABILITY_ERROR, Metric
from ustk.tasks.registry import metric_of, metrics

MIN_ORIGINALS = 10
CONFIDENCE = 0.95  # of the bounds, unless another is asked for

SHARED = (*GENERAL, PROBABILITY_ERROR)  # by several tasks, and so the main one of none

CheckT = TypeVar("CheckT", bound=Check)


def agreement_of(checks: Iterable[CheckT]) -> CheckT | None:
    """The one check that says most about a bundle's final answers."""
    shipped = [check for check in checks if not check.name.endswith(")")]
    for metric in (*(m for m in metrics().values() if m not in SHARED), OUTPUT_ERROR):
        if own := [check for check in shipped if check.name.partition(".")[0] == metric.name]:
            return max(own, key=lambda c: (not c.passed, metric.error(c.value or 0)))
    return None


def spelt(name: str) -> str:
    """A limit's name as we write it, however it was typed."""
    return ".".join(map(column_name, name.split(".", 1)))


class Limits(RootModel[dict[str, FiniteFloat]], frozen=True, validate_default=True):
    """A limit for every metric, by name. Those that are not given are the defaults.

    A name such as `value_error.depth` limits that one thing, in its own unit.
    """

    root: dict[str, FiniteFloat] = {}

    @field_validator("root", mode="before")
    @classmethod
    def _flat(cls, given: Any) -> Any:
        """TOML reads a name with a dot as a table."""
        if not isinstance(given, dict):
            return given
        flat: dict[str, Any] = {}
        for name, limit in given.items():
            things = {f".{k}": v for k, v in limit.items()} if isinstance(limit, dict) else None
            flat |= {spelt(f"{name}{end}"): each for end, each in (things or {"": limit}).items()}
        return flat

    @field_validator("root")
    @classmethod
    def _complete(cls, given: dict[str, float]) -> dict[str, float]:
        for name, limit in given.items():
            if not (metric := metric_of(name)).least <= limit <= metric.most:
                raise ValueError(
                    f"{name} is {limit:g}, but must be from {metric.least:g} to {metric.most:g}"
                )
        return {name: metric.limit for name, metric in metrics().items()} | given

    def __getitem__(self, name: str) -> float:
        return self.root.get(spelt(name), self.root[metric_of(name).name])

    def has_own(self, name: str) -> bool:
        return "." in name and spelt(name) in self.root

    def require_things(self, names: Iterable[str]) -> None:
        """A limit on one thing must not be lost to a slip in its name."""
        known = [spelt(name) for name in names]
        for name in self.root.keys() - metrics().keys() - set(known):
            if others := [each for each in known if metric_of(each) == metric_of(name)]:
                raise BadInput(f"there is no limit {name!r}. Choose from: {', '.join(others)}")

    def with_changes(self, changes: Iterable[str]) -> Self:
        """Apply changes that are typed as NAME=VALUE."""
        typed = (change.rpartition("=") for change in changes)
        try:
            return self.model_validate(self.root | {spelt(n or v): v.strip() for n, _, v in typed})
        except ValidationError as error:
            raise BadInput(f"--limit: {first_cause(error)}") from None

    def with_margin(self, of_task: Iterable[Metric] = ()) -> Self:
        """Stricter limits for making a choice, because a failed gate never triggers another."""
        limits = {name: metric_of(name).with_margin(limit) for name, limit in self.root.items()}
        for metric in of_task:
            if name := metric.foretold_by:
                limits[name] = min(limits[name], COUNTED_MARGIN * metric.error(self[metric.name]))
        return self.model_validate(limits)


@dataclass(frozen=True)
class Rules:
    """What a user can ask of the gate, besides its limits."""

    confidence: float | None = None  # at which each check's bound must meet its limit too
    by: str | None = None  # the column whose every group must pass
    seed: int = 0  # of the augmentation

    def __post_init__(self) -> None:
        if self.confidence is not None and not 0.5 <= self.confidence <= 0.999:
            raise BadInput(
                f"the confidence is {self.confidence:g}, but must be from 0.5 to 0.999, like 0.95"
            )
