#include "formats/executorch/xnnpack.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "formats/executorch/xnnpack_values.h"
#include "formats/flat/attributes.h"
#include "sort/sort.h"

namespace netloupe::executorch {
namespace {

constexpr uint32_t kAbsentId = UINT32_MAX;

struct BlobParts {
  Range graph;
  Range constants;
};

// Early blobs have no header, and are only the graph.
BlobParts split_blob(const Range& blob) {
  if (!blob.has_bytes_at(4, "XH00")) return {blob, {}};
  Cursor header(blob.from(10, "the header"));
  const auto graph_offset = header.read<uint32_t>("the graph's offset");
  const auto graph_size = header.read<uint32_t>("the graph's size");
  const auto constants_offset = header.read<uint32_t>("the constants' offset");
  return {blob.slice(graph_offset, graph_size, "the graph"),
          surviving_part(blob, constants_offset)};
}

void add_clamp(Node& node, const xnn::Clamp& clamp) {
  if (std::isinf(clamp.low()) && std::isinf(clamp.high())) return;
  add(node.attributes, "output_min", double{clamp.low()});
  add(node.attributes, "output_max", double{clamp.high()});
  if (node.type == "XNNClamp") return;
  const bool is_relu = clamp.low() == 0 && std::isinf(clamp.high());
  const bool is_relu6 = clamp.low() == 0 && clamp.high() == 6;
  node.activations.emplace_back(is_relu ? "ReLU" : is_relu6 ? "ReLU6" : "Clip");
}

class XnnpackReader {
 public:
  XnnpackReader(const XnnpackBlob& blob, GraphBuilder& graph)
      : blob_(blob),
        root_(blob.image.root<xnn::Graph>()),
        operations_(blob.image.schema().enumeration("Operation")),
        graph_(graph) {}

  void read() {
    const std::string own_name = graph_.graph().name.substr(graph_.graph().name.rfind('.') + 1);
    for (const xnn::Value* stored : flat::each(root_.values())) {
      const xnn::Tensor& tensor = tensor_in(*stored);
      Value value =
          within([&] { return describe_xnnpack_value(blob_, *stored); }, "value ", tensor.id());
      if (value.name.empty()) value.name = cat(own_name, ".value_", tensor.id());
      values_by_id_.assign(cat(tensor.id()), graph_.add_value(std::move(value)));
      external_ids_.push_back(tensor.external_id());
    }
    for (const xnn::Node* node : flat::each(root_.nodes())) {
      within([&] { read_node(*node); }, "node ", graph_.graph().nodes.size());
    }
    graph_.graph().inputs = in_order_of_arguments(root_.input_ids());
    graph_.graph().outputs = in_order_of_arguments(root_.output_ids());
  }

 private:
  ValueId value_with_id(int64_t id) const {
    const ValueId value = values_by_id_.find(cat(id));
    if (value == kNone) fail("no value has the id ", id);
    return value;
  }

  // The external id of a value is its place among the arguments of the delegate's call.
  std::vector<ValueId> in_order_of_arguments(flat::Scalars ids) const {
    std::vector<ValueId> values;
    for (const int64_t id : blob_.image.ints(ids)) values.push_back(value_with_id(id));
    merge_sort(values, [&](ValueId one, ValueId other) {
      return external_ids_[one] < external_ids_[other];
    });
    return values;
  }

  void read_node(const xnn::Node& stored) {
    const int64_t tag = std::to_underlying(stored.operation_type());
    const flat::TableType* table = blob_.image.schema().member(operations_, tag);

    Node node;
    node.type = table ? std::string(flat::name_of(operations_, tag)) : cat("XNN operation ", tag);
    node.label = node.type.substr(std::string_view("XNN").size());
    node.device = "Xnnpack";
    node.schema = blob_.program.operators().find(node.type);
    if (!node.schema) graph_.model().warn_unknown_operator(node.type);

    // The name of a concatenation tells how many of its inputs count. The others are 0.
    const size_t most_inputs =
        node.type.starts_with("XNNConcatenate") ? node.type.back() - '0' : SIZE_MAX;
    std::vector<ValueId> inputs;
    std::vector<ValueId> outputs;
    Attributes fields;
    if (table)
      fields = flat::attributes_of(blob_.image, stored.operation(), *table, graph_.model());
    node.attributes.reserve(fields.size() + 1);
    for (Attribute& field : fields) {
      const int64_t id = field.value.as_int().value_or(0);
      if (!field.name.ends_with("_id")) {
        field.role = Role::kOrdinary;
        node.attributes.push_back(std::move(field));
      } else if (field.name.starts_with("output")) {
        outputs.push_back(value_with_id(id));
      } else if (inputs.size() < most_inputs) {
        inputs.push_back(id == kAbsentId ? kNone : value_with_id(id));
      }
    }
    if (stored.clamp()) add_clamp(node, *stored.clamp());
    add(node.attributes, "debug_handle", stored.debug_handle(), Role::kDetail);
    graph_.add_node(std::move(node), inputs, outputs);
  }

  const XnnpackBlob& blob_;
  const xnn::Graph& root_;
  const reflection::Enum& operations_;
  GraphBuilder& graph_;
  NameIndex values_by_id_;
  std::vector<uint32_t> external_ids_;  // By value.
};

}  // namespace

GraphId read_xnnpack(Program& program, const Range& blob, const std::string& name,
                     ModelBuilder& model) {
  BlobParts parts;
  std::optional<flat::Image> image;
  const std::optional<std::string> failure = failure_of([&] {
    parts = split_blob(blob);
    if (!parts.graph.has_bytes_at(4, "XN01") && !parts.graph.has_bytes_at(4, "XN00")) {
      fail("its graph is of an unknown version");
    }
    image.emplace(parts.graph, flat::Schema("xnnpack.bfbs"), model.budget());
  });
  if (failure) {
    model.warn(cat("The delegate ", in_quotes(name), " is not opened: ", *failure, "."));
    return kNone;
  }
  GraphBuilder& graph = model.add_graph(name, GraphKind::kSubgraph);
  const XnnpackBlob opened{program, *image, parts.constants};
  within([&] { XnnpackReader(opened, graph).read(); }, "delegate ", in_quotes(name));
  return graph.id();
}

}  // namespace netloupe::executorch
