// The vocabulary that all formats share: operations, their parameters, and the roles of their
// operands. docs/operators.md describes each.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace netloupe::ops {

// A table names these in snake case, as an entry's "kind". Each line starts with a family, which
// has a shape rule. The operations after it follow that rule.
// clang-format off
enum class Op : uint8_t {
  kUnknown,
  kOther, kAttention, kConstant, kCompiled, kState,
  kSame,
    kRelu, kClip, kLeakyRelu, kPrelu, kElu, kSelu, kSigmoid, kTanh, kGelu, kSilu, kHardSwish,
    kHardSigmoid, kMish, kSoftplus,
    kExp, kLog, kErf, kSin, kCos, kRsqrt, kSquare, kRound, kSign, kSoftmax, kLogSoftmax,
    kBatchNorm, kLayerNorm, kRmsNorm, kInstanceNorm, kGroupNorm, kL2Norm, kLrn, kScale, kBiasAdd,
    kChannelShuffle,
  kElementwise,
    kNeg, kAbs, kFloor, kCeil, kSqrt, kReciprocal, kNot,
    kAdd, kSub, kMul, kDiv, kFloorDiv, kMod, kMin, kMax, kPow, kSquaredDifference,
    kEqual, kNotEqual, kLess, kLessEqual, kGreater, kGreaterEqual, kAnd, kOr, kWhere,
  kIdentity, kCast, kDropout, kChangeLayout,
  kConvert, kQuantize, kDequantize, kFakeQuantize,
  kPool, kMaxPool, kAveragePool,
  kReduce, kReduceMean, kReduceSum, kReduceProd, kReduceMin, kReduceMax, kReduceL2, kArgMax, kArgMin,
  kRecurrent, kLstm, kGru, kRnn,
  kSetAxis, kTopK, kOneHot,
  kFill, kRandom,
  // Each of these is a family of its own.
  kConvolution, kDense, kMatmul, kEinsum,
  kReshape, kFlatten, kSqueeze, kUnsqueeze, kTranspose,
  kConcat, kSplit, kSlice, kGather, kGatherNd, kScatterNd, kPad, kResize, kBroadcast, kTile,
  kDepthToSpace, kSpaceToBatch, kRange, kShape,
  kCall, kIf, kWhile, kLoop, kScan,
};

enum class Param : uint8_t {
  // Of every operation.
  kOperation, kInputs, kType, kOutputs, kOutputLayout, kWeights, kWeightCount, kMacs,
  kConstantShape, kActivation, kResidual, kLayout,
  // Of windows.
  kKernel, kStrides, kDilations, kPads, kPadding, kCeil,
  kPoolKernel, kPoolStrides, kPoolDilations, kPoolPads, kPoolPadding, kPoolCeil,
  kPaired, kClipKernel, kGlobal, kCountPads, kOutputPadding, kOutputSize,
  // Of layers.
  kWeightLayout, kChannels, kGroups, kTransposed, kUnits, kFlatten, kKeepRank, kTransposeA,
  kTransposeB, kEquation,
  // Of activations and normalisations.
  kAlpha, kBeta, kMin, kMax, kEpsilon, kApproximate,
  // Of the operations that move elements.
  kAxis, kAxes, kEndAxis, kKeep, kEmptyIsNone, kShape, kLiteralZero, kOrder, kStack, kUnstack,
  kSizes, kPoints, kChunk, kStarts, kEnds, kSteps, kZeroIsEnd, kClampStart, kBeginMask,
  kEndMask, kEllipsisMask,
  kNewAxisMask, kShrinkMask, kBatchDims, kScales, kRound, kKeepAspect,
  kMode, kCoordinates, kRepeats, kValue,
  kStart, kLimit, kStep, kEnd, kMeasure, kSize, kInsert, kBlock, kInverse, kSequences,
};
// clang-format on

enum class OperandRole : uint8_t {
  kData,
  kWeight,  // Of a layer; the slopes of a PReLU. The right side of a matmul, constant or not.
  kBias,
  kScale,  // Of a normalisation, or of a scaling by channel.
  kShift,
  kMean,
  kVariance,
  kResidual,   // Added to a layer's result.
  kParameter,  // Axes, bounds, a quantiser's scale: no data flows through it.
};

struct OpInfo {
  Op op;
  std::string_view name;
  Op family;
  // The roles of the first operands. The later ones are parameters. If empty, all are data.
  std::span<const OperandRole> roles;
  // The names of its parameters, beyond its family's and those of every operation.
  std::string_view parameters;
};

std::span<const OpInfo> all_ops();
const OpInfo& info(Op op);
inline std::string_view name_of(Op op) { return info(op).name; }
inline Op family_of(Op op) { return info(op).family; }
// kUnknown if there is none of that name.
Op op_named(std::string_view name);

// Only its shape rule is known, if that. Two such nodes compute the same thing only if their
// vendor's types and attributes agree.
bool is_opaque(Op op);
inline bool is_activation(Op op) { return op >= Op::kRelu && op <= Op::kSoftplus; }
// Its result may differ from run to run, although its operands are constants.
inline bool varies_by_run(Op op) { return op == Op::kRandom || op == Op::kState; }
// It changes the shape, and leaves the elements in their order.
inline bool is_reshape(Op op) { return op >= Op::kReshape && op <= Op::kUnsqueeze; }

std::span<const std::string_view> all_parameter_names();
std::string_view name_of(Param parameter);
std::optional<Param> parameter_named(std::string_view name);

// Whether two names are the same but for letter case and underscores.
bool same_spelling(std::string_view left, std::string_view right);

}  // namespace netloupe::ops
