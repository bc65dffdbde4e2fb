#include "analysis/shapes/arithmetic.h"

#include <algorithm>

namespace netloupe::shapes {
namespace {

SymbolicDim compute_on_numbers(Op op, double left, double right) {
  using enum Op;
  if (std::isnan(left) || std::isnan(right)) return {};
  switch (op) {
    case kAbs: return std::abs(left);
    case kFloor: return std::floor(left);
    case kCeil: return std::ceil(left);
    case kSqrt: return std::sqrt(left);
    case kReciprocal: return left == 0 ? SymbolicDim() : 1 / left;
    case kNot: return left == 0;
    case kDiv: return right == 0 ? SymbolicDim() : left / right;
    // Formats disagree on the sign of a remainder.
    case kMod: return left >= 0 && right > 0 ? std::fmod(left, right) : SymbolicDim();
    case kMin: return std::min(left, right);
    case kMax: return std::max(left, right);
    case kPow: return right == 2 ? left * left : right == 0.5 ? std::sqrt(left) : SymbolicDim();
    case kEqual: return left == right;
    case kNotEqual: return left != right;
    case kLess: return left < right;
    case kLessEqual: return left <= right;
    case kGreater: return left > right;
    case kGreaterEqual: return left >= right;
    case kAnd: return left != 0 && right != 0;
    case kOr: return left != 0 || right != 0;
    default: return {};
  }
}

SymbolicDim compute_on_symbols(Op op, const SymbolicDim& left, const SymbolicDim& right,
                               Symbols& symbols) {
  using enum Op;
  if (op == kAdd) return symbols.sum(left, right);
  if (op == kSub) return symbols.sum(left, right * -1);
  if (op == kMul) return left * right;
  if (op == kNeg) return left * -1;
  if (op == kFloorDiv) return floor_quotient(left, right);
  if (!left.is_symbolic() && !right.is_symbolic()) {
    return compute_on_numbers(op, left.factor, right.factor);
  }
  if (op == kDiv) return exact_quotient(left, right);
  if (op == kFloor || op == kCeil) return left;
  if (left == right && (op == kMin || op == kMax)) return left;
  // Exporters compare sizes with -1 before they expand a tensor.
  const bool differ = left.factor > 0 && right.number() < 0;
  if (op == kEqual && (differ || left == right)) return !differ;
  return {};
}

}  // namespace

bool is_computable(Op op, size_t operand_count) {
  const bool is_unary = op < Op::kAdd;
  return family_of(op) == Op::kElementwise && op != Op::kElementwise &&
         is_unary == (operand_count == 1);
}

// Past 2^53 a double no longer holds every integer.
SymbolicDim compute(Op op, const SymbolicDim& left, const SymbolicDim& right, Symbols& symbols) {
  if (std::abs(left.factor) >= 0x1p53 || std::abs(right.factor) >= 0x1p53) return {};
  const SymbolicDim result = compute_on_symbols(op, left, right, symbols);
  return std::abs(result.factor) < 0x1p53 ? result : SymbolicDim();
}

}  // namespace netloupe::shapes
