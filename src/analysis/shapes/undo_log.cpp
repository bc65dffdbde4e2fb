#include "analysis/shapes/undo_log.h"

#include <utility>

namespace netloupe::shapes {
namespace {

// Nothing if the fact adds nothing to the stored shape.
std::optional<Shape> refined(const std::optional<Shape>& stored,
                             const std::optional<SymbolicDims>& sizes, const Symbols& symbols) {
  if (!sizes || (stored && stored->size() != sizes->size())) return std::nullopt;
  std::optional<Shape> shape;
  if (!stored) shape.emplace(sizes->size());
  for (size_t axis = 0; axis < sizes->size(); ++axis) {
    const SymbolicDim& size = (*sizes)[axis];
    const bool is_open =
        !stored || (size.is_number() ? !(*stored)[axis].is_number() : (*stored)[axis].is_unknown());
    if (!is_open || !symbols.is_named(size)) continue;
    if (!shape) shape = stored;
    (*shape)[axis] = symbols.to_dim(size);
  }
  return shape;
}

}  // namespace

Value& UndoLog::open(Graph& graph, ValueId id) {
  Value& value = graph.values[id];
  changes_.reserve(graph.nodes.size());
  changes_.push_back({id, value.type, value.inferred, !value.layout.empty(), value.shape});
  return value;
}

void UndoLog::write(Graph& graph, ValueId id, const Fact& fact, const Symbols& symbols,
                    std::string_view layout) {
  const Value& stored = graph.values[id];
  std::optional<Shape> shape = refined(stored.shape, fact.shape, symbols);
  const bool gains_type = stored.type == ElementType::kUnknown && stored.type_label.empty() &&
                          fact.type != ElementType::kUnknown;
  const bool gains_layout = stored.layout.empty() && !layout.empty();
  if (!shape && !gains_type && !gains_layout) return;

  Value& value = open(graph, id);
  value.inferred |= shape || gains_type;
  if (shape) value.shape = std::move(shape);
  if (gains_type) value.type = fact.type;
  if (gains_layout) value.layout = layout;
}

void UndoLog::replace_shape(Graph& graph, ValueId id, Shape shape) {
  Value& value = open(graph, id);
  value.inferred = true;
  value.shape = std::move(shape);
}

void UndoLog::undo(Graph& graph) const {
  for (size_t index = changes_.size(); index-- > 0;) {
    const Change& change = changes_[index];
    Value& value = graph.values[change.value];
    value.type = change.type;
    value.inferred = change.inferred;
    value.shape = change.shape;
    if (!change.had_layout) value.layout.clear();
  }
}

const std::optional<Shape>& UndoLog::stored_shape(const Graph& graph, ValueId id) const {
  for (const Change& change : changes_) {
    if (change.value == id) return change.shape;
  }
  return graph.values[id].shape;
}

}  // namespace netloupe::shapes
