"""OpenVINO IR, read from the same ONNX graphs, Q/DQ included."""

from pathlib import Path

from ustk.export.tracing import TracedStage
from ustk.runtimes.manifest import Precision
from ustk.runtimes.openvino_runtime import core, ov

PACKAGES = ("openvino",)


def write_stage(traced: TracedStage, precision: Precision, folder: Path) -> tuple[Path, str]:
    path = folder / f"{traced.stage.name}.xml"
    # In OpenVINO, fp16 is an fp32 graph with compressed weights; the device sets the arithmetic.
    half = precision == "fp16"
    model = core().read_model(traced.onnx("fp32" if half else precision).SerializeToString())
    for port in (*model.inputs, *model.outputs):
        port.get_tensor().set_names({n for n in port.names if n.startswith(("in_", "out_"))})
    ov.save_model(model, path, compress_to_fp16=half)
    return path, ""
