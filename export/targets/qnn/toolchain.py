"""Qualcomm's compiler and emulator, in a process for each chip.

They keep the first chip that they are given, write to the terminal, and can crash. That process
runs this file as a script, to be spared torch. Requests and answers are .npz files in pipes.
"""

import atexit
import io
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Any

import numpy as np

from ustk.runtimes.backends import providers
from ustk.runtimes.errors import CheckFailed
from ustk.runtimes.runner import Tensors

MODEL, ERROR = "model", "error"  # no port has these names


def _send(pipe: IO[bytes], arrays: dict[str, Any]) -> None:
    np.savez(message := io.BytesIO(), allow_pickle=False, **arrays)
    pipe.write(message.getbuffer().nbytes.to_bytes(8, "little") + message.getvalue())
    pipe.flush()


def _receive(pipe: IO[bytes]) -> Tensors:
    """Empty once the other side has gone."""
    size = int.from_bytes(pipe.read(8), "little")
    message = pipe.read(size)
    return (
        dict(np.load(io.BytesIO(message), allow_pickle=False)) if len(message) == size > 0 else {}
    )


class _Worker:
    def __init__(self, soc_model: int) -> None:
        self._log, self._lock = TemporaryFile(), threading.Lock()  # noqa: SIM115
        command, pipe = [sys.executable, "-P", __file__, str(soc_model)], subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=self._log)
        atexit.register(self._stop)

    def _stop(self) -> None:
        self.process.kill()
        self.process.communicate()

    def ask(self, path: Path, inputs: Tensors) -> Tensors:
        assert self.process.stdin and self.process.stdout
        request, answer = inputs | {MODEL: np.fromfile(path, np.uint8)}, {}
        with self._lock, suppress(BrokenPipeError):
            try:
                _send(self.process.stdin, request)
                answer = _receive(self.process.stdout)
            finally:
                if not answer:  # after an interrupt, its late answer would pass for the next
                    self._stop()
        if not answer:
            self._log.seek(0)
            log = self._log.read().decode(errors="replace").strip()[-500:]
            raise CheckFailed(f"Qualcomm's toolchain crashed on {path.name}: {log}")
        if ERROR in answer:
            raise CheckFailed(f"Qualcomm's toolchain failed on {path.name}: {answer[ERROR]}")
        return answer


_workers: dict[int, _Worker] = {}


def _worker(soc_model: int) -> _Worker:
    if soc_model not in _workers or _workers[soc_model].process.poll() is not None:
        _workers[soc_model] = _Worker(soc_model)
    return _workers[soc_model]


def compiled(graph: Path, soc_model: int) -> bytes:
    """An ONNX file of EPContext nodes, and of any others that the NPU cannot run."""
    return _worker(soc_model).ask(graph, {})[MODEL].tobytes()


def emulated(context: Path, soc_model: int, inputs: Tensors) -> Tensors:
    return _worker(soc_model).ask(context, inputs)


def _session(model: bytes, soc_model: str, entries: dict[str, str]) -> Any:
    import onnxruntime as ort  # not ahead of ustk, which turns its telemetry off

    options = ort.SessionOptions()
    for key, value in entries.items():
        options.add_session_config_entry(key, value)
    settings = providers.OPTIONS[providers.QNN] | providers.htp_backend() | {"soc_model": soc_model}
    options.add_provider_for_devices(providers.qnn_hardware()[:1], settings)
    return ort.InferenceSession(model, options, enable_fallback=False)


def _answer(model: bytes, soc_model: str, inputs: Tensors) -> Tensors:
    if inputs:
        session = _session(model, soc_model, {"session.disable_cpu_ep_fallback": "1"})
        ports = [port.name for port in session.get_outputs()]
        return dict(zip(ports, session.run(ports, inputs), strict=True))
    with TemporaryDirectory(prefix="ustk-") as folder:
        path = Path(folder, "context.onnx")
        keys = {"enable": "1", "embed_mode": "1", "file_path": str(path)}
        _session(model, soc_model, {f"ep.context_{key}": value for key, value in keys.items()})
        # It writes none if the NPU takes no node.
        return {MODEL: np.frombuffer(path.read_bytes() if path.exists() else model, np.uint8)}


def _serve(soc_model: str) -> None:
    with os.fdopen(os.dup(1), "wb") as answers:
        os.dup2(2, 1)  # the libraries print
        while request := _receive(sys.stdin.buffer):
            try:
                _send(answers, _answer(request.pop(MODEL).tobytes(), soc_model, request))
            except Exception as error:  # its errors share no base class
                _send(answers, {ERROR: str(error)})


if __name__ == "__main__":
    _serve(sys.argv[1])
