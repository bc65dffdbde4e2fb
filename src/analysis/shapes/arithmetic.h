// Arithmetic on the elements of small tensors.
#pragma once

#include <cstdint>

#include "analysis/meaning.h"

namespace netloupe::shapes {

enum class Arithmetic : uint8_t {
  kNone,
  // Of one operand.
  kNegate,
  kAbs,
  kFloor,
  kCeil,
  kSqrt,
  kReciprocal,
  kNot,
  // Of two or more.
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kFloorDivide,
  kModulo,
  kMin,
  kMax,
  kPower,
  kEqual,
  kNotEqual,
  kLess,
  kLessEqual,
  kGreater,
  kGreaterEqual,
  kAnd,
  kOr,
  kWhere,
};

Arithmetic arithmetic_of(const Operation& operation);
// Arithmetic of one operand is given it twice.
Term compute(Arithmetic arithmetic, const Term& left, const Term& right, Symbols& symbols);

}  // namespace netloupe::shapes
