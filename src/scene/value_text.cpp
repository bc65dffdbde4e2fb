#include "scene/value_text.h"

#include <cmath>

#include "io/error.h"
#include "io/text.h"
#include "scene/font.h"
#include "tensor/reader.h"

namespace netloupe::scene {
namespace {

constexpr size_t kLongestSymbol = 17;
constexpr uint64_t kMostShownIntegers = 6;
constexpr int kShownDigits = 4;
// A file up to this size is in memory. In a larger one, each constant could cost a slow read.
constexpr uint64_t kLargestFileWithShownValues = 8 << 20;

bool is_quick_to_read(const Value& value) {
  if (!value.tensor || !value.tensor->unavailable.empty()) return false;
  const Source* file = value.tensor->bytes.source();
  return file == nullptr || file->size() <= kLargestFileWithShownValues;
}

// Exporters write "to the end" and "from the start" as the extremes of an integer type.
std::string integer_text(int64_t number) {
  if (number >= INT64_MAX - 1 || number == INT32_MAX) return "∞";
  if (number <= INT64_MIN + 1 || number == INT32_MIN || number == -INT32_MAX) return "-∞";
  return cat(number);
}

std::optional<double> single_real(const Value& value) {
  return is_quick_to_read(value) ? read_single_real(value) : std::nullopt;
}

// "f32" for "float32", as compilers write it.
std::string short_type_text(const Value& value) {
  const std::string_view name = value.type_text();
  for (const std::string_view word : {"float", "uint", "int"}) {
    if (name.starts_with(word)) return cat(word.substr(0, 1), name.substr(word.size()));
  }
  return std::string(name);
}

std::string type_and_shape_text(const Value& value) {
  if (!value.shape) return short_type_text(value);
  if (value.shape->empty()) return std::string(trim(short_type_text(value) + " scalar"));
  return cat(short_type_text(value), "[", short_shape_text(value), "]");
}

}  // namespace

std::string real_number_text(double number) {
  if (std::isinf(number)) return number < 0 ? "-∞" : "∞";
  const bool is_whole = number == std::round(number) && std::abs(number) < 1e7;
  return is_whole ? cat(std::llround(number)) : rounded_real_text(number, kShownDigits);
}

std::string LinearScale::text() const {
  return cat("scale ", real_number_text(scale),
             zero_point == 0 ? "" : ", zero " + real_number_text(zero_point));
}

std::optional<LinearScale> operand_scale(const Graph& graph, const Node& node) {
  const std::vector<ValueId> operands = node.operands();
  if (operands.size() < 2 || operands.size() > 3 || operands[1] == kNone) return std::nullopt;
  const Value& factor = graph.values[operands[1]];
  const std::optional<double> scale = is_float(factor.type) ? single_real(factor) : std::nullopt;
  if (!scale) return std::nullopt;
  if (operands.size() == 2 || operands[2] == kNone) return LinearScale{*scale};
  // Two floats would be the ends of a range.
  const Value& offset = graph.values[operands[2]];
  const std::optional<double> zero_point =
      is_integer(offset.type) ? single_real(offset) : std::nullopt;
  if (!zero_point) return std::nullopt;
  return LinearScale{*scale, *zero_point};
}

std::optional<LinearScale> scale_of(const Scene& scene, ValueId id) {
  const Value& value = scene.graph->values[id];
  if (value.quantization && value.quantization->scale.size() == 1) {
    const Floats& zero_point = value.quantization->zero_point;
    return LinearScale{value.quantization->scale[0], zero_point.empty() ? 0 : zero_point[0]};
  }
  if (value.producer == kNone || scene.op_of(value.producer).op != ops::Op::kQuantize)
    return std::nullopt;
  return operand_scale(*scene.graph, scene.graph->nodes[value.producer]);
}

std::string short_shape_text(const Value& value) {
  if (!value.shape) return {};
  const auto is_long = [](const Dim& dim) { return dim.symbol.size() > kLongestSymbol; };
  if (std::ranges::none_of(*value.shape, is_long)) return shape_text(*value.shape);
  Shape shortened;
  for (const Dim& dim : *value.shape) {
    shortened.push_back({dim.size, shown_text(dim.symbol, kLongestSymbol)});
  }
  return shape_text(shortened);
}

std::string numbers_text(const Value& value) {
  if (!is_quick_to_read(value)) return {};
  if (is_float(value.tensor->type) || value.quantization) {
    const std::optional<double> number = single_real(value);
    return number ? real_number_text(*number) : "";
  }
  if (!is_integer(value.tensor->type) || value.tensor->dims.size() > 1) return {};
  std::string text;
  for (const int64_t number : read_ints(value.tensor, kMostShownIntegers).value_or(Ints{})) {
    text += cat(text.empty() ? "" : ", ", integer_text(number));
  }
  return text.size() <= kLongestCell ? text : "";
}

std::string weight_text(const Value& value) {
  const std::string numbers = numbers_text(value);
  return numbers.empty() ? type_and_shape_text(value) : numbers;
}

std::string weight_text(const Scene& scene, const simplify::Weight& weight) {
  const Value& stored = scene.graph->values[weight.stored];
  if (weight.stored == weight.operand) return weight_text(stored);

  // Numbers are shown only where it is plain what one conversion makes of them.
  const Value& operand = scene.graph->values[weight.operand];
  // A weight that is filled or broadcast has nothing in common with the constant that it is made
  // of.
  const bool is_same_size = stored.shape && operand.shape &&
                            element_count(*stored.shape) == element_count(*operand.shape);
  if (!is_same_size) return type_and_shape_text(operand);
  std::string fallback = type_and_shape_text(stored);
  if (operand.producer == kNone) return fallback;
  const ops::CanonicalOp& op = scene.op_of(operand.producer);
  if (op.op == ops::Op::kConstant || op.op == ops::Op::kIdentity) {
    return op.operands.empty() || op.operand(0) == weight.stored ? weight_text(stored) : fallback;
  }
  if (op.operand(0) != weight.stored) return fallback;
  const bool widens = op.op == ops::Op::kCast && is_float(operand.type) &&
                      bit_width(operand.type) >= bit_width(stored.type);
  if (widens && !stored.quantization) return weight_text(stored);
  if (op.op != ops::Op::kDequantize) return fallback;
  const Node& converter = scene.graph->nodes[operand.producer];
  if (stored.quantization || (is_float(stored.type) && converter.operands().size() == 1))
    return weight_text(stored);
  const std::optional<double> number = single_real(stored);
  const std::optional<LinearScale> scale = operand_scale(*scene.graph, converter);
  return number && scale ? real_number_text(scale->scale * (*number - scale->zero_point))
                         : fallback;
}

Size Caption::size() const {
  const double type_width = type.empty() ? 0 : text_width(type + " ", {kRowFont.size, true});
  const double last_line = type_width + text_width(shape, kRowFont);
  const int lines = (name.empty() ? 0 : 1) + (last_line == 0 ? 0 : 1);
  return {std::ceil(std::max(text_width(name, kRowFont), last_line)), lines * kLabelLineHeight};
}

Caption caption_of(const Scene& scene, ValueId value) {
  // An input or an output says it all in its own box.
  if (scene.box_of_value[value] != kNone) return {};
  const Value& subject = scene.graph->values[value];
  Caption caption;
  if (scene.options.names) caption.name = shown_text(subject.name, kLongestName);
  if (!scene.options.shapes) return caption;
  caption.shape = shown_text(short_shape_text(subject), kLongestName);
  const uint64_t arriving = scene.arriving_types[scene.box_of_node[subject.producer]];
  // Nothing is known to change after a value of unknown type.
  const uint64_t same_or_unknown = uint64_t{1} << static_cast<int>(subject.type) | 1;
  if (subject.type != ElementType::kUnknown && (arriving & same_or_unknown) == 0) {
    caption.type = type_name(subject.type);
  }
  return caption;
}

}  // namespace netloupe::scene
