"""Masks of several classes: as numbers, a palette's indices, greys or colours.

One file cannot say which class a grey or a colour is, since it may lack some. So a dataset's masks
are surveyed together, and give one legend.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from ustk.data import masks
from ustk.data.classes import BACKGROUND
from ustk.data.dataset import Dataset
from ustk.data.samples import UNKNOWN, Label, Sample
from ustk.progress import track
from ustk.runtimes.errors import BadInput, UstkError

Level = tuple[float, ...]  # red, green and blue. A number or a grey is all three.

MAX_CLASSES = 128  # with the background. A label is int8.
BLACK: Level = (0, 0, 0)
VOID: Level = (255, 255, 255)  # among class numbers, the mark of pixels that nobody traced
VOC_VOID: Level = (224, 224, 192)
BLEND = 7  # pixels, across which a soft edge may run


def voc_colour(number: int) -> Level:
    """PASCAL VOC's colour for a class, which LabelMe and CVAT use too."""
    return tuple(
        sum((number >> (3 * bit + channel) & 1) << (7 - bit) for bit in range(3))
        for channel in range(3)
    )


def _level(channels: Any) -> Level:
    return tuple(np.broadcast_to(channels, 3).tolist())


def _shown(levels: Iterable[Level]) -> str:
    return " ".join(masks.shown(np.array(level)) for level in list(levels)[:12])


def _are_numbers(levels: Iterable[Level], below: int) -> bool:
    return all(each == VOID or (len(set(each)) == 1 and each[0] in range(below)) for each in levels)


def _page(path: Path, index: int | None, *, indices: bool) -> NDArray[Any]:
    """What is transparent is black, and the rest keeps its ink, which tells its class."""
    page = masks.mask_page(path, index, indices=indices)
    if page.shape[2] == 4:
        inked = page[..., :3] * (page[..., 3:] > page[..., 3].max() / 4)
        return inked if inked.any() else masks.without_alpha(page)
    return page


def _painted(page: NDArray[Any], path: Path) -> tuple[NDArray[Any], float]:
    """An atlas has more class numbers than a soft edge has shades, but they are all small."""
    levels, tolerance = masks.painted_levels(page, path)
    if tolerance and _are_numbers(map(_level, exact := masks.levels_in(page)), MAX_CLASSES):
        return exact, 0
    if len(levels) > MAX_CLASSES:
        raise BadInput(f"{path} has {len(levels):,} values, and so is not a mask of classes")
    return levels, tolerance


def _unblended(page: NDArray[Any], levels: NDArray[Any], tolerance: float) -> NDArray[np.intp]:
    """A blend of two levels can look like a third, so a level counts only near an area of it."""
    costs = []
    for level in levels:
        distance = masks.distance(page, level)
        area = Image.fromarray(distance <= tolerance).convert("L").filter(ImageFilter.MinFilter(3))
        near = np.asarray(area.filter(ImageFilter.MaxFilter(BLEND))) > 0
        costs.append(np.where(near, distance, distance + levels.max()))
    return np.argmin(costs, axis=0)


@dataclass(frozen=True, eq=False)
class Legend:
    """The class that each level stands for."""

    classes: dict[Level, int]
    indices: bool

    def __call__(self, path: Path, index: int | None) -> Label:
        page = _page(path, index, indices=self.indices)
        known, table = np.array(list(self.classes)), np.array(list(self.classes.values()), np.int8)
        levels, tolerance = _painted(page, path)
        if tolerance:
            return table[_unblended(page, known, tolerance)]
        return table[masks.nearest_level(levels, known)][masks.nearest_level(page, levels)]


