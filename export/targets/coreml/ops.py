"""MIL ops in PyTorch. Each takes the op's inputs by their MIL names, so none is ignored."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from ustk.runtimes.errors import CheckFailed

Op = Callable[..., Any]


def _require(known: bool, what: str) -> None:
    if not known:
        raise CheckFailed(f"the MIL interpreter does not know {what}")


def _margins(
    x: Tensor, pad_type: str, pad: Tensor, spans: Tensor, strides: Tensor
) -> tuple[Tensor, Tensor]:
    """Ahead of each spatial axis and behind it, for a window of these spans."""
    if pad_type in ("custom", "valid"):
        return pad[::2], pad[1::2]
    sides = torch.tensor(x.shape[2:])
    total = (spans - 1 - (sides - 1) % strides).clamp(min=0)
    ahead = (total + (pad_type == "same_lower")) // 2
    return ahead, total - ahead


def _padded(x: Tensor, ahead: Tensor, behind: Tensor, fill: float = 0) -> Tensor:
    widths = torch.stack([ahead, behind], 1).flip(0).flatten().tolist()
    return functional.pad(x, widths, value=fill) if any(widths) else x


def conv(
    x: Tensor,
    weight: Tensor,
    strides: Tensor,
    pad_type: str,
    pad: Tensor,
    dilations: Tensor,
    groups: Tensor,
    bias: Tensor | None = None,
) -> Tensor:
    spans = (torch.tensor(weight.shape[2:]) - 1) * dilations + 1
    ahead, behind = _margins(x, pad_type, pad, spans, strides)
    both = torch.minimum(ahead, behind)  # which needs no copy
    x, convolve = _padded(x, ahead - both, behind - both), getattr(torch, f"conv{x.ndim - 2}d")
    return convolve(
        x, weight, bias, strides.tolist(), both.tolist(), dilations.tolist(), int(groups)
    )


def conv_transpose(
    x: Tensor,
    weight: Tensor,
    strides: Tensor,
    pad_type: str,
    pad: Tensor,
    dilations: Tensor,
    groups: Tensor,
    bias: Tensor | None = None,
    output_shape: Tensor | None = None,  # the interpreter checks every result's shape
) -> Tensor:
    _require(pad_type in ("custom", "valid"), f"a transposed convolution's {pad_type!r} padding")
    full = getattr(torch, f"conv_transpose{x.ndim - 2}d")(
        x, weight, bias, strides.tolist(), groups=int(groups), dilation=dilations.tolist()
    )
    return _padded(full, -pad[::2], -pad[1::2])


def _pooled(
    kind: str,
    x: Tensor,
    fill: float,
    kernel_sizes: Tensor,
    strides: Tensor,
    pad_type: str,
    pad: Tensor,
    ceil_mode: Tensor,
) -> Tensor:
    ahead, behind = _margins(x, pad_type, pad, kernel_sizes, strides)
    pool = getattr(functional, f"{kind}_pool{x.ndim - 2}d")
    padded = _padded(x, ahead, behind, fill)
    pooled = pool(padded, kernel_sizes.tolist(), strides.tolist(), ceil_mode=bool(ceil_mode))
    # With `ceil_mode`, no window starts in the padding behind.
    starts = -(-(torch.tensor(x.shape[2:]) + ahead) // strides)
    return pooled[(..., *map(slice, starts.tolist()))] if ceil_mode else pooled


def avg_pool(x: Tensor, exclude_padding_from_average: Tensor, **window: Any) -> Tensor:
    means = _pooled("avg", x, 0, **window)
    if exclude_padding_from_average:
        return means / _pooled("avg", torch.ones_like(x[:1, :1]), 0, **window)
    return means


def _scaled(x: Tensor, *factors: Tensor) -> list[int]:
    """MIL finds the size, in fp32, and then samples as for that size."""
    return [int(side * factor) for side, factor in zip(x.shape[-2:], factors, strict=True)]


def upsample_bilinear(
    x: Tensor, scale_factor_height: Tensor, scale_factor_width: Tensor, align_corners: Tensor
) -> Tensor:
    size = _scaled(x, scale_factor_height, scale_factor_width)
    return functional.interpolate(x, size, mode="bilinear", align_corners=bool(align_corners))


def resample(
    x: Tensor,
    coordinates: Tensor,
    sampling_mode: str,
    padding_mode: str,
    padding_value: Tensor,
    coordinates_mode: str,
    align_corners: Tensor,
) -> Tensor:
    mirror = "reflection" if align_corners else "symmetric"  # PyTorch has one for each
    paddings = {"constant": "zeros", "border": "border", mirror: "reflection"}
    _require(padding_mode in paddings and not padding_value, f"this {padding_mode!r} resampling")
    _require(coordinates_mode == "normalized_minus_one_to_one", f"{coordinates_mode} coordinates")
    return functional.grid_sample(
        x, coordinates, sampling_mode, paddings[padding_mode], bool(align_corners)
    )


def crop(x: Tensor, crop_height: Tensor, crop_width: Tensor) -> Tensor:
    return _padded(x, *-torch.stack([crop_height, crop_width], 1))


def slice_by_index(
    x: Tensor,
    begin: Tensor,
    end: Tensor,
    stride: Tensor | None = None,
    begin_mask: Tensor | None = None,
    end_mask: Tensor | None = None,
    squeeze_mask: Tensor | None = None,
) -> Tensor:
    def index(axis: int) -> int | slice:
        start = None if begin_mask is not None and begin_mask[axis] else int(begin[axis])
        if squeeze_mask is not None and squeeze_mask[axis]:
            return start or 0
        stop = None if end_mask is not None and end_mask[axis] else int(end[axis])
        return slice(start, stop, None if stride is None else int(stride[axis]))

    return x[tuple(map(index, range(x.ndim)))]


def split(
    x: Tensor, axis: Tensor, split_sizes: Tensor | None = None, num_splits: Tensor | int = 1
) -> tuple[Tensor, ...]:
    if split_sizes is None:
        return x.chunk(int(num_splits), int(axis))
    return x.split(split_sizes.tolist(), int(axis))


def concat(values: list[Tensor], axis: Tensor, interleave: Tensor) -> Tensor:
    along = int(axis) % values[0].ndim
    if interleave:
        return torch.stack(values, along + 1).flatten(along, along + 1)
    return torch.cat(values, along)


def expand_dims(x: Tensor, axes: Tensor) -> Tensor:
    for axis in sorted(axis % (x.ndim + len(axes)) for axis in axes.tolist()):
        x = x.unsqueeze(axis)
    return x


def _by_batch(pick: Op, x: Tensor, indices: Tensor, batches: int) -> Tensor:
    """Each item along the first so many axes has indices of its own."""
    if not batches:
        return pick(x, indices.long())
    pairs = zip(x, indices, strict=True)
    return torch.stack([_by_batch(pick, own, places, batches - 1) for own, places in pairs])


def gather(
    x: Tensor, indices: Tensor, axis: Tensor, batch_dims: Tensor, validate_indices: Tensor
) -> Tensor:
    ahead = (slice(None),) * (int(axis) % x.ndim - int(batch_dims))
    return _by_batch(lambda x, places: x[(*ahead, places)], x, indices, int(batch_dims))


def gather_along_axis(x: Tensor, indices: Tensor, axis: Tensor, validate_indices: Tensor) -> Tensor:
    return x.gather(int(axis), indices.long())


def gather_nd(x: Tensor, indices: Tensor, batch_dims: Tensor, validate_indices: Tensor) -> Tensor:
    return _by_batch(lambda x, places: x[places.unbind(-1)], x, indices, int(batch_dims))


def scatter_nd(
    data: Tensor, indices: Tensor, updates: Tensor, mode: str, validate_indices: Tensor
) -> Tensor:
    _require(mode in ("update", "add"), f"scattering by {mode!r}")
    return data.index_put(indices.long().unbind(-1), updates, accumulate=mode == "add")


def scatter_along_axis(
    data: Tensor,
    indices: Tensor,
    updates: Tensor,
    axis: Tensor,
    mode: str,
    validate_indices: Tensor,
) -> Tensor:
    _require(mode in ("update", "add"), f"scattering by {mode!r}")
    scatter = data.scatter_add if mode == "add" else data.scatter
    return scatter(int(axis), indices.long(), updates)


def scatter(data: Tensor, indices: Tensor, updates: Tensor, axis: Tensor, **how: Any) -> Tensor:
    places = _along(indices, axis, updates).expand_as(updates)
    return scatter_along_axis(data, places, updates, axis, **how)


def cumsum(x: Tensor, axis: Tensor, exclusive: Tensor, reverse: Tensor) -> Tensor:
    along = int(axis)
    sums = x.flip(along).cumsum(along).flip(along) if reverse else x.cumsum(along)
    return sums - x if exclusive else sums


def one_hot(
    indices: Tensor, one_hot_vector_size: Tensor, axis: Tensor, on_value: Tensor, off_value: Tensor
) -> Tensor:
    hot = indices[..., None] == torch.arange(int(one_hot_vector_size))
    return torch.where(hot, on_value, off_value).movedim(-1, int(axis))


def pad(x: Tensor, pad: Tensor, mode: str, constant_val: Tensor) -> Tensor:
    if mode == "constant":
        return _padded(x, pad[::2], pad[1::2], float(constant_val))
    for axis, widths in enumerate(pad.view(-1, 2).tolist(), x.ndim - len(pad) // 2):
        places = torch.arange(x.shape[axis])[None]
        x = x.index_select(axis, functional.pad(places, widths, mode)[0]) if any(widths) else x
    return x


def layer_norm(
    x: Tensor, axes: Tensor, epsilon: Tensor, gamma: Tensor | int = 1, beta: Tensor | int = 0
) -> Tensor:
    own, last = sorted((axes % x.ndim).tolist()), list(range(-len(axes), 0))
    x = x.movedim(own, last)
    normal = functional.layer_norm(x, x.shape[-len(axes) :], eps=float(epsilon))
    return (normal * gamma + beta).movedim(last, own)


def topk(
    x: Tensor,
    k: Tensor,
    axis: Tensor,
    ascending: Tensor,
    sort: Tensor,
    return_indices: Tensor,
    output_indices_dtype: str,
) -> tuple[Tensor, ...]:
    return tuple(x.topk(int(k), int(axis), not ascending))[: 1 + bool(return_indices)]


def _along(parameter: Tensor | int, axis: Tensor | None, x: Tensor) -> Tensor:
    """A per-tensor or per-channel parameter, shaped to broadcast over x."""
    values = torch.as_tensor(parameter).float()
    if axis is None or values.ndim == 0:
        return values
    return values.reshape(-1, *[1] * (x.ndim - 1 - int(axis) % x.ndim))


def quantize(
    input: Tensor,
    scale: Tensor,
    output_dtype: str,
    zero_point: Tensor | int = 0,
    axis: Tensor | None = None,
) -> Tensor:
    limits = torch.iinfo(getattr(torch, output_dtype))
    steps = torch.round(input / _along(scale, axis, input)) + _along(zero_point, axis, input)
    return steps.clamp(limits.min, limits.max)


def dequantize(
    input: Tensor, scale: Tensor, zero_point: Tensor | int = 0, axis: Tensor | None = None
) -> Tensor:
    return (input.float() - _along(zero_point, axis, input)) * _along(scale, axis, input)


def _product(x: Tensor, axes: list[int], keep: bool) -> Tensor:
    for axis in axes:
        x = x.prod(axis, True)
    return x if keep else x.squeeze(axes)


def _unary(function: Op) -> Op:
    return lambda x: function(x)


def _binary(function: Op) -> Op:
    return lambda x, y: function(x, y)


def _reduction(function: Op) -> Op:
    return lambda x, keep_dims, axes=None: function(
        x, list(range(x.ndim)) if axes is None else axes.tolist(), bool(keep_dims)
    )


# Those that PyTorch has under the same name.
UNARY = """abs acos asin atan atanh ceil cos cosh erf exp exp2 floor logical_not relu round sigmoid
sign sin sinh sqrt square tan tanh"""
BINARY = """add greater greater_equal less less_equal logical_and logical_or logical_xor maximum
minimum mul not_equal pow sub"""

OPS: dict[str, Op] = {
    **{name: _unary(getattr(torch, name)) for name in UNARY.split()},
    **{name: _binary(getattr(torch, name)) for name in BINARY.split()},
    "argsort": lambda x, axis, ascending: x.argsort(int(axis), not ascending),
    "avg_pool": avg_pool,
    "band_part": lambda x, lower, upper: x.triu(-int(lower) if lower >= 0 else -x.shape[-2]).tril(
        int(upper) if upper >= 0 else x.shape[-1]
    ),
    "batch_norm": lambda x, mean, variance, gamma, beta, epsilon: functional.batch_norm(
        x, mean, variance, gamma, beta, eps=float(epsilon)
    ),
    "cast": lambda x, dtype: x,  # the result's declared type does the cast
    "clip": lambda x, alpha, beta: x.clamp(alpha, beta),
    "concat": concat,
    "constexpr_affine_dequantize": lambda quantized_data, **how: dequantize(quantized_data, **how),
    "conv": conv,
    "conv_transpose": conv_transpose,
    "crop": crop,
    "cumsum": cumsum,
    "dequantize": dequantize,
    "elu": lambda x, alpha: functional.elu(x, float(alpha)),
    "equal": _binary(torch.eq),
    "expand_dims": expand_dims,
    "fill_like": lambda ref_tensor, value: value.expand(ref_tensor.shape).clone(),
    "floor_div": _binary(torch.floor_divide),
    "gather": gather,
    "gather_along_axis": gather_along_axis,
    "gather_nd": gather_nd,
    "gelu": lambda x, mode: functional.gelu(x, approximate="none" if mode == "EXACT" else "tanh"),
    "identity": _unary(torch.clone),
    "instance_norm": lambda x, epsilon, gamma=None, beta=None: functional.instance_norm(
        x, weight=gamma, bias=beta, eps=float(epsilon)
    ),
    "inverse": lambda x, epsilon: 1 / (x + epsilon),
    "layer_norm": layer_norm,
    "leaky_relu": lambda x, alpha: functional.leaky_relu(x, float(alpha)),
    "linear": lambda x, weight, bias: functional.linear(x, weight, bias),
    "linear_activation": lambda x, alpha, beta: alpha * x + beta,
    "log": lambda x, epsilon: torch.log(x + epsilon),
    "matmul": lambda x, y, transpose_x, transpose_y: (
        (x.mT if transpose_x else x) @ (y.mT if transpose_y else y)
    ),
    "max_pool": lambda x, **window: _pooled("max", x, -torch.inf, **window),
    "one_hot": one_hot,
    "pad": pad,
    "pixel_shuffle": lambda x, upscale_factor: functional.pixel_shuffle(x, int(upscale_factor)),
    "pixel_unshuffle": lambda x, downscale_factor: functional.pixel_unshuffle(
        x, int(downscale_factor)
    ),
    "prelu": lambda x, alpha: functional.prelu(x, alpha),
    "quantize": quantize,
    "real_div": _binary(torch.div),
    "reduce_argmax": lambda x, axis, keep_dims, output_dtype: x.argmax(int(axis), bool(keep_dims)),
    "reduce_argmin": lambda x, axis, keep_dims, output_dtype: x.argmin(int(axis), bool(keep_dims)),
    "reduce_l1_norm": _reduction(lambda x, axes, keep: x.abs().sum(axes, keep)),
    "reduce_l2_norm": _reduction(lambda x, axes, keep: torch.linalg.vector_norm(x, 2, axes, keep)),
    "reduce_log_sum_exp": _reduction(torch.logsumexp),
    "reduce_max": _reduction(torch.amax),
    "reduce_mean": _reduction(torch.mean),
    "reduce_min": _reduction(torch.amin),
    "reduce_prod": _reduction(_product),
    "reduce_sum": _reduction(torch.sum),
    "relu6": _unary(functional.relu6),
    "resample": resample,
    "reshape": lambda x, shape: x.reshape(shape.tolist()),
    "reverse": lambda x, axes: x.flip(axes.tolist()),
    "rsqrt": lambda x, epsilon: torch.rsqrt(x + epsilon),
    "scatter": scatter,
    "scatter_along_axis": scatter_along_axis,
    "scatter_nd": scatter_nd,
    "select": lambda cond, a, b: torch.where(cond, a, b),
    "sigmoid_hard": lambda x, alpha, beta: (alpha * x + beta).clamp(0, 1),
    "silu": _unary(functional.silu),
    "slice_by_index": slice_by_index,
    "softmax": lambda x, axis: x.softmax(int(axis)),
    "softplus": _unary(functional.softplus),
    "softsign": _unary(functional.softsign),
    "split": split,
    "squeeze": lambda x, axes=None: x.squeeze() if axes is None else x.squeeze(axes.tolist()),
    "stack": lambda values, axis: torch.stack(values, int(axis)),
    "threshold": lambda x, alpha: x.clamp(min=alpha),
    "thresholded_relu": lambda x, alpha: x * (x >= alpha),
    "tile": lambda x, reps: x.repeat(reps.tolist()),
    "topk": topk,
    "transpose": lambda x, perm: x.permute(perm.tolist()),
    "upsample_bilinear": upsample_bilinear,
    "upsample_nearest_neighbor": lambda x, scale_factor_height, scale_factor_width: (
        functional.interpolate(x, _scaled(x, scale_factor_height, scale_factor_width))
    ),
}
