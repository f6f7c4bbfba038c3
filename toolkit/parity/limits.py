"""How far a bundle may stray from its reference."""

import math
from collections.abc import Iterable

from pydantic import Field, ValidationError
from typing_extensions import Self

from ustk.runtimes.errors import BadInput, choose, first_cause
from ustk.runtimes.manifest import Check, Record

MIN_ORIGINALS = 10
# A choice made on `val` may use this share of the error that the gate allows.
MARGIN = 0.75
# The limits that a value must reach. It must stay below the others.
SHARES = (
    "mask_dice",
    "selected_dice",
    "presence",
    "within_cell",
    "top_class",
    "members",
    "uncertainty_rank",
)
FLOORS = (*SHARES, "psnr_db")

HEADLINES = ("selected_dice", "mask_dice", "within_cell", "top_class", "members", "psnr_db")


def agreement_of(checks: Iterable[Check]) -> Check | None:
    """The one check that says most about a bundle's final answers."""
    by_name = {check.name: check for check in checks}
    return next((by_name[name] for name in HEADLINES if name in by_name), None)


class Limits(Record):
    fp32_error: float = Field(1e-3, ge=0)
    mask_dice: float = Field(0.98, ge=0, le=1)
    selected_dice: float = Field(0.95, ge=0, le=1)
    presence: float = Field(0.98, ge=0, le=1)
    within_cell: float = Field(0.95, ge=0, le=1)
    psnr_db: float = Field(38, ge=0)
    top_class: float = Field(0.98, ge=0, le=1)
    members: float = Field(0.98, ge=0, le=1)
    thickness_mm: float = Field(0.02, ge=0)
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
        floors = {name: 1 - MARGIN * (1 - getattr(self, name)) for name in SHARES}
        floors["psnr_db"] = self.psnr_db - 20 * math.log10(MARGIN)
        ceilings = {name: MARGIN * getattr(self, name) for name in ("thickness_mm", "flips")}
        return self.model_copy(update=floors | ceilings)
