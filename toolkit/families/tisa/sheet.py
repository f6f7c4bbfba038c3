"""One picture of what an aligner did: the frame, each candidate, and the one that it chose."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from ustk.runtimes.manifest import Input, Manifest
from ustk.runtimes.runner import Tensors
from ustk.tasks.drawing import caption, colour_of
from ustk.tasks.registry import TASKS

GAP = 6


def candidate_sheet(
    manifest: Manifest, views: Sequence[Any], pool: Tensors, overlay: Image.Image
) -> Image.Image:
    """A row for each condition and a column for each run, beside the frame and its result."""
    recipe: dict[str, Any] = manifest.recipe
    drawn = (pool.get(name, ()) for name in ("candidates", "more_candidates"))
    pictures = [np.rint(picture[0]).astype(np.uint8) for picture in chain(*drawn)]
    runs, side = recipe["runs"], pool["frame"].shape[-1]
    task = TASKS[manifest.task](Input(shape=(1, 1, side, side)), recipe)
    pitch, rows = side + GAP, len(pictures) // runs
    columns = 1 + runs * bool(rows)
    sheet = Image.new("RGB", (columns * pitch + GAP, max(rows, 2) * pitch + GAP), "#303030")

    frame = Image.fromarray(np.rint(pool["frame"][0, 0]).astype(np.uint8)).convert("RGB")
    result = overlay.resize((side, side))
    for row, (tile, title) in enumerate(
        ((frame, "frame"), (result, "result" if rows else "result, unaligned"))
    ):
        caption(tile, title, "white", top=True)
        sheet.paste(tile, (GAP, GAP + row * pitch))

    stacks = {n: pool[f"candidate_{n}"] for n in task.OUTPUTS if f"candidate_{n}" in pool}
    for index in range(len(pictures)):
        outputs = {name: stack[index, None] for name, stack in stacks.items()}
        row, run = divmod(index, runs)
        model, spread = pool["model_uncertainty"][row], pool["prediction_uncertainty"][row]
        passed = model < recipe["threshold"] and spread < recipe["spread_threshold"]
        picture = np.roll(pictures[index], views[run].shift, axis=(0, 1))
        picture = picture[:, ::-1] if views[run].mirrored else picture
        tile = task.layers(outputs | {"accepted": passed * pool["accepted"]}, picture)["overlay"]
        chosen = index == pool["chosen"].item()
        label = f"condition {recipe['conditions'][row]:g}, run {run + 1}"
        caption(tile, f"chosen: {label}" if chosen else label, "white", top=True)
        if chosen:
            ImageDraw.Draw(tile).rectangle((0, 0, side - 1, side - 1), None, colour_of(pool), 3)
        sheet.paste(tile, (GAP + (run + 1) * pitch, GAP + row * pitch))
    return sheet
