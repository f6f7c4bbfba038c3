"""The part of a frame that holds the scan."""

import re
from pathlib import Path
from typing import NamedTuple

from typing_extensions import Self

from ustk.runtimes.errors import BadInput
from ustk.runtimes.resize import Frame


class Region(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @classmethod
    def parse(cls, text: str) -> Self:
        if not re.fullmatch(r"(\d+,){2}0*[1-9]\d*,0*[1-9]\d*", text.replace(" ", "")):
            raise BadInput(f"--roi is {text!r}, but must be X,Y,W,H in pixels, like 40,20,512,400")
        return cls(*map(int, text.replace(" ", "").split(",")))

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.y, self.y + self.height), slice(self.x, self.x + self.width)

    @property
    def area(self) -> int:
        return self.width * self.height

    def overlap(self, other: "Region") -> int:
        """The area that the two share."""
        across = min(self.x + self.width, other.x + other.width) - max(self.x, other.x)
        down = min(self.y + self.height, other.y + other.height) - max(self.y, other.y)
        return max(across, 0) * max(down, 0)

    def grown(self, margin: int) -> "Region":
        x, y, width, height = self
        return Region(x - margin, y - margin, width + 2 * margin, height + 2 * margin)

    def is_inside(self, width: int, height: int) -> bool:
        return self.x + self.width <= width and self.y + self.height <= height

    def crop(self, frame: Frame, path: Path) -> Frame:
        height, width = frame.shape[:2]
        if not self.is_inside(width, height):
            box = ",".join(map(str, self))
            raise BadInput(f"{path} is {width}x{height}, and the region {box} is not inside it")
        return frame[self.slices]
