// Decodes stretches of a tensor, of any type and encoding, so that nothing needs all of it at once.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/model.h"
#include "tensor/scales.h"

namespace netloupe {

// Positions count elements in row-major order. Reading past the end, or from a tensor that is
// unavailable or damaged, fails with an Error.
class TensorReader {
 public:
  explicit TensorReader(TensorPtr tensor, std::shared_ptr<const Quantization> quantization = {});
  // Fails if the value has no tensor.
  explicit TensorReader(const Value& value);

  // The reader to use for a value's real numbers. Its shape differs from the stored one where
  // numbers are packed in a container. Fails if the value is quantised and that can't be undone.
  static TensorReader dequantizing(const Value& value);
  // What lies at these indexes of the leading axes, as a tensor of its own.
  TensorReader slice(const Ints& indexes) const;

  const Tensor& tensor() const { return *tensor_; }
  ElementType type() const { return tensor_->type; }
  const Ints& dims() const { return dims_; }
  uint64_t count() const { return count_; }

  // As Decoder::read: byte_width(type) bytes per element.
  void read(uint64_t first, std::span<uint8_t> out) const;
  // The stored numbers; the magnitude of complex ones.
  void read_numbers(uint64_t first, std::span<double> out) const;
  // Whether scales are known, and fit the tensor's shape.
  bool can_dequantize() const;
  // Dequantised if it can be, else the stored numbers.
  void read_real(uint64_t first, std::span<double> out) const;
  // For people. Exact for 64-bit integers too.
  std::vector<std::string> read_text(uint64_t first, size_t count, bool dequantize) const;

 private:
  void require(uint64_t first, uint64_t count) const;
  bool decodes_real_values() const;

  TensorPtr tensor_;
  std::optional<ScaleGrid> scales_;
  Ints dims_;
  uint64_t start_ = 0;  // Of a slice, in the tensor.
  uint64_t count_ = 0;
};

// As TensorReader::dequantizing(), but it also fails for narrow numbers without scales. Those are
// most likely quantised, with scales that the file keeps in a way that is not known.
TensorReader real_values_of(const Value& value);

// Whether TensorReader::dequantizing() would give other numbers than the stored ones.
bool can_dequantize(const Value& value);

// All of a small constant; nothing if it has more than `most` elements or can't be read.
// read_ints() takes integer and bool tensors only.
std::optional<Ints> read_ints(const TensorPtr& tensor, uint64_t most);
std::optional<Floats> read_floats(const TensorPtr& tensor, uint64_t most);
// The dequantised number of a constant that has just one.
std::optional<double> read_single_real(const Value& value);

}  // namespace netloupe
