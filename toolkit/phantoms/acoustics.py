"""B-mode image formation: scatterers, a point-spread function, attenuation and log compression."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter, gaussian_filter1d

SIDE = 256
ROWS, COLUMNS = np.mgrid[:SIDE, :SIDE].astype(float)

Map = NDArray[np.floating]


@dataclass(frozen=True)
class Tissue:
    """What the beam meets. Maps are SIDE x SIDE, and depth grows with the row."""

    echo_db: Map  # backscatter, relative to average tissue
    loss_db: Map  # round-trip attenuation in one pixel, less what depth gain makes up for
    spacing_mm: float
    mask: NDArray[np.bool_] | None = None  # the structure that a model should find
    points: Map | None = None  # or its landmarks as x, y, with NaN for an absent one
    truth: dict[str, float] = field(default_factory=dict)  # more columns of labels.csv
    classes: tuple[int, ...] | None = None  # of a hip: each member's, and the verdict
    one_preset: bool = False  # otherwise each frame gets random scanner settings


def texture(rng: np.random.Generator, axial: float, lateral: float) -> Map:
    """A smooth random field of unit variance, with the given correlation lengths in pixels."""
    down = np.exp(-2 * (np.pi * axial * np.fft.fftfreq(SIDE)) ** 2)
    across = np.exp(-2 * (np.pi * lateral * np.fft.rfftfreq(SIDE)) ** 2)
    # Frequencies that the filter removes need no random numbers.
    response = np.outer(down, across[across > 1e-3])
    spectrum = rng.standard_normal((*response.shape, 2)) @ (1, 1j)
    values = np.fft.irfft2(spectrum * response, (SIDE, SIDE))
    return (values - values.mean()) / values.std()


def scan(tissue: Tissue, rng: np.random.Generator) -> NDArray[np.uint8]:
    """Image the tissue as a cart scanner's linear array would."""

    def setting(low: float, high: float) -> float:
        return (low + high) / 2 if tissue.one_preset else rng.uniform(low, high)

    # Steered beams see past an obstacle's edge, which softens its shadow.
    path_loss = gaussian_filter1d(np.cumsum(tissue.loss_db, axis=0), setting(2, 4), axis=1)
    amplitude = 10 ** ((tissue.echo_db - path_loss) / 20)

    psf = (setting(0.45, 0.7), setting(0.9, 1.7))
    # Compounding averages independent speckle patterns.
    looks = 3 if tissue.one_preset else int(rng.integers(2, 5))
    scatterers = rng.standard_normal((2 * looks, SIDE, SIDE), dtype=np.float32)
    echoes = gaussian_filter(scatterers * amplitude, (0, *psf))
    power = np.mean(echoes**2, axis=0) * 4 * np.pi * psf[0] * psf[1]

    depth = np.linspace(0, 1, SIDE)[:, None]
    side_lobes = gaussian_filter(power, (2, 12)) * 10 ** (setting(-26, -18) / 10)
    noise_db = setting(-34, -24) + 7 * depth  # depth gain amplifies the receiver's noise
    noise = rng.gamma(looks, 1 / looks, (SIDE, SIDE)) * 10 ** (noise_db / 10)
    level_db = 10 * np.log10(power + side_lobes + noise)
    smoothed = gaussian_filter(level_db, (0.7, 1.3))
    level_db += setting(0.3, 0.9) * (smoothed - level_db)  # speckle reduction

    dynamic_range, average_grey = setting(38, 56), setting(0.46, 0.62)
    grey = np.clip(average_grey + level_db / dynamic_range, 0, 1) ** setting(1.3, 1.8)
    return np.rint(255 * grey).astype(np.uint8)
