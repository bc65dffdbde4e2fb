#include "formats/tnn/proto.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "formats/reader/number_list.h"

namespace netloupe::tnn {
namespace {

using Tokens = std::span<const std::string_view>;

// The blob list and the layer count, records 2 and 4, are often stale, and TNN ignores them too.
constexpr size_t kInputsRecord = 1;
constexpr size_t kOutputsRecord = 3;
constexpr size_t kFirstLayerRecord = 5;

// Lines and quotes carry no meaning.
std::vector<std::string_view> tokens_of(std::string_view record) {
  std::vector<std::string_view> tokens = split(record, "\" \t\r\n");
  std::erase(tokens, std::string_view());
  return tokens;
}

// 0 if this is not the header "1 <blob count> 1 <magic>". The earliest files have no magic.
int header_version(std::string_view record) {
  const std::vector<std::string_view> tokens = tokens_of(record);
  if (tokens.size() < 3 || tokens.size() > 4) return 0;
  if (!std::ranges::all_of(tokens, [](auto token) { return parse_integer(token).has_value(); })) {
    return 0;
  }
  if (tokens.size() == 3) return record.contains('"') && tokens[0] == "1" ? 1 : 0;
  const int64_t magic = parse_integer(tokens[3]).value_or(0);
  if (magic == kMagicV1) return 1;
  return magic == kMagicV2 ? 2 : 0;
}

std::string_view take(Tokens& tokens, std::string_view what) {
  if (tokens.empty()) fail(what, " is missing");
  const std::string_view token = tokens.front();
  tokens = tokens.subspan(1);
  return token;
}

int64_t take_integer(Tokens& tokens, std::string_view what) {
  const std::string_view token = take(tokens, what);
  const std::optional<int64_t> number = parse_integer(token);
  if (!number) fail(what, " is ", in_quotes(token), ", not an integer");
  return *number;
}

Tokens take_several(Tokens& tokens, int64_t count, std::string_view what) {
  if (count < 0 || std::cmp_greater(count, tokens.size())) {
    fail("it claims ", count, " ", what, ", but ", tokens.size(), " words follow");
  }
  const Tokens taken = tokens.first(static_cast<size_t>(count));
  tokens = tokens.subspan(taken.size());
  return taken;
}

Value parse_input(Tokens tokens, int version) {
  Value input;
  input.name = take(tokens, "the name");
  const int64_t rank = version == 1 ? std::ssize(tokens) : take_integer(tokens, "the rank");
  Ints sizes;
  for (Tokens dims = take_several(tokens, rank, "dimensions"); !dims.empty();) {
    sizes.push_back(take_integer(dims, "a dimension"));
  }
  input.shape = shape_of(sizes);
  if (rank == 4) input.layout = "NCHW";
  const int64_t data_type = tokens.empty() ? 0 : take_integer(tokens, "the data type");
  input.type = element_type(data_type);
  if (input.type == ElementType::kUnknown) input.type_label = cat("type ", data_type);
  return input;
}

// Whatever doesn't have the expected type is shown as it stands.
Datum parse_scalar(std::string_view token, std::string_view type) {
  if (type == "string") return token;
  const std::optional<int64_t> integer = parse_integer(token);
  if (integer && type == "boolean") return *integer != 0;
  if (integer && !type.starts_with("float")) return *integer;
  if (const std::optional<double> real = parse_real(token)) return *real;
  return token;
}

// A list is a count and then its items, unless "count" says "pairs" or "rest". Takes nothing and
// gives null if the words don't make one.
Datum take_list(Tokens& tokens, const AttributeSchema& schema) {
  const std::string_view counted = schema.entry["count"].as_text();
  Tokens items = tokens;
  if (counted != "rest") {
    const size_t width = counted == "pairs" ? 2 : 1;
    const int64_t count = parse_integer(tokens.front()).value_or(-1);
    if (count < 0 || std::cmp_greater(count, (tokens.size() - 1) / width)) return {};
    items = tokens.subspan(1, static_cast<size_t>(count) * width);
  }
  const Datum numbers = parse_number_list(items);
  if (numbers.is_null()) return {};
  tokens = Tokens(items.end(), tokens.end());
  return schema.type.starts_with("float") ? numbers.as_floats() : numbers;
}

// Parameters are positional. Older writers leave out the last ones, and newer ones add more.
void parse_parameters(Tokens tokens, Node& node, ModelBuilder& model) {
  const size_t total = tokens.size();
  std::span<const AttributeSchema> schemas;
  if (node.schema) schemas = node.schema->attributes;
  for (const AttributeSchema& schema : schemas) {
    if (tokens.empty()) break;
    Datum value = schema.type.ends_with("[]") ? take_list(tokens, schema)
                                              : parse_scalar(take(tokens, ""), schema.type);
    if (value.is_null()) {
      model.warn(cat("Parameter ", in_quotes(schema.name), " of layer ", in_quotes(node.name),
                     " is not a well-formed list, and is shown by position."));
      break;
    }
    add(node.attributes, schema.name, std::move(value));
  }
  while (!tokens.empty()) {
    const std::string name = cat("parameter ", total - tokens.size());
    add(node.attributes, name, parse_scalar(take(tokens, ""), ""));
  }
}

Layer parse_layer(Tokens tokens, const OperatorTable& operators, ModelBuilder& model) {
  Layer layer;
  layer.node.type = take(tokens, "the type");
  layer.node.name = take(tokens, "the name");
  const int64_t input_count = take_integer(tokens, "the number of inputs");
  const int64_t output_count = take_integer(tokens, "the number of outputs");
  const Tokens inputs = take_several(tokens, input_count, "inputs");
  const Tokens outputs = take_several(tokens, output_count, "outputs");
  layer.inputs.assign(inputs.begin(), inputs.end());
  layer.outputs.assign(outputs.begin(), outputs.end());

  layer.node.schema = operators.find(layer.node.type);
  if (!layer.node.schema) model.warn_unknown_operator(layer.node.type);
  parse_parameters(tokens, layer.node, model);
  return layer;
}

// Worked out only for a message, since it scans the text.
size_t line_number(std::string_view text, std::string_view token) {
  return 1 + std::ranges::count(text.substr(0, token.data() - text.data()), '\n');
}

}  // namespace

ElementType element_type(int64_t data_type) {
  using enum ElementType;
  constexpr std::array kTypes{kFloat32, kFloat16, kInt8, kInt32, kBfloat16, kInt64, kUint32};
  const bool is_known = data_type >= 0 && data_type < std::ssize(kTypes);
  return is_known ? kTypes[static_cast<size_t>(data_type)] : kUnknown;
}

bool is_proto(const Range& file) {
  const std::string head = file.head(256);
  return header_version(split(without_byte_order_mark(head), ",").front()) != 0;
}

Proto parse_proto(std::string_view text, const OperatorTable& operators, ModelBuilder& model) {
  const std::vector<std::string_view> records = split(without_byte_order_mark(text), ",");
  const bool ends_inside_quotes = std::ranges::count(text, '"') % 2 != 0;
  if (records.size() <= kFirstLayerRecord ||
      (ends_inside_quotes && !tokens_of(records.back()).empty())) {
    fail("the text ends early, on line ",
         line_number(text, records.back().substr(records.back().size())),
         ". The file may be cut short");
  }

  Proto proto;
  proto.version = header_version(records.front());
  for (const std::string_view input : split(records[kInputsRecord], ":")) {
    const std::vector<std::string_view> tokens = tokens_of(input);
    if (tokens.empty()) continue;
    limits::kValues.check(proto.inputs.size());
    within([&] { proto.inputs.push_back(parse_input(tokens, proto.version)); }, "input ",
           in_quotes(tokens.front()));
  }
  proto.outputs = tokens_of(records[kOutputsRecord]);

  for (const std::string_view record : std::span(records).subspan(kFirstLayerRecord)) {
    const std::vector<std::string_view> tokens = tokens_of(record);
    if (tokens.empty()) continue;
    try {
      limits::kNodes.check(proto.layers.size() + 1);
      model.budget().spend(tokens.size() * sizeof(Attribute));
      proto.layers.push_back(parse_layer(tokens, operators, model));
    } catch (const Error& error) {
      fail("line ", line_number(text, tokens.front()), " (", in_quotes(tokens.front()),
           "): ", error.what());
    }
  }
  return proto;
}

}  // namespace netloupe::tnn
