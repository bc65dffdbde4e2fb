// Arithmetic on the elements of small tensors.
#pragma once

#include "analysis/shapes/rule_context.h"

namespace netloupe::shapes {

// Whether compute() knows the operation for that many operands.
bool is_computable(Op op, size_t operand_count);
// Arithmetic of one operand is given it twice.
SymbolicDim compute(Op op, const SymbolicDim& left, const SymbolicDim& right, Symbols& symbols);

}  // namespace netloupe::shapes
