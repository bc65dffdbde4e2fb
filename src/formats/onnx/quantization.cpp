#include "formats/onnx/quantization.h"

#include <algorithm>
#include <utility>

#include "io/text.h"
#include "tensor/reader.h"

namespace netloupe::onnx {
namespace {

constexpr std::string_view kScaleSuffix = "_scale";
constexpr uint64_t kMostNumbersRead = 1 << 22;

// Some operators pair "A" with "a_scale".
ValueId value_at_port(const std::vector<Port>& ports, const std::string& name) {
  for (const Port& port : ports) {
    if (port.values.size() == 1 && lowercase(port.name) == name) return port.values.front();
  }
  return kNone;
}

std::optional<int64_t> scaled_axis(const Node& node, const std::string& port, const Value& value) {
  std::optional<int64_t> axis;
  if (node.type == "QuantizeLinear" || node.type == "DequantizeLinear") {
    axis = node.attribute("axis").as_int();
  } else if (node.type == "QLinearConv" && port == "w") {
    axis = 0;
  } else if (node.type.contains("MatMul") && port == "b") {
    axis = -1;
  }
  if (axis && *axis < 0 && value.shape) *axis += std::ssize(*value.shape);
  return axis >= 0 ? axis : std::nullopt;
}

void attach(Value& value, Quantization found) {
  const Quantization* earlier = value.quantization.get();
  const auto zeros = [](const Quantization& quantization) {
    return quantization.zero_point.empty() ? Floats(quantization.scale.size())
                                           : quantization.zero_point;
  };
  if (earlier && (earlier->scale != found.scale || earlier->axis != found.axis ||
                  zeros(*earlier) != zeros(found))) {
    found = {.scheme = "its nodes give it different scales"};
  }
  value.quantization = std::make_shared<Quantization>(std::move(found));
}

class ScaleReader {
 public:
  explicit ScaleReader(const Range& file) : file_(file) {}

  void read(Graph& graph, const Node& node, const std::string& port) {
    ValueId id = value_at_port(node.inputs, port);
    if (id == kNone) id = value_at_port(node.outputs, port);
    const ValueId scale = value_at_port(node.inputs, cat(port, kScaleSuffix));
    const ValueId zero_point = value_at_port(node.inputs, port + "_zero_point");
    if (id == kNone || scale == kNone || node.attribute("block_size").as_int() > 0) return;

    Quantization found{.scale = numbers(graph.values[scale])};
    if (found.scale.empty()) return;
    if (zero_point != kNone) {
      found.zero_point = numbers(graph.values[zero_point]);
      if (found.zero_point.size() != found.scale.size()) return;
    }
    if (found.scale.size() > 1) {
      found.axis = scaled_axis(node, port, graph.values[id]);
      if (!found.axis) return;
    }
    attach(graph.values[id], std::move(found));
  }

 private:
  // Empty unless it is a constant number or list.
  Floats numbers(const Value& value) {
    const TensorPtr& tensor = value.tensor;
    if (!tensor || tensor->dims.size() > 1 || tensor->bytes.source() != file_.source()) return {};
    // A failed reading costs as much, and a decoder may pass over all of the tensor's bytes.
    const uint64_t cost =
        std::max(element_count(tensor->dims).value_or(0), tensor->bytes.size() / 4);
    if (cost > budget_) return {};
    budget_ -= cost;
    return read_floats(tensor, cost).value_or(Floats());
  }

  const Range& file_;
  uint64_t budget_ = kMostNumbersRead;
};

}  // namespace

void attach_quantization(ModelBuilder& model, const Range& file) {
  ScaleReader reader(file);
  for (GraphId id = 0; id < model.graph_count(); ++id) {
    Graph& graph = model.graph(id).graph();
    for (const Node& node : graph.nodes) {
      if (!node.schema) continue;
      for (const Port& port : node.inputs) {
        if (!port.name.ends_with(kScaleSuffix)) continue;
        reader.read(graph, node,
                    lowercase(port.name.substr(0, port.name.size() - kScaleSuffix.size())));
      }
    }
  }
}

}  // namespace netloupe::onnx
