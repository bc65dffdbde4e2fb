#include "formats/tnn/lower.h"

#include <algorithm>

#include "formats/reader/lowering.h"
#include "io/text.h"

namespace netloupe::tnn {
namespace {

// TNN tries a scalar, a value per channel, per element, per column and per pixel, in that order.
Ints broadcast_dims(uint64_t count, const Ints& partner) {
  constexpr size_t kLast = SIZE_MAX;
  const std::pair<size_t, size_t> kSpans[] = {{0, 0}, {1, 2}, {1, kLast}, {3, 4}, {2, 4}};
  for (const auto& [first, end] : kSpans) {
    Ints dims(partner.size(), 1);
    for (size_t axis = first; axis < std::min(end, dims.size()); ++axis) dims[axis] = partner[axis];
    if (element_count(dims) == count) return dims;
  }
  return {};
}

class Lowerer : public NodeLowering {
 public:
  using NodeLowering::NodeLowering;

  void run() {
    using ops::Op;
    const Op kind = family();
    if (kind == Op::kUnknown || operands_.empty()) return;
    if (is_widened(operand(0)) && node_.schema->parameters["type"].is_null())
      put("type", "float32");

    if (kind == Op::kElementwise || kind == Op::kMatmul) return stored_operand();
    if (node_.type == "Deconvolution" && text("pad_type") == "valid") valid_deconvolution();
    if (kind == Op::kConvolution || kind == Op::kDense) return absent_weights();
    if (kind == Op::kPool) return pool();
    if (kind == Op::kResize && operands_.size() > 1) return resize();
    if (kind == Op::kSplit && count("slices") == 0) return put("sizes", Datum());
    if (node_.type == "PriorBox") return prior_box();
    if (node_.type == "HardSwish") return hard_swish();
    // TNN removes only the axes that it is given.
    if (kind == Op::kSqueeze && count("axes") == 0) spec_.kind = "identity";
  }

 private:
  uint64_t count(std::string_view name) const { return node_.attribute(name).as_floats().size(); }

  void put_constant_shape(size_t position, Ints dims) {
    dims.insert(dims.begin(), static_cast<int64_t>(position));
    put("constant_shape", std::move(dims));
  }

  // A float layer gets floats, also from an int8 layer or from compactly stored weights.
  bool is_widened(const Value& value) const {
    if (node_.type.starts_with("Quantized")) return false;
    if (value.constant) return value.quantization || value.type == ElementType::kFloat16;
    return value.producer != kNone && graph_.nodes[value.producer].type.starts_with("Quantized");
  }

  // A constant that stores no dims takes them from the other operand.
  void stored_operand() {
    if (operands_.size() != 2) return;
    const size_t position = operand(0).constant ? 0 : 1;
    const Value& constant = operand(position);
    const bool is_flat = constant.tensor && !constant.shape;
    if (!constant.constant || constant.shape) return;
    const bool is_product = spec_.kind == "matmul";
    // A layer's own constant is made to fit the blob, so the result has the blob's shape.
    if (!is_product && constant.name == node_.name + ".constant") {
      put("outputs", List{cat("#", 1 - position)});
      if (!is_widened(operand(1 - position)) && node_.schema->parameters["type"].is_null()) {
        put("type", cat("$", 1 - position));
      }
    }

    const Ints partner = sizes(1 - position);
    if (is_product && is_flat && (position == 0 || partner.empty())) put("outputs", List{"*"});
    if (!constant.tensor || partner.empty()) return;
    const uint64_t elements = element_count(constant.tensor->dims).value_or(0);
    if (!is_product) {
      const Ints dims = broadcast_dims(elements, partner);
      if (!dims.empty()) put_constant_shape(position, dims);
    } else if (position == 1 && partner.back() > 0) {
      put_constant_shape(1, {partner.back(), static_cast<int64_t>(elements) / partner.back()});
    }
  }

  // Without the weight file, the data tells how many channels the weights take.
  void absent_weights() {
    if (operands_.size() < 2 || operand(1).tensor || !operand(1).shape) return;
    const Ints data = sizes(0);
    if (data.size() < 2 || !sizes(1).empty()) return;
    int64_t inputs = data[1];
    if (spec_.kind == "dense") {
      const auto axis =
          static_cast<ptrdiff_t>(std::clamp<int64_t>(number("axis"), 0, std::ssize(data)));
      inputs =
          static_cast<int64_t>(element_count(Ints(data.begin() + axis, data.end())).value_or(0));
    } else if (!node_.type.contains("Deconvolution")) {
      inputs /= std::max<int64_t>(number("group"), 1);
    }
    Ints dims;
    for (const Dim& dim : *operand(1).shape) dims.push_back(dim.is_number() ? dim.size : inputs);
    put_constant_shape(1, std::move(dims));
  }

  // As in TensorFlow, the output is never shorter than the input times the stride.
  void valid_deconvolution() {
    Floats extra;
    for (const char* axis : {"_h", "_w"}) {
      const auto size = [&](const char* name) {
        return static_cast<double>(number(cat(name, axis)));
      };
      const double extent = (size("dilation") * (size("kernel") - 1)) + 1;
      extra.push_back(std::max(size("stride") - extent, 0.0));
    }
    put("output_padding", std::move(extra));
  }

  void pool() {
    if (number("is_adaptive") == 1) put("output_size", List{"@output_h", "@output_w"});
    // A kernel index names the axis of the data that gives the kernel's size.
    const auto is_index = [](const Attribute& attribute) {
      return attribute.name.starts_with("kernel_index") && attribute.value.as_int() != -1;
    };
    if (std::ranges::any_of(node_.attributes, is_index)) put("kernel", "?");
  }

  void resize() {
    const std::string last = cat("$", operands_.size() - 1);
    put("sizes", operands_.size() == 4 ? Datum(last) : Datum());
    put("scales", operands_.size() == 4 ? Datum() : Datum(last));
  }

  // It multiplies its first operand by the hard sigmoid of its last.
  void hard_swish() {
    if (operands_.front() != operands_.back()) return;
    spec_.kind = "hard_swish";
    put("inputs", Ints{0});
  }

  void prior_box() {
    const uint64_t boxes = count("aspect_ratios") * count("min_sizes") + count("max_sizes");
    put("outputs", List{Datum(List{1, 2, cat("#0[2]*#0[3]*", 4 * boxes), 1})});
  }
};

}  // namespace

void lower(const Graph& graph, const Node& node, OpSpec& spec) {
  if (node.schema) Lowerer(graph, node, spec).run();
}

}  // namespace netloupe::tnn
