"""What a user can ask of a stored model's export, checked before PyTorch is loaded."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from ustk.data.dataset import Dataset, open_dataset
from ustk.data.region import Region
from ustk.data.samples import check_readable
from ustk.families.ddh import Mode
from ustk.families.tisa import Steps
from ustk.families.trust import Pooling
from ustk.models.config import Recipe, config_type, read_config, require_takers
from ustk.parity.limits import Limits, Rules
from ustk.runtimes.contract import TARGETS, chip_for
from ustk.runtimes.errors import BadInput, choose
from ustk.runtimes.manifest import Precision, Record

MIN_SIDE = 32
MAX_SIDE = 4096


def known_targets(names: Iterable[str]) -> list[str]:
    targets = list(dict.fromkeys(name.lower() for name in names))
    for target in targets:
        choose(TARGETS, target, "target")
    return targets


def require_chip(targets: Iterable[str], chip: str | None) -> None:
    """A target that compiles needs a chip that it knows, and no other takes one."""
    taken = [chip_for(target, chip) for target in targets]
    if chip is not None and not any(taken):
        takers = " or ".join(name for name, modules in TARGETS.items() if modules.for_chips)
        raise BadInput(f"a chip is only for the target {takers}")


def require_weight_only(targets: Iterable[str], precisions: Iterable[str]) -> None:
    """It must change at least one export."""
    takers = [name for name, modules in TARGETS.items() if modules.weight_only]
    if not set(takers) & set(targets):
        raise BadInput(f"weight-only int8 is only for the target {' or '.join(takers)}")
    if not {"auto", "int8"} & set(precisions):
        raise BadInput("weight-only is a kind of int8, so the precision must be int8 or auto")


class ExportOptions(Record):
    """None leaves a choice to the model."""

    steps: Steps | Literal["auto"] | None = None
    adaptive: bool | None = None
    pooling: Pooling | None = None
    mode: Mode | None = None
    cam: bool | None = None
    frame_size: str | None = None
    roi: str | None = None

    def of_family(self, family: str) -> dict[str, Any]:
        return config_type(family).RECIPE.among(self.model_dump(include=FAMILY_OPTIONS))

    def require_takers(self, folders: Iterable[Path]) -> None:
        asked = self.model_dump(include=FAMILY_OPTIONS, exclude_none=True)
        require_takers(asked, [read_config(folder) for folder in folders])
        self.framing()

    def readable(self, data: Path) -> Dataset:
        size = self.framing().frame_size
        dataset = open_dataset(data, whole=bool(size))
        check_readable(dataset.without_masks().samples, size and size[::-1])
        return dataset

    def framing(self) -> Recipe:
        if self.frame_size is None:
            if self.roi is not None:
                raise BadInput("--roi needs --frame-size: the size of the frames that it crops")
            return Recipe()
        typed = self.frame_size.lower().replace(" ", "")
        sides = re.fullmatch(r"(\d{1,4})[x\u00d7](\d{1,4})", typed)
        if not sides or not all(MIN_SIDE <= int(side) <= MAX_SIDE for side in sides.groups()):
            raise BadInput(
                f"--frame-size is {self.frame_size!r}, but must be WxH, like 640x480, "
                f"with sides of {MIN_SIDE} to {MAX_SIDE} pixels"
            )
        size = int(sides[1]), int(sides[2])
        region = None if self.roi is None else Region.parse(self.roi)
        if region and not region.is_inside(*size):
            raise BadInput(f"--roi {self.roi} is not inside a frame of {self.frame_size}")
        return Recipe(frame_size=size, roi=region)


FAMILY_OPTIONS = ExportOptions.model_fields.keys() - Recipe.model_fields.keys()


Asked = Precision | Literal["auto"]


@dataclass(frozen=True)
class Speed:
    compress: bool = False
    budget_ms: float | None = None  # it compresses only as far as this needs

    def __post_init__(self) -> None:
        if self.budget_ms is not None and not 0 < self.budget_ms < math.inf:
            raise BadInput(f"--budget-ms is {self.budget_ms:g}, but must be a time above zero")

    def __bool__(self) -> bool:
        return self.compress or self.budget_ms is not None

    def require_data(self, given: bool) -> None:
        if self and not given:
            raise BadInput(
                f"{'--compress' if self.compress else '--budget-ms'} needs frames like those the "
                "model will see, since it removes what they do not use. Give them with --data."
            )


@dataclass(frozen=True)
class Settings:
    output: Path
    precision: Asked = "auto"
    limits: Limits = field(default_factory=Limits)
    keep_failed: Path | None = None
    device: str | None = None
    threads: int | None = None
    # Both are patient data, and people copy and upload the folder that they would be in.
    pictures: bool = False  # of the worst frames, beside the report
    names: bool = False  # of their files, in the report
    rules: Rules = field(default_factory=Rules)
    notice: str | None = None  # for the manifest of a user's own model, in place of ours
    speed: Speed = field(default_factory=Speed)
    chip: str | None = None
    weight_only: bool = False

    def is_weight_only(self, target: str) -> bool:
        return self.weight_only and TARGETS[target].weight_only
