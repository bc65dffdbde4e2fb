#include "formats/reader/zip.h"

#include <gmock/gmock.h>

#include "support/zip.h"

namespace netloupe::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Optional;

Files two_files() {
  return {{"folder/", ""}, {"folder/a.txt", "first"}, {"b.bin", std::string(5000, 'b')}};
}

TEST(Zip, GivesEveryEntryHoweverItIsPacked) {
  for (const ZipOptions options : {ZipOptions{}, {.deflate = true}, {.zip64 = true}}) {
    for (const std::string prefix : {"", "bytes before the archive"}) {
      const auto entries = zip::entries(Range::of_text(prefix + zipped(two_files(), options)));
      ASSERT_EQ(entries.size(), 2);
      EXPECT_EQ(entries[0].name, "folder/a.txt");
      EXPECT_EQ(entries[0].data().read_text(), "first");
      EXPECT_EQ(entries[1].data().slice(4990, 10, "the end").read_text(), "bbbbbbbbbb");
    }
  }
}

TEST(Zip, NoticesAChangedByte) {
  std::string archive = zipped(two_files());
  archive[archive.find("first")] = 'w';
  const Range data = zip::entries(Range::of_text(archive))[0].data();
  EXPECT_THAT(failure_of([&] { data.read_text(); }), Optional(HasSubstr("checksum is wrong")));
}

TEST(Zip, SaysWhenItIsCutShort) {
  const std::string archive = zipped(two_files());
  for (const size_t size : {size_t{0}, size_t{21}, archive.size() / 2, archive.size() - 1}) {
    EXPECT_THAT(failure_of([&] { zip::entries(Range::of_text(archive.substr(0, size))); }),
                Optional(HasSubstr("cut short")));
  }
}

}  // namespace
}  // namespace netloupe::testing
