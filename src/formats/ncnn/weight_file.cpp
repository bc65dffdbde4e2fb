#include "formats/ncnn/weight_file.h"

#include <algorithm>
#include <utility>

#include "formats/ncnn/companion.h"
#include "formats/ncnn/decoders.h"
#include "tensor/palette.h"

namespace netloupe::ncnn {
namespace {

constexpr uint32_t kFloat32Tag = 0;
constexpr uint32_t kScaledFloat32Tag = 0x0002C056;
constexpr uint32_t kFloat16Tag = 0x01306B47;
constexpr uint32_t kInt8Tag = 0x000D4B38;
constexpr int64_t kPaletteSize = 256;

// Unknown for any other tag, which stands for a palette.
ElementType type_of_tag(uint32_t tag) {
  switch (tag) {
    case kFloat32Tag:
    case kScaledFloat32Tag: return ElementType::kFloat32;
    case kFloat16Tag: return ElementType::kFloat16;
    case kInt8Tag: return ElementType::kInt8;
    default: return ElementType::kUnknown;
  }
}

TensorPtr unavailable(const Array& array, const std::string& reason, bool is_damaged) {
  return seal({.type = array.is_tagged ? ElementType::kUnknown : ElementType::kFloat32,
               .dims = array.dims,
               .unavailable = reason,
               .damaged = is_damaged});
}

// Reads arrays from front to back, and notes the first sign that it has lost its place.
class Walk {
 public:
  explicit Walk(const Range& file) : cursor_(file) {}

  void read(const std::vector<Layer>& layers, std::vector<LayerWeights>& weights) {
    for (; layer_ < layers.size(); ++layer_) {
      if (!layers[layer_].node.schema && !first_unknown_layer) first_unknown_layer = layer_;
      for (Weight& weight : weights[layer_]) weight.tensor = read_array(weight.array);
    }
  }

  size_t layer() const { return layer_; }
  uint64_t remaining() const { return cursor_.remaining(); }

  std::optional<size_t> first_unknown_layer;
  // Palettes are rare, and any four bytes of another array read as their tag.
  std::optional<size_t> first_palette_layer;

 private:
  Range take(uint64_t size) {
    const Range bytes = cursor_.take(size, "an array");
    cursor_.take(std::min(-size % 4, cursor_.remaining()), "padding");
    return bytes;
  }

  TensorPtr take_tensor(ElementType type, const Ints& dims) {
    const std::optional<uint64_t> count = element_count(dims);
    if (!count) fail("its sizes are impossible");
    return seal({.type = type, .dims = dims, .bytes = take(*count * byte_width(type))});
  }

  TensorPtr read_array(const Array& array) {
    const ElementType type =
        type_of_tag(array.is_tagged ? cursor_.read<uint32_t>("a tag") : kFloat32Tag);
    if (type == ElementType::kUnknown) {
      if (!first_palette_layer) first_palette_layer = layer_;
      const TensorPtr palette = take_tensor(ElementType::kFloat32, {kPaletteSize});
      return palette_tensor(take_tensor(ElementType::kUint8, array.dims), palette);
    }
    if (array.packed_bits == 0 || type != ElementType::kInt8) return take_tensor(type, array.dims);
    const int64_t row_bytes = (array.dims[1] * array.packed_bits + 7) / 8;
    return packed_rows(take_tensor(type, {array.dims[0], row_bytes})->bytes, array.dims,
                       array.packed_bits);
  }

  Cursor cursor_;
  size_t layer_ = 0;
};

// What to make of a walk that didn't end with the file.
struct Verdict {
  std::string finding;    // Follows the file's name.
  size_t trusted_layers;  // Weights from this layer on are given up,
  std::string reason;     // and say this.
  bool is_damaged = false;
};

std::string title_of(const std::vector<Layer>& layers, size_t index) {
  const Node& node = layers[index].node;
  return cat("layer ", node.name.empty() ? cat(index) : in_quotes(node.name));
}

Verdict judge(const Walk& walk, const std::vector<Layer>& layers) {
  const size_t lost_at = walk.first_palette_layer.value_or(walk.layer());
  const bool stopped_early = walk.layer() < layers.size();
  if (walk.first_unknown_layer && *walk.first_unknown_layer <= lost_at) {
    const std::string title = title_of(layers, *walk.first_unknown_layer);
    return {cat("doesn't end with the last layer's weights. The unknown ", title,
                " may have some of its own, so those after it are not shown."),
            *walk.first_unknown_layer, cat("they lie behind the weights of the unknown ", title)};
  }
  if (walk.first_palette_layer) {
    return {cat("belongs to another model, and is not used: it has no weights where those of ",
                title_of(layers, lost_at), " should start."),
            0, "the weight file belongs to another model", true};
  }
  if (stopped_early) {
    return {cat("ends before the weights of ", title_of(layers, lost_at),
                " do. It is cut short, or belongs to another model."),
            lost_at, "the weight file ends before them", true};
  }
  return {cat("has ", count_text(walk.remaining()),
              " bytes after the last layer's weights. It may belong to another model."),
          layers.size(), ""};
}

void give_up(std::vector<LayerWeights>& weights, const Verdict& verdict) {
  for (size_t layer = verdict.trusted_layers; layer < weights.size(); ++layer) {
    for (Weight& weight : weights[layer]) {
      weight.tensor = unavailable(weight.array, verdict.reason, verdict.is_damaged);
    }
  }
}

}  // namespace

std::vector<LayerWeights> find_weights(const std::vector<Layer>& layers, const Input& input,
                                       ModelBuilder& model) {
  std::vector<LayerWeights> weights(layers.size());
  for (size_t layer = 0; layer < layers.size(); ++layer) {
    for (Array& array : arrays_of(layers[layer].node)) {
      model.budget().spend(sizeof(Weight) + sizeof(Tensor));
      weights[layer].push_back({.array = std::move(array)});
    }
  }
  if (std::ranges::all_of(weights, &LayerWeights::empty)) return weights;
  const Companion file = open_companion(input, model);
  if (!file.bytes) {
    give_up(weights, {.trusted_layers = 0, .reason = file.why_absent});
    return weights;
  }

  Walk walk(*file.bytes);
  const bool is_complete = !failure_of([&] { walk.read(layers, weights); });
  if (is_complete && walk.remaining() == 0) {
    model.set_property("weight file", "ends with the last layer's weights");
    return weights;
  }
  const Verdict verdict = judge(walk, layers);
  model.warn(cat("The file ", in_quotes(file.name), " ", verdict.finding));
  give_up(weights, verdict);
  return weights;
}

}  // namespace netloupe::ncnn
