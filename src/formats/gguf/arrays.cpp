#include "formats/gguf/arrays.h"

#include "tensor/decoders.h"

namespace netloupe::gguf {
namespace {

class StringDecoder final : public Decoder {
 public:
  StringDecoder(Range bytes, Dialect dialect) : bytes_(std::move(bytes)), dialect_(dialect) {}

  std::vector<std::string> read_strings(uint64_t first, size_t count) const override {
    Stream stream(bytes_, dialect_);
    stream.take_strings(first, "a string");
    std::vector<std::string> strings(count);
    for (std::string& each : strings) each = stream.string("a string");
    return strings;
  }

 private:
  Range bytes_;
  Dialect dialect_;
};

}  // namespace

std::shared_ptr<const Decoder> number_decoder(const Range& bytes, ElementType type,
                                              Dialect dialect) {
  if (!dialect.big_endian) return nullptr;
  return big_endian_decoder(bytes, type);
}

std::shared_ptr<const Decoder> string_decoder(const Range& bytes, Dialect dialect) {
  return std::make_shared<StringDecoder>(bytes, dialect);
}

}  // namespace netloupe::gguf
