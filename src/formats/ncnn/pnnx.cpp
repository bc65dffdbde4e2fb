#include "formats/ncnn/pnnx.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "formats/ncnn/companion.h"
#include "formats/ncnn/operands.h"
#include "formats/reader/number_list.h"
#include "formats/reader/zip.h"

namespace netloupe::ncnn {
namespace {

ElementType pnnx_type(std::string_view name) {
  using enum ElementType;
  constexpr std::array<std::pair<std::string_view, ElementType>, 13> kTypes{
      {{"f32", kFloat32},
       {"f64", kFloat64},
       {"f16", kFloat16},
       {"bf16", kBfloat16},
       {"i64", kInt64},
       {"i32", kInt32},
       {"i16", kInt16},
       {"i8", kInt8},
       {"u8", kUint8},
       {"bool", kBool},
       {"c32", kComplex32},
       {"c64", kComplex64},
       {"c128", kComplex128}}};
  for (const auto& [spelling, type] : kTypes) {
    if (spelling == name) return type;
  }
  return kUnknown;
}

// The items of "(1,2)" or "[1,2]".
Words tuple_items(std::string_view tuple) {
  Words items = split(tuple.substr(1, tuple.size() - 2), ",");
  std::erase(items, std::string_view());
  return items;
}

// "(1,?,%width)f32"
std::pair<Shape, ElementType> parse_tensor_type(std::string_view text) {
  const size_t end = text.rfind(')');
  if (!text.starts_with('(') || end == std::string_view::npos) {
    fail(in_quotes(text), " is not a shape and a type, such as (1,3)f32");
  }
  Shape shape;
  for (const std::string_view item : tuple_items(text.substr(0, end + 1))) {
    limits::kRank.check(shape.size() + 1);
    Dim& dim =
        shape.emplace_back(Dim{.size = std::max<int64_t>(-1, parse_integer(item).value_or(-1))});
    if (item.starts_with('%')) dim.symbol = item.substr(1);
  }
  return {std::move(shape), pnnx_type(text.substr(end + 1))};
}

Datum parse_python_scalar(std::string_view text) {
  if (text == "None") return {};
  if (text == "True" || text == "False") return text == "True";
  if (const std::optional<int64_t> whole = parse_integer(text)) return *whole;
  if (const std::optional<double> real = parse_real(text)) return *real;
  return text;
}

Datum parse_python(std::string_view text) {
  const bool is_tuple = (text.starts_with('(') && text.ends_with(')')) ||
                        (text.starts_with('[') && text.ends_with(']'));
  if (!is_tuple) return parse_python_scalar(text);
  const Words parts = tuple_items(text);
  if (Datum numbers = parse_number_list(parts); !numbers.is_null()) return numbers;
  List items;
  for (const std::string_view part : parts) items.push_back(parse_python_scalar(part));
  return items;
}

bool has_weights(const TextGraph& text) {
  return std::ranges::any_of(text.lines, [](const Line& line) {
    return std::ranges::any_of(line.parameters, [](auto word) { return word.starts_with('@'); });
  });
}

// Each weight is the entry "<layer>.<key>" of a zip.
class WeightArchive {
 public:
  WeightArchive(const Companion& file, ModelBuilder& model)
      : name_(file.name), model_(model), failure_(file.why_absent) {
    if (!file.bytes) return;
    if (const auto error = failure_of([&] { entries_ = zip::entries(*file.bytes); })) {
      model.warn(cat("The weights can't be read from ", in_quotes(name_), ": ", *error, "."));
      failure_ = cat("the file ", name_, " is not a whole zip");
      is_damaged_ = true;
    }
    for (uint32_t index = 0; index < entries_.size(); ++index) {
      positions_.insert(entries_[index].name, index);
    }
  }

  TensorPtr tensor(const std::string& entry, std::string_view declaration) const {
    const auto [shape, type] = parse_tensor_type(declaration);
    Tensor tensor{.type = type, .unavailable = failure_, .damaged = is_damaged_};
    for (const Dim& dim : shape) tensor.dims.push_back(dim.size);
    if (!failure_.empty()) return seal(std::move(tensor));

    const uint32_t position = positions_.find(entry);
    if (position != kNone) tensor.bytes = entries_[position].data();
    const uint64_t size = element_count(shape).value_or(0) * byte_width(type);
    if (type != ElementType::kUnknown && tensor.bytes.size() != size) {
      model_.warn(cat("The file ", in_quotes(name_),
                      " lacks some weights, or has them in another size. It may belong to another "
                      "model."));
      tensor.unavailable = cat(name_, " has no entry of this name and size");
      tensor.damaged = true;
    }
    return seal(std::move(tensor));
  }

