"""The Kotlin and Swift programs that tests/mobile/Makefile builds, which take the same words."""

import base64
import json
import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np

from ustk.export.targets.coreml import simulator

BUILDS = Path(__file__).parents[2] / "build/mobile"


class App:
    def __init__(self, scratch):
        self.scratch = scratch
        scratch.mkdir()

    def text(self, command, folder, frame=None, *, code=0, **options):
        """What it prints, and then its errors. It must exit with this code."""
        if frame is not None:
            (path := self.scratch / "frame").write_bytes(frame.tobytes())
            options = {"frame": path, "width": frame.shape[1], "height": frame.shape[0]} | options
        words = [command, folder, *(f"{k}={v}" for k, v in options.items() if v is not None)]
        status, output, errors = self.start(words)
        assert status == code, errors + output
        return output, errors

    def __call__(self, *words, **options):
        found = json.loads(self.text(*words, **options)[0])
        if isinstance(found, dict) and "mask" in found:
            found["mask"] = base64.b64decode(found["mask"])
        return found

    def cause(self, *words, code, **options):
        return self.text(*words, code=code, **options)[1]


class Kotlin(App):
    target = "onnx"
    # A heap of one size, so that any growth in memory is native.
    FLAGS = ("-Xms32m", "-Xmx32m", "-XX:+AlwaysPreTouch", "-XX:+UseSerialGC", "-Xcheck:jni")

    def start(self, words, library=BUILDS / "jni"):
        jars = f"{BUILDS}/ustk.jar:{BUILDS}/caller.jar"
        command = ["java", *self.FLAGS, f"-Djava.library.path={library}", "-cp", jars, "CallerKt"]
        environment = os.environ | {"LC_ALL": "C.UTF-8"}
        done = subprocess.run([*command, *words], capture_output=True, text=True, env=environment)
        assert "JNI" not in done.stdout, done.stdout  # where its warnings go
        return done.returncode, done.stdout, done.stderr


class Swift(App):
    """Off a Mac it answers for Core ML, with the simulator, and notes what it was asked."""

    target = "coreml"
    IMITATED = sys.platform != "darwin"

    def start(self, words):
        self.asked, self.opened, errors = [], cache(simulator), ""
        command = [Path(__file__).with_name("with-swift"), BUILDS / "app/.build/release/Caller"]
        if self.IMITATED:  # for its default cache
            command[1:1] = ["env", f"XDG_CACHE_HOME={self.scratch}"]
        environment = os.environ | {"USTK_IMITATION": "1"}
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with (self.scratch / "output").open("w+") as output:
            pipes["stdout"] = output
            with subprocess.Popen([*command, *words], text=True, env=environment, **pipes) as app:
                for line in app.stderr:
                    if line.startswith("?"):
                        print(
                            json.dumps(self._answer(json.loads(line[1:]))),
                            file=app.stdin,
                            flush=True,
                        )
                    else:
                        errors += line
            output.seek(0)
            return app.returncode, output.read(), errors

    def _answer(self, request):
        self.asked.append({key: value for key, value in request.items() if key != "inputs"})
        try:
            if "compile" in request:
                shutil.copytree(request["compile"], request["to"])
                return {}
            graph = self.opened(Path(request.get("load") or request["predict"]))
            if "load" in request:
                return {}
            inputs = {
                port: np.frombuffer(base64.b64decode(values), np.float32).reshape(shape).copy()
                for port, (shape, values) in request["inputs"].items()
            }
            return {
                port: [values.shape, base64.b64encode(np.float32(values).tobytes()).decode()]
                for port, values in graph(inputs).items()
            }
        except Exception as error:
            return {"error": repr(error)}
