"""One scanner's crop and resize, as stages around a model's own."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from ustk.data.region import Region
from ustk.export.pipeline import Pipeline, Stage
from ustk.families.layers import Resize
from ustk.families.segmenter.decode import class_numbers
from ustk.runtimes.manifest import Input
from ustk.tasks.multiclass import TIE
from ustk.tasks.registry import TASKS

NATIVE = "region"  # a stage that reads this gets the crop before it is resized

Shape = tuple[int, int]  # height, width


class Crop(nn.Module):
    def __init__(self, roi: Region, shape: Shape, *, keep_native: bool) -> None:
        super().__init__()
        self.slices = roi.slices
        self.keep_native = keep_native
        self.shape = (roi.height, roi.width)
        self.resize = Resize(self.shape, shape)

    def forward(self, frame: Tensor) -> Tensor | tuple[Tensor, Tensor]:
        # Core ML cannot convert a slice that takes everything.
        whole = frame.shape[2:] == self.shape
        region = frame if whole else frame[:, :, self.slices[0], self.slices[1]]
        # A graph cannot return its own input, which a crop of the whole frame is.
        return (self.resize(region), region.relu()) if self.keep_native else self.resize(region)


class PlaceMap(Resize):
    """Into the region, with zeros around it."""

    def __init__(self, shape: Shape, roi: Region, width: int, height: int) -> None:
        super().__init__(shape, (roi.height, roi.width))
        self.down = nn.Buffer(pad(self.down, (0, 0, roi.y, height - roi.y - roi.height)))
        self.across = nn.Buffer(pad(self.across, (roi.x, width - roi.x - roi.width)))


class PlaceMask(PlaceMap):
    def forward(self, x: Tensor) -> Tensor:
        # Just above a half, so that a pixel midway between two never turns on a rounding error.
        return (super().forward(x) > 0.5001).float()


class PlaceClasses(PlaceMap):
    """Each pixel takes the class that has most of it, as `classes_at` does on the host."""

    def __init__(self, classes: int, shape: Shape, roi: Region, width: int, height: int) -> None:
        super().__init__(shape, roi, width, height)
        self.numbers = nn.Buffer(torch.arange(1.0, classes).view(1, -1, 1, 1))

    def forward(self, x: Tensor) -> Tensor:
        shares = super().forward(((x - self.numbers).abs() < 0.5).float())
        background = 1 - shares.sum(1, keepdim=True)
        return class_numbers(shares - TIE * self.numbers - background)


class PlacePoints(nn.Module):
    def __init__(self, shape: Shape, roi: Region) -> None:
        super().__init__()
        scale = np.divide(roi[2:], shape[::-1])
        self.scale = nn.Buffer(torch.tensor(scale).float())
        self.shift = nn.Buffer(torch.tensor((scale - 1) / 2 + roi[:2]).float())

    def forward(self, points: Tensor, present: Tensor) -> Tensor:
        return (points * self.scale + self.shift) * present[..., None]


def framed(
    pipeline: Pipeline, frame_size: tuple[int, int], roi: Region | None, maps: Mapping[str, int]
) -> Pipeline:
    """A model that takes the scanner's frame as it is, and answers in that frame's pixels.

    `maps` has the side of each output that is a map of the frame, besides its task's.
    """
    width, height = frame_size
    roi = roi or Region(0, 0, width, height)
    channels, shape = pipeline.input.shape[1], pipeline.input.shape[2:]
    native = any(NATIVE in stage.inputs for stage in pipeline.stages)
    cropped = ("frame", NATIVE) if native else ("frame",)
    crop = Stage(
        "crop", Crop(roi, shape, keep_native=native), ("frame",), cropped, always_fp32=True
    )
    box = shape, roi, width, height
    classes = len(pipeline.recipe.get("classes", ()))
    placers: dict[str, tuple[nn.Module, tuple[str, ...]]] = {
        "mask": (PlaceClasses(classes, *box) if classes else PlaceMask(*box), ()),
        "points": (PlacePoints(shape, roi), ("present",)),
        **{name: (PlaceMap((side, side), roi, width, height), ()) for name, side in maps.items()},
    }
    own = {*TASKS[pipeline.task].OUTPUTS, *maps}  # and not a user's tensor of the same name
    places = (
        Stage(f"place_{name}", module, (name, *more), (name,), always_fp32=True)
        for name, (module, more) in placers.items()
        if name in pipeline.outputs and name in own
    )
    frame = Input(shape=(1, channels, height, width), resize="none")
    return replace(pipeline, input=frame, stages=(crop, *pipeline.stages, *places))
