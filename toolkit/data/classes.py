"""Class labels: a `label` column, and for hips a column for each of five scores."""

from collections.abc import Sequence
from dataclasses import replace

from ustk.data.dataset import Dataset
from ustk.data.samples import UNKNOWN, Sample

# The points that each member of the DDH ensemble can give. A class is a place in its tuple.
MEMBERS = {
    "ilium": (0, 1, 2),
    "labrum": (0, 1),
    "triradiate": (0, 1, 2),
    "femoral_head": (0, 1),
    "gross": (0, 4),
}
STANDARD_FROM = 8
SKIPPED = -1
VERDICTS = ("substandard", "standard")
BACKGROUND = "background"  # the first class of a mask
LONG_NAMES = {"triradiate": "triradiate_cartilage", "gross": "gross_configuration"}


def class_name(text: str) -> str:
    return " ".join(text.casefold().split())


def class_names_in(typed: str) -> tuple[str, ...]:
    """From an option such as `A, B`."""
    return tuple(filter(None, map(class_name, typed.split(","))))


def _label(sample: Sample) -> str | None:
    text = sample.row.cells.get("label") if sample.row else None
    return text and class_name(text)


def class_names(samples: Sequence[Sample]) -> tuple[str, ...]:
    return tuple(sorted(set(filter(None, map(_label, samples)))))


def _class_of(sample: Sample, names: Sequence[str]) -> int:
    if (label := _label(sample)) is None:
        return UNKNOWN
    if label not in names:
        assert sample.row
        raise sample.row.error(f"the label is {label!r}, but must be one of: {', '.join(names)}")
    return names.index(label)


def with_classes(dataset: Dataset, names: Sequence[str]) -> Dataset:
    """The dataset labelled by these classes, or unlabelled if it names none of them."""
    listed = not set(names).isdisjoint(class_names(dataset.samples))
    samples = [
        replace(s, mask=None, classes=(_class_of(s, names),) if listed and _label(s) else None)
        for s in dataset.samples
    ]
    return Dataset(dataset.folder, samples, "class", f"a 'label' column of {' or '.join(names)}")


def with_scores(dataset: Dataset) -> Dataset:
    """A frame's classes are its five members' and then its verdict. Members may be UNKNOWN."""
    judged = not set(VERDICTS).isdisjoint(class_names(dataset.samples))
    samples = [replace(s, mask=None, classes=_scores(s, judged)) for s in dataset.samples]
    columns = f"the columns {', '.join(MEMBERS)}, or a 'label' column of {' or '.join(VERDICTS)}"
    return Dataset(dataset.folder, samples, "scores", columns)


def _scores(sample: Sample, judged: bool) -> tuple[int, ...] | None:
    if (row := sample.row) is None:
        return None
    classes, least, most = [], 0.0, 0.0
    for member, points in MEMBERS.items():
        column = member if member in row.columns else LONG_NAMES.get(member, member)
        score = row.number(column)
        if score is not None and score not in points:
            raise row.error(f"{column} is {score:g}, but must be {' or '.join(map(str, points))}")
        classes.append(UNKNOWN if score is None else points.index(score))
        least, most = least + (score or 0), most + (points[-1] if score is None else score)

    given = _class_of(sample, VERDICTS) if judged else UNKNOWN
    implied = 1 if least >= STANDARD_FROM else 0 if most < STANDARD_FROM else UNKNOWN
    if {given, implied} == {0, 1}:
        raise row.error(f"the label is {VERDICTS[given]}, but the scores say {VERDICTS[implied]}")
    verdict = max(given, implied)
    if verdict == UNKNOWN and max(classes) != UNKNOWN:
        missing = list(MEMBERS)[classes.index(UNKNOWN)]
        raise row.error(f"there is no {missing} score, and no label that gives the verdict")
    return None if verdict == UNKNOWN else (*classes, verdict)
