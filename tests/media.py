"""DICOM files, videos and volumes, written as scanners and tools write them."""

import io
from fractions import Fraction
from functools import partial

import av
import imagecodecs
import numpy as np
import SimpleITK
from PIL import Image
from pydicom import Dataset, dcmwrite, uid
from pydicom.dataset import FileMetaDataset
from pydicom.encaps import encapsulate

from ustk.data.frames import open_clip

PATIENT = {
    "PatientName": "Zebulon^Quux",
    "PatientID": "ID-774411",
    "PatientBirthDate": "19310203",
    "InstitutionName": "Saint Xyzzy",
}


def encoder(kind, **options):
    def encode(frame):
        Image.fromarray(frame).save(stream := io.BytesIO(), kind, **options)
        return stream.getvalue()

    return encode


def _lossless_jpeg(frame):
    space = "RGB" if frame.ndim == 3 else "GRAYSCALE"
    options = {"colorspace": space, "outcolorspace": space, "bitspersample": 8 * frame.itemsize}
    return imagecodecs.jpeg8_encode(frame, lossless=True, predictor=1, **options)


ENCODERS = {
    uid.JPEGBaseline8Bit: encoder("JPEG", quality=98),
    uid.JPEG2000Lossless: encoder("JPEG2000", no_jp2=True),
    uid.JPEGLosslessSV1: _lossless_jpeg,
    uid.JPEGLSLossless: imagecodecs.jpegls_encode,
    uid.HTJ2KLossless: partial(imagecodecs.htj2k_encode, reversible=True),
}


def region(x, y, width, height, cm=0.02, cm_x=None, kind=1, shape=1, units=3):
    about = Dataset()
    about.RegionSpatialFormat, about.RegionDataType = shape, kind
    about.RegionLocationMinX0, about.RegionLocationMaxX1 = x, x + width - 1
    about.RegionLocationMinY0, about.RegionLocationMaxY1 = y, y + height - 1
    about.PhysicalUnitsXDirection, about.PhysicalUnitsYDirection = units, 3
    about.PhysicalDeltaX, about.PhysicalDeltaY = cm_x or cm, cm
    return about


def dicom(path, frames, colours="MONOCHROME2", syntax=uid.ExplicitVRLittleEndian, **fields):
    """`streams` or `stored` stand in for the encoded frames. A field of None is left out."""
    streams, stored = fields.pop("streams", None), fields.pop("stored", None)
    fragments = fields.pop("fragments", 1)
    frames, order = np.array(frames), "<" if syntax.is_little_endian else ">"
    file = Dataset()
    file.file_meta = FileMetaDataset()
    file.SOPClassUID = fields.pop("SOPClassUID", uid.UltrasoundMultiFrameImageStorage)
    file.SOPInstanceUID = "1.2.3"
    file.NumberOfFrames, file.Rows, file.Columns = frames.shape[:3]
    file.SamplesPerPixel, file.PhotometricInterpretation = 1 + 2 * (frames.ndim == 4), colours
    file.BitsAllocated = file.BitsStored = 8 * frames.itemsize
    file.PixelRepresentation = file.PlanarConfiguration = 0
    if (palette := fields.pop("palette", None)) is not None:
        for colour, table in zip(("Red", "Green", "Blue"), palette.T, strict=True):
            words = (table.astype(np.uint16) << 8).astype(f"{order}u2").tobytes()
            file.add_new(f"{colour}PaletteColorLookupTableDescriptor", "US", [len(table), 0, 16])
            file.add_new(f"{colour}PaletteColorLookupTableData", "OW", words)
    file.update(PATIENT | fields)
    for name in (name for name, value in fields.items() if value is None):
        delattr(file, name)
    file.HighBit = file.BitsStored - 1
    file.file_meta.TransferSyntaxUID = (
        uid.ExplicitVRLittleEndian if syntax == uid.RLELossless else syntax
    )
    if streams or syntax in ENCODERS:
        streams = streams or [bytes(ENCODERS[syntax](frame)) for frame in frames]
        file.add_new("PixelData", "OB", encapsulate(streams, fragments, has_bot=False))
    else:
        stored = stored or frames.astype(frames.dtype.newbyteorder(order)).tobytes()
        file.add_new("PixelData", "OB" if frames.itemsize == 1 else "OW", stored)
    if syntax == uid.RLELossless:
        file.compress(syntax)
    dcmwrite(path, file, enforce_file_format=True)
    return path


def video(path, frames, codec="mpeg4", pixels="yuv420p", rotation=0, mirror=False, aspect=1):
    with av.open(path, "w") as container:
        stream = container.add_stream(codec, 30)
        (stream.height, stream.width), stream.pix_fmt = frames[0].shape[:2], pixels
        stream.bit_rate = 4_000_000
        stream.codec_context.sample_aspect_ratio = Fraction(aspect)
        if rotation or mirror:
            stream.set_display_rotation(rotation, hflip=mirror)
        for frame in frames:
            layout = "rgb24" if frame.ndim == 3 else "gray"
            container.mux(stream.encode(av.VideoFrame.from_ndarray(frame, layout)))
        container.mux(stream.encode())
    return path


def volume(path, values, spacing=None, compressed=False, vector=False):
    image = SimpleITK.GetImageFromArray(np.array(values), isVector=vector)
    if spacing:
        image.SetSpacing(spacing)
    SimpleITK.WriteImage(image, path, compressed)
    return path


def item(**fields):
    """A sequence of one."""
    (about := Dataset()).update(fields)
    return [about]


def frames_of(path, bits=None, colour=False):
    return np.array(list(open_clip(path, bits, colour=colour).frames()))
