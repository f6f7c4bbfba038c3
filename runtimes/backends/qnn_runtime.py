"""The NPU of Qualcomm's Snapdragon chips, through ONNX Runtime's QNN plug-in."""

from pathlib import Path

from ustk.runtimes.backends import onnx_runtime, providers
from ustk.runtimes.errors import BadInput, Unavailable, require
from ustk.runtimes.manifest import Precision

# With their numbers in QNN's Qnn_SocModel_t. The SM8350, SM8635 and SM8735 do not compile.
CHIPS = {
    "SM8450": 36,
    "SM8475": 42,
    "SM8550": 43,
    "SM8650": 57,
    "SM8750": 69,
    "SM8850": 87,
    "QCS8550": 66,
    "SC8380XP": 60,
}


def chip_named(typed: str | None) -> str:
    name = (typed or "").upper().replace(" ", "").partition("-")[0]  # as in SM8650-AB
    if name not in CHIPS:
        wrong = f"cannot compile for the chip {typed!r}" if typed else "needs --chip"
        raise BadInput(
            f"the qnn target {wrong}. Choose from: {', '.join(CHIPS)}. "
            "A phone names its own with: adb shell getprop ro.soc.model"
        )
    return name


def devices() -> list[str]:
    require("qnn")
    if not providers.qualcomm_npus():
        raise Unavailable(
            "qnn bundles run on a Snapdragon's NPU, and this machine has none. "
            "Only the gate uses the emulator: ustk parity runs it again."
        )
    return ["npu"]


def processor(device: str | None, precision: Precision) -> str:
    """The NPU computes every float in fp16."""
    if (device or "npu") not in devices():
        raise Unavailable(f"the qnn target has no device {device!r}. It has: npu")
    return "cpu" if precision == "fp32" else "npu"


def open_session(
    path: Path,
    precision: Precision,
    *,
    device: str | None,
    threads: int | None,
    cache: bool,
    may_saturate: bool = True,
) -> onnx_runtime.OnnxSession:
    provider = "cpu" if precision == "fp32" else "qnn"
    return onnx_runtime.open_session(
        path, precision, device=provider, threads=threads, cache=cache, may_saturate=False
    )
