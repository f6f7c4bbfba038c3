"""A hip scan's quality: outputs `scores`, `probabilities`, `standard`, `confidence` and `cams`."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from PIL import Image

from ustk.data.classes import MEMBERS, SKIPPED, VERDICTS, with_scores
from ustk.data.dataset import Dataset
from ustk.data.samples import UNKNOWN, Example, Sample
from ustk.runtimes.resize import Frame
from ustk.runtimes.runner import Tensors
from ustk.tasks.base import Agreement, Choices, Result, Scores, Sweeps, Task
from ustk.tasks.classes import logit_drift
from ustk.tasks.drawing import ACCEPTED, REJECTED, caption, heated
from ustk.tasks.metrics import FLIPS, PROBABILITY_ERROR, Rate


def scored(outputs: Tensors) -> dict[str, int]:
    """The points of the members that ran."""
    pairs = zip(MEMBERS, outputs["scores"][0].round().astype(int).tolist(), strict=True)
    return {member: points for member, points in pairs if points != SKIPPED}


def losses(outputs: Tensors) -> list[str]:
    """The members that gave less than full marks: the most points lost first, then the surest."""
    ends = np.cumsum([len(points) for points in MEMBERS.values()])
    full_marks = dict(zip(MEMBERS, outputs["probabilities"][0, ends - 1], strict=True))
    lost = {member: MEMBERS[member][-1] - points for member, points in scored(outputs).items()}
    return sorted(filter(lost.get, lost), key=lambda member: (-lost[member], full_marks[member]))


def _probabilities(expected: Tensors, actual: Tensors) -> tuple[np.ndarray, np.ndarray]:
    """Those of the members that ran on both sides."""
    before, after = expected["probabilities"], actual["probabilities"]
    ran = (before != SKIPPED) & (after != SKIPPED)
    return before[ran], after[ran]


class BestFrames(Sweeps):
    """Each line names the best frame of its sweep so far, so the last names the best of all."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        super().__init__(samples)
        self._best: dict[str, tuple[tuple[float, ...], Result]] = {}

    def after(self, place: int, result: Result, *, in_clip: bool) -> Result:
        """A sweep is a file of many frames, a dataset's subject and `sweep`, or a folder."""
        sample = self.samples[place]
        sweep = str(sample.image if in_clip else sample.image.parent)
        if sample.row and not in_clip:
            names = (sample.row.cells.get(column, "").casefold() for column in ("subject", "sweep"))
            sweep = "/".join([str(sample.row.file.parent), *filter(None, names)])
        rank = (result["standard"], result["total"], result["confidence"] or 0)
        if sweep not in self._best or rank > self._best[sweep][0]:
            self._best[sweep] = rank, {key: result[key] for key in ("input", "frame", "standard")}
        return {"sweep": sweep, "best": self._best[sweep][1]}