@dataclass
class Survey:
    """The levels of some masks."""

    indices: bool
    files: dict[Level, Path] = field(default_factory=dict)  # one that holds each
    border: Counter[Level] = field(default_factory=Counter)  # pixels around the edges
    most: int = 0  # levels in one mask
    tolerance: float = 0

    def add(self, page: NDArray[Any], path: Path) -> None:
        levels, tolerance = _painted(page, path)
        self.tolerance = max(self.tolerance, tolerance)
        self.most = max(self.most, len(levels))
        nearest = masks.nearest_level(masks.border_of(page), levels)
        for place, channels in enumerate(levels):
            level = next(iter(self.like(channels)), _level(channels))
            self.files.setdefault(level, path)
            self.border[level] += int(np.count_nonzero(nearest == place))

    def like(self, *wanted: Any) -> list[Level]:
        """The levels that are any of these, give or take what compression does."""
        return [
            level
            for level in self.files
            if any(masks.distance(each, np.array(level)) <= self.tolerance for each in wanted)
        ]

    def are_numbers(self, below: int) -> bool:
        """0 and 255 alone are two greys."""
        greys = VOID in self.files and self.files.keys() <= {BLACK, VOID}
        return _are_numbers(self.files, below) and not greys

    @property
    def background(self) -> Level:
        """Class 0, or black unless the edges say otherwise."""
        if self.are_numbers(masks.LEAST_CONTRAST):
            return BLACK
        for level in self.like(np.array(BLACK)):
            if self.border[level] >= masks.LEAST_BORDER * self.border.total():
                return level
        return max(self.files, key=self.border.__getitem__, default=BLACK)

    @property
    def painted(self) -> list[Level]:
        return sorted(self.files.keys() - {self.background})

    def numbered(self, below: int) -> dict[Level, int] | None:
        """Where the levels are class numbers, or VOC's colours for them."""
        if self.are_numbers(below):
            return {level: UNKNOWN if level == VOID else int(level[0]) for level in self.files}
        voc = {voc_colour(number): number for number in range(below)} | {VOC_VOID: UNKNOWN}
        coloured = any(len(set(level)) > 1 for level in self.files)
        if coloured and self.files.keys() <= voc.keys():
            return {level: voc[level] for level in self.files}
        return None


def _survey(samples: Sequence[Sample], value: str | None) -> Survey:
    """By their indices, where palettes number the classes. An optimiser's palette does not."""
    colours, indices, palette = Survey(indices=False), Survey(indices=True), set()
    for sample in track(samples, "Reading masks"):
        assert sample.mask
        with suppress(UstkError):  # loading it will name the fault
            page = stored = _page(sample.mask, sample.index, indices=False)
            colours.add(page, sample.mask)
            if page.shape[2] > 1:
                stored = _page(sample.mask, sample.index, indices=True)
            if stored.shape != page.shape:
                numbers, first = np.unique(stored, return_index=True)
                shades = map(_level, page.reshape(-1, page.shape[2])[first])
                palette |= set(zip(numbers.tolist(), shades, strict=True))
            indices.add(stored, sample.mask)
    if value:
        return indices if masks.names_numbers(value) else colours
    one_palette = len(dict(palette)) == len(palette) > 0
    greys = {shade for _, shade in palette}
    # A palette of dark greys holds the numbers itself, in any order.
    if not one_palette or (
        len(greys) == len(palette) and _are_numbers(greys, masks.LEAST_CONTRAST)
    ):
        return colours
    numbered = indices.background == BLACK and _are_numbers(indices.files, MAX_CLASSES)
    return indices if numbered else colours


def _words(value: str, survey: Survey, path: Path) -> list[str]:
    """A `mask_value` has a word for each class, and may start with the background's."""
    words = re.split(r"[\s,;|]+", re.sub(r"\s*\+\s*", "+", value.strip()))
    if value.lower() != masks.ANY and survey.background in survey.like(
        *masks.wanted(words[0], path)
    ):
        return words[1:] or words
    return words


