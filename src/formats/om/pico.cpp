#include "formats/om/pico.h"

#include <utility>

#include "formats/om/pico_layers.h"
#include "formats/om/pico_records.h"

namespace netloupe::om::pico {
namespace {

struct Header {
  uint32_t tag;
  uint32_t code_size_again;
  uint32_t file_size;
  uint32_t code_size;
  uint32_t code_offset;
  uint32_t scratch_size;
  uint32_t trailer_offset;
  uint32_t trailer_size;
};

Value read_end(const Range& records, RecordId name, RecordId shape, Budget& budget) {
  Value value;
  value.name = find_record(records, name).text();
  if (const Ints dims = find_record(records, shape).dims(); !dims.empty())
    value.shape = shape_of(dims);
  budget.spend(sizeof value);
  return value;
}

void read_segment(const Range& records, Ends& ends, Budget& budget) {
  for (Cursor cursor(records); !cursor.at_end();) {
    const Record record = read_record(cursor);
    if (record.id == kInput)
      ends.inputs.push_back(read_end(record.bytes, kInputName, kInputShape, budget));
    if (record.id == kOutput) {
      ends.outputs.push_back(read_end(record.bytes, kOutputName, kOutputShape, budget));
    }
  }
}

void read_layer(const Range& records, GraphBuilder& graph, LayerAdder& adder) {
  Node node;
  node.name = find_record(records, kLayerName).text();
  node.type = find_record(records, kLayerType).text();
  const uint32_t index = find_record(records, kLayerOutputIndex).number;
  const ValueId output = graph.named(cat(node.name, ":", index));
  if (const Ints dims = find_record(records, kLayerShape).dims(); !dims.empty()) {
    graph.value(output).shape = shape_of(dims);
  }
  // A layer repeats for each further output.
  std::vector<Node>& nodes = graph.graph().nodes;
  if (index > 0 && !nodes.empty() && nodes.back().name == node.name) {
    nodes.back().outputs.push_back({cat("output ", index), {output}});
    return;
  }

  std::vector<ValueId> inputs;
  const std::string edges = find_record(records, kLayerInputs).text();
  for (const std::string_view edge : split(edges, ",")) {
    if (edge.contains(':')) inputs.push_back(graph.named(edge));
  }
  const std::string merged = find_record(records, kLayerMergedNames).text();
  for (const std::string_view name : split(merged, ",\"")) {
    if (!name.empty() && merged != node.name) node.source_layers.emplace_back(name);
  }
  adder.add(std::move(node), std::move(inputs), {output});
}

void add_ends_alone(Ends ends, GraphBuilder& graph) {
  for (Value& input : ends.inputs)
    graph.graph().inputs.push_back(graph.add_value(std::move(input)));
  for (Value& output : ends.outputs)
    graph.graph().outputs.push_back(graph.add_value(std::move(output)));
  graph.model().warn(
      "This PICO file holds machine code but no description of its layers, so only its inputs and "
      "outputs are shown.");
}

}  // namespace

void read(const Input& input, ModelBuilder& model) {
  model.model().title = "OM (HiSilicon PICO)";
  const Range& file = input.bytes;
  const auto header = file.load<Header>(0, "the header");
  const uint64_t start = uint64_t{header.code_offset} + header.code_size;
  const uint64_t end = header.trailer_offset > 0 ? header.trailer_offset : header.file_size;
  if (end < start) fail("the records start at byte ", hex(start), ", but end at ", hex(end));

  Ends ends;
  size_t segments = 0;
  std::vector<Range> layers;
  for (Cursor cursor(file.slice(start, end - start, "the list of records")); !cursor.at_end();) {
    const Record record = read_record(cursor);
    model.budget().spend(sizeof record);
    switch (record.id) {
      case kToolVersion: model.set_property("producer", record.text()); break;
      case kModelName: model.set_property("name", record.text()); break;
      case kBatch: model.set_property("batch", record.number); break;
      case kScratchSize: model.set_property("scratch buffer", byte_size_text(record.number)); break;
      case kLayer: layers.push_back(record.bytes); break;
      case kSegment:
        read_segment(record.bytes, ends, model.budget());
        ++segments;
        break;
      default: break;
    }
  }
  model.set_property("code and weights", byte_size_text(header.code_size));
  if (segments > 1) model.set_property("segments", segments);

  // With several segments, some of their ends lie inside the network.
  const Ends outer_ends = segments == 1 ? ends : Ends();
  if (file.holds(end, header.trailer_size)) {
    const Range trailer = file.slice(end, header.trailer_size, "the network");
    within([&] { read_trailer(trailer, input.operators, outer_ends, model); }, "the network");
  } else {
    model.warn("The file is cut short in the description of its network.");
  }
  if (model.graph_count() > 0) return;

  GraphBuilder& graph = model.add_graph("main");
  LayerAdder adder(graph, input.operators, outer_ends);
  for (const Range& layer : layers) read_layer(layer, graph, adder);
  if (layers.empty()) add_ends_alone(std::move(ends), graph);
}

}  // namespace netloupe::om::pico
