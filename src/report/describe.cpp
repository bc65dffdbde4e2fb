#include "report/describe.h"

#include <algorithm>
#include <array>

#include "io/text.h"
#include "json/writer.h"
#include "report/model_json.h"
#include "tensor/reader.h"

namespace netloupe::describe {
namespace {

constexpr size_t kLongestText = 16384;

void write_property(JsonWriter& json, std::string_view name, const Datum& value, Role role) {
  constexpr std::array kRoles{"ordinary", "default", "detail"};
  std::string text = datum_text(value, kLongestText);
  // A small tensor in an attribute, such as a fill value, has no panel of its own.
  if (const auto* tensor = value.get<TensorPtr>()) {
    if (const std::optional<Floats> numbers = read_floats(*tensor, 64)) {
      text += ": " + datum_text(*numbers, kLongestText);
    }
  }
  json.begin_object().field("name", name).field("text", text);
  json.field("role", kRoles[static_cast<size_t>(role)]).end_object();
}

void write_properties(JsonWriter& json, std::string_view name, const Attributes& properties,
                      const Operator* schema = nullptr) {
  json.key(name).begin_array();
  for (const Attribute& each : properties) write_property(json, each.name, each.value, each.role);
  if (schema) {
    for (const AttributeSchema& known : schema->attributes) {
      if (known.default_value.is_null() || !find(properties, known.name).is_null()) continue;
      write_property(json, known.name, known.default_value, Role::kDefault);
    }
  }
  json.end_array();
}

std::string shape_or_nothing(const Value& value) {
  return value.shape ? shape_text(*value.shape) : "";
}

// This and the next leave the object open.
void begin_value(JsonWriter& json, const Graph& graph, ValueId id) {
  const Value& value = graph.values[id];
  json.begin_object().field("id", id).field("name", value.name).field("dtype", value.type_text());
  json.field("shape", value.shape).field("shapeText", shape_or_nothing(value));
  json.field("layout", value.layout).field("inferred", value.inferred);
  json.field("constant", value.constant).key("quantization");
  if (const auto& quantization = value.quantization) {
    const Floats& zeros = quantization->zero_point;
    json.begin_object().field("scale", quantization->scale);
    json.field("zeroPoint", zeros.empty() ? Floats(quantization->scale.size()) : zeros);
    json.field("axis", quantization->axis).field("scheme", quantization->scheme).end_object();
  } else {
    json.null();
  }
  write_properties(json, "properties", value.properties);
}

void begin_node(JsonWriter& json, const Graph& graph, NodeId id) {
  const Node& node = graph.nodes[id];
  json.begin_object().field("id", id).field("name", node.name).field("type", node.type);
  json.field("title", node.title()).field("category", node.category());
}

void write_list(JsonWriter& json, std::string_view name, const Graph& graph,
                const std::vector<uint32_t>& ids, decltype(begin_node) begin_item) {
  json.key(name).begin_array();
  for (const uint32_t id : ids) {
    begin_item(json, graph, id);
    json.end_object();
  }
  json.end_array();
}

void write_port_list(JsonWriter& json, std::string_view name, const Graph& graph,
                     const std::vector<Port>& ports) {
  json.key(name).begin_array();
  for (const Port& port : ports) {
    json.begin_object().field("name", port.name);
    write_list(json, "values", graph, port.values, begin_value);
    json.end_object();
  }
  json.end_array();
}

void write_graphs(JsonWriter& json, const Model& model) {
  std::vector<Match> callers(model.graphs.size(), {.graph = kNone});
  for (GraphId graph = 0; graph < model.graphs.size(); ++graph) {
    const std::vector<Node>& nodes = model.graphs[graph].nodes;
    for (NodeId id = 0; id < nodes.size(); ++id) {
      for (const SubgraphLink& link : nodes[id].subgraphs) {
        if (callers[link.graph].graph == kNone) callers[link.graph] = {graph, id, true};
      }
    }
  }

  json.key("graphs").begin_array();
  for (GraphId id = 0; id < model.graphs.size(); ++id) {
    const Graph& graph = model.graphs[id];
    json.begin_object().field("id", id).field("name", graph.name);
    json.field("kind", kind_name(graph.kind)).field("nodes", graph.nodes.size()).key("caller");
    if (id == 0 || callers[id].graph == kNone) {
      json.null();
    } else {
      json.begin_object().field("graph", callers[id].graph).field("node", callers[id].id);
      json.end_object();
    }
    json.end_object();
  }
  json.end_array();
}

void write_tensor(JsonWriter& json, const Value& value) {
  const Tensor& tensor = *value.tensor;
  json.begin_object().field("dtype", type_name(tensor.type)).field("dims", tensor.dims);
  json.field("count", element_count(tensor.dims).value_or(0));
  json.field("storedBytes", tensor.stored_bytes()).field("encoding", tensor.encoding);
  json.field("unavailable", tensor.unavailable);
  json.field("canDequantize", tensor.unavailable.empty() && TensorReader(value).can_dequantize());
  json.end_object();
}

}  // namespace

std::string model(const Model& model, std::string_view file_name, uint64_t file_bytes) {
  JsonWriter json;
  json.begin_object().field("name", file_name).field("bytes", file_bytes);
  json.field("format", model.format).field("title", model.title);
  write_properties(json, "properties", model.properties);
  write_properties(json, "metadata", model.metadata);
  json.field("warnings", model.warnings).field("missingFiles", model.missing_files);
  write_graphs(json, model);
  json.key("signatures").begin_array();
  for (const Signature& signature : model.signatures) {
    json.begin_object().field("name", signature.name).field("graph", signature.graph);
    write_port_list(json, "inputs", model.graphs[signature.graph], signature.inputs);
    write_port_list(json, "outputs", model.graphs[signature.graph], signature.outputs);
    json.end_object();
  }
  return json.end_array().end_object().take();
}

std::string graph(const Model& model, GraphId id) {
  const Graph& graph = model.graphs[id];
  JsonWriter json;
  json.begin_object().field("id", id).field("name", graph.name);
  write_list(json, "inputs", graph, graph.inputs, begin_value);
  write_list(json, "outputs", graph, graph.outputs, begin_value);
  write_properties(json, "properties", graph.properties);
  return json.field("orderOnly", graph.order_only).end_object().take();
}

std::string node(const Model& model, const Graph& graph, NodeId id,
                 std::string_view documentation) {
  const Node& node = graph.nodes[id];
  JsonWriter json;
  begin_node(json, graph, id);
  json.field("domain", node.domain).field("documentation", documentation);
  json.field("description", node.schema ? node.schema->description : "");
  json.field("device", node.device).field("activations", node.activations);
  json.field("sourceLayers", node.source_layers);
  // A compiler that placed the node may have dropped attributes, so defaults would be guesses.
  const bool defaults_hold = node.device.empty() && node.source_layers.empty();
  write_properties(json, "attributes", node.attributes, defaults_hold ? node.schema : nullptr);
  write_port_list(json, "inputs", graph, node.inputs);
  write_port_list(json, "outputs", graph, node.outputs);
  write_list(json, "controlInputs", graph, node.control_inputs, begin_node);
  json.key("subgraphs").begin_array();
  for (const SubgraphLink& link : node.subgraphs) {
    json.begin_object().field("role", link.role).field("graph", link.graph);
    json.field("name", model.graphs[link.graph].name).end_object();
  }
  return json.end_array().end_object().take();
}

std::string value(const Graph& graph, ValueId id) {
  const Value& value = graph.values[id];
  JsonWriter json;
  begin_value(json, graph, id);
  json.field("isInput", std::ranges::contains(graph.inputs, id));
  json.field("isOutput", std::ranges::contains(graph.outputs, id));
  json.field("captured", value.captured).key("producer");
  if (value.producer == kNone) {
    json.null();
  } else {
    begin_node(json, graph, value.producer);
    json.end_object();
  }
  write_list(json, "consumers", graph, value.consumers, begin_node);
  json.key("tensor");
  if (value.tensor) {
    write_tensor(json, value);
  } else {
    json.null();
  }
  return json.end_object().take();
}

std::string matches(const Model& model, const std::vector<Match>& found, size_t offset,
                    size_t limit) {
  JsonWriter json;
  json.begin_object().field("total", found.size()).key("matches").begin_array();
  for (size_t index = offset; index < found.size() && index - offset < limit; ++index) {
    const Match& match = found[index];
    const Graph& graph = model.graphs[match.graph];
    json.begin_object().field("graph", match.graph).field("id", match.id);
    if (match.is_node) {
      const Node& node = graph.nodes[match.id];
      json.field("kind", "node").field("detail", node.title());
      json.field("title", node.name.empty() ? node.title() : std::string_view(node.name));
    } else {
      const Value& value = graph.values[match.id];
      json.field("kind", "value").field("title", value.name);
      json.field("detail", trim(cat(value.type_text(), " ", shape_or_nothing(value))));
    }
    json.end_object();
  }
  return json.end_array().end_object().take();
}

std::string marks(const Marks& marks) {
  JsonWriter json;
  json.begin_object().field("nodes", marks.nodes).field("values", marks.values);
  return json.end_object().take();
}

}  // namespace netloupe::describe
