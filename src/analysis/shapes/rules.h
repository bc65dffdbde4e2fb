// One rule per family of operations. docs/operators.md says what each does.
#pragma once

#include <optional>

#include "analysis/shapes/rule_context.h"

namespace netloupe::shapes {

// Infers a subgraph on a rule's behalf, and returns what is known of its outputs.
class Caller {
 public:
  virtual Facts call(size_t link, const Facts& arguments) = 0;

 protected:
  ~Caller() = default;
};

// What a rule finds besides the shape that it returns.
struct Findings {
  size_t output_count;
  Caller* caller;
  std::optional<SymbolicDims> elements;
  Facts outputs;  // Where they differ from each other. The returned shape is then ignored.
};

using Rule = SymbolicDims(RuleContext& context, Findings& findings);
// Counts multiply-accumulates, given the first output's shape.
using Count = SymbolicDim(RuleContext& context, const SymbolicDims& output);

// What is known of each of the node's outputs.
Facts apply_rule(RuleContext& context, size_t output_count, Caller& caller);

// How the operation's multiply-accumulates are counted; null if it is no layer.
Count* mac_rule(Op op);

// elementwise.cpp
Rule same, identity, elementwise, reduce, broadcast, fill, range;
SymbolicDims broadcast_shapes(RuleContext& context, const SymbolicDims& left,
                              const SymbolicDims& right);

// window.cpp
Rule convolution, pool, pad, resize, depth_to_space, space_to_batch;
Count convolution_macs;

// products.cpp
Rule dense, matmul, einsum;
Count dense_macs, matmul_macs, einsum_macs, recurrent_macs;

// reshape.cpp
Rule reshape, flatten, squeeze, unsqueeze, transpose, tile, shape, set_axis;

// parts.cpp
Rule concat, split, gather, gather_nd;

// slice.cpp
Rule slice;

// scatter.cpp
Rule scatter_nd;

// control.cpp
Rule call, branch, while_loop, counted_loop, scan;

// elements.cpp
// The operand's elements, if it has any and the result is small enough to be given its own.
const SymbolicDims* foldable(RuleContext& context, size_t operand, const SymbolicDims& result);
// How far apart neighbours lie along each axis.
Floats strides_of(const SymbolicDims& shape);
// Walks a small shape in row-major order, and takes the element at first + index · strides.
SymbolicDims strided(const SymbolicDims& elements, const SymbolicDims& shape, const Floats& strides,
                     double first = 0);

}  // namespace netloupe::shapes
