#include "formats/lite/lite.h"

#include <utility>

#include "formats/lite/layouts.h"
#include "formats/lite/memory_plan.h"
#include "formats/lite/metadata.h"
#include "formats/lite/operators.h"
#include "formats/lite/tensors.h"
#include "formats/lite/weights.h"

namespace netloupe::lite {
namespace {

using flat::each;
using flat::text;
using TensorMaps = flatbuffers::Vector<flatbuffers::Offset<schema::TensorMap>>;

std::vector<ValueId> read_ends(const File& file, flat::Scalars indexes, const GraphBuilder& graph,
                               std::string_view what) {
  std::vector<ValueId> values;
  for (const int64_t index : file.image.ints(indexes)) {
    if (index != kOmitted) values.push_back(graph.checked(index, what));
  }
  return values;
}

// A constant without elements, such as the new shape of a scalar, has no bytes to show what it is.
void mark_empty_constants(Graph& graph) {
  Bytes is_computed(graph.values.size());
  for (const ValueId input : graph.inputs) is_computed[input] = 1;
  for (const Node& node : graph.nodes) {
    for (const Port& port : node.outputs) {
      for (const ValueId output : port.values) is_computed[output] = 1;
    }
  }
  for (size_t id = 0; id < graph.values.size(); ++id) {
    Value& value = graph.values[id];
    if (is_computed[id] || value.constant || !value.shape) continue;
    if (element_count(*value.shape) != 0) continue;
    const std::optional<Ints> sizes = sizes_of(*value.shape);
    if (sizes) set_tensor(value, seal({.type = value.type, .dims = *sizes}));
  }
}

void read_subgraph(const File& file, const OperatorReader& operators,
                   const schema::SubGraph& stored, GraphBuilder& graph) {
  read_tensors(file, stored, graph);
  graph.graph().inputs = read_ends(file, stored.inputs(), graph, "an input");
  graph.graph().outputs = read_ends(file, stored.outputs(), graph, "an output");
  for (const schema::Operator* op : each(stored.operators())) operators.read(*op, graph);
  mark_empty_constants(graph.graph());
  reinterpret_weights(graph.graph());
  mark_layouts(graph.graph());
}

std::vector<Port> read_signature_ports(const TensorMaps* maps, const GraphBuilder& graph) {
  std::vector<Port> ports;
  for (const schema::TensorMap* map : each(maps)) {
    ports.push_back(
        {std::string(text(map->name())), {graph.checked(map->tensor_index(), "a tensor's index")}});
  }
  return ports;
}

void read_signature(const schema::SignatureDef& stored, ModelBuilder& model) {
  GraphBuilder& graph = model.graph(
      checked_index(stored.subgraph_index(), model.graph_count(), "its subgraph", "subgraphs"));
  const std::string_view name = text(stored.signature_key());
  graph.graph().kind = GraphKind::kMain;
  if (graph.graph().name.empty()) graph.graph().name = name;
  model.budget().spend((each(stored.inputs()).size() + each(stored.outputs()).size() + 1) *
                       uint64_t{sizeof(Signature)});
  model.model().signatures.push_back({std::string(name), graph.id(),
                                      read_signature_ports(stored.inputs(), graph),
                                      read_signature_ports(stored.outputs(), graph)});
}

}  // namespace

flat::Image open_image(const Input& input, ModelBuilder& model) {
  return {input.bytes, flat::Schema("lite.bfbs"), model.budget()};
}

void read(const File& file) {
  ModelBuilder& model = file.model;
  model.set_property("version", file.root().version());
  model.set_property("description", text(file.root().description()));

  const OperatorReader operators(file);
  for (const schema::SubGraph* stored : each(file.root().subgraphs())) {
    const GraphKind kind = model.graph_count() == 0 ? GraphKind::kMain : GraphKind::kSubgraph;
    GraphBuilder& graph = model.add_graph(std::string(text(stored->name())), kind);
    within([&] { read_subgraph(file, operators, *stored, graph); }, "subgraph ", graph.id());
  }
  for (const schema::SignatureDef* stored : each(file.root().signature_defs())) {
    within([&] { read_signature(*stored, model); }, "signature ",
           in_quotes(text(stored->signature_key())));
  }
  for (GraphId id = 0; id < model.graph_count(); ++id) {
    std::string& name = model.graph(id).graph().name;
    if (name.empty()) name = id == 0 ? "main" : cat("subgraph ", id);
  }
  if (model.graph_count() == 0) {
    model.warn("The file has no subgraphs.");
  } else if (model.graph(0).graph().nodes.empty()) {
    model.warn("The main subgraph has tensors only, and no operators.");
  }
  read_metadata(file);
  read_memory_plan(model);
}

void locate(Tensor& data, const Range& file, uint64_t offset, uint64_t size, ModelBuilder& model) {
  if (file.holds(offset, size)) {
    data.bytes = file.slice(offset, size, "a buffer");
    return;
  }
  data.unavailable = "its bytes lie past the end of the file, which may be cut short";
  data.stored_size = size;
  model.warn("Some data lies past the end of its file, which may be cut short.");
}

std::string documentation(const Node& node) {
  const std::string name = lowercase(node.schema->name);
  constexpr std::string_view kStableHlo = "stablehlo_";
  if (name.starts_with(kStableHlo)) {
    return cat("https://openxla.org/stablehlo/spec#", name.substr(kStableHlo.size()));
  }
  if (!node.schema->number) return "";
  // The page's anchors join an operator's two names, of which the second can't be derived. A text
  // fragment finds the first.
  return cat("https://www.tensorflow.org/mlir/tfl_ops#:~:text=tfl.", name, "%20(");
}

}  // namespace netloupe::lite
