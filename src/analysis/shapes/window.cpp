// Operations that work on the spatial axes of images: convolution, pooling, padding and resizing.
#include "ops/window.h"

#include <algorithm>

#include "analysis/shapes/rules.h"
#include "io/text.h"

namespace netloupe::shapes {
namespace {

using ops::Border;
using ops::Padding;
using ops::WindowAxis;

// The first operand's shape, and where its spatial axes and channels lie.
struct Image : ops::ImageAxes {
  Image() = default;
  explicit Image(RuleContext& context) : shape(context.shape(0)) {
    const std::optional<ImageAxes> axes = image_axes(context.op(), shape.size());
    if (axes) {
      static_cast<ImageAxes&>(*this) = *axes;
    } else {
      context.fail();
    }
  }

  SymbolicDim& size(size_t spatial_axis) { return shape[first + spatial_axis]; }

  SymbolicDims shape;
};

SymbolicDim padded(const SymbolicDim& size, const Border& border, Symbols& symbols) {
  return symbols.sum(size, symbols.sum(border.before, border.after));
}

// Only a number can shrink by a number, so a symbol survives where the changes cancel out.
SymbolicDim plus(const SymbolicDim& size, double change) {
  return change == 0 ? size : size.number() + change;
}

// How many places the window takes along an axis of that size.
SymbolicDim slide(const WindowAxis& window, const SymbolicDim& size, bool clips_kernel) {
  const double stride = window.stride.number();
  if (window.kernel == 0) return 1;
  if (!(stride >= 1) || window.padding == Padding::kUnknown) return {};
  if (window.padding != Padding::kExplicit) return floor_quotient(size * -1, stride) * -1;

  const Border& pads = window.pads;
  const double growth = pads.before.number() + pads.after.number() - window.extent();
  if (!size.is_number()) return stride == 1 ? plus(size, growth + 1) : SymbolicDim();
  if (!window.rounding.is_number()) return {};
  double room = size.factor + growth;
  if (room < 0 && clips_kernel) room = 0;
  double steps = window.rounding != 0 ? std::ceil(room / stride) : std::floor(room / stride);
  if (window.rounding == 2 && steps * stride >= size.factor + pads.before.factor) --steps;
  return steps >= 0 ? steps + 1 : SymbolicDim();
}

// The size to which a transposed convolution spreads an axis.
SymbolicDim spread(const WindowAxis& window, const SymbolicDim& size, const SymbolicDim& extra) {
  const SymbolicDim scaled = size * window.stride;
  const double overhang = window.extent() - window.stride.number() + extra.number();
  if (window.padding == Padding::kUnknown) return {};
  if (window.padding != Padding::kExplicit) return scaled;
  return plus(scaled, overhang - window.pads.before.number() - window.pads.after.number());
}

// The sizes of a convolution's weights, over all groups. All are unknown if their shape is.
struct Filters {
  explicit Filters(const RuleContext& context) {
    const std::optional<SymbolicDims>& shape = context.operand(1).shape;
    const auto axes = shape ? filter_axes(context.op(), shape->size()) : std::nullopt;
    if (!axes) return;
    outputs = (*shape)[axes->outputs];
    inputs = (*shape)[axes->inputs];
    kernel.reserve(axes->spatial.size());
    for (const size_t axis : axes->spatial) kernel.push_back((*shape)[axis]);
    if (!axes->groups) return;
    groups = (*shape)[*axes->groups];
    SymbolicDim& spans_groups = context.op().flag(Param::kTransposed) ? inputs : outputs;
    spans_groups = spans_groups * *groups;
  }

