#include "formats/pytorch/export_graph.h"

#include <algorithm>
#include <utility>

#include "formats/aten/call.h"
#include "formats/aten/scalar_type.h"
#include "formats/pytorch/export_values.h"
#include "io/error.h"

namespace netloupe::pytorch {
namespace {

Datum named_number(const Datum& number, std::initializer_list<std::string_view> names) {
  const int64_t index = number.as_int().value_or(0) - 1;
  return index >= 0 && index < std::ssize(names) ? Datum(names.begin()[index]) : number;
}

Datum exported_setting(const Choice& choice) {
  const Datum& content = choice.content;
  if (choice.kind == "as_none") return {};
  if (choice.kind == "as_scalar_type") {
    const std::string_view name = aten::scalar_type_exported_as(content.as_int().value_or(0)).dtype;
    return name.empty() ? content : Datum(name);
  }
  if (choice.kind == "as_memory_format") {
    return named_number(content, {"contiguous", "channels_last", "channels_last_3d", "preserve"});
  }
  if (choice.kind == "as_layout") {
    return named_number(content, {"sparse_coo", "sparse_csr", "sparse_csc", "sparse_bsr",
                                  "sparse_bsc", "mkldnn", "strided"});
  }
  if (choice.kind == "as_device") return content["type"];
  // JSON has no infinity, so it may be text.
  if (choice.kind == "as_float" && content.get<std::string>()) {
    if (const std::optional<double> real = parse_real(content.as_text())) return *real;
  }
  return content;
}

// The last of "key,path,class;key,path,class;..." is the module that made a node.
std::vector<std::string_view> innermost_module(const Datum& node) {
  const std::string_view stack = node["metadata"]["nn_module_stack"].as_text();
  const std::vector<std::string_view> parts = split(stack.substr(stack.rfind(';') + 1), ",");
  return parts.size() == 3 ? parts : std::vector<std::string_view>(3);
}

class ExportedGraphReader {
 public:
  ExportedGraphReader(const Datum& json, const OperatorTable& operators, GraphBuilder& graph,
                      uint32_t depth = 0)
      : json_(json), operators_(operators), graph_(graph), depth_(depth) {
    limits::kGraphNesting.check(depth);
    for (const Attribute& tensor : json["tensor_values"].fields()) {
      describe_exported_tensor(tensor.value, graph.value(graph.named(tensor.name)));
    }
    describe_scalars("sym_int_values", ElementType::kInt64);
    describe_scalars("sym_float_values", ElementType::kFloat64);
    describe_scalars("sym_bool_values", ElementType::kBool);
  }

  void read() {
    for (const Datum& input : json_["inputs"].items()) {
      for (const ValueId id : read_argument(input).values) {
        if (!graph_.value(id).constant) graph_.graph().inputs.push_back(id);
      }
    }
    for (const Datum& node : json_["nodes"].items()) {
      within([&] { read_node(node); }, "node ", graph_.graph().nodes.size());
    }
    graph_.graph().outputs = values_in(json_["outputs"]);
  }

 private:
  void describe_scalars(std::string_view key, ElementType type) {
    for (const Attribute& scalar : json_[key].fields()) {
      Value& value = graph_.value(graph_.named(scalar.name));
      value.type = type;
      value.shape = Shape();
      const std::string_view formula = choice_in(scalar.value).content["expr_str"].as_text();
      if (!formula.empty()) add(value.properties, "equals", formula_text(formula));
    }
  }

  std::vector<ValueId> values_in(const Datum& arguments) {
    std::vector<ValueId> values;
    for (const Datum& argument : arguments.items()) {
      for (const ValueId id : read_argument(argument).values) values.push_back(id);
    }
    return values;
  }

  ValueId value_named_by(const Datum& reference) {
    return graph_.named((reference.get<std::string>() ? reference : reference["name"]).as_text());
  }

  aten::Argument read_argument(const Datum& argument) {
    const Choice choice = choice_in(argument);
    const std::string_view kind = choice.kind;
    if (kind == "as_tensor" || kind == "as_name" || kind == "as_custom_obj") {
      return {.values = {value_named_by(choice.content)}};
    }
    aten::Argument read;
    if (kind == "as_tensors") {
      for (const Datum& item : choice.content.items()) read.values.push_back(value_named_by(item));
    } else if (kind.starts_with("as_sym_") || kind.starts_with("as_optional_")) {
      read = kind.ends_with('s') ? read_mixed_list(choice.content) : read_argument(choice.content);
    } else {
      read.setting = exported_setting(choice);
    }
    return read;
  }

