// The field numbers here are read off real files; no definition is public.
#include <utility>

#include "formats/om/pico_layers.h"
#include "formats/proto/message.h"

namespace netloupe::om::pico {
namespace {

using proto::Field;
using proto::Message;

constexpr uint32_t kName = 1;  // Of a graph, a layer or a tensor.
enum ModelField : uint8_t { kMainGraphName = 3, kGraphs = 4 };
enum GraphField : uint8_t { kLayers = 4, kTensors = 5 };
enum TensorField : uint8_t { kTensorDims = 7 };
enum LayerField : uint16_t {
  kType = 2,
  kInputs = 4,
  kOutputs = 5,
  kInnerGraphName = 40,
  kPublicName = 70,
  kConvolution = 300,
};
enum ConvolutionField : uint8_t {
  kPads = 10,
  kFirstStep = 11,
  kSecondStep = 12,
  kKernel = 13,
  kWeights = 40,
  kBias = 41,
};
enum BlobField : uint8_t { kBlobShape = 3, kBlobBytes = 4, kBlobDims = 1 };

// How wide its elements are follows from its size, but what they mean is not known.
ValueId add_blob(GraphBuilder& graph, std::string name, const Message& blob, Ints dims) {
  const Range bytes = blob[kBlobBytes].bytes();
  const uint64_t count = element_count(dims).value_or(0);
  const ValueId id =
      graph.add_constant(std::move(name), seal({.dims = std::move(dims), .bytes = bytes}));
  if (count > 0 && bytes.size() % count == 0) {
    graph.value(id).type_label = cat(8 * bytes.size() / count, "-bit");
  }
  return id;
}

void read_convolution(const Message& parameters, GraphBuilder& graph, Node& node,
                      std::vector<ValueId>& inputs, const std::vector<ValueId>& outputs) {
  add(node.attributes, "kernel", parameters.integers(kKernel));
  add(node.attributes, "pads", parameters.integers(kPads));
  // One is the strides and the other the dilations, but no file has shown which.
  const Ints first = parameters.integers(kFirstStep);
  const Ints second = parameters.integers(kSecondStep);
  if (first == second) {
    add(node.attributes, "strides", first);
    add(node.attributes, "dilations", first);
  } else {
    add(node.attributes, "strides and dilations, in either order", List{first, second});
  }

  const Message weights = parameters[kWeights];
  if (!weights) return;
  inputs.push_back(add_blob(graph, cat(node.name, ".weights"), weights,
                            weights[kBlobShape].integers(kBlobDims)));
  const Message bias = parameters[kBias];
  if (!bias || outputs.empty()) return;
  const Shape shape = graph.value(outputs[0]).shape.value_or(Shape());
  if (shape.size() > 1)
    inputs.push_back(add_blob(graph, cat(node.name, ".bias"), bias, {shape[1].size}));
}

class TrailerReader {
 public:
  TrailerReader(const OperatorTable& operators, ModelBuilder& model)
      : operators_(operators), model_(model) {}

  void read(const Message& root, const Ends& ends) {
    for (const Field& graph : root.each(kGraphs)) {
      limits::kGraphs.check(graphs_.size());
      names_.insert(graph[kName].text(), static_cast<uint32_t>(graphs_.size()));
      graphs_.push_back(graph);
    }
    if (graphs_.empty()) return;
    const uint32_t main = names_.find(root[kMainGraphName].text());
    read_graph(main == kNone ? 0 : main, ends, nullptr, {});
    for (uint32_t index = 0; index < graphs_.size(); ++index) {
      if (graphs_[index]) read_graph(index, {}, nullptr, {});
    }
  }

 private:
  // An inner graph's layers give the inputs of the layer that owns it by their outer positions.
  GraphId read_graph(uint32_t index, const Ends& ends, GraphBuilder* outer,
                     const std::vector<ValueId>& outer_inputs) {
    const Message message = std::exchange(graphs_[index], {});
    const GraphKind kind = model_.graph_count() == 0 ? GraphKind::kMain : GraphKind::kSubgraph;
    GraphBuilder& graph = model_.add_graph(message[kName].text(), kind);
    for (const Field& tensor : message.each(kTensors)) {
      Value value;
      value.name = tensor[kName].text();
      if (tensor[kTensorDims]) value.shape = shape_of(tensor.integers(kTensorDims));
      graph.add_value(std::move(value));
    }
    Scope scope{
        .graph = graph, .tensor_count = graph.graph().values.size(), .is_inner = outer != nullptr};
    for (const ValueId id : outer_inputs) {
      graph.graph().inputs.push_back(
          scope.outer_inputs.insert(cat(id), graph.add_value(outer->value(id))));
    }

    LayerAdder adder(graph, operators_, ends);
    size_t position = 0;
    for (const Field& layer : message.each(kLayers)) {
      within([&] { read_layer(layer, scope, adder); }, "layer ", position++);
    }
    if (outer && !graph.graph().nodes.empty())
      graph.graph().outputs = graph.graph().nodes.back().results();
    return graph.id();
  }

  struct Scope {
    GraphBuilder& graph;
    size_t tensor_count;
    bool is_inner;
    NameIndex outer_inputs;  // By their positions in the outer graph.
  };

  void read_layer(const Message& layer, Scope& scope, LayerAdder& adder) {
    Node node;
    node.name = layer[kName].text();
    node.type = layer[kType].text();
    std::vector<ValueId> inputs;
    std::vector<ValueId> outputs;
    for (const int64_t position : layer.integers(kInputs)) {
      const ValueId outer = scope.outer_inputs.find(cat(position));
      inputs.push_back(outer != kNone
                           ? outer
                           : checked_index(position, scope.tensor_count, "an input", "tensors"));
    }
    for (const int64_t position : layer.integers(kOutputs)) {
      outputs.push_back(checked_index(position, scope.tensor_count, "an output", "tensors"));
    }

    const Field inner_name = layer[kInnerGraphName];
    const uint32_t inner = inner_name.size() > 0 ? names_.find(inner_name.text()) : kNone;
    if (inner != kNone && graphs_[inner] && !scope.is_inner) {
      node.subgraphs.push_back({"graph", read_graph(inner, {}, &scope.graph, inputs)});
    }
    if (const Message parameters = layer[kConvolution]) {
      read_convolution(parameters, scope.graph, node, inputs, outputs);
    }
    adder.add(std::move(node), std::move(inputs), std::move(outputs), layer[kPublicName].text());
  }

  const OperatorTable& operators_;
  ModelBuilder& model_;
  NameIndex names_;
  std::vector<Message> graphs_;  // Each is emptied when it is read.
};

}  // namespace

void read_trailer(const Range& trailer, const OperatorTable& operators, const Ends& ends,
                  ModelBuilder& model) {
  proto::File file(trailer);
  TrailerReader(operators, model).read(file.root(), ends);
}

}  // namespace netloupe::om::pico