  SymbolicDim outputs;
  SymbolicDim inputs;
  SymbolicDims kernel;
  std::optional<SymbolicDim> groups;  // If they have an axis of their own.
};

void apply_output_size(RuleContext& context, Image& image) {
  for (size_t axis = 0; axis < image.count; ++axis) {
    image.size(axis) =
        spatial_item(context.argument(Param::kOutputSize), image, axis, image.size(axis));
  }
}

// Whatever the count of groups, it divides the data's channels among the filters.
void check_channels(RuleContext& context, const Image& image, const Filters& filters) {
  const double given = image.shape[image.channels].number();
  const double wanted = filters.inputs.number();
  if (wanted >= 1 && given >= 1 && std::fmod(given, wanted) != 0) {
    const double groups = context.op().flag(Param::kTransposed)
                              ? 1
                              : context.op().number(Param::kGroups, 1).value_or(1);
    context.note_contradiction(
        cat("its weights take ", wanted * groups, " channels, but its input has ", given));
  }
}

// A convolution's output before any fused pooling.
Image convolved(RuleContext& context) {
  Image image(context);
  const Filters filters(context);
  const bool transposed = context.flag(Param::kTransposed);
  if (context.failed()) return image;
  check_channels(context, image, filters);

  for (size_t axis = 0; axis < image.count; ++axis) {
    const SymbolicDim kernel =
        filters.kernel.size() == image.count ? filters.kernel[axis] : SymbolicDim();
    const WindowAxis window = window_axis(context.op(), image, axis, kernel);
    SymbolicDim& size = image.size(axis);
    if (transposed) {
      size = spread(window, size,
                    spatial_item(context.argument(Param::kOutputPadding), image, axis, 0));
    } else {
      size = slide(window, size, context.flag(Param::kClipKernel));
    }
  }
  const SymbolicDim groups = filters.groups.value_or(context.number(Param::kGroups, 1));
  image.shape[image.channels] =
      context.number(Param::kChannels, transposed ? filters.outputs * groups : filters.outputs);
  apply_output_size(context, image);
  return image;
}

// Scales the axes alike, so that the result just fits inside the sizes, or just covers them.
SymbolicDims resized_in_proportion(SymbolicDims shape, const std::vector<size_t>& axes,
                                   const SymbolicDims& sizes, bool fits_inside) {
  constexpr double kLargest = 0x1p24;  // Runtimes work it out in single precision.
  float scale = fits_inside ? INFINITY : 0;
  bool is_known = true;
  for (size_t index = 0; index < axes.size() && is_known; ++index) {
    const double wanted = sizes[index].number();
    const double size = shape[axes[index]].number();
    is_known = wanted >= 1 && wanted < kLargest && size >= 1 && size < kLargest;
    const float ratio = is_known ? static_cast<float>(wanted) / static_cast<float>(size) : 0;
    scale = fits_inside ? std::min(scale, ratio) : std::max(scale, ratio);
  }
  for (const size_t axis : axes) {
    shape[axis] = is_known ? std::round(scale * static_cast<float>(shape[axis].factor)) : NAN;
  }
  return shape;
}

}  // namespace

SymbolicDims convolution(RuleContext& context, Findings& /*findings*/) {
  Image image = convolved(context);
  for (size_t axis = 0; axis < image.count && context.has(Param::kPoolKernel); ++axis) {
    image.size(axis) = slide(fused_pool_axis(context.op(), image, axis), image.size(axis),
                             context.flag(Param::kClipKernel));
  }
  return std::move(image.shape);
}

SymbolicDim convolution_macs(RuleContext& context, const SymbolicDims& output) {
  const Filters filters(context);
  const SymbolicDim weights = product(context.shape(1));
  if (context.flag(Param::kTransposed)) {
    return product(context.shape(0)) * exact_quotient(weights, filters.inputs);
  }
  const SymbolicDim positions =
      context.has(Param::kPoolKernel) ? product(convolved(context).shape) : product(output);
  return positions * exact_quotient(weights, filters.outputs);
}

SymbolicDims pool(RuleContext& context, Findings& /*findings*/) {
  Image image(context);
  if (!context.op().number(Param::kGlobal, 0)) return context.fail();
  for (size_t axis = 0; axis < image.count; ++axis) {
    image.size(axis) = slide(window_axis(context.op(), image, axis), image.size(axis),
                             context.flag(Param::kClipKernel));
  }
  apply_output_size(context, image);
  return std::move(image.shape);
}

SymbolicDims pad(RuleContext& context, Findings& /*findings*/) {
  SymbolicDims result = context.shape(0);
  const SymbolicDims pads = context.numbers(Param::kPads);
  const std::vector<size_t> axes = context.axes(Param::kAxes, result.size());
  const bool paired = context.flag(Param::kPaired);
  if (context.failed() || !context.has(Param::kPads)) return context.fail();
  const size_t count = axes.empty() ? result.size() : axes.size();
  for (size_t index = 0; index < count; ++index) {
    SymbolicDim& size = result[axes.empty() ? index : axes[index]];
    size = padded(size, ops::border_at(pads, paired, count, index), context.symbols());
  }
  return result;
}

SymbolicDims resize(RuleContext& context, Findings& /*findings*/) {
  SymbolicDims result = context.shape(0);
  SymbolicDims list = context.numbers(Param::kSizes);
  const bool is_scaled =
      std::ranges::all_of(list, [](const SymbolicDim& size) { return size == 0; });
  if (is_scaled) list = context.numbers(Param::kScales);
  std::vector<size_t> axes = context.axes(Param::kAxes, result.size());
  if (axes.empty() && !list.empty()) {
    const Image image = list.size() == result.size() ? Image() : Image(context);
    if (list.size() == 1 && image.count > 1) list = SymbolicDims(image.count, list[0]);
    if (list.size() != result.size() && list.size() != image.count) return context.fail();
    for (size_t index = 0; index < list.size(); ++index) axes.push_back(image.first + index);
  }
  const double half = context.flag(Param::kRound) ? 0.5 : 0;
  if (context.failed() || list.empty() || list.size() != axes.size()) return context.fail();

  const std::string_view policy = context.text(Param::kKeepAspect);
  if (!is_scaled && policy.starts_with("not_")) {
    return resized_in_proportion(std::move(result), axes, list, policy == "not_larger");
  }
  for (size_t index = 0; index < list.size(); ++index) {
    SymbolicDim& size = result[axes[index]];
    size = is_scaled ? size * list[index] : list[index];
    // Runtimes multiply in single precision, where 10 × 0.7 is 7 and not just below it.
    if (is_scaled && std::abs(size.number()) < 0x1p24) {
      size = std::floor(static_cast<float>(size.factor) + half);
    }
    if (!size.is_whole() || (is_scaled && size == 0)) size = {};
  }
  return result;
}

SymbolicDims depth_to_space(RuleContext& context, Findings& /*findings*/) {
  Image image(context);
  const SymbolicDim block = context.number(Param::kBlock, {});
  const bool inverse = context.flag(Param::kInverse);
  for (size_t axis = 0; axis < image.count; ++axis) {
    SymbolicDim& grown = image.shape[inverse ? image.channels : image.first + axis];
    SymbolicDim& shrunk = image.shape[inverse ? image.first + axis : image.channels];
    grown = grown * block;
    shrunk = exact_quotient(shrunk, block);
  }
  return std::move(image.shape);
}

SymbolicDims space_to_batch(RuleContext& context, Findings& /*findings*/) {
  Image image(context);
  const SymbolicDims blocks = context.numbers(Param::kBlock);
  const SymbolicDims pads = context.numbers(Param::kPads);
  const bool inverse = context.flag(Param::kInverse);
  if (context.failed() || blocks.empty() || image.first + blocks.size() > image.shape.size()) {
    return context.fail();
  }
  SymbolicDim& batch = image.shape[0];
  batch = inverse ? exact_quotient(batch, product(blocks)) : batch * product(blocks);
  for (size_t axis = 0; axis < blocks.size(); ++axis) {
    SymbolicDim& size = image.shape[image.first + axis];
    const Border edge = ops::border_at(pads, true, blocks.size(), axis);
    const double change = edge.before.number() + edge.after.number();
    size = inverse ? plus(size * blocks[axis], -change)
                   : exact_quotient(plus(size, change), blocks[axis]);
  }
  return std::move(image.shape);
}

}  // namespace netloupe::shapes
