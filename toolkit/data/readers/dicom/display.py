"""From a DICOM frame's stored values to the greys or colours that a viewer shows."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydicom.pixels.processing import apply_color_lut, apply_modality_lut, convert_color_space

from ustk.data.readers.dicom.codecs import Pixels
from ustk.data.readers.dicom.file import File
from ustk.data.readers.greys import NEAR_GREY, Depth, shown, top_byte
from ustk.runtimes.errors import BadInput
from ustk.runtimes.resize import Frame

PARTIAL_ZERO, PARTIAL_RANGE = (16, 128, 128), (219, 224, 224)


def _is_ybr(colours: NDArray[np.uint8], said: str) -> bool:
    """Most of a scanner's screen is grey, which shows a header that is wrong."""
    some = colours[::4, ::4].astype(int)
    as_ybr = (np.abs(some[..., 1:] - 128).max(axis=2) <= NEAR_GREY).mean()
    as_rgb = (np.ptp(some, axis=2) <= NEAR_GREY).mean()
    if abs(as_ybr - as_rgb) > 0.5:
        return bool(as_ybr > as_rgb)
    return said.startswith(("YBR_FULL", "YBR_PARTIAL"))


def _as_rgb(colours: NDArray[np.uint8], said: str) -> Frame:
    if not _is_ybr(colours, said):
        return colours
    if said.startswith("YBR_PARTIAL"):
        full = (colours - np.array(PARTIAL_ZERO)) * 255 / PARTIAL_RANGE + (0, 128, 128)
        colours = np.rint(full.clip(0, 255)).astype(np.uint8)
    return convert_color_space(colours, "YBR_FULL", "RGB")


class Display:
    def __init__(self, file: File, bits: int | None, colour: bool) -> None:
        self._colour = colour
        self._file, self._header, self._depth = file, file.header, Depth(file.path, bits)
        self._tables: dict[int, Frame | None] = {}

    def frame(self, pixels: Pixels) -> Frame:
        values, bits, colours = pixels
        # A stream may be wider than the values in it. A header that says 8 of more is wrong.
        if self._header.BitsStored > 8 or values.itemsize == 1:
            bits = min(bits, self._header.BitsStored)
        values = values & (2**bits - 1)  # the rest may hold an overlay
        if values.ndim == 3:
            return shown(_as_rgb(self._depth.to_8_bits(values, bits), colours), self._colour)
        if colours == "PALETTE COLOR":
            return self._palette[values]
        if not colours.startswith(("MONOCHROME", "RGB", "YBR")):
            raise BadInput(f"{self._file.path} has colours of a kind that ustk does not read")
        if bits not in self._tables:
            self._tables[bits] = self._table(bits)
        table = self._tables[bits]
        grey = self._depth.to_8_bits(values, bits) if table is None else table[values]
        return 255 - grey if colours == "MONOCHROME1" else grey

    @cached_property
    def _palette(self) -> Frame:
        """The grey or colour of every stored value."""
        header = self._header[:]
        header.file_meta = self._header.file_meta
        if self._file.big_endian:
            # pydicom reads a table's words as little-endian, whatever the file's order.
            for colour in ("Red", "Green", "Blue"):
                if table := header.get(name := f"{colour}PaletteColorLookupTableData"):
                    header.add_new(name, "OW", np.frombuffer(table, np.uint16).byteswap().tobytes())
        colours = apply_color_lut(np.arange(2**header.BitsAllocated), header)[None, :, :3]
        return shown(top_byte(colours, 16 if colours.max() > 255 else 8), self._colour)[0]

    def _table(self, bits: int) -> Frame | None:
        """The grey of every stored value, if the file has a VOI table or a window."""
        header, stored = self._header, np.arange(2**bits)
        if signed := header.get("PixelRepresentation"):
            stored[2 ** (bits - 1) :] -= 2**bits
        levels = None
        if bits > 8 or header.BitsStored <= 8:  # an 8-bit copy has been through them already
            levels = self._voi(stored, linear=bool(bits > 8 or signed))
        if levels is None and signed:
            raise BadInput(
                f"{self._file.path} has signed pixels and no window, so its scale is ambiguous"
            )
        return None if levels is None else np.rint(255 * levels.clip(0, 1)).astype(np.uint8)

    def _voi(self, stored: NDArray[Any], *, linear: bool) -> NDArray[Any] | None:
        """From 0 to 1. 8 bits are display greys already, whatever linear window is left on them."""
        header = self._header
        if tables := header.get("VOILUTSequence"):
            (count, first, depth), entries = tables[0].LUTDescriptor, tables[0].LUTData
            if isinstance(entries, bytes):
                word = ">u2" if self._file.big_endian else "<u2"
                entries = np.frombuffer(entries, "u1" if len(entries) == count else word)
            places = np.rint(apply_modality_lut(stored, header)).astype(int) - first
            return np.take(entries, places, mode="clip") / (2**depth - 1)
        centre, width = header.get("WindowCenter"), header.get("WindowWidth")
        if centre is None or width is None:
            return None
        centre, width = (float(np.ravel(value)[0]) for value in (centre, width))
        function = header.get("VOILUTFunction")
        if function not in ("SIGMOID", "LINEAR_EXACT"):
            centre, width = centre - 0.5, width - 1
        if width <= 0 or not (linear or function == "SIGMOID"):
            return None
        offsets = (apply_modality_lut(stored, header) - centre) / width
        return (1 + np.tanh(2 * offsets)) / 2 if function == "SIGMOID" else offsets + 0.5
