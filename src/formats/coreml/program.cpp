#include "formats/coreml/program.h"

#include <algorithm>
#include <utility>

#include "formats/coreml/compression.h"
#include "formats/coreml/program_values.h"
#include "sort/sort.h"

namespace netloupe::coreml {
namespace {

Message map_value(const Message& message, uint32_t field, std::string_view key) {
  for (const Message& entry : message.each(field)) {
    if (entry[map_entry::kKey].text() == key) return entry[map_entry::kValue];
  }
  return {};
}

// One item of an argument: the name of a value, or a constant, or a constant's name and itself.
struct Binding {
  std::string name;
  std::optional<Constant> constant;
  bool is_inline = false;
};

struct Parameter {
  std::string name;
  std::vector<Binding> bindings;
};

class BlockReader {
 public:
  BlockReader(Context& context, Scope& scope, const BlockReader* enclosing = nullptr)
      : context_(context), scope_(scope), graph_(scope.graph()), enclosing_(enclosing) {}

  // Gives the block's outputs.
  std::vector<ValueId> read(const Message& message) {
    size_t index = 0;
    for (const Message& operation : message.each(block::kOperations)) {
      within([&] { read_operation(operation); }, "operation ", index++);
    }
    std::vector<ValueId> outputs;
    for (std::string& name : message.texts(block::kOutputs)) {
      outputs.push_back(value_of(named_binding(std::move(name))));
    }
    return outputs;
  }

 private:
  void read_operation(const Message& message) {
    Node node;
    node.type = message[operation::kType].text();
    if (node.type == "const") return remember_constant(message);
    node.schema = context_.operators.find(node.type, "program");
    if (!node.schema) context_.model.warn_unknown_operator(node.type);

    std::vector<Value> results;
    for (const Message& output : message.each(operation::kOutputs)) {
      results.push_back(declared_value(output));
      context_.model.budget().spend(sizeof(Value));
    }
    add_parameters(node, parameters_of(message, node, results.empty() ? "" : results[0].name));
    read_blocks(message, node);
    std::vector<ValueId> outputs;
    for (Value& result : results) outputs.push_back(scope_.write(std::move(result)));
    Node& added = graph_.add_node(std::move(node), {}, outputs);
    describe_compression(graph_, added);
    if (added.type == "classify" && !outputs.empty())
      add_labels(added, graph_.value(outputs.back()));
  }

  // A constant becomes a value only if it is used as an operand. Most are settings.
  void remember_constant(const Message& message) {
    const std::string name = message[operation::kOutputs][named_type::kName].text();
    constant_names_.assign(name, static_cast<uint32_t>(constants_.size()));
    constants_.push_back(
        read_constant(context_, map_value(message, operation::kAttributes, "val")));
  }

  Binding named_binding(std::string name) const {
    for (const BlockReader* block = this; block; block = block->enclosing_) {
      const uint32_t index = block->constant_names_.find(name);
      if (index == kNone) continue;
      context_.model.budget().spend(footprint(block->constants_[index].setting));
      return {std::move(name), block->constants_[index]};
    }
    return {std::move(name)};
  }

  // Both its inputs and its attributes, which hold the compressed weights up to iOS 17.
  std::vector<Parameter> parameters_of(const Message& message, Node& node,
                                       std::string_view result) {
    std::vector<Parameter> parameters;
    for (const Field& entry : message.fields()) {
      if (entry.number() != operation::kInputs && entry.number() != operation::kAttributes)
        continue;
      Parameter parameter{printable(entry[map_entry::kKey].text())};
      const auto add_inline = [&](const Message& value) {
        context_.model.budget().spend(result.size());
        parameter.bindings.push_back(
            {cat(result, ".", parameter.name), read_constant(context_, value), true});
      };
      const Message content = entry[map_entry::kValue];
      if (entry.number() == operation::kInputs) {
        for (const Message& item : content.each(kOnlyField)) {
          if (const Message value = item[binding::kValue]) {
            add_inline(value);
          } else {
            parameter.bindings.push_back(named_binding(item[binding::kName].text()));
          }
        }
      } else if (parameter.name == "name") {
        node.name = read_constant(context_, content).setting.as_text();
      } else {
        add_inline(content);
      }
      if (!parameter.bindings.empty()) parameters.push_back(std::move(parameter));
    }
    // A map has no order.
    merge_sort(parameters,
               [](const Parameter& one, const Parameter& other) { return one.name < other.name; });
    return parameters;
  }

