"""What TensorRT's parser takes, by onnx-tensorrt's docs/operators.md for TensorRT 10.15."""

from collections.abc import Iterator

import onnx
import onnx_ir as ir

from ustk.calibration.layers import HEAVY_OPS
from ustk.calibration.weighted import constant

SUPPORTED = """Abs Acos Acosh Add And ArgMax ArgMin Asin Asinh Atan Atanh Attention AveragePool
BatchNormalization BlackmanWindow Cast CastLike Ceil Celu Clip Concat Constant ConstantOfShape Conv
ConvTranspose Cos Cosh CumSum DeformConv DepthToSpace DequantizeLinear Div Dropout Einsum Elu Equal
Erf Exp Expand EyeLike Flatten Floor GRU Gather GatherElements GatherND Gelu Gemm GlobalAveragePool
GlobalLpPool GlobalMaxPool Greater GreaterOrEqual GridSample GroupNormalization HammingWindow
HannWindow HardSigmoid HardSwish Hardmax Identity If InstanceNormalization IsInf IsNaN LRN LSTM
LayerNormalization LeakyRelu Less LessOrEqual Log LogSoftmax Loop LpNormalization LpPool MatMul Max
MaxPool Mean MeanVarianceNormalization Min Mish Mod Mul Neg NonMaxSuppression NonZero Not OneHot Or
PRelu Pad Pow QuantizeLinear RMSNormalization RNN RandomNormal RandomNormalLike RandomUniform
RandomUniformLike Range Reciprocal ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax
ReduceMean ReduceMin ReduceProd ReduceSum ReduceSumSquare Relu Reshape Resize ReverseSequence
RoiAlign RotaryEmbedding Round STFT Scan ScatterElements ScatterND Selu Shape Shrink Sigmoid Sign
Sin Sinh Size Slice Softmax Softplus Softsign SpaceToDepth Split Sqrt Squeeze Sub Sum Tan Tanh
TensorScatter ThresholdedRelu Tile TopK Transpose Trilu Unsqueeze Where Xor"""
# The values that an attribute may have, where it is given.
SETTINGS: dict[str, dict[str, tuple[object, ...]]] = {
    "LSTM": {"input_forget": (0,), "layout": (0,)},
    "Resize": {
        "antialias": (0,),
        "coordinate_transformation_mode": (
            "align_corners",
            "asymmetric",
            "half_pixel",
            "pytorch_half_pixel",
        ),
        "keep_aspect_ratio_policy": ("stretch",),
    },
    "ScatterND": {"reduction": ("none",)},
    "TopK": {"sorted": (1,)},
}
ONE_RESULT = ("LayerNormalization", "MaxPool")
LARGEST_K = 3840


def _lacking(node: ir.Node) -> Iterator[str]:
    op, settings = node.op_type, node.attributes
    if node.domain or op not in SUPPORTED.split():
        yield f"{node.domain}.{op}" if node.domain else op
        return
    for name, allowed in SETTINGS.get(op, {}).items():
        if name in settings and settings[name].value not in allowed:
            yield f"{op} with {name}={settings[name].value}"
    if op.endswith("Pool") and max(settings.get_ints("dilations", (1,))) > 1:
        yield f"{op} with dilations"
    if op in ONE_RESULT and any(each.name for each in node.outputs[1:]):
        yield f"{op} with a second result"
    if op == "GridSample" and (shape := node.outputs[0].shape) and len(shape) != 4:
        yield f"{op} of anything but 2-D maps"
    if op == "TopK" and (k := constant(node.inputs[1])) is not None and k.item() > LARGEST_K:
        yield f"{op} of more than {LARGEST_K} values"


def _nodes(model: onnx.ModelProto) -> Iterator[ir.Node]:
    """With their types and shapes, and those of branches and loops too."""
    return ir.from_proto(onnx.shape_inference.infer_shapes(model)).graph.all_nodes()


def unsupported(model: onnx.ModelProto) -> dict[str, str]:
    """Each op or setting that TensorRT lacks, with the name of a node that uses it."""
    return {lack: str(node.name) for node in _nodes(model) for lack in _lacking(node)}


def fp32_layers(model: onnx.ModelProto) -> list[str]:
    """With TF32 off these get no tensor cores, and a few undo all that int8 gains."""
    layers = (node for node in _nodes(model) if node.op_type in (*HEAVY_OPS, "Einsum"))
    return [str(node.name) for node in layers if node.outputs[0].dtype == ir.DataType.FLOAT]
