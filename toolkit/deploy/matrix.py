"""ustk.toml: the models, targets, precisions, data and limits that a project holds itself to."""

from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Annotated, Any, get_args

import tomli
from pydantic import BeforeValidator, Field, ValidationError

from ustk.deploy.options import (
    FAMILY_OPTIONS,
    Asked,
    ExportOptions,
    Settings,
    Speed,
    known_targets,
    require_chip,
    require_weight_only,
)
from ustk.models.config import find_model, is_builtin
from ustk.parity.limits import Limits, Rules
from ustk.runtimes.contract import TARGETS
from ustk.runtimes.errors import BadInput, first_cause
from ustk.runtimes.manifest import Precision

MAX_BYTES = 1 << 20
SPELLINGS = {"model": "models", "target": "targets", "precision": "precisions", "limit": "limits"}
WORDS = ("targets", "precisions", "steps", "pooling", "mode")  # whose letter case means nothing


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


class Table(ExportOptions):
    """A model's keys. At the top of the file they are every model's defaults."""

    name: str
    targets: Annotated[list[str], BeforeValidator(_listed), Field(min_length=1)]
    precisions: Annotated[tuple[Asked, ...], BeforeValidator(_listed)] = Field(
        ("auto",), min_length=1
    )
    chip: str | None = None
    weight_only: bool = False
    compress: bool = False
    budget_ms: float | None = None
    data: str | None = None
    output: str = "bundles"
    limits: Limits = Limits()
    confidence: float | None = None
    by: str | None = None
    notice: str | None = None
    pictures: bool = False
    names: bool = False
    device: str | None = None
    threads: int | None = Field(None, ge=1, le=1024)


@dataclass(frozen=True)
class Entry:
    """One model's row of the matrix."""

    folder: Path
    data: Path | None
    options: ExportOptions
    settings: Settings
    cells: list[tuple[str, Asked]]

    @property
    def model(self) -> str:
        return self.folder.resolve().name

    @property
    def bundles(self) -> set[Path]:
        """Every folder that it might write."""
        return {
            self.settings.output.resolve() / f"{self.model}-{target}-{precision}".lower()
            for target, asked in self.cells
            for precision in (get_args(Precision) if asked == "auto" else [asked])
        }


def _tidy(value: Any, key: str = "") -> Any:
    """Keys and words as we spell them, however they were typed."""
    if isinstance(value, list):
        return [_tidy(item, key) for item in value]
    if not isinstance(value, dict):
        return value.strip().lower() if key in WORDS and isinstance(value, str) else value
    tidy = {}
    for typed, item in value.items():
        name = typed.lower().replace("-", "_")
        if (name := SPELLINGS.get(name, name)) in tidy:
            raise BadInput(f"{name} is given twice")
        tidy[name] = _tidy(item, name)
    return tidy


def _entry(own: Any, defaults: dict[str, Any], home: Path) -> Entry:
    def path(typed: str) -> Path:
        return home / Path(typed.replace("\\", "/")).expanduser()

    own = own if isinstance(own, dict) else {"name": own}
    keys, limits = defaults | own, [each.get("limits") for each in (defaults, own)]
    if all(isinstance(each, dict) for each in limits):
        keys["limits"] = defaults["limits"] | own["limits"]
    table = Table.model_validate(keys)
    folder = find_model(table.name.replace("\\", "/"), home)
    options = ExportOptions.model_validate(
        table.model_dump(include=set(ExportOptions.model_fields))
    )
    # A default is for whichever models can take it, but a model's own key must suit it.
    options.model_copy(update=dict.fromkeys(FAMILY_OPTIONS - own.keys())).require_takers([folder])
    settings = Settings(
        path(table.output),
        limits=table.limits,
        device=table.device,
        threads=table.threads,
        pictures=table.pictures,
        names=table.names,
        rules=Rules(table.confidence, table.by),
        notice=None if is_builtin(folder) and "notice" not in own else table.notice,
        speed=Speed(table.compress, table.budget_ms),
        chip=table.chip,
        weight_only=table.weight_only,
    )
    settings.speed.require_data(table.data is not None)
    targets = known_targets(table.targets)
    if "chip" in own or any(TARGETS[target].for_chips for target in targets):
        require_chip(targets, table.chip)
    if table.weight_only and "weight_only" in own:
        require_weight_only(targets, table.precisions)
    cells = [*product(targets, dict.fromkeys(table.precisions))]
    return Entry(folder, None if table.data is None else path(table.data), options, settings, cells)


def read_matrix(path: Path) -> list[Entry]:
    if path.stat().st_size > MAX_BYTES:
        raise BadInput(f"{path} is larger than the limit of {MAX_BYTES >> 20} MiB")
    where = str(path)
    try:
        defaults, entries = _tidy(tomli.loads(path.read_text(encoding="utf-8-sig"))), list[Entry]()
        for number, own in enumerate(_listed(defaults.pop("models", [])), start=1):
            where = f"{path}, model {number}"
            entry = _entry(own, defaults, path.parent)
            if any(entry.bundles & other.bundles for other in entries):
                raise BadInput("it would overwrite another's bundle. Give it its own output.")
            entries.append(entry)
    except ValidationError as error:
        raise BadInput(f"{where}: {first_cause(error)}") from None
    except (ValueError, RecursionError) as error:  # bad UTF-8 or TOML, and our own BadInput
        raise BadInput(f"{where}: {error}") from None
    if not entries:
        raise BadInput(f'{path} names no model. Add, for example: models = ["lesion"]')
    return entries
