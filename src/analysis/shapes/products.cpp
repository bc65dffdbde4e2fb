// Kinds that multiply matrices.
#include <algorithm>
#include <array>
#include <utility>

#include "analysis/shapes/rules.h"
#include "io/text.h"

namespace netloupe::shapes {
namespace {

struct DenseWeights {
  explicit DenseWeights(Operation& operation) {
    const std::optional<Terms>& shape = operation.operand(1).shape;
    if (shape && shape->size() >= 2) {
      units = operation.text("weight_layout").ends_with('O') ? shape->back() : shape->front();
    }
    units = operation.term("units", units);
    const Terms count = operation.terms("weight_count");
    if (shape) row_length = exact_quotient(product(count.empty() ? *shape : count), units);
  }

  Term units;
  Term row_length;
};

// An operand of a matrix product, after its transposition.
Terms factor(Operation& operation, size_t operand) {
  Terms shape = operation.shape(operand);
  if (shape.empty()) return operation.fail();
  if (operation.flag(operand == 0 ? "transpose_a" : "transpose_b") && shape.size() >= 2) {
    std::swap(shape[shape.size() - 1], shape[shape.size() - 2]);
  }
  return shape;
}

// Removes the axis along which a product sums, and returns its size.
Term take_inner(Operation& operation, Terms& left, Terms& right) {
  const auto inner = right.end() - (right.size() == 1 ? 1 : 2);
  const Term size = inner->is_number() ? *inner : left.back();
  if (left.back().is_number() && left.back() != size) operation.fail();
  right.erase(inner);
  left.pop_back();
  return size;
}

// The sizes of an equation's indexes.
class Equation {
 public:
  explicit Equation(Operation& operation) : operation_(operation) {
    const std::string_view text = operation.text("equation");
    if (text.empty() || text.size() > kLongest) {
      operation.fail();
      return;
    }
    const size_t arrow = text.find("->");
    if (arrow != text.npos) output_ = text.substr(arrow + 2);
    size_t operand = 0;
    for (const std::string_view indexes : netloupe::split(text.substr(0, arrow), ",")) {
      read_operand(indexes, operation.shape(operand++));
    }
  }

  Terms output() const {
    Terms shape;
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

  Term combinations() const {
    Term count = product(ellipsis_);
    for (const Index& index : indexes_) count = count * product(index.size);
    return count;
  }

 private:
  static constexpr size_t kLongest = 256;

  struct Index {
    Terms size;  // One size once it is used, so that it broadcasts like a shape.
    uint32_t uses = 0;
  };

  static bool is_letter(char letter) { return letter >= 'A' && letter <= 'z'; }

  void read_operand(std::string_view indexes, const Terms& shape) {
    const auto letters = static_cast<size_t>(std::ranges::count_if(indexes, is_letter));
    if (indexes.contains('.') ? letters > shape.size() : letters != shape.size()) {
      operation_.fail();
      return;
    }
    const Term* next = shape.data();
    for (size_t at = 0; at < indexes.size(); ++at) {
      if (at == indexes.find('.')) {
        const Term* first = std::exchange(next, next + (shape.size() - letters));
        ellipsis_ = broadcast_shapes(operation_, ellipsis_, Terms(first, next));
      } else if (is_letter(indexes[at])) {
        Index& index = indexes_[indexes[at] - 'A'];
        index.size = broadcast_shapes(operation_, index.size, {*next++});
        ++index.uses;
      }
    }
  }

  Operation& operation_;
  std::array<Index, 'z' - 'A' + 1> indexes_;
  Terms ellipsis_;
  std::optional<std::string_view> output_;
};

}  // namespace

Terms dense(Operation& operation, Findings& /*findings*/) {
  const DenseWeights weights(operation);
  const Terms& input = operation.shape(0);
  if (operation.flag("flatten")) {
    return {exact_quotient(product(input), weights.row_length), weights.units};
  }
  Terms result = input;
  result.resize(operation.axis("axis", -1, input.size()));
  result.push_back(weights.units);
  while (operation.flag("keep_rank") && result.size() < input.size()) result.push_back(1);
  return result;
}

Term dense_macs(Operation& operation, const Terms& output) {
  return product(output) * DenseWeights(operation).row_length;
}

Terms matmul(Operation& operation, Findings& /*findings*/) {
  Terms left = factor(operation, 0);
  Terms right = factor(operation, 1);
  if (operation.failed()) return {};
  take_inner(operation, left, right);
  Terms matrix;
  for (Terms* side : {&left, &right}) {
    if (side->empty()) continue;
    matrix.push_back(side->back());
    side->pop_back();
  }
  Terms result = broadcast_shapes(operation, left, right);
  append(result, matrix);
  return result;
}

Term matmul_macs(Operation& operation, const Terms& output) {
  Terms left = factor(operation, 0);
  Terms right = factor(operation, 1);
  return operation.failed() ? Term() : product(output) * take_inner(operation, left, right);
}

Terms einsum(Operation& operation, Findings& /*findings*/) { return Equation(operation).output(); }

Term einsum_macs(Operation& operation, const Terms& /*output*/) {
  if (operation.operand_count() == 1) return 0;
  // With more operands, the cost depends on the order in which a runtime multiplies them.
  return operation.operand_count() == 2 ? Equation(operation).combinations() : Term();
}

Term recurrent_macs(Operation& operation, const Terms& /*output*/) {
  const Terms& sequence = operation.shape(0);
  if (sequence.empty()) return {};
  // The matrices are the weights of the highest rank: biases may have an axis for directions too.
  const Terms listed = operation.terms("weights");
  size_t highest_rank = 2;
  double per_step = 0;
  for (size_t position = 1; position < operation.sources().inputs.size(); ++position) {
    const Fact* input = operation.sources().input(static_cast<int64_t>(position));
    const bool is_weight = listed.empty()
                               ? input && input->is_constant
                               : std::ranges::contains(listed, Term(static_cast<double>(position)));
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
