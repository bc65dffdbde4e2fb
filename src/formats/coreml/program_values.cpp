#include "formats/coreml/program_values.h"

#include <utility>

#include "formats/coreml/decoders.h"
#include "formats/coreml/settings.h"
#include "tensor/reader.h"

namespace netloupe::coreml {
namespace {

constexpr uint64_t kLongestSetting = 64;

ElementType program_element_type(int64_t number) {
  using enum ElementType;
  static constexpr std::pair<int64_t, ElementType> kTypes[] = {
      {1, kBool},          {2, kString},     {10, kFloat16}, {11, kFloat32}, {12, kFloat64},
      {13, kBfloat16},     {21, kInt8},      {22, kInt16},   {23, kInt32},   {24, kInt64},
      {25, kInt4},         {31, kUint8},     {32, kUint16},  {33, kUint32},  {34, kUint64},
      {35, kUint4},        {36, kUint2},     {37, kUint1},   {38, kUint6},   {39, kUint3},
      {40, kFloat8E4M3FN}, {41, kFloat8E5M2}};
  for (const auto& [known, type] : kTypes) {
    if (known == number) return type;
  }
  return kUnknown;
}

void describe_tensor_type(const Message& message, Value& value) {
  const int64_t number = message[tensor_type::kDataType].integer();
  value.type = program_element_type(number);
  if (value.type == ElementType::kUnknown) value.type_label = cat("type ", number);
  if (message[tensor_type::kRank].integer() < 0) return;
  Ints sizes;
  for (const Message& size : message.each(tensor_type::kDimensions)) {
    if (size[dimension::kUnknown][kOnlyField].integer() != 0) return;  // Any number of axes.
    const Message constant = size[dimension::kConstant];
    sizes.push_back(constant ? constant[kOnlyField].integer() : -1);
  }
  value.shape = shape_of(sizes);
}

void describe_type(const Message& message, Value& value) {
  const Message kind = chosen_field(message);
  // Containers are named by the tensors that they hold directly.
  const auto held = [&](uint32_t field) {
    const Message tensor = kind[field][value_type::kTensor];
    return tensor ? type_name(program_element_type(tensor[tensor_type::kDataType].integer())) : "…";
  };
  switch (kind.number()) {
    case value_type::kTensor: describe_tensor_type(kind, value); break;
    case value_type::kState:
      describe_tensor_type(kind[kOnlyField][value_type::kTensor], value);
      break;
    case value_type::kList: value.type_label = cat("list<", held(1), ">"); break;
    case value_type::kTuple: value.type_label = "tuple"; break;
    case value_type::kDictionary:
      value.type_label = cat("dictionary<", held(1), ", ", held(2), ">");
      break;
    default: value.type_label = cat("kind ", kind.number());
  }
}

Range integer_bytes(const Message& list, ElementType type) {
  Bytes bytes;
  const size_t width = std::min<size_t>(byte_width(type), sizeof(uint64_t));
  proto::Repeated items(list, kOnlyField, proto::Wire::kVarint);
  while (const Field item = items.next()) {
    for (size_t byte = 0; byte < width; ++byte) bytes.push_back(item.bits() >> (8 * byte));
  }
  return Range(std::move(bytes));
}

TensorPtr immediate_tensor(Tensor tensor, const Message& message) {
  const Message list = chosen_field(message);
  const bool is_whole_bytes = bit_width(tensor.type) >= 8;
  const uint32_t field = list.number();
  if (field == tensor_value::kStrings && tensor.type == ElementType::kString) {
    return string_tensor(list.texts(kOnlyField), tensor.dims);
  }
  if (field == tensor_value::kBytes) {
    tensor.bytes = list[kOnlyField].bytes();
  } else if ((field == tensor_value::kFloats && tensor.type == ElementType::kFloat32) ||
             (field == tensor_value::kDoubles && tensor.type == ElementType::kFloat64)) {
    tensor.bytes = packed_reals(list, kOnlyField, tensor.type);
  } else if (is_whole_bytes && !is_float(tensor.type) &&
             (field == tensor_value::kInts || field == tensor_value::kBools ||
              field == tensor_value::kLongs)) {
    tensor.bytes = integer_bytes(list, tensor.type);
  } else if (list) {
    tensor.unavailable = "its elements are stored in a way that netloupe doesn't know";
  }
  return seal(std::move(tensor));
}

TensorPtr tensor_in_file(Context& context, Tensor tensor, const Message& blob) {
  const std::string path = replaced(blob[blob_value::kFile].text(), "@model_path/", "");
  tensor.stored_size = (element_count(tensor.dims).value_or(0) * bit_width(tensor.type) + 7) / 8;
  const std::optional<Range> file = context.files.open(path);
  if (!file) {
    tensor.unavailable = context.files.why_not_in(path);
    return seal(std::move(tensor));
  }
  TensorPtr found = blob_tensor(std::move(tensor), *file, blob[blob_value::kOffset].bits());
  if (found->damaged) {
    context.model.warn(
        cat("The file ", in_quotes(path),
            " lacks some weights. It may be cut short, or belong to another model."));
  }
  return found;
}

Datum as_setting(const TensorPtr& tensor) {
  const uint64_t count = element_count(tensor->dims).value_or(UINT64_MAX);
  if (count > kLongestSetting || !tensor->unavailable.empty()) return {};
  const bool is_scalar = tensor->dims.empty();
  if (tensor->type == ElementType::kString) {
    const std::vector<std::string> texts =
        TensorReader(tensor).read_text(0, static_cast<size_t>(count), false);
    return is_scalar ? Datum(texts[0]) : texts;
  }
  if (const std::optional<Ints> numbers = read_ints(tensor, count)) {
    if (!is_scalar) return *numbers;
    return tensor->type == ElementType::kBool ? Datum(numbers->front() != 0) : numbers->front();
  }
  const std::optional<Floats> reals = read_floats(tensor, count);
  if (!reals) return {};
  return is_scalar ? Datum(reals->front()) : *reals;
}

Constant read_tensor_constant(Context& context, const Message& message) {
  Value described;
  describe_type(message[program_value::kType], described);
  const std::optional<Ints> dims = described.shape ? sizes_of(*described.shape) : std::nullopt;
  if (!dims) return {};
  Tensor tensor{.type = described.type, .dims = *dims};
  if (const Message blob = message[program_value::kBlob]) {
    return {tensor_in_file(context, std::move(tensor), blob)};
  }
  const TensorPtr stored =
      immediate_tensor(std::move(tensor), message[program_value::kImmediate][immediate::kTensor]);
  return {stored, as_setting(stored)};
}

}  // namespace

Value declared_value(const Message& message) {
  Value value;
  value.name = message[named_type::kName].text();
  describe_type(message[named_type::kType], value);
  return value;
}

Constant read_constant(Context& context, const Message& message) {
  const Message several =
      chosen_field(message[program_value::kImmediate], immediate::kTuple, immediate::kList);
  if (!several) return read_tensor_constant(context, message);
  List items;
  for (const Message& item : several.each(kOnlyField)) {
    const Constant constant = read_tensor_constant(context, item);
    items.push_back(constant.setting.is_null() && constant.tensor ? constant.tensor
                                                                  : constant.setting);
  }
  return {.setting = std::move(items)};
}

}  // namespace netloupe::coreml
