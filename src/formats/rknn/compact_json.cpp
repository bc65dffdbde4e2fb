// The graph that toolkit 1.4 writes for the RV1103 and RV1106. It has no attributes, and doesn't
// say where its constants lie.
#include "formats/rknn/compiled_graph.h"
#include "formats/rknn/encodings.h"
#include "formats/rknn/json_values.h"
#include "formats/rknn/toolkit2.h"
#include "json/parse.h"

namespace netloupe::rknn {
namespace {

Layout layout_named(std::string_view name) {
  if (name == "NHWC") return Layout::kNhwc;
  if (name == "NCHW") return Layout::kNchw;
  if (name == "NC1HWC2") return Layout::kNc1hwc2;
  return name == "O1I1HWI2O2" ? Layout::kBlocked : Layout::kPlain;
}

StoredTensor read_tensor(const Datum& record) {
  StoredTensor tensor{.name = std::string(record["name"].as_text()),
                      .type = element_type_named(record["dtype"].as_text()),
                      .layout = layout_named(record["layout"].as_text()),
                      .shape = record["orig_shape"].as_ints(),
                      .stored_shape = record["shape"].as_ints()};
  const std::string_view category = record["category"].as_text();
  if (category == "WEIGHT" || category == "COEFF" || category == "LUT") {
    // Their scale is always 1, whatever the true one.
    tensor.purpose = Purpose::kConstant;
  } else {
    tensor.scale = record["quantinfo"]["scale"].as_floats();
    tensor.zero_point = record["quantinfo"]["zp"].as_floats();
  }
  return tensor;
}

void read_node(const Datum& record, CompiledGraph& graph) {
  Node node;
  node.name = record["name"].as_text();
  node.type = record["type"].as_text();
  node.device = record["target"].as_text();
  if (const Datum& tasks = record["taskinfo"]["task_number"]; !tasks.is_null()) {
    add(node.attributes, "NPU tasks", tasks, Role::kDetail);
  }
  graph.add_node(std::move(node), record["inputs"].as_ints(), record["outputs"].as_ints());
}

}  // namespace

void read_compact_json(const Range& base64, const OperatorTable& operators, ModelBuilder& model) {
  const Datum root = parse_json(decode_base64(base64.read_text()));
  const Compilation compilation{root["toolkit_version"].as_text(),
                                root["target_platform"].as_text(), root["target"].as_text(),
                                root["framework_name"].as_text(), root["description"].as_text()};
  const Datum source_ends = read_compilation(compilation, model);
  model.set_property("custom string", root["custom_string"]);

  CompiledGraph graph("", compilation, operators, model);
  for (const Datum& tensor : root["subgraph_tensors"].items())
    graph.add_tensor(read_tensor(tensor));
  size_t index = 0;
  for (const Datum& node : root["operators"].items()) {
    within([&] { read_node(node, graph); }, "node ", index++);
  }
  graph.set_ends({}, {});
  graph.describe_source(source_ends);
}

}  // namespace netloupe::rknn
