// Kinds that work on the spatial axes of images: convolution, pooling, padding and resizing.
#include <algorithm>
#include <string>

#include "analysis/shapes/rules.h"
#include "io/text.h"

namespace netloupe::shapes {
namespace {

// Where the spatial axes and the channels lie in the first operand.
struct Image {
  Image() = default;
  explicit Image(Operation& operation) : shape(operation.shape(0)) {
    if (shape.size() < 3) {
      operation.fail();
      return;
    }
    const bool channels_last = operation.has_channels_last();
    count = shape.size() - 2;
    first = channels_last ? 1 : 2;
    channels = channels_last ? count + 1 : 1;
  }

  Terms shape;
  size_t count = 0;
  size_t first = 0;
  size_t channels = 0;
};

// A list's item for one of `count` spatial axes.
Term item(const Terms& list, const Image& image, size_t axis, Term otherwise) {
  if (list.empty()) return otherwise;
  if (list.size() == 1) return list[0];
  if (list.size() == image.count) return list[axis];
  return list.size() == image.shape.size() ? list[image.first + axis] : Term();
}

struct Border {
  Term before;
  Term after;
};

Border border(const Terms& pads, bool paired, size_t count, size_t axis) {
  if (pads.size() == 2 * count) {
    return paired ? Border{pads[2 * axis], pads[2 * axis + 1]}
                  : Border{pads[axis], pads[count + axis]};
  }
  if (pads.empty()) return {0, 0};
  if (pads.size() != 1 && pads.size() != count) return {};
  return {pads[axis % pads.size()], pads[axis % pads.size()]};
}

Term padded(const Term& size, const Border& border, Symbols& symbols) {
  return symbols.sum(size, symbols.sum(border.before, border.after));
}

// Only a number can shrink by a number, so a symbol survives where the changes cancel out.
Term plus(const Term& size, double change) { return change == 0 ? size : size.number() + change; }

class Window {
 public:
  // The prefix tells a fused pool's parameters from its convolution's.
  Window(Operation& operation, const std::string& prefix)
      : kernel(operation.terms(prefix + "kernel")),
        strides_(operation.terms(prefix + "strides")),
        dilations_(operation.terms(prefix + "dilations")),
        pads_(operation.terms(prefix + "pads")),
        ceil_(operation.integer(prefix + "ceil", 0)),
        paired_(operation.flag("paired")),
        clips_(operation.flag("clip_kernel")) {
    const Argument padding = operation.argument(prefix + "padding");
    if (padding.state == Argument::kUnknown ||
        (!padding.terms.empty() && padding.terms[0].is_unknown())) {
      operation.fail();
    }
    is_same_ = is_spelling_of(padding.text.substr(0, 4), "same");
    if (is_spelling_of(padding.text, "valid")) pads_.clear();
  }

  Term slide(const Image& image, size_t axis) const {
    const Term& size = image.shape[image.first + axis];
    const double stride = item(strides_, image, axis, 1).number();
    if (item(kernel, image, axis, {}) == 0) return 1;
    if (!(stride >= 1)) return {};
    if (is_same_) return floor_quotient(size * -1, stride) * -1;

    const Border pads = border_of(image, axis);
    const double growth = pads.before.number() + pads.after.number() - extent(image, axis);
    if (!size.is_number()) return stride == 1 ? plus(size, growth + 1) : Term();
    double room = size.factor + growth;
    if (room < 0 && clips_) room = 0;
    double steps = ceil_ != 0 ? std::ceil(room / stride) : std::floor(room / stride);
    if (ceil_ == 2 && steps * stride >= size.factor + pads.before.factor) --steps;
    return steps >= 0 ? steps + 1 : Term();
  }

  Term spread(const Image& image, size_t axis, const Term& extra) const {
    const Term stride = item(strides_, image, axis, 1);
    const Term scaled = image.shape[image.first + axis] * stride;
    if (is_same_) return scaled;
    const Border pads = border_of(image, axis);
    return plus(scaled, extent(image, axis) - stride.number() + extra.number() -
                            pads.before.number() - pads.after.number());
  }

  Terms kernel;

 private:
  double extent(const Image& image, size_t axis) const {
    const double size = item(kernel, image, axis, {}).number();
    return item(dilations_, image, axis, 1).number() * (size - 1) + 1;
  }

  Border border_of(const Image& image, size_t axis) const {
    const size_t rank = image.shape.size();
    return pads_.size() == 2 * rank ? border(pads_, paired_, rank, image.first + axis)
                                    : border(pads_, paired_, image.count, axis);
  }

  Terms strides_;
  Terms dilations_;
  Terms pads_;
  int64_t ceil_;
  bool paired_;
  bool clips_;
  bool is_same_ = false;
};

// The parts of a convolution's weights. All are unknown if their shape is.
struct Filters {
  explicit Filters(const Operation& operation) {
    const std::optional<Terms>& shape = operation.operand(1).shape;
    std::string_view layout = operation.text("weight_layout");
    if (layout.size() < 3) layout = "OIHW";
    if (!shape || shape->size() < 3) return;
    std::span<const Term> rest = *shape;
    for (int taken = 0; taken < 2; ++taken) {
      const bool at_front = layout.starts_with('O') || layout.starts_with('I');
      const char letter = at_front ? layout.front() : layout.back();
      (letter == 'O' ? outputs : inputs) = at_front ? rest.front() : rest.back();
      rest = rest.subspan(at_front ? 1 : 0, rest.size() - 1);
      layout = layout.substr(at_front ? 1 : 0, layout.size() - 1);
    }
    append(kernel, rest);
  }

