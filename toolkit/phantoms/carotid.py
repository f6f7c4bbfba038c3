"""A common carotid artery in long axis, with an intima-media layer of known thickness."""

import numpy as np
from scipy.ndimage import map_coordinates
from scipy.special import expit

from ustk.phantoms.acoustics import COLUMNS, ROWS, SIDE, Map, Tissue, texture


def artery(rng: np.random.Generator) -> Tissue:
    """The mask is the far wall, from the lumen's edge to the start of the bright adventitia."""
    spacing = round(rng.uniform(0.095, 0.15), 4)
    across = np.linspace(-1, 1, SIDE)
    bend = rng.normal(0, 13) * across + rng.normal(0, 7) * across**2 + rng.normal(0, 3) * across**3
    lumen = rng.uniform(5, 8) / spacing * (1 + rng.normal(0, 0.07) * across)
    adventitia = rng.uniform(lumen.max() + 30, 205) + bend + 0.4 * texture(rng, 50, 14)[0]
    thickness = np.exp(rng.uniform(np.log(0.42), np.log(1.15))) / spacing
    thickness = thickness * (1 + rng.uniform(0.02, 0.1) * texture(rng, 50, 25)[0])
    intima, near_wall = adventitia - thickness, adventitia - thickness - lumen

    layers = ROWS - bend * np.minimum(ROWS / near_wall.mean(), 1) + 3 * texture(rng, 25, 40)
    echo = _neck(rng, layers)
    if rng.random() < 0.35:  # the jugular vein, whose thin wall has no such layer
        floor = near_wall - thickness - rng.uniform(4, 12)
        roof = floor - rng.uniform(8, 45) * (1 + rng.uniform(-0.9, 0.9) * across)
        vein = expit(ROWS - roof) * expit(floor - ROWS)
        echo += vein * (rng.uniform(-28, -14) - echo) + 9 * _line(roof, 2) + 9 * _line(floor, 2)

    def wall(depth: Map, strength: float) -> Map:
        """Adventitia: brightest at its inner edge, and fading into the tissue beyond."""
        fade = np.exp(-np.maximum(depth, 0) / (rng.uniform(0.8, 2.5) / spacing))
        return fade * (strength + 2.5 * texture(rng, 1.5, 12) - echo)

    facing = -25 * np.abs(np.gradient(adventitia)) ** 1.5  # a tilted wall reflects away
    echo += (adventitia - 2 < ROWS) * wall(ROWS - adventitia, rng.uniform(8, 18) + facing)
    echo += (near_wall > ROWS) * wall(near_wall - thickness - ROWS, rng.uniform(4, 15) + facing)

    media, blood = rng.uniform(-13, -3), rng.uniform(-34, -16)
    clutter = rng.uniform(0, 14) * np.exp(-np.maximum(ROWS - near_wall, 0) / 14)
    in_media = expit((ROWS - near_wall + thickness) * 3) * expit((adventitia - ROWS) * 3)
    in_lumen = expit((ROWS - near_wall) * 3) * expit((intima - ROWS) * 3)
    echo += in_media * (media + 1.5 * texture(rng, 2, 8) - echo)
    echo += in_lumen * (blood + clutter + 1.5 * texture(rng, 1.5, 20) - echo)
    glint = rng.uniform(3, 13) + facing + 2.5 * texture(rng, 50, 14)[0]
    echo += glint.clip(0) * (_line(intima + 1, 1.1) + rng.uniform(0, 0.8) * _line(near_wall, 1.1))

    gain = rng.uniform(-13, 2)  # some scanners show little but the walls
    loss = rng.uniform(0, 0.12) * (1 + 0.5 * texture(rng, 10, 6)) * (adventitia < ROWS)
    loss += rng.uniform(0, 0.02) * texture(rng, 30, 20)
    return Tissue(
        echo + gain,
        loss,
        spacing,
        mask=(intima <= ROWS) & (adventitia > ROWS),
        truth={"imt_mm": np.mean(thickness / np.hypot(1, np.gradient(adventitia))) * spacing},
    )


def _line(row: Map, width: float) -> Map:
    return np.exp(-(((ROWS - row) / width) ** 2))


def _neck(rng: np.random.Generator, depth: Map) -> Map:
    """Muscle, in sheets that run along the contours of `depth`."""
    sheets = rng.uniform(2, 4) * texture(rng, 1.2, 25) + rng.uniform(2, 5) * texture(rng, 9, 60)
    sheets += rng.uniform(5, 11) * (texture(rng, 2, 70) - 0.9).clip(0)
    layered = map_coordinates(sheets, (depth, COLUMNS), order=1, mode="mirror")
    return rng.uniform(-7, -1) + layered + 1.5 * texture(rng, 4, 7) + 6 * np.exp(-ROWS / 12)
