#include "formats/onnx/quantization.h"

#include <algorithm>
#include <utility>

#include "formats/onnx/constants.h"
#include "formats/onnx/packed_weights.h"
#include "io/text.h"

namespace netloupe::onnx {
namespace {

constexpr std::string_view kScaleSuffix = "_scale";
constexpr uint64_t kFewBytes = 8;  // Worth a read from another file while the model opens.
constexpr uint64_t kMostNumbersRead = 1 << 22;

// Some operators pair "A" with "a_scale".
ValueId value_at_port(const std::vector<Port>& ports, const std::string& name) {
  for (const Port& port : ports) {
    if (port.values.size() == 1 && lowercase(port.name) == name) return port.values.front();
  }
  return kNone;
}

bool quantizes(const Node& node) {
  if (!node.schema) return false;
  return node.type.starts_with('Q') || node.type.contains("uantize") ||
         node.type.contains("Integer") || (node.type.starts_with("MatMul") && !node.domain.empty());
}

// Counted from the end if negative.
std::optional<int64_t> scaled_axis(const Node& node, const std::string& port) {
  if (node.type == "QuantizeLinear" || node.type == "DequantizeLinear") {
    return node.attribute("axis").as_int();
  }
  if (node.type.contains("Conv") && port == "w") return 0;
  if (node.type == "QGemm" && port == "b") return node.attribute("transB").as_int() == 1 ? 0 : 1;
  if (node.type == "DynamicQuantizeLSTM") return 0;
  if (node.type.contains("MatMul") && port == "b") return -1;
  if (node.type == "QAttention" && port == "weight") return -1;
  return std::nullopt;
}

// The size of a block that shares a scale; empty if the node and the scales don't say.
Ints block_of(const Node& node, const Ints& dims, const Ints& scale_dims,
              std::optional<int64_t> axis) {
  const int64_t block_size = node.attribute("block_size").as_int().value_or(0);
  if (element_count(scale_dims) == 1U) return dims;
  if (node.type == "DynamicQuantizeLSTM" && scale_dims.size() == 2 && dims.size() == 3) {
    return {1, dims[1], 1};
  }
  if (!axis || *axis >= std::ssize(dims)) return {};
  const auto along = static_cast<size_t>(*axis);
  if (scale_dims.size() == 1 && block_size <= 0) {
    Ints block = dims;
    block[along] = 1;
    return block;
  }
  if (scale_dims.size() != dims.size()) return {};
  Ints block;
  for (size_t index = 0; index < dims.size(); ++index) {
    const bool is_shared = scale_dims[index] == 1;
    if (!is_shared && scale_dims[index] != dims[index] && (index != along || block_size <= 0)) {
      return {};
    }
    block.push_back(is_shared ? dims[index] : 1);
  }
  if (block_size > 0) block[along] = block_size;
  return block;
}

bool agree(const Quantization& left, const Quantization& right) {
  if (left.blocks && right.blocks) {
    return left.blocks->block == right.blocks->block && left.blocks->scale == right.blocks->scale &&
           left.scheme == right.scheme && left.blocks->factor == right.blocks->factor &&
           (left.blocks->unpacked || left.blocks->zero_point == right.blocks->zero_point);
  }
  const auto zeros = [](const Quantization& quantization) {
    Floats all = quantization.zero_point;
    all.resize(quantization.scale.size(), all.empty() ? 0 : all[0]);
    return all;
  };
  return left.scale == right.scale && left.axis == right.axis && left.scheme == right.scheme &&
         zeros(left) == zeros(right);
}

// What one node says about one value. A zero point may be kNone.
struct Operands {
  std::string port;
  ValueId value;
  ValueId scale;
  ValueId zero_point;
};

class ScaleReader {
 public:
  ScaleReader(Graph& graph, const Range& file, uint64_t& budget)
      : graph_(graph), wiring_(graph), file_(file), budget_(budget) {}

