// How a reader makes a Model. The builder owns name look-up, wiring, index checks and limits.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "io/limits.h"
#include "model/model.h"
#include "model/name_index.h"

namespace netloupe {

class ModelBuilder;

class GraphBuilder {
 public:
  GraphBuilder(ModelBuilder& model, GraphId id) : model_(model), id_(id) {}

  GraphId id() const { return id_; }
  Graph& graph() { return graph_; }
  ModelBuilder& model() { return model_; }

  // Always a new value: for formats that refer to values by index, where names may repeat.
  ValueId add_value(Value value);
  // A constant with the tensor's type and shape.
  ValueId add_constant(std::string name, TensorPtr tensor);
  // For formats that refer to values by name: the value of that name, made on first use.
  ValueId named(std::string_view name);
  ValueId find(std::string_view name) const { return names_.find(name); }
  void rebind(std::string_view name, ValueId value) { names_.assign(name, value); }
  // Checks an index from the file: "input 1 is 214, but there are only 180 tensors".
  ValueId checked(int64_t index, std::string_view what) const;
  // The reference lasts until the next value is added.
  Value& value(ValueId id) { return graph_.values[id]; }

  // Adds a node whose ports are set, or appends `inputs` and `outputs` as ports named after its
  // schema, with kNone for an omitted operand. Turns enum numbers into the schema's names, and
  // marks attributes as default or detail. The reference lasts until the next node is added.
  Node& add_node(Node node, const std::vector<ValueId>& inputs = {},
                 const std::vector<ValueId>& outputs = {});

 private:
  void apply_schema(Node& node);

  ModelBuilder& model_;
  GraphId id_;
  Graph graph_;
  NameIndex names_;
};

class ModelBuilder {
 public:
  explicit ModelBuilder(uint64_t file_bytes) : budget_(file_bytes) {}

  // For the title, metadata and signatures. Its graphs arrive with finish().
  Model& model() { return model_; }
  Budget& budget() { return budget_; }

  // The reference stays valid.
  GraphBuilder& add_graph(std::string name, GraphKind kind = GraphKind::kMain);
  GraphBuilder& graph(GraphId id) { return *graphs_[id]; }
  uint32_t graph_count() const { return static_cast<uint32_t>(graphs_.size()); }
  // Has finish() move this graph to the front, where the viewer opens.
  void open_on(GraphId id) { first_graph_ = id; }

  // Null values and empty text are left out.
  void set_property(std::string_view name, Datum value);
  // A whole sentence. Repeats are dropped.
  void warn(std::string message);
  void warn_unknown_operator(std::string_view type);

  // Checks every index, and links values to their producers and consumers.
  Model finish();

 private:
  friend class GraphBuilder;

  Model model_;
  Budget budget_;
  std::vector<std::unique_ptr<GraphBuilder>> graphs_;
  GraphId first_graph_ = 0;
  uint64_t node_count_ = 0;
  uint64_t value_count_ = 0;
  uint64_t dropped_warnings_ = 0;
};

// Makes the value a constant with the tensor's type and shape.
void set_tensor(Value& value, TensorPtr tensor);

}  // namespace netloupe
