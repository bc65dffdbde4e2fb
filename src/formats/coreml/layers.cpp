#include "formats/coreml/layers.h"

#include <algorithm>
#include <utility>

#include "formats/coreml/layer_weights.h"
#include "formats/coreml/settings.h"

namespace netloupe::coreml {
namespace {

// How often each name is read.
class ReadCounts {
 public:
  uint32_t operator[](std::string_view name) const {
    const uint32_t count = counts_.find(name);
    return count == kNone ? 0 : count;
  }
  void add(std::string_view name) { counts_.assign(name, (*this)[name] + 1); }

 private:
  NameIndex counts_;
};

class LayerReader {
 public:
  LayerReader(const Context& context, const Message& network, const Interface& interface,
              bool trusts_shapes)
      : context_(context),
        network_(network),
        interface_(interface),
        trusts_shapes_(trusts_shapes) {}

  void read_network(const Message& network, Scope& scope) {
    for (const Message& layer : network.each(network::kLayers)) {
      const std::string name = layer[layer::kName].text();
      within([&] { read_layer(layer, name, scope); }, "layer ", in_quotes(name));
    }
  }

 private:
  void read_layer(const Message& layer, const std::string& name, Scope& scope) {
    Message parameters = chosen_field(layer, layer::kFirstType);
    Node node;
    node.name = name;
    node.schema = entry_for(context_, Family::kLayer, parameters);
    node.type = node.schema ? node.schema->name : cat("layer ", parameters.number());
    if (node.type == "activation") {
      parameters = chosen_field(parameters);
      node.schema = entry_for(context_, Family::kActivation, parameters);
      node.label = node.schema ? node.schema->name : cat("activation ", parameters.number());
    }
    if (node.schema) {
      read_settings(context_, parameters, node);
      label_by_setting(node);
    } else {
      context_.model.warn_unknown_operator(node.title());
    }
    if (layer[layer::kIsUpdatable].integer() != 0) add(node.attributes, "isUpdatable", true);

    std::vector<ValueId> inputs;
    for (const std::string& input : layer.texts(layer::kInput)) inputs.push_back(scope.read(input));
    const std::vector<ValueId> outputs = write_outputs(layer, scope);
    Node& added = scope.graph().add_node(std::move(node), inputs, outputs);
    if (!added.schema) return;
    add_layer_weights(scope.graph(), parameters, added);
    read_inner_networks(parameters, added, scope);
  }

  // "pooling" is better called "max pooling". The table has such labels beside the attribute.
  static void label_by_setting(Node& node) {
    for (const AttributeSchema& attribute : node.schema->attributes) {
      const std::span<const Datum> labels = attribute.entry["labels"].items();
      if (labels.empty()) continue;
      const int64_t choice = node.attribute(attribute.name).as_int().value_or(-1);
      if (choice >= 0 && choice < std::ssize(labels)) {
        node.label = labels[static_cast<size_t>(choice)].as_text();
      }
    }
  }

  std::vector<ValueId> write_outputs(const Message& layer, Scope& scope) const {
    std::vector<ValueId> outputs;
    for (std::string& name : layer.texts(layer::kOutput)) {
      Value value;
      value.name = std::move(name);
      value.type = ElementType::kFloat32;
      outputs.push_back(scope.write(std::move(value)));
    }
    size_t index = 0;
    for (const Message& tensor : layer.each(layer::kOutputTensor)) {
      const Ints sizes = tensor.integers(layer_tensor::kSizes);
      if (trusts_shapes_ && index < outputs.size() && !sizes.empty()) {
        scope.graph().value(outputs[index]).shape = shape_of(sizes);
      }
      ++index;
    }
    return outputs;
  }

  // Inner networks share the names of the outer one. What they write and others read becomes an
  // output of their layer.
  void read_inner_networks(const Message& parameters, Node& node, Scope& scope) {
    const std::span<const Attribute> networks = node.schema->entry["networks"].fields();
    if (networks.empty()) return;
    ReadCounts inner_reads;
    for (const Attribute& role : networks)
      count_reads(field_at(parameters, role.value), inner_reads);

    std::vector<std::string> results;
    for (const Attribute& role : networks) {
      const Message network = field_at(parameters, role.value);
      if (!network) continue;
      Scope inner(context_.model.add_graph(role.name, GraphKind::kSubgraph), &scope);
      read_network(network, inner);
      inner.attach_to(node, role.name);
      Graph& graph = inner.graph().graph();
      for (ValueId id = 0; id < graph.values.size(); ++id) {
        const Value& value = graph.values[id];
        if (value.captured || inner.find(value.name) != id) continue;
        if (all_reads()[value.name] <= inner_reads[value.name]) continue;
        graph.outputs.push_back(id);
        results.push_back(value.name);
      }
    }
    const auto first_result = static_cast<ValueId>(scope.graph().graph().values.size());
    for (const std::string& name : results) {
      const ValueId earlier = scope.find(name);
      if (earlier != kNone && earlier >= first_result) continue;
      if (earlier != kNone)
        node.inputs.push_back({.name = name, .values = {earlier}, .implicit = true});
      Value value;
      value.name = name;
      value.type = ElementType::kFloat32;
      node.outputs.push_back({name, {scope.write(std::move(value))}});
    }
  }

  void count_reads(const Message& network, ReadCounts& counts, uint32_t depth = 0) const {
    limits::kGraphNesting.check(depth);
    for (const Message& layer : network.each(network::kLayers)) {
      for (const std::string& input : layer.texts(layer::kInput)) counts.add(input);
      const Message parameters = chosen_field(layer, layer::kFirstType);
      const Operator* known = entry_for(context_, Family::kLayer, parameters);
      if (!known) continue;
      for (const Attribute& role : known->entry["networks"].fields()) {
        count_reads(field_at(parameters, role.value), counts, depth + 1);
      }
    }
  }

  const ReadCounts& all_reads() {
    if (!all_reads_) {
      count_reads(network_, all_reads_.emplace());
      for (const Value& output : interface_.outputs) all_reads_->add(output.name);
    }
    return *all_reads_;
  }

  const Context& context_;
  const Message& network_;
  const Interface& interface_;
  bool trusts_shapes_;
  std::optional<ReadCounts> all_reads_;
};

}  // namespace

void read_layers(const Context& context, const Message& network, const Interface& interface,
                 bool trusts_shapes, Scope& scope) {
  LayerReader(context, network, interface, trusts_shapes).read_network(network, scope);
}

}  // namespace netloupe::coreml
