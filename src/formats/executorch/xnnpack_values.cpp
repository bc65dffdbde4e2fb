#include "formats/executorch/xnnpack_values.h"

#include <utility>

#include "formats/aten/quantization.h"
#include "tensor/reader.h"
#include "tensor/strided.h"

namespace netloupe::executorch {
namespace {

// Four-bit weights are stored unsigned, 8 above their values.
constexpr uint8_t kFourBitZeroPoint = 8;

ElementType xnnpack_type(xnn::Datatype type) {
  using enum xnn::Datatype;
  switch (type) {
    case fp32:
    case pfp32: return ElementType::kFloat32;
    case fp16: return ElementType::kFloat16;
    case bf16: return ElementType::kBfloat16;
    case qint8:
    case qcint8:
    case qdint8:
    case qpint8: return ElementType::kInt8;
    case quint8: return ElementType::kUint8;
    case qint32:
    case qcint32:
    case int32_: return ElementType::kInt32;
    case qcint4:
    case qbint4: return ElementType::kUint4;
    default: return ElementType::kUnknown;
  }
}

// Null in early files, whose constants are inside the flatbuffer.
const xnn::Constant* constant_record(const XnnpackBlob& blob, uint32_t index) {
  const auto* records = blob.image.root<xnn::Graph>().constants();
  if (flat::each(records).empty()) return nullptr;
  return &flat::at(records, index, "its constant", "constants");
}

Tensor constant_bytes(const XnnpackBlob& blob, uint32_t index) {
  const xnn::Constant* record = constant_record(blob, index);
  if (!record) {
    const auto* buffers = blob.image.root<xnn::Graph>().inline_constants();
    return {.bytes = blob.image.bytes(flat::at(buffers, index, "its buffer", "buffers").bytes())};
  }
  if (flat::text(record->key()).empty()) {
    return {.bytes = surviving_part(blob.constants, record->offset(), record->size())};
  }
  return blob.program.named_bytes(flat::text(record->key()));
}

TensorPtr constant_tensor(Tensor data, ElementType type, const Ints& dims) {
  data.type = type;
  // Each row of four-bit numbers starts on a byte.
  Ints padded = dims;
  if (bit_width(type) == 4 && !dims.empty()) padded.back() += padded.back() % 2;
  return strided_tensor(std::move(data), {dims, dense_strides(padded)});
}

// Scales are listed as float32, or are a constant of `constant_type`.
template <class Scales>
TensorPtr scale_tensor(const XnnpackBlob& blob, const Scales& scales, ElementType constant_type,
                       const Ints& dims) {
  if (scales.scale_constant() != 0) {
    return constant_tensor(constant_bytes(blob, scales.scale_constant()), constant_type, dims);
  }
  return constant_tensor({.bytes = blob.image.bytes(scales.scale())}, ElementType::kFloat32, dims);
}

TensorPtr zero_point_of(ElementType type) {
  if (bit_width(type) != 4) return nullptr;
  return seal({.type = ElementType::kUint8, .bytes = Range(Bytes{kFourBitZeroPoint})});
}

std::shared_ptr<const Quantization> xnnpack_scales(const XnnpackBlob& blob,
                                                   const xnn::QuantizedTensor& stored,
                                                   ElementType type, const Ints& dims) {
  if (const auto* channels = stored.scales_as_PerChannel()) {
    const uint32_t axis = checked_index(channels->axis(), dims.size(), "its channel axis", "axes");
    return aten::per_channel(dims, axis,
                             scale_tensor(blob, *channels, ElementType::kFloat32, {dims[axis]}),
                             zero_point_of(type));
  }
  Quantization quantization{.scheme = "an unknown scheme"};
  const auto* groups = stored.scales_as_PerGroup();
  if (const auto* whole = stored.scales_as_PerTensor()) {
    quantization = {.scale = {whole->scale()},
                    .zero_point = {static_cast<double>(whole->zero_point())}};
  } else if (stored.scales_as_PerToken()) {
    quantization.scheme = "dynamic, with a scale for each token";
  } else if (groups && dims.size() == 2 && groups->group_size() > 0) {
    const Ints grid{dims[0], dims[1] / groups->group_size()};
    quantization.scheme = cat("blocks of ", groups->group_size());
    quantization.blocks = {.block = {1, groups->group_size()},
                           .scale = scale_tensor(blob, *groups, ElementType::kBfloat16, grid),
                           .zero_point = zero_point_of(type)};
  }
  return std::make_shared<Quantization>(std::move(quantization));
}

}  // namespace

const xnn::Tensor& tensor_in(const xnn::Value& stored) {
  const xnn::QuantizedTensor* quantized = stored.content_as_QuantizedTensor();
  const xnn::Tensor* tensor = quantized ? quantized->tensor() : stored.content_as_Tensor();
  if (!tensor) fail("a value is of an unknown kind");
  return *tensor;
}

Value describe_xnnpack_value(const XnnpackBlob& blob, const xnn::Value& stored) {
  const xnn::Tensor& tensor = tensor_in(stored);
  const Ints dims = blob.image.ints(tensor.dims());
  Value value;
  value.type = xnnpack_type(tensor.datatype());
  if (value.type == ElementType::kUnknown) {
    value.type_label = cat("type ", std::to_underlying(tensor.datatype()));
  }
  value.shape = shape_of(dims);
  if (tensor.constant() != 0) {
    set_tensor(value, constant_tensor(constant_bytes(blob, tensor.constant()), value.type, dims));
    if (const auto* record = constant_record(blob, tensor.constant())) {
      value.name = flat::text(record->key());
    }
  }
  if (const xnn::QuantizedTensor* quantized = stored.content_as_QuantizedTensor()) {
    value.quantization = xnnpack_scales(blob, *quantized, value.type, dims);
  }
  return value;
}

}  // namespace netloupe::executorch
