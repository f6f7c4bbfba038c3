"""OpenVINO IR, read from ONNX graphs, Q/DQ included."""

from pathlib import Path

from ustk.calibration.qdq import OPENVINO
from ustk.export.tracing import TracedStage
from ustk.runtimes.manifest import Precision
from ustk.runtimes.openvino_runtime import core, ov

PACKAGES = ("openvino",)


def write_stage(traced: TracedStage, precision: Precision, folder: Path) -> tuple[Path, str]:
    path = folder / f"{traced.stage.name}.xml"
    # In OpenVINO, fp16 is an fp32 graph with compressed weights; the device sets the arithmetic.
    half = precision == "fp16"
    graph = traced.fp32 if half else traced.onnx(precision, OPENVINO)
    model = core().read_model(graph.SerializeToString())
    for port in (*model.inputs, *model.outputs):
        port.get_tensor().set_names({n for n in port.names if n.startswith(("in_", "out_"))})
    ov.save_model(model, path, compress_to_fp16=half)
    return path, ""
