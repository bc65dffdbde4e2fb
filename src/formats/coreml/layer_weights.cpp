#include "formats/coreml/layer_weights.h"

#include <utility>

#include "formats/coreml/decoders.h"
#include "formats/coreml/settings.h"
#include "tensor/palette.h"

namespace netloupe::coreml {
namespace {

TensorPtr float_list(const Message& message, uint32_t number) {
  const Range bytes = packed_reals(message, number, ElementType::kFloat32);
  const auto count = static_cast<int64_t>(bytes.size() / sizeof(float));
  return seal({.type = ElementType::kFloat32, .dims = {count}, .bytes = bytes});
}

bool is_transposed(const Node& node) { return node.attribute("isDeconvolution").as_int() == 1; }

// Empty where the table gives none.
Ints weight_dims(const Node& node, const Datum& constant) {
  Ints dims;
  for (const Datum& attribute : constant["shape"].items()) {
    for (const int64_t size : node.attribute(attribute.as_text()).as_ints()) dims.push_back(size);
  }
  const int64_t groups = node.attribute("nGroups").as_int().value_or(0);
  if (dims.size() < 3 || groups < 1) return dims;
  // A convolution's. The table gives the output channels, and then the input channels: of one
  // group for the plain 2-D kind, and else of all.
  if (is_transposed(node)) {
    std::swap(dims[0], dims[1]);
    dims[1] /= groups;
  } else if (node.type == "convolution3d") {
    dims[1] /= groups;
  }
  return dims;
}

// Null if the message holds nothing. Without dims, it is a list of what it holds.
TensorPtr stored_weights(const Message& message, Ints dims) {
  const auto dims_for = [&](const Range& bytes, uint64_t bits) {
    return dims.empty() ? Ints{static_cast<int64_t>(bytes.size() * 8 / bits)} : dims;
  };
  const auto plain = [&](ElementType type, const Range& bytes) {
    return seal({.type = type, .dims = dims_for(bytes, bit_width(type)), .bytes = bytes});
  };
  const Field stored = chosen_field(message, weight::kFloats, weight::kInt8);
  switch (stored.number()) {
    case weight::kFloats:
      return plain(ElementType::kFloat32,
                   packed_reals(message, weight::kFloats, ElementType::kFloat32));
    case weight::kHalves: return plain(ElementType::kFloat16, stored.bytes());
    case weight::kInt8: return plain(ElementType::kInt8, stored.bytes());
    case weight::kRaw: {
      const Message quantization = message[weight::kQuantization];
      const int64_t bits = quantization ? quantization[weight_quantization::kBits].integer() : 8;
      if (bits < 1 || bits > 8) fail("its weights have ", bits, " bits, but 1 to 8 are possible");
      return high_bits_first(stored.bytes(), static_cast<uint32_t>(bits),
                             dims_for(stored.bytes(), bits));
    }
    default: return nullptr;
  }
}

void apply_quantization(Value& value, const Message& quantization, size_t channel_axis) {
  Quantization applied{.scheme = "an unknown scheme"};
  if (const Message table = quantization[weight_quantization::kTable];
      table && is_integer(value.type)) {
    const TensorPtr palette = float_list(table, kOnlyField);
    return expand_to(value, cat("indexes into a palette of ", palette->dims[0]),
                     palette_tensor(value.tensor, palette));
  }
  if (const Message linear = quantization[weight_quantization::kLinear]) {
    BlockScales scales{.block = value.tensor->dims,
                       .scale = float_list(linear, linear_quantization::kScale),
                       .offset = float_list(linear, linear_quantization::kBias)};
    if (scales.offset->bytes.empty()) scales.offset = nullptr;
    const bool is_per_channel = scales.scale->dims[0] > 1 && channel_axis < scales.block.size();
    if (is_per_channel) scales.block[channel_axis] = 1;
    applied = {.scheme = is_per_channel ? "a scale and a bias per channel" : "a scale and a bias",
               .blocks = std::move(scales)};
  }
  value.quantization = std::make_shared<Quantization>(std::move(applied));
}

void add_weight(GraphBuilder& graph, Node& node, const std::string& name, const Message& message,
                const Datum& constant) {
  TensorPtr tensor = stored_weights(message, weight_dims(node, constant));
  if (!tensor) return;
  Value value;
  value.name = cat(node.name, ".", name);
  set_tensor(value, std::move(tensor));
  if (const Message quantization = message[weight::kQuantization]) {
    const bool is_filter = value.tensor->dims.size() > 2;
    apply_quantization(value, quantization, is_filter && is_transposed(node) ? 1 : 0);
  }
  node.inputs.push_back({name, {graph.add_value(std::move(value))}});
}

}  // namespace

void add_layer_weights(GraphBuilder& graph, const Message& parameters, Node& node) {
  for (const Datum& constant : node.schema->entry["constants"].items()) {
    // The first field of the path may recur: the two directions of an LSTM, a custom layer's list.
    const Ints path = constant["field"].as_ints();
    if (path.empty()) continue;
    const Ints rest(path.begin() + 1, path.end());
    uint32_t occurrence = 0;
    for (const Message& holder : parameters.each(static_cast<uint32_t>(path[0]))) {
      std::string name(constant["name"].as_text());
      if (occurrence++ > 0) name = cat(name, "_", occurrence);
      add_weight(graph, node, name, field_at(holder, rest), constant);
    }
  }
}

}  // namespace netloupe::coreml
