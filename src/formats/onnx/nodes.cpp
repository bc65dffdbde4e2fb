// The part of GraphReader that reads one node.
#include <algorithm>
#include <utility>

#include "formats/onnx/attributes.h"
#include "formats/onnx/graphs.h"
#include "formats/onnx/schema.h"
#include "formats/onnx/scopes.h"
#include "formats/onnx/types.h"

namespace netloupe::onnx {
namespace {

using proto::Field;
using proto::Message;

void name_ports(std::vector<Port>& ports, GraphBuilder& function,
                const std::vector<ValueId>& ends) {
  for (size_t index = 0; index < std::min(ports.size(), ends.size()); ++index) {
    ports[index].name = function.value(ends[index]).name;
    function.model().budget().spend(ports[index].name.size());
  }
}

// What an execution provider compiled lies in the attribute, or in a file that the attribute names.
void find_compiled_context(Node& node, TensorFinder& tensors) {
  const std::string context(find(node.attributes, "ep_cache_context").as_text());
  if (context.empty()) return;
  if (find(node.attributes, "embed_mode").as_int() != 0) {
    set(node.attributes, "ep_cache_context", Range::of_text(context));
  } else if (const std::optional<Range> file = tensors.companion(context)) {
    add(node.attributes, "context", *file);
  }
}

}  // namespace

std::string function_key(const std::string& domain, const std::string& name,
                         const std::string& overload) {
  return cat(domain, "\n", name, "\n", overload);
}

void GraphReader::read_node(const Message& message) {
  Node node;
  std::string overload;
  Attributes metadata;
  std::vector<ValueId> captures;
  inputs_.clear();
  outputs_.clear();
  has_reference_ = false;
  for (const Field& field : message.fields()) {
    switch (field.number()) {
      case node_proto::kInput:
      case node_proto::kOutput: {
        std::vector<ValueId>& values = field.number() == node_proto::kInput ? inputs_ : outputs_;
        limits::kValues.check(values.size());
        values.push_back(field.size() == 0 ? kNone : graph_.named(field.text()));
        break;
      }
      case node_proto::kName: node.name = field.text(); break;
      case node_proto::kOpType: node.type = field.text(); break;
      case node_proto::kDomain: node.domain = read_domain(field); break;
      case node_proto::kOverload: overload = field.text(); break;
      case node_proto::kAttribute: read_node_attribute(field, node, captures); break;
      case node_proto::kMetadata: read_entry(field, metadata, model_); break;
      case node_proto::kDocString:
        if (field.size() > 0) add(node.attributes, "doc_string", field.text(), Role::kDetail);
        break;
      default: break;
    }
  }
  if (fold_constant(node)) return;
  if (node.type == "EPContext") find_compiled_context(node, context_.tensors);
  if (!overload.empty()) add(node.attributes, "overload", overload, Role::kDetail);
  if (!metadata.empty()) add(node.attributes, "metadata_props", std::move(metadata), Role::kDetail);
  add_node(std::move(node), overload, std::move(captures));
}

void GraphReader::read_node_attribute(const Message& message, Node& node,
                                      std::vector<ValueId>& captures) {
  model_.budget().spend(sizeof(Attribute));
  StoredAttribute stored = read_attribute(message, context_.tensors, model_);
  has_reference_ |= stored.is_reference;
  if (stored.graph_field == 0) {
    node.attributes.push_back(std::move(stored.attribute));
    return;
  }
  const std::string& name = stored.attribute.name;
  size_t position = 0;
  for (const Field& subgraph : message.each(stored.graph_field)) {
    const bool is_list = stored.graph_field == attribute_proto::kGraphs;
    const std::string role = is_list ? cat(name, " ", position++) : name;
    model_.budget().spend(role.size());
    node.subgraphs.push_back({role, read_subgraph(subgraph, role, captures)});
  }
}

// A Constant that forwards its caller's attribute has no data, and stays a node.
bool GraphReader::fold_constant(const Node& node) {
  if (node.type != "Constant" || !node.domain.empty() || has_reference_) return false;
  if (!inputs_.empty() || outputs_.size() != 1 || outputs_[0] == kNone) return false;
  for (const Attribute& attribute : node.attributes) {
    if (TensorPtr tensor = constant_tensor(attribute)) {
      set_tensor(graph_.value(outputs_[0]), std::move(tensor));
      return true;
    }
  }
  return false;
}

void GraphReader::add_node(Node node, const std::string& overload, std::vector<ValueId> captures) {
  node.schema = opsets_.find(node);
  const GraphId callee =
      context_.has_functions
          ? context_.functions.find(function_key(node.domain, node.type, overload))
          : kNone;
  if (callee != kNone) {
    node.subgraphs.push_back({"function", callee});
  } else if (!node.schema) {
    model_.warn_unknown_operator(node.domain.empty() ? node.type
                                                     : cat(node.domain, ".", node.type));
  }

  Node& added = graph_.add_node(std::move(node), inputs_, outputs_);
  if (callee != kNone && !added.schema) {
    GraphBuilder& function = model_.graph(callee);
    name_ports(added.inputs, function, function.graph().inputs);
    name_ports(added.outputs, function, function.graph().outputs);
  }
  add_attribute_constants(added, graph_);
  add_captures(added, std::move(captures));
}

}  // namespace netloupe::onnx
