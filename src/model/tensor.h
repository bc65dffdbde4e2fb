// The data of a constant: where it lies in a file, and how to decode it on request.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/range.h"
#include "model/element_type.h"
#include "model/shape.h"

namespace netloupe {

struct Tensor;
using TensorPtr = std::shared_ptr<const Tensor>;

// Scales that stay in the file, because they are many or lie in a companion. Each serves one block
// of the quantised tensor: real = factor * scale * (stored - zero_point) + offset.
struct BlockScales {
  // A block's size along each axis: {1, 32} for runs of 32 in a row, {1, K} for a scale per row.
  // The last block along an axis may be cut short.
  Ints block;
  // Each holds a number per block, in row-major order, or one for all. Only `scale` is needed.
  TensorPtr scale;
  TensorPtr zero_point;
  TensorPtr offset;
  double factor = 1;
  // Where the file's tensor is only a container, such as bytes that hold two 4-bit numbers each:
  // the numbers themselves, in their own type and shape, to which `block` then refers.
  TensorPtr unpacked;
};

// real = scale * (stored - zero_point). With neither `scale` nor `blocks`, the value is quantised
// in a way that can't be applied, and `scheme` says which.
struct Quantization {
  Floats scale;
  Floats zero_point;            // Empty means zeros; one value serves every scale.
  std::optional<int64_t> axis;  // With several scales: one per slice along this axis.
  std::string scheme;           // For people, where the above doesn't tell all: "blocks of 32".
  std::optional<BlockScales> blocks;  // In place of `scale`, for a constant.
};

// An encoding other than plain row-major elements. Positions count elements in row-major order,
// and the caller has checked them against the tensor's size. Damaged data fails with an Error.
// Making a decoder must read nothing: it looks at the file when it is first asked.
class Decoder {
 public:
  virtual ~Decoder();

  // Writes elements from `first` on, byte_width(type) bytes each, until `out` is full.
  // Elements of fewer than 8 bits take a byte each, and signed ones are sign-extended.
  virtual void read(uint64_t first, std::span<uint8_t> out) const;

  // For encodings that carry scales of their own, which Quantization can't or needn't hold.
  virtual bool has_real_values() const { return false; }
  virtual void read_real(uint64_t first, std::span<double> out) const;
  // Those scales, for the weight check. May stay empty.
  virtual Floats scales() const { return {}; }

  // Where elements are looked up in a palette: the type of the indexes, which limits their
  // precision.
  virtual std::optional<ElementType> index_type() const { return std::nullopt; }

  // The file doesn't name this encoding, so a failure may mean another one rather than damage.
  virtual bool is_presumed() const { return false; }

  // For tensors of strings.
  virtual std::vector<std::string> read_strings(uint64_t first, size_t count) const;
};

struct Tensor {
  ElementType type = ElementType::kUnknown;
  Ints dims;
  // Without a decoder: little-endian elements, narrow ones packed from the lowest bit up, perhaps
  // padded at the end. With one: the encoded bytes, which identify shared weights.
  Range bytes;
  std::shared_ptr<const Decoder> decoder;
  std::string encoding;  // For people: "sparse", "IDST type 1, 4 bits". Empty if plain.
  // Why there are no values: "the file model.weight is missing". Empty if there are.
  std::string unavailable;
  // Set where `bytes` doesn't tell: a missing companion, or data in several pieces.
  std::optional<uint64_t> stored_size;
  // It is unavailable because the file is broken, rather than incomplete or past our knowledge.
  bool damaged = false;

  uint64_t stored_bytes() const { return stored_size.value_or(bytes.size()); }
};

// Makes the tensor shareable. One whose plain bytes are too few, or whose type or size is unknown,
// is marked unavailable, so that nothing else has to check.
TensorPtr seal(Tensor tensor);

}  // namespace netloupe
