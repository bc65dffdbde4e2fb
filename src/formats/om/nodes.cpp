#include "formats/om/nodes.h"

#include <algorithm>
#include <utility>

#include "io/text.h"

namespace netloupe::om {
namespace {

std::string_view device_of(const Attributes& attributes) {
  const std::string_view back_end = find(attributes, "cl_name").as_text();
  if (back_end.starts_with("NPU")) return "NPU";
  if (back_end.starts_with("CPU")) return "CPU";
  const std::string_view library = find(attributes, "_ge_attr_op_kernel_lib_name").as_text();
  if (library == "AIcoreEngine") return "AI Core";
  if (library == "VectorEngine") return "Vector Core";
  if (library.starts_with("aicpu")) return "AI CPU";
  if (library.contains("HOST_CPU")) return "CPU";
  return back_end;
}

bool is_compilers_cast(const Node& node) {
  return node.type.starts_with("Cast") &&
         (node.name.starts_with("trans_Cast") || node.name.starts_with("data_cast_") ||
          node.name.starts_with("netoutput_cast_"));
}

// "__input0" and the like, which is what fused operators have.
bool has_placeholder_names(const Datum& names) {
  return !names.items().empty() && names.items()[0].as_text().starts_with("__");
}

std::vector<Port> unnamed_ports(const std::vector<ValueId>& values, std::string_view side) {
  std::vector<Port> ports(values.size());
  for (size_t position = 0; position < values.size(); ++position) {
    ports[position].name = values.size() == 1 ? std::string(side) : cat(side, " ", position);
    if (values[position] != kNone) ports[position].values = {values[position]};
  }
  return ports;
}

// `side` is "input" or "output". Empty if the file doesn't name them.
std::vector<Port> stored_ports(const Node& node, const std::vector<ValueId>& values,
                               std::string_view side) {
  const Datum& names = find(node.attributes, cat("_", side, "_name_key"));
  if (names.items().empty() || has_placeholder_names(names)) return {};
  const Ints positions = find(node.attributes, cat("_", side, "_name_value")).as_ints();
  std::vector<Port> ports = unnamed_ports(values, side);
  for (size_t index = 0; index < std::min(positions.size(), names.items().size()); ++index) {
    if (positions[index] < 0 || std::cmp_greater_equal(positions[index], ports.size())) continue;
    ports[static_cast<size_t>(positions[index])].name = names.items()[index].as_text();
  }
  return ports;
}

// The ports of the operator's definition, for one that the table lacks.
std::vector<Port> declared_ports(const Node& node, const std::vector<ValueId>& values) {
  constexpr int64_t kVariadic = 2;
  const auto names = find(node.attributes, "_ir_inputs_key").items();
  const Ints kinds = find(node.attributes, "_ir_inputs_value").as_ints();
  if (names.size() < values.size() || std::ranges::find(kinds, kVariadic) != kinds.end()) return {};
  std::vector<Port> ports = unnamed_ports(values, "input");
  for (size_t index = 0; index < ports.size(); ++index) ports[index].name = names[index].as_text();
  return ports;
}

// A fused operator takes the inputs of all its parts, but has the type of one. The table's names
// hold only for a layer's data and weights, and for a bias that looks like one.
std::vector<Port> fused_ports(GraphBuilder& graph, const Node& node,
                              const std::vector<ValueId>& values) {
  std::vector<Port> ports = unnamed_ports(values, "input");
  if (!node.schema) return ports;
  const std::vector<PortSchema>& known = node.schema->inputs;
  size_t named = node.category() == "Layer" ? 2 : 0;
  if (named > 0 && values.size() > 2 && values[2] != kNone) {
    const Value& third = graph.value(values[2]);
    if (third.constant && third.shape && third.shape->size() == 1) named = 3;
  }
  for (size_t index = 0; index < std::min({named, known.size(), ports.size()}); ++index) {
    ports[index].name = known[index].name;
  }
  return ports;
}

// HiAI's tools reorder this operator's inputs, or the tensors in them, so they go by content.
std::vector<Port> transposed_convolution_ports(GraphBuilder& graph,
                                               const std::vector<ValueId>& values) {
  std::vector<Port> ports = unnamed_ports(values, "input");
  size_t constants = 0;
  for (Port& port : ports) {
    if (port.values.empty()) continue;
    const Value& value = graph.value(port.values[0]);
    if (value.type == ElementType::kInt32 && value.shape == shape_of({4})) {
      port.name = "output_shape";
    } else if (!value.constant) {
      port.name = "x";
    } else if (constants < 2) {
      port.name = constants++ == 0 ? "filter" : "bias";
    }
  }
  return ports;
}

}  // namespace

bool is_fused(const Node& node) {
  return node.source_layers.size() > 1 &&
         has_placeholder_names(find(node.attributes, "_input_name_key"));
}

void annotate(Node& node) {
  const Attributes& attributes = node.attributes;
  if (const std::string_view device = device_of(attributes); !device.empty()) node.device = device;
  for (const char* name : {"_datadump_original_op_names", "original_op_names"}) {
    if (!node.source_layers.empty()) break;
    for (const Datum& layer : find(attributes, name).items()) {
      if (!layer.as_text().empty()) node.source_layers.emplace_back(layer.as_text());
    }
  }
  if (node.source_layers.size() == 1 && node.source_layers[0] == node.name)
    node.source_layers.clear();

  if (find(attributes, "relu_flag").as_int() == 1) {
    // What the numbers of relu_mode mean isn't documented.
    node.activations.emplace_back(find(attributes, "relu_mode").is_null() ? "ReLU" : "Activation");
  }
  node.auxiliary =
      is_compilers_cast(node) || (node.schema && node.schema->entry["auxiliary"].as_int() == 1);
}

Node& add_with_ports(GraphBuilder& graph, Node node, std::vector<ValueId> inputs,
                     const std::vector<ValueId>& outputs) {
  while (!inputs.empty() && inputs.back() == kNone) inputs.pop_back();
  node.inputs = stored_ports(node, inputs, "input");
  if (node.inputs.empty() && is_fused(node)) node.inputs = fused_ports(graph, node, inputs);
  if (node.inputs.empty() && node.type == "ConvTranspose") {
    node.inputs = transposed_convolution_ports(graph, inputs);
  }
  if (node.inputs.empty()) node.inputs = declared_ports(node, inputs);
  node.outputs = stored_ports(node, outputs, "output");
  if (!node.inputs.empty()) inputs.clear();
  const std::vector<ValueId> unnamed_outputs =
      node.outputs.empty() ? outputs : std::vector<ValueId>();

  Node& added = graph.add_node(std::move(node), inputs, unnamed_outputs);
  // Activation, Eltwise and FrameworkOp are better known by one of their attributes.
  if (added.schema && !added.schema->entry["label"].is_null()) {
    added.label = added.attribute(added.schema->entry["label"].as_text()).as_text();
  }
  return added;
}

}  // namespace netloupe::om
