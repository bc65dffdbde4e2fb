#include "model/builder.h"

#include <algorithm>
#include <utility>

#include "io/error.h"
#include "model/wiring.h"

namespace netloupe {
namespace {

constexpr size_t kMostWarnings = 100;

uint64_t footprint(const Attributes& attributes) {
  uint64_t bytes = 0;
  for (const Attribute& attribute : attributes) {
    bytes += sizeof attribute + attribute.name.size() + footprint(attribute.value);
  }
  return bytes;
}

uint64_t footprint(const Value& value) {
  uint64_t bytes = sizeof value + value.name.size() + value.type_label.size();
  if (value.shape) {
    for (const Dim& dim : *value.shape) bytes += sizeof dim + dim.symbol.size();
  }
  if (const auto& quantization = value.quantization) {
    bytes += uint64_t{8} * (quantization->scale.size() + quantization->zero_point.size());
  }
  return bytes + footprint(value.properties);
}

uint64_t footprint(const std::vector<Port>& ports) {
  uint64_t bytes = 0;
  // Each value becomes an edge, which costs far more than its index.
  for (const Port& port : ports) bytes += sizeof port + port.name.size() + 32 * port.values.size();
  return bytes;
}

uint64_t footprint(const Node& node) {
  uint64_t bytes = sizeof node + node.name.size() + node.type.size() + node.label.size();
  for (const std::string& layer : node.source_layers) bytes += sizeof(std::string) + layer.size();
  bytes += uint64_t{32} * (node.control_inputs.size() + node.subgraphs.size());
  return bytes + footprint(node.inputs) + footprint(node.outputs) + footprint(node.attributes);
}

// A value is described once for each mention, so a large one must not be mentioned without end.
void spend_on_mentions(const Model& model, Budget& budget) {
  constexpr uint64_t kOrdinaryValue = 2048;
  std::vector<std::vector<uint64_t>> excess(model.graphs.size());
  const auto mention = [&](GraphId graph, const std::vector<ValueId>& values) {
    for (const ValueId id : values) budget.spend(excess[graph][id]);
  };
  const auto mention_ports = [&](GraphId graph, const std::vector<Port>& ports) {
    for (const Port& port : ports) mention(graph, port.values);
  };
  for (GraphId id = 0; id < model.graphs.size(); ++id) {
    const Graph& graph = model.graphs[id];
    for (const Value& value : graph.values) {
      excess[id].push_back(std::max(kOrdinaryValue, footprint(value)) - kOrdinaryValue);
    }
    mention(id, graph.inputs);
    mention(id, graph.outputs);
    for (const Node& node : graph.nodes) {
      mention_ports(id, node.inputs);
      mention_ports(id, node.outputs);
    }
  }
  for (const Signature& signature : model.signatures) {
    mention_ports(signature.graph, signature.inputs);
    mention_ports(signature.graph, signature.outputs);
  }
}

void append_ports(std::vector<Port>& ports, const std::vector<ValueId>& values,
                  std::span<const PortSchema> schemas, std::string_view fallback) {
  ports.reserve(ports.size() + values.size());
  size_t next_schema = 0;
  for (size_t position = 0; position < values.size(); ++next_schema) {
    const PortSchema* schema = next_schema < schemas.size() ? &schemas[next_schema] : nullptr;
    Port& port = ports.emplace_back();
    if (schema) {
      port.name = schema->name;
    } else {
      port.name = values.size() == 1 ? std::string(fallback) : cat(fallback, " ", position);
    }

    size_t end = position + 1;
    if (schema && schema->variadic) {
      const size_t later_ports = schemas.size() - next_schema - 1;
      end = std::max(end, values.size() - std::min(later_ports, values.size()));
    }
    for (; position < end && values[position] != kNone; ++position) {
      port.values.push_back(values[position]);
    }
    // An omitted operand is a port of its own, also amid a variadic one, so positions hold.
    if (port.values.empty()) ++position;
    if (position < end) --next_schema;
  }
}

}  // namespace

void set_tensor(Value& value, TensorPtr tensor) {
  value.constant = true;
  value.type = tensor->type;
  value.shape = shape_of(tensor->dims);
  value.tensor = std::move(tensor);
}

ValueId GraphBuilder::add_value(Value value) {
  limits::kValues.check(++model_.value_count_);
  model_.budget_.spend(footprint(value));
  graph_.values.push_back(std::move(value));
  return static_cast<ValueId>(graph_.values.size() - 1);
}

ValueId GraphBuilder::add_constant(std::string name, TensorPtr tensor) {
  Value value;
  value.name = std::move(name);
  set_tensor(value, std::move(tensor));
  return add_value(std::move(value));
}

ValueId GraphBuilder::named(std::string_view name) {
  ValueId id = names_.find(name);
  if (id == kNone) {
    Value value;
    value.name = name;
    id = names_.insert(name, add_value(std::move(value)));
  }
  return id;
}

ValueId GraphBuilder::checked(int64_t index, std::string_view what) const {
  return checked_index(index, graph_.values.size(), what, "tensors");
}

Node& GraphBuilder::add_node(Node node, const std::vector<ValueId>& inputs,
                             const std::vector<ValueId>& outputs) {
  limits::kNodes.check(++model_.node_count_);
  static const Operator kUnknown;
  const Operator& schema = node.schema ? *node.schema : kUnknown;
  append_ports(node.inputs, inputs, schema.inputs, "input");
  append_ports(node.outputs, outputs, schema.outputs, "output");
  if (node.schema) apply_schema(node);
  model_.budget_.spend(footprint(node));
  return graph_.nodes.emplace_back(std::move(node));
}

void GraphBuilder::apply_schema(Node& node) {
  for (Attribute& attribute : node.attributes) {
    const AttributeSchema* schema = node.schema->attribute(attribute.name);
    if (!schema) continue;
    bool is_default = same_value(attribute.value, schema->default_value);
    const auto* number = attribute.value.get<int64_t>();
    if (number && !schema->enum_names.is_null()) {
      const std::string_view name = schema->enum_name(*number);
      if (name.empty()) {
        model_.warn(cat("Attribute ", in_quotes(attribute.name), " of ", in_quotes(node.type),
                        " has the unknown value ", *number, "."));
      } else {
        attribute.value = name;
        is_default |= name == schema->default_value.as_text();
      }
    }
    if (attribute.role != Role::kOrdinary) continue;
    if (!schema->visible) {
      attribute.role = Role::kDetail;
    } else if (is_default) {
      attribute.role = Role::kDefault;
    }
  }
}

GraphBuilder& ModelBuilder::add_graph(std::string name, GraphKind kind) {
  limits::kGraphs.check(graphs_.size() + 1);
  budget_.spend(sizeof(GraphBuilder) + name.size());
  GraphBuilder& added = *graphs_.emplace_back(std::make_unique<GraphBuilder>(*this, graph_count()));
  added.graph().name = std::move(name);
  added.graph().kind = kind;
  return added;
}

void ModelBuilder::set_property(std::string_view name, Datum value) {
  if (value.is_null() || (value.get<std::string>() && value.as_text().empty())) return;
  budget_.spend(footprint(value));
  set(model_.properties, name, std::move(value));
}

void ModelBuilder::warn(std::string message) {
  if (std::ranges::find(model_.warnings, message) != model_.warnings.end()) return;
  if (model_.warnings.size() < kMostWarnings) {
    model_.warnings.push_back(std::move(message));
  } else {
    ++dropped_warnings_;
  }
}

void ModelBuilder::warn_unknown_operator(std::string_view type) {
  warn(cat("Operator ", in_quotes(type), " is not in netloupe's table, and is shown as stored."));
}

Model ModelBuilder::finish() {
  if (graphs_.empty()) add_graph("");
  for (const auto& builder : graphs_) model_.graphs.push_back(std::move(builder->graph()));
  graphs_.clear();
  if (dropped_warnings_ > 0) {
    model_.warnings.push_back(cat(dropped_warnings_, " more warnings are not shown."));
  }
  wire(model_);
  spend_on_mentions(model_, budget_);
  move_graph_to_front(model_, first_graph_);
  return std::move(model_);
}

}  // namespace netloupe
