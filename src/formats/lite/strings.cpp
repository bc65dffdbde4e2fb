#include "formats/lite/strings.h"

#include <utility>

#include "io/error.h"

namespace netloupe::lite {
namespace {

class StringDecoder final : public Decoder {
 public:
  explicit StringDecoder(Range bytes) : bytes_(std::move(bytes)) {}

  std::vector<std::string> read_strings(uint64_t first, size_t count) const override {
    const auto stored = bytes_.load<uint32_t>(0, "the count of strings");
    if (first + count > stored) fail("the file has only ", stored, " of its strings");
    std::vector<std::string> strings;
    for (uint64_t index = first; index < first + count; ++index) {
      const uint32_t start = offset(index);
      const uint32_t end = offset(index + 1);
      if (end < start) fail("string ", index, " ends before it starts");
      strings.push_back(bytes_.slice(start, end - start, "a string").read_text());
    }
    return strings;
  }

 private:
  uint32_t offset(uint64_t index) const {
    return bytes_.load<uint32_t>((index + 1) * sizeof(uint32_t), "a string's offset");
  }

  Range bytes_;
};

}  // namespace

std::shared_ptr<const Decoder> string_decoder(Range bytes) {
  return std::make_shared<StringDecoder>(std::move(bytes));
}

}  // namespace netloupe::lite
