#include "ops/op.h"

#include <algorithm>
#include <utility>

namespace netloupe::ops {
namespace {

using enum OperandRole;

constexpr OperandRole kNoData[] = {kParameter};
constexpr OperandRole kOneData[] = {kData};
constexpr OperandRole kTwoData[] = {kData, kData};
constexpr OperandRole kLayerRoles[] = {kData, kWeight, kBias};
constexpr OperandRole kPreluRoles[] = {kData, kWeight};
constexpr OperandRole kBiasRoles[] = {kData, kBias};
constexpr OperandRole kScaleRoles[] = {kData, kScale, kShift};
constexpr OperandRole kBatchNormRoles[] = {kData, kScale, kShift, kMean, kVariance};

}  // namespace

std::span<const OpInfo> all_ops() {
  using enum Op;
  static constexpr OpInfo kOps[] = {
      {kUnknown, "unknown", kUnknown, {}},
      {kOther, "other", kOther, {}},
      {kAttention, "attention", kOther, {}},
      {kConstant, "constant", kOther, {}},
      {kCompiled, "compiled", kOther, {}},
      {kState, "state", kOther, {}},
      {kSame, "same", kSame, {}},
      {kRelu, "relu", kSame, kOneData},
      {kClip, "clip", kSame, kOneData},
      {kLeakyRelu, "leaky_relu", kSame, kOneData},
      {kPrelu, "prelu", kSame, kPreluRoles},
      {kElu, "elu", kSame, kOneData},
      {kSelu, "selu", kSame, kOneData},
      {kSigmoid, "sigmoid", kSame, kOneData},
      {kTanh, "tanh", kSame, kOneData},
      {kGelu, "gelu", kSame, kOneData, "approximate"},
      {kSilu, "silu", kSame, kOneData},
      {kHardSwish, "hard_swish", kSame, kOneData},
      {kHardSigmoid, "hard_sigmoid", kSame, kOneData},
      {kMish, "mish", kSame, kOneData},
      {kSoftplus, "softplus", kSame, kOneData},
      {kExp, "exp", kSame, kOneData},
      {kLog, "log", kSame, kOneData},
      {kErf, "erf", kSame, kOneData},
      {kSin, "sin", kSame, kOneData},
      {kCos, "cos", kSame, kOneData},
      {kRsqrt, "rsqrt", kSame, kOneData},
      {kSquare, "square", kSame, kOneData},
      {kRound, "round", kSame, kOneData},
      {kSign, "sign", kSame, kOneData},
      {kSoftmax, "softmax", kSame, kOneData, "axis"},
      {kLogSoftmax, "log_softmax", kSame, kOneData, "axis"},
      {kBatchNorm, "batch_norm", kSame, kBatchNormRoles, "epsilon axis"},
      {kLayerNorm, "layer_norm", kSame, kScaleRoles, "epsilon axis"},
      {kRmsNorm, "rms_norm", kSame, kScaleRoles, "epsilon axis"},
      {kInstanceNorm, "instance_norm", kSame, kScaleRoles, "epsilon"},
      {kGroupNorm, "group_norm", kSame, kScaleRoles, "epsilon groups"},
      {kL2Norm, "l2_norm", kSame, kScaleRoles, "epsilon axis"},
      {kLrn, "lrn", kSame, kOneData, "size"},
      {kScale, "scale", kSame, kScaleRoles, "axis"},
      {kBiasAdd, "bias_add", kSame, kBiasRoles, "axis"},
      {kChannelShuffle, "channel_shuffle", kSame, kOneData, "groups"},
      {kElementwise, "elementwise", kElementwise, {}},
      {kNeg, "neg", kElementwise, {}},
      {kAbs, "abs", kElementwise, {}},
      {kFloor, "floor", kElementwise, {}},
      {kCeil, "ceil", kElementwise, {}},
      {kSqrt, "sqrt", kElementwise, {}},
      {kReciprocal, "reciprocal", kElementwise, {}},
      {kNot, "not", kElementwise, {}},
      {kAdd, "add", kElementwise, {}},
      {kSub, "sub", kElementwise, {}},
      {kMul, "mul", kElementwise, {}},
      {kDiv, "div", kElementwise, {}},
      {kFloorDiv, "floor_div", kElementwise, {}},
      {kMod, "mod", kElementwise, {}},
      {kMin, "min", kElementwise, {}},
      {kMax, "max", kElementwise, {}},
      {kPow, "pow", kElementwise, {}},
      {kSquaredDifference, "squared_difference", kElementwise, {}},
      {kEqual, "equal", kElementwise, {}},
      {kNotEqual, "not_equal", kElementwise, {}},
      {kLess, "less", kElementwise, {}},
      {kLessEqual, "less_equal", kElementwise, {}},
      {kGreater, "greater", kElementwise, {}},
      {kGreaterEqual, "greater_equal", kElementwise, {}},
      {kAnd, "and", kElementwise, {}},
      {kOr, "or", kElementwise, {}},
      {kWhere, "where", kElementwise, {}},
      {kIdentity, "identity", kIdentity, kOneData},
      {kCast, "cast", kIdentity, kOneData},
      {kDropout, "dropout", kIdentity, kOneData},
      {kChangeLayout, "change_layout", kIdentity, kOneData},
      {kConvert, "convert", kConvert, kOneData},
      {kQuantize, "quantize", kConvert, kOneData},
      {kDequantize, "dequantize", kConvert, kOneData},
      {kFakeQuantize, "fake_quantize", kConvert, kOneData},
      {kPool, "pool", kPool, kOneData,
       "kernel strides dilations pads padding ceil paired clip_kernel output_size global "
       "count_pads"},
      {kMaxPool, "max_pool", kPool, kOneData},
      {kAveragePool, "average_pool", kPool, kOneData},
      {kReduce, "reduce", kReduce, kOneData, "axes keep empty_is_none"},
      {kReduceMean, "reduce_mean", kReduce, kOneData},
      {kReduceSum, "reduce_sum", kReduce, kOneData},
      {kReduceProd, "reduce_prod", kReduce, kOneData},
      {kReduceMin, "reduce_min", kReduce, kOneData},
      {kReduceMax, "reduce_max", kReduce, kOneData},
      {kReduceL2, "reduce_l2", kReduce, kOneData},
      {kArgMax, "arg_max", kReduce, kOneData},
      {kArgMin, "arg_min", kReduce, kOneData},
      {kRecurrent, "recurrent", kRecurrent, {}},
      {kLstm, "lstm", kRecurrent, {}},
      {kGru, "gru", kRecurrent, {}},
      {kRnn, "rnn", kRecurrent, {}},
      {kSetAxis, "set_axis", kSetAxis, kOneData, "axis size insert"},
      {kTopK, "top_k", kSetAxis, kOneData},
      {kOneHot, "one_hot", kSetAxis, kOneData},
      {kFill, "fill", kFill, kNoData, "shape value"},
      {kRandom, "random", kFill, kNoData},
      {kConvolution, "convolution", kConvolution, kLayerRoles,
       "kernel strides dilations pads padding ceil paired clip_kernel output_size "
       "weight_layout channels groups transposed output_padding pool_kernel pool_strides "
       "pool_dilations pool_pads pool_padding pool_ceil"},
      {kDense, "dense", kDense, kLayerRoles, "weight_layout units axis flatten keep_rank"},
      {kMatmul, "matmul", kMatmul, kLayerRoles, "transpose_a transpose_b"},
      {kEinsum, "einsum", kEinsum, {}, "equation"},
      {kReshape, "reshape", kReshape, kOneData, "shape literal_zero axis"},
      {kFlatten, "flatten", kFlatten, kOneData, "axis end_axis"},
      {kSqueeze, "squeeze", kSqueeze, kOneData, "axes"},
      {kUnsqueeze, "unsqueeze", kUnsqueeze, kOneData, "axes"},
      {kTranspose, "transpose", kTranspose, kOneData, "order"},
      {kConcat, "concat", kConcat, {}, "axis stack"},
      {kSplit, "split", kSplit, kOneData, "axis sizes points chunk unstack"},
      {kSlice, "slice", kSlice, kOneData,
       "starts ends sizes axes steps zero_is_end clamp_start begin_mask end_mask ellipsis_mask "
       "new_axis_mask shrink_mask"},
      {kGather, "gather", kGather, kTwoData, "axis batch_dims"},
      {kGatherNd, "gather_nd", kGatherNd, kTwoData, "batch_dims"},
      {kScatterNd, "scatter_nd", kScatterNd, kTwoData, "shape"},
      {kPad, "pad", kPad, kOneData, "pads paired axes mode value"},
      {kResize, "resize", kResize, kOneData,
       "sizes scales axes round keep_aspect mode coordinates"},
      {kBroadcast, "broadcast", kBroadcast, kOneData, "shape"},
      {kTile, "tile", kTile, kOneData, "repeats"},
      {kDepthToSpace, "depth_to_space", kDepthToSpace, kOneData, "block inverse mode"},
      {kSpaceToBatch, "space_to_batch", kSpaceToBatch, kOneData, "block pads inverse"},
      {kRange, "range", kRange, kNoData, "start limit step"},
      {kShape, "shape", kShape, kOneData, "start end order measure"},
      {kCall, "call", kCall, {}},
      {kIf, "if", kIf, {}},
      {kWhile, "while", kWhile, {}},
      {kLoop, "loop", kLoop, {}},
      {kScan, "scan", kScan, {}, "sequences"},
  };
  static_assert(std::ranges::is_sorted(kOps, {}, &OpInfo::op) &&
                std::size(kOps) == std::to_underlying(kScan) + 1);
  return kOps;
}

const OpInfo& info(Op op) { return all_ops()[std::to_underlying(op)]; }

Op op_named(std::string_view name) {
  const auto found = std::ranges::find(all_ops(), name, &OpInfo::name);
  return found == all_ops().end() ? Op::kUnknown : found->op;
}

bool is_opaque(Op op) {
  return op == Op::kCompiled || (op == family_of(op) && op < Op::kFill && op != Op::kIdentity);
}

std::span<const std::string_view> all_parameter_names() {
  // In the order of Param.
  // clang-format off
  static constexpr std::string_view kNames[] = {
      "operation", "inputs", "type", "outputs", "output_layout", "weights", "weight_count", "macs",
      "constant_shape", "activation", "residual", "layout", "kernel", "strides", "dilations",
      "pads", "padding", "ceil", "pool_kernel", "pool_strides", "pool_dilations", "pool_pads",
      "pool_padding", "pool_ceil", "paired", "clip_kernel", "global", "count_pads",
      "output_padding", "output_size", "weight_layout", "channels", "groups", "transposed", "units",
      "flatten", "keep_rank", "transpose_a", "transpose_b", "equation", "alpha", "beta", "min",
      "max", "epsilon", "approximate", "axis", "axes", "end_axis", "keep", "empty_is_none", "shape",
      "literal_zero", "order", "stack", "unstack", "sizes", "points", "chunk", "starts", "ends",
      "steps", "zero_is_end", "clamp_start",
      "begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask",
      "shrink_mask", "batch_dims", "scales", "round", "keep_aspect",
      "mode", "coordinates", "repeats", "value",
      "start", "limit", "step", "end", "measure", "size", "insert", "block", "inverse", "sequences",
  };
  // clang-format on
  static_assert(std::size(kNames) == std::to_underlying(Param::kSequences) + 1);
  return kNames;
}

std::string_view name_of(Param parameter) {
  return all_parameter_names()[std::to_underlying(parameter)];
}

std::optional<Param> parameter_named(std::string_view name) {
  const std::span<const std::string_view> names = all_parameter_names();
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Param>(found - names.begin());
}

bool same_spelling(std::string_view left, std::string_view right) {
  constexpr char kLowerCaseBit = 0x20;
  while (true) {
    while (left.starts_with('_')) left.remove_prefix(1);
    while (right.starts_with('_')) right.remove_prefix(1);
    if (left.empty() || right.empty()) return left.empty() && right.empty();
    if ((left.front() | kLowerCaseBit) != (right.front() | kLowerCaseBit)) return false;
    left.remove_prefix(1);
    right.remove_prefix(1);
  }
}

}  // namespace netloupe::ops
