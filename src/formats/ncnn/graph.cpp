#include "formats/ncnn/graph.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "formats/ncnn/decoders.h"
#include "formats/ncnn/inputs.h"
#include "formats/ncnn/operands.h"
#include "tensor/reader.h"

namespace netloupe::ncnn {
namespace {

// Nothing if the layer has no hints, or ncnn didn't know this output's shape.
std::optional<Shape> hinted_shape(const Layer& layer, size_t output) {
  const size_t step = layer.shape_hints.size() / layer.outputs.size();
  if (step != 4 && step != 5) return std::nullopt;
  const auto hint = std::span(layer.shape_hints).subspan(output * step, step);
  const int64_t w = hint[1];
  const int64_t h = hint[2];
  const int64_t c = hint.back();
  if (hint[0] == 1) return shape_of({w});
  if (hint[0] == 2) return shape_of({h, w});
  if (hint[0] == 3) return shape_of({c, h, w});
  if (hint[0] == 4 && step == 5) return shape_of({c, hint[3], h, w});
  return std::nullopt;
}

// The table has the enums' numbers, so this runs once the builder has put names in their place.
void name_operation(Node& node) {
  if (!node.schema) return;
  node.label = node.attribute(node.schema->entry["label_from"].as_text()).as_text();
  const std::string_view activation = node.attribute("activation_type").as_text();
  if (!activation.empty() && activation != "none") node.activations.emplace_back(activation);
}

Datum setting_of(const TensorPtr& tensor) {
  const std::optional<Floats> one = read_floats(tensor, 1);
  return one && one->size() == 1 ? Datum(one->front()) : Datum(tensor);
}

class Wiring {
 public:
  explicit Wiring(ModelBuilder& model) : model_(model), graph_(model.add_graph("main")) {}

  void add_layer(Layer layer, const LayerWeights& weights, size_t index) {
    Node& node = layer.node;
    std::vector<ValueId> inputs;
    for (const std::string& name : layer.inputs) inputs.push_back(read_blob(name));
    std::vector<ValueId> outputs;
    for (const std::string& name : layer.outputs) {
      outputs.push_back(write_blob(name));
      graph_.value(outputs.back()).shape = hinted_shape(layer, outputs.size() - 1);
    }

    if (node.type == "Input") {
      for (const ValueId output : outputs) add_input(output, node);
    } else if (node.type == "MemoryData") {
      for (const ValueId output : outputs) make_constant(graph_.value(output), weights);
    } else {
      if (!node.schema) model_.warn_unknown_operator(node.type);
      if (integer(node, "with_scalar") != 0) inputs.push_back(add_scalar(node, index));
      node.inputs = input_ports(node.schema, inputs, add_weights(node, weights, index));
      if (!outputs.empty()) mark_requantized(node, graph_.value(outputs.front()));
      name_operation(graph_.add_node(std::move(node), {}, outputs));
    }
  }

  // The file marks no outputs, and a program can feed any blob.
  void finish() {
    Graph& graph = graph_.graph();
    for (ValueId id = 0; id < blobs_.size(); ++id) {
      if (blobs_[id].is_read && !blobs_[id].is_written) {
        model_.warn(cat("No layer writes the blob ", in_quotes(graph.values[id].name),
                        ", so it is shown as an input."));
        graph.inputs.push_back(id);
      }
    }
    for (const Node& node : graph.nodes) {
      for (const ValueId output : node.results()) {
        if (!blobs_[output].is_read) graph.outputs.push_back(output);
      }
    }
    describe_inputs(graph, model_);
  }

 private:
  struct Blob {
    bool is_read = false;
    bool is_written = false;
  };

  Blob& blob(ValueId id) {
    if (id >= blobs_.size()) blobs_.resize(id + 1);
    return blobs_[id];
  }

  ValueId read_blob(const std::string& name) {
    const ValueId id = graph_.named(name);
    blob(id).is_read = true;
    return id;
  }

  ValueId write_blob(const std::string& name) {
    ValueId id = graph_.named(name);
    if (blob(id).is_written) {
      model_.warn(cat("Several layers write a blob called ", in_quotes(name),
                      ". As in ncnn, the name stands for the first."));
      Value namesake;
      namesake.name = name;
      id = graph_.add_value(std::move(namesake));
    }
    blob(id).is_written = true;
    return id;
  }

  void add_input(ValueId id, const Node& layer) {
    graph_.graph().inputs.push_back(id);
    Ints sizes = declared_sizes(layer);
    std::ranges::replace(sizes, 0, -1);
    Value& value = graph_.value(id);
    if (!value.shape && !sizes.empty()) value.shape = shape_of(sizes);
  }

  static void make_constant(Value& value, const LayerWeights& weights) {
    value.constant = true;
    if (!weights.empty()) set_tensor(value, weights.front().tensor);
  }

  // Such a convolution hands int8 to the next one.
  static void mark_requantized(const Node& node, Value& output) {
    const std::optional<double> scale = find(node.attributes, "output_scale").as_float();
    if (!scale) return;
    output.quantization =
        std::make_shared<const Quantization>(Quantization{.scale = {reciprocal(*scale)}});
  }

  // Names can repeat, and a binary graph has none.
  std::string unique_name(const Node& node, size_t index) {
    const auto number = static_cast<uint32_t>(index);
    if (node.name.empty()) return cat(node.type, "_", index);
    return layer_names_.insert(node.name, number) == number ? node.name
                                                            : cat(node.name, "_", index);
  }

  // As an operand, BinaryOp's number is like any other format's.
  ValueId add_scalar(const Node& node, size_t index) {
    const auto number = static_cast<float>(node.attribute("b").as_float().value_or(0));
    const auto bytes = std::bit_cast<std::array<uint8_t, sizeof number>>(number);
    return graph_.add_constant(
        unique_name(node, index) + ".b",
        seal({.type = ElementType::kFloat32, .bytes = Range(Bytes(bytes.begin(), bytes.end()))}));
  }

  std::vector<NamedOperand> add_weights(Node& node, const LayerWeights& weights, size_t index) {
    std::vector<NamedOperand> operands;
    const std::string prefix = weights.empty() ? "" : unique_name(node, index);
    for (const Weight& weight : weights) {
      const Array& array = weight.array;
      if (array.use == Use::kOperand) {
        operands.push_back(
            {array.name, graph_.add_constant(cat(prefix, ".", array.name), weight.tensor)});
      } else if (weight.tensor->unavailable.empty() && !apply_scales(weight, operands)) {
        add(node.attributes, array.name, setting_of(weight.tensor));
      }
    }
    return operands;
  }

  // Weights that are stored as floats have scales too, with which ncnn quantises them as it loads.
  bool apply_scales(const Weight& scales, const std::vector<NamedOperand>& operands) {
    if (scales.array.use != Use::kWeightScales) return false;
    const auto scaled = std::ranges::find(operands, scales.array.scaled, &NamedOperand::name);
    Value& value = graph_.value(scaled->value);
    if (!is_integer(value.type)) return false;
    value.quantization = quantization_from(scales, value.tensor->dims);
    return true;
  }

  ModelBuilder& model_;
  GraphBuilder& graph_;
  std::vector<Blob> blobs_;  // By value.
  NameIndex layer_names_;
};

}  // namespace

void build_graph(std::vector<Layer> layers, const std::vector<LayerWeights>& weights,
                 ModelBuilder& model) {
  Wiring wiring(model);
  for (size_t index = 0; index < layers.size(); ++index) {
    wiring.add_layer(std::move(layers[index]), weights[index], index);
  }
  wiring.finish();
}

}  // namespace netloupe::ncnn