  void read(const Node& node) {
    if (node.type == "MatMulNBits") return read_packed(node, 1, matmul_n_bits);
    if (node.type == "MatMulBnb4") return read_packed(node, 1, matmul_bnb4);
    if (node.type == "GatherBlockQuantized") return read_packed(node, 0, gather_block_quantized);
    if (node.type == "MatMulInteger" || node.type == "ConvInteger") return read_integer(node);
    for (const Port& port : node.inputs) {
      if (!port.name.ends_with(kScaleSuffix) || port.values.size() != 1) continue;
      const std::string name =
          lowercase(port.name.substr(0, port.name.size() - kScaleSuffix.size()));
      ValueId value = value_at_port(node.inputs, name);
      if (value == kNone) value = value_at_port(node.inputs, name + "_quant");
      if (value == kNone) value = value_at_port(node.outputs, name);
      read_linear(node, {name, value, port.values.front(),
                         value_at_port(node.inputs, name + "_zero_point")});
    }
    if (node.type == "QLinearConv") read_bias(node, value_at_port(node.inputs, "b"));
    if (node.type == "QGemm" && node.attribute("alpha").as_float() == 1) {
      read_bias(node, value_at_port(node.inputs, "c"));
    }
  }

 private:
  // Of a computed value, only scales that are known are worth telling.
  void attach(ValueId id, Quantization found) {
    if (id == kNone) return;
    Value& value = graph_.values[id];
    if (!value.constant && found.scale.empty()) return;
    if (value.quantization && !agree(*value.quantization, found)) {
      found = {.scheme = "its nodes give it different scales"};
    }
    value.quantization = std::make_shared<Quantization>(std::move(found));
  }

  // Empty unless it is a number or a list that is cheap to read while the model opens.
  Floats listed(const Constant& constant) {
    const Tensor& tensor = *constant.tensor;
    const uint64_t count = element_count(tensor.dims).value_or(0);
    const bool is_near =
        tensor.bytes.source() == file_.source() || tensor.bytes.size() <= kFewBytes;
    if ((tensor.dims.size() > 1 && count > 1) || !is_near) return {};
    // A failed reading costs as much, and a decoder may pass over all of the tensor's bytes.
    const uint64_t cost = std::max(count, tensor.bytes.size() / 4);
    if (cost > budget_) return {};
    budget_ -= cost;
    return constant.numbers(cost).value_or(Floats());
  }

  Quantization linear(const Node& node, const Operands& operands, const Value& value) {
    const std::optional<Constant> scale = wiring_.constant(operands.scale);
    const std::optional<Constant> zero = wiring_.constant(operands.zero_point);
    if (!scale) return {.scheme = "its scale is computed when the model runs"};
    if (!zero && operands.zero_point != kNone) {
      return {.scheme = "its zero point is computed when the model runs"};
    }
    std::optional<int64_t> axis = scaled_axis(node, operands.port);
    if (axis && *axis < 0 && value.shape) *axis += std::ssize(*value.shape);
    if (!(axis >= 0)) axis.reset();

    const int64_t block_size = node.attribute("block_size").as_int().value_or(0);
    if (block_size <= 0) {
      Quantization found{.scale = listed(*scale)};
      if (zero) found.zero_point = listed(*zero);
      if (found.scale.size() > 1) found.axis = axis;
      if (found.zero_point.size() == 1) {
        found.zero_point.resize(found.scale.size(), Floats(found.zero_point).front());
      }
      const bool has_zeros = !zero || found.zero_point.size() == found.scale.size();
      if (has_zeros && (found.scale.size() == 1 || found.axis)) return found;
    }
    if (!value.tensor) return {.scheme = "its scales can't be read"};
    if (!scale->is_exact() || (zero && (zero->factor != 1 || !keeps_its_numbers(*zero)))) {
      return {.scheme = "its scales are rounded when the model runs"};
    }
    return {.scheme = block_size > 0 ? cat("blocks of ", block_size) : "scales in a tensor",
            .blocks =
                BlockScales{.block = block_of(node, value.tensor->dims, scale->tensor->dims, axis),
                            .scale = scale->tensor,
                            .zero_point = zero ? zero->tensor : nullptr,
                            .factor = scale->factor}};
  }

