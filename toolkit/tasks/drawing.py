"""The colours and caption that every overlay shares."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from ustk.runtimes.resize import Frame, resize
from ustk.runtimes.runner import Tensors

# Blue and orange stay apart for colour-blind readers.
ACCEPTED, REJECTED = (60, 200, 255), (255, 140, 0)
HEAT_OPACITY = 0.6


def colour_of(outputs: Tensors) -> tuple[int, int, int]:
    return ACCEPTED if outputs["accepted"].item() else REJECTED


def caption(
    picture: Image.Image, text: str, colour: str | tuple[int, int, int], top: bool, line: int = 0
) -> None:
    size = max(picture.width / 20, 8)
    ImageDraw.Draw(picture).text(
        (6, 6 + 1.2 * size * line if top else picture.height - 6),
        text,
        fill=colour,
        anchor="la" if top else "ld",
        font_size=size,
        stroke_width=2,
        stroke_fill="black",
    )


def outline(overlay: Image.Image, mask: Image.Image, colour: tuple[int, int, int]) -> None:
    """A faint tint inside the mask, and a line around it."""
    edge = ImageChops.difference(mask, mask.filter(ImageFilter.BoxBlur(1)))
    overlay.paste(colour, mask=mask.point(lambda inside: inside // 7))
    overlay.paste(colour, mask=edge.point(lambda grey: 255 * (grey > 0)))


def heated(frame: Frame, heat: NDArray[np.float32]) -> Image.Image:
    """The frame under a map of zero and above, which is scaled to its own peak."""
    share = np.nan_to_num(resize(heat, frame.shape[:2]) / max(heat.max(), 1e-12))
    picture = Image.fromarray(frame).convert("RGB")
    picture.paste(REJECTED, mask=Image.fromarray((255 * HEAT_OPACITY * share).astype(np.uint8)))
    return picture


def add_verdict(overlay: Image.Image, outputs: Tensors) -> None:
    verdict = "accepted" if outputs["accepted"].item() else "rejected"
    text = f"{verdict}, uncertainty {outputs['uncertainty'].item():.3g}"
    caption(overlay, text, colour_of(outputs), top=False)
