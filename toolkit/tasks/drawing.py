"""The colours and caption that every overlay shares."""

from PIL import Image, ImageDraw

from ustk.runtimes.runner import Tensors

# Blue and orange stay apart for colour-blind readers.
ACCEPTED, REJECTED = (60, 200, 255), (255, 140, 0)


def colour_of(outputs: Tensors) -> tuple[int, int, int]:
    return ACCEPTED if outputs["accepted"].item() else REJECTED


def caption(picture: Image.Image, text: str, colour: str | tuple[int, int, int], top: bool) -> None:
    ImageDraw.Draw(picture).text(
        (6, 6 if top else picture.height - 6),
        text,
        fill=colour,
        anchor="la" if top else "ld",
        font_size=max(picture.width / 20, 8),
        stroke_width=2,
        stroke_fill="black",
    )


def add_verdict(overlay: Image.Image, outputs: Tensors) -> None:
    verdict = "accepted" if outputs["accepted"].item() else "rejected"
    text = f"{verdict}, uncertainty {outputs['uncertainty'].item():.3g}"
    caption(overlay, text, colour_of(outputs), top=False)
