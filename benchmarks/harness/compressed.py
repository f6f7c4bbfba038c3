"""The networks that `compression.py` compares, with their data and their tools."""

from typing import NamedTuple

PLAIN, COMPRESSED, MAGNITUDE = "ustk", "--compress", "Torch-Pruning"
NNCF = "NNCF tuned"
BOTH = (NNCF, "NNCF defaults")  # whose symmetric activations can be faster, but not after a ReLU
# Compression goes first, so that the time and the memory that it records are all its own.
OURS = (f"{PLAIN} {COMPRESSED}", PLAIN)
IN_ONNX = (f"{PLAIN} onnx {COMPRESSED}", f"{PLAIN} onnx")
TARGET_OF = dict.fromkeys(OURS, "openvino") | dict.fromkeys(IN_ONNX, "onnx")


class Case(NamedTuple):
    title: str
    network: str
    data: str = "lesions"
    goal: float = 0  # times the speed of the stock tool
    tools: tuple[str, ...] = (*OURS, NNCF)
    others: tuple[str, ...] = ()  # sets from scanners that it was not compressed for


CASES = {
    "unet": Case("U-Net on ResNet-18", "unet", goal=2, tools=(*OURS, NNCF, MAGNITUDE)),
    "paper-unet": Case("Paper-size evidential U-Net", "paper-unet", goal=2),
    "deeplab": Case("DeepLabV3+", "deeplab", goal=1.5),
    "dynunet": Case("DynUNet", "dynunet", "psfhs", goal=1.5, tools=(*OURS, *BOTH)),
    "mobilenet": Case("MobileNetV3 classifier", "mobilenet", "findings", tools=(*OURS, *BOTH)),
    "lesion": Case("`lesion`", "lesion"),
    "tisa-carotid": Case("`tisa-carotid`", "tisa-carotid", "carotid"),
    "unet-onnx": Case("U-Net, ONNX Runtime", "unet", tools=(*IN_ONNX, "quantize_static")),
    "unet-busi": Case("U-Net on ResNet-18", "unet", "busi", tools=OURS, others=("breast", "uclm")),
}