 private:
  std::string name_;
  ModelBuilder& model_;
  std::vector<zip::Entry> entries_;
  NameIndex positions_;
  std::string failure_;
  bool is_damaged_ = false;
};

class PnnxReader {
 public:
  PnnxReader(const WeightArchive& archive, const OperatorTable& operators, ModelBuilder& model)
      : archive_(archive), operators_(operators), model_(model), graph_(model.add_graph("main")) {}

  void read_line(const Line& line) {
    const std::vector<ValueId> inputs = values_named(line.inputs);
    const std::vector<ValueId> outputs = values_named(line.outputs);
    Node node;
    node.type = line.type;
    node.name = line.name;
    node.schema = operators_.find(line.type);
    const bool is_constant = line.type == "pnnx.Attribute" && outputs.size() == 1;

    std::vector<NamedOperand> named;
    std::vector<ValueId> unnamed = inputs;
    for (const std::string_view word : line.parameters) {
      const size_t sign = word.find('=');
      if (sign == 0 || sign == std::string_view::npos) {
        fail("the parameter ", in_quotes(word), " is not of the form key=value");
      }
      const std::string key(word.substr(1, sign - 1));
      const std::string_view text = word.substr(sign + 1);
      if (word.starts_with('#')) {
        describe(graph_.find(key), text);
      } else if (word.starts_with('$')) {
        name_operand(key, graph_.find(text), unnamed, named);
      } else if (word.starts_with('@')) {
        const std::string entry = cat(line.name, ".", key);
        const ValueId id = is_constant ? outputs[0] : graph_.add_value(Value());
        graph_.value(id).name = entry;
        set_tensor(graph_.value(id), archive_.tensor(entry, text));
        model_.budget().spend(entry.size());
        named.push_back({key, id});
      } else {
        add(node.attributes, word.substr(0, sign), parse_python(text));
      }
    }

    Graph& graph = graph_.graph();
    if (line.type == "pnnx.Input") {
      graph.inputs.insert(graph.inputs.end(), outputs.begin(), outputs.end());
    } else if (line.type == "pnnx.Output") {
      graph.outputs.insert(graph.outputs.end(), inputs.begin(), inputs.end());
    } else if (!is_constant || named.empty()) {
      if (!node.schema) model_.warn_unknown_operator(node.type);
      node.inputs = input_ports(node.schema, unnamed, std::move(named));
      graph_.add_node(std::move(node), {}, outputs);
    }
  }

 private:
  std::vector<ValueId> values_named(const Words& names) {
    std::vector<ValueId> values;
    for (const std::string_view name : names) values.push_back(graph_.named(name));
    return values;
  }

  void describe(ValueId id, std::string_view declaration) {
    if (id == kNone || graph_.value(id).constant) return;
    Value& value = graph_.value(id);
    std::tie(value.shape, value.type) = parse_tensor_type(declaration);
  }

  void name_operand(const std::string& name, ValueId id, std::vector<ValueId>& unnamed,
                    std::vector<NamedOperand>& named) {
    model_.budget().spend(unnamed.size());
    const auto operand = std::ranges::find(unnamed, id);
    if (operand == unnamed.end()) return;
    unnamed.erase(operand);
    named.push_back({name, id});
  }

  const WeightArchive& archive_;
  const OperatorTable& operators_;
  ModelBuilder& model_;
  GraphBuilder& graph_;
};

}  // namespace

bool is_pnnx(const TextGraph& text) {
  return std::ranges::any_of(text.lines, [](const Line& line) {
    return line.type == "pnnx.Input" || line.type == "pnnx.Output";
  });
}

void read_pnnx(const TextGraph& text, const Input& input, ModelBuilder& model) {
  const WeightArchive archive(has_weights(text) ? open_companion(input, model) : Companion(),
                              model);
  PnnxReader reader(archive, input.operators, model);
  for (const Line& line : text.lines) within([&] { reader.read_line(line); }, "line ", line.number);
}

}  // namespace netloupe::ncnn
