#include <gmock/gmock.h>

#include <random>

#include "io/error.h"
#include "io/limits.h"
#include "io/range.h"

namespace netloupe {
namespace {

using ::testing::HasSubstr;
using ::testing::StrEq;
using ::testing::ThrowsMessage;

TEST(Text, NumbersHaveTheFewestDigits) {
  EXPECT_EQ(cat(0.1F, " ", 0.1, " ", 3.0, " ", 1e-5F, " ", -7), "0.1 0.1 3 1e-05 -7");
  EXPECT_EQ(cat(UINT64_MAX, " ", INT64_MIN), "18446744073709551615 -9223372036854775808");
  EXPECT_EQ(count_text(138357544), "138,357,544");
  EXPECT_EQ(byte_size_text(1536), "1.5 KiB");
}

TEST(Text, PrintableKeepsNamesAndDisarmsTheRest) {
  EXPECT_EQ(printable("卷积/é"), "卷积/é");
  EXPECT_EQ(printable("\x1b[2J\n\xc2\x9b\xe2\x80\xae\xe2\x80\xac"),
            "\\x1b[2J\\x0a\\x9b\\u202e\\u202c");
  // A stray byte, an overlong slash, a surrogate and a character that is cut off.
  EXPECT_EQ(valid_utf8("\xff \xc0\xaf \xed\xa0\x80 \xe5"),
            "\uFFFD \uFFFD\uFFFD \uFFFD\uFFFD\uFFFD \uFFFD");
}

TEST(Range, SaysWhatAndWhereWhenTheFileIsShort) {
  Cursor cursor(Range(Bytes(20)));
  cursor.take(16, "the header");
  EXPECT_THAT([&] { cursor.read<uint64_t>("the size"); },
              ThrowsMessage<Error>(StrEq(
                  "the size at byte 0x10 needs 8 bytes, but 4 remain. The file may be cut short")));
  EXPECT_THROW(Range(Bytes(20)).slice(UINT64_MAX, 2, "a part"), Error);
}

TEST(Limits, AreNamed) {
  EXPECT_THAT([] { limits::kRank.check(65); },
              ThrowsMessage<Error>(StrEq("past netloupe's limit of 64 dimensions in a shape")));
  EXPECT_THAT([] { Budget(100).spend(UINT64_MAX); }, ThrowsMessage<Error>(HasSubstr("32.0 MiB")));
  EXPECT_NO_THROW(Budget(1 << 20).spend(200 << 20));
  EXPECT_THROW(checked_product(uint64_t{1} << 32, uint64_t{1} << 32, "it"), Error);
}

// A file of any size whose every byte follows from its offset.
class PatternSource final : public Source {
 public:
  explicit PatternSource(uint64_t size) : size_(size) {}
  static uint8_t at(uint64_t offset) { return static_cast<uint8_t>(offset % 251); }

  uint64_t size() const override { return size_; }
  void read(uint64_t offset, std::span<uint8_t> out) const override {
    ++reads;
    ASSERT_LE(offset + out.size(), size_);
    for (uint8_t& byte : out) byte = at(offset++);
  }

  mutable int reads = 0;

 private:
  uint64_t size_;
};

TEST(CachedSource, GivesTheFilesBytesPastFourGibibytes) {
  const uint64_t size = (uint64_t{5} << 30) + 123;
  const Range file(cached_source(std::make_shared<PatternSource>(size)));
  std::mt19937_64 random(1);
  uint64_t offset = size - 1;
  for (int turn = 0; turn < 300; ++turn) {
    Bytes bytes(std::min<uint64_t>(1 + random() % 3000, size - offset));
    file.read(offset, bytes, "data");
    ASSERT_EQ(bytes.front(), PatternSource::at(offset));
    ASSERT_EQ(bytes.back(), PatternSource::at(offset + bytes.size() - 1));
    offset = (turn % 20 == 19 ? random() : offset + size + random() % 50000 - 30000) % size;
  }
}

TEST(CachedSource, ReadsASmallFileOnceAndALargeOneInGrowingPages) {
  for (const auto [size, most_reads] : {std::pair{4 << 20, 1}, std::pair{64 << 20, 12}}) {
    const auto source = std::make_shared<PatternSource>(size);
    const Range file(cached_source(source));
    for (uint64_t offset = 0; offset < 4 << 20; offset += 1000) file.load<uint8_t>(offset, "data");
    EXPECT_LE(source->reads, most_reads);
  }
}

}  // namespace
}  // namespace netloupe
