// The list of kinds, and the parameters that all of them have.
#include <algorithm>
#include <utility>

#include "analysis/shapes/rules.h"
#include "io/limits.h"

namespace netloupe::shapes {
namespace {

Terms no_rule(Operation& operation, Findings& /*findings*/) { return operation.fail(); }

constexpr Kind kKinds[] = {
    {"broadcast", broadcast, 1},
    {"call", call, kAllOperands},
    {"concat", concat, kAllOperands},
    {"convert", same, 0, true},
    {"convolution", convolution, 3, false, convolution_macs},
    {"dense", dense, 3, false, dense_macs},
    {"depth_to_space", depth_to_space},
    {"einsum", einsum, kAllOperands, false, einsum_macs},
    {"elementwise", elementwise, kAllOperands},
    {"fill", fill},
    {"flatten", flatten, 0, true},
    {"gather", gather, 1},
    {"gather_nd", gather_nd, 1},
    {"identity", identity, 0, true},
    {"if", branch, kAllOperands},
    {"loop", counted_loop, kAllOperands},
    {"matmul", matmul, 3, false, matmul_macs},
    {"other", no_rule, kAllOperands},
    {"pad", pad, 1},
    {"pool", pool},
    {"range", range},
    {"recurrent", no_rule, kAllOperands, false, recurrent_macs},
    {"reduce", reduce, 1},
    {"reshape", reshape, 0, true},
    {"resize", resize, 1},
    {"same", same, kAllOperands},
    {"scan", scan, kAllOperands},
    {"scatter_nd", scatter_nd},
    {"set_axis", set_axis},
    {"shape", shape},
    {"slice", slice, 1},
    {"space_to_batch", space_to_batch},
    {"split", split, 1},
    {"squeeze", squeeze, 0, true},
    {"tile", tile, 1},
    {"transpose", transpose, 0, true},
    {"unsqueeze", unsqueeze, 0, true},
    {"while", while_loop, kAllOperands},
};

constexpr std::string_view name_of(const Kind& kind) { return kind.name; }
static_assert(std::ranges::is_sorted(kKinds, {}, name_of));

// A size that can't be one shows that the model or its table is wrong, so nothing is kept.
bool is_possible(const Terms& shape) {
  return shape.size() <= limits::kRank.most && std::ranges::all_of(shape, [](const Term& size) {
           return size.is_unknown() || (size.is_whole() && size.factor >= 0 &&
                                        size.factor <= static_cast<double>(limits::kElements.most));
         });
}

std::optional<ElementType> given_type(const Operation& operation, size_t output) {
  const Datum& source = operation.source("type");
  if (const auto* numbers = source.get<Ints>(); numbers && !numbers->empty()) {
    return type_from_onnx_number((*numbers)[std::min(output, numbers->size() - 1)]);
  }
  const std::span<const Datum> list = source.items();
  return operation.sources().evaluate_type(list.empty() ? source
                                                        : list[std::min(output, list.size() - 1)]);
}

}  // namespace

const Kind* find_kind(std::string_view name) {
  const Kind* found = std::ranges::lower_bound(kKinds, name, {}, name_of);
  return found != std::end(kKinds) && found->name == name ? found : nullptr;
}

Facts apply_rule(Operation& operation, size_t output_count, Caller& caller) {
  const Kind* kind = find_kind(operation.kind());
  if (!kind) return Facts(output_count);
  Findings findings{output_count, &caller};
  Terms shape = kind->rule(operation, findings);
  Facts outputs = std::move(findings.outputs);
  const bool shape_is_shared = outputs.empty() && !operation.failed();
  const bool has_types = !operation.node().subgraphs.empty();
  outputs.resize(output_count);

  const std::span<const Datum> given_shapes = operation.source("outputs").items();
  for (size_t index = 0; index < output_count; ++index) {
    Fact& output = outputs[index];
    output.type =
        given_type(operation, index).value_or(has_types ? output.type : operation.operand(0).type);
    if (index < given_shapes.size() && !given_shapes[index].is_null()) {
      Argument given = operation.sources().evaluate(given_shapes[index], "outputs");
      output.forget_elements();
      output.shape.reset();
      if (given.state == Argument::kKnown && given.text.empty()) {
        output.shape = std::move(given.terms);
      }
    } else if (shape_is_shared) {
      output.shape = shape;
      if (index == 0 && findings.elements && operation.node().activations.empty()) {
        output.set_elements(std::move(*findings.elements));
      }
    }
    if (output.shape && !is_possible(*output.shape)) {
      output.forget_elements();
      output.shape.reset();
    }
  }
  return outputs;
}

}  // namespace netloupe::shapes
