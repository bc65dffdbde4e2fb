#include "formats/lite/operators.h"

#include <algorithm>
#include <utility>

#include "formats/flat/attributes.h"
#include "formats/lite/flexbuffer.h"
#include "ops/op.h"

namespace netloupe::lite {
namespace {

constexpr int32_t kCustomCode = 32;
// Up to these, a tag that the schema lacks stands for a table without fields.
constexpr int64_t kLastOptionsTag = 126;
constexpr int64_t kLastLaterOptionsTag = 23;

// Old writers set only the byte, and some new ones only the wider field. Circle's own operators are
// negative, and its old files have them in the byte alone.
int32_t number_of(const schema::OperatorCode& code) {
  const int32_t old_number = code.deprecated_builtin_code();  // NOLINT(*-signed-char-misuse)
  if (old_number < 0) return old_number;
  if (old_number == 0) return code.builtin_code();
  return std::max(old_number, code.builtin_code());
}

// The entries of a flexbuffer map become attributes; anything else becomes one.
void add_flexbuffer(Node& node, std::string_view name, const Range& bytes, Budget& budget) {
  if (bytes.empty()) return;
  Datum decoded = decode_flexbuffer(bytes, budget);
  if (const auto* entries = decoded.get<Attributes>()) {
    for (const Attribute& entry : *entries) node.attributes.push_back(entry);
  } else if (node.type.starts_with("Flex") && decoded.items().size() == 2) {
    add(node.attributes, "tensorflow_op", decoded.items()[0]);
    add(node.attributes, "node_def", decoded.items()[1], Role::kDetail);
  } else {
    add(node.attributes, name, decoded.is_null() ? Datum(bytes) : std::move(decoded));
  }
}

bool is_flexbuffer_field(std::string_view /*table*/, std::string_view field) {
  return field.starts_with("composite_attributes") || field == "custom_attributes";
}

void add_default_options(Node& node) {
  for (const AttributeSchema& attribute : node.schema->attributes) {
    if (!attribute.default_value.is_null()) {
      add(node.attributes, attribute.name, attribute.default_value, Role::kDefault);
    }
  }
}

void mark_fused_activation(Node& node) {
  // In a recurrent layer the field names the cell's own function.
  if (node.schema && family_of(ops::op_named(node.schema->kind)) == ops::Op::kRecurrent) return;
  const std::string_view name = find(node.attributes, "fused_activation_function").as_text();
  if (!name.empty() && name != "NONE") node.activations.emplace_back(name);
}

// Empty if the attribute isn't the index of a subgraph, or a list of them.
std::string_view subgraph_role(std::string_view attribute) {
  if (attribute == "subgraph" || attribute == "called_computations") return "callee";
  const size_t end = attribute.find("_subgraph_ind");
  return end == std::string_view::npos ? "" : attribute.substr(0, end);
}

}  // namespace

OperatorReader::OperatorReader(const File& file)
    : file_(file),
      options_(file.image.schema().enumeration("BuiltinOptions")),
      later_options_(file.image.schema().enumeration("BuiltinOptions2")),
      vendor_options_(file.vendor.schema().enumeration("BuiltinOptions")) {}

void OperatorReader::read(const schema::Operator& stored, GraphBuilder& graph) const {
  const size_t index = graph.graph().nodes.size();
  Node node;
  std::vector<ValueId> inputs;
  std::vector<ValueId> outputs;
  try {
    const schema::OperatorCode& code = flat::at(
        file_.root().operator_codes(), stored.opcode_index(), "its code", "operator codes");
    identify(code, node);
    inputs = read_operands(stored.inputs(), graph, "an input", node);
    outputs = read_operands(stored.outputs(), graph, "an output", node);
    read_options(stored, node);
    read_custom_options(stored, node);
    if (code.version() != 1)
      add(node.attributes, "operator version", code.version(), Role::kDetail);

    // Intermediates aren't edges: they hold the inner quantisation of an LSTM.
    List intermediates;
    for (const ValueId id : read_operands(stored.intermediates(), graph, "an intermediate", node)) {
      if (id == kNone) continue;
      file_.model.budget().spend(sizeof(Datum) + graph.value(id).name.size());
      intermediates.emplace_back(graph.value(id).name);
    }
    if (!intermediates.empty()) {
      add(node.attributes, "intermediates", std::move(intermediates), Role::kDetail);
    }
  } catch (const Error& error) {
    fail("operator ", index, node.type.empty() ? "" : " " + in_quotes(node.type), ": ",
         error.what());
  }
  if (!node.damage.empty()) {
    file_.model.warn(cat("Operator ", index, " ", in_quotes(node.type), " of subgraph ", graph.id(),
                         " is damaged: ", node.damage, "."));
  }
  graph.add_node(std::move(node), inputs, outputs);
}

void OperatorReader::identify(const schema::OperatorCode& code, Node& node) const {
  const OperatorTable& table = file_.input.operators;
  const int32_t number = number_of(code);
  const std::string_view custom_name = flat::text(code.custom_code());
  if (number == kCustomCode && !custom_name.empty()) {
    node.type = custom_name;
    node.schema = table.find(custom_name);
    // The table matches "Sin" to SIN, but a custom operator need not behave like the built-in one.
    if (node.schema && node.schema->number && node.schema->name != node.type) node.schema = nullptr;
    if (!node.schema && custom_name.starts_with("Flex")) node.schema = table.find("Flex");
  } else {
    node.schema = table.find(number);
    node.type = node.schema ? node.schema->name : cat("operator ", number);
  }
  if (node.schema) {
    node.device = node.schema->entry["device"].as_text();
  } else {
    file_.model.warn_unknown_operator(node.type);
  }
}

void OperatorReader::read_options(const schema::Operator& stored, Node& node) const {
  const flat::Image& image = file_.image;
  const bool is_later = stored.builtin_options_2_type() != schema::BuiltinOptions2::NONE;
  const void* table = is_later ? stored.builtin_options_2() : stored.builtin_options();
  const int64_t tag = is_later ? std::to_underlying(stored.builtin_options_2_type())
                               : std::to_underlying(stored.builtin_options_type());
  const flat::Schema vendor_schema = file_.vendor.schema();
  const flat::TableType* shared = image.schema().member(is_later ? later_options_ : options_, tag);
  const flat::TableType* own = is_later ? nullptr : vendor_schema.member(vendor_options_, tag);

  if (tag == 0 || !table) {
    if (node.schema && node.schema->number) add_default_options(node);
    return;
  }
  if (shared) {
    node.attributes = flat::attributes_of(image, table, *shared, file_.model, is_flexbuffer_field);
  } else if (own) {
    const flat::Image options = image.reread(table, vendor_schema, *own);
    node.attributes =
        flat::attributes_of(options, &options.root<flatbuffers::Table>(), *own, file_.model);
  } else if (tag > (is_later ? kLastLaterOptionsTag : kLastOptionsTag)) {
    file_.model.warn(
        cat("The options of ", in_quotes(node.type), " have the unknown type ", tag, "."));
  }
  mark_fused_activation(node);
  link_subgraphs(node);

  if (const auto* composite = stored.builtin_options_2_as_StableHLOCompositeOptions()) {
    node.label = flat::text(composite->name());
    add_flexbuffer(node, "composite_attributes", image.bytes(composite->composite_attributes()),
                   image.budget());
  } else if (const auto* call = stored.builtin_options_2_as_StablehloCustomCallOptions()) {
    node.label = flat::text(call->call_target_name());
    add_flexbuffer(node, "custom_attributes", image.bytes(call->custom_attributes()),
                   image.budget());
  }
}

void OperatorReader::read_custom_options(const schema::Operator& stored, Node& node) const {
  Tensor options{.bytes = file_.image.bytes(stored.custom_options())};
  if (stored.large_custom_options_offset() > 1) {
    locate(options, file_.input.bytes, stored.large_custom_options_offset(),
           stored.large_custom_options_size(), file_.model);
  }
  add_flexbuffer(node, "custom_options", options.bytes, file_.model.budget());
  const Ints mutated = file_.image.ints(stored.mutating_variable_inputs());
  if (!mutated.empty()) add(node.attributes, "mutating_variable_inputs", mutated, Role::kDetail);
}

void OperatorReader::link_subgraphs(Node& node) const {
  const uint32_t count = flat::each(file_.root().subgraphs()).size();
  for (Attribute& attribute : node.attributes) {
    const std::string_view role = subgraph_role(attribute.name);
    if (role.empty()) continue;
    attribute.role = Role::kOrdinary;
    const Ints indexes = attribute.value.as_ints();
    for (size_t position = 0; position < indexes.size(); ++position) {
      node.subgraphs.push_back(
          {indexes.size() == 1 ? std::string(role) : cat(role, " ", position),
           checked_index(indexes[position], count, attribute.name, "subgraphs")});
    }
  }
}

std::vector<ValueId> OperatorReader::read_operands(flat::Scalars indexes, const GraphBuilder& graph,
                                                   std::string_view what, Node& node) const {
  // Each becomes a port, and the builder only charges for those once they are made.
  file_.model.budget().spend(uint64_t{indexes.size()} * sizeof(Port));
  std::vector<ValueId> values;
  values.reserve(indexes.size());
  for (const int64_t index : file_.image.ints(indexes)) {
    values.push_back(kNone);
    if (index == kOmitted) continue;
    if (auto failure = failure_of([&] { values.back() = graph.checked(index, what); })) {
      node.damage = std::move(*failure);
    }
  }
  return values;
}

}  // namespace netloupe::lite
