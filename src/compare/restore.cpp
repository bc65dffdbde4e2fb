// Takes over the rows of an earlier comparison, whose weights are no longer at hand.
#include <map>
#include <tuple>
#include <utility>

#include "compare/comparison.h"
#include "io/error.h"
#include "io/limits.h"

namespace netloupe::compare {
namespace {

using PartKey = std::tuple<GraphId, std::vector<NodeId>, ValueId>;

std::array<PartKey, 2> parts_key(const Row& row) {
  const auto key = [](const RowPart& part) {
    return PartKey(part.graph, part.nodes, part.values.empty() ? kNone : part.values.front());
  };
  return {key(row.parts[kLeft]), key(row.parts[kRight])};
}

RowPart restored_part(const Model& model, const std::optional<api::RowSide>& side) {
  if (!side) return {};
  const Graph& graph =
      model.graphs[checked_index(side->graph, model.graphs.size(), "the graph", "graphs")];
  RowPart part{side->graph, side->nodes, side->main.value_or(kNone), side->label};
  for (const NodeId node : part.nodes) checked_index(node, graph.nodes.size(), "a node", "nodes");
  if (side->main) {
    checked_index(part.main, graph.nodes.size(), "a node", "nodes");
  }
  if (side->value || !side->main) {
    part.values.push_back(side->value.value_or(kNone));
    checked_index(part.values.front(), graph.values.size(), "a value", "values");
  }
  return part;
}

}  // namespace

void Comparison::restore(std::vector<api::ComparisonRow> saved) {
  saved_rows_ = std::move(saved);
  std::map<std::array<PartKey, 2>, const Row*> found;
  for (const Row& row : rows_) found[parts_key(row)] = &row;

  std::vector<Row> rows(saved_rows_.size());
  for (const api::ComparisonRow& earlier : saved_rows_) {
    Row& row = rows[checked_index(earlier.id, rows.size(), "the row", "rows")];
    row.parts = {restored_part(model(kLeft), earlier.left),
                 restored_part(model(kRight), earlier.right)};
    // A match that only the weights revealed has no layers, and so no table of parameters.
    if (const auto same = found.find(parts_key(row)); same != found.end()) row = *same->second;
    row.computes = earlier.computes;
    row.is_stored_alike = earlier.verdict == api::Verdict::kIdentical;
    row.changes = earlier.changes;
    row.noise = earlier.weights;
  }
  rows_ = std::move(rows);
  rows_with_weights_compared_ = rows_.size();
  order_.clear();
  row_of_node_ = {};
  index_rows();
}

}  // namespace netloupe::compare
