// ONNX's encodings other than plain elements.
#pragma once

#include <memory>

#include "formats/proto/message.h"
#include "model/tensor.h"

namespace netloupe::onnx {

// The repeated field of a TensorProto that holds an element type when raw_data doesn't.
struct TypedField {
  uint32_t number;
  proto::Wire wire;
  uint32_t bytes;  // How much of the plain data one entry gives.
};

TypedField typed_field(ElementType type);

// `message` is the whole TensorProto.
std::shared_ptr<const Decoder> typed_field_decoder(Range message, ElementType type);

// `indices` has a flat position, or a row of coordinates, for each of `values`.
TensorPtr sparse_tensor(const TensorPtr& values, const TensorPtr& indices, Ints dims);

}  // namespace netloupe::onnx
