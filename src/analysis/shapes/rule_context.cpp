#include "analysis/shapes/rule_context.h"

#include <utility>

#include "io/text.h"

namespace netloupe::shapes {

bool RuleContext::has_fused_activation() const {
  return !node_.node.activations.empty() || has(Param::kActivation);
}

SymbolicDims RuleContext::fail() {
  failed_ = true;
  return {};
}

SymbolicDims RuleContext::contradict(std::string message) {
  note_contradiction(std::move(message));
  return fail();
}

void RuleContext::note_contradiction(std::string message) {
  // After a failure, a rule works on stand-ins, which prove nothing.
  if (!failed_) contradiction_ = std::move(message);
}

std::string RuleContext::text_of(const SymbolicDims& shape) const {
  std::vector<std::string> sizes;
  for (const SymbolicDim& size : shape) {
    sizes.push_back(size.is_number() ? cat(size.factor) : shape_text({symbols().to_dim(size)}));
  }
  return sizes.empty() ? "a scalar" : join(sizes, "×");
}

const Fact& RuleContext::operand(size_t index) const {
  static const Fact kMissing;
  const ValueId id = op_.operand(index);
  return id == kNone ? kMissing : node_.facts[id];
}

const SymbolicDims& RuleContext::shape(size_t index) {
  static const SymbolicDims kEmpty;
  const std::optional<SymbolicDims>& shape = operand(index).shape;
  failed_ |= !shape;
  return shape ? *shape : kEmpty;
}

SymbolicDims RuleContext::numbers(Param name) {
  const Argument& given = argument(name);
  if (given.state == Argument::kAbsent) return {};
  return given.has_numbers() ? given.numbers : fail();
}

SymbolicDim RuleContext::number(Param name, SymbolicDim otherwise) const {
  const Argument& given = argument(name);
  if (given.state == Argument::kAbsent) return otherwise;
  return given.has_numbers() && given.numbers.size() == 1 ? given.numbers[0] : SymbolicDim();
}

int64_t RuleContext::integer(Param name, int64_t otherwise) {
  const double given = number(name, static_cast<double>(otherwise)).number();
  if (std::abs(given) < 0x1p53) return static_cast<int64_t>(given);
  fail();
  return otherwise;
}

size_t RuleContext::checked_axis(const SymbolicDim& axis, size_t rank) {
  const auto count = static_cast<double>(rank);
  const double place = axis.number() < 0 ? axis.number() + count : axis.number();
  if (place >= 0 && place < count) return static_cast<size_t>(place);
  fail();
  return 0;
}

size_t RuleContext::axis(Param name, int64_t otherwise, size_t rank) {
  return checked_axis(number(name, static_cast<double>(otherwise)), rank);
}

std::vector<size_t> RuleContext::axes(Param name, size_t rank) {
  std::vector<size_t> axes;
  for (const SymbolicDim& axis : numbers(name)) axes.push_back(checked_axis(axis, rank));
  return axes;
}

}  // namespace netloupe::shapes
