"""OpenVINO IR, read from ONNX graphs, Q/DQ included."""

from pathlib import Path

from ustk.calibration.layers import layers_of
from ustk.calibration.placement import OPENVINO
from ustk.calibration.qdq import Plan
from ustk.calibration.saturation import check_saturation
from ustk.export.targets.openvino.rewrites import rewrite
from ustk.export.tracing import TracedStage
from ustk.runtimes.backends.openvino_runtime import OpenVinoSession, core, ov
from ustk.runtimes.manifest import Precision
from ustk.runtimes.runner import Graph, Tensors

PACKAGES = ("openvino",)
PROFILE = OPENVINO


def write_stage(
    traced: TracedStage, precision: Precision, plan: Plan | None, folder: Path
) -> tuple[Path, str]:
    path = folder / f"{traced.stage.name}.xml"
    # In OpenVINO, fp16 is an fp32 graph with compressed weights; the device sets the arithmetic.
    half = precision == "fp16"
    graph = traced.fp32 if half else traced.onnx(precision, plan)
    model = core().read_model(graph.SerializeToString())
    rewrite(model)
    for port in (*model.inputs, *model.outputs):
        port.get_tensor().set_names({n for n in port.names if n.startswith(("in_", "out_"))})
    ov.save_model(model, path, compress_to_fp16=half)
    return path, check_saturation(graph, plan.int8.values()) if plan else ""


def tap(path: Path, traced: TracedStage, opened: Graph) -> Graph:
    assert isinstance(opened, OpenVinoSession)
    model = core().read_model(path)
    shown = {port.any_name: port for port in model.outputs}
    nodes = {node.get_friendly_name(): node for node in model.get_ops()}
    for layer in layers_of(traced.fp32):
        if (output := layer.node.output[0]) in shown:
            shown[layer.name] = shown[output]
        elif layer.name in nodes:
            [shown[layer.name]] = model.add_outputs(nodes[layer.name].output(0))
    places = {name: model.get_result_index(port) for name, port in shown.items()}
    compiled = opened.compiled(model)

    def run(inputs: Tensors) -> Tensors:
        results = compiled(inputs)
        return {name: results[place] for name, place in places.items()}

    return run
