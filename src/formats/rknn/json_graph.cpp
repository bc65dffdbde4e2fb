#include "formats/rknn/json_graph.h"

#include "formats/rknn/json_values.h"
#include "formats/rknn/operators.h"

namespace netloupe::rknn {
namespace {

using ValueIds = std::vector<ValueId>;

// Far above any real operator's inputs.
constexpr Limit kPort{65'535, "ports on a node"};

std::string_view only_operator(const Datum& root) {
  const std::span<const Datum> nodes = root["nodes"].items();
  return nodes.size() == 1 ? nodes.front()["op"].as_text() : "";
}

int64_t integer(const Datum& record, std::string_view key) {
  const std::optional<int64_t> number = record[key].as_int();
  if (!number) fail(in_quotes(key), " is missing, or is not a whole number");
  return *number;
}

std::string_view side_of(const Datum& record) {
  const std::string_view side = record["left"].as_text();
  if (side != "input" && side != "output") {
    fail("its side is ", in_quotes(side), ", not \"input\" or \"output\"");
  }
  return side;
}

class JsonReader {
 public:
  JsonReader(const Datum& root, ModelBuilder& model)
      : root_(root),
        model_(model),
        graph_(model.add_graph(std::string(root["name"].as_text()))),
        is_toolkit_1_(only_operator(root) != "RKNN_OP_NNBG") {}

  GraphBuilder& read_ends() {
    read_properties();
    for_each("norm_tensor", [&](const Datum& tensor) {
      add_tensor("norm_tensor", tensor, json_value(tensor, is_toolkit_1_));
    });
    for_each("graph", [&](const Datum& end) { read_end(end); });
    std::erase(graph_.graph().inputs, kNone);
    std::erase(graph_.graph().outputs, kNone);
    read_preprocessing(root_, graph_);
    return graph_;
  }

  void read_layers(const std::optional<Range>& weights, const OperatorTable& operators) {
    nodes_ = root_["nodes"].items();
    inputs_.resize(nodes_.size());
    outputs_.resize(nodes_.size());
    for_each("const_tensor", [&](const Datum& tensor) { read_constant(tensor, weights); });
    // The graph's outputs come first, since an inner node may read one through its producer.
    for_each("connection", [&](const Datum& link) { connect(link, "output", outputs_); });
    for_each("virtual_tensor", [&](const Datum& tensor) {
      output_of(tensor, "output_port", json_value(tensor, is_toolkit_1_));
    });
    for_each("connection", [&](const Datum& link) { connect(link, "input", inputs_); });

    for (size_t index = 0; index < nodes_.size(); ++index) read_node(index, operators);
  }

 private:
  template <class Read>
  void for_each(std::string_view list, const Read& read) {
    const std::span<const Datum> items = root_[list].items();
    for (size_t index = 0; index < items.size(); ++index) {
      within([&] { read(items[index]); }, list, " ", index);
    }
  }

  void read_properties() {
    model_.model().title = is_toolkit_1_ ? "RKNN toolkit 1" : "RKNN toolkit 2";
    model_.set_property("toolkit version", root_["version"]);
    if (!root_["target_platform"].items().empty()) {
      model_.set_property("chip", datum_text(root_["target_platform"]));
    }
    // Toolkit 1 says "caffe" here for every source, and the truth in the other key.
    if (!is_toolkit_1_) model_.set_property("source framework", root_["network_platform"]);
    model_.set_property("source framework", root_["ori_network_platform"]);
    model_.set_property("ovxlib version", root_["ovxlib_version"]);
    model_.set_property("optimization level", root_["optimization_level"]);
  }

  void add_tensor(std::string_view list, const Datum& tensor, Value value) {
    const int64_t id = integer(tensor, "tensor_id");
    tensors_.insert(cat(list, " ", id), graph_.add_value(std::move(value)));
  }

  ValueId tensor(const Datum& list, int64_t id) const {
    const std::string key = cat(list.as_text(), " ", id);
    const ValueId value = tensors_.find(key);
    if (value == kNone) fail("it refers to ", in_quotes(key), ", which the file doesn't have");
    return value;
  }

  ValueId& slot(ValueIds& ports, int64_t port) {
    if (port < 0) fail("its port is ", port, ", but can't be negative");
    kPort.check(static_cast<uint64_t>(port));
    const auto position = static_cast<size_t>(port);
    if (position >= ports.size()) {
      model_.budget().spend(sizeof(Port) * (position + 1 - ports.size()));
      ports.resize(position + 1, kNone);
    }
    return ports[position];
  }

  void read_end(const Datum& end) {
    const bool is_input = side_of(end) == "input";
    const int64_t position = integer(end, "left_tensor_id");
    const ValueId id = tensor(end["right"], integer(end, "right_tensor_id"));
    slot(is_input ? graph_.graph().inputs : graph_.graph().outputs, position) = id;
    std::string& name = graph_.value(id).name;
    if (name.empty()) name = cat(is_input ? "input " : "output ", position);
  }

  void read_constant(const Datum& record, const std::optional<Range>& weights) {
    Value value = json_value(record, is_toolkit_1_);
    value.constant = true;
    const std::optional<Ints> sizes = value.shape ? sizes_of(*value.shape) : std::nullopt;
    const auto offset = static_cast<uint64_t>(record["offset"].as_int().value_or(-1));
    const auto length = static_cast<uint64_t>(record["len"].as_int().value_or(0));
    Tensor data{.type = value.type, .dims = sizes.value_or(Ints{-1})};
    if (!weights) {
      data.unavailable = "a bare JSON graph holds no weights";
      data.stored_size = length;
    } else if (weights->holds(offset, length)) {
      data.bytes = weights->slice(offset, length, "a constant");
    } else {
      data.unavailable = "its bytes lie outside the file's weights";
      model_.warn("Some constants lie outside the file's weights, and have no values.");
    }
    value.tensor = seal(std::move(data));
    add_tensor("const_tensor", record, std::move(value));
  }

  size_t node_index(const Datum& record) const {
    return checked_index(integer(record, "node_id"), nodes_.size(), "its node", "nodes");
  }

  // Inner values and constants have no names of their own, so they take their node's.
  std::string value_name(size_t node, Piece port) const {
    model_.budget().spend(nodes_[node].fields().size());
    const std::string_view id = nodes_[node]["lid"].as_text();
    return id.empty() ? cat("node ", node, ":", port) : cat(id, ":", port);
  }

  // The value at a node's output, which is `fresh` if it had none yet.
  ValueId output_of(const Datum& record, std::string_view port_key, Value fresh) {
    const size_t node = node_index(record);
    const int64_t port = integer(record, port_key);
    ValueId& id = slot(outputs_[node], port);
    if (id == kNone) {
      fresh.name = value_name(node, port);
      id = graph_.add_value(std::move(fresh));
    }
    return id;
  }

  void connect(const Datum& link, std::string_view side, std::vector<ValueIds>& ports) {
    if (side_of(link) != side) return;
    const Datum& right = link["right_tensor"];
    if (right.is_null() && side == "output") return;
    const ValueId id = right.is_null() ? output_of(link["right_node"], "tensor_id", {})
                                       : tensor(right["type"], integer(right, "tensor_id"));
    slot(ports[node_index(link)], integer(link, "left_tensor_id")) = id;
  }

  void read_node(size_t index, const OperatorTable& operators) {
    const Datum& record = nodes_[index];
    Node node;
    node.name = record["name"].as_text();
    node.type = record["op"].as_text();
    identify_toolkit_1(node, operators, model_);
    for (const Attribute& group : record["nn"].fields()) {
      for (const Attribute& field : group.value.fields()) node.attributes.push_back(field);
    }
    for (const Attribute& field : record["vx"].fields()) {
      add(node.attributes, field.name, field.value, Role::kDetail);
    }
    if (!record["uid"].is_null()) add(node.attributes, "uid", record["uid"], Role::kDetail);

    const Node& added = graph_.add_node(std::move(node), inputs_[index], outputs_[index]);
    for (const Port& port : added.inputs) {
      for (const ValueId id : port.values) {
        std::string& name = graph_.value(id).name;
        if (!name.empty()) continue;
        name = value_name(index, port.name);
        model_.budget().spend(name.size());
      }
    }
  }

  const Datum& root_;
  ModelBuilder& model_;
  GraphBuilder& graph_;
  bool is_toolkit_1_;
  NameIndex tensors_;  // By list and id: "const_tensor 3".
  std::span<const Datum> nodes_;
  std::vector<ValueIds> inputs_;  // Per node.
  std::vector<ValueIds> outputs_;
};

}  // namespace

bool is_wrapper(const Datum& root) {
  return only_operator(root) == "RKNN_OP_NNBG" || only_operator(root) == "VSI_NN_OP_NBG";
}

GraphBuilder& read_json_ends(const Datum& root, ModelBuilder& model) {
  return JsonReader(root, model).read_ends();
}

void read_json_graph(const Datum& root, const std::optional<Range>& weights,
                     const OperatorTable& operators, ModelBuilder& model) {
  if (!root["nodes"].get<List>()) fail("the JSON has no list of \"nodes\"");
  JsonReader reader(root, model);
  reader.read_ends();
  reader.read_layers(weights, operators);
  if (root["nodes"].items().empty()) model.warn("The file's list of layers is empty.");
}

}  // namespace netloupe::rknn