  aten::Argument read_mixed_list(const Datum& list) {
    aten::Argument whole;
    List items;
    for (const Datum& item : list.items()) {
      const aten::Argument part = read_argument(item);
      items.push_back(part.values.empty() ? part.setting : graph_.value(part.values[0]).name);
      graph_.model().budget().spend(footprint(items.back()));
      whole.values.insert(whole.values.end(), part.values.begin(), part.values.end());
    }
    if (whole.values.size() < items.size()) whole.setting = aten::list_setting(std::move(items));
    return whole;
  }

  // "torch.ops.aten.add.Tensor" is the overload "Tensor" of "aten::add".
  Node named_node(std::string_view target) const {
    Node node;
    node.type = target;
    const std::vector<std::string_view> parts = split(target, ".");
    if (target.starts_with("torch.ops.") && parts.size() >= 4) {
      const std::string name = cat(parts[2], "::", parts[3]);
      node.schema = aten::find_operator(operators_, name, parts.size() > 4 ? parts[4] : "");
      node.label = parts[3];
    }
    if (const Operator* own = operators_.find(target)) node.schema = own;
    if (!node.schema) graph_.model().warn_unknown_operator(target);
    return node;
  }

  void read_node(const Datum& json) {
    Node node = named_node(json["target"].as_text());
    // The arguments of operators that take graphs have no names.
    std::vector<std::string> names;
    if (node.schema) names = aten::argument_names(*node.schema, "");
    std::vector<aten::Argument> arguments;
    for (const Datum& input : json["inputs"].items()) {
      const Choice choice = choice_in(input["arg"]);
      if (choice.kind == "as_graph") {
        node.subgraphs.push_back(read_subgraph(choice.content));
        continue;
      }
      const size_t position = arguments.size();
      std::string& name = arguments.emplace_back(read_argument(input["arg"])).name;
      name = printable(input["name"].as_text());
      if (name.empty())
        name = position < names.size() ? names[position] : cat("argument ", position);
    }

    const std::vector<ValueId> outputs = values_in(json["outputs"]);
    const std::vector<std::string_view> module = innermost_module(json);
    node.name = outputs.empty() ? json["name"].as_text() : graph_.value(outputs[0]).name;
    if (!module[1].empty()) node.name = cat(module[1], ".", node.name);
    Node& added = aten::add_call(graph_, std::move(node), std::move(arguments), outputs);
    if (!module[2].empty()) add(added.attributes, "module", module[2], Role::kDetail);
  }

  SubgraphLink read_subgraph(const Datum& json) {
    const std::string name(json["name"].as_text());
    GraphBuilder& inner = graph_.model().add_graph(name, GraphKind::kSubgraph);
    within([&] { ExportedGraphReader(json["graph"], operators_, inner, depth_ + 1).read(); },
           printable(name));
    return {name, inner.id()};
  }

  const Datum& json_;
  const OperatorTable& operators_;
  GraphBuilder& graph_;
  uint32_t depth_;
};

// Weights are inputs of the graph. The signature tells which, and what the module calls them.
void make_constant(const Datum& input_spec, const FindWeight& find_weight, GraphBuilder& graph) {
  const Choice spec = choice_in(input_spec);
  const std::string_view name = spec.content[cat(spec.kind, "_name")].as_text();
  if (name.empty()) return;
  Value& value = graph.value(graph.named(spec.content["arg"]["name"].as_text()));
  value.name = name;
  value.constant = true;
  if (spec.kind == "custom_obj") {
    value.type_label = "object";
  } else if (TensorPtr tensor = find_weight(name)) {
    set_tensor(value, std::move(tensor));
  } else {
    graph.model().warn("The archive lacks the data of some weights.");
  }
}

}  // namespace

void read_exported_graph(const Datum& graph_module, const FindWeight& find_weight,
                         const OperatorTable& operators, GraphBuilder& graph) {
  if (!graph_module["graph"].get<Attributes>()) fail("it has no graph");
  ExportedGraphReader reader(graph_module["graph"], operators, graph);
  for (const Datum& spec : graph_module["signature"]["input_specs"].items()) {
    make_constant(spec, find_weight, graph);
  }
  reader.read();
  for (const Datum& output_spec : graph_module["signature"]["output_specs"].items()) {
    const Datum& spec = choice_in(output_spec).content;
    const ValueId id = graph.find(spec["arg"]["name"].as_text());
    if (id != kNone && !spec["buffer_name"].is_null()) {
      set(graph.value(id).properties, "updates the buffer", spec["buffer_name"]);
    }
  }
}

}  // namespace netloupe::pytorch
