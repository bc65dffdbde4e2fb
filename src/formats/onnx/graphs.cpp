#include "formats/onnx/graphs.h"

#include <utility>

#include "formats/onnx/attributes.h"
#include "formats/onnx/schema.h"
#include "formats/onnx/types.h"

namespace netloupe::onnx {
namespace {

using proto::Field;
using proto::Message;

// Inputs with an initializer are weights. A subgraph's inputs bind by position, so there only the
// last ones can go.
void remove_initialized_inputs(Graph& graph) {
  const auto is_constant = [&](ValueId input) { return graph.values[input].constant; };
  if (graph.kind == GraphKind::kMain) std::erase_if(graph.inputs, is_constant);
  while (!graph.inputs.empty() && is_constant(graph.inputs.back())) graph.inputs.pop_back();
}

void describe_capture(Value& inner, const Value& outer, Budget& budget) {
  if (outer.shape)
    budget.spend(sizeof(Dim) * outer.shape->size() + shape_text(*outer.shape).size());
  budget.spend(outer.type_label.size());
  if (outer.shape) inner.shape = outer.shape;
  if (!outer.type_text().empty()) {
    inner.type = outer.type;
    inner.type_label = outer.type_label;
  }
  inner.constant = outer.constant;
  inner.tensor = outer.tensor;
}

}  // namespace

void GraphReader::read_graph(const Message& message) {
  Graph& graph = graph_.graph();
  // They describe what nodes and initializers bring in, and may come before those.
  std::vector<Field> declarations;
  size_t node_index = 0;
  bool is_past_nodes = false;
  for (const Field& field : message.is_cut() ? message.surviving_fields() : message.fields()) {
    is_past_nodes |= node_index > 0 && field.number() > graph_proto::kNode;
    if (field.is_cut()) break;
    switch (field.number()) {
      case graph_proto::kNode: within([&] { read_node(field); }, "node ", node_index++); break;
      case graph_proto::kName:
        if (field.size() > 0) graph.name = field.text();
        break;
      case graph_proto::kInitializer:
        within([&] { add_initializer(context_.tensors.dense(field)); }, "an initializer");
        break;
      case graph_proto::kSparseInitializer:
        within([&] { add_initializer(context_.tensors.sparse(field)); }, "a sparse initializer");
        break;
      case graph_proto::kDocString: read_description(field, graph.properties, model_); break;
      case graph_proto::kMetadata: read_entry(field, graph.properties, model_); break;
      case graph_proto::kInput:
      case graph_proto::kOutput:
      case graph_proto::kValueInfo:
      case graph_proto::kQuantizationAnnotation:
        limits::kValues.check(declarations.size());
        declarations.push_back(field);
        break;
      default: break;
    }
  }
  if (message.is_cut() && !is_past_nodes) {
    fail("the file is cut short among the nodes: the graph needs ", count_text(message.bits()),
         " bytes, but ", count_text(message.size()), " remain");
  }
  for (const Field& field : declarations) read_declaration(field);
  remove_initialized_inputs(graph);
  if (depth_ == 0 && !message.is_cut()) warn_of_free_values();
}

void GraphReader::add_initializer(NamedTensor initializer) {
  Value& value = graph_.value(graph_.named(initializer.name));
  set_tensor(value, std::move(initializer.tensor));
  value.type_label = std::move(initializer.type_label);
}

void GraphReader::read_declaration(const Field& field) {
  const std::string name = field[value_info_proto::kName].text();
  const bool is_input = field.number() == graph_proto::kInput;
  const bool is_end = is_input || field.number() == graph_proto::kOutput;
  // Optimisers leave descriptions of the values that they removed.
  const ValueId id = is_end ? graph_.named(name) : graph_.find(name);
  if (id == kNone) return;
  if (is_end) (is_input ? graph_.graph().inputs : graph_.graph().outputs).push_back(id);

  Value& value = graph_.value(id);
  if (field.number() == graph_proto::kQuantizationAnnotation) {
    for (const Field& entry : field.each(entry_proto::kValue)) {
      read_entry(entry, value.properties, model_);
    }
  } else {
    within([&] { read_value_info(field, value, model_); }, "the type of value ", id);
  }
}

void declare_function(const Message& message, Context& context) {
  const std::string name = message[function_proto::kName].text();
  const std::string domain = read_domain(message[function_proto::kDomain]);
  const std::string overload = message[function_proto::kOverload].text();
  GraphBuilder& function = context.model.add_graph(
      overload.empty() ? name : cat(name, ":", overload), GraphKind::kFunction);
  context.has_functions = true;
  context.functions.insert(function_key(domain, name, overload), function.id());

  Graph& graph = function.graph();
  if (!domain.empty()) add(graph.properties, "domain", domain);
  for (const std::string& input : message.texts(function_proto::kInput)) {
    graph.inputs.push_back(function.named(input));
  }
  for (const std::string& output : message.texts(function_proto::kOutput)) {
    graph.outputs.push_back(function.named(output));
  }
}

void GraphReader::read_function(const Message& message) {
  Attributes& properties = graph_.graph().properties;
  for (const Field& opset : message.each(function_proto::kOpsetImport)) opsets_.import(opset);
  if (!opsets_.descriptions().empty())
    add(properties, "opsets", join(opsets_.descriptions(), ", "));

  Attributes attributes;
  size_t node_index = 0;
  for (const Field& field : message.fields()) {
    model_.budget().spend(sizeof(Attribute));
    switch (field.number()) {
      case function_proto::kNode: within([&] { read_node(field); }, "node ", node_index++); break;
      case function_proto::kAttributeName: add(attributes, field.text(), {}); break;
      case function_proto::kAttributeDefault:
        attributes.push_back(read_attribute(field, context_.tensors, model_).attribute);
        break;
      case function_proto::kDocString: read_description(field, properties, model_); break;
      case function_proto::kMetadata: read_entry(field, properties, model_); break;
      default: break;
    }
  }
  if (!attributes.empty()) add(properties, "attributes", std::move(attributes));
  for (const Field& info : message.each(function_proto::kValueInfo)) {
    const ValueId id = graph_.find(info[value_info_proto::kName].text());
    if (id != kNone) read_value_info(info, graph_.value(id), model_);
  }
  warn_of_free_values();
}

GraphId GraphReader::read_subgraph(const Message& message, const std::string& role,
                                   std::vector<ValueId>& captures) {
  limits::kGraphNesting.check(depth_ + 1);
  GraphBuilder& subgraph = model_.add_graph(role, GraphKind::kSubgraph);
  context_.enclosing_graphs.resize(subgraph.id(), kNone);
  context_.enclosing_graphs.push_back(graph_.id());

  GraphReader reader(context_, opsets_, subgraph, depth_ + 1);
  within([&] { reader.read_graph(message); }, printable(role));
  // A name that this graph lacks too becomes free here, and so passes on outwards.
  for (const ValueId id : reader.free_values()) {
    subgraph.value(id).captured = true;
    captures.push_back(graph_.named(subgraph.value(id).name));
  }
  return subgraph.id();
}

std::vector<ValueId> GraphReader::free_values() {
  const Graph& graph = graph_.graph();
  Bytes is_bound(graph.values.size());
  for (const ValueId input : graph.inputs) is_bound[input] = 1;
  for (const Node& node : graph.nodes) {
    for (const Port& port : node.outputs) {
      for (const ValueId output : port.values) is_bound[output] = 1;
    }
  }
  std::vector<ValueId> free;
  for (ValueId id = 0; id < graph.values.size(); ++id) {
    if (is_bound[id] == 0 && !graph.values[id].constant) free.push_back(id);
  }
  return free;
}

void GraphReader::warn_of_free_values() {
  const std::vector<ValueId> free = free_values();
  if (free.empty()) return;
  model_.warn(cat("Nothing in graph ", in_quotes(graph_.graph().name), " defines the value ",
                  in_quotes(graph_.value(free[0]).name),
                  free.size() > 1 ? cat(" and ", free.size() - 1, " more.") : "."));
}

// A graph comes after the one that encloses it, so one pass reaches every level.
void describe_captures(const Context& context) {
  for (GraphId id = 0; id < context.enclosing_graphs.size(); ++id) {
    if (context.enclosing_graphs[id] == kNone) continue;
    GraphBuilder& enclosing = context.model.graph(context.enclosing_graphs[id]);
    for (Value& value : context.model.graph(id).graph().values) {
      if (!value.captured) continue;
      describe_capture(value, enclosing.value(enclosing.find(value.name)), context.model.budget());
    }
  }
}

}  // namespace netloupe::onnx
