#include "formats/lite/weights.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "io/text.h"

namespace netloupe::lite {
namespace {

// Before TensorFlow Lite had INT8, these took int8 weights with float data as UINT8.
constexpr std::array<std::string_view, 10> kHybridOperators{"BIDIRECTIONAL_SEQUENCE_LSTM",
                                                            "BIDIRECTIONAL_SEQUENCE_RNN",
                                                            "CONV_2D",
                                                            "EMBEDDING_LOOKUP",
                                                            "FULLY_CONNECTED",
                                                            "LSTM",
                                                            "RNN",
                                                            "SVDF",
                                                            "UNIDIRECTIONAL_SEQUENCE_LSTM",
                                                            "UNIDIRECTIONAL_SEQUENCE_RNN"};

bool is_hybrid(const Graph& graph, const Node& node) {
  if (node.outputs.empty() || node.outputs.front().values.empty()) return false;
  return graph.values[node.outputs.front().values.front()].type == ElementType::kFloat32 &&
         std::ranges::contains(kHybridOperators, node.type);
}

void read_as_signed(Value& value) {
  const TensorPtr& stored = value.tensor;
  if (!stored || stored->type != ElementType::kUint8 || stored->decoder) return;
  if (!value.quantization || value.quantization->scale.empty()) return;
  Tensor tensor = *stored;
  tensor.type = ElementType::kInt8;
  tensor.encoding = "signed bytes, as a hybrid operator reads them";
  value.tensor = seal(std::move(tensor));
  // The kernels take no zero point.
  value.quantization = std::make_shared<const Quantization>(
      Quantization{.scale = value.quantization->scale, .axis = value.quantization->axis});
}

// A matrix that is stored tile by tile, and each tile row by row.
struct Shuffle {
  std::string_view name;
  ElementType type;
  uint64_t rows;
  uint64_t columns;
  uint8_t flipped_bits;
};

constexpr std::array kShuffles{Shuffle{"SHUFFLED4x16INT8", ElementType::kUint8, 4, 16, 0x80},
                               Shuffle{"SHUFFLED16x1FLOAT32", ElementType::kFloat32, 16, 1, 0}};

class ShuffledDecoder final : public Decoder {
 public:
  ShuffledDecoder(Range bytes, const Shuffle& shuffle, uint64_t columns)
      : bytes_(std::move(bytes)), shuffle_(shuffle), columns_(columns) {}

  void read(uint64_t first, std::span<uint8_t> out) const override {
    const size_t width = byte_width(shuffle_.type);
    const uint64_t band_size = shuffle_.rows * columns_;
    Bytes band;  // One row of tiles.
    for (size_t offset = 0; offset < out.size(); offset += width, ++first) {
      if (band.empty() || first % band_size == 0) {
        const uint64_t start = first / band_size * band_size;
        band = bytes_.slice(start * width, band_size * width, "weights").read_all();
      }
      const uint64_t row = first / columns_ % shuffle_.rows;
      const uint64_t column = first % columns_;
      const uint64_t tile = column / shuffle_.columns;
      const uint64_t place =
          (tile * shuffle_.rows + row) * shuffle_.columns + column % shuffle_.columns;
      std::memcpy(&out[offset], &band[static_cast<size_t>(place * width)], width);
      out[offset] ^= shuffle_.flipped_bits;
    }
  }

 private:
  Range bytes_;
  const Shuffle& shuffle_;
  uint64_t columns_;
};

void unshuffle(Value& value, const Shuffle& shuffle) {
  if (!value.tensor || value.tensor->decoder || !value.tensor->unavailable.empty()) return;
  Tensor tensor = *value.tensor;
  const Ints& dims = tensor.dims;
  tensor.encoding = cat("shuffled in tiles of ", shuffle.rows, "×", shuffle.columns);
  if (tensor.type == shuffle.type && dims.size() == 2 && dims[0] % shuffle.rows == 0 &&
      dims[1] % shuffle.columns == 0) {
    tensor.decoder = std::make_shared<ShuffledDecoder>(tensor.bytes, shuffle, dims[1]);
  } else {
    tensor.unavailable = cat("its type or shape doesn't fit the format ", shuffle.name);
  }
  value.tensor = seal(std::move(tensor));
}

}  // namespace

void reinterpret_weights(Graph& graph) {
  for (const Node& node : graph.nodes) {
    if (node.inputs.size() < 2) continue;
    if (is_hybrid(graph, node)) {
      for (const ValueId id : node.operands()) {
        if (id != kNone) read_as_signed(graph.values[id]);
      }
    }
    const std::string_view format = find(node.attributes, "weights_format").as_text();
    const auto shuffle = std::ranges::find(kShuffles, format, &Shuffle::name);
    if (shuffle != kShuffles.end() && !node.inputs[1].values.empty()) {
      unshuffle(graph.values[node.inputs[1].values.front()], *shuffle);
    }
  }
}

}  // namespace netloupe::lite
