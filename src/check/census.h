// Counts the special elements of a tensor, piece by piece.
#pragma once

#include <optional>

#include "model/model.h"
#include "tensor/tally.h"

namespace netloupe::check {

// Those that quantised numbers are kept in.
inline bool is_narrow_integer(ElementType type) {
  return is_integer(type) && bit_width(type) <= 16;
}

class Census {
 public:
  // Without `with_magnitudes`, which takes two more passes, denormals and overflows stay 0.
  Census(const Value& value, bool with_magnitudes);

  // Takes what TensorReader::read() gives, and may change it.
  void add(Bytes& elements);

  uint64_t count() const { return count_; }
  // Elements that stand for zero; nothing where that differs from place to place.
  std::optional<uint64_t> zeros() const;
  uint64_t nans() const;
  uint64_t infinities() const;
  uint64_t denormals() const;
  // Finite, but not as float16.
  uint64_t overflows() const;
  // Integers at the ends of their type.
  uint64_t saturated() const;

 private:
  ElementType type_;
  std::optional<int64_t> stored_zero_;
  bool with_magnitudes_;
  TallyRule rule_;
  Tally tally_;
  Tally normal_;
  Tally past_half_;
  uint64_t count_ = 0;
};

}  // namespace netloupe::check
