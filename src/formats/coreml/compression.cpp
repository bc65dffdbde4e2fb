#include "formats/coreml/compression.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "formats/coreml/decoders.h"
#include "io/text.h"
#include "tensor/palette.h"
#include "tensor/reader.h"

namespace netloupe::coreml {
namespace {

constexpr int64_t kMostEntries = 256;

void give(Value& value, Quantization quantization) {
  value.quantization = std::make_shared<Quantization>(std::move(quantization));
}

bool divide_evenly(const Ints& groups, const Ints& dims) {
  const auto divides = [](int64_t parts, int64_t size) { return parts > 0 && size % parts == 0; };
  return groups.empty() || std::ranges::equal(groups, dims, divides);
}

class Compression {
 public:
  Compression(GraphBuilder& graph, Node& node) : graph_(graph), node_(node) {}

  // real = scale * (stored - zero point), with one scale, or one for each slice along an axis.
  void affine(Value& value) const {
    const TensorPtr scale = constant("scale");
    const TensorPtr zero_point = constant("zero_point");
    if (!scale) return;
    if (!value.tensor) {
      constexpr uint64_t kMostListed = 1;
      const std::optional<Floats> scales = read_floats(scale, kMostListed);
      const std::optional<Floats> zeros =
          zero_point ? read_floats(zero_point, kMostListed) : Floats();
      if (scales && zeros) give(value, {.scale = *scales, .zero_point = *zeros});
      return;
    }
    Ints block = value.tensor->dims;
    int64_t axis = node_.attribute("axis").as_int().value_or(0);
    if (axis < 0) axis += std::ssize(block);
    const auto is_list = [](const TensorPtr& numbers) {
      return numbers && element_count(numbers->dims) != 1U;
    };
    const bool per_channel =
        (is_list(scale) || is_list(zero_point)) && axis >= 0 && axis < std::ssize(block);
    if (per_channel) block[static_cast<size_t>(axis)] = 1;
    give(value, {.scheme = per_channel ? cat("per channel along axis ", axis) : "per tensor",
                 .blocks = BlockScales{.block = block, .scale = scale, .zero_point = zero_point}});
  }

  // The same with a grid of scales. Its "offset" is subtracted first, like a zero point.
  void blockwise(Value& value) const {
    const TensorPtr scale = constant("scale");
    if (!value.tensor) return;
    Ints block = value.tensor->dims;
    if (!scale || scale->dims.size() != block.size() || is_computed("offset")) {
      return give(value, {.scheme = "blocks, with scales that are computed"});
    }
    for (size_t axis = 0; axis < block.size(); ++axis) {
      block[axis] /= std::max<int64_t>(1, scale->dims[axis]);
    }
    give(value,
         {.scheme = cat("blocks of ", shape_text(shape_of(block))),
          .blocks = BlockScales{.block = block, .scale = scale, .zero_point = constant("offset")}});
  }

  // Up to iOS 17 there is one palette. Later it has the shape [groups..., entries, vector size].
  void palette(Value& value) const {
    if (!value.tensor) return;
    const TensorPtr palettes = constant("lut");
    if (!palettes) return give(value, {.scheme = "a palette that is compressed itself"});
    Ints groups = palettes->dims;
    if (groups.size() > 1 && groups.back() != 1)
      return give(value, {.scheme = "a palette of vectors"});
    if (groups.size() > 1) groups.pop_back();
    const int64_t entries = groups.empty() ? 0 : groups.back();
    if (!groups.empty()) groups.pop_back();

    if (!node_.attribute("shape").is_null()) {
      if (TensorPtr indexes = unpacked_indexes(*value.tensor, entries)) set_tensor(value, indexes);
    }
    const bool has_shape = node_.attribute("shape").is_null() ||
                           node_.attribute("shape").as_ints() == value.tensor->dims;
    if (!has_shape || !is_integer(value.type) || bit_width(value.type) > 8 ||
        bit_width(palettes->type) < 8 || entries > kMostEntries ||
        !divide_evenly(groups, value.tensor->dims)) {
      return give(value, {.scheme = "a palette that doesn't fit its indexes"});
    }
    const std::string scheme = cat(
        "indexes into ", element_count(groups) == 1U ? "a palette" : "palettes", " of ", entries);
    expand_to(value, scheme, palette_tensor(value.tensor, palettes, groups));
  }

  void sparse(Value& value) const {
    TensorPtr mask = constant("mask");
    if (!value.tensor || !mask) return;
    if (mask->type == ElementType::kUint8) mask = unpacked_indexes(*mask, 2);
    const TensorPtr dense = mask ? densified(value.tensor, mask) : nullptr;
    if (dense) expand_to(value, "the elements that are not zero", dense);
  }

 private:
  const Value* operand(std::string_view name) const {
    for (const Port& port : node_.inputs) {
      if (port.name == name && !port.values.empty()) return &graph_.value(port.values[0]);
    }
    return nullptr;
  }
  TensorPtr constant(std::string_view name) const {
    return operand(name) ? operand(name)->tensor : nullptr;
  }
  bool is_computed(std::string_view name) const { return operand(name) && !constant(name); }

  // Before iOS 18, narrow numbers are declared as a list of bytes, and the shape is a setting.
  TensorPtr unpacked_indexes(const Tensor& packed, int64_t choices) const {
    const int bits = std::bit_width(static_cast<uint64_t>(choices) - 1);
    return reinterpreted(packed, type_named(cat("uint", bits)), node_.attribute("shape").as_ints());
  }

  GraphBuilder& graph_;
  Node& node_;
};

}  // namespace

void describe_compression(GraphBuilder& graph, Node& node) {
  const std::string_view scheme = node.schema ? node.schema->entry["compression"].as_text() : "";
  if (scheme.empty()) return;
  std::vector<Port>& ports = node.type == "quantize" ? node.outputs : node.inputs;
  if (ports.empty() || ports[0].values.empty()) return;
  ValueId& id = ports[0].values[0];
  // Equal constants are stored once, though each use may have scales of its own.
  if (const Value& shared = graph.value(id); shared.tensor && shared.quantization) {
    Value own = shared;
    own.quantization = nullptr;
    id = graph.add_value(std::move(own));
  }
  const Compression compression(graph, node);
  Value& value = graph.value(id);
  if (scheme == "affine") compression.affine(value);
  if (scheme == "blockwise") compression.blockwise(value);
  if (scheme == "palette") compression.palette(value);
  if (scheme == "sparse") compression.sparse(value);
  if (scheme == "sparse and more") give(value, {.scheme = "both sparse and quantised"});
}

}  // namespace netloupe::coreml
