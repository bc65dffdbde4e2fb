// Slices, as NumPy, TensorFlow and ONNX take them.
#include <algorithm>

#include "analysis/shapes/rules.h"

namespace netloupe::shapes {
namespace {

// What a slice takes from one axis.
struct Stretch {
  SymbolicDim count;
  double first = 0;
  double step = 1;
};

constexpr double kOpen = 0x1p31 - 1;  // A bound this far out means "to the end".

Stretch stretch_of(const SymbolicDim& size, const SymbolicDim& start, const SymbolicDim& end,
                   double step) {
  if (!size.is_number() || !start.is_number() || !end.is_number()) {
    const bool to_end = end == size || end.number() >= kOpen;
    const bool is_all = step == 1 && to_end && (start == 0 || start.number() <= -kOpen);
    const bool is_reversed =
        step == -1 && end.number() <= -kOpen && (start == -1 || start.number() >= kOpen);
    return {is_all || is_reversed ? size : SymbolicDim(), NAN};
  }
  if (step == 0 || std::isnan(step)) return {};
  const auto place = [&](double bound) {
    const double lowest = step < 0 ? -1 : 0;
    return std::clamp(bound < 0 ? bound + size.factor : bound, lowest, lowest + size.factor);
  };
  const double first = place(start.factor);
  return {std::max(std::ceil((place(end.factor) - first) / step), 0.0), first, step};
}

// A slice's lists and masks, which have an item or a bit for each of its entries.
struct Bounds {
  explicit Bounds(RuleContext& context)
      : starts(context.numbers(Param::kStarts)),
        ends(context.numbers(Param::kEnds)),
        sizes(context.numbers(Param::kSizes)),
        steps(context.numbers(Param::kSteps)),
        zero_is_end(context.flag(Param::kZeroIsEnd)),
        clamps_start(context.flag(Param::kClampStart)),
        begin_mask(context.integer(Param::kBeginMask, 0)),
        end_mask(context.integer(Param::kEndMask, 0)),
        ellipsis_mask(context.integer(Param::kEllipsisMask, 0)),
        new_axis_mask(context.integer(Param::kNewAxisMask, 0)),
        shrink_mask(context.integer(Param::kShrinkMask, 0)) {
    if (steps.empty()) steps = SymbolicDims(starts.size(), 1);
    const size_t count = starts.size();
    if (!context.has(Param::kStarts) || count > 63 || steps.size() != count ||
        (sizes.empty() ? ends : sizes).size() != count) {
      context.fail();
    }
  }

  static bool has(int64_t mask, size_t entry) { return (mask >> entry & 1) != 0; }

  Stretch take(size_t entry, const SymbolicDim& size) const {
    SymbolicDim start = starts[entry];
    if (has(shrink_mask, entry)) {
      return {1, start.number() < 0 ? start.number() + size.number() : start.number()};
    }
    if (!sizes.empty()) {
      const Stretch rest = stretch_of(size, start, INFINITY, 1);
      return sizes[entry] == -1 ? rest : Stretch{sizes[entry], rest.first};
    }
    const double step = steps[entry].number();
    const double far_end = step < 0 ? -INFINITY : INFINITY;
    SymbolicDim end = ends[entry];
    if (has(begin_mask, entry)) start = -far_end;
    if (has(end_mask, entry) || (zero_is_end && end == 0)) end = far_end;
    if (clamps_start && step < 0) {
      // ONNX Runtime then reads the largest integer as the far end, and the specification doesn't.
      if (end == kOpen || end == 0x1p63) return {};
      if (start.number() < -size.number()) start = 0;
    }
    return stretch_of(size, start, end, step);
  }

  SymbolicDims starts, ends, sizes, steps;
  bool zero_is_end;
  bool clamps_start;
  int64_t begin_mask, end_mask, ellipsis_mask, new_axis_mask, shrink_mask;
};

}  // namespace

SymbolicDims slice(RuleContext& context, Findings& findings) {
  const SymbolicDims& input = context.shape(0);
  const Bounds bounds(context);
  const size_t count = bounds.starts.size();
  const std::vector<size_t> axes = context.axes(Param::kAxes, input.size());
  if (context.failed() || (!axes.empty() && axes.size() != count)) return context.fail();

  SymbolicDims kept = input;
  Floats strides = strides_of(input);
  double first = 0;
  SymbolicDims result;  // As `kept`, but with axes added and dropped. Listed axes do neither.
  size_t next = 0;
  for (size_t entry = 0; entry < count; ++entry) {
    if (Bounds::has(bounds.ellipsis_mask, entry)) {
      size_t later = 0;
      for (size_t other = entry + 1; other < count; ++other) {
        later += Bounds::has(bounds.new_axis_mask, other) ? 0 : 1;
      }
      while (next + later < input.size()) result.push_back(input[next++]);
    } else if (Bounds::has(bounds.new_axis_mask, entry)) {
      result.push_back(1);
    } else {
      const size_t axis = axes.empty() ? next++ : axes[entry];
      if (axis >= input.size()) return context.fail();
      const Stretch stretch = bounds.take(entry, input[axis]);
      kept[axis] = stretch.count;
      first += stretch.first * strides[axis];
      strides[axis] *= stretch.step;
      if (!Bounds::has(bounds.shrink_mask, entry)) result.push_back(stretch.count);
    }
  }
  append(result, std::span(input).subspan(next));
  if (const SymbolicDims* elements = foldable(context, 0, kept)) {
    findings.elements = strided(*elements, kept, strides, first);
  }
  return axes.empty() ? result : kept;
}

}  // namespace netloupe::shapes
