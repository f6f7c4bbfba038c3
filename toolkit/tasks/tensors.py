"""Any tensors, by name. The gate limits each one's relative error, as it does any extra output."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ustk.data.dataset import Dataset
from ustk.data.samples import Example
from ustk.data.table import column_name
from ustk.runtimes.errors import BadInput
from ustk.runtimes.resize import Frame, resize
from ustk.runtimes.runner import Tensors
from ustk.tasks.base import Agreement, Result, Task
from ustk.tasks.drawing import caption, heated
from ustk.tasks.metrics import OUTPUT_ERROR, rms

MAX_TENSORS = 64
LEAST_SIDE = 4  # of a tensor that is drawn as a map


def _map(values: NDArray[Any]) -> NDArray[np.float32] | None:
    """A tensor of [1, C, h, w] as one plane: itself, or the size of its channels."""
    if values.ndim != 4 or values.shape[0] != 1 or min(values.shape[2:]) < LEAST_SIDE:
        return None
    planes = np.nan_to_num(values[0], posinf=0, neginf=0)
    return planes[0] if len(planes) == 1 else np.linalg.norm(planes, axis=0)


def _figures(values: NDArray[Any]) -> Result:
    figures = {"min": values.min(), "mean": values.mean(dtype=float), "max": values.max()}
    return {"shape": list(values.shape)} | {
        name: float(f"{value:.7g}") if np.isfinite(value) else None
        for name, value in figures.items()
    }


def _described(name: str, figures: Result) -> str:
    low, high = (np.nan if figures[end] is None else figures[end] for end in ("min", "max"))
    if np.prod(figures["shape"]) == 1:
        return f"{name} {low:.5g}"
    return f"{name} {'x'.join(map(str, figures['shape']))} from {low:.4g} to {high:.4g}"


class TensorTask(Task):
    OUTPUTS = {}
    METRICS = ()
    NAMES = "tensors", None
    key = staticmethod(column_name)

    @classmethod
    def names(cls, model: str, given: Sequence[str], count: int | None) -> list[str]:
        """They become the names of ports and files, and keep their letter case."""
        if not 1 <= (count := count or len(given)) <= MAX_TENSORS:
            raise BadInput(f"{model} has {count} named tensors, and needs 1 to {MAX_TENSORS}")
        names = [re.sub(r"\W+", "_", name, flags=re.ASCII).strip("_") for name in given]
        names = names or ([f"output_{n}" for n in range(count)] if count > 1 else ["output"])
        super().names(model, names, count)
        return [f"{name}_out" if name == "frame" else name for name in names]  # that is the input

    def labelled(self, dataset: Dataset) -> Dataset:
        return dataset.without_masks()

    def arrays(self, outputs: Tensors) -> Tensors:
        return {name: outputs[name] for name in self.recipe["tensors"]}

    def agreement(self, expected: Tensors, actual: Tensors, example: Example) -> Agreement:
        return {}

    def readings(
        self, outputs: Tensors, example: Example, origin: tuple[int, int]
    ) -> dict[str, Any]:
        return {"tensors": {name: _figures(each) for name, each in self.arrays(outputs).items()}}

    def series(self, result: Result) -> dict[str, dict[str, float | None]]:
        return {"means": {name: each["mean"] for name, each in result["tensors"].items()}}

    def findings(self, result: Result, numbers: Sequence[str]) -> list[str]:
        return [_described(*each) for each in result["tensors"].items()]

    def layers(self, outputs: Tensors, frame: Frame) -> dict[str, Image.Image]:
        """The overlay has the first map, and a line for each tensor."""
        arrays, maps = self.arrays(outputs), {}
        for name, values in arrays.items():
            if (plane := _map(values)) is not None:
                maps[f"overlay-{name}"] = heated(frame, plane - plane.min())
        overlay = next(iter(maps.values()), Image.fromarray(frame)).convert("RGB")
        lines = (_described(name, _figures(values)) for name, values in arrays.items())
        caption(overlay, "\n".join(lines), "white", top=True)
        return {"overlay": overlay} | maps

    def difference(self, expected: Tensors, actual: Tensors, frame: Frame) -> Image.Image:
        """White where a map is off by as much as would be gross all over it."""
        assert OUTPUT_ERROR.gross
        gap = np.zeros(frame.shape[:2], np.float32)
        for name, values in self.arrays(expected).items():
            if (plane := _map(abs(actual[name] - values))) is not None:
                gross = OUTPUT_ERROR.gross * rms(values) * np.sqrt(values.shape[1])
                gap = np.fmax(gap, resize(plane, gap.shape) / max(gross, 1e-12))
        return Image.fromarray((255 * gap.clip(0, 1)).astype(np.uint8))
