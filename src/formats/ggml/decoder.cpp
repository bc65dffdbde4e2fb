#include "formats/ggml/decoder.h"

#include <algorithm>
#include <utility>

#include "io/limits.h"
#include "io/text.h"

namespace netloupe::ggml {
namespace {

class BlockDecoder final : public Decoder {
 public:
  BlockDecoder(const BlockType& type, Range bytes, bool big_endian)
      : type_(type), bytes_(std::move(bytes)), big_endian_(big_endian) {}

  void read(uint64_t first, std::span<uint8_t> out) const override {
    decode(first, out, [](const Block& block, size_t index) {
      return static_cast<uint8_t>(block.codes[index]);
    });
  }

  bool has_real_values() const override { return true; }

  void read_real(uint64_t first, std::span<double> out) const override {
    decode(first, out, [&](const Block& block, size_t index) {
      const int8_t code = block.codes[index];
      const double level = type_.levels ? (*type_.levels)[static_cast<uint8_t>(code)] : code;
      return (block.scales[index / Block::kGroup] * level) + block.offsets[index / Block::kGroup];
    });
  }

 private:
  template <class Element>
  void decode(uint64_t first, std::span<Element> out, const auto& element_at) const {
    const uint64_t start = first / type_.length;
    const uint64_t end = (first + out.size() + type_.length - 1) / type_.length;
    const Bytes blocks =
        bytes_.slice(start * type_.bytes, (end - start) * type_.bytes, "a block").read_all();

    Block block;
    auto skipped = static_cast<size_t>(first % type_.length);
    for (const uint8_t* bytes = blocks.data(); !out.empty(); bytes += type_.bytes) {
      type_.unpack({bytes, big_endian_}, block);
      const size_t count = std::min<size_t>(type_.length - skipped, out.size());
      for (size_t index = 0; index < count; ++index)
        out[index] = element_at(block, skipped + index);
      out = out.subspan(count);
      skipped = 0;
    }
  }

  const BlockType& type_;
  Range bytes_;
  bool big_endian_;
};

// The vendor's converter defines the byte order of these alone.
bool has_big_endian_form(std::string_view name) {
  return name == "Q4_0" || name == "Q8_0" || name == "Q4_K" || name == "Q6_K";
}

}  // namespace

uint64_t encoded_size(const BlockType& type, const Ints& dims) {
  const uint64_t blocks = (element_count(dims).value_or(0) + type.length - 1) / type.length;
  return checked_product(blocks, type.bytes, "a tensor's size");
}

void apply_block_type(const BlockType& type, Tensor& data, Value& value, bool big_endian) {
  data.type = type.code_type;
  data.encoding = cat("GGML ", type.name);
  value.quantization = std::make_shared<const Quantization>(
      Quantization{.scheme = cat(data.encoding, ", blocks of ", type.length)});

  if (!type.unpack || (big_endian && !has_big_endian_form(type.name))) {
    data.unavailable =
        cat("netloupe does not decode ", big_endian ? "big-endian " : "", type.name, " blocks");
    return;
  }
  data.decoder = std::make_shared<BlockDecoder>(type, data.bytes, big_endian);
  const uint64_t needed = encoded_size(type, data.dims);
  if (!data.bytes.empty() && data.bytes.size() < needed) {
    data.unavailable =
        cat("its shape needs ", needed, " bytes, but the file has ", data.bytes.size());
    data.damaged = true;
  }
}

}  // namespace netloupe::ggml
