"""The spinal curvature angle of a sweep, by the centre-of-lamina method: a proxy Cobb angle."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import ArrayLike

from ustk.data.samples import Sample
from ustk.runtimes.errors import BadInput

DEGREE = 5
MIN_POSITIONS = 12
MIN_COVERAGE = 0.7  # of the sweep's length: a shorter piece would understate the curve
OUTLIER_SPREADS, LEAST_OUTLIER_MM = 5, 1.5


def curvature_deg(positions_mm: ArrayLike, offsets_mm: ArrayLike) -> float | None:
    """The largest turn between successive inflections or ends. An offset is NaN where unknown."""
    along, across = np.asarray(positions_mm, float), np.asarray(offsets_mm, float)
    kept = np.isfinite(across)

    def enough() -> bool:
        many = len(np.unique(along[kept])) >= MIN_POSITIONS
        return many and bool(np.ptp(along[kept]) >= MIN_COVERAGE * np.ptp(along))

    # A stiff curve first, because a supple one bends to meet an outlier at either end.
    for degree in (DEGREE - 1, DEGREE):
        while enough():
            curve = Polynomial.fit(along[kept], across[kept], degree)
            misses = np.where(kept, np.abs(curve(along) - across), 0)
            if misses.max() <= max(OUTLIER_SPREADS * np.median(misses[kept]), LEAST_OUTLIER_MM):
                break
            kept[misses.argmax()] = False
    if not enough():
        return None
    first, last = curve.domain
    roots = curve.deriv(2).roots().astype(complex)
    inflections = [r.real for r in roots if not r.imag and first < r.real < last]
    tilts = np.degrees(np.arctan(curve.deriv()(np.array([first, *sorted(inflections), last]))))
    return float(np.abs(np.diff(tilts)).max())


@dataclass(frozen=True)
class Sweep:
    name: str
    frames: list[int]  # places in the list of samples
    positions_mm: list[float]
    probe_mm: list[float]
    spacing_mm: list[float]

    def angle(self, centres_px: Sequence[float]) -> float | None:
        """From the spine's column in each sample, which is NaN where it was not found."""
        in_frame = np.take(centres_px, self.frames) * self.spacing_mm
        return curvature_deg(self.positions_mm, in_frame + self.probe_mm)


def sweeps(samples: Sequence[Sample]) -> list[Sweep]:
    """The frames that have a `position_mm`, grouped by dataset, subject and `sweep`."""
    found: dict[tuple[Path, str], Sweep] = {}
    for index, sample in enumerate(samples):
        if sample.row is None or (position := sample.number("position_mm")) is None:
            continue
        spacing, probe = sample.spacing_mm, sample.number("lateral_mm")
        if spacing is None:
            raise BadInput(f"{sample.source}: a frame with a position_mm needs a spacing_mm too")
        if probe is None and "lateral_mm" in sample.row.columns:
            raise BadInput(f"{sample.source}: lateral_mm is empty. Give it for every frame.")
        name = "/".join(sample.row.cells.get(c, "") for c in ("subject", "sweep")).strip("/")
        sweep = found.setdefault((sample.row.file, name.casefold()), Sweep(name, [], [], [], []))
        sweep.frames.append(index)
        sweep.positions_mm.append(position)
        sweep.probe_mm.append(probe or 0)
        sweep.spacing_mm.append(spacing)
    return list(found.values())
