// Rockchip's RKNN, and the VeriSilicon NBG that its first toolkit compiles to. Neither has a public
// specification; docs/formats/rknn.md says what is known. This file tells the variants apart.
#include "formats/rknn/rknn.h"

#include "formats/rknn/json_graph.h"
#include "formats/rknn/lower.h"
#include "formats/rknn/nbg.h"
#include "formats/rknn/rknn3.h"
#include "formats/rknn/toolkit2.h"
#include "formats/rknn/usage.h"
#include "json/parse.h"

namespace netloupe::rknn {
namespace {

constexpr std::string_view kContainerMagic = "RKNN";
constexpr std::string_view kEncryptedMagic = "CYPTRKNN";
constexpr std::string_view kRknn3Magic = "RKNX";

// The data of an RV1103 or RV1106 container starts with these.
struct CompactSizes {
  uint32_t graph;
  uint32_t tasks;
  uint32_t task_count;
  uint32_t commands;
  uint32_t arena;
  uint32_t weights;
};

// The keys come in any order, so any that only this format has will do.
bool is_json_graph(const Range& file) {
  const std::string start(trim(without_byte_order_mark(file.head(64))));
  if (!start.empty() && !start.starts_with('{')) return false;
  const std::string head = file.head(size_t{1} << 16);
  return trim(without_byte_order_mark(head)).starts_with('{') &&
         (head.contains("\"network_platform\"") || head.contains("\"left_tensor_id\"") ||
          head.contains("\"VSI_NN_OP_"));
}

bool recognize(const Range& file) {
  for (const std::string_view magic : {kContainerMagic, kEncryptedMagic, kRknn3Magic, kNbgMagic}) {
    if (file.has_bytes_at(0, magic)) return true;
  }
  return is_flatbuffer(file) || is_json_graph(file);
}

// False if the graph is in neither of the known encodings.
bool read_compact(const Range& data, const OperatorTable& operators, ModelBuilder& model) {
  constexpr uint64_t kHeaderBytes = 64;
  const auto sizes = data.load<CompactSizes>(0, "the sizes of the sections");
  const uint64_t weights_start = kHeaderBytes + sizes.tasks + sizes.commands;
  const uint64_t graph_start = weights_start + sizes.weights;
  // "{" and a quote or white space, in base64.
  if (data.has_bytes_at(kHeaderBytes, "ey") || data.has_bytes_at(kHeaderBytes, "ew")) {
    read_compact_json(data.slice(kHeaderBytes, sizes.graph, "the graph"), operators, model);
  } else if (data.holds(graph_start, sizes.graph) &&
             is_flatbuffer(data.from(graph_start, "the graph"))) {
    read_compact_flatbuffer(
        data.slice(graph_start, sizes.graph, "the graph"),
        data.slice(weights_start, sizes.weights, "the weights"),
        {data.slice(kHeaderBytes, sizes.tasks, "the tasks"),
         data.slice(kHeaderBytes + sizes.tasks, sizes.commands, "the commands")},
        operators, model);
  } else {
    return false;
  }
  model.set_property("weight memory", byte_size_text(sizes.weights));
  model.set_property("activation memory", byte_size_text(sizes.arena));
  model.set_property("NPU tasks", sizes.task_count);
  return true;
}

Range take_sized(Cursor& cursor, std::string_view what) {
  return cursor.take(cursor.read<uint64_t>(cat("the size of ", what)), what);
}

Datum take_json(Cursor& cursor, std::string_view what) {
  const std::string text = take_sized(cursor, what).read_text();
  return within([&] { return parse_json(text); }, what);
}

// Toolkit 1 appends a list of the user's own operators, and then their code.
void read_custom_operators(Cursor& cursor, ModelBuilder& model) {
  try {
    const Datum customs = take_json(cursor, "the list of custom operators");
    List names;
    for (const Datum& custom : customs.items()) names.push_back(custom["name"]);
    model.set_property("custom operators", std::move(names));
    model.set_property("custom operators' code",
                       byte_size_text(take_sized(cursor, "their code").size()));
  } catch (const Error& error) {
    model.warn(cat("What follows the graph can't be read: ", error.what(), "."));
  }
}

// The version doesn't tell the toolkits apart, so the data has to.
void read_container(const Input& input, ModelBuilder& model) {
  constexpr uint64_t kCompactFamily = 0x10;
  Cursor cursor(input.bytes);
  cursor.take(8, "the header");
  const auto version = cursor.read<uint64_t>("the container's version");
  const auto data_size = cursor.read<uint64_t>("the size of the model's data");
  if ((version & 0xFF) > 1 && data_size > 0) cursor.take(40, "the header");
  const Range data = cursor.take(data_size, "the model's data");

  const bool is_full = is_flatbuffer(data);
  if (is_full) read_flatbuffer(data, input.operators, model);
  if (is_full || (version >> 8 == kCompactFamily && read_compact(data, input.operators, model))) {
    // The JSON only repeats the inputs and outputs.
    if (cursor.remaining() < 8 || cursor.read<uint64_t>("its size") > cursor.remaining()) {
      model.warn("The file is cut short after the graph, and would not load on a device.");
    }
  } else if (const Datum json = take_json(cursor, "the JSON graph");
             is_wrapper(json) && data.has_bytes_at(0, kNbgMagic)) {
    read_nbg_layers(data, input.operators, read_json_ends(json, model));
    model.model().title += ", precompiled";
  } else {
    read_json_graph(json, data, input.operators, model);
    if (is_wrapper(json)) {
      model.warn(
          "The layers are compiled to a form that netloupe can't read, and show as one node.");
    }
    if (!cursor.at_end()) read_custom_operators(cursor, model);
  }
  model.set_property("container version", version > 0xFF ? hex(version) : cat(version));
}

void read_bare_json(const Input& input, ModelBuilder& model) {
  const Datum json = parse_json(input.bytes.read_text());
  read_json_graph(json, std::nullopt, input.operators, model);
  model.model().title += ", JSON graph";
  if (is_wrapper(json)) {
    model.warn("This JSON only wraps a compiled graph. Open the .rknn file to see the layers.");
  }
}

void read(const Input& input, ModelBuilder& model) {
  const Range& file = input.bytes;
  if (file.has_bytes_at(0, kEncryptedMagic)) {
    fail("this RKNN model is encrypted. Open the file that it was encrypted from");
  }
  if (file.has_bytes_at(0, kRknn3Magic)) {
    read_rknn3(file, model);
  } else if (file.has_bytes_at(0, kContainerMagic)) {
    read_container(input, model);
  } else if (file.has_bytes_at(0, kNbgMagic)) {
    read_nbg(file, input.operators, model);
  } else if (is_flatbuffer(file)) {
    read_flatbuffer(file, input.operators, model);
  } else {
    read_bare_json(input, model);
  }
  for (GraphId id = 0; id < model.graph_count(); ++id) describe_inputs(model.graph(id).graph());
}

// Rockchip documents its operators in one list per toolkit, not on a page each.
std::string documentation(const Node& node) {
  if (node.type.starts_with("VSI_NN_OP_")) {
    return "https://github.com/rockchip-linux/rknn-toolkit/tree/master/doc";
  }
  // The layers of an NBG have no ports, and no public documentation.
  return node.outputs.empty() ? "" : "https://github.com/airockchip/rknn-toolkit2/tree/master/doc";
}

}  // namespace

const Format kFormat{.name = "rknn",
                     .recognize = recognize,
                     .read = read,
                     .documentation = documentation,
                     .lower = lower};

}  // namespace netloupe::rknn
