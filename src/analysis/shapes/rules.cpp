// Chooses an operation's rule, and lays what the table declares over its result.
#include "analysis/shapes/rules.h"

#include <algorithm>
#include <utility>

#include "io/limits.h"

namespace netloupe::shapes {
namespace {

Rule* shape_rule(Op op) {
  switch (family_of(op)) {
    case Op::kConvert:
    case Op::kSame: return same;
    case Op::kElementwise: return elementwise;
    case Op::kIdentity: return identity;
    case Op::kPool: return pool;
    case Op::kReduce: return reduce;
    case Op::kSetAxis: return set_axis;
    case Op::kFill: return fill;
    case Op::kConvolution: return convolution;
    case Op::kDense: return dense;
    case Op::kMatmul: return matmul;
    case Op::kEinsum: return einsum;
    case Op::kReshape: return reshape;
    case Op::kFlatten: return flatten;
    case Op::kSqueeze: return squeeze;
    case Op::kUnsqueeze: return unsqueeze;
    case Op::kTranspose: return transpose;
    case Op::kConcat: return concat;
    case Op::kSplit: return split;
    case Op::kSlice: return slice;
    case Op::kGather: return gather;
    case Op::kGatherNd: return gather_nd;
    case Op::kScatterNd: return scatter_nd;
    case Op::kPad: return pad;
    case Op::kResize: return resize;
    case Op::kBroadcast: return broadcast;
    case Op::kTile: return tile;
    case Op::kDepthToSpace: return depth_to_space;
    case Op::kSpaceToBatch: return space_to_batch;
    case Op::kRange: return range;
    case Op::kShape: return shape;
    case Op::kCall: return call;
    case Op::kIf: return branch;
    case Op::kWhile: return while_loop;
    case Op::kLoop: return counted_loop;
    case Op::kScan: return scan;
    default: return nullptr;
  }
}

// A size that can't be one shows that the model or its table is wrong, so nothing is kept.
bool is_possible(const SymbolicDims& shape) {
  return shape.size() <= limits::kRank.most &&
         std::ranges::all_of(shape, [](const SymbolicDim& size) {
           return size.is_unknown() || (size.is_whole() && size.factor >= 0 &&
                                        size.factor <= static_cast<double>(limits::kElements.most));
         });
}

}  // namespace

Count* mac_rule(Op op) {
  switch (family_of(op)) {
    case Op::kConvolution: return convolution_macs;
    case Op::kDense: return dense_macs;
    case Op::kMatmul: return matmul_macs;
    case Op::kEinsum: return einsum_macs;
    case Op::kRecurrent: return recurrent_macs;
    default: return nullptr;
  }
}

Facts apply_rule(RuleContext& context, size_t output_count, Caller& caller) {
  const CanonicalOp& op = context.op();
  if (op.op == Op::kUnknown) return Facts(output_count);
  Rule* rule = shape_rule(op.op);
  Findings findings{output_count, &caller};
  SymbolicDims shape = rule ? rule(context, findings) : context.fail();
  Facts outputs = std::move(findings.outputs);
  const bool shape_is_shared = outputs.empty() && !context.failed();
  const bool has_types = !context.subgraphs().empty();
  outputs.resize(output_count);

  for (size_t index = 0; index < output_count; ++index) {
    Fact& output = outputs[index];
    const ops::DeclaredOutput& declared = op.declared_output(index);
    output.type = declared.type.value_or(has_types ? output.type : context.operand(0).type);
    if (declared.shape.state != Argument::kAbsent) {
      if (index == 0) context.forget_contradiction();
      output.forget_elements();
      output.shape.reset();
      if (declared.shape.has_numbers()) output.shape = declared.shape.numbers;
    } else if (shape_is_shared) {
      output.shape = index + 1 == output_count ? std::exchange(shape, {}) : shape;
      if (index == 0 && findings.elements && !context.has_fused_activation()) {
        output.set_elements(std::move(*findings.elements));
      }
    }
    if (output.shape && !is_possible(*output.shape)) {
      output.forget_elements();
      output.shape.reset();
    }
  }
  return outputs;
}

}  // namespace netloupe::shapes
