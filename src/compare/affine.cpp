#include "compare/affine.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "compare/precision.h"
#include "io/error.h"

namespace netloupe::compare {
namespace {

using ops::Op;
using ops::OperandRole;

constexpr uint64_t kMostChannels = 1 << 20;

Vector combine(const Vector& left, const Vector& right, double (*operation)(double, double)) {
  if (!left || !right) return std::nullopt;
  const size_t size = std::max(left->size(), right->size());
  if (left->size() != right->size() && std::min(left->size(), right->size()) != 1) return {};
  Floats result(size);
  for (size_t index = 0; index < size; ++index) {
    result[index] = operation(at_channel(*left, index), at_channel(*right, index));
  }
  return result;
}

Vector product(const Vector& left, const Vector& right) {
  return combine(left, right, [](double one, double other) { return one * other; });
}

Vector sum(const Vector& left, const Vector& right) {
  return combine(left, right, [](double one, double other) { return one + other; });
}

Vector power(const Vector& base, double exponent) {
  return combine(base, Floats{exponent},
                 [](double one, double other) { return std::pow(one, other); });
}

class AffineReader {
 public:
  explicit AffineReader(const LayerGraph& graph) : flow_(graph.flow) {}

  Affine read(const Layer& layer) {
    for (const NodeId node : layer.shared_affine_nodes) take(node);
    if (layer.pattern) {
      // Keras has a normalisation's scale and shift in the middle of its formula.
      for (const NodeId node : layer.pattern->nodes) take_formula_weight(node);
    } else if (layer.kind == LayerKind::kLinear) {
      take_linear(flow_.op(layer.node));
    } else {
      take(layer.node);
    }
    for (const NodeId node : layer.affine_nodes) take(node);
    if (layer.bias_holder != kNone) {
      affine_.add(operand(flow_.op(layer.bias_holder), OperandRole::kBias, 0));
    }
    return std::move(affine_);
  }

 private:
  Vector constant(ValueId value, double otherwise) {
    if (value == kNone) return Floats{otherwise};
    if (!flow_.is_constant(value) || !flow_.keeps_stored_numbers(value)) return std::nullopt;
    return affine_.read(flow_.graph(), flow_.stored(value), otherwise);
  }

  Vector operand(const ops::CanonicalOp& op, OperandRole role, double otherwise) {
    return constant(op.operand(role), otherwise);
  }

  void take_linear(const ops::CanonicalOp& op) {
    const Attributes factors =
        op.op == Op::kMatmul ? ops::resolved_parameters(flow_.graph(), op) : Attributes{};
    affine_.multiply(Floats{find(factors, "alpha").as_float().value_or(1)});
    affine_.add(product(operand(op, OperandRole::kBias, 0),
                        Floats{find(factors, "beta").as_float().value_or(1)}));
  }

  void take_formula_weight(NodeId node) {
    const ops::CanonicalOp& op = flow_.op(node);
    if (flow_.kind(node) != simplify::NodeKind::kLayer || op.family() != Op::kElementwise) return;
    for (const ops::Operand& each : op.operands) {
      if (each.value == kNone || !flow_.is_constant(each.value)) continue;
      if (simplify::elements_of(flow_.graph().values[flow_.stored(each.value)]) == 1) continue;
      if (op.op == Op::kMul) affine_.scale = constant(each.value, 1);
      if (op.op == Op::kSub) affine_.add(constant(each.value, 0));
    }
  }

  void take(NodeId node) {
    const ops::CanonicalOp& op = flow_.op(node);
    if (op.family() == Op::kElementwise || op.op == Op::kBiasAdd) return take_arithmetic(op);
    if (op.op == Op::kBatchNorm && op.operand(OperandRole::kVariance) != kNone) {
      const std::optional<double> epsilon = op.number(ops::Param::kEpsilon, 0);
      affine_.normalize(operand(op, OperandRole::kMean, 0),
                        epsilon ? operand(op, OperandRole::kVariance, 1) : std::nullopt,
                        epsilon.value_or(0));
    }
    // One with no operands keeps its numbers in a way of its own.
    const bool needs_scale = op.op == Op::kBatchNorm || op.op == Op::kScale;
    if (needs_scale && op.operands.size() < 2) affine_.multiply(std::nullopt);
    affine_.multiply(operand(op, OperandRole::kScale, 1));
    affine_.add(operand(op, OperandRole::kShift, 0));
  }

  void take_arithmetic(const ops::CanonicalOp& op) {
    const ValueId second = op.operand(size_t{1});
    if (second == kNone) return affine_.add(std::nullopt);
    const Vector numbers = constant(flow_.is_constant(second) ? second : op.operand(size_t{0}), 0);
    switch (op.op) {
      case Op::kMul: affine_.multiply(numbers); break;
      case Op::kDiv: affine_.multiply(power(numbers, -1)); break;
      case Op::kSub: affine_.add(product(numbers, Floats{-1})); break;
      default: affine_.add(numbers);
    }
  }

  const simplify::Dataflow& flow_;
  Affine affine_;
};

double mean_square(const Floats& numbers) {
  return std::inner_product(numbers.begin(), numbers.end(), numbers.begin(), 0.0) /
         static_cast<double>(numbers.size());
}

}  // namespace

void Affine::multiply(const Vector& factors) {
  scale = product(scale, factors);
  shift = product(shift, factors);
  if (factors) shift_energy *= mean_square(*factors);
}

void Affine::add(const Vector& terms) {
  shift = sum(shift, terms);
  if (terms) shift_energy += mean_square(*terms);
}

void Affine::normalize(const Vector& mean, const Vector& variance, double epsilon) {
  add(product(mean, Floats{-1}));
  multiply(power(sum(variance, Floats{epsilon}), -0.5));
}

Vector Affine::read(const Graph& graph, ValueId stored, double otherwise) {
  if (stored == kNone) return Floats{otherwise};
  const Value& value = graph.values[stored];
  if (!value.tensor || !value.tensor->unavailable.empty()) return std::nullopt;
  Floats numbers;
  const auto read_all = [&] {
    const TensorReader reader = TensorReader::dequantizing(value);
    if (reader.count() > kMostChannels) return;
    numbers.resize(static_cast<size_t>(reader.count()));
    reader.read_real(0, numbers);
    has_unscaled_integers |= is_integer(value.type) && !reader.can_dequantize();
  };
  if (failure_of(read_all) || numbers.empty()) return std::nullopt;
  noise_share = std::max(noise_share, compare::noise_share(value.type));
  return numbers;
}

Affine affine_of(const LayerGraph& graph, const Layer& layer) {
  return AffineReader(graph).read(layer);
}

}  // namespace netloupe::compare
