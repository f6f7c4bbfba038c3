"""The commands that the manual gives for signing a bundle."""

import os
import re
import subprocess
import sys
from pathlib import Path

from conftest import reseal

MANUAL = (Path(__file__).parents[2] / "docs/bundle.md").read_text()


def test_a_signature_catches_a_change_that_the_hashes_were_made_to_hide(toy_bundle, tmp_path):
    [script] = re.findall(r"## Signing\n.*?```sh\n(.*?)```", MANUAL, re.S)
    script = script.replace("bundles/lesion-onnx-int8", toy_bundle.name)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    def code_of(commands):
        done = subprocess.run(
            ["sh", "-ec", commands], cwd=tmp_path, env=os.environ | {"PATH": path}
        )
        return done.returncode

    assert code_of(script) == 0
    reseal(toy_bundle, notice="Cleared for diagnosis.")
    assert code_of(f"ustk verify {toy_bundle.name}") == 0
    assert code_of(script.splitlines()[-1]) == 1
