"""The layouts in which the authors of TISA and TRUST keep their data, splits included."""

from pathlib import Path

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat, ValidationError
from scipy.io import loadmat

from ustk.data.clips import check_size
from ustk.data.labels import SPLIT_SPELLINGS
from ustk.data.landmarks import LAMINAE
from ustk.data.samples import Points
from ustk.data.splits import SHARES
from ustk.importers.breast import CLASSES
from ustk.importers.cases import Case, Cases, Skipped, Source, with_masks
from ustk.runtimes.errors import BadInput, first_cause
from ustk.runtimes.resize import Frame

LANDMARKS = dict(zip(("l0", "l1", "l2", "l3"), LAMINAE, strict=True))


class Shape(BaseModel):
    label: str
    points: list[tuple[FiniteFloat, FiniteFloat]] = Field(min_length=1)


class LabelMe(BaseModel):
    shapes: list[Shape]


def _split(folder: Path) -> str | None:
    name = SPLIT_SPELLINGS.get(folder.name.lower(), folder.name.lower())
    return name if name in SHARES else None


def _by_place(paths: list[Path]) -> dict[tuple[str, str], Path]:
    return {(str(path.parent).lower(), path.stem.lower()): path for path in paths}


def _matlab_frame(path: Path) -> Frame:
    try:
        values = loadmat(path, variable_names=["img"])["img"]
        check_size(path, *values.shape)
        sound = bool(values.min() >= 0 and 1 < values.max() <= 255)
    except Exception as error:  # a damaged MATLAB file can raise nearly anything
        raise BadInput(f"{path} holds no grey picture named img: {error!r:.100}") from None
    if not sound and values.any():
        raise BadInput(f"{path}: img runs from {values.min()} to {values.max()}, and not 0 to 255")
    return values.astype(np.uint8)


def _landmarks(path: Path) -> dict[str, Points]:
    try:
        shapes = LabelMe.model_validate_json(path.read_text("utf-8-sig", errors="replace")).shapes
    except ValidationError as error:
        raise BadInput(f"{path} is not a LabelMe file: {first_cause(error)}") from None
    found = {shape.label.strip().lower(): np.array(shape.points[0]) for shape in shapes}
    if found and found.keys().isdisjoint(LANDMARKS):
        raise BadInput(f"{path} names {', '.join(found)}, where L0 to L3 are needed")
    return {ours: found.get(theirs, np.full(2, np.nan)) for theirs, ours in LANDMARKS.items()}


def tisa(source: Source) -> Cases:
    """Spines are MATLAB files with LabelMe points, and carotids are pictures with masks."""
    labels = _by_place([*source.pictures, *source.ending(".json")])
    for image in (*source.ending(".mat"), *source.pictures):
        if not (split := _split(image.parent)):
            continue
        label = labels.get((f"{image.parent}_label".lower(), image.stem.lower()))
        subject = f"{split}-{image.stem}"  # each split may number its frames from the start
        if label is None:
            yield Skipped(image, "it has no label")
        elif image.suffix.lower() == ".mat":
            frame, points = _matlab_frame(image), _landmarks(label)
            yield Case(image.stem, subject, frame, landmarks=points, split=split)
        else:
            yield Case(image.stem, subject, *with_masks(image, [label]), split=split)


def trust(source: Source) -> Cases:
    masks = _by_place(source.inside("masks"))
    images = [image for image in source.inside("imgs") if _split(image.parents[1])]
    if len(sets := sorted({image.parents[2].name for image in images})) > 1:
        raise BadInput(f"{source.folder} holds {', '.join(sets)}. Give the folder of one.")
    for image in images:
        split, label = _split(image.parents[1]), image.stem.partition("_")[0].lower()
        if label not in CLASSES:
            raise BadInput(f"{image}: its name must begin with its class, benign_ or malignant_")
        mask = masks.get((str(image.parents[1] / "masks").lower(), image.stem.lower()))
        if mask is None:
            raise BadInput(f"{image} has no mask of the same name")
        frame, inside = with_masks(image, [mask])
        yield Case(image.stem, f"{split}-{image.stem}", frame, inside, label, split=split)
