// A canonical operation's parameters with defaults applied, axes counted from 0 and padding worked
// out from the shapes, so that they are equal wherever two formats mean the same.
#pragma once

#include <optional>
#include <vector>

#include "model/model.h"
#include "ops/canonical_op.h"
#include "ops/window.h"

namespace netloupe::ops {

// Of a convolution or a pooling. Each list has a number per spatial axis, or is empty if the file
// doesn't tell.
struct ResolvedWindow {
  Ints kernel;
  Ints strides;
  Ints dilations;
  Ints pads_before;
  Ints pads_after;
  std::optional<int64_t> groups;  // Of a convolution.
};

ResolvedWindow resolved_window(const Graph& graph, const CanonicalOp& op);

// Of a convolution, a dense layer or a matmul. Nothing if the weight's rank is unknown, or too low.
std::optional<WeightAxes> weight_axes(const Graph& graph, const CanonicalOp& op);

// ReLU6 is a clip from 0 to 6. A clip from 0 to infinity, and a leaky ReLU without slope, are ReLU.
struct Activation {
  bool operator==(const Activation& other) const = default;

  Op op = Op::kUnknown;  // kUnknown for a fused one that netloupe doesn't know.
  // A clip's bounds; the slope of a leaky ReLU or ELU; alpha and beta of a hard sigmoid or hard
  // swish. Rounded to float32. Nothing where the file doesn't tell; 0 where they don't apply.
  std::optional<float> alpha = 0.0F;
  std::optional<float> beta = 0.0F;
};

// Nothing unless the operation is an activation.
std::optional<Activation> as_activation(const CanonicalOp& op);
// Those that the node applies to its own result, in order.
std::vector<Activation> fused_activations(const Node& node, const CanonicalOp& op);

// The parameters that decide what is computed, by name, to compare or to show: "kernel", "strides",
// "dilations", "pads" (all starts, then all ends), "groups", "axis", "axes", "order", "epsilon",
// "min", "max", "alpha", "mode". An unknown one is left out, and so is one that the output's shape
// tells, such as a reshape's target. Axes are those of the node's own layout. Fused activations are
// not among them.
Attributes resolved_parameters(const Graph& graph, const CanonicalOp& op);

}  // namespace netloupe::ops
