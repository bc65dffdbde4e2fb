#include "overlay/categories.h"

#include <algorithm>
#include <array>
#include <memory>

#include "analysis/infer.h"
#include "model/builder.h"
#include "sort/sort.h"

namespace netloupe::overlay {
namespace {

// The most common label is grey, and the others get colours that are far apart.
constexpr std::array kExceptionColors{"activation",  "layer",         "pool",      "attention",
                                      "elementwise", "normalization", "transform", "tensor"};

using LabelOf = std::string_view (*)(const Model& model, GraphId graph, NodeId node);

struct Tally {
  std::string_view label;
  size_t nodes = 0;
};

std::vector<Tally> most_common_first(const Model& model, LabelOf label_of) {
  NameIndex index;
  std::vector<Tally> tallies;
  for (GraphId graph = 0; graph < model.graphs.size(); ++graph) {
    for (NodeId node = 0; node < model.graphs[graph].nodes.size(); ++node) {
      const std::string_view label = label_of(model, graph, node);
      if (label.empty()) continue;
      const uint32_t place = index.insert(label, static_cast<uint32_t>(tallies.size()));
      if (place == tallies.size()) tallies.push_back({label});
      ++tallies[place].nodes;
    }
  }
  merge_sort(tallies, [](const Tally& left, const Tally& right) {
    return left.nodes != right.nodes ? left.nodes > right.nodes : left.label < right.label;
  });
  return tallies;
}

Column labelled_column(const char* key, const char* title, const Model& model, LabelOf label_of) {
  Column column{.key = key, .title = title, .is_in_table = false};
  const auto index = std::make_shared<NameIndex>();
  for (const Tally& tally : most_common_first(model, label_of)) {
    const auto rank = static_cast<uint32_t>(column.categories.size());
    const char* color =
        rank == 0 ? "neutral" : kExceptionColors[(rank - 1) % kExceptionColors.size()];
    column.categories.push_back({std::string(tally.label), color, rank > 0});
    index->insert(tally.label, rank);
  }
  column.cell = [&model, index, label_of](GraphId graph, NodeId node) {
    return Cell{.category = index->find(label_of(model, graph, node))};
  };
  return column;
}

const Value* first_output(const Graph& graph, NodeId id) {
  const Node& node = graph.nodes[id];
  if (node.outputs.empty() || node.outputs[0].values.empty()) return nullptr;
  return &graph.values[node.outputs[0].values[0]];
}

// Whether a dequantising node feeds it, directly or through the layer that it activates.
bool reads_dequantized(const Graph& graph, const std::vector<ops::CanonicalOp>& ops, NodeId id) {
  for (int step = 0; step < 2; ++step) {
    const ValueId data = ops[id].operand(0);
    const NodeId source = data == kNone ? kNone : graph.values[data].producer;
    if (source == kNone) return false;
    if (ops[source].op == ops::Op::kDequantize) return true;
    if (!ops::is_activation(ops[id].op)) return false;
    id = source;
  }
  return false;
}

// What a quantising node makes of the value, directly or after an activation; else null.
const Value* quantized_form(const Graph& graph, const std::vector<ops::CanonicalOp>& ops,
                            const Value* value) {
  for (int step = 0; step < 2 && value && value->consumers.size() == 1; ++step) {
    const ops::Op user = ops[value->consumers[0]].op;
    value = first_output(graph, value->consumers[0]);
    if (user == ops::Op::kQuantize) return value;
    if (!ops::is_activation(user)) break;
  }
  return nullptr;
}

std::string_view output_type(const Model& model, GraphId graph_id, NodeId id) {
  const Graph& graph = model.graphs[graph_id];
  const std::vector<ops::CanonicalOp>& ops = canonical_ops(model, graph_id);
  const Value* value = first_output(graph, id);
  if (reads_dequantized(graph, ops, id)) {
    if (const Value* quantized = quantized_form(graph, ops, value)) value = quantized;
  }
  return value ? value->type_text() : std::string_view();
}

std::string_view device_of(const Model& model, GraphId graph, NodeId node) {
  return model.graphs[graph].nodes[node].device;
}

}  // namespace

Column element_type_column(const Model& model) {
  Column column = labelled_column("dtype", "Element type", model, output_type);
  column.ignores_plumbing = true;
  return column;
}

Column device_column(const Model& model) {
  return labelled_column("device", "Device", model, device_of);
}

}  // namespace netloupe::overlay
