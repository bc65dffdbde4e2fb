// The geometry of convolutions and poolings, which shape inference and comparison share.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "ops/canonical_op.h"

namespace netloupe::ops {

// Where the spatial axes and the channels lie in an operation's data.
struct ImageAxes {
  size_t rank = 0;
  size_t first = 0;  // The spatial axes are `count` in a row.
  size_t count = 0;
  size_t channels = 0;
};

// Nothing if data of that rank has no spatial axis.
std::optional<ImageAxes> image_axes(const CanonicalOp& op, size_t rank);

// Where the axes lie in a layer's weight. Depthwise weights have all channels on `outputs`, and a
// size of 1 on `inputs`. Those of a transposed convolution have one group's channels on `outputs`.
struct WeightAxes {
  size_t outputs = 0;
  size_t inputs = 0;
  std::vector<size_t> spatial;  // Outermost first. For a dense layer or matmul: all other axes.
  // If the groups have an axis of their own, `outputs` and `inputs` both count one group's.
  std::optional<size_t> groups;
};

// Of a convolution whose weight has that rank; nothing if it is too low.
std::optional<WeightAxes> filter_axes(const CanonicalOp& op, size_t rank);

// A list's item for one spatial axis. The list has one item for all, one for each spatial axis, or
// one for each axis of the data.
SymbolicDim spatial_item(const Argument& list, const ImageAxes& image, size_t axis,
                         SymbolicDim otherwise);

struct Border {
  SymbolicDim before;
  SymbolicDim after;
};

// What a list of pads for `count` axes gives one of them.
Border border_at(const SymbolicDims& pads, bool paired, size_t count, size_t axis);

enum class Padding : uint8_t { kUnknown, kExplicit, kSameUpper, kSameLower };

// A window along one spatial axis, with defaults applied.
struct WindowAxis {
  // From its first element to its last.
  double extent() const { return (dilation.number() * (kernel.number() - 1)) + 1; }

  SymbolicDim kernel;  // 0 if it spans the axis.
  SymbolicDim stride;
  SymbolicDim dilation;
  Padding padding = Padding::kUnknown;
  Border pads;           // If they are explicit.
  SymbolicDim rounding;  // The parameter "ceil".
};

// `kernel` holds where the operation states none.
WindowAxis window_axis(const CanonicalOp& op, const ImageAxes& image, size_t axis,
                       SymbolicDim kernel = {});
// Of the pooling that is fused behind a convolution.
WindowAxis fused_pool_axis(const CanonicalOp& op, const ImageAxes& image, size_t axis);

}  // namespace netloupe::ops