def _listed(survey: Survey, value: str, names: Sequence[str], path: Path) -> dict[Level, int]:
    if value.lower() == masks.ANY and len(names) == 2:
        return dict.fromkeys(survey.painted, 1) | {survey.background: 0}
    words = _words(value, survey, path)
    words = ["+".join(words)] if len(names) == 2 else words
    if len(words) != len(names) - 1:
        raise BadInput(
            f"{path} has the mask_value {value!r}, which must give a number or colour for each "
            f"class in turn: {', '.join(names[1:])}. Join those of one class with +."
        )
    found = [survey.like(*masks.wanted(word, path)) for word in words]
    classes = {level: number for number, own in enumerate(found, start=1) for level in own}
    if len(classes) < sum(map(len, found)):
        raise BadInput(f"{path} has the mask_value {value!r}, which gives two classes one value")
    if not all(found) and (unlisted := set(survey.painted) - classes.keys() - {VOID}):
        raise BadInput(
            f"{path} has the mask_value {value!r}, but no mask holds {words[found.index([])]}. "
            f"They hold {_shown(sorted(unlisted))}, which it does not name."
        )
    return dict.fromkeys(survey.files, 0) | classes


def _inferred(survey: Survey, names: Sequence[str], folder: Path) -> dict[Level, int]:
    count, painted, background = len(names), survey.painted, {survey.background: 0}
    if all(map(masks.LEVEL.fullmatch, names[1:])):  # as training names them
        own = [survey.like(*masks.wanted(name, folder)) for name in names[1:]]
        named = {level: number for number, each in enumerate(own, start=1) for level in each}
        void = {VOID: UNKNOWN} if survey.are_numbers(masks.LEAST_CONTRAST) else {}
        if set(painted) <= (void | named).keys():
            return void | named | background
    if numbered := survey.numbered(count):
        return numbered
    greys = all(len(set(level)) == 1 and level > survey.background for level in painted)
    spread = greys and not _are_numbers(painted, masks.LEAST_CONTRAST)
    if len(painted) == count - 1 and (spread or count == 2):
        return {level: number for number, level in enumerate(painted, start=1)} | background
    raise BadInput(
        f"{survey.files[painted[-1]] if painted else folder} and the other masks hold "
        f"{_shown(painted) or 'nothing'} on {_shown(background)}, which does not say which is "
        f"which of {', '.join(names[1:])}. Give their numbers or #rrggbb in that order, in a "
        "'mask_value' column."
    )


def _by_value(dataset: Dataset) -> dict[str | None, list[Sample]]:
    groups: dict[str | None, list[Sample]] = {}
    for sample in dataset.samples:
        if sample.mask:
            groups.setdefault(sample.mask_value, []).append(sample)
    return groups


def with_class_masks(dataset: Dataset, names: Sequence[str]) -> Dataset:
    """The dataset with its masks read as these classes, of which the first is the background."""
    legends, by_colour = {}, names[1] if names[1].startswith("#") else None
    for value, samples in _by_value(dataset).items():
        if not (survey := _survey(samples, value or by_colour)).files:
            continue
        if value:
            classes = _listed(survey, value, names, next(iter(survey.files.values())))
        else:
            classes = _inferred(survey, names, dataset.folder)
        legends[value] = Legend(classes, survey.indices)
    samples = [replace(each, legend=legends.get(each.mask_value)) for each in dataset.samples]
    return replace(dataset, samples=samples)


def classes_to_learn(dataset: Dataset, given: Sequence[str]) -> tuple[str, ...]:
    """Background first, or none for masks of one structure. Unless given, a name is its level."""
    value, samples = next(iter(_by_value(dataset).items()), (None, []))
    if not samples or (value and not given):
        return ()
    survey = _survey(samples, value)
    numbered = survey.numbered(MAX_CLASSES if survey.indices else masks.LEAST_CONTRAST) or {}
    painted = [level for level in survey.painted if numbered.get(level) != UNKNOWN]
    if not given:
        several = survey.most > 2 and len(painted) > 1
        return (BACKGROUND, *(_shown([level]) for level in painted)) if several else ()
    count = len(_words(value, survey, dataset.folder)) if value else len(painted)
    has_background = given[0] == BACKGROUND or len(given) == count + 1
    return tuple(given) if has_background else (BACKGROUND, *given)
