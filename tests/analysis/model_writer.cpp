#include "model_writer.h"

#include <utility>

#include "io/error.h"
#include "json/parse.h"
#include "support/sample.h"

namespace netloupe::testing {

Shape shape_from(std::string_view text) {
  Shape shape;
  if (text.empty()) return shape;
  for (const std::string_view word : split(text, ",")) {
    const std::optional<int64_t> size = parse_integer(word);
    shape.push_back({size.value_or(-1), std::string(size || word == "?" ? "" : word)});
  }
  return shape;
}

std::string sizes_text(const Value& value) {
  if (!value.shape) return "*";
  Texts sizes;
  for (const Dim& dim : *value.shape) sizes.push_back(shape_text({dim}));
  return join(sizes, ",");
}

const Value& value_named(const Model& model, std::string_view name, GraphId graph) {
  for (const Value& value : model.graphs[graph].values) {
    if (value.name == name) return value;
  }
  fail("no value is called ", name);
}

GraphId ModelWriter::begin_graph(GraphKind kind) {
  graph_ = &builder_.add_graph("", kind);
  return graph_->id();
}

ValueId ModelWriter::constant(std::string_view numbers) {
  const bool is_scalar = numbers.starts_with('=');
  const bool is_real = numbers.contains('.');
  const Datum list = parse_json(cat("[", numbers.substr(is_scalar ? 1 : 0), "]"));
  const Floats reals = list.as_floats();
  Tensor tensor{.type = is_real ? ElementType::kFloat32 : ElementType::kInt64};
  if (!is_scalar) tensor.dims = {std::ssize(reals)};
  tensor.bytes = Range::of_text(is_real ? bytes_of(std::vector<float>(reals.begin(), reals.end()))
                                        : bytes_of(list.as_ints()));
  return graph_->add_constant("", seal(std::move(tensor)));
}

ValueId ModelWriter::value(const std::string& operand) {
  if (operand.empty()) return kNone;
  if (operand.starts_with('=')) return constant(std::string_view(operand).substr(1));
  const size_t mark = operand.find_first_of(":~");
  const ValueId id = graph_->named(operand.substr(0, mark));
  if (mark == std::string::npos) return id;

  Value& value = graph_->value(id);
  const std::string sizes = operand.substr(mark + 1);
  value.type = ElementType::kFloat32;
  if (sizes != "*") value.shape = shape_from(sizes);
  value.constant = operand[mark] == '~';
  if (!value.constant) graph_->graph().inputs.push_back(id);
  return id;
}

Node& ModelWriter::node(const std::string& kind, const std::string& parameters,
                        const Texts& operands, const Texts& results) {
  Operator& schema = *operators_.emplace_back(std::make_unique<Operator>());
  schema.kind = kind;
  if (!kind.empty()) schema.category = "Tensor";
  schema.parameters = parse_json(cat("{", parameters, "}"));
  Node node;
  node.type = kind;
  node.schema = &schema;
  std::vector<ValueId> inputs;
  std::vector<ValueId> outputs;
  for (const std::string& operand : operands) inputs.push_back(value(operand));
  for (const std::string& result : results) outputs.push_back(value(result));
  return graph_->add_node(std::move(node), inputs, outputs);
}

Model ModelWriter::finish() {
  Model model = builder_.finish();
  model.schemas = std::make_shared<std::vector<std::unique_ptr<Operator>>>(std::move(operators_));
  return model;
}

}  // namespace netloupe::testing
