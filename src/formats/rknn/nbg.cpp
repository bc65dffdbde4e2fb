#include "formats/rknn/nbg.h"

#include <algorithm>
#include <array>

#include "formats/rknn/json_values.h"
#include "formats/rknn/operators.h"

namespace netloupe::rknn {
namespace {

// The versions that changed a record.
constexpr uint32_t kWithFeatures = 0x10003;
constexpr uint32_t kWithEndNames = 0x10004;
constexpr uint32_t kWithUids = 0x10008;
constexpr uint32_t kWithSixDimensions = 0x1000B;

constexpr uint64_t kNameBytes = 64;

// Positions in the directory.
enum Section : uint8_t { kInputs, kOutputs, kLayers, kOperations, kLoadIndex, kLoadData };

struct Header {
  uint32_t version;
  uint32_t hardware;
  std::string name;
  std::array<uint32_t, 4> counts;  // By Section.
  uint32_t pool_bytes;
  uint64_t directory;
};

// Records grow from version to version, so their size is the table's over their count.
struct Table {
  Range bytes;
  uint32_t count = 0;

  Cursor record(uint32_t index) const {
    const uint64_t stride = bytes.size() / count;
    return Cursor(bytes.slice(index * stride, stride, "a record"));
  }
};

Header read_header(const Range& file) {
  Cursor cursor(file);
  Header header{};
  cursor.take(kNbgMagic.size(), "the NBG header");
  header.version = cursor.read<uint32_t>("the NBG version");
  header.hardware = cursor.read<uint32_t>("the hardware id");
  header.name = cursor.padded_text(kNameBytes, "the network's name");
  for (const Section section : {kLayers, kOperations, kInputs, kOutputs}) {
    header.counts[section] = cursor.read<uint32_t>("a count in the NBG header");
  }
  if (header.version >= kWithFeatures) cursor.take(256, "the list of hardware features");
  header.pool_bytes = cursor.read<uint32_t>("the size of the memory pool");
  header.directory = cursor.position() + (header.version >= kWithUids ? 24 : 16);
  return header;
}

struct Extent {
  uint32_t offset;
  uint32_t size;
};

Extent extent(const Range& file, const Header& header, uint32_t section) {
  return file.load<Extent>(header.directory + sizeof(Extent) * section, "the NBG directory");
}

Table table(const Range& file, const Header& header, Section section, std::string_view what) {
  constexpr uint32_t kSmallestRecord = 24;
  const auto [offset, size] = extent(file, header, section);
  const uint32_t count = header.counts[section];
  if (count > size / kSmallestRecord) {
    fail(what, " has ", size, " bytes, which is too few for its ", count, " records");
  }
  return {file.slice(offset, size, what), count};
}

Value read_end(Cursor record, uint32_t version) {
  using enum ElementType;
  constexpr std::array kTypes{kFloat32,  kFloat16, kUint8,  kInt8,  kUint16, kInt16,  kInt8,
                              kBfloat16, kInt32,   kUint32, kInt64, kUint64, kFloat64};
  constexpr uint32_t kFixedPoint = 1;
  constexpr uint32_t kAffine = 2;

  Value value;
  const auto rank = record.read<uint32_t>("the rank");
  Ints sizes(version >= kWithSixDimensions ? 6 : 4);
  if (rank > sizes.size()) fail("its rank is ", rank, ", but at most ", sizes.size(), " fit");
  for (int64_t& size : sizes) size = record.read<uint32_t>("a dimension");
  sizes.resize(rank);
  std::ranges::reverse(sizes);
  value.shape = shape_of(sizes);

  const auto type = record.read<uint32_t>("the element type");
  if (type < kTypes.size()) {
    value.type = kTypes[type];
  } else {
    value.type_label = cat("type ", type);
  }
  record.take(4, "the kind of object");
  const auto scheme = record.read<uint32_t>("the quantization");
  const auto fraction_bits = record.read<int32_t>("the fraction bits");
  const auto scale = record.read<float>("the scale");
  const auto zero_point = record.read<int32_t>("the zero point");
  if (scheme == kFixedPoint) value.quantization = fixed_point(fraction_bits);
  if (scheme == kAffine) value.quantization = affine(scale, zero_point);
  if (version >= kWithEndNames) value.name = record.padded_text(kNameBytes, "the name");
  return value;
}

std::vector<ValueId> read_ends(const Table& ends, uint32_t version, std::string_view side,
                               GraphBuilder& graph) {
  std::vector<ValueId> ids;
  for (uint32_t index = 0; index < ends.count; ++index) {
    Value value = within([&] { return read_end(ends.record(index), version); }, side, " ", index);
    if (value.name.empty()) value.name = cat(side, " ", index);
    if (!value.type_label.empty()) {
      graph.model().warn(cat("Element ", value.type_label, " is not known."));
    }
    ids.push_back(graph.add_value(std::move(value)));
  }
  return ids;
}

std::string_view chip_name(uint32_t hardware) {
  switch (hardware) {
    case 0x15: return "STM32MP2";
    case 0x82: return "RK1808";
    case 0x88: return "A311D";
    case 0xAD: return "Ameba Pro2";
    case 0xB5: return "RV1109, RV1126";
    default: return "";
  }
}

void read_properties(const Range& file, const Header& header, ModelBuilder& model) {
  if (find(model.model().properties, "chip").is_null()) {
    model.set_property("chip", chip_name(header.hardware));
  }
  model.set_property("hardware id", hex(header.hardware));
  model.set_property("NBG version", hex(header.version));
  model.set_property("memory pool", byte_size_text(header.pool_bytes));
  const auto [offset, size] = extent(file, header, kLoadData);
  if (size > 0) model.set_property("compiled weights and commands", byte_size_text(size));
  if (!file.holds(offset, size)) {
    model.warn("The compiled weights are incomplete. The file may be cut short.");
  }
}

// By engine number; the first stands for any number that is not known.
constexpr std::array<std::string_view, 4> kEngines{"unknown engine", "Shader", "NN", "TP"};
using OperationCounts = std::array<uint32_t, kEngines.size()>;

struct Schedule {
  std::vector<OperationCounts> operations;  // Per layer.
  std::vector<uint32_t> order;              // The layers, by their first operation.
};

Schedule read_schedule(const Table& operations, uint32_t layer_count) {
  Schedule schedule{std::vector<OperationCounts>(layer_count)};
  std::vector<uint32_t> busy_layers;
  const auto is_idle = [&](uint32_t layer) {
    return schedule.operations[layer] == OperationCounts{};
  };
  for (uint32_t index = 0; index < operations.count; ++index) {
    Cursor record = operations.record(index);
    const auto engine = record.read<uint32_t>("an operation's engine");
    record.take(4, "an operation's index");
    const auto layer = record.read<uint32_t>("an operation's layer");
    if (layer >= layer_count) continue;  // The marks for the start and the end.
    if (is_idle(layer)) busy_layers.push_back(layer);
    ++schedule.operations[layer][engine < kEngines.size() ? engine : 0];
  }

  // A layer without operations stays behind the one that precedes it in the table.
  const auto append_idle_from = [&](uint32_t layer) {
    for (; layer < layer_count && is_idle(layer); ++layer) schedule.order.push_back(layer);
  };
  append_idle_from(0);
  for (const uint32_t layer : busy_layers) {
    schedule.order.push_back(layer);
    append_idle_from(layer + 1);
  }
  return schedule;
}

Node read_layer(Cursor record, uint32_t version, const OperationCounts& operations) {
  Node node;
  node.type = record.padded_text(kNameBytes, "the type");
  node.name = cat("layer ", record.read<uint32_t>("the id"));
  record.take(4, "the count of operations");
  const int32_t uid = version >= kWithUids ? record.read<int32_t>("the uid") : -1;
  if (uid >= 0) add(node.attributes, "uid", uid);

  std::vector<std::string> engines;
  for (size_t engine = 0; engine < kEngines.size(); ++engine) {
    if (operations[engine] == 0) continue;
    engines.emplace_back(kEngines[engine]);
    add(node.attributes, cat(kEngines[engine], " operations"), operations[engine]);
  }
  node.device = join(engines, "+");
  return node;
}

}  // namespace

void read_nbg_layers(const Range& file, const OperatorTable& operators, GraphBuilder& graph) {
  const Header header = read_header(file);
  const Table layers = table(file, header, kLayers, "the table of layers");
  limits::kNodes.check(layers.count);
  const Schedule schedule =
      read_schedule(table(file, header, kOperations, "the table of operations"), layers.count);

  ModelBuilder& model = graph.model();
  graph.graph().order_only = true;
  model.warn(
      layers.count == 0
          ? "This compiled graph (NBG) lists no layers, only its inputs and outputs."
          : "This compiled graph (NBG) stores no edges, so its layers are shown in execution "
            "order. Their parameters and weights are in a form that only the NPU reads.");
  read_properties(file, header, model);
  for (const uint32_t index : schedule.order) {
    Node node = within(
        [&] {
          return read_layer(layers.record(index), header.version, schedule.operations[index]);
        },
        "layer ", index);
    identify_nbg_layer(node, operators, model);
    graph.add_node(std::move(node));
  }
}

void read_nbg(const Range& file, const OperatorTable& operators, ModelBuilder& model) {
  const Header header = read_header(file);
  model.model().title = "VeriSilicon NBG";
  GraphBuilder& graph = model.add_graph(header.name == "dummy_network_name" ? "" : header.name);
  const Table inputs = table(file, header, kInputs, "the table of inputs");
  const Table outputs = table(file, header, kOutputs, "the table of outputs");
  graph.graph().inputs = read_ends(inputs, header.version, "input", graph);
  graph.graph().outputs = read_ends(outputs, header.version, "output", graph);
  read_nbg_layers(file, operators, graph);
}

}  // namespace netloupe::rknn
