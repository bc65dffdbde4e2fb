#include "overlay/categories.h"

#include <algorithm>
#include <array>
#include <memory>

#include "model/builder.h"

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
  std::ranges::sort(tallies, [](const Tally& left, const Tally& right) {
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

std::string_view output_type(const Model& model, GraphId graph, NodeId id) {
  const Node& node = model.graphs[graph].nodes[id];
  if (node.outputs.empty() || node.outputs[0].values.empty()) return {};
  return model.graphs[graph].values[node.outputs[0].values[0]].type_text();
}

std::string_view device_of(const Model& model, GraphId graph, NodeId node) {
  return model.graphs[graph].nodes[node].device;
}

}  // namespace

Column element_type_column(const Model& model) {
  return labelled_column("dtype", "Element type", model, output_type);
}

Column device_column(const Model& model) {
  return labelled_column("device", "Device", model, device_of);
}

}  // namespace netloupe::overlay
