"""The C API's results in a frame's own terms, against those of `ustk run`."""

import ctypes
import math
from ctypes import POINTER, byref, c_double, c_size_t

import echoes
import numpy as np
import programs
import pytest
from conftest import loadable
from hypothesis import example, given
from hypothesis import strategies as st


class Measurement(ctypes.Structure):
    _fields_ = (("name", ctypes.c_char_p), ("value", c_double))


class Model:
    def __init__(self, task, folder):
        self.pipeline, self.handle = echoes.pipeline(task), ctypes.c_void_p()
        self.library = ctypes.CDLL(programs.BUILDS / "release/libustk.so")
        loadable(self.pipeline, "onnx", folder)
        assert self.library.ustk_load(bytes(folder), None, 1, byref(self.handle)) == 0

    def run(self, frame):
        sides = map(c_size_t, (*frame.shape[::-1], frame.shape[1]))
        return self.library.ustk_run(self.handle, frame.tobytes(), *sides)

    def mask(self, height, width, spare=3):
        rows = np.full((height, width + spare), 200, np.uint8)
        sides = map(c_size_t, (width, height, width + spare))
        if self.library.ustk_mask(self.handle, ctypes.c_void_p(rows.ctypes.data), *sides):
            return None
        assert (rows[:, width:] == 200).all()
        return rows[:, :width].tobytes()

    def points(self):
        if self.library.ustk_points(self.handle, tensor := (c_size_t * 4)()):
            return None
        assert np.frombuffer(ctypes.string_at(tensor[2], 16), np.int64).tolist() == [4, 2]
        values = np.frombuffer(ctypes.string_at(tensor[0], 4 * tensor[1]), np.float32)
        return [point[~np.isnan(point)].tolist() for point in values.reshape(-1, 2)]

    def measurements(self, *sizes):
        first, count = POINTER(Measurement)(), c_size_t()
        sizes = (c_double(size or 0) for size in sizes)
        if self.library.ustk_measure(self.handle, *sizes, byref(first), byref(count)):
            return None
        return {m.name.decode(): m.value for m in first[: count.value] if not math.isnan(m.value)}


@pytest.fixture(scope="module", params=echoes.RECIPES)
def model(request, tmp_path_factory):
    made = Model(request.param, tmp_path_factory.mktemp("echo") / "bundle")
    yield made
    made.library.ustk_free(made.handle)


SIDES, SIZES = st.integers(1, 500), st.floats(0.01, 2)


@given(
    st.integers(0, 999), st.tuples(SIDES, SIDES), st.just((None, None)) | st.tuples(SIZES, SIZES)
)
@example(0, echoes.SHAPE, (0.1, 0.1))
@example(1, (96, 160), (5, 50))
@example(2, (24, 40), (0.1, 0.1))  # where classes tie
def test_they_are_pythons(model, seed, shape, sizes):
    frame = echoes.scene(seed, shape, rejected=seed % 7 == 6)
    assert model.run(frame) == 0
    found = {"mask": model.mask(*shape), "points": model.points()}
    found["measurements"] = model.measurements(*sizes)
    echoes.require_pythons(found, model.pipeline, frame, *sizes)
    assert (found["mask"] is None) != (found["points"] is None)


def test_none_is_left_by_a_failed_frame_or_given_for_a_bad_size(model):
    assert model.run(echoes.scene(0, (50, 60))) == 0
    for sizes in ((-1, -1), (0.1, 0), (math.nan, 0.1), (math.inf, 0.1)):
        assert model.measurements(*sizes) is None
    assert model.mask(50, 60, spare=-1) is None
    assert model.run(np.zeros((0, 0), np.uint8)) == 2
    assert [model.mask(50, 60), model.points(), model.measurements(1, 1)] == [None] * 3
