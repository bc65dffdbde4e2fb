#include "formats/openvino/graphs.h"

#include <algorithm>
#include <utility>

#include "formats/openvino/decompression.h"
#include "formats/openvino/layers.h"

namespace netloupe::openvino {
namespace {

std::string port_key(std::string_view layer, std::string_view port) {
  return cat(trim(layer), " ", trim(port));
}

std::string port_key(Element layer, Element port) {
  return port_key(text(layer, "id"), text(port, "id"));
}

class GraphReader {
 public:
  GraphReader(const Context& context, GraphBuilder& graph, uint32_t depth)
      : context_(context), model_(context.model), graph_(graph), depth_(depth) {}

  void read(Element holder) {
    const Element layers = holder.child("layers");
    for_each_layer(layers, [&](Element layer) { add_outputs(layer); });
    is_read_.resize(graph_.graph().values.size());
    for (const Element edge : holder.child("edges").children("edge")) add_edge(edge);
    for_each_layer(layers, [&](Element layer) { add_layer(layer); });
    if (!context_.has_results) take_unread_as_outputs();
    attach_scales(graph_.graph());
  }

 private:
  template <class Visit>
  static void for_each_layer(Element layers, const Visit& visit) {
    for (const Element layer : layers.children("layer")) {
      within([&] { visit(layer); }, "layer ",
             text(layer, "id").empty() ? "without id" : printable(text(layer, "id")));
    }
  }

  void add_outputs(Element layer) {
    layer_names_.emplace_back(text(layer, "name"));
    layers_.insert(trim(text(layer, "id")), static_cast<uint32_t>(layer_names_.size() - 1));
    const std::string_view type = text(layer, "type");
    for (const Element port : layer.child("output").children("port")) {
      Value value = read_port(port, layer, model_.budget());
      if ((type == "Parameter" || type == "Const") && port.next_sibling("port")) {
        fail("a ", type, " has one output, not several");
      }
      if (type == "Parameter") describe_parameter(layer, value);
      if (type == "Const") {
        value.type_label.clear();
        set_tensor(value, read_constant(layer, context_.weights));
      }
      const ValueId id = graph_.add_value(std::move(value));
      if (outputs_.insert(port_key(layer, port), id) != id) {
        fail("its output port ", in_quotes(text(port, "id")), " is defined twice");
      }
    }
  }

  void add_edge(Element edge) {
    const ValueId source =
        outputs_.find(port_key(text(edge, "from-layer"), text(edge, "from-port")));
    if (source == kNone) {
      model_.warn(cat("An edge starts at port ", in_quotes(text(edge, "from-port")), " of layer ",
                      in_quotes(text(edge, "from-layer")), ", which doesn't exist."));
      return;
    }
    sources_.assign(port_key(text(edge, "to-layer"), text(edge, "to-port")), source);
    is_read_[source] = true;
  }

  // Old bodies have no Parameter layers: their inputs are the ports that no edge reaches.
  ValueId input_at(Element port, Element layer, std::string& damage) {
    ValueId id = sources_.find(port_key(layer, port));
    if (id != kNone) return id;
    Value value = read_port(port, layer, model_.budget());
    value.name = cat(text(layer, "name"), ":", text(port, "id"));
    id = graph_.add_value(std::move(value));
    if (depth_ > 0 && !context_.has_results) {
      graph_.graph().inputs.push_back(id);
    } else {
      damage = cat("no edge reaches its port ", printable(text(port, "id")));
      model_.warn(cat("No edge reaches port ", in_quotes(text(port, "id")), " of layer ",
                      in_quotes(text(layer, "name")), "."));
    }
    return id;
  }

