"""manifest.json: what a bundle holds, how to run it, and the hashes that guard it."""

import hashlib
import json
import math
import operator
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    model_validator,
)
from typing_extensions import Self

from ustk.runtimes.errors import BadInput, CheckFailed, first_cause
from ustk.runtimes.resize import Frame, to_input

FORMATS = (1, 2, 3)  # 2 adds colour, and 3 `chip`. A bundle has the lowest that can describe it.
MANIFEST = "manifest.json"
MAX_MANIFEST_BYTES = 4 << 20
MAX_STAGES, MAX_REPEAT, MAX_FILES = 256, 10_000, 4096
NOTICE = "Not a medical device. For research and engineering only."
PATIENT_DATA = " It holds tokens of single frames: treat it as patient data."
DROPS_COLOUR = " Its model reads colour, but it was gated on grey frames, and takes only those."
# In `checked`, so that runners which do not know of it still open the bundle.
CANNOT_SATURATE = "no int8 sum can saturate"

COMPRESSION = "compression"  # a key of `recipe`, for the same reason

Precision = Literal["fp32", "fp16", "int8"]
Evidence = Literal["executed", "emulated", "simulated"]
Relation = Literal["<=", ">="]


def _inside_bundle(path: str) -> str:
    if {"", ".", ".."} & set(path.split("/")) or set(path) & set("\\:\0"):
        raise ValueError(f"{path!r} is not a path inside the bundle")
    return path


BundlePath = Annotated[str, Field(max_length=200), AfterValidator(_inside_bundle)]
Side = Annotated[int, Field(ge=1, le=8192)]


class Record(BaseModel):
    """A stored value, in which a misspelt key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Input(Record):
    name: str = "frame"
    shape: tuple[Literal[1], Literal[1, 3], Side, Side]  # three channels are red, green and blue
    dtype: Literal["float32"] = "float32"
    resize: Literal["bilinear", "none"] = "bilinear"  # none: a frame of another size is refused

    @property
    def colour(self) -> bool:
        return self.shape[1] == 3

    @property
    def fixed_shape(self) -> tuple[int, int] | None:
        return self.shape[2:] if self.resize == "none" else None

    def tensors(self, frame: Frame) -> dict[str, NDArray[np.float32]]:
        """The pool that a frame starts."""
        return {self.name: to_input(frame, self.shape, exact=self.resize == "none")}


class Wiring(Record):
    """Where a stage sits in the pool. `inputs` and `outputs` map port names to pool names."""

    inputs: dict[str, str]
    outputs: dict[str, str]
    repeat: int = Field(1, ge=1, le=MAX_REPEAT)
    skip_if: str | None = None


def require_wiring(
    stages: Iterable[tuple[str, Wiring]], start: str, outputs: Iterable[str]
) -> None:
    """Every tensor must be written before it is read, whichever stages are skipped."""
    # A stage that may be skipped supplies only those that the same flag would skip.
    written: dict[str | None, set[str]] = defaultdict(set, {None: {start}})
    for name, stage in stages:
        flag, own = stage.skip_if, set(stage.outputs.values())
        needed = set(stage.inputs.values()) - written[flag] | ({flag} if flag else set())
        if unknown := needed - written[None]:
            raise BadInput(f"{name} reads {unknown}, which no earlier stage writes")
        written[flag] |= own
        for changed in own - {flag}:
            written.pop(changed, None)
    if missing := set(outputs) - written[None]:
        raise BadInput(f"no stage always writes the outputs {missing}")


class StageSpec(Wiring):
    file: BundlePath
    precision: Precision
    int8_share: float = 0  # of this stage's multiply-accumulates
    float_layers: list[str] = Field([], exclude_if=operator.not_)  # the nodes that int8 spares
    checked: str = ""  # what was checked of the file, besides parity

    @property
    def may_saturate(self) -> bool:
        """Whether its int8 sums could overflow on an x86 processor that lacks VNNI."""
        return self.precision == "int8" and CANNOT_SATURATE not in self.checked


class Check(Record):
    """One comparison with its limit. `value` is None where it could not be measured."""

    name: str
    value: float | None
    relation: Relation
    limit: float
    passed: bool
    evidence: Evidence = "executed"
    note: str = ""

    @classmethod
    def at_most(cls, name: str, value: float, limit: float, note: str = "") -> Self:
        return cls._judged(name, value, "<=", limit, value <= limit, note)

    @classmethod
    def at_least(cls, name: str, value: float, limit: float, note: str = "") -> Self:
        return cls._judged(name, value, ">=", limit, value >= limit, note)

    @classmethod
    def _judged(
        cls, name: str, value: float, relation: Relation, limit: float, met: bool, note: str
    ) -> Self:
        finite = math.isfinite(value)
        return cls(
            name=name,
            value=value if finite else None,
            relation=relation,
            limit=limit,
            passed=finite and bool(met),
            note=note,
        )


class Parity(Record):
    """The gate's verdict. It names no frame, because it travels with the bundle."""

    passed: bool
    evidence: Evidence
    data: Literal["phantoms", "user"] | None = None
    frames: int = 0
    emulated_frames: int = Field(0, exclude_if=operator.not_)  # of those, which were all simulated
    originals: int = 0
    arithmetic: list[str] = []
    checks: list[Check] = []


