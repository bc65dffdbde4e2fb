// Operations that multiply matrices.
#include <algorithm>
#include <array>
#include <utility>

#include "analysis/shapes/rules.h"
#include "io/text.h"

namespace netloupe::shapes {
namespace {

struct DenseWeights {
  explicit DenseWeights(RuleContext& context) {
    const std::optional<SymbolicDims>& shape = context.operand(1).shape;
    if (shape && shape->size() >= 2) {
      units = context.text(Param::kWeightLayout).ends_with('O') ? shape->back() : shape->front();
    }
    units = context.number(Param::kUnits, units);
    const SymbolicDims count = context.numbers(Param::kWeightCount);
    if (shape) row_length = exact_quotient(product(count.empty() ? *shape : count), units);
  }

  SymbolicDim units;
  SymbolicDim row_length;
};

// An operand of a matrix product, after its transposition.
SymbolicDims factor(RuleContext& context, size_t operand) {
  SymbolicDims shape = context.shape(operand);
  if (shape.empty()) return context.fail();
  if (context.flag(operand == 0 ? Param::kTransposeA : Param::kTransposeB) && shape.size() >= 2) {
    std::swap(shape[shape.size() - 1], shape[shape.size() - 2]);
  }
  return shape;
}

// Removes the axis along which a product sums, and returns its size.
SymbolicDim take_inner(RuleContext& context, SymbolicDims& left, SymbolicDims& right) {
  const auto inner = right.end() - (right.size() == 1 ? 1 : 2);
  const SymbolicDim size = inner->is_number() ? *inner : left.back();
  if (left.back().is_number() && left.back() != size) {
    context.contradict(
        cat("it multiplies rows of ", left.back().factor, " elements by columns of ", size.factor));
  }
  right.erase(inner);
  left.pop_back();
  return size;
}

// The sizes of an equation's indexes.
class Equation {
 public:
  explicit Equation(RuleContext& context) : context_(context) {
    const std::string_view text = context.text(Param::kEquation);
    if (text.empty() || text.size() > kLongest) {
      context.fail();
      return;
    }
    const size_t arrow = text.find("->");
    if (arrow != text.npos) output_ = text.substr(arrow + 2);
    size_t operand = 0;
    for (const std::string_view indexes : netloupe::split(text.substr(0, arrow), ",")) {
      read_operand(indexes, context.shape(operand++));
    }
  }

  SymbolicDims output() const {
    SymbolicDims shape;
    if (!output_) {
      shape = ellipsis_;
      for (const Index& index : indexes_) {
        if (index.uses == 1) append(shape, index.size);
      }
      return shape;
    }
    for (size_t at = 0; at < output_->size(); ++at) {
      if (at == output_->find('.')) append(shape, ellipsis_);
      if (is_letter((*output_)[at])) append(shape, indexes_[(*output_)[at] - 'A'].size);
    }
    return shape;
  }

  SymbolicDim combinations() const {
    SymbolicDim count = product(ellipsis_);
    for (const Index& index : indexes_) count = count * product(index.size);
    return count;
  }

 private:
  static constexpr size_t kLongest = 256;

  struct Index {
    SymbolicDims size;  // One size once it is used, so that it broadcasts like a shape.
    uint32_t uses = 0;
  };

  static bool is_letter(char letter) { return letter >= 'A' && letter <= 'z'; }

  void read_operand(std::string_view indexes, const SymbolicDims& shape) {
    const auto letters = static_cast<size_t>(std::ranges::count_if(indexes, is_letter));
    if (indexes.contains('.') ? letters > shape.size() : letters != shape.size()) {
      context_.fail();
      return;
    }
    const SymbolicDim* next = shape.data();
    for (size_t at = 0; at < indexes.size(); ++at) {
      if (at == indexes.find('.')) {
        const SymbolicDim* first = std::exchange(next, next + (shape.size() - letters));
        ellipsis_ = broadcast_shapes(context_, ellipsis_, SymbolicDims(first, next));
      } else if (is_letter(indexes[at])) {
        Index& index = indexes_[indexes[at] - 'A'];
        index.size = broadcast_shapes(context_, index.size, {*next++});
        ++index.uses;
      }
    }
  }

  RuleContext& context_;
  std::array<Index, 'z' - 'A' + 1> indexes_;
  SymbolicDims ellipsis_;
  std::optional<std::string_view> output_;
};

}  // namespace

SymbolicDims dense(RuleContext& context, Findings& /*findings*/) {
  const DenseWeights weights(context);
  const SymbolicDims& input = context.shape(0);
  if (context.flag(Param::kFlatten)) {
    return {exact_quotient(product(input), weights.row_length), weights.units};
  }
  SymbolicDims result = input;
  result.resize(context.axis(Param::kAxis, -1, input.size()));
  result.push_back(weights.units);
  while (context.flag(Param::kKeepRank) && result.size() < input.size()) result.push_back(1);
  return result;
}

SymbolicDim dense_macs(RuleContext& context, const SymbolicDims& output) {
  return product(output) * DenseWeights(context).row_length;
}

SymbolicDims matmul(RuleContext& context, Findings& /*findings*/) {
  SymbolicDims left = factor(context, 0);
  SymbolicDims right = factor(context, 1);
  if (context.failed()) return {};
  take_inner(context, left, right);
  SymbolicDims matrix;
  for (SymbolicDims* side : {&left, &right}) {
    if (side->empty()) continue;
    matrix.push_back(side->back());
    side->pop_back();
  }
  SymbolicDims result = broadcast_shapes(context, left, right);
  append(result, matrix);
  return result;
}

SymbolicDim matmul_macs(RuleContext& context, const SymbolicDims& output) {
  SymbolicDims left = factor(context, 0);
  SymbolicDims right = factor(context, 1);
  return context.failed() ? SymbolicDim() : product(output) * take_inner(context, left, right);
}

SymbolicDims einsum(RuleContext& context, Findings& /*findings*/) {
  return Equation(context).output();
}

SymbolicDim einsum_macs(RuleContext& context, const SymbolicDims& /*output*/) {
  if (context.operand_count() == 1) return 0;
  // With more operands, the cost depends on the order in which a runtime multiplies them.
  return context.operand_count() == 2 ? Equation(context).combinations() : SymbolicDim();
}

SymbolicDim recurrent_macs(RuleContext& context, const SymbolicDims& /*output*/) {
  const SymbolicDims& sequence = context.shape(0);
  if (sequence.empty()) return {};
  // The matrices are the weights of the highest rank: biases may have an axis for directions too.
  const SymbolicDims listed = context.numbers(Param::kWeights);
  size_t highest_rank = 2;
  double per_step = 0;
  for (size_t position = 1; position < context.input_count(); ++position) {
    const Fact* input = context.input(static_cast<int64_t>(position));
    const bool is_weight =
        listed.empty() ? input && input->is_constant
                       : std::ranges::contains(listed, SymbolicDim(static_cast<double>(position)));
    if (!input || !is_weight) continue;
    if (!input->shape) return {};
    if (input->shape->size() < highest_rank) continue;
    if (input->shape->size() > highest_rank) per_step = 0;
    highest_rank = input->shape->size();
    per_step += product(*input->shape).number();
  }
  if (per_step == 0) return {};
  return product(std::span(sequence).first(sequence.size() - 1)) * per_step;
}

}  // namespace netloupe::shapes
