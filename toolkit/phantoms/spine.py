"""Transverse frames of a back, alone or as a sweep along a spine of known curvature."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.ndimage import map_coordinates
from scipy.special import expit

from ustk.phantoms.acoustics import COLUMNS, ROWS, SIDE, Map, Tissue, texture

SPACING_MM = 0.36
SWEEP_FRAMES, SWEEP_MM = 40, 400
BETWEEN_VERTEBRAE = 0.15  # the share of frames that show no lamina


def back(rng: np.random.Generator) -> Tissue:
    return _section(rng, rng.uniform(-22, 22), rng.uniform(30, 72))


def sweep(rng: np.random.Generator) -> Iterator[Tissue]:
    """The probe travels in a straight line, while the spine bows to one side and back."""
    angle = rng.uniform(8, 34)
    apex, wavelength = SWEEP_MM * rng.uniform(0.42, 0.58), SWEEP_MM * rng.uniform(1.05, 1.25)
    # The steepest slopes, at the two inflections, each make half the angle.
    amplitude = rng.choice((-1, 1)) * np.tan(np.radians(angle / 2)) * wavelength / (2 * np.pi)
    depths = rng.uniform(32, 46), rng.uniform(52, 70)
    for position in np.linspace(0, SWEEP_MM, SWEEP_FRAMES):
        offset = amplitude * np.cos(2 * np.pi * (position - apex) / wavelength)
        tissue = _section(rng, offset, float(np.interp(position, (0, SWEEP_MM), depths)))
        yield replace(tissue, truth={"position_mm": position, "curvature_deg": angle})


def _section(rng: np.random.Generator, offset_mm: float, depth_mm: float) -> Tissue:
    centre = complex((SIDE - 1) / 2 + offset_mm / SPACING_MM, depth_mm / SPACING_MM)
    turn = np.exp(1j * rng.normal(0, 0.09)) / SPACING_MM
    local = (COLUMNS + 1j * ROWS - centre) / turn  # millimetres, from the middle of the laminae
    side, down = local.real, local.imag

    echo = _muscle(rng, side, depth_mm)
    loss = rng.uniform(0.01, 0.04) + rng.uniform(0, 0.04) * texture(rng, 10, 5)
    loss += rng.uniform(0.05, 0.25) * expit((down - 8) / 2)  # little returns from behind the spine

    def reflector(middle: float, half_width: float, top: Map, level_db: float) -> None:
        """A surface, and a shadow that is as deep as the surface is bright."""
        within = expit((half_width - np.abs(side - middle)) * 2.5)
        surface = within * np.exp(-(((down - top) / rng.uniform(0.7, 1.2)) ** 2))
        echo[:] += surface * (level_db + 2 * texture(rng, 8, 4) - echo)
        loss[:] += within * np.exp(-((down - top - 2.2) ** 2)) * level_db * rng.uniform(0.05, 0.2)

    gap, length = rng.uniform(3.5, 6), rng.uniform(8, 12)
    middle, ends = gap + length / 2, (gap + length, gap)
    arch = 0.04 * (np.abs(side) - middle) ** 2 - 0.04 * (length / 2) ** 2
    visible = rng.random() > BETWEEN_VERTEBRAE
    for sign in (-1, 1):
        # Between two vertebrae the ligament lies in the lamina's place, and reflects less.
        level_db = rng.uniform(12, 18) if visible else rng.uniform(1, 7)
        reflector(sign * middle, length / 2, arch, level_db)
        if rng.random() < 0.6:  # a transverse process or a rib, which looks much like a lamina
            reach, half = ends[0] + rng.uniform(9, 15), rng.uniform(3, 7)
            top = rng.uniform(-5, 9) + 0.05 * (sign * side - reach) ** 2
            reflector(sign * reach, half, top, rng.uniform(3, 14))
    tip = -rng.uniform(14, 26) + 0.25 * side**2
    reflector(0, gap * rng.uniform(0.5, 0.8), tip, rng.uniform(6, 14))  # the spinous process

    points = centre + turn * np.array([-ends[0], -ends[1], ends[1], ends[0]])
    xy = np.stack([points.real, points.imag], axis=1)
    # Nobody turns a knob during a sweep, and TISA's detector knows one scanner alone.
    xy = xy if visible else np.full_like(xy, np.nan)
    return Tissue(echo, loss, SPACING_MM, points=xy, one_preset=True)


def _muscle(rng: np.random.Generator, side: Map, depth_mm: float) -> Map:
    """Skin, fat and the erector spinae, whose fascia dips towards the midline."""
    dip = rng.uniform(2, 9) * np.exp(-((side / 9) ** 2)) + 2.5 * texture(rng, 30, 30)
    depth = ROWS - dip * np.tanh(ROWS / 25)
    grain = rng.uniform(1.5, 3) * texture(rng, 1, 4) + rng.uniform(1, 2.5) * texture(rng, 5, 8)
    grain += rng.uniform(4, 8) * (texture(rng, 1.5, 9) - 1.1).clip(0)
    echo = rng.uniform(-7, -3) + map_coordinates(grain, (depth, COLUMNS), order=1, mode="mirror")
    fascia = rng.uniform(0.2, 0.4) * depth_mm / SPACING_MM
    echo += np.exp(-(((depth - fascia) / 1.8) ** 2)) * (rng.uniform(6, 13) + 2 * texture(rng, 9, 9))
    return echo + rng.uniform(7, 13) * expit(rng.uniform(3, 7) - ROWS)
