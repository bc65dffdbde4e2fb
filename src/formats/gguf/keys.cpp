#include "formats/gguf/keys.h"

#include <utility>

#include "formats/gguf/arrays.h"
#include "io/error.h"
#include "io/limits.h"

namespace netloupe::gguf {
namespace {

using enum ElementType;

constexpr uint32_t kArray = 9;
constexpr std::array kValueTypes{kUint8, kInt8,   kUint16,  kInt16,  kUint32, kInt32,  kFloat32,
                                 kBool,  kString, kUnknown, kUint64, kInt64,  kFloat64};
constexpr uint64_t kLongestListedArray = 1000;
constexpr Limit kKeyItems{4'000'000, "keys and array items in a GGUF header"};

class KeyReader {
 public:
  explicit KeyReader(Stream& stream) : stream_(stream) {}

  Datum value(uint32_t type, uint64_t depth) {
    kKeyItems.check(++items_);
    constexpr std::string_view kWhat = "its value";
    switch (kValueTypes[type]) {
      case kUint8: return stream_.number<uint8_t>(kWhat);
      case kInt8: return stream_.number<int8_t>(kWhat);
      case kUint16: return stream_.number<uint16_t>(kWhat);
      case kInt16: return stream_.number<int16_t>(kWhat);
      case kUint32: return stream_.number<uint32_t>(kWhat);
      case kInt32: return stream_.number<int32_t>(kWhat);
      case kUint64: return unsigned_datum(stream_.number<uint64_t>(kWhat));
      case kInt64: return stream_.number<int64_t>(kWhat);
      case kFloat32: return double{stream_.number<float>(kWhat)};
      case kFloat64: return stream_.number<double>(kWhat);
      case kBool: return stream_.number<uint8_t>(kWhat) != 0;
      case kString: return stream_.string(kWhat);
      default: return array(depth + 1);
    }
  }

  uint32_t value_type() {
    return checked_index(stream_.number<uint32_t>("its type"), kValueTypes.size(), "its type",
                         "types of value");
  }

 private:
  static Datum unsigned_datum(uint64_t number) {
    return std::in_range<int64_t>(number) ? Datum(number) : Datum(cat(number));
  }

  Datum array(uint64_t depth) {
    limits::kNesting.check(depth);
    const uint32_t type = value_type();
    const uint64_t count = stream_.count("its length");
    if (type != kArray && count > kLongestListedArray) return long_array(kValueTypes[type], count);
    List items;
    while (items.size() < count) items.push_back(value(type, depth));
    return items;
  }

  TensorPtr long_array(ElementType type, uint64_t count) {
    limits::kElements.check(count);
    Tensor array{.type = type, .dims = {static_cast<int64_t>(count)}};
    if (type == kString) {
      array.bytes = stream_.take_strings(count, "its strings");
      array.decoder = string_decoder(array.bytes, stream_.dialect());
    } else {
      array.bytes = stream_.take(count * byte_width(type), "its items");
      array.decoder = number_decoder(array.bytes, type, stream_.dialect());
    }
    return seal(std::move(array));
  }

  Stream& stream_;
  uint64_t items_ = 0;
};

}  // namespace

Attributes read_keys(Stream& stream, uint64_t count) {
  KeyReader reader(stream);
  Attributes keys;
  while (keys.size() < count) {
    const std::string name = stream.string("a key's name");
    within([&] { add(keys, name, reader.value(reader.value_type(), 0)); }, "key ", in_quotes(name));
  }
  return keys;
}

}  // namespace netloupe::gguf