  static bool keeps_its_numbers(const Constant& constant) {
    if (constant.is_exact()) return true;
    const std::optional<Floats> single = constant.numbers(1);
    return single && single == Constant{constant.tensor}.numbers(1);
  }

  void read_linear(const Node& node, const Operands& operands) {
    if (operands.value == kNone) return;
    const ValueId stored = wiring_.origin(operands.value, false);
    const Quantization found =
        linear(node, operands, graph_.values[stored == kNone ? operands.value : stored]);
    attach(operands.value, found);
    // One scale holds wherever the elements go, as when Gather picks rows of an embedding.
    const ValueId origin = wiring_.origin(operands.value, true);
    if (origin == operands.value) return;
    const bool holds = origin == stored || found.scale.size() == 1;
    attach(origin, holds ? found : Quantization{.scheme = "its scales apply after other nodes"});
  }

  // These nodes take zero points alone. Dynamic quantisation multiplies their result by the
  // product of the input's scale and the weight's.
  ValueId later_scale(const Node& node) const {
    const auto result = [](const Node* of) {
      return of && !of->results().empty() ? of->results().front() : kNone;
    };
    const ValueId real = result(wiring_.first_consumer(result(&node), "Cast"));
    const Node* rescale = wiring_.first_consumer(real, "Mul");
    if (!rescale) return kNone;
    const ValueId scales = operand(*rescale, operand(*rescale, 0) == real ? 1 : 0);
    const Node* product = wiring_.producer(scales, "Mul");
    for (size_t side = 0; product && side < 2; ++side) {
      if (wiring_.producer(operand(*product, side), "DynamicQuantizeLinear")) {
        return operand(*product, 1 - side);
      }
    }
    return kNone;
  }

  void read_integer(const Node& node) {
    const ValueId scale = later_scale(node);
    if (scale == kNone) {
      attach(operand(node, 1), {.scheme = "its scale is applied by later nodes"});
    } else {
      read_linear(node, {node.type == "ConvInteger" ? "w" : "b", operand(node, 1), scale,
                         operand(node, 3)});
    }
  }

  // An integer bias has the product of the two factors' scales.
  void read_bias(const Node& node, ValueId bias) {
    const std::optional<Constant> input = wiring_.constant(operand(node, 1));
    const std::optional<Constant> weight = wiring_.constant(operand(node, 4));
    const Floats input_scale = input ? listed(*input) : Floats();
    Quantization found{.scale = weight ? listed(*weight) : Floats()};
    if (input_scale.size() != 1 || found.scale.empty()) {
      return attach(bias, {.scheme = "its scale is the input's times the weight's"});
    }
    for (double& scale : found.scale) scale = static_cast<float>(scale * input_scale.front());
    if (found.scale.size() > 1) found.axis = 0;
    attach(bias, std::move(found));
  }

  void read_packed(const Node& node, size_t position,
                   Quantization (*unpack)(const Node&, const PackedOperands&)) {
    const ValueId data = wiring_.origin(operand(node, position), false);
    if (data == kNone) return;
    const auto tensor_at = [&](size_t place) {
      const std::optional<Constant> constant = wiring_.constant(operand(node, place));
      return constant && constant->factor == 1 && constant->is_exact() ? constant->tensor : nullptr;
    };
    const PackedOperands operands{graph_.values[data].tensor, tensor_at(2), tensor_at(3)};
    if (!operands.scales || (!operands.zero_points && operand(node, 3) != kNone)) {
      return attach(data, {.scheme = "its scales are computed when the model runs"});
    }
    attach(data, unpack(node, operands));
  }

  Graph& graph_;
  Wiring wiring_;
  const Range& file_;
  uint64_t& budget_;
};

}  // namespace

void attach_quantization(ModelBuilder& model, const Range& file) {
  uint64_t budget = kMostNumbersRead;
  for (GraphId id = 0; id < model.graph_count(); ++id) {
    Graph& graph = model.graph(id).graph();
    if (std::ranges::none_of(graph.nodes, quantizes)) continue;
    ScaleReader reader(graph, file, budget);
    for (const Node& node : graph.nodes) {
      if (quantizes(node)) reader.read(node);
    }
  }
}

}  // namespace netloupe::onnx
