#include "compare/hash.h"

#include <bit>

#include "io/error.h"
#include "tensor/reader.h"

namespace netloupe::compare {
namespace {

constexpr uint64_t kMostElementsInSmallConstant = 16;
// Only what lies in attributes is hashed whole, and only up to this size.
constexpr size_t kMostBytesHashed = 1 << 20;

Hash hash_of_numbers(const Floats& numbers) {
  Hash hash = numbers.size();
  for (const double number : numbers) hash = mix(hash, hash_of_number(number));
  return hash;
}

Hash hash_of_bytes(const Range& bytes) {
  Hash hash = bytes.size();
  failure_of([&] { hash = mix(hash, hash_of_text(bytes.head(kMostBytesHashed))); });
  return hash;
}

Hash hash_of_attributes(std::span<const Attribute> attributes) {
  Hash sum = 0;
  for (const Attribute& attribute : attributes) {
    sum += mix(hash_of_text(attribute.name), hash_of_datum(attribute.value));
  }
  return sum;
}

Hash hash_of_type(const Value& value) {
  auto hash = static_cast<Hash>(value.type);
  if (value.shape) {
    for (const Dim& dim : *value.shape) hash = mix(hash, static_cast<Hash>(dim.size));
  }
  if (const Quantization* quantization = value.quantization.get()) {
    hash = mix(hash, hash_of_numbers(quantization->scale));
    hash = mix(hash, hash_of_numbers(quantization->zero_point));
  }
  return hash;
}

}  // namespace

Hash hash_of_text(std::string_view text) {
  Hash hash = 0xCBF29CE484222325;
  for (const char letter : text) hash = (hash ^ static_cast<uint8_t>(letter)) * 0x100000001B3;
  return hash;
}

Hash hash_of_number(double number) {
  return number == 0 ? 0 : std::bit_cast<uint32_t>(static_cast<float>(number));
}

Hash hash_of_datum(const Datum& datum) {
  if (const auto* text = datum.get<std::string>()) return hash_of_text(*text);
  if (const auto* bytes = datum.get<Range>()) return hash_of_bytes(*bytes);
  if (const auto* tensor = datum.get<TensorPtr>()) {
    return *tensor ? hash_of_bytes((*tensor)->bytes) : 0;
  }
  if (const auto* record = datum.get<Attributes>()) return hash_of_attributes(*record);
  if (const auto* items = datum.get<List>()) {
    Hash hash = items->size();
    for (const Datum& item : *items) hash = mix(hash, hash_of_datum(item));
    return hash;
  }
  return hash_of_numbers(datum.as_floats());
}

Hash hash_of_small_constants(const simplify::Dataflow& flow, NodeId node) {
  Hash sum = 0;
  simplify::for_each_value(flow.graph().nodes[node].inputs, [&](ValueId input) {
    if (!flow.is_constant(input)) return;
    const TensorPtr& tensor = flow.graph().values[flow.stored(input)].tensor;
    if (const std::optional<Floats> numbers = read_floats(tensor, kMostElementsInSmallConstant)) {
      sum += hash_of_numbers(*numbers);
    }
  });
  return sum;
}

Hash hash_of_node(const simplify::Dataflow& flow, NodeId id) {
  const Graph& graph = flow.graph();
  const Node& node = graph.nodes[id];
  Hash hash = mix(hash_of_text(node.type), hash_of_attributes(node.attributes));
  hash = mix(hash, hash_of_text(node.device));
  hash = mix(hash, hash_of_small_constants(flow, id));
  for (const std::string& fused : node.activations) hash = mix(hash, hash_of_text(fused));
  simplify::for_each_value(node.inputs, [&](ValueId input) {
    hash = mix(hash, flow.is_constant(input) ? hash_of_type(graph.values[flow.stored(input)]) : 0);
  });
  simplify::for_each_value(
      node.outputs, [&](ValueId result) { hash = mix(hash, hash_of_type(graph.values[result])); });
  return hash;
}

}  // namespace netloupe::compare
