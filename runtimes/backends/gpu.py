"""The little of CUDA that TensorRT needs: a stream, float32 buffers and graphs."""

import ctypes
import math
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ustk.runtimes.errors import Unavailable


def cudart() -> Any:
    return import_module("cuda.bindings.runtime")


def call(function: str, *arguments: Any) -> Any:
    """Call the CUDA runtime, each of whose functions returns a status and at most one result."""
    status, *results = getattr(cudart(), function)(*arguments)
    if status != 0:
        raise Unavailable(f"CUDA's {function} failed with {status.name}")
    return results[0] if results else None


class Gpu:
    """One GPU, and a stream on it. Work is queued while it is `current`."""

    def __init__(self, index: int) -> None:
        self._index = index
        properties = call("cudaGetDeviceProperties", index)
        self.name = f"{properties.name.decode()} (sm_{properties.major}{properties.minor})"
        with self.current():
            # The caller's own work, on the default stream, neither waits for it nor holds it up.
            self.stream = call("cudaStreamCreateWithFlags", cudart().cudaStreamNonBlocking)
        weakref.finalize(self, cudart().cudaStreamDestroy, self.stream)
        self.waits = 0  # so what was queued at a lower count is done

    @contextmanager
    def current(self) -> Iterator[None]:
        """CUDA's current device belongs to the calling thread, which gets its own back."""
        callers = call("cudaGetDevice")
        call("cudaSetDevice", self._index)
        try:
            yield
        finally:
            call("cudaSetDevice", callers)

    def copy(self, target: int, source: int, size: int) -> None:
        """Queue a copy. CUDA tells from each address whether it is the host's or the GPU's."""
        kind = cudart().cudaMemcpyKind.cudaMemcpyDefault
        call("cudaMemcpyAsync", target, source, size, kind, self.stream)

    def wait(self) -> None:
        with self.current():
            call("cudaStreamSynchronize", self.stream)
        self.waits += 1


class CudaGraph:
    """Kernels that were recorded once, with their addresses, and are launched as one."""

    def __init__(self, gpu: Gpu, graph: Any) -> None:
        self._gpu = gpu
        try:
            self._executable = call("cudaGraphInstantiate", graph, 0)
        finally:
            call("cudaGraphDestroy", graph)
        weakref.finalize(self, cudart().cudaGraphExecDestroy, self._executable)

    def launch(self) -> None:
        call("cudaGraphLaunch", self._executable, self._gpu.stream)


def captured(gpu: Gpu, enqueue: Callable[[], bool]) -> CudaGraph | None:
    """What `enqueue` queues, unless it does something that a graph cannot hold."""
    mode = cudart().cudaStreamCaptureMode.cudaStreamCaptureModeThreadLocal
    call("cudaStreamBeginCapture", gpu.stream, mode)
    try:
        queued = enqueue()
    finally:
        status, graph = cudart().cudaStreamEndCapture(gpu.stream)
    if status != 0:
        cudart().cudaGetLastError()  # clears it, or the next launch would report it
        return None
    whole = CudaGraph(gpu, graph)
    return whole if queued else None


class GpuTensor:
    """A tensor that stays on the GPU until NumPy asks for its values.

    They pass through pinned memory, the only kind that CUDA copies without making the host wait.
    """

    def __init__(self, gpu: Gpu, shape: tuple[int, ...]) -> None:
        self._gpu, self.shape, self.nbytes = gpu, shape, 4 * math.prod(shape)
        self.address = int(call("cudaMalloc", self.nbytes))
        weakref.finalize(self, cudart().cudaFree, self.address)
        call("cudaMemsetAsync", self.address, 0, self.nbytes, gpu.stream)
        self._pinned: NDArray[np.float32] | None = None
        self._busy_at = -1  # the count of waits when the pinned memory was last given to a copy
        self._mirrored = False  # whether that copy leaves it with the GPU's values

    def _host(self) -> NDArray[np.float32]:
        if self._pinned is None:
            address = int(call("cudaHostAlloc", self.nbytes, cudart().cudaHostAllocDefault))
            weakref.finalize(self, cudart().cudaFreeHost, address)
            memory = (ctypes.c_float * math.prod(self.shape)).from_address(address)
            self._pinned = np.ctypeslib.as_array(memory).reshape(self.shape)
        return self._pinned

    def _settled(self) -> NDArray[np.float32]:
        """The pinned memory, once no queued copy reads or writes it."""
        if self._busy_at == self._gpu.waits:
            self._gpu.wait()
        return self._host()

    def _exchange(self, target: int, source: int) -> None:
        self._gpu.copy(target, source, self.nbytes)
        self._busy_at, self._mirrored = self._gpu.waits, True

    def assign(self, source: "GpuTensor | NDArray[Any]") -> None:
        if source.shape != self.shape:
            raise ValueError(f"a tensor of shape {source.shape} does not fit {self.shape}")
        if isinstance(source, GpuTensor) and source._gpu is self._gpu:
            self._gpu.copy(self.address, source.address, self.nbytes)
            self.written()
        else:
            self._settled()[...] = np.asarray(source)
            self._exchange(self.address, self._host().ctypes.data)

    def written(self) -> None:
        """Say that queued work changes it."""
        self._mirrored = False

    def prefetch(self) -> None:
        """Queue its copy to the host, so that one wait brings it and others."""
        self._exchange(self._host().ctypes.data, self.address)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[np.float32]:
        if not self._mirrored:
            with self._gpu.current():
                self.prefetch()
        return self._settled().copy()
