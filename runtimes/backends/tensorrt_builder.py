"""Building a TensorRT engine from a stage's ONNX file.

Run as a module, this is the build check: the same code on tensorrt-rtx, which needs no GPU.
"""

import sys
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from ustk.runtimes.errors import BadInput, Unavailable, UstkError

# Part of the engine cache's key: change it whenever `build_engine` would build another engine.
SETTINGS = "strongly typed, no TF32, detailed"


@cache
def logger(trt: Any) -> Any:
    """TensorRT keeps the first logger it is given, so that one must live on."""
    return trt.Logger(trt.Logger.ERROR)


def started(trt: Any, part: str) -> Any:
    """TensorRT's Builder or Runtime."""
    try:
        return getattr(trt, part)(logger(trt))
    except TypeError:  # all that its bindings say when CUDA does not start
        raise Unavailable(
            "TensorRT cannot start CUDA, most likely because it was built for a newer CUDA than "
            "the driver has. If nvidia-smi shows CUDA 12, uninstall the tensorrt packages and, in "
            'a clone of ustk, run: pip install ".[tensorrt-cu12]"'
        ) from None


def build_engine(trt: Any, path: Path, timings: bytes = b"") -> tuple[bytes, bytes]:
    """A plain serialized engine, and the timing cache with its layers added.

    Its precision is the graph's, in TensorRT 10 and 11 alike.
    """
    builder = started(trt, "Builder")
    network = builder.create_network(1 << int(trt.NetworkDefinitionCreationFlag.STRONGLY_TYPED))
    parser = trt.OnnxParser(network, logger(trt))
    if not parser.parse(path.read_bytes()):
        causes = "; ".join(parser.get_error(i).desc() for i in range(parser.num_errors))
        raise BadInput(f"TensorRT cannot parse {path}: {causes}")
    config = builder.create_builder_config()
    config.clear_flag(trt.BuilderFlag.TF32)  # on by default, and it is not fp32
    config.profiling_verbosity = trt.ProfilingVerbosity.DETAILED  # records each layer's types
    for serialized in (timings, b""):  # it refuses the timings of another device
        timing_cache = config.create_timing_cache(serialized)  # which must outlive the build
        if timing_cache is not None and config.set_timing_cache(timing_cache, False):
            break
    engine = builder.build_serialized_network(network, config)
    if engine is None:
        raise BadInput(f"TensorRT cannot build {path}. Its log, above, gives the cause.")
    return bytes(engine), b"" if timing_cache is None else bytes(timing_cache.serialize())


if __name__ == "__main__":
    try:
        build_engine(import_module("tensorrt_rtx"), Path(sys.argv[1]))
    except UstkError as error:
        sys.exit(str(error))
