// One rule per kind. docs/operators.md says what each does.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "analysis/meaning.h"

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
  std::optional<Terms> elements;
  Facts outputs;  // Where they differ from each other. The returned shape is then ignored.
};

using Rule = Terms(Operation& operation, Findings& findings);
// Counts multiply-accumulates, given the first output's shape.
using Count = Term(Operation& operation, const Terms& output);

struct Kind {
  const char* name;
  Rule* rule;
  uint8_t weight_operands;  // How many of the first operands may be weights.
  bool passes_weights;      // Its output is still the weight that its input was.
  Count* macs;              // Layers have one.
};

inline constexpr uint8_t kAllOperands = UINT8_MAX;

// Null if there is none of that name.
const Kind* find_kind(std::string_view name);

// What is known of each of the node's outputs.
Facts apply_rule(Operation& operation, size_t output_count, Caller& caller);

// elementwise.cpp
Rule same, identity, elementwise, reduce, broadcast, fill, range;
Terms broadcast_shapes(Operation& operation, const Terms& left, const Terms& right);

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
const Terms* foldable(Operation& operation, size_t operand, const Terms& result);
// How far apart neighbours lie along each axis.
Floats strides_of(const Terms& shape);
// Walks a small shape in row-major order, and takes the element at first + index · strides.
Terms strided(const Terms& elements, const Terms& shape, const Floats& strides, double first = 0);

}  // namespace netloupe::shapes
