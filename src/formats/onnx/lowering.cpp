#include "formats/onnx/lowering.h"

#include <algorithm>

#include "io/text.h"

namespace netloupe::onnx {
namespace {

// 0 if it is unknown.
size_t rank_of_input(const Graph& graph, const Node& node, size_t position) {
  const std::vector<ValueId> operands = node.operands();
  if (position >= operands.size() || operands[position] == kNone) return 0;
  const std::optional<Shape>& shape = graph.values[operands[position]].shape;
  return shape ? shape->size() : 0;
}

// The mean and the deviation keep the input's rank, with 1s from the axis on.
void lower_layer_normalization(const Graph& graph, const Node& node, OpSpec& spec) {
  const auto rank = static_cast<int64_t>(rank_of_input(graph, node, 0));
  int64_t axis = node.attribute("axis").as_int().value_or(rank);
  if (axis < 0) axis += rank;
  Datum statistics = "*";
  if (axis >= 0 && axis < rank) {
    statistics = List{cat("#0[:", axis, "]"), Ints(static_cast<size_t>(rank - axis), 1)};
  }
  set(spec.parameters, "outputs", List{Datum(), statistics, statistics});
}

// Queries, keys and values are either [batch, heads, length, size] or [batch, length, heads ×
// size].
void lower_attention(const Graph& graph, const Node& node, OpSpec& spec) {
  const size_t rank = rank_of_input(graph, node, 0);
  if (rank == 4) {
    set(spec.parameters, "outputs",
        List{List{"#0[:3]", "#2[3]"}, List{"#1[:2]", "#1[2]+#4[2]|#1[2]", "#1[3]"},
             List{"#2[:2]", "#2[2]+#5[2]|#2[2]", "#2[3]"}, List{"#0[:3]", "#1[2]+#4[2]|#1[2]"}});
    set(spec.parameters, "macs", List{"#0[:3]", "#1[2]+#4[2]|#1[2]", "#0[3]+#2[3]"});
  } else if (rank == 3) {
    const Datum length = "#1[1]+#4[2]|#1[1]";
    set(spec.parameters, "outputs",
        List{List{"#0[:2]", "#2[2]/@kv_num_heads*@q_num_heads"},
             List{"#1[0]", "@kv_num_heads", length, "#1[2]/@kv_num_heads"},
             List{"#2[0]", "@kv_num_heads", length, "#2[2]/@kv_num_heads"},
             List{"#0[0]", "@q_num_heads", "#0[1]", length}});
    set(spec.parameters, "macs", List{"#0[:2]", length, "#2[2]/@kv_num_heads*@q_num_heads+#0[2]"});
  }
}

// A Constant stays a node only where it takes its value from the caller of its function.
void lower_constant(const Node& node, OpSpec& spec) {
  const bool is_integer = !node.attribute("value_int").is_null();
  if (!is_integer && node.attribute("value_float").is_null()) return;
  spec.kind = "fill";
  set(spec.parameters, "shape", Ints());
  set(spec.parameters, "value", "@value_int|@value_float");
  set(spec.parameters, "type", is_integer ? "int64" : "float32");
}

bool scans_other_axes(const Node& node) {
  for (const char* name : {"scan_input_axes", "scan_output_axes"}) {
    const Datum& axes = node.attribute(name);
    if (axes.get<std::string>() ||
        std::ranges::any_of(axes.as_ints(), [](int64_t axis) { return axis != 0; })) {
      return true;
    }
  }
  return false;
}

}  // namespace

void lower(const Graph& graph, const Node& node, OpSpec& spec) {
  if (!node.subgraphs.empty() && node.subgraphs.back().role == "function") {
    spec.kind = "call";
    for (const char* name : {"inputs", "outputs", "type"}) set(spec.parameters, name, {});
    return;
  }
  if (!node.domain.empty()) return;
  if (node.type == "LayerNormalization") {
    if (node.outputs.size() > 1) lower_layer_normalization(graph, node, spec);
  } else if (node.type == "Attention") {
    lower_attention(graph, node, spec);
  } else if (node.type == "Constant") {
    lower_constant(node, spec);
  } else if (node.type == "Scan") {
    if (scans_other_axes(node)) spec.kind.clear();
  } else if (node.type == "Resize") {
    const std::string_view policy = node.attribute("keep_aspect_ratio_policy").as_text();
    if (!policy.empty() && policy != "stretch") set(spec.parameters, "sizes", "$3*?");
  }
}

}  // namespace netloupe::onnx
