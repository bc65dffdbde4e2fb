#include "formats/onnx/tensors.h"

#include <utility>

#include "formats/onnx/decoders.h"
#include "formats/onnx/schema.h"
#include "formats/onnx/types.h"

namespace netloupe::onnx {
namespace {

using proto::Field;
using proto::Message;
using proto::Wire;

constexpr int64_t kExternalLocation = 1;

uint64_t plain_size(const Tensor& tensor) {
  return (element_count(tensor.dims).value_or(0) * bit_width(tensor.type) + 7) / 8;
}

void find_typed_field(const Message& message, Tensor& tensor) {
  const TypedField typed = typed_field(tensor.type);
  Field last;
  uint64_t occurrences = 0;
  for (const Field& field : message.each(typed.number)) {
    last = field;
    ++occurrences;
  }
  const bool is_one_run = occurrences == 1 && last.wire() == Wire::kBytes;
  tensor.bytes = is_one_run ? last.bytes() : message.bytes();
  if (is_one_run && (typed.wire == Wire::kFixed32 || typed.wire == Wire::kFixed64)) return;

  tensor.decoder = typed_field_decoder(message.bytes(), tensor.type);
  // An entry takes a byte at least, which bounds what the shape can claim.
  const uint64_t entries =
      typed.bytes == 0 ? element_count(tensor.dims).value_or(0) : plain_size(tensor) / typed.bytes;
  if (typed.bytes > 0) tensor.stored_size = plain_size(tensor);
  if (entries > 0 && occurrences == 0) {
    tensor.unavailable = "the file holds no data for it";
  } else if (entries > (typed.wire == Wire::kBytes ? occurrences : tensor.bytes.size())) {
    tensor.unavailable =
        cat("the file has fewer than the ", entries, " entries that its shape needs");
  }
}

}  // namespace

NamedTensor TensorFinder::dense(const Message& message) {
  NamedTensor named;
  Tensor tensor;
  Field raw_data;
  bool is_external = false;
  for (const Field& field : message.fields()) {
    switch (field.number()) {
      case tensor_proto::kName: named.name = field.text(); break;
      case tensor_proto::kRawData: raw_data = field; break;
      case tensor_proto::kDataLocation: is_external = field.integer() == kExternalLocation; break;
      case tensor_proto::kSegment: tensor.unavailable = "it is one segment of a tensor"; break;
      case tensor_proto::kDataType:
        tensor.type = read_element_type(field.integer(), model_);
        if (tensor.type == ElementType::kUnknown) named.type_label = cat("type ", field.integer());
        break;
      default: break;
    }
  }
  tensor.dims = message.integers(tensor_proto::kDims);

  if (is_external) {
    find_external(message, tensor);
  } else if (raw_data.size() > 0) {
    tensor.bytes = raw_data.bytes();
  } else {
    find_typed_field(message, tensor);
  }
  model_.budget().spend(sizeof tensor + sizeof(Dim) * tensor.dims.size());
  named.tensor = seal(std::move(tensor));
  if (!is_external && !named.tensor->unavailable.empty() && named.type_label.empty()) {
    model_.warn(
        cat("Tensor ", in_quotes(named.name), " can't be shown: ", named.tensor->unavailable, "."));
  }
  return named;
}

NamedTensor TensorFinder::sparse(const Message& message) {
  NamedTensor named = dense(message[sparse_proto::kValues]);
  const TensorPtr values = named.tensor;
  const Message stored_indices = message[sparse_proto::kIndices];
  const TensorPtr indices = stored_indices ? dense(stored_indices).tensor : seal({});
  named.tensor = sparse_tensor(values, indices, message.integers(sparse_proto::kDims));
  return named;
}

void TensorFinder::find_external(const Message& message, Tensor& tensor) {
  Attributes entries;
  for (const Field& entry : message.each(tensor_proto::kExternalData)) {
    read_entry(entry, entries, model_);
  }
  const auto number = [&](std::string_view key, uint64_t fallback) {
    const std::string_view text = trim(find(entries, key).as_text());
    if (text.empty()) return fallback;
    const int64_t parsed = parse_integer(text).value_or(-1);
    if (parsed < 0) fail("its external ", key, " is ", in_quotes(text), ", not a number of bytes");
    return static_cast<uint64_t>(parsed);
  };
  const std::string location(find(entries, "location").as_text());
  const uint64_t offset = number("offset", 0);
  // A length of 0 means "not given" to ONNX's own loaders too.
  const uint64_t stated_length = number("length", 0);
  const uint64_t length = stated_length > 0 ? stated_length : plain_size(tensor);

  const std::optional<Range> file = companions_.open(location);
  if (file && file->holds(offset, length)) {
    tensor.bytes = file->slice(offset, length, "external data");
    return;
  }
  tensor.stored_size = plain_size(tensor);
  tensor.unavailable = companions_.why_not_in(location);
  if (file) {
    model_.warn(cat("The file ", in_quotes(location), " is cut short or belongs to another model, ",
                    "so some weights can't be shown."));
  }
}

}  // namespace netloupe::onnx
