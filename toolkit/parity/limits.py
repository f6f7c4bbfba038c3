"""How far a bundle may stray from its reference."""

from collections.abc import Iterable

from pydantic import Field, ValidationError
from typing_extensions import Self

from ustk.runtimes.errors import BadInput, choose, first_cause
from ustk.runtimes.manifest import Record

MIN_ORIGINALS = 10
# A choice made on `val` may use this share of the error that the gate allows.
MARGIN = 0.75


class Limits(Record):
    fp32_error: float = Field(1e-3, ge=0)
    mask_dice: float = Field(0.98, ge=0, le=1)
    uncertainty_rank: float = Field(0.98, ge=0, le=1)
    flips: float = Field(0.02, ge=0, le=1)
    label_drop: float = Field(0.01, ge=0, le=1)

    def with_changes(self, changes: Iterable[str]) -> Self:
        """Apply changes that are typed as NAME=VALUE."""
        values = self.model_dump()
        for change in changes:
            name, _, value = change.lower().replace(" ", "").partition("=")
            name = name.replace("-", "_")
            choose(values, name, "limit")
            values[name] = value
        try:
            return self.model_validate(values)
        except ValidationError as error:
            raise BadInput(f"--limit {first_cause(error)}") from None

    def with_margin(self) -> Self:
        """Stricter limits for making a choice, because a failed gate never triggers another."""
        return self.model_copy(
            update={
                "mask_dice": 1 - MARGIN * (1 - self.mask_dice),
                "uncertainty_rank": 1 - MARGIN * (1 - self.uncertainty_rank),
                "flips": MARGIN * self.flips,
            }
        )
