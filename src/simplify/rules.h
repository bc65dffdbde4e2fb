// The patterns that are a formula of one input. To teach netloupe another, or another spelling of
// one, add a line.
//
// A formula is made of canonical operations, by the names that operator tables give them, and of:
//   x         the input
//   0.5       a constant of one element, with about this value
//   epsilon   any constant of one element, which becomes the parameter of that name; alpha too
//   weight    any constant
//   relu6(…)  a clip from 0 to 6, and relu1(…) one from 0 to 1
//   a part    any of the formulas that kParts has under that name
// add and mul take their operands in either order, and mul(…, 0.5) also stands for div(…, 2).
#pragma once

#include <string_view>

#include "ops/op.h"

namespace netloupe::simplify {

struct Part {
  std::string_view name;
  std::string_view formula;
};

struct Rule {
  std::string_view label;
  ops::Op op;
  std::string_view formula;
};

inline constexpr Part kParts[] = {
    {"centred", "sub(x, reduce_mean(x))"},
    {"deviation_squared", "pow(centred, 2)"},
    {"deviation_squared", "mul(centred, centred)"},
    {"deviation_squared", "square(centred)"},
    {"deviation_squared", "squared_difference(x, reduce_mean(x))"},
    {"variance", "add(reduce_mean(deviation_squared), epsilon)"},
    {"inverse_deviation", "rsqrt(variance)"},
    {"inverse_deviation", "reciprocal(sqrt(variance))"},
    {"inverse_deviation", "div(1, sqrt(variance))"},
    {"keras_factor", "mul(inverse_deviation, weight)"},

    {"x_squared", "pow(x, 2)"},
    {"x_squared", "mul(x, x)"},
    {"x_squared", "square(x)"},
    {"mean_square", "add(reduce_mean(x_squared), epsilon)"},
    {"inverse_rms", "rsqrt(mean_square)"},
    {"inverse_rms", "reciprocal(sqrt(mean_square))"},
    {"inverse_rms", "div(1, sqrt(mean_square))"},
    {"inverse_rms", "pow(mean_square, -0.5)"},

    {"x_cubed", "pow(x, 3)"},
    {"x_cubed", "mul(x_squared, x)"},
    {"gelu_gate", "add(erf(mul(x, 0.70711)), 1)"},
    {"gelu_gate", "add(tanh(mul(add(x, mul(x_cubed, 0.044715)), 0.79788)), 1)"},
    {"gelu_gate", "add(tanh(mul(mul(x, 0.79788), add(mul(mul(x, 0.044715), x), 1))), 1)"},

    {"hard_gate", "relu6(add(x, 3))"},
};

// The first that fits wins. A normalisation's scale and shift join it later, as a bias joins a
// convolution.
inline constexpr Rule kRules[] = {
    {"LayerNorm", ops::Op::kLayerNorm, "div(centred, sqrt(variance))"},
    {"LayerNorm", ops::Op::kLayerNorm, "mul(centred, inverse_deviation)"},
    {"LayerNorm", ops::Op::kLayerNorm,
     "add(mul(x, keras_factor), sub(weight, mul(reduce_mean(x), keras_factor)))"},
    {"RMSNorm", ops::Op::kRmsNorm, "div(x, sqrt(mean_square))"},
    {"RMSNorm", ops::Op::kRmsNorm, "mul(x, inverse_rms)"},
    {"GELU", ops::Op::kGelu, "mul(mul(x, gelu_gate), 0.5)"},
    {"GELU", ops::Op::kGelu, "mul(mul(x, 0.5), gelu_gate)"},
    {"GELU", ops::Op::kGelu, "mul(x, mul(gelu_gate, 0.5))"},
    {"SiLU", ops::Op::kSilu, "mul(x, sigmoid(x))"},
    {"Mish", ops::Op::kMish, "mul(x, tanh(softplus(x)))"},
    {"HardSwish", ops::Op::kHardSwish, "mul(x, hard_sigmoid(x))"},
    {"HardSwish", ops::Op::kHardSwish, "mul(mul(x, hard_gate), 0.16667)"},
    {"HardSwish", ops::Op::kHardSwish, "mul(x, mul(hard_gate, 0.16667))"},
    {"HardSwish", ops::Op::kHardSwish, "mul(x, relu1(add(mul(x, alpha), 0.5)))"},
    {"HardSigmoid", ops::Op::kHardSigmoid, "relu1(add(mul(x, alpha), 0.5))"},
    {"HardSigmoid", ops::Op::kHardSigmoid, "mul(hard_gate, 0.16667)"},
};

}  // namespace netloupe::simplify
