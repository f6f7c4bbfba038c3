"""Breast anatomy: skin, fat, gland, muscle and ribs, with one lesion."""

import numpy as np
from scipy.ndimage import gaussian_filter, map_coordinates
from scipy.special import expit

from ustk.phantoms.acoustics import COLUMNS, ROWS, SIDE, Map, Tissue, texture


def breast(rng: np.random.Generator) -> Tissue:
    """A benign lesion is a smooth oval that lets sound through; a malignant one is neither."""
    malignant = rng.random() < 0.45
    radius = np.exp(rng.uniform(np.log(15), np.log(62)))
    centre = (rng.uniform(22 + radius, 95 + radius), rng.uniform(25 + radius, SIDE - 25 - radius))
    distance = _lesion_distance(rng, centre, radius, malignant)

    # The lesion pushes the layers apart.
    bulge = rng.uniform(0.2, 0.7) * (ROWS - centre[0]) * np.exp(-(distance**2) / 3)
    ripple = rng.uniform(2, 8) * texture(rng, 25, 28) + rng.uniform(0.5, 2) * texture(rng, 6, 8)
    slope = rng.normal(0, 0.1) * (COLUMNS - SIDE / 2)
    depth = ROWS + (ripple + slope - bulge) * np.tanh(ROWS / 45)
    echo, loss = _layers(rng, depth, gland_floor=centre[0] + radius * rng.uniform(0.6, 1.5))

    margin = rng.uniform(1.2, 3.5) if malignant else rng.uniform(0.5, 1.5)
    outside_px = (distance - 1) * radius
    inside = expit(-outside_px / margin)
    cyst = not malignant and rng.random() < 0.2
    interior = rng.uniform(-30, -20) if cyst else rng.uniform(-17, -7)
    interior_echo = interior + rng.uniform(0.8, 2.5) * (texture(rng, 1, 3) + texture(rng, 5, 7))
    opacity = inside * (1 if cyst else rng.uniform(0.8, 1))
    echo = echo * (1 - opacity) + interior_echo * opacity

    rim = np.exp(-(((outside_px - 2 * margin) / (2 * margin)) ** 2))
    facing_beam = np.abs(ROWS - centre[0]) / (
        np.hypot(ROWS - centre[0], COLUMNS - centre[1]) + 1e-6
    )
    echo += rng.uniform(1, 7) * rim * facing_beam**2
    behind_db = rng.uniform(-2, 14) if malignant else rng.uniform(-9, 1)
    refraction = rng.uniform(0, 2) ** 2 * rim * (1 - facing_beam) ** 2 / (radius * margin) ** 0.5
    loss += inside * behind_db / (2 * radius) + refraction
    return Tissue(echo, loss, round(rng.uniform(0.12, 0.2), 4), mask=distance < 1)


def _lesion_distance(
    rng: np.random.Generator, centre: tuple[float, float], radius: float, malignant: bool
) -> Map:
    """Distance from the lesion's centre, scaled to 1 on its outline."""
    flatness = rng.uniform(0.85, 1.25) if malignant else rng.uniform(1, 1.4)
    offset = (COLUMNS - centre[1] + 1j * (ROWS - centre[0])) * np.exp(1j * rng.normal(0, 0.2))
    offset = offset.real / flatness + 1j * offset.imag * flatness
    roughness, decay = (0.18, 0.9) if malignant else (0.24, 1.6)
    angles = np.linspace(-np.pi, np.pi, 361)
    orders = np.arange(2, 16)[:, None]
    lobes = np.cos(orders * angles + rng.uniform(0, 2 * np.pi, orders.shape))
    outline = 1 + np.sum(rng.normal(0, roughness, orders.shape) * lobes / orders**decay, axis=0)
    return np.abs(offset) / (radius * np.interp(np.angle(offset), angles, outline.clip(0.4)))


def _layers(rng: np.random.Generator, depth: Map, gland_floor: float) -> tuple[Map, Map]:
    """Echo and loss of the normal tissue, laid along the contours of `depth`."""

    def grain(axial: float, lateral: float) -> Map:
        return map_coordinates(
            texture(rng, axial, lateral), (depth, COLUMNS), order=1, mode="mirror"
        )

    def strands(axial: float, lateral: float) -> Map:
        """Thin, broken reflectors, bright only where they face the beam."""
        field = grain(axial, lateral)
        down, across = np.gradient(field)
        steepness = np.hypot(down, across) + 1e-6
        line = np.exp(-((field / steepness / 1.2) ** 2))
        return line * (down / steepness) ** 4 * expit(2 * texture(rng, 6, 12))

    skin = rng.uniform(6, 15)
    fat = skin + rng.uniform(10, 60) + 7 * texture(rng, 60, 18)
    gland = max(gland_floor, rng.uniform(90, 190))
    muscle = gland + rng.uniform(30, 90)
    layers: list[tuple[float | Map, Map]] = [
        (skin, rng.uniform(-8, -2) + 1.3 * grain(1, 4) + rng.uniform(10, 18) * strands(6, 18)),
        (fat, rng.uniform(-1, 5) + rng.uniform(1.5, 3.5) * (grain(1.3, 4) + grain(4, 10))),
        (gland, rng.uniform(-7, -1) + rng.uniform(2, 4) * grain(0.9, 9) + 11 * strands(4, 30)),
        (muscle, rng.uniform(-11, -2) + 1.6 * grain(1.2, 7) + 2 * grain(9, 20)),
    ]
    echo = rng.uniform(2, 8) + 3 * grain(0.8, 40)
    fascia = np.zeros_like(depth)
    for top, layer in layers:
        below = expit((depth - top) / 1.5)
        echo = echo * (1 - below) + layer * below
        fascia += np.exp(-(((depth - top) / 1.5) ** 2)) * (rng.uniform(2, 9) + 3 * grain(4, 10))
    echo += fascia + rng.uniform(4, 13) * strands(4, 10) + 1.3 * texture(rng, 20, 25)

    loss = rng.uniform(-0.01, 0.04) + rng.uniform(0, 0.2) * expit((depth - muscle) / 4)
    loss += rng.uniform(0, 0.06) * texture(rng, 8, 4)
    if rng.random() < 0.35:
        rib = np.hypot((depth - muscle - 12) / 22, (COLUMNS - rng.uniform(0, SIDE)) / 45)
        echo += 12 * np.exp(-(((rib - 1) * 8) ** 2)) * (depth < muscle + 8)
        loss += gaussian_filter((rib < 1) * rng.uniform(0.8, 1.8), 2)
    return echo, loss