  void add_layer(Element layer) {
    const std::string_view type = text(layer, "type");
    if (type == "Const") return;
    std::string damage;
    std::vector<ValueId> inputs;
    for (const Element port : layer.child("input").children("port")) {
      inputs.push_back(input_at(port, layer, damage));
    }
    std::vector<ValueId> outputs;
    for (const Element port : layer.child("output").children("port")) {
      outputs.push_back(outputs_.find(port_key(layer, port)));
    }

    Graph& graph = graph_.graph();
    if (type == "Parameter" || type == "Input") {
      graph.inputs.insert(graph.inputs.end(), outputs.begin(), outputs.end());
      return;
    }
    if (type == "Result") {
      graph.outputs.insert(graph.outputs.end(), inputs.begin(), inputs.end());
      return;
    }

    Node node = read_node(layer, context_.operators, model_);
    node.damage = std::move(damage);
    for (Blob& blob : read_blobs(layer, node, context_.weights)) {
      inputs.push_back(graph_.add_constant(cat(node.name, ".", blob.name), std::move(blob.tensor)));
    }
    read_body(layer, "body", "port_map", node);
    read_body(layer, "then_body", "then_port_map", node);
    read_body(layer, "else_body", "else_port_map", node);
    forget_doubtful_scalars(inputs, outputs);
    graph_.add_node(std::move(node), inputs, outputs);
  }

  // A port of unknown rank is written as a scalar's is.
  void forget_doubtful_scalars(const std::vector<ValueId>& inputs,
                               const std::vector<ValueId>& outputs) {
    if (std::ranges::all_of(inputs, [&](ValueId id) { return graph_.value(id).shape.has_value(); }))
      return;
    for (const ValueId id : outputs) {
      if (graph_.value(id).shape == Shape()) graph_.value(id).shape.reset();
    }
  }

  void read_body(Element layer, const char* role, const char* map_name, Node& node) {
    if (!layer.child(role)) return;
    limits::kGraphNesting.check(depth_ + 1);
    GraphBuilder& body = model_.add_graph(cat(node.name, " ", role), GraphKind::kSubgraph);
    GraphReader reader(context_, body, depth_ + 1);
    within([&] { reader.read(layer.child(role)); }, role);
    node.subgraphs.push_back({role, body.id()});
    add(node.attributes, map_name, reader.describe_links(layer.child(map_name)));
    if (layer.child("back_edges")) {
      add(node.attributes, "back_edges", reader.describe_links(layer.child("back_edges")));
    }
  }

  // The entries of a port map or of the back edges, with this body's layers by name.
  List describe_links(Element list) {
    List links;
    for (const Element link : list.children()) {
      Attributes fields;
      for (const pugi::xml_attribute field : link.attributes()) {
        std::string name = replaced(field.name(), "external_port_id", cat(link.name(), " port"));
        const uint32_t layer = name.contains("layer") ? layers_.find(trim(field.value())) : kNone;
        if (layer != kNone) name = replaced(name, "internal_layer_id", "layer");
        add(fields, name, layer == kNone ? parse_setting(field.value()) : layer_names_[layer]);
        model_.budget().spend(sizeof(Attribute) + name.size() + footprint(fields.back().value));
      }
      links.emplace_back(std::move(fields));
      model_.budget().spend(sizeof(Datum));
    }
    return links;
  }

  void take_unread_as_outputs() {
    Graph& graph = graph_.graph();
    for (const Node& node : graph.nodes) {
      for (const ValueId output : node.results()) {
        if (!is_read_[output]) graph.outputs.push_back(output);
      }
    }
  }

  const Context& context_;
  ModelBuilder& model_;
  GraphBuilder& graph_;
  uint32_t depth_;
  NameIndex layers_;  // From a layer's id to its place among the names.
  std::vector<std::string_view> layer_names_;
  NameIndex outputs_;  // From port_key() to the value that an output port gives,
  NameIndex sources_;  // and to the one that an input port gets.
  std::vector<bool> is_read_;
};

}  // namespace

void read_main_graph(Element net, const Context& context) {
  const std::string name(net.attribute("name") ? text(net, "name") : "main");
  GraphReader(context, context.model.add_graph(name), 0).read(net);
}

}  // namespace netloupe::openvino
