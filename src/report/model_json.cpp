#include "report/model_json.h"

#include "simplify/simplify.h"

namespace netloupe {
namespace {

constexpr size_t kItemsPerStep = 4096;

template <class Content>
void field_unless_empty(JsonWriter& json, std::string_view name, const Content& content) {
  if (!content.empty()) json.field(name, content);
}

void write_quantization(JsonWriter& json, const Quantization* quantization) {
  if (!quantization) {
    json.null();
    return;
  }
  const bool implied_zeros = quantization->zero_point.empty();
  json.begin_object().field("scale", quantization->scale);
  json.field("zero_point",
             implied_zeros ? Floats(quantization->scale.size()) : quantization->zero_point);
  json.field("axis", quantization->axis);
  field_unless_empty(json, "scheme", quantization->scheme);
  json.end_object();
}

void write_preprocessing(JsonWriter& json, const Preprocessing& stated) {
  json.key("preprocessing").begin_object().field("source", stated.source);
  json.field("built_in", stated.built_in);
  field_unless_empty(json, "color_order", stated.color_order);
  field_unless_empty(json, "mean", stated.mean);
  field_unless_empty(json, "deviation", stated.deviation);
  field_unless_empty(json, "scale", stated.scale);
  field_unless_empty(json, "bias", stated.bias);
  field_unless_empty(json, "steps", stated.steps);
  json.end_object();
}

void write_value(JsonWriter& json, const Value& value) {
  json.begin_object().field("name", value.name).key("dtype");
  if (value.type_text().empty()) {
    json.null();
  } else {
    json.value(value.type_text());
  }
  json.field("shape", value.shape).field("inferred", value.inferred);
  json.field("constant", value.constant).key("quantization");
  write_quantization(json, value.quantization.get());
  field_unless_empty(json, "layout", value.layout);
  field_unless_empty(json, "properties", value.properties);
  if (value.preprocessing) write_preprocessing(json, *value.preprocessing);
  if (value.labels) json.field("labels", value.labels->names);
  if (value.captured) json.field("captured", true);
  if (const TensorPtr& tensor = value.tensor) {
    json.key("data").begin_object().field("bytes", tensor->stored_bytes());
    field_unless_empty(json, "encoding", tensor->encoding);
    field_unless_empty(json, "unavailable", tensor->unavailable);
    json.end_object();
  }
  json.end_object();
}

// ORT files keep what subgraphs capture apart from a node's operands, and so does their JSON.
bool is_listed_apart(const Port& port) { return port.implicit && port.name == "implicit_inputs"; }

void write_ports(JsonWriter& json, std::string_view name, const std::vector<Port>& ports) {
  json.key(name).begin_array();
  for (const Port& port : ports) {
    if (is_listed_apart(port)) continue;
    json.begin_object().field("name", port.name).field("values", port.values).end_object();
  }
  json.end_array();
  for (const Port& port : ports) {
    if (is_listed_apart(port)) json.field(port.name, port.values);
  }
}

void write_node(JsonWriter& json, const Node& node) {
  json.begin_object().field("name", node.name).field("type", node.type);
  field_unless_empty(json, "label", node.label);
  field_unless_empty(json, "domain", node.domain);
  field_unless_empty(json, "category", node.category());
  field_unless_empty(json, "device", node.device);
  field_unless_empty(json, "damage", node.damage);
  write_ports(json, "inputs", node.inputs);
  write_ports(json, "outputs", node.outputs);
  json.field("attributes", node.attributes);
  field_unless_empty(json, "activations", node.activations);
  field_unless_empty(json, "source_layers", node.source_layers);
  field_unless_empty(json, "control_inputs", node.control_inputs);
  if (!node.subgraphs.empty()) {
    json.key("subgraphs").begin_array();
    for (const SubgraphLink& link : node.subgraphs) {
      json.begin_object().field("role", link.role).field("graph", link.graph).end_object();
    }
    json.end_array();
  }
  json.end_object();
}

void write_boxes(JsonWriter& json, const simplify::SimplifiedGraph& simplified) {
  json.key("boxes").begin_array();
  for (const simplify::Box& box : simplified.boxes) {
    json.begin_object().field("label", box.label).field("nodes", box.nodes);
    field_unless_empty(json, "activations", box.activations);
    json.end_object();
  }
  json.end_array();
}

void begin_graph(JsonWriter& json, const Graph& graph) {
  json.begin_object().field("name", graph.name);
  json.field("kind", kind_name(graph.kind));
  field_unless_empty(json, "properties", graph.properties);
  if (graph.order_only) json.field("order_only", true);
  json.field("inputs", graph.inputs).field("outputs", graph.outputs);
}

}  // namespace

ModelJson::ModelJson(const Model& model, bool with_boxes) : model_(model), with_boxes_(with_boxes) {
  for (const Graph& graph : model.graphs) total_ += graph.values.size() + graph.nodes.size() + 1;
  json_.begin_object().field("format", model.format).field("title", model.title);
  json_.field("properties", model.properties).field("metadata", model.metadata);
  json_.field("warnings", model.warnings).field("missing_files", model.missing_files);
  json_.key("signatures").begin_array();
  for (const Signature& signature : model.signatures) {
    json_.begin_object().field("name", signature.name).field("graph", signature.graph);
    write_ports(json_, "inputs", signature.inputs);
    write_ports(json_, "outputs", signature.outputs);
    json_.end_object();
  }
  json_.end_array().key("graphs").begin_array();
}

// A graph's items are its values, then its nodes, then its end.
void ModelJson::write_next_item() {
  const Graph& graph = model_.graphs[graph_];
  const size_t item = item_++;
  ++written_;
  const size_t values = graph.values.size();
  if (item == 0) {
    begin_graph(json_, graph);
    json_.key("values").begin_array();
  }
  if (item == values) json_.end_array().key("nodes").begin_array();

  if (item < values) {
    write_value(json_, graph.values[item]);
  } else if (item - values < graph.nodes.size()) {
    write_node(json_, graph.nodes[item - values]);
  } else {
    json_.end_array();
    if (with_boxes_) write_boxes(json_, simplify::simplify(model_, static_cast<GraphId>(graph_)));
    json_.end_object();
    item_ = 0;
    ++graph_;
    if (done()) json_.end_array().end_object();
  }
}

std::string ModelJson::step() {
  for (size_t count = 0; count < kItemsPerStep && !done(); ++count) write_next_item();
  return done() ? json_.take() + "\n" : json_.take();
}

std::string_view kind_name(GraphKind kind) {
  if (kind == GraphKind::kMain) return "main";
  return kind == GraphKind::kFunction ? "function" : "subgraph";
}

std::string model_json(const Model& model, bool with_boxes) {
  std::string text;
  for (ModelJson writer(model, with_boxes); !writer.done();) text += writer.step();
  return text;
}

}  // namespace netloupe
