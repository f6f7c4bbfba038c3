"""Every built-in model, through the C++ tool on three processors."""

import subprocess
import sys
from pathlib import Path

import pytest
from conftest import pythons_self_test, ustk_json
from programs import tool_json

from ustk.models.config import builtin_models

NO_VNNI = ["qemu-x86_64", "-cpu", "Haswell"]
# What Linux says of this core. ONNX Runtime picks its kernels by it.
CORTEX_A76 = """processor\t: 0
Features\t: fp asimd aes pmull sha1 sha2 crc32 atomics fphp asimdhp cpuid asimdrdm asimddp
CPU implementer\t: 0x41
CPU architecture: 8
CPU variant\t: 0x4
CPU part\t: 0xd0b
CPU revision\t: 1

"""


def on_arm(root):
    (root / "proc").mkdir(parents=True)
    (root / "proc/cpuinfo").write_text(CORTEX_A76)
    (root / "lib").symlink_to("/usr/aarch64-linux-gnu/lib")
    return ["qemu-aarch64", "-cpu", "cortex-a76", "-L", root]


@pytest.mark.parametrize("name", sorted(builtin_models(), key=lambda name: "tisa" not in name))
def test_it_verifies_as_python_does(name, tmp_path, request):
    if name != "tisa-lesion":  # whose worst of nine candidates needs the whole gate's frames
        request.getfixturevalue("few_frames")
    export = ["export", name, "--target=onnx", "--target=openvino", "--precision=int8"]
    onnx, openvino = (Path(r["bundle"]) for r in ustk_json(*export, "-o", tmp_path))
    for bundle in (onnx, openvino):
        ours = tool_json("verify", bundle)
        assert ours == pythons_self_test(bundle)
        assert ours["passed"]

    # Emulation is slow, so only the two that saturating sums would harm most get it.
    if name == "lesion":
        arm = tool_json("verify", onnx, build="arm", under=on_arm(tmp_path / "root"))
        assert (arm["passed"], arm["precision"], arm["device"]) == (True, "int8", "aarch64")
    if name in ("lesion", "trust"):
        for bundle in (onnx, openvino):
            assert tool_json("verify", bundle, under=NO_VNNI)["passed"]


@pytest.mark.parametrize("name", ["onnx-int8", "onnx-mixed", "openvino-int8"])
def test_a_stored_bundle_that_could_saturate_is_right_without_vnni(name):
    bundle = Path(__file__).parents[1] / "stored/0.4.0" / name
    assert tool_json("verify", bundle, under=NO_VNNI)["passed"]
    subprocess.run([*NO_VNNI, sys.executable, "-m", "ustk", "verify", bundle], check=True)
