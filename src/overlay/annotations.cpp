#include "overlay/annotations.h"

#include <memory>

#include "model/builder.h"

namespace netloupe::overlay {
namespace {

struct NamedCells {
  NameIndex names;
  std::vector<Cell> cells;
};

// A nameless node goes by the name of its first output, as it does in links.
std::string_view known_name(const Graph& graph, const Node& node) {
  const bool has_output = !node.outputs.empty() && !node.outputs[0].values.empty();
  return node.name.empty() && has_output ? graph.values[node.outputs[0].values[0]].name : node.name;
}

}  // namespace

Column annotation_column(const Model& model, const api::Annotations& annotations) {
  Column column{.key = std::string(kAnnotationsKey),
                .title = annotations.title.empty() ? "Value" : annotations.title,
                .suffix = annotations.unit,
                .has_css_colors = true};
  NameIndex colors;
  for (const api::AnnotationKey& key : annotations.legend) {
    colors.insert(key.color, static_cast<uint32_t>(column.categories.size()));
    column.categories.push_back({key.label, key.color, false});
  }

  const auto known = std::make_shared<NamedCells>();
  for (const auto& [name, annotation] : annotations.nodes) {
    Cell cell{.note = annotation.note};
    if (annotation.value) {
      cell.amount = *annotation.value;
      column.unit = Unit::kReal;
    }
    if (!annotation.color.empty()) {
      const auto next = static_cast<uint32_t>(column.categories.size());
      cell.category = colors.insert(annotation.color, next);
      if (cell.category == next) column.categories.push_back({"", annotation.color, false});
    }
    if (!name.empty()) known->names.insert(name, static_cast<uint32_t>(known->cells.size()));
    known->cells.push_back(std::move(cell));
  }

  column.is_in_table = column.unit != Unit::kNone;
  column.cell = [&model, known](GraphId graph, NodeId node) {
    const Graph& owner = model.graphs[graph];
    const uint32_t index = known->names.find(known_name(owner, owner.nodes[node]));
    return index == kNone ? Cell{} : known->cells[index];
  };
  return column;
}

}  // namespace netloupe::overlay
