#include "formats/onnx/graphs.h"

#include <utility>

#include "formats/onnx/attributes.h"
#include "formats/onnx/schema.h"
#include "formats/onnx/scopes.h"
#include "formats/onnx/types.h"

namespace netloupe::onnx {

using proto::Field;
using proto::Message;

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
  if (depth_ == 0 && !message.is_cut()) warn_of_free_values(graph_.graph(), model_);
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
  warn_of_free_values(graph_.graph(), model_);
}

GraphId GraphReader::read_subgraph(const Message& message, const std::string& role,
                                   std::vector<ValueId>& captures) {
  limits::kGraphNesting.check(depth_ + 1);
  GraphBuilder& subgraph = model_.add_graph(role, GraphKind::kSubgraph);
  context_.enclosing_graphs.resize(subgraph.id(), kNone);
  context_.enclosing_graphs.push_back(graph_.id());

  GraphReader reader(context_, opsets_, subgraph, depth_ + 1);
  within([&] { reader.read_graph(message); }, printable(role));
  capture_free_values(subgraph.graph(), graph_, captures);
  return subgraph.id();
}

}  // namespace netloupe::onnx
