#include "formats/om/graphs.h"

#include <algorithm>
#include <utility>

#include "formats/om/aipp.h"
#include "formats/om/nodes.h"
#include "formats/om/schema.h"
#include "sort/sort.h"

namespace netloupe::om {
namespace {

using proto::Field;
using proto::Message;

bool is_input(std::string_view type) {
  return type == "Data" || type == "RefData" || type == "AippData";
}

bool is_constant(std::string_view type) {
  return type == "Const" || type == "Constant" || type == "FileConstant";
}

// An edge is "producer:output", and the producer's name may hold colons too.
std::string_view producer_of(std::string_view edge) { return edge.substr(0, edge.rfind(':')); }

// The last part of "operator:output:name", or else all of it.
std::string_view requested_name(std::string_view request) {
  const std::vector<std::string_view> parts = split(request, ":");
  for (size_t index = 1; index + 1 < parts.size(); ++index) {
    if (parse_integer(parts[index])) {
      return request.substr(static_cast<size_t>(parts[index + 1].data() - request.data()));
    }
  }
  return request;
}

template <class End>
std::vector<ValueId> in_order(const std::vector<End>& ends) {
  constexpr int64_t kPositions = int64_t{1} << 31;
  Ints keys;
  for (const End& end : ends) {
    keys.push_back(std::clamp<int64_t>(end.rank, 0, kPositions) * kPositions + std::ssize(keys));
  }
  merge_sort(keys);
  std::vector<ValueId> values;
  for (const int64_t key : keys)
    values.push_back(ends[static_cast<size_t>(key % kPositions)].value);
  return values;
}

}  // namespace

void GraphReader::read(const Message& message, const Datum& output_names) {
  // Operators come in any order, and a node's ports depend on which of its inputs are weights.
  for (const bool wants_sources : {true, false}) {
    size_t index = 0;
    for (const Field& op : message.each(graph_def::kOp)) {
      within([&] { read_operator(op, wants_sources); }, "operator ", index++);
    }
  }
  if (outputs_.empty()) {
    for (const std::string& edge : message.texts(graph_def::kOutput)) {
      const ValueId value = graph_.find(edge);
      if (value != kNone) outputs_.push_back({std::ssize(outputs_), value, ""});
    }
  }
  Graph& graph = graph_.graph();
  graph.inputs = in_order(inputs_);
  graph.outputs = in_order(outputs_);
  connect_loose_ends();
  name_outputs(output_names);
  describe_aipp_inputs(graph);
}

void GraphReader::read_operator(const Message& op, bool wants_sources) {
  std::string type = op[op_def::kType].text();
  const bool is_source = is_input(type) || is_constant(type);
  if (is_source != wants_sources) return;
  if (is_source) {
    read_source(op, type);
  } else if (type == "NetOutput") {
    read_outputs(op);
  } else {
    read_node(op, std::move(type));
  }
}

void GraphReader::read_source(const Message& op, const std::string& type) {
  const std::string name = op[op_def::kName].text();
  const AttributeMap attributes(op, op_def::kAttributes, around_.dialect);
  Message described = *op.each(op_def::kOutputDescriptor).begin();
  if (!described) described = op[op_def::kInputDescriptor];
  const Descriptor output = read_descriptor(described, around_.dialect);
  const ValueId id = graph_.named(cat(name, ":0"));
  Value& value = graph_.value(id);
  value.name = name;

  if (type == "FileConstant") {
    read_file_constant(value, attributes, output, around_.files, model_);
  } else if (is_constant(type)) {
    const Message tensor = attributes.stored("value")[attribute_def::kTensor];
    read_constant(value, tensor, output, around_.weights, around_.dialect);
  } else {
    if (described) describe(value, output, model_);
    for (Attribute& attribute : around_.sorter.sort(attributes, nullptr)) {
      const bool is_shown = attribute.name != "index" && attribute.name != "data_type";
      if (is_shown && attribute.role == Role::kOrdinary)
        value.properties.push_back(std::move(attribute));
    }
    const int64_t index = attributes["index"].as_int().value_or(std::ssize(inputs_));
    inputs_.push_back({attributes["_parent_node_index"].as_int().value_or(index), id, ""});
  }
}

void GraphReader::read_outputs(const Message& op) {
  proto::Repeated descriptors(op, op_def::kInputDescriptor, proto::Wire::kBytes);
  for (const ValueId value : read_edges(op, kNone)) {
    const AttributeMap attributes(descriptors.next(), descriptor_def::kAttributes, around_.dialect);
    if (value == kNone) continue;
    model_.budget().spend(sizeof(End));
    outputs_.push_back({attributes["_parent_node_index"].as_int().value_or(std::ssize(outputs_)),
                        value, std::string(attributes["_origin_output_tensor_name"].as_text())});
  }
}

std::vector<ValueId> GraphReader::read_edges(const Message& op, NodeId node) {
  std::vector<ValueId> values;
  for (const std::string& edge : op.texts(op_def::kInput)) {
    if (edge.ends_with(":-1")) {
      if (node != kNone) control_edges_.push_back({std::string(producer_of(edge)), node});
    } else {
      values.push_back(edge.empty() ? kNone
                                    : graph_.named(edge.contains(':') ? edge : edge + ":0"));
    }
  }
  return values;
}

void GraphReader::read_node(const Message& op, std::string type) {
  const auto id = static_cast<NodeId>(graph_.graph().nodes.size());
  Node node;
  node.name = op[op_def::kName].text();
  node.type = std::move(type);
  nodes_.insert(node.name, id);

  const std::vector<ValueId> inputs = read_edges(op, id);
  std::vector<ValueId> outputs;
  // Ascend's tools before ATC had the operators that HiAI kept.
  bool is_atc = false;
  for (const Field& stored : op.each(op_def::kOutputDescriptor)) {
    const Descriptor descriptor = read_descriptor(stored, around_.dialect);
    is_atc |= !descriptor.origin_layout.empty();
    outputs.push_back(graph_.named(cat(node.name, ":", outputs.size())));
    describe(graph_.value(outputs.back()), descriptor, model_);
  }
  const bool is_ascend = around_.dialect.family == Family::kAscend && (is_atc || outputs.empty());
  node.schema = around_.operators.find(node.type, is_ascend ? "ascend" : "hiai");
  if (!node.schema) model_.warn_unknown_operator(node.type);

  const AttributeMap attributes(op, op_def::kAttributes, around_.dialect);
  node.attributes = around_.sorter.sort(attributes, node.schema);
  node.device = around_.device;
  annotate(node);
  model_.budget().spend(node.device.size());
  link_subgraphs(op, attributes, node);
  if (inputs.size() > 1 && inputs[1] != kNone) {
    quantize_weights(graph_.value(inputs[1]), find(node.attributes, "QuantizeInfo"),
                     model_.budget());
  }
  add_with_ports(graph_, std::move(node), inputs, outputs);
}

void GraphReader::link_subgraphs(const Message& op, const AttributeMap& attributes, Node& node) {
  for (const std::string& name : op.texts(op_def::kSubgraphName)) {
    const GraphId graph = around_.graphs.find(name);
    if (graph != kNone) {
      node.subgraphs.push_back({name, graph});
    } else if (!name.empty()) {
      model_.warn(cat("The subgraph ", in_quotes(name), " is not in the file."));
    }
  }
  const int64_t weight_base = attributes["graphop_weight_offset"].as_int().value_or(0);
  for (const AttributeMap::Entry* entry : attributes.entries()) {
    for (const Message& message : nested_graphs(*entry)) {
      Surroundings inside = around_;
      limits::kGraphNesting.check(++inside.depth);
      inside.device = node.device;
      inside.weights.base = static_cast<uint64_t>(weight_base);
      model_.budget().spend(entry->name.size() + node.device.size());
      GraphBuilder& nested =
          model_.add_graph(message[graph_def::kName].text(), GraphKind::kSubgraph);
      node.subgraphs.push_back({entry->name, nested.id()});
      within([&] { GraphReader(inside, nested).read(message, {}); }, "its subgraph");
    }
  }
}

// Control edges from constants and inputs order nothing, and are dropped.
void GraphReader::connect_loose_ends() {
  Graph& graph = graph_.graph();
  for (const ControlEdge& edge : control_edges_) {
    const NodeId from = nodes_.find(edge.from);
    if (from != kNone) graph.nodes[edge.to].control_inputs.push_back(from);
  }

  Bytes is_bound(graph.values.size());
  for (const ValueId input : graph.inputs) is_bound[input] = 1;
  for (const Node& node : graph.nodes) {
    for (const ValueId output : node.results()) is_bound[output] = 1;
  }
  for (ValueId id = 0; id < graph.values.size(); ++id) {
    const Value& value = graph.values[id];
    if (is_bound[id] != 0 || value.constant) continue;
    // An output may be used without having a descriptor.
    const NodeId producer = nodes_.find(producer_of(value.name));
    if (producer != kNone) {
      graph.nodes[producer].outputs.push_back({"output", {id}});
    } else {
      model_.warn(cat("No operator gives the value ", in_quotes(value.name), "."));
    }
  }
}

void GraphReader::name_outputs(const Datum& output_names) {
  const auto requests = output_names.items();
  for (size_t index = 0; index < outputs_.size(); ++index) {
    std::string_view name = outputs_[index].name;
    if (name.empty() && requests.size() == outputs_.size()) {
      name = requested_name(requests[index].as_text());
    }
    // An input or a constant that is passed straight on keeps its name.
    Value& value = graph_.value(outputs_[index].value);
    if (!name.empty() && nodes_.find(producer_of(value.name)) != kNone) value.name = name;
  }
}

}  // namespace netloupe::om
