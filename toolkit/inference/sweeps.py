"""What `run` says of a whole sweep: a spine's angle, or a hip's best frame."""

import math
from collections.abc import Sequence

import numpy as np

from ustk.data.dataset import Sample
from ustk.inference.results import Result
from ustk.measurements.curvature import sweeps


class Angles:
    """Gathers the spine's centre from each frame, and reports a sweep's angle with its last."""

    def __init__(self, samples: Sequence[Sample], spacing_mm: float | None) -> None:
        self._ending = {sweep.frames[-1]: sweep for sweep in sweeps(samples, spacing_mm)}
        self._centres = [math.nan] * len(samples)

    def after(self, place: int, result: Result, *, in_clip: bool) -> Result:
        if result["accepted"]:
            self._centres[place] = np.array(result["points"], float)[:, 0].mean()
        if not (sweep := self._ending.get(place)):
            return {}
        angle = sweep.angle(self._centres)
        return {"sweep": sweep.name, "curvature_deg": angle and round(angle, 2)}


class BestFrames:
    """Each line names the best frame of its sweep so far, so the last names the best of all."""

    def __init__(self, samples: Sequence[Sample], _: float | None) -> None:
        self._samples = samples
        self._best: dict[str, tuple[tuple[float, ...], Result]] = {}

    def after(self, place: int, result: Result, *, in_clip: bool) -> Result:
        """A sweep is a file of many frames, a dataset's subject and `sweep`, or a folder."""
        sample = self._samples[place]
        sweep = str(sample.image if in_clip else sample.image.parent)
        if sample.row and not in_clip:
            names = (sample.row.cells.get(column, "").casefold() for column in ("subject", "sweep"))
            sweep = "/".join([str(sample.row.file.parent), *filter(None, names)])
        rank = (result["standard"], result["total"], result["confidence"] or 0)
        if sweep not in self._best or rank > self._best[sweep][0]:
            self._best[sweep] = rank, {key: result[key] for key in ("input", "frame", "standard")}
        return {"sweep": sweep, "best": self._best[sweep][1]}


SUMMARIES: dict[str, type[Angles | BestFrames]] = {"landmarks": Angles, "scores": BestFrames}
