"""Mocks of TensorRT, CUDA and Core ML, which hold their callers to the vendors' documented rules.

They let our own side run: buffers, caching, devices and errors. They prove nothing of the vendors'.
"""

import ctypes
import json
import shutil
import sys
import threading
import weakref
from collections import Counter
from enum import IntEnum
from itertools import count
from pathlib import Path
from types import SimpleNamespace as Namespace

import numpy as np
import onnx
from google.protobuf.message import DecodeError

from ustk.calibration.fp16 import rounding_session
from ustk.export.targets.coreml.interpreter import MilInterpreter, ct

Status = IntEnum("Status", {"cudaSuccess": 0, "cudaErrorStreamCaptureInvalidated": 901})
OK = Status.cudaSuccess


class Stream:
    def __init__(self, device):
        self.device, self.queue, self.capture = device, [], None


class Cuda:
    """Two GPUs, whose memory is the host's. Nothing that is queued runs until it is waited for."""

    cudaMemcpyKind = Namespace(cudaMemcpyDefault=4)
    cudaStreamCaptureMode = Namespace(cudaStreamCaptureModeThreadLocal=1)
    cudaStreamNonBlocking, cudaHostAllocDefault = 1, 0

    def __init__(self):
        self.name, self.memory, self.pinned, self.streams = b"Mock GPU", {}, {}, {}
        self.calls, self.last_error = Counter(), OK
        self._thread, self._numbers = threading.local(), count(1)

    @property
    def device(self):
        return getattr(self._thread, "device", 0)

    def queue(self, number, work):
        stream = self.streams[number]
        assert stream.device == self.device, "a stream is used while another device is current"
        (stream.queue if stream.capture is None else stream.capture).append(work)
        return (OK,)

    def cudaGetDeviceCount(self):
        return OK, 2

    def cudaGetDeviceProperties(self, index):
        return OK, Namespace(name=self.name, major=8, minor=7)

    def cudaGetDevice(self):
        return OK, self.device

    def cudaSetDevice(self, index):
        self._thread.device = index
        return (OK,)

    def cudaGetLastError(self):
        error, self.last_error = self.last_error, OK
        return (error,)

    def cudaStreamCreateWithFlags(self, flags):
        self.streams[number := next(self._numbers)] = Stream(self.device)
        return OK, number

    def cudaStreamDestroy(self, number):
        del self.streams[number]

    def cudaStreamSynchronize(self, number):
        stream = self.streams[number]
        assert stream.capture is None, "a capture cannot wait"
        self.calls["wait"] += 1
        while stream.queue:
            stream.queue.pop(0)()
        return (OK,)

    def _allocate(self, blocks, size):
        block = np.full(size // 4, np.nan, np.float32)
        blocks[block.ctypes.data] = block
        self.calls["allocate"] += 1
        return OK, block.ctypes.data

    def cudaMalloc(self, size):
        return self._allocate(self.memory, size)

    def cudaHostAlloc(self, size, flags):
        return self._allocate(self.pinned, size)

    def cudaFree(self, address):
        del self.memory[address]

    def cudaFreeHost(self, address):
        del self.pinned[address]

    def cudaMemsetAsync(self, address, value, size, stream):
        block = self.memory[address]
        return self.queue(stream, lambda: ctypes.memset(block.ctypes.data, value, size))

    def cudaMemcpyAsync(self, target, source, size, kind, stream):
        ends = [self.memory.get(end, self.pinned.get(end)) for end in (target, source)]
        assert all(end is not None for end in ends), "pageable memory would make the host wait"
        assert [end.nbytes for end in ends] == [size, size]
        sides = ("gpu" if end in self.memory else "host" for end in (source, target))
        self.calls[" to ".join(sides)] += 1
        return self.queue(stream, lambda: np.copyto(*ends))

    def cudaStreamBeginCapture(self, number, mode):
        assert self.streams[number].capture is None
        self.streams[number].capture = []
        return (OK,)

    def cudaStreamEndCapture(self, number):
        graph, self.streams[number].capture = self.streams[number].capture, None
        return self.last_error, None if self.last_error else graph

    def cudaGraphInstantiate(self, graph, flags):
        return OK, tuple(graph)

    def cudaGraphDestroy(self, graph):
        graph.clear()
        return (OK,)

    def cudaGraphExecDestroy(self, executable):
        return (OK,)

    def cudaGraphLaunch(self, executable, stream):
        self.calls["graph"] += 1
        return self.queue(stream, lambda: [work() for work in executable])


class Engine:
    """Its plan is the ONNX file, and it is its own execution context."""

    def __init__(self, plan, tensorrt):
        model = onnx.ModelProto.FromString(plan)
        self._cuda, self._capturable, self._addresses = tensorrt.cuda, tensorrt.capturable, {}
        self._device, self._has_run, self._captured = self._cuda.device, False, False
        self._run = rounding_session(model)
        self._inputs = [port.name for port in model.graph.input]
        self._shapes = {
            port.name: [dim.dim_value for dim in port.type.tensor_type.shape.dim]
            for port in (*model.graph.input, *model.graph.output)
        }
        self.num_io_tensors = len(self._shapes)
        self.get_tensor_shape = self._shapes.get
        self.get_tensor_name = list(self._shapes).__getitem__

    def get_tensor_mode(self, port):
        return "input" if port in self._inputs else "output"

    def create_execution_context(self):
        return self

    def create_engine_inspector(self):
        return Namespace(get_engine_information=lambda _: json.dumps({"Layers": []}))

    def set_tensor_address(self, port, address):
        assert not self._captured, "changing a captured context is undefined"
        self._addresses[port] = address
        return True

    def execute_async_v3(self, stream):
        cuda, bound = self._cuda, self._addresses
        assert cuda.device == self._device and not cuda.last_error
        written = {address for port, address in bound.items() if port not in self._inputs}
        assert written.isdisjoint(bound[port] for port in self._inputs), "it reads what it writes"
        if cuda.streams[stream].capture is not None:
            if not (self._has_run and self._capturable):
                cuda.last_error = Status.cudaErrorStreamCaptureInvalidated
                return False
            self._captured = True
        self._has_run = True
        cuda.calls["enqueue"] += 1
        buffers = {port: cuda.memory[bound[port]].reshape(s) for port, s in self._shapes.items()}
        run, inputs = self._run, {port: buffers[port] for port in self._inputs}

        def work():
            for port, values in run(inputs).items():
                buffers[port][...] = values

        cuda.queue(stream, work)
        return True


class Config:
    """Its timing cache is the name of a GPU, and then a + for each build."""

    def __init__(self, gpu):
        self.flags, self._gpu, self.timings = {"TF32"}, gpu, None
        self.clear_flag = self.flags.discard

    def create_timing_cache(self, serialized):
        content = bytearray(serialized or self._gpu)
        return Namespace(content=content, serialize=lambda: content)

    def set_timing_cache(self, cache, ignore_mismatch):
        if fits := ignore_mismatch or cache.content.startswith(self._gpu):
            self.timings = cache.content
        return fits


class TensorRt:
    __version__ = "10.3.0"
    BuilderFlag = Namespace(TF32="TF32")
    LayerInformationFormat = Namespace(JSON=1)
    NetworkDefinitionCreationFlag = Namespace(STRONGLY_TYPED=1)
    ProfilingVerbosity = Namespace(DETAILED=2)
    TensorIOMode = Namespace(INPUT="input")

    class Logger(int):
        ERROR = 1

    def __init__(self):
        self.cuda, self.builds, self.timed_before = Cuda(), [], []
        self.capturable, self.driver = True, b"1"  # an engine loads only with its own driver

    def Builder(self, logger):
        def build(network, config):
            self.builds.append((network.flags, config.flags))
            self.timed_before.append(config.timings.count(b"+"))
            config.timings += b"+"
            return self.driver + network.graph

        return Namespace(
            create_network=lambda flags: Namespace(flags=flags),
            create_builder_config=lambda: Config(self.cuda.name),
            build_serialized_network=build,
        )

    def OnnxParser(self, network, logger):
        def parse(graph):
            network.graph = graph
            try:
                return bool(onnx.ModelProto.FromString(graph))
            except DecodeError:
                return False

        return Namespace(parse=parse, num_errors=0)

    def Runtime(self, logger):
        def deserialize(plan):
            return Engine(plan[1:], self) if plan[:1] == self.driver else None

        return Namespace(deserialize_cuda_engine=deserialize)


def install_tensorrt(monkeypatch):
    tensorrt = TensorRt()
    monkeypatch.setitem(sys.modules, "tensorrt", tensorrt)
    monkeypatch.setattr("ustk.runtimes.backends.gpu.cudart", lambda: tensorrt.cuda)
    monkeypatch.setattr("ustk.runtimes.backends.tensorrt_runtime._timings", {})
    return tensorrt


class Mac:
    """It has a CPU and a GPU, and notes what it compiles, loads and is given."""

    def __init__(self):
        kinds = ("MLCPUComputeDevice", "MLGPUComputeDevice", "MLNeuralEngineComputeDevice")
        self.cpu, self.gpu, self.ne = (type(name, (), {})() for name in kinds)
        self.devices, self.preferred, self.system = [self.cpu, self.gpu], self.gpu, "14.5"
        self.compiled, self.paths, self.units, self.inputs = 0, [], [], []

    def compile_model(self, package, destination):
        assert package.endswith(".mlpackage") and destination.endswith(".mlmodelc")
        if not Path(package).is_dir():
            raise RuntimeError("not a package")
        self.compiled += 1
        (shutil.copytree(package, Path(destination)) / "system").write_text(self.system)
        return destination

    def load(self, path, units):
        assert isinstance(path, str) and path.endswith(".mlmodelc")
        if Path(path, "system").read_text() != self.system:
            raise RuntimeError("compiled for another system")
        self.paths.append(path)
        self.units.append(units.name)
        interpreter = MilInterpreter(Path(path))

        def predict(data):
            assert type(data) is dict
            assert all(v.dtype == np.float32 and v.flags.c_contiguous for v in data.values())
            self.inputs += map(weakref.ref, data.values())
            return interpreter(data)

        return Namespace(predict=predict)

    def plan(self, path, units):
        ops = [
            Namespace(operator_name=name, outputs=[Namespace(name=f"{name[6:]}_0")])
            for name in ("const", "ios17.conv", "ios17.relu")
        ]
        program = Namespace(functions={"main": Namespace(block=Namespace(operations=ops))})
        usage = Namespace(preferred_compute_device=self.preferred)
        return Namespace(
            model_structure=Namespace(program=program),
            get_compute_device_usage_for_mlprogram_operation=lambda op: usage,
        )


def install_coreml(monkeypatch):
    mac = Mac()
    monkeypatch.setattr("platform.mac_ver", lambda: ("14.5", "", ""))
    devices = ct.models.compute_device.MLComputeDevice
    monkeypatch.setattr(devices, "get_all_compute_devices", lambda: mac.devices)
    monkeypatch.setattr(ct.models.compute_plan.MLComputePlan, "load_from_path", mac.plan)
    monkeypatch.setattr(ct.models, "CompiledMLModel", mac.load)
    monkeypatch.setattr(ct.utils, "compile_model", mac.compile_model)
    return mac