  Term outputs;
  Term inputs;
  Terms kernel;
};

void slide_over(Image& image, const Window& window) {
  for (size_t axis = 0; axis < image.count; ++axis) {
    image.shape[image.first + axis] = window.slide(image, axis);
  }
}

void apply_output_size(Operation& operation, Image& image) {
  const Terms sizes = operation.terms("output_size");
  for (size_t axis = 0; axis < image.count; ++axis) {
    Term& size = image.shape[image.first + axis];
    size = item(sizes, image, axis, size);
  }
}

// A convolution's output before any fused pooling.
Image convolved(Operation& operation) {
  Image image(operation);
  Window window(operation, "");
  const Filters filters(operation);
  const bool transposed = operation.flag("transposed");
  if (operation.failed()) return image;
  if (window.kernel.empty()) window.kernel = filters.kernel;

  Term channels = filters.outputs;
  if (transposed) {
    channels = channels * operation.term("groups", 1);
    const Terms extra = operation.terms("output_padding");
    for (size_t axis = 0; axis < image.count; ++axis) {
      image.shape[image.first + axis] = window.spread(image, axis, item(extra, image, axis, 0));
    }
  } else {
    slide_over(image, window);
  }
  image.shape[image.channels] = operation.term("channels", channels);
  apply_output_size(operation, image);
  return image;
}

}  // namespace

Terms convolution(Operation& operation, Findings& /*findings*/) {
  Image image = convolved(operation);
  if (operation.has("pool_kernel")) slide_over(image, Window(operation, "pool_"));
  return std::move(image.shape);
}

Term convolution_macs(Operation& operation, const Terms& output) {
  const Filters filters(operation);
  const Term weights = product(operation.shape(1));
  if (operation.flag("transposed")) {
    return product(operation.shape(0)) * exact_quotient(weights, filters.inputs);
  }
  const Term positions =
      product(operation.has("pool_kernel") ? convolved(operation).shape : output);
  return positions * exact_quotient(weights, filters.outputs);
}

Terms pool(Operation& operation, Findings& /*findings*/) {
  Image image(operation);
  Window window(operation, "");
  if (operation.flag("global")) window.kernel = {0};
  slide_over(image, window);
  apply_output_size(operation, image);
  return std::move(image.shape);
}

Terms pad(Operation& operation, Findings& /*findings*/) {
  Terms result = operation.shape(0);
  const Terms pads = operation.terms("pads");
  const std::vector<size_t> axes = operation.axes("axes", result.size());
  const bool paired = operation.flag("paired");
  if (operation.failed() || !operation.has("pads")) return operation.fail();
  const size_t count = axes.empty() ? result.size() : axes.size();
  for (size_t index = 0; index < count; ++index) {
    Term& size = result[axes.empty() ? index : axes[index]];
    size = padded(size, border(pads, paired, count, index), operation.symbols());
  }
  return result;
}

Terms resize(Operation& operation, Findings& /*findings*/) {
  Terms result = operation.shape(0);
  Terms list = operation.terms("sizes");
  const bool is_scaled = std::ranges::all_of(list, [](const Term& size) { return size == 0; });
  if (is_scaled) list = operation.terms("scales");
  std::vector<size_t> axes = operation.axes("axes", result.size());
  if (axes.empty() && !list.empty()) {
    const Image image = list.size() == result.size() ? Image() : Image(operation);
    if (list.size() == 1 && image.count > 1) list = Terms(image.count, list[0]);
    if (list.size() != result.size() && list.size() != image.count) return operation.fail();
    for (size_t index = 0; index < list.size(); ++index) axes.push_back(image.first + index);
  }
  const double half = operation.flag("round") ? 0.5 : 0;
  if (operation.failed() || list.empty() || list.size() != axes.size()) return operation.fail();

  for (size_t index = 0; index < list.size(); ++index) {
    Term& size = result[axes[index]];
    size = is_scaled ? size * list[index] : list[index];
    // Runtimes multiply in single precision, where 10 × 0.7 is 7 and not just below it.
    if (is_scaled && std::abs(size.number()) < 0x1p24) {
      size = std::floor(static_cast<float>(size.factor) + half);
    }
    if (!size.is_whole() || (is_scaled && size == 0)) size = {};
  }
  return result;
}

Terms depth_to_space(Operation& operation, Findings& /*findings*/) {
  Image image(operation);
  const Term block = operation.term("block", {});
  const bool inverse = operation.flag("inverse");
  for (size_t axis = 0; axis < image.count; ++axis) {
    Term& grown = image.shape[inverse ? image.channels : image.first + axis];
    Term& shrunk = image.shape[inverse ? image.first + axis : image.channels];
    grown = grown * block;
    shrunk = exact_quotient(shrunk, block);
  }
  return std::move(image.shape);
}

Terms space_to_batch(Operation& operation, Findings& /*findings*/) {
  Image image(operation);
  const Terms blocks = operation.terms("block");
  const Terms pads = operation.terms("pads");
  const bool inverse = operation.flag("inverse");
  if (operation.failed() || blocks.empty() || image.first + blocks.size() > image.shape.size()) {
    return operation.fail();
  }
  Term& batch = image.shape[0];
  batch = inverse ? exact_quotient(batch, product(blocks)) : batch * product(blocks);
  for (size_t axis = 0; axis < blocks.size(); ++axis) {
    Term& size = image.shape[image.first + axis];
    const Border edge = border(pads, true, blocks.size(), axis);
    const double change = edge.before.number() + edge.after.number();
    size = inverse ? plus(size * blocks[axis], -change)
                   : exact_quotient(plus(size, change), blocks[axis]);
  }
  return std::move(image.shape);
}

}  // namespace netloupe::shapes
