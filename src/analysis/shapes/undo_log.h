// Writes what was inferred into a model's values, and keeps what they held before.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "analysis/shapes/rule_context.h"
#include "model/model.h"

namespace netloupe::shapes {

// The changes to one graph.
class UndoLog {
 public:
  // Fills in what the value leaves open. Sizes that it has stay, and a symbol yields to a number.
  void write(Graph& graph, ValueId id, const Fact& fact, const Symbols& symbols,
             std::string_view layout = "");
  void replace_shape(Graph& graph, ValueId id, Shape shape);
  void undo(Graph& graph) const;
  void clear() { changes_.clear(); }

  const std::optional<Shape>& stored_shape(const Graph& graph, ValueId id) const;

 private:
  struct Change {
    ValueId value;
    ElementType type;
    bool inferred;
    bool had_layout;
    std::optional<Shape> shape;
  };

  Value& open(Graph& graph, ValueId id);

  std::vector<Change> changes_;
};

}  // namespace netloupe::shapes
