#include "formats/aten/quantization.h"

#include <utility>

#include "io/text.h"

namespace netloupe::aten {
namespace {

// The value at the first port whose name contains the word: "scale" finds "weight_scales".
const Value* operand_about(GraphBuilder& graph, const Node& node, std::string_view word) {
  for (const Port& port : node.inputs) {
    if (port.name.contains(word) && !port.values.empty()) return &graph.value(port.values[0]);
  }
  return nullptr;
}

// The scales have the tensor's leading axes, each divided by the size of a block.
std::shared_ptr<const Quantization> per_block(const Ints& dims, TensorPtr scale,
                                              TensorPtr zero_point) {
  if (scale->dims.size() > dims.size()) return nullptr;
  Ints block = dims;
  for (size_t axis = 0; axis < scale->dims.size(); ++axis) {
    if (scale->dims[axis] <= 0 || dims[axis] % scale->dims[axis] != 0) return nullptr;
    block[axis] /= scale->dims[axis];
  }
  return std::make_shared<Quantization>(Quantization{
      .scheme = cat("blocks of ", shape_text(shape_of(block))),
      .blocks = BlockScales{
          .block = block, .scale = std::move(scale), .zero_point = std::move(zero_point)}});
}

std::shared_ptr<const Quantization> scales_of(GraphBuilder& graph, const Node& node,
                                              const Value& quantized) {
  if (const std::optional<double> scale = node.attribute("scale").as_float()) {
    return std::make_shared<Quantization>(
        Quantization{.scale = {*scale}, .zero_point = node.attribute("zero_point").as_floats()});
  }
  if (const std::string_view packing = node.schema->entry["packing"].as_text(); !packing.empty()) {
    return std::make_shared<Quantization>(Quantization{.scheme = std::string(packing)});
  }
  const Value* scale = operand_about(graph, node, "scale");
  const Value* zero_point = operand_about(graph, node, "zero_point");
  if (!quantized.tensor || !scale || !scale->tensor || (zero_point && !zero_point->tensor)) {
    return nullptr;
  }
  const Ints& dims = quantized.tensor->dims;
  const TensorPtr zeros = zero_point ? zero_point->tensor : nullptr;
  if (const std::optional<int64_t> axis = node.attribute("axis").as_int()) {
    return per_channel(dims, *axis, scale->tensor, zeros);
  }
  return per_block(dims, scale->tensor, zeros);
}

}  // namespace

void attach_quantization(GraphBuilder& graph, const Node& node) {
  const std::string_view side = node.schema ? node.schema->entry["quantized"].as_text() : "";
  if (side.empty()) return;
  const std::vector<ValueId> values = side == "output" ? node.results() : node.operands();
  if (values.empty() || values[0] == kNone) return;
  Value& quantized = graph.value(values[0]);
  if (!quantized.quantization) quantized.quantization = scales_of(graph, node, quantized);
}

std::shared_ptr<const Quantization> per_channel(const Ints& dims, int64_t axis, TensorPtr scale,
                                                TensorPtr zero_point) {
  if (axis < 0) axis += std::ssize(dims);
  if (axis < 0 || axis >= std::ssize(dims)) return nullptr;
  Ints block = dims;
  block[static_cast<size_t>(axis)] = 1;
  return std::make_shared<Quantization>(Quantization{
      .scheme = cat("per channel along axis ", axis),
      .blocks = BlockScales{
          .block = block, .scale = std::move(scale), .zero_point = std::move(zero_point)}});
}

}  // namespace netloupe::aten
