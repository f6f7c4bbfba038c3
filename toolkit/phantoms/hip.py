"""Coronal frames of an infant's hip, head end to the left, whose anatomy sets the five scores."""

import numpy as np
from scipy.ndimage import gaussian_filter, map_coordinates
from scipy.signal import lfilter
from scipy.special import expit

from ustk.data.classes import MEMBERS, STANDARD_FROM
from ustk.phantoms.acoustics import COLUMNS, ROWS, SIDE, Map, Tissue, texture

SPACING_MM = 0.15
FULL_MARKS = 0.7  # each member's chance of them, before the verdict is balanced
# The ilium's slope in degrees, by its score. Nothing is drawn in between, where no rule could tell.
ILIUM_SLOPES = {2: (0, 5), 1: (12, 20), 0: (28, 45)}


def draw_scores(rng: np.random.Generator) -> dict[str, int]:
    """Half of all draws are standard."""
    standard = rng.random() < 0.5
    while True:
        scores = {
            member: points[-1] if rng.random() < FULL_MARKS else int(rng.choice(points[:-1]))
            for member, points in MEMBERS.items()
        }
        if (sum(scores.values()) >= STANDARD_FROM) == standard:
            return scores


class Scene:
    """Places are complex, in radii of the femoral head from its centre, and depth is imaginary."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng, self.radius = rng, rng.uniform(38, 58)
        self.centre = complex(self.radius * rng.uniform(2.2, 3.0), rng.uniform(92, 140))
        self.place = (COLUMNS + 1j * ROWS - self.centre) / self.radius
        self.echo = rng.uniform(-17, -9) + 2.5 * texture(rng, 4, 9)
        self.loss = np.full((SIDE, SIDE), rng.uniform(0.02, 0.08))
        self.grain = texture(rng, 3, 4)
        self.glint = rng.uniform(0.5, 2.5) * texture(
            rng, 12, 12
        )  # a surface faces the beam unevenly

    def near(self, place: complex, spread: float = 0.07) -> complex:
        return place + complex(*self.rng.normal(0, spread, 2))

    def fill(self, where: Map, level_db: Map | float) -> None:
        self.echo += where * (level_db - self.echo)

    def patch(self, centre: complex, wide: float, tall: float, turn: float = 0) -> Map:
        local = (self.place - centre) * np.exp(-1j * turn)
        return expit(9 * (1 + 0.1 * self.grain - np.hypot(local.real / wide, local.imag / tall)))

    def stroke(self, knots: tuple[complex, complex, complex], width: float) -> Map:
        """A quadratic Bezier curve, whose crest is 1."""
        t = np.linspace(0, 1, 400)
        path = (1 - t) ** 2 * knots[0] + 2 * t * (1 - t) * knots[1] + t**2 * knots[2]
        pixels, lengths = self.centre + self.radius * path, self.radius * np.abs(np.gradient(path))
        ink = np.histogram2d(pixels.imag, pixels.real, SIDE, [(0, SIDE)] * 2, weights=lengths)[0]
        return (gaussian_filter(ink, width) * width * 3.2).clip(0, 1)

    def band(self, knots: tuple[complex, complex, complex], width: float, level_db: float) -> Map:
        line = self.stroke(knots, width * self.rng.uniform(0.75, 1.3))
        self.fill(line, level_db + 2 * self.grain + self.glint)
        return line

    def bone(self, knots: tuple[complex, complex, complex], level_db: float) -> None:
        """A bright surface, whose echo rings on for a while before its shadow."""
        ringing = self.rng.uniform(0.8, 0.96)
        tail = lfilter([1 - ringing], [1, -ringing], self.stroke(knots, 3), axis=0)
        self.fill((tail * self.rng.uniform(0, 0.22) / (1 - ringing)).clip(0, 0.8), level_db - 4)
        line = self.band(knots, 2.4, level_db)
        beneath = lfilter(
            [1 - ringing], [1, -ringing], np.pad(line, ((5, 0), (0, 0)))[:SIDE], axis=0
        )
        self.loss += beneath * self.rng.uniform(14, 30) / (beneath.sum(0) + 3)


def joint(rng: np.random.Generator) -> Tissue:
    scores, scene = draw_scores(rng), Scene(rng)
    rim = scene.near(-1.27 + 0.22j, 0.09)
    # With no gross configuration, the femur's border or the socket's roof is out of the plane.
    lacks = (
        ()
        if scores["gross"]
        else [("border",), ("border",), ("roof",), ("border", "roof")][rng.integers(4)]
    )
    _muscles(scene, rim)
    _femoral_head(scene, bool(scores["femoral_head"]))
    _labrum(scene, rim, bool(scores["labrum"]))
    _ilium(scene, rim, scores["ilium"])
    limb = scene.near(-0.68 + 1.05j)
    if "roof" not in lacks:
        scene.bone(
            (rim, scene.near(rim + 0.22 + 0.3j, 0.05), limb - 0.1 - 0.15j), rng.uniform(4, 14)
        )
    _triradiate(scene, limb, scores["triradiate"])
    _femur(scene, "border" not in lacks)

    classes = [MEMBERS[member].index(points) for member, points in scores.items()]
    verdict = int(sum(scores.values()) >= STANDARD_FROM)
    return Tissue(
        scene.echo, scene.loss, SPACING_MM, truth=dict(scores), classes=(*classes, verdict)
    )


def _muscles(scene: Scene, rim: complex) -> None:
    """The glutei, whose fibres arch over the joint from the ilium."""
    rng, across = scene.rng, scene.place.real
    floor = rim.imag - (rim.imag + rng.uniform(1, 1.2)) * expit(3.5 * (across + 0.95))
    floor_px = scene.centre.imag + scene.radius * floor
    arch = gaussian_filter(floor_px - floor_px.mean(), (0, rng.uniform(15, 40)))
    depth = ROWS - arch * rng.uniform(0.4, 1) * np.tanh(ROWS / 70) + 1.5 * texture(rng, 25, 25)
    fibres = rng.uniform(2, 5) * texture(rng, 1.2, rng.uniform(8, 25))
    fibres += rng.uniform(4, 11) * (texture(rng, 1.5, 45) - 0.7).clip(0, 1.3)
    muscle = map_coordinates(fibres, (depth, COLUMNS), order=1, mode="mirror")
    skin = rng.uniform(0, 10) * expit((rng.uniform(4, 30) - ROWS) / 3)
    scene.fill(expit((floor_px - ROWS) / 4), rng.uniform(-12, -2) + muscle + skin)


def _femoral_head(scene: Scene, seen: bool) -> None:
    """Dark cartilage with bright specks, in its capsule. Off its middle, haze fills it."""
    rng, head = scene.rng, scene.patch(0, 1.02, 1.0)
    if not seen:
        haze = rng.uniform(2, 4) * texture(rng, 1.5, 14) - rng.uniform(0, 7) * scene.place.imag
        scene.fill(head, rng.uniform(-11, -3) + haze)
        return
    specks = rng.uniform(7, 13) * (texture(rng, 1, 2) - 0.9).clip(0, 1.3)
    scene.fill(head, rng.uniform(-22, -12) + specks * scene.patch(0.1j, 0.85, 0.8))
    scene.band(
        (scene.near(-0.6 - 0.85j), scene.near(-1.3j), scene.near(0.55 - 0.9j)),
        1.8,
        rng.uniform(-4, 6),
    )
    scene.band(
        (scene.near(-0.45 + 1j), scene.near(0.2 + 1.35j), scene.near(0.75 + 0.85j)),
        3,
        rng.uniform(-7, 8),
    )
    if rng.random() < 0.2:  # an ossific nucleus
        scene.fill(scene.patch(scene.near(0.1j), 0.16, 0.1), rng.uniform(2, 10))


def _labrum(scene: Scene, rim: complex, seen: bool) -> None:
    """A bright wedge on the perichondrium, beside the dark cartilage of the roof."""
    rng, wedge = scene.rng, scene.near(-0.84 - 0.52j, 0.05)
    scene.fill(scene.patch((rim + wedge) / 2 + 0.2, 0.3, 0.2, -1), rng.uniform(-20, -13))
    if seen:
        scene.band((rim - 0.15 - 0.1j, wedge - 0.2, scene.near(-0.35 - 1j)), 2, rng.uniform(-1, 8))
        level = rng.uniform(3, 12) + 1.5 * scene.grain
        scene.fill(scene.patch(wedge, rng.uniform(0.2, 0.3), rng.uniform(0.1, 0.15), -0.9), level)


def _ilium(scene: Scene, rim: complex, score: int) -> None:
    rng = scene.rng
    slope = np.radians(rng.uniform(*ILIUM_SLOPES[score])) * (-1 if rng.random() < 0.3 else 1)
    away = -np.exp(-1j * slope)  # mostly it falls away from the probe
    bow = rng.normal(0, 0.015 if score == 2 else 0.06) * 1j
    beneath = ((scene.place - rim) / away).imag < 0
    scene.fill(beneath * expit(8 * (rim - scene.place).real), -16)
    scene.bone((rim + 2.4 * away, rim + 0.7 * away + bow, rim), rng.uniform(7 + 2 * score, 19))


def _triradiate(scene: Scene, limb: complex, score: int) -> None:
    """A gap that sound passes, between the ilium's lower limb and the ischium: a point for each."""
    rng, ischium = scene.rng, scene.near(0.3 + 1.62j)
    has_limb, has_ischium = rng.permutation([score > 0, score > 1])
    if has_limb:
        scene.fill(scene.patch(limb, rng.uniform(0.12, 0.2), 0.1, 0.8), rng.uniform(9, 18))
    if has_ischium:
        scene.bone(
            (ischium - 0.33 + 0.1j, ischium - 0.2j, ischium + 0.33 + 0.08j), rng.uniform(9, 19)
        )
    if score == 2:
        behind = scene.patch(scene.near(-0.35 + 1.85j), 0.4, 0.4)
        scene.fill(behind, rng.uniform(-10, 3) + 3 * texture(rng, 1.5, 5))


def _femur(scene: Scene, has_border: bool) -> None:
    """The dark trochanter, and beneath it the border where the neck turns to bone."""
    rng = scene.rng
    scene.fill(scene.patch(scene.near(1.45 - 0.85j), 0.7, 0.4) * rng.uniform(0.3, 1), -19)
    if has_border:
        knots = (
            scene.near(1 + 0.05j, 0.1),
            scene.near(1.05 - 1j, 0.12),
            scene.near(2.9 - 0.85j, 0.2),
        )
        scene.bone(knots, rng.uniform(5, 15))
    else:
        scene.loss += rng.uniform(0, 0.25) * scene.patch(1.7, 0.8, 0.8)
