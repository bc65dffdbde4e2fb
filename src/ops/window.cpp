#include "ops/window.h"

#include <numeric>

namespace netloupe::ops {
namespace {

struct WindowParameters {
  Param kernel, strides, dilations, pads, padding, ceil;
};

Border explicit_pads(const Argument& pads, bool paired, const ImageAxes& image, size_t axis) {
  if (pads.state == Argument::kAbsent) return {0, 0};
  if (!pads.has_numbers()) return {};
  const bool covers_all_axes = pads.numbers.size() == 2 * image.rank;
  return covers_all_axes ? border_at(pads.numbers, paired, image.rank, image.first + axis)
                         : border_at(pads.numbers, paired, image.count, axis);
}

WindowAxis read_window(const CanonicalOp& op, const WindowParameters& names, const ImageAxes& image,
                       size_t axis, SymbolicDim kernel) {
  WindowAxis window{
      .kernel = spatial_item(op.argument(names.kernel), image, axis, kernel),
      .stride = spatial_item(op.argument(names.strides), image, axis, 1),
      .dilation = spatial_item(op.argument(names.dilations), image, axis, 1),
      .rounding = op.number(names.ceil, 0).value_or(NAN),
  };
  const Argument& padding = op.argument(names.padding);
  const std::string_view word = padding.text;
  if (padding.state == Argument::kUnknown ||
      (!padding.numbers.empty() && padding.numbers[0].is_unknown())) {
    return window;
  }
  if (same_spelling(word.substr(0, 4), "same")) {
    window.padding = same_spelling(word, "same_lower") ? Padding::kSameLower : Padding::kSameUpper;
    return window;
  }
  window.padding = Padding::kExplicit;
  window.pads = same_spelling(word, "valid")
                    ? Border{0, 0}
                    : explicit_pads(op.argument(names.pads), op.flag(Param::kPaired), image, axis);
  return window;
}

}  // namespace

std::optional<ImageAxes> image_axes(const CanonicalOp& op, size_t rank) {
  const std::string_view layout = op.text(Param::kLayout);
  const size_t batch_axes =
      layout.size() == rank && !layout.contains('N') && !layout.starts_with('B') ? 0 : 1;
  if (rank < batch_axes + 2) return std::nullopt;
  const bool channels_last = op.has_channels_last();
  return ImageAxes{.rank = rank,
                   .first = channels_last ? batch_axes : batch_axes + 1,
                   .count = rank - batch_axes - 1,
                   .channels = channels_last ? rank - 1 : batch_axes};
}

std::optional<WeightAxes> filter_axes(const CanonicalOp& op, size_t rank) {
  std::string_view layout = op.text(Param::kWeightLayout);
  WeightAxes axes;
  size_t first = 0;
  size_t end = rank;
  if (layout.starts_with('G')) {
    axes.groups = first++;
    layout.remove_prefix(1);
  }
  if (layout.size() < 3) layout = "OIHW";
  if (rank < first + 3) return std::nullopt;
  // O and I stand at either end of the layout, so that it serves any rank.
  for (int taken = 0; taken < 2; ++taken) {
    const bool at_front = layout.starts_with('O') || layout.starts_with('I');
    const char letter = at_front ? layout.front() : layout.back();
    (letter == 'O' ? axes.outputs : axes.inputs) = at_front ? first++ : --end;
    layout = layout.substr(at_front ? 1 : 0, layout.size() - 1);
  }
  axes.spatial.resize(end - first);
  std::iota(axes.spatial.begin(), axes.spatial.end(), first);
  return axes;
}

SymbolicDim spatial_item(const Argument& list, const ImageAxes& image, size_t axis,
                         SymbolicDim otherwise) {
  if (list.state == Argument::kAbsent) return otherwise;
  if (!list.has_numbers()) return {};
  const SymbolicDims& items = list.numbers;
  if (items.empty()) return otherwise;
  if (items.size() == 1) return items[0];
  if (items.size() == image.count) return items[axis];
  return items.size() == image.rank ? items[image.first + axis] : SymbolicDim();
}

Border border_at(const SymbolicDims& pads, bool paired, size_t count, size_t axis) {
  if (pads.size() == 2 * count) {
    return paired ? Border{pads[2 * axis], pads[(2 * axis) + 1]}
                  : Border{pads[axis], pads[count + axis]};
  }
  if (pads.empty()) return {0, 0};
  if (pads.size() != 1 && pads.size() != count) return {};
  return {pads[axis % pads.size()], pads[axis % pads.size()]};
}

WindowAxis window_axis(const CanonicalOp& op, const ImageAxes& image, size_t axis,
                       SymbolicDim kernel) {
  using enum Param;
  WindowAxis window =
      read_window(op, {kKernel, kStrides, kDilations, kPads, kPadding, kCeil}, image, axis, kernel);
  if (op.flag(kGlobal)) window.kernel = 0;
  return window;
}

WindowAxis fused_pool_axis(const CanonicalOp& op, const ImageAxes& image, size_t axis) {
  using enum Param;
  return read_window(
      op, {kPoolKernel, kPoolStrides, kPoolDilations, kPoolPads, kPoolPadding, kPoolCeil}, image,
      axis, {});
}

}  // namespace netloupe::ops