  void add_parameters(Node& node, std::vector<Parameter> parameters) {
    if (node.schema) {
      for (const PortSchema& input : node.schema->inputs) {
        const auto found = std::ranges::find(parameters, input.name, &Parameter::name);
        node.inputs.push_back({input.name});
        if (found == parameters.end()) continue;
        node.inputs.back().values = values_of(*found);
        parameters.erase(found);
      }
    }
    for (const Parameter& parameter : parameters) {
      const std::optional<Constant>& first = parameter.bindings[0].constant;
      if (parameter.bindings.size() == 1 && first && !first->setting.is_null()) {
        add(node.attributes, parameter.name, first->setting);
      } else {
        node.inputs.push_back({parameter.name, values_of(parameter)});
      }
    }
  }

  std::vector<ValueId> values_of(const Parameter& parameter) {
    std::vector<ValueId> values;
    for (const Binding& item : parameter.bindings) values.push_back(value_of(item));
    return values;
  }

  ValueId value_of(const Binding& item) {
    if (!item.constant || (!item.is_inline && scope_.find(item.name) != kNone)) {
      return scope_.read(item.name);
    }
    Value value;
    value.name = item.name;
    value.constant = true;
    if (item.constant->tensor) {
      set_tensor(value, item.constant->tensor);
    } else {
      add(value.properties, "value", item.constant->setting);
    }
    return item.is_inline ? graph_.add_value(std::move(value)) : scope_.write(std::move(value));
  }

  void read_blocks(const Message& message, Node& node) {
    const std::span<const Datum> roles =
        node.schema ? node.schema->entry["blocks"].items() : std::span<const Datum>();
    for (const Message& inner : message.each(operation::kBlocks)) {
      const size_t index = node.subgraphs.size();
      const std::string role =
          index < roles.size() ? std::string(roles[index].as_text()) : cat("block ", index);
      GraphBuilder& graph = context_.model.add_graph(role, GraphKind::kSubgraph);
      Scope scope(graph, &scope_);
      for (const Message& input : inner.each(block::kInputs)) {
        graph.graph().inputs.push_back(scope.write(declared_value(input)));
      }
      graph.graph().outputs =
          within([&] { return BlockReader(context_, scope, this).read(inner); }, role);
      scope.attach_to(node, role);
    }
  }

  static void add_labels(const Node& classify, Value& probabilities) {
    Labels labels{"Core ML class labels"};
    for (const Datum& label : classify.attribute("classes").items()) {
      labels.names.push_back(label.get<std::string>() ? *label.get<std::string>()
                                                      : datum_text(label));
    }
    if (!labels.names.empty()) probabilities.labels = std::make_shared<Labels>(std::move(labels));
  }

  Context& context_;
  Scope& scope_;
  GraphBuilder& graph_;
  const BlockReader* enclosing_;
  NameIndex constant_names_;
  std::vector<Constant> constants_;
};

// The description has the default of a flexible shape, which says more than an unknown size.
void declare_input(Value declared, Scope& scope) {
  const ValueId id = scope.find(declared.name);
  if (id == kNone) {
    add(declared.properties, "variable", true);  // State.
    scope.write(std::move(declared));
    return;
  }
  Value& value = scope.graph().value(id);
  if (!value.shape) value.shape = declared.shape;
  if (value.type != declared.type && declared.type != ElementType::kUnknown) {
    if (!is_image(value)) set(value.properties, "feature type", value.type_text());
    value.type = declared.type;
  }
}

}  // namespace

void read_program(Context& context, const Message& program, const Interface& interface,
                  Scope& scope) {
  // Each look-up walks the list of functions.
  for (const Field& listed : program.each(program::kFunctions))
    context.model.budget().spend(sizeof listed);
  const Message function = map_value(program, program::kFunctions, interface.function);
  if (!function) fail("the program has no function ", in_quotes(interface.function));
  context.model.budget().spend(function.size());
  const std::string opset = function[function::kOpset].text();
  const Message block = map_value(function, function::kBlocks, opset);
  if (!block) fail("the function has no block for its opset, ", in_quotes(opset));
  context.model.set_property("opset", opset);

  for (const Message& input : function.each(function::kInputs)) {
    declare_input(declared_value(input), scope);
  }
  BlockReader(context, scope).read(block);
}

}  // namespace netloupe::coreml
