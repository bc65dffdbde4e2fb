#include "report/describe.h"

#include <algorithm>

#include "analysis/weight_file.h"
#include "io/error.h"
#include "tensor/reader.h"

namespace netloupe::describe {
namespace {

constexpr size_t kLongestText = 16384;

api::Property property(std::string_view name, const Datum& value, Role role) {
  std::string text = datum_text(value, kLongestText);
  // A small tensor in an attribute, such as a fill value, has no panel of its own.
  if (const auto* tensor = value.get<TensorPtr>()) {
    if (const std::optional<Floats> numbers = read_floats(*tensor, 64)) {
      text += ": " + datum_text(*numbers, kLongestText);
    }
  }
  return {name, std::move(text), role};
}

std::vector<api::Property> properties(const Attributes& stored, const Operator* schema = nullptr) {
  std::vector<api::Property> list;
  for (const Attribute& each : stored) list.push_back(property(each.name, each.value, each.role));
  if (!schema) return list;
  for (const AttributeSchema& known : schema->attributes) {
    if (known.default_value.is_null() || !find(stored, known.name).is_null()) continue;
    list.push_back(property(known.name, known.default_value, Role::kDefault));
  }
  return list;
}

std::string shape_or_nothing(const Value& value) {
  return value.shape ? shape_text(*value.shape) : "";
}

std::optional<api::Quantization> quantization_of(const Value& value) {
  if (!value.quantization) return std::nullopt;
  const Quantization& stored = *value.quantization;
  api::Quantization described{
      .scale = {stored.scale.begin(), stored.scale.end()},
      .zero_point = {stored.zero_point.begin(), stored.zero_point.end()},
      .axis = stored.axis,
      .scheme = stored.scheme,
  };
  if (stored.zero_point.empty()) described.zero_point.resize(stored.scale.size());
  return described;
}

std::vector<api::ValueSummary> value_summaries(const Graph& graph,
                                               const std::vector<ValueId>& ids) {
  std::vector<api::ValueSummary> list;
  for (const ValueId id : ids) list.push_back(value_summary(graph, id));
  return list;
}

std::vector<api::NodeSummary> node_summaries(const Graph& graph, const std::vector<NodeId>& ids) {
  std::vector<api::NodeSummary> list;
  for (const NodeId id : ids) list.push_back(node_summary(graph, id));
  return list;
}

std::vector<api::PortInfo> port_infos(const Graph& graph, const std::vector<Port>& ports) {
  std::vector<api::PortInfo> list;
  for (const Port& port : ports) list.push_back({port.name, value_summaries(graph, port.values)});
  return list;
}

std::vector<api::GraphSummary> graph_summaries(const Model& model) {
  std::vector<api::GraphSummary> list;
  for (GraphId id = 0; id < model.graphs.size(); ++id) {
    const Graph& graph = model.graphs[id];
    list.push_back({.id = id, .name = graph.name, .kind = graph.kind, .nodes = graph.nodes.size()});
  }
  for (GraphId graph = 0; graph < model.graphs.size(); ++graph) {
    const std::vector<Node>& nodes = model.graphs[graph].nodes;
    for (NodeId id = 0; id < nodes.size(); ++id) {
      for (const SubgraphLink& link : nodes[id].subgraphs) {
        if (link.graph != 0 && !list[link.graph].caller) list[link.graph].caller = {graph, id};
      }
    }
  }
  return list;
}

api::TensorInfo tensor_info(const Value& value) {
  const Tensor& tensor = *value.tensor;
  Ints dequantized_dims = tensor.dims;
  const std::optional<std::string> failure =
      failure_of([&] { dequantized_dims = TensorReader::dequantizing(value).dims(); });
  return {
      .dtype = type_name(tensor.type),
      .dims = tensor.dims,
      .count = element_count(tensor.dims).value_or(0),
      .stored_bytes = tensor.stored_bytes(),
      .encoding = tensor.encoding,
      .unavailable = tensor.unavailable,
      .can_dequantize = can_dequantize(value),
      .dequantized_dims = dequantized_dims,
      .why_not_dequantized = tensor.unavailable.empty() ? failure.value_or("") : "",
  };
}

api::Match search_match(const Model& model, const Match& match) {
  const Graph& graph = model.graphs[match.graph];
  if (match.is_node) {
    const Node& node = graph.nodes[match.id];
    // A node without a name is shown by that of its output.
    const std::vector<ValueId> results = node.results();
    std::string_view title = node.name;
    if (title.empty() && !results.empty() && results[0] != kNone) {
      title = graph.values[results[0]].name;
    }
    if (title.empty()) title = node.title();
    return {match.graph, api::MatchKind::kNode, match.id, title, std::string(node.title())};
  }
  const Value& value = graph.values[match.id];
  const std::string detail(trim(cat(value.type_text(), " ", shape_or_nothing(value))));
  return {match.graph, api::MatchKind::kValue, match.id, value.name, detail};
}

}  // namespace

api::NodeSummary node_summary(const Graph& graph, NodeId id) {
  const Node& node = graph.nodes[id];
  return {id, node.name, node.type, node.title(), node.category()};
}

api::ValueSummary value_summary(const Graph& graph, ValueId id) {
  const Value& value = graph.values[id];
  return {
      .id = id,
      .name = value.name,
      .dtype = value.type_text(),
      .shape = value.shape,
      .shape_text = shape_or_nothing(value),
      .layout = value.layout,
      .inferred = value.inferred,
      .constant = value.constant,
      .quantization = quantization_of(value),
      .properties = properties(value.properties),
  };
}

api::ModelInfo model(const Model& model, std::string_view file_name, uint64_t file_bytes) {
  api::ModelInfo info{
      .name = file_name,
      .bytes = file_bytes,
      .format = model.format,
      .title = model.title,
      .properties = properties(model.properties),
      .metadata = properties(model.metadata),
      .warnings = model.warnings,
      .missing_files = model.missing_files,
      .graphs = graph_summaries(model),
  };
  if (is_weight_file(model)) info.tensors = model.graphs[0].values.size();
  for (const Signature& signature : model.signatures) {
    const Graph& graph = model.graphs[signature.graph];
    info.signatures.push_back({signature.name, signature.graph, port_infos(graph, signature.inputs),
                               port_infos(graph, signature.outputs)});
  }
  return info;
}

api::GraphInfo graph(const Model& model, GraphId id) {
  const Graph& graph = model.graphs[id];
  return {
      .id = id,
      .name = graph.name,
      .inputs = value_summaries(graph, graph.inputs),
      .outputs = value_summaries(graph, graph.outputs),
      .properties = properties(graph.properties),
      .order_only = graph.order_only,
  };
}

api::NodeInfo node(const Model& model, const Graph& graph, NodeId id, std::string documentation) {
  const Node& node = graph.nodes[id];
  api::NodeInfo info{node_summary(graph, id)};
  info.domain = node.domain;
  if (node.schema) info.description = node.schema->description;
  info.documentation = std::move(documentation);
  info.device = node.device;
  info.activations = node.activations;
  info.source_layers = node.source_layers;
  // A compiler that placed the node may have dropped attributes, so defaults would be guesses.
  const bool defaults_hold = node.device.empty() && node.source_layers.empty();
  info.attributes = properties(node.attributes, defaults_hold ? node.schema : nullptr);
  info.inputs = port_infos(graph, node.inputs);
  info.outputs = port_infos(graph, node.outputs);
  info.control_inputs = node_summaries(graph, node.control_inputs);
  for (const SubgraphLink& link : node.subgraphs) {
    info.subgraphs.push_back({link.role, link.graph, model.graphs[link.graph].name});
  }
  return info;
}

api::ValueInfo value(const Graph& graph, ValueId id) {
  const Value& value = graph.values[id];
  api::ValueInfo info{value_summary(graph, id)};
  info.is_input = std::ranges::contains(graph.inputs, id);
  info.is_output = std::ranges::contains(graph.outputs, id);
  info.captured = value.captured;
  if (value.producer != kNone) info.producer = node_summary(graph, value.producer);
  info.consumers = node_summaries(graph, value.consumers);
  if (value.tensor) info.tensor = tensor_info(value);
  return info;
}

api::SearchResult matches(const Model& model, const std::vector<Match>& found, size_t offset,
                          size_t limit) {
  api::SearchResult result{.total = found.size()};
  for (size_t index = offset; index < found.size() && index - offset < limit; ++index) {
    result.matches.push_back(search_match(model, found[index]));
  }
  return result;
}

}  // namespace netloupe::describe