class Expected(Record):
    """PyTorch's values of one tensor on the golden frames, and the relative error allowed."""

    file: BundlePath
    tolerance: float
    stride: int = Field(1, ge=1)  # of a large tensor, every so many values are kept


class Golden(Record):
    frames: BundlePath
    unskipped: dict[str, Expected] = Field({}, max_length=MAX_STAGES)
    shipped: dict[str, Expected] = Field(min_length=1, max_length=MAX_STAGES)


class Manifest(Record):
    format: Literal[1, 2, 3] = 1
    model: str
    task: str
    target: str
    chip: str | None = Field(None, exclude_if=operator.not_)  # that the stages were compiled for
    input: Input
    stages: list[StageSpec] = Field(min_length=1, max_length=MAX_STAGES)
    outputs: list[str]
    probes: list[str] = []
    parity: Parity
    golden: Golden | None = None
    weights_sha256: str | None = None
    recipe: dict[str, Any] = {}
    limits: dict[str, float] = {}
    versions: dict[str, str] = {}
    # Whether a stage holds anything made from the user's frames, if only averages.
    derived_from_user_frames: bool = Field(False, exclude_if=operator.not_)
    notice: str = NOTICE
    files: dict[BundlePath, str] = Field(max_length=MAX_FILES)
    checksum: str | None = None

    @property
    def precision(self) -> Precision:
        """The lowest precision that any stage is stored in."""
        order = ("int8", "fp16", "fp32")
        return min((stage.precision for stage in self.stages), key=order.index)

    @property
    def compressed(self) -> bool:
        return COMPRESSION in self.recipe

    @property
    def model_recipe(self) -> dict[str, Any]:
        """That of the model which it was gated against."""
        return {key: value for key, value in self.recipe.items() if key != COMPRESSION}

    @property
    def holds_patient_data(self) -> bool:
        return PATIENT_DATA in self.notice

    @property
    def drops_colour(self) -> bool:
        return DROPS_COLOUR in self.notice

    @property
    def fingerprint(self) -> str:
        """Of the stages' files. It tells which results, from any device, are of one bundle."""
        hashes = (self.files[name] for name in sorted(self.files) if not name.startswith("golden/"))
        return hashlib.sha256("".join(hashes).encode()).hexdigest()[:12]

    @model_validator(mode="after")
    def _colour_needs_format_2(self) -> Self:
        if self.input.colour and self.format < 2:
            raise ValueError("an input of three channels needs format 2")
        return self

    @model_validator(mode="after")
    def _every_file_has_a_hash(self) -> Self:
        used = [stage.file for stage in self.stages]
        if self.golden:
            expected = [*self.golden.shipped.values(), *self.golden.unskipped.values()]
            used += [self.golden.frames, *(tensor.file for tensor in expected)]
        for path in used:
            if not any(f"{listed}/".startswith(f"{path}/") for listed in self.files):
                raise ValueError(f"{path} is not listed in 'files'")
        return self

    @model_validator(mode="after")
    def _every_tensor_is_written_before_it_is_read(self) -> Self:
        require_wiring(
            [(stage.file, stage) for stage in self.stages], self.input.name, self.outputs
        )
        return self


def sha256(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            digest.update(chunk)
    return digest.hexdigest()


def hash_files(folder: Path) -> dict[str, str]:
    """The `files` table for everything in a folder."""
    paths = sorted(p for p in folder.rglob("*") if p.is_file() and p != folder / MANIFEST)
    return {path.relative_to(folder).as_posix(): sha256(path) for path in paths}


def _checksum(document: dict[str, Any]) -> str:
    # `files` is left out: a change there shows as a file that does not match.
    rest = {key: value for key, value in document.items() if key not in ("files", "checksum")}
    return hashlib.sha256(json.dumps(rest, sort_keys=True).encode()).hexdigest()


def write_manifest(manifest: Manifest, folder: Path) -> None:
    document = manifest.model_dump(mode="json")
    document["checksum"] = _checksum(document)
    (folder / MANIFEST).write_text(json.dumps(document, indent=2) + "\n", encoding="utf-8")


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise BadInput(f"{folder} is not a bundle: it has no {MANIFEST}")
    if path.stat().st_size > MAX_MANIFEST_BYTES:
        raise BadInput(f"{path} is larger than the limit of {MAX_MANIFEST_BYTES >> 20} MiB")
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
        document = TypeAdapter(dict[str, Any]).validate_json(text)
        if document.get("format") not in FORMATS:
            raise BadInput(
                f"{path} has format {document.get('format')!r}, and this ustk reads formats up "
                f"to {FORMATS[-1]}. A newer format needs a newer ustk."
            )
        # A key that changes how a bundle is run comes with a new format.
        manifest = Manifest.model_validate(document, extra="ignore")
    except ValidationError as error:
        raise BadInput(f"{path} is not a valid manifest: {first_cause(error)}") from None
    if manifest.checksum not in (None, _checksum(document)):
        raise CheckFailed(f"{path} has changed since export: its checksum does not match")
    return manifest


def check_files(manifest: Manifest, folder: Path) -> None:
    """Name the first file that is missing or changed."""
    for name, expected in manifest.files.items():
        path = folder / name
        if not path.is_file():
            raise CheckFailed(f"{path} is listed in {MANIFEST} but missing. Copy the whole bundle.")
        if sha256(path) != expected:
            raise CheckFailed(f"{path} has changed since export: its hash is not in {MANIFEST}")