class ScoreTask(Task):
    OUTPUTS = {
        "scores": (1, len(MEMBERS)),
        "probabilities": (1, sum(map(len, MEMBERS.values()))),
        "standard": (1,),
        "confidence": (1,),
    }
    METRICS = (Rate("members", 0.98, "frames with the same score"), PROBABILITY_ERROR)
    SWEEPS = BestFrames
    DECISION = "standard"
    metric = "accuracy"

    def labelled(self, dataset: Dataset) -> Dataset:
        return with_scores(dataset)

    def assess(self, outputs: Tensors, example: Example) -> Scores | None:
        if example.classes is None:
            return None
        (*truths, truth), answer, given = (
            example.classes,
            outputs["standard"].item(),
            scored(outputs),
        )
        scores = {"score": answer == truth, "weight": 1, "truth": truth, "answer": answer}
        for (member, points), own in zip(MEMBERS.items(), truths, strict=True):
            if member in given and own != UNKNOWN:
                scores |= {member: points.index(given[member]), f"true_{member}": own}
        return scores | {"confidence": outputs["confidence"].item()}

    def choices(self, scores: Sequence[Scores]) -> dict[str, Choices]:
        probabilities = [[1 - frame["confidence"], frame["confidence"]] for frame in scores]
        choices = {
            "": Choices([(frame["truth"], frame["answer"]) for frame in scores], 2, probabilities)
        }
        for member, points in MEMBERS.items():
            if pairs := [(f[f"true_{member}"], f[member]) for f in scores if member in f]:
                choices[member] = Choices(pairs, len(points))
        return choices

    def agreement(self, expected: Tensors, actual: Tensors, example: Example) -> Agreement:
        # One member's slip can skip another, and the run with no skips judges that other.
        before, after = expected["scores"][0], actual["scores"][0]
        skipped = (before == SKIPPED) | (after == SKIPPED)
        moved = np.abs(np.subtract(*_probabilities(expected, actual))).max(initial=0)
        if np.array_equal(before == SKIPPED, after == SKIPPED):
            moved = max(moved, abs(expected["confidence"] - actual["confidence"]).item())
        return {
            "members": ((before == after) | skipped).astype(float).tolist(),
            PROBABILITY_ERROR.name: [float(moved)],
        }

    def drift(self, expected: Tensors, actual: Tensors) -> float:
        before, after = _probabilities(expected, actual)
        return logit_drift(before, after) if before.size else 0

    def is_firm(self, outputs: Tensors, threshold: float) -> bool:
        return not 0.2 < outputs["confidence"].item() < 0.8

    def tolerances(self, outputs: Tensors, limits: Mapping[str, float]) -> dict[str, float]:
        return {
            "scores": math.sqrt(1 - limits["members"]),
            "standard": math.sqrt(limits[FLIPS.name]),
            **dict.fromkeys(("probabilities", "confidence"), limits[PROBABILITY_ERROR.name]),
        }

    def clearance(self, outputs: Tensors, thresholds: Iterable[float]) -> float:
        return float(abs(outputs["probabilities"] - 0.5).min())

    def answer(self, outputs: Tensors) -> Hashable | None:
        return tuple(outputs["scores"][0].tolist())

    def rank(self, outputs: Tensors) -> tuple[float, ...]:
        return sum(scored(outputs).values()), outputs["confidence"].item()

    def readings(
        self, outputs: Tensors, example: Example, origin: tuple[int, int]
    ) -> dict[str, Any]:
        given, poor = scored(outputs), not outputs["standard"].item()
        return {
            "total": sum(given.values()),
            "skipped": [member for member in MEMBERS if member not in given],
            "weakest": next(iter(losses(outputs)), None) if poor else None,
        }

    def findings(self, result: Result, numbers: Sequence[str]) -> list[str]:
        pairs = zip(MEMBERS, result["scores"], strict=True)
        parts = (
            f"{name} {'skipped' if points == SKIPPED else int(points)}" for name, points in pairs
        )
        cost = f", weakest {result['weakest']}" if result["weakest"] else ""
        return [f"{VERDICTS[int(result['standard'])]}{cost} ({', '.join(parts)})"]

    def layers(self, outputs: Tensors, frame: Frame) -> dict[str, Image.Image]:
        given, standard = scored(outputs), int(outputs["standard"].item())
        layers = {"overlay": Image.fromarray(frame).convert("RGB")}
        for place, member in enumerate(MEMBERS):
            if "cams" in outputs and member in given:
                picture = layers[f"overlay-{member}"] = heated(frame, outputs["cams"][0, place])
                caption(picture, f"{member} {given[member]}", "white", top=False)
        lines = "\n".join(f"{member} {given.get(member, 'skipped')}" for member in MEMBERS)
        caption(layers["overlay"], lines, "white", top=True)
        caption(
            layers["overlay"], VERDICTS[standard], ACCEPTED if standard else REJECTED, top=False
        )
        return layers
