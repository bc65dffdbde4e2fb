#include "formats/lite/tensors.h"

#include <iterator>
#include <utility>

#include "formats/lite/quantization.h"
#include "formats/lite/sparse.h"
#include "formats/lite/strings.h"

namespace netloupe::lite {
namespace {

using flat::each;

ElementType shared_type(schema::TensorType type) {
  using enum ElementType;
  static constexpr ElementType kTypes[] = {kFloat32, kFloat16,    kInt32,  kUint8,     kInt64,
                                           kString,  kBool,       kInt16,  kComplex64, kInt8,
                                           kFloat64, kComplex128, kUint64, kUnknown,   kUnknown,
                                           kUint32,  kUint16,     kInt4,   kBfloat16};
  const auto index = static_cast<uint8_t>(type);
  return index < std::size(kTypes) ? kTypes[index] : kUnknown;
}

Ints read_sizes(const File& file, flat::Scalars sizes) {
  limits::kRank.check(sizes.size());
  return file.image.ints(sizes);
}

std::string variant_label(const File& file, const schema::Tensor& stored) {
  if (each(stored.variant_tensors()).empty()) return "variant";
  const schema::VariantSubType& item = *stored.variant_tensors()->Get(0);
  const Ints sizes = read_sizes(file, item.shape());
  return cat("variant<", type_name(shared_type(item.type())),
             sizes.empty() ? "" : " " + shape_text(shape_of(sizes)), ">");
}

std::string type_label(const File& file, const schema::Tensor& stored) {
  if (stored.type() == schema::TensorType::RESOURCE) return "resource";
  if (stored.type() == schema::TensorType::VARIANT) return variant_label(file, stored);
  const int64_t number = std::to_underlying(stored.type());  // NOLINT(*-signed-char-misuse)
  file.model.warn(cat("Element type ", number, " is not known."));
  return cat("type ", number);
}

// Files from before has_rank store a scalar and an unknown rank alike.
std::optional<Shape> read_shape(const File& file, const schema::Tensor& stored, const Ints& sizes) {
  const Ints signature = read_sizes(file, stored.shape_signature());
  if (!signature.empty()) return shape_of(signature);
  if (sizes.empty() && !stored.has_rank()) return std::nullopt;
  return shape_of(sizes);
}

Value read_tensor(const File& file, const schema::Tensor& stored) {
  Value value;
  value.name = flat::text(stored.name());
  Tensor data{.type = shared_type(stored.type()), .dims = read_sizes(file, stored.shape())};
  locate_buffer(file, stored.buffer(), data);
  file.vendor.amend(stored, data, value);
  value.type = data.type;
  if (value.type_text().empty()) value.type_label = type_label(file, stored);
  if (stored.quantization()) read_quantization(file, *stored.quantization(), data.dims, value);
  if (stored.is_variable()) add(value.properties, "variable", true);

  if (data.bytes.empty() && data.unavailable.empty()) {
    value.shape = read_shape(file, stored, data.dims);
    return value;
  }
  if (data.type == ElementType::kString) {
    data.decoder = string_decoder(data.bytes);
  } else if (stored.sparsity() && data.unavailable.empty()) {
    make_sparse(file, *stored.sparsity(), data);
  }
  set_tensor(value, seal(std::move(data)));
  return value;
}

}  // namespace

void read_tensors(const File& file, const schema::SubGraph& subgraph, GraphBuilder& graph) {
  const auto& tensors = each(subgraph.tensors());
  for (uint32_t index = 0; index < tensors.size(); ++index) {
    within([&] { graph.add_value(read_tensor(file, *tensors.Get(index))); }, "tensor ", index);
  }
  // These refer to other tensors, which may come later.
  for (uint32_t index = 0; index < tensors.size(); ++index) {
    const schema::QuantizationParameters* stored = tensors.Get(index)->quantization();
    if (!stored || !stored->details()) continue;
    within([&] { read_quantization_details(file, *stored, graph, index); }, "tensor ", index);
  }
}

void locate_buffer(const File& file, uint32_t index, Tensor& data) {
  // Buffer 0 is empty by convention, and some writers leave it out.
  if (index == 0 && each(file.root().buffers()).empty()) return;
  const schema::Buffer& buffer = flat::at(file.root().buffers(), index, "its buffer", "buffers");
  // Writers put 1 as a placeholder for an offset.
  if (buffer.offset() > 1) {
    locate(data, file.input.bytes, buffer.offset(), buffer.size(), file.model);
  } else {
    data.bytes = file.image.bytes(buffer.data());
  }
}

}  // namespace netloupe::lite
